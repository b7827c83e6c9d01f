//! Integer terms with Python's unbounded arithmetic. Building one simplifies it.
//!
//! Every operator is total. Where Python would raise, the value is 0, and a
//! [`Fault`](crate::Fault) beside the term says so.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::ops;
use std::sync::Arc;

use mexlab_model::Int;
use rustc_hash::FxHasher;

use crate::{Cond, Linear};

/// The parts of a position come first, from 0. Bound variables have larger numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Var(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Unary {
    Abs,
    Isqrt,
    /// Of the absolute value.
    BitLength,
    /// Of the absolute value.
    BitCount,
    /// `2 ** x`. Shifts by a term are written with it.
    PowerOfTwo,
    /// The least Fibonacci number in the greedy sum; 0 below 1.
    LeastFibonacci,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Binary {
    /// Neither side is a constant. A square has the same term on both.
    Mul,
    /// A constant divisor is at least 2.
    FloorDiv,
    /// A constant divisor is at least 2.
    Mod,
    Pow,
    BitAnd,
    BitOr,
    BitXor,
    Min,
    Max,
    Gcd,
    /// How many times the right side divides the left; 0 for 0, or for a right side below 2.
    Valuation,
    /// Of the left side's absolute value, in the base on the right; 0 for a base below 2.
    DigitCount,
    /// Of the left side's absolute value, in the base on the right; 0 for a base below 2.
    DigitSum,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Node {
    Const(Int),
    Var(Var),
    /// Never a constant or a bare atom.
    Sum(Linear),
    Unary(Unary, Term),
    Binary(Binary, Term, Term),
    If(Cond, Term, Term),
    /// The entry at an index from 0.
    Lookup(Arc<[Int]>, Term),
    /// A function that terms do not define, such as `sg` in a claim. Rules never have one.
    Apply(Arc<str>, Vec<Term>),
}

/// A node with its hash and the size of its tree, so that neither is computed twice.
#[derive(Debug)]
pub(crate) struct Shared<N> {
    pub node: N,
    hash: u64,
    pub size: u32,
}

impl<N: Hash> Shared<N> {
    pub fn new(node: N, children: impl IntoIterator<Item = u32>) -> Arc<Shared<N>> {
        let mut hasher = FxHasher::default();
        node.hash(&mut hasher);
        Arc::new(Shared { node, hash: hasher.finish(), size: children.into_iter().fold(1, u32::saturating_add) })
    }
}

impl<N: Eq> PartialEq for Shared<N> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other) || (self.hash == other.hash && self.node == other.node)
    }
}

impl<N: Eq> Eq for Shared<N> {}

impl<N: Ord> Ord for Shared<N> {
    fn cmp(&self, other: &Self) -> Ordering {
        if std::ptr::eq(self, other) { Ordering::Equal } else { self.node.cmp(&other.node) }
    }
}

impl<N: Ord> PartialOrd for Shared<N> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<N> Hash for Shared<N> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.hash);
    }
}

/// Cheap to clone. Build sums and products with `&a + &b`, `&a - 1`, `&a * &b` and `-&a`.
#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Term(Arc<Shared<Node>>);

/// Constant powers with more bits than this stay unevaluated.
const MOST_FOLDED_BITS: i64 = 1 << 16;

impl Term {
    pub(crate) fn new(node: Node) -> Term {
        let below = match &node {
            Node::Const(_) | Node::Var(_) => 0,
            Node::Sum(sum) => sum.terms().iter().map(|(atom, _)| atom.size()).fold(0, u32::saturating_add),
            Node::Unary(_, a) | Node::Lookup(_, a) => a.size(),
            Node::Binary(_, a, b) => a.size().saturating_add(b.size()),
            Node::If(c, a, b) => c.size().saturating_add(a.size()).saturating_add(b.size()),
            Node::Apply(_, arguments) => arguments.iter().map(Term::size).fold(0, u32::saturating_add),
        };
        Term(Shared::new(node, [below]))
    }

    pub fn node(&self) -> &Node {
        &self.0.node
    }

    /// The number of nodes, written out as a tree.
    pub fn size(&self) -> u32 {
        self.0.size
    }

    pub fn as_const(&self) -> Option<&Int> {
        match self.node() {
            Node::Const(n) => Some(n),
            _ => None,
        }
    }

    pub fn as_i64(&self) -> Option<i64> {
        self.as_const()?.to_i64()
    }

    pub fn as_var(&self) -> Option<Var> {
        match self.node() {
            Node::Var(var) => Some(*var),
            _ => None,
        }
    }

    pub fn linear(&self) -> Linear {
        Linear::of(self)
    }

