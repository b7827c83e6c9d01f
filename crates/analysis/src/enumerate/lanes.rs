//! The operators of enumerated terms, applied to 64 rows at once in narrow arithmetic.

use std::array::from_fn;

use mexlab_model::law::{Binary, Expr, Unary, prime_factors};
use multiversion::multiversion;
use num_integer::Integer;

use crate::columns::valuation;
use crate::simplify::plus;

pub const LANES: usize = 64;
pub type Lanes = [i32; LANES];

/// Below this, sums cannot overflow and single-precision division is exact enough to correct.
pub const LIMIT: i32 = 1 << 22;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Op {
    Add,
    Sub,
    Mul,
    Div,
    Mod,
    Min,
    Max,
    Xor,
    And,
    Or,
    Gcd,
    Valuation,
    Plus(i8),
    Times(i8),
    DivBy(i8),
    ModBy(i8),
    AtLeast(i8),
    AtMost(i8),
    Square,
    Abs,
    Isqrt,
    BitLength,
    BitCount,
    Twos,
    LowBit,
    Factors,
    PowerOfTwo,
}

/// The least and the greatest value.
pub type Range = (i32, i32);

impl Op {
    /// Whether the operator is defined, and worth trying, on values in these ranges.
    pub fn suits(self, (least, most): Range, (right_least, right_most): Range) -> bool {
        let size = |least: i32, most: i32| i64::from(least.abs().max(most.abs()));
        match self {
            Op::Mul => size(least, most) * size(right_least, right_most) < i64::from(i32::MAX),
            Op::Square => size(least, most) < 1 << 11,
            Op::Div | Op::Mod => right_least > 0,
            Op::Valuation => right_least > 1 && least >= 0,
            Op::Xor | Op::And | Op::Or | Op::Gcd => least >= 0 && right_least >= 0,
            Op::Min | Op::Max => least < right_most && right_least < most,
            Op::AtLeast(bound) | Op::AtMost(bound) => least < i32::from(bound) && i32::from(bound) < most,
            Op::Abs => least < 0 && most > 0,
            Op::Isqrt | Op::BitLength | Op::BitCount | Op::Twos | Op::LowBit | Op::Factors => least >= 0 && most > 3,
            Op::PowerOfTwo => least >= 0 && most < 22,
            Op::Add | Op::Sub | Op::Plus(_) | Op::Times(_) | Op::DivBy(_) | Op::ModBy(_) => true,
        }
    }

    /// The units of work for one application.
    pub fn work(self) -> usize {
        match self {
            Op::Factors => 4_000,
            Op::Gcd => 1_200,
            Op::Valuation | Op::Isqrt => 300,
            _ => 45,
        }
    }

    /// An operator of one operand ignores `b`.
    pub fn expr(self, a: Expr, b: impl FnOnce() -> Expr) -> Expr {
        match self {
            Op::Add => a + b(),
            Op::Sub => a - b(),
            Op::Mul => a * b(),
            Op::Div => a / b(),
            Op::Mod => a % b(),
            Op::Min => a.binary(Binary::Min, b()),
            Op::Max => a.binary(Binary::Max, b()),
            Op::Xor => a ^ b(),
            Op::And => a & b(),
            Op::Or => a | b(),
            Op::Gcd => a.binary(Binary::Gcd, b()),
            Op::Valuation => a.binary(Binary::Valuation, b()),
            Op::Plus(c) => plus(a, c.into()),
            Op::Times(c) => Expr::int(c.into()) * a,
            Op::DivBy(c) => a / i64::from(c),
            Op::ModBy(c) => a % i64::from(c),
            Op::AtLeast(c) => a.binary(Binary::Max, i64::from(c)),
            Op::AtMost(c) => a.binary(Binary::Min, i64::from(c)),
            Op::Square => a.binary(Binary::Pow, 2),
            Op::Abs => a.unary(Unary::Abs),
            Op::Isqrt => a.unary(Unary::Isqrt),
            Op::BitLength => a.unary(Unary::BitLength),
            Op::BitCount => a.unary(Unary::BitCount),
            Op::Twos => a.binary(Binary::Valuation, 2),
            Op::LowBit => a.clone() & -a,
            Op::Factors => a.unary(Unary::PrimeFactors).unary(Unary::Len),
            Op::PowerOfTwo => Expr::int(2).binary(Binary::Pow, a),
        }
    }
}

