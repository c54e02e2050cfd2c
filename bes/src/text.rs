//! The `.bes` text format of CADP.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use logos::{FilterResult, Lexer, Logos};

use crate::equations::Equation;
use crate::file::Kind;
use crate::{Block, Equations, InputError, Name, Operator, Sign};

#[derive(Logos, Clone, Copy, PartialEq)]
#[logos(skip r"\s+")]
enum Token {
    #[regex(r"[A-Za-z0-9_]+|=")]
    #[token("(*", comment)]
    Word,
}

fn comment(lexer: &mut Lexer<'_, Token>) -> FilterResult<(), ()> {
    let Some(length) = lexer.remainder().find("*)") else { return FilterResult::Error(()) };
    lexer.bump(length + "*)".len());
    FilterResult::Skip
}

/// A variable on a right-hand side, which may be defined further down.
struct Use {
    name: Name,
    by_block: u32,
    span: Range<usize>,
}

struct Parser<'a> {
    file: &'a str,
    lexer: Lexer<'a, Token>,
    /// The next word, or nothing at the end.
    word: &'a str,
    parsed: Equations,
    uses: Vec<Use>,
}

impl Equations {
    /// Reads `text`, which errors will call `file`.
    pub fn parse(file: &str, text: &str) -> Result<Self, InputError> {
        let mut parser =
            Parser { file, lexer: Token::lexer(text), word: "", parsed: Self::default(), uses: Vec::new() };
        parser.advance();
        parser.block().map_err(|error| error.or_mistaken(Kind::Equations, text))?;
        while !parser.word.is_empty() {
            parser.block()?;
        }
        parser.resolve()?;
        parser.rank_blocks()?;
        Ok(parser.parsed)
    }
}

impl Parser<'_> {
    fn block(&mut self) -> Result<(), InputError> {
        self.expect("block")?;
        let sign = match self.word {
            "mu" => Sign::Least,
            "nu" => Sign::Greatest,
            _ => return Err(self.expected("`mu` or `nu`")),
        };
        self.advance();
        let number = self.numbered("B", "a block such as `B0`")?;
        if self.parsed.blocks.insert(number, Block::new(0, sign)).is_some() {
            return Err(self.error(self.lexer.span(), format!("block B{number} is defined twice")));
        }
        self.advance();
        // Both are hints to CADP's solver, and do not change any value.
        self.accept("unique");
        if self.accept("mode") {
            self.numbered("", "a number")?;
            self.advance();
        }
        self.expect("is")?;
        while !self.accept("end") {
            self.equation(number)?;
        }
        self.expect("block")
    }

    fn equation(&mut self, block: u32) -> Result<(), InputError> {
        let name = Name::new(block, self.numbered("X", "a variable such as `X0`, or `end block`")?);
        if self.parsed.variables.insert(name, self.parsed.equations.len()).is_some() {
            return Err(self.error(self.lexer.span(), format!("{} is defined twice in B{block}", self.word)));
        }
        self.advance();
        self.expect("=")?;
        let start = self.uses.len();
        let mut constants = Vec::from_iter(self.atom(block)?);
        let (mut operator, joint) =
            if self.word == "or" { (Operator::Or, "or") } else { (Operator::And, "and") };
        while self.accept(joint) {
            constants.extend(self.atom(block)?);
        }
        if matches!(self.word, "and" | "or") {
            return Err(self.error(self.lexer.span(), "one equation cannot mix `and` with `or`"));
        }
        let mut operands = start..self.uses.len();
        if constants.contains(&operator.decisive()) {
            (operator, operands) = (Operator::constant(operator.decisive()), 0..0);
        }
        self.parsed.equations.push(Equation { name, operator, operands });
        Ok(())
    }

    /// Gives a constant, or notes the use of a variable.
    fn atom(&mut self, by_block: u32) -> Result<Option<bool>, InputError> {
        let constant = self.word.parse().ok();
        if constant.is_none() {
            let name = self.word.strip_prefix('X').and_then(|digits| match digits.split_once('_') {
                Some((index, block)) => Some(Name::new(block.parse().ok()?, index.parse().ok()?)),
                None => Some(Name::new(by_block, digits.parse().ok()?)),
            });
            let name = name.ok_or_else(|| self.expected("`true`, `false` or a variable"))?;
            self.uses.push(Use { name, by_block, span: self.lexer.span() });
        }
        self.advance();
        Ok(constant)
    }

    fn resolve(&mut self) -> Result<(), InputError> {
        for Use { name, span, .. } in &self.uses {
            let undefined =
                || self.error(span.clone(), format!("X{} is not defined in B{}", name.index, name.block));
            let variable = self.parsed.variable(*name).ok_or_else(undefined)?;
            self.parsed.operands.push(variable);
        }
        Ok(())
    }

    /// Ranks each block after all that it uses.
    fn rank_blocks(&mut self) -> Result<(), InputError> {
        let mut unranked: BTreeMap<_, _> =
            self.parsed.blocks.keys().map(|&block| (block, BTreeMap::new())).collect();
        let mut users = BTreeMap::<u32, BTreeSet<u32>>::new();
        for used in self.uses.iter().filter(|used| used.name.block != used.by_block) {
            unranked.entry(used.by_block).or_default().insert(used.name.block, used);
            users.entry(used.name.block).or_default().insert(used.by_block);
        }
        let mut ready: Vec<_> =
            unranked.iter().filter(|(_, uses)| uses.is_empty()).map(|(&block, _)| block).collect();
        let mut rank = 0;
        while let Some(block) = ready.pop() {
            unranked.remove(&block);
            self.parsed.blocks.entry(block).and_modify(|block| block.rank = rank);
            rank += 1;
            for user in users.remove(&block).unwrap_or_default() {
                let uses = unranked.entry(user).or_default();
                uses.remove(&block);
                ready.extend(uses.is_empty().then_some(user));
            }
        }
        // Every block that is left uses another that is left, so a long enough walk ends on a cycle.
        let first_use = |block: &u32| unranked[block].values().next().copied();
        let walk = std::iter::successors(unranked.keys().next().and_then(first_use), |used| {
            first_use(&used.name.block)
        });
        walk.take(unranked.len()).last().map_or(Ok(()), |Use { name, by_block, span }| {
            let message = format!("blocks B{by_block} and B{} depend on each other", name.block);
            Err(self.error(span.clone(), message))
        })
    }

    fn numbered(&self, prefix: &str, what: &str) -> Result<u32, InputError> {
        self.word
            .strip_prefix(prefix)
            .and_then(|digits| digits.parse().ok())
            .ok_or_else(|| self.expected(what))
    }

    /// What is no word becomes one all the same, which no rule accepts.
    fn advance(&mut self) {
        self.word = self.lexer.next().map_or("", |_| self.lexer.slice());
    }

    fn accept(&mut self, word: &str) -> bool {
        let is_next = self.word == word;
        if is_next {
            self.advance();
        }
        is_next
    }

    fn expect(&mut self, word: &str) -> Result<(), InputError> {
        if self.accept(word) { Ok(()) } else { Err(self.expected(&format!("`{word}`"))) }
    }

    fn expected(&self, what: &str) -> InputError {
        let message = match self.word {
            "" => format!("expected {what}, but the file ends"),
            "(*" => "this comment is never closed".to_owned(),
            word => format!("expected {what}, found `{word}`"),
        };
        self.error(self.lexer.span(), message)
    }

    fn error(&self, span: Range<usize>, message: impl Into<String>) -> InputError {
        InputError::new(self.file, self.lexer.source(), span, message)
    }
}
