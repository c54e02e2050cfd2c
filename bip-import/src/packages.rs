//! Following `use` through the file system.

use std::fs;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;
use ta_model::{Source, SourceId};

use crate::Options;
use crate::problem::{MAX_DEPTH, Problem, Result};
use crate::syntax::{self, ast};

pub(crate) struct Program {
    /// Each comes after those that it uses, so the file that was asked for is last.
    pub(crate) packages: Vec<Package>,
    /// The root, if it was given outside the file.
    pub(crate) root: Option<ast::Component>,
}

pub(crate) struct Package {
    pub(crate) syntax: ast::Package,
    pub(crate) uses: Vec<usize>,
}

/// Parses the `text` of `file`, and all that it uses. Whatever is read goes into `sources`, for spans to point into.
pub(crate) fn load(file: &Path, text: &str, options: &Options, sources: &mut Vec<Source>) -> Result<Program> {
    let main = parse(Source::new(file.display().to_string(), text), sources, syntax::package)?;
    let mut folders = options.search_path.clone();
    folders.push(home(file, &main.name.text));

    let mut loader = Loader { folders, sources, packages: Vec::new(), numbers: FxHashMap::default() };
    loader.add(main, &mut Vec::new())?;
    let packages = loader.packages;
    let root = options.root.as_ref().map(|root| parse(Source::new("root", root), sources, syntax::root));
    Ok(Program { packages, root: root.transpose()? })
}

fn parse<T>(source: Source, sources: &mut Vec<Source>, rule: fn(SourceId, &str) -> Result<T>) -> Result<T> {
    let parsed = rule(SourceId::new(sources.len()), source.text());
    sources.push(source);
    parsed
}

/// The folder in which the dotted name of the file's package begins.
fn home(file: &Path, package: &str) -> PathBuf {
    let mut folder = file.parent().unwrap_or(file).to_owned();
    for _ in package.matches('.') {
        if folder.file_name().is_some() {
            folder.pop();
        } else {
            folder.push("..");
        }
    }
    folder
}

struct Loader<'a> {
    folders: Vec<PathBuf>,
    sources: &'a mut Vec<Source>,
    packages: Vec<Package>,
    numbers: FxHashMap<String, usize>,
}

impl Loader<'_> {
    /// `users` is the chain of packages that led here.
    fn add(&mut self, syntax: ast::Package, users: &mut Vec<String>) -> Result<usize> {
        users.push(syntax.name.text.clone());
        let uses = syntax.uses.iter().map(|name| self.require(name, users)).collect::<Result<_>>()?;
        users.pop();
        self.numbers.insert(syntax.name.text.clone(), self.packages.len());
        self.packages.push(Package { syntax, uses });
        Ok(self.packages.len() - 1)
    }

    fn require(&mut self, name: &ast::Name, users: &mut Vec<String>) -> Result<usize> {
        if let Some(number) = self.numbers.get(&name.text) {
            return Ok(*number);
        }
        if let Some(start) = users.iter().position(|user| *user == name.text) {
            let cycle = users[start..].join(" uses ");
            return Err(Problem::error(name.span, format!("packages use each other: {cycle} uses {name}")));
        }
        if users.len() > MAX_DEPTH {
            return Err(Problem::too_deep(name.span, "packages"));
        }
        let syntax = parse(self.read(name)?, self.sources, syntax::package)?;
        if syntax.name.text != name.text {
            return Err(Problem::error(
                syntax.name.span,
                format!("this file should hold the package `{name}`"),
            ));
        }
        self.add(syntax, users)
    }

    fn read(&self, name: &ast::Name) -> Result<Source> {
        let relative = format!("{}.bip", name.text.replace('.', "/"));
        let paths: Vec<_> = self.folders.iter().map(|folder| folder.join(&relative)).collect();
        let mut spellings = paths.iter().flat_map(|path| [path.clone(), path.with_extension("BIP")]);
        let Some(path) = spellings.find(|path| path.is_file()) else {
            let tried: Vec<_> = paths.iter().map(|path| path.display().to_string()).collect();
            return Err(Problem::error(name.span, format!("cannot find the package `{name}`")).with_help(
                format!("add its folder to the search path; there is no {}", tried.join(" or ")),
            ));
        };
        let shown = path.display().to_string();
        let bytes = fs::read(&path)
            .map_err(|error| Problem::error(name.span, format!("cannot read {shown}: {error}")))?;
        Ok(Source::new(shown, encoding_rs::UTF_8.decode(&bytes).0))
    }
}
