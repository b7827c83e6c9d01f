//! Induction on a summary of the position, for tuples and strings of any length and for moduli that are parameters.
//!
//! The summary is the folds that the assertion itself uses. Reading the assertion at the position that a move leaves
//! says how each of them changes, and what remains is arithmetic on a few integers.

mod argument;
mod assertion;
mod board;
mod counterexample;
mod facts;
mod play;
mod rows;
mod step;
#[cfg(test)]
mod tests;

use mexlab_form::open::{Context, Part, Shape};
use mexlab_form::{Cond, Node, Term};
use mexlab_lang::Program;
use mexlab_model::column::{DRAW, SCORE, SG, WIN};
use mexlab_model::{Budget, Evidence, Int, Play, Value};

pub(crate) use assertion::Asserted;

use crate::Verdict;
use crate::verdict::Argument;
use crate::work::{Attempt, Stop, Work};
use assertion::{Kind, columns};
use board::{Board, Game, THOROUGH, all_hold};
use counterexample::{Counterexample, Results};
use facts::{Descent, Fact, Position};
use play::Samples;
use rows::Rows;
use step::{Induction, Region};

/// The rows that are asked of the solver for samples.
const SAMPLE_TABLE: usize = 3_000;
/// How many sampled positions the solver is asked about, and the work for each such question.
const MOST_PROBED: usize = 260;
const PROBE_WORK: u64 = 3_000_000;
/// The most moves in a row for which play may leave the positions that an assertion speaks of.
const LONGEST_DETOUR: usize = 2;

/// The positions that a proof covers. Every row is among them.
#[derive(Clone, Debug)]
pub(crate) struct Covered {
    shapes: Vec<Shape>,
    facts: Vec<Fact>,
}

impl Covered {
    pub fn contains(&self, position: &[Value]) -> bool {
        position.iter().map(Shape::of).eq(self.shapes.iter().copied().map(Some))
            && self.facts.iter().all(|fact| fact.holds(position))
    }
}

/// What is known of the rows.
struct Setting<'a> {
    /// It assumes nothing, so its terms can be evaluated anywhere.
    plain: &'a Board<'a>,
    solver: &'a dyn Evidence,
    rows: Rows<'a>,
    samples: Samples,
    /// They hold on every row.
    row_facts: Vec<Fact>,
}

/// What any induction on the game rests on.
struct Ground<'a> {
    board: Board<'a>,
    /// They hold on every row, and every move keeps them.
    facts: Vec<Fact>,
    descent: Vec<Descent>,
}

/// Decides `goal` with the values that it gives itself, or else one of the lemmas. No lemma is trusted.
pub(crate) fn decide(
    rules: &Program,
    solver: &dyn Evidence,
    goal: &Asserted,
    lemmas: &[Asserted],
    work: &Work,
) -> Attempt<Verdict<(Argument, Covered)>> {
    let table = solver
        .table(Budget { rows: SAMPLE_TABLE, ..work.share(64) })
        .map_err(|error| Stop::Because(error.to_string()))?;
    let sampled = play::sampled_rows(&table);
    let Some(shapes) = play::shapes_of(&sampled) else {
        return Stop::because("a part of the position is not a number, a string or a tuple of numbers");
    };
    let names = table.inputs().map(|column| column.name.clone()).collect();
    let game = Game { rules, names, shapes, work, suspects: Default::default() };
    let plain = Board::new(&game, &[])?;
    plain.world.read(&true.into(), |context| goal.read(context, &game.names, &plain.position))?;
    let (rows, samples) = (Rows::new(&plain)?, Samples::new(&plain, sampled));
    let row_facts =
        rows.proved(facts::suggested(&game.shapes, &samples.positions[..samples.rows], &samples.positions))?;
    let setting = Setting { plain: &plain, solver, rows, samples, row_facts };
    let stop = match work.within_most(|| setting.by_induction(goal, lemmas)) {
        Err(stop) => stop,
        verdict => return verdict,
    };
    match setting.counterexample(goal, &|position, read| setting.probed(position, read)) {
        Ok(Some(Counterexample { position, results })) => Ok(Verdict::Refuted {
            position,
            results,
            argument: vec!["The solver searched this position in full.".into()],
        }),
        _ => Err(stop),
    }
}

