//! Invents features level by level until a short list of cases over them fits every row.

use mexlab_model::law::{Law, Type};

use super::bank::Bank;
use super::cases::Cases;
use super::conditions::Conditions;
use super::sample::{Rows, Sample};
use super::scans;
use super::testing::test;
use crate::draft::Draft;
use crate::problem::Problem;
use crate::work::Work;

const FIRST_LEVEL: u32 = 2;
const LAST_LEVEL: u32 = 12;
/// No list of cases is dearer than this.
const CEILING: u32 = 38;
/// A scan is hard to read, so it replaces only cases that cost more than this.
const SCAN_COST: u32 = 18;
/// About how many times more work a level takes than the one before.
const GROWTH: u64 = 4;

pub fn search(problem: &Problem, work: &mut Work) -> Option<Law> {
    let mut search = Search {
        problem,
        lessons: Vec::new(),
        found: None,
        ceiling: CEILING,
        level: FIRST_LEVEL,
        last_level: LAST_LEVEL,
        failures: 0,
        scanned: 0,
    };
    while search.attempt(work) {}

    search.found
}

struct Search<'a> {
    problem: &'a Problem,
    /// Rows on which earlier laws failed.
    lessons: Vec<usize>,
    /// The cheapest law so far, and its cost.
    found: Option<Law>,
    ceiling: u32,
    /// The next level to search, and how many laws have failed at it.
    level: u32,
    failures: u32,
    last_level: u32,
    /// Scans that cost less than this have been tried.
    scanned: u32,
}

impl Search<'_> {
    /// Searches one sample. Says whether to go on with a better one.
    fn attempt(&mut self, work: &mut Work) -> bool {
        let Some(sample) = Sample::choose(self.problem, &self.lessons, work) else { return false };
        let truth = (self.problem.target.kind == Type::Bool).then(|| Rows::nonzero(&sample.target));
        let mut bank = Bank::new(self.problem, &sample);
        let mut conditions = Conditions::new(sample.everything(), &bank.alphabet);
        let mut building = 0;
        while self.level <= self.last_level && !work.is_out() {
            let before = work.spent();
            let is_whole = work.share(0.6, |work| bank.grow(work));
            if bank.level < self.level && is_whole {
                building += work.spent() - before;
                continue;
            }
            // An integer's cases turn on plain conditions.
            if truth.is_some() || bank.level <= 6 {
                work.share(0.5, |work| conditions.grow(&bank, work));
            }
            building += work.spent() - before;
            let is_last = !is_whole || GROWTH * building > work.left() || self.level == self.last_level;
            let cases = Cases { bank: &bank, conditions: &conditions, target: &sample.target, truth };
            let share = if is_last { 0.8 } else { 0.3 };
            let found = work.share(share, |work| cases.search(sample.everything(), self.ceiling, work));
            let mut has_learnt = false;
            let mut stays = false;
            if let Some((body, cost)) = found {
                match test(self.problem, &bank, &Draft::new(self.problem), body, work) {
                    Ok(law) => self.accept(law, cost),
                    Err(mistakes) => {
                        has_learnt = mistakes.iter().any(|row| !self.lessons.contains(row));
                        self.lessons.extend(mistakes);
                        self.failures += 1;
                        // Many cases that fail again and again are fitted to the sample: richer features are wanted.
                        stays = has_learnt && (is_last || cost + 4 * self.failures <= 4 * self.level + 2);
                    }
                }
            }
            work.share(0.25, |work| self.scan(&sample, &bank, work));
            if !is_whole {
                return false;
            }
            if !stays {
                (self.level, self.failures) = (self.level + 1, 0);
            }
            if has_learnt {
                return self.level <= self.last_level;
            }
        }
        false
    }

    fn accept(&mut self, law: Law, cost: u32) {
        self.found = Some(law);
        self.ceiling = cost;
        // Many cases over cheap features may stand in for one feature that is a little dearer.
        self.last_level = self.last_level.min(self.level.max(4) + 2).min(cost / 3 + 1);
    }

    /// Scans come late, and later still for a boolean, since a plain law can often be disguised as one.
    fn scan(&mut self, sample: &Sample, bank: &Bank, work: &mut Work) {
        let delay = if self.problem.target.kind == Type::Bool { 4 } else { 2 };
        while self.scanned + delay < self.level && self.ceiling > SCAN_COST && !work.is_out() {
            if let Some(law) = scans::search(self.problem, sample, bank, self.scanned, work) {
                self.accept(law, SCAN_COST);
            }
            self.scanned += 1;
        }
    }
}
