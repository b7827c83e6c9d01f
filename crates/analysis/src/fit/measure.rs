//! Things to measure about an integer: its digits in a base, its Fibonacci digits, its roots and its prime factors.

use std::iter::successors;
use std::sync::LazyLock;

use mexlab_model::law::{Binary, Driver, Expr, Fold, Function, Loop, Source, Unary, is_prime, prime_factors};

use super::phrase::{N, equals, function, n, plus};
use super::search::Search;
use crate::draft::Draft;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Range {
    /// True or false.
    Flag,
    /// Below the base.
    Digit,
    /// Small, but without a bound.
    Count,
    /// Up to about the number itself, or more.
    Size,
}

/// `value` and `expr` agree on every number from 0 up, given the same base.
struct Notion {
    range: Range,
    bits: f64,
    bases: &'static [i64],
    value: fn(i64, i64) -> i64,
    expr: fn(Expr, i64, &mut Draft) -> Expr,
}

/// A notion, taken of `n + shift`.
#[derive(Clone, Copy)]
pub struct Measure {
    notion: &'static Notion,
    pub base: i64,
    shift: i64,
    pub bits: f64,
}

impl Measure {
    /// The cheapest measures that suit the table: as many as a third of the work pays for at `units` each.
    pub fn affordable(search: &Search, units: usize) -> Vec<Measure> {
        static ALL: LazyLock<Vec<Measure>> = LazyLock::new(Measure::all);
        let count = (search.work.left() / 3 / units as u64).clamp(24, 10_000) as usize;
        let suits = |measure: &&Measure| search.terms.first() + measure.shift.min(0) >= 0 && search.wants(measure.bits);
        ALL.iter().filter(suits).take(count).copied().collect()
    }

    fn all() -> Vec<Measure> {
        let mut all = Vec::new();
        for notion in DIGITS.iter().chain(BITS).chain(FIBONACCI).chain(ROOTS).chain(FACTORS) {
            for &base in notion.bases {
                let base_bits = match base {
                    _ if notion.bases.len() == 1 => 0.0,
                    2 => 0.0,
                    3 | 10 => 2.0,
                    4 | 5 => 3.5,
                    _ => 5.5,
                };
                for (shift, shift_bits) in [(0, 0.0), (1, 2.0), (-1, 2.5), (2, 5.0)] {
                    all.push(Measure { notion, base, shift, bits: notion.bits + base_bits + shift_bits });
                }
            }
        }
        all.retain(|measure| measure.bits <= 13.0);
        all.sort_by(|a, b| a.bits.total_cmp(&b.bits));
        all
    }

    pub fn range(&self) -> Range {
        self.notion.range
    }

    pub fn is_unshifted(&self) -> bool {
        self.shift == 0
    }

    pub fn value(&self, key: i64) -> i64 {
        (self.notion.value)(key + self.shift, self.base)
    }

    pub fn expr(&self, draft: &mut Draft) -> Expr {
        (self.notion.expr)(plus(n(), self.shift), self.base, draft)
    }
}

const ANY: &[i64] = &[2, 3, 4, 5, 6, 7, 8, 9, 10, 16];
const ABOVE_TWO: &[i64] = &[3, 4, 5, 6, 7, 8, 9, 10, 16];
const COMMON: &[i64] = &[2, 3, 4, 10];
const COMMON_ABOVE_TWO: &[i64] = &[3, 4, 10];
const NONE: &[i64] = &[2];

const fn notion(
    range: Range,
    bits: f64,
    bases: &'static [i64],
    value: fn(i64, i64) -> i64,
    expr: fn(Expr, i64, &mut Draft) -> Expr,
) -> Notion {
    Notion { range, bits, bases, value, expr }
}

use Range::{Count, Digit, Flag, Size};

