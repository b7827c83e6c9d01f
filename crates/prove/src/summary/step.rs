//! The step of the induction: the values that an assertion gives obey the game's own definition.

use std::cell::RefCell;

use mexlab_form::open::{Context, Moves, Operation, Part, Symbol, Yield};
use mexlab_form::{Binary, Cond, Node, Term, Var};
use mexlab_model::Play;

use super::assertion::{Asserted, Kind};
use super::board::{Board, THOROUGH, all_hold, is_stuck, some_move, unread};
use super::facts::Fact;
use crate::smt::{xor_of, xor_parts};
use crate::work::{Attempt, Stop};

/// Where an assertion is taken at its word. Any other position gets its value from its moves.
#[derive(Clone, Default)]
pub(super) struct Region {
    pub facts: Vec<Fact>,
    /// Whether it is only where there is a move.
    pub needs_move: bool,
    /// For how many moves in a row play may stay outside.
    pub detour: usize,
}

pub(super) struct Induction<'a> {
    pub board: &'a Board<'a>,
    pub hint: &'a Asserted<'a>,
    pub kind: Kind,
    pub region: Region,
    /// That the board's position has a good move, for each family in which one was asked for.
    offers: RefCell<Vec<(Cond, usize)>>,
}

/// The moves that the proof chose to show that a good one exists.
#[derive(Default)]
pub(super) struct Strategy {
    /// A family, and values for its first variables.
    pub choices: Vec<(usize, Vec<Term>)>,
    /// The indices that they use, each with what holds there.
    pub witnesses: Vec<(Var, Cond)>,
}

