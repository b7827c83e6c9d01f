//! Powers of the base, and what is counted along digits. A count is never held on a track; it is
//! compared with constants, reduced by a modulus, or used as an exponent.

use mexlab_form::{Binary, Binder, Cond, Node, Term, Unary};
use mexlab_model::Int;

use super::compare::comparison;
use super::{Logic, Search, Set};
use crate::automata::{Count, Numeration, Tally};
use crate::work::Attempt;

/// The largest constant that a count is compared with, and the furthest that a power is shifted.
const MOST_COUNT: i64 = 600;
const MOST_SHIFT: i64 = 12;

impl Logic<'_> {
    fn base(&self) -> Option<i64> {
        match self.machine.numeration {
            Numeration::Base(base) => Some(base.into()),
            Numeration::Ostrowski(_) => None,
        }
    }

    /// The number of digits, which may be any natural number.
    pub fn length(&self, n: &Term) -> Term {
        n.binary(Binary::DigitCount, self.base().unwrap_or(2))
    }

    fn raised(&self, exponent: &Term) -> Term {
        Term::from(self.base().unwrap_or(2)).binary(Binary::Pow, exponent)
    }

    /// What is counted, and in which number.
    pub fn as_count<'t>(&self, term: &'t Term) -> Option<(Count, &'t Term)> {
        let (count, n, base) = match term.node() {
            Node::Unary(Unary::BitLength, n) => (Count::Length, n, 2),
            Node::Unary(Unary::BitCount, n) => (Count::DigitSum, n, 2),
            Node::Binary(Binary::DigitCount, n, base) => (Count::Length, n, base.as_i64()?),
            Node::Binary(Binary::DigitSum, n, base) => (Count::DigitSum, n, base.as_i64()?),
            Node::Binary(Binary::Valuation, n, base) => (Count::Zeros, n, base.as_i64()?),
            _ => return None,
        };
        (Some(base) == self.base()).then_some((count, n))
    }

    fn as_exponent<'t>(&self, term: &'t Term) -> Option<&'t Term> {
        match term.node() {
            Node::Unary(Unary::PowerOfTwo, exponent) if self.base() == Some(2) => Some(exponent),
            Node::Binary(Binary::Pow, base, exponent) if base.as_i64().is_some() && base.as_i64() == self.base() => {
                Some(exponent)
            }
            _ => None,
        }
    }

    /// Whether the term is always 0 or a power of the base.
    pub fn is_place(&self, term: &Term) -> bool {
        match term.node() {
            Node::Binary(Binary::BitAnd, a, b) => self.base() == Some(2) && *a == -b,
            Node::Sum(_) if term.is_twice_lowest_bit() => self.base() == Some(2),
            Node::Sum(sum) if let ([(atom, factor)], Some(base)) = (sum.terms(), self.base()) => {
                let zeros = Binary::Valuation.total(factor, &base.into());
                sum.constant().is_zero() && self.raised(&zeros.into()).as_const() == Some(factor) && self.is_place(atom)
            }
            _ => self.as_exponent(term).is_some(),
        }
    }

    /// If a loop's variable is used as an exponent, or is bounded by a count: the factor that it has there.
    pub(super) fn exponent_factor(&self, binder: &Binder, uses: Search) -> Option<Int> {
        let mut factor = binder.high.as_ref().filter(|high| self.has_count(high)).map(|_| Int::ONE);
        uses(&mut |term| {
            let found = self.as_exponent(term).map(|exponent| exponent.linear().coefficient(binder.var).abs());
            found.filter(|found| !found.is_zero()).map(|found| factor = Some(found)).is_some()
        });
        factor
    }

    /// Whether the value grows with a count of digits.
    pub fn has_count(&self, term: &Term) -> bool {
        self.is_hard(term) && term.any(&mut |inner| self.as_count(inner).is_some())
    }

    fn magnitude(&self, n: &Term) -> Term {
        if self.bounds(n).at_least(0) { n.clone() } else { n.unary(Unary::Abs) }
    }

    /// A count against a constant, or one length against another.
    pub(super) fn compare_count(&mut self, sum: &Term, zero: bool) -> Attempt<Option<Set>> {
        let linear = sum.linear();
        let Some(constant) = linear.constant().to_i64().filter(|c| c.unsigned_abs() <= MOST_COUNT as u64) else {
            return Ok(None);
        };
        let is_length = |atom: &Term| self.as_count(atom).is_some_and(|(count, _)| count != Count::DigitSum);
        match linear.terms() {
            [(atom, Int::Small(factor @ (1 | -1)))] if let Some((count, n)) = self.as_count(atom) => {
                let passes =
                    |count: u32| Some(factor * i64::from(count) + constant).is_some_and(|s| s == 0 || (s > 0 && !zero));
                let tally = Tally::UpTo(constant.unsigned_abs() as u32 + 1);
                self.with_tracks(&[self.magnitude(n)], true, |logic, t| {
                    logic.machine.counted(t[0], count, tally, passes)
                })
                .map(Some)
            }
            [(a, Int::Small(1)), (b, Int::Small(-1))] | [(b, Int::Small(-1)), (a, Int::Small(1))]
                if is_length(a) && is_length(b) && constant.abs() <= MOST_SHIFT =>
            {
                let side = |count: &Term, shift: i64| &self.raised(count) * self.raised(&shift.max(0).into());
                self.may(&comparison(&(&side(a, constant) - side(b, -constant)), zero)).map(Some)
            }
            _ => Ok(None),
        }
    }

    /// `atom == value`, for a power whose exponent is a count plus a constant.
    pub(super) fn power(&mut self, atom: &Term, value: &Term) -> Attempt<Option<Set>> {
        let Some(exponent) = self.as_exponent(atom) else { return Ok(None) };
        let whole = self.without_quotients(exponent);
        let sum = whole.linear();
        let simpler = match (sum.terms(), sum.constant().to_i64()) {
            _ if whole != *exponent => self.raised(&whole),
            ([(counted, Int::Small(1))], Some(shift)) if shift.unsigned_abs() <= MOST_SHIFT as u64 => {
                match (self.as_count(counted), shift) {
                    (None | Some((Count::DigitSum, _)), _) => return Ok(None),
                    (Some(_), 1..) => &self.raised(counted) * self.raised(&shift.into()),
                    (Some(_), ..0) => self.raised(counted).binary(Binary::FloorDiv, self.raised(&(-shift).into())),
                    (Some((count, n)), 0) => {
                        let n = self.magnitude(n);
                        let n = if count == Count::Zeros { n.binary(Binary::Max, 1) } else { n };
                        let set = self.with_tracks(&[n, value.clone()], true, |logic, t| match count {
                            Count::Zeros => logic.machine.lowest_place(t[0], t[1]),
                            _ => logic.machine.place_above(t[0], t[1]),
                        });
                        return set.map(Some);
                    }
                }
            }
            _ => return Ok(None),
        };
        self.may(&simpler.equals(value)).map(Some)
    }

    /// `n % modulus == wanted`, where `n` is a count, or a number shifted down by a power of the base.
    pub(super) fn digits_residue(&mut self, n: &Term, modulus: i64, wanted: i64) -> Attempt<Option<Set>> {
        if let Some((count, inner)) = self.as_count(n) {
            let (tally, passes) = (Tally::Modulo(modulus as u32), |count| i64::from(count) == wanted);
            return self
                .with_tracks(&[self.magnitude(inner)], true, |logic, t| {
                    logic.machine.counted(t[0], count, tally, passes)
                })
                .map(Some);
        }
        let (Node::Binary(Binary::FloorDiv, whole, place), Some(base)) = (n.node(), self.base()) else {
            return Ok(None);
        };
        let digits = (0..).take_while(|&at| modulus % base.pow(at + 1) == 0).count() as u32;
        let coprime = modulus / base.pow(digits);
        if !self.is_place(place) || (coprime > 1 && base != 2) {
            return Ok(None);
        }
        // whole - whole % place is the quotient times the place, and the place is prime to what is left of the modulus.
        let cleared = &(whole - whole.binary(Binary::Mod, place)) - place * (wanted % coprime);
        let mut set = self.may(&(&place.above(0) & &cleared.binary(Binary::Mod, coprime).equals(0)))?;
        for at in 0..digits {
            let (terms, digit) = ([whole.clone(), place * base.pow(at)], (wanted / base.pow(at) % base) as u8);
            let matches = self.with_tracks(&terms, false, |logic, t| logic.machine.digit_at(t[0], t[1], digit))?;
            set = self.machine.and(&set, &matches)?.into();
        }
        let no_place = self.may(&(&place.equals(0) & &Cond::from(wanted == 0)))?;
        self.union(&[set, no_place]).map(Some)
    }

    /// Writes a count in a power of the base as one in the base itself.
    pub(super) fn rebased(&self, term: &Term) -> Option<Term> {
        let Node::Binary(op @ (Binary::DigitCount | Binary::Valuation), n, other) = term.node() else { return None };
        let (base, other) = (self.base()?, other.as_i64()?);
        let places = (2..=16).find(|&places| base.checked_pow(places) == Some(other)).map(i64::from)?;
        let rounding = if *op == Binary::DigitCount { places - 1 } else { 0 };
        Some((&n.binary(*op, base) + rounding).binary(Binary::FloorDiv, places))
    }
}
