//! Clauses over bounds on sums of integers, decided by learning from conflicts, with branch and bound.

use std::collections::BTreeMap;
use std::ops::Not;

use rustc_hash::FxHashMap;

use super::branching::fractional;
use super::rational::{fits, gcd};
use super::simplex::{Simplex, Sum};
use crate::work::{Attempt, Stop, Work};

/// Branching need not end where unknowns have no bounds, so a search pauses after this many.
const BRANCHES_AT_ONCE: usize = 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Answer {
    Contradiction,
    Solution,
    /// Every clause holds, but some unknowns are at fractions. Another search goes on from there.
    Fractions,
}

/// Twice a variable, and 1 more for its negation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Literal(u32);

impl Literal {
    pub const TRUE: Literal = Literal(0);

    fn variable(self) -> usize {
        self.0 as usize / 2
    }
}

impl Not for Literal {
    type Output = Literal;
    fn not(self) -> Literal {
        Literal(self.0 ^ 1)
    }
}

/// Bits that the caller puts on clauses, to learn which of them a contradiction rests on.
pub(super) type Marks = u128;

struct Clause {
    /// The first two are watched.
    literals: Vec<Literal>,
    marks: Marks,
}

#[derive(Clone, Copy, Default)]
struct Variable {
    /// Its value, or the last that it had.
    truth: bool,
    is_set: bool,
    level: usize,
    reason: Option<usize>,
    /// Of what it follows from, at level 0.
    marks: Marks,
    /// It says that this column is at most this number.
    bound: Option<(usize, i128)>,
}

#[derive(Default)]
pub(super) struct Sat {
    variables: Vec<Variable>,
    clauses: Vec<Clause>,
    watches: Vec<Vec<usize>>,
    trail: Vec<Literal>,
    propagated: usize,
    /// Where each decision stands in the trail, and the simplex's mark there.
    levels: Vec<(usize, usize)>,
    /// Decisions go in this order, and all before `next` are set.
    order: Vec<usize>,
    next: usize,
    branches: usize,
    simplex: Simplex,
    columns: FxHashMap<Sum, usize>,
    bounds: BTreeMap<(usize, i128), Literal>,
    /// Set once the clauses contradict each other.
    pub contradiction: Option<Marks>,
}

impl Sat {
    pub fn new() -> Sat {
        let mut sat = Sat::default();
        let truth = sat.variable();
        sat.add(&[truth], 0);
        sat
    }

    pub fn variable(&mut self) -> Literal {
        self.order.push(self.variables.len());
        self.variables.push(Variable::default());
        self.watches.extend([Vec::new(), Vec::new()]);
        Literal(2 * (self.variables.len() as u32 - 1))
    }

    pub fn unknown(&mut self) -> usize {
        self.simplex.unknown()
    }

    /// In the solution that was found last.
    pub fn number(&self, column: usize) -> i128 {
        self.simplex.columns[column].value.floor()
    }

    pub fn value(&self, literal: Literal) -> Option<bool> {
        let variable = &self.variables[literal.variable()];
        variable.is_set.then_some(variable.truth == (literal.0 & 1 == 0))
    }

