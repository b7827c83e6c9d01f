//! Rewrites families of moves as straight runs: evenly spaced moves, with no guard on the single ones.
//!
//! A guard that is linear in the loop's variable trims the run. `min`, `max`, `abs` and conditions
//! split it by cases, and a remainder or a quotient by a small constant splits it by residues.

use mexlab_form::{Binary, Binder, Cond, CondNode, Family, Node, Term, Unary, Var};

/// Rewriting gives up after looking at this many families more than it was given.
const MOST_REWRITES: usize = 2000;
const MOST_RESIDUES: i64 = 12;
/// A loop with no more turns than this is written out: always, or if it is one of several.
const SHORT_LOOP: i64 = 4;
const SHORT_NESTED_LOOP: i64 = 64;

/// The moves `start + i * step`, with gain `gain + i * gain_step`, for each `i` below `count`.
#[derive(Clone, PartialEq)]
pub(super) struct Straight {
    /// Never negative.
    pub count: Term,
    /// For each component, for each parameter.
    pub start: Vec<Vec<Term>>,
    pub step: Vec<Vec<i64>>,
    pub gain: Term,
    pub gain_step: i64,
}

impl Straight {
    /// Whether all its moves are one and the same.
    pub fn is_single(&self) -> bool {
        self.gain_step == 0 && self.step.iter().flatten().all(|&step| step == 0)
    }

    /// Whether its moves each leave one position, and those lie along a line.
    pub fn is_line(&self) -> bool {
        self.start.len() == 1 && self.step[0].iter().any(|&step| step != 0)
    }

    /// The same moves, from the other end.
    pub fn reversed(&self) -> Straight {
        let at_end = |start: &Term, step: i64| start + &(&self.count - 1) * step;
        let component =
            |(start, step): (&Vec<Term>, &Vec<i64>)| start.iter().zip(step).map(|(a, &b)| at_end(a, b)).collect();
        Straight {
            count: self.count.clone(),
            start: self.start.iter().zip(&self.step).map(component).collect(),
            step: self.step.iter().map(|step| step.iter().map(|step| -step).collect()).collect(),
            gain: at_end(&self.gain, self.gain_step),
            gain_step: -self.gain_step,
        }
    }
}

/// `None` if some family is not made of straight runs.
pub(super) fn straighten(families: &[Family]) -> Option<Vec<Straight>> {
    let (mut left, mut straights) = (unnest(families)?, Vec::new());
    for _ in 0..left.len() + MOST_REWRITES {
        let Some(family) = left.pop() else { return Some(straights) };
        if family.guard.is_false() {
            continue;
        }
        match rewrite(&family)? {
            Rewritten::Cases(cases) => left.extend(cases),
            Rewritten::Straight(straight) if straights.contains(&straight) => {}
            Rewritten::Straight(straight) => straights.push(straight),
        }
    }
    None
}

/// The same moves in families with at most one loop, by writing out short loops.
pub(super) fn unnest(families: &[Family]) -> Option<Vec<Family>> {
    let (mut left, mut flat) = (families.to_vec(), Vec::new());
    for _ in 0..left.len() + MOST_REWRITES {
        let Some(family) = left.pop() else { return Some(flat) };
        if family.binders.len() <= 1 {
            flat.push(family);
            continue;
        }
        let written_out = |index: usize| {
            let (low, high) = family.binders[index].range()?;
            write_out(&family, index, &operands(low, Binary::Max), &operands(high, Binary::Min), SHORT_NESTED_LOOP)
        };
        left.extend((0..family.binders.len()).find_map(written_out)?);
    }
    None
}

fn replaced(family: &Family, change: &mut dyn FnMut(&Term) -> Option<Term>) -> Family {
    let mut family = family.clone();
    for binder in &mut family.binders {
        binder.proceeds = binder.proceeds.replace(change);
        std::iter::once(&mut binder.low).chain(&mut binder.high).for_each(|bound| *bound = bound.replace(change));
    }
    family.guard = family.guard.replace(change);
    family.components.iter_mut().flatten().chain([&mut family.gain]).for_each(|term| *term = term.replace(change));
    family
}

