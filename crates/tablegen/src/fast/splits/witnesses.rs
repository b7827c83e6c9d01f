//! Finds which heaps of a block have a split that leaves a given nimber, hundreds of heaps to an operation.
//!
//! A split that leaves `t` has parts from two classes whose nimbers xor to `t`. For each member of
//! the smaller class, a shifted copy of the larger one's bitmap shows all heaps of the block that split so.
//!
//! This is the sparse-space method without a mask to choose. Where the space is sparse, a common
//! nimber is left only by splits with a rare part, so the lists are short and are gone through to
//! the end. A rare nimber is left by many splits, so every heap soon has a witness.

use rayon::prelude::*;

use super::classes::{Classes, GROUP};
use super::findings::{Finding, Findings};
use super::lists::{Lists, finish};
use super::samples::{Samples, sample};
use super::search::{Scope, Search};
use super::shared::{BLOCK, Shared};

/// What is known of the heaps before a block.
pub(super) struct Past {
    pub classes: Classes,
    /// For each nimber, how many heaps of the last block had it or a larger one.
    reaching: Vec<usize>,
}

impl Past {
    pub fn new(heaps: usize) -> Past {
        Past { classes: Classes::new(heaps), reaching: Vec::new() }
    }

    pub fn update(&mut self, nimbers: &[u16]) {
        self.classes.update(nimbers);
        let last = &nimbers[nimbers.len().saturating_sub(BLOCK)..];
        self.reaching = vec![0; last.iter().max().map_or(0, |&nimber| usize::from(nimber) + 1)];
        last.iter().for_each(|&nimber| self.reaching[usize::from(nimber)] += 1);
        (1..self.reaching.len()).rev().for_each(|nimber| self.reaching[nimber - 1] += self.reaching[nimber]);
    }

    fn scope<'a>(&'a self, families: &'a [Shared], lane: usize, count: usize) -> Scope<'a> {
        Scope { classes: &self.classes, families, reaching: &self.reaching, lane, count }
    }

    /// A block will probably need the nimbers that the last one had. Any others are tried on demand.
    fn likely_groups(&self) -> usize {
        self.reaching.len().div_ceil(GROUP)
    }
}

/// The witnesses of one block.
pub(super) struct Witnesses {
    /// The families of splits that its heaps share.
    families: Vec<Shared>,
    count: usize,
    /// Its even lanes and its odd ones.
    sides: [Side; 2],
}

#[derive(Default)]
struct Side {
    /// The searches that have begun and not ended, by group.
    begun: Vec<Vec<Search>>,
    lists: Vec<Lists>,
    findings: Findings,
    work: u64,
}

impl Witnesses {
    /// Does for a block of `count` heaps what can be done before the heaps just below it are solved.
    pub fn begin(past: &Past, families: Vec<Shared>, count: usize, uses_pool: bool) -> Witnesses {
        let mut witnesses = Witnesses { families, count, sides: Default::default() };
        witnesses.on_each_side(past, uses_pool, |scope, side| {
            let samples = scope.families.iter().map(|shared| Samples::new(scope.classes, shared, scope.lane));
            let samples: Vec<_> = samples.collect();
            side.begun = map((0..past.likely_groups()).collect(), uses_pool, |group| {
                let mut searches = scope.searches(group);
                samples.iter().for_each(|samples| sample(scope.classes, samples, &mut searches));
                searches
            });
        });
        witnesses
    }

    /// Does the rest, once `past` has every heap below the block.
    pub fn complete(&mut self, past: &Past, uses_pool: bool) {
        self.on_each_side(past, uses_pool, |scope, side| {
            side.lists = scope.families.iter().map(|shared| Lists::new(scope.classes, shared, scope.lane)).collect();
            let mut groups = std::mem::take(&mut side.begun);
            groups.extend((groups.len()..past.likely_groups()).map(|group| scope.searches(group)));
            let found = map(groups, uses_pool, |searches| side.find(scope.classes, searches));
            found.into_iter().for_each(|found| side.record(found));
        });
    }

    fn on_each_side(&mut self, past: &Past, uses_pool: bool, task: impl Fn(Scope, &mut Side) + Sync) {
        let Witnesses { families, count, sides } = self;
        let sides = sides.iter_mut().enumerate().collect();
        map(sides, uses_pool, |(lane, side)| task(past.scope(families, lane, *count), side));
    }

    pub fn work(&self) -> u64 {
        self.sides.iter().map(|side| side.work).sum()
    }

    /// The least nimber from this one on that has no witness, and whether it is certain that no covered split
    /// leaves it. Lanes are asked about in order.
    #[inline]
    pub fn next_unseen(&mut self, past: &Past, lane: usize, from: usize) -> (usize, bool) {
        let side = &mut self.sides[lane % 2];
        loop {
            if let Some(unseen) = side.findings.next_unseen(lane / 2, from) {
                return unseen;
            }
            let searches = past.scope(&self.families, lane, self.count).searches(side.findings.groups());
            side.record(side.find(&past.classes, searches));
        }
    }
}

impl Side {
    /// Ends the searches of a group. Gives what they found, and their work.
    fn find(&self, classes: &Classes, mut searches: Vec<Search>) -> (Finding, u64) {
        finish(classes, &self.lists, &mut searches);
        let work = searches.iter().map(Search::work).sum();
        (Finding::of(&searches), work)
    }

    fn record(&mut self, (finding, work): (Finding, u64)) {
        self.findings.push(finding);
        self.work += work;
    }
}

fn map<T: Send, U: Send>(items: Vec<T>, uses_pool: bool, task: impl Fn(T) -> U + Sync) -> Vec<U> {
    match uses_pool {
        true => items.into_par_iter().with_max_len(1).map(&task).collect(),
        false => items.into_iter().map(task).collect(),
    }
}