impl Setting<'_> {
    fn probed(&self, position: &Position, columns: &[&'static str]) -> Option<Results> {
        let work = self.plain.game.work;
        let ask = |&column: &&'static str| {
            let value = self.solver.probe(column, position, Budget { work: PROBE_WORK, ..work.share(1) });
            work.spend(if value.is_some() { PROBE_WORK / 30 } else { PROBE_WORK } as usize).ok()?;
            Some((column, value?.to_int()?))
        };
        columns.iter().map(ask).collect()
    }

    fn by_induction(&self, goal: &Asserted, lemmas: &[Asserted]) -> Attempt<Verdict<(Argument, Covered)>> {
        let game = self.plain.game;
        let kept =
            self.row_facts.iter().filter(|fact| self.samples.positions.iter().all(|position| fact.holds(position)));
        let (board, facts) = play::closed(game, kept.cloned().collect())?;
        let ground = Ground { descent: play::descent(&board, &self.samples)?, board, facts };
        let (own, mut first_stop) = (goal.unfiltered(), None);
        let hints: Vec<&Asserted> = [&own].into_iter().chain(lemmas).collect();
        for (at, hint) in hints.iter().enumerate() {
            match game.work.within(if at + 1 == hints.len() { 1 } else { 2 }, || self.with_hint(&ground, goal, hint)) {
                Err(stop) => first_stop = first_stop.or(Some(stop)),
                verdict => return verdict,
            }
        }
        Err(first_stop.unwrap_or(Stop::Work))
    }

    fn with_hint(&self, ground: &Ground, goal: &Asserted, hint: &Asserted) -> Attempt<Verdict<(Argument, Covered)>> {
        let (plain, board) = (self.plain, &ground.board);
        let kind = plain
            .world
            .read(&true.into(), |context| hint.read(context, &plain.game.names, &plain.position))?
            .kind(plain)?;
        let region = self.region(hint, kind)?;
        let induction = Induction::new(board, hint, kind, region.clone());
        let strategy = induction.confirm()?;
        let (given, holds) = board.world.read(&true.into(), |context| {
            Attempt::Ok((
                all_hold(context, &facts::strongest(&self.row_facts), &board.position)?,
                follows(context, ground, &induction, goal)?,
            ))
        })?;
        if plain.game.work.within(2, || board.shows(&given, &holds, THOROUGH)) == Ok(true) {
            let has_sequence = plain.game.shapes.iter().any(|shape| *shape != Shape::Number);
            let method = if has_sequence {
                "induction on a summary of the position"
            } else {
                "induction, decided by linear arithmetic"
            };
            let covered = Covered { shapes: plain.game.shapes.clone(), facts: self.row_facts.clone() };
            return Ok(Verdict::Proved((
                Argument::new(method, ground.argument(&induction, &strategy, &goal.name)?),
                covered,
            )));
        }
        let exact = Induction::new(plain, hint, kind, region);
        let (is_settled, value) = plain.world.read(&true.into(), |context| exact.settled(context, &plain.position))?;
        let has_grundy = plain.moves.play == Play::Normal && plain.moves.ending.is_none();
        let truth = |position: &Position, _: &[&'static str]| {
            let value = plain.at(position, |concrete, values| {
                concrete.cond(values, &is_settled)?.then(|| concrete.term(values, &value))?
            })?;
            let lost = (kind == Kind::Outcome && has_grundy && value.is_negative()).then_some((SG, Int::ZERO));
            let known = columns(kind, &value.into())
                .into_iter()
                .filter_map(|(column, term)| Some((column, term.as_const()?.clone())));
            Some(lost.into_iter().chain(known).collect())
        };
        let Some(Counterexample { position, results }) = self.counterexample(goal, &truth)? else {
            return Stop::because(format!(
                "the values that {} gives are proved, but they do not settle {}",
                hint.name, goal.name
            ));
        };
        let proved = format!("Induction proves the values that {} gives.", hint.name);
        let argument = vec![ground.why_play_ends(), proved, "The results here are among those values.".into()];
        Ok(Verdict::Refuted { position, results, argument })
    }

    /// A region that leaves out each sampled position at which the assertion's value is wrong.
    fn region(&self, hint: &Asserted, kind: Kind) -> Attempt<Region> {
        let (plain, samples) = (self.plain, &self.samples);
        let everywhere = Induction::new(plain, hint, kind, Region::default());
        let (is_allowed, value) =
            plain.world.read(&true.into(), |context| everywhere.value(context, &plain.position))?;
        let asked: &[&str] = match kind {
            Kind::Outcome if plain.moves.ending.is_some() => &[WIN, DRAW],
            Kind::Outcome => &[WIN],
            Kind::Grundy => &[SG],
            Kind::Score => &[SCORE],
        };
        let listed = &samples.positions[..samples.options.len()];
        let count = |fact: &Fact| listed.iter().filter(|position| !fact.holds(position)).count();
        let (mut region, mut is_outside) = (Region::default(), vec![false; listed.len()]);
        for (at, position) in
            listed.iter().enumerate().filter(|(at, _)| *at < MOST_PROBED || samples.options[*at].is_none())
        {
            let own = plain.at(position, |concrete, values| {
                Some((concrete.cond(values, &is_allowed)?, concrete.term(values, &value)?))
            });
            let Some((is_allowed, own)) = own.filter(|_| region.facts.iter().all(|fact| fact.holds(position))) else {
                continue;
            };
            let own = columns(kind, &own.into());
            let agrees = |(column, truth): &(&str, Int)| {
                own.iter().any(|(name, term)| name == column && term.as_const() == Some(truth))
            };
            is_outside[at] = !is_allowed;
            if !is_allowed || self.probed(position, asked).is_none_or(|truth| truth.iter().all(agrees)) {
                continue;
            }
            let is_end = |fact: &Fact| {
                listed.iter().zip(&samples.options).all(|(own, options)| options.is_none() || fact.holds(own))
            };
            let excluding = self.row_facts.iter().filter(|fact| !fact.holds(position));
            match excluding.filter(|fact| samples.options[at].is_some() || is_end(fact)).min_by_key(|fact| count(fact))
            {
                Some(fact) => region.facts.push(fact.clone()),
                None if samples.options[at].is_none() => region.needs_move = true,
                None => {
                    let place = plain.game.describe(position);
                    return Stop::because(format!(
                        "{} does not give the value at {place}, which play reaches",
                        hint.name
                    ));
                }
            }
        }
        let strays = |at: usize| {
            samples.options.get(at).is_some_and(Option::is_some)
                && (is_outside[at] || region.facts.iter().any(|fact| !fact.holds(&listed[at])))
        };
        let mut outside: Vec<usize> = (0..listed.len()).filter(|&at| strays(at)).collect();
        let mut detour = 0;
        while let Some(&first) = outside.first() {
            detour += 1;
            if detour > LONGEST_DETOUR || kind == Kind::Grundy {
                let place = plain.game.describe(&listed[first]);
                return Stop::because(format!(
                    "play goes on through positions such as {place}, whose values {} does not give",
                    hint.name
                ));
            }
            outside = outside
                .iter()
                .flat_map(|&at| samples.options[at].iter().flatten().copied())
                .filter(|&at| strays(at))
                .collect();
            outside.sort_unstable();
            outside.dedup();
        }
        Ok(Region { detour, ..region })
    }
}

