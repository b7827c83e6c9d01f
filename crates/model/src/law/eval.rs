//! Running a law. This is the definition that every other back end is tested against.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::counting::{Recurrence, Tables};
use super::datum::{self, Datum, Folder};
use super::history::{Histories, counted_turns};
use super::{Binary, Driver, Expr, Fold, Function, Law, Name, Reduced, Scope, Source, Type};
use crate::{Int, Value};

/// A law that needs more calls inside each other, or more steps for one position, is undefined there.
const MOST_DEPTH: usize = 600;
const MOST_STEPS: u64 = 20_000_000;
const MOST_REMEMBERED: usize = 1 << 18;
/// Long numbers cost more, so a loop that keeps doubling stops soon.
const BITS_FOR_STEP: u64 = 1024;
/// The same for a loop that keeps lengthening a list, which is copied on each turn.
const ITEMS_FOR_STEP: u64 = 8;

/// An expression with its names resolved. Variables are slots counted from `Machine::base`.
type Code = Box<dyn Fn(&mut Machine, &[Routine]) -> Option<Datum> + Send + Sync>;

struct Routine {
    /// Expects the arguments on the stack, and leaves the features after them.
    code: Code,
    remembers: bool,
}

#[derive(Default)]
struct Machine {
    stack: Vec<Datum>,
    base: usize,
    depth: usize,
    steps: u64,
    /// Arithmetic on long numbers and the copying of long lists, in steps.
    arithmetic: u64,
    last_step: u64,
    remembered: FxHashMap<(usize, Vec<Datum>), Datum>,
    tables: Tables,
    histories: Histories,
}

impl Machine {
    #[inline]
    fn step(&mut self) -> Option<()> {
        self.steps += 1;
        (self.steps + self.arithmetic <= self.last_step).then_some(())
    }

    /// Counts an operation with this result. The common divisor that a fraction needs takes the longest.
    #[inline]
    fn weigh(&mut self, value: &Datum) {
        if let Datum::Number(Int::Big(_)) | Datum::Fraction(_) = value {
            let words = value.bits() / 64;
            self.arithmetic += if value.number().is_some() { words * words.isqrt() / 8 } else { words * words / 2 };
        }
    }

    /// Pushes the state after so many turns of the loop at this place in the law. `turn` is told how many came
    /// before it, and gives the next state from the one on the stack.
    fn resume(
        &mut self,
        (place, turns): (usize, Datum),
        first: Vec<Datum>,
        mut turn: impl FnMut(&mut Machine, usize) -> Option<Vec<Datum>>,
    ) -> Option<()> {
        let (turns, top) = (turns.number()?.to_i64()?.max(0) as usize, self.stack.len());
        (turns as u64 <= MOST_STEPS).then_some(())?;
        let (done, state) = self.histories.latest(place, turns).unwrap_or((0, first));
        self.stack.extend(state);
        for done in done..turns {
            self.step()?;
            let state = turn(self, done)?;
            self.steps += state.iter().map(Datum::bits).sum::<u64>() / BITS_FOR_STEP;
            self.histories.record(place, done + 1, &state);
            self.stack.truncate(top);
            self.stack.extend(state);
        }
        Some(())
    }

    /// Runs a routine on the arguments above `base`, and pops them.
    fn call(&mut self, routines: &[Routine], index: usize, base: usize) -> Option<Datum> {
        self.step().filter(|()| self.depth < MOST_DEPTH)?;
        let key = routines[index].remembers.then(|| (index, self.stack[base..].to_vec()));
        let mut result = key.as_ref().and_then(|key| self.remembered.get(key)).cloned();
        if result.is_none() {
            let outer = std::mem::replace(&mut self.base, base);
            self.depth += 1;
            result = (routines[index].code)(self, routines);
            self.depth -= 1;
            self.base = outer;
            self.remembered.extend(key.zip(result.clone()));
        }
        self.stack.truncate(base);
        result
    }
}

/// Runs one law on many positions. Make one for each thread.
pub struct Evaluator {
    most_steps: u64,
    routines: Vec<Routine>,
    machine: Machine,
    arity: usize,
    returns: Type,
    feature_types: Vec<Type>,
}

