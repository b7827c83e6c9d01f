//! The few rows on which features are computed, and sets of those rows.

use std::ops::{BitAnd, BitOr, BitXor, Not};

use mexlab_model::Value;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::problem::Problem;
use crate::work::Work;

const WORDS: usize = 6;
pub const MOST_ROWS: usize = 64 * WORDS;
/// Keeps sums clear of overflow.
const LARGEST_NUMBER: u64 = 1 << 24;
const LONGEST_LIST: usize = 64;
/// How many of the problem's last rows, where its counterexamples are, always belong to the sample.
const LATEST: usize = 24;

/// A set of the sample's rows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Rows([u64; WORDS]);

impl Rows {
    pub fn of(members: impl IntoIterator<Item = bool>) -> Rows {
        let mut words = [0; WORDS];
        members.into_iter().enumerate().for_each(|(row, member)| words[row / 64] |= u64::from(member) << (row % 64));
        Rows(words)
    }

    pub fn nonzero(values: &[i32]) -> Rows {
        let mut words = [0; WORDS];
        for (word, chunk) in words.iter_mut().zip(values.chunks(64)) {
            *word = chunk.iter().rev().fold(0, |word, &value| word << 1 | u64::from(value != 0));
        }
        Rows(words)
    }

    #[inline]
    pub fn count(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.0.iter().fold(0, |all, word| all | word) == 0
    }

    pub fn iter(self) -> impl Iterator<Item = usize> {
        (0..MOST_ROWS).filter(move |row| self.0[row / 64] >> (row % 64) & 1 == 1)
    }

    /// Whether this set has none of `rows`, and whether it has them all.
    #[inline]
    pub fn misses_or_covers(&self, rows: &Rows) -> (bool, bool) {
        let (mut inside, mut outside) = (0, 0);
        for pair in 0..WORDS / 2 {
            for word in [2 * pair, 2 * pair + 1] {
                inside |= self.0[word] & rows.0[word];
                outside |= !self.0[word] & rows.0[word];
            }
            if inside != 0 && outside != 0 {
                break;
            }
        }
        (inside == 0, outside == 0)
    }

    /// The same for a part of `within` and for the rest of `within`.
    #[inline]
    pub fn side_key(self, within: Rows) -> u64 {
        let hash = |rows: Rows| {
            rows.0.iter().fold(0u64, |hash, word| (hash.rotate_left(29) ^ word).wrapping_mul(0x9E37_79B9_7F4A_7C15))
        };
        hash(self & within).min(hash(!self & within))
    }
}

macro_rules! set_operators {
    ($($trait:ident $method:ident),*) => {$(
        impl $trait for Rows {
            type Output = Rows;
            #[inline]
            fn $method(self, other: Rows) -> Rows {
                Rows(std::array::from_fn(|word| self.0[word].$method(other.0[word])))
            }
        }
    )*};
}

set_operators!(BitAnd bitand, BitOr bitor, BitXor bitxor);

/// Also has the places beyond the sample's end: intersect it with a real set before use.
impl Not for Rows {
    type Output = Rows;
    #[inline]
    fn not(self) -> Rows {
        Rows(self.0.map(|word| !word))
    }
}

/// The length, the largest magnitude, and whether all items are the same.
fn outline(value: &Value) -> (usize, u64, bool) {
    match value {
        Value::Str(text) => (text.len(), 0, text.bytes().all(|c| text.as_bytes()[0] == c)),
        Value::Tuple(items) => {
            let largest = items.iter().map(|item| outline(item).1).max().unwrap_or(0);
            (items.len(), largest, items.iter().all(|item| *item == items[0]))
        }
        number => (0, number.to_i64().map_or(u64::MAX, i64::unsigned_abs), true),
    }
}

pub fn is_empty_list(value: &Value) -> bool {
    matches!(value, Value::Str(_) | Value::Tuple(_)) && !value.is_true()
}

/// Rows of a problem, in an order that has no pattern.
pub struct Sample {
    pub rows: Vec<usize>,
    pub target: Vec<i32>,
}

