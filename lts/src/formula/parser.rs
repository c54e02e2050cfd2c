//! One recursive descent for both syntaxes, which differ in spelling and in two rules of precedence:
//! mCRL2's `=>` groups to the right, and its fixed points reach as far right as they can.

use ta_bes::{Operator, Sign};

use super::syntax::{Action, Boolean, Name, Regular, StateFormula, Temporal, multi_action};
use super::tokens::{Dialect, Kind, Sources, Token};
use crate::Error;
use crate::pattern::Patterns;

/// Bounds the height of the syntax tree, and so the stack of all that walks it.
const MAX_DEPTH: usize = 200;

/// A symbol in MCL, and in mCRL2.
type Spelling = [&'static str; 2];
const NOT: Spelling = ["not", "!"];
const AND: Spelling = ["and", "&&"];
const OR: Spelling = ["or", "||"];
const CHOICE: Spelling = ["|", "+"];

const DATA_KEYWORDS: [&str; 5] = ["forall", "exists", "val", "delay", "yaled"];

/// Parses an operand of the connectives.
type Operand<'a, A> = fn(&mut Parser<'a>) -> Result<Boolean<A>, Error>;

struct Parser<'a> {
    sources: &'a Sources,
    /// Ends with [`Kind::End`], which is never passed.
    tokens: &'a [Token],
    depth: usize,
    actions: Vec<Action>,
    patterns: Patterns,
}

/// The formula, and the action formulas that it refers to.
pub(super) fn parse(sources: &Sources, tokens: &[Token]) -> Result<(StateFormula, Vec<Action>), Error> {
    let mut parser = Parser { sources, tokens, depth: 0, actions: Vec::new(), patterns: Patterns::default() };
    let formula = parser.boolean(Parser::state_operand)?;
    if parser.tokens[0].kind != Kind::End {
        return Err(parser.expected("the end of the formula"));
    }
    Ok((formula, parser.actions))
}

impl<'a> Parser<'a> {
    fn boolean<A>(&mut self, operand: Operand<'a, A>) -> Result<Boolean<A>, Error> {
        let depth = self.depth;
        let mut left = self.implication(operand)?;
        while !self.is_mcf() && self.accept("equ") {
            self.deepen()?;
            left = Boolean::Equivalent(Box::new([left, self.implication(operand)?]));
        }
        self.depth = depth;
        Ok(left)
    }

    fn implication<A>(&mut self, operand: Operand<'a, A>) -> Result<Boolean<A>, Error> {
        let mut left = self.disjunction(operand)?;
        while self.accept_either(["implies", "=>"]) {
            self.deepen()?;
            let right = if self.is_mcf() { self.implication(operand)? } else { self.disjunction(operand)? };
            left = Boolean::Join(Operator::Or, vec![left.negated(), right]);
        }
        Ok(left)
    }

    fn disjunction<A>(&mut self, operand: Operand<'a, A>) -> Result<Boolean<A>, Error> {
        let conjunction =
            |parser: &mut Self| parser.list(AND, operand, |all| Boolean::Join(Operator::And, all));
        self.list(OR, conjunction, |any| Boolean::Join(Operator::Or, any))
    }

    fn state_operand(&mut self) -> Result<StateFormula, Error> {
        self.operand(Self::state_operand, |parser| {
            if parser.accept("<") {
                parser.modality(Operator::Or, ">", "@")
            } else if parser.accept("[") {
                parser.modality(Operator::And, "]", "-|")
            } else if parser.accept("mu") {
                parser.fixpoint(Sign::Least)
            } else if parser.accept("nu") {
                parser.fixpoint(Sign::Greatest)
            } else if !parser.is_mcf() && parser.accept("@") {
                parser.expect("(")?;
                let path = parser.regular()?;
                parser.expect(")").map(|()| Boolean::Atom(Temporal::Looping(path)))
            } else {
                parser.variable("a formula").map(|name| Boolean::Atom(Temporal::Variable(name)))
            }
        })
    }