pub(super) fn substituted(family: &Family, var: Var, value: &Term) -> Family {
    replaced(family, &mut |term| (term.as_var() == Some(var)).then(|| value.clone()))
}

/// The terms of which this one is the `min` or the `max`.
fn operands(term: &Term, of: Binary) -> Vec<Term> {
    let sum = term.linear();
    let inner = sum.terms().iter().find_map(|(atom, factor)| match atom.node() {
        Node::Binary(op, a, b) if *op == of && factor.to_i64() == Some(1) => Some((atom, [a, b])),
        _ => None,
    });
    match inner {
        Some((atom, both)) if term.size() < 64 => {
            both.iter().flat_map(|&one| operands(&(&(term - atom) + one), of)).collect()
        }
        _ => vec![term.clone()],
    }
}

/// One family for each turn of a loop, if a lower and an upper bound lie less than `most` apart.
fn write_out(family: &Family, index: usize, lows: &[Term], highs: &[Term], most: i64) -> Option<Vec<Family>> {
    let spans = lows.iter().flat_map(|low| highs.iter().filter_map(move |high| Some(((high - low).as_i64()?, low))));
    let (span, first) = spans.min_by_key(|(span, _)| *span).filter(|(span, _)| *span < most)?;
    let mut body = family.clone();
    let binder = body.binders.remove(index);
    let ((low, high), var) = (binder.range()?, Term::from(binder.var));
    body.guard = Cond::all([body.guard, var.at_least(low), var.at_most(high)]);
    Some((0..=span).map(|turn| substituted(&body, binder.var, &(first + turn))).collect())
}

/// `term` as `factor * var + rest`.
fn linear_in(term: &Term, var: Var) -> Option<(i64, Term)> {
    const LARGEST_FACTOR: u64 = 1 << 20;
    let factor = term.linear().coefficient(var).to_i64().filter(|factor| factor.unsigned_abs() <= LARGEST_FACTOR)?;
    let rest = term - &Term::from(var) * factor;
    (!rest.mentions(var)).then_some((factor, rest))
}

enum Rewritten {
    Straight(Straight),
    Cases(Vec<Family>),
}

fn rewrite(family: &Family) -> Option<Rewritten> {
    let Some(binder) = family.binders.first() else {
        let step = family.components.iter().map(|component| vec![0; component.len()]).collect();
        let (start, gain) = (family.components.clone(), family.gain.clone());
        return Some(Rewritten::Straight(Straight {
            count: family.guard.indicator(),
            start,
            step,
            gain,
            gain_step: 0,
        }));
    };
    let (var, (low, high)) = (binder.var, binder.range()?);
    if let Some(atom) = bent_atom(family, var) {
        return unbend(family, binder, &atom).map(Rewritten::Cases);
    }
    let (mut lows, mut highs, mut others) = (operands(low, Binary::Max), operands(high, Binary::Min), Vec::new());
    let conjuncts = family.guard.conjuncts();
    for (index, part) in conjuncts.iter().enumerate() {
        let not_negative = match part.node() {
            _ if !part.mentions(var) => {
                others.push(part.clone());
                continue;
            }
            CondNode::NotNegative(term) => vec![term.clone()],
            CondNode::Zero(term) => vec![term.clone(), -term],
            other => {
                let ways = match other {
                    CondNode::NonZero(term) => vec![term.above(0), term.below(0)],
                    _ => part.disjuncts().to_vec(),
                };
                let rest = Cond::all(conjuncts[..index].iter().chain(&conjuncts[index + 1..]).cloned());
                return Some(Rewritten::Cases(
                    ways.iter().map(|way| Family { guard: &rest & way, ..family.clone() }).collect(),
                ));
            }
        };
        for term in not_negative {
            match linear_in(&term, var)? {
                (factor @ 1.., rest) => lows.push(-&rest.binary(Binary::FloorDiv, factor)),
                (factor, rest) => highs.push(rest.binary(Binary::FloorDiv, -factor)),
            }
        }
    }
    if let Some(turns) = write_out(family, 0, &lows, &highs, SHORT_LOOP) {
        return Some(Rewritten::Cases(turns));
    }
    let low = lows.into_iter().reduce(|a, b| a.binary(Binary::Max, b))?;
    let high = highs.into_iter().reduce(|a, b| a.binary(Binary::Min, b))?;
    let from_low = |term: &Term| linear_in(term, var).map(|(step, rest)| (&rest + &low * step, step));
    let component = |component: &Vec<Term>| component.iter().map(from_low).collect::<Option<(Vec<_>, Vec<_>)>>();
    let (start, step) = family.components.iter().map(component).collect::<Option<(Vec<_>, Vec<_>)>>()?;
    let (gain, gain_step) = from_low(&family.gain)?;
    let count = Cond::all(others).choose((&(&high - &low) + 1).binary(Binary::Max, 0), 0);
    Some(Rewritten::Straight(Straight { count, start, step, gain, gain_step }))
}