    /// The coefficients of `vars` and the constant, if the term is linear in those alone.
    pub fn affine(&self, vars: &[Var]) -> Option<(Vec<i64>, i64)> {
        self.linear().over(vars)
    }

    pub fn scaled(&self, factor: &Int) -> Term {
        self.linear().map(|c| c * factor).term()
    }

    pub fn unary(&self, op: Unary) -> Term {
        let is_vast = |n: &Int| op == Unary::PowerOfTwo && *n > Int::Small(MOST_FOLDED_BITS);
        match self.as_const().filter(|n| !is_vast(n)).and_then(|n| op.apply(n)) {
            Some(value) => value.into(),
            None if matches!(op, Unary::Abs | Unary::BitLength | Unary::BitCount) && self.leads_negative() => {
                Term::new(Node::Unary(op, -self))
            }
            None => Term::new(Node::Unary(op, self.clone())),
        }
    }

    /// Whether the first coefficient is negative. Of `x` and `-x`, the other one is kept.
    pub(crate) fn leads_negative(&self) -> bool {
        matches!(self.node(), Node::Sum(sum) if sum.terms()[0].1.is_negative())
    }

    pub fn binary(&self, op: Binary, right: impl Into<Term>) -> Term {
        let right = right.into();
        if let (Some(a), Some(b)) = (self.as_const(), right.as_const())
            && (op != Binary::Pow || b * &Int::Small(a.bit_length() as i64 - 1) <= Int::Small(MOST_FOLDED_BITS))
            && let Some(value) = op.apply(a, b)
        {
            return value.into();
        }
        use Binary::{BitAnd, BitOr, BitXor, Gcd, Max, Min, Mul};
        let commutes = matches!(op, Mul | BitAnd | BitOr | BitXor | Min | Max | Gcd);
        // A commuting operator has its constant on the right, or else its sides in order.
        let swap =
            commutes && if self.as_const().is_some() { true } else { right.as_const().is_none() && *self > right };
        let (a, b) = if swap { (&right, self) } else { (self, &right) };
        a.simplified(op, b).unwrap_or_else(|| Term::new(Node::Binary(op, a.clone(), b.clone())))
    }

    fn simplified(&self, op: Binary, b: &Term) -> Option<Term> {
        use Binary::*;
        Some(match (op, b.as_const()) {
            (Mul, Some(factor)) => self.scaled(factor),
            (Mul, None) => {
                let ((f, x), (g, y)) = (self.primitive(), b.primitive());
                if f == Int::ONE && g == Int::ONE {
                    return None;
                }
                x.binary(Mul, y).scaled(&(&f * &g))
            }
            (FloorDiv | Mod, Some(Int::Small(0))) | (BitAnd, Some(Int::Small(0))) => 0.into(),
            (FloorDiv, Some(by)) if by.is_negative() => (-self).binary(FloorDiv, -by),
            (Mod, Some(by)) if by.is_negative() => -&(-self).binary(Mod, -by),
            (FloorDiv, Some(by)) => {
                let sum = self.linear();
                if !sum.content().floor_mod(by)?.is_zero() {
                    return None;
                }
                sum.map(|c| c.floor_div(by).unwrap_or(Int::ZERO)).term()
            }
            (Mod, Some(by)) => {
                let rest = self.linear().map(|c| if c.abs() < *by { c.clone() } else { Mod.total(c, by) }).term();
                if rest == *self {
                    return None;
                }
                rest.binary(Mod, by.clone())
            }
            (Pow, Some(Int::Small(power @ 0..=8))) => (0..*power).fold(1.into(), |product: Term, _| &product * self),
            (Pow, None) => {
                let base = self.as_const().filter(|n| **n > Int::ONE && n.bit_count() == 1)?;
                (b * (base.bit_length() as i64 - 1)).unary(Unary::PowerOfTwo)
            }
            (DigitCount, Some(Int::Small(2))) => self.unary(Unary::BitLength),
            (DigitSum, Some(Int::Small(2))) => self.unary(Unary::BitCount),
            (BitOr | BitXor, Some(Int::Small(0))) => self.clone(),
            (BitAnd, Some(mask)) if !mask.is_negative() && mask.bit_count() == mask.bit_length() => {
                self.binary(Mod, mask + &Int::ONE)
            }
            (BitAnd | BitOr, None) if self == b => self.clone(),
            (BitXor, None) if self == b => 0.into(),
            (Min | Max, _) => {
                let first_is_less = (self - b).as_const()?.is_negative();
                if first_is_less == (op == Min) { self.clone() } else { b.clone() }
            }
            _ => return None,
        })
    }

