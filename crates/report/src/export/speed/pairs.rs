//! Counts and sums over all pairs of items, from one pass or one sort.

use mexlab_model::law::{Binary, Expr, Fold, Law, Name, Scope, Source, Type, Unary};

use super::is_total;
use super::lookups::{counted, mirrored};
use crate::export::plan::{INVERSIONS, fresh_name, renamed, uses};

/// The pairs of a sequence, of which `x` is the earlier item and `y` the later.
struct Pairs<'a> {
    x: &'a Name,
    y: &'a Name,
    seq: &'a Expr,
    scope: Scope<'a>,
    law: &'a Law,
}

/// A quicker expression with the same value.
pub fn over_pairs(expr: &Expr, scope: &Scope, law: &Law) -> Option<Expr> {
    let (source, item) = counted(expr)?;
    let Source::Pairs(x, y, seq) = source else { return None };
    let pairs = Pairs { x, y, seq, scope: scope.inside(source), law };
    let is_sum = matches!(expr, Expr::Fold(_, each) if matches!(**each, Expr::Each { filter: None, .. }));
    // A sequence of one item has no pairs, so the law never computed anything from that item.
    (x != y && is_total(item, law)).then_some(())?;
    pairs.count(item).or_else(|| pairs.sum(item).filter(|_| is_sum))
}

impl Pairs<'_> {
    fn length(&self) -> Expr {
        self.seq.clone().unary(Unary::Len)
    }

    /// The list of `f(item)`, if `a` is `f(x)` and `b` is `f(y)`.
    fn keys(&self, a: &Expr, b: &Expr) -> Option<Expr> {
        let is_flat = matches!(self.scope.type_of(a), Type::Int | Type::Bool | Type::Char);
        (is_flat && !uses(a, self.y) && renamed(a, &[(self.x.clone(), self.y.clone())])? == *b).then_some(())?;
        let each = || a.clone().each(Source::Items(self.x.clone(), self.seq.clone()), None);
        Some(if *a == Expr::Var(self.x.clone()) { self.seq.clone() } else { each() })
    }

    /// How many pairs pass a comparison, by merge sort.
    fn count(&self, test: &Expr) -> Option<Expr> {
        let Expr::Binary(op, a, b) = test else { return None };
        let (keys, relation) = self.keys(a, b).zip(Some(*op)).or_else(|| self.keys(b, a).zip(mirrored(*op)))?;
        let falling = Expr::call(INVERSIONS, [keys.clone()]);
        let rising = Expr::call(INVERSIONS, [keys.slice(None, None, -1)]);
        let all = self.length() * (self.length() - 1) / 2;
        Some(match relation {
            Binary::Gt => falling,
            Binary::Lt => rising,
            Binary::Le => all - falling,
            Binary::Ge => all - rising,
            Binary::Ne => falling + rising,
            Binary::Eq => all - falling - rising,
            _ => return None,
        })
    }

    /// The sum of `value` over `name` in `seq`, each times the number of items after it or before it.
    fn weighted(&self, value: &Expr, name: &Name, seq: Expr, by_later: bool) -> Expr {
        let place = fresh_name(self.law, "place");
        let weight = if by_later { self.length() - 1 - Expr::Var(place.clone()) } else { Expr::Var(place.clone()) };
        (value.clone() * weight).each(Source::Enumerate(place, name.clone(), seq), None).fold(Fold::Sum)
    }

    fn sum(&self, item: &Expr) -> Option<Expr> {
        use Binary::{Add, Max, Min, Mul, Sub};
        let x = Expr::Var(self.x.clone());
        let keys = |a: &Expr, b: &Expr| self.keys(a, b).or_else(|| self.keys(b, a));
        let extreme = |keys: Expr, is_least| self.weighted(&x, self.x, keys.unary(Unary::Sorted), is_least);
        Some(match item {
            _ if !uses(item, self.y) => self.weighted(item, self.x, self.seq.clone(), true),
            _ if !uses(item, self.x) => self.weighted(item, self.y, self.seq.clone(), false),
            Expr::Binary(op @ (Add | Sub), a, b) => self.sum(a)?.binary(*op, self.sum(b)?),
            Expr::Binary(op @ (Min | Max), a, b) => extreme(keys(a, b)?, *op == Min),
            Expr::Unary(Unary::Abs, gap) if let Expr::Binary(Sub, a, b) = &**gap => {
                extreme(keys(a, b)?, false) - extreme(keys(a, b)?, true)
            }
            Expr::Binary(Mul, a, b) => {
                let (keys, total) = (keys(a, b)?, Expr::Var(self.y.clone()));
                let earlier = Expr::List(vec![0.into()]).binary(Binary::Concat, keys.clone()).unary(Unary::PrefixSums);
                (x * total).each(Source::Zip(self.x.clone(), self.y.clone(), keys, earlier), None).fold(Fold::Sum)
            }
            _ => return None,
        })
    }
}
