//! The induction in words, so that a person can check it.

use std::cell::RefCell;

use mexlab_form::open::{Context, INDEX, Operation, Shape, Symbol, Yield, arguments_of};
use mexlab_form::{Binder, Cond, Node, Term, Var};
use mexlab_model::Play;

use super::Ground;
use super::assertion::Kind;
use super::board::Board;
use super::facts::Fact;
use super::step::{Induction, Strategy};
use crate::smt::{xor_of, xor_parts};
use crate::work::Attempt;

/// A formula for a change is given only up to this length, if the change is also known to be small.
const LONGEST_CHANGE: usize = 70;
/// A longer property of an index comes from a quantifier over moves, and tells a reader nothing.
const LONGEST_PROPERTY: usize = 160;
const MOST_CHANGE: i64 = 2;
const LETTERS: &str = "ABCDEFGH";

/// Puts terms as Python, with a letter for each fold of the summary.
struct Printer<'a> {
    board: &'a Board<'a>,
    /// Each term of the summary, with its letter and its source.
    summary: Vec<(Term, String, String)>,
    witnesses: &'a [(Var, Cond)],
    /// The witnesses that were printed.
    mentioned: RefCell<Vec<Var>>,
}

fn listed(items: &[String], last: &str) -> String {
    match items {
        [earlier @ .., one] if !earlier.is_empty() => format!("{} {last} {one}", earlier.join(", ")),
        _ => items.concat(),
    }
}