    /// What state and action formulas have in common, or else `atom`.
    fn operand<A>(&mut self, operand: Operand<'a, A>, atom: Operand<'a, A>) -> Result<Boolean<A>, Error> {
        self.deepen()?;
        let parsed = if self.accept_either(NOT) {
            operand(self)?.negated()
        } else if self.accept("(") {
            let inner = self.boolean(operand)?;
            self.expect(")").map(|()| inner)?
        } else if let Ok(value) = self.next().parse() {
            self.advance();
            Boolean::constant(value)
        } else if DATA_KEYWORDS.contains(&self.next()) && self.is_mcf() {
            return Err(self.unsupported(&format!("`{}`", self.next())));
        } else {
            atom(self)?
        };
        self.depth -= 1;
        Ok(parsed)
    }

    fn modality(&mut self, operator: Operator, closing: &str, endless: &str) -> Result<StateFormula, Error> {
        let path = self.regular()?;
        self.expect(closing)?;
        if !self.is_mcf() && self.accept(endless) {
            let looping = Boolean::Atom(Temporal::Looping(path));
            return Ok(if operator == Operator::Or { looping } else { looping.negated() });
        }
        Ok(Boolean::Atom(Temporal::Modality(operator, path, Box::new(self.state_operand()?))))
    }

    fn fixpoint(&mut self, sign: Sign) -> Result<StateFormula, Error> {
        let name = self.variable("a variable")?;
        self.expect(".")?;
        let body = if self.is_mcf() { self.boolean(Self::state_operand)? } else { self.state_operand()? };
        Ok(Boolean::Atom(Temporal::Fixpoint(sign, name, Box::new(body))))
    }

    fn variable(&mut self, what: &str) -> Result<Token, Error> {
        if self.tokens[0].kind != Kind::Word {
            return Err(self.expected(what));
        }
        let name = self.advance().clone();
        match self.next() {
            "(" if self.is_mcf() => Err(self.unsupported("a parameter")),
            "(" => Err(self.sources.error(&name, "no macro has this name").into()),
            _ => Ok(name),
        }
    }

    fn regular(&mut self) -> Result<Regular, Error> {
        let sequence = |parser: &mut Self| parser.list([".", "."], Self::repetition, Regular::Sequence);
        self.list(CHOICE, sequence, Regular::Choice)
    }

    fn repetition(&mut self) -> Result<Regular, Error> {
        let depth = self.depth;
        self.deepen()?;
        let mut path = self.path_operand()?;
        loop {
            path = match self.next() {
                "*" => Regular::Star(Box::new(path)),
                "+" if !self.is_mcf() || self.is_closing(1) => Regular::Plus(Box::new(path)),
                "?" if !self.is_mcf() => Regular::Choice(vec![Regular::Sequence(Vec::new()), path]),
                _ => break,
            };
            self.advance();
            self.deepen()?;
        }
        self.depth = depth;
        Ok(path)
    }

    fn path_operand(&mut self) -> Result<Regular, Error> {
        if self.accept("nil") {
            return Ok(Regular::Sequence(Vec::new()));
        }
        if self.next() == "(" && !self.opens_action_formula() {
            self.advance();
            let inner = self.regular()?;
            return self.expect(")").map(|()| inner);
        }
        let action = self.boolean(Self::action_operand)?;
        self.actions.push(action);
        Ok(Regular::Step(self.actions.len() - 1))
    }

    /// A bracket belongs to an action formula if a connective follows its partner. If none does, what is
    /// inside can be read as a regular formula either way.
    fn opens_action_formula(&self) -> bool {
        let after = self.sources.text(&self.tokens[self.bracket_length()]);
        ["and", "or", "implies", "equ", "&&", "||", "=>"].contains(&after)
    }

