//! Statements about a game whose period is proved.

use std::sync::Arc;

use mexlab_form::{Binary, Bounds, Cond, Form, Term, Values};
use mexlab_model::column::{DRAW, SCORE, SG, WIN};
use mexlab_model::{Evidence, Int, grouped};

use super::tail::{Horizon, cond_tail};
use super::values::Quantity;
use super::{heaps, quantity};
use crate::Verdict;
use crate::automata::{Machine, Numeration};
use crate::judge::{Finding, Judge};
use crate::logic::{Logic, numeration_for, unknown};
use crate::rows::{Rows, part_bounds};
use crate::statement::Statement;
use crate::verdict::Conclusion;
use crate::work::{Attempt, Stop, Work};

const MOST_STRETCHES: usize = 16;

/// The theorems say nothing of negative heaps.
fn heap_rows<'a>(form: &Form, machine: Machine<'a>) -> Attempt<(Logic<'a>, Rows)> {
    let mut logic = Logic::new(machine, &[Bounds::upwards(0)]);
    let rows = Rows::new(&mut logic, form)?;
    if rows.outside.is_empty() { Ok((logic, rows)) } else { Stop::because("some rows are negative heaps") }
}

pub(super) fn natural_rows(form: &Form, work: &Work) -> Attempt<()> {
    if part_bounds(form, 0).is_some_and(|bounds| bounds.at_least(0)) {
        return Ok(());
    }
    heap_rows(form, Machine { numeration: Numeration::Base(2), work }).map(drop)
}

/// `None` if no periodicity theorem covers the game.
pub(crate) fn decide(form: &Form, solver: &dyn Evidence, goal: &Statement, work: &Work) -> Option<Attempt<Conclusion>> {
    let column = [SG, SCORE].into_iter().find(|column| goal.reads(column)).unwrap_or(WIN);
    let heaps = heaps(form, quantity(form, column)?)?;
    Some(heaps.period(solver, work).and_then(|period| {
        let numeration = numeration_for(|test| goal.any(test));
        let (mut logic, rows) = heap_rows(form, Machine { numeration, work })?;
        let (first, cycle) = period.values.split_at(period.preperiod);
        let [first, cycle]: [Arc<[Int]>; 2] =
            [first, cycle].map(|values| values.iter().map(|&value| value.into()).collect());
        let columns = |name: &str, position: &[Term]| {
            let (heap, start) = (position.first()?, period.preperiod as i64);
            let later = Term::lookup(cycle.clone(), &(heap - start).binary(Binary::Mod, period.period as i64));
            let earlier = heap.at_least(0).choose(Term::lookup(first.clone(), heap), unknown(position));
            let value = heap.at_least(start).choose(later, earlier);
            match (name, heaps.quantity) {
                (WIN, _) => Some(value.above(0).indicator()),
                (DRAW, Quantity::Outcome | Quantity::Score) => Some(value.equals(0).indicator()),
                (SG, Quantity::Grundy) | (SCORE, Quantity::Score) => Some(value),
                _ => None,
            }
        };
        let names: &[&str] = match heaps.quantity {
            Quantity::Grundy => &[SG, WIN],
            Quantity::Score => &[SCORE, WIN, DRAW],
            Quantity::Outcome if form.ending.is_some() => &[WIN, DRAW],
            Quantity::Outcome => &[WIN],
        };
        let mut judge = Judge { logic: &mut logic, rows: &rows, columns: &columns, names, searches: true };
        let (finding, how) = match by_trying(&mut judge, &goal.with(&columns, 0), work)? {
            Some(found) => found,
            None => {
                (judge.judge(goal)?, format!("Automata in {numeration} show that {} follows on every row.", goal.name))
            }
        };
        match finding {
            Finding::Holds => Ok(Verdict::Proved(heaps.argument(&period).followed_by(how))),
            Finding::Fails(position, results) => {
                Ok(Verdict::Refuted { position, results, argument: heaps.argument(&period).steps })
            }
            Finding::Open(reason) => Stop::because(reason),
        }
    }))
}

/// Tries every heap up to where the statement itself must repeat, and again after each far constant
/// in it. `None` if that settles nothing.
fn by_trying(judge: &mut Judge, goal: &Statement, work: &Work) -> Attempt<Option<(Finding, String)>> {
    if goal.faults.iter().any(|fault| !fault.binders.is_empty()) {
        return Ok(None);
    }
    let (machine, rows, mut origin) = (judge.logic.machine, judge.rows, Int::ZERO);
    for stretch in 0..MOST_STRETCHES {
        let shifted = |cond: &Cond| cond.substitute(&[(rows.parts[0], &Term::from(origin.clone()) + rows.parts[0])]);
        let (raises, holds) =
            (shifted(&Cond::any_of(goal.faults.iter().map(|fault| fault.guard.clone()))), shifted(&goal.holds));
        let horizon = Horizon { end: None.into(), work };
        let Some(tail) = cond_tail(&(&!&raises & &holds), &horizon) else { break };
        let end = tail.from + tail.period;

        for step in 0..end {
            work.spend(150 + holds.size().min(500) as usize)?;
            let (values, row) = (Values::of([step]), [&origin + &step.into()]);
            match (values.cond(&raises), values.cond(&holds)) {
                (Some(false), Some(true)) => {}
                (Some(false), Some(false)) if machine.contains(&rows.must, &rows.parts, &row) => {
                    return Ok(Some((judge.failure(&row)?, String::new())));
                }
                _ if step < tail.from && !machine.contains(&rows.may, &rows.parts, &row) => {}
                _ => return Ok(None),
            }
        }
        if let Some(length) = horizon.end.get() {
            origin = &origin + &length.into();
            continue;
        }
        let (name, from, period) = (&goal.name, grouped(&origin + &tail.from.into()), grouped(tail.period));
        let earlier = if stretch == 0 { "on every row before" } else { "through a period of each stretch before" };
        let how =
            format!("So the truth of {name} has period {period} from heap {from} on. It holds there, and {earlier}.");
        return Ok(Some((Finding::Holds, how)));
    }
    Ok(None)
}
