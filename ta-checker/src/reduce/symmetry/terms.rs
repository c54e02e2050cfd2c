//! Terms over names, and the renamings that leave a term as it is.
//!
//! A renaming is *guessed* by colour refinement: every name is coloured by the places where it occurs,
//! until the colours stop dividing. It is then *checked* exactly, so a bad guess costs only the symmetry.

use std::cell::Cell;
use std::hash::{BuildHasher, Hash};

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

/// After colouring this many terms, which takes about half a second, no more symmetries are sought.
const MOST_WORK: usize = 20_000_000;

/// Equal terms have equal numbers, and a term's parts have lower ones.
pub(super) type Term = usize;

/// What a symmetry may exchange.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Name {
    /// A location, variable or clock cell. That of its location stands for a process.
    Cell(usize),
    /// A type whose values are only stored, compared for equality and used as indices.
    Sort(usize),
    /// A value of such a type.
    Value(usize, i32),
    Port(usize),
    Interaction(usize),
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Node {
    Name(Name),
    List(&'static str, i64, Vec<Term>),
    /// Its parts are sorted.
    Bag(&'static str, Vec<Term>),
}

/// The names that move, each with where it goes.
pub(super) type Renaming = FxHashMap<Name, Name>;

#[derive(Default)]
pub(super) struct Terms {
    nodes: Vec<Node>,
    numbers: FxHashMap<Node, Term>,
    /// How many terms have been coloured so far.
    work: Cell<usize>,
}

/// A hash whose sums do not cancel.
fn mix(value: impl Hash) -> u64 {
    let hash = FxBuildHasher.hash_one(value);
    (hash ^ hash >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9).rotate_left(31)
}

impl Terms {
    fn len(&self) -> usize {
        self.nodes.len()
    }

    pub(super) fn is_exhausted(&self) -> bool {
        self.work.get() > MOST_WORK
    }

    pub(super) fn name(&mut self, name: Name) -> Term {
        self.add(Node::Name(name))
    }

    pub(super) fn list(&mut self, label: &'static str, number: i64, parts: impl Into<Vec<Term>>) -> Term {
        self.add(Node::List(label, number, parts.into()))
    }

    /// A term whose parts have no order.
    pub(super) fn bag(&mut self, label: &'static str, mut parts: Vec<Term>) -> Term {
        parts.sort_unstable();
        self.add(Node::Bag(label, parts))
    }

    fn add(&mut self, node: Node) -> Term {
        *self.numbers.entry(node).or_insert_with_key(|node| {
            self.nodes.push(node.clone());
            self.nodes.len() - 1
        })
    }

    fn names(&self) -> impl Iterator<Item = (Term, Name)> {
        self.nodes
            .iter()
            .enumerate()
            .filter_map(|(term, node)| if let Node::Name(name) = node { Some((term, *name)) } else { None })
    }

    /// The names in groups that refinement cannot tell apart, after those in `singled` are told apart
    /// by their positions. Each group is under its colour.
    pub(super) fn classes(&self, root: Term, singled: &[Name]) -> FxHashMap<u64, Vec<Name>> {
        let (mut own, mut count) = (vec![0; self.len()], 0);
        self.names().for_each(|(term, name)| own[term] = mix(std::mem::discriminant(&name)));
        singled
            .iter()
            .enumerate()
            .for_each(|(position, name)| own[self.numbers[&Node::Name(*name)]] = mix(("singled", position)));
        loop {
            self.refine(root, &mut own);
            let colours: FxHashSet<_> = self.names().map(|(term, _)| own[term]).collect();
            if std::mem::replace(&mut count, colours.len()) >= colours.len() || self.is_exhausted() {
                break;
            }
        }
        let mut classes = FxHashMap::<_, Vec<_>>::default();
        self.names().for_each(|(term, name)| classes.entry(own[term]).or_default().push(name));
        classes
    }

    /// Colours each term by its parts, and then each name by the terms around it.
    fn refine(&self, root: Term, own: &mut [u64]) {
        self.work.set(self.work.get() + self.len());
        for (term, node) in self.nodes.iter().enumerate() {
            own[term] = match node {
                Node::Name(_) => own[term],
                Node::List(label, number, parts) => {
                    parts.iter().fold(mix((label, number)), |all, part| mix((all, own[*part])))
                }
                Node::Bag(label, parts) => {
                    mix(parts.iter().fold(mix(label), |all, part| all.wrapping_add(own[*part])))
                }
            };
        }
        let mut around = vec![0_u64; self.len()];
        around[root] = 1;
        for (term, node) in self.nodes.iter().enumerate().rev() {
            let context = mix((around[term], own[term]));
            match node {
                Node::Name(_) => own[term] = context,
                _ if around[term] == 0 => {}
                Node::List(_, _, parts) => {
                    parts.iter().zip(0_u32..).for_each(|(part, at)| {
                        around[*part] = around[*part].wrapping_add(mix((context, at)))
                    });
                }
                Node::Bag(_, parts) => {
                    parts.iter().for_each(|part| around[*part] = around[*part].wrapping_add(context))
                }
            }
        }
    }

    /// A renaming that keeps `root` and takes each name of `from` to its counterpart in `to`, if one is found.
    pub(super) fn symmetry(&self, root: Term, from: &[Name], to: &[Name]) -> Option<Renaming> {
        let (sources, targets) = (self.classes(root, from), self.classes(root, to));
        let mut renaming = Renaming::default();
        for (colour, names) in sources {
            let images = targets.get(&colour).filter(|images| images.len() == names.len())?;
            renaming
                .extend(names.into_iter().zip(images.iter().copied()).filter(|(name, image)| name != image));
        }
        self.keeps(root, &renaming).then_some(renaming)
    }

    fn keeps(&self, root: Term, renaming: &Renaming) -> bool {
        let mut images = Vec::<Option<Term>>::with_capacity(self.len());
        for node in &self.nodes {
            let each = |parts: &[Term]| parts.iter().map(|part| images[*part]).collect::<Option<Vec<_>>>();
            let image = match node {
                Node::Name(name) => Some(Node::Name(*renaming.get(name).unwrap_or(name))),
                Node::List(label, number, parts) => {
                    each(parts).map(|parts| Node::List(label, *number, parts))
                }
                Node::Bag(label, parts) => each(parts).map(|mut parts| {
                    parts.sort_unstable();
                    Node::Bag(label, parts)
                }),
            };
            images.push(image.and_then(|image| self.numbers.get(&image).copied()));
        }
        images[root] == Some(root)
    }
}
