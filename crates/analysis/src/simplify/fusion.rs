//! Merging a comprehension with the one that it reads. No name may be bound twice in the expression.

use mexlab_model::law::{Binary, Expr, Fold, Name, Source, Unary};

pub fn fuse(expr: &mut Expr) {
    expr.rewrite(&mut |e| {
        if let Some(better) = fused(e) {
            *e = better;
            fuse(e);
        }
    });
}

/// `(item, x, list)` for `[item for x in list]`, if the item is no comprehension itself.
fn as_map(expr: &Expr) -> Option<(&Expr, &Name, &Expr)> {
    let Expr::Each { item, source, filter: None } = expr else { return None };
    let Source::Items(name, list) = &**source else { return None };
    is_plain(item).then_some((item, name, list))
}

fn is_plain(expr: &Expr) -> bool {
    !expr.any(&mut |e| matches!(e, Expr::Each { .. } | Expr::Call(..)))
}

fn with(expr: &Expr, name: &Name, value: &Expr) -> Expr {
    expr.clone().substitute(&[(name.clone(), value.clone())])
}

/// `(list, value)` for `[x op value for x in list]`.
fn as_comparison(expr: &Expr, op: Binary) -> Option<(Expr, Expr)> {
    let (Expr::Binary(own, left, value), name, list) = as_map(expr)? else { return None };
    (*own == op && **left == Expr::Var(name.clone()) && !value.mentions(name))
        .then(|| (list.clone(), (**value).clone()))
}

fn fused(expr: &Expr) -> Option<Expr> {
    match expr {
        Expr::Binary(Binary::Index, list, index) => match &**list {
            Expr::List(items) => items.get(usize::try_from(index.as_i64()?).ok()?).cloned(),
            _ => as_map(list)
                .map(|(item, name, list)| with(item, name, &list.clone().binary(Binary::Index, (**index).clone()))),
        },
        Expr::Unary(Unary::Len, list) => match &**list {
            Expr::Unary(Unary::Sorted, inner) | Expr::Slice { of: inner, start: None, stop: None, step: -1 } => {
                Some((**inner).clone().unary(Unary::Len))
            }
            _ => as_map(list).map(|(.., list)| list.clone().unary(Unary::Len)),
        },
        Expr::Slice { of, start: None, stop: None, step } => {
            let (item, name, list) = as_map(of)?;
            Some(item.clone().each(Source::Items(name.clone(), list.clone().slice(None, None, *step)), None))
        }
        Expr::Fold(Fold::Sum, flags) => {
            as_comparison(flags, Binary::Eq).map(|(list, value)| list.binary(Binary::Count, value))
        }
        Expr::Fold(Fold::Xor, parts) => {
            let (item, _, list) = as_map(parts)?;
            item.as_i64().map(|value| Expr::int(value) * (list.clone().unary(Unary::Len) % 2))
        }
        Expr::Binary(Binary::Find, flags, wanted) if **wanted == Expr::Bool(false) => {
            as_comparison(flags, Binary::Ne).map(|(list, value)| list.binary(Binary::Find, value))
        }
        Expr::Each { item, source, filter } => {
            let (name, value, source, condition) = merged(source)?;
            let filter = filter.as_deref().map(|filter| with(filter, &name, &value));
            let filter = condition.into_iter().chain(filter).reduce(|a, b| a.binary(Binary::And, b));
            Some(with(item, &name, &value).each(source, filter))
        }
        _ => None,
    }
}

/// For a source that reads a comprehension: the name that goes, what stands for it, the new source, and a new filter.
fn merged(source: &Source) -> Option<(Name, Expr, Source, Option<Expr>)> {
    match source {
        Source::Items(name, Expr::Each { item, source, filter }) if is_plain(item) => {
            Some((name.clone(), (**item).clone(), (**source).clone(), filter.as_deref().cloned()))
        }
        Source::Enumerate(index, name, list) => {
            let (item, inner, list) = as_map(list)?;
            Some((name.clone(), item.clone(), Source::Enumerate(index.clone(), inner.clone(), list.clone()), None))
        }
        Source::Zip(name, other, left, right) => {
            let (item, inner, list) = as_map(left)?;
            Some(if list == right {
                (
                    name.clone(),
                    with(item, inner, &Expr::Var(other.clone())),
                    Source::Items(other.clone(), right.clone()),
                    None,
                )
            } else {
                (
                    name.clone(),
                    item.clone(),
                    Source::Zip(inner.clone(), other.clone(), list.clone(), right.clone()),
                    None,
                )
            })
        }
        _ => None,
    }
}
