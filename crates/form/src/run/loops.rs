//! `for` and `while`: spelt out turn by turn where constants decide, and otherwise run once on a
//! bound variable, with each counter in closed form.

use std::rc::Rc;

use mexlab_lang::{Expr, Node, Stmt, Target, VariableId};

use super::statements::assigned;
use super::{Arrival, Jump, Machine, Order, Piece, Run, Scope, Sym};
use crate::counting::{Counter, closed_forms};
use crate::{Binder, Cond, Fault, Term};

/// How many turns of a `while` loop are spelt out: when constants decide them, and when symbols do.
const MOST_TURNS: usize = 2_000;
const MOST_GUARDED_TURNS: usize = 130;

struct Loop<'a> {
    head: Head<'a>,
    body: &'a [Stmt],
    /// What the head and the body may bind.
    assigned: &'a [VariableId],
}

#[derive(Clone, Copy)]
enum Head<'a> {
    While(&'a Expr),
    For(&'a Target, &'a Piece),
}

/// What one turn does, on a bound variable.
struct Turn {
    test: Cond,
    /// Each `break` and `return`, with when it is taken.
    exits: Vec<(Jump, Cond, Sym)>,
    /// When something is added to a list outside the loop.
    effects: Vec<Cond>,
    faults: Vec<Fault>,
    /// What the assigned variables hold at the end, where that is an integer.
    ends: Vec<Option<Term>>,
}

