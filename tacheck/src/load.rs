//! Models, and the queries that can be put to them.

pub(crate) mod bip;
pub(crate) mod input;
mod labels;
mod lint;
pub(crate) mod recognise;

use std::path::Path;
use std::sync::{Arc, OnceLock};

use ta_model::{Diagnostic, Network, Property, Query};
use uppaal_import::{QueryText, Scope};

use self::input::Format;
use crate::Error;
use crate::error::complaint;

/// A query as its file has it, and what it means.
#[doc(hidden)]
pub type WrittenQuery = (QueryText, Result<Query, Error>);

/// A network of timed automata, with the names and the queries of its file.
#[derive(Debug)]
pub struct Model {
    pub(crate) network: Arc<Network>,
    /// `None` if it was built in code.
    pub(crate) format: Option<Format>,
    /// A UPPAAL file brings its own. Otherwise it is made when the first query is parsed.
    scope: OnceLock<Scope>,
    pub(crate) saved_queries: Vec<QueryText>,
    pub(crate) warnings: Vec<Diagnostic>,
    pub(crate) time_unit: Option<String>,
}

impl Model {
    /// Reads a file. Its extension, in any letter case, gives the format: `.xml`, `.xta` or `.ta`
    /// for UPPAAL, `.tck` for TChecker and `.bip` for BIP.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        Self::parse(&path.display().to_string(), input::read(path)?)
    }

    /// Reads `contents` as if it were the file `name`.
    pub fn parse(name: &str, contents: impl AsRef<[u8]>) -> Result<Self, Error> {
        let bytes = contents.as_ref();
        let model = match Format::of(name) {
            Some(format) => Self::read_as(format, name, bytes),
            None => Err(vec![complaint(format!("cannot tell the format of {name}")).with_help(
                "a model's name ends in .xml, .xta or .ta (UPPAAL), in .tck (TChecker) or in .bip",
            )]),
        };
        model.map_err(|faults| Error::about_file(name, bytes, faults))
    }

    pub(crate) fn read_as(format: Format, name: &str, bytes: &[u8]) -> Result<Self, Vec<Diagnostic>> {
        let options = uppaal_import::Options::default();
        let model = match format {
            Format::UppaalXml => uppaal_import::read_xml(name, bytes, &options).map(Self::from_uppaal),
            Format::UppaalText => {
                uppaal_import::read_xta(name, &input::decode(bytes), &options).map(Self::from_uppaal)
            }
            Format::Bip => {
                Self::from_bip(Path::new(name), &input::decode(bytes), &bip_import::Options::new())
            }
            Format::TChecker => tck_import::read(name, &input::decode(bytes))
                .map(|import| Self { warnings: import.warnings, ..import.network.into() }),
        };
        Ok(Self { format: Some(format), ..model? })
    }

    fn from_uppaal(import: uppaal_import::Import) -> Self {
        let uppaal_import::Import { network, scope, queries, warnings, .. } = import;
        Self { scope: scope.into(), saved_queries: queries, warnings, ..network.into() }
    }

    /// The network, with every template instantiated.
    pub fn network(&self) -> &Network {
        &self.network
    }

    /// What in the file may not mean what its author thinks.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// What one unit of time is in queries and traces, such as `1 second`, if the model says.
    pub fn time_unit(&self) -> Option<&str> {
        self.time_unit.as_deref()
    }

    /// Parses a query in UPPAAL's syntax, whatever the format of the model.
    pub fn query(&self, text: &str) -> Result<Query, Error> {
        self.resolve(&QueryText::new(text))
    }

    /// The queries that are saved in the model. A bad one does not spoil the others.
    pub fn saved_queries(&self) -> Vec<Result<Query, Error>> {
        self.saved_queries.iter().map(|text| self.resolve(text)).collect()
    }

    /// The queries of a `.q` file. A bad one does not spoil the others.
    pub fn load_queries(&self, path: impl AsRef<Path>) -> Result<Vec<Result<Query, Error>>, Error> {
        let path = path.as_ref();
        self.parse_queries(&path.display().to_string(), input::read(path)?)
    }

    /// Reads `contents` as if it were the query file `name`.
    pub fn parse_queries(
        &self,
        name: &str,
        contents: impl AsRef<[u8]>,
    ) -> Result<Vec<Result<Query, Error>>, Error> {
        Ok(query_texts(name, contents.as_ref())?.iter().map(|text| self.resolve(text)).collect())
    }

    /// The queries of a file, or else the saved ones. For this crate's commands only.
    #[doc(hidden)]
    pub fn written_queries(&self, file: Option<&Path>) -> Result<Vec<WrittenQuery>, Error> {
        let texts = match file {
            Some(path) => query_texts(&path.display().to_string(), &input::read(path)?)?,
            None => self.saved_queries.clone(),
        };
        let queries: Vec<_> = texts.iter().map(|text| self.resolve(text)).collect();
        Ok(texts.into_iter().zip(queries).collect())
    }

    /// The query whether some reachable state carries all these location labels.
    pub fn reach(&self, labels: &[&str]) -> Result<Query, Error> {
        let property = Property::Reachable(labels::all_of(&self.network, labels)?.into());
        Ok(Query::new(format!("reach {}", labels.join(",")), property))
    }

    /// The query whether some run visits, infinitely often, a state that carries all these labels.
    pub fn cycle(&self, labels: &[&str]) -> Result<Query, Error> {
        let property = Property::Recurrent(labels::all_of(&self.network, labels)?);
        Ok(Query::new(format!("cycle {}", labels.join(",")), property))
    }

    pub(crate) fn scope(&self) -> &Scope {
        self.scope.get_or_init(|| Scope::of(&self.network))
    }

    fn resolve(&self, text: &QueryText) -> Result<Query, Error> {
        self.scope()
            .query(&self.network, text)
            .map_err(|diagnostic| Error::from(diagnostic).in_query(text.text()))
    }
}

fn query_texts(name: &str, bytes: &[u8]) -> Result<Vec<QueryText>, Diagnostic> {
    if let Some(format) = Format::of(name) {
        return Err(complaint(format!("{name} is named like {}, not a query file", format.description()))
            .with_help("give one model, then at most one query file"));
    }
    uppaal_import::read_queries(name, &input::decode(bytes))
}

impl From<Network> for Model {
    fn from(network: Network) -> Self {
        Self {
            network: network.into(),
            format: None,
            scope: OnceLock::new(),
            saved_queries: Vec::new(),
            warnings: Vec::new(),
            time_unit: None,
        }
    }
}
