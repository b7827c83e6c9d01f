//! The type of an expression, for back ends that must know it.

use super::{Binary, Driver, Expr, Fold, Function, Law, Name, Source, Type, Unary};

/// The names in reach at one place in a law.
#[derive(Clone)]
pub struct Scope<'a> {
    law: &'a Law,
    names: Vec<(Name, Type)>,
}

impl Type {
    /// The type of a sequence's items.
    pub fn item(&self) -> Type {
        match self {
            Type::Seq(item) => (**item).clone(),
            _ => Type::Int,
        }
    }

    /// The type of this one's residues.
    pub(super) fn whole(&self) -> Type {
        match self {
            Type::Fraction => Type::Int,
            Type::Seq(item) => Type::Seq(Box::new(item.whole())),
            other => other.clone(),
        }
    }

    /// The type that holds both: a boolean widens to an integer, and that to a fraction.
    #[must_use]
    pub fn join(self, other: Type) -> Type {
        match (self, other) {
            (Type::Seq(a), Type::Seq(b)) => Type::Seq(Box::new(a.join(*b))),
            (Type::Bool, other) | (other, Type::Bool) | (Type::Int, other) | (other, _) => other,
        }
    }
}

impl<'a> Scope<'a> {
    /// Has the function's parameters, features, and the names of its loop.
    pub fn of(law: &'a Law, function: &Function) -> Scope<'a> {
        let mut scope = Scope { law, names: function.parameters.clone() };
        for feature in &function.features {
            scope.names.push((feature.name.clone(), scope.type_of(&feature.value)));
        }
        if let Some(repeat) = &function.repeat {
            if let Driver::For(source) = &repeat.driver {
                scope = scope.inside(source);
            }
            let first: Vec<_> = repeat.state.iter().map(|(name, e)| (name.clone(), scope.type_of(e))).collect();
            scope.names.extend(first.iter().cloned());
            let later: Vec<_> = repeat.step.iter().map(|e| scope.type_of(e)).collect();
            scope.names.extend(first.into_iter().zip(later).map(|((name, a), b)| (name, a.join(b))));
        }
        scope
    }

    /// This scope with the names that `source` binds.
    #[must_use]
    pub fn inside(&self, source: &Source) -> Scope<'a> {
        let item = |seq: &Expr| self.type_of(seq).item();
        let types = match source {
            Source::Items(_, seq) => vec![item(seq)],
            Source::Enumerate(_, _, seq) => vec![Type::Int, item(seq)],
            Source::Zip(_, _, left, right) => vec![item(left), item(right)],
            Source::Pairs(_, _, seq) => vec![item(seq), item(seq)],
        };
        let mut scope = self.clone();
        scope.names.extend(source.names().into_iter().cloned().zip(types));
        scope
    }

    /// An unknown name counts as an integer.
    pub fn type_of(&self, expr: &Expr) -> Type {
        use {Binary as B, Unary as U};
        let seq = |item: Type| Type::Seq(Box::new(item));
        let number = |kind: Type| if kind == Type::Fraction { kind } else { Type::Int };
        match expr {
            Expr::Int(_) => Type::Int,
            Expr::Bool(_) => Type::Bool,
            Expr::Char(_) => Type::Char,
            Expr::Var(name) => self.names.iter().rfind(|(known, _)| known == name).map_or(Type::Int, |n| n.1.clone()),
            Expr::Table(_) => Type::integers(),
            Expr::List(items) => seq(items.iter().map(|e| self.type_of(e)).reduce(Type::join).unwrap_or(Type::Int)),
            Expr::Unary(op, a) => match op {
                U::Neg | U::Abs => number(self.type_of(a)),
                U::Isqrt | U::Factorial | U::BitLength | U::BitCount | U::Ord | U::Len => Type::Int,
                U::Not | U::IsPrime => Type::Bool,
                U::PrimeFactors | U::Zeckendorf | U::PrefixSums => Type::integers(),
                U::Sorted | U::Distinct => self.type_of(a),
                U::Runs => seq(self.type_of(a)),
            },
            Expr::Binary(op, a, b) => match op {
                B::Add | B::Sub | B::Mul | B::Mod | B::Min | B::Max => number(self.type_of(a).join(self.type_of(b))),
                B::Pow => number(self.type_of(a)),
                B::Div => Type::Fraction,
                B::ExactDiv | B::FloorDiv | B::Inverse | B::Binomial | B::Shl | B::Shr => Type::Int,
                B::BitAnd | B::BitOr | B::BitXor | B::Gcd => Type::Int,
                B::Valuation | B::Count | B::Find => Type::Int,
                B::Eq | B::Ne | B::Lt | B::Le | B::Gt | B::Ge | B::And | B::Or | B::In => Type::Bool,
                B::Digits | B::Range => Type::integers(),
                B::Index => self.type_of(a).item(),
                B::Concat => self.type_of(a).join(self.type_of(b)),
            },
            Expr::If(_, then, otherwise) => self.type_of(then).join(self.type_of(otherwise)),
            Expr::Except { entries, otherwise, .. } => {
                let binary = entries.iter().all(|(_, value)| matches!(value.to_i64(), Some(0 | 1)));
                if binary { self.type_of(otherwise) } else { number(self.type_of(otherwise)) }
            }
            Expr::Slice { of, .. } => self.type_of(of),
            Expr::Each { item, source, .. } => seq(self.inside(source).type_of(item)),
            Expr::Fold(Fold::Any | Fold::All, _) => Type::Bool,
            Expr::Fold(_, items) => number(self.type_of(items).item()),
            Expr::Recurrence { coefficients, initial, .. } => {
                number(self.type_of(coefficients).join(self.type_of(initial)).item())
            }
            Expr::Call(name, _) => self.law.function(name).map_or(Type::Int, |f| f.returns.clone()),
        }
    }
}
