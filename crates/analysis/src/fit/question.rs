//! Questions about an integer: a quantity that is taken of it, and a test of that quantity.

use mexlab_model::law::{Binary, Expr, Unary, is_prime};

use super::evidence::number_bits;
use super::families;
use super::measure::{Measure, Range, digits};
use super::phrase::{among, equals, n, negation, over, raised, sum};
use crate::draft::Draft;

#[derive(Clone, Copy)]
pub enum Quantity {
    Itself,
    /// `(slope * n^power + offset) // divisor`
    Form {
        slope: i64,
        power: u32,
        offset: i64,
        divisor: i64,
    },
    Remainder(i64),
    DigitCount {
        base: i64,
        digit: i64,
    },
    Measure(Measure),
    /// Whether `n` is a value of the positive definite form `a * x^2 + b * x * y + c * y^2`.
    Represented([i64; 3]),
}

#[derive(Clone, Copy)]
pub enum Test {
    Is(i64),
    IsNot(i64),
    AtMost(i64),
    AtLeast(i64),
    Leaves {
        modulus: i64,
        remainder: i64,
    },
    /// Its bit is set in this mask.
    Among(u64),
    Prime,
    /// Whether it divides the integer itself.
    Divides(bool),
    Equals(Quantity),
    Reaches(Quantity),
}

#[derive(Clone, Copy)]
pub struct Question {
    pub quantity: Quantity,
    pub test: Test,
    pub bits: f64,
}

impl Quantity {
    pub fn value(self, key: i64) -> i64 {
        match self {
            Quantity::Itself => key,
            Quantity::Form { slope, power, offset, divisor } => {
                key.saturating_pow(power).saturating_mul(slope).saturating_add(offset).div_euclid(divisor)
            }
            Quantity::Remainder(modulus) => key.rem_euclid(modulus),
            Quantity::DigitCount { base, digit } => digits(key, base).filter(|&own| own == digit).count() as i64,
            Quantity::Measure(measure) => measure.value(key),
            Quantity::Represented([a, b, c]) => {
                let squares = (0..).map(|y| (y, 4 * a * key - (4 * a * c - b * b) * y * y));
                let has_x = |(y, square): (i64, i64)| {
                    let root = square.isqrt();
                    root * root == square && [root, -root].iter().any(|root| (root - b * y) % (2 * a) == 0)
                };
                squares.take_while(|&(_, square)| square >= 0).any(has_x).into()
            }
        }
    }

    pub fn bits(self) -> f64 {
        match self {
            Quantity::Itself => 0.0,
            Quantity::Form { slope, power, offset, divisor } => {
                2.0 * f64::from(power - 1) + number_bits(slope - 1) + number_bits(offset) + divisor as f64
            }
            Quantity::Remainder(modulus) => number_bits(modulus),
            Quantity::DigitCount { base, .. } => 4.0 + number_bits(base),
            Quantity::Measure(measure) => measure.bits,
            Quantity::Represented(form) => 3.0 + form.into_iter().map(number_bits).sum::<f64>(),
        }
    }

    fn expr(self, draft: &mut Draft) -> Expr {
        match self {
            Quantity::Itself => n(),
            Quantity::Form { slope, power, offset, divisor } => {
                over(sum([(slope.into(), raised(n(), power as usize)), (offset.into(), Expr::int(1))]), divisor)
            }
            Quantity::Remainder(modulus) => n() % modulus,
            Quantity::DigitCount { base, digit } => n().binary(Binary::Digits, base).binary(Binary::Count, digit),
            Quantity::Measure(measure) => measure.expr(draft),
            Quantity::Represented(form) => families::call(draft, "is_represented", n(), &form),
        }
    }

    /// Whether it is true or false.
    pub fn is_flag(self) -> bool {
        match self {
            Quantity::Measure(measure) => measure.range() == Range::Flag,
            other => matches!(other, Quantity::Represented(_)),
        }
    }
}

impl Test {
    /// `value` is the quantity of `key`.
    pub fn passes(self, value: i64, key: i64) -> bool {
        match self {
            Test::Is(wanted) => value == wanted,
            Test::IsNot(unwanted) => value != unwanted,
            Test::AtMost(most) => value <= most,
            Test::AtLeast(least) => value >= least,
            Test::Leaves { modulus, remainder } => value.rem_euclid(modulus) == remainder,
            Test::Among(mask) => (0..64).contains(&value) && mask >> value & 1 == 1,
            Test::Prime => u64::try_from(value).is_ok_and(is_prime),
            Test::Divides(wanted) => (value != 0 && key % value == 0) == wanted,
            Test::Equals(other) => value == other.value(key),
            Test::Reaches(other) => value >= other.value(key),
        }
    }
}

impl Question {
    pub fn holds(&self, key: i64) -> bool {
        self.test.passes(self.quantity.value(key), key)
    }

    pub fn expr(&self, draft: &mut Draft) -> Expr {
        let value = self.quantity.expr(draft);
        let as_wanted = |condition: Expr, wanted: bool| if wanted { condition } else { negation(condition) };
        match self.test {
            Test::Is(wanted) if self.quantity.is_flag() => as_wanted(value, wanted == 1),
            Test::Is(wanted) => equals(value, wanted),
            Test::IsNot(unwanted) => value.binary(Binary::Ne, unwanted),
            Test::AtMost(most) => value.binary(Binary::Le, most),
            Test::AtLeast(least) => value.binary(Binary::Ge, least),
            Test::Leaves { modulus, remainder } => equals(value % modulus, remainder),
            Test::Among(mask) => among(value, &Vec::from_iter((0..64).filter(|bit| mask >> bit & 1 == 1))),
            Test::Prime => value.unary(Unary::IsPrime),
            Test::Divides(wanted) => {
                as_wanted(value.clone().binary(Binary::Ne, 0).binary(Binary::And, equals(n() % value, 0)), wanted)
            }
            Test::Equals(other) => equals(value, other.expr(draft)),
            Test::Reaches(other) => value.binary(Binary::Ge, other.expr(draft)),
        }
    }
}
