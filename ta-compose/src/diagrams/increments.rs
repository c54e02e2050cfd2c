//! The order of the variables, and the increments.
//!
//! A diagram stays narrow if few interactions cross any cut through the order. So the processes that
//! very many others talk to come first, and the rest follow depth first along their interactions.

use std::collections::BTreeSet;
use std::mem;
use std::ops::Range;

use ta_certify::abstraction::Net;

use crate::{Method, Options};

/// An automatic increment ends with the process that brings it to this many places.
const PLACES_PER_INCREMENT: usize = 16;

#[derive(Default)]
pub(super) struct Increment {
    pub(super) processes: Vec<usize>,
    /// Those whose processes are all here or in earlier increments.
    pub(super) joints: Vec<usize>,
}

pub(super) struct Plan {
    /// For each variable, its place.
    pub(super) places: Vec<usize>,
    /// For each place, its variable.
    pub(super) variables: Vec<u32>,
    pub(super) increments: Vec<Increment>,
    /// For each process, the last increment that mentions it.
    last_mention: Vec<usize>,
}

impl Plan {
    pub(super) fn new(net: &Net, options: &Options) -> Self {
        let members = |joint: usize| net.joints[joint].actions().map(|action| net.actions[action].process);
        let members: Vec<BTreeSet<_>> = (0..net.joints.len()).map(|joint| members(joint).collect()).collect();
        let order = order(net.components.len(), &members);
        let places: Vec<_> =
            order.iter().flat_map(|process| net.components[*process].places.clone()).collect();
        let mut variables = vec![0; places.len()];
        (0..).zip(&places).for_each(|(variable, place)| variables[*place] = variable);

        let groups = match options.method {
            Method::PositiveMapping | Method::FixedPoint => vec![order],
            _ => groups(net, options, order),
        };
        let mut home = vec![0; net.components.len()];
        groups
            .iter()
            .enumerate()
            .for_each(|(number, group)| group.iter().for_each(|process| home[*process] = number));
        let mut increments: Vec<_> =
            groups.into_iter().map(|processes| Increment { processes, joints: Vec::new() }).collect();
        let mut last_mention = home.clone();
        for (joint, members) in members.iter().enumerate() {
            let number = members.iter().map(|process| home[*process]).max().unwrap_or(0);
            increments[number].joints.push(joint);
            members.iter().for_each(|process| last_mention[*process] = last_mention[*process].max(number));
        }
        Self { places, variables, increments, last_mention }
    }

    /// The variables that only the increments in `range` mention, and not only those on one side of `middle`.
    pub(super) fn newly_private(&self, net: &Net, range: Range<usize>, middle: usize) -> Vec<u32> {
        let earlier = &self.increments[range.start..middle.max(range.start + 1)];
        let processes = earlier.iter().flat_map(|increment| &increment.processes);
        let private = processes.filter(|process| (middle..range.end).contains(&self.last_mention[**process]));
        let places = private.flat_map(|process| net.components[*process].places.clone());
        let mut variables: Vec<_> = places.map(|place| self.variables[place]).collect();
        variables.sort_unstable();
        variables
    }
}

fn order(processes: usize, members: &[BTreeSet<usize>]) -> Vec<usize> {
    let mut joints = vec![Vec::new(); processes];
    members
        .iter()
        .enumerate()
        .for_each(|(joint, own)| own.iter().for_each(|process| joints[*process].push(joint)));
    let partners =
        |process: usize| joints[process].iter().map(|joint| members[*joint].len() - 1).sum::<usize>();
    let total: usize = (0..processes).map(partners).sum();
    let is_hub = |process: &usize| {
        partners(*process).pow(2) * processes > total.pow(2) / 8 && partners(*process) * processes > 2 * total
    };
    let mut order: Vec<_> = (0..processes).filter(is_hub).collect();
    let (mut is_placed, mut is_followed) = (vec![false; processes], vec![false; members.len()]);
    order.iter().for_each(|hub| is_placed[*hub] = true);
    let mut waiting: Vec<_> = (0..processes).rev().collect();
    while let Some(process) = waiting.pop() {
        if !mem::replace(&mut is_placed[process], true) {
            order.push(process);
            let new =
                joints[process].iter().rev().filter(|joint| !mem::replace(&mut is_followed[**joint], true));
            waiting.extend(new.flat_map(|joint| members[*joint].iter().rev()));
        }
    }
    order
}

/// The given increments, and then runs of the other processes. There is at least one group.
fn groups(net: &Net, options: &Options, order: Vec<usize>) -> Vec<Vec<usize>> {
    let mut is_left = vec![true; order.len()];
    let mut groups = Vec::new();
    for given in &options.increments {
        groups.push(
            given.iter().map(|process| process.index()).filter(|own| mem::take(&mut is_left[*own])).collect(),
        );
    }
    let (mut run, mut places) = (Vec::new(), 0);
    for process in order.into_iter().filter(|process| is_left[*process]) {
        if places >= PLACES_PER_INCREMENT {
            groups.push(mem::take(&mut run));
            places = 0;
        }
        run.push(process);
        places += net.components[process].places.len();
    }
    groups.push(run);
    groups
}
