//! The values that a running law holds, and what each operator does to them.

use std::cmp::Ordering;
use std::sync::Arc;

use num_rational::BigRational;
use num_traits::{Signed, Zero};

use super::{Binary, Fold, Type, Unary, counting, numbers};
use crate::{Fraction, Int, Value};

/// The longest sequence that a law may build.
const MOST_ITEMS: i64 = 1 << 24;

/// Booleans are the numbers 0 and 1.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Datum {
    Number(Int),
    Fraction(Fraction),
    Char(char),
    Seq(Arc<[Datum]>),
}

/// Numbers, then characters, then sequences.
impl Ord for Datum {
    #[inline]
    fn cmp(&self, other: &Datum) -> Ordering {
        match (self, other) {
            (Datum::Number(a), Datum::Number(b)) => a.cmp(b),
            (Datum::Char(a), Datum::Char(b)) => a.cmp(b),
            (Datum::Seq(a), Datum::Seq(b)) => a.cmp(b),
            (Datum::Seq(_), _) => Ordering::Greater,
            (_, Datum::Seq(_) | Datum::Char(_)) => Ordering::Less,
            (Datum::Char(_), _) => Ordering::Greater,
            _ => self.ratio().cmp(&other.ratio()),
        }
    }
}

impl PartialOrd for Datum {
    #[inline]
    fn partial_cmp(&self, other: &Datum) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl From<BigRational> for Datum {
    fn from(ratio: BigRational) -> Datum {
        Datum::from(&Value::from(ratio))
    }
}

impl From<bool> for Datum {
    fn from(b: bool) -> Datum {
        Datum::Number(Int::Small(i64::from(b)))
    }
}

impl From<usize> for Datum {
    fn from(n: usize) -> Datum {
        Datum::Number(Int::Small(n as i64))
    }
}

impl From<&Value> for Datum {
    fn from(value: &Value) -> Datum {
        match value {
            Value::Int(n) => Datum::Number(n.clone()),
            Value::Fraction(x) => Datum::Fraction(x.clone()),
            Value::Bool(b) => (*b).into(),
            Value::Str(text) => Datum::Seq(text.chars().map(Datum::Char).collect()),
            Value::Tuple(items) => Datum::Seq(items.iter().map(Datum::from).collect()),
        }
    }
}

impl FromIterator<Int> for Datum {
    fn from_iter<I: IntoIterator<Item = Int>>(numbers: I) -> Datum {
        Datum::Seq(numbers.into_iter().map(Datum::Number).collect())
    }
}

impl Datum {
    pub(super) fn to_value(&self, kind: &Type) -> Value {
        match self {
            Datum::Number(Int::Small(n @ (0 | 1))) if *kind == Type::Bool => Value::Bool(*n == 1),
            Datum::Number(n) => Value::Int(n.clone()),
            Datum::Fraction(x) => Value::Fraction(x.clone()),
            Datum::Char(c) => c.to_string().as_str().into(),
            Datum::Seq(items) if kind.item() == Type::Char => {
                let letters = items.iter().filter_map(|item| if let Datum::Char(c) = item { Some(c) } else { None });
                letters.collect::<String>().as_str().into()
            }
            Datum::Seq(items) => items.iter().map(|item| item.to_value(&kind.item())).collect(),
        }
    }

    #[inline]
    pub(super) fn number(&self) -> Option<&Int> {
        if let Datum::Number(n) = self { Some(n) } else { None }
    }

    fn ratio(&self) -> Option<BigRational> {
        if let Datum::Fraction(x) = self { Some((**x).clone()) } else { Some(self.number()?.to_big().into()) }
    }

    /// The length of a number.
    #[inline]
    pub(super) fn bits(&self) -> u64 {
        match self {
            Datum::Number(n) => n.bit_length(),
            Datum::Fraction(x) => x.numer().bits() + x.denom().bits(),
            Datum::Char(_) | Datum::Seq(_) => 0,
        }
    }

    #[inline]
    pub(super) fn items(&self) -> Option<&[Datum]> {
        if let Datum::Seq(items) = self { Some(items) } else { None }
    }

    #[inline]
    pub(super) fn truth(&self) -> Option<bool> {
        self.number().map(|n| !n.is_zero()).or(matches!(self, Datum::Fraction(_)).then_some(true))
    }

