//! Recognises subtraction games and octal games from the form, however they are spelt.
//!
//! Each family is cut into slices, one for each amount taken, and the slices of one amount together
//! must be exactly the moves that the game's definition asks for.

use std::collections::BTreeMap;

use mexlab_model::{Int, Play};

use crate::{Binder, Cond, CondNode, Family, Form, Octal, Subtraction, Term, Values, Var};

const HEAP: Var = Var(0);
/// The first of the heaps that a move leaves.
const LEFT: Var = Var(u32::MAX - 1);
const MOST_SLICES: usize = 20_000;
/// The largest constant in a condition on how a heap splits.
const MOST_MARGIN: i64 = 8;

/// The moves of one family that take one amount.
struct Slice {
    take: i64,
    gain: i64,
    /// Of `HEAP`, and with two heaps also of `LEFT`.
    guard: Cond,
    heaps: usize,
}

/// When the loops reach this turn and the guard holds, on a heap that is not negative.
fn reached(binders: &[Binder], guard: &Cond) -> Option<Cond> {
    let within =
        |binder: &Binder| binder.range().map(|(low, high)| &low.at_most(binder.var) & &high.at_least(binder.var));
    let ranges = binders.iter().map(within).collect::<Option<Vec<_>>>()?;
    Some(Cond::all(ranges.into_iter().chain([guard.clone(), Term::from(HEAP).at_least(0)])))
}

/// The value of `var` at which `term` equals `wanted`, if it occurs once with the factor 1 or -1.
fn solved(term: &Term, var: Var, wanted: &Term) -> Option<Term> {
    let factor = Some(term.linear().coefficient(var)).filter(|factor| factor.abs() == Int::ONE)?;
    Some((&(wanted - term) + Term::from(var).scaled(&factor)).scaled(&factor)).filter(|value| !value.mentions(var))
}

fn cut(family: &Family, slices: &mut Vec<Slice>, depth: usize) -> Option<()> {
    let heaps: Vec<&Term> = family.components.iter().map(|position| &position[0]).collect();
    let atoms = heaps.iter().flat_map(|heap| heap.linear().terms().to_vec());
    if let Some((atom, _)) = atoms.into_iter().find(|(atom, _)| atom.as_var().is_none()) {
        let Some((test, a, b)) = atom.as_choice().filter(|_| depth < 4) else {
            return cut_turns(family, slices, depth);
        };
        return [(test.clone(), a), (!&test, b)].into_iter().try_for_each(|(test, value)| {
            let part = |heap: &&Term| vec![heap.replace(&mut |term| (*term == atom).then(|| value.clone()))];
            cut(
                &Family {
                    guard: &family.guard & &test,
                    components: heaps.iter().map(part).collect(),
                    ..family.clone()
                },
                slices,
                depth + 1,
            )
        });
    }
    let before = slices.len();
    cut_linear(family, &heaps, slices).or_else(|| {
        slices.truncate(before);
        cut_turns(family, slices, depth)
    })
}

/// Cuts a family whose loops take few turns, a turn at a time.
fn cut_turns(family: &Family, slices: &mut Vec<Slice>, depth: usize) -> Option<()> {
    let turns = family.unrolled(1024);
    turns.iter().try_for_each(|turn| (turn.binders.len() < family.binders.len()).then(|| cut(turn, slices, depth))?)
}

fn cut_linear(family: &Family, heaps: &[&Term], slices: &mut Vec<Slice>) -> Option<()> {
    let taken = heaps.iter().fold(Term::from(HEAP), |rest, &heap| &rest - heap);
    for region in reached(&family.binders, &family.guard)?.regions()? {
        let Some(takes) = region.extent(&taken) else { continue };
        for take in takes.values(MOST_SLICES.checked_sub(slices.len())?)? {
            let mut equations = vec![(taken.clone(), Term::from(take.clone()))];
            match heaps {
                [] | [_] => {}
                [left, _] => equations.push(((*left).clone(), LEFT.into())),
                _ => return None,
            }
            // The equations fix the bound variables, and what is left of them joins the guard.
            let (mut guard, mut gain) = (region.cond(), family.gain.clone());
            for binder in &family.binders {
                let Some(value) = equations.iter().find_map(|(term, wanted)| solved(term, binder.var, wanted)) else {
                    guard = projected(&guard, binder.var)
                        .filter(|_| equations.iter().all(|(term, _)| !term.mentions(binder.var)))?;
                    continue;
                };
                let binding = [(binder.var, value)];
                (guard, gain) = (guard.substitute(&binding), gain.substitute(&binding));
                equations.iter_mut().for_each(|(term, _)| *term = term.substitute(&binding));
            }
            let guard = Cond::all(equations.iter().map(|(term, wanted)| term.equals(wanted)).chain([guard]));
            slices.push(Slice { take: take.to_i64()?, gain: gain.as_i64()?, guard, heaps: heaps.len() });
        }
    }
    Some(())
}

