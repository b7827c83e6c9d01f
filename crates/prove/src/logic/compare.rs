//! Comparisons of a sum with 0: its atoms are taken away one by one, until only variables are left.

use mexlab_form::{Binary, Bounds, Cond, Node, Term};
use mexlab_model::Int;

use super::atoms::MOST_HELD_MODULUS;
use super::{Logic, Set};
use crate::automata::{Dfa, Numeration, Sum, Track};
use crate::work::Attempt;

/// A term with at most this many values may be replaced by each in turn.
pub(super) const FEW: usize = 40;
/// The largest divisor that may multiply a variable, since the automaton has as many states.
pub(super) const MOST_FACTOR: Int = Int::Small(1 << 14);

pub(super) fn comparison(sum: &Term, zero: bool) -> Cond {
    if zero { sum.equals(0) } else { sum.at_least(0) }
}

/// `test(term)` with a choice inside the term decided each way.
pub(super) fn by_choice(term: &Term, choice: &Term, test: &dyn Fn(&Term) -> Cond) -> Option<Cond> {
    let (when, a, b) = choice.as_choice()?;
    let with = |value: &Term| test(&term.replace(&mut |inner| (inner == choice).then(|| value.clone())));
    Some(when.choose_cond(&with(&a), &with(&b)))
}

impl Logic<'_> {
    /// `sum == 0` or `sum >= 0`.
    pub(super) fn compare(&mut self, sum: &Term, zero: bool) -> Attempt<Set> {
        if let Some(simpler) = self.simpler(sum, zero) {
            return self.may(&simpler);
        }
        if let Some(set) = self.compare_count(sum, zero)? {
            return Ok(set);
        }
        let linear = sum.linear();
        let operations: Vec<&(Term, Int)> = linear.terms().iter().filter(|(atom, _)| atom.as_var().is_none()).collect();
        match operations[..] {
            [] if self.is_steep(sum) => {
                self.exact = false;
                self.beyond.get_or_insert_with(|| sum.clone());
                self.may(&true.into())
            }
            [] => self.with_sum(
                sum,
                |logic, sum| if zero { logic.machine.zero(sum) } else { logic.machine.not_negative(sum) },
            ),
            [(atom, factor)] if zero && factor.abs() == Int::ONE => self.relation(atom, &(atom - sum.scaled(factor))),
            [(atom, _), ..] => self.naming(sum, atom, &|rest| comparison(rest, zero)),
        }
    }

    /// `sum != 0`, where `sum == 0` is only bracketed and so has no complement.
    pub(super) fn may_differ(&mut self, sum: &Term) -> Attempt<Set> {
        match sum.linear().terms() {
            // As two inequalities, this would be turned back into itself by `few_remainders`.
            [(atom, _)] if matches!(atom.node(), Node::Binary(Binary::Mod, ..)) => {
                self.naming(sum, atom, &|rest| rest.differs(0))
            }
            _ => self.may(&(&sum.above(0) | &sum.below(0))),
        }
    }

    /// `test(sum)`, with one of its atoms on a track.
    fn naming(&mut self, sum: &Term, atom: &Term, test: &dyn Fn(&Term) -> Cond) -> Attempt<Set> {
        self.with_tracks(std::slice::from_ref(atom), false, |logic, tracks| {
            let factor = sum
                .linear()
                .terms()
                .iter()
                .find(|(own, _)| own == atom)
                .map_or(Int::ZERO, |(_, factor)| factor.clone());
            let rest = sum + (&Term::from(tracks[0].var) - atom).scaled(&factor);
            Ok((*logic.may(&test(&rest))?).clone())
        })
    }

    /// Whether the coefficients would take too many states.
    fn is_steep(&self, sum: &Term) -> bool {
        let weight = sum.linear().terms().iter().fold(Int::ZERO, |weight, (_, factor)| &weight + &factor.abs());
        weight > Int::Small(if matches!(self.machine.numeration, Numeration::Base(_)) { 1 << 17 } else { 40 })
    }

    /// Builds a set from the sum with a track for each atom.
    pub(super) fn with_sum(&mut self, sum: &Term, build: impl FnOnce(&Self, &Sum) -> Attempt<Dfa>) -> Attempt<Set> {
        let linear = sum.linear();
        let (atoms, coefficients): (Vec<Term>, Vec<Int>) = linear.terms().iter().cloned().unzip();
        self.with_tracks(&atoms, false, |logic, tracks: &[Track]| {
            build(logic, &Sum { tracks: tracks.to_vec(), coefficients, constant: linear.constant().clone() })
        })
    }

    fn simpler(&self, sum: &Term, zero: bool) -> Option<Cond> {
        let test = |term: &Term| comparison(term, zero);
        let rootless = self.without_roots(sum);
        if rootless != *sum {
            return Some(test(&rootless));
        }
        let linear = sum.linear();
        if let Some(cases) = linear.terms().iter().find_map(|(atom, _)| by_choice(sum, atom, &test)) {
            return Some(cases);
        }
        if let Some(cases) = few_remainders(sum).filter(|_| !zero) {
            return Some(cases);
        }
        let operations = linear.terms().iter().filter(|(atom, _)| atom.as_var().is_none()).count();
        for (atom, factor) in linear.terms() {
            let Node::Binary(Binary::FloorDiv, n, by) = atom.node() else { continue };
            let rest = sum - atom.scaled(factor);
            let may_scale = match by.as_const() {
                _ if rest.as_const().is_some() => by.as_const().is_some() || self.is_place(by),
                Some(by) => *by <= MOST_FACTOR && factor.abs() == Int::ONE && (operations == 1 || self.is_hard(atom)),
                None => false,
            };
            if may_scale {
                return Some(by.above(0).choose_cond(&quotient_test(n, by, factor, &rest, zero), &test(&rest)));
            }
        }
        if !self.is_hard(sum) {
            return None;
        }
        // Counts can be compared only with each other and with constants, so all else must go.
        let whole = self.without_quotients(sum);
        if whole != *sum {
            return Some(test(&whole));
        }
        let mut soft = linear.terms().iter().map(|(atom, _)| atom).filter(|atom| !self.is_hard(atom));
        soft.find_map(|atom| self.by_values(sum, atom, &test))
    }

    /// `test(term)` with a part of the term given each of its few values.
    pub(super) fn by_values(&self, term: &Term, part: &Term, test: &dyn Fn(&Term) -> Cond) -> Option<Cond> {
        let case = |value: Int| {
            let fixed = term.replace(&mut |inner| (inner == part).then(|| value.clone().into()));
            &part.equals(value) & &test(&fixed)
        };
        Some(Cond::any_of(self.bounds(part).values(FEW)?.map(case)))
    }

    /// Writes `d * (n // d)` as `n - n % d`.
    pub(super) fn without_quotients(&self, sum: &Term) -> Term {
        sum.linear().terms().iter().fold(sum.clone(), |sum, (atom, factor)| match atom.node() {
            Node::Binary(Binary::FloorDiv, n, by)
                if let Some(d) = by.as_const()
                    && Binary::Mod.total(factor, d).is_zero() =>
            {
                &(&sum - atom.scaled(factor))
                    + (n - n.binary(Binary::Mod, by)).scaled(&Binary::FloorDiv.total(factor, d))
            }
            _ => sum,
        })
    }

    /// Whether the value has too many digits that depend on too few for a track to hold it: a count
    /// of digits, or a number shifted far.
    pub(super) fn is_hard(&self, term: &Term) -> bool {
        match term.node() {
            Node::Sum(sum) => sum.terms().iter().any(|(atom, _)| self.is_hard(atom)),
            Node::Binary(Binary::FloorDiv, n, by) => {
                let is_far = by.as_const().is_none_or(|by| *by > MOST_FACTOR);
                (is_far && self.bounds(term).values(FEW).is_none()) || self.is_hard(n)
            }
            _ => {
                self.as_count(term).is_some()
                    || term.as_choice().is_some_and(|(_, a, b)| self.is_hard(&a) || self.is_hard(&b))
            }
        }
    }
}

