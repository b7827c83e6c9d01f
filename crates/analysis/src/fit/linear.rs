//! The one linear solver: a target as a weighted sum of all of some columns, or of very few among many.

use mexlab_model::law::{Binary, Expr};
use rustc_hash::FxHashMap;

use super::evidence::number_bits;
use super::field::Field;
use super::phrase::{quotient, sum};

/// `divisor * target` is the sum of the columns, each times its weight.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Combination {
    /// Columns by their number, ascending, with weights that are not zero.
    pub weights: Vec<(usize, i64)>,
    /// Positive.
    pub divisor: i64,
    pub field: Field,
}

impl Combination {
    /// Whether two rows are to spare, and no weight rests on a single row, which any value there would fit.
    pub fn is_confirmed(&self, columns: &[impl AsRef<[u64]>]) -> bool {
        let rows = columns[0].as_ref().len();
        let mut span = Span::new(self.field, rows);
        for &(number, _) in &self.weights {
            span.insert(number, columns[number].as_ref());
        }
        self.weights.len() + 2 <= rows && !span.annihilator(0).contains(&0)
    }

    /// The bits of its weights, and of the choice of each column.
    pub fn bits(&self, column_bits: impl Fn(usize) -> f64) -> f64 {
        let each = |&(column, weight): &(usize, i64)| column_bits(column) + number_bits(weight) - number_bits(1);
        self.weights.iter().map(each).sum::<f64>() + number_bits(self.divisor - 1)
    }

    /// For columns and a target that are integers, or residues.
    pub fn expr(&self, mut column: impl FnMut(usize) -> Expr) -> Expr {
        let parts = self.weights.iter().rev().map(|&(number, weight)| (weight, column(number)));
        if self.field.is_modular() && self.divisor > 1 {
            return sum(parts.map(|(weight, expr)| (weight.into(), expr))).binary(Binary::Div, self.divisor);
        }
        quotient(parts, self.divisor)
    }

    /// Whether it gives `target` on a row with these cells.
    pub fn holds(&self, cell: impl Fn(usize) -> u64, target: u64) -> bool {
        let field = self.field;
        let parts = self.weights.iter().map(|&(column, weight)| field.mul(field.of(weight), cell(column)));
        parts.fold(0, |sum, part| field.add(sum, part)) == field.mul(self.divisor as u64, target)
    }
}

/// Columns in echelon form. Below its rows, each vector records which columns it was made of.
#[derive(Clone)]
pub struct Span {
    field: Field,
    rows: usize,
    /// Each vector is 1 at its pivot and 0 at the pivots before it.
    basis: Vec<(usize, Vec<u64>)>,
    /// The number of the column behind each vector.
    numbers: Vec<usize>,
}

impl Span {
    pub fn new(field: Field, rows: usize) -> Span {
        Span { field, rows, basis: Vec::new(), numbers: Vec::new() }
    }

    /// The span of these columns, numbered in order.
    pub fn of(field: Field, rows: usize, columns: &[impl AsRef<[u64]>]) -> Span {
        let mut span = Span::new(field, rows);
        for (number, column) in columns.iter().enumerate() {
            span.insert(number, column.as_ref());
        }
        span
    }

    pub fn rank(&self) -> usize {
        self.basis.len()
    }

    fn remainder(&self, column: &[u64]) -> Vec<u64> {
        let (field, mut rest) = (self.field, column.to_vec());
        rest.resize(self.rows + self.rank(), 0);
        for (pivot, vector) in &self.basis {
            let factor = rest[*pivot];
            if factor != 0 {
                rest.iter_mut().zip(vector).for_each(|(cell, &by)| *cell = field.sub(*cell, field.mul(factor, by)));
            }
        }
        rest
    }

    /// Adds a column, and says whether it was independent of those before it.
    pub fn insert(&mut self, number: usize, column: &[u64]) -> bool {
        let mut rest = self.remainder(column);
        let Some(pivot) = rest[..self.rows].iter().position(|&cell| cell != 0) else { return false };
        rest.push(1);
        let scale = self.field.inverse(rest[pivot]);
        rest.iter_mut().for_each(|cell| *cell = self.field.mul(*cell, scale));
        self.basis.push((pivot, rest));
        self.numbers.push(number);
        true
    }

    /// A random vector whose dot product is 0 with what lies in the span, and with hardly anything else.
    pub fn annihilator(&self, seed: u64) -> Vec<u64> {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut weights: Vec<u64> = (0..self.rows).map(|_| random.u64(1..self.field.prime)).collect();
        for (pivot, vector) in self.basis.iter().rev() {
            weights[*pivot] = self.field.sub(weights[*pivot], self.field.dot(&weights, vector));
        }
        weights
    }

    /// The weights of the independent columns that give the target.
    pub fn solve(&self, target: &[u64]) -> Option<Vec<(usize, u64)>> {
        let rest = self.remainder(target);
        let (left, made_of) = rest.split_at(self.rows);
        let weights = self.numbers.iter().copied().zip(made_of.iter().map(|&weight| self.field.sub(0, weight)));
        left.iter().all(|&cell| cell == 0).then(|| weights.collect())
    }

