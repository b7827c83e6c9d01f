//! Lemmas about quantifiers, greatest items and sorting.

use std::rc::Rc;

use mexlab_form::open::{INDEX, Symbol, arguments_of};
use mexlab_form::{Binder, Cond, Node, Term, Var};

use super::super::Instance;
use super::super::encode::constant;
use super::estimate::Scope;
use super::patterns::{Quantifier, Trigger};
use super::{Lemma, Round, alike};

/// How many values past the lower bound are tried as they are, where no pattern gives them.
const FEW_VALUES: i128 = 8;
/// What an instance costs beyond its terms: if the solution does not say whether it is broken, and if it seems not to be.
const UNKNOWN: u32 = 2;
const BLIND: u32 = 5;
/// The most instances of one quantifier in a round, where they bring in nothing new.
const MOST_FREE: usize = 6;

/// A term for a bound variable. It may use the variables before.
#[derive(Clone)]
pub(super) struct Choice {
    pub term: Term,
    pub value: i128,
    /// Of the youngest atom in it.
    pub generation: u32,
    weight: u32,
}

/// The instances of one quantifier that are worth adding, with their costs.
struct Search<'q> {
    at: usize,
    quantifier: &'q Quantifier,
    found: Vec<(u32, Vec<Term>)>,
}

/// That some index in `start..stop` passes the guard.
fn somewhere(round: &Round, range: &[Term], guard: impl FnOnce(&Term) -> Cond) -> Cond {
    let symbols = &round.solver.world.symbols;
    let var = symbols.fresh();
    let binder = Binder { var, low: range[0].clone(), high: Some(&range[1] - 1), proceeds: true.into() };
    symbols.exists(&[binder], &guard(&var.into()))
}

/// What puts an application's arguments and an index into its symbol's terms.
pub(super) fn at_index(arguments: &[Term], index: &Term) -> Vec<(Var, Term)> {
    [arguments_of(arguments), vec![(INDEX, index.clone())]].concat()
}

impl Round<'_, '_> {
    pub(super) fn definitions(&self) {
        let symbols = &self.solver.world.symbols;
        for (at, atom) in self.atoms() {
            let Some((symbol, arguments)) = symbols.applied(&atom.term) else { continue };
            let (term, key) = (&atom.term, ("definition", vec![atom.term.clone()]));
            match &*symbol {
                Symbol::Exists { binders, guard } if self.value(term) == 1 && self.is_new(&key) => {
                    let (mut values, vars): (_, Vec<Var>) =
                        (arguments_of(arguments), binders.iter().map(|_| symbols.fresh()).collect());
                    values.extend(binders.iter().zip(&vars).map(|(binder, &var)| (binder.var, var.into())));
                    let (within, passes) =
                        (Cond::all(binders.iter().map(Binder::holds)).substitute(&values), guard.substitute(&values));
                    let (cond, witness) = (term.differs(0).implies(&(&within & &passes)), Some((vars[0], passes)));
                    self.keep(
                        0,
                        Lemma { key, cond, generation: atom.generation, owner: Some(at), instance: None, witness },
                    );
                }
                Symbol::Greatest { guard, item } => self.offer(0, Some(at), key, || {
                    let with = |test: fn(&Term, &Term) -> Cond| {
                        somewhere(self, arguments, |index| {
                            let values = at_index(arguments, index);
                            &guard.substitute(&values) & &test(&item.substitute(&values), term)
                        })
                    };
                    let is_reached = with(|_, _| true.into()).choose_cond(&with(|a, b| a.equals(b)), &term.equals(0));
                    &is_reached & &!&with(|a, b| a.above(b))
                }),
                Symbol::Place { guard, key: order } => self.offer(0, Some(at), key, || {
                    let [start, stop, count, rank] = [0, 1, 2, 3].map(|at| &arguments[at]);
                    let own = at_index(arguments, term);
                    let beaten = |sign: i64| {
                        somewhere(self, arguments, |index| {
                            let other = at_index(arguments, index);
                            let lead = &(&order.substitute(&own) - order.substitute(&other)) * sign;
                            let is_ahead = &lead.above(0) | &(&lead.equals(0) & &(&(term - index) * sign).above(0));
                            &guard.substitute(&other) & &is_ahead
                        })
                    };
                    let ends = [&rank.differs(0) | &!&beaten(1), &rank.differs(count - 1) | &!&beaten(-1)];
                    let within = [term.at_least(start), term.below(stop), guard.substitute(&own)];
                    is_ranked(arguments).implies(&Cond::all(within.into_iter().chain(ends)))
                }),
                _ => {}
            }
        }
    }

