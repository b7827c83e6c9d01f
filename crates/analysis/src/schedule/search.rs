//! The search for one column's law: fit, test, and fit again with the counterexamples.

use std::sync::Arc;

use mexlab_model::law::{LAW, Law, Type};
use mexlab_model::{Result, Work};
use rayon::prelude::*;

use super::notes::Leads;
use super::posing::{consequence, pose, widen};
use super::{is_numeric, moves, notes};
use crate::cost::plain_law_bits as rank;
use crate::finding::{Candidate, Finding};
use crate::holes;
use crate::methods::{Method, applicable, is_last_resort};
use crate::oracle::Oracle;
use crate::problem::Problem;
use crate::simplify::{simplify, with_idioms, with_shared_terms};
use crate::validate::{Checked, Example, Objection, Seen, Trial};

/// A longer law from the first round waits to see whether the second finds a shorter one.
const PLAINLY_SHORT_BITS: f64 = 90.0;
/// The same for an enumerated formula of one integer. A fitted one is already the shortest of its kind.
const PLAINLY_SHORT_SEQUENCE_BITS: f64 = 55.0;
/// A table with fewer rows than this can spare few of them for testing.
const SHORT_TABLE: usize = 300;
/// Milliseconds of work for fitting such a table whole.
const LAST_RESORT: f64 = 150.0;
/// An enumerated formula for a sequence must be so many times shorter than a fitted law.
const LAST_RESORT_FACTOR: f64 = 2.5;
const SHAPE: &str = "small constants in the given shape";
const MOST_SHOWN_CANDIDATES: usize = 3;
const MOST_REFITS: usize = 4;
const MOST_CANDIDATES: usize = 12;
const MOST_RUNNERS_UP: usize = 5;
/// The budgets suit two cores: so many methods can each work for the whole length of a round.
const CORES: f64 = 2.0;
/// A method that used less than this share of its work is expected to do so again, which leaves more for the others.
const IDLE_SHARE: f64 = 0.2;
const SHORT_ROUND: u64 = 400 * Work::MILLISECOND;

pub struct Search {
    pub target: String,
    /// If not, the column is mined only because a wanted one follows from it.
    pub is_wanted: bool,
    /// Shortest first.
    laws: Vec<Checked>,
    /// Laws that held, but on too little evidence. A larger table may settle them.
    doubted: Vec<(Candidate, Seen)>,
    /// The length of the table when the first of those was doubted.
    doubted_at: usize,
    counterexamples: Vec<Example>,
    tried: Vec<String>,
    /// The methods that gave up early the last time.
    idle: Vec<&'static str>,
    leads: Leads,
    wants_runners_up: bool,
    /// Whether the shortest law of the last search came from enumeration, and not from an exact fitter.
    is_enumerated: bool,
    last_problem: Option<Problem>,
}

impl Search {
    pub fn new(target: &str, is_wanted: bool) -> Search {
        Search {
            target: target.into(),
            is_wanted,
            laws: Vec::new(),
            doubted: Vec::new(),
            doubted_at: 0,
            counterexamples: Vec::new(),
            tried: Vec::new(),
            idle: Vec::new(),
            leads: Leads::default(),
            wants_runners_up: false,
            is_enumerated: false,
            last_problem: None,
        }
    }

    pub fn weight(&self) -> f64 {
        if self.is_wanted { 1.0 } else { 0.3 }
    }

    pub fn is_open(&self, round: usize) -> bool {
        self.laws.first().is_none_or(|best| {
            let is_sequence = matches!(best.law.main.parameters[..], [(_, Type::Int)]);
            let plainly_short = match (is_sequence, self.is_enumerated) {
                // A recurrence in several variables fills a table, so a closed form is worth waiting for.
                (false, _) if best.law.main.calls(LAW) => 0.0,
                (false, _) => PLAINLY_SHORT_BITS,
                (true, true) => PLAINLY_SHORT_SEQUENCE_BITS,
                // A fit through a derived quantity may be a detour that more work avoids.
                (true, false) if !best.law.main.features.is_empty() => PLAINLY_SHORT_SEQUENCE_BITS,
                (true, false) => f64::INFINITY,
            };
            round == 1 && self.is_wanted && (self.wants_runners_up || rank(&best.law) > plainly_short)
        })
    }

