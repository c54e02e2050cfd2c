//! Actions and their names.

use std::ops::Index;

use serde::{Deserialize, Serialize};

use crate::IndexSet;

/// An action, as a place in some [`Labels`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Label(u32);

impl Label {
    /// The internal action, in every table. It is the least label.
    pub const TAU: Self = Self(0);

    /// The place in the table.
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

/// The names of actions. By default both `i` and `tau` name the internal one.
///
/// Indexing gives the name of a label, and may panic if that comes from another table.
#[derive(Clone, Debug)]
pub struct Labels {
    /// Begins with the names of the internal action.
    names: IndexSet<Box<str>>,
    internal_names: usize,
    /// The name of the internal action that was first used.
    spelling: Option<usize>,
}

impl Default for Labels {
    fn default() -> Self {
        Self::with_internal("i", ["tau"])
    }
}

impl Labels {
    /// A table in which only these names mean the internal action. Patterns are matched against `name`.
    pub fn with_internal<'a>(name: &'a str, aliases: impl IntoIterator<Item = &'a str>) -> Self {
        let names: IndexSet<_> = [name].into_iter().chain(aliases).map(Box::from).collect();
        Self { internal_names: names.len(), names, spelling: None }
    }

    /// The action with this name, which is added if it is new.
    pub fn intern(&mut self, name: &str) -> Label {
        let index = self.names.get_index_of(name).unwrap_or_else(|| self.names.insert_full(name.into()).0);
        if index < self.internal_names {
            self.spelling.get_or_insert(index);
            return Label::TAU;
        }
        Label(u32::try_from(index).expect("4 billion names do not fit in memory"))
    }

    /// The visible actions, in the order of their arrival.
    pub(crate) fn visible(&self) -> impl Iterator<Item = Label> + use<> {
        (self.internal_names as u32..self.names.len() as u32).map(Label)
    }

    /// The names of the internal action.
    pub(crate) fn internal_names(&self) -> impl Iterator<Item = &str> {
        self.names.iter().take(self.internal_names).map(|name| &**name)
    }

    /// The name that patterns see. For the internal action it does not depend on the input's spelling.
    pub(crate) fn canonical(&self, label: Label) -> &str {
        &self.names[label.index()]
    }

    /// A table with the same internal action and no others.
    pub(crate) fn blank(&self) -> Self {
        Self { names: self.internal_names().map(Box::from).collect(), ..*self }
    }

    /// The action of this table that has the name of `label` in `other`.
    pub(crate) fn import(&mut self, other: &Self, label: Label) -> Label {
        if label == Label::TAU { label } else { self.intern(&other[label]) }
    }
}

impl Index<Label> for Labels {
    type Output = str;

    fn index(&self, label: Label) -> &str {
        &self.names[if label == Label::TAU { self.spelling.unwrap_or(0) } else { label.index() }]
    }
}

/// Something that is worked out once for each label.
pub(crate) struct PerLabel<T>(Vec<Option<T>>);

impl<T> Default for PerLabel<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> PerLabel<T> {
    pub(crate) fn get<E>(&mut self, label: Label, work_out: impl FnOnce() -> Result<T, E>) -> Result<&T, E> {
        if self.0.len() <= label.index() {
            self.0.resize_with(label.index() + 1, || None);
        }
        match &mut self.0[label.index()] {
            Some(known) => Ok(known),
            unknown => Ok(unknown.insert(work_out()?)),
        }
    }
}
