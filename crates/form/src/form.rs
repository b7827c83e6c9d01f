//! The rules of a game as data.

use std::fmt;

use mexlab_model::Play;

use crate::{Bounds, Cond, Known, Term, Var};

/// A loop. Its variable takes `low`, `low + 1`, ... up to and including `high`, and stops before the
/// first value at which `proceeds` fails.
///
/// `for k in range(a, b)` binds `k` itself. With another step the variable counts the turns from 0.
/// A `while` loop or a `break` becomes a `high` when its test is linear or `k * k <= n`, so
/// `proceeds` is nearly always true: see [`Binder::range`]. With no `high`, the loop may be endless.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Binder {
    pub var: Var,
    pub low: Term,
    pub high: Option<Term>,
    pub proceeds: Cond,
}

impl Binder {
    /// The inclusive bounds, if they alone say which values the variable takes.
    pub fn range(&self) -> Option<(&Term, &Term)> {
        self.high.as_ref().filter(|_| self.proceeds.is_true()).map(|high| (&self.low, high))
    }

    /// Whether nothing at all stops it.
    pub fn is_endless(&self) -> bool {
        self.high.is_none() && self.proceeds.is_true()
    }

    /// Whether `test` holds for any term in it.
    pub fn any(&self, test: &mut dyn FnMut(&Term) -> bool) -> bool {
        self.low.any(test) || self.high.as_ref().is_some_and(|high| high.any(test)) || self.proceeds.any(test)
    }

    /// Like [`Term::replace`], in the bounds.
    pub fn replace(&self, change: &mut dyn FnMut(&Term) -> Option<Term>) -> Binder {
        let (low, high) = (self.low.replace(change), self.high.as_ref().map(|high| high.replace(change)));
        Binder { var: self.var, low, high, proceeds: self.proceeds.replace(change) }
    }

    /// Replaces variables in the bounds, and keeps `var`.
    pub fn substitute(&self, bindings: &[(Var, Term)]) -> Binder {
        self.replace(&mut |term| crate::term::bound_value(bindings, term))
    }

    /// Each value that the variable may take, with when it does, if there are at most `most`.
    pub fn turns(&self, most: i64, known: Known) -> Option<impl Iterator<Item = (Term, Cond)> + use<>> {
        let (low, high) = self.range().map(|(low, high)| (low.clone(), high.clone()))?;
        let steps = |bounds: Bounds| bounds.values(most.max(0) as usize);
        let from_low =
            steps(Bounds { low: Some(0_i64.into()), ..(&high - &low).bounds(known) }).map(|steps| (low.clone(), steps));
        let (origin, steps) = from_low.or_else(|| Some((0.into(), steps(self.bounds(known))?)))?;
        Some(
            steps
                .map(move |step| &origin + step)
                .map(move |value| (value.clone(), &value.at_least(&low) & &value.at_most(&high))),
        )
    }
}

/// One move, or one row, for each choice of the bound variables that passes the guard.
///
/// Families say which moves there are, but neither their order nor how often each is yielded.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Family {
    /// Outermost first. Bounds may use the position and the variables before.
    pub binders: Vec<Binder>,
    pub guard: Cond,
    /// 0 unless the game is scoring.
    pub gain: Term,
    /// The positions that the move leaves, each with a term for each parameter. A row has one.
    pub components: Vec<Vec<Term>>,
    pub line: u32,
}

impl Family {
    /// Whether `test` holds for any term in it.
    pub fn any(&self, test: &mut dyn FnMut(&Term) -> bool) -> bool {
        self.binders.iter().any(|binder| binder.any(test))
            || self.guard.any(test)
            || self.components.iter().flatten().chain([&self.gain]).any(|term| term.any(test))
    }

    /// Replaces variables everywhere but in the list of those that it binds.
    pub fn substitute(&self, bindings: &[(Var, Term)]) -> Family {
        let position = |parts: &Vec<Term>| parts.iter().map(|part| part.substitute(bindings)).collect();
        Family {
            binders: self.binders.iter().map(|binder| binder.substitute(bindings)).collect(),
            guard: self.guard.substitute(bindings),
            gain: self.gain.substitute(bindings),
            components: self.components.iter().map(position).collect(),
            line: self.line,
        }
    }