    /// A lower rank has a lower key, or an equal key and a lower index.
    pub(super) fn places(&self) {
        let unranked = |arguments: &[Term]| [&arguments[..2], &arguments[5..]].concat();
        for (at, first) in self.atoms() {
            let Some((symbol, a)) = self.solver.world.symbols.applied(&first.term) else { continue };
            let (Symbol::Place { key, .. }, Node::Apply(name, _)) = (&*symbol, first.term.node()) else { continue };
            for (_, second) in
                self.atoms().filter(|(_, other)| matches!(other.term.node(), Node::Apply(own, _) if own == name))
            {
                let b = &second.operands;
                if self.value(&a[3]) < self.value(&b[3]) && self.values_of(&unranked(a)) == self.values_of(&unranked(b))
                {
                    self.offer(0, Some(at), ("ranks", vec![first.term.clone(), second.term.clone()]), || {
                        let [low, high] =
                            [(a, first), (b, second)].map(|(own, atom)| key.substitute(&at_index(own, &atom.term)));
                        let premise =
                            [alike(&unranked(a), &unranked(b)), is_ranked(a), is_ranked(b), a[3].below(&b[3])];
                        Cond::all(premise)
                            .implies(&(&low.below(&high) | &(&low.equals(&high) & &first.term.below(&second.term))))
                    });
                }
            }
        }
    }

    /// The relevant quantifiers that the solution takes to be false.
    pub(super) fn denied(&self) -> Vec<(usize, Rc<Quantifier>)> {
        let denied = self.atoms().filter(|(_, atom)| self.value(&atom.term) == 0).filter_map(|(at, atom)| {
            let (symbol, arguments) = self.solver.world.symbols.applied(&atom.term)?;
            let Symbol::Exists { binders, guard } = &*symbol else { return None };
            let mut known = self.solver.quantifiers.borrow_mut();
            Some((at, known.entry(at).or_insert_with(|| self.quantifier(binders, guard, arguments).into()).clone()))
        });
        denied.collect()
    }

    /// If no choice passes a guard, then this one does not.
    pub(super) fn instances(&self) {
        let mut denied = self.denied();
        denied.sort_by_key(|(_, quantifier)| quantifier.is_deep);
        for (at, quantifier) in denied {
            let (atom, mut search) =
                (&self.solver.atoms[at], Search { at, quantifier: &quantifier, found: Vec::new() });
            self.search(&mut search, &mut Vec::new(), &mut Vec::new());
            search.found.sort_by_key(|(cost, _)| *cost);
            let most = if search.found.first().is_some_and(|(cost, _)| *cost == 0) { MOST_FREE } else { 1 };
            for (cost, values) in search.found.into_iter().take(most).filter(|(cost, _)| self.allows(*cost)) {
                let bindings: Vec<(Var, Term)> = quantifier.binders.iter().map(|b| b.var).zip(values.clone()).collect();
                let passes = Cond::all(quantifier.binders.iter().map(Binder::holds).chain([quantifier.guard.clone()]));
                let cond = &atom.term.differs(0) | &!&passes.substitute(&bindings);
                let key = ("instance", [vec![atom.term.clone()], values.clone()].concat());
                let instance = (atom.generation == 0).then(|| Instance { quantifier: atom.term.clone(), values });
                let generation = cost.max(atom.generation);
                self.keep(cost, Lemma { key, cond, generation, owner: Some(at), instance, witness: None });
            }
        }
    }

