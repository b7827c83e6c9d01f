//! Cutting a table into parts, or taking something simple out of it, and fitting what is left.

use std::collections::BTreeMap;

use mexlab_model::Int;
use mexlab_model::law::{Binary, Expr};
use num_integer::Integer;
use rustc_hash::FxHashMap;

use super::Tier;
use super::evidence::number_bits;
use super::phrase::{by_remainder, cases, either, equals, n, over, plus, sum, times, truth, variables};
use super::search::{Fit, Search};
use super::sketch::{law, nest, nest_at};
use super::terms::{Point, Terms};
use crate::draft::Draft;

/// A variable whose values all leave one remainder is numbered by its quotients.
pub fn fit_evenly_spaced(search: &mut Search) {
    let terms = search.terms;
    let step = |axis: usize| {
        let gaps = (0..if axis < terms.arity { terms.len() } else { 0 })
            .map(|row| terms.point(row)[axis] - terms.point(0)[axis]);
        gaps.fold(0, |step: i64, gap| if step == 1 { 1 } else { step.gcd(&gap) }).max(1)
    };
    let has_many = |axis: usize, step: i64| terms.least(|p| p[axis]) + 2 * step <= -terms.least(|p| -p[axis]);
    let steps: Point =
        std::array::from_fn(|axis| Some(step(axis)).filter(|&step| step > 1 && has_many(axis, step)).unwrap_or(1));
    let renumbered =
        |row: usize| (std::array::from_fn(|axis| terms.point(row)[axis].div_euclid(steps[axis])), terms.value(row));
    if steps.iter().any(|&step| step > 1)
        && let Some(dense) = terms.derive(terms.arity, (0..terms.len()).map(renumbered))
        && let Some(fit) = search.part(&dense, 1.0, search.tier)
    {
        let at: Vec<Expr> = variables(terms.arity).into_iter().zip(steps).map(|(x, step)| over(x, step)).collect();
        let is_offered =
            search.offer(fit.bits + 1.0, &[], || law(terms.boolean, |draft| nest_at(draft, &fit.law, &at)));
        // Only the fact that it steps is of use: a table with gaps has no marks.
        fit.stepper.filter(|_| is_offered).into_iter().for_each(|stepper| search.steps_by(stepper));
    }
}

/// A question about a point, and the condition for each answer.
type Question = (Box<dyn Fn(&Point) -> i64>, Box<dyn Fn(i64) -> Expr>);

/// A law for each remainder of some variables, for each order of two, or for each value of one that has few.
pub fn fit_classes(search: &mut Search) {
    let (terms, at) = (search.terms, variables(search.terms.arity));
    let remainder = |axis: usize, modulus: i64| -> Question {
        let x = at[axis].clone();
        (
            Box::new(move |point| point[axis].rem_euclid(modulus)),
            Box::new(move |rest| equals(x.clone() % modulus, rest)),
        )
    };
    if terms.arity == 1 {
        // Large values tell their law in fewer terms.
        let (fewest, share) = if search.is_counting { (4, 0.25) } else { (8, 0.6) };
        for modulus in (2..=8).filter(|modulus| terms.is_dense() && terms.len() as i64 >= fewest * modulus) {
            classes(search, &[remainder(0, modulus)], 2.0 + number_bits(modulus - 1), share);
        }
        return;
    }
    let mut choices: Vec<Vec<Question>> = Vec::new();
    for (axis, x) in at.iter().cloned().enumerate() {
        if terms.least(|point| point[axis]) + 2 >= -terms.least(|point| -point[axis]) {
            choices
                .insert(0, vec![(Box::new(move |point| point[axis]), Box::new(move |value| equals(x.clone(), value)))]);
        }
        choices.push(vec![remainder(axis, 2)]);
        for other in 0..axis {
            let (order, total) =
                (at[other].clone().binary(Binary::Gt, at[axis].clone()), at[other].clone() + at[axis].clone());
            let condition = move |is_less| if is_less == 0 { order.clone() } else { !order.clone() };
            choices.push(vec![(Box::new(move |point| (point[other] <= point[axis]).into()), Box::new(condition))]);
            let parity = move |point: &Point| (point[other] + point[axis]).rem_euclid(2);
            choices.push(vec![(Box::new(parity), Box::new(move |rest| equals(total.clone() % 2, rest)))]);
        }
    }
    choices.extend([2, 3].map(|modulus| (0..terms.arity).map(|axis| remainder(axis, modulus)).collect()));
    for questions in choices {
        if !search.has_fit() && search.is_counting {
            classes(search, &questions, 5.0, 0.25);
        }
    }
}