/// `(a // b, a % b)` for `b > 0` and both within [`LIMIT`], in operations that vectorise.
#[inline(always)]
pub fn divide(a: i32, b: i32) -> (i32, i32) {
    // Adding 1.5 * 2^23 leaves the nearest integer in the low bits of a float.
    const SHIFT: f32 = 12_582_912.0;
    let nearest = (a as f32 / b as f32 + SHIFT).to_bits().wrapping_sub(SHIFT.to_bits()) as i32;
    let rest = a - nearest * b;
    if rest < 0 { (nearest - 1, rest + b) } else { (nearest, rest) }
}

#[inline(always)]
fn fill(out: &mut Lanes, a: &Lanes, b: &Lanes, f: impl Fn(i32, i32) -> i32) {
    for lane in 0..LANES {
        out[lane] = f(a[lane], b[lane]);
    }
}

/// The operands must be within [`LIMIT`], and such that the operator [`Op::suits`] them.
#[multiversion(targets("x86_64+avx2+popcnt"))]
pub fn apply(op: Op, a: &Lanes, b: &Lanes, out: &mut Lanes) -> Range {
    let bit_length = |x: i32| (((x as f32).to_bits() >> 23) as i32 - 126).max(0);
    match op {
        Op::Add => fill(out, a, b, |x, y| x + y),
        Op::Sub => fill(out, a, b, |x, y| x - y),
        Op::Mul => fill(out, a, b, |x, y| x * y),
        Op::Div => fill(out, a, b, |x, y| divide(x, y).0),
        Op::Mod => fill(out, a, b, |x, y| divide(x, y).1),
        Op::Min => fill(out, a, b, i32::min),
        Op::Max => fill(out, a, b, i32::max),
        Op::Xor => fill(out, a, b, |x, y| x ^ y),
        Op::And => fill(out, a, b, |x, y| x & y),
        Op::Or => fill(out, a, b, |x, y| x | y),
        Op::Gcd => fill(out, a, b, |x, y| x.gcd(&y)),
        Op::Valuation => fill(out, a, b, |x, y| valuation(x.into(), y.into()) as i32),
        Op::Plus(c) => fill(out, a, b, |x, _| x + i32::from(c)),
        Op::Times(c) => fill(out, a, b, |x, _| x * i32::from(c)),
        Op::DivBy(c) => fill(out, a, b, |x, _| divide(x, c.into()).0),
        Op::ModBy(c) => fill(out, a, b, |x, _| divide(x, c.into()).1),
        Op::AtLeast(c) => fill(out, a, b, |x, _| x.max(c.into())),
        Op::AtMost(c) => fill(out, a, b, |x, _| x.min(c.into())),
        Op::Square => fill(out, a, b, |x, _| x * x),
        Op::Abs => fill(out, a, b, |x, _| x.abs()),
        Op::Isqrt => fill(out, a, b, |x, _| f64::from(x).sqrt() as i32),
        Op::BitLength => fill(out, a, b, |x, _| bit_length(x)),
        Op::BitCount => fill(out, a, b, |x, _| x.count_ones() as i32),
        Op::Twos => fill(out, a, b, |x, _| (bit_length(x & -x) - 1).max(0)),
        Op::LowBit => fill(out, a, b, |x, _| x & -x),
        Op::Factors => fill(out, a, b, |x, _| prime_factors(x as u64).len() as i32),
        Op::PowerOfTwo => fill(out, a, b, |x, _| 1 << x),
    }
    range(out)
}

