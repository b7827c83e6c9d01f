//! The search for one column's law: fit, test, and fit again with the counterexamples.

use std::sync::Arc;

use mexlab_model::law::{Binary, Expr, Function, LAW, Law, Name, Type};
use mexlab_model::{Column, ColumnData, Result, Role, Value};
use rayon::prelude::*;

use super::notes::Leads;
use super::sheet::{Sheet, kind};
use super::trial::{Example, Seen, Trial, Verdict};
use super::{Source, is_numeric, notes};
use crate::cost::law_bits;
use crate::draft::{Draft, calls};
use crate::families::{Family, applicable};
use crate::finding::{Finding, Found};
use crate::problem::{Problem, Variable};
use crate::simplify::simplify;
use crate::work::Work;

/// A longer law from the first round waits to see whether the second finds a shorter one.
const PLAINLY_SHORT_BITS: f64 = 90.0;
const MOST_REFITS: usize = 4;
const MOST_CANDIDATES: usize = 12;
const MOST_RUNNERS_UP: usize = 5;
/// The budgets suit two cores: so many families can each work for the whole length of a round.
const CORES: f64 = 2.0;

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
            round == 1 && self.is_wanted && (self.wants_runners_up || law_bits(&best.law) > PLAINLY_SHORT_BITS)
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
            let candidates = self.search(&sheet, &problem, again.as_deref(), &mut left);
            self.last_problem = Some(problem);

            let known = self.counterexamples.len();
            again = Some(candidates.iter().map(|(_, family)| *family).collect());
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
        let run = |&(family, problem): &(&'static Family, &Problem)| {
            let mut work = work.fork((CORES * family.weight / weight).min(1.0));
            let mut laws = (family.search)(problem, &mut work);
            laws.truncate(MOST_CANDIDATES);
            let judged = laws.into_iter().map(|mut law| {
                simplify(&mut law);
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
        candidates.sort_by(|(a, _), (b, _)| law_bits(a).total_cmp(&law_bits(b)));
        candidates.truncate(MOST_CANDIDATES);
        candidates
    }

    /// Tries laws, shortest first, and says whether one has passed.
    fn try_laws(&mut self, source: &mut Source, laws: Vec<Law>, seen: &Seen) -> Result<bool> {
        let mut passed = false;
        let mut doubts = 0;
        for (index, law) in laws.iter().enumerate() {
            let is_beaten = self.laws.first().is_some_and(|(best, _)| law_bits(&best.law) <= law_bits(law));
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
                        self.laws.sort_by(|(a, _), (b, _)| law_bits(&a.law).total_cmp(&law_bits(&b.law)));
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

/// The problem of these rows and examples, without the columns that are constant there.
fn pose(sheet: &Sheet, target: &str, rows: &[usize], examples: &[Example]) -> Problem {
    let variable = |column: &Column| {
        let mut data = column.data.select(rows);
        if !examples.is_empty() {
            let more = examples.iter().map(|example| example.cell(&column.name));
            let cells: Option<Vec<Value>> = (0..rows.len()).map(|row| Some(data.get(row))).chain(more).collect();
            data = ColumnData::from(cells?);
        }
        Some(Variable::from_column(column.name.as_str(), data))
    };
    let varying = |role| {
        let columns = sheet.table.with_role(role).filter(|column| column.name != target);
        columns.filter_map(variable).filter(|v| (1..v.rows()).any(|row| v.get(row) != v.get(0))).collect()
    };
    let target = sheet.table.find(target).and_then(variable).expect("every example has the target");
    Problem { inputs: varying(Role::Input), hints: varying(Role::Derived), target, depth: 0, reach: 1.0 }
}

/// Gives a problem's law the parameters of a table's: every input, and then the hints that it reads.
pub fn widen(mut law: Law, sheet: &Sheet) -> Law {
    let reads = |name: &str| law.main.expressions().iter().any(|e| e.mentions(name));
    let is_parameter = |name: &str| law.main.parameters.iter().any(|(own, _)| **own == *name);
    let hints = sheet.table.with_role(Role::Derived).filter(|hint| is_parameter(&hint.name) && reads(&hint.name));
    let own_kind = |name: &str| law.main.parameters.iter().find(|(own, _)| **own == *name).map(|(_, k)| k.clone());
    let parameters: Vec<(Name, Type)> = (sheet.table.inputs().chain(hints))
        .map(|column| (column.name.as_str().into(), own_kind(&column.name).unwrap_or_else(|| kind(&column.data))))
        .collect();
    if parameters == law.main.parameters {
        return law;
    }
    // A parameter that comes back may share its name with something that the law has named since.
    let names_again = |name: &Name| {
        let state = law.main.repeat.iter().flat_map(|repeat| &repeat.state).map(|(name, _)| name);
        let named = law.main.features.iter().map(|feature| &feature.name).chain(state);
        !is_parameter(name) && named.chain(law.helpers.iter().map(|helper| &helper.name)).any(|own| own == name)
    };
    if law.helpers.iter().any(|helper| calls(helper, LAW)) || parameters.iter().any(|(name, _)| names_again(name)) {
        let known = |name: &Name| parameters.iter().any(|(other, _)| other == name);
        let arguments = law.main.parameters.iter().map(|(name, _)| name);
        let arguments: Vec<_> = arguments.map(|n| if known(n) { Expr::Var(n.clone()) } else { 0.into() }).collect();
        let main = Function::new(LAW, parameters, law.main.returns.clone(), 0.into());
        let mut draft = Draft::from(Law { target: law.target.clone(), main, helpers: Vec::new() });
        let name = draft.adopt("f", &law);
        return draft.finish(Expr::Call(name, arguments));
    }
    let old = std::mem::replace(&mut law.main.parameters, parameters.clone());
    for expression in law.main.expressions_mut() {
        expression.rewrite(&mut |e| {
            if let Expr::Call(name, arguments) = e
                && **name == *LAW
            {
                let given = |name| old.iter().position(|(own, _)| own == name).and_then(|i| arguments.get(i)).cloned();
                *arguments =
                    parameters.iter().map(|(name, _)| given(name).unwrap_or(Expr::Var(name.clone()))).collect();
            }
        });
    }
    law
}

/// The law of `win` or `draw` that follows from a law of `sg` or `score`.
fn consequence(law: &Law, target: &str) -> Option<Law> {
    let comparison = match (law.target.as_str(), target) {
        ("sg", "win") => Binary::Ne,
        ("score", "win") => Binary::Gt,
        ("score", "draw") => Binary::Eq,
        _ => return None,
    };
    let mut outcome = law.clone();
    outcome.target = target.into();
    outcome.main.returns = Type::Bool;
    if law.functions().any(|function| calls(function, LAW)) {
        let arguments = law.main.parameters.iter().map(|(name, _)| Expr::Var(name.clone())).collect();
        outcome.main = Function::new(LAW, law.main.parameters.clone(), Type::Bool, 0.into());
        outcome.helpers.clear();
        let mut draft = Draft::from(outcome);
        let name = draft.adopt(&law.target, law);
        return Some(draft.finish(Expr::Call(name, arguments).binary(comparison, 0)));
    }
    outcome.main.body = law.main.body.clone().binary(comparison, 0);
    simplify(&mut outcome);
    Some(outcome)
}
