//! The numbers among short games: fractions whose denominator is a power of two.

use std::cmp::Ordering;
use std::ops::{Add, Bound, Neg, RangeBounds, Sub};
use std::{fmt, str};

use mexlab_model::Int;

/// `numerator / 2^exponent` in lowest terms, of any size.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Dyadic {
    numerator: Int,
    exponent: u32,
}

impl Dyadic {
    pub const ZERO: Dyadic = Dyadic { numerator: Int::ZERO, exponent: 0 };

    pub fn new(numerator: Int, exponent: u32) -> Dyadic {
        match &numerator {
            Int::Small(0) => Dyadic::ZERO,
            Int::Small(small) => {
                let twos = small.trailing_zeros().min(exponent);
                Dyadic { numerator: Int::Small(small >> twos), exponent: exponent - twos }
            }
            Int::Big(big) => {
                let twos = big.trailing_zeros().unwrap_or(0).min(exponent.into()) as u32;
                Dyadic { numerator: (&**big >> twos).into(), exponent: exponent - twos }
            }
        }
    }

    /// `None` unless the denominator is a power of two.
    pub fn from_ratio(numerator: Int, denominator: &Int) -> Option<Dyadic> {
        (!denominator.is_negative() && denominator.bit_count() == 1).then_some(())?;
        Some(Dyadic::new(numerator, u32::try_from(denominator.bit_length() - 1).ok()?))
    }

    pub fn numerator(&self) -> &Int {
        &self.numerator
    }

    pub fn denominator(&self) -> Int {
        doubled(&Int::ONE, self.exponent)
    }

    pub fn is_integer(&self) -> bool {
        self.exponent == 0
    }

    /// One over the denominator.
    pub fn unit(&self) -> Dyadic {
        Dyadic { numerator: Int::ONE, exponent: self.exponent }
    }

    #[must_use]
    pub fn half(&self) -> Dyadic {
        Dyadic::new(self.numerator.clone(), self.exponent + 1)
    }

    pub fn to_f64(&self) -> f64 {
        // The digits beyond these are lost in any case, and could make both halves infinite.
        let exponent = self.exponent.min(512);
        self.floor_at(exponent).to_f64() / f64::from(exponent).exp2()
    }

    /// The simplest number between the bounds: the integer nearest to 0, or else the one of least denominator.
    pub fn simplest(low: Bound<&Dyadic>, high: Bound<&Dyadic>) -> Option<Dyadic> {
        let range = (low, high);
        if range.contains(&Dyadic::ZERO) {
            return Some(Dyadic::ZERO);
        }
        let start = match low {
            Bound::Included(start) | Bound::Excluded(start) if *start >= Dyadic::ZERO => start,
            _ => {
                let (low, high) = (high.map(Neg::neg), low.map(Neg::neg));
                let is_negative = matches!(&low, Bound::Included(end) | Bound::Excluded(end) if *end >= Dyadic::ZERO);
                return is_negative.then(|| Some(-&Dyadic::simplest(low.as_ref(), high.as_ref())?))?;
            }
        };
        let finest = match high {
            Bound::Included(end) | Bound::Excluded(end) => start.exponent.max(end.exponent) + 1,
            Bound::Unbounded => 0,
        };
        let first_in_range = |exponent: u32| {
            let below = start.floor_at(exponent);
            let above = &below + &Int::ONE;
            [below, above].into_iter().map(|numerator| Dyadic::new(numerator, exponent)).find(|x| range.contains(x))
        };
        // A range that holds a multiple of some unit holds a multiple of each finer one.
        let (mut coarse, mut fine) = (0, finest);
        while coarse < fine {
            let middle = coarse.midpoint(fine);
            if first_in_range(middle).is_some() { fine = middle } else { coarse = middle + 1 }
        }
        first_in_range(fine)
    }

    /// `floor(self * 2^exponent)`
    pub fn floor_at(&self, exponent: u32) -> Int {
        match exponent.checked_sub(self.exponent) {
            Some(times) => doubled(&self.numerator, times),
            None => {
                let times = Int::Small((self.exponent - exponent).into());
                self.numerator.shift_right(&times).expect("the count is positive")
            }
        }
    }
}

fn doubled(n: &Int, times: u32) -> Int {
    match n {
        Int::Small(small) if times < 64 => (i128::from(*small) << times).into(),
        _ => (n.to_big() << times).into(),
    }
}

impl Ord for Dyadic {
    #[inline]
    fn cmp(&self, other: &Dyadic) -> Ordering {
        match (&self.numerator, &other.numerator) {
            (Int::Small(a), Int::Small(b)) if (self.exponent | other.exponent) < 64 => {
                (i128::from(*a) << other.exponent).cmp(&(i128::from(*b) << self.exponent))
            }
            _ => (self - other).numerator.cmp(&Int::ZERO),
        }
    }
}

impl PartialOrd for Dyadic {
    #[inline]
    fn partial_cmp(&self, other: &Dyadic) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Add for &Dyadic {
    type Output = Dyadic;
    fn add(self, other: &Dyadic) -> Dyadic {
        let exponent = self.exponent.max(other.exponent);
        Dyadic::new(&self.floor_at(exponent) + &other.floor_at(exponent), exponent)
    }
}

impl Sub for &Dyadic {
    type Output = Dyadic;
    fn sub(self, other: &Dyadic) -> Dyadic {
        self + &-other
    }
}

impl Neg for &Dyadic {
    type Output = Dyadic;
    fn neg(self) -> Dyadic {
        Dyadic { numerator: -&self.numerator, exponent: self.exponent }
    }
}

impl From<i64> for Dyadic {
    fn from(n: i64) -> Dyadic {
        Dyadic { numerator: n.into(), exponent: 0 }
    }
}

/// `3` or `-3/4`.
impl fmt::Display for Dyadic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.exponent {
            0 => write!(f, "{}", self.numerator),
            _ => write!(f, "{}/{}", self.numerator, self.denominator()),
        }
    }
}

impl str::FromStr for Dyadic {
    type Err = ();
    fn from_str(text: &str) -> Result<Dyadic, ()> {
        let (numerator, denominator) = text.split_once('/').unwrap_or((text, "1"));
        Dyadic::from_ratio(numerator.parse().map_err(drop)?, &denominator.parse().map_err(drop)?).ok_or(())
    }
}
