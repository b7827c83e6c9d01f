//! Building expressions, and walking over them.

use std::ops;

use super::{Binary, Driver, Expr, Fold, Function, Name, Source, Unary};
use crate::{Int, Value};

impl Expr {
    pub fn int(n: i64) -> Expr {
        Expr::Int(Int::Small(n))
    }

    pub fn var(name: impl Into<Name>) -> Expr {
        Expr::Var(name.into())
    }

    pub fn table(values: impl IntoIterator<Item = impl Into<Int>>) -> Expr {
        Expr::Table(values.into_iter().map(Into::into).collect())
    }

    pub fn call(name: impl Into<Name>, arguments: impl Into<Vec<Expr>>) -> Expr {
        Expr::Call(name.into(), arguments.into())
    }

    /// A number as a constant, a fraction being a quotient.
    pub fn number(value: &Value) -> Option<Expr> {
        Some(match value {
            Value::Fraction(x) => Expr::Int(x.numerator()).binary(Binary::Div, x.denominator()),
            Value::Bool(b) => Expr::Bool(*b),
            _ => Expr::Int(value.to_int()?),
        })
    }

    pub fn recurrence(coefficients: Expr, initial: Expr, index: Expr) -> Expr {
        Expr::Recurrence { coefficients: coefficients.into(), initial: initial.into(), index: index.into() }
    }

    pub fn unary(self, op: Unary) -> Expr {
        Expr::Unary(op, Box::new(self))
    }

    pub fn binary(self, op: Binary, right: impl Into<Expr>) -> Expr {
        Expr::Binary(op, Box::new(self), Box::new(right.into()))
    }

    pub fn fold(self, fold: Fold) -> Expr {
        Expr::Fold(fold, Box::new(self))
    }

    /// `then if self else otherwise`
    pub fn choose(self, then: impl Into<Expr>, otherwise: impl Into<Expr>) -> Expr {
        Expr::If(Box::new(self), Box::new(then.into()), Box::new(otherwise.into()))
    }

    pub fn slice(self, start: Option<Expr>, stop: Option<Expr>, step: i64) -> Expr {
        Expr::Slice { of: Box::new(self), start: start.map(Box::new), stop: stop.map(Box::new), step }
    }

    /// This list after `list[index] = item`.
    pub fn replaced(self, index: Expr, item: Expr) -> Expr {
        let place = index % self.clone().unary(Unary::Len);
        let before = self.clone().slice(None, Some(place.clone()), 1).binary(Binary::Concat, Expr::List(vec![item]));
        before.binary(Binary::Concat, self.slice(Some(place + 1), None, 1))
    }

    /// The list, the index and the item, if [`Expr::replaced`] made this.
    pub fn as_replacement(&self) -> Option<[&Expr; 3]> {
        let Expr::Binary(Binary::Concat, before, _) = self else { return None };
        let Expr::Binary(Binary::Concat, start, items) = &**before else { return None };
        let (Expr::Slice { of, stop: Some(place), .. }, Expr::List(items)) = (&**start, &**items) else { return None };
        let (Expr::Binary(Binary::Mod, index, _), [item]) = (&**place, &items[..]) else { return None };
        (*self == (**of).clone().replaced((**index).clone(), item.clone())).then_some([of, index, item])
    }

    /// `[self for source if filter]`
    pub fn each(self, source: Source, filter: Option<Expr>) -> Expr {
        Expr::Each { item: Box::new(self), source: Box::new(source), filter: filter.map(Box::new) }
    }

    /// The value of a small integer constant.
    pub fn as_i64(&self) -> Option<i64> {
        match self {
            Expr::Int(n) => n.to_i64(),
            _ => None,
        }
    }

    /// Whether `test` holds for this expression or any inside it.
    pub fn any(&self, test: &mut impl FnMut(&Expr) -> bool) -> bool {
        test(self) || self.children().into_iter().any(|child| child.any(test))
    }

    /// Whether the name occurs, free or bound.
    pub fn mentions(&self, name: &str) -> bool {
        self.any(&mut |e| matches!(e, Expr::Var(used) if **used == *name))
    }

    /// The names that it reads and does not bind itself, in order and each once.
    pub fn free_names(&self) -> Vec<Name> {
        let mut names: Vec<Name> = self.children().into_iter().flat_map(Expr::free_names).collect();
        match self {
            Expr::Var(name) => names.push(name.clone()),
            Expr::Each { source, .. } => {
                names.retain(|name| !source.names().contains(&name));
                names.extend(source.sequences().into_iter().flat_map(Expr::free_names));
            }
            _ => {}
        }
        names.sort();
        names.dedup();
        names
    }