    /// Drops the laws that a table grown since their trial refutes.
    pub fn retest(&mut self, oracle: &Oracle) {
        self.laws = self.laws.drain(..).filter_map(|law| law.retest(&oracle.ranked)).collect();
    }

    pub fn try_given(&mut self, oracle: &mut Oracle, law: Law, rows: usize) -> Result<bool> {
        self.try_laws(oracle, vec![law], &Seen { rows, counterexamples: Vec::new() })
    }

    /// Fits a short table on all its rows but one or two, and then on all. A law that needs so many may only be a candidate.
    pub fn last_resort(&mut self, oracle: &mut Oracle) -> Result<()> {
        let ranked = Arc::clone(&oracle.ranked);
        let Some(fitted) = self.last_problem.as_ref().map(Problem::rows).filter(|_| ranked.len() < SHORT_TABLE) else {
            return Ok(());
        };
        for rows in [ranked.len() - 1, ranked.len()].into_iter().filter(|&rows| rows > fitted) {
            if self.laws.is_empty() && self.doubted.is_empty() && !oracle.is_late() {
                let all: Vec<usize> = (0..rows).map(|rank| ranked.row(rank)).collect();
                let problem = pose(oracle, &self.target, &all, &[]);
                let found = self.search(oracle, &problem, None, &mut oracle.work_to_search(LAST_RESORT));
                let seen = Seen { rows, counterexamples: Vec::new() };
                self.try_laws(oracle, found.into_iter().map(|(law, _)| law).collect(), &seen)?;
            }
        }
        Ok(())
    }

    /// Where a short table leaves a candidate, the rest of the time goes to the rows that may settle it.
    pub fn settle(&mut self, oracle: &mut Oracle) -> Result<()> {
        if self.laws.is_empty() && !self.doubted.is_empty() && oracle.ranked.len() < SHORT_TABLE {
            oracle.grow_to_settle()?;
            self.retry_doubted(oracle)?;
        }
        Ok(())
    }

    fn retry_doubted(&mut self, oracle: &mut Oracle) -> Result<()> {
        if self.doubted_at < oracle.ranked.len() {
            for (candidate, seen) in std::mem::take(&mut self.doubted) {
                self.try_laws(oracle, vec![candidate.law], &seen)?;
            }
        }
        Ok(())
    }

    pub fn round(
        &mut self,
        oracle: &mut Oracle,
        earlier: &[Search],
        round: usize,
        rows: usize,
        work: &Work,
    ) -> Result<()> {
        self.wants_runners_up = oracle.settings.runners_up && self.is_wanted;
        let is_minable = oracle.ranked.table.find(&self.target).is_some_and(|column| is_numeric(&column.data));
        if !self.is_open(round) || !is_minable || oracle.ranked.len() < 2 {
            return Ok(());
        }
        self.retry_doubted(oracle)?;
        for found in earlier.iter().filter_map(|search| search.laws.first()) {
            let seen = Seen { rows: found.fitted_rows, counterexamples: Vec::new() };
            self.try_laws(oracle, consequence(&found.law, &self.target).into_iter().collect(), &seen)?;
        }
        if round > 1 && !self.is_open(round) {
            return Ok(());
        }

        // The first table is only for fitting, since a law is tested on the next.
        let is_first_table = oracle.stage() == 0 && oracle.evidence.can_grow();
        let share = match oracle.ranked.len() {
            _ if is_first_table => 0.5,
            0..SHORT_TABLE => [0.5, 0.7, 0.85][round],
            SHORT_TABLE..3_000 => [0.3, 0.5, 0.7][round],
            _ => [0.25, 0.25, 0.33][round],
        };
        let ranked = Arc::clone(&oracle.ranked);
        let mut rows = ranked.rows_to_fit(rows, share);
        // A short sequence cannot spare a handful of counterexamples, so it is fitted again up to the first.
        let is_short_sequence = ranked.len() < SHORT_TABLE && ranked.is_sequence();
        let mut again: Option<Vec<&str>> = None;
        let mut left = work.fork(1.0);
        for _ in 0..=MOST_REFITS {
            let fitted: Vec<_> = (0..rows).map(|rank| ranked.row(rank)).collect();
            let mut counterexamples = self.counterexamples.clone();
            counterexamples.retain(|example| example.rank.is_none_or(|rank| rank >= rows && !is_short_sequence));
            let reach = ranked.len() as f64 / rows as f64 * if is_first_table { 3.0 } else { 1.0 };
            let mut problem = Problem { reach, ..pose(oracle, &self.target, &fitted, &counterexamples) };
            // An easy law needs no moves, and should not wait for them.
            problem.moves = (round > 0).then(|| moves::among(oracle, &problem, rows)).flatten().map(Arc::new);
            let candidates = self.search(oracle, &problem, again.as_deref(), &mut left);
            self.last_problem = Some(problem);

            let known = self.counterexamples.len();
            let wrong = candidates
                .first()
                .filter(|_| is_short_sequence)
                .map(|(law, _)| ranked.mistakes(law, rows..ranked.len(), 1));
            again = Some(candidates.iter().map(|(_, method)| *method).collect());
            let laws = candidates.into_iter().map(|(law, _)| law).collect();
            let passed = self.try_laws(oracle, laws, &Seen { rows, counterexamples })?;
            match wrong.as_deref() {
                Some(&[rank]) if !passed => rows = rank + 1,
                _ if passed || self.counterexamples.len() == known => break,
                _ => {}
            }
            // A counterexample to a law that took the whole round still deserves a second look.
            if is_short_sequence {
                left = work.fork(1.0);
            } else if left.left() < work.left() / 4 {
                left = work.fork(if round < 2 { 0.5 } else { 0.15 });
            }
        }
        Ok(())
    }