    /// The same, if the weights can be read as small fractions.
    pub fn express(&self, target: &[u64]) -> Option<Combination> {
        let (numbers, images): (Vec<usize>, Vec<u64>) =
            self.solve(target)?.into_iter().filter(|part| part.1 != 0).unzip();
        let (weights, divisor) = self.field.lift(&images)?;
        let mut weights: Vec<_> = numbers.into_iter().zip(weights).collect();
        weights.sort_unstable();
        Some(Combination { weights, divisor, field: self.field })
    }
}

/// The ways to make the target from the `free` columns and as few others as will do, two at most.
pub fn sparse_combinations(
    field: Field,
    columns: &[impl AsRef<[u64]>],
    free: &[usize],
    target: &[u64],
) -> Vec<Combination> {
    const MOST: usize = 24;
    let mut base = Span::new(field, target.len());
    for &number in free {
        base.insert(number, columns[number].as_ref());
    }
    let mut beyond = base.clone();
    if !beyond.insert(usize::MAX, target) {
        return base.express(target).into_iter().collect();
    }
    let with = |chosen: &[usize]| {
        let mut span = base.clone();
        chosen.iter().all(|&number| span.insert(number, columns[number].as_ref())).then(|| span.express(target))?
    };
    let project = |weights: Vec<u64>| columns.iter().map(|c| field.dot(&weights, c.as_ref())).collect::<Vec<_>>();
    let scales = field.inverses(&project(beyond.annihilator(1)));
    // Very many columns may lie among the free ones, and those add nothing.
    let before = base.annihilator(3);
    let is_new = |&number: &usize| field.dot(&before, columns[number].as_ref()) != 0;
    let alone = (0..columns.len()).filter(|&number| scales[number] == 0).filter(is_new).take(4 * MOST);
    let singles: Vec<Combination> = alone.filter_map(|number| with(&[number])).collect();
    if !singles.is_empty() || beyond.rank() + 2 > target.len() {
        return singles;
    }
    // Two columns combine to the target just when they are parallel once it is projected out, and not before.
    let directions = project(beyond.annihilator(2));
    let share = |number: usize| field.mul(field.dot(&before, columns[number].as_ref()), scales[number]);
    let mut latest: FxHashMap<u64, usize> = FxHashMap::default();
    let mut previous = vec![None; columns.len()];
    let mut found = Vec::new();
    for number in (0..columns.len()).filter(|&number| scales[number] != 0) {
        previous[number] = latest.insert(field.mul(directions[number], scales[number]), number);
        let parallel = std::iter::successors(previous[number], |&other| previous[other]).take(6);
        found
            .extend(parallel.filter(|&other| share(other) != share(number)).filter_map(|other| with(&[other, number])));
        if found.len() >= MOST {
            break;
        }
    }
    found
}

/// The sparsest combinations, or else the one that all the columns give, if the rows confirm them.
pub fn combinations(field: Field, columns: &[Vec<u64>], free: usize, target: &[u64]) -> Vec<Combination> {
    let span = Span::of(field, target.len(), columns);
    if field.dot(&span.annihilator(0), target) != 0 {
        return Vec::new();
    }
    let sparse = |free: Vec<usize>| sparse_combinations(field, columns, &free, target);
    let confirmed =
        |found: Vec<Combination>| -> Vec<_> { found.into_iter().filter(|sum| sum.is_confirmed(columns)).collect() };
    let mut found = confirmed(sparse((0..free).collect()));
    if found.is_empty() && columns.len() <= 16 {
        found = confirmed((free..columns.len()).flat_map(|third| sparse((0..free).chain([third]).collect())).collect());
    }
    if found.is_empty() { confirmed(span.express(target).into_iter().collect()) } else { found }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FIELD: Field = Field::RATIONALS;

    fn column(cell: impl Fn(i64) -> i64) -> Vec<u64> {
        (0..20).map(|n| FIELD.of(cell(n))).collect()
    }

    #[test]
    fn a_weight_that_one_row_decides_is_not_confirmed() {
        let columns = [column(|n| n), column(|n| i64::from(n == 7))];
        assert_eq!(combinations(FIELD, &columns, 0, &column(|n| 3 * n)).len(), 1);
        assert_eq!(combinations(FIELD, &columns, 0, &column(|n| if n == 7 { 5 } else { 3 * n })), []);
    }

    #[test]
    fn finds_two_columns_among_many_with_their_fractions() {
        let columns = [column(|_| 1), column(|n| n % 3), column(|n| n), column(|n| n / 5), column(|n| n * n)];
        let found = sparse_combinations(FIELD, &columns, &[0], &column(|n| n * (n - 1) / 2 + 4));
        assert_eq!(found, [Combination { weights: vec![(0, 8), (2, -1), (4, 1)], divisor: 2, field: FIELD }]);
    }
}