    /// Splits off the greatest constant factor, leaving a positive first coefficient.
    fn primitive(&self) -> (Int, Term) {
        let sum = self.linear();
        let factor = sum.content().gcd(sum.constant());
        let factor = if self.leads_negative() { -&factor } else { factor };
        (factor.clone(), sum.map(|c| Binary::FloorDiv.total(c, &factor)).term())
    }

    /// `table[index]`, counting from 0.
    pub fn lookup(table: Arc<[Int]>, index: &Term) -> Term {
        match index.as_const() {
            Some(at) => entry(&table, at).into(),
            None => Term::new(Node::Lookup(table, index.clone())),
        }
    }

    pub fn apply(function: impl Into<Arc<str>>, arguments: Vec<Term>) -> Term {
        Term::new(Node::Apply(function.into(), arguments))
    }

    /// Whether `test` holds for this term or any inside it.
    pub fn any(&self, test: &mut dyn FnMut(&Term) -> bool) -> bool {
        test(self)
            || match self.node() {
                Node::Const(_) | Node::Var(_) => false,
                Node::Sum(sum) => sum.terms().iter().any(|(atom, _)| atom.any(test)),
                Node::Unary(_, a) | Node::Lookup(_, a) => a.any(test),
                Node::Binary(_, a, b) => a.any(test) || b.any(test),
                Node::If(c, a, b) => c.any(test) || a.any(test) || b.any(test),
                Node::Apply(_, arguments) => arguments.iter().any(|a| a.any(test)),
            }
    }

    pub fn mentions(&self, var: Var) -> bool {
        self.any(&mut |term| term.as_var() == Some(var))
    }

    /// Replaces the outermost terms for which `change` gives something, and simplifies.
    pub fn replace(&self, change: &mut dyn FnMut(&Term) -> Option<Term>) -> Term {
        change(self).unwrap_or_else(|| self.replace_inside(change))
    }

    /// Like [`Term::replace`], but does not offer the term itself.
    pub fn replace_inside(&self, change: &mut dyn FnMut(&Term) -> Option<Term>) -> Term {
        match self.node() {
            Node::Const(_) | Node::Var(_) => self.clone(),
            Node::Sum(sum) => {
                let start = Term::from(sum.constant().clone()).linear();
                sum.terms().iter().fold(start, |total, (atom, c)| total.plus(&atom.replace(change).linear(), c)).term()
            }
            Node::Unary(op, a) => a.replace(change).unary(*op),
            Node::Binary(op, a, b) => a.replace(change).binary(*op, b.replace(change)),
            Node::If(c, a, b) => c.replace(change).choose(a.replace(change), b.replace(change)),
            Node::Lookup(table, index) => Term::lookup(table.clone(), &index.replace(change)),
            Node::Apply(name, arguments) => {
                Term::apply(name.clone(), arguments.iter().map(|a| a.replace(change)).collect())
            }
        }
    }

    /// Replaces variables all at once.
    pub fn substitute(&self, bindings: &[(Var, Term)]) -> Term {
        self.replace(&mut |term| bound_value(bindings, term))
    }
}

pub(crate) fn bound_value(bindings: &[(Var, Term)], term: &Term) -> Option<Term> {
    let var = term.as_var()?;
    bindings.iter().find(|(bound, _)| *bound == var).map(|(_, value)| value.clone())
}

pub(crate) fn entry(table: &[Int], index: &Int) -> Int {
    index.to_i64().and_then(|i| table.get(usize::try_from(i).ok()?)).cloned().unwrap_or(Int::ZERO)
}

impl From<Int> for Term {
    fn from(n: Int) -> Term {
        Term::new(Node::Const(n))
    }
}

impl From<i64> for Term {
    fn from(n: i64) -> Term {
        Int::Small(n).into()
    }
}

impl From<Var> for Term {
    fn from(var: Var) -> Term {
        Term::new(Node::Var(var))
    }
}

impl From<&Term> for Term {
    fn from(term: &Term) -> Term {
        term.clone()
    }
}

impl<R: Into<Term>> ops::Add<R> for &Term {
    type Output = Term;
    fn add(self, right: R) -> Term {
        self.linear().plus(&right.into().linear(), &Int::ONE).term()
    }
}

impl<R: Into<Term>> ops::Sub<R> for &Term {
    type Output = Term;
    fn sub(self, right: R) -> Term {
        self.linear().plus(&right.into().linear(), &Int::Small(-1)).term()
    }
}

impl<R: Into<Term>> ops::Mul<R> for &Term {
    type Output = Term;
    fn mul(self, right: R) -> Term {
        self.binary(Binary::Mul, right)
    }
}

impl ops::Neg for &Term {
    type Output = Term;
    fn neg(self) -> Term {
        self.scaled(&Int::Small(-1))
    }
}
