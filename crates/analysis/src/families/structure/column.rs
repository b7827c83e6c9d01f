//! Formulas of one or two items, evaluated on whole columns.
//!
//! The search works in wrapping 32-bit integers. That is safe because every law that it proposes
//! is then tested in exact arithmetic.

use std::borrow::Cow;

use mexlab_model::law::{Binary, Expr, Unary};

/// The names that a formula of the grammar may use: two items, and a value that is fixed for the row.
pub const A: &str = "$a";
pub const B: &str = "$b";
pub const K: &str = "$k";

pub fn a() -> Expr {
    Expr::var(A)
}

pub fn b() -> Expr {
    Expr::var(B)
}

pub fn k() -> Expr {
    Expr::var(K)
}

/// The values of those names. One that the formula does not use may be empty.
#[derive(Clone, Copy, Default)]
pub struct Columns<'a> {
    pub a: &'a [i32],
    pub b: &'a [i32],
    pub k: &'a [i32],
}

enum Operand<'a> {
    Constant(i32),
    Column(Cow<'a, [i32]>),
}

impl<'a> Columns<'a> {
    /// `None` if the formula is undefined anywhere.
    pub fn evaluate(self, formula: &Expr) -> Option<Vec<i32>> {
        Some(match self.operand(formula)? {
            Operand::Constant(n) => vec![n; self.a.len()],
            Operand::Column(values) => values.into_owned(),
        })
    }

    fn operand(self, formula: &Expr) -> Option<Operand<'a>> {
        Some(match formula {
            Expr::Int(n) => Operand::Constant(n.to_i64()?.try_into().ok()?),
            Expr::Char(c) => Operand::Constant(*c as i32),
            Expr::Var(name) => Operand::Column(Cow::Borrowed(match &**name {
                A => self.a,
                B => self.b,
                _ => self.k,
            })),
            Expr::Unary(Unary::Len, factors) => match &**factors {
                Expr::Unary(Unary::PrimeFactors, n) => self.operand(n)?.map(count_prime_factors),
                _ => return None,
            },
            Expr::Unary(op, inner) => {
                let inner = self.operand(inner)?;
                match op {
                    Unary::Neg => inner.map(i32::wrapping_neg),
                    Unary::Not => inner.map(|n| i32::from(n == 0)),
                    Unary::Abs => inner.map(i32::wrapping_abs),
                    Unary::BitLength => inner.map(bit_length),
                    Unary::BitCount => inner.map(|n| n.unsigned_abs().count_ones() as i32),
                    Unary::IsPrime => inner.map(|n| i32::from(count_prime_factors(n) == 1)),
                    _ => return None,
                }
            }
            Expr::Binary(op, left, right) => combine(*op, self.operand(left)?, self.operand(right)?)?,
            _ => return None,
        })
    }
}

impl<'a> Operand<'a> {
    fn map(self, f: impl Fn(i32) -> i32) -> Operand<'a> {
        match self {
            Operand::Constant(n) => Operand::Constant(f(n)),
            Operand::Column(values) => Operand::Column(values.iter().map(|&n| f(n)).collect()),
        }
    }

    fn zip(self, right: Operand<'a>, f: impl Fn(i32, i32) -> i32) -> Operand<'a> {
        match (self, right) {
            (left, Operand::Constant(y)) => left.map(|x| f(x, y)),
            (Operand::Constant(x), right) => right.map(|y| f(x, y)),
            (Operand::Column(xs), Operand::Column(ys)) => {
                Operand::Column(xs.iter().zip(ys.iter()).map(|(&x, &y)| f(x, y)).collect())
            }
        }
    }

    fn is_positive(&self) -> bool {
        match self {
            Operand::Constant(n) => *n > 0,
            Operand::Column(values) => values.iter().all(|&n| n > 0),
        }
    }
}

fn combine<'a>(op: Binary, left: Operand<'a>, right: Operand<'a>) -> Option<Operand<'a>> {
    Some(match (op, &right) {
        (Binary::Mod, &Operand::Constant(m @ (2 | 4))) => left.map(|x| x & (m - 1)),
        (Binary::Mod, Operand::Constant(3)) => left.map(|x| x.rem_euclid(3)),
        (Binary::FloorDiv, Operand::Constant(2)) => left.map(|x| x >> 1),
        (Binary::Valuation, Operand::Constant(2)) => left.map(|x| (x.trailing_zeros() % 32) as i32),
        (Binary::Mod, _) if right.is_positive() => left.zip(right, i32::rem_euclid),
        (Binary::FloorDiv, _) if right.is_positive() => left.zip(right, i32::div_euclid),
        (Binary::Add, _) => left.zip(right, i32::wrapping_add),
        (Binary::Sub, _) => left.zip(right, i32::wrapping_sub),
        (Binary::Mul, _) => left.zip(right, i32::wrapping_mul),
        (Binary::BitXor, _) => left.zip(right, |x, y| x ^ y),
        (Binary::BitAnd | Binary::And, _) => left.zip(right, |x, y| x & y),
        (Binary::BitOr | Binary::Or, _) => left.zip(right, |x, y| x | y),
        (Binary::Min, _) => left.zip(right, i32::min),
        (Binary::Max, _) => left.zip(right, i32::max),
        (Binary::Eq, _) => left.zip(right, |x, y| i32::from(x == y)),
        (Binary::Ne, _) => left.zip(right, |x, y| i32::from(x != y)),
        (Binary::Lt, _) => left.zip(right, |x, y| i32::from(x < y)),
        (Binary::Le, _) => left.zip(right, |x, y| i32::from(x <= y)),
        (Binary::Gt, _) => left.zip(right, |x, y| i32::from(x > y)),
        (Binary::Ge, _) => left.zip(right, |x, y| i32::from(x >= y)),
        _ => return None,
    })
}

pub fn bit_length(n: i32) -> i32 {
    (i32::BITS - n.unsigned_abs().leading_zeros()) as i32
}

fn count_prime_factors(mut n: i32) -> i32 {
    let (mut count, mut p) = (0, 2);
    while p <= n / p {
        if n % p == 0 {
            (n, count) = (n / p, count + 1);
        } else {
            p += 1;
        }
    }
    count + i32::from(n > 1)
}

/// A list of integers for each row, end to end.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Ragged {
    pub items: Vec<i32>,
    pub ends: Vec<u32>,
}

impl Ragged {
    /// `fill` appends the items of one row.
    pub fn build<T>(rows: impl IntoIterator<Item = T>, mut fill: impl FnMut(T, &mut Vec<i32>)) -> Ragged {
        let mut items = Vec::with_capacity(2048);
        let mut end_row = |row| {
            fill(row, &mut items);
            items.len() as u32
        };
        let ends = rows.into_iter().map(&mut end_row).collect();
        Ragged { items, ends }
    }

    pub fn rows(&self) -> impl Iterator<Item = &[i32]> {
        self.cut(&self.items)
    }

    /// Another column with a value for each item, cut into the same rows.
    pub fn cut<'a>(&'a self, column: &'a [i32]) -> impl Iterator<Item = &'a [i32]> {
        let mut start = 0;
        self.ends.iter().map(move |&end| &column[std::mem::replace(&mut start, end as usize)..end as usize])
    }

    /// Each row's value, once for each of its items.
    pub fn spread(&self, values: &[i32]) -> Vec<i32> {
        let mut spread = Vec::with_capacity(self.items.len());
        self.ends.iter().zip(values).for_each(|(&end, &value)| spread.resize(end as usize, value));
        spread
    }
}
