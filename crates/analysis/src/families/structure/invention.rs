//! Invents features level by level until a short list of cases over them fits every row.

use mexlab_model::Value;
use mexlab_model::law::{Binary, Expr, Law, Type};

use super::bank::Bank;
use super::cases::Cases;
use super::conditions::Conditions;
use super::grammar::len;
use super::sample::{Rows, Sample, is_empty_list};
use crate::draft::Draft;
use crate::problem::Problem;
use crate::work::Work;

const FIRST_LEVEL: u32 = 3;
const LAST_LEVEL: u32 = 12;
/// No list of cases is dearer than this.
const CEILING: u32 = 40;
/// How many of a law's mistakes join the sample.
const LESSONS: usize = 16;

pub fn search(problem: &Problem, work: &mut Work) -> Vec<Law> {
    let mut search =
        Search { problem, lessons: Vec::new(), found: Vec::new(), ceiling: CEILING, last_level: LAST_LEVEL };
    let mut level = FIRST_LEVEL;
    while let Some(again) = search.attempt(level, work) {
        level = again;
    }
    search.found.reverse();
    search.found
}

struct Search<'a> {
    problem: &'a Problem,
    /// Rows on which earlier laws failed.
    lessons: Vec<usize>,
    /// Each is shorter than the one before.
    found: Vec<Law>,
    ceiling: u32,
    last_level: u32,
}

impl Search<'_> {
    /// Searches one sample from this level up. Gives the level at which a better sample should go on.
    fn attempt(&mut self, first_level: u32, work: &mut Work) -> Option<u32> {
        let sample = Sample::choose(self.problem, &self.lessons, work)?;
        let truth = (self.problem.target.kind == Type::Bool).then(|| Rows::nonzero(&sample.target));
        let mut bank = Bank::new(self.problem, &sample);
        let mut conditions = Conditions::new(sample.everything(), &bank.alphabet);
        while bank.level < self.last_level && !work.is_out() {
            let is_whole = work.share(0.5, |work| bank.grow(work));
            if bank.level < first_level && is_whole {
                continue;
            }
            work.share(0.5, |work| conditions.grow(&bank, work));
            let cases = Cases { bank: &bank, conditions: &conditions, target: &sample.target, truth };
            let found = work.share(0.8, |work| cases.search(sample.everything(), self.ceiling, work));
            if std::env::var_os("STRUCTURE_TRACE").is_some() {
                let law = found
                    .as_ref()
                    .map(|(body, cost)| (cost, bank.law(&Draft::new(self.problem), body.clone()).summary()));
                eprintln!(
                    "[{} {} rows] level {} {is_whole} lists {} features {} conditions {} spent {} left {} ms: {law:?}",
                    self.problem.target.name,
                    self.problem.rows(),
                    bank.level,
                    bank.lists.len(),
                    bank.features.len(),
                    conditions.rows.len(),
                    work.spent() / 1_000_000,
                    work.left() / 1_000_000
                );
            }
            if let Some((body, cost)) = found {
                match test_draft(self.problem, &bank, &Draft::new(self.problem), body, work) {
                    Ok(law) => {
                        self.found.push(law);
                        self.ceiling = cost;
                        // Many cases over cheap features may stand in for one feature that is a little dearer.
                        self.last_level = self.last_level.min(bank.level + 2).min(cost / 3);
                    }
                    Err(mistakes) if mistakes.iter().any(|row| !self.lessons.contains(row)) && is_whole => {
                        self.lessons.extend(mistakes);
                        // A long list of cases was probably fitted to the sample, and richer features are wanted.
                        return Some(if cost > 4 * bank.level { bank.level + 1 } else { bank.level });
                    }
                    Err(_) => {}
                }
            }
            if !is_whole {
                break;
            }
        }
        None
    }
}

/// The law with this body if it fits every row, and otherwise some rows where it fails.
/// If only rows with an empty list fail, they get a case of their own.
pub fn test_draft(
    problem: &Problem,
    bank: &Bank,
    draft: &Draft,
    body: Expr,
    work: &mut Work,
) -> Result<Law, Vec<usize>> {
    let law = bank.law(draft, body);
    let mistakes = spread_mistakes(problem, &law, work);
    let Some(&first) = mistakes.first() else { return Ok(law) };
    let is_culprit = |list: &&crate::problem::Variable| mistakes.iter().all(|&row| is_empty_list(&list.get(row)));
    let Some(list) = problem.variables().find(is_culprit) else { return Err(mistakes) };
    let value = match problem.target.get(first) {
        Value::Bool(truth) => Expr::Bool(truth),
        number => number.to_int().map_or(Expr::int(0), Expr::Int),
    };
    let mut patched = law;
    patched.main.body = len(list.expr()).binary(Binary::Eq, 0).choose(value, patched.main.body);
    if spread_mistakes(problem, &patched, work).is_empty() { Ok(patched) } else { Err(mistakes) }
}

/// Visits the rows in a scattered order, so that a wrong law fails early and on rows of many kinds.
fn spread_mistakes(problem: &Problem, law: &Law, work: &mut Work) -> Vec<usize> {
    const STRIDE: usize = 61;
    let mut evaluator = law.evaluator();
    let mut mistakes = Vec::new();
    let rows = (0..STRIDE).flat_map(|start| (0..problem.rows()).rev().skip(start).step_by(STRIDE));
    let mut stop = usize::MAX;
    for (done, row) in rows.enumerate() {
        let steps = evaluator.steps();
        if evaluator.eval(&problem.arguments(row)) != Some(problem.target.get(row)) {
            mistakes.push(row);
            stop = stop.min(4 * done + 1000);
        }
        // The caller of the family tests the rest.
        let has_work = work.spend(200 + 30 * (evaluator.steps() - steps) as usize);
        if mistakes.len() == LESSONS || done == stop || !has_work && done > 2000 {
            break;
        }
    }
    mistakes
}
