//! The search for one column's law: fit, test, and fit again with the counterexamples.

use std::sync::Arc;

use mexlab_model::Result;
use mexlab_model::law::{Law, Type};
use rayon::prelude::*;

use super::notes::Leads;
use super::posing::{consequence, pose, widen};
use super::sheet::Sheet;
use super::trial::{Example, Seen, Trial, Verdict};
use super::{Source, is_numeric, notes};
use crate::cost::law_bits;
use crate::families::{ENUMERATED_SEQUENCE, Family, applicable};
use crate::finding::{Finding, Found};
use crate::formula::strain;
use crate::problem::Problem;
use crate::simplify::{simplify, with_idioms};
use crate::work::Work;

/// A longer law from the first round waits to see whether the second finds a shorter one.
const PLAINLY_SHORT_BITS: f64 = 90.0;
const MOST_REFITS: usize = 4;
const MOST_CANDIDATES: usize = 12;
const MOST_RUNNERS_UP: usize = 5;
/// The budgets suit two cores: so many families can each work for the whole length of a round.
const CORES: f64 = 2.0;
const SHORT_ROUND: u64 = 400 * Work::MILLISECOND;

pub struct Hunt {
    pub target: String,
    /// If not, the column is mined only because a wanted one follows from it.
    pub is_wanted: bool,
    /// Shortest first, each with the length of the table on which it holds.
    laws: Vec<(Found, usize)>,
    /// Laws that held, but on too little evidence. A larger table may settle them.
    doubted: Vec<(Law, Seen)>,
    counterexamples: Vec<Example>,
    tried: Vec<String>,
    leads: Leads,
    wants_runners_up: bool,
    last_problem: Option<Problem>,
}

impl Hunt {
    pub fn new(target: &str, is_wanted: bool) -> Hunt {
        Hunt {
            target: target.into(),
            is_wanted,
            laws: Vec::new(),
            doubted: Vec::new(),
            counterexamples: Vec::new(),
            tried: Vec::new(),
            leads: Leads::default(),
            wants_runners_up: false,
            last_problem: None,
        }
    }

    pub fn weight(&self) -> f64 {
        if self.is_wanted { 1.0 } else { 0.3 }
    }

    pub fn is_open(&self, round: usize) -> bool {
        self.laws.first().is_none_or(|(best, _)| {
            let is_sequence = matches!(best.law.main.parameters[..], [(_, Type::Int)]);
            round == 1
                && self.is_wanted
                && (self.wants_runners_up || !is_sequence && rank(&best.law) > PLAINLY_SHORT_BITS)
        })
    }

    /// Drops the laws that a table grown since their trial refutes.
    pub fn retest(&mut self, source: &Source) {
        let sheet = &source.sheet;
        if sheet.table.find(&self.target).is_none() {
            self.laws.clear();
        }
        self.laws.retain_mut(|(found, rows)| {
            found.unseen_rows += sheet.len() - *rows;
            std::mem::replace(rows, sheet.len()) == sheet.len() || sheet.holds(&found.law)
        });
    }

    pub fn round(
        &mut self,
        source: &mut Source,
        earlier: &[Hunt],
        round: usize,
        rows: usize,
        work: &Work,
    ) -> Result<()> {
        self.wants_runners_up = source.settings.runners_up && self.is_wanted;
        let is_minable = source.sheet.table.find(&self.target).is_some_and(|column| is_numeric(&column.data));
        if !self.is_open(round) || !is_minable || source.sheet.len() < 2 {
            return Ok(());
        }
        for (law, seen) in std::mem::take(&mut self.doubted) {
            self.try_laws(source, vec![law], &seen)?;
        }
        for (found, _) in earlier.iter().filter_map(|hunt| hunt.laws.first()) {
            let seen = Seen { rows: found.fitted_rows, counterexamples: Vec::new() };
            self.try_laws(source, consequence(&found.law, &self.target).into_iter().collect(), &seen)?;
        }
        if round > 1 && !self.is_open(round) {
            return Ok(());
        }

        // The first table is only for fitting, since a law is tested on the next.
        let is_first_table = source.stage == 0 && source.evidence.can_grow();
        let share = match source.sheet.len() {
            _ if is_first_table => 0.5,
            0..300 => [0.6, 0.75, 0.85][round],
            300..3_000 => [0.3, 0.5, 0.7][round],
            _ => [0.25, 0.25, 0.33][round],
        };
        let sheet = Arc::clone(&source.sheet);
        let rows = sheet.rows_to_fit(rows, share);
        let reach = sheet.len() as f64 / rows as f64 * if is_first_table { 3.0 } else { 1.0 };
        let mut again: Option<Vec<&str>> = None;
        let mut left = work.fork(1.0);
        for _ in 0..=MOST_REFITS {
            let fitted: Vec<_> = (0..rows).map(|rank| sheet.row(rank)).collect();
            let mut counterexamples = self.counterexamples.clone();
            counterexamples.retain(|example| example.rank.is_none_or(|rank| rank >= rows));
            let problem = Problem { reach, ..pose(&sheet, &self.target, &fitted, &counterexamples) };
            let mut candidates = self.search(&sheet, &problem, again.as_deref(), &mut left);
            self.last_problem = Some(problem);

            let known = self.counterexamples.len();
            again = Some(candidates.iter().map(|(_, family)| *family).collect());
            let stated = candidates.iter().find(|(_, family)| *family != ENUMERATED_SEQUENCE).map(|(law, _)| rank(law));
            candidates.retain(|(law, family)| {
                *family != ENUMERATED_SEQUENCE || stated.is_none_or(|bits| 2.5 * rank(law) < bits)
            });
            let laws = candidates.into_iter().map(|(law, _)| law).collect();
            if self.try_laws(source, laws, &Seen { rows, counterexamples })? || self.counterexamples.len() == known {
                break;
            }
            // A counterexample to a law that took the whole round still deserves a second look.
            if left.left() < work.left() / 4 {
                left = work.fork(if round < 2 { 0.5 } else { 0.15 });
            }
        }
        Ok(())
    }