impl Printer<'_> {
    /// The text for a variable or an application.
    fn leaf(&self, term: &Term) -> Option<String> {
        let symbols = &self.board.world.symbols;
        if let Some((_, letter, _)) = self.summary.iter().find(|(own, ..)| own == term) {
            return Some(letter.clone());
        }
        let (name, arguments) = match term.node() {
            Node::Var(var) if self.witnesses.iter().any(|(own, _)| own == var) => {
                let mut mentioned = self.mentioned.borrow_mut();
                let at = mentioned.iter().position(|own| own == var).unwrap_or(mentioned.len());
                if at == mentioned.len() {
                    mentioned.push(*var);
                }
                return Some(if at == 0 { "w".into() } else { format!("w{}", at + 1) });
            }
            Node::Var(var) => return Some(symbols.name_of(*var).unwrap_or("turn".into())),
            Node::Apply(name, arguments) => (name, arguments),
            _ => return None,
        };
        let inner = |count: usize| {
            let vars = (0..count as u32).map(|at| (Var(INDEX.0 + at), symbols.fresh())).collect::<Vec<_>>();
            vars.iter().zip(["j", "k", "m"].iter().cycle()).for_each(|((_, var), name)| symbols.name(*var, name));
            [arguments_of(arguments), vars.into_iter().map(|(bound, var)| (bound, var.into())).collect()].concat()
        };
        let clause = |var: Var, start: &Term, stop: &Term, own: &[(Var, Term)]| {
            let start = if start.as_i64() == Some(0) { String::new() } else { format!("{}, ", self.term(start)) };
            format!("for {} in range({start}{})", self.term(&Term::from(var).substitute(own)), self.term(stop))
        };
        let over = |item: &Term, guard: &Cond| {
            let own = inner(1);
            let test =
                if guard.is_true() { String::new() } else { format!(" if {}", self.cond(&guard.substitute(&own))) };
            format!("{} {}{test}", self.term(&item.substitute(&own)), clause(INDEX, &arguments[0], &arguments[1], &own))
        };
        Some(match &*symbols.get(name)? {
            Symbol::Item { .. } => format!("{name}[{}]", self.term(arguments.last()?)),
            Symbol::Fold { operation: Operation::Sum, item } => format!("sum({})", over(item, &true.into())),
            Symbol::Fold { operation: Operation::Xor, item } => format!("xor({})", over(item, &true.into())),
            Symbol::Greatest { guard, item } => format!("max({})", over(item, guard)),
            Symbol::Place { guard, key } => format!("argsort({})[{}]", over(key, guard), self.term(&arguments[3])),
            Symbol::Exists { binders, guard } => {
                let own = inner(binders.len());
                let each = |binder: &Binder| {
                    let range = binder.substitute(&own);
                    Some(clause(binder.var, &range.low, &(range.high.as_ref()? + 1), &own))
                };
                format!(
                    "any({} {})",
                    self.cond(&guard.substitute(&own)),
                    binders.iter().map(each).collect::<Option<Vec<_>>>()?.join(" ")
                )
            }
        })
    }

    fn with_leaves(
        &self,
        show: impl FnOnce(&mut dyn FnMut(&Term) -> Option<Term>, &RefCell<Vec<String>>) -> String,
    ) -> String {
        let names = RefCell::new(Vec::new());
        let mut numbered = |term: &Term| {
            let (text, mut names) = (self.leaf(term)?, names.borrow_mut());
            let at = names.iter().position(|own| *own == text).unwrap_or(names.len());
            if at == names.len() {
                names.push(text);
            }
            Some(Var(at as u32).into())
        };
        let mut text = show(&mut numbered, &names);
        let game = self.board.game;
        // Letters were read as their code points.
        let texts = game.names.iter().zip(&game.shapes).filter(|(_, shape)| **shape == Shape::Text);
        let codes = texts.filter_map(|(name, _)| self.board.world.item_values.get(name.as_str())).flatten();
        for letter in codes.filter_map(|bounds| char::from_u32(bounds.low.as_ref()?.to_i64()? as u32)) {
            for sign in ["==", "!="] {
                text = text.replace(&format!("] {sign} {}", letter as u32), &format!("] {sign} {letter:?}"));
            }
        }
        text
    }

    fn term(&self, term: &Term) -> String {
        self.with_leaves(|numbered, names| term.replace(numbered).show(&names.borrow()))
    }

    fn cond(&self, cond: &Cond) -> String {
        self.with_leaves(|numbered, names| cond.replace(numbered).show(&names.borrow()))
    }

    fn change(&self, context: &Context, letter: &str, before: &Term, after: &Term) -> String {
        let formula = self.term(&xor_of(xor_parts(after)));
        let may_be = |step: &i64| !context.is_certain(&(after - before).differs(*step));
        let is_small = || context.is_certain(&(after - before).unary(mexlab_form::Unary::Abs).at_most(MOST_CHANGE));
        if context.is_certain(&after.equals(before)) {
            format!("{letter} stays")
        } else if formula.len() > LONGEST_CHANGE && is_small() {
            let steps: Vec<String> = (-MOST_CHANGE..=MOST_CHANGE).filter(may_be).map(|step| step.to_string()).collect();
            format!("{letter} changes by {}", listed(&steps, "or"))
        } else {
            format!("{letter} becomes {formula}")
        }
    }

    fn effect(&self, induction: &Induction, family: &Yield) -> Attempt<String> {
        let (board, mut changes) = (self.board, Vec::new());
        board.world.read(&family.holds(), |context| {
            let [component] = &family.components[..] else { return Ok(()) };
            let after = induction.hint.read(context, &board.game.names, component)?.folds;
            let before = board
                .world
                .read(&true.into(), |base| induction.hint.read(base, &board.game.names, &board.position))?
                .folds;
            for (term, letter, source) in &self.summary {
                let same = |folds: &[(String, Term)]| {
                    folds.iter().filter(|(own, _)| own == source).map(|(_, term)| term.clone()).collect::<Vec<_>>()
                };
                let (old, new) = (same(&before), same(&after));
                let at = old.iter().position(|own| own == term).filter(|_| old.len() == new.len());
                changes.extend(at.map(|at| self.change(context, letter, term, &new[at])));
            }
            for (old, new) in board.position.iter().zip(component) {
                if let (mexlab_form::open::Part::Number(old), mexlab_form::open::Part::Number(new)) = (old, new) {
                    changes.extend((old != new).then(|| format!("{} becomes {}", self.term(old), self.term(new))));
                }
            }
            Attempt::Ok(())
        })?;
        let effect = if changes.is_empty() {
            "the values of the positions that it leaves are taken".into()
        } else {
            listed(&changes, "and")
        };
        Ok(format!("After the move on line {}, `{}`, {effect}.", family.line, family.source))
    }

    fn strategy(&self, strategy: &Strategy) -> String {
        let mut moves: Vec<String> = Vec::new();
        for (at, family) in self.board.moves.families.iter().enumerate() {
            let choices = strategy.choices.iter().filter(|(own, _)| *own == at).map(|(_, values)| {
                let each = family
                    .binders
                    .iter()
                    .zip(values)
                    .map(|(binder, value)| format!("{} = {}", self.term(&binder.var.into()), self.term(value)));
                format!("line {} with {}", family.line, listed(&each.collect::<Vec<_>>(), "and"))
            });
            let plain = family.binders.is_empty().then(|| format!("line {}", family.line));
            choices.chain(plain).for_each(|text| moves.extend(Some(text).filter(|text| !moves.contains(text))));
        }
        let mut sentences =
            Vec::from_iter((!moves.is_empty()).then(|| format!("It is among these: {}.", moves.join("; "))));
        for at in 0..LETTERS.len() {
            let Some(var) = self.mentioned.borrow().get(at).copied() else { break };
            if let Some((_, property)) = self.witnesses.iter().find(|(own, _)| *own == var) {
                let name = self.term(&var.into());
                sentences.push(match self.cond(property) {
                    text if text.len() <= LONGEST_PROPERTY => format!("Here {name} is an index at which {text}."),
                    _ => format!("Here {name} is an index that the analysis of a later move gives."),
                });
            }
        }
        if !self.mentioned.borrow().is_empty() {
            sentences.push("Wherever such an index is needed, the summary shows that there is one.".into());
        }
        sentences.join(" ")
    }
}

