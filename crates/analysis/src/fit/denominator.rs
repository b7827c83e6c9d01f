//! Generating functions over a product of factors `1 - x^k`, which count the ways to make change.
//!
//! Their recurrences are too long for a short table to show every weight, but the few `k` can be searched for.

use super::evidence::number_bits;
use super::recurrence::Recurrence;
use super::search::Search;
use super::sketch::exception_bits;

/// The choice of this fitter.
const BITS: f64 = 4.0;
const MOST_FACTORS: usize = 8;
/// The search looks at so many terms, since any more would show the recurrence itself.
const TERMS: std::ops::RangeInclusive<usize> = 14..=120;
/// Larger terms could overflow when they are multiplied by the factors.
const LARGEST_TERM: u64 = 1 << 50;
/// The product must end in at least so many zeros, or a fifth of its terms.
const FEWEST_ZEROS: usize = 6;
/// The bits by which it must beat plain differences, since among so many products some are short by chance.
const MARGIN: f64 = 18.0;

struct Best {
    bits: f64,
    sizes: Vec<usize>,
    /// The number of terms in the numerator.
    length: usize,
}

pub fn fit(search: &mut Search) {
    let terms = search.terms;
    let is_suitable = |values: &&[i64]| values.iter().all(|value| value.unsigned_abs() < LARGEST_TERM);
    let Some(values) = terms.small().filter(is_suitable) else { return };
    if search.has_fit() || !search.is_counting || !terms.is_dense() || !TERMS.contains(&values.len()) {
        return;
    }
    let differences = std::iter::successors(Some(values.to_vec()), |series| Some(times_factor(series, 1)));
    let lawless = differences.take(MOST_FACTORS).map(|series| series_bits(&series)).fold(f64::MAX, f64::min);
    let mut best = Best { bits: lawless - MARGIN, sizes: Vec::new(), length: 0 };
    // Fewer factors first, in case the work runs out.
    for factors in 2..=MOST_FACTORS {
        extend(search, values, &mut Vec::new(), factors, &mut best);
    }
    let order: usize = best.sizes.iter().sum();
    let one = Vec::from_iter((0..=order).map(|power| i64::from(power == 0)));
    let denominator = best.sizes.iter().fold(one, |product, &size| times_factor(&product, size));
    let (weights, start) = (denominator[1..].iter().map(|weight| -weight).collect(), best.length.saturating_sub(order));
    if order > 0 && 3 * start <= values.len() {
        let recurrence = Recurrence { weights, divisor: 1, start };
        // The numerator has paid for the terms before the recurrence sets in.
        let early = Vec::from_iter(0..start);
        search.offer(BITS + best.bits - exception_bits(terms, &early), &early, || recurrence.law(terms));
    }
}

/// Tries so many more factors, none smaller than those that `series` has been multiplied by.
fn extend(search: &mut Search, series: &[i64], sizes: &mut Vec<usize>, more: usize, best: &mut Best) {
    let (least, room) = (sizes.last().copied().unwrap_or(1), series.len() - sizes.iter().sum::<usize>());
    let ending = series.len() - FEWEST_ZEROS.max(series.len() / 5);
    for size in (least..=room / more).take_while(|&size| size <= ending) {
        if !search.work.spend(if more == 1 { 4 } else { 40 + series.len() }) {
            return;
        }
        sizes.push(size);
        if more > 1 {
            extend(search, &times_factor(series, size), sizes, more - 1, best);
        } else if (ending..series.len()).all(|at| series[at] == series[at - size]) {
            let mut numerator = times_factor(series, size);
            numerator.truncate(numerator.iter().rposition(|&term| term != 0).map_or(0, |last| last + 1));
            let bits = series_bits(&numerator) + sizes.iter().map(|&size| number_bits(size as i64)).sum::<f64>();
            if bits < best.bits {
                *best = Best { bits, sizes: sizes.clone(), length: numerator.len() };
            }
        }
        sizes.pop();
    }
}

/// The series times `1 - x^size`.
fn times_factor(series: &[i64], size: usize) -> Vec<i64> {
    (0..series.len()).map(|at| series[at] - at.checked_sub(size).map_or(0, |before| series[before])).collect()
}

fn series_bits(series: &[i64]) -> f64 {
    series.iter().map(|&term| number_bits(term)).sum()
}
