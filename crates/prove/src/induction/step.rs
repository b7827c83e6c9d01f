//! One step of the game's own definition, on values that are known at some positions only.
//!
//! A table is a set of positions with values. A step gives a value only where the known values of
//! the options decide it, so a step from a true table is true.

use std::rc::Rc;

use mexlab_form::{Binary, Bounds, Cond, Term, Var};
use mexlab_model::{Int, Play};

use super::Arena;
use super::arena::Moves;
use crate::automata::Dfa;
use crate::logic::Set;
use crate::work::Attempt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// 1 for a win, 0 for a draw and -1 for a loss.
    Outcome,
    Grundy,
    /// Grundy values that grow like a count of digits. The track holds any number of that length.
    SlowGrundy,
    Score,
}

/// What tables hold.
#[derive(Clone)]
pub(super) struct Scale {
    pub kind: Kind,
    /// The track beside the position's, and two more of the same sort.
    pub value: Var,
    spare: [Var; 2],
}

/// Narrows the moves of one shape, given the variables of their components and their gain.
type Pick<'p, A> = &'p dyn Fn(&mut A, Dfa, &[Vec<Var>], &Term) -> Attempt<Dfa>;

impl Scale {
    pub fn bounds(kind: Kind) -> Bounds {
        match kind {
            Kind::Outcome => Bounds::between(Int::Small(-1), Int::ONE),
            Kind::Grundy | Kind::SlowGrundy => Bounds::upwards(0),
            Kind::Score => Bounds::default(),
        }
    }
}

