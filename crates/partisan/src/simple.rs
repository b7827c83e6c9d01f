//! The values that need no tree: a number, plus a multiple of up, plus a nimber.

use std::cmp::Ordering;

use mexlab_model::{Error, Result, Side};

use crate::Dyadic;

/// `number + ups·↑ + *nimber`. These are closed under sums, and each has one such form.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct NumberUpStar {
    pub number: Dyadic,
    pub ups: i32,
    pub nimber: u32,
}

impl NumberUpStar {
    pub fn is_number(&self) -> bool {
        self.ups == 0 && self.nimber == 0
    }

    /// The same number with another infinitesimal part.
    pub(crate) fn with(&self, ups: i32, nimber: u32) -> NumberUpStar {
        NumberUpStar { number: self.number.clone(), ups, nimber }
    }

    pub(crate) fn add(&self, other: &NumberUpStar) -> Result<NumberUpStar> {
        let ups = self.ups.checked_add(other.ups).ok_or_else(too_many_ups)?;
        Ok(NumberUpStar { number: &self.number + &other.number, ups, nimber: self.nimber ^ other.nimber })
    }

    pub(crate) fn negative(&self) -> Result<NumberUpStar> {
        let ups = self.ups.checked_neg().ok_or_else(too_many_ups)?;
        Ok(NumberUpStar { number: -&self.number, ups, nimber: self.nimber })
    }

    #[inline]
    pub(crate) fn is_at_most(&self, other: &NumberUpStar) -> bool {
        match self.number.cmp(&other.number) {
            // Every nimber but 0 is confused with 0, and only * is confused with ↑.
            Ordering::Equal => match (i64::from(other.ups) - i64::from(self.ups), self.nimber ^ other.nimber) {
                (0, nimber) => nimber == 0,
                (1, nimber) => nimber != 1,
                (ups, _) => ups > 0,
            },
            order => order.is_lt(),
        }
    }

    /// One player's options in the canonical form.
    pub(crate) fn options(&self, side: Side) -> Vec<NumberUpStar> {
        let gain = sign(side);
        if self.is_number() {
            let (unit, number) = (self.number.unit(), &self.number);
            let (is_ahead, option) = match side {
                Side::Left => (*number > Dyadic::ZERO, number - &unit),
                Side::Right => (*number < Dyadic::ZERO, number + &unit),
            };
            return (is_ahead || !number.is_integer()).then(|| option.into()).into_iter().collect();
        }
        match (self.ups, self.nimber) {
            (0, nimber) => (0..nimber).map(|smaller| self.with(0, smaller)).collect(),
            // ↑* = {0, * | 0}
            (ups, 1) if ups == gain => vec![self.with(0, 0), self.with(0, 1)],
            // Any other is {0 | G - ↑*}, if G has ups.
            (ups, _) if ups.signum() == gain => vec![self.with(0, 0)],
            (ups, nimber) => vec![self.with(ups + gain, nimber ^ 1)],
        }
    }

    /// The inverse of [`NumberUpStar::options`] for games that are no numbers. The options are ascending.
    pub(crate) fn with_options(options: [&[&NumberUpStar]; 2]) -> Option<NumberUpStar> {
        let base = options[0].first()?.with(0, 0);
        let are_nimbers = |options: &[&NumberUpStar]| {
            options.iter().zip(0..).all(|(option, nimber)| **option == base.with(0, nimber))
        };
        if options[0] == options[1] && are_nimbers(options[0]) {
            return Some(base.with(0, options[0].len() as u32));
        }
        Side::BOTH.into_iter().find_map(|side| match (options[side as usize], options[side.other() as usize]) {
            (own @ [_, _], [other]) if are_nimbers(own) && **other == base => Some(base.with(sign(side), 1)),
            ([own], [other]) if **own == base && other.number == base.number && other.ups.signum() != -sign(side) => {
                Some(base.with(other.ups.checked_add(sign(side))?, other.nimber ^ 1))
            }
            _ => None,
        })
    }
}

impl From<Dyadic> for NumberUpStar {
    fn from(number: Dyadic) -> NumberUpStar {
        NumberUpStar { number, ups: 0, nimber: 0 }
    }
}

/// Left likes what is positive.
fn sign(side: Side) -> i32 {
    if side == Side::Left { 1 } else { -1 }
}

fn too_many_ups() -> Error {
    Error::limit("integer overflow: a value's number of ups does not fit in signed 32 bits")
}
