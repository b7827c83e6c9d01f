//! From conditions on terms to automata.
//!
//! [`Logic::may`] gives every tuple at which a condition may hold. Where an operation is beyond
//! automata, its result is taken to be anything that some true facts allow, so the set only grows.
//! [`Logic::must`] gives the tuples at which it certainly holds. Usually the two are the same.

mod atoms;
mod compare;
mod facts;
mod functions;
mod learn;
mod numerations;
mod powers;
mod roots;
#[cfg(test)]
mod tests;

use std::rc::Rc;
use std::sync::Arc;

use mexlab_form::{Binder, Body, Bounds, Cond, CondNode, Definition, Node, Term, Var};
use mexlab_model::Int;
use rustc_hash::FxHashMap;

pub(crate) use functions::{Graph, unknown};
pub(crate) use numerations::numeration_for;

use crate::automata::{Dfa, Machine, Track};
use crate::work::Attempt;
use functions::Function;

pub(crate) type Set = Rc<Dfa>;

/// Offers terms to a test until one passes, and says whether one did.
pub(crate) type Search<'s> = &'s dyn Fn(&mut dyn FnMut(&Term) -> bool) -> bool;

/// The variables of forms, claims and laws are numbered below this.
const FIRST_FRESH: u32 = 1 << 30;

pub(crate) struct Logic<'a> {
    pub machine: Machine<'a>,
    /// An automaton is right only where its variables lie within these. Whoever binds one sees to that.
    bounds: FxHashMap<Var, Bounds>,
    next_var: u32,
    /// The variable that stands for a term, as a natural number or not.
    names: FxHashMap<(Term, bool), Var>,
    /// With whether the set is exact.
    known: FxHashMap<Cond, (Set, bool)>,
    functions: FxHashMap<Arc<str>, Function>,
    /// Whether all that was translated since this was last set was exact.
    exact: bool,
    /// The first operation that was beyond automata.
    pub beyond: Option<Term>,
}

/// The bound variables of some loops, under fresh names.
pub(crate) struct Bound {
    pub vars: Vec<Var>,
    /// When the loops reach these values.
    pub reached: Cond,
    /// What replaces each old variable.
    pub renaming: Vec<(Var, Term)>,
}

