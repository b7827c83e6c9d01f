//! Shows that conditions on integers and on sequences of any length cannot hold together.
//!
//! Linear arithmetic is decided. Every other term is first an unknown. While there is a solution, lemmas that it
//! breaks are added, the simplest first. Each lemma is true of all integers and all sequences, so a contradiction is a
//! proof. A solution proves nothing, and serves only to choose lemmas and to suggest counterexamples.

mod branching;
mod encode;
mod lemmas;
mod rational;
mod sat;
mod simplex;
#[cfg(test)]
mod tests;

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use mexlab_form::open::{Context, Symbols};
use mexlab_form::{Bounds, Cond, Node, Term, Var};
use mexlab_model::Int;
use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use encode::{xor_of, xor_parts};

use crate::work::{Attempt, Work};
use encode::Encoded;
use lemmas::{Key, Lemma, Quantifier};
use sat::{Answer, Literal, Marks, Sat};

/// A search for integers is given up after so many pauses at which no lemma could help it.
const MOST_PAUSES: usize = 30;

/// Some unknown sequences, the symbols over them, and what is assumed of them throughout.
pub(crate) struct World<'a> {
    pub symbols: Symbols,
    /// Every item of the sequence with this name lies in one of these intervals. So it may be taken to go on that way
    /// past its ends.
    pub item_values: FxHashMap<Arc<str>, Vec<Bounds>>,
    pub assumed: Vec<Cond>,
    pub work: &'a Work,
    impossible: RefCell<FxHashMap<Cond, bool>>,
}

impl<'a> World<'a> {
    pub fn new(work: &'a Work) -> World<'a> {
        let (symbols, item_values, assumed, impossible) = Default::default();
        World { symbols, item_values, assumed, work, impossible }
    }

    /// Runs `read` for the places where `given` holds.
    pub fn read<T>(&self, given: &Cond, read: impl FnOnce(&Context) -> T) -> T {
        read(&Context { symbols: &self.symbols, is_impossible: &|cond| self.is_impossible(cond), given: given.clone() })
    }

    /// By linear arithmetic alone.
    fn is_impossible(&self, cond: &Cond) -> bool {
        if let Some(&known) = self.impossible.borrow().get(cond) {
            return known;
        }
        let answer = self.work.within(16, || {
            let mut solver = self.solver()?;
            solver.assume(cond)?;
            solver.sat.solve(self.work)
        });
        *self.impossible.borrow_mut().entry(cond.clone()).or_insert(answer == Ok(Answer::Contradiction))
    }

    pub fn solver(&self) -> Attempt<Solver<'_>> {
        let (terms, literals, atoms, roots, added, quantifiers, masks, instances, witnesses) = Default::default();
        let (world, work, sat, generation) = (self, self.work, Sat::new(), 0);
        let mut solver = Solver {
            world,
            work,
            sat,
            terms,
            literals,
            atoms,
            roots,
            generation,
            added,
            quantifiers,
            masks,
            instances,
            witnesses,
        };
        self.assumed.iter().try_for_each(|cond| solver.assume(cond))?;
        Ok(solver)
    }
}

/// A term that is not linear.
struct Atom {
    term: Term,
    operands: Vec<Term>,
    /// The cost of the lemma that brought it in. Lemmas about it cost more, so that no chain of them starves the rest.
    generation: u32,
    /// Those that matter wherever it does.
    lemmas: Vec<Cond>,
}

/// Values for the bound variables of a quantifier.
#[derive(Clone)]
pub(crate) struct Instance {
    pub quantifier: Term,
    pub values: Vec<Term>,
}

pub(crate) struct Solver<'a> {
    world: &'a World<'a>,
    work: &'a Work,
    sat: Sat,
    terms: FxHashMap<Term, Encoded>,
    literals: FxHashMap<Cond, Literal>,
    atoms: Vec<Atom>,
    roots: Vec<Cond>,
    /// Of the atoms that are being made.
    generation: u32,
    added: FxHashSet<Key>,
    quantifiers: RefCell<FxHashMap<usize, Rc<Quantifier>>>,
    /// Numbers whose highest bit may matter: if an xor has that bit, so does one of its parts.
    pub masks: Vec<Term>,
    /// Each is marked by its own bit, as far as the bits go.
    instances: Vec<Instance>,
    /// The indices that lemmas showed to exist, each with what holds there.
    pub witnesses: Vec<(Var, Cond)>,
}

impl Solver<'_> {
    pub fn assume(&mut self, cond: &Cond) -> Attempt<()> {
        self.generation = 0;
        self.roots.push(cond.clone());
        self.require(cond, 0)
    }

    /// Whether lemmas up to this cost show that the assumptions cannot hold. If not, a solution is left to look at.
    pub fn refute(&mut self, most_cost: u32) -> Attempt<bool> {
        let mut pauses = 0;
        loop {
            let answer = self.sat.solve(self.work)?;
            if answer == Answer::Contradiction {
                return Ok(true);
            }
            // Rounded fractions are a poor guide, so they get only the cheapest lemmas at first.
            let cost = if answer == Answer::Solution { most_cost } else { most_cost.min(pauses as u32 / 4) };
            let lemmas = lemmas::cheapest(self, cost)?;
            pauses += usize::from(lemmas.is_empty() && answer == Answer::Fractions);
            if lemmas.is_empty() && (answer == Answer::Solution || pauses > MOST_PAUSES) {
                return Ok(false);
            }
            for Lemma { key, cond, generation, owner, instance, witness } in lemmas {
                if !self.added.insert(key) {
                    continue;
                }
                let mark = instance.as_ref().and_then(|_| (1 as Marks).checked_shl(self.instances.len() as u32));
                self.instances.extend(instance);
                self.witnesses.extend(witness);
                self.generation = generation;
                self.require(&cond, mark.unwrap_or(0))?;
                owner.into_iter().for_each(|owner| self.atoms[owner].lemmas.push(cond.clone()));
            }
        }
    }

    /// The instances that the contradiction rests on, and any for which no mark was left.
    pub fn used_instances(&self) -> impl Iterator<Item = &Instance> {
        let marks = self.sat.contradiction.unwrap_or(0);
        let is_used = move |at: u32| marks.checked_shr(at).is_none_or(|marks| marks & 1 == 1);
        self.instances.iter().zip(0..).filter(move |(_, at)| is_used(*at)).map(|(instance, _)| instance)
    }

    /// In the last solution.
    fn value(&self, term: &Term) -> Option<i128> {
        let affine = &self.terms.get(term)?.affine;
        let part = |&(column, factor): &(usize, i128)| self.sat.number(column).checked_mul(factor);
        affine.sum.iter().try_fold(affine.constant, |total, entry| total.checked_add(part(entry)?))
    }

    /// In the last solution.
    pub fn number(&self, term: &Term) -> Option<Int> {
        self.value(term).map(Int::from)
    }

    /// The indices and items that the last solution has for an unknown sequence.
    pub fn items(&self, sequence: &str) -> Vec<(Int, Int)> {
        let item = |atom: &Atom| match atom.term.node() {
            Node::Apply(name, _) if **name == *sequence => {
                self.number(atom.operands.last()?).zip(self.number(&atom.term))
            }
            _ => None,
        };
        lemmas::relevant(self).into_iter().filter_map(|at| item(&self.atoms[at])).collect()
    }
}
