//! The functions that stand in terms for items, quantifiers, folds and sorting. Equal ones share a name.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Context;
use crate::claim::variables;
use crate::{Binary, Binder, Cond, Node, Term, Var};

/// The variable that a fold runs over, and the first that a quantifier binds. Only symbols use it.
pub const INDEX: Var = Var(1 << 27);
/// A symbol reads its argument `i` from the variable `FIRST_PARAMETER + i`.
const FIRST_PARAMETER: u32 = 1 << 28;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operation {
    Sum,
    Xor,
}

impl Operation {
    pub fn join(self, a: &Term, b: &Term) -> Term {
        if self == Operation::Sum { a + b } else { a.binary(Binary::BitXor, b) }
    }

    /// What gives `a` when joined with `b`.
    pub fn without(self, a: &Term, b: &Term) -> Term {
        if self == Operation::Sum { a - b } else { a.binary(Binary::BitXor, b) }
    }

    /// The item joined with itself, for a count that is not negative.
    pub fn repeated(self, item: &Term, count: &Term) -> Term {
        if self == Operation::Sum { item * count } else { count.binary(Binary::Mod, 2).equals(1).choose(item, 0) }
    }
}

/// The first two arguments of `Fold`, `Greatest` and `Place` are a range `start..stop` for [`INDEX`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Symbol {
    /// The item of an unknown sequence at the index in the last argument. A character is its code point.
    Item { length: Option<Term> },
    /// 1 if some choice of the bound variables passes the guard, and otherwise 0.
    Exists { binders: Vec<Binder>, guard: Cond },
    /// 0 for an empty range.
    Fold { operation: Operation, item: Term },
    /// The greatest item that passes the guard, or 0 if none does.
    Greatest { guard: Cond, item: Term },
    /// Of the indices that pass the guard, ordered by key and then by index, the one at the rank in the fourth
    /// argument, or 0 if there is none. Wherever the fifth is not 0, the third is the number of those indices.
    Place { guard: Cond, key: Term },
}

pub(super) fn parameter(at: usize) -> Var {
    Var(FIRST_PARAMETER + at as u32)
}

/// What turns a symbol's own terms into those of one application.
pub fn arguments_of(arguments: &[Term]) -> Vec<(Var, Term)> {
    arguments.iter().enumerate().map(|(at, argument)| (parameter(at), argument.clone())).collect()
}

/// A symbol between its name and its number of arguments.
type Defined = (Arc<str>, Rc<Symbol>, usize);

#[derive(Default)]
pub struct Symbols {
    by_name: RefCell<FxHashMap<Arc<str>, Rc<Symbol>>>,
    /// Oldest first.
    pub(super) defined: RefCell<Vec<Defined>>,
    pub(crate) next_var: Cell<u32>,
    /// What the source calls a variable.
    names: RefCell<FxHashMap<Var, String>>,
}

impl Symbols {
    pub fn fresh(&self) -> Var {
        Var(self.next_var.replace(self.next_var.get() + 1))
    }

    /// `None` for a function of which nothing is known.
    pub fn get(&self, name: &str) -> Option<Rc<Symbol>> {
        self.by_name.borrow().get(name).cloned()
    }

