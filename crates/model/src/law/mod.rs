//! A law: a pure function of the position, in one closed set of operators with Python's meaning.
//!
//! A new notion needs no new operator: it is a [`Function`] built from these, which every back
//! end can already evaluate, print and export.

mod build;
mod counting;
mod datum;
mod eval;
mod expr;
mod history;
mod notation;
mod numbers;
mod printed;
mod python;
mod recurrence;
mod residues;
mod signs;
mod statement;
mod typing;

pub use eval::Evaluator;
pub use expr::{Binary, Expr, Fold, Name, Source, Unary};
pub use numbers::{is_prime, prime_factors};
pub use residues::Reduced;
pub use typing::Scope;

use crate::{Int, Value};

/// The name by which a law calls itself.
pub const LAW: &str = "law";

/// A string is a `Seq` of `Char`. A `Bool` may stand wherever an `Int` is wanted, and an `Int` for a `Fraction`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Int,
    /// A rational number, which may be whole.
    Fraction,
    Bool,
    Char,
    Seq(Box<Type>),
}

impl Type {
    pub fn string() -> Type {
        Type::Seq(Box::new(Type::Char))
    }

    pub fn integers() -> Type {
        Type::Seq(Box::new(Type::Int))
    }

    /// The type of a column with these values. An empty tuple says nothing about its items.
    pub fn of<'a>(values: impl IntoIterator<Item = &'a Value>) -> Type {
        let values: Vec<&Value> = values.into_iter().collect();
        match values.first() {
            Some(Value::Str(_)) => Type::string(),
            Some(Value::Tuple(_)) => {
                Type::Seq(Box::new(Type::of(values.iter().filter_map(|v| v.as_tuple()).flatten().collect::<Vec<_>>())))
            }
            Some(_) if values.iter().all(|v| matches!(v, Value::Bool(_))) => Type::Bool,
            _ if values.iter().any(|v| matches!(v, Value::Fraction(_))) => Type::Fraction,
            _ => Type::Int,
        }
    }
}

/// A named value, computed before the body. It must be defined at every position.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Feature {
    pub name: Name,
    /// Completes `name = ...` in words. If empty, the expression is shown.
    pub meaning: String,
    pub value: Expr,
}

/// What makes a [`Loop`] turn.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Driver {
    While(Expr),
    For(Source),
}

/// Sets `state`, then on each turn replaces all of it at once with `step`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Loop {
    /// Names and first values. A name may be that of a parameter.
    pub state: Vec<(Name, Expr)>,
    pub driver: Driver,
    pub step: Vec<Expr>,
}

/// Computes its features in order, runs its loop if it has one, and gives its body.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Function {
    pub name: Name,
    /// Completes `name(parameters) = ...` in words. If empty, the definition is shown.
    pub meaning: String,
    pub parameters: Vec<(Name, Type)>,
    pub returns: Type,
    pub features: Vec<Feature>,
    pub repeat: Option<Loop>,
    pub body: Expr,
}

impl Function {
    pub fn new(name: impl Into<Name>, parameters: Vec<(Name, Type)>, returns: Type, body: Expr) -> Function {
        Function {
            name: name.into(),
            meaning: String::new(),
            parameters,
            returns,
            features: Vec::new(),
            repeat: None,
            body,
        }
    }

    pub fn calls(&self, callee: &str) -> bool {
        self.expressions().iter().any(|e| e.any(&mut |e| matches!(e, Expr::Call(name, _) if **name == *callee)))
    }

    /// Whether one call of it can make several more, so that its results are worth remembering.
    pub fn branches(&self) -> bool {
        fn calls(expr: &Expr, name: &Name) -> usize {
            let inside = expr.children().into_iter().map(|child| calls(child, name));
            match expr {
                Expr::If(condition, then, otherwise) => {
                    calls(condition, name) + calls(then, name).max(calls(otherwise, name))
                }
                Expr::Each { .. } => 2 * inside.sum::<usize>(),
                Expr::Call(called, _) if called == name => 1 + inside.sum::<usize>(),
                _ => inside.sum(),
            }
        }
        self.expressions().into_iter().map(|expr| calls(expr, &self.name)).sum::<usize>() > 1
    }
}

/// Functions may call each other and themselves. Back ends remember the results of a function that
/// branches into several calls of itself; the depth of calls must stay in the hundreds.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Law {
    /// The column that it predicts.
    pub target: String,
    /// Named [`LAW`]. Its parameters are the table's inputs in order, then any derived columns that it uses.
    pub main: Function,
    pub helpers: Vec<Function>,
    /// If set, the result is the residue of the main function's value, where dividing is multiplying by
    /// an inverse. Only words and formulas show the functions as they are: code runs [`Law::lowered`].
    pub modulus: Option<Int>,
}

impl Law {
    pub fn new(target: impl Into<String>, main: Function) -> Law {
        Law { target: target.into(), main, helpers: Vec::new(), modulus: None }
    }

    /// The helpers, and then the main function.
    pub fn functions(&self) -> impl Iterator<Item = &Function> {
        self.helpers.iter().chain([&self.main])
    }

    pub fn function(&self, name: &str) -> Option<&Function> {
        self.functions().find(|function| *function.name == *name)
    }
}
