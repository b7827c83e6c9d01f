//! Exact fractions.

use std::sync::Arc;
use std::{fmt, ops};

use num_rational::BigRational;

use crate::{Int, Value};

/// In lowest terms and never a whole number, so equal numbers have one form.
/// Build it with [`Value::ratio`] or `Value::from`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Fraction(Arc<BigRational>);

impl Fraction {
    pub fn numerator(&self) -> Int {
        self.numer().clone().into()
    }

    /// At least 2.
    pub fn denominator(&self) -> Int {
        self.denom().clone().into()
    }
}

impl ops::Deref for Fraction {
    type Target = BigRational;
    fn deref(&self) -> &BigRational {
        &self.0
    }
}

/// `3/4`
impl fmt::Display for Fraction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// An integer if the number is whole. The ratio must be in lowest terms, as all but `new_raw` give it.
impl From<BigRational> for Value {
    fn from(ratio: BigRational) -> Value {
        if ratio.is_integer() { Value::Int(ratio.to_integer().into()) } else { Value::Fraction(Fraction(ratio.into())) }
    }
}

impl Value {
    /// The exact quotient; `None` for a zero denominator.
    ///
    /// ```
    /// use mexlab_model::{Int, Value};
    /// assert_eq!(Value::ratio(&Int::Small(6), &Int::Small(-8)).unwrap().to_string(), "-3/4");
    /// assert_eq!(Value::ratio(&Int::Small(6), &Int::Small(3)), Some(Value::from(2)));
    /// ```
    pub fn ratio(numerator: &Int, denominator: &Int) -> Option<Value> {
        (!denominator.is_zero()).then(|| BigRational::new(numerator.to_big(), denominator.to_big()).into())
    }

    /// Any number: a fraction, an integer or a boolean.
    pub fn to_ratio(&self) -> Option<BigRational> {
        match self {
            Value::Fraction(fraction) => Some((**fraction).clone()),
            _ => Some(self.to_int()?.to_big().into()),
        }
    }

    /// The sum of two numbers; `None` if either is none.
    pub fn plus(&self, other: &Value) -> Option<Value> {
        match self.to_int().zip(other.to_int()) {
            Some((a, b)) => Some((&a + &b).into()),
            None => Some((self.to_ratio()? + other.to_ratio()?).into()),
        }
    }

    /// A number modulo a positive `modulus`, where dividing is multiplying by the inverse.
    /// `None` if the denominator has no inverse.
    pub fn residue(&self, modulus: &Int) -> Option<Int> {
        match self {
            Value::Fraction(x) => (&x.numerator() * &x.denominator().inverse(modulus)?).floor_mod(modulus),
            _ => self.to_int()?.floor_mod(modulus),
        }
    }
}
