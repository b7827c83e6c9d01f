//! From a guessed table to a true one.
//!
//! A table is true if a step confirms every entry, given that play ends or that the step is ranked.
//! Everything else here only makes guesses, so it cannot make a proof unsound.

use mexlab_form::{Cond, Node, Term, Unary};
use mexlab_model::column::{DRAW, SCORE, SG, WIN};
use mexlab_model::{Budget, Evidence, Int, Value};
use rustc_hash::FxHashMap;

use super::Arena;
use super::step::{Kind, Scale};
use crate::automata::Dfa;
use crate::logic::unknown;
use crate::rows::hazards;
use crate::statement::Statement;
use crate::work::Attempt;

/// Rounds of mending a guess, and of dropping entries until the rest are confirmed.
const MENDS: usize = 5;
const PRUNINGS: usize = 8;
/// The most positions whose values are asked of the solver.
const MOST_SOLVED: usize = 20_000;
const MOST_PROBES: usize = 24;

/// What makes confirmed entries true.
#[derive(Clone)]
pub(super) enum Order {
    /// Play ends, by these measures.
    Descent(Vec<Term>),
    /// Play may not end. This measure is never negative.
    Rank(Term),
}

pub(super) struct Settler<'s, 'a> {
    pub arena: &'s mut Arena<'a>,
    pub scale: Scale,
    pub order: Order,
    pub solver: &'s dyn Evidence,
}

/// A guess after mending, and what a step does not confirm of it.
pub(super) struct Mended {
    pub table: Dfa,
    pub unconfirmed: Dfa,
    /// Whether values were added to those of the statement, or changed.
    pub changed: bool,
}

/// A result column in terms of a table's value.
pub(super) fn column(kind: Kind, name: &str, position: &[Term], value: &Term) -> Option<Term> {
    match (name, kind) {
        (WIN, _) => Some(value.above(0).indicator()),
        (DRAW, Kind::Outcome | Kind::Score) => Some(value.equals(0).indicator()),
        (SG, Kind::Outcome) => Some(value.above(0).choose(&unknown(position).unary(Unary::Abs) + 1, 0)),
        (SG, Kind::Grundy | Kind::SlowGrundy) | (SCORE, Kind::Score) => Some(value.clone()),
        _ => None,
    }
}

impl Settler<'_, '_> {
    /// The values that the statement would force, were it true everywhere.
    pub fn guess(&mut self, statement: &Statement) -> Attempt<Dfa> {
        let (machine, scale) = (self.arena.machine(), &self.scale);
        let (own, value): (Vec<Term>, _) =
            (self.arena.parts().iter().map(|&v| v.into()).collect(), self.arena.meaning(scale, scale.value));
        let at_row =
            |name: &str, position: &[Term]| column(scale.kind, name, position, &value).filter(|_| position == own);
        let statement = statement.with(&at_row, self.arena.logic.fresh(Default::default()).0 as usize);
        self.arena.logic.define(&statement.definitions);
        let hazards = hazards(&mut self.arena.logic, &statement.faults, &[]).into_iter().map(|(when, _)| when);
        let may_draw = self.arena.form.ending.is_some() || matches!(self.order, Order::Rank(_));
        let possible = match scale.kind {
            Kind::Outcome => Cond::all([value.at_least(-1), value.at_most(1), &value.differs(0) | &may_draw.into()]),
            _ => true.into(),
        };
        let allowed = Cond::all([possible, statement.holds.clone(), !&Cond::any_of(hazards)]);
        let allowed = self.arena.logic.such_that(&self.arena.positions, &allowed)?;
        let allowed = machine.widened(&allowed, &self.arena.logic.tracks(&[scale.value]))?;
        let forced = machine.without(&allowed, &self.arena.rivalled(scale, &allowed, Term::differs)?)?;
        if !may_draw || scale.kind != Kind::Outcome {
            return Ok(forced);
        }
        // Where it only says that the mover does not win, the moves tell a loss from a draw.
        let open = machine.without(&self.arena.covered(scale, &allowed)?, &self.arena.covered(scale, &forced)?)?;
        let open = machine.without(&open, &self.arena.holding(scale, &allowed, 1)?)?;
        let next = self.arena.step(scale, &forced, None)?;
        let losses = machine.and(&open, &self.arena.holding(scale, &next, -1)?)?;
        let draws = self.arena.giving(scale, &machine.without(&open, &losses)?, 0)?;
        machine.or(&machine.or(&forced, &draws)?, &self.arena.giving(scale, &losses, -1)?)
    }