#[rustfmt::skip]
const DIGITS: &[Notion] = &[
    notion(Count, 4.0, ANY, |x, b| valuation(x, b).into(), |x, b, _| x.binary(Binary::Valuation, b)),
    notion(Count, 4.0, ANY, |x, b| digits(x, b).sum(), |x, b, _| digit_sum(x, b)),
    notion(Count, 4.0, ANY, |x, b| digits(x, b).count() as i64, |x, b, _| length(x, b)),
    notion(Size, 4.5, ANY, stripped, stripped_expr),
    notion(Size, 5.0, NONE, |x, _| x & -x, |x, _, _| x.clone() & -x),
    notion(Size, 5.5, ABOVE_TWO, |x, b| b.pow(valuation(x, b)), |x, b, _| power(b, x.binary(Binary::Valuation, b))),
    notion(Size, 5.0, ANY, |x, b| b.pow(digits(x, b).count() as u32), |x, b, _| power(b, length(x, b))),
    notion(Digit, 5.0, ABOVE_TWO, |x, b| stripped(x, b) % b, |x, b, draft| stripped_expr(x, b, draft) % b),
    notion(Digit, 5.0, ABOVE_TWO, |x, b| digits(x, b).last().unwrap_or(0),
        |x, b, _| digit_list(x, b).slice(Some(Expr::int(-1)), None, 1).fold(Fold::Sum)),
    notion(Digit, 7.0, COMMON_ABOVE_TWO, |x, b| digits(x, b).max().unwrap_or(0), |x, b, _| digit_list(x, b).fold(Fold::Max)),
    notion(Digit, 7.0, COMMON_ABOVE_TWO, |x, b| digits(x, b).min().unwrap_or(0), |x, b, _| digit_list(x, b).fold(Fold::Min)),
    notion(Count, 6.0, COMMON, count_digit::<0>, |x, b, _| digit_list(x, b).binary(Binary::Count, 0)),
    notion(Count, 6.0, COMMON_ABOVE_TWO, count_digit::<1>, |x, b, _| digit_list(x, b).binary(Binary::Count, 1)),
    notion(Count, 6.5, COMMON_ABOVE_TWO, count_digit::<2>, |x, b, _| digit_list(x, b).binary(Binary::Count, 2)),
    notion(Count, 6.5, &[3], |x, b| digits(x, b).take_while(|&d| d != 2).count() as i64, |x, b, _| digit_list(x, b).binary(Binary::Find, 2)),
    notion(Count, 8.0, NONE, |x, _| successors(Some(x), |y| Some(y & (y >> 1))).take_while(|&y| y > 0).count() as i64,
        |x, _, _| run().fold(Fold::Sum).each(Source::Items("run".into(), digit_list(x, 2).unary(Unary::Runs)), None).fold(Fold::Max)),
    notion(Size, 6.5, COMMON_ABOVE_TWO, |x, b| digits(x, b).product(), |x, b, _| digit_list(x, b).fold(Fold::Product)),
    notion(Size, 6.0, ANY, reversed, reversed_expr),
    notion(Size, 5.0, &[5, 6, 7, 8, 9], |x, b| (0..).zip(digits(x, b)).map(|(i, d)| d * 10i64.pow(i)).sum(), written_expr),
    notion(Flag, 7.0, COMMON, |x, b| (reversed(x, b) == x).into(), |x, b, draft| equals(reversed_expr(x.clone(), b, draft), x)),
    notion(Flag, 5.0, ABOVE_TWO, |x, b| (stripped(x, b) == 1).into(), |x, b, _| equals(digit_sum(x, b), 1)),
    notion(Size, 7.0, COMMON, |x, b| digits(x, b).enumerate().map(|(i, d)| if i % 2 == 0 { d } else { -d }).sum(),
        |x, b, _| every_other(&x, b, 0) - every_other(&x, b, 1)),
];

#[rustfmt::skip]
const BITS: &[Notion] = &[
    notion(Flag, 3.0, NONE, |x, _| (x & (x - 1) == 0).into(), |x, _, _| is_power_of_two(x)),
    notion(Size, 6.0, NONE, |x, _| x ^ (x >> 1), |x, _, _| x.clone() ^ (x >> 1)),
    notion(Size, 7.5, NONE, |x, _| x | (2 * x), |x, _, _| x.clone() | (Expr::int(2) * x)),
    notion(Size, 7.5, NONE, |x, _| x ^ (2 * x), |x, _, _| x.clone() ^ (Expr::int(2) * x)),
    notion(Count, 6.5, NONE, |x, _| (x ^ (x >> 1)).count_ones().into(), |x, _, _| (x.clone() ^ (x >> 1)).unary(Unary::BitCount)),
    notion(Count, 6.5, NONE, |x, _| (x & (x >> 1)).count_ones().into(), |x, _, _| (x.clone() & (x >> 1)).unary(Unary::BitCount)),
    notion(Flag, 6.5, NONE, |x, _| (stripped(x, 2) % 4 == 1).into(), |x, _, draft| equals(stripped_expr(x, 2, draft) % 4, 1)),
    notion(Count, 7.0, &[2, 3], |x, bits| (x << bits) >> digits(x, 2).count(), |x, bits, _| (Expr::int(1 << bits) * x.clone()) >> length(x, 2)),
];

