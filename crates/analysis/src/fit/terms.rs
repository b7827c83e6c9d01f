//! The data that every fitter sees: numbers at integer points. In one variable the points are called keys.

use std::cell::OnceCell;

use mexlab_model::{Int, Value};
use rustc_hash::FxHashMap;

use super::field::Field;

/// Keys and "small" values stay below this, so that sums of a few of them cannot overflow.
pub const SMALL: i64 = 1 << 40;
pub const MOST_VARIABLES: usize = 4;

/// The variables that a table lacks are 0.
pub type Point = [i64; 4];

#[derive(Clone, Debug)]
pub struct Terms {
    /// The first variable, smaller in size than [`SMALL`]. If it is the only one, it ascends strictly.
    pub keys: Vec<i64>,
    /// Booleans are 0 and 1. Of fractions, these are the numerators.
    pub values: Vec<Int>,
    pub boolean: bool,
    /// How many times more rows than these a law will be tested on in all; at least 1.
    pub reach: f64,
    /// The number of variables.
    pub arity: usize,
    /// If set, the values are residues modulo this.
    pub modulus: Option<Int>,
    pub field: Field,
    /// Different, and the smallest first. Empty in one variable.
    points: Vec<Point>,
    /// Empty if all values are whole.
    pub denominators: Vec<Int>,
    small: Option<Vec<i64>>,
    residues: OnceCell<Vec<u64>>,
    rows: OnceCell<FxHashMap<Point, usize>>,
}

impl Terms {
    pub fn new(keys: Vec<i64>, values: Vec<Int>, boolean: bool, reach: f64) -> Terms {
        let small = values.iter().map(|value| value.to_i64().filter(|v| (1 - SMALL..SMALL).contains(v))).collect();
        let (modulus, points, denominators, residues, rows) = Default::default();
        let (arity, field) = (1, Field::RATIONALS);
        Terms { keys, values, boolean, reach, arity, modulus, field, points, denominators, small, residues, rows }
    }

    /// Any table, with repeated points merged. `None` if it gives one point two values, or a value has no residue.
    pub fn table(arity: usize, modulus: Option<&Int>, reach: f64, mut rows: Vec<(Point, Value)>) -> Option<Terms> {
        if arity == 1 {
            rows.sort_by_key(|(point, _)| point[0]);
        }
        let boolean = rows.iter().all(|(_, value)| matches!(value, Value::Bool(_)));
        let modulus = modulus.filter(|_| !boolean);
        let mut known = FxHashMap::default();
        let (mut points, mut values, mut denominators) = (Vec::new(), Vec::new(), Vec::new());
        for (point, value) in rows {
            let value = modulus.map_or(Some(value.clone()), |modulus| Some(value.residue(modulus)?.into()))?;
            let (above, below) = match &value {
                Value::Fraction(x) => (x.numerator(), x.denominator()),
                _ => (value.to_int()?, Int::ONE),
            };
            let row = *known.entry(point).or_insert(points.len());
            if row == points.len() {
                points.push(point);
                values.push(above.clone());
                denominators.push(below.clone());
            }
            (values[row] == above && denominators[row] == below && point.iter().all(|x| x.abs() < SMALL))
                .then_some(())?;
        }
        let plain = Terms::new(points.iter().map(|point| point[0]).collect(), values, boolean, reach);
        let field = Field::modulo(modulus);
        Some(Terms { arity, modulus: modulus.cloned(), field, ..plain }.at(points, denominators))
    }

    fn at(mut self, points: Vec<Point>, denominators: Vec<Int>) -> Terms {
        if self.arity > 1 {
            self.points = points;
        }
        if denominators.iter().any(|below| *below != Int::ONE) {
            (self.denominators, self.small) = (denominators, None);
        }
        self
    }

    /// Another table with this one's modulus and reach.
    pub fn derive(&self, arity: usize, rows: impl IntoIterator<Item = (Point, Value)>) -> Option<Terms> {
        Terms::table(arity, self.modulus.as_ref(), self.reach, rows.into_iter().collect())
    }

    /// Integers at the keys `first`, `first + 1`, ...
    pub fn list(first: i64, values: impl IntoIterator<Item = impl Into<Int>>) -> Terms {
        let values: Vec<Int> = values.into_iter().map(Into::into).collect();
        Terms::new((first..).take(values.len()).collect(), values, false, 1.0)
    }