impl Sample {
    /// Takes `required`, then rows of every shape for each value of the target, since special cases
    /// live in rare shapes, and then rows of any shape.
    ///
    /// A few rows with an empty list are left out unless required: they would rule out `list[0]`.
    pub fn choose(problem: &Problem, required: &[usize], work: &mut Work) -> Option<Sample> {
        let target = problem.target.small()?;
        let count = problem.rows();
        let mut random = fastrand::Rng::with_seed(1);
        // The smallest rows, the rarest values, and a random spread.
        let mut pool: Vec<usize> = (0..count.min(MOST_ROWS)).collect();
        pool.extend((0..count.min(4 * MOST_ROWS)).map(|_| random.usize(..count)));
        let mut seen: FxHashMap<i64, usize> = FxHashMap::default();
        pool.extend((0..count).rev().filter(|&row| {
            let times = seen.entry(target[row].clamp(-8, 8)).or_default();
            *times += 1;
            *times <= MOST_ROWS / 4 || random.usize(..*times) < MOST_ROWS / 8
        }));
        random.shuffle(&mut pool);
        work.spend(8 * count + 150 * pool.len());

        let shape = |row: usize| {
            let outlines: Vec<_> = problem.variables().map(|variable| outline(&variable.get(row))).collect();
            let fits = outlines.iter().all(|&(length, largest, _)| length <= LONGEST_LIST && largest < LARGEST_NUMBER);
            let coarse = outlines.iter().map(|&(length, largest, level)| (length.min(12), largest.min(3), level));
            (fits && target[row].unsigned_abs() < LARGEST_NUMBER).then(|| coarse.collect::<Vec<_>>())
        };
        let has_empty = |row: usize| problem.variables().any(|variable| is_empty_list(&variable.get(row)));
        let empties_are_rare = 10 * (0..64).filter(|i| has_empty(i * count / 64)).count() < 64;
        let latest = (count.saturating_sub(LATEST)..count).rev();
        let pool: Vec<_> = (latest.chain(pool))
            .filter(|&row| !(empties_are_rare && has_empty(row)))
            .filter_map(|row| Some((row, shape(row)?)))
            .collect();

        let mut rows: Vec<usize> = Vec::new();
        let mut taken = FxHashSet::default();
        let mut take = |candidates: &mut dyn Iterator<Item = usize>, up_to: usize| {
            let room = up_to.saturating_sub(rows.len());
            rows.extend(candidates.filter(|&row| taken.insert(row)).take(room));
        };
        take(&mut required.iter().rev().copied().filter(|&row| shape(row).is_some()), MOST_ROWS / 2);
        take(&mut pool.iter().take(LATEST).map(|(row, _)| *row), MOST_ROWS);
        let class = |row: usize| target[row].clamp(-8, 8);
        let by_shape = in_turns(pool.iter().map(|(row, shape)| (*row, (class(*row).signum(), shape))));
        take(&mut by_shape.into_iter(), required.len().min(MOST_ROWS / 3) + MOST_ROWS / 3);
        take(&mut in_turns(pool.iter().map(|(row, _)| (*row, class(*row)))).into_iter(), 7 * MOST_ROWS / 8);
        take(&mut pool.iter().map(|(row, _)| *row), MOST_ROWS);
        random.shuffle(&mut rows);
        (rows.len() >= 8).then(|| Sample { target: rows.iter().map(|&row| target[row] as i32).collect(), rows })
    }

    pub fn everything(&self) -> Rows {
        Rows::of(self.rows.iter().map(|_| true))
    }
}

/// The first row of each class, then the second of each, and so on.
fn in_turns<Class: Eq + std::hash::Hash>(rows: impl Iterator<Item = (usize, Class)>) -> Vec<usize> {
    let mut turns: FxHashMap<Class, usize> = FxHashMap::default();
    let mut ranked: Vec<_> =
        rows.map(|(row, class)| (*turns.entry(class).and_modify(|turn| *turn += 1).or_default(), row)).collect();
    ranked.sort_by_key(|&(turn, _)| turn);
    ranked.into_iter().map(|(_, row)| row).collect()
}
