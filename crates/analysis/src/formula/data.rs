//! Columns of machine integers, and the value of an expression on many of their rows at once.

use std::sync::Arc;

use fastrand::Rng;
use mexlab_model::law::{Binary, Expr, Name, Type, Unary, is_prime, prime_factors};
use num_integer::Integer;
use rustc_hash::FxHashMap;

use crate::problem::Problem;
use crate::work::Work;

/// Stands for a value that is undefined, or does not fit in 64 bits.
pub const UNDEFINED: i64 = i64::MIN;

/// Rows with larger cells are checked, but kept out of samples, whose arithmetic is narrow.
const LARGEST_SAMPLED: i64 = 1 << 21;
/// If there are enough rows below this, samples keep to them, so that products stay narrow too.
const COMFORTABLE: i64 = 1 << 10;

/// A problem whose columns are all machine integers or booleans.
#[derive(Clone, Debug)]
pub struct Data {
    pub names: Vec<Name>,
    pub columns: Vec<Arc<[i64]>>,
    pub booleans: Vec<bool>,
    /// So many of the columns are inputs, and the rest hints.
    pub inputs: usize,
    pub target: Arc<[i64]>,
    pub is_boolean: bool,
}

impl Data {
    /// Hints of other types are left out.
    pub fn of(problem: &Problem) -> Option<Data> {
        problem.inputs.iter().all(|input| input.small().is_some()).then_some(())?;
        let variables = problem.variables().filter(|variable| variable.small().is_some());
        Some(Data {
            names: variables.clone().map(|variable| variable.name.clone()).collect(),
            columns: variables.clone().filter_map(|variable| variable.small().cloned()).collect(),
            booleans: variables.map(|variable| variable.kind == Type::Bool).collect(),
            inputs: problem.inputs.len(),
            target: problem.target.small()?.clone(),
            is_boolean: problem.target.kind == Type::Bool,
        })
    }

    pub fn all_rows(&self) -> Vec<usize> {
        (0..self.target.len()).collect()
    }

    pub fn var(&self, column: usize) -> Expr {
        Expr::Var(self.names[column].clone())
    }

    pub fn constant(&self, value: i64) -> Expr {
        if self.is_boolean { Expr::Bool(value != 0) } else { Expr::int(value) }
    }

    /// The inputs of one row.
    pub fn point(&self, row: usize) -> Vec<i64> {
        self.columns[..self.inputs].iter().map(|column| column[row]).collect()
    }

    /// The bits that it takes to list the target on these rows.
    pub fn information(&self, rows: &[usize]) -> f64 {
        let mut counts: FxHashMap<i64, usize> = FxHashMap::default();
        rows.iter().for_each(|&row| *counts.entry(self.target[row]).or_default() += 1);
        counts.values().map(|&count| count as f64 * (rows.len() as f64 / count as f64).log2()).sum()
    }

    /// Up to `count` of the rows, such that any long prefix is a fair sample too: it mixes the rows
    /// in `focus`, the smallest rows, every value of the target, and neighbours that differ.
    pub fn sample(&self, rows: &[usize], focus: &[usize], count: usize) -> Vec<usize> {
        let mut random = Rng::with_seed(4);
        let is_within = |row: usize, bound: i64| self.columns.iter().all(|c| (-bound..bound).contains(&c[row]));
        let is_narrow = |row: &usize| {
            is_within(*row, LARGEST_SAMPLED) && (-LARGEST_SAMPLED..LARGEST_SAMPLED).contains(&self.target[*row])
        };
        let mut narrow: Vec<usize> =
            rows.iter().copied().filter(|row| is_within(*row, COMFORTABLE) && is_narrow(row)).collect();
        if narrow.len() < 512 {
            narrow = rows.iter().copied().filter(is_narrow).collect();
        }
        let mut classes: Vec<Vec<usize>> = Vec::new();
        let mut index = FxHashMap::default();
        for &row in &narrow {
            let class = *index.entry(self.target[row]).or_insert(classes.len());
            classes.resize(classes.len().max(class + 1), Vec::new());
            classes[class].push(row);
        }
        let differs = |pair: &&[usize]| self.target[pair[0]] != self.target[pair[1]];
        let edges: Vec<usize> = narrow.windows(2).filter(differs).flatten().copied().collect();

        let mut taken = vec![false; self.target.len()];
        let mut sample = Vec::new();
        let mut focus = focus.iter().rev().copied().filter(is_narrow);
        let mut any = |rows: &[usize]| (!rows.is_empty()).then(|| rows[random.usize(..rows.len())]);
        let count = count.min(narrow.len());
        for turn in 0..count * 3 {
            let row = match turn % 8 {
                0 => focus.next().or_else(|| any(&narrow)),
                1 => any(&narrow[..narrow.len().min(8 + turn * 2)]),
                2 => any(&edges),
                3 => any(&narrow),
                _ => any(&classes[(turn / 8 * 4 + turn % 8) * 7919 % classes.len()]),
            };
            sample.extend(row.filter(|&row| !std::mem::replace(&mut taken[row], true)));
        }
        sample.extend(narrow.into_iter().filter(|&row| !taken[row]).take(count));
        sample.truncate(count);
        sample
    }