/// The comparison of `factor * (n // by) + rest` with 0, for a positive divisor.
fn quotient_test(n: &Term, by: &Term, factor: &Int, rest: &Term, zero: bool) -> Cond {
    let bound = rest.binary(Binary::FloorDiv, factor.abs());
    let (at_least, at_most) = (|q: &Term| n.at_least(q * by), |q: &Term| n.below(&(q + 1) * by));
    let quotient = if factor.is_negative() { bound } else { -&bound };
    match (zero, factor.is_negative()) {
        (true, _) => {
            Cond::all([rest.binary(Binary::Mod, factor.abs()).equals(0), at_least(&quotient), at_most(&quotient)])
        }
        (false, false) => at_least(&quotient),
        (false, true) => at_most(&quotient),
    }
}

/// `sum >= 0` for a remainder by a large modulus against a constant, if few remainders pass or few fail.
fn few_remainders(sum: &Term) -> Option<Cond> {
    let linear = sum.linear();
    let [(atom, Int::Small(sign @ (1 | -1)))] = linear.terms() else { return None };
    let Node::Binary(Binary::Mod, _, by) = atom.node() else { return None };
    let last = by.as_const().filter(|&by| *by > MOST_HELD_MODULUS)? - &Int::ONE;
    let cut = if *sign == 1 { -linear.constant() } else { linear.constant() + &Int::ONE };
    let among = |low, high| Some(Cond::any_of(Bounds::between(low, high).values(8)?.map(|value| atom.equals(value))));
    let below_cut = among(Int::ZERO, &cut - &Int::ONE).or_else(|| among(cut, last).map(|rest| !&rest))?;
    Some(if *sign == 1 { !&below_cut } else { below_cut })
}
