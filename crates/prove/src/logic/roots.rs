//! `isqrt(d * x * x)` as a multiple of the numeration's own irrational α, rounded down.

use mexlab_form::{Binary, Node, Term, Unary};
use mexlab_model::Int;

use super::{Logic, Set};
use crate::automata::Numeration;
use crate::work::Attempt;

/// `floor(n * α)` for positive `n`, and otherwise 0.
pub(super) const TIMES_ALPHA: &str = "times_alpha#";

/// The `d` and `x` of `isqrt(d * x * x)`.
pub(super) fn as_root(term: &Term) -> Option<(i64, Term)> {
    let Node::Unary(Unary::Isqrt, radicand) = term.node() else { return None };
    let sum = radicand.linear();
    let [(square, factor)] = sum.terms() else { return None };
    let Node::Binary(Binary::Mul, x, y) = square.node() else { return None };
    let factor = factor.to_i64().filter(|factor| (1..1 << 20).contains(factor))?;
    (x == y && sum.constant().is_zero()).then(|| (factor, x.clone()))
}

/// The lowest terms `r / s` in which sqrt(d) is `r / s` times sqrt(a² + 4), which is 2α - a.
pub(super) fn ratio(d: i64, a: u8) -> Option<(i64, i64)> {
    let discriminant = i64::from(a).pow(2) + 4;
    let root = Some((d * discriminant).isqrt()).filter(|root| root * root == d * discriminant)?;
    let shared = Int::Small(root).gcd(&discriminant.into()).to_i64()?;
    Some((root / shared, discriminant / shared))
}

impl Logic<'_> {
    /// Rewrites the roots that this numeration knows, and counts in a power of its base.
    pub(super) fn without_roots(&self, term: &Term) -> Term {
        let change = |inner: &Term| match inner.node() {
            Node::Binary(Binary::FloorDiv, sum, by) => self.rounded(sum, by.as_i64().filter(|&by| by < 1 << 20)?),
            Node::Unary(Unary::Isqrt, _) => self.rounded(inner, 1),
            _ => self.rebased(inner),
        };
        if term.any(&mut |inner| change(inner).is_some()) {
            term.replace(&mut |inner| change(inner))
        } else {
            term.clone()
        }
    }

    /// `sum // by`, where the sum has a root with the factor 1.
    fn rounded(&self, sum: &Term, by: i64) -> Option<Term> {
        let Numeration::Ostrowski(a) = self.machine.numeration else { return None };
        let linear = sum.linear();
        let mut roots = linear.terms().iter().filter(|(_, factor)| *factor == Int::ONE);
        let (root, (d, x)) = roots.find_map(|(atom, _)| Some((atom, as_root(atom)?)))?;
        let (r, s) = ratio(d, a)?;
        let shared = Int::Small(2 * r).gcd(&(s * by).into()).to_i64()?;
        // The value is floor((whole + 2 r |x| α) / (s by)), and a factor of all three cancels.
        let whole = |size: &Term| &(&(sum - root) * s) - size * (i64::from(a) * r);
        let cancels = |size: &Term| Binary::Mod.total(&whole(size).linear().content(), &shared.into()).is_zero();
        let value = |size: &Term| {
            let shared = if cancels(size) { shared } else { 1 };
            let multiple = Term::apply(TIMES_ALPHA, vec![size * (2 * r / shared)]);
            (&whole(size).binary(Binary::FloorDiv, shared) + multiple).binary(Binary::FloorDiv, s * by / shared)
        };
        let size = if self.bounds(&x).at_least(0) { x.clone() } else { x.unary(Unary::Abs) };
        Some(if cancels(&size) || size == x { value(&size) } else { x.at_least(0).choose(value(&x), value(&-&x)) })
    }

    /// Moving the digits of `n - 1` up one place gives `floor(n * α) - a`.
    pub(super) fn times_alpha(&mut self, n: &Term, value: &Term) -> Attempt<Set> {
        let a = self.machine.numeration.radix() as i64 - 1;
        let positive = self.with_tracks(&[n - 1, value - a], true, |logic, t| logic.machine.shifted(t[0], t[1]))?;
        let otherwise = self.may(&(&n.at_most(0) & &value.equals(0)))?;
        self.union(&[positive, otherwise])
    }
}