/// Where some integer `var` satisfies a conjunction of linear bounds. The answer is exact if in
/// each pair of a lower and an upper bound, one has the factor 1.
fn projected(guard: &Cond, var: Var) -> Option<Cond> {
    let (mut lows, mut highs, mut kept) = (Vec::new(), Vec::new(), Vec::new());
    for part in guard.conjuncts() {
        match part.node() {
            _ if !part.mentions(var) => kept.push(part.clone()),
            CondNode::NotNegative(sum) if sum.linear().coefficient(var).is_negative() => highs.push(sum),
            CondNode::NotNegative(sum) => lows.push(sum),
            _ => return None,
        }
    }
    for (low, high) in lows.iter().flat_map(|low| highs.iter().map(move |high| (low, high))) {
        let (a, b) = (low.linear().coefficient(var), high.linear().coefficient(var).abs());
        kept.push((a == Int::ONE || b == Int::ONE).then(|| (&low.scaled(&b) + high.scaled(&a)).at_least(0))?);
    }
    Some(Cond::all(kept))
}

/// Whether a condition on the heap alone never holds.
fn never(cond: &Cond) -> bool {
    cond.regions().is_some_and(|regions| regions.iter().all(|region| region.extent(&HEAP.into()).is_none()))
}

/// The octal digit that these slices of one amount make up, if they make one up.
fn digit(take: i64, slices: &[Slice]) -> Option<u8> {
    // In terms of the two heaps left, of which either may be 0.
    let (left, right) = (Term::from(LEFT), Term::from(HEAP));
    let guard = |slice: &Slice| {
        let shape = [&left.equals(0) & &right.equals(0), right.equals(0), true.into()];
        &slice.guard.substitute(&[(HEAP, &(&left + &right) + take)]) & &shape[slice.heaps]
    };
    let allowed = Cond::any_of(slices.iter().map(guard));
    // Where every comparison is of a heap, their sum or their difference with a small constant, a
    // window a few times as large as the constants shows every combination that can occur.
    let mut margin = 1;
    for region in allowed.regions()? {
        for part in region.cond().conjuncts() {
            let CondNode::NotNegative(sum) = part.node() else { continue };
            let (factors, constant) = sum.affine(&[LEFT, HEAP])?;
            let only_not_negative = factors == [1, 1] && constant >= 0;
            margin = margin.max(if only_not_negative { 1 } else { constant.checked_abs()? });
            if margin > MOST_MARGIN || factors.iter().any(|factor| factor.abs() > 1) {
                return None;
            }
        }
        if region.extent(&left).zip(region.extent(&right)).is_some_and(|(a, b)| !a.at_least(0) || !b.at_least(0)) {
            return None;
        }
    }
    let allowed = allowed.substitute(&[(LEFT, Var(1).into())]);
    let holds = |a: i64, b: i64| {
        Values::of([a, b]).cond(&allowed) == Some(true) || Values::of([b, a]).cond(&allowed) == Some(true)
    };
    let kinds = [holds(0, 0), holds(0, 1), holds(1, 1)];
    let mut window = (0..=3 * margin + 4).flat_map(|b| (0..=b).map(move |a| (a, b)));
    let is_uniform = window.all(|(a, b)| holds(a, b) == kinds[usize::from(a > 0) + usize::from(b > 0)]);
    is_uniform.then(|| u8::from(kinds[0]) | u8::from(kinds[1]) << 1 | u8::from(kinds[2]) << 2)
}

impl Form {
    /// The slices by the amount taken, if the game has one heap and no faults.
    fn slices(&self) -> Option<BTreeMap<i64, Vec<Slice>>> {
        let is_harmless = |fault: &crate::Fault| reached(&fault.binders, &fault.guard).is_some_and(|when| never(&when));
        if self.parameters.len() != 1 || !self.faults.iter().all(is_harmless) {
            return None;
        }
        let (mut slices, mut by_take) = (Vec::new(), BTreeMap::<i64, Vec<Slice>>::new());
        self.moves.iter().try_for_each(|family| cut(family, &mut slices, 0))?;
        for slice in slices.into_iter().filter(|slice| !never(&slice.guard)) {
            by_take.entry(slice.take).or_default().push(slice);
        }
        Some(by_take)
    }

    /// Any `ending` is left to the caller.
    pub fn subtraction(&self) -> Option<Subtraction> {
        let mut takes = Vec::new();
        // With an `ending`, leaving nothing is not the same as leaving a heap of 0.
        let least_heaps = usize::from(self.ending.is_some() || self.play == Play::Scoring);
        for (take, slices) in self.slices()? {
            let (fits, gain) = (Term::from(HEAP).at_least(take), slices.iter().map(|slice| slice.gain).max()?);
            let is_plain = |slice: &Slice| (least_heaps..2).contains(&slice.heaps) && never(&(&slice.guard & &!&fits));
            let best = Cond::any_of(slices.iter().filter(|slice| slice.gain == gain).map(|slice| slice.guard.clone()));
            if take < 1 || !slices.iter().all(is_plain) || !never(&(&fits & &!&best)) {
                return None;
            }
            takes.push((take as u64, gain));
        }
        Some(Subtraction { takes })
    }

    pub fn octal(&self) -> Option<Octal> {
        if self.play == Play::Scoring || self.ending.is_some() {
            return None;
        }
        let mut digits = vec![0];
        for (take, slices) in self.slices()? {
            let place = usize::try_from(take).ok().filter(|&place| place < MOST_SLICES)?;
            let digit = digit(take, &slices).filter(|digit| place > 0 || digit & 3 == 0)?;
            if digit != 0 {
                digits.resize(place + 1, 0);
                digits[place] = digit;
            }
        }
        Some(Octal { digits })
    }
}