    /// That a sum of unknowns is at most `bound`.
    pub fn at_most(&mut self, sum: &Sum, bound: i128) -> Attempt<Literal> {
        fits(sum.iter().map(|entry| entry.1).chain([bound]).all(|n| n.unsigned_abs() < 1 << 126).then_some(()))?;
        let Some(&(first, lead)) = sum.first() else {
            return Ok(if bound < 0 { !Literal::TRUE } else { Literal::TRUE });
        };
        if lead < 0 {
            return Ok(!self.at_most(&sum.iter().map(|&(column, factor)| (column, -factor)).collect(), -bound - 1)?);
        }
        let divisor = sum.iter().fold(0, |divisor, entry| gcd(divisor, entry.1));
        let sum: Sum = sum.iter().map(|&(column, factor)| (column, factor / divisor)).collect();
        let column = match self.columns.get(&sum) {
            _ if sum.len() == 1 => first,
            Some(&column) => column,
            None => {
                let column = self.simplex.define(sum.clone())?;
                self.columns.insert(sum, column);
                column
            }
        };
        let key = (column, bound.div_euclid(divisor));
        if let Some(&literal) = self.bounds.get(&key) {
            return Ok(literal);
        }
        let literal = self.variable();
        self.variables[literal.variable()].bound = Some(key);
        if self.levels.is_empty() {
            let below = self.bounds.range((column, i128::MIN)..key).next_back().map(|(_, &other)| [!other, literal]);
            let above = self.bounds.range(key..(column, i128::MAX)).next().map(|(_, &other)| [!literal, other]);
            below.into_iter().chain(above).for_each(|clause| self.add(&clause, 0));
        }
        self.bounds.insert(key, literal);
        Ok(literal)
    }

    pub fn add(&mut self, literals: &[Literal], mut marks: Marks) {
        self.back_to(0);
        let mut open = Vec::new();
        for &literal in literals {
            match self.value(literal) {
                Some(true) => return,
                Some(false) => marks |= self.variables[literal.variable()].marks,
                None if open.contains(&!literal) => return,
                None if open.contains(&literal) => {}
                None => open.push(literal),
            }
        }
        match open[..] {
            [] => self.contradiction = self.contradiction.or(Some(marks)),
            [only] => self.set(only, None, marks),
            _ => drop(self.watch(open, marks)),
        }
    }

    fn watch(&mut self, literals: Vec<Literal>, marks: Marks) -> usize {
        literals[..2].iter().for_each(|literal| self.watches[literal.0 as usize].push(self.clauses.len()));
        self.clauses.push(Clause { literals, marks });
        self.clauses.len() - 1
    }

    fn set(&mut self, literal: Literal, reason: Option<usize>, mut marks: Marks) {
        let level = self.levels.len();
        if let (0, Some(Clause { literals, marks: own })) = (level, reason.map(|at| &self.clauses[at])) {
            marks = literals[1..].iter().fold(*own, |marks, other| marks | self.variables[other.variable()].marks);
        }
        let variable = &mut self.variables[literal.variable()];
        *variable = Variable { truth: literal.0 & 1 == 0, is_set: true, level, reason, marks, bound: variable.bound };
        self.trail.push(literal);
    }

    pub fn back_to(&mut self, level: usize) {
        let Some(&(length, mark)) = self.levels.get(level) else { return };
        self.trail.drain(length..).for_each(|literal| self.variables[literal.variable()].is_set = false);
        self.simplex.undo(mark);
        self.levels.truncate(level);
        (self.propagated, self.next) = (length, 0);
    }

    /// Gives a clause whose literals are all false, if there comes to be one.
    fn propagate(&mut self, work: &Work) -> Attempt<Option<Clause>> {
        let denial =
            |conflict: Vec<Literal>| Clause { literals: conflict.into_iter().map(Not::not).collect(), marks: 0 };
        while let Some(&literal) = self.trail.get(self.propagated) {
            self.propagated += 1;
            if let Variable { bound: Some((column, bound)), truth, .. } = self.variables[literal.variable()]
                && let Some(conflict) = self.simplex.bound(column, truth, bound + i128::from(!truth), literal)?
            {
                return Ok(Some(denial(conflict)));
            }
            let (failed, mut conflict) = (!literal, None);
            let mut watchers = std::mem::take(&mut self.watches[failed.0 as usize]);
            work.spend(60 + 15 * watchers.len())?;
            watchers.retain(|&at| {
                if self.clauses[at].literals[0] == failed {
                    self.clauses[at].literals.swap(0, 1);
                }
                let Clause { literals, marks } = &self.clauses[at];
                let first = literals[0];
                if conflict.is_some() || self.value(first) == Some(true) {
                    return true;
                }
                if let Some(other) = (2..literals.len()).find(|&other| self.value(literals[other]) != Some(false)) {
                    self.watches[literals[other].0 as usize].push(at);
                    self.clauses[at].literals.swap(1, other);
                    return false;
                }
                match self.value(first) {
                    Some(_) => conflict = Some(Clause { literals: literals.clone(), marks: *marks }),
                    None => self.set(first, Some(at), 0),
                }
                true
            });
            self.watches[failed.0 as usize] = watchers;
            if conflict.is_some() {
                return Ok(conflict);
            }
        }
        Ok(self.simplex.settle(work)?.map(denial))
    }