    /// Runs the families side by side. Gives the laws of the table that fit the problem, shortest first.
    fn search(
        &mut self,
        sheet: &Sheet,
        problem: &Problem,
        only: Option<&[&str]>,
        work: &mut Work,
    ) -> Vec<(Law, &'static str)> {
        let plain = Problem { hints: Vec::new(), ..problem.clone() };
        let mut jobs: Vec<(&Family, &Problem)> = Vec::new();
        for problem in [&plain].into_iter().chain([problem].into_iter().filter(|problem| !problem.hints.is_empty())) {
            let families = applicable(problem).into_iter().filter(|f| only.is_none_or(|only| only.contains(&f.name)));
            jobs.extend(families.map(|family| (family, problem)));
        }
        for (family, _) in &jobs {
            if !self.tried.iter().any(|name| name == family.name) {
                self.tried.push(family.name.into());
            }
        }
        let weight: f64 = jobs.iter().map(|(family, _)| family.weight).sum();
        // Most families that apply still give up at once, which a short round can afford to count on.
        let overbooking = if work.left() < SHORT_ROUND { 1.5 } else { 1.0 };
        let run = |&(family, problem): &(&'static Family, &Problem)| {
            let mut work = work.fork((CORES * overbooking * family.weight / weight).min(1.0));
            let mut laws = (family.search)(problem, &mut work);
            laws.truncate(MOST_CANDIDATES);
            let judged = laws.into_iter().map(|mut law| {
                simplify(&mut law);
                let law = with_idioms(&law).filter(|usual| problem.fits(usual, &mut work)).unwrap_or(law);
                (problem.fits(&law, &mut work), widen(law, sheet), family.name)
            });
            (judged.collect::<Vec<_>>(), work.spent())
        };
        let results: Vec<_> = jobs.par_iter().with_max_len(1).map(run).collect();
        let spent = results.iter().map(|(_, spent)| *spent);
        work.spend(spent.clone().max().unwrap_or(0).max((spent.sum::<u64>() as f64 / CORES) as u64) as usize);

        let mut candidates: Vec<(Law, &str)> = Vec::new();
        for (fits, law, family) in results.into_iter().flat_map(|(laws, _)| laws) {
            if !fits {
                self.leads.add_miss(law);
            } else if candidates.iter().all(|(other, _)| *other != law) {
                candidates.push((law, family));
            }
        }
        candidates.sort_by(|(a, _), (b, _)| rank(a).total_cmp(&rank(b)));
        candidates.truncate(MOST_CANDIDATES);
        candidates
    }

    /// Tries laws, shortest first, and says whether one has passed.
    fn try_laws(&mut self, source: &mut Source, laws: Vec<Law>, seen: &Seen) -> Result<bool> {
        let mut passed = false;
        let mut doubts = 0;
        for (index, law) in laws.iter().enumerate() {
            let is_beaten = self.laws.first().is_some_and(|(best, _)| rank(&best.law) <= rank(law));
            if is_beaten && (!self.wants_runners_up || self.laws.len() > MOST_RUNNERS_UP) {
                return Ok(true);
            }
            if doubts == 2 || source.is_late() && (passed || index > 0) {
                break;
            }
            let trial = Trial { seen, known: &self.counterexamples, rivals: &laws[index + 1..] };
            match trial.run(source, law)? {
                Verdict::Passed(found) => {
                    passed = true;
                    if self.laws.iter().all(|(other, _)| other.law != found.law) {
                        self.laws.push((*found, source.sheet.len()));
                        self.laws.sort_by(|(a, _), (b, _)| rank(&a.law).total_cmp(&rank(&b.law)));
                    }
                }
                Verdict::Refuted(examples) => {
                    self.leads.add_refuted(law, examples.first().filter(|example| example.rank.is_none()));
                    for example in examples {
                        if self.counterexamples.iter().all(|known| known.position != example.position) {
                            self.counterexamples.push(example);
                        }
                    }
                }
                Verdict::Doubted(reason) => {
                    doubts += 1;
                    self.leads.add_doubt(law, reason);
                    self.doubted.push((law.clone(), seen.clone()));
                }
            }
        }
        Ok(passed)
    }

    pub fn finish(self, source: &Source) -> Finding {
        let mut laws = self.laws.into_iter().map(|(found, _)| found);
        let law = laws.next();
        let notes = match law {
            Some(_) => Vec::new(),
            None => notes::write(source, &self.target, &self.leads, self.last_problem.as_ref()),
        };
        let runners_up = laws.take(if self.wants_runners_up { MOST_RUNNERS_UP } else { 0 }).collect();
        Finding { target: self.target, law, runners_up, tried: self.tried, notes, hit_deadline: source.is_late() }
    }
}

/// The description length, with tricks charged for in a law of several numbers.
fn rank(law: &Law) -> f64 {
    let parameters = &law.main.parameters;
    let is_numbers = parameters.len() > 1 && parameters.iter().all(|(_, kind)| matches!(kind, Type::Int | Type::Bool));
    law_bits(law) + if is_numbers { strain(&law.main.body) } else { 0.0 }
}