impl<'a> Logic<'a> {
    /// Variable `i` lies within `bounds[i]`.
    pub fn new(machine: Machine<'a>, bounds: &[Bounds]) -> Logic<'a> {
        Logic {
            machine,
            bounds: (0..).map(Var).zip(bounds.iter().cloned()).collect(),
            next_var: FIRST_FRESH,
            names: FxHashMap::default(),
            known: FxHashMap::default(),
            functions: FxHashMap::default(),
            exact: true,
            beyond: None,
        }
    }

    pub fn fresh(&mut self, bounds: Bounds) -> Var {
        self.next_var += 1;
        self.bounds.insert(Var(self.next_var), bounds);
        Var(self.next_var)
    }

    pub fn track(&self, var: Var) -> Track {
        Track { var, natural: self.bounds.get(&var).is_some_and(|bounds| bounds.at_least(0)) }
    }

    pub fn bounds(&self, term: &Term) -> Bounds {
        term.bounds(&|leaf| match leaf.node() {
            Node::Apply(name, _) => self.function_bounds(name),
            _ => leaf.as_var().and_then(|var| self.bounds.get(&var)).cloned().unwrap_or_default(),
        })
    }

    pub fn may(&mut self, cond: &Cond) -> Attempt<Set> {
        let (set, exact) = self.translated(cond)?;
        self.exact &= exact;
        Ok(set)
    }

    pub fn must(&mut self, cond: &Cond) -> Attempt<Set> {
        Ok(self.both(cond)?.1)
    }

    /// Where it may hold and where it must: one and the same `Rc` if the translation is exact.
    pub fn both(&mut self, cond: &Cond) -> Attempt<(Set, Set)> {
        let (may, exact) = self.translated(cond)?;
        self.exact &= exact;
        Ok((may.clone(), if exact { may } else { self.may(&!cond).and_then(|not| self.machine.not(&not))?.into() }))
    }

    fn translated(&mut self, cond: &Cond) -> Attempt<(Set, bool)> {
        if let Some(found) = self.known.get(cond) {
            return Ok(found.clone());
        }
        self.machine.work.spend(2_000 + 100 * cond.size() as usize)?;
        let outer = std::mem::replace(&mut self.exact, true);
        let set = mexlab_lang::with_stack(|| self.translate(cond));
        let found = (set?, std::mem::replace(&mut self.exact, outer));
        self.known.insert(cond.clone(), found.clone());
        Ok(found)
    }

    fn translate(&mut self, cond: &Cond) -> Attempt<Set> {
        if let Some(simpler) = with_constants(cond) {
            return self.may(&simpler);
        }
        match cond.node() {
            CondNode::Const(truth) => Ok(Dfa::constant(*truth).into()),
            CondNode::NotNegative(sum) => self.compare(sum, false),
            CondNode::Zero(sum) => self.compare(sum, true),
            CondNode::NonZero(sum) => match self.translated(&!cond)? {
                (zero, true) => Ok(self.machine.not(&zero)?.into()),
                _ => self.may_differ(sum),
            },
            CondNode::All(parts) => {
                let mut all = self.may(&parts[0])?;
                for part in &parts[1..] {
                    if !all.is_empty() {
                        all = self.such_that(&all, part)?.into();
                    }
                }
                Ok(all)
            }
            CondNode::Any(parts) => {
                let sets = parts.iter().map(|part| self.may(part)).collect::<Attempt<Vec<_>>>()?;
                self.union(&sets)
            }
        }
    }

    pub fn union(&self, sets: &[Set]) -> Attempt<Set> {
        match sets {
            [] => Ok(Dfa::constant(false).into()),
            [set] => Ok(set.clone()),
            _ => {
                let (first, second) = sets.split_at(sets.len() / 2);
                Ok(self.machine.or(&*self.union(first)?, &*self.union(second)?)?.into())
            }
        }
    }

    /// The members of the set at which the condition may hold.
    pub fn such_that(&mut self, set: &Dfa, cond: &Cond) -> Attempt<Dfa> {
        let allowed = self.may(cond)?;
        self.machine.and(set, &allowed)
    }

    /// The set that `build` makes over a track for each term. If `natural`, a negative term is in no set.
    fn with_tracks(
        &mut self,
        terms: &[Term],
        natural: bool,
        build: impl FnOnce(&mut Self, &[Track]) -> Attempt<Dfa>,
    ) -> Attempt<Set> {
        let (mut tracks, mut named) = (Vec::new(), Vec::new());
        for term in terms {
            let own = term.as_var().filter(|&var| !natural || self.track(var).natural);
            let var = own.unwrap_or_else(|| self.name(term, natural));
            if own.is_none() && !named.contains(&(var, term)) {
                named.push((var, term));
            }
            tracks.push(self.track(var));
        }
        let mut set = build(self, &tracks)?;
        for (var, term) in named {
            set = self.such_that(&set, &term.equals(var)).and_then(|set| self.machine.exists(var, set))?;
        }
        Ok(set.into())
    }

    fn name(&mut self, term: &Term, natural: bool) -> Var {
        if let Some(&var) = self.names.get(&(term.clone(), natural)) {
            return var;
        }
        let bounds = self.bounds(term);
        let var = self.fresh(Bounds { low: bounds.low.max(natural.then_some(Int::ZERO)), ..bounds });
        self.names.insert((term.clone(), natural), var);
        var
    }

    /// The set with each of `from` read from the matching one of `to`.
    pub fn renamed(&self, set: &Dfa, from: &[Var], to: &[Var]) -> Attempt<Dfa> {
        self.machine
            .rename(set, |track| from.iter().position(|&var| var == track.var).map_or(track, |at| self.track(to[at])))
    }

    /// Gives loops fresh variables. `body` searches the terms that they are used in.
    pub fn bind(&mut self, binders: &[Binder], body: Search) -> Bound {
        let mut bound = Bound { vars: Vec::new(), reached: true.into(), renaming: Vec::new() };
        for old in binders {
            let binder = old.substitute(&bound.renaming);
            let bounds = binder.bounds(&|leaf| self.bounds(leaf));
            let uses = |test: &mut dyn FnMut(&Term) -> bool| body(test) || binders.iter().any(|b| b.any(test));
            // An exponent is not held on a track: it is the length of what is.
            let (var, value) = match (self.exponent_factor(old, &uses), &bounds.low) {
                (Some(factor), Some(low)) => {
                    let var = self.fresh(Bounds::upwards(0));
                    (var, &self.length(&var.into()).binary(mexlab_form::Binary::FloorDiv, factor) + low.clone())
                }
                _ => {
                    let var = self.fresh(bounds);
                    (var, var.into())
                }
            };
            let below_high = binder.high.as_ref().map_or(true.into(), |high| value.at_most(high));
            bound.reached =
                Cond::all([bound.reached, value.at_least(&binder.low), below_high, self.not_stopped(&binder, &value)]);
            bound.vars.push(var);
            bound.renaming.push((old.var, value));
        }
        bound
    }

    /// That `proceeds` holds on every turn up to `last`.
    fn not_stopped(&mut self, binder: &Binder, last: &Term) -> Cond {
        if binder.proceeds.is_true() {
            return true.into();
        }
        let turns = Binder { high: Some(last.clone()), proceeds: true.into(), ..binder.clone() };
        !&self.some(vec![turns], !&binder.proceeds)
    }

    /// That some choice of the bound variables passes the guard.
    pub fn some(&mut self, binders: Vec<Binder>, guard: Cond) -> Cond {
        if binders.is_empty() {
            return guard;
        }
        let name = format!("any#{}", self.fresh(Bounds::default()).0).into();
        let definition = Definition::of_quantifier(name, binders, guard, 0);
        let holds = definition.first_call(&[]).differs(0);
        self.define(&[definition]);
        holds
    }

    /// Where some choice may pass the guard, and where one must.
    fn quantified(&mut self, binders: &[Binder], guard: &Cond) -> Attempt<(Set, Set)> {
        let bound = self.bind(binders, &|test| guard.any(test));
        self.some_values(&bound.vars, &(&bound.reached & &guard.substitute(&bound.renaming)))
    }

    /// Like [`Logic::both`], for some values of `vars`.
    pub fn some_values(&mut self, vars: &[Var], cond: &Cond) -> Attempt<(Set, Set)> {
        let (may, must) = self.both(cond)?;
        let hide = |set: &Set| self.machine.exists_all(vars.iter().rev().copied(), (**set).clone()).map(Rc::new);
        let some = hide(&may)?;
        Ok((some.clone(), if Rc::ptr_eq(&may, &must) { some } else { hide(&must)? }))
    }

    pub fn define(&mut self, definitions: &[Definition]) {
        for definition in definitions {
            let function = match &definition.body {
                Body::Value(_) => Function::Recursive(definition.clone()),
                Body::Exists { .. } => Function::Quantifier(definition.clone()),
            };
            self.functions.entry(definition.name.clone()).or_insert(function);
        }
    }

    /// The least value that the term may take on the set, if there is a least.
    pub fn least(&mut self, set: &Dfa, term: &Term) -> Attempt<Option<Int>> {
        let bounds = self.bounds(term);
        let (value, other) = (self.fresh(bounds.clone()), self.fresh(bounds));
        let pairs = self.such_that(set, &term.equals(value))?;
        let hidden: Vec<Var> = pairs.tracks().iter().map(|track| track.var).filter(|&var| var != value).collect();
        let mut values = self.machine.exists_all(hidden, pairs)?;
        if !self.track(value).natural {
            let others = self.renamed(&values, &[value], &[other])?;
            let beaten = self.such_that(&others, &Term::from(other).below(value))?;
            values = self.machine.without(&values, &self.machine.exists(other, beaten)?)?;
        }
        Ok(self.machine.first(&values, &[self.track(value)])?.and_then(|mut point| point.pop()))
    }
}

/// Where one part of a junction fixes a variable for the others, puts the number in them. That can
/// make `n % k` a remainder by a constant.
fn with_constants(cond: &Cond) -> Option<Cond> {
    let (parts, all) = match cond.node() {
        CondNode::All(parts) => (parts, true),
        CondNode::Any(parts) => (parts, false),
        _ => return None,
    };
    parts.iter().find_map(|fixing| {
        let ((CondNode::Zero(sum), true) | (CondNode::NonZero(sum), false)) = (fixing.node(), all) else { return None };
        let sum = sum.linear();
        let [(atom, Int::Small(1))] = sum.terms() else { return None };
        let (var, others) = (atom.as_var()?, || parts.iter().filter(|&part| part != fixing));
        let changed = others().map(|part| part.substitute(&[(var, (-sum.constant()).into())])).chain([fixing.clone()]);
        others().any(|part| part.mentions(var)).then(|| if all { Cond::all(changed) } else { Cond::any_of(changed) })
    })
}
