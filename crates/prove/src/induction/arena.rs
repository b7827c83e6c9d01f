//! The game as automata: its moves as relations, and a set of positions that play never leaves.

use std::rc::Rc;

use mexlab_form::{Binary, Bounds, Cond, Family, Form, Term, Var};
use mexlab_model::Int;

use crate::automata::{Dfa, Machine};
use crate::logic::{Logic, Set};
use crate::rows::Rows;
use crate::statement::Statement;
use crate::work::{Attempt, Stop};

/// How many times the positions reached are extended by one move before they are widened.
const ROUNDS: usize = 6;
/// Loops with at most this many turns are spelt out if their terms are not linear.
const MOST_UNROLLED: i64 = 128;

/// All the moves of one shape.
pub(super) struct Moves {
    /// The variables of each component. A part that these moves never change keeps the position's own.
    pub components: Vec<Vec<Var>>,
    pub gain: Term,
    /// The variables that are not the position's own.
    pub fresh: Vec<Var>,
    pub may: Set,
    pub must: Set,
}

pub(crate) struct Arena<'a> {
    pub logic: Logic<'a>,
    pub form: &'a Form,
    pub rows: Rows,
    /// Holds the rows, what the statement reads, and all that moves reach from there. No rule fails in it.
    pub(super) positions: Set,
    pub(super) moves: Vec<Moves>,
    /// The positions that certainly have no move, and those that certainly have one.
    pub(super) stuck: Set,
    pub(super) mobile: Set,
}

/// The parts of a position that left their bounds, or else the positions.
type Closure = Result<Dfa, Vec<usize>>;

