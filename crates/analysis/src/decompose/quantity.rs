//! Targets that depend on the position only through one number, such as `max(a, b)` or `n % (k + 1)`.

use mexlab_model::law::{Expr, Law};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::columns::{UNDEFINED, fingerprint};
use crate::cost::law_bits;
use crate::draft::Draft;
use crate::enumerate::{Bank, Data};
use crate::problem::{Problem, Variable};
use mexlab_model::Work;

const MOST_QUANTITIES: usize = 5;
/// Fewer values than this are a case split, which the search for formulas finds.
const FEWEST_VALUES: usize = 6;
/// Terms up to this level are checked on all rows even if no two sampled rows share a value.
const ALWAYS_CHECKED: usize = 6;

pub fn search(problem: &Problem, data: &Data, work: &mut Work) -> Vec<Law> {
    let rows = data.all_rows();
    let sample = data.sample(&rows, &[], 64);
    if sample.is_empty() {
        return Vec::new();
    }
    let bank = work.share(0.25, |work| Bank::new(data, &Vec::from_iter(0..data.inputs), &sample, work));
    let mut partitions = FxHashSet::default();
    let mut fewest = usize::MAX;
    let mut laws: Vec<Law> = Vec::new();
    for term in (0..bank.terms.len()).filter(|&term| !bank.is_rescaled(term)) {
        if !work.spend(90) || partitions.len() == MOST_QUANTITIES {
            break;
        }
        let enough = if bank.terms[term].level <= ALWAYS_CHECKED { 0 } else { 5 };
        if agreements(&bank.values[term], &bank.target).is_none_or(|count| count < enough) {
            continue;
        }
        let expr = bank.expr(term);
        let Some((count, partition)) = classes(data, &expr, &rows, work) else { continue };
        // A quantity that tells more rows apart than one already tried only hides the pattern better.
        if count < FEWEST_VALUES || count * 2 > rows.len() || count > fewest || !partitions.insert(partition) {
            continue;
        }
        fewest = count;
        let quantity = Variable::integers(Draft::new(problem).fresh("x"), data.eval(&expr, &rows, work));
        let Some(inner) = problem.derive(vec![quantity], problem.target.clone()) else { continue };
        if let Some(law) = work.share(0.5, |work| inner.solve(work)) {
            laws.push(Draft::new(problem).compose(&law, &[expr]));
            if laws.iter().any(|law| law_bits(law) < 100.0) {
                break;
            }
        }
    }
    laws
}

/// How many lanes repeat an earlier value, if all of those repeat its target too.
fn agreements(values: &[i32], target: &[i32]) -> Option<usize> {
    let mut earlier = [u8::MAX; 256];
    let mut count = 0;
    for (lane, &value) in values.iter().enumerate() {
        let other = std::mem::replace(&mut earlier[value as usize & 255], lane as u8) as usize;
        if values.get(other) == Some(&value) {
            (target[other] == target[lane]).then_some(())?;
            count += 1;
        }
    }
    Some(count)
}

/// If the target is a function of the expression: how many values that has, and a hash of the rows that share them.
fn classes(data: &Data, expr: &Expr, rows: &[usize], work: &mut Work) -> Option<(usize, u64)> {
    let mut first: FxHashMap<i64, usize> = FxHashMap::default();
    let mut partition = 0;
    for chunk in rows.chunks(256) {
        work.spend(chunk.len() * 14);
        for (&row, value) in chunk.iter().zip(data.eval(expr, chunk, work)) {
            let earlier = *first.entry(value).or_insert(row);
            (value != UNDEFINED && data.target[earlier] == data.target[row]).then_some(())?;
            partition = fingerprint([partition as i64, earlier as i64]);
        }
    }
    Some((first.len(), partition))
}
