//! What a cell of a table holds.

use std::cmp::Ordering;
use std::fmt::{self, Write};
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use serde::ser::{Error, Serialize, Serializer};

use crate::{Fraction, Int};

/// Compares and hashes as in Python, so `True` equals `1`. Displays as Python's `repr`, but a fraction as `3/4`.
#[derive(Clone)]
pub enum Value {
    Int(Int),
    Fraction(Fraction),
    Bool(bool),
    Str(Arc<str>),
    Tuple(Arc<[Value]>),
}

impl Value {
    /// An integer, or a boolean as 0 or 1.
    #[inline]
    pub fn to_int(&self) -> Option<Int> {
        match self {
            Value::Int(n) => Some(n.clone()),
            Value::Bool(b) => Some(Int::Small(i64::from(*b))),
            Value::Fraction(_) | Value::Str(_) | Value::Tuple(_) => None,
        }
    }

    #[inline]
    pub fn to_i64(&self) -> Option<i64> {
        self.to_int()?.to_i64()
    }

    pub fn as_str(&self) -> Option<&str> {
        match self {
            Value::Str(text) => Some(text),
            _ => None,
        }
    }

    pub fn as_tuple(&self) -> Option<&[Value]> {
        match self {
            Value::Tuple(items) => Some(items),
            _ => None,
        }
    }

    /// Python's truth.
    pub fn is_true(&self) -> bool {
        match self {
            Value::Int(n) => !n.is_zero(),
            Value::Fraction(_) => true,
            Value::Bool(b) => *b,
            Value::Str(text) => !text.is_empty(),
            Value::Tuple(items) => !items.is_empty(),
        }
    }
}

/// `n=5`, or `s='010', just_reversed=False`.
pub fn describe_position(names: &[impl AsRef<str>], parts: &[Value]) -> String {
    let pairs = names.iter().zip(parts).map(|(name, part)| format!("{}={part}", name.as_ref()));
    pairs.collect::<Vec<_>>().join(", ")
}

/// Python's order within a type; across types, numbers before strings before tuples.
impl Ord for Value {
    fn cmp(&self, other: &Value) -> Ordering {
        match (self, other) {
            (Value::Str(a), Value::Str(b)) => a.cmp(b),
            (Value::Tuple(a), Value::Tuple(b)) => a.cmp(b),
            (Value::Tuple(_), _) => Ordering::Greater,
            (_, Value::Tuple(_)) => Ordering::Less,
            (Value::Str(_), _) => Ordering::Greater,
            (_, Value::Str(_)) => Ordering::Less,
            (Value::Fraction(_), _) | (_, Value::Fraction(_)) => self.to_ratio().cmp(&other.to_ratio()),
            _ => self.to_int().cmp(&other.to_int()),
        }
    }
}

impl PartialOrd for Value {
    fn partial_cmp(&self, other: &Value) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Value) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Value {}

impl Hash for Value {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Value::Str(text) => text.hash(state),
            Value::Tuple(items) => items.hash(state),
            Value::Fraction(fraction) => fraction.hash(state),
            Value::Int(_) | Value::Bool(_) => self.to_int().hash(state),
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Value::Int(n) => write!(f, "{n}"),
            Value::Fraction(fraction) => write!(f, "{fraction}"),
            Value::Bool(b) => f.write_str(if *b { "True" } else { "False" }),
            Value::Str(text) => {
                f.write_char('\'')?;
                for c in text.chars() {
                    match c {
                        '\'' | '\\' => write!(f, "\\{c}")?,
                        '\n' => f.write_str("\\n")?,
                        c if c.is_control() => write!(f, "\\x{:02x}", u32::from(c))?,
                        c => f.write_char(c)?,
                    }
                }
                f.write_char('\'')
            }
            Value::Tuple(items) => {
                f.write_char('(')?;
                for (i, item) in items.iter().enumerate() {
                    write!(f, "{}{item}", if i > 0 { ", " } else { "" })?;
                }
                f.write_str(if items.len() == 1 { ",)" } else { ")" })
            }
        }
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Tuples become arrays, integers keep every digit, and a fraction is a string such as `"3/4"`.
impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Value::Int(Int::Small(n)) => serializer.serialize_i64(*n),
            Value::Int(big) => {
                let number: serde_json::Number = big.to_string().parse().map_err(S::Error::custom)?;
                number.serialize(serializer)
            }
            Value::Fraction(fraction) => serializer.collect_str(fraction),
            Value::Bool(b) => serializer.serialize_bool(*b),
            Value::Str(text) => serializer.serialize_str(text),
            Value::Tuple(items) => serializer.collect_seq(items.iter()),
        }
    }
}

impl From<i64> for Value {
    fn from(n: i64) -> Value {
        Value::Int(Int::Small(n))
    }
}

impl From<Int> for Value {
    fn from(n: Int) -> Value {
        Value::Int(n)
    }
}

impl From<bool> for Value {
    fn from(b: bool) -> Value {
        Value::Bool(b)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Value {
        Value::Str(text.into())
    }
}

impl FromIterator<Value> for Value {
    fn from_iter<I: IntoIterator<Item = Value>>(items: I) -> Value {
        Value::Tuple(items.into_iter().collect())
    }
}
