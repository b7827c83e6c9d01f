//! From where on, and with what period, a condition on one natural number repeats.

use std::cell::Cell;

use mexlab_form::{Binary, Cond, CondNode, Node, Term, Values};
use mexlab_model::Int;

use crate::work::Work;

/// A condition is tried on at most this many numbers.
const MOST_TRIED: i64 = 1 << 22;

/// A comparison that keeps its sign for this long ends a stretch, rather than being tried up to its change.
/// So every number that is tried lies before the horizon.
const LONG_STRETCH: Int = Int::Small(MOST_TRIED + 1);

/// For all `n >= from`, going from `n` to `n + period` adds the same amount to a term, or keeps a
/// condition, as long as both lie before the horizon.
#[derive(Clone, Copy)]
pub(super) struct Tail {
    pub from: i64,
    pub period: i64,
}

const AT_ONCE: Tail = Tail { from: 0, period: 1 };

impl Tail {
    fn new(from: &Int, period: &Int) -> Option<Tail> {
        ((from + period) <= Int::Small(MOST_TRIED)).then_some(Tail { from: from.to_i64()?, period: period.to_i64()? })
    }

    fn with(self, other: Tail) -> Option<Tail> {
        let shared = Int::Small(self.period).gcd(&other.period.into()).to_i64()?;
        Tail::new(&self.from.max(other.from).into(), &(self.period / shared * other.period).into())
    }

    fn cycle(self) -> std::ops::Range<i64> {
        self.from..self.from + self.period
    }

    fn rise(self, term: &Term) -> Option<Int> {
        Some(&Values::of([self.from + self.period]).term(term)? - &Values::of([self.from]).term(term)?)
    }
}

/// The first number, if any, about which the tails that were found say nothing.
pub(super) struct Horizon<'a> {
    pub end: Cell<Option<i128>>,
    pub work: &'a Work,
}

pub(super) fn cond_tail(cond: &Cond, horizon: &Horizon) -> Option<Tail> {
    match cond.node() {
        CondNode::Const(_) => Some(AT_ONCE),
        CondNode::All(parts) | CondNode::Any(parts) => {
            parts.iter().try_fold(AT_ONCE, |tail, part| tail.with(cond_tail(part, horizon)?))
        }
        CondNode::NotNegative(term) | CondNode::Zero(term) | CondNode::NonZero(term) => {
            let tail = term_tail(term, horizon)?;
            let rise = tail.rise(term)?;
            if rise.is_zero() {
                return Some(tail);
            }
            // The sign settles once the rise has made up for the value that is furthest the other way.
            horizon.work.spend(tail.period as usize * 20 * term.size() as usize).ok()?;
            let behind = |n: i64| Values::of([n]).term(term)?.floor_div(&-&rise);
            let cycles = tail.cycle().map(behind).collect::<Option<Vec<Int>>>()?;
            let after = |cycles: &Int| &(cycles * &tail.period.into()) + &tail.from.into();
            let unchanged_until = after(cycles.iter().min()?);
            if unchanged_until < LONG_STRETCH {
                return Tail::new(&after(&(cycles.iter().max()? + &Int::ONE).max(Int::ZERO)), &Int::ONE);
            }
            let end = i128::try_from(unchanged_until.to_big()).ok()?;
            horizon.end.set(Some(horizon.end.get().map_or(end, |known| known.min(end))));
            Some(Tail { from: tail.from, period: 1 })
        }
    }
}

fn term_tail(term: &Term, horizon: &Horizon) -> Option<Tail> {
    if let Some((test, a, b)) = term.as_choice() {
        let tail = cond_tail(&test, horizon)?;
        if tail.period == 1 {
            return tail.with(term_tail(if Values::of([tail.from]).cond(&test)? { &a } else { &b }, horizon)?);
        }
        let tail = tail.with(term_tail(&a, horizon)?)?.with(term_tail(&b, horizon)?)?;
        return (tail.rise(&a)? == tail.rise(&b)?).then_some(tail);
    }
    let level = |operand: &Term| {
        term_tail(operand, horizon).filter(|tail| tail.rise(operand).is_some_and(|rise| rise.is_zero()))
    };
    match term.node() {
        Node::Const(_) | Node::Var(_) => Some(AT_ONCE),
        Node::Sum(sum) => sum.terms().iter().try_fold(AT_ONCE, |tail, (atom, _)| tail.with(term_tail(atom, horizon)?)),
        Node::Binary(Binary::FloorDiv | Binary::Mod, n, by) if let Some(by) = by.as_const() => {
            let tail = term_tail(n, horizon)?;
            Tail::new(&tail.from.into(), &(&by.floor_div(&by.gcd(&tail.rise(n)?))? * &tail.period.into()))
        }
        Node::Binary(_, a, b) => level(a)?.with(level(b)?),
        Node::Unary(_, a) | Node::Lookup(_, a) => level(a),
        Node::If(..) | Node::Apply(..) => None,
    }
}