impl Law {
    pub fn evaluator(&self) -> Evaluator {
        let law = self.lowered();
        let scope = Scope::of(&law, &law.main);
        Evaluator {
            most_steps: MOST_STEPS,
            routines: law.functions().map(|function| routine(&law, function)).collect(),
            machine: Machine::default(),
            arity: law.main.parameters.len(),
            returns: law.main.returns.clone(),
            feature_types: law.main.features.iter().map(|feature| scope.type_of(&feature.value)).collect(),
        }
    }
}

impl Evaluator {
    /// `None` where the law is undefined: a zero divisor, a bad index, an endless loop.
    pub fn eval(&mut self, arguments: &[Value]) -> Option<Value> {
        Some(self.run(arguments)?.to_value(&self.returns))
    }

    /// One that gives up on a position sooner, after so many steps.
    pub fn within(self, steps: u64) -> Evaluator {
        Evaluator { most_steps: steps.min(MOST_STEPS), ..self }
    }

    /// The values of the main function's features, in order.
    pub fn features(&mut self, arguments: &[Value]) -> Option<Vec<Value>> {
        self.run(arguments)?;
        let values = self.machine.stack[self.arity..].iter().zip(&self.feature_types);
        Some(values.map(|(value, kind)| value.to_value(kind)).collect())
    }

    /// The calls, loop turns and items spent so far.
    pub fn steps(&self) -> u64 {
        self.machine.steps
    }

    /// The same, with the work on long numbers and lists, and the tables of factorials that they needed.
    pub fn effort(&self) -> u64 {
        self.machine.steps + self.machine.arithmetic + self.machine.tables.factorials_kept()
    }

    fn run(&mut self, arguments: &[Value]) -> Option<Datum> {
        (arguments.len() == self.arity).then_some(())?;
        let machine = &mut self.machine;
        if machine.remembered.len() > MOST_REMEMBERED {
            machine.remembered.clear();
        }
        machine.stack.clear();
        machine.stack.extend(arguments.iter().map(Datum::from));
        machine.last_step = machine.steps + machine.arithmetic + self.most_steps;
        (self.routines.last()?.code)(machine, &self.routines)
    }
}

fn routine(law: &Law, function: &Function) -> Routine {
    let mut names = Resolver { law, slots: function.parameters.iter().map(|(name, _)| name.clone()).collect() };
    let mut features = Vec::new();
    for feature in &function.features {
        features.push(names.code(&feature.value));
        names.slots.push(feature.name.clone());
    }
    let repeat = function.repeat.as_ref().map(|repeat| names.repeat(repeat));
    let body = names.code(&function.body);
    let code: Code = Box::new(move |m, routines| {
        for feature in &features {
            let value = feature(m, routines)?;
            m.stack.push(value);
        }
        if let Some(repeat) = &repeat {
            repeat(m, routines)?;
        }
        body(m, routines)
    });
    Routine { code, remembers: function.branches() }
}

/// A source with its sequences resolved.
struct Walk {
    sequences: Vec<Code>,
    enumerates: bool,
    pairs: bool,
}

impl Walk {
    /// Calls `visit` with the bound values on the stack, until it gives false.
    fn run(
        &self,
        m: &mut Machine,
        routines: &[Routine],
        mut visit: impl FnMut(&mut Machine) -> Option<bool>,
    ) -> Option<()> {
        let first = self.sequences[0](m, routines)?;
        let second = match self.sequences.get(1) {
            Some(code) => Some(code(m, routines)?),
            None => None,
        };
        let (items, top) = (first.items()?, m.stack.len());
        let mut turn = |m: &mut Machine, x: Datum, y: Option<&Datum>| {
            m.step()?;
            m.stack.push(x);
            m.stack.extend(y.cloned());
            let more = visit(m);
            m.stack.truncate(top);
            more
        };
        for (i, item) in items.iter().enumerate() {
            let partners = match &second {
                Some(second) => second.items()?.get(i..=i).unwrap_or_default(),
                None if self.pairs => &items[i + 1..],
                None if self.enumerates && !turn(m, i.into(), Some(item))? => break,
                None if !self.enumerates && !turn(m, item.clone(), None)? => break,
                None => &[],
            };
            for partner in partners {
                if !turn(m, item.clone(), Some(partner))? {
                    return Some(());
                }
            }
        }
        Some(())
    }
}