    /// The first of these rows, at most `most`, on which the expression is not the target.
    pub fn mistakes(&self, expr: &Expr, rows: &[usize], most: usize, work: &mut Work) -> Vec<usize> {
        let mut wrong = Vec::new();
        let (mut rest, mut length) = (rows, 64);
        while !rest.is_empty() && wrong.len() < most {
            let (chunk, later) = rest.split_at(length.min(rest.len()));
            let values = self.eval(expr, chunk, work);
            wrong.extend(
                chunk.iter().zip(values).filter(|&(&row, value)| self.target[row] != value).map(|(row, _)| row),
            );
            (rest, length) = (later, (length * 2).min(2048));
        }
        wrong.truncate(most);
        wrong
    }

    pub fn eval(&self, expr: &Expr, rows: &[usize], work: &mut Work) -> Vec<i64> {
        work.spend(60 + rows.len() * 2);
        match expr {
            Expr::Int(n) => vec![n.to_i64().unwrap_or(UNDEFINED); rows.len()],
            Expr::Bool(b) => vec![i64::from(*b); rows.len()],
            Expr::Var(name) => match self.names.iter().position(|own| own == name) {
                Some(column) => rows.iter().map(|&row| self.columns[column][row]).collect(),
                None => vec![UNDEFINED; rows.len()],
            },
            Expr::Unary(Unary::Len, of) if let Expr::Unary(Unary::PrimeFactors, n) = &**of => {
                work.spend(rows.len() * 60);
                map(self.eval(n, rows, work), |n| Some(prime_factors(n.max(0) as u64).len() as i64))
            }
            Expr::Unary(op, a) => unary(*op, self.eval(a, rows, work)),
            Expr::Binary(Binary::Index, table, index) if let Expr::Table(items) = &**table => {
                map(self.eval(index, rows, work), |index| items.get(usize::try_from(index).ok()?)?.to_i64())
            }
            Expr::Binary(op, a, b) => {
                let is_slow = matches!(op, Binary::FloorDiv | Binary::Mod | Binary::Valuation);
                work.spend(rows.len() * if *op == Binary::Gcd { 25 } else { 3 * usize::from(is_slow) });
                binary(*op, self.eval(a, rows, work), &self.eval(b, rows, work))
            }
            Expr::If(condition, then, otherwise) => {
                let [condition, then, otherwise] = [condition, then, otherwise].map(|e| self.eval(e, rows, work));
                let choose = |i: usize| match condition[i] {
                    UNDEFINED => UNDEFINED,
                    0 => otherwise[i],
                    _ => then[i],
                };
                (0..rows.len()).map(choose).collect()
            }
            _ => vec![UNDEFINED; rows.len()],
        }
    }
}

fn map(mut values: Vec<i64>, f: impl Fn(i64) -> Option<i64>) -> Vec<i64> {
    values.iter_mut().filter(|value| **value != UNDEFINED).for_each(|value| *value = f(*value).unwrap_or(UNDEFINED));
    values
}

fn zip(mut left: Vec<i64>, right: &[i64], f: impl Fn(i64, i64) -> Option<i64>) -> Vec<i64> {
    for (a, &b) in left.iter_mut().zip(right) {
        *a = if *a == UNDEFINED || b == UNDEFINED { UNDEFINED } else { f(*a, b).unwrap_or(UNDEFINED) };
    }
    left
}