    /// The values of a variable at which a trigger reads an item that the solution has.
    pub(super) fn triggered(&self, triggers: &[Trigger], scope: &Scope, range: (i128, i128)) -> Vec<Choice> {
        let mut choices: Vec<Choice> = Vec::new();
        let offsets: Vec<Option<i128>> = triggers.iter().map(|trigger| self.estimate(scope, &trigger.offset)).collect();
        for read in &self.reads {
            for (trigger, offset) in triggers.iter().zip(&offsets) {
                let (factor, is_own) =
                    (i128::from(trigger.factor), trigger.name.as_ref().is_none_or(|name| *name == read.name));
                let multiple =
                    offset.and_then(|offset| read.at.checked_sub(offset)).filter(|n| is_own && n % factor == 0);
                let Some(value) = multiple.map(|n| n / factor).filter(|value| (range.0..=range.1).contains(value))
                else {
                    continue;
                };
                if choices.iter().all(|known| known.value != value) {
                    let generation = self.solver.atoms[read.atom].generation;
                    choices.push(Choice { term: trigger.reaching(&read.index), value, generation, weight: 0 });
                }
            }
        }
        choices
    }

    fn search(&self, search: &mut Search, scope: &mut Scope, chosen: &mut Vec<Choice>) {
        let (quantifier, atom) = (search.quantifier, &self.solver.atoms[search.at]);
        let youngest = chosen.iter().map(|choice| choice.generation).fold(atom.generation, u32::max);
        let cost = youngest + 1 + chosen.iter().map(|choice| choice.weight).sum::<u32>();
        if quantifier.is_deep && (!self.allows(cost) || search.found.iter().any(|(least, _)| *least <= cost)) {
            return;
        }
        let Some((binder, patterns)) = quantifier.binders.iter().zip(&quantifier.patterns).nth(chosen.len()) else {
            let cost = match self.passes(scope, &quantifier.guard) {
                Some(true) if !quantifier.is_deep && chosen.iter().all(|choice| choice.weight == 0) => 0,
                Some(true) => cost,
                None => cost + UNKNOWN,
                Some(false) if quantifier.is_deep => cost + BLIND,
                Some(false) => return,
            };
            if self.allows(cost) && (cost == 0 || search.found.iter().all(|(least, _)| cost < *least)) {
                let mut bindings: Vec<(Var, Term)> = Vec::new();
                for (binder, choice) in quantifier.binders.iter().zip(&*chosen) {
                    bindings.push((binder.var, choice.term.substitute(&bindings)));
                }
                let values: Vec<Term> = bindings.into_iter().map(|(_, value)| value).collect();
                if self.is_new(&("instance", [vec![atom.term.clone()], values.clone()].concat())) {
                    search.found.push((cost, values));
                }
            }
            return;
        };
        let end = |end: Option<&Term>, otherwise| end.and_then(|end| self.estimate(scope, end)).unwrap_or(otherwise);
        let (low, high) = (end(Some(&binder.low), i128::MIN), end(binder.high.as_ref(), i128::MAX));
        let mut choices = self.triggered(&patterns.triggers, scope, (low, high));
        let read = choices.len();
        // An index that is read needs no other name.
        let is_index = u32::from(!patterns.triggers.is_empty());
        for (term, weight) in &patterns.solutions {
            let value = self.estimate(scope, term).filter(|value| (low..=high).contains(value));
            let value = value.filter(|&value| choices[..read].iter().all(|known| known.value != value));
            choices.extend(value.map(|value| Choice {
                term: term.clone(),
                value,
                generation: 0,
                weight: weight + is_index,
            }));
        }
        for step in (0..FEW_VALUES).filter(|&step| low > i128::MIN && low.saturating_add(step) <= high) {
            if choices.iter().all(|known| known.value != low + step) {
                let (term, weight) = (&binder.low + constant(step), 1 + is_index + step as u32 / 2);
                choices.push(Choice { term, value: low + step, generation: 0, weight });
            }
        }
        for choice in choices {
            scope.push((binder.var, choice.value));
            chosen.push(choice);
            self.search(search, scope, chosen);
            chosen.pop();
            scope.pop();
        }
    }
}

/// That some index has the rank for which a place is asked.
fn is_ranked(arguments: &[Term]) -> Cond {
    Cond::all([arguments[4].differs(0), arguments[3].at_least(0), arguments[3].below(&arguments[2])])
}
