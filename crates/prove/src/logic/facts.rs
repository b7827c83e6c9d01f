//! What is true of operations that automata cannot follow. Each fact holds for all integers.

use mexlab_form::{Binary, Cond, Node, Term, Unary};

use super::Logic;
use crate::automata::Numeration;

impl Logic<'_> {
    /// A condition that holds whenever `atom == value`.
    pub(super) fn facts(&self, atom: &Term, value: &Term) -> Cond {
        let mut facts = vec![self.bounds(atom).hold(value)];
        let mut given = |premises: &[Cond], fact: Cond| facts.push(Cond::all(premises.iter().cloned()).implies(&fact));
        let odd = |n: &Term| n.binary(Binary::Mod, 2).equals(1);
        let lowest_bit = |n: &Term| n.binary(Binary::BitAnd, -n);
        let is_binary = self.machine.numeration == Numeration::Base(2);
        match atom.node() {
            Node::Binary(_, a, b) if self.is_hard(a) || self.is_hard(b) => {}
            Node::Binary(Binary::Mul, a, b) => {
                given(&[&a.equals(0) | &b.equals(0)], value.equals(0));
                given(&[a.above(0), b.above(0)], value.at_least(&(a + b) - 1));
                given(&[a.equals(1)], value.equals(b));
                given(&[b.equals(1)], value.equals(a));
                given(&[], odd(value).iff(&(&odd(a) & &odd(b))));
            }
            Node::Binary(Binary::Mod, n, by) => {
                given(&[by.above(0)], &value.at_least(0) & &value.below(by));
                given(&[n.at_least(0), n.below(by)], value.equals(n));
                given(&[by.above(0), n.at_least(by), n.below(by * 2)], value.equals(n - by));
                if is_binary && by.as_const().is_none() {
                    given(&[by.above(0), lowest_bit(by).equals(by)], value.equals(n.binary(Binary::BitAnd, by - 1)));
                    given(&[by.above(0), n.above(0), value.equals(0)], lowest_bit(by).at_most(lowest_bit(n)));
                }
            }
            Node::Binary(Binary::FloorDiv, n, by) => {
                given(&[by.equals(1)], value.equals(n));
                given(&[n.at_least(0), by.above(1)], &value.at_least(0) & &(value * 2).at_most(n));
                given(&[n.at_least(0), by.above(0)], value.equals(0).iff(&n.below(by)));
            }
            Node::Unary(Unary::Isqrt, n) => {
                given(&[n.above(0)], &value.above(0) & &(value * 2).at_most(n + 1));
                given(&[n.at_most(0)], value.equals(0));
            }
            Node::Unary(Unary::PowerOfTwo, exponent) if !self.is_hard(exponent) => given(&[], value.above(exponent)),
            _ => {}
        }
        Cond::all(facts)
    }
}
