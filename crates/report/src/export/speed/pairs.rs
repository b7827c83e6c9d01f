//! Counts, sums and xors over all pairs of items, from one pass or from sorting.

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
    let (source, item) = match expr {
        Expr::Fold(Fold::Xor, each) if let Expr::Each { item, source, filter: None } = &**each => (&**source, &**item),
        _ => counted(expr)?,
    };
    let Source::Pairs(x, y, seq) = source else { return None };
    let pairs = Pairs { x, y, seq, scope: scope.inside(source), law };
    let is_sum = matches!(expr, Expr::Fold(_, each) if matches!(**each, Expr::Each { filter: None, .. }));
    // A sequence of one item has no pairs, so the law never computed anything from that item.
    (x != y && is_total(item, law)).then_some(())?;
    if matches!(expr, Expr::Fold(Fold::Xor, _)) {
        return pairs.xor(item);
    }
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

    /// The xor of differences, each perhaps less 1. A bit of one is those of its two items and the borrow from below,
    /// and the pairs that borrow are the inversions of the lower bits.
    fn xor(&self, item: &Expr) -> Option<Expr> {
        let (gap, borrows) = match item {
            Expr::Binary(Binary::Sub, gap, one) if one.as_i64() == Some(1) => (&**gap, Binary::Ge),
            _ => (item, Binary::Gt),
        };
        let keys = match gap {
            Expr::Unary(Unary::Abs, gap) if let Expr::Binary(Binary::Sub, a, b) = &**gap => {
                self.keys(a, b).or_else(|| self.keys(b, a))?.unary(Unary::Sorted)
            }
            Expr::Binary(Binary::Sub, a, b) => {
                self.keys(b, a).or_else(|| Some(self.keys(a, b)?.slice(None, None, -1)))?
            }
            _ => return None,
        };
        let (bit, [x, y]) = (fresh_name(self.law, "bit"), [self.x, self.y].map(|name| Expr::Var(name.clone())));
        let (pairs, unit) =
            (Pairs { seq: &keys, scope: self.scope.clone(), ..*self }, Expr::int(1) << Expr::Var(bit.clone()));
        let borrowing =
            pairs.count(&(x.clone() & (unit.clone() - 1)).binary(borrows, y.clone() & (unit.clone() - 1)))?;
        let width = (keys.clone().fold(Fold::Max) - keys.clone().fold(Fold::Min)).unary(Unary::BitLength);
        let bits = Source::Items(bit, Expr::int(0).binary(Binary::Range, width.clone()));
        let own = keys.clone().fold(Fold::Xor) * ((self.length() + 1) % 2);
        let low = (own % (Expr::int(1) << width.clone())) ^ (borrowing % 2 * unit).each(bits, None).fold(Fold::Sum);
        // The higher bits of a difference are all its sign.
        Some(low - ((pairs.count(&x.binary(borrows, y))? % 2) << width))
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
