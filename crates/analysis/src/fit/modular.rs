//! Linear algebra modulo the prime 2^61 - 1, from which small rational coefficients are read back.
//!
//! A relation that holds modulo this prime holds exactly, but for a chance of about 2^-61 a row;
//! whole laws are tested in exact arithmetic afterwards.

use mexlab_model::Int;
use mexlab_model::law::Expr;
use num_integer::Integer;
use rustc_hash::FxHashMap;

use super::evidence::number_bits;
use super::phrase::quotient;

const PRIME: u64 = (1 << 61) - 1;

pub fn residue(n: &Int) -> u64 {
    let small = n.to_i64().or_else(|| n.floor_mod(&Int::Small(PRIME as i64))?.to_i64());
    reduce(small.unwrap_or(0))
}

pub fn reduce(n: i64) -> u64 {
    n.rem_euclid(PRIME as i64) as u64
}

/// The representative nearest to zero.
pub fn signed(a: u64) -> i64 {
    if a > PRIME / 2 { a as i64 - PRIME as i64 } else { a as i64 }
}

#[inline]
pub fn add(a: u64, b: u64) -> u64 {
    let sum = a + b;
    if sum >= PRIME { sum - PRIME } else { sum }
}

#[inline]
pub fn sub(a: u64, b: u64) -> u64 {
    add(a, PRIME - b)
}

#[inline]
pub fn mul(a: u64, b: u64) -> u64 {
    let product = u128::from(a) * u128::from(b);
    add(product as u64 & PRIME, (product >> 61) as u64)
}

pub fn power(base: u64, exponent: u64) -> u64 {
    let bits = (0..u64::BITS - exponent.leading_zeros()).rev();
    bits.fold(1, |so_far, bit| mul(mul(so_far, so_far), if exponent >> bit & 1 == 1 { base } else { 1 }))
}

pub fn inverse(a: u64) -> u64 {
    reduce(signed(a).extended_gcd(&(PRIME as i64)).x)
}

/// The fraction with this residue, if both its parts are below 2^29.
pub fn fraction(a: u64) -> Option<(i64, i64)> {
    const BOUND: i64 = 1 << 29;
    let (mut older, mut newer) = ((PRIME as i64, 0i64), (a as i64, 1i64));
    while newer.0 >= BOUND {
        let quotient = older.0 / newer.0;
        (older, newer) = (newer, (older.0 - quotient * newer.0, older.1 - quotient * newer.1));
    }
    (newer.1.abs() < BOUND).then(|| (newer.0 * newer.1.signum(), newer.1.abs()))
}

/// `divisor * target` is the sum of the columns, each times its weight.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Combination {
    /// Columns by their number, ascending, with weights that are not zero.
    pub weights: Vec<(usize, i64)>,
    /// Positive.
    pub divisor: i64,
}

impl Combination {
    fn from_residues(weights: impl Iterator<Item = (usize, u64)>) -> Option<Combination> {
        let used = weights.filter(|&(_, weight)| weight != 0);
        let fractions: Vec<_> =
            used.map(|(column, weight)| Some((column, fraction(weight)?))).collect::<Option<_>>()?;
        let divisor = fractions
            .iter()
            .try_fold(1i64, |so_far, (_, (_, below))| Some(so_far.lcm(below)).filter(|&divisor| divisor < 1 << 30))?;
        let mut weights: Vec<_> =
            fractions.into_iter().map(|(column, (above, below))| (column, above * (divisor / below))).collect();
        weights.sort_unstable();
        Some(Combination { weights, divisor })
    }

    /// Whether two rows are to spare, and no weight rests on a single row, which any value there would fit.
    pub fn is_confirmed(&self, columns: &[Vec<u64>]) -> bool {
        let rows = columns[0].len();
        let mut span = Span::new(rows);
        for &(number, _) in &self.weights {
            span.insert(number, &columns[number]);
        }
        let alone = |pivot: usize| (0..rows).map(|row| u64::from(row == pivot)).collect::<Vec<_>>();
        self.weights.len() + 2 <= rows && span.basis.iter().all(|(pivot, _)| span.solve(&alone(*pivot)).is_none())
    }

    /// The bits of its weights, and of the choice of each column.
    pub fn bits(&self, column_bits: impl Fn(usize) -> f64) -> f64 {
        let each = |&(column, weight): &(usize, i64)| column_bits(column) + number_bits(weight) - number_bits(1);
        self.weights.iter().map(each).sum::<f64>() + number_bits(self.divisor - 1)
    }

    pub fn expr(&self, mut column: impl FnMut(usize) -> Expr) -> Expr {
        quotient(self.weights.iter().rev().map(|&(number, weight)| (weight, column(number))), self.divisor)
    }

    /// Whether it gives `target` on a row with these cells.
    pub fn holds(&self, cell: impl Fn(usize) -> u64, target: u64) -> bool {
        let sum = self.weights.iter().fold(0, |sum, &(column, weight)| add(sum, mul(reduce(weight), cell(column))));
        sum == mul(self.divisor as u64, target)
    }
}

/// Columns in echelon form. Below its rows, each vector records which columns it was made of.
#[derive(Clone)]
pub struct Span {
    rows: usize,
    /// Each vector is 1 at its pivot and 0 at the pivots before it.
    basis: Vec<(usize, Vec<u64>)>,
    /// The number of the column behind each vector.
    numbers: Vec<usize>,
}

impl Span {
    pub fn new(rows: usize) -> Span {
        Span { rows, basis: Vec::new(), numbers: Vec::new() }
    }

    /// The span of these columns, numbered in order.
    pub fn of(rows: usize, columns: &[Vec<u64>]) -> Span {
        let mut span = Span::new(rows);
        for (number, column) in columns.iter().enumerate() {
            span.insert(number, column);
        }
        span
    }