    /// The positions whose entries a step does not confirm, and the step.
    fn confirm(&mut self, table: &Dfa) -> Attempt<(Dfa, Dfa)> {
        let rank = if let Order::Rank(rank) = &self.order { Some(rank) } else { None };
        let next = self.arena.step(&self.scale, table, rank)?;
        Ok((self.arena.covered(&self.scale, &self.arena.machine().without(table, &next)?)?, next))
    }

    /// The first table, and the second where the first has nothing.
    pub fn overlay(&self, over: &Dfa, under: &Dfa) -> Attempt<Dfa> {
        let machine = self.arena.machine();
        machine.or(over, &machine.without(under, &self.arena.covered(&self.scale, over)?)?)
    }

    /// Fills in and corrects the positions about which the statement says nothing.
    pub fn mend(&mut self, guess: &Dfa) -> Attempt<Mended> {
        let machine = self.arena.machine();
        let (ends, most_rounds) =
            (self.arena.ends(&self.scale)?, if self.arena.logic.beyond.is_some() { 2 } else { MENDS });
        let (mut table, mut round) = (self.overlay(&ends, guess)?, 0);
        loop {
            let (unconfirmed, next) = self.confirm(&table)?;
            let blank = machine.without(&self.arena.positions, &self.arena.covered(&self.scale, &table)?)?;
            let free = machine.or(&blank, &machine.without(&unconfirmed, &self.arena.rows.may)?)?;
            let better = if unconfirmed.is_empty() || round >= most_rounds {
                None
            } else {
                self.refilled(&table, &free, &next)?
            };
            match better {
                Some(better) => (table, round) = (better, round + 1),
                None => return Ok(Mended { changed: !machine.without(&table, guess)?.is_empty(), table, unconfirmed }),
            }
        }
    }

    /// The table with new values at the free positions, if there are any new ones.
    fn refilled(&mut self, table: &Dfa, free: &Dfa, next: &Dfa) -> Attempt<Option<Dfa>> {
        let machine = self.arena.machine();
        let stepped = machine.and(next, free)?;
        let solved = self.solved(free)?;
        let fresh = self.overlay(&solved, &stepped)?;
        if machine.without(&fresh, table)?.is_empty() { Ok(None) } else { self.overlay(&fresh, table).map(Some) }
    }

    /// The solver's values on a set, if the set is small.
    fn solved(&mut self, positions: &Dfa) -> Attempt<Dfa> {
        let (machine, tracks) = (self.arena.machine(), self.arena.logic.tracks(self.arena.parts()));
        if positions.is_empty()
            || !machine.is_within(positions, &tracks, MOST_SOLVED.ilog(machine.numeration.radix()) as usize + 1)?
        {
            return Ok(Dfa::constant(false));
        }
        let members = machine.members(positions, &tracks, MOST_SOLVED)?;
        self.probed(members.points)
    }

    /// The solver's values at as many of these positions as it can reach: from a table, and then one by one. They are true.
    pub fn probed(&mut self, positions: Vec<Vec<Int>>) -> Attempt<Dfa> {
        let (machine, mut entries, mut probes) = (self.arena.machine(), Vec::new(), 0);
        let budget = Budget { rows: 4 * positions.len(), ..machine.work.share(8) };
        let table =
            (positions.len() > MOST_PROBES).then(|| self.solver.table(budget).ok()).flatten().unwrap_or_default();
        let rows: FxHashMap<Vec<Value>, usize> =
            (0..table.len().min(budget.rows)).map(|row| (table.position(row), row)).collect();
        machine.work.spend(2_000 * positions.len())?;
        for mut point in positions {
            let position = self.arena.rows.values(&point);
            let row = rows.get(&position);
            probes += usize::from(row.is_none());
            let ask = |column: &str| match row {
                Some(&row) => table.find(column)?.data.get(row).to_int(),
                None => (probes <= MOST_PROBES)
                    .then(|| self.solver.probe(column, &position, machine.work.share(256)))??
                    .to_int(),
            };
            let value = match self.scale.kind {
                Kind::Grundy => ask(SG),
                Kind::SlowGrundy => None,
                Kind::Score => ask(SCORE),
                Kind::Outcome => ask(WIN).and_then(|win| match (win.is_zero(), &self.order, &self.arena.form.ending) {
                    (false, ..) => Some(Int::ONE),
                    (_, Order::Descent(_), None) => Some(Int::Small(-1)),
                    _ => Some(&ask(DRAW).or(row.map(|_| Int::ZERO))? - &Int::ONE),
                }),
            };
            let Some(value) = value else { continue };
            point.push(value);
            entries.push(point);
        }
        machine.points(&self.arena.logic.tracks(&[self.arena.parts(), &[self.scale.value]].concat()), entries)
    }

