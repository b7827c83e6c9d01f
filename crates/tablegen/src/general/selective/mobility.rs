//! Guesses from its key how many moves a position has, so that the search can try the easy options first.
//!
//! The guess is a sum of a few features, fitted by least squares to positions from random play. It decides only
//! the order of the search.

use mexlab_model::packed;
use multiversion::multiversion;

/// Pairs of cells are counted up to this far apart: on a board, that is more than a row.
const FARTHEST: u32 = 32;
/// Each costs time for every move.
const MOST_FEATURES: usize = 4;
/// A feature must explain this share of the variance.
const LEAST_GAIN: f64 = 1e-3;

#[derive(Clone, Copy)]
enum Feature {
    Length,
    /// The sum of the bytes, which for small piles is the number of stones.
    Total,
    /// How many cells are set, or clear, together with the one this far along.
    Set(u32),
    Clear(u32),
}

/// A position as a row of cells: the bits of a wide first number, or else the lowest bit of each byte.
struct Board<'a> {
    key: &'a [u8],
    set: u128,
    all: u128,
}

impl Board<'_> {
    #[inline(always)]
    fn of(key: &[u8]) -> Board<'_> {
        let mut rest = key;
        let (set, length) = match packed::take_int(&mut rest) {
            Some(number) if rest.is_empty() || key.len() - rest.len() > 1 => (u128::from(number as u64), 64),
            _ => (key.iter().fold(0, |set, byte| set << 1 | u128::from(byte & 1)), key.len().min(128) as u32),
        };
        Board { key, set, all: u128::MAX.unbounded_shr(128 - length) }
    }

    #[inline(always)]
    fn measure(&self, feature: Feature) -> f32 {
        let pairs = |cells: u128, apart: u32| (cells & cells >> apart).count_ones();
        match feature {
            Feature::Length => self.key.len() as f32,
            Feature::Total => self.key.iter().map(|&byte| u32::from(byte)).sum::<u32>() as f32,
            Feature::Set(apart) => pairs(self.set, apart) as f32,
            Feature::Clear(apart) => pairs(self.all & !self.set, apart) as f32,
        }
    }
}

pub(super) struct Mobility {
    constant: f32,
    weights: Vec<(Feature, f32)>,
}

/// A combination of the features: its value on each sample less their mean, and its weight for each feature.
#[derive(Clone)]
struct Column {
    values: Vec<f64>,
    weights: Vec<f64>,
}

impl Column {
    fn dot(&self, other: &Column) -> f64 {
        self.values.iter().zip(&other.values).map(|(a, b)| a * b).sum()
    }

    /// Takes away the part that lies along `other`.
    fn reduce(&mut self, other: &Column) {
        let factor = self.dot(other) / other.dot(other);
        let own = self.values.iter_mut().chain(&mut self.weights);
        own.zip(other.values.iter().chain(&other.weights)).for_each(|(a, b)| *a -= factor * b);
    }
}

impl Mobility {
    /// Forward selection on keys with their numbers of moves.
    pub fn fit<'k>(samples: impl Iterator<Item = (&'k [u8], usize)>) -> Mobility {
        let (boards, moves): (Vec<_>, Vec<_>) = samples.map(|(key, moves)| (Board::of(key), moves as f64)).unzip();
        let pairs = (0..=FARTHEST).flat_map(|apart| [Feature::Set(apart), Feature::Clear(apart)]);
        let features: Vec<_> = [Feature::Length, Feature::Total].into_iter().chain(pairs).collect();
        let mean = |values: &[f64]| values.iter().sum::<f64>() / values.len().max(1) as f64;
        let column = |values: &[f64], own: Option<usize>| {
            let (mean, weight) = (mean(values), |at| f64::from(own == Some(at)));
            let values = values.iter().map(|value| value - mean).collect();
            Column { values, weights: (0..features.len()).map(weight).collect() }
        };
        let measured = |&feature: &Feature| boards.iter().map(|board| board.measure(feature).into()).collect();
        let measured: Vec<Vec<f64>> = features.iter().map(measured).collect();
        let mut columns: Vec<_> = measured.iter().enumerate().map(|(at, values)| column(values, Some(at))).collect();
        let mut residue = column(&moves, None);
        let least = LEAST_GAIN * residue.dot(&residue);
        for _ in 0..MOST_FEATURES {
            // A column that the chosen ones account for is left with rounding errors alone.
            let gains =
                columns.iter().map(|column| (residue.dot(column).powi(2) / (column.dot(column) + 1e-6), column));
            let best = gains.max_by(|a, b| a.0.total_cmp(&b.0)).filter(|&(gain, _)| gain > least);
            let Some(best) = best.map(|(_, column)| column.clone()) else { break };
            columns.iter_mut().chain([&mut residue]).for_each(|column| column.reduce(&best));
        }
        let chosen = || (0..features.len()).map(|at| (at, -residue.weights[at])).filter(|&(_, weight)| weight != 0.0);
        let constant = mean(&moves) - chosen().map(|(at, weight)| weight * mean(&measured[at])).sum::<f64>();
        Mobility {
            constant: constant as f32,
            weights: chosen().map(|(at, weight)| (features[at], weight as f32)).collect(),
        }
    }

    pub fn of(&self, key: &[u8]) -> u32 {
        (self.constant + weighted(&self.weights, key) + 0.5) as u32
    }
}

#[multiversion(targets("x86_64+popcnt+bmi2"))]
fn weighted(weights: &[(Feature, f32)], key: &[u8]) -> f32 {
    let (board, mut sum) = (Board::of(key), 0.0);
    for &(feature, weight) in weights {
        sum += weight * board.measure(feature);
    }
    sum
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn learns_the_places_for_a_domino() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut board = || {
            let cells =
                (0..rng.u8(..3)).fold(rng.i64(..), |cells, _| cells | rng.i64(..)) & ((1 << rng.u8(20..50)) - 1);
            let mut key = Vec::new();
            packed::push_int(&mut key, cells);
            (key, ((cells & cells >> 1).count_ones() + (cells & cells >> 7).count_ones()) as usize)
        };
        let samples: Vec<_> = (0..600).map(|_| board()).collect();
        let mobility = Mobility::fit(samples[..400].iter().map(|(key, moves)| (&key[..], *moves)));
        assert!(samples[400..].iter().all(|(key, moves)| mobility.of(key) as usize == *moves));
    }
}
