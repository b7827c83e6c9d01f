//! The one gate through which a law is called checked, whatever found it.
//!
//! A law must hold on every row, have enough unseen evidence as a whole ([`support`]) and for each of its
//! parts ([`parts`]), and survive an attack beyond the table ([`probes`]), where the game is solved or its
//! [`definition`] is applied to the law itself. One that fails only for want of evidence is doubted.

mod definition;
mod parts;
mod probes;
mod support;

use std::ops::Deref;

use mexlab_model::law::Law;
use mexlab_model::{Result, Value};

use crate::cost::law_bits;
use crate::oracle::{Oracle, Position, Ranked};

/// A law this much longer than another is no serious rival to it.
const CLOSE_BITS: f64 = 4.0;
/// So many of the rows that refute a law are kept, spread over the first so many.
const COUNTEREXAMPLES: (usize, usize) = (8, 64);

/// A law with a loop may take any time far beyond the table, so there it gets only so many steps for one position.
const FAR_STEPS: u64 = 200_000;

/// The most milliseconds of work for testing one law on the whole table.
const WHOLE_TABLE: f64 = 6_000.0;

/// A law with the tests that it has passed. It is not proved.
#[derive(Clone, Debug)]
pub struct Found {
    pub law: Law,
    /// The rows that the search could see.
    pub fitted_rows: usize,
    /// The other rows of the table.
    pub unseen_rows: usize,
    /// The positions beyond the table at which the game was solved.
    pub probes: usize,
    /// How far the rows and the probes go, as in `n = 4,096`.
    pub reach: String,
    /// The positions at which the law obeys the game's definition one move deep, and how far those go.
    pub one_move_deep: Option<(usize, String)>,
}

/// A [`Found`] that has come through the gate. Nothing else can make or change one.
#[derive(Clone, Debug)]
pub struct Checked(Found);

impl Deref for Checked {
    type Target = Found;

    fn deref(&self) -> &Found {
        &self.0
    }
}

impl Checked {
    /// The same law with the rows that the table has gained since, if it holds on them.
    pub(crate) fn retest(mut self, ranked: &Ranked) -> Option<Checked> {
        let gained = ranked.len() - self.fitted_rows - self.unseen_rows;
        self.0.unseen_rows += gained;
        (ranked.table.find(&self.law.target).is_some() && (gained == 0 || ranked.holds(&self.law))).then_some(self)
    }
}

/// A position at which a law was wrong.
#[derive(Clone, Debug)]
pub struct Example {
    /// Its place in the table, unless it lies beyond.
    pub rank: Option<usize>,
    pub position: Position,
    /// The columns that are known there, inputs included.
    pub cells: Vec<(String, Value)>,
}

impl Example {
    fn of_row(ranked: &Ranked, rank: usize) -> Example {
        let cells = ranked.table.columns.iter().map(|c| (c.name.clone(), c.data.get(ranked.row(rank)))).collect();
        Example { rank: Some(rank), position: ranked.position(rank), cells }
    }

    pub fn cell(&self, column: &str) -> Option<Value> {
        self.cells.iter().find(|(name, _)| name == column).map(|(_, value)| value.clone())
    }

    pub fn refutes(&self, law: &Law) -> bool {
        let arguments: Option<Vec<_>> = law.main.parameters.iter().map(|(name, _)| self.cell(name)).collect();
        arguments.is_some_and(|arguments| law.evaluator().eval(&arguments) != self.cell(&law.target))
    }
}

/// What the search could see when it found a law. None of it counts as a test.
#[derive(Clone, Debug)]
pub struct Seen {
    /// So many of the smallest rows.
    pub rows: usize,
    pub counterexamples: Vec<Example>,
}

impl Seen {
    fn has(&self, ranked: &Ranked, rank: usize) -> bool {
        rank < self.rows
            || !self.counterexamples.is_empty() && {
                let position = ranked.position(rank);
                self.counterexamples.iter().any(|example| example.position == position)
            }
    }

    fn rows_in(&self, ranked: &Ranked) -> usize {
        (self.rows + self.counterexamples.iter().filter(|example| example.rank.is_some()).count()).min(ranked.len())
    }
}

