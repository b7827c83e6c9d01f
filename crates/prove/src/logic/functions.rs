//! Applied functions: quantifiers, recursions, and functions known by an automaton.

use std::rc::Rc;
use std::sync::Arc;

use mexlab_form::{Body, Bounds, Definition, Term, Var};
use mexlab_model::Int;
use mexlab_model::column::{DRAW, SG, WIN};

use super::roots::TIMES_ALPHA;
use super::{Logic, Set};
use crate::automata::Dfa;
use crate::work::Attempt;

/// Part of a function: the set holds its value at some arguments, and says nothing at the others.
#[derive(Clone)]
pub(crate) struct Graph {
    pub arguments: Vec<Var>,
    pub value: Var,
    pub set: Set,
}

#[derive(Clone)]
pub(super) enum Function {
    Quantifier(Definition),
    /// No automaton has been looked for yet.
    Recursive(Definition),
    /// With the arguments at which it is known, and the bounds of its values.
    Known(Graph, Set, Bounds),
    Unknown,
}

/// A value about which nothing is known. Two of them are taken to be equal only if they are `of` the same terms.
pub(crate) fn unknown(of: &[Term]) -> Term {
    Term::apply("unknown", of.to_vec())
}

impl Logic<'_> {
    pub(super) fn function_bounds(&self, name: &str) -> Bounds {
        match (name, self.functions.get(name)) {
            (WIN | DRAW, _) | (_, Some(Function::Quantifier(_))) => Bounds::between(Int::ZERO, Int::ONE),
            (SG | TIMES_ALPHA, _) => Bounds::upwards(0),
            (_, Some(Function::Known(_, _, bounds))) => bounds.clone(),
            _ => Bounds::default(),
        }
    }

    /// The name of a new function with this graph, all of whose values lie within the bounds.
    pub fn function(&mut self, graph: &Graph, bounds: Bounds) -> Attempt<Arc<str>> {
        let name: Arc<str> = format!("known#{}", self.fresh(Bounds::default()).0).into();
        let domain = self.machine.exists(graph.value, (*graph.set).clone())?;
        self.functions.insert(name.clone(), Function::Known(graph.clone(), domain.into(), bounds));
        Ok(name)
    }

    /// `name(arguments) == value`
    pub(super) fn applied(&mut self, name: &Arc<str>, arguments: &[Term], value: &Term) -> Attempt<Option<Set>> {
        if &**name == TIMES_ALPHA {
            return self.times_alpha(&arguments[0], value).map(Some);
        }
        match self.functions.get(name).cloned() {
            None | Some(Function::Unknown) => Ok(None),
            Some(Function::Recursive(definition)) => {
                self.functions.insert(name.clone(), Function::Unknown);
                if let Some(graph) = self.machine.work.within(2, || self.learn(&definition))? {
                    let known = self.function(&graph, Bounds::default())?;
                    self.functions.insert(name.clone(), self.functions[&known].clone());
                }
                self.applied(name, arguments, value)
            }
            Some(Function::Quantifier(Definition { parameters, body: Body::Exists { binders, guard }, .. })) => {
                // The bound variables are renamed first, since an argument may use their old names.
                let mut bindings: Vec<(Var, Term)> = parameters.into_iter().zip(arguments.iter().cloned()).collect();
                let fresh: Vec<Var> = binders.iter().map(|_| self.fresh(Bounds::default())).collect();
                bindings.extend(binders.iter().zip(&fresh).map(|(binder, &var)| (binder.var, var.into())));
                let renamed = binders
                    .iter()
                    .zip(fresh)
                    .map(|(binder, var)| mexlab_form::Binder { var, ..binder.substitute(&bindings) });
                let (may, must) = self.quantified(&renamed.collect::<Vec<_>>(), &guard.substitute(&bindings))?;
                let yes = self.such_that(&may, &value.equals(1))?;
                let no = self.may(&value.equals(0)).and_then(|zero| self.machine.without(&zero, &must))?;
                Ok(Some(self.machine.or(&yes, &no)?.into()))
            }
            Some(Function::Quantifier(_)) => Ok(None),
            Some(Function::Known(graph, domain, bounds)) => {
                self.exact = false;
                let formal = [&graph.arguments[..], &[graph.value]].concat();
                let set =
                    self.with_tracks(&[arguments, std::slice::from_ref(value)].concat(), false, |logic, tracks| {
                        let actual: Vec<Var> = tracks.iter().map(|track| track.var).collect();
                        let read = |set: &Dfa| {
                            logic.renamed(
                                &logic.machine.widened(set, &logic.tracks(&graph.arguments))?,
                                &formal,
                                &actual,
                            )
                        };
                        logic.machine.or(&read(&graph.set)?, &logic.machine.not(&read(&domain)?)?)
                    })?;

                Ok(Some(Rc::new(self.such_that(&set, &bounds.hold(value))?)))
            }
        }
    }

    pub fn tracks(&self, vars: &[Var]) -> Vec<crate::automata::Track> {
        vars.iter().map(|&var| self.track(var)).collect()
    }
}