    /// Runs the methods side by side. Gives the laws of the table that fit the problem, shortest first.
    fn search(
        &mut self,
        oracle: &Oracle,
        problem: &Problem,
        only: Option<&[&str]>,
        work: &mut Work,
    ) -> Vec<(Law, &'static str)> {
        let ranked = &*oracle.ranked;
        if let Some(shape) = oracle.settings.shape.as_ref().and_then(|text| holes::read(text, &ranked.table).ok()) {
            self.tried = vec![SHAPE.into()];
            let law = holes::search(problem, &shape, work).map(|mut law| (simplify(&mut law), widen(law, ranked)).1);
            return Vec::from_iter(law.map(|law| (law, SHAPE)));
        }
        let plain = Problem { hints: Vec::new(), ..problem.clone() };
        let mut jobs: Vec<(&Method, f64, &Problem)> = Vec::new();
        for problem in [&plain].into_iter().chain([problem].into_iter().filter(|problem| !problem.hints.is_empty())) {
            let methods =
                applicable(problem).into_iter().filter(|(m, _)| only.is_none_or(|only| only.contains(&m.name)));
            jobs.extend(methods.map(|(method, weight)| (method, weight, problem)));
        }
        for (method, ..) in &jobs {
            if !self.tried.iter().any(|name| name == method.name) {
                self.tried.push(method.name.into());
            }
        }
        let is_busy = |method: &Method| !self.idle.contains(&method.name);
        let total: f64 =
            jobs.iter().map(|(method, weight, _)| weight * if is_busy(method) { 1.0 } else { IDLE_SHARE }).sum();
        // Most methods that apply still give up at once, which a short round can afford to count on.
        let overbooking = if work.left() < SHORT_ROUND { 1.5 } else { 1.0 };
        let run = |&(method, weight, problem): &(&'static Method, f64, &Problem)| {
            let mut work = work.fork((CORES * overbooking * weight / total).min(1.0));
            let mut laws = (method.search)(problem, &mut work);
            let is_idle = (work.spent() as f64) < IDLE_SHARE * (work.spent() + work.left()) as f64;
            laws.truncate(MOST_CANDIDATES);
            let judged = laws.into_iter().map(|mut law| {
                simplify(&mut law);
                let law = with_idioms(&law).filter(|usual| problem.fits(usual, &mut work)).unwrap_or(law);
                let law = with_shared_terms(&law).filter(|named| problem.fits(named, &mut work)).unwrap_or(law);
                (problem.fits(&law, &mut work), widen(law, ranked), method)
            });
            (judged.collect::<Vec<_>>(), work.spent(), is_idle.then_some(method.name))
        };
        let results: Vec<_> = jobs.par_iter().with_max_len(1).map(run).collect();
        let spent = results.iter().map(|(_, spent, _)| *spent);
        self.idle = results.iter().filter_map(|(.., idle)| *idle).collect();
        work.spend(spent.clone().max().unwrap_or(0).max((spent.sum::<u64>() as f64 / CORES) as u64) as usize);

        let mut candidates: Vec<(Law, &Method)> = Vec::new();
        for (fits, law, method) in results.into_iter().flat_map(|(laws, ..)| laws) {
            if !fits {
                self.leads.add_miss(law);
            } else if candidates.iter().all(|(other, _)| *other != law) {
                candidates.push((law, method));
            }
        }
        candidates.sort_by(|(a, _), (b, _)| rank(a).total_cmp(&rank(b)));
        let stated = candidates.iter().find(|(_, method)| !is_last_resort(method, &plain)).map(|(law, _)| rank(law));
        candidates.retain(|(law, method)| {
            !is_last_resort(method, &plain) || stated.is_none_or(|bits| LAST_RESORT_FACTOR * rank(law) < bits)
        });
        self.is_enumerated = candidates.first().is_some_and(|(_, method)| is_last_resort(method, &plain));
        candidates.into_iter().take(MOST_CANDIDATES).map(|(law, method)| (law, method.name)).collect()
    }

