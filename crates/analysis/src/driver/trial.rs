//! The tests that a law must pass before it is reported.

use mexlab_model::law::Law;
use mexlab_model::{Result, Value};

use super::far::Far;
use super::sheet::Sheet;
use super::{Source, TABLES, scrutiny};
use crate::cost::law_bits;
use crate::finding::Found;

/// A law this much longer than another is no serious rival to it.
const CLOSE_BITS: f64 = 4.0;

/// A position at which a law was wrong.
#[derive(Clone, Debug)]
pub struct Example {
    /// Its place in the table, unless it lies beyond.
    pub rank: Option<usize>,
    pub position: Vec<Value>,
    /// The columns that are known there, inputs included.
    pub cells: Vec<(String, Value)>,
}

impl Example {
    fn of_row(sheet: &Sheet, rank: usize) -> Example {
        let cells = sheet.table.columns.iter().map(|c| (c.name.clone(), c.data.get(sheet.row(rank)))).collect();
        Example { rank: Some(rank), position: sheet.position(rank), cells }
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
    pub fn has(&self, sheet: &Sheet, rank: usize) -> bool {
        rank < self.rows
            || !self.counterexamples.is_empty() && {
                let position = sheet.position(rank);
                self.counterexamples.iter().any(|example| example.position == position)
            }
    }
}

pub enum Verdict {
    Passed(Box<Found>),
    /// With the new counterexamples.
    Refuted(Vec<Example>),
    /// It holds, but may be a coincidence. The reason completes "..., but".
    Doubted(String),
}

pub struct Trial<'a> {
    pub seen: &'a Seen,
    /// Every counterexample so far.
    pub known: &'a [Example],
    /// The other laws that fit.
    pub rivals: &'a [Law],
}

impl Trial<'_> {
    pub fn run(&self, source: &mut Source, law: &Law) -> Result<Verdict> {
        if self.known.iter().any(|example| example.refutes(law)) {
            return Ok(Verdict::Refuted(Vec::new()));
        }
        let mut tested = 0;
        let mut stage = source.stage;
        loop {
            source.grow_to(stage)?;
            let sheet = &source.sheet;
            if sheet.table.find(&law.target).is_none() {
                return Ok(Verdict::Refuted(Vec::new()));
            }
            if tested < sheet.len() {
                let wrong = sheet.mistakes(law, 0..sheet.len(), 64);
                if !wrong.is_empty() {
                    let chosen = wrong.iter().step_by(wrong.len().div_ceil(8));
                    return Ok(Verdict::Refuted(chosen.map(|&rank| Example::of_row(sheet, rank)).collect()));
                }
                tested = sheet.len();
            }
            let is_last = stage + 1 == TABLES.len() || !source.evidence.can_grow();
            if stage > 0 || is_last {
                match self.weigh(source, law) {
                    // A law with exceptions, or a long one, earns its trust on the largest table.
                    Verdict::Passed(_) if !is_last && scrutiny::is_risky(law, sheet) => {}
                    verdict => return Ok(verdict),
                }
            }
            stage += 1;
        }
    }

    /// Judges a law that holds on the whole table.
    fn weigh(&self, source: &Source, law: &Law) -> Verdict {
        let sheet = &source.sheet;
        let (law, mut rivals) = match scrutiny::examine(source, law, self.seen, self.known) {
            Ok(examined) => examined,
            Err(reason) => return Verdict::Doubted(reason),
        };
        let is_close = |rival: &&Law| law_bits(rival) < law_bits(&law) + CLOSE_BITS;
        rivals.extend(self.rivals.iter().filter(is_close).cloned());
        let probes = match Far::new(source, &law).test(&rivals, self.known) {
            Ok(probes) => probes,
            Err(verdict) => return verdict,
        };
        let in_table = self.seen.counterexamples.iter().filter(|example| example.rank.is_some());
        let fitted_rows = (self.seen.rows + in_table.count()).min(sheet.len());
        Verdict::Passed(Box::new(Found { law, fitted_rows, unseen_rows: sheet.len() - fitted_rows, probes }))
    }
}
