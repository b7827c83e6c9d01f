//! An automaton for a recursive function with few values. It is guessed from values, and then
//! proved to obey the recursion, by induction on the sum of the arguments.

use std::sync::Arc;

use mexlab_form::{Body, Bounds, Cond, Definition, Node, Term, Var};
use mexlab_model::Int;
use rustc_hash::FxHashMap;

use super::functions::Function;
use super::{Graph, Logic, Set, unknown};
use crate::automata::Numeration;
use crate::work::{Attempt, Stop, Work};

const MOST_STATES: usize = 200;
const MOST_VALUES: usize = 24;
const MOST_DEPTH: usize = 300;
const ROUNDS: usize = 8;

/// Runs a definition on numbers. Where it does not end, it has no value.
struct Runner<'a> {
    definition: &'a Definition,
    body: &'a Term,
    seen: FxHashMap<Vec<Int>, Option<Int>>,
    work: &'a Work,
}

impl Runner<'_> {
    fn value(&mut self, arguments: Vec<Int>, depth: usize) -> Option<Int> {
        if let Some(found) = self.seen.get(&arguments) {
            return found.clone();
        }
        self.work.spend(300 + 30 * self.body.size() as usize).ok().filter(|()| depth < MOST_DEPTH)?;
        self.seen.insert(arguments.clone(), None);
        let mut values = mexlab_form::Values::default();
        self.definition.parameters.iter().zip(&arguments).for_each(|(&var, value)| values.set(var, value.clone()));
        let (body, own) = (self.body, &self.definition.name);
        let mut call = |name: &str, inner: Vec<Int>| {
            mexlab_lang::with_stack(|| (name == &**own).then(|| self.value(inner, depth + 1))?)
        };
        let found = values.term_with(body, &mut call);
        self.seen.insert(arguments, found.clone());
        found
    }
}

/// A machine that reads digits and ends on a value. State 0 is the start.
struct Guess {
    next: Vec<Vec<usize>>,
    values: Vec<Option<Int>>,
}

/// Two runs of low digits are taken for one state if the values agree after each of the `tails` above them.
fn guess(runner: &mut Runner, base: i64, letters: &[Vec<Int>], tails: &[Vec<Int>]) -> Option<Guess> {
    let mut numbers: FxHashMap<Vec<Option<Int>>, usize> = FxHashMap::default();
    let (mut states, mut guess) = (Vec::<(Vec<Int>, Int)>::new(), Guess { next: Vec::new(), values: Vec::new() });
    let above = |low: &[Int], place: &Int, high: &[Int]| {
        low.iter().zip(high).map(|(l, h)| l + &(h * place)).collect::<Vec<Int>>()
    };
    let mut state_of = |low: Vec<Int>, place: Int, states: &mut Vec<_>, values: &mut Vec<Option<Int>>| {
        let signature: Vec<Option<Int>> = tails.iter().map(|tail| runner.value(above(&low, &place, tail), 0)).collect();
        let mut different: Vec<&Option<Int>> = signature.iter().collect();
        different.sort_unstable();
        different.dedup();
        if different.len() > MOST_VALUES || states.len() > MOST_STATES {
            return None;
        }
        Some(*numbers.entry(signature).or_insert_with_key(|signature| {
            values.push(signature[0].clone());
            states.push((low, place));
            states.len() - 1
        }))
    };
    state_of(letters[0].clone(), Int::ONE, &mut states, &mut guess.values)?;
    while let Some((low, place)) = states.get(guess.next.len()).cloned() {
        let step = |letter: &Vec<Int>| {
            state_of(above(&low, &place, letter), &place * &base.into(), &mut states, &mut guess.values)
        };
        let row = letters.iter().map(step).collect::<Option<_>>()?;
        guess.next.push(row);
    }
    Some(guess)
}

/// Every tuple of `length` numbers below `end`, the last changing fastest.
fn tuples(length: usize, end: i64) -> Vec<Vec<Int>> {
    let longer = |tuples: Vec<Vec<Int>>, _| {
        tuples.iter().flat_map(|t| (0..end).map(move |n| [&t[..], &[n.into()]].concat())).collect()
    };
    (0..length).fold(vec![Vec::new()], longer)
}

