//! The flags that choose the reductions.

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use tacheck::{Error, Model, Options, Reduction};

#[derive(Args, Default, PartialEq)]
#[command(next_help_heading = "Reductions")]
pub(crate) struct Reductions {
    /// Explore the model as it is written
    #[arg(long)]
    no_reductions: bool,

    /// Switch these reductions off
    #[arg(long, value_name = "NAMES", value_delimiter = ',', value_parser = reduction())]
    without: Vec<Reduction>,

    /// Do not tell states apart by this variable; finding nothing may then be inconclusive. May be repeated
    #[arg(long, value_name = "VARIABLE")]
    computation: Vec<String>,

    /// Tell states apart by this integer instead, such as the fill level of a buffer. May be repeated
    #[arg(long, value_name = "EXPRESSION", requires = "computation")]
    compare_by: Vec<String>,
}

fn reduction() -> impl TypedValueParser<Value = Reduction> {
    let named = |name: String| {
        Reduction::ALL.iter().copied().find(|each| each.name() == name).ok_or("no such reduction")
    };
    PossibleValuesParser::new(Reduction::ALL.iter().map(|each| each.name())).try_map(named)
}

impl Reductions {
    /// `options` with these choices added.
    pub(crate) fn configure(&self, options: Options, model: &Model) -> Result<Options, Error> {
        let options =
            self.without.iter().copied().fold(options.reductions(!self.no_reductions), Options::without);
        if self.computation.is_empty() {
            return Ok(options);
        }
        let [computation, compare_by] =
            [&self.computation, &self.compare_by].map(|list| Vec::from_iter(list.iter().map(String::as_str)));
        Ok(options.abstraction(model.abstraction(&computation, &compare_by)?))
    }
}