impl<'a> Arena<'a> {
    pub fn new(machine: Machine<'a>, form: &'a Form, statement: &Statement) -> Attempt<Arena<'a>> {
        // Narrow bounds make small automata. They are widened whenever play is seen to leave them.
        let narrow = |&boolean: &bool| if boolean { Bounds::between(Int::ZERO, Int::ONE) } else { Bounds::upwards(0) };
        let mut bounds: Vec<Bounds> = crate::rows::given(form)?.booleans.iter().map(narrow).collect();
        for (part, bounds) in bounds.iter_mut().enumerate() {
            *bounds = Rows::few_values(form, part).unwrap_or(bounds.clone());
        }
        loop {
            let mut logic = Logic::new(machine, &bounds);
            logic.define(&statement.definitions);
            let (rows, nothing) = (Rows::new(&mut logic, form)?, Set::from(Dfa::constant(false)));
            let mut arena = Arena {
                logic,
                form,
                rows,
                positions: nothing.clone(),
                moves: Vec::new(),
                stuck: nothing.clone(),
                mobile: nothing,
            };
            match arena.closure(statement)? {
                Ok(positions) => return arena.confined(positions).map(|()| arena),
                Err(parts) => parts.into_iter().for_each(|part| {
                    let was_natural = bounds[part] == Bounds::upwards(0) || !bounds[part].at_least(0);
                    bounds[part] = if was_natural { Bounds::default() } else { Bounds::upwards(0) };
                }),
            }
        }
    }

    pub fn machine(&self) -> Machine<'a> {
        self.logic.machine
    }

    pub fn parts(&self) -> &[Var] {
        &self.rows.parts
    }

    pub(super) fn splits(&self) -> bool {
        self.moves.iter().any(|moves| moves.components.len() > 1)
    }

    fn closure(&mut self, statement: &Statement) -> Attempt<Closure> {
        let mut escapes: Vec<(usize, Set)> =
            self.rows.outside.iter().map(|&part| (part, Dfa::constant(true).into())).collect();
        let mut start = (*self.rows.may).clone();
        let families = statement.calls.iter().map(|call| {
            let components = vec![call.position.clone()];
            Family { binders: call.binders.clone(), guard: call.guard.clone(), gain: 0.into(), components, line: 0 }
        });
        for calls in self.relations(&families.collect::<Vec<_>>(), &mut escapes)? {
            start = self.machine().or(&start, &self.image(&self.rows.may, std::slice::from_ref(&calls))?)?;
        }
        let from_rows = self.escaped(&escapes, &self.rows.may)?;
        if !from_rows.is_empty() || !self.rows.outside.is_empty() {
            return Ok(Err([from_rows, self.rows.outside.clone()].concat()));
        }
        escapes.clear();
        self.moves = self.relations(&self.form.moves, &mut escapes)?;
        let positions = self.reached(start)?;
        let escaped = self.escaped(&escapes, &positions)?;
        Ok(if escaped.is_empty() { Ok(positions) } else { Err(escaped) })
    }

    fn escaped(&self, escapes: &[(usize, Set)], from: &Dfa) -> Attempt<Vec<usize>> {
        let mut parts = Vec::new();
        for (part, sources) in escapes {
            if !parts.contains(part) && !self.machine().and(sources, from)?.is_empty() {
                parts.push(*part);
            }
        }
        Ok(parts)
    }

    /// Adds to `escapes` the positions from which a part may leave its bounds.
    fn relations(&mut self, families: &[Family], escapes: &mut Vec<(usize, Set)>) -> Attempt<Vec<Moves>> {
        let mut shapes: Vec<Moves> = Vec::new();
        for family in families.iter().flat_map(|family| match family.any(&mut is_curved) {
            true => family.unrolled(MOST_UNROLLED),
            false => vec![family.clone()],
        }) {
            let bound = self.logic.bind(&family.binders, &|test| family.any(test));
            let family = family.substitute(&bound.renaming);
            let mut tests = vec![bound.reached, family.guard.clone()];
            let shape = self.shape(&mut shapes, &family);
            for (part, value) in family.components.iter().flat_map(|position| position.iter().enumerate()) {
                let outside = &Cond::all(tests.clone()) & &!&self.rows.within(&self.logic, part, value);
                escapes.push((part, self.logic.some_values(&bound.vars, &outside)?.0));
            }
            let moves = &mut shapes[shape];
            let pairs = moves.components.iter().flatten().zip(family.components.iter().flatten());
            tests.extend(pairs.map(|(&var, value)| value.equals(var)).chain([family.gain.equals(&moves.gain)]));
            let (may, must) = self.logic.some_values(&bound.vars, &Cond::all(tests))?;
            let is_exact = Rc::ptr_eq(&may, &must) && Rc::ptr_eq(&moves.may, &moves.must);
            moves.may = self.logic.union(&[moves.may.clone(), may])?;
            moves.must = if is_exact { moves.may.clone() } else { self.logic.union(&[moves.must.clone(), must])? };
        }
        Ok(shapes)
    }

    /// The index of the shape that keeps the same parts as the family, and has its gain.
    fn shape(&mut self, shapes: &mut Vec<Moves>, family: &Family) -> usize {
        let parts = self.rows.parts.clone();
        let keeps = |(part, value): (&Var, &Term)| value.as_var() == Some(*part);
        let kept: Vec<bool> =
            family.components.iter().flat_map(|position| parts.iter().zip(position).map(keeps)).collect();
        let fits = |moves: &Moves| {
            let own = moves.components.iter().flatten().map(|var| parts.contains(var));
            own.eq(kept.iter().copied()) && moves.gain.as_const() == family.gain.as_const()
        };
        shapes.iter().position(fits).unwrap_or_else(|| {
            let mut variable = |(&part, &kept): (&Var, &bool)| match kept {
                true => part,
                false => {
                    self.logic.fresh(Bounds { low: self.logic.track(part).natural.then_some(Int::ZERO), high: None })
                }
            };
            let vars: Vec<Var> = parts.iter().cycle().zip(&kept).map(&mut variable).collect();
            let gain = if family.gain.as_const().is_some() {
                family.gain.clone()
            } else {
                self.logic.fresh(Bounds::default()).into()
            };
            let fresh = vars.iter().copied().filter(|var| !parts.contains(var)).chain(gain.as_var()).collect();
            let (components, none) =
                (vars.chunks(parts.len()).map(<[Var]>::to_vec).collect(), Set::from(Dfa::constant(false)));
            shapes.push(Moves { components, gain, fresh, may: none.clone(), must: none });
            shapes.len() - 1
        })
    }

    /// The components that may be left by a move from the set.
    fn image(&self, set: &Dfa, moves: &[Moves]) -> Attempt<Dfa> {
        let (machine, mut image) = (self.machine(), Dfa::constant(false));
        for moves in moves {
            let taken = machine.and(set, &moves.may)?;
            for component in &moves.components {
                let others = self.parts().iter().chain(&moves.fresh).copied().filter(|var| !component.contains(var));
                image = machine.or(
                    &image,
                    &self.logic.renamed(&machine.exists_all(others, taken.clone())?, component, self.parts())?,
                )?;
            }
        }
        Ok(image)
    }

    /// Exactly the positions reached, if a few moves reach them all. Otherwise all that obey the
    /// simple facts which hold so far and which moves keep.
    fn reached(&mut self, mut positions: Dfa) -> Attempt<Dfa> {
        let machine = self.machine();
        for _ in 0..ROUNDS {
            let new = machine.without(&self.image(&positions, &self.moves)?, &positions)?;
            if new.is_empty() {
                return Ok(positions);
            }
            positions = machine.or(&positions, &new)?;
        }
        let mut facts = self.simple_facts(&positions)?;
        loop {
            let mut kept = Vec::new();
            for fact in &facts {
                if self.logic.such_that(&positions, &!fact)?.is_empty() {
                    kept.push(fact.clone());
                }
            }
            let allowed = (*self.logic.may(&Cond::all(kept.iter().cloned()))?).clone();
            positions = self.image(&allowed, &self.moves)?;
            if machine.without(&positions, &allowed)?.is_empty() {
                return Ok(allowed);
            }
            facts = kept;
        }
    }

    fn simple_facts(&mut self, positions: &Dfa) -> Attempt<Vec<Cond>> {
        let parts: Vec<Term> = self.parts().iter().map(|&var| var.into()).collect();
        let mut facts = Vec::new();
        for (at, a) in parts.iter().enumerate() {
            facts.extend([a.at_least(0), a.at_least(1)]);
            for signed in [a.clone(), -a] {
                facts.extend(self.logic.least(positions, &signed)?.map(|least| signed.at_least(least)));
            }
            let sums = parts[..at].iter().map(|b| a + b).chain([a.clone()]);
            facts.extend(sums.flat_map(|sum| [0, 1].map(|parity| sum.binary(Binary::Mod, 2).equals(parity))));
            facts.extend(parts[..at].iter().flat_map(|b| [a.at_least(b), a.above(b), a.at_most(b), a.below(b)]));
        }
        Ok(facts)
    }

    /// Keeps to these positions, and checks that the rules run on all of them.
    fn confined(&mut self, positions: Dfa) -> Attempt<()> {
        let machine = self.machine();
        let within = Cond::all(self.parts().iter().map(|&part| self.logic.bounds(&part.into()).hold(&part.into())));
        let positions = self.logic.such_that(&positions, &within)?;
        self.positions = machine.widened(&positions, &self.logic.tracks(self.parts()))?.into();
        for moves in &mut self.moves {
            let is_exact = Rc::ptr_eq(&moves.may, &moves.must);
            moves.may = machine.and(&moves.may, &self.positions)?.into();
            moves.must = if is_exact { moves.may.clone() } else { machine.and(&moves.must, &self.positions)?.into() };
        }
        let sources = |pick: fn(&Moves) -> &Set| {
            let sets = self
                .moves
                .iter()
                .map(|moves| machine.exists_all(moves.fresh.clone(), (**pick(moves)).clone()).map(Rc::new));
            self.logic.union(&sets.collect::<Attempt<Vec<_>>>()?)
        };
        let may_move = sources(|moves| &moves.may)?;
        let is_exact = self.moves.iter().all(|moves| Rc::ptr_eq(&moves.may, &moves.must));
        self.mobile = if is_exact { may_move.clone() } else { sources(|moves| &moves.must)? };
        self.stuck = machine.without(&self.positions, &may_move)?.into();

        let at_end = machine.without(&self.positions, &self.mobile)?;
        let mut hazards = crate::rows::hazards(&mut self.logic, &self.form.faults, &self.form.moves);
        let ending = crate::rows::hazards(&mut self.logic, &self.form.ending_faults, &[]);
        let everywhere = hazards.len();
        hazards.extend(ending);
        for (at, (when, what)) in hazards.into_iter().enumerate() {
            let failing = self.logic.such_that(if at < everywhere { &self.positions } else { &at_end }, &when)?;
            if let Some(position) = self.example(&failing)? {
                return Stop::because(format!("the rules may meet {what} at {position}"));
            }
        }
        Ok(())
    }

    /// A small member of a set of positions, in words.
    pub(super) fn example(&self, set: &Dfa) -> Attempt<Option<String>> {
        let first = self.machine().first(set, &self.logic.tracks(self.parts()))?;
        Ok(first.map(|point| self.rows.describe(&point)))
    }
}

fn is_curved(term: &Term) -> bool {
    match term.node() {
        mexlab_form::Node::Binary(Binary::Mul | Binary::Pow | Binary::Gcd, ..) | mexlab_form::Node::Unary(..) => true,
        mexlab_form::Node::Binary(Binary::FloorDiv | Binary::Mod, _, by) => by.as_const().is_none(),
        _ => false,
    }
}