    /// The same moves, with each binder of at most `most` values spelt out, as long as that makes at most `most` families.
    pub fn unrolled(&self, most: i64) -> Vec<Family> {
        for (at, binder) in self.binders.iter().enumerate() {
            let Some(turns) = binder.turns(most, &|_| Bounds::default()) else { continue };
            let turns: Vec<(Term, Cond)> = turns.collect();
            let mut rest = self.clone();
            rest.binders.remove(at);
            let turn = |(value, reached): &(Term, Cond)| {
                let family = rest.substitute(&[(binder.var, value.clone())]);
                Family { guard: reached & &family.guard, ..family }.unrolled(most / turns.len() as i64)
            };
            return turns.iter().flat_map(turn).filter(|family| !family.guard.is_false()).collect();
        }
        vec![self.clone()]
    }
}

/// Python may raise if some choice of the bound variables passes the guard.
///
/// Passing 64 bits is not a fault: terms are exact.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub binders: Vec<Binder>,
    pub guard: Cond,
    /// Such as "a division by zero".
    pub reason: &'static str,
    pub line: u32,
}

impl Fault {
    /// Whether `test` holds for any term in it.
    pub fn any(&self, test: &mut dyn FnMut(&Term) -> bool) -> bool {
        self.binders.iter().any(|binder| binder.any(test)) || self.guard.any(test)
    }
}

/// What `positions(size)` yields, or its default. Here `size` is the only free variable.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rows {
    pub size: Var,
    pub families: Vec<Family>,
    pub faults: Vec<Fault>,
    /// For each parameter, whether it is a boolean in every row.
    pub booleans: Vec<bool>,
    /// Whether a part of some row, or of what some move leaves, may be a boolean.
    pub has_booleans: bool,
    pub layout: Layout,
}

/// The name of each Python parameter, and its length if it is a tuple whose items are parameters of the form.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layout(pub Vec<(String, Option<usize>)>);

impl Layout {
    /// A value for each Python parameter, from one for each parameter of the form.
    pub fn group<T>(&self, parts: impl IntoIterator<Item = T>, tuple: impl Fn(Vec<T>) -> T) -> Vec<T> {
        let mut parts = parts.into_iter();
        let parameter = |(_, length): &(String, Option<usize>)| match length {
            Some(length) => Some(tuple(parts.by_ref().take(*length).collect())),
            None => parts.next(),
        };
        self.0.iter().filter_map(parameter).collect()
    }

    /// The names of the form's parameters.
    pub fn parts(&self) -> Vec<String> {
        let names = |(name, length): &(String, Option<usize>)| match length {
            Some(length) => (0..*length).map(|at| format!("{name}[{at}]")).collect(),
            None => vec![name.clone()],
        };
        self.0.iter().flat_map(names).collect()
    }
}

/// Exactly what the rules are, wherever no fault applies. Parameter `i` is `Var(i)`, and a boolean is 0 or 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Form {
    pub parameters: Vec<String>,
    pub play: Play,
    pub moves: Vec<Family>,
    /// The faults of `moves`.
    pub faults: Vec<Fault>,
    pub ending: Option<Term>,
    /// They count only where there is no move.
    pub ending_faults: Vec<Fault>,
    /// The moves are of use even where the rows cannot be read.
    pub rows: Result<Rows, Untranslatable>,
}

/// Why some Python has no form.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Untranslatable {
    pub reason: String,
    /// From 1; 0 if no one line is the cause.
    pub line: u32,
}

impl fmt::Display for Untranslatable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            0 => f.write_str(&self.reason),
            line => write!(f, "line {line}: {}", self.reason),
        }
    }
}

/// On every heap `n >= 0` the moves are exactly: to `n - take`, for each `take <= n`. Nothing faults.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Subtraction {
    /// Each amount (at least 1, ascending) with its best gain.
    pub takes: Vec<(u64, i64)>,
}

/// On every heap `n >= 0` the moves are exactly those of an octal code, heaps of 0 being dropped.
/// Nothing faults, and the game has neither scores nor an `ending`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Octal {
    /// `digits[t]` has 1 if taking `t` may leave nothing, 2 if one heap, and 4 if two heaps.
    /// `digits[0]` is 0 or 4, and the last is not 0 unless it is the only one.
    pub digits: Vec<u8>,
}
