//! What can be said of a term's size from its shape alone.

use mexlab_model::Int;

use crate::{Binary, Binder, Cond, CondNode, Node, Term, Unary};

/// Inclusive. `None` means that no bound is known on that side.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Bounds {
    pub low: Option<Int>,
    pub high: Option<Int>,
}

/// Gives the bounds of a variable or of an applied function.
pub type Known<'a> = &'a dyn Fn(&Term) -> Bounds;

impl Bounds {
    pub fn between(low: Int, high: Int) -> Bounds {
        Bounds { low: Some(low), high: Some(high) }
    }

    pub fn upwards(low: i64) -> Bounds {
        Bounds { low: Some(low.into()), high: None }
    }

    pub fn at_least(&self, n: i64) -> bool {
        self.low.as_ref().is_some_and(|low| *low >= Int::Small(n))
    }

    pub fn at_most(&self, n: i64) -> bool {
        self.high.as_ref().is_some_and(|high| *high <= Int::Small(n))
    }

    /// Every value in the bounds, if there are at most `most`.
    pub fn values(&self, most: usize) -> Option<impl Iterator<Item = Int> + use<>> {
        let low = self.low.clone()?;
        let last = (self.high.as_ref()? - &low).to_i64().filter(|&last| last < most as i64)?;
        Some((0..=last).map(move |step| &low + &Int::Small(step)))
    }

    /// That the term lies within the bounds.
    pub fn hold(self, term: &Term) -> Cond {
        Cond::all(self.low.map(|low| term.at_least(low)).into_iter().chain(self.high.map(|high| term.at_most(high))))
    }

    pub fn union(self, other: Bounds) -> Bounds {
        Bounds { low: both(self.low, other.low, Int::min), high: both(self.high, other.high, Int::max) }
    }

    fn scaled(self, factor: &Int) -> Bounds {
        let (low, high) = (self.low.map(|n| &n * factor), self.high.map(|n| &n * factor));
        if factor.is_negative() { Bounds { low: high, high: low } } else { Bounds { low, high } }
    }

    /// The image under a function that never decreases.
    fn rising(self, f: impl Fn(&Int) -> Option<Int>) -> Bounds {
        Bounds { low: self.low.as_ref().and_then(&f), high: self.high.as_ref().and_then(&f) }
    }

    fn magnitude(self) -> Bounds {
        let low = [self.low.clone(), self.high.as_ref().map(|n| -n), Some(Int::ZERO)].into_iter().max().flatten();
        Bounds { low, high: both(self.low, self.high, |a, b| a.abs().max(b.abs())) }
    }

    /// From 0 up to the largest value.
    fn or_less(self) -> Bounds {
        Bounds { low: Some(Int::ZERO), high: self.high.map(|high| high.max(Int::ZERO)) }
    }
}

fn both(a: Option<Int>, b: Option<Int>, f: impl Fn(Int, Int) -> Int) -> Option<Int> {
    Some(f(a?, b?))
}

fn either(a: Option<Int>, b: Option<Int>, f: impl Fn(Int, Int) -> Int) -> Option<Int> {
    a.into_iter().chain(b).reduce(f)
}

impl Term {
    /// Whether it is `(x ^ (x - 1)) + 1`, which is twice the lowest bit of `x`.
    pub fn is_twice_lowest_bit(&self) -> bool {
        let Node::Sum(sum) = self.node() else { return false };
        let ([(atom, Int::Small(1))], Int::Small(1)) = (sum.terms(), sum.constant()) else { return false };
        matches!(atom.node(), Node::Binary(Binary::BitXor, a, b) if matches!((a - b).as_i64(), Some(1 | -1)))
    }

