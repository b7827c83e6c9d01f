//! A search that looks only at what the answer needs, for few rows that reach many positions.
//!
//! It never takes a full mex. It asks whether a position has one given nimber, which is to ask whether the
//! position plus that nimber is a loss, and one option with that nimber settles it (Lemoine and Viennot,
//! "Nimbers are inevitable"). It takes on trust that play ends, and that the rules do not fail, in what it skips.
//! At a mistake, a cycle or a very long line of play it gives up, and the full search takes over.

mod mobility;
mod search;
mod trial;

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use mexlab_model::ErrorKind;
use rayon::prelude::*;

use self::mobility::Mobility;
use self::search::{Searcher, Stop};
use super::Task;
use super::crew::{self, Opening};
use crate::halt::{Attempt, Halt};
use crate::rows::Rows;
use crate::storage::{Nodes, Shape};

/// With more rows than this, most of what they reach is needed anyway.
const MOST_ROWS: usize = 1 << 12;
/// A search is full for this much work before any other is considered.
const WORK_IN_FULL: u64 = 4_000_000;

/// What selective searches of the same nodes have in common.
#[derive(Default)]
pub(crate) struct Selection {
    /// Who wins is all that is asked. A row that is left without a nimber is then a win.
    wins_suffice: bool,
    /// Set once a trial has shown that the search pays.
    findings: OnceLock<Findings>,
    has_failed: AtomicBool,
}

struct Findings {
    /// The positions that were looked at. An unsolved cell holds the nimbers that its position does not have.
    nodes: Nodes,
    mobility: Mobility,
}

impl Selection {
    pub fn new(wins_suffice: bool) -> Selection {
        Selection { wins_suffice, ..Selection::default() }
    }

    pub fn is_in_use(&self) -> bool {
        self.findings.get().is_some() && !self.has_failed.load(Relaxed)
    }

    /// Gives false if the rows are left to the full search.
    pub(super) fn solve(&self, task: Task, rows: &Rows) -> Attempt<bool> {
        if rows.len() > MOST_ROWS || self.has_failed.load(Relaxed) {
            return Ok(false);
        }
        if self.findings.get().is_none() {
            match crew::begin(task, rows, WORK_IN_FULL)? {
                Opening::Astray => {}
                opening => return Ok(opening == Opening::Finished),
            }
        }
        let solved = match self.findings(task, rows) {
            Ok(Some(findings)) => self.search(task, findings, rows),
            other => other.map(|_| false),
        };
        // The full search names the same mistake on any number of threads.
        let solved = match solved {
            Err(Halt::Failed(error)) if error.kind() != ErrorKind::Budget => false,
            Err(Halt::Cycle(_)) => false,
            other => other?,
        };
        self.has_failed.fetch_or(!solved, Relaxed);
        Ok(solved)
    }

    fn findings(&self, task: Task, rows: &Rows) -> Attempt<Option<&Findings>> {
        if self.findings.get().is_none()
            && let Some(last) = rows.iter().filter(|&row| task.nodes.value(row).is_none()).last()
            && let Some(mobility) = trial::run(task, last, self.wins_suffice)?
        {
            let nodes = blank_nodes(task)?;
            self.findings.get_or_init(|| Findings { nodes, mobility });
        }
        Ok(self.findings.get())
    }

    /// Every thread goes through all rows in order. They share out the options of each position as they meet.
    fn search(&self, task: Task, findings: &Findings, rows: &Rows) -> Attempt<bool> {
        let known: Vec<&Nodes> = task.known.iter().copied().chain([task.nodes]).collect();
        let inner = Task { nodes: &findings.nodes, known: &known, ..task };
        // How much several threads do is chance, so work that is counted stays on one.
        let has_company = !task.meter.is_counted && task.meter.shares(u64::MAX);
        let stop = AtomicBool::new(false);
        let run = || {
            let (mut searcher, mut key) = (Searcher::new(inner, &findings.mobility, &stop, has_company), Vec::new());
            for (done, row) in rows.iter().enumerate().filter(|&(_, row)| task.nodes.value(row).is_none()) {
                task.meter.report(done, rows.len());
                if let Some(value) = searcher.solve(task.nodes.key(row, &mut key), self.wins_suffice)? {
                    task.nodes.set(row, value);
                }
            }
            searcher.report()
        };
        let run = |_| run().inspect_err(|_| stop.store(true, Relaxed)).err();
        let stops: Vec<Stop> = match has_company {
            true => (0..rayon::current_num_threads()).into_par_iter().with_max_len(1).filter_map(run).collect(),
            false => run(0).into_iter().collect(),
        };
        match stops.into_iter().find(|stop| !matches!(stop, Stop::CalledOff)) {
            None => Ok(true),
            Some(Stop::Halt(halt)) => Err(halt),
            Some(_) => Ok(false),
        }
    }
}

fn blank_nodes(task: Task) -> Attempt<Nodes> {
    Nodes::new(task.nodes.valuation, Shape::default(), &task.nodes.memory)
}
