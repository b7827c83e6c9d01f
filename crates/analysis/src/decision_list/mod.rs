//! The search for a formula, or a list of cases, over columns of integers.
//!
//! A look at a set of rows enumerates terms on a sample of them. Either one formula fits, or the
//! look proposes rules, each of which settles some rows and leaves the rest for another look. The
//! most promising list of rules is extended first, and the whole is repeated with deeper looks.

mod arrange;
mod direct;
mod fitted;
mod over_features;
mod pool;
mod rules;
mod shortlist;

use mexlab_model::Work;
use mexlab_model::law::{Binary, Expr, Law};
pub use over_features::search as over_features;
use pool::{Literal, Pool, WIDE};
pub use rules::Rule;
use rustc_hash::FxHashSet;

use crate::columns::{UNDEFINED, fingerprint};
use crate::cost::penalty;
use crate::enumerate::{Bank, Data};
use crate::problem::Problem;

/// The work of the shallowest look, and the growth from one depth to the next.
const FIRST_EFFORT: u64 = 2 * Work::MILLISECOND;
const DEEPER: u64 = 4;
const MOST_LOOKS: usize = 24;
const MOST_RULES: usize = 8;
/// The rules of one look that are checked on all rows, and the most that are followed.
const CHECKED: usize = 12;
const FOLLOWED: usize = 6;
/// Deeper looks are unlikely to better a list this short.
const SHORT_BITS: f64 = 85.0;
/// A longer formula over features may well be a list of cases in disguise.
const PLAIN_BITS: f64 = 40.0;
const LONGEST_BITS: f64 = 420.0;
/// The shortest conditions, under each of which a look tries for a single formula.
const SPLITS: usize = 10;

/// A list of rules, and the rows that none of them covers.
struct Partial {
    rules: Vec<Rule>,
    rows: Vec<usize>,
    bits: f64,
    /// Its bits, and a guess at those still to come.
    outlook: f64,
}

#[derive(Default)]
struct Outcome {
    /// Formulas for all the rows, shortest first.
    formulas: Vec<Expr>,
    /// Unless a plain formula was found: rules that are right on all the rows, each with the rows that it leaves.
    rules: Vec<(Rule, Vec<usize>)>,
}

/// Laws that are a formula, or a list of cases, in the problem's integers.
pub fn over_inputs(problem: &Problem, work: &mut Work) -> Vec<Law> {
    let bodies = Data::of(problem).map(|data| search(&data, work));
    bodies.into_iter().flatten().map(|body| problem.law(body)).collect()
}

/// Conditions, each with a law that is right on every row that meets it. The most telling come first.
pub fn partial_laws(problem: &Problem, work: &mut Work) -> Vec<(Law, Law)> {
    let rules = Data::of(problem).filter(|data| data.inputs > 0).map(|data| rules(&data, work));
    rules.into_iter().flatten().map(|(rule, _)| (problem.law(rule.condition()), problem.law(rule.value))).collect()
}

/// Formulas or lists of cases that equal the target on every row, shortest first.
pub fn search(data: &Data, work: &mut Work) -> Vec<Expr> {
    let mut effort = FIRST_EFFORT.min(work.left() / 4);
    // An earlier round has already been through the depths that this much work dwarfs.
    while effort > 0 && effort * 600 < work.left() {
        effort *= DEEPER;
    }
    let mut found: Vec<Expr> = Vec::new();
    while effort > 0 && !work.is_out() {
        let bound = found.first().map_or(LONGEST_BITS, |best| data.bits(best));
        let shorter = lists(data, effort, bound, work);
        let was_found = !found.is_empty();
        found.splice(0..0, shorter);
        if was_found || found.first().is_some_and(|best| data.bits(best) <= SHORT_BITS && penalty(best) == 0.0) {
            break;
        }
        effort = (effort * DEEPER).min(work.left() / 3);
        if effort < FIRST_EFFORT {
            break;
        }
    }
    // The caller ranks by length alone, so a strained formula must not reach it beside a plainer one.
    let least = found.first().map_or(0.0, penalty);
    found.retain(|formula| penalty(formula) <= least);
    found
}

