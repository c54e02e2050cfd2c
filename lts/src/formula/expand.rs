//! MCL's macros and libraries, which work on tokens before any parsing.

use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use super::tokens::{Kind, Sources, Token};
use crate::{Error, InputError, file};

/// Macros may call themselves, so the work of expanding them has a limit.
const MAX_COPIED_TOKENS: usize = 1_000_000;

/// A token can be as long as a file, so their text has a limit too.
const MAX_COPIED_MEBIBYTES: usize = 64;

/// The tokens of a macro's body, each with the place of the parameter that it names, if it names one.
type Macro = Vec<(Token, Option<usize>)>;

struct Expander<'a> {
    sources: &'a mut Sources,
    /// What is still to be read, with the next token last and the end of the main file first.
    input: Vec<Token>,
    /// By name, and then by the number of parameters.
    macros: FxHashMap<String, FxHashMap<usize, Macro>>,
    included: FxHashSet<PathBuf>,
    copied: usize,
    copied_bytes: usize,
}

pub(super) fn expand(sources: &mut Sources, mut input: Vec<Token>) -> Result<Vec<Token>, Error> {
    input.reverse();
    let included = FxHashSet::from_iter(Path::new(sources.file_name(&input[0])).canonicalize());
    let mut expander =
        Expander { sources, input, macros: FxHashMap::default(), included, copied: 0, copied_bytes: 0 };
    let mut output = Vec::new();
    while let Some(token) = expander.input.pop() {
        match expander.sources.text(&token) {
            "macro" => expander.define()?,
            "library" => expander.include()?,
            name if expander.macros.contains_key(name) && expander.is_next("(") => expander.call(&token)?,
            _ => output.push(token),
        }
    }
    Ok(output)
}

impl Expander<'_> {
    fn define(&mut self) -> Result<(), Error> {
        let name = self.take("the name of a macro", |kind, _| kind == Kind::Word)?;
        let (parameters, mut places) = (self.bracketed()?, FxHashMap::default());
        for (place, parameter) in parameters.iter().enumerate() {
            match &parameter[..] {
                [word] if word.kind == Kind::Word => {
                    _ = places.entry(self.sources.text(word).to_owned()).or_insert(place)
                }
                _ => {
                    return Err(self
                        .sources
                        .expected(parameter.last().unwrap_or(&name), "a parameter's name"));
                }
            }
        }
        self.take("`=`", |_, text| text == "=")?;
        let body = self.until("end_macro")?.into_iter();
        let body =
            body.map(|token| (token.clone(), places.get(self.sources.text(&token)).copied())).collect();
        let overloads = self.macros.entry(self.sources.text(&name).to_owned()).or_default();
        match overloads.insert(parameters.len(), body) {
            Some(_) => Err(self.sources.error(&name, "this macro is defined twice").into()),
            None => Ok(()),
        }
    }

    fn call(&mut self, name: &Token) -> Result<(), Error> {
        let arguments = self.bracketed()?;
        let Some(body) = self.macros[self.sources.text(name)].get(&arguments.len()) else {
            return Err(self
                .sources
                .error(name, format!("this macro does not take {} arguments", arguments.len()))
                .into());
        };
        for (token, parameter) in body.iter().rev() {
            let replacement = parameter.map_or(std::slice::from_ref(token), |at| &arguments[at]);
            self.copied += replacement.len().max(1);
            if self.copied > MAX_COPIED_TOKENS {
                return Err(self.sources.error(name, "macros expand to more than a million tokens").into());
            }
            self.copied_bytes +=
                replacement.iter().map(|token| self.sources.text(token).len()).sum::<usize>();
            if self.copied_bytes > MAX_COPIED_MEBIBYTES << 20 {
                let cause = format!("macros expand to more than {MAX_COPIED_MEBIBYTES} MiB");
                return Err(self.sources.error(name, cause).into());
            }
            self.input.extend(replacement.iter().rev().cloned());
        }
        Ok(())
    }

    fn include(&mut self) -> Result<(), Error> {
        let list = self.until("end_library")?;
        let names: Vec<_> =
            list.split(|token| self.sources.text(token) == ",").filter(|name| !name.is_empty()).collect();
        let mut included = Vec::new();
        for name in names {
            let path =
                Path::new(self.sources.file_name(&name[0])).with_file_name(self.sources.spelling(name));
            if self.included.insert(path.canonicalize().unwrap_or_else(|_| path.clone())) {
                let (file, kind) = (path.display().to_string(), file::Kind::Formula);
                let refuse = |cause: String| self.sources.error(&name[0], cause);
                let text = file::read(&path, kind).map_err(|error| refuse(error.to_string()))?;
                // Its tokens would pass, and fail far from here. An empty library is a library all the same.
                if let Some(cause) = kind.mistaken("", &text).filter(|_| !text.trim().is_empty()) {
                    return Err(InputError::new(&file, &text, 0..0, cause).into());
                }
                included.extend(self.sources.add(&file, &text)?);
                included.pop();
            }
        }
        self.input.extend(included.into_iter().rev());
        Ok(())
    }

    /// The comma-separated parts between a pair of brackets.
    fn bracketed(&mut self) -> Result<Vec<Vec<Token>>, Error> {
        self.take("`(`", |_, text| text == "(")?;
        let (mut parts, mut part, mut depth) = (Vec::new(), Vec::new(), 0);
        while depth > 0 || !self.is_next(")") {
            let token = self.take("`)`", |_, _| true)?;
            let text = self.sources.text(&token);
            depth += i32::from(text == "(") - i32::from(text == ")");
            if text == "," && depth == 0 { parts.push(std::mem::take(&mut part)) } else { part.push(token) }
        }
        self.input.pop();
        if !parts.is_empty() || !part.is_empty() {
            parts.push(part);
        }
        Ok(parts)
    }

    fn until(&mut self, closing: &str) -> Result<Vec<Token>, Error> {
        let (mut tokens, what) = (Vec::new(), format!("`{closing}`"));
        while !self.is_next(closing) {
            tokens.push(self.take(&what, |_, _| true)?);
        }
        self.input.pop();
        Ok(tokens)
    }

    fn is_next(&self, text: &str) -> bool {
        self.input.last().is_some_and(|next| self.sources.text(next) == text)
    }

    fn take(&mut self, what: &str, fits: impl Fn(Kind, &str) -> bool) -> Result<Token, Error> {
        let token = self.input.pop().expect("the end is never taken");
        let is_fit = token.kind != Kind::End && fits(token.kind, self.sources.text(&token));
        if is_fit { Ok(token) } else { Err(self.sources.expected(&token, what)) }
    }
}
