//! That one operation has a given value.

use std::sync::Arc;

use mexlab_form::{Binary, Cond, Node, Term, Unary};
use mexlab_model::Int;

use super::compare::{FEW, MOST_FACTOR, by_choice};
use super::{Logic, Set};
use crate::automata::Numeration;
use crate::work::Attempt;

/// The largest modulus, apart from its factors in common with the base. It is a number of states.
const MOST_MODULUS: Int = Int::Small(1 << 21);
/// The same, where the remainder goes on a track. What is done with it then takes about the square.
pub(super) const MOST_HELD_MODULUS: Int = Int::Small(2_000);
/// An Ostrowski numeration takes up to six times the square.
const MOST_OSTROWSKI_MODULUS: Int = Int::Small(300);
/// What a state of such an automaton comes to cost in a whole proof, in units of work.
const WORK_PER_STATE: u64 = 10_000;

impl Logic<'_> {
    /// `atom == value`, where the value is a sum of variables.
    pub(super) fn relation(&mut self, atom: &Term, value: &Term) -> Attempt<Set> {
        if let Some(set) = self.direct(atom, value)? {
            return Ok(set);
        }
        if let Some(cases) = self.by_cases(atom, value) {
            return self.may(&cases);
        }
        self.exact = false;
        if !matches!(atom.node(), Node::Apply(name, _) if !self.functions.contains_key(name)) {
            self.beyond.get_or_insert_with(|| atom.clone());
        }
        self.may(&self.facts(atom, value))
    }

    fn direct(&mut self, atom: &Term, value: &Term) -> Attempt<Option<Set>> {
        let numeration = self.machine.numeration;
        let simpler = match atom.node() {
            Node::Apply(name, arguments) => return self.applied(name, arguments, value),
            Node::Lookup(table, index) => return self.entry(table, index, value).map(Some),
            Node::Binary(Binary::Mod, n, by) if let Some(modulus) = by.as_const() => {
                return self.residue(n, modulus, value);
            }
            Node::Binary(op @ (Binary::BitAnd | Binary::BitOr | Binary::BitXor), a, b)
                if numeration == Numeration::Base(2) && !self.is_hard(a) && !self.is_hard(b) =>
            {
                let op: fn(bool, bool) -> bool = match op {
                    Binary::BitAnd => |a, b| a & b,
                    Binary::BitOr => |a, b| a | b,
                    _ => |a, b| a ^ b,
                };
                let terms = [a.clone(), b.clone(), value.clone()];
                return self
                    .with_tracks(&terms, false, |logic, t| logic.machine.bitwise([t[0], t[1], t[2]], op))
                    .map(Some);
            }
            Node::Unary(Unary::LeastFibonacci, n) if numeration == Numeration::Ostrowski(1) => {
                let terms = [n.binary(Binary::Max, 0), value.clone()];
                return self.with_tracks(&terms, true, |logic, t| logic.machine.lowest_place(t[0], t[1])).map(Some);
            }
            Node::Binary(Binary::FloorDiv, n, by) if by.as_const().is_some_and(|by| *by <= MOST_FACTOR) => {
                &n.at_least(value * by) & &n.below(&(value + 1) * by)
            }
            Node::Binary(Binary::Mod, n, by) if numeration == Numeration::Base(2) && self.is_place(by) => {
                by.above(0).choose(n.binary(Binary::BitAnd, by - 1), 0).equals(value)
            }
            Node::Binary(Binary::Gcd, n, constant) if let Some(m @ 1..=720) = constant.as_i64() => {
                let residue = n.binary(Binary::Mod, m);
                Term::lookup((0..m).map(|r| Int::Small(r).gcd(&m.into())).collect(), &residue).equals(value)
            }
            _ => return self.power(atom, value),
        };
        self.may(&simpler).map(Some)
    }

    /// Splits on something that has few values, or on a choice inside the operation.
    fn by_cases(&self, atom: &Term, value: &Term) -> Option<Cond> {
        let test = |term: &Term| term.equals(value);
        let mut parts: Vec<Term> = Vec::new();
        atom.replace_inside(&mut |operand| {
            let sum = operand.linear();
            parts.extend(Some(operand.clone()).filter(|operand| operand.as_const().is_none()));
            parts.extend(sum.terms().iter().map(|(part, _)| part.clone()));
            Some(operand.clone())
        });
        if matches!(atom.node(), Node::Apply(..)) {
            return None;
        }
        let by_parts =
            parts.iter().find_map(|part| by_choice(atom, part, &test).or_else(|| self.by_values(atom, part, &test)));
        by_parts.or_else(|| {
            let values = self.bounds(atom).values(FEW).or(self.bounds(value).values(FEW))?;
            let is_quotient = matches!(atom.node(), Node::Binary(Binary::FloorDiv, ..));
            let is_comparable = (is_quotient || self.is_hard(atom)) && value.as_const().is_none();
            is_comparable.then(|| Cond::any_of(values.map(|each| &value.equals(each.clone()) & &atom.equals(each))))
        })
    }

    fn entry(&mut self, table: &Arc<[Int]>, index: &Term, value: &Term) -> Attempt<Set> {
        let outside = &(&index.below(0) | &index.at_least(table.len() as i64)) & &value.equals(0);
        if table.len() <= FEW || self.is_hard(index) {
            let cases = table.iter().zip(0..).map(|(entry, at)| &index.equals(at) & &value.equals(entry.clone()));
            return self.may(&Cond::any_of(cases.chain([outside])));
        }
        let (at, entry) = (self.fresh(mexlab_form::Bounds::upwards(0)), self.fresh(Default::default()));
        let points = table.iter().zip(0_i64..).map(|(entry, at)| vec![at.into(), entry.clone()]);
        let graph = self.machine.points(&[self.track(at), self.track(entry)], points)?;
        let inside = self.with_tracks(&[index.clone(), value.clone()], false, |logic, tracks| {
            logic.renamed(&graph, &[at, entry], &[tracks[0].var, tracks[1].var])
        })?;
        let outside = self.may(&outside)?;
        self.union(&[inside, outside])
    }

    /// `n % modulus == value`
    fn residue(&mut self, n: &Term, modulus: &Int, value: &Term) -> Attempt<Option<Set>> {
        if self.is_hard(n) {
            return self.hard_residue(n, modulus, value);
        }
        let (base, mut states) = (Int::Small(self.machine.numeration.radix() as i64), modulus.clone());
        while matches!(self.machine.numeration, Numeration::Base(_)) && states.gcd(&base) != Int::ONE {
            states = Binary::FloorDiv.total(&states, &states.gcd(&base));
        }
        let affordable = Int::Small((self.machine.work.share(WORK_PER_STATE).work as i64).max(1_000));
        let most =
            if matches!(self.machine.numeration, Numeration::Base(_)) { MOST_MODULUS } else { MOST_OSTROWSKI_MODULUS };
        let is_held = value.as_const().is_none();
        if states > most.min(affordable) || (is_held && states > MOST_HELD_MODULUS) {
            return Ok(None);
        }
        let multiple = self.with_sum(&(n - value), |logic, sum| logic.machine.divisible(sum, modulus))?;
        Ok(Some(self.such_that(&multiple, &(&value.at_least(0) & &value.below(modulus.clone())))?.into()))
    }

    /// The remainder of a count or of a shifted number is within reach even when its value is not.
    fn hard_residue(&mut self, n: &Term, modulus: &Int, value: &Term) -> Attempt<Option<Set>> {
        let residue = |term: &Term| term.binary(Binary::Mod, modulus.clone());
        let simpler = match n.node() {
            Node::Sum(sum) => {
                let softened = |total: Term, (atom, factor): &(Term, Int)| match self.is_hard(atom) {
                    true => &total + (&residue(atom) - atom).scaled(factor),
                    false => total,
                };
                residue(&sum.terms().iter().fold(n.clone(), softened)).equals(value)
            }
            Node::Binary(Binary::FloorDiv, inner, by) if by.as_const().is_some() => {
                inner.binary(Binary::Mod, by.scaled(modulus)).binary(Binary::FloorDiv, by).equals(value)
            }
            _ if n.as_choice().is_some() => return Ok(None),
            _ => {
                let Some(modulus @ ..=256) = modulus.to_i64() else { return Ok(None) };
                if let Some(wanted) = value.as_const() {
                    return match wanted.to_i64().filter(|wanted| (0..modulus).contains(wanted)) {
                        Some(wanted) => self.digits_residue(n, modulus, wanted),
                        None => self.may(&false.into()).map(Some),
                    };
                }
                Cond::any_of((0..modulus).map(|each| &value.equals(each) & &residue(n).equals(each)))
            }
        };
        self.may(&simpler).map(Some)
    }
}