/// Single formulas that equal the target on these rows, shortest first.
pub fn single(data: &Data, rows: &[usize], work: &mut Work) -> Vec<Expr> {
    let sample = data.sample(rows, &[], 128);
    work.spend(rows.len() * 15);
    match constant(data, rows) {
        Some(constant) => vec![constant],
        None if sample.is_empty() => Vec::new(),
        None => direct::harvest(&enumerate(data, &sample, 0.45, work), rows, &sample, work).exact,
    }
}

/// Rules that are right wherever they apply, each with the rows that it leaves. The most telling come first.
pub fn rules(data: &Data, work: &mut Work) -> Vec<(Rule, Vec<usize>)> {
    look(data, &data.all_rows(), work).rules
}

fn constant(data: &Data, rows: &[usize]) -> Option<Expr> {
    let first = data.target[*rows.first()?];
    rows.iter().all(|&row| data.target[row] == first).then(|| data.constant(first))
}

fn enumerate<'a>(data: &'a Data, sample: &[usize], share: f64, work: &mut Work) -> Bank<'a> {
    work.share(share, |work| Bank::new(data, &Vec::from_iter(0..data.columns.len()), sample, work))
}

/// Lists shorter than `bound`, shortest first, from looks of one depth.
fn lists(data: &Data, effort: u64, mut bound: f64, work: &mut Work) -> Vec<Expr> {
    let information = data.information(&data.all_rows());
    // A list of cases must be far shorter than the table that it explains.
    let longest = (information / 2.5).max(if data.target.len() >= 1_000 { 70.0 } else { 0.0 });
    let mut open = vec![Partial { rules: Vec::new(), rows: data.all_rows(), bits: 0.0, outlook: 0.0 }];
    let mut seen = FxHashSet::default();
    let mut found = Vec::new();
    let mut looks = MOST_LOOKS;
    while let Some(partial) = open.pop().filter(|_| looks > 0 && !work.is_out()) {
        if partial.bits + 6.0 >= bound {
            continue;
        }
        let share = (effort as f64 / work.left() as f64).min(1.0);
        looks -= 1;
        let Outcome { mut formulas, rules } = work.share(share, |work| look(data, &partial.rows, work));
        if !partial.rules.is_empty() && !formulas.is_empty() {
            let mut brief = Work::new(FIRST_EFFORT.min(effort), None);
            formulas = vec![arrange::shortest(data, &partial.rules, &formulas[0], &mut brief)];
            formulas.retain(|list| data.bits(list) < longest);
            work.spend(brief.spent() as usize);
        }
        formulas.retain(|formula| data.bits(formula) < bound);
        if let Some(best) = formulas.first() {
            bound = data.bits(best);
            looks = looks.min(6);
            found.splice(0..0, formulas);
        }
        for (rule, rows) in rules.into_iter().filter(|_| partial.rules.len() < MOST_RULES) {
            let bits = partial.bits + rule.bits(data);
            if bits < longest && seen.insert(fingerprint(rows.iter().map(|&row| row as i64))) {
                let outlook = bits + bits_to_come(data.information(&rows) / information);
                open.push(Partial { rules: [&partial.rules[..], &[rule]].concat(), rows, bits, outlook });
            }
        }
        open.sort_by(|a, b| b.outlook.total_cmp(&a.outlook));
    }
    found.truncate(3);
    found
}

/// A guess at the length of the rules for this share of the target's information.
fn bits_to_come(share: f64) -> f64 {
    if share > 0.0 { 25.0 + 130.0 * share.powf(0.6) } else { 0.0 }
}