fn unary(op: Unary, a: Vec<i64>) -> Vec<i64> {
    match op {
        Unary::Neg => map(a, |x| Some(-x)),
        Unary::Not => map(a, |x| Some(i64::from(x == 0))),
        Unary::Abs => map(a, |x| Some(x.abs())),
        Unary::Isqrt => map(a, i64::checked_isqrt),
        Unary::BitLength => map(a, |x| Some(i64::from(64 - x.abs().leading_zeros()))),
        Unary::BitCount => map(a, |x| Some(i64::from(x.abs().count_ones()))),
        Unary::IsPrime => map(a, |x| Some(i64::from(x > 1 && is_prime(x as u64)))),
        _ => map(a, |_| None),
    }
}

fn binary(op: Binary, mut a: Vec<i64>, b: &[i64]) -> Vec<i64> {
    match op {
        Binary::Add => zip(a, b, i64::checked_add),
        Binary::Sub => zip(a, b, i64::checked_sub),
        Binary::Mul => zip(a, b, i64::checked_mul),
        Binary::FloorDiv => zip(a, b, |x, y| (y != 0).then(|| Integer::div_floor(&x, &y))),
        Binary::Mod => zip(a, b, |x, y| (y != 0).then(|| x.mod_floor(&y))),
        Binary::Pow => zip(a, b, |x, y| x.checked_pow(u32::try_from(y).ok()?)),
        Binary::BitAnd => zip(a, b, |x, y| Some(x & y)),
        Binary::BitOr => zip(a, b, |x, y| Some(x | y)),
        Binary::BitXor => zip(a, b, |x, y| Some(x ^ y)),
        Binary::Min => zip(a, b, |x, y| Some(x.min(y))),
        Binary::Max => zip(a, b, |x, y| Some(x.max(y))),
        Binary::Gcd => zip(a, b, |x, y| Some(x.gcd(&y))),
        Binary::Valuation => zip(a, b, |x, y| (y > 1).then(|| valuation(x, y))),
        Binary::Eq => zip(a, b, |x, y| Some(i64::from(x == y))),
        Binary::Ne => zip(a, b, |x, y| Some(i64::from(x != y))),
        Binary::Lt => zip(a, b, |x, y| Some(i64::from(x < y))),
        Binary::Le => zip(a, b, |x, y| Some(i64::from(x <= y))),
        Binary::Gt => zip(a, b, |x, y| Some(i64::from(x > y))),
        Binary::Ge => zip(a, b, |x, y| Some(i64::from(x >= y))),
        Binary::And | Binary::Or => {
            for (x, &y) in a.iter_mut().zip(b).filter(|(x, _)| **x != UNDEFINED) {
                let deciding = if (*x != 0) == (op == Binary::Or) { *x } else { y };
                *x = if deciding == UNDEFINED { UNDEFINED } else { i64::from(deciding != 0) };
            }
            a
        }
        _ => map(a, |_| None),
    }
}

pub fn valuation(mut n: i64, base: i64) -> i64 {
    let mut count = 0;
    while n != 0 && n % base == 0 {
        (n, count) = (n / base, count + 1);
    }
    count
}

/// Finds a row by its inputs.
pub struct Grid(FxHashMap<u64, usize>);

impl Grid {
    pub fn new(data: &Data, rows: &[usize], work: &mut Work) -> Grid {
        work.spend(rows.len() * (12 + 2 * data.inputs));
        let key = |row: usize| fingerprint(data.columns[..data.inputs].iter().map(|column| column[row]));
        Grid(rows.iter().map(|&row| (key(row), row)).collect())
    }

    pub fn find(&self, point: &[i64]) -> Option<usize> {
        self.0.get(&fingerprint(point.iter().copied())).copied()
    }
}

/// A hash wide enough to stand for the list. A collision only spoils a candidate, which is then tested.
pub fn fingerprint(values: impl IntoIterator<Item = i64>) -> u64 {
    let mix = |hash: u64, value: i64| (hash.rotate_left(29) ^ value as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    values.into_iter().fold(0x243f_6a88_85a3_08d3, mix)
}