    /// The symbol that the term applies, and its arguments.
    pub fn applied<'t>(&self, term: &'t Term) -> Option<(Rc<Symbol>, &'t [Term])> {
        let Node::Apply(name, arguments) = term.node() else { return None };
        Some((self.get(name)?, arguments))
    }

    /// The index, if the term is an item of an unknown sequence.
    pub fn index_of<'t>(&self, term: &'t Term) -> Option<&'t Term> {
        self.applied(term).filter(|(symbol, _)| matches!(**symbol, Symbol::Item { .. }))?.1.last()
    }

    pub fn name_of(&self, var: Var) -> Option<String> {
        self.names.borrow().get(&var).cloned()
    }

    /// The first name stays.
    pub fn name(&self, var: Var, name: &str) {
        self.names.borrow_mut().entry(var).or_insert_with(|| name.to_owned());
    }

    pub(crate) fn declare(&self, name: &str, length: Option<Term>) -> Arc<str> {
        self.by_name.borrow_mut().insert(name.into(), Rc::new(Symbol::Item { length }));
        name.into()
    }

    pub(super) fn apply(&self, symbol: Symbol, arguments: Vec<Term>) -> Term {
        let mut defined = self.defined.borrow_mut();
        let known = defined.iter().find(|(_, known, count)| *count == arguments.len() && **known == symbol);
        let name = known.map(|(name, ..)| name.clone()).unwrap_or_else(|| {
            let (name, symbol): (Arc<str>, _) = (format!("#{}", defined.len()).into(), Rc::new(symbol));
            self.by_name.borrow_mut().insert(name.clone(), symbol.clone());
            defined.push((name.clone(), symbol, arguments.len()));
            name
        });
        Term::apply(name, arguments)
    }

    /// Whether some choice of the bound variables passes the guard. Each binder must be a plain range.
    pub fn exists(&self, binders: &[Binder], guard: &Cond) -> Cond {
        debug_assert!(binders.iter().all(|binder| binder.range().is_some()));
        match binders {
            _ if binders.is_empty() || guard.is_false() => return guard.clone(),
            [outer @ .., last] if !guard.mentions(last.var) => {
                let is_entered = last.high.as_ref().map_or(true.into(), |high| last.low.at_most(high));
                return self.exists(outer, &(guard & &is_entered));
            }
            _ => {}
        }
        let mut free = variables(|note| guard.any(note) || binders.iter().any(|binder| binder.any(note)));
        free.retain(|&var| binders.iter().all(|binder| binder.var != var));
        let bound = |at: usize| Var(INDEX.0 + at as u32);
        let renaming = free.iter().enumerate().map(|(at, &var)| (var, parameter(at).into()));
        let renaming: Vec<(Var, Term)> =
            renaming.chain(binders.iter().enumerate().map(|(at, binder)| (binder.var, bound(at).into()))).collect();
        let binders = binders.iter().enumerate().map(|(at, b)| Binder { var: bound(at), ..b.substitute(&renaming) });
        let symbol = Symbol::Exists { binders: binders.collect(), guard: guard.substitute(&renaming) };
        self.apply(symbol, free.into_iter().map(Term::from).collect()).differs(0)
    }

    /// Applies a symbol whose guard and item run over `var`, after the `leading` arguments.
    fn over(&self, run: &Stretch, mut leading: Vec<Term>, make: fn(Cond, Term) -> Symbol) -> Term {
        let mut renaming = vec![(run.var, INDEX.into())];
        for var in variables(|note| run.guard.any(note) || run.item.any(note)).into_iter().filter(|&v| v != run.var) {
            renaming.push((var, parameter(leading.len()).into()));
            leading.push(var.into());
        }
        self.apply(make(run.guard.substitute(&renaming), run.item.substitute(&renaming)), leading)
    }

    /// The index of the item at `rank` among the `count` that pass the guard, once they are in ascending order.
    /// The count need be right only where `given` holds.
    pub(crate) fn place(&self, run: &Stretch, count: &Term, rank: &Term, given: &Cond) -> Term {
        let is_plain = run.guard.is_true() && *count == &run.stop - &run.start;
        let is_counted = if is_plain { 1.into() } else { given.indicator() };
        let leading = vec![run.start.clone(), run.stop.clone(), count.clone(), rank.clone(), is_counted];
        self.over(run, leading, |guard, key| Symbol::Place { guard, key })
    }
}

/// An item for each value of `var` in `start..stop` that passes the guard.
#[derive(Clone)]
pub(crate) struct Stretch {
    pub var: Var,
    pub start: Term,
    pub stop: Term,
    pub guard: Cond,
    pub item: Term,
}

impl Stretch {
    pub fn of(binder: &Binder, guard: Cond, item: Term) -> Option<Stretch> {
        let (low, high) = binder.range()?;
        Some(Stretch { var: binder.var, start: low.clone(), stop: high + 1, guard, item })
    }

    pub fn binder(&self) -> Binder {
        Binder { var: self.var, low: self.start.clone(), high: Some(&self.stop - 1), proceeds: true.into() }
    }
}

