//! Queries. The kinds that need another engine are recognised but not parsed.

use ta_model::Objective;

use super::ast::Query;
use super::{Lexeme, Parser, lexemes};
use crate::problem::{Problem, Result};

const FORMS: &str =
    "a query is `E<> p`, `A[] p`, `E[] p`, `A<> p`, `p --> q`, `sup: e`, `inf: e` or `bounds: e`";

/// Whether the text opens as only a query does.
pub fn is_query(text: &str) -> bool {
    let line = lexemes(text)
        .skip_while(|(lexeme, _)| lexeme.is_blank())
        .take_while(|(lexeme, _)| *lexeme != Lexeme::LineEnd);
    let words = line.filter(|(lexeme, _)| !lexeme.is_blank()).map(|(_, range)| &text[range]);
    // The comments of XML and of TChecker may hold an arrow too.
    let words: Vec<_> = words.take(64).take_while(|word| ![";", "#"].contains(word)).collect();
    match words[..] {
        ["A" | "E", "[" | "<", ..]
        | ["sup" | "inf" | "bounds", "{" | ":", ..]
        | ["Pr" | "simulate", "[", ..] => true,
        ["<", ..] => false,
        _ => words.contains(&"-->"),
    }
}

impl Parser<'_> {
    pub(crate) fn query(&mut self) -> Result<Query> {
        // `control` and its kin are not reserved, so they count only if the query is not symbolic.
        self.symbolic_query().and_then(|query| self.expect_end().map(|()| query)).map_err(|problem| {
            let words: Vec<_> = self.tokens.iter().map(|token| token.text).collect();
            if let Some(kind) = self.other_kind(&words) {
                return Problem::unsupported(self.tokens[0].span, format!("{kind} are not supported"));
            }
            match words[1..]
                .windows(3)
                .any(|run| matches!(run, ["A" | "E", "[", "]"] | ["A" | "E", "<", ">"]))
            {
                true => problem.help("`A[]`, `E<>` and their kin stand only at the very start of a query"),
                false => problem,
            }
        })
    }

    fn symbolic_query(&mut self) -> Result<Query> {
        let form = match [0, 1, 2].map(|distance| self.ahead(distance).text) {
            ["E", "<", ">"] => Query::Reachable,
            ["A", "[", "]"] => Query::Invariant,
            ["E", "[", "]"] => Query::PotentiallyAlways,
            ["A", "<", ">"] => Query::Inevitable,
            ["sup", "{" | ":", _] => return self.values(Objective::Supremum),
            ["inf", "{" | ":", _] => return self.values(Objective::Infimum),
            ["bounds", "{" | ":", _] => return self.values(Objective::Intervals),
            _ => return self.leads_to(),
        };
        for _ in 0..3 {
            self.advance();
        }
        self.expression().map(form)
    }

    fn leads_to(&mut self) -> Result<Query> {
        let premise = self.expression().and_then(|premise| self.expect("-->").map(|()| premise));
        Ok(Query::LeadsTo(premise.map_err(|problem| problem.help(FORMS))?, self.expression()?))
    }

    fn values(&mut self, objective: Objective) -> Result<Query> {
        self.advance();
        let condition = self.at("{").then(|| self.enclosed(["{", "}"], Self::expression)).transpose()?;
        self.expect(":")?;
        Ok(Query::Values(objective, condition, self.expressions()?))
    }

    fn other_kind(&self, words: &[&str]) -> Option<&'static str> {
        let uses_strategy =
            self.tokens.windows(2).any(|pair| pair[0].text == "under" && pair[1].lexeme == Lexeme::Word);
        let is_game = words.windows(2).any(|pair| matches!(pair, ["control", ":"] | ["control_t", "*"]));
        Some(match *words {
            [_, ".", ..] if !uses_strategy => return None,
            ["strategy" | "saveStrategy" | "loadStrategy" | "minE" | "maxE" | "minPr" | "maxPr", ..] => {
                "strategy queries"
            }
            ["Pr" | "Pmax" | "simulate", ..] => "statistical queries",
            ["E", "[", next, ..] if next != "]" => "statistical queries",
            ["sat", ":", ..] => "scenario (LSC) queries",
            _ if is_game => "game queries",
            ["A", "[", next, ..] if next != "]" && (words.contains(&"U") || words.contains(&"W")) => {
                "game queries"
            }
            _ if uses_strategy => "queries under a strategy",
            _ => return None,
        })
    }
}