    pub fn rank(&self) -> usize {
        self.basis.len()
    }

    fn remainder(&self, column: &[u64]) -> Vec<u64> {
        let mut rest = column.to_vec();
        rest.resize(self.rows + self.rank(), 0);
        for (pivot, vector) in &self.basis {
            let factor = rest[*pivot];
            if factor != 0 {
                rest.iter_mut().zip(vector).for_each(|(cell, &by)| *cell = sub(*cell, mul(factor, by)));
            }
        }
        rest
    }

    /// Adds a column, and says whether it was independent of those before it.
    pub fn insert(&mut self, number: usize, column: &[u64]) -> bool {
        let mut rest = self.remainder(column);
        rest.push(1);
        let Some(pivot) = normalise(&mut rest, self.rows) else { return false };
        self.basis.push((pivot, rest));
        self.numbers.push(number);
        true
    }

    /// The weights of the independent columns that give the target.
    pub fn solve(&self, target: &[u64]) -> Option<Vec<(usize, u64)>> {
        let rest = self.remainder(target);
        let (left, made_of) = rest.split_at(self.rows);
        let weights = self.numbers.iter().copied().zip(made_of.iter().map(|&weight| sub(0, weight)));
        left.iter().all(|&cell| cell == 0).then(|| weights.collect())
    }

    /// The target as a combination of the independent columns, if its weights are small fractions.
    pub fn express(&self, target: &[u64]) -> Option<Combination> {
        Combination::from_residues(self.solve(target)?.into_iter())
    }
}

/// Scales a vector so that the first of its rows that is not 0 becomes 1, and gives that row.
fn normalise(vector: &mut [u64], rows: usize) -> Option<usize> {
    let pivot = vector[..rows].iter().position(|&cell| cell != 0)?;
    let scale = inverse(vector[pivot]);
    vector.iter_mut().for_each(|cell| *cell = mul(*cell, scale));
    Some(pivot)
}

/// The ways to make the target from the `free` columns and as few others as will do, two at most.
pub fn sparse_combinations(columns: &[Vec<u64>], free: &[usize], target: &[u64]) -> Vec<Combination> {
    const MOST: usize = 24;
    let rows = target.len();
    let mut base = Span::new(rows);
    for &number in free {
        base.insert(number, &columns[number]);
    }
    let mut beyond = base.clone();
    if !beyond.insert(usize::MAX, target) {
        return base.express(target).into_iter().collect();
    }
    let with = |chosen: &[usize]| {
        let mut span = base.clone();
        chosen.iter().all(|&number| span.insert(number, &columns[number])).then(|| span.express(target))?
    };
    // Two columns combine to the target just when they are parallel once the target is projected out.
    let mut parallel: FxHashMap<Vec<u64>, Vec<usize>> = FxHashMap::default();
    let (mut singles, mut pairs) = (Vec::new(), Vec::new());
    for (number, column) in columns.iter().enumerate().filter(|(number, _)| !free.contains(number)) {
        let mut rest = beyond.remainder(column);
        rest.truncate(rows);
        if normalise(&mut rest, rows).is_none() {
            singles.extend(with(&[number]));
        } else {
            let earlier = parallel.entry(rest).or_default();
            pairs.extend(earlier.iter().take(3).map(|&other| [other, number]));
            earlier.push(number);
        }
    }
    if singles.is_empty() { pairs.iter().filter_map(|pair| with(pair)).take(MOST).collect() } else { singles }
}

/// The sparsest combinations, or else the one that all the columns give, if the rows confirm them.
pub fn combinations(columns: &[Vec<u64>], free: usize, target: &[u64]) -> Vec<Combination> {
    let Some(whole) = Span::of(target.len(), columns).solve(target) else { return Vec::new() };
    let confirmed =
        |found: Vec<Combination>| -> Vec<_> { found.into_iter().filter(|sum| sum.is_confirmed(columns)).collect() };
    let mut found = confirmed(sparse_combinations(columns, &Vec::from_iter(0..free), target));
    if found.is_empty() && columns.len() <= 16 {
        let with_third = |third| sparse_combinations(columns, &Vec::from_iter((0..free).chain([third])), target);
        found = confirmed((free..columns.len()).flat_map(with_third).collect());
    }
    if found.is_empty() {
        found = confirmed(Combination::from_residues(whole.into_iter()).into_iter().collect());
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    fn column(cell: impl Fn(i64) -> i64) -> Vec<u64> {
        (0..20).map(|n| reduce(cell(n))).collect()
    }

    #[test]
    fn inverts_negative_numbers() {
        for n in [1, -1, 2, -7, 1 << 50] {
            assert_eq!(mul(reduce(n), inverse(reduce(n))), 1);
        }
    }

    #[test]
    fn a_weight_that_one_row_decides_is_not_confirmed() {
        let columns = [column(|n| n), column(|n| i64::from(n == 7))];
        assert_eq!(combinations(&columns, 0, &column(|n| 3 * n)).len(), 1);
        assert_eq!(combinations(&columns, 0, &column(|n| if n == 7 { 5 } else { 3 * n })), []);
    }

    #[test]
    fn finds_two_columns_among_many_with_their_fractions() {
        let columns = [column(|_| 1), column(|n| n % 3), column(|n| n), column(|n| n / 5), column(|n| n * n)];
        let found = sparse_combinations(&columns, &[0], &column(|n| n * (n - 1) / 2 + 4));
        assert_eq!(found, [Combination { weights: vec![(0, 8), (2, -1), (4, 1)], divisor: 2 }]);
    }
}