impl Context<'_> {
    /// The same items in some other order, taken from where they stood before they were sorted or filtered.
    pub(crate) fn unsorted(&self, run: Stretch) -> Stretch {
        let mut found = None;
        let mut note = |term: &Term| {
            let is_place = self.symbols.applied(term).is_some_and(|(s, _)| matches!(*s, Symbol::Place { .. }));
            is_place && term.mentions(run.var) && found.replace(term.clone()).is_none()
        };
        let _ = run.guard.any(&mut note) || run.item.any(&mut note);
        let source = || {
            let place = found?;
            let (symbol, arguments) = self.symbols.applied(&place)?;
            let (Symbol::Place { guard, .. }, [start, stop, count, rank, others @ ..]) = (&*symbol, arguments) else {
                return None;
            };
            let (sign @ (1 | -1), rest) = rank.line_in(run.var)? else { return None };
            let ends = [&run.start, &(&run.stop - 1)].map(|end| &rest + end * sign);
            let (first, last) = if sign == 1 { (&ends[0], &ends[1]) } else { (&ends[1], &ends[0]) };
            let var = self.symbols.fresh();
            let mut change = |term: &Term| (*term == place).then(|| var.into());
            let (own_guard, item) = (run.guard.replace(&mut change), run.item.replace(&mut change));
            let stays = [start, stop, count, &item].into_iter().chain(others).all(|term| !term.mentions(run.var));
            (stays && !own_guard.mentions(run.var)).then_some(())?;
            self.is_certain(&(&first.equals(0) & &last.equals(count - 1))).then_some(())?;
            let passes = guard.substitute(&[arguments_of(arguments), vec![(INDEX, var.into())]].concat());
            Some(self.unsorted(Stretch {
                var,
                start: start.clone(),
                stop: stop.clone(),
                guard: &passes & &own_guard,
                item,
            }))
        };
        source().unwrap_or(run)
    }

    /// Like [`Symbols::exists`], for any binders. `None` if one is not a plain range.
    pub fn exists(&self, binders: &[Binder], guard: &Cond) -> Option<Cond> {
        binders.iter().all(|binder| binder.range().is_some()).then_some(())?;
        let [binder] = binders else { return Some(self.symbols.exists(binders, guard)) };
        let run = self.unsorted(Stretch::of(binder, guard.clone(), 0.into())?);
        Some(self.symbols.exists(&[run.binder()], &run.guard))
    }

    /// The greatest item, or 0, and whether there is any.
    pub(crate) fn greatest_of(&self, run: Stretch) -> (Term, Cond) {
        let run = self.unsorted(run);
        let inside = self.and(&run.binder().holds());
        let run = Stretch { guard: inside.cond(&run.guard), item: inside.term(&run.item), ..run };
        // An exception at one end is taken out, so that what remains does not depend on it.
        let (mut tests, last) = (Vec::new(), &run.stop - 1);
        run.item.each_comparison(&mut |test| tests.extend(test.compared().map(|sum| sum.equals(0))));
        for (end, start, stop) in [(&run.start, &run.start + 1, &run.stop), (&last, run.start.clone(), &last)] {
            let is_end = end.equals(run.var);
            if !tests.contains(&is_end) {
                continue;
            }
            let mut elsewhere = |test: &Cond| (*test == is_end || *test == !&is_end).then(|| (*test != is_end).into());
            let (guard, item) =
                (run.guard.replace_comparisons(&mut elsewhere), run.item.replace_comparisons(&mut elsewhere));
            if item != run.item {
                let (others, has_others) =
                    self.greatest_of(Stretch { var: run.var, start, stop: stop.clone(), guard, item });
                let at_end = [(run.var, end.clone())];
                let has_own = self.cond(&(&run.start.below(&run.stop) & &run.guard.substitute(&at_end)));
                let own = self.term(&run.item.substitute(&at_end));
                let value = has_own.choose(has_others.choose(own.binary(Binary::Max, &others), &own), &others);
                return (value, &has_own | &has_others);
            }
        }
        let make = |guard, item| Symbol::Greatest { guard, item };
        let value = self.symbols.over(&run, vec![run.start.clone(), run.stop.clone()], make);
        (value, self.cond(&self.symbols.exists(&[run.binder()], &run.guard)))
    }
}