#[rustfmt::skip]
const FIBONACCI: &[Notion] = &[
    notion(Size, 5.5, NONE, |x, _| zeckendorf(x).last().map_or(0, |(_, f)| f), |x, _, _| x.unary(Unary::Zeckendorf).fold(Fold::Min)),
    notion(Size, 6.5, NONE, |x, _| zeckendorf(x).next().map_or(0, |(_, f)| f), |x, _, _| x.unary(Unary::Zeckendorf).fold(Fold::Max)),
    notion(Size, 7.5, NONE, |x, _| zeckendorf(x).map(|(place, _)| 1 << (place - 1)).sum(), |x, _, draft| {
        let bit = Expr::int(1) << (fibonacci_length(Expr::var("f"), draft) - 1);
        bit.each(Source::Items("f".into(), x.unary(Unary::Zeckendorf)), None).fold(Fold::Sum)
    }),
    notion(Count, 5.0, NONE, |x, _| zeckendorf(x).count() as i64, |x, _, _| x.unary(Unary::Zeckendorf).unary(Unary::Len)),
    notion(Count, 6.5, NONE, |x, _| zeckendorf(x).last().map_or(0, |(place, _)| place),
        |x, _, draft| fibonacci_length(x.unary(Unary::Zeckendorf).fold(Fold::Min), draft)),
    notion(Count, 6.5, NONE, |x, _| zeckendorf(x).next().map_or(0, |(place, _)| place), |x, _, draft| fibonacci_length(x, draft)),
];

#[rustfmt::skip]
const ROOTS: &[Notion] = &[
    notion(Count, 5.0, NONE, |x, _| x.isqrt(), |x, _, _| x.unary(Unary::Isqrt)),
    notion(Count, 5.0, NONE, |x, _| triangular_root(x), |x, _, draft| {
        let meaning = "the largest r with 1 + 2 + ... + r <= n";
        Expr::call(draft.helper(function("triangular_root", &[N], meaning, triangular_root_expr(n()))), [x])
    }),
    notion(Size, 6.0, NONE, |x, _| (x + times_root(x, 5)) / 2, |x, _, _| (x.clone() + times_root_expr(x, 5)) / 2),
    notion(Size, 7.5, NONE, |x, _| times_root(x, 2), |x, _, _| times_root_expr(x, 2)),
    notion(Count, 7.0, NONE, |x, _| (2 * x).isqrt(), |x, _, _| (Expr::int(2) * x).unary(Unary::Isqrt)),
    notion(Count, 6.5, NONE, |x, _| (4 * x).isqrt(), |x, _, _| (Expr::int(4) * x).unary(Unary::Isqrt)),
    notion(Count, 7.0, NONE, |x, _| ((4 * x).isqrt() + 1) / 2, |x, _, _| ((Expr::int(4) * x).unary(Unary::Isqrt) + 1) / 2),
    notion(Flag, 5.0, NONE, |x, _| (x.isqrt().pow(2) == x).into(), |x, _, _| is_square(x)),
    notion(Flag, 6.0, NONE, |x, _| ((8 * x + 1).isqrt().pow(2) == 8 * x + 1).into(), |x, _, _| is_square(Expr::int(8) * x + 1)),
];

#[rustfmt::skip]
const FACTORS: &[Notion] = &[
    notion(Flag, 4.0, NONE, |x, _| is_prime(x as u64).into(), |x, _, _| x.unary(Unary::IsPrime)),
    notion(Count, 5.0, NONE, |x, _| factors(x).count() as i64, |x, _, _| factor_list(x).unary(Unary::Len)),
    notion(Count, 5.5, NONE, |x, _| exponents(x).len() as i64, |x, _, _| factor_list(x).unary(Unary::Distinct).unary(Unary::Len)),
    notion(Count, 6.5, NONE, |x, _| factors(x).filter(|&p| p > 2).count() as i64,
        |x, _, draft| factor_list(stripped_expr(x, 2, draft)).unary(Unary::Len)),
    notion(Count, 5.5, NONE, |x, _| divisors(x), |x, _, draft| divisors_expr(x, draft)),
    notion(Count, 7.0, NONE, |x, _| divisors(stripped(x, 2)), |x, _, draft| divisors_expr(stripped_expr(x, 2, draft), draft)),
    notion(Count, 8.0, NONE, |x, _| exponents(x).into_iter().map(|(_, e)| e).max().unwrap_or(0),
        |x, _, _| over_prime_powers(x, run().unary(Unary::Len)).fold(Fold::Max)),
    notion(Size, 5.5, NONE, |x, _| factors(x).next().unwrap_or(0), |x, _, _| factor_list(x).fold(Fold::Min)),
    notion(Size, 5.5, NONE, |x, _| factors(x).last().unwrap_or(0), |x, _, _| factor_list(x).fold(Fold::Max)),
    notion(Size, 6.5, NONE, |x, _| factors(x).skip(1).product(), |x, _, _| factor_list(x).slice(Some(Expr::int(1)), None, 1).fold(Fold::Product)),
    notion(Count, 8.0, NONE, |x, _| exponents(x).into_iter().fold(0, |xor, (_, e)| xor ^ e),
        |x, _, _| over_prime_powers(x, run().unary(Unary::Len)).fold(Fold::Xor)),
    notion(Size, 7.0, NONE, |x, _| factors(x).sum(), |x, _, _| factor_list(x).fold(Fold::Sum)),
    notion(Size, 7.0, NONE, |x, _| exponents(x).iter().map(|(p, _)| p).product(), |x, _, _| factor_list(x).unary(Unary::Distinct).fold(Fold::Product)),
    notion(Size, 6.5, NONE, |x, _| exponents(x).iter().map(|&(p, e)| p.pow(e as u32 - 1) * (p - 1)).product(), totient_expr),
    notion(Size, 6.5, NONE, |x, _| exponents(x).iter().map(|&(p, e)| (0..e).fold(1, |sum, _| sum * p + 1)).product(), divisor_sum_expr),
];

