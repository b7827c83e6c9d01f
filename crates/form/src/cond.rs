//! Conditions on terms. Building one simplifies it, and negation is pushed down to the comparisons.

use std::ops;
use std::sync::Arc;

use mexlab_model::Int;

use crate::term::{Shared, bound_value};
use crate::{Binary, Node, Term, Var};

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum CondNode {
    Const(bool),
    /// `term >= 0`. Its coefficients have no common factor.
    NotNegative(Term),
    /// `term == 0`
    Zero(Term),
    /// `term != 0`
    NonZero(Term),
    /// At least two, none of them a constant or an `All`.
    All(Vec<Cond>),
    /// At least two, none of them a constant or an `Any`.
    Any(Vec<Cond>),
}

/// Cheap to clone. Combine with `&a & &b`, `&a | &b` and `!&a`.
#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Cond(Arc<Shared<CondNode>>);

/// Junctions with more parts than this are not searched for parts that decide each other.
const MOST_COMPARED: usize = 24;

impl Cond {
    fn new(node: CondNode) -> Cond {
        let below = match &node {
            CondNode::Const(_) => 0,
            CondNode::NotNegative(t) | CondNode::Zero(t) | CondNode::NonZero(t) => t.size(),
            CondNode::All(parts) | CondNode::Any(parts) => parts.iter().map(Cond::size).fold(0, u32::saturating_add),
        };
        Cond(Shared::new(node, [below]))
    }

    pub fn node(&self) -> &CondNode {
        &self.0.node
    }

    /// The number of nodes, written out as a tree.
    pub fn size(&self) -> u32 {
        self.0.size
    }

    pub fn as_const(&self) -> Option<bool> {
        match self.node() {
            CondNode::Const(truth) => Some(*truth),
            _ => None,
        }
    }

    pub fn is_true(&self) -> bool {
        self.as_const() == Some(true)
    }

    pub fn is_false(&self) -> bool {
        self.as_const() == Some(false)
    }

    /// The conditions that must all hold: none for `true`.
    pub fn conjuncts(&self) -> &[Cond] {
        self.parts(true)
    }

    /// The conditions of which one must hold: none for `false`.
    pub fn disjuncts(&self) -> &[Cond] {
        self.parts(false)
    }

    fn parts(&self, all: bool) -> &[Cond] {
        match self.node() {
            CondNode::Const(truth) if *truth == all => &[],
            CondNode::All(parts) if all => parts,
            CondNode::Any(parts) if !all => parts,
            _ => std::slice::from_ref(self),
        }
    }

    pub fn all(parts: impl IntoIterator<Item = Cond>) -> Cond {
        Cond::junction(parts, true)
    }

    pub fn any_of(parts: impl IntoIterator<Item = Cond>) -> Cond {
        Cond::junction(parts, false)
    }

    fn junction(parts: impl IntoIterator<Item = Cond>, all: bool) -> Cond {
        let mut kept: Vec<Cond> = Vec::new();
        for whole in parts {
            for part in whole.parts(all) {
                if part.as_const().is_some() {
                    return (!all).into();
                }
                if kept.len() <= MOST_COMPARED {
                    let covers = |a: &Cond, b: &Cond| if all { a.plainly_implies(b) } else { b.plainly_implies(a) };
                    if kept.iter().any(|known| covers(known, part)) {
                        continue;
                    }
                    if !kept.is_empty() && part.size() < 64 {
                        let opposite = !part;
                        if opposite.parts(all).iter().all(|piece| kept.iter().any(|known| covers(known, piece))) {
                            return (!all).into();
                        }
                    }
                    kept.retain(|known| !covers(part, known));
                }
                kept.push(part.clone());
            }
        }
        match kept.len() {
            0 => all.into(),
            1 => kept.remove(0),
            _ => Cond::new(if all { CondNode::All(kept) } else { CondNode::Any(kept) }),
        }
    }

    /// An implication that shows in two comparisons of the same sum with different constants.
    fn plainly_implies(&self, other: &Cond) -> bool {
        use CondNode::*;
        if self == other {
            return true;
        }
        let (NotNegative(a) | Zero(a), NotNegative(b) | NonZero(b)) = (self.node(), other.node()) else { return false };
        // b = sign * a + offset
        let Some((same_sign, offset)) = offset_between(a, b) else { return false };
        match (self.node(), other.node()) {
            (Zero(_), NotNegative(_)) => !offset.is_negative(),
            (Zero(_), _) => !offset.is_zero(),
            (_, NotNegative(_)) => same_sign && !offset.is_negative(),
            _ => !offset.is_zero() && same_sign != offset.is_negative(),
        }
    }

    pub fn implies(&self, other: &Cond) -> Cond {
        &!self | other
    }

    pub fn iff(&self, other: &Cond) -> Cond {
        self.choose_cond(other, &!other)
    }

    /// `then if self else otherwise`
    pub fn choose(&self, then: impl Into<Term>, otherwise: impl Into<Term>) -> Term {
        let (then, otherwise) = (then.into(), otherwise.into());
        match self.as_const() {
            Some(true) => then,
            Some(false) => otherwise,
            None if then == otherwise => then,
            None => Term::new(Node::If(self.clone(), then, otherwise)),
        }
    }

    /// `then if self else otherwise`, for conditions.
    pub fn choose_cond(&self, then: &Cond, otherwise: &Cond) -> Cond {
        match (then.as_const(), otherwise.as_const()) {
            _ if then == otherwise => then.clone(),
            (Some(true), _) => self | otherwise,
            (_, Some(true)) => &!self | then,
            _ => &(self & then) | &(&!self & otherwise),
        }
    }