impl<'a> Induction<'a> {
    pub fn new(board: &'a Board<'a>, hint: &'a Asserted<'a>, kind: Kind, region: Region) -> Induction<'a> {
        Induction { board, hint, kind, region, offers: RefCell::default() }
    }

    /// Notes which family of the board's own moves each condition speaks of.
    fn note_offers(&self, conds: &[Cond]) {
        let families = self.board.moves.families.iter();
        let offers = conds.iter().cloned().zip(0..).zip(families).filter(|(_, family)| !family.binders.is_empty());
        self.offers.borrow_mut().extend(offers.map(|(offer, _)| offer));
    }

    /// Whether the position is in the region, and its value there.
    pub fn value(&self, context: &Context, position: &[Part]) -> Attempt<(Cond, Term)> {
        let mut inside = all_hold(context, &self.region.facts, position)?;
        if inside.is_false() {
            return Ok((inside, 0.into()));
        }
        if self.region.needs_move {
            inside = &inside & &!&is_stuck(context, &self.moves(context, position)?);
        }
        let reading = self.hint.read(context, &self.board.game.names, position)?;
        if !reading.calls.is_empty() {
            return Stop::because(format!("{} speaks of other positions, so it gives no values", self.hint.name));
        }
        let (value, is_allowed) = reading.value(self.kind, self.board.moves.ending.is_some());
        Ok((&inside & &is_allowed, value))
    }

    fn moves(&self, context: &Context, position: &[Part]) -> Attempt<Moves> {
        context.moves(self.board.game.rules, &self.board.game.shapes, position).map_err(unread("the rules"))
    }

    /// The value of a position that has no move.
    fn at_end(&self, moves: &Moves) -> Term {
        match (self.kind, &moves.ending, moves.play) {
            (Kind::Outcome, Some((ending, _)), _) => ending.above(0).choose(1, ending.below(0).choose(-1, 0)),
            (_, Some((ending, _)), _) => ending.clone(),
            (Kind::Outcome, _, Play::Misere) => 1.into(),
            (Kind::Outcome, ..) => (-1).into(),
            _ => 0.into(),
        }
    }

    /// Whether the position is in the region or has no move, and its value if so.
    pub fn settled(&self, context: &Context, position: &[Part]) -> Attempt<(Cond, Term)> {
        let (inside, value) = self.value(context, position)?;
        if inside.is_true() {
            return Ok((inside, value));
        }
        let moves = self.moves(context, position)?;
        Ok((&inside | &is_stuck(context, &moves), inside.choose(value, self.at_end(&moves))))
    }

    /// That the move is certainly worth at least `level` to its maker if `sign` is 1, or at most that if it is -1.
    fn worth(&self, context: &Context, family: &Yield, level: &Term, sign: i64, detour: usize) -> Attempt<Cond> {
        let (context, reply) = (context.and(&family.holds()), &family.gain - level);
        let is_within = |value: &Term| (&(&reply - value) * sign).at_least(0);
        let Some(position) = family.components.first() else { return Ok(is_within(&self.at_end(&self.board.moves))) };
        let (inside, value) = self.value(&context, position)?;
        if inside.is_true() {
            return Ok(is_within(&value));
        }
        let by_moves = self.bounded(&context, &self.moves(&context, position)?, &reply, -sign, detour)?;
        Ok(inside.choose_cond(&is_within(&value), &Cond::all(by_moves)))
    }

    /// Conditions that together make the value of a position with these moves at least `level` if `sign` is 1, or at
    /// most that if it is -1. They look `depth` moves ahead.
    fn bounded(&self, context: &Context, moves: &Moves, level: &Term, sign: i64, depth: usize) -> Attempt<Vec<Cond>> {
        let (stuck, ends_within) = (is_stuck(context, moves), (&(&self.at_end(moves) - level) * sign).at_least(0));
        let Some(detour) = depth.checked_sub(1) else { return Ok(vec![stuck, ends_within]) };
        let mut each = Vec::new();
        for family in &moves.families {
            let is_within = self.worth(context, family, level, sign, detour)?;
            each.push(if sign == 1 {
                some_move(context, family, &is_within)
            } else {
                !&some_move(context, family, &!&is_within)
            });
        }
        if sign == 1 {
            if depth > self.region.detour {
                self.note_offers(&each);
            }
            return Ok(vec![Cond::any_of(each.into_iter().chain([&stuck & &ends_within]))]);
        }
        Ok(each.into_iter().chain([stuck.implies(&ends_within)]).collect())
    }

    /// Shows the step for every position of the region.
    pub fn confirm(&self) -> Attempt<Strategy> {
        self.board.world.read(&true.into(), |context| {
            let (inside, value) = self.value(context, &self.board.position)?;
            let (moves, depth, mut strategy) = (&self.board.moves, self.region.detour + 1, Strategy::default());
            let mut show = |given: &Cond, goals: Vec<Cond>, masks: &[Term], what: &str| {
                goals.iter().try_for_each(|goal| self.show(&(&inside & given), goal, masks, what, &mut strategy))
            };
            let (masks, other) = (self.xors(&value), Term::from(context.symbols.fresh()));
            if self.kind != Kind::Outcome {
                // Each reading of the assertion then gives the same value, however it was simplified.
                let reading = self.hint.read(context, &self.board.game.names, &self.board.position)?;
                show(
                    &reading.allows(self.kind, &other, &other),
                    vec![other.equals(&value)],
                    &[],
                    "it allows only one value",
                )?;
            }
            match self.kind {
                Kind::Score => {
                    show(
                        &true.into(),
                        self.bounded(context, moves, &value, -1, depth)?,
                        &masks,
                        "no move does better than it says",
                    )?;
                    show(
                        &true.into(),
                        self.bounded(context, moves, &value, 1, depth)?,
                        &masks,
                        "some move does as well as it says",
                    )?;
                }
                Kind::Outcome => {
                    let cases = [(-1, -1, "no move wins where it says so"), (1, 1, "some move wins where it says so")];
                    let draws = [(0, -1, "no move wins at a draw"), (0, 1, "some move keeps a draw")];
                    for (level, sign, what) in
                        cases.into_iter().chain(draws).filter(|case| !value.equals(case.0).is_false())
                    {
                        show(
                            &value.equals(level),
                            self.bounded(context, moves, &level.into(), sign, depth)?,
                            &masks,
                            what,
                        )?;
                    }
                }
                Kind::Grundy => {
                    context.symbols.name(other.as_var().expect("it is fresh"), "v");
                    let (mut differs, mut reaches) = (vec![value.at_least(0)], Vec::new());
                    for family in &moves.families {
                        let (context, mut known, mut total) =
                            (context.and(&family.holds()), Cond::from(true), Term::from(0));
                        for component in &family.components {
                            let (is_settled, own) = self.settled(&context, component)?;
                            (known, total) = (&known & &is_settled, total.binary(Binary::BitXor, own));
                        }
                        differs.push(!&some_move(&context, family, &(&!&known | &total.equals(&value))));
                        reaches.push(some_move(&context, family, &(&known & &total.equals(&other))));
                    }
                    self.note_offers(&reaches);
                    show(&true.into(), differs, &masks, "no move keeps its value")?;
                    let masks: Vec<Term> =
                        masks.iter().map(|whole| xor_of(xor_parts(&whole.binary(Binary::BitXor, &other)))).collect();
                    let is_smaller = &other.at_least(0) & &other.below(&value);
                    show(&is_smaller, vec![Cond::any_of(reaches)], &masks, "some move reaches each smaller value")?;
                }
            }
            Ok(strategy)
        })
    }

    fn show(&self, given: &Cond, goal: &Cond, masks: &[Term], what: &str, strategy: &mut Strategy) -> Attempt<()> {
        let Some(solver) = self.board.refuted(&[given.clone(), !goal], masks, THOROUGH)? else {
            return Stop::because(format!(
                "the induction on {} does not go through: it is not shown that {what}",
                self.hint.name
            ));
        };
        for instance in solver.used_instances() {
            let offers = self.offers.borrow();
            let family = offers.iter().find(|(cond, _)| *cond == instance.quantifier.differs(0)).map(|own| own.1);
            strategy.choices.extend(family.map(|family| (family, instance.values.clone())));
        }
        strategy.witnesses.extend(solver.witnesses.iter().cloned());
        Ok(())
    }

    /// The outermost xors in a value.
    fn xors(&self, value: &Term) -> Vec<Term> {
        let mut found = Vec::new();
        value.replace(&mut |term| {
            let is_fold = self
                .board
                .world
                .symbols
                .applied(term)
                .is_some_and(|(symbol, _)| matches!(*symbol, Symbol::Fold { operation: Operation::Xor, .. }));
            let is_xor = is_fold || matches!(term.node(), Node::Binary(Binary::BitXor, ..));
            found.extend(Some(term.clone()).filter(|term| is_xor && !found.contains(term)));
            is_xor.then(|| term.clone())
        });
        found
    }
}