impl Machine<'_> {
    /// Goes on from here and from the jumps of this kind made since `mark`.
    pub(super) fn land(&mut self, kind: Jump, mark: usize, base: &Cond) -> Run<Sym> {
        let landed = self.state.jumps.extract_if(mark.., |(jump, _)| *jump == kind);
        let mut arrivals: Vec<Arrival> = landed.map(|(_, arrival)| arrival).collect();
        if arrivals.is_empty() {
            return Ok(Sym::None);
        }
        arrivals.push(self.arrival(Sym::None));
        let value = self.join(base, arrivals)?;
        if self.state.jumps.len() == mark {
            self.state.path = base.clone();
        }
        Ok(value)
    }

    fn body(&mut self, body: &[Stmt]) -> Run<()> {
        let (mark, base) = (self.state.jumps.len(), self.state.path.clone());
        self.block(body)?;
        self.land(Jump::Continue, mark, &base).map(drop)
    }

    /// Runs the `else` block and lands the breaks of the loop that began at `mark`.
    fn finish(&mut self, otherwise: &[Stmt], mark: usize, base: &Cond) -> Run<()> {
        // A `break` in the `else` block belongs to an enclosing loop.
        let breaks = self.state.jumps.extract_if(mark.., |(jump, _)| *jump == Jump::Break);
        let mut arrivals: Vec<Arrival> = breaks.map(|(_, arrival)| arrival).collect();
        self.block(otherwise)?;
        arrivals.push(self.arrival(Sym::None));
        self.join(base, arrivals)?;
        if self.state.jumps.len() == mark {
            self.state.path = base.clone();
        }
        Ok(())
    }

    fn lose(&mut self, variables: &[VariableId]) -> Run<()> {
        variables.iter().try_for_each(|&id| {
            let name = &self.program.variable(id).name;
            let why = self.refusal(format!("`{name}` is carried through a loop whose length depends on the position"));
            self.write(id, Sym::Lost(Rc::new(why)))
        })
    }

    pub(super) fn for_loop(&mut self, target: &Target, iterable: &Expr, body: &[Stmt], otherwise: &[Stmt]) -> Run<()> {
        let (mark, base) = (self.state.jumps.len(), self.state.path.clone());
        let assigned = assigned(body.iter().map(Node::Stmt).chain([Node::Target(target)]));
        let iterable = self.eval(iterable)?;
        self.iterate(&iterable, |machine, seq| match seq.order {
            Order::Exact => machine.for_pieces(target, &seq.pieces, body, &assigned),
            order => machine.in_any_order(target, &seq.pieces, order, body, &assigned),
        })?;
        self.finish(otherwise, mark, &base)
    }

    fn for_pieces(&mut self, target: &Target, pieces: &[Piece], body: &[Stmt], assigned: &[VariableId]) -> Run<()> {
        for piece in pieces {
            if self.state.path.is_false() {
                break;
            } else if piece.binders.is_empty() {
                self.for_turn(target, piece, body)?;
            } else if let Some(turns) = self.unrolled_if_short(piece)? {
                self.for_pieces(target, &turns, body, assigned)?;
            } else if let Err(refusal) = self.trial(|machine| match machine.renamed(piece) {
                piece if piece.binders.len() > 1 => {
                    machine.in_any_order(target, &[piece], Order::Exact, body, assigned)
                }
                piece => machine.counted_loop(&Loop { head: Head::For(target, &piece), body, assigned }, true),
            }) {
                let turns = self.unrolled(piece, self.fuel as i64 / 8)?.ok_or(refusal)?;
                self.for_pieces(target, &turns, body, assigned)?;
            }
        }
        Ok(())
    }

    fn for_turn(&mut self, target: &Target, piece: &Piece, body: &[Stmt]) -> Run<()> {
        self.when(&piece.guard, &mut |machine| {
            machine.assign(target, piece.item.clone())?;
            machine.body(body)
        })
    }

    /// A loop whose turns tell each other nothing.
    fn in_any_order(
        &mut self,
        target: &Target,
        pieces: &[Piece],
        order: Order,
        body: &[Stmt],
        assigned: &[VariableId],
    ) -> Run<()> {
        let (mark, span) = (self.state.jumps.len(), self.span);
        self.each_piece(pieces, order, &mut |machine, item| {
            machine.span = span;
            machine.lose(assigned)?;
            machine.assign(target, item)?;
            machine.body(body)?;
            if machine.state.jumps.len() > mark {
                machine.refuse("this leaves a loop whose order is not known")
            } else {
                Ok(())
            }
        })?;
        self.lose(assigned)
    }

    pub(super) fn while_loop(&mut self, test: &Expr, body: &[Stmt], otherwise: &[Stmt]) -> Run<()> {
        let (mark, base) = (self.state.jumps.len(), self.state.path.clone());
        let assigned = assigned(body.iter().map(Node::Stmt).chain([Node::Expr(test)]));
        let whole = Loop { head: Head::While(test), body, assigned: &assigned };
        self.trial(|machine| machine.spelt_out_while(test, body, 0))
            .or_else(|_| self.trial(|machine| machine.counted_loop(&whole, false)))
            .or_else(|_| self.with_half_fuel(|machine| machine.spelt_out_while(test, body, MOST_GUARDED_TURNS)))
            .or_else(|_| self.counted_loop(&whole, true))?;
        self.finish(otherwise, mark, &base)
    }

    fn with_half_fuel(&mut self, run: impl FnOnce(&mut Self) -> Run<()>) -> Run<()> {
        let held_back = self.fuel / 2;
        self.fuel -= held_back;
        let result = self.trial(run);
        self.fuel += held_back;
        result
    }

    fn spelt_out_while(&mut self, test: &Expr, body: &[Stmt], mut guarded_turns: usize) -> Run<()> {
        let (base, mut ends) = (self.state.path.clone(), Vec::new());
        for _ in 0..MOST_TURNS {
            let (before, test) = (self.state.path.clone(), self.test(test)?);
            let test = if guarded_turns > 0 { self.within_extent(test) } else { test };
            ends.push(Arrival { path: &self.state.path & &!&test, ..self.arrival(Sym::None) });
            self.state.path = &self.state.path & &test;
            self.body(body)?;
            if self.state.path.is_false() {
                return self.join(&base, ends).map(drop);
            }
            let Some(left) = guarded_turns.checked_sub(usize::from(self.state.path != before)) else { break };
            guarded_turns = left;
        }
        self.refuse("this loop takes too many turns to spell out")
    }

    /// Gives the assigned variables these values, and loses those that have none.
    fn set_counters(&mut self, assigned: &[VariableId], values: &[Option<Term>]) -> Run<()> {
        assigned.iter().zip(values).try_for_each(|(&id, value)| match value {
            Some(term) => self.write(id, Sym::Int(term.clone())),
            None => self.lose(&[id]),
        })
    }

    fn integers(&self, assigned: &[VariableId]) -> Vec<Option<Term>> {
        let integer = |id| match self.state.frames[self.state.frame].variables.get(id) {
            Some(Sym::Int(term)) => Some(term.clone()),
            _ => None,
        };
        assigned.iter().map(integer).collect()
    }

    /// Runs one turn from these values. Only its additions to lists, and its calls, are left behind.
    fn turn(&mut self, whole: &Loop, binder: &Binder, values: &[Option<Term>], tested: bool) -> Run<Turn> {
        let (before, span) = (self.arrival(Sym::None), self.span);
        let marks = (self.state.jumps.len(), self.state.effects.len(), self.state.faults.len());
        self.set_counters(whole.assigned, values)?;
        let scope = Scope { id: self.fresh().0, binders: vec![binder.clone()], order: Order::Exact };
        let test = self.in_scope(scope, |machine| match whole.head {
            Head::For(target, piece) => machine.for_turn(target, piece, whole.body).map(|()| true.into()),
            Head::While(test) => {
                let test = machine.test(test)?;
                if tested {
                    machine.state.path = &machine.state.path & &test;
                }
                machine.body(whole.body).map(|()| test)
            }
        })?;
        let (ends, entered) = (self.integers(whole.assigned), &before.path & &test);
        let exits =
            self.state.jumps.drain(marks.0..).map(|(jump, at)| (jump, at.path.given(&entered), at.value)).collect();
        let (effects, faults) = (self.state.effects[marks.1..].to_vec(), self.state.faults.split_off(marks.2));
        (self.state.path, self.span) = (before.path, span);
        self.state.frames[self.state.frame].variables = before.variables;
        Ok(Turn { test, exits, effects, faults, ends })
    }

    /// Like [`Machine::turn`], but leaves nothing behind except definitions.
    fn rehearsal(&mut self, whole: &Loop, binder: &Binder, values: &[Option<Term>]) -> Run<Turn> {
        let before = self.saved()?;
        let turn = self.turn(whole, binder, values, true)?;
        self.state.definitions = std::mem::replace(&mut self.state, before).definitions;
        Ok(turn)
    }

    /// Finds how the assigned integers step, as one counter or none for each, and what the turn does in their symbols.
    fn counters(&mut self, whole: &Loop, binder: &Binder) -> Run<(Vec<Option<Counter>>, Option<Turn>)> {
        let mut firsts = self.integers(whole.assigned);
        while firsts.iter().any(Option::is_some) {
            let symbols: Vec<_> = firsts.iter().map(|first| first.as_ref().map(|_| self.fresh())).collect();
            let turn = self.rehearsal(whole, binder, &symbols.iter().map(|s| s.map(Term::from)).collect::<Vec<_>>())?;
            // One that does not stay an integer is no counter, and the others must do without it.
            let strays = firsts.iter_mut().zip(&turn.ends).filter(|(_, end)| end.is_none());
            if strays.filter_map(|(first, _)| first.take()).count() == 0 {
                let counter = |i: usize| {
                    Some(Counter { symbol: symbols[i]?, first: firsts[i].clone()?, next: turn.ends[i].clone()? })
                };
                return Ok(((0..firsts.len()).map(counter).collect(), Some(turn)));
            }
        }
        Ok((vec![None; firsts.len()], None))
    }

    /// Runs the loop once, on a bound variable. Unless it `may_be_open`, its bounds must come out in closed form.
    fn counted_loop(&mut self, whole: &Loop, may_be_open: bool) -> Run<()> {
        let (head, line) = (self.span, self.line(self.span));
        let mut given = match whole.head {
            Head::For(_, piece) => piece.binders[0].clone(),
            Head::While(_) => Binder { var: self.fresh(), low: 0.into(), high: None, proceeds: true.into() },
        };
        let (slots, symbolic) = self.counters(whole, &given)?;
        let counters: Vec<Counter> = slots.iter().flatten().cloned().collect();
        let unit = counters.iter().find(|counter| (&counter.next - counter.symbol).as_i64() == Some(1));
        if let (Head::While(_), Some(unit)) = (whole.head, unit) {
            given.low = unit.first.clone();
        }
        let mut forms = closed_forms(&counters, given.var, &given.low);
        self.gather(&counters, &mut forms, &given)?;
        let mut forms = forms.into_iter();
        let values: Vec<Option<Term>> = slots.iter().map(|slot| slot.as_ref().and_then(|_| forms.next()?)).collect();
        let turn = match (self.rehearsal(whole, &given, &values), symbolic) {
            (Ok(turn), _) => turn,
            (Err(_), Some(turn)) if may_be_open && matches!(whole.head, Head::While(_)) && turn.is_pure() => {
                let mut ends = self.define_loop(&counters, &turn.test)?.into_iter();
                let ends: Vec<Option<Term>> =
                    slots.iter().map(|slot| slot.as_ref().and_then(|_| ends.next())).collect();
                return self.set_counters(whole.assigned, &ends);
            }
            (Err(refusal), _) => return Err(refusal),
        };

        let own = Term::from(given.var);
        let leaves = Cond::any_of(turn.exits.iter().map(|(_, when, _)| when.clone()));
        let after_first = |test: &Cond| &own.equals(&given.low) | &test.substitute(&[(given.var, &own - 1)]);
        let limited = |test: Cond| Binder { proceeds: &given.proceeds & &test, ..given.clone() }.closed();
        let (entered, _) = limited(&turn.test & &after_first(&!&leaves));
        let is_idle_on_leaving = turn.effects.iter().all(|effect| (effect & &leaves).is_false());
        let (binder, endless) =
            limited(&turn.test & &if is_idle_on_leaving { !&leaves } else { after_first(&!&leaves) });
        if binder.range().is_none() && !may_be_open {
            return self.refuse("the length of this loop has no closed form");
        }
        self.fault(endless, "a loop that never ends");
        // The test is also run on the turn at which it fails.
        let (tested, _) = limited(after_first(&(&turn.test & &!&leaves)));
        let depth = self.binders().count();
        for mut fault in turn.faults {
            fault.binders[depth] = tested.clone();
            self.state.faults.push(fault);
        }
        if binder.high.is_none() {
            let stops = Binder { proceeds: &binder.proceeds & &self.state.path, ..binder.clone() };
            let binders = self.binders().cloned().chain([stops]).collect();
            self.state.faults.push(Fault { binders, guard: false.into(), reason: "a loop that never ends", line });
        }
        self.turn(whole, &binder, &values, false)?;

        self.span = head;
        let after = binder
            .after()
            .filter(|_| turn.exits.is_empty())
            .map(|after| [(binder.var, self.context().map_or(after.clone(), |context| context.term(&after)))]);
        let ends: Vec<_> = values.iter().map(|value| Some(value.as_ref()?.substitute(after.as_ref()?))).collect();
        let tested_again = match whole.head {
            Head::While(test) => assigned([Node::Expr(test)]),
            Head::For(..) => Vec::new(),
        };
        self.set_counters(whole.assigned, &ends)?;
        self.lose(&tested_again)?;
        self.leave(turn.exits, entered, leaves)
    }

    /// Takes the loop's exit, if some turn does. All exits must come to the same.
    fn leave(&mut self, exits: Vec<(Jump, Cond, Sym)>, binder: Binder, leaves: Cond) -> Run<()> {
        let Some((jump, _, value)) = exits.first().cloned() else { return Ok(()) };
        if !value.is_constant() || exits.iter().any(|exit| (exit.0, &exit.2) != (jump, &value)) {
            return self.refuse("what this loop returns depends on the turn at which it stops");
        }
        let left = self.exists(vec![binder], leaves)?;
        self.when(&left, &mut |machine| machine.jump(jump, value.clone()))
    }
}

impl Turn {
    fn is_pure(&self) -> bool {
        self.exits.is_empty() && self.effects.is_empty() && self.faults.is_empty()
    }
}
