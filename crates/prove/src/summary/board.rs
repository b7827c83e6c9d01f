//! An unknown position of a game, with its moves and with some facts assumed of it.

use std::cell::RefCell;

use mexlab_form::open::{Concrete, Context, Moves, Part, Shape};
use mexlab_form::{Bounds, Cond, Term, Values};
use mexlab_lang::Program;
use mexlab_model::{Int, Limits, Value, describe_position};

use super::facts::{Fact, Position};
use crate::smt::{Solver, World};
use crate::work::{Attempt, Stop, Work};

/// How costly a lemma may be where a guess is only being tried, and where the proof depends on it.
pub(super) const QUICK: u32 = 3;
pub(super) const THOROUGH: u32 = 10;
/// The longest sequence that a solution is filled out to.
pub(super) const LONGEST: usize = 20_000;
/// The work of one step of an exact evaluation, and the most steps that one may take.
const STEP_WORK: usize = 30;
pub(super) const MOST_STEPS: u64 = 4_000_000;

pub(super) struct Game<'a> {
    pub rules: &'a Program,
    pub names: Vec<String>,
    pub shapes: Vec<Shape>,
    pub work: &'a Work,
    /// Positions at which a step could not be shown. They may lead to a counterexample.
    pub suspects: RefCell<Vec<Position>>,
}

pub(super) struct Board<'a> {
    pub game: &'a Game<'a>,
    pub world: World<'a>,
    pub position: Vec<Part>,
    pub moves: Moves,
}

pub(super) fn unread(what: &str) -> impl Fn(mexlab_form::Untranslatable) -> Stop {
    move |why| Stop::Because(format!("{what} cannot be read as arithmetic: {why}"))
}

/// Names for parts that hide no built-in.
pub(super) fn plain_names(count: usize) -> Vec<String> {
    (0..count).map(|at| format!("p{at}")).collect()
}

/// Whether a Python condition on the [`plain_names`] of the parts is true, and does not raise.
pub(super) fn truth(context: &Context, text: &str, parts: &[Part]) -> Attempt<Cond> {
    let names = plain_names(parts.len());
    let columns: Vec<&str> = names.iter().map(String::as_str).collect();
    let claim = Program::default().claim("fact", text, &columns, &[], &Limits::default());
    let claim = claim.map_err(|error| Stop::Because(error.to_string()))?;
    let read =
        context.expression(&claim, &[], &|name| Some(parts[columns.iter().position(|own| *own == name)?].clone()))?;
    Ok(&read.value.differs(0) & &!&read.fails)
}

pub(super) fn all_hold(context: &Context, facts: &[Fact], parts: &[Part]) -> Attempt<Cond> {
    let each = facts.iter().map(|fact| truth(context, &fact.python(&plain_names(parts.len())), parts));
    each.collect::<Attempt<Vec<_>>>().map(Cond::all)
}

/// The numbers that lie in one of each list of intervals.
fn common(a: &[Bounds], b: &[Bounds]) -> Vec<Bounds> {
    let meet = |a: &Bounds, b: &Bounds| Bounds {
        low: a.low.clone().max(b.low.clone()),
        high: a.high.iter().chain(&b.high).min().cloned(),
    };
    a.iter()
        .flat_map(|a| b.iter().map(move |b| meet(a, b)))
        .filter(|own| own.high.is_none() || own.low <= own.high)
        .collect()
}

impl Game<'_> {
    pub fn describe(&self, position: &[Value]) -> String {
        describe_position(&self.names, position)
    }
}