struct Comprehension {
    walk: Walk,
    filter: Option<Code>,
    item: Code,
}

impl Comprehension {
    fn run(&self, m: &mut Machine, routines: &[Routine], mut take: impl FnMut(Datum) -> Option<bool>) -> Option<()> {
        self.walk.run(m, routines, |m| match &self.filter {
            Some(filter) if !filter(m, routines)?.truth()? => Some(true),
            _ => take((self.item)(m, routines)?),
        })
    }
}

struct Resolver<'a> {
    law: &'a Law,
    /// The names on the stack where the expression runs. An empty one is a waiting argument.
    slots: Vec<Name>,
}

impl Resolver<'_> {
    fn all<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Expr>) -> Vec<Code> {
        exprs.into_iter().map(|e| self.code(e)).collect()
    }

    /// Leaves the source's names bound.
    fn walk(&mut self, source: &Source) -> Walk {
        let sequences = self.all(source.sequences());
        self.slots.extend(source.names().into_iter().cloned());
        Walk {
            sequences,
            enumerates: matches!(source, Source::Enumerate(..)),
            pairs: matches!(source, Source::Pairs(..)),
        }
    }

    fn comprehension(&mut self, item: &Expr, source: &Source, filter: Option<&Expr>) -> Comprehension {
        let top = self.slots.len();
        let walk = self.walk(source);
        let parts = Comprehension { walk, filter: filter.map(|e| self.code(e)), item: self.code(item) };
        self.slots.truncate(top);
        parts
    }

    /// The code leaves the last state on the stack, and its names stay bound.
    fn repeat(&mut self, repeat: &super::Loop) -> Code {
        let first = self.all(repeat.state.iter().map(|(_, e)| e));
        let turns = counted_turns(repeat, &self.slots).map(|turns| self.code(&turns));
        let (start, place) = (self.slots.len(), std::ptr::from_ref(repeat).addr());
        self.slots.extend(repeat.state.iter().map(|(name, _)| name.clone()));
        let top = self.slots.len();
        let (condition, walk) = match &repeat.driver {
            Driver::While(condition) => (Some(self.code(condition)), None),
            Driver::For(source) => (None, Some(self.walk(source))),
        };
        let step = self.all(repeat.step.iter().take(first.len()));
        self.slots.truncate(top);
        Box::new(move |m, routines| {
            let mut next = first.iter().map(|code| code(m, routines)).collect::<Option<Vec<_>>>()?;
            if let Some(turns) = &turns {
                let turns = (place, turns(m, routines)?);
                m.resume(turns, next, |m, _| step.iter().map(|code| code(m, routines)).collect())?;
                return Some(true.into());
            }
            m.stack.append(&mut next);
            let mut turn = |m: &mut Machine| {
                for code in &step {
                    let value = code(m, routines)?;
                    m.steps += value.bits() / BITS_FOR_STEP;
                    next.push(value);
                }
                m.stack[m.base + start..].iter_mut().zip(next.drain(..)).for_each(|(slot, value)| *slot = value);
                Some(true)
            };
            if let Some(walk) = &walk {
                walk.run(m, routines, &mut turn)?;
            }
            while let Some(condition) = &condition
                && condition(m, routines)?.truth()?
            {
                m.step()?;
                turn(m)?;
            }
            Some(true.into())
        })
    }

    /// A sum or product over a range with a constant start, of items that read nothing but their index.
    fn running_total(&mut self, fold: Fold, seq: &Expr) -> Option<Code> {
        let Expr::Each { item, source, filter: None } = seq else { return None };
        let Source::Items(index, Expr::Binary(Binary::Range, from, to)) = &**source else { return None };
        let (op, empty) = match fold {
            Fold::Sum => (Binary::Add, false),
            Fold::Product => (Binary::Mul, true),
            _ => return None,
        };
        let from = from.as_i64().filter(|_| self.slots.iter().all(|name| name == index || !item.mentions(name)))?;
        let (place, turns) = (std::ptr::from_ref(seq).addr(), self.code(&((**to).clone() - from)));
        self.slots.extend(["".into(), index.clone()]);
        let item = self.code(item);
        self.slots.truncate(self.slots.len() - 2);
        Some(Box::new(move |m, r| {
            let (turns, top) = ((place, turns(m, r)?), m.stack.len());
            m.resume(turns, vec![empty.into()], |m, done| {
                m.stack.push(Datum::Number((i128::from(from) + done as i128).into()));
                let item = item(m, r)?;
                Some(vec![datum::binary(op, &m.stack[top], &item)?])
            })?;
            m.stack.pop()
        }))
    }

    fn call(&mut self, name: &Name, arguments: &[Expr]) -> Code {
        let fits = |f: &Function| f.name == *name && f.parameters.len() == arguments.len();
        let Some(index) = self.law.functions().position(fits) else { return Box::new(|_, _| None) };
        let top = self.slots.len();
        let mut codes = Vec::new();
        for argument in arguments {
            codes.push(self.code(argument));
            self.slots.push("".into());
        }
        self.slots.truncate(top);
        Box::new(move |m, routines| {
            let base = m.stack.len();
            for code in &codes {
                let value = code(m, routines)?;
                m.stack.push(value);
            }
            m.call(routines, index, base)
        })
    }

    fn recurrence(&mut self, parts: [&Expr; 3], modulus: Option<i64>) -> Code {
        let [coefficients, initial, index] = parts.map(|e| self.code(e));
        Box::new(move |m, r| {
            let recurrence = Recurrence { coefficients: coefficients(m, r)?, initial: initial(m, r)?, modulus };
            let index = index(m, r)?;
            let (term, steps) = m.tables.term(recurrence, index.number()?)?;
            m.steps += steps;
            m.step().map(|()| term)
        })
    }

    /// An operation modulo a constant. Operands that its shortcut does not take go the long way.
    fn reduced(&mut self, operation: &Reduced, modulus: i64) -> Code {
        let (op, a, b) = match *operation {
            Reduced::Power { base, exponent } => (Binary::Pow, self.code(base), self.code(exponent)),
            Reduced::Binomial(n, k) => (Binary::Binomial, self.code(n), self.code(k)),
            Reduced::Factorial(n) => {
                let n = self.code(n);
                return Box::new(move |m, r| {
                    let n = n(m, r)?.number()?.clone().min(modulus.into());
                    m.tables.factorial_mod(n.to_i64()?, modulus).map(Datum::Number)
                });
            }
            Reduced::Recurrence { coefficients, initial, index } => {
                return self.recurrence([coefficients, initial, index], Some(modulus));
            }
        };
        Box::new(move |m, r| match (op, a(m, r)?, b(m, r)?) {
            (Binary::Pow, Datum::Number(a), Datum::Number(b)) => a.pow_mod(&b, &modulus.into()).map(Datum::Number),
            (_, Datum::Number(Int::Small(n)), Datum::Number(Int::Small(k))) => {
                m.tables.binomial_mod(n, k, modulus).map(Datum::Number)
            }
            (_, a, b) => datum::binary(Binary::Mod, &datum::binary(op, &a, &b)?, &Datum::Number(modulus.into())),
        })
    }

    fn code(&mut self, expr: &Expr) -> Code {
        if let Some((operation, modulus)) = expr.as_reduced() {
            return self.reduced(&operation, modulus);
        }
        let constant = |value: Datum| -> Code { Box::new(move |_, _| Some(value.clone())) };
        match expr {
            Expr::Int(n) => constant(Datum::Number(n.clone())),
            Expr::Bool(b) => constant((*b).into()),
            Expr::Char(c) => constant(Datum::Char(*c)),
            Expr::Table(values) => constant(values.iter().cloned().collect()),
            Expr::Var(name) => {
                let slot = self.slots.iter().rposition(|known| known == name);
                Box::new(move |m, _| m.stack.get(m.base + slot?).cloned())
            }
            Expr::List(items) => {
                let items = self.all(items);
                Box::new(move |m, r| items.iter().map(|item| item(m, r)).collect::<Option<_>>().map(Datum::Seq))
            }
            Expr::Unary(op, a) => {
                let (op, a) = (*op, self.code(a));
                Box::new(move |m, r| datum::unary(op, &a(m, r)?).inspect(|value| m.weigh(value)))
            }
            Expr::Binary(op @ (Binary::And | Binary::Or), a, b) => {
                let (decisive, a, b) = (*op == Binary::Or, self.code(a), self.code(b));
                Box::new(move |m, r| {
                    Some(if a(m, r)?.truth()? == decisive { decisive } else { b(m, r)?.truth()? }.into())
                })
            }
            Expr::Binary(Binary::Concat, a, b) => {
                let (a, b) = (self.code(a), self.code(b));
                Box::new(move |m, r| {
                    let joined = datum::binary(Binary::Concat, &a(m, r)?, &b(m, r)?)?;
                    m.arithmetic += joined.items()?.len() as u64 / ITEMS_FOR_STEP;
                    Some(joined)
                })
            }
            Expr::Binary(op, a, b) => {
                let (op, a, b) = (*op, self.code(a), self.code(b));
                Box::new(move |m, r| datum::binary(op, &a(m, r)?, &b(m, r)?).inspect(|value| m.weigh(value)))
            }
            Expr::If(condition, then, otherwise) => {
                let (condition, then, otherwise) = (self.code(condition), self.code(then), self.code(otherwise));
                Box::new(move |m, r| if condition(m, r)?.truth()? { then(m, r) } else { otherwise(m, r) })
            }
            Expr::Except { key, entries, otherwise } => {
                let (key, entries, otherwise) = (self.code(key), Arc::clone(entries), self.code(otherwise));
                Box::new(move |m, r| {
                    let key = key(m, r)?;
                    let key = key.number()?;
                    match entries.binary_search_by(|(listed, _)| listed.cmp(key)) {
                        Ok(found) => Some(Datum::Number(entries[found].1.clone())),
                        Err(_) => otherwise(m, r),
                    }
                })
            }
            Expr::Slice { of, start, stop, step } => {
                let (of, step, ends) =
                    (self.code(of), *step, [start, stop].map(|end| end.as_ref().map(|e| self.code(e))));
                Box::new(move |m, r| {
                    let mut values = [None, None];
                    for (value, end) in values.iter_mut().zip(&ends) {
                        if let Some(end) = end {
                            *value = Some(end(m, r)?.number()?.clone());
                        }
                    }
                    datum::slice(of(m, r)?.items()?, values[0].as_ref(), values[1].as_ref(), step)
                })
            }
            Expr::Each { item, source, filter } => {
                let each = self.comprehension(item, source, filter.as_deref());
                Box::new(move |m, r| {
                    let mut items = Vec::new();
                    each.run(m, r, |item| {
                        items.push(item);
                        Some(true)
                    })?;
                    Some(Datum::Seq(items.into()))
                })
            }
            Expr::Fold(fold, seq) if let Some(code) = self.running_total(*fold, seq) => code,
            Expr::Fold(fold, seq) => {
                let (fold, x) = (*fold, Name::from("item"));
                let each = match &**seq {
                    Expr::Each { item, source, filter } => self.comprehension(item, source, filter.as_deref()),
                    seq => self.comprehension(&Expr::Var(x.clone()), &Source::Items(x, seq.clone()), None),
                };
                Box::new(move |m, r| {
                    let mut folder = Folder::new(fold);
                    each.run(m, r, |item| folder.add(&item))?;
                    Some(folder.finish())
                })
            }
            Expr::Recurrence { coefficients, initial, index } => self.recurrence([coefficients, initial, index], None),
            Expr::Call(name, arguments) => self.call(name, arguments),
        }
    }
}