    /// A part of the table that a step confirms: what is left after dropping a few layers of
    /// unconfirmed entries, or else what lies below the least of them.
    pub fn confirmed_part(&mut self, mended: &Mended) -> Attempt<Dfa> {
        let machine = self.arena.machine();
        let off_rows_only = machine.and(&mended.unconfirmed, &self.arena.rows.may)?.is_empty();
        if off_rows_only && let Some(table) = self.pruned(machine.without(&mended.table, &mended.unconfirmed)?, 2)? {
            return Ok(table);
        }
        let measures = match &self.order {
            Order::Descent(measures) => measures.clone(),
            Order::Rank(rank) => vec![rank.clone()],
        };
        let (mut least, mut below, mut level) = (mended.unconfirmed.clone(), Cond::from(false), Cond::from(true));
        for measure in measures {
            let Some(floor) = self.arena.logic.least(&least, &measure)? else { break };
            below = &below | &(&level & &measure.below(floor.clone()));
            level = &level & &measure.equals(floor);
            least = self.arena.logic.such_that(&least, &level)?;
        }
        let (low, ends) = (self.arena.logic.such_that(&mended.table, &below)?, self.arena.ends(&self.scale)?);
        Ok(self.pruned(machine.or(&low, &ends)?, PRUNINGS)?.unwrap_or(ends))
    }

    fn pruned(&mut self, mut table: Dfa, rounds: usize) -> Attempt<Option<Dfa>> {
        for _ in 0..rounds {
            let (unconfirmed, _) = self.confirm(&table)?;
            if unconfirmed.is_empty() {
                return Ok(Some(table));
            }
            table = self.arena.machine().without(&table, &unconfirmed)?;
        }
        Ok(None)
    }

    /// A true table with what follows from it in one step, if anything does.
    pub fn extended(&mut self, truth: &Dfa) -> Attempt<Option<Dfa>> {
        let (machine, next) = (self.arena.machine(), self.arena.step(&self.scale, truth, None)?);
        if machine.without(&next, truth)?.is_empty() { Ok(None) } else { machine.or(truth, &next).map(Some) }
    }

    /// Adds to a true table of outcomes a set of positions in which neither player can do better
    /// than to stay, if there is one. Those are draws.
    pub fn with_draws(&mut self, truth: &Dfa) -> Attempt<Option<Dfa>> {
        let machine = self.arena.machine();
        let open = machine.without(&self.arena.mobile, &self.arena.covered(&self.scale, truth)?)?;
        let mut draws = self.arena.giving(&self.scale, &open, 0)?;
        for _ in 0..PRUNINGS {
            let table = machine.or(truth, &draws)?;
            let next = self.arena.step(&self.scale, &table, None)?;
            if machine.without(&draws, &next)?.is_empty() {
                return Ok((!draws.is_empty()).then_some(table));
            }
            draws = machine.and(&draws, &next)?;
        }
        Ok(None)
    }
}

/// Whether the statement sets `sg` against something that grows like a count of digits.
pub(super) fn grows_slowly(arena: &Arena, statement: &Statement) -> bool {
    statement.any(&mut |term| {
        let is_sg = |atom: &Term| matches!(atom.node(), Node::Apply(name, _) if &**name == SG);
        term.linear().terms().iter().any(|(atom, _)| is_sg(atom)) && arena.logic.has_count(term)
    })
}
