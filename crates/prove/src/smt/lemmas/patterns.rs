//! Which terms are worth trying for a bound variable. Any term would be sound.

use std::sync::Arc;

use mexlab_form::open::{INDEX, Symbol, arguments_of};
use mexlab_form::{Binary, Binder, Cond, Node, Term, Var};

use super::super::encode::{xor_of, xor_parts};
use super::Round;

/// Stands for the bound variables of the symbols inside a quantifier.
const INNER: Var = Var(INDEX.0 - 1);
/// The most solutions that are kept for one variable.
const MOST_SOLUTIONS: usize = 60;
/// How many choices are taken case by case to solve one equation.
const MOST_CASES: usize = 4;

/// A sequence is read at `factor * var + offset`.
#[derive(Clone, PartialEq)]
pub(super) struct Trigger {
    /// `None` stands for any.
    pub name: Option<Arc<str>>,
    pub factor: i64,
    pub offset: Term,
}

impl Trigger {
    /// The value of the variable at which this index is read.
    pub fn reaching(&self, index: &Term) -> Term {
        (index - &self.offset).binary(Binary::FloorDiv, self.factor)
    }
}

pub(super) struct Patterns {
    pub triggers: Vec<Trigger>,
    /// Values at which a comparison turns, each with its cost. They may use the variables before.
    pub solutions: Vec<(Term, u32)>,
}

/// One application of a quantifier.
pub(in super::super) struct Quantifier {
    pub(super) binders: Vec<Binder>,
    pub(super) guard: Cond,
    pub(super) patterns: Vec<Patterns>,
    /// Whether an instance brings in more than items.
    pub(super) is_deep: bool,
}

/// Whether two triggers read neighbours.
pub(super) fn reads_neighbours(triggers: &[Trigger]) -> bool {
    let are_neighbours = |a: &Trigger, b: &Trigger| a.factor == b.factor && (&a.offset - &b.offset).as_i64() == Some(1);
    triggers.iter().any(|a| triggers.iter().any(|b| are_neighbours(a, b)))
}

impl Round<'_, '_> {
    pub(super) fn triggers(&self, terms: &[Term], var: Var) -> Vec<Trigger> {
        let mut triggers = Vec::new();
        let mut note = |term: &Term| {
            if let (Node::Apply(name, _), Some((factor, offset))) =
                (term.node(), self.index_of(term).and_then(|i| i.line_in(var)))
            {
                triggers.extend(
                    Some(Trigger { name: Some(name.clone()), factor, offset }).filter(|t| !triggers.contains(t)),
                );
            }
            false
        };
        terms.iter().any(|term| term.any(&mut note));
        triggers
    }

    pub(super) fn quantifier(&self, binders: &[Binder], guard: &Cond, arguments: &[Term]) -> Quantifier {
        let arguments = arguments_of(arguments);
        let binders: Vec<Binder> = binders.iter().map(|binder| binder.substitute(&arguments)).collect();
        let guard = guard.substitute(&arguments);
        let is_bound = |term: &Term| binders.iter().any(|binder| term.mentions(binder.var));
        let is_deep = guard.any(&mut |term| match term.node() {
            Node::Apply(..) => self.solver.world.symbols.index_of(term).is_none() && is_bound(term),
            Node::Binary(op, ..) => !matches!(op, Binary::Min | Binary::Max) && is_bound(term),
            _ => false,
        });
        let mut sums = Vec::new();
        self.comparisons(&Cond::all(binders.iter().map(Binder::holds)), 0, &mut sums);
        self.comparisons(&guard, 2, &mut sums);
        self.solver.work.spend(2_000 * sums.iter().map(|sum| sum.size() as usize).sum::<usize>()).ok();
        let patterns = (0..binders.len()).map(|at| self.patterns(&binders[at..], &sums)).collect();
        Quantifier { binders, guard, patterns, is_deep }
    }

    /// Gathers the sums that are held against 0, also within the symbols that are applied.
    fn comparisons(&self, cond: &Cond, depth: usize, sums: &mut Vec<Term>) {
        let (mut found, mut inner) = (Vec::new(), Vec::new());
        cond.each_comparison(&mut |test| found.extend(test.compared().cloned()));
        cond.any(&mut |term| {
            if let Node::Binary(Binary::Min | Binary::Max, a, b) = term.node() {
                found.push(a - b);
            }
            inner.extend(
                Some(term.clone()).filter(|t| depth > 0 && matches!(t.node(), Node::Apply(..)) && !inner.contains(t)),
            );
            false
        });
        found.into_iter().for_each(|sum| sums.extend(Some(sum).filter(|sum| !sums.contains(sum))));
        for (symbol, arguments) in inner.iter().filter_map(|term| self.solver.world.symbols.applied(term)) {
            let (count, body) = match &*symbol {
                Symbol::Exists { binders, guard } => {
                    (binders.len(), Cond::all(binders.iter().map(Binder::holds).chain([guard.clone()])))
                }
                Symbol::Greatest { guard, item } => (1, guard & &item.equals(INNER)),
                _ => continue,
            };
            let hidden = (0..count as u32).map(|at| (Var(INDEX.0 + at), INNER.into()));
            let is_ground = |term: &Term| !term.any(&mut |part| part.as_var().is_some_and(|var| var >= INNER));
            if !arguments.iter().all(is_ground) {
                self.comparisons(
                    &body.substitute(&hidden.chain(arguments_of(arguments)).collect::<Vec<_>>()),
                    depth - 1,
                    sums,
                );
            }
        }
    }