/// That the values which the induction proves make the goal true at the board's position.
fn follows(context: &Context, ground: &Ground, induction: &Induction, goal: &Asserted) -> Attempt<Cond> {
    let (board, kind) = (&ground.board, induction.kind);
    let (reading, winning_sg) =
        (goal.read(context, &board.game.names, &board.position)?, Term::from(context.symbols.fresh()));
    if reading.reads(SG) && (board.moves.play != Play::Normal || board.moves.ending.is_some()) {
        return Stop::because("the game has no such result column");
    }
    let (is_settled, value) = induction.settled(context, &board.position)?;
    let (mut premises, mut needed) =
        (vec![winning_sg.above(0)], vec![is_settled, reading.allows(kind, &value, &winning_sg)]);
    for call in &reading.calls {
        if !call.binders.is_empty()
            || call.position.len() != board.position.len()
            || board.game.shapes.iter().any(|shape| *shape != Shape::Number)
        {
            return Stop::because(format!("{} reads results at positions that this method does not follow", goal.name));
        }
        let position: Vec<Part> = call.position.iter().cloned().map(Part::Number).collect();
        let (is_settled, value) = induction.settled(context, &position)?;
        let is_known = &all_hold(context, &ground.facts, &position)? & &is_settled;
        let each = columns(kind, &value)
            .into_iter()
            .map(|(column, term)| Term::apply(column, call.position.clone()).equals(term));
        premises.push(is_known.implies(&Cond::all(each)));
        needed.push(call.guard.implies(&is_known));
    }
    Ok(Cond::all(premises).implies(&Cond::all(needed)))
}

/// Whether the term divides by something other than a constant or a power, which automata cannot follow.
pub(crate) fn divides_by_a_parameter(term: &Term) -> bool {
    use mexlab_form::Binary::{FloorDiv, Mod};
    matches!(term.node(), Node::Binary(FloorDiv | Mod, _, by) if by.as_const().is_none() && by.linear().terms().iter().all(|(atom, _)| atom.as_var().is_some()))
}
