//! The data that every fitter sees: values at ascending integer keys.

use std::cell::OnceCell;

use mexlab_model::Int;

use super::modular::residue;

/// Keys and "small" values stay below this, so that sums of a few of them cannot overflow.
pub const SMALL: i64 = 1 << 40;

#[derive(Clone, Debug)]
pub struct Terms {
    /// Strictly ascending, and smaller in size than [`SMALL`].
    pub keys: Vec<i64>,
    /// Booleans are 0 and 1.
    pub values: Vec<Int>,
    pub boolean: bool,
    /// How many times more rows than these a law will be tested on in all; at least 1.
    pub reach: f64,
    small: Option<Vec<i64>>,
    residues: OnceCell<Vec<u64>>,
}

impl Terms {
    pub fn new(keys: Vec<i64>, values: Vec<Int>, boolean: bool, reach: f64) -> Terms {
        let small = values.iter().map(|value| value.to_i64().filter(|v| (1 - SMALL..SMALL).contains(v))).collect();
        Terms { keys, values, boolean, reach, small, residues: OnceCell::new() }
    }

    /// Integers at the keys `first`, `first + 1`, ...
    pub fn list(first: i64, values: impl IntoIterator<Item = impl Into<Int>>) -> Terms {
        let values: Vec<Int> = values.into_iter().map(Into::into).collect();
        Terms::new((first..).take(values.len()).collect(), values, false, 1.0)
    }

    /// Other values at the same keys.
    pub fn with_values(&self, values: impl IntoIterator<Item = impl Into<Int>>, boolean: bool) -> Terms {
        Terms::new(self.keys.clone(), values.into_iter().map(Into::into).collect(), boolean, self.reach)
    }

    /// The rows that pass the test, each under the key that `rekey` makes of its own.
    pub fn select(&self, keep: impl Fn(usize) -> bool, rekey: impl Fn(i64) -> i64) -> Terms {
        let rows = (0..self.len()).filter(|&row| keep(row));
        let (keys, values) = rows.map(|row| (rekey(self.keys[row]), self.values[row].clone())).unzip();
        Terms::new(keys, values, self.boolean, self.reach)
    }

    pub fn len(&self) -> usize {
        self.keys.len()
    }

    pub fn first(&self) -> i64 {
        self.keys[0]
    }

    pub fn last(&self) -> i64 {
        self.keys[self.len() - 1]
    }

    /// Whether the keys have no gaps.
    pub fn is_dense(&self) -> bool {
        self.last() - self.first() == self.len() as i64 - 1
    }

    /// The values, if each is smaller in size than [`SMALL`].
    pub fn small(&self) -> Option<&[i64]> {
        self.small.as_deref()
    }

    /// The values modulo a large prime, which stand for them in tests of equality and in linear algebra.
    pub fn residues(&self) -> &[u64] {
        self.residues.get_or_init(|| self.values.iter().map(residue).collect())
    }

    /// The row of a key, in a table without gaps.
    pub fn row_of(&self, key: i64) -> Option<usize> {
        (self.first()..=self.last()).contains(&key).then(|| (key - self.first()) as usize)
    }

    /// The different values, ascending, if they are small and there are at most `most`.
    pub fn alphabet(&self, most: usize) -> Option<Vec<i64>> {
        let mut seen = Vec::new();
        for value in self.small()? {
            if let Err(place) = seen.binary_search(value) {
                if seen.len() == most {
                    return None;
                }
                seen.insert(place, *value);
            }
        }
        Some(seen)
    }

    /// The rows that differ from the one before.
    pub fn changes(&self) -> Vec<usize> {
        (1..self.len()).filter(|&row| self.values[row] != self.values[row - 1]).collect()
    }
}

/// Up to `count` of the numbers below `len`, ascending, on which to solve for a law's constants.
///
/// They leave out the very first, where exceptions gather, cover every order of magnitude, and
/// follow no pattern that a law could share.
pub fn spread(len: usize, count: usize) -> Vec<usize> {
    let start = (len / 12).min(40);
    if len - start <= count {
        return (start..len).collect();
    }
    let mut random = fastrand::Rng::with_seed(len as u64);
    let mut rows = std::collections::BTreeSet::new();
    let mut top = len;
    while rows.len() < count {
        rows.insert(random.usize(start..top));
        top = if top / 2 > start + count / 2 { top / 2 } else { len };
    }
    rows.into_iter().collect()
}