impl Logic<'_> {
    /// The function on natural arguments, wherever the guess is proved right.
    pub(super) fn learn(&mut self, definition: &Definition) -> Attempt<Option<Graph>> {
        let (Body::Value(body), Numeration::Base(base)) = (&definition.body, self.machine.numeration) else {
            return Ok(None);
        };
        let (base, arity) = (i64::from(base), definition.parameters.len());
        let calls_others = body.any(&mut |term| {
            matches!(term.node(), Node::Apply(name, _) if *name != definition.name && self.functions.get(name).is_some_and(|f| !matches!(f, Function::Known(..))))
        });
        if calls_others || base.checked_pow(arity as u32).is_none_or(|letters| letters > 32) {
            return Ok(None);
        }
        let mut runner = Runner { definition, body, seen: FxHashMap::default(), work: self.machine.work };
        let (letters, mut tails) = (tuples(arity, base), tuples(arity, [1, 64, 8, 4, 3, 2][arity]));
        let arguments: Vec<Var> = (0..arity).map(|_| self.fresh(Bounds::upwards(0))).collect();
        let value = self.fresh(Bounds::default());
        for _ in 0..ROUNDS {
            let Some(guess) = guess(&mut runner, base, &letters, &tails) else { break };
            let graph =
                Graph { set: self.guessed_set(&guess, &arguments, value)?, arguments: arguments.clone(), value };
            let wrong = match self.first_unproved(&graph, definition, body) {
                Ok(None) => return Ok(Some(graph)),
                Ok(Some(wrong)) => wrong,
                Err(Stop::Work | Stop::Memory) => break,
                Err(stop) => return Err(stop),
            };
            let shorter =
                |point: &Vec<Int>| point.iter().map(|n| n.floor_div(&base.into())).collect::<Option<Vec<Int>>>();
            let (known, ends) = (tails.len(), std::iter::successors(Some(wrong), shorter));
            tails.extend(ends.take_while(|point| !tails.contains(point)).collect::<Vec<_>>());
            if tails.len() == known {
                break;
            }
        }
        Ok(None)
    }

    fn guessed_set(&mut self, guess: &Guess, arguments: &[Var], value: Var) -> Attempt<Set> {
        let mut values: Vec<&Int> = guess.values.iter().flatten().collect();
        values.sort_unstable();
        values.dedup();
        let (radix, mut parts) = (self.machine.numeration.radix(), Vec::new());
        for each in values {
            let step = |&state: &usize, digits: &[u8]| {
                Some(guess.next[state][digits.iter().fold(0, |l, &d| l * radix + usize::from(d))])
            };
            let there = self.machine.reader(
                &self.tracks(arguments),
                |_| Some(0),
                step,
                |&state| guess.values[state].as_ref() == Some(each),
            )?;
            parts.push(self.such_that(&there, &Term::from(value).equals(each.clone()))?.into());
        }
        self.union(&parts)
    }

    /// Arguments at which the body need not give the graph's value, if its calls with a smaller sum do.
    fn first_unproved(&mut self, graph: &Graph, definition: &Definition, body: &Term) -> Attempt<Option<Vec<Int>>> {
        let guessed = self.function(graph, Bounds::default())?;
        let own: Vec<Term> = graph.arguments.iter().map(|&var| var.into()).collect();
        let body = body.substitute(&definition.parameters.iter().copied().zip(own.clone()).collect::<Vec<_>>());
        let body = assuming(&body, &definition.name, &guessed, &own);
        let wrong = self.such_that(&graph.set, &body.differs(graph.value))?;
        self.machine.first(&self.machine.exists(graph.value, wrong)?, &self.tracks(&graph.arguments))
    }
}

/// The term with each call of `name` on smaller arguments than `own` made a call of `guessed`.
fn assuming(term: &Term, name: &str, guessed: &Arc<str>, own: &[Term]) -> Term {
    let total = |terms: &[Term]| terms.iter().fold(Term::from(0), |sum, term| &sum + term);
    term.replace(&mut |inner| match inner.node() {
        Node::Apply(called, arguments) if **called == *name => {
            let arguments: Vec<Term> =
                arguments.iter().map(|argument| assuming(argument, name, guessed, own)).collect();
            let smaller: Cond = total(&arguments).below(total(own));
            Some(smaller.choose(Term::apply(guessed.clone(), arguments.clone()), unknown(&arguments)))
        }
        _ => None,
    })
}
