//! The meaning of symbols once the unknown sequences are known.

use std::rc::Rc;
use std::sync::Arc;

use mexlab_model::{Int, Value};
use rustc_hash::FxHashMap;

use super::symbols::parameter;
use super::{INDEX, Operation, Part, Symbol, Symbols};
use crate::run::Kind;
use crate::{Binder, Cond, Term, Values};

/// A function and its arguments.
type Application = (Arc<str>, Vec<Int>);

/// Gives exact values, and `None` for a function that it was not told or when its steps run out.
pub struct Concrete<'a> {
    symbols: &'a Symbols,
    /// A sequence is 0 past its ends, and any other function is the first of its numbers.
    told: FxHashMap<Arc<str>, Vec<Int>>,
    known: FxHashMap<Application, Int>,
    orders: FxHashMap<Application, Rc<[Int]>>,
    /// The nodes of terms that may still be evaluated.
    pub steps: u64,
}

/// Is given each choice of some bound variables, and says whether to stop.
type Visit<'v, 'a> = &'v mut dyn FnMut(&mut Concrete<'a>, &Values) -> Option<bool>;

impl<'a> Concrete<'a> {
    pub fn new(symbols: &'a Symbols, steps: u64) -> Concrete<'a> {
        Concrete { symbols, told: Default::default(), known: Default::default(), orders: Default::default(), steps }
    }

    pub fn tell(&mut self, name: Arc<str>, numbers: Vec<Int>) {
        self.told.insert(name, numbers);
        self.known.clear();
        self.orders.clear();
    }

    /// Makes a part from [`super::Context::unknown`] stand for the value.
    pub fn set(&mut self, values: &mut Values, part: &Part, value: &Value) -> Option<()> {
        match part {
            Part::Number(term) => values.set(term.as_var()?, value.to_int()?),
            Part::Items(items) => {
                let ((name, length), numbers) = (items.unknown.clone()?, Part::numbers(value)?);
                values.set(length, numbers.len() as i64);
                self.tell(name, numbers);
            }
        }
        Some(())
    }

    pub fn term(&mut self, values: &Values, term: &Term) -> Option<Int> {
        self.steps = self.steps.checked_sub(term.size().into())?;
        values.term_with(term, &mut |name, arguments| self.applied(name, arguments))
    }

    pub fn cond(&mut self, values: &Values, cond: &Cond) -> Option<bool> {
        self.steps = self.steps.checked_sub(cond.size().into())?;
        values.cond_with(cond, &mut |name, arguments| self.applied(name, arguments))
    }

    pub fn part(&mut self, values: &Values, part: &Part) -> Option<Value> {
        let items = match part {
            Part::Number(term) => return self.term(values, term).map(Value::Int),
            Part::Items(items) => &items.seq,
        };
        let mut numbers = Vec::new();
        for piece in items.pieces.iter() {
            let item = piece.item.as_code()?;
            self.each(&mut values.clone(), &piece.binders, &piece.guard, &mut |this, values| {
                numbers.push(this.term(values, &item)?);
                Some(false)
            })?;
        }
        Part::value(numbers, items.kind == Kind::Str)
    }

    /// Goes through the choices that pass the guard, and says whether `visit` stopped at one.
    pub fn each(
        &mut self,
        values: &mut Values,
        binders: &[Binder],
        guard: &Cond,
        visit: Visit<'_, 'a>,
    ) -> Option<bool> {
        let Some((binder, inner)) = binders.split_first() else {
            return if self.cond(values, guard)? { visit(self, values) } else { Some(false) };
        };
        let (low, high) = binder.range()?;
        let (mut value, high) = (self.term(values, low)?, self.term(values, high)?);
        while value <= high {
            values.set(binder.var, value.clone());
            if self.each(values, inner, guard, visit)? {
                return Some(true);
            }
            value = &value + &Int::ONE;
        }
        Some(false)
    }

    fn applied(&mut self, name: &str, arguments: Vec<Int>) -> Option<Int> {
        let Some(symbol) = self.symbols.get(name) else { return self.told.get(name)?.first().cloned() };
        if let Symbol::Item { .. } = *symbol {
            let (items, index) = (self.told.get(name)?, arguments.last()?.to_i64()?);
            return Some(usize::try_from(index).ok().and_then(|at| items.get(at)).cloned().unwrap_or(Int::ZERO));
        }
        let key = (Arc::from(name), arguments);
        if let Some(value) = self.known.get(&key) {
            return Some(value.clone());
        }
        let mut values = Values::default();
        key.1.iter().enumerate().for_each(|(at, argument)| values.set(parameter(at), argument.clone()));
        let value = match &*symbol {
            Symbol::Item { .. } => return None,
            Symbol::Exists { binders, guard } => {
                i64::from(self.each(&mut values, binders, guard, &mut |_, _| Some(true))?).into()
            }
            Symbol::Fold { operation, item } => {
                let items = self.listed(values, &true.into(), item)?.into_iter().map(|(item, _)| item);
                items.fold(Int::ZERO, |a, b| if *operation == Operation::Sum { &a + &b } else { &a ^ &b })
            }
            Symbol::Greatest { guard, item } => {
                self.listed(values, guard, item)?.into_iter().max().map_or(Int::ZERO, |m| m.0)
            }
            Symbol::Place { guard, key: by } => {
                let mut unranked = key.clone();
                let rank = unranked.1.remove(3).to_i64()?;
                if !self.orders.contains_key(&unranked) {
                    let mut items = self.listed(values, guard, by)?;
                    items.sort();
                    self.orders.insert(unranked.clone(), items.into_iter().map(|(_, index)| index).collect());
                }
                usize::try_from(rank).ok().and_then(|at| self.orders[&unranked].get(at)).cloned().unwrap_or(Int::ZERO)
            }
        };
        self.known.insert(key, value.clone());
        Some(value)
    }

    /// Each item of a symbol's range that passes the guard, with its index.
    fn listed(&mut self, mut values: Values, guard: &Cond, item: &Term) -> Option<Vec<(Int, Int)>> {
        let (low, high) = (parameter(0).into(), Some(&Term::from(parameter(1)) - 1));
        let (mut items, index) = (Vec::new(), Term::from(INDEX));
        self.each(
            &mut values,
            &[Binder { var: INDEX, low, high, proceeds: true.into() }],
            guard,
            &mut |this, values| {
                items.push((this.term(values, item)?, values.term(&index)?));
                Some(false)
            },
        )?;
        Some(items)
    }
}