pub fn digits(x: i64, base: i64) -> impl Iterator<Item = i64> {
    successors(Some(x), move |rest| Some(rest / base)).take_while(|&rest| rest > 0).map(move |rest| rest % base)
}

fn digit_list(x: Expr, base: i64) -> Expr {
    x.binary(Binary::Digits, base)
}

fn digit_sum(x: Expr, base: i64) -> Expr {
    if base == 2 { x.unary(Unary::BitCount) } else { digit_list(x, base).fold(Fold::Sum) }
}

fn length(x: Expr, base: i64) -> Expr {
    if base == 2 { x.unary(Unary::BitLength) } else { digit_list(x, base).unary(Unary::Len) }
}

fn every_other(x: &Expr, base: i64, from: i64) -> Expr {
    digit_list(x.clone(), base).slice((from > 0).then(|| Expr::int(from)), None, 2).fold(Fold::Sum)
}

fn count_digit<const DIGIT: i64>(x: i64, base: i64) -> i64 {
    digits(x, base).filter(|&digit| digit == DIGIT).count() as i64
}

fn power(base: i64, exponent: Expr) -> Expr {
    Expr::int(base).binary(Binary::Pow, exponent)
}

/// Or 0. The plain `n` comes first, as in `n & (n + 1)`.
fn is_power_of_two(x: Expr) -> Expr {
    let less = plus(x.clone(), -1);
    equals(if less == n() { less & x } else { x & less }, 0)
}

fn valuation(x: i64, base: i64) -> u32 {
    digits(x, base).take_while(|&digit| digit == 0).count() as u32
}

fn stripped(x: i64, base: i64) -> i64 {
    x / base.pow(valuation(x, base))
}

fn stripped_expr(x: Expr, base: i64, _: &mut Draft) -> Expr {
    let zeros = x.clone().binary(Binary::Valuation, base);
    if base == 2 { x >> zeros } else { x / power(base, zeros) }
}

fn reversed(x: i64, base: i64) -> i64 {
    digits(x, base).fold(0, |so_far, digit| so_far * base + digit)
}

fn reversed_expr(x: Expr, base: i64, draft: &mut Draft) -> Expr {
    let (so_far, digit) = (Expr::var("r"), Expr::var("d"));
    let repeat = Loop {
        state: vec![("r".into(), Expr::int(0))],
        driver: Driver::For(Source::Items("d".into(), digit_list(n(), base))),
        step: vec![so_far.clone() * base + digit],
    };
    let meaning = format!("n read backwards in base {base}");
    Expr::call(draft.helper(Function { repeat: Some(repeat), ..function("backwards", &[N], meaning, so_far) }), [x])
}

fn written_expr(x: Expr, base: i64, draft: &mut Draft) -> Expr {
    let places = Source::Enumerate("i".into(), "d".into(), digit_list(n(), base));
    let body = (Expr::var("d") * power(10, Expr::var("i"))).each(places, None).fold(Fold::Sum);
    let meaning = format!("the digits of n in base {base}, read as a decimal number");
    Expr::call(draft.helper(function("written", &[N], meaning, body)), [x])
}

