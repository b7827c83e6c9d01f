//! Rules and claims on positions whose tuples and strings have any length.
//!
//! Such a part is an unknown length with an unknown item at each index. Whatever runs over it, such as `sum` or
//! `any`, becomes a [`Symbol`] that terms apply, so all that is read is still a [`Term`] or a [`Cond`].

mod concrete;
mod folding;
mod read;
mod symbols;

pub use crate::run::LAST_SEQUENCE;
pub use concrete::Concrete;
pub use read::{Expression, Generator, Items, Moves, Part, Promise, RowFamilies, Shape, Yield};
pub(crate) use symbols::Stretch;
pub use symbols::{INDEX, Operation, Symbol, Symbols, arguments_of};

use crate::{Binary, Binder, Cond, CondNode, Node, Term};

/// Builds terms in their simplest form for the places where `given` holds. Elsewhere they may mean anything.
#[derive(Clone)]
pub struct Context<'a> {
    pub symbols: &'a Symbols,
    /// True only of a condition that never holds, given what all users of the symbols assume. It may fail to see that.
    pub is_impossible: &'a dyn Fn(&Cond) -> bool,
    pub given: Cond,
}

impl Binder {
    /// That the variable lies within its bounds.
    pub fn holds(&self) -> Cond {
        let var = Term::from(self.var);
        &var.at_least(&self.low) & &self.high.as_ref().map_or(true.into(), |high| var.at_most(high))
    }
}

impl<'a> Context<'a> {
    pub fn and(&self, more: &Cond) -> Context<'a> {
        Context { given: &self.given & more, ..self.clone() }
    }

    pub fn is_certain(&self, cond: &Cond) -> bool {
        cond.as_const().unwrap_or_else(|| {
            let otherwise = &self.given & &!cond;
            otherwise.is_false() || (self.is_impossible)(&otherwise)
        })
    }

    /// The condition without the comparisons whose truth is certain.
    pub fn cond(&self, cond: &Cond) -> Cond {
        let simpler = match cond.node() {
            CondNode::Const(_) => return cond.clone(),
            CondNode::All(parts) => return Cond::all(parts.iter().map(|part| self.cond(part))),
            CondNode::Any(parts) => return Cond::any_of(parts.iter().map(|part| self.cond(part))),
            _ => cond.replace(&mut |term| Some(self.term(term))),
        };
        if self.is_certain(&simpler) {
            true.into()
        } else if self.is_certain(&!&simpler) {
            false.into()
        } else {
            simpler
        }
    }

    /// The term without the choices that are certain.
    pub fn term(&self, term: &Term) -> Term {
        term.replace(&mut |term| match term.node() {
            Node::If(test, then, otherwise) => Some(match self.cond(test) {
                test if test.is_true() => self.term(then),
                test if test.is_false() => self.term(otherwise),
                test => test.choose(self.and(&test).term(then), self.and(&!&test).term(otherwise)),
            }),
            Node::Binary(Binary::Min, a, b) => Some(self.least(&self.term(a), &self.term(b))),
            Node::Binary(Binary::Max, a, b) => Some(self.greatest(&self.term(a), &self.term(b))),
            _ => None,
        })
    }

    pub(crate) fn least(&self, a: &Term, b: &Term) -> Term {
        let certain = [(a, b), (b, a)].into_iter().find(|(low, high)| self.is_certain(&low.at_most(*high)));
        certain.map_or_else(|| a.binary(Binary::Min, b), |(low, _)| low.clone())
    }

    pub(crate) fn greatest(&self, a: &Term, b: &Term) -> Term {
        let certain = [(a, b), (b, a)].into_iter().find(|(high, low)| self.is_certain(&high.at_least(*low)));
        certain.map_or_else(|| a.binary(Binary::Max, b), |(high, _)| high.clone())
    }
}

impl Cond {
    /// The sum that a comparison holds against 0.
    pub fn compared(&self) -> Option<&Term> {
        match self.node() {
            CondNode::NotNegative(sum) | CondNode::Zero(sum) | CondNode::NonZero(sum) => Some(sum),
            _ => None,
        }
    }

    /// Replaces the comparisons, however deep, for which `change` gives something.
    pub fn replace_comparisons(&self, change: &mut dyn FnMut(&Cond) -> Option<Cond>) -> Cond {
        match self.node() {
            CondNode::Const(_) => self.clone(),
            CondNode::All(parts) => Cond::all(parts.iter().map(|part| part.replace_comparisons(change))),
            CondNode::Any(parts) => Cond::any_of(parts.iter().map(|part| part.replace_comparisons(change))),
            _ => change(self).unwrap_or_else(|| self.replace(&mut |sum| Some(sum.replace_comparisons(change)))),
        }
    }

    /// Offers each comparison, however deep.
    pub fn each_comparison(&self, visit: &mut dyn FnMut(&Cond)) {
        match self.node() {
            CondNode::Const(_) => {}
            CondNode::All(parts) | CondNode::Any(parts) => parts.iter().for_each(|part| part.each_comparison(visit)),
            CondNode::NotNegative(sum) | CondNode::Zero(sum) | CondNode::NonZero(sum) => {
                visit(self);
                sum.each_comparison(visit);
            }
        }
    }
}

impl Term {
    /// Like [`Cond::replace_comparisons`].
    pub fn replace_comparisons(&self, change: &mut dyn FnMut(&Cond) -> Option<Cond>) -> Term {
        self.replace(&mut |term| {
            let Node::If(test, then, otherwise) = term.node() else { return None };
            let test = test.replace_comparisons(change);
            Some(test.choose(then.replace_comparisons(change), otherwise.replace_comparisons(change)))
        })
    }

    /// Like [`Cond::each_comparison`].
    pub fn each_comparison(&self, visit: &mut dyn FnMut(&Cond)) {
        match self.node() {
            Node::Const(_) | Node::Var(_) => {}
            Node::Sum(sum) => sum.terms().iter().for_each(|(atom, _)| atom.each_comparison(visit)),
            Node::Unary(_, a) | Node::Lookup(_, a) => a.each_comparison(visit),
            Node::Binary(_, a, b) => [a, b].into_iter().for_each(|side| side.each_comparison(visit)),
            Node::If(test, then, otherwise) => {
                test.each_comparison(visit);
                [then, otherwise].into_iter().for_each(|side| side.each_comparison(visit));
            }
            Node::Apply(_, arguments) => arguments.iter().for_each(|argument| argument.each_comparison(visit)),
        }
    }

    /// The factor and the rest, if the term is `factor * var + rest`, the factor is not 0 and the rest is free of `var`.
    pub fn line_in(&self, var: crate::Var) -> Option<(i64, Term)> {
        let factor = self.linear().coefficient(var).to_i64().filter(|&factor| factor != 0)?;
        Some((factor, self - &Term::from(var) * factor)).filter(|(_, rest)| !rest.mentions(var))
    }
}