    /// Tries laws, shortest first, and says whether one has passed.
    fn try_laws(&mut self, oracle: &mut Oracle, laws: Vec<Law>, seen: &Seen) -> Result<bool> {
        let mut passed = false;
        let mut doubts = 0;
        for (index, law) in laws.iter().enumerate() {
            let is_beaten = self.laws.first().is_some_and(|best| rank(&best.law) <= rank(law));
            if is_beaten && (!self.wants_runners_up || self.laws.len() > MOST_RUNNERS_UP) {
                return Ok(true);
            }
            if self.doubted.iter().any(|(doubted, earlier)| doubted.law == *law && earlier.rows <= seen.rows) {
                doubts += 1;
                continue;
            }
            if doubts >= 2 || oracle.is_late() && (passed || index > 0) {
                break;
            }
            let doubted = self.doubted.iter().map(|(candidate, _)| &candidate.law);
            let rivals: Vec<Law> =
                laws[index + 1..].iter().chain(doubted).filter(|&rival| rival != law).cloned().collect();
            let trial = Trial { seen, known: &self.counterexamples, rivals: &rivals };
            match trial.run(oracle, law)? {
                Ok(found) => {
                    passed = true;
                    if self.laws.iter().all(|other| other.law != found.law) {
                        self.laws.push(found);
                        self.laws.sort_by(|a, b| rank(&a.law).total_cmp(&rank(&b.law)));
                    }
                }
                Err(Objection::Refuted(examples)) => {
                    self.leads.add_refuted(law, examples.first().filter(|example| example.rank.is_none()));
                    for example in examples {
                        if self.counterexamples.iter().all(|known| known.position != example.position) {
                            self.counterexamples.push(example);
                        }
                    }
                }
                Err(Objection::TooSlow) => doubts += 1,
                Err(Objection::Inconsistent(position)) => self.leads.add_inconsistent(law, position),
                Err(Objection::Doubted(reason)) => {
                    doubts += 1;
                    if self.doubted.is_empty() {
                        self.doubted_at = oracle.ranked.len();
                    }
                    self.doubted.push((Candidate { law: law.clone(), reason }, seen.clone()));
                }
            }
        }
        Ok(passed)
    }

    pub fn finish(self, oracle: &Oracle) -> Finding {
        let mut laws = self.laws.into_iter();
        let law = laws.next();
        let notes = match law {
            Some(_) => Vec::new(),
            None => notes::write(oracle, &self.target, &self.leads, self.last_problem.as_ref()),
        };
        let runners_up = laws.take(if self.wants_runners_up { MOST_RUNNERS_UP } else { 0 }).collect();
        let mut candidates: Vec<Candidate> = self.doubted.into_iter().map(|(candidate, _)| candidate).collect();
        candidates.sort_by(|a, b| rank(&a.law).total_cmp(&rank(&b.law)));
        candidates.dedup_by(|a, b| a.law == b.law);
        let stands = |Candidate { law, .. }: &Candidate| {
            let is_refuted = self.counterexamples.iter().any(|example| example.refutes(law));
            !is_refuted && oracle.ranked.table.find(&law.target).is_some() && oracle.ranked.holds(law)
        };
        let most = if law.is_none() { MOST_SHOWN_CANDIDATES } else { 0 };
        let candidates = candidates.into_iter().filter(stands).take(most).collect();
        Finding {
            target: self.target,
            law,
            runners_up,
            candidates,
            tried: self.tried,
            notes,
            hit_deadline: oracle.is_late(),
        }
    }
}