    pub fn bounds(&self, known: Known) -> Bounds {
        match self.node() {
            Node::Const(n) => Bounds::between(n.clone(), n.clone()),
            Node::Var(_) | Node::Apply(..) => known(self),
            // One more than a run of low ones.
            Node::Sum(_) if self.is_twice_lowest_bit() => Bounds::upwards(0),
            Node::Sum(sum) => {
                let start = Bounds::between(sum.constant().clone(), sum.constant().clone());
                sum.terms().iter().map(|(atom, c)| atom.bounds(known).scaled(c)).fold(start, |total, part| Bounds {
                    low: both(total.low, part.low, |a, b| &a + &b),
                    high: both(total.high, part.high, |a, b| &a + &b),
                })
            }
            Node::Unary(op, a) => unary_bounds(*op, a.bounds(known)),
            Node::Binary(Binary::Mul, a, b) if a == b => a.bounds(known).magnitude().rising(|n| Some(n * n)),
            // The lowest bit that is set.
            Node::Binary(Binary::BitAnd, a, b) if *a == -b => a.bounds(known).magnitude().or_less(),
            Node::Binary(op, a, b) => binary_bounds(*op, a.bounds(known), b.bounds(known)),
            Node::If(_, a, b) => a.bounds(known).union(b.bounds(known)),
            Node::Lookup(table, _) => {
                let entries = || table.iter().cloned().chain([Int::ZERO]);
                Bounds { low: entries().min(), high: entries().max() }
            }
        }
    }
}

fn unary_bounds(op: Unary, a: Bounds) -> Bounds {
    let apply = |n: &Int| if op == Unary::PowerOfTwo && *n > Int::Small(1 << 12) { None } else { op.apply(n) };
    let found = match op {
        Unary::Abs => a.magnitude(),
        Unary::Isqrt | Unary::PowerOfTwo => a.rising(apply),
        Unary::BitLength => a.magnitude().rising(apply),
        Unary::BitCount => unary_bounds(Unary::BitLength, a).or_less(),
        Unary::LeastFibonacci => a.or_less(),
    };
    Bounds { low: found.low.or(Some(Int::ZERO)), high: found.high }
}

fn binary_bounds(op: Binary, a: Bounds, b: Bounds) -> Bounds {
    let natural = a.at_least(0) && b.at_least(0);
    match op {
        Binary::Mul if natural => {
            Bounds { low: both(a.low, b.low, |x, y| &x * &y), high: both(a.high, b.high, |x, y| &x * &y) }
        }
        Binary::FloorDiv if b.at_least(1) && b.low == b.high => a.rising(|n| n.floor_div(b.low.as_ref()?)),
        Binary::FloorDiv if natural => a.or_less(),
        Binary::Mod if b.at_least(0) => Bounds { low: None, high: b.high.map(|n| &n - &Int::ONE) }.or_less(),
        Binary::Pow if natural && a.at_least(1) => Bounds::upwards(1),
        Binary::Pow if a.at_least(0) => Bounds::upwards(0),
        Binary::BitAnd if natural => Bounds { low: Some(Int::ZERO), high: either(a.high, b.high, Int::min) },
        Binary::BitAnd if a.at_least(0) => a.or_less(),
        Binary::BitAnd if b.at_least(0) => b.or_less(),
        Binary::BitOr | Binary::BitXor if natural => {
            Bounds { low: None, high: both(a.high, b.high, |x, y| &x + &y) }.or_less()
        }
        Binary::Min => Bounds { low: both(a.low, b.low, Int::min), high: either(a.high, b.high, Int::min) },
        Binary::Max => Bounds { low: either(a.low, b.low, Int::max), high: both(a.high, b.high, Int::max) },
        Binary::Gcd | Binary::Valuation | Binary::DigitCount | Binary::DigitSum => Bounds::upwards(0),
        _ => Bounds::default(),
    }
}

impl Cond {
    /// Whether bounds alone show that it cannot hold.
    pub fn is_impossible(&self, known: Known) -> bool {
        match self.node() {
            CondNode::Const(truth) => !truth,
            CondNode::NotNegative(t) => t.bounds(known).at_most(-1),
            CondNode::Zero(t) => Some(t.bounds(known)).is_some_and(|b| b.at_least(1) || b.at_most(-1)),
            CondNode::NonZero(t) => t.bounds(known) == Bounds::between(Int::ZERO, Int::ZERO),
            CondNode::All(parts) => parts.iter().any(|part| part.is_impossible(known)),
            CondNode::Any(parts) => parts.iter().all(|part| part.is_impossible(known)),
        }
    }
}

impl Binder {
    /// The bounds of the variable.
    pub fn bounds(&self, known: Known) -> Bounds {
        Bounds { low: self.low.bounds(known).low, high: self.high.as_ref().and_then(|high| high.bounds(known).high) }
    }
}
