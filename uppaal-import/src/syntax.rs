//! UPPAAL's language, from text to a syntax tree. Nothing here knows what a name stands for.

pub(crate) mod ast;
mod declaration;
mod expression;
mod lexer;
mod parser;
mod query;
mod statement;
mod system;
mod template;
mod text;

pub(crate) use lexer::{Lexeme, lexemes, one_line};
pub(crate) use parser::{Dialect, Grammar, Parser};
pub use query::is_query;
pub(crate) use text::Text;
