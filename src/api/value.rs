use std::fmt;

use mexlab_model::{Int, Value as Inner};
use num_bigint::BigInt;

/// A cell of a table: an integer of any size, a fraction, a boolean, a string, or a tuple of those.
///
/// It compares and displays as in Python, so `true` equals `1`.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Value(pub(super) Inner);

impl Value {
    /// An integer that fits, or a boolean as 0 or 1.
    pub fn as_i64(&self) -> Option<i64> {
        self.0.to_i64()
    }

    /// The exact quotient, which is an integer if it is whole. `None` for a zero denominator.
    pub fn ratio(numerator: BigInt, denominator: BigInt) -> Option<Value> {
        Inner::ratio(&Int::from(numerator), &Int::from(denominator)).map(Value)
    }

    /// Any number in lowest terms, as its numerator and its positive denominator.
    pub fn as_ratio(&self) -> Option<(BigInt, BigInt)> {
        self.0.to_ratio().map(Into::into)
    }

    /// Whether it is `true` or `false`, and not merely equal to one of them.
    pub fn is_bool(&self) -> bool {
        matches!(self.0, Inner::Bool(_))
    }

    /// A boolean, or 0 or 1 as one.
    pub fn as_bool(&self) -> Option<bool> {
        self.as_i64().filter(|n| matches!(n, 0 | 1)).map(|n| n == 1)
    }

    /// The text of a string.
    pub fn as_str(&self) -> Option<&str> {
        self.0.as_str()
    }

    /// The items of a tuple.
    pub fn items(&self) -> Option<Vec<Value>> {
        Some(self.0.as_tuple()?.iter().cloned().map(Value).collect())
    }
}

impl From<i64> for Value {
    fn from(n: i64) -> Value {
        Value(n.into())
    }
}

impl From<bool> for Value {
    fn from(b: bool) -> Value {
        Value(b.into())
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Value {
        Value(text.into())
    }
}

/// Makes a tuple.
impl FromIterator<Value> for Value {
    fn from_iter<I: IntoIterator<Item = Value>>(items: I) -> Value {
        Value(items.into_iter().map(|item| item.0).collect())
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