/// Why a law was not let through.
pub enum Objection {
    /// It is wrong at these positions, which are empty if an earlier counterexample showed it.
    Refuted(Vec<Example>),
    /// It contradicts the game's definition at this position, which could not be solved.
    Inconsistent(Position),
    /// It is a search more than a formula, and cannot be tested on every row in the time.
    TooSlow,
    /// It may be a coincidence. The words say why, and what would settle it.
    Doubted(String),
}

pub type Verdict = std::result::Result<Checked, Objection>;

pub struct Trial<'a> {
    pub seen: &'a Seen,
    /// Every counterexample so far.
    pub known: &'a [Example],
    /// The other laws that fit.
    pub rivals: &'a [Law],
}

impl Trial<'_> {
    /// Grows the table as far as the law needs.
    pub fn run(&self, oracle: &mut Oracle, law: &Law) -> Result<Verdict> {
        if self.known.iter().any(|example| example.refutes(law)) {
            return Ok(Err(Objection::Refuted(Vec::new())));
        }
        let mut tested = 0;
        loop {
            let ranked = &oracle.ranked;
            if ranked.table.find(&law.target).is_none() {
                return Ok(Err(Objection::Refuted(Vec::new())));
            }
            if std::mem::replace(&mut tested, ranked.len()) < ranked.len() {
                // Tables grow in proportion to the time, and so must this.
                let scale = (oracle.settings.seconds / 10.0).sqrt().max(1.0);
                let affordable = oracle.work_to_refute(WHOLE_TABLE * scale).left() as usize / ranked.work_per_row(law);
                let wrong = ranked.mistakes(law, 0..ranked.len().min(affordable), COUNTEREXAMPLES.1);
                if wrong.is_empty() && affordable < ranked.len() {
                    return Ok(Err(Objection::TooSlow));
                }
                if !wrong.is_empty() {
                    let chosen = wrong.iter().step_by(wrong.len().div_ceil(COUNTEREXAMPLES.0));
                    return Ok(Err(Objection::Refuted(chosen.map(|&rank| Example::of_row(ranked, rank)).collect())));
                }
            }
            // The first table is only for fitting. A law with exceptions, or a long one, needs the largest.
            if !oracle.can_grow() || oracle.stage() > 0 && !parts::is_risky(law, ranked) {
                return Ok(self.weigh(oracle, law));
            }
            if oracle.stage() > 0
                && let Err(objection) = self.weigh(oracle, law)
            {
                return Ok(Err(objection));
            }
            oracle.grow_to(oracle.stage() + 1)?;
        }
    }

    /// Judges a law that holds on the whole table.
    fn weigh(&self, oracle: &Oracle, law: &Law) -> Verdict {
        let ranked = &oracle.ranked;
        support::no_residues(ranked, law).map_err(Objection::Doubted)?;
        let unseen_bits = support::unseen_bits(ranked, law, self.seen).map_err(Objection::Doubted)?;
        let (law, mut rivals) =
            parts::examine(oracle, law, self.seen, self.known, unseen_bits).map_err(Objection::Doubted)?;
        let is_close = |rival: &&Law| law_bits(rival) < law_bits(&law) + CLOSE_BITS;
        rivals.extend(self.rivals.iter().filter(is_close).cloned());
        rivals.retain(|rival| !self.known.iter().any(|example| example.refutes(rival)));
        let survived = probes::attack(oracle, &law, &rivals)?;
        support::ranges(oracle, &law, unseen_bits, survived.solved.iter().chain(&survived.consistent))
            .map_err(Objection::Doubted)?;
        let fitted_rows = self.seen.rows_in(ranked);
        Ok(Checked(Found {
            law,
            fitted_rows,
            unseen_rows: ranked.len() - fitted_rows,
            probes: survived.solved.len(),
            reach: support::reach(oracle, &survived.solved),
            one_move_deep: (!survived.consistent.is_empty())
                .then(|| (survived.consistent.len(), support::reach(oracle, &survived.consistent))),
        }))
    }
}
