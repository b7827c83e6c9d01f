//! Periods after a pre-period, also with a constant added each period.

use mexlab_model::law::Law;
use mexlab_model::{Int, Value};

use super::Tier;
use super::evidence::{big_bits, exceptions, number_bits, settled, table_bits};
use super::phrase::{lookup, n, plus};
use super::polynomial::Quasi;
use super::search::Search;
use super::sketch::{law, restate, with_exceptions};
use super::terms::Terms;
use crate::problem::{Problem, Variable};

/// The law of a column that is known to repeat.
///
/// `values[i]` is the integer or boolean at `first + i`. The values repeat with `period` from the
/// key `preperiod` on, and must reach to the end of that first period.
pub fn periodic_law(target: &str, parameter: &str, first: i64, values: &[Value], preperiod: i64, period: usize) -> Law {
    let start = (preperiod - first).max(0) as usize;
    let values = &values[..start + period];
    let mut terms = Terms::list(first, values.iter().map(|value| value.to_int().unwrap_or(Int::ZERO)));
    terms.boolean = values.iter().all(|value| matches!(value, Value::Bool(_)));
    let cycle = cycle(&terms, period, &Int::ZERO);
    let wrong = departures(&terms, start, &cycle, &Int::ZERO);
    let problem = Problem::new(vec![Variable::integers(parameter, [])], Variable::integers(target, []));
    restate(&with_exceptions(cycle_law(&cycle, terms.boolean), &terms, &wrong), &problem)
}

pub fn fit(search: &mut Search) {
    let terms = search.terms;
    if !terms.is_dense() {
        return fit_with_gaps(search);
    }
    search.work.spend(20 * terms.len());
    for (start, period) in repeating_tails(terms.residues(), terms.reach) {
        let cycle = cycle(terms, period, &Int::ZERO);
        let wrong = departures(terms, start, &cycle, &Int::ZERO);
        if settled(&wrong, terms) && (period > 1 || stays_constant(terms, start)) {
            let is_plain = period <= 3 && wrong.is_empty() && terms.len() >= 12 * period;
            if search.vouch(cycle_bits(&cycle), &wrong, || cycle_law(&cycle, terms.boolean)) {
                spare_rivals(search, (terms.len() - start) / period, is_plain);
            }
        }
    }
    let steps: Vec<u64> = terms.residues().windows(2).map(|pair| terms.field.sub(pair[1], pair[0])).collect();
    for (start, period) in repeating_tails(&steps, terms.reach) {
        let saltus = &terms.values[start + period] - &terms.values[start];
        let cycle = cycle(terms, period, &saltus);
        let wrong = departures(terms, start, &cycle, &saltus);
        let quasi = Quasi::arithmetic(&cycle, &saltus);
        if !saltus.is_zero() && settled(&wrong, terms) && !quasi.may_be_mimicked(terms, &wrong) {
            let steps: Vec<Int> = cycle.windows(2).map(|pair| &pair[1] - &pair[0]).collect();
            let (expr, bits) = quasi.phrase();
            let by_steps = number_bits(period as i64) + big_bits(&saltus) + big_bits(&cycle[0]) + table_bits(&steps);
            if search.vouch(bits.min(by_steps + 2.0), &wrong, || law(terms.boolean, |_| expr)) {
                spare_rivals(search, (terms.len() - start) / period, false);
            }
        }
    }
}

/// Other fitters could only restate a well-attested period, in fewer bits but more words.
/// A law of digits can mimic one for about as many turns as the square of its base.
fn spare_rivals(search: &mut Search, turns: usize, is_plain: bool) {
    if is_plain || turns > 128 {
        search.close();
    } else if turns >= 5 {
        search.tier = search.tier.min(Tier::Digits);
    }
}

