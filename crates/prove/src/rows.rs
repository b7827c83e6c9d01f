//! The rows of all sizes as one set, and the ways in which rules can fail.

use mexlab_form::{Binder, Bounds, Cond, Family, Fault, Form, Layout, Term, Var};
use mexlab_model::{Int, Value, describe_position};

use crate::automata::Dfa;
use crate::logic::{Logic, Set};
use crate::work::{Attempt, Stop};

/// A part of the position with at most this many values in the rows is first taken to keep to them.
const FEW_VALUES: usize = 16;

pub(crate) struct Rows {
    pub parts: Vec<Var>,
    /// Every row is in `may`, and everything in `must` is a row.
    pub may: Set,
    pub must: Set,
    /// The parts that leave their bounds in some row. Such rows are missing from the sets.
    pub outside: Vec<usize>,
    size: Var,
    /// `must`, with a size at which each is a row.
    sized: Set,
    booleans: Vec<bool>,
    layout: Layout,
}

pub(crate) fn given(form: &Form) -> Attempt<&mexlab_form::Rows> {
    form.rows.as_ref().map_err(|why| Stop::Because(format!("the rows cannot be read: {why}")))
}

/// The bounds of a row's part, by the shape of its terms.
pub(crate) fn part_bounds(form: &Form, part: usize) -> Option<Bounds> {
    fn known(leaf: &Term, size: Var, binders: &[Binder]) -> Bounds {
        match binders.iter().find(|binder| Some(binder.var) == leaf.as_var()) {
            Some(binder) => binder.bounds(&|leaf| known(leaf, size, binders)),
            None if leaf.as_var() == Some(size) => Bounds::upwards(0),
            None => Bounds::default(),
        }
    }
    let rows = form.rows.as_ref().ok()?;
    let bounds = |family: &Family| family.components[0][part].bounds(&|leaf| known(leaf, rows.size, &family.binders));
    rows.families.iter().map(bounds).reduce(Bounds::union)
}

impl Rows {
    pub fn few_values(form: &Form, part: usize) -> Option<Bounds> {
        part_bounds(form, part).filter(|bounds| bounds.values(FEW_VALUES).is_some())
    }

    /// A size at which `positions` fails has no table, so its rows are kept in `may` alone.
    pub fn new(logic: &mut Logic, form: &Form) -> Attempt<Rows> {
        let given = given(form)?;
        let (size, nothing) = (logic.fresh(Bounds::upwards(0)), Set::from(Dfa::constant(false)));
        let parts: Vec<Var> = (0..form.parameters.len() as u32).map(Var).collect();
        let booleans = given.booleans.clone();
        let mut rows = Rows {
            parts,
            may: nothing.clone(),
            must: nothing.clone(),
            outside: Vec::new(),
            size,
            sized: nothing,
            booleans,
            layout: given.layout.clone(),
        };
        let own_size = [(given.size, Term::from(size))];
        for family in &given.families {
            let family = family.substitute(&own_size);
            let bound = logic.bind(&family.binders, &|test| family.any(test));
            let family = family.substitute(&bound.renaming);
            let reached = &bound.reached & &family.guard;
            let mut is_row = reached.clone();
            for (part, value) in family.components[0].iter().enumerate() {
                let outside = &reached & &!&rows.within(logic, part, value);
                if !logic.may(&outside)?.is_empty() && !rows.outside.contains(&part) {
                    rows.outside.push(part);
                }
                is_row = &is_row & &value.equals(rows.parts[part]);
            }
            // A variable that is a part of the row needs no track of its own.
            let own = |&var: &Var| {
                Some((var, Term::from(rows.parts[family.components[0].iter().position(|v| v.as_var() == Some(var))?])))
            };
            let (may, must) = logic
                .some_values(&bound.vars, &is_row.substitute(&bound.vars.iter().filter_map(own).collect::<Vec<_>>()))?;
            rows.may = logic.union(&[rows.may, logic.machine.exists(size, (*may).clone())?.into()])?;
            rows.sized = logic.union(&[rows.sized, must])?;
        }
        for (when, _) in hazards(logic, &given.faults, &given.families) {
            let failing = logic.may(&when.substitute(&own_size))?;
            rows.sized = logic.machine.without(&rows.sized, &failing)?.into();
        }
        rows.must = logic.machine.exists(size, (*rows.sized).clone())?.into();
        Ok(rows)
    }

    /// That a value lies within the bounds that the logic takes a part to have.
    pub fn within(&self, logic: &Logic, part: usize, value: &Term) -> Cond {
        let (bounds, actual) = (logic.bounds(&self.parts[part].into()), logic.bounds(value));
        let low = bounds.low.filter(|low| actual.low.as_ref().is_none_or(|least| least < low));
        let high = bounds.high.filter(|high| actual.high.as_ref().is_none_or(|most| most > high));
        Bounds { low, high }.hold(value)
    }

    pub fn values(&self, point: &[Int]) -> Vec<Value> {
        let value =
            |(n, &boolean): (&Int, &bool)| if boolean { Value::Bool(!n.is_zero()) } else { Value::Int(n.clone()) };
        self.layout.group(point.iter().zip(&self.booleans).map(value), Value::from_iter)
    }

    pub fn describe(&self, point: &[Int]) -> String {
        describe_position(&self.layout.0.iter().map(|(name, _)| name).collect::<Vec<_>>(), &self.values(point))
    }

    /// The least of the set's rows, in dictionary order, at the least size that has one.
    pub fn first(&self, logic: &mut Logic, set: &Dfa) -> Attempt<Option<Vec<Int>>> {
        let mut set = logic.machine.and(set, &self.sized)?;
        for &var in [self.size].iter().chain(&self.parts) {
            if let Some(least) = logic.least(&set, &var.into())? {
                set = logic.such_that(&set, &Term::from(var).equals(least))?;
            }
        }
        logic.machine.first(&logic.machine.exists(self.size, set)?, &logic.tracks(&self.parts))
    }
}

/// When Python raises or a loop never ends, each with its description.
pub(crate) fn hazards(logic: &mut Logic, faults: &[Fault], families: &[Family]) -> Vec<(Cond, String)> {
    let raising = faults.iter().filter(|fault| !fault.guard.is_false());
    let mut found: Vec<(Cond, String)> = raising
        .map(|fault| {
            (logic.some(fault.binders.clone(), fault.guard.clone()), format!("{} on line {}", fault.reason, fault.line))
        })
        .collect();
    let loops = faults
        .iter()
        .map(|fault| (&fault.binders, fault.line))
        .chain(families.iter().map(|family| (&family.binders, family.line)));
    for (binders, line) in loops {
        for (at, binder) in binders.iter().enumerate().filter(|(_, binder)| binder.high.is_none()) {
            let stops = logic.some(vec![Binder { proceeds: true.into(), ..binder.clone() }], !&binder.proceeds);
            found.push((logic.some(binders[..at].to_vec(), !&stops), format!("a loop that never ends on line {line}")));
        }
    }
    found
}