    /// The number for the primality operators, which are defined up to 64 bits.
    fn natural(&self) -> Option<u64> {
        let n = self.number()?;
        if n.is_negative() { Some(0) } else { n.to_i64().map(|n| n as u64).or_else(|| n.to_big().try_into().ok()) }
    }
}

pub(super) fn unary(op: Unary, a: &Datum) -> Option<Datum> {
    Some(match op {
        Unary::Neg => binary(Binary::Sub, &false.into(), a)?,
        Unary::Not => (!a.truth()?).into(),
        Unary::Abs if let Datum::Fraction(x) = a => x.abs().into(),
        Unary::Factorial => Datum::Number(counting::factorial(a.number()?)?),
        Unary::Abs => Datum::Number(a.number()?.abs()),
        Unary::Isqrt => Datum::Number(a.number()?.isqrt()?),
        Unary::BitLength => (a.number()?.bit_length() as usize).into(),
        Unary::BitCount => (a.number()?.bit_count() as usize).into(),
        Unary::IsPrime => numbers::is_prime(a.natural()?).into(),
        Unary::PrimeFactors => numbers::prime_factors(a.natural()?).into_iter().map(|p| i128::from(p).into()).collect(),
        Unary::Zeckendorf => numbers::zeckendorf(a.number()?).into_iter().collect(),
        Unary::Ord => match a {
            Datum::Char(c) => (*c as usize).into(),
            _ => return None,
        },
        Unary::Len => a.items()?.len().into(),
        Unary::Sorted | Unary::Distinct => {
            let mut items = a.items()?.to_vec();
            items.sort_unstable();
            if op == Unary::Distinct {
                items.dedup();
            }
            Datum::Seq(items.into())
        }
        Unary::Runs => Datum::Seq(a.items()?.chunk_by(|x, y| x == y).map(|run| Datum::Seq(run.into())).collect()),
        Unary::PrefixSums => {
            let mut total = Int::ZERO;
            let totals = a.items()?.iter().map(|item| {
                total = &total + item.number()?;
                Some(total.clone())
            });
            return totals.collect();
        }
    })
}

/// Arithmetic in which a side, or the result, is a fraction.
fn rational(op: Binary, a: BigRational, b: BigRational) -> Option<Datum> {
    let quotient = || (!b.is_zero()).then(|| &a / &b);
    let whole = || b.is_integer().then(|| Int::from(b.to_integer()));
    let (above, below) = (|| Int::from(a.numer().clone()), || Int::from(a.denom().clone()));
    Some(Datum::from(match op {
        Binary::Add => a + b,
        Binary::Sub => a - b,
        Binary::Mul => a * b,
        Binary::Div => quotient()?,
        Binary::FloorDiv => quotient()?.floor(),
        Binary::Mod => &a - quotient()?.floor() * &b,
        Binary::Pow => BigRational::new_raw(above().pow(&whole()?)?.to_big(), below().pow(&whole()?)?.to_big()),
        Binary::Inverse => (&below() * &above().inverse(&whole()?)?).floor_mod(&whole()?)?.to_big().into(),
        Binary::Min => a.min(b),
        Binary::Max => a.max(b),
        _ => return None,
    }))
}

#[inline]
pub(super) fn binary(op: Binary, a: &Datum, b: &Datum) -> Option<Datum> {
    if let (Datum::Fraction(_), _) | (_, Datum::Fraction(_)) = (a, b)
        && op < Binary::Eq
    {
        return rational(op, a.ratio()?, b.ratio()?);
    }
    let number = Datum::Number;
    Some(match op {
        Binary::Div => rational(op, a.ratio()?, b.ratio()?)?,
        Binary::ExactDiv => {
            let quotient = a.number()?.floor_div(b.number()?)?;
            (&quotient * b.number()? == *a.number()?).then_some(number(quotient))?
        }
        Binary::Inverse => number(a.number()?.inverse(b.number()?)?),
        Binary::Binomial => number(counting::binomial(a.number()?, b.number()?)?),
        Binary::Add => number(a.number()? + b.number()?),
        Binary::Sub => number(a.number()? - b.number()?),
        Binary::Mul => number(a.number()? * b.number()?),
        Binary::FloorDiv => number(a.number()?.floor_div(b.number()?)?),
        Binary::Mod => number(a.number()?.floor_mod(b.number()?)?),
        Binary::Pow => number(a.number()?.pow(b.number()?)?),
        Binary::Shl => number(a.number()?.shift_left(b.number()?)?),
        Binary::Shr => number(a.number()?.shift_right(b.number()?)?),
        Binary::BitAnd => number(a.number()? & b.number()?),
        Binary::BitOr => number(a.number()? | b.number()?),
        Binary::BitXor => number(a.number()? ^ b.number()?),
        Binary::Min => number(a.number()?.min(b.number()?).clone()),
        Binary::Max => number(a.number()?.max(b.number()?).clone()),
        Binary::Gcd => number(a.number()?.gcd(b.number()?)),
        Binary::Valuation => number(numbers::valuation(a.number()?, b.number()?)?),
        Binary::Digits => numbers::digits(a.number()?, b.number()?)?.into_iter().collect(),
        Binary::Eq => (a == b).into(),
        Binary::Ne => (a != b).into(),
        Binary::Lt => (a < b).into(),
        Binary::Le => (a <= b).into(),
        Binary::Gt => (a > b).into(),
        Binary::Ge => (a >= b).into(),
        Binary::And => (a.truth()? && b.truth()?).into(),
        Binary::Or => (a.truth()? || b.truth()?).into(),
        Binary::In => b.items()?.contains(a).into(),
        Binary::Index => {
            let (items, index) = (a.items()?, b.number()?.to_i64()?);
            items.get(usize::try_from(if index < 0 { index + items.len() as i64 } else { index }).ok()?)?.clone()
        }
        Binary::Concat => {
            let (left, right) = (a.items()?, b.items()?);
            (left.len() + right.len() <= MOST_ITEMS as usize).then(|| Datum::Seq([left, right].concat().into()))?
        }
        Binary::Count => a.items()?.iter().filter(|item| *item == b).count().into(),
        Binary::Find => a.items()?.iter().take_while(|item| *item != b).count().into(),
        Binary::Range => {
            let (start, stop) = (a.number()?, b.number()?);
            let length = (stop - start).max(Int::ZERO).to_i64().filter(|&length| length <= MOST_ITEMS)?;
            (0..length).map(|i| start + &Int::Small(i)).collect()
        }
    })
}

/// Python's slice.
pub(super) fn slice(items: &[Datum], start: Option<&Int>, stop: Option<&Int>, step: i64) -> Option<Datum> {
    let length = items.len() as i64;
    let (lowest, highest) = if step > 0 { (0, length) } else { (-1, length - 1) };
    let place = |index: &Int| {
        let index = index.to_i64().unwrap_or(if index.is_negative() { i64::MIN } else { i64::MAX });
        (if index < 0 { index + length } else { index }).clamp(lowest, highest)
    };
    let stride = usize::try_from(step.unsigned_abs()).ok().filter(|&stride| stride > 0)?;
    let pick = |index: i64| items[index as usize].clone();
    Some(Datum::Seq(if step > 0 {
        (start.map_or(lowest, place)..stop.map_or(highest, place)).step_by(stride).map(pick).collect()
    } else {
        (stop.map_or(lowest, place) + 1..=start.map_or(highest, place)).rev().step_by(stride).map(pick).collect()
    }))
}

/// A fold that is given its items one by one.
pub(super) struct Folder {
    fold: Fold,
    so_far: Option<Datum>,
}

impl Folder {
    pub(super) fn new(fold: Fold) -> Folder {
        Folder { fold, so_far: None }
    }

    fn empty(&self) -> Datum {
        matches!(self.fold, Fold::Product | Fold::All).into()
    }

    /// Gives whether further items can still change the result.
    #[inline]
    pub(super) fn add(&mut self, item: &Datum) -> Option<bool> {
        let op = match self.fold {
            Fold::Sum => Binary::Add,
            Fold::Product => Binary::Mul,
            Fold::Xor => Binary::BitXor,
            Fold::BitOr => Binary::BitOr,
            Fold::Gcd => Binary::Gcd,
            Fold::Min => Binary::Min,
            Fold::Max => Binary::Max,
            Fold::Any => Binary::Or,
            Fold::All => Binary::And,
        };
        let first = || if matches!(op, Binary::Min | Binary::Max) { item.clone() } else { self.empty() };
        let next = binary(op, &self.so_far.clone().unwrap_or_else(first), item)?;
        let decided = matches!((op, next.truth()?), (Binary::Or, true) | (Binary::And, false));
        self.so_far = Some(next);
        Some(!decided)
    }

    pub(super) fn finish(self) -> Datum {
        self.so_far.clone().unwrap_or_else(|| self.empty())
    }
}
