//! Cutting a table into parts, or taking something simple out of it, and fitting what is left.

use mexlab_model::Int;
use mexlab_model::law::{Binary, Expr};
use num_integer::Integer;
use rustc_hash::FxHashMap;

use super::Tier;
use super::evidence::number_bits;
use super::phrase::{by_remainder, either, n, over, sum, times, truth};
use super::search::{Fit, Search};
use super::sketch::{law, nest};
use super::terms::Terms;
use crate::draft::Draft;

/// Keys that all leave one remainder are numbered by their quotients.
pub fn fit_evenly_spaced(search: &mut Search) {
    let terms = search.terms;
    let step = terms.keys.iter().fold(0, |step: i64, key| if step == 1 { 1 } else { step.gcd(&(key - terms.first())) });
    if step > 1
        && let Some(fit) = search.part(&terms.select(|_| true, |key| key.div_euclid(step)), 1.0, search.tier)
    {
        search.offer(fit.bits + 1.0, &[], || law(terms.boolean, |draft| nest(draft, &fit.law, n() / step)));
    }
}

/// A law for each remainder, of `n` or of its quotient.
pub fn fit_remainders(search: &mut Search) {
    let terms = search.terms;
    'moduli: for modulus in (2..=8).filter(|modulus| terms.is_dense() && terms.len() as i64 >= 8 * modulus) {
        let mut bits = 2.0 + number_bits(modulus - 1);
        let mut parts = Vec::new();
        for remainder in 0..modulus {
            let class = terms.select(|row| terms.keys[row].rem_euclid(modulus) == remainder, |key| key);
            let Some(fit) = search.part(&class, bits, Tier::Digits) else { continue 'moduli };
            bits += fit.bits;
            parts.push(fit);
        }
        let body = |draft: &mut Draft| by_remainder(parts.iter().map(|fit| nest(draft, &fit.law, n())).collect());
        search.offer(bits, &[], || law(terms.boolean, body));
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
    let sides = [true, false].map(|side| terms.select(|row| is_first(row) == side, |key| key));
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