/// Fits each class of rows that give the same answers, on this share of the work.
fn classes(search: &mut Search, questions: &[Question], mut bits: f64, share: f64) -> Option<()> {
    let (terms, at) = (search.terms, variables(search.terms.arity));
    let mut rows: BTreeMap<Vec<i64>, Vec<usize>> = BTreeMap::new();
    for row in 0..terms.len() {
        rows.entry(questions.iter().map(|(ask, _)| ask(&terms.point(row))).collect()).or_default().push(row);
    }
    (search.work.spend(40 * terms.len()) && (2..=9).contains(&rows.len())).then_some(())?;
    let (mut parts, replaces_steps) = (Vec::new(), search.reopen_steps());
    for (answers, rows) in rows {
        let fit = search.part_with(&terms.select(|row| rows.binary_search(&row).is_ok()), bits, Tier::Digits, share)?;
        let conditions = questions.iter().zip(answers).map(|((_, condition), answer)| condition(answer));
        (!replaces_steps || fit.stepper.is_none()).then_some(())?;
        bits += fit.bits;
        parts.push((conditions.reduce(|a, b| a.binary(Binary::And, b))?, fit));
    }
    let body = |draft: &mut Draft| {
        let values: Vec<Expr> = parts.iter().map(|(_, fit)| nest_at(draft, &fit.law, &at)).collect();
        if terms.arity == 1 {
            by_remainder(values)
        } else {
            cases(Vec::from_iter(parts.iter().map(|part| part.0.clone()).zip(values)))
        }
    };
    search.offer(bits, &[], || law(terms.boolean, body)).then_some(())
}

/// One law for where the value is 0, and one for the other values.
pub fn fit_support(search: &mut Search) {
    let (terms, at) = (search.terms, variables(search.terms.arity));
    let support = terms.select(|row| !terms.values[row].is_zero());
    let is_zero = terms.with_values(terms.values.iter().map(|value| i64::from(value.is_zero())), true);
    if support.len() + 3 <= terms.len()
        && let Some(value) = search.part(&support, 3.0, Tier::Whole)
        && let Some(condition) = search.delegate(&is_zero, 3.0 + value.bits)
    {
        let body = |draft: &mut Draft| nest_at(draft, &condition.law, &at).choose(0, nest_at(draft, &value.law, &at));
        search.offer(3.0 + value.bits + condition.bits, &[], || law(false, body));
    }
}

/// One law for the sign, and one for the size.
pub fn fit_sign(search: &mut Search) {
    let (terms, at) = (search.terms, variables(search.terms.arity));
    let support = terms.select(|row| !terms.values[row].is_zero());
    let is_negative = support.with_values(support.values.iter().map(|value| i64::from(value.is_negative())), true);
    if terms.is_exact()
        && !is_negative.is_constant()
        && let Some(sign) = search.part_with(&is_negative, 3.0, Tier::Digits, 0.2)
        && let sizes = terms.with_values(terms.values.iter().map(Int::abs), false)
        && let Some(size) = search.part(&sizes, 3.0 + sign.bits, Tier::Whole)
    {
        let body = |draft: &mut Draft| nest_at(draft, &sign.law, &at).choose(-1, 1) * nest_at(draft, &size.law, &at);
        search.offer(3.0 + sign.bits + size.bits, &[], || law(false, body));
    }
}

/// Values that all leave one remainder are numbered by their quotients.
pub fn fit_scaled(search: &mut Search) {
    let terms = search.terms;
    let Some(values) = terms.small().filter(|_| !search.has_fit()) else { return };
    let step = values.iter().fold(0, |step: i64, value| step.gcd(&(value - values[0])));
    if step > 1 {
        let (rest, quotients) = (values[0].rem_euclid(step), values.iter().map(|value| value.div_euclid(step)));
        let bits = number_bits(step) + number_bits(rest);
        if let Some(fit) = search.part(&terms.with_values(quotients, false), bits, Tier::Plain) {
            let body = |draft: &mut Draft| plus(times(step, nest(draft, &fit.law, n())), rest);
            search.offer(bits + fit.bits, &[], || law(false, body));
        }
    }
}