    /// How many tokens there are from the next `(` to its partner, or else to the end.
    fn bracket_length(&self) -> usize {
        let mut depth = 0;
        let partner = self.tokens.iter().map(|token| self.sources.text(token)).position(|text| {
            depth += i32::from(text == "(") - i32::from(text == ")");
            depth == 0
        });
        partner.map_or(self.tokens.len() - 1, |at| at + 1)
    }

    fn action_operand(&mut self) -> Result<Action, Error> {
        self.operand(Self::action_operand, |parser| {
            if parser.is_mcf() { parser.bare_action() } else { parser.quoted_action() }.map(Boolean::Atom)
        })
    }

    /// Strings and regular expressions joined by `#`. If any is an expression, so is the whole.
    fn quoted_action(&mut self) -> Result<Name, Error> {
        let first = &self.tokens[0];
        let (mut text, mut is_pattern) = (String::new(), false);
        loop {
            let (kind, quoted) = (self.tokens[0].kind, self.next());
            if !matches!(kind, Kind::String | Kind::Regexp) {
                return Err(self.expected("an action in quotes"));
            }
            let quote = &quoted[..1];
            text += &quoted[1..quoted.len() - 1].replace(&format!("\\{quote}"), quote);
            is_pattern |= kind == Kind::Regexp;
            self.advance();
            if !self.accept("#") {
                break;
            }
        }
        if !is_pattern {
            return Ok(Name::Exactly(text));
        }
        let pattern = self.patterns.compile(&text);
        pattern.map(Name::Matching).map_err(|cause| self.sources.error(first, cause).into())
    }

    fn bare_action(&mut self) -> Result<Name, Error> {
        let mut text = String::new();
        loop {
            if self.tokens[0].kind != Kind::Word {
                return Err(self.expected("an action"));
            }
            text += self.sources.text(self.advance());
            for _ in 0..if self.next() == "(" { self.bracket_length() } else { 0 } {
                text += self.sources.text(self.advance());
            }
            if !self.accept("|") {
                return Ok(Name::MultiAction(multi_action(&text)));
            }
            text += "|";
        }
    }

    fn list<T>(
        &mut self,
        separator: Spelling,
        mut item: impl FnMut(&mut Self) -> Result<T, Error>,
        join: impl FnOnce(Vec<T>) -> T,
    ) -> Result<T, Error> {
        let mut items = vec![item(self)?];
        while self.accept_either(separator) {
            items.push(item(self)?);
        }
        Ok(if items.len() == 1 { items.remove(0) } else { join(items) })
    }

    /// Whether the token this far ahead cannot begin an operand.
    fn is_closing(&self, ahead: usize) -> bool {
        [">", "]", ")", ".", "*", "+"].contains(&self.sources.text(&self.tokens[ahead]))
    }

    fn is_mcf(&self) -> bool {
        self.sources.dialect == Dialect::Mcf
    }

    fn deepen(&mut self) -> Result<(), Error> {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Err(self
                .sources
                .error(&self.tokens[0], format!("nested more than {MAX_DEPTH} deep"))
                .into());
        }
        Ok(())
    }

    fn next(&self) -> &'a str {
        self.sources.text(&self.tokens[0])
    }

    fn advance(&mut self) -> &'a Token {
        self.tokens.split_off_first().expect("the end is never passed")
    }

    fn accept(&mut self, text: &str) -> bool {
        (self.next() == text).then(|| self.advance()).is_some()
    }

    fn accept_either(&mut self, spelling: Spelling) -> bool {
        self.accept(spelling[usize::from(self.is_mcf())])
    }

    fn expect(&mut self, text: &str) -> Result<(), Error> {
        if self.accept(text) { Ok(()) } else { Err(self.expected(&format!("`{text}`"))) }
    }

    fn expected(&self, what: &str) -> Error {
        self.sources.expected(&self.tokens[0], what)
    }

    fn unsupported(&self, what: &str) -> Error {
        let message = format!("{what} belongs to formulas with data or time, which are not supported");
        Error::Unsupported(self.sources.error(&self.tokens[0], message))
    }
}