fn look(data: &Data, rows: &[usize], work: &mut Work) -> Outcome {
    if let Some(constant) = constant(data, rows) {
        return Outcome { formulas: vec![constant], rules: Vec::new() };
    }
    let mut sample = data.sample(rows, &[], WIDE);
    work.spend(rows.len() * 15);
    if sample.is_empty() {
        return Outcome::default();
    }
    let effort = work.left();
    let bank = enumerate(data, &sample, 0.2, work);
    let harvest = work.share(0.35, |work| direct::harvest(&bank, rows, &sample, work));
    if harvest
        .exact
        .first()
        .is_some_and(|best| penalty(best) == 0.0 && (data.inputs > 0 || data.bits(best) <= PLAIN_BITS))
    {
        return Outcome { formulas: harvest.exact, rules: Vec::new() };
    }
    // The rows on which a nearly exact formula fails are the ones that a rule must tell apart.
    let mut focus = Vec::new();
    for formula in harvest.near.iter().take(2) {
        focus.extend(data.mistakes(formula, rows, 12, work));
    }
    let mut checked = Vec::new();
    for attempt in 0..2 {
        sample = data.sample(rows, &focus, WIDE);
        work.spend(rows.len() * 15);
        let suggested = rules::suggested(&harvest, data.is_boolean);
        let pool = work.share(0.2, |work| Pool::new(&bank, &sample, suggested, work));
        let mut proposed = work.share(0.55, |work| rules::propose(&bank, &pool, &sample, &harvest.near, work));
        proposed.truncate(CHECKED);
        if attempt == 0 && effort > 2 * FIRST_EFFORT {
            proposed.extend(work.share(0.6, |work| splits(data, &pool, rows, work)));
        }
        let mut is_best_refuted = false;
        for (index, rule) in proposed.into_iter().enumerate() {
            match check(data, &rule, rows, work) {
                Ok(left) if left.len() < rows.len() => checked.push((rule, left)),
                Ok(_) => {}
                Err(wrong) => {
                    is_best_refuted |= index < 2;
                    focus.extend(wrong);
                }
            }
        }
        if !is_best_refuted {
            break;
        }
    }
    let information = data.information(rows);
    work.spend(checked.len() * rows.len() * 4);
    let mut scored: Vec<_> = checked
        .into_iter()
        .map(|(rule, left)| (rule.bits(data) + bits_to_come(data.information(&left) / information), rule, left))
        .collect();
    scored.sort_by(|a, b| a.0.total_cmp(&b.0));
    scored.dedup_by(|a, b| a.2 == b.2);
    let rules = scored.into_iter().take(FOLLOWED).map(|(_, rule, left)| (rule, left)).collect();
    Outcome { formulas: harvest.exact, rules }
}

/// Rules of one very short condition, with a formula that was enumerated for its rows alone.
fn splits(data: &Data, pool: &Pool, rows: &[usize], work: &mut Work) -> Vec<Rule> {
    let rows = &rows[..rows.len().min(3_000)];
    let simplest = (0..pool.sets.len()).filter(|&index| {
        let covered = pool::size(&pool.sets[index]) as usize;
        index < SPLITS / 2
            || (WIDE / 5..WIDE * 4 / 5).contains(&covered)
                && pool.expr(Literal { index, holds: true }).any(&mut |e| matches!(e, Expr::Binary(Binary::Mod, ..)))
    });
    let literals: Vec<_> =
        simplest.take(SPLITS).flat_map(|index| [true, false].map(|holds| Literal { index, holds })).collect();
    let mut rules = Vec::new();
    for (index, &literal) in literals.iter().enumerate() {
        let condition = pool.expr(literal);
        let holds = data.eval(&condition, rows, work);
        let inside: Vec<usize> = rows.iter().zip(holds).filter(|(_, holds)| *holds == 1).map(|(row, _)| *row).collect();
        if inside.len() >= 24 && !work.is_out() {
            let formulas = work.share(1.0 / (literals.len() - index) as f64, |work| single(data, &inside, work));
            rules.extend(formulas.into_iter().take(1).map(|value| Rule { conditions: vec![condition.clone()], value }));
        }
    }
    rules
}

/// The rows that the rule leaves, or else some on which it is wrong.
fn check(data: &Data, rule: &Rule, rows: &[usize], work: &mut Work) -> Result<Vec<usize>, Vec<usize>> {
    let (mut covered, mut left) = (Vec::new(), Vec::new());
    for (&row, holds) in rows.iter().zip(data.eval(&rule.condition(), rows, work)) {
        match holds {
            UNDEFINED => return Err(vec![row]),
            0 => left.push(row),
            _ => covered.push(row),
        }
    }
    let wrong = data.mistakes(&rule.value, &covered, 6, work);
    if wrong.is_empty() { Ok(left) } else { Err(wrong) }
}