fn facts_in_words(facts: &[Fact], names: &[String]) -> String {
    listed(&facts.iter().map(|fact| fact.python(names)).collect::<Vec<_>>(), "and")
}

impl Ground<'_> {
    pub(super) fn why_play_ends(&self) -> String {
        let measures: Vec<String> = self.descent.iter().map(|own| own.words(&self.board.game.names)).collect();
        format!(
            "Play ends: each move lowers {}, and that cannot go on for ever.",
            measures.join(", or else keeps that and lowers ")
        )
    }

    pub(super) fn argument(&self, induction: &Induction, strategy: &Strategy, goal: &str) -> Attempt<Vec<String>> {
        let (board, names, hint) = (&self.board, &self.board.game.names, &induction.hint.name);
        let reading = board.world.read(&true.into(), |context| induction.hint.read(context, names, &board.position))?;
        let mut printer =
            Printer { board, summary: Vec::new(), witnesses: &strategy.witnesses, mentioned: RefCell::default() };
        let mut definitions = Vec::new();
        for (source, term) in reading.folds {
            let is_fold = term.any(&mut |part| {
                board.world.symbols.applied(part).is_some() && board.world.symbols.index_of(part).is_none()
            });
            // A fold with a correction gets a letter of its own, since each move's formula repeats it.
            term.any(&mut |part| {
                let is_inner = *part != term
                    && board.world.symbols.applied(part).is_some_and(|(own, _)| matches!(*own, Symbol::Fold { .. }));
                let is_new = printer.summary.iter().all(|(own, ..)| own != part);
                if let Some(letter) = LETTERS.chars().nth(printer.summary.len()).filter(|_| is_inner && is_new) {
                    definitions.push(format!("{letter} = {}", printer.term(part)));
                    printer.summary.push((part.clone(), letter.to_string(), String::new()));
                }
                false
            });
            let is_new = printer.summary.iter().all(|(own, ..)| *own != term);
            if let Some(letter) = LETTERS.chars().nth(printer.summary.len()).filter(|_| is_fold && is_new) {
                let meaning = Some(source.clone())
                    .filter(|_| goal == "the claim" && hint == goal)
                    .unwrap_or_else(|| printer.term(&term));
                definitions.push(format!("{letter} = {meaning}"));
                printer.summary.push((term, letter.to_string(), source));
            }
        }
        let mut steps = Vec::from_iter(
            (!definitions.is_empty()).then(|| format!("The summary of a position is {}.", listed(&definitions, "and"))),
        );
        if !self.facts.is_empty() {
            steps.push(format!("Every row has {}, and every move keeps that.", facts_in_words(&self.facts, names)));
        }
        steps.push(self.why_play_ends());
        for family in &board.moves.families {
            steps.extend(Some(printer.effect(induction, family)?).filter(|step| !steps.contains(step)));
        }
        let region = &induction.region;
        let conditions = region
            .facts
            .iter()
            .map(|fact| fact.python(names))
            .chain(region.needs_move.then(|| "there is a move".into()));
        let mut source = hint.as_str();
        if let conditions @ [_, ..] = &conditions.collect::<Vec<_>>()[..] {
            let elsewhere = if region.detour == 0 {
                "any other position has no move"
            } else {
                "any other position is worked out from its own moves"
            };
            steps.push(format!("Values are taken from {hint} where {}, and {elsewhere}.", listed(conditions, "and")));
            source = if hint == goal { source } else { "that law" };
        }
        let (what, bound, reached) = match (induction.kind, board.moves.play) {
            (Kind::Grundy, _) => {
                ("Grundy values", "no move keeps the value", "For each smaller value v, some move reaches it.")
            }
            (Kind::Score, _) => {
                ("scores", "no move has gain - score(next) above the score", "Some move has just that much.")
            }
            (_, Play::Normal) if board.moves.ending.is_none() => {
                ("outcomes", "no move leads from a loss to a loss", "From a win, some move leads to a loss.")
            }
            _ => ("outcomes", "no move does better than the outcome", "Unless play is over, some move does as well."),
        };
        steps.push(format!(
            "With the {what} that {source} gives, linear arithmetic on these changes shows that {bound}."
        ));
        steps.push(format!("{reached} {}", printer.strategy(strategy)).trim_end().to_owned());
        let follows = if hint == goal { "holds" } else { "follows from them" };
        steps.push(format!("By induction these are the true {what}, and {goal} {follows} on every row."));
        Ok(steps)
    }
}
