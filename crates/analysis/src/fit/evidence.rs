//! When a fit is more than a coincidence.
//!
//! A fit must take fewer bits to state than the values take to write down with no law at all, and
//! its exceptions must have stopped well before the table does.

use mexlab_model::{Int, Value};
use rustc_hash::FxHashMap;

use super::terms::Terms;

/// The bits that it takes to choose this number, when small ones are likelier.
pub fn number_bits(n: i64) -> f64 {
    1.0 + 1.5 * (1.0 + n.unsigned_abs() as f64).log2() + f64::from(n < 0) * 0.5
}

pub fn big_bits(n: &Int) -> f64 {
    n.to_i64().filter(|n| n.unsigned_abs() < 1024).map_or_else(|| n.bit_length() as f64 + 6.0, number_bits)
}

pub fn value_bits(number: &Value) -> f64 {
    match number {
        Value::Fraction(x) => big_bits(&x.numerator()) + big_bits(&x.denominator()),
        _ => number.to_int().map_or(0.0, |n| big_bits(&n)),
    }
}

/// The bits of a list of values.
pub fn table_bits(values: &[Int]) -> f64 {
    let (Some(least), Some(most)) = (values.iter().min(), values.iter().max()) else { return 0.0 };
    let width = most - least;
    let each = width.to_i64().map_or(width.bit_length() as f64, |width| (width as f64 + 1.0).log2());
    let separately = values.iter().map(big_bits).sum::<f64>();
    separately.min(big_bits(least) + big_bits(&width) + each * values.len() as f64)
}

/// Whether events at these ascending rows, such as exceptions, have stopped for good.
///
/// Events that thin out geometrically always leave a long quiet stretch at the end of a table, so
/// the stretch must be longer, as a ratio, than the last gaps between them.
pub fn settled(events: &[usize], terms: &Terms) -> bool {
    let Some(&last) = events.last() else { return true };
    let ratios = events.windows(2).rev().take(3).map(|pair| (pair[1] + 4) as f64 / (pair[0] + 4) as f64);
    let (len, end) = (terms.len() as f64, (last + 1) as f64);
    // Unseen rows can stand in for the length of the stretch, but hardly for a gap that is due to end in them.
    let outlasts_gaps = len * terms.reach.min(1.5) >= 1.5 * ratios.fold(0.0, f64::max) * end;
    len - end >= (len / 3.0).max(3.0) && len * terms.reach >= 3.0 * end && outlasts_gaps
}

/// The ascending rows that are not `right`, if they are few and have [`settled`].
pub fn exceptions(terms: &Terms, mut right: impl FnMut(usize) -> bool) -> Option<Vec<usize>> {
    const MOST: usize = 48;
    let mut wrong = Vec::new();
    for row in (0..terms.len()).rev().filter(|&row| !right(row)) {
        if wrong.len() == MOST || (wrong.is_empty() && !settled(&[row], terms)) {
            return None;
        }
        wrong.push(row);
    }
    wrong.reverse();
    settled(&wrong, terms).then_some(wrong)
}

/// Whether every lawless way to write the values down takes more than this many bits.
///
/// The ways are a plain list; adaptive codes for the values and for their first and second differences, each
/// alone or given the one or two before it; and, if they are the floors of a line, its real slope and offset.
pub fn takes_more_than(terms: &Terms, bits: f64) -> bool {
    let bits = bits - table_bits(&terms.denominators);
    let points = || terms.keys.iter().zip(&terms.values).map(|(&x, y)| (x as f64, y.to_f64())).collect::<Vec<_>>();
    if table_bits(&terms.values[..terms.len().min(5000)]) <= bits {
        return false;
    }
    if terms.arity == 1
        && terms.len() <= 300
        && bits > 3.0 * (terms.len() as f64).log2() + 6.0
        && slopes(&points()).is_some()
    {
        return false;
    }
    let value = |order: usize, row: usize| {
        let at = |back: usize| row.checked_sub(back).map_or(&Int::ZERO, |row| &terms.values[row]);
        match order {
            0 => at(0).clone(),
            1 => at(0) - at(1),
            _ => &(at(0) - at(1)) - &(at(1) - at(2)),
        }
    };
    (0..3).all(|order| (0..3).all(|memory| code_exceeds((0..terms.len()).map(|row| value(order, row)), memory, bits)))
}

/// The range of slopes of the lines whose floors are these points.
pub fn slopes(points: &[(f64, f64)]) -> Option<(f64, f64)> {
    let (mut low, mut high) = (f64::MIN, f64::MAX);
    for (i, (x, y)) in points.iter().enumerate() {
        for (earlier_x, earlier_y) in &points[..i] {
            low = low.max((y - earlier_y - 1.0) / (x - earlier_x));
            high = high.min((y - earlier_y + 1.0) / (x - earlier_x));
        }
        (low < high).then_some(())?;
    }
    (low.abs() < 1e4).then_some((low, high))
}

/// How often each symbol has come in one context.
#[derive(Default)]
struct Counts {
    of: FxHashMap<usize, u32>,
    total: u32,
}

impl Counts {
    /// Counts a symbol. Gives its cost if it has come before, and otherwise the cost of saying that it is new.
    fn code(&mut self, symbol: usize) -> Result<f64, f64> {
        let novelty = 0.5 * self.of.len().max(1) as f64;
        let whole = f64::from(self.total) + novelty;
        let count = self.of.entry(symbol).or_insert(0);
        let cost = if *count > 0 { Ok((whole / f64::from(*count)).log2()) } else { Err((whole / novelty).log2()) };
        *count += 1;
        self.total += 1;
        cost
    }
}

fn code_exceeds(values: impl Iterator<Item = Int>, memory: usize, mut bits: f64) -> bool {
    let mut symbols = FxHashMap::default();
    let mut contexts: FxHashMap<[usize; 2], Counts> = FxHashMap::default();
    let mut overall = Counts::default();
    let mut context = [usize::MAX; 2];
    for value in values {
        let (literal, next) = (big_bits(&value), symbols.len());
        let symbol = *symbols.entry(value).or_insert(next);
        let mut plain = || overall.code(symbol).unwrap_or_else(|escape| escape + literal);
        bits -= match memory {
            0 => plain(),
            _ => contexts.entry(context).or_default().code(symbol).unwrap_or_else(|escape| escape + plain()),
        };
        if bits < 0.0 {
            return true;
        }
        context = [symbol, if memory == 2 { context[0] } else { 0 }];
    }
    false
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exceptions_that_thin_out_geometrically_have_not_settled() {
        let terms = Terms::list(0, vec![0i64; 2000]);
        assert!(!settled(&[2, 8, 32, 128, 512], &terms));
        assert!(settled(&[300, 400, 450, 512], &terms));
    }

    #[test]
    fn noise_is_dear_and_a_drifting_line_is_cheap() {
        let mut random = fastrand::Rng::with_seed(1);
        let noise = Terms::list(0, (0..100).map(|_| random.i64(0..4)));
        assert!(takes_more_than(&noise, 190.0) && !takes_more_than(&noise, 240.0));
        assert!(!takes_more_than(&Terms::list(0, (0..100i64).map(|n| 7 * n + n % 2)), 40.0));
    }
}