/// Each least period of a tail, with the first row of the longest tail that has it.
///
/// A period counts when it is seen twice here, and three times with the unseen rows.
fn repeating_tails(values: &[u64], reach: f64) -> Vec<(usize, usize)> {
    let len = values.len();
    let backwards = |i: usize| values[len - 1 - i];
    // The failure function of the reversed values: the tail of length i + 1 has period i + 1 - border[i].
    let mut border = vec![0; len];
    for i in 1..len {
        let mut matched = border[i - 1];
        while matched > 0 && backwards(i) != backwards(matched) {
            matched = border[matched - 1];
        }
        border[i] = matched + usize::from(backwards(i) == backwards(matched));
    }
    let longest = (0..len).filter(|&i| i + 1 == len || border[i + 1] != border[i] + 1);
    let tails = longest.map(|i| (len - 1 - i, i + 1 - border[i]));
    let convincing = |&(start, period): &(usize, usize)| {
        let seen = len - start;
        seen >= 2 * period && 3 * seen >= len && len as f64 * reach >= (start + 3 * period) as f64
    };
    tails.filter(convincing).collect()
}

/// Runs that grow ever faster end in a long one, so a constant needs more than other periods.
fn stays_constant(terms: &Terms, start: usize) -> bool {
    let last_of_runs: Vec<usize> = terms.changes().iter().map(|row| row - 1).collect();
    settled(&last_of_runs, terms) && (start as f64).powi(2) <= 4.0 * terms.len() as f64 * terms.reach
}

/// The last period, by remainder, less what `saltus` has added since the key 0.
fn cycle(terms: &Terms, period: usize, saltus: &Int) -> Vec<Int> {
    let mut cycle = vec![Int::ZERO; period];
    for row in terms.len() - period..terms.len() {
        let (turns, remainder) = turns(terms.keys[row], period);
        cycle[remainder] = &terms.values[row] - &(saltus * &turns);
    }
    cycle
}

fn turns(key: i64, period: usize) -> (Int, usize) {
    (key.div_euclid(period as i64).into(), key.rem_euclid(period as i64) as usize)
}

/// The rows before `start` that do not follow the cycle.
fn departures(terms: &Terms, start: usize, cycle: &[Int], saltus: &Int) -> Vec<usize> {
    let departs = |&row: &usize| {
        let (turns, remainder) = turns(terms.keys[row], cycle.len());
        terms.values[row] != &cycle[remainder] + &(saltus * &turns)
    };
    (0..start).filter(departs).collect()
}

fn cycle_bits(cycle: &[Int]) -> f64 {
    number_bits(cycle.len() as i64 - 1) + table_bits(cycle)
}

fn cycle_law(cycle: &[Int], boolean: bool) -> Law {
    // A cycle that counts upwards from some place is a remainder itself.
    let least = (0..cycle.len()).min_by_key(|&place| &cycle[place]).unwrap_or(0);
    let turned: Vec<Int> = cycle[least..].iter().chain(&cycle[..least]).cloned().collect();
    let counts = cycle.len() > 2 && turned.windows(2).all(|pair| &pair[1] - &pair[0] == Int::ONE);
    let (cycle, key) = if counts { (&turned[..], plus(n(), -(least as i64))) } else { (cycle, n()) };
    law(boolean, |_| lookup(cycle, key % cycle.len() as i64, boolean))
}

/// With gaps, each remainder is met three times or never; one that is never met follows the one before it.
fn fit_with_gaps(search: &mut Search) {
    let terms = search.terms;
    for period in 1..=(terms.len() / 3).min(360) {
        search.work.spend(30 * period);
        let mut classes: Vec<Option<(&Int, usize)>> = vec![None; period];
        let wrong = exceptions(terms, |row| {
            let (value, count) = classes[turns(terms.keys[row], period).1].get_or_insert((&terms.values[row], 0));
            let right = **value == terms.values[row];
            *count += usize::from(right);
            right
        });
        let Some(wrong) = wrong else { continue };
        let start = wrong.last().map_or(0, |last| last + 1);
        if classes.iter().flatten().all(|&(_, count)| count >= 3) && (period > 1 || stays_constant(terms, start)) {
            let mut before = &terms.values[terms.len() - 1];
            let mut fill = |class| {
                before = Option::map_or(class, before, |(value, _)| value);
                before.clone()
            };
            let cycle: Vec<Int> = classes.into_iter().map(&mut fill).collect();
            search.vouch(cycle_bits(&cycle), &wrong, || cycle_law(&cycle, terms.boolean));
            return;
        }
    }
}