/// An innermost operation on the variable that is not linear.
fn bent_atom(family: &Family, var: Var) -> Option<Term> {
    let mut found = None;
    let mut look = |term: &Term| {
        if !matches!(term.node(), Node::Var(_) | Node::Sum(_)) && term.mentions(var) {
            found = found.take().into_iter().chain([term.clone()]).min_by_key(Term::size);
        }
        false
    };
    family.guard.any(&mut look);
    for term in family.components.iter().flatten().chain([&family.gain]) {
        term.any(&mut look);
    }
    found
}

/// Splits a family into cases in which the atom is linear.
fn unbend(family: &Family, binder: &Binder, atom: &Term) -> Option<Vec<Family>> {
    let case = |holds: Cond, value: &Term| {
        let case = replaced(family, &mut |term| (term == atom).then(|| value.clone()));
        Family { guard: &case.guard & &holds, ..case }
    };
    let either = |cond: Cond, a: &Term, b: &Term| vec![case(!&cond, b), case(cond, a)];
    Some(match atom.node() {
        Node::If(cond, a, b) => either(cond.clone(), a, b),
        Node::Binary(Binary::Min, a, b) => either(a.at_most(b), a, b),
        Node::Binary(Binary::Max, a, b) => either(a.at_least(b), a, b),
        Node::Unary(Unary::Abs, a) => either(a.at_least(0), a, &-a),
        Node::Binary(op @ (Binary::Mod | Binary::FloorDiv), a, by) => {
            let modulus = by.as_i64().filter(|by| (2..=MOST_RESIDUES).contains(by))?;
            let ((factor, rest), (low, high)) = (linear_in(a, binder.var)?, binder.range()?);
            let var = Term::from(binder.var);
            // The variable becomes `modulus * var + residue`, which moves the multiple out of the atom.
            let residue_class = |residue: i64| {
                let spread = &(&var * modulus) + residue;
                let mut value = (&rest + factor * residue).binary(*op, modulus);
                if *op == Binary::FloorDiv {
                    value = &value + &var * factor;
                }
                let mut class = replaced(family, &mut |term| match term.as_var() {
                    Some(found) if found == binder.var => Some(spread.clone()),
                    _ => (term == atom).then(|| value.clone()),
                });
                class.binders[0].low = (low + (modulus - 1 - residue)).binary(Binary::FloorDiv, modulus);
                class.binders[0].high = Some((high - residue).binary(Binary::FloorDiv, modulus));
                class
            };
            (0..modulus).map(residue_class).collect()
        }
        _ => return None,
    })
}