/// The Fibonacci numbers of the greedy sum, largest first, each with its place among 1, 2, 3, 5, ... from 1.
fn zeckendorf(mut x: i64) -> impl Iterator<Item = (i64, i64)> {
    let (mut place, mut here, mut next) = (1, 1, 2);
    while next <= x {
        (place, here, next) = (place + 1, next, here + next);
    }
    std::iter::from_fn(move || {
        while here > x && x > 0 {
            (place, here, next) = (place - 1, next - here, here);
        }
        (x > 0).then(|| {
            x -= here;
            (place, here)
        })
    })
}

fn fibonacci_length(x: Expr, draft: &mut Draft) -> Expr {
    let [count, a, b] = ["k", "a", "b"].map(Expr::var);
    let repeat = Loop {
        state: vec![("k".into(), Expr::int(0)), ("a".into(), Expr::int(1)), ("b".into(), Expr::int(2))],
        driver: Driver::While(a.clone().binary(Binary::Le, n())),
        step: vec![count.clone() + 1, b.clone(), a + b],
    };
    let meaning = "how many of the Fibonacci numbers 1, 2, 3, 5, ... are at most n";
    let helper = Function { repeat: Some(repeat), ..function("fibonacci_length", &[N], meaning, count) };
    Expr::call(draft.helper(helper), [x])
}

/// The largest `r` with `r * (r + 1) / 2 <= x`.
pub fn triangular_root(x: i64) -> i64 {
    ((8 * x + 1).isqrt() - 1) / 2
}

pub fn triangular_root_expr(x: Expr) -> Expr {
    ((Expr::int(8) * x + 1).unary(Unary::Isqrt) - 1) / 2
}

fn times_root(x: i64, radicand: i128) -> i64 {
    (radicand * i128::from(x).pow(2)).isqrt() as i64
}

/// `floor(x * sqrt(radicand))`, for `x` from 0 up.
pub fn times_root_expr(x: Expr, radicand: i64) -> Expr {
    (Expr::int(radicand) * x.clone() * x).unary(Unary::Isqrt)
}

fn is_square(x: Expr) -> Expr {
    equals(x.clone().unary(Unary::Isqrt).binary(Binary::Pow, 2), x)
}

pub fn factors(x: i64) -> impl DoubleEndedIterator<Item = i64> {
    prime_factors(x as u64).into_iter().map(|p| p as i64)
}

fn factor_list(x: Expr) -> Expr {
    x.unary(Unary::PrimeFactors)
}

fn exponents(x: i64) -> Vec<(i64, i64)> {
    prime_factors(x as u64).chunk_by(|p, q| p == q).map(|run| (run[0] as i64, run.len() as i64)).collect()
}

/// One block of equal digits, or the copies of one prime.
fn run() -> Expr {
    Expr::var("run")
}

fn over_prime_powers(x: Expr, item: Expr) -> Expr {
    item.each(Source::Items("run".into(), factor_list(x).unary(Unary::Runs)), None)
}

fn multiplicative(name: &str, meaning: &str, item: Expr, x: Expr, draft: &mut Draft) -> Expr {
    Expr::call(draft.helper(function(name, &[N], meaning, over_prime_powers(n(), item).fold(Fold::Product))), [x])
}

fn divisors(x: i64) -> i64 {
    exponents(x).iter().map(|(_, exponent)| exponent + 1).product()
}

fn divisors_expr(x: Expr, draft: &mut Draft) -> Expr {
    multiplicative("divisor_count", "how many divisors n has", run().unary(Unary::Len) + 1, x, draft)
}

fn totient_expr(x: Expr, _: i64, draft: &mut Draft) -> Expr {
    super::named::call(draft, "totient", &[x])
}

fn divisor_sum_expr(x: Expr, _: i64, draft: &mut Draft) -> Expr {
    let (prime, whole) = (run().binary(Binary::Index, 0), run().fold(Fold::Product));
    multiplicative("divisor_sum", "the sum of the divisors of n", (whole * prime.clone() - 1) / (prime - 1), x, draft)
}

#[cfg(test)]
mod tests {
    use super::super::sketch::law;
    use super::*;

    #[test]
    fn every_measure_has_the_value_of_its_expression() {
        for measure in Measure::all() {
            let law = law(false, |draft| measure.expr(draft));
            let mut evaluator = law.evaluator();
            for key in (-measure.shift.min(0)..70).chain([1024, 3599, 1_000_003, (1 << 40) - 5]) {
                let value = evaluator.eval(&[key.into()]).and_then(|value| value.to_i64());
                assert_eq!(value, Some(measure.value(key)), "{} at {key}", law.summary());
            }
        }
    }
}