impl<'a> Board<'a> {
    pub fn new(game: &'a Game<'a>, facts: &[Fact]) -> Attempt<Board<'a>> {
        let mut world = World::new(game.work);
        let unknown =
            |(name, &shape): (&String, &Shape)| world.read(&true.into(), |context| context.unknown(name, shape));
        let position: Vec<Part> = game.names.iter().zip(&game.shapes).map(unknown).collect();
        let sequence = |at: usize| if let Part::Items(items) = &position[at] { items.unknown.clone() } else { None };
        world
            .assumed
            .extend((0..position.len()).filter_map(sequence).map(|(_, length)| Term::from(length).at_least(0)));
        for fact in facts {
            match fact.item_values().and_then(|(at, values)| Some((sequence(at)?.0, values))) {
                Some((name, values)) => {
                    let values = world.item_values.get(&name).map_or(values.clone(), |known| common(known, &values));
                    // Only an empty sequence has such facts, and it cannot go on past its ends.
                    if values.is_empty() {
                        return Stop::because("the rows have too few items to reason about");
                    }
                    world.item_values.insert(name, values);
                }
                None => {
                    let holds =
                        world.read(&true.into(), |context| all_hold(context, std::slice::from_ref(fact), &position))?;
                    world.assumed.push(holds);
                }
            }
        }
        let moves = world.read(&true.into(), |context| context.moves(game.rules, &game.shapes, &position));
        Ok(Board { game, world, position, moves: moves.map_err(unread("the rules"))? })
    }

    /// The solver that showed that the conditions cannot all hold, if it did.
    pub fn refuted(&self, conds: &[Cond], masks: &[Term], most_cost: u32) -> Attempt<Option<Solver<'_>>> {
        let mut solver = self.world.solver()?;
        solver.masks = masks.to_vec();
        conds.iter().try_for_each(|cond| solver.assume(cond))?;
        let is_refuted = self.game.work.within(if most_cost == QUICK { 24 } else { 1 }, || solver.refute(most_cost));
        if is_refuted == Ok(true) {
            return Ok(Some(solver));
        }
        if most_cost > QUICK {
            self.game.suspects.borrow_mut().extend(self.completions(&solver));
        }
        match is_refuted {
            Err(Stop::Work) => self.game.work.spend(0).map(|()| None),
            _ => Ok(None),
        }
    }

    /// Whether `goal` holds wherever `given` does.
    pub fn shows(&self, given: &Cond, goal: &Cond, most_cost: u32) -> Attempt<bool> {
        for part in goal.conjuncts() {
            if self.refuted(&[given.clone(), !part], &[], most_cost)?.is_none() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Positions that agree with a solution as far as it goes. The gaps are filled in a few ways.
    fn completions(&self, solver: &Solver) -> Vec<Position> {
        let completed = |way: usize| {
            let part = |(part, shape): (&Part, &Shape)| match part {
                Part::Number(term) => Some(Value::Int(solver.number(term).unwrap_or(Int::ZERO))),
                Part::Items(items) => {
                    let (name, length) = items.unknown.as_ref()?;
                    let length =
                        usize::try_from(solver.number(&(*length).into())?.to_i64()?).ok().filter(|&n| n <= LONGEST)?;
                    let known = solver.items(name);
                    let least =
                        self.world.item_values.get(name).and_then(|values| values[0].low.clone()).unwrap_or(Int::ZERO);
                    let filler = (way / 2).checked_sub(1).map_or(Some(least), |at| Some(known.get(at)?.1.clone()))?;
                    let mut numbers = vec![filler; length];
                    // Later items come from lemmas, and are often beside the point.
                    for (index, item) in known.into_iter().take(if way.is_multiple_of(2) { usize::MAX } else { 2 }) {
                        let slot = index.to_i64().and_then(|at| numbers.get_mut(usize::try_from(at).ok()?));
                        slot.into_iter().for_each(|slot| *slot = item.clone());
                    }
                    Part::value(numbers, *shape == Shape::Text)
                }
            };
            self.position.iter().zip(&self.game.shapes).map(part).collect::<Option<Position>>()
        };
        let mut positions: Vec<Position> = (0..8).filter_map(completed).collect();
        positions.dedup();
        positions
    }

    /// Runs an exact evaluation with the board's position set to this one. The board must assume no facts.
    pub fn at<T>(&self, position: &[Value], run: impl FnOnce(&mut Concrete, &mut Values) -> Option<T>) -> Option<T> {
        self.at_within(MOST_STEPS, position, run)
    }

    pub fn at_within<T>(
        &self,
        steps: u64,
        position: &[Value],
        run: impl FnOnce(&mut Concrete, &mut Values) -> Option<T>,
    ) -> Option<T> {
        self.exactly(steps, |concrete, values| {
            self.position.iter().zip(position).try_for_each(|(part, value)| concrete.set(values, part, value))?;
            run(concrete, values)
        })
    }

    pub fn exactly<T>(&self, steps: u64, run: impl FnOnce(&mut Concrete, &mut Values) -> Option<T>) -> Option<T> {
        let steps = steps.min(self.game.work.share(STEP_WORK as u64).work);
        let mut concrete = Concrete::new(&self.world.symbols, steps);
        let result = run(&mut concrete, &mut Values::default());
        self.game.work.spend(2_000 + STEP_WORK * (steps - concrete.steps) as usize).ok().and(result)
    }
}

/// That some choice of a family's variables gives a move for which `also` holds.
pub(super) fn some_move(context: &Context, family: &mexlab_form::open::Yield, also: &Cond) -> Cond {
    context.symbols.exists(&family.binders, &(&family.guard & also))
}

pub(super) fn is_stuck(context: &Context, moves: &Moves) -> Cond {
    !&Cond::any_of(moves.families.iter().map(|family| some_move(context, family, &true.into())))
}