/// Divides the rows by their values, and finds a law for each side and one for the division.
pub fn fit_two_parts(search: &mut Search) {
    let terms = search.terms;
    let Some(values) = terms.small().filter(|_| terms.alphabet(2).is_none()) else { return };
    let mut counts: FxHashMap<i64, usize> = FxHashMap::default();
    values.iter().for_each(|&value| *counts.entry(value).or_default() += 1);
    let mut common: Vec<(i64, usize)> = counts.into_iter().collect();
    common.sort_by_key(|&(value, count)| (value != 0, std::cmp::Reverse(count), value));
    for (value, _) in common.into_iter().take(2) {
        divide(search, &|row| values[row] == value);
    }
    divide(search, &|row| values[row] > terms.keys[row]);
    divide(search, &|row| values[row] == terms.keys[row]);
}

fn divide(search: &mut Search, is_first: &dyn Fn(usize) -> bool) -> Option<()> {
    let terms = search.terms;
    let sides = [true, false].map(|side| terms.select(|row| is_first(row) == side));
    sides.iter().all(|side| side.len() >= 5).then_some(())?;
    let division = terms.with_values((0..terms.len()).map(|row| i64::from(is_first(row))), true);
    let mut bits = 4.0;
    let mut part = |terms: &Terms| search.part(terms, bits, Tier::Digits).inspect(|fit| bits += fit.bits);
    let fits: [Fit; 3] = [part(&division)?, part(&sides[0])?, part(&sides[1])?];
    let body = |draft: &mut Draft| {
        let [condition, then, otherwise] = fits.each_ref().map(|fit| nest(draft, &fit.law, n()));
        let condition = if matches!(condition, Expr::Call(..)) { condition } else { truth(condition) };
        either(condition, then, otherwise)
    };
    search.offer(bits, &[], || law(false, body)).then_some(())
}

/// What is left when a line is subtracted, or `n` is divided or xor-ed out.
pub fn fit_residual(search: &mut Search) {
    let terms = search.terms;
    let Some(values) = terms.small().filter(|_| terms.len() >= 16 && terms.first() >= 0) else { return };
    let pairs = || terms.keys.iter().zip(values);
    let slope = values[terms.len() - 1] as f64 / terms.last() as f64;
    let spread = |(above, below): (i64, i64)| {
        let rest = pairs().map(|(key, value)| value - (above * key).div_euclid(below));
        rest.clone().max().unwrap_or(0) - rest.min().unwrap_or(0)
    };
    let lines = (1..=4).map(|below| ((slope * below as f64).round() as i64, below));
    if slope.abs() < 1e3
        && let Some((above, below)) = lines.min_by_key(|&line| spread(line))
        && 4 * spread((above, below)) < spread((0, 1))
    {
        let rest = pairs().map(|(key, value)| value - (above * key).div_euclid(below));
        let line = over(times(above, n()), below);
        let bits = number_bits(above) + number_bits(below - 1);
        residual(search, rest, bits, |rest| sum([(Int::ONE, line), (Int::ONE, rest)]));
    }
    let xors = || pairs().map(|(key, value)| key ^ value);
    if xors().zip(&terms.keys).filter(|&(xor, key)| 4 * xor.abs() < *key).count() > terms.len() / 2
        || terms.with_values(xors(), false).alphabet(4).is_some()
    {
        residual(search, xors(), 3.0, |rest| n() ^ rest);
    }
    if terms.first() > 0 && pairs().all(|(key, value)| value % key == 0) {
        residual(search, pairs().map(|(key, value)| value / key), 3.0, |rest| n() * rest);
    } else if terms.first() > 0 && pairs().all(|(key, &value)| value > 0 && key % value == 0) {
        residual(search, pairs().map(|(key, value)| key / value), 3.0, |rest| n().binary(Binary::FloorDiv, rest));
    }
}

fn residual(search: &mut Search, rest: impl Iterator<Item = i64>, bits: f64, whole: impl FnOnce(Expr) -> Expr) {
    if let Some(fit) = search.part(&search.terms.with_values(rest, false), bits + 2.0, Tier::Digits) {
        search.offer(bits + 2.0 + fit.bits, &[], || law(false, |draft| whole(nest(draft, &fit.law, n()))));
    }
}