#[inline(always)]
pub fn range(values: &Lanes) -> Range {
    (values.iter().fold(i32::MAX, |m, &x| m.min(x)), values.iter().fold(i32::MIN, |m, &x| m.max(x)))
}

/// Two sets of random weights, each summing to zero.
const WEIGHTS: [Lanes; 2] = {
    let mut weights = [[0i32; LANES]; 2];
    let mut state: u64 = 1;
    let mut index = 0;
    while index < 2 * (LANES - 1) {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        let (set, weight) = (index % 2, (state >> 32) as i32);
        weights[set][index / 2] = weight;
        weights[set][LANES - 1] = weights[set][LANES - 1].wrapping_sub(weight);
        index += 1;
    }
    weights
};

/// A hash that ignores an added constant, and for which the shape of a sum is the sum of the shapes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shape([i32; 2]);

impl Shape {
    /// The shape of `self + times * other`.
    pub fn plus(self, times: i32, other: Shape) -> Shape {
        Shape(from_fn(|i| self.0[i].wrapping_add(times.wrapping_mul(other.0[i]))))
    }
}

#[multiversion(targets("x86_64+avx2+popcnt"))]
pub fn shape(values: &Lanes) -> Shape {
    let (mut first, mut second) = (0i32, 0i32);
    for lane in 0..LANES {
        first = first.wrapping_add(values[lane].wrapping_mul(WEIGHTS[0][lane]));
        second = second.wrapping_add(values[lane].wrapping_mul(WEIGHTS[1][lane]));
    }
    Shape([first, second])
}

#[inline(always)]
fn pack(a: &Lanes, b: &Lanes, test: impl Fn(i32, i32) -> bool) -> u64 {
    let (mut low, mut high) = (0u32, 0u32);
    for lane in 0..32 {
        low |= if test(a[lane], b[lane]) { 1 << lane } else { 0 };
        high |= if test(a[lane + 32], b[lane + 32]) { 1 << lane } else { 0 };
    }
    u64::from(low) | u64::from(high) << 32
}

/// The lanes in which `a < b`, and those in which `a = b`.
#[multiversion(targets("x86_64+avx2+popcnt"))]
pub fn compare(a: &Lanes, b: &Lanes) -> (u64, u64) {
    (pack(a, b, |x, y| x < y), pack(a, b, |x, y| x == y))
}

#[multiversion(targets("x86_64+avx2+popcnt"))]
pub fn odd(a: &Lanes) -> u64 {
    pack(a, a, |x, _| x & 1 == 1)
}

/// The range of the values in the lanes where `flags` is 0, and that where it is not.
#[multiversion(targets("x86_64+avx2+popcnt"))]
pub fn ranges_by_flag(values: &Lanes, flags: &Lanes) -> [Range; 2] {
    let (mut off, mut on) = ((i32::MAX, i32::MIN), (i32::MAX, i32::MIN));
    for lane in 0..LANES {
        let (x, is_on) = (values[lane], flags[lane] != 0);
        off = (off.0.min(if is_on { i32::MAX } else { x }), off.1.max(if is_on { i32::MIN } else { x }));
        on = (on.0.min(if is_on { x } else { i32::MAX }), on.1.max(if is_on { x } else { i32::MIN }));
    }
    [off, on]
}

/// The cells at these rows, which repeat if there are too few. They must fit.
pub fn gather(cells: &[i64], rows: &[usize], first: usize) -> Lanes {
    from_fn(|lane| cells[rows[(first + lane) % rows.len()]] as i32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn narrow_division_is_pythons() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..200_000 {
            let most = 1 << random.u32(1..=22);
            let (a, b) = (random.i32(1 - LIMIT..LIMIT), random.i32(1..most));
            for a in [a, a / b * b, (a / b * b - 1).max(1 - LIMIT)] {
                assert_eq!(divide(a, b), (a.div_euclid(b), a.rem_euclid(b)), "{a} by {b}");
            }
        }
    }
}