    /// The number of operators and leaves, a table counting as one.
    pub fn nodes(&self) -> usize {
        1 + self.children().into_iter().map(Expr::nodes).sum::<usize>()
    }

    /// Applies `change` to every node, children first.
    pub fn rewrite(&mut self, change: &mut impl FnMut(&mut Expr)) {
        self.children_mut().into_iter().for_each(|child| child.rewrite(change));
        change(self);
    }

    /// Replaces variables all at once. The caller keeps bound names apart from free ones.
    #[must_use]
    pub fn substitute(mut self, bindings: &[(Name, Expr)]) -> Expr {
        self.rewrite(&mut |e| {
            if let Expr::Var(name) = e
                && let Some((_, value)) = bindings.iter().find(|(bound, _)| bound == name)
            {
                *e = value.clone();
            }
        });
        self
    }
}

/// Defines the walks once for shared and for exclusive references.
macro_rules! walks {
    ($children:ident, $sequences:ident, $expressions:ident, $iter:ident $(, $mut:tt)?) => {
        impl Expr {
            pub fn $children(& $($mut)? self) -> Vec<& $($mut)? Expr> {
                match self {
                    Expr::Int(_) | Expr::Bool(_) | Expr::Char(_) | Expr::Var(_) | Expr::Table(_) => Vec::new(),
                    Expr::List(items) | Expr::Call(_, items) => items.$iter().collect(),
                    Expr::Unary(_, a) | Expr::Fold(_, a) => vec![a],
                    Expr::Binary(_, a, b) | Expr::Except { key: a, otherwise: b, .. } => vec![a, b],
                    Expr::If(a, b, c) | Expr::Recurrence { coefficients: a, initial: b, index: c } =>  vec![a, b, c],
                    Expr::Slice { of, start, stop, .. } => {
                        [of].into_iter().chain(start).chain(stop).map(|e| & $($mut)? **e).collect()
                    }
                    Expr::Each { item, source, filter } => {
                        let mut all = source.$sequences();
                        all.extend([item].into_iter().chain(filter).map(|e| & $($mut)? **e));
                        all
                    }
                }
            }
        }

        impl Source {
            pub fn $sequences(& $($mut)? self) -> Vec<& $($mut)? Expr> {
                match self {
                    Source::Items(_, seq) | Source::Enumerate(_, _, seq) | Source::Pairs(_, _, seq) => vec![seq],
                    Source::Zip(_, _, left, right) => vec![left, right],
                }
            }
        }

        impl Function {
            /// Its features, the parts of its loop, and its body.
            pub fn $expressions(& $($mut)? self) -> Vec<& $($mut)? Expr> {
                let mut all: Vec<_> = self.features.$iter().map(|feature| & $($mut)? feature.value).collect();
                if let Some(repeat) = & $($mut)? self.repeat {
                    all.extend(repeat.state.$iter().map(|(_, first)| first));
                    match & $($mut)? repeat.driver {
                        Driver::While(condition) => all.push(condition),
                        Driver::For(source) => all.extend(source.$sequences()),
                    }
                    all.extend(repeat.step.$iter());
                }
                all.push(& $($mut)? self.body);
                all
            }
        }
    };
}

walks!(children, sequences, expressions, iter);
walks!(children_mut, sequences_mut, expressions_mut, iter_mut, mut);

impl Source {
    pub fn names(&self) -> Vec<&Name> {
        match self {
            Source::Items(x, _) => vec![x],
            Source::Enumerate(x, y, _) | Source::Zip(x, y, _, _) | Source::Pairs(x, y, _) => vec![x, y],
        }
    }
}

impl From<i64> for Expr {
    fn from(n: i64) -> Expr {
        Expr::int(n)
    }
}

impl From<Int> for Expr {
    fn from(n: Int) -> Expr {
        Expr::Int(n)
    }
}

impl From<bool> for Expr {
    fn from(b: bool) -> Expr {
        Expr::Bool(b)
    }
}

macro_rules! operators {
    ($($trait:ident $method:ident $op:ident),*) => {$(
        impl<R: Into<Expr>> ops::$trait<R> for Expr {
            type Output = Expr;
            fn $method(self, right: R) -> Expr {
                self.binary(Binary::$op, right)
            }
        }
    )*};
}

operators!(Add add Add, Sub sub Sub, Mul mul Mul, Div div FloorDiv, Rem rem Mod, Shl shl Shl, Shr shr Shr,
    BitAnd bitand BitAnd, BitOr bitor BitOr, BitXor bitxor BitXor);

impl ops::Neg for Expr {
    type Output = Expr;
    fn neg(self) -> Expr {
        self.unary(Unary::Neg)
    }
}

impl ops::Not for Expr {
    type Output = Expr;
    fn not(self) -> Expr {
        self.unary(Unary::Not)
    }
}