    /// For the first of the binders.
    fn patterns(&self, binders: &[Binder], sums: &[Term]) -> Patterns {
        let (binder, var) = (&binders[0], binders[0].var);
        let is_known = |term: &Term| !term.mentions(INNER) && binders.iter().all(|later| !term.mentions(later.var));
        let mut triggers = self.triggers(sums, var);
        triggers.retain(|trigger| is_known(&trigger.offset));
        let is_length = |term: &Term| {
            term.as_var()
                .and_then(|var| self.solver.world.symbols.name_of(var))
                .is_some_and(|name| name.starts_with("len("))
        };
        if triggers.is_empty()
            && binder.high.as_ref().is_some_and(|high| high.linear().terms().iter().any(|(a, _)| is_length(a)))
        {
            triggers.push(Trigger { name: None, factor: 1, offset: 0.into() });
        }
        let mut solutions: Vec<(Term, u32)> = Vec::new();
        for (target, cost) in [(0, 0), (1, 1), (-1, 1)] {
            let mut found = Vec::new();
            // The bounds come first among the sums, and are the least telling.
            sums.iter().rev().for_each(|sum| solve(binder, sum, &target.into(), MOST_CASES, &mut found));
            for solution in found.into_iter().filter(is_known) {
                if solutions.len() < MOST_SOLUTIONS && solutions.iter().all(|(known, _)| *known != solution) {
                    solutions.push((solution, cost));
                }
            }
        }
        for end in [&binder.low].into_iter().chain(&binder.high) {
            solutions.extend(Some((end.clone(), 0)).filter(|end| !solutions.contains(end)));
        }
        Patterns { triggers, solutions }
    }
}

/// Adds values of the binder's variable at which the term may equal the target.
fn solve(binder: &Binder, term: &Term, target: &Term, cases: usize, found: &mut Vec<Term>) {
    let var = binder.var;
    let varying =
        |parts: Vec<Term>| -> (Vec<Term>, Vec<Term>) { parts.into_iter().partition(|part| part.mentions(var)) };
    match term.node() {
        _ if !term.mentions(var) => {}
        Node::Var(_) => found.push(target.clone()),
        Node::Sum(sum)
            if let [(atom, factor)] =
                sum.terms().iter().filter(|(atom, _)| atom.mentions(var)).collect::<Vec<_>>()[..] =>
        {
            let target = (&(target - term) + atom.scaled(factor)).binary(Binary::FloorDiv, factor.clone());
            solve(binder, atom, &target, cases, found);
        }
        Node::Binary(Binary::BitXor, ..)
            if let (own, others) = varying(xor_parts(term))
                && own.len() == 1 =>
        {
            let target = xor_of(xor_parts(&xor_of(others.into_iter().chain([target.clone()]))));
            solve(binder, &own[0], &target, cases, found);
        }
        Node::Binary(op @ (Binary::Mod | Binary::FloorDiv), n, by) if !by.mentions(var) => {
            let residue = if *op == Binary::Mod { target.clone() } else { 0.into() };
            solve(binder, n, &if *op == Binary::Mod { target.clone() } else { target * by }, cases, found);
            if let (Some((sign @ (1 | -1), rest)), Some((low, high))) = (n.line_in(var), binder.range()) {
                let class = &(&residue - &rest) * sign;
                found.push(class.binary(Binary::Mod, by));
                found.extend([
                    low + (&class - low).binary(Binary::Mod, by),
                    high - (high - &class).binary(Binary::Mod, by),
                ]);
            }
        }
        _ if cases == 0 => {}
        _ => {
            let mut choice = None;
            term.any(&mut |part| {
                choice = part.as_choice().filter(|_| part.mentions(var)).map(|(_, a, b)| (part.clone(), [a, b]));
                choice.is_some()
            });
            for (part, value) in choice.iter().flat_map(|(part, values)| values.iter().map(move |value| (part, value)))
            {
                solve(binder, &term.replace(&mut |own| (own == part).then(|| value.clone())), target, cases - 1, found);
            }
        }
    }
}