    /// Other integers at the same points.
    pub fn with_values(&self, values: impl IntoIterator<Item = impl Into<Int>>, boolean: bool) -> Terms {
        let plain = Terms::new(self.keys.clone(), values.into_iter().map(Into::into).collect(), boolean, self.reach);
        Terms { arity: self.arity, points: self.points.clone(), ..plain }
    }

    /// The rows that pass the test.
    pub fn select(&self, keep: impl Fn(usize) -> bool) -> Terms {
        fn pick<T: Clone>(cells: &[T], rows: &[usize]) -> Vec<T> {
            rows.iter().filter_map(|&row| cells.get(row).cloned()).collect()
        }
        let rows: Vec<usize> = (0..self.len()).filter(|&row| keep(row)).collect();
        let plain = Terms::new(pick(&self.keys, &rows), pick(&self.values, &rows), self.boolean, self.reach);
        let whole = Terms { arity: self.arity, modulus: self.modulus.clone(), field: self.field, ..plain };
        whole.at(pick(&self.points, &rows), pick(&self.denominators, &rows))
    }

    pub fn point(&self, row: usize) -> Point {
        self.points.get(row).copied().unwrap_or([self.keys[row], 0, 0, 0])
    }

    pub fn find(&self, point: &Point) -> Option<usize> {
        self.rows.get_or_init(|| (0..self.len()).map(|row| (self.point(row), row)).collect()).get(point).copied()
    }

    /// The least value of something that depends on the point.
    pub fn least(&self, of: impl Fn(&Point) -> i64) -> i64 {
        (0..self.len()).map(|row| of(&self.point(row))).min().unwrap_or(0)
    }

    /// The least value of each variable.
    pub fn corner(&self) -> Point {
        std::array::from_fn(|axis| self.least(|point| point[axis]))
    }

    pub fn value(&self, row: usize) -> Value {
        match self.denominators.get(row).and_then(|below| Value::ratio(&self.values[row], below)) {
            Some(fraction) => fraction,
            None if self.boolean => (!self.values[row].is_zero()).into(),
            None => self.values[row].clone().into(),
        }
    }

    /// The value, or the small fraction whose residue it is.
    pub fn plainest(&self, row: usize) -> Value {
        let small = self.field.fraction(self.residues()[row], 12).filter(|_| self.field.is_modular());
        small.and_then(|(above, below)| Value::ratio(&above.into(), &below.into())).unwrap_or_else(|| self.value(row))
    }

    /// Whether the values are integers, and not residues in a field.
    pub fn is_exact(&self) -> bool {
        self.is_whole() && !self.field.is_modular()
    }

    pub fn is_constant(&self) -> bool {
        self.residues().windows(2).all(|pair| pair[0] == pair[1])
    }

    pub fn is_whole(&self) -> bool {
        self.denominators.is_empty()
    }

    /// Whether the values look like counts or chances, and not like the values of a game.
    pub fn is_counting(&self) -> bool {
        let bound = Int::Small(8 - 2 * self.least(|point| -point.iter().map(|x| x.abs()).max().unwrap_or(0)));
        !self.is_whole() || self.values.iter().any(|value| value.abs() > bound)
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

    /// Whether it is a sequence, and its keys have no gaps.
    pub fn is_dense(&self) -> bool {
        self.arity == 1 && self.last() - self.first() == self.len() as i64 - 1
    }

    /// The values, if each is smaller in size than [`SMALL`].
    pub fn small(&self) -> Option<&[i64]> {
        self.small.as_deref()
    }

    /// The images of the values in the field, which stand for them in tests of equality and in linear algebra.
    pub fn residues(&self) -> &[u64] {
        let field = self.field;
        self.residues.get_or_init(|| {
            let images = |numbers: &[Int]| numbers.iter().map(|n| field.of_int(n)).collect::<Vec<_>>();
            let scales = field.inverses(&images(&self.denominators)).into_iter().chain(std::iter::repeat(1));
            images(&self.values).into_iter().zip(scales).map(|(a, scale)| field.mul(a, scale)).collect()
        })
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