impl Arena<'_> {
    pub(super) fn scale(&mut self, kind: Kind) -> Scale {
        let mut fresh = || self.logic.fresh(Scale::bounds(kind));
        Scale { kind, value: fresh(), spare: [fresh(), fresh()] }
    }

    /// The value that a track's content stands for.
    pub(super) fn meaning(&self, scale: &Scale, held: impl Into<Term>) -> Term {
        if scale.kind == Kind::SlowGrundy { self.logic.length(&held.into()) } else { held.into() }
    }

    /// The positions at which the table has a value.
    pub(super) fn covered(&self, scale: &Scale, table: &Dfa) -> Attempt<Dfa> {
        self.machine().exists(scale.value, table.clone())
    }

    pub(super) fn holding(&mut self, scale: &Scale, table: &Dfa, value: i64) -> Attempt<Dfa> {
        let entries = self.logic.such_that(table, &self.meaning(scale, scale.value).equals(value))?;
        self.covered(scale, &entries)
    }

    pub(super) fn giving(&mut self, scale: &Scale, positions: &Dfa, value: i64) -> Attempt<Dfa> {
        self.logic.such_that(positions, &self.meaning(scale, scale.value).equals(value))
    }

    /// The entries that another entry of the same position stands to in this relation.
    pub(super) fn rivalled(&mut self, scale: &Scale, rivals: &Dfa, relation: fn(&Term, Term) -> Cond) -> Attempt<Dfa> {
        let other = scale.spare[0];
        let rivals = self.logic.renamed(rivals, &[scale.value], &[other])?;
        let pairs =
            self.logic.such_that(&rivals, &relation(&self.meaning(scale, other), self.meaning(scale, scale.value)))?;
        self.machine().exists(other, pairs)
    }

    /// With a `rank`, a win needs a move that lowers it and a loss needs no move to raise it, so
    /// outcomes that a step confirms are true even where play can go on for ever.
    pub(super) fn step(&mut self, scale: &Scale, table: &Dfa, rank: Option<&Term>) -> Attempt<Dfa> {
        let next = match scale.kind {
            Kind::Outcome => self.outcome_step(scale, table, rank)?,
            Kind::Grundy | Kind::SlowGrundy => self.grundy_step(scale, table)?,
            Kind::Score => self.score_step(scale, table)?,
        };
        let ends = self.ends(scale)?;
        self.machine().or(&self.machine().and(&next, &self.positions)?, &ends)
    }

    /// The values of the positions that have no move.
    pub(super) fn ends(&mut self, scale: &Scale) -> Attempt<Dfa> {
        let result = match (scale.kind, &self.form.ending, self.form.play) {
            (Kind::Outcome, Some(ending), _) => ending.above(0).choose(1, ending.below(0).choose(-1, 0)),
            (_, Some(ending), _) => ending.clone(),
            (Kind::Outcome, _, Play::Misere) => 1.into(),
            (Kind::Outcome, ..) => (-1).into(),
            _ => 0.into(),
        };
        let entries = self.logic.must(&self.meaning(scale, scale.value).equals(result))?;
        self.machine().and(&self.stuck, &entries)
    }

    /// The positions with a move, certain or only possible, that `test` picks out.
    fn with_move(&mut self, certain: bool, test: Pick<Self>) -> Attempt<Set> {
        let mut sets = Vec::new();
        for at in 0..self.moves.len() {
            let Moves { components, gain, fresh, may, must } = &self.moves[at];
            let (components, gain, fresh) = (components.clone(), gain.clone(), fresh.clone());
            let picked = test(self, (**if certain { must } else { may }).clone(), &components, &gain)?;
            sets.push(self.machine().exists_all(fresh, picked)?.into());
        }
        self.logic.union(&sets)
    }

    fn is_exact(&self) -> bool {
        self.moves.iter().all(|moves| Rc::ptr_eq(&moves.may, &moves.must))
    }

    /// The positions that certainly have a move into the set if `inside`, and otherwise those that
    /// may have one out of it. A move that leaves nothing is into it if `holds_nothing`.
    fn moving(&mut self, inside: bool, set: &Dfa, holds_nothing: bool, rank: Option<(&Term, i64)>) -> Attempt<Set> {
        self.with_move(inside, &|arena, moves, components, _| {
            let into = match components.first() {
                Some(component) => {
                    let ranked = rank.map_or(true.into(), |(rank, drop)| arena.falls(rank, component, drop));
                    let into = arena.logic.renamed(set, arena.parts(), component)?;
                    arena.logic.such_that(&into, &ranked)?
                }
                None => Dfa::constant(holds_nothing),
            };
            if inside { arena.machine().and(&moves, &into) } else { arena.machine().without(&moves, &into) }
        })
    }

    fn outcome_step(&mut self, scale: &Scale, table: &Dfa, rank: Option<&Term>) -> Attempt<Dfa> {
        let (machine, nothing_wins) = (self.machine(), self.form.play == Play::Misere);
        let (wins, draws, losses) =
            (self.holding(scale, table, 1)?, self.holding(scale, table, 0)?, self.holding(scale, table, -1)?);
        let winning = self.moving(true, &losses, !nothing_wins, rank.map(|rank| (rank, 1)))?;
        let not_losing = self.moving(false, &wins, nothing_wins, rank.map(|rank| (rank, 0)))?;
        let losing = machine.without(&self.mobile, &not_losing)?;
        let mut next = machine.or(&self.giving(scale, &winning, 1)?, &self.giving(scale, &losing, -1)?)?;
        if !draws.is_empty() {
            let (can_draw, may_do_better) = (
                self.moving(true, &draws, false, None)?,
                self.moving(false, &machine.or(&wins, &draws)?, nothing_wins, None)?,
            );
            next = machine.or(&next, &self.giving(scale, &machine.without(&can_draw, &may_do_better)?, 0)?)?;
        }
        Ok(next)
    }

    /// The positions all of whose components the table covers.
    fn informed(&mut self, scale: &Scale, table: &Dfa) -> Attempt<Dfa> {
        let missing = self.machine().without(&self.positions, &self.covered(scale, table)?)?;
        if missing.is_empty() {
            return Ok((*self.positions).clone());
        }
        let blind = self.with_move(false, &|arena, moves, components, _| {
            let unknown =
                components.iter().map(|component| arena.logic.renamed(&missing, arena.parts(), component).map(Rc::new));
            arena.machine().and(&moves, &*arena.logic.union(&unknown.collect::<Attempt<Vec<_>>>()?)?)
        })?;
        self.machine().without(&self.positions, &blind)
    }

    /// The table read at a component, with its value on the track of `value`.
    fn at(&self, scale: &Scale, table: &Dfa, component: &[Var], value: Var) -> Attempt<Dfa> {
        self.logic.renamed(table, &[self.parts(), &[scale.value]].concat(), &[component, &[value]].concat())
    }

    /// Each position with what its certain moves are worth, and with what its possible ones are.
    fn options(&mut self, worth: Pick<Self>) -> Attempt<(Set, Set)> {
        let certain = self.with_move(true, worth)?;
        Ok((certain.clone(), if self.is_exact() { certain } else { self.with_move(false, worth)? }))
    }

    fn grundy_step(&mut self, scale: &Scale, table: &Dfa) -> Attempt<Dfa> {
        let (machine, [first, second]) = (self.machine(), scale.spare);
        let (certain, possible) = self.options(&|arena, moves, components, _| {
            let Some((last, earlier)) = components.split_last() else { return arena.giving(scale, &moves, 0) };
            let mut total = machine.and(&moves, &arena.at(scale, table, last, scale.value)?)?;
            for component in earlier {
                let so_far = arena.logic.renamed(&total, &[scale.value], &[first])?;
                let xor = arena.meaning(scale, first).binary(Binary::BitXor, arena.meaning(scale, second));
                let sums = arena.logic.must(&xor.equals(arena.meaning(scale, scale.value)))?;
                if !Rc::ptr_eq(&sums, &arena.logic.may(&xor.equals(arena.meaning(scale, scale.value)))?) {
                    return crate::work::Stop::because("sums of these Grundy values are beyond automata in this base");
                }
                let added = machine.exists(second, machine.and(&arena.at(scale, table, component, second)?, &sums)?)?;
                total = machine.exists(first, machine.and(&so_far, &added)?)?;
            }
            Ok(total)
        })?;
        let informed = self.informed(scale, table)?;
        let gaps = machine.widened(&machine.without(&informed, &certain)?, &self.logic.tracks(&[scale.value]))?;
        let past_a_gap = self.rivalled(scale, &gaps, Term::below)?;
        machine.without(&machine.without(&informed, &possible)?, &past_a_gap)
    }

    fn score_step(&mut self, scale: &Scale, table: &Dfa) -> Attempt<Dfa> {
        let (machine, next) = (self.machine(), scale.spare[0]);
        let (certain, possible) = self.options(&|arena, moves, components, gain| {
            let after = machine.and(&moves, &arena.at(scale, table, &components[0], next)?)?;
            machine.exists(next, arena.logic.such_that(&after, &(gain - next).equals(scale.value))?)
        })?;
        let beaten = self.rivalled(scale, &possible, Term::above)?;
        machine.and(&machine.without(&certain, &beaten)?, &self.informed(scale, table)?)
    }
}
