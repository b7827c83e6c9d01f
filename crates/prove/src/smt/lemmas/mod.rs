//! The lemmas, and the choice among them.
//!
//! What must be trusted here is each condition that is handed to [`Round::offer`]. When one is offered, and with which
//! terms, is guesswork that a solution guides.

mod arithmetic;
mod estimate;
mod folds;
mod patterns;
mod quantifiers;

use std::cell::RefCell;
use std::sync::Arc;

use mexlab_form::open::Symbol;
use mexlab_form::{Binary, Cond, CondNode, Node, Term, Var};
use rustc_hash::{FxHashMap, FxHashSet};

pub(super) use patterns::Quantifier;

use super::{Atom, Instance, Solver};
use crate::work::Attempt;
use arithmetic::Span;

/// Tells a lemma from all others: its sort, and the terms that it is about.
pub(super) type Key = (&'static str, Vec<Term>);

pub(super) struct Lemma {
    pub key: Key,
    pub cond: Cond,
    pub generation: u32,
    /// The atom whose relevance makes the lemma's own atoms relevant.
    pub owner: Option<usize>,
    pub instance: Option<Instance>,
    pub witness: Option<(Var, Cond)>,
}

/// A sequence, or the order of one, is read at an index.
struct Read {
    name: Arc<str>,
    index: Term,
    at: i128,
    atom: usize,
}

/// One solution, and the cheapest lemmas against it so far.
struct Round<'s, 'a> {
    solver: &'s Solver<'a>,
    /// The atoms on which the truth of the assumptions rests, oldest first.
    relevant: Vec<usize>,
    /// The first relevant application of each function to these values.
    applications: FxHashMap<(Arc<str>, Vec<i128>), usize>,
    /// One for each sequence and index.
    reads: Vec<Read>,
    /// The small constants by which something is divided.
    moduli: Vec<i128>,
    span: Span,
    offered: RefCell<(u32, Vec<Lemma>)>,
}

/// The lemmas of the least cost that the last solution breaks or may break.
pub(super) fn cheapest(solver: &Solver, most_cost: u32) -> Attempt<Vec<Lemma>> {
    let (applications, reads, moduli, span) = Default::default();
    let offered = RefCell::new((most_cost, Vec::new()));
    let mut round = Round { solver, relevant: relevant(solver), applications, reads, moduli, span, offered };
    solver.work.spend(300 * solver.terms.len())?;
    round.congruences();
    round.definitions();
    round.xors();
    round.products();
    // The rest read the solution as values of functions, which it gives only once it is congruent.
    for step in [Round::prefixes, Round::places, Round::folds, Round::steps, Round::values, Round::instances] {
        if round.allows(1) {
            step(&round);
        }
    }
    solver.work.spend(0)?;
    Ok(round.offered.into_inner().1)
}

pub(super) fn relevant(solver: &Solver) -> Vec<usize> {
    let truth = |cond: &Cond| solver.literals.get(cond).and_then(|&literal| solver.sat.value(literal));
    let (mut conds, mut terms): (Vec<&Cond>, Vec<&Term>) = Default::default();
    let (mut required, mut seen, mut atoms): (Vec<&Cond>, FxHashSet<&Term>, _) =
        (solver.roots.iter().collect(), FxHashSet::default(), Vec::new());
    loop {
        if let Some(cond) = required.pop() {
            let clauses = cond.conjuncts().iter();
            conds.extend(clauses.filter_map(|clause| clause.disjuncts().iter().find(|part| truth(part) == Some(true))));
        } else if let Some(cond) = conds.pop() {
            match cond.node() {
                CondNode::All(parts) | CondNode::Any(parts) => {
                    let decisive = Some(matches!(cond.node(), CondNode::Any(_)));
                    let deciding = parts.iter().find(|part| truth(part) == decisive);
                    conds.extend(deciding.map_or(&parts[..], std::slice::from_ref));
                }
                _ => terms.extend(cond.compared()),
            }
        } else if let Some(term) = terms.pop() {
            let Some(encoded) = solver.terms.get(term).filter(|_| seen.insert(term)) else { continue };
            match (&encoded.lowered, encoded.atom, term.node()) {
                (Some(lowered), ..) => terms.push(lowered),
                (_, Some(at), _) => {
                    atoms.push(at);
                    terms.extend(&solver.atoms[at].operands);
                    required.extend(&solver.atoms[at].lemmas);
                }
                (.., Node::Sum(sum)) => terms.extend(sum.terms().iter().map(|(atom, _)| atom)),
                (.., Node::If(test, then, otherwise)) => {
                    conds.push(test);
                    terms.push(if truth(test) == Some(true) { then } else { otherwise });
                }
                _ => {}
            }
        } else {
            atoms.sort_unstable_by_key(|&at| (solver.atoms[at].generation, at));
            return atoms;
        }
    }
}

/// That the terms are equal, pair by pair.
fn alike(left: &[Term], right: &[Term]) -> Cond {
    Cond::all(left.iter().zip(right).map(|(a, b)| a.equals(b)))
}

impl<'s> Round<'s, '_> {
    fn atoms(&self) -> impl Iterator<Item = (usize, &'s Atom)> {
        let solver = self.solver;
        self.relevant.iter().map(move |&at| (at, &solver.atoms[at]))
    }

    /// Of a term that was encoded.
    fn value(&self, term: &Term) -> i128 {
        self.solver.value(term).unwrap_or(0)
    }

    fn values_of(&self, terms: &[Term]) -> Vec<i128> {
        terms.iter().map(|term| self.value(term)).collect()
    }

    /// Whether a lemma of this cost would be kept.
    fn allows(&self, cost: u32) -> bool {
        cost <= self.offered.borrow().0
    }

    fn is_new(&self, key: &Key) -> bool {
        !self.solver.added.contains(key)
    }

    fn keep(&self, cost: u32, lemma: Lemma) {
        let (least, lemmas) = &mut *self.offered.borrow_mut();
        if cost < *least {
            (*least, *lemmas) = (cost, Vec::new());
        }
        self.solver.work.spend(5_000 + 300 * lemma.cond.size() as usize).ok();
        lemmas.push(lemma);
    }

    /// A lemma of cost 0 must be one of finitely many about the atoms that there are.
    fn offer(&self, cost: u32, owner: Option<usize>, key: Key, cond: impl FnOnce() -> Cond) {
        if self.allows(cost) && self.is_new(&key) {
            let generation = cost.max(owner.map_or(0, |owner| self.solver.atoms[owner].generation));
            self.keep(cost, Lemma { key, cond: cond(), generation, owner, instance: None, witness: None });
        }
    }

    /// Offers that where a premise holds, there is an index with some property. `lemma` gives the premise, where the
    /// index lies and the property.
    fn offer_witness(&self, cost: u32, owner: usize, key: Key, lemma: impl FnOnce(&Term) -> [Cond; 3]) {
        if self.allows(cost) && self.is_new(&key) {
            let index = self.solver.world.symbols.fresh();
            let [premise, place, property] = lemma(&index.into());
            let (cond, witness) = (premise.implies(&(&place & &property)), Some((index, property)));
            self.keep(cost, Lemma { key, cond, generation: cost, owner: Some(owner), instance: None, witness });
        }
    }

    /// A function has one value at equal arguments.
    fn congruences(&mut self) {
        let mut reads = Vec::new();
        for at in self.relevant.clone() {
            let atom = &self.solver.atoms[at];
            let name: Arc<str> = match atom.term.node() {
                Node::Apply(name, _) => name.clone(),
                Node::Binary(Binary::FloorDiv, _, by) if let Some(modulus) = by.as_i64().map(i128::from) => {
                    self.moduli
                        .extend(Some(modulus).filter(|modulus| *modulus <= 12 && !self.moduli.contains(modulus)));
                    continue;
                }
                Node::Binary(Binary::BitXor, ..) | Node::Lookup(..) => continue,
                Node::Binary(op, ..) => format!("#{op:?}").into(),
                Node::Unary(op, _) => format!("#{op:?}").into(),
                _ => continue,
            };
            let values = self.values_of(&atom.operands);
            let first = *self.applications.entry((name.clone(), values)).or_insert(at);
            let other = &self.solver.atoms[first];
            if self.value(&other.term) != self.value(&atom.term) {
                self.offer(0, None, ("congruence", vec![other.term.clone(), atom.term.clone()]), || {
                    alike(&other.operands, &atom.operands).implies(&other.term.equals(&atom.term))
                });
            }
            if let Some(index) = self.index_of(&atom.term).filter(|_| first == at) {
                reads.push(Read { name, index: index.clone(), at: self.value(index), atom: at });
            }
        }
        self.reads = reads;
    }

    /// The index of an item, or the rank of a place.
    fn index_of<'t>(&self, term: &'t Term) -> Option<&'t Term> {
        let (symbol, arguments) = self.solver.world.symbols.applied(term)?;
        match *symbol {
            Symbol::Item { .. } => arguments.last(),
            Symbol::Place { .. } => arguments.get(3),
            _ => None,
        }
    }
}