    /// What is left to test where `known` holds.
    pub(crate) fn given(&self, known: &Cond) -> Cond {
        if self == known {
            return true.into();
        }
        Cond::all(self.conjuncts().iter().filter(|part| !known.conjuncts().contains(part)).cloned())
    }

    /// 1 or 0.
    pub fn indicator(&self) -> Term {
        self.choose(1, 0)
    }

    /// Whether `test` holds for any term in it.
    pub fn any(&self, test: &mut dyn FnMut(&Term) -> bool) -> bool {
        match self.node() {
            CondNode::Const(_) => false,
            CondNode::NotNegative(t) | CondNode::Zero(t) | CondNode::NonZero(t) => t.any(test),
            CondNode::All(parts) | CondNode::Any(parts) => parts.iter().any(|part| part.any(test)),
        }
    }

    pub fn mentions(&self, var: Var) -> bool {
        self.any(&mut |term| term.as_var() == Some(var))
    }

    /// Replaces the outermost terms for which `change` gives something, and simplifies.
    pub fn replace(&self, change: &mut dyn FnMut(&Term) -> Option<Term>) -> Cond {
        match self.node() {
            CondNode::Const(_) => self.clone(),
            CondNode::NotNegative(t) => t.replace(change).at_least(0),
            CondNode::Zero(t) => t.replace(change).equals(0),
            CondNode::NonZero(t) => t.replace(change).differs(0),
            CondNode::All(parts) => Cond::all(parts.iter().map(|part| part.replace(change))),
            CondNode::Any(parts) => Cond::any_of(parts.iter().map(|part| part.replace(change))),
        }
    }

    /// Replaces variables all at once.
    pub fn substitute(&self, bindings: &[(Var, Term)]) -> Cond {
        self.replace(&mut |term| bound_value(bindings, term))
    }
}

/// If `b = a + offset` or `b = -a + offset`: whether it is the first, and the offset.
fn offset_between(a: &Term, b: &Term) -> Option<(bool, Int)> {
    fn first_atom(term: &Term) -> &Term {
        match term.node() {
            Node::Sum(sum) => &sum.terms()[0].0,
            _ => term,
        }
    }
    if first_atom(a) != first_atom(b) {
        return None;
    }
    let same_sign = a.leads_negative() == b.leads_negative();
    Some((same_sign, if same_sign { b - a } else { b + a }.as_const()?.clone()))
}

impl Term {
    pub fn at_least(&self, other: impl Into<Term>) -> Cond {
        let difference = self - other;
        if let Some(n) = difference.as_const() {
            return (!n.is_negative()).into();
        }
        difference.by_cases(|t| t.at_least(0)).unwrap_or_else(|| {
            let sum = difference.linear();
            let factor = sum.content();
            Cond::new(CondNode::NotNegative(sum.map(|c| Binary::FloorDiv.total(c, &factor)).term()))
        })
    }

    pub fn at_most(&self, other: impl Into<Term>) -> Cond {
        other.into().at_least(self)
    }

    pub fn above(&self, other: impl Into<Term>) -> Cond {
        (self - 1).at_least(other)
    }

    pub fn below(&self, other: impl Into<Term>) -> Cond {
        other.into().above(self)
    }

    pub fn equals(&self, other: impl Into<Term>) -> Cond {
        let difference = self - other;
        if let Some(n) = difference.as_const() {
            return n.is_zero().into();
        }
        difference.by_cases(|t| t.equals(0)).unwrap_or_else(|| {
            let sum = difference.linear();
            let factor = if difference.leads_negative() { -&sum.content() } else { sum.content() };
            if !Binary::Mod.total(sum.constant(), &factor).is_zero() {
                return false.into();
            }
            Cond::new(CondNode::Zero(sum.map(|c| Binary::FloorDiv.total(c, &factor)).term()))
        })
    }

    pub fn differs(&self, other: impl Into<Term>) -> Cond {
        !&self.equals(other)
    }

    /// Tests a sum of one or two choices between constants, such as booleans, by its cases.
    fn by_cases(&self, test: impl Fn(&Term) -> Cond) -> Option<Cond> {
        let sum = self.linear();
        let is_choice = |atom: &Term| match atom.node() {
            Node::If(_, a, b) => a.as_const().is_some() && b.as_const().is_some(),
            _ => false,
        };
        if sum.terms().len() > 2 || !sum.terms().iter().all(|(atom, _)| is_choice(atom)) {
            return None;
        }
        let (atom, coefficient) = &sum.terms()[0];
        let Node::If(condition, a, b) = atom.node() else { return None };
        let case = |value: &Term| test(&(self + (value - atom).scaled(coefficient)));
        Some(condition.choose_cond(&case(a), &case(b)))
    }
}

impl From<bool> for Cond {
    fn from(truth: bool) -> Cond {
        Cond::new(CondNode::Const(truth))
    }
}

impl ops::Not for &Cond {
    type Output = Cond;
    fn not(self) -> Cond {
        Cond::new(match self.node() {
            CondNode::Const(truth) => CondNode::Const(!truth),
            CondNode::NotNegative(t) => CondNode::NotNegative(&-t - 1),
            CondNode::Zero(t) => CondNode::NonZero(t.clone()),
            CondNode::NonZero(t) => CondNode::Zero(t.clone()),
            CondNode::All(parts) => CondNode::Any(parts.iter().map(|part| !part).collect()),
            CondNode::Any(parts) => CondNode::All(parts.iter().map(|part| !part).collect()),
        })
    }
}

impl ops::BitAnd for &Cond {
    type Output = Cond;
    fn bitand(self, other: &Cond) -> Cond {
        Cond::all([self.clone(), other.clone()])
    }
}

impl ops::BitOr for &Cond {
    type Output = Cond;
    fn bitor(self, other: &Cond) -> Cond {
        Cond::any_of([self.clone(), other.clone()])
    }
}