    /// Resolves a false clause back to the first unique implication point, and jumps to where that is forced.
    fn learn(&mut self, Clause { mut literals, mut marks }: Clause) {
        let level = literals.iter().map(|literal| self.variables[literal.variable()].level).max().unwrap_or(0);
        self.back_to(level);
        let (mut seen, mut learnt, mut open) = (vec![false; self.variables.len()], Vec::new(), 0);
        let mut trail = self.trail.iter().rev();
        let point = loop {
            for literal in literals {
                let variable = &self.variables[literal.variable()];
                match variable.level {
                    _ if std::mem::replace(&mut seen[literal.variable()], true) => {}
                    0 => marks |= variable.marks,
                    own if own == level => open += 1,
                    _ => learnt.push(literal),
                }
            }
            if level == 0 {
                self.contradiction = Some(marks);
                return;
            }
            let &last = trail.find(|literal| seen[literal.variable()]).expect("an open literal is on the trail");
            open -= 1;
            let Some(reason) = self.variables[last.variable()].reason.filter(|_| open > 0) else { break !last };
            (literals, marks) = (self.clauses[reason].literals[1..].to_vec(), marks | self.clauses[reason].marks);
        };
        learnt.sort_by_key(|literal| std::cmp::Reverse(self.variables[literal.variable()].level));
        self.back_to(learnt.first().map_or(0, |literal| self.variables[literal.variable()].level));
        learnt.insert(0, point);
        let reason = (learnt.len() > 1).then(|| self.watch(learnt, marks));
        self.set(point, reason, marks);
        let (mut involved, others): (Vec<usize>, Vec<usize>) = self.order.iter().partition(|&&variable| seen[variable]);
        involved.extend(others);
        self.order = involved;
    }

    /// Whether the clauses have a solution in integers.
    pub fn solve(&mut self, work: &Work) -> Attempt<Answer> {
        let pause = self.branches + BRANCHES_AT_ONCE;
        while self.contradiction.is_none() {
            if let Some(conflict) = self.propagate(work)? {
                work.spend(2_000 + 8 * self.variables.len())?;
                self.learn(conflict);
                continue;
            }
            while self.order.get(self.next).is_some_and(|&variable| self.variables[variable].is_set) {
                self.next += 1;
            }
            let decision = if let Some(&at) = self.order.get(self.next) {
                let Variable { bound, truth, .. } = self.variables[at];
                let truth = bound.map_or(truth, |(column, bound)| !self.simplex.columns[column].value.is_above(bound));
                Literal(2 * at as u32 + u32::from(!truth))
            } else if let Some(sum) = fractional(&self.simplex, self.branches) {
                if self.branches == pause {
                    return Ok(Answer::Fractions);
                }
                work.spend(800 * self.simplex.columns.len())?;
                self.branches += 1;
                let value = self.simplex.value_of(&sum)?;
                let below = self.at_most(&sum, value.floor())?;
                if self.value(below).is_some() {
                    return Stop::because("the search for integers does not end");
                }
                if value.is_positive() { below } else { !below }
            } else {
                return Ok(Answer::Solution);
            };
            self.levels.push((self.trail.len(), self.simplex.mark()));
            self.set(decision, None, 0);
        }
        Ok(Answer::Contradiction)
    }
}
