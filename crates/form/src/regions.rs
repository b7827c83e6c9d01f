//! Conditions as unions of convex regions, and the extent of a linear term over one.

use mexlab_model::Int;

use crate::{Binary, Bounds, Cond, CondNode, Node, Term, Unary, Var};

const MOST_REGIONS: usize = 64;

/// Where all of these sums of variables are at least 0.
#[derive(Clone, Debug, Default)]
pub(crate) struct Region(Vec<Term>);

impl Term {
    /// A choice, a least, a greatest or an absolute value as a test and two values.
    pub fn as_choice(&self) -> Option<(Cond, Term, Term)> {
        match self.node() {
            Node::If(test, a, b) => Some((test.clone(), a.clone(), b.clone())),
            Node::Binary(Binary::Min, a, b) => Some((a.at_most(b), a.clone(), b.clone())),
            Node::Binary(Binary::Max, a, b) => Some((a.at_least(b), a.clone(), b.clone())),
            Node::Unary(Unary::Abs, a) => Some((a.at_least(0), a.clone(), -a)),
            _ => None,
        }
    }
}

impl Cond {
    /// `None` if it is not linear, or takes too many.
    pub(crate) fn regions(&self) -> Option<Vec<Region>> {
        let regions = match self.node() {
            CondNode::Const(truth) => vec![Region::default(); usize::from(*truth)],
            CondNode::NotNegative(sum) => not_negative(sum)?,
            CondNode::Zero(sum) => crossed(not_negative(sum)?, &not_negative(&-sum)?),
            CondNode::NonZero(sum) => [not_negative(&(sum - 1))?, not_negative(&(&-sum - 1))?].concat(),
            CondNode::All(parts) => parts.iter().try_fold(vec![Region::default()], |so_far, part| {
                Some(crossed(so_far, &part.regions()?)).filter(|regions| regions.len() <= MOST_REGIONS)
            })?,
            CondNode::Any(parts) => parts.iter().map(Cond::regions).collect::<Option<Vec<_>>>()?.concat(),
        };
        (regions.len() <= MOST_REGIONS).then_some(regions)
    }
}

fn crossed(left: Vec<Region>, right: &[Region]) -> Vec<Region> {
    left.iter().flat_map(|a| right.iter().map(|b| Region([&a.0[..], &b.0[..]].concat()))).collect()
}

fn not_negative(sum: &Term) -> Option<Vec<Region>> {
    let linear = sum.linear();
    let Some((atom, factor)) = linear.terms().iter().find(|(atom, _)| atom.as_var().is_none()) else {
        return Some(vec![Region(vec![sum.clone()])]);
    };
    let rest = sum - atom.scaled(factor);
    let with = |value: Term| (&rest + value.scaled(factor)).at_least(0);
    let simpler = match (atom.node(), factor) {
        _ if sum.size() > 64 => return None,
        (Node::Binary(Binary::FloorDiv, n, by), Int::Small(1)) if by.as_const().is_some() => {
            (n + &rest * by).at_least(0)
        }
        (Node::Binary(Binary::FloorDiv, n, by), Int::Small(-1)) if by.as_const().is_some() => {
            n.below(&(&rest + 1) * by)
        }
        _ => atom.as_choice().map(|(test, a, b)| test.choose_cond(&with(a), &with(b)))?,
    };
    simpler.regions()
}

impl Region {
    pub fn cond(&self) -> Cond {
        Cond::all(self.0.iter().map(|sum| sum.at_least(0)))
    }

    /// Bounds that hold for a sum of variables at every integer point, or `None` if there is no such
    /// point. They come from Fourier-Motzkin elimination, so they may be loose, except over one variable.
    pub fn extent(&self, of: &Term) -> Option<Bounds> {
        const VALUE: Var = Var(u32::MAX);
        let mut sums = [&self.0[..], &[of - VALUE, &-of + VALUE]].concat();
        let other =
            |sum: &Term| sum.linear().terms().iter().filter_map(|(atom, _)| atom.as_var()).find(|&v| v != VALUE);
        while let Some(var) = sums.iter().find_map(other) {
            let (with, mut kept): (Vec<Term>, Vec<Term>) = sums.into_iter().partition(|sum| sum.mentions(var));
            let factor = |sum: &Term| sum.linear().coefficient(var);
            let (above, below): (Vec<Term>, Vec<Term>) = with.into_iter().partition(|sum| factor(sum).is_negative());
            let pairs = below.iter().flat_map(|low| above.iter().map(move |high| (low, high)));
            // Dropping constraints only loosens the bounds.
            kept.extend(
                pairs
                    .take(4 * MOST_REGIONS)
                    .map(|(low, high)| &low.scaled(&-&factor(high)) + high.scaled(&factor(low))),
            );
            sums = kept;
        }
        let mut bounds = Bounds::default();
        for sum in sums.iter().map(Term::linear) {
            let (factor, constant) = (sum.coefficient(VALUE), sum.constant());
            match constant.floor_div(&factor.abs()) {
                None if constant.is_negative() => return None,
                None => {}
                Some(most) if factor.is_negative() => bounds.high = bounds.high.into_iter().chain([most]).min(),
                Some(most) => bounds.low = bounds.low.max(Some(-&most)),
            }
        }
        (bounds.high.is_none() || bounds.low <= bounds.high).then_some(bounds)
    }
}
