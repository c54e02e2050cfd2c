//! Two systems side by side, with one table of labels.

use super::Side;
use crate::labels::PerLabel;
use crate::{Error, Label, Labels, TransitionSystem};

pub(super) struct Union<L, R> {
    left: L,
    right: R,
    labels: Labels,
    images: [PerLabel<Label>; 2],
}

impl<L: TransitionSystem, R: TransitionSystem> Union<L, R> {
    pub(super) fn new(left: L, right: R) -> Self {
        let mut labels = left.labels().blank();
        // So that numbers do not depend on the order of exploration.
        for names in [left.labels(), right.labels()] {
            names.visible().for_each(|label| _ = labels.import(names, label));
        }
        Self { labels, left, right, images: Default::default() }
    }
}

impl<L: TransitionSystem, R: TransitionSystem<State = L::State>> TransitionSystem for Union<L, R> {
    type State = (Side, L::State);

    fn initial(&mut self) -> Result<Self::State, Error> {
        Ok((Side::Left, self.left.initial()?))
    }

    fn steps(&mut self, (side, state): &Self::State) -> Result<Vec<(Label, Self::State)>, Error> {
        let (steps, names) = match side {
            Side::Left => (self.left.steps(state)?, self.left.labels()),
            Side::Right => (self.right.steps(state)?, self.right.labels()),
        };
        let images = &mut self.images[*side as usize];
        let mut image =
            |label| images.get(label, || Ok::<_, Error>(self.labels.import(names, label))).copied();
        steps.into_iter().map(|(label, target)| Ok((image(label)?, (*side, target)))).collect()
    }

    fn labels(&self) -> &Labels {
        &self.labels
    }

    fn go_on(&mut self) -> Result<(), Error> {
        self.left.go_on().and_then(|()| self.right.go_on())
    }
}
