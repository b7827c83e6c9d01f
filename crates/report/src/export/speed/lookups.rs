//! Searches and counts in a sequence that a loop leaves alone, as binary searches in a sorted copy.

use mexlab_model::law::{Binary, Expr, Fold, Law, Name, Source, Type, Unary};

use super::hoist::Place;
use super::is_total;
use crate::export::plan::{COUNT_BELOW, COUNT_UP_TO, RUNNING_MAXIMA, fresh_name, uses};

/// A constant sequence up to this long is searched as it is.
const LONGEST_SCANNED: usize = 32;

/// A quicker expression with the same value, once its invariant parts are hoisted.
pub fn indexed(expr: &Expr, place: &Place, law: &Law) -> Option<Expr> {
    let is_worthwhile = |seq: &Expr| match seq {
        Expr::List(_) | Expr::Binary(Binary::Range, ..) => false,
        Expr::Table(values) => values.len() > LONGEST_SCANNED,
        _ => place.can_hoist(seq, law),
    };
    let listed = |e: &Expr, kind: &Type| listed(e.clone(), kind, law);
    let count = |seq: &Expr, item: &Expr| {
        let kind = place.scope.type_of(seq);
        let keys = if matches!(kind.item(), Type::Seq(_)) { listed(seq, &kind) } else { seq.clone() };
        how_many(keys, Binary::Eq, listed(item, &kind.item()))
    };
    let is_flat = |seq: &Expr| matches!(place.scope.type_of(seq).item(), Type::Int | Type::Bool | Type::Char);
    match expr {
        Expr::Binary(Binary::In, item, seq) if is_worthwhile(seq) => Some(count(seq, item)?.binary(Binary::Gt, 0)),
        Expr::Binary(Binary::Count, seq, item) if is_worthwhile(seq) => count(seq, item),
        Expr::Binary(Binary::Find, seq, item) if is_worthwhile(seq) && is_flat(seq) => {
            let (i, x) = (fresh_name(law, "place"), fresh_name(law, "key"));
            let number = |e: Expr| if place.scope.type_of(item) == Type::Char { e.unary(Unary::Ord) } else { e };
            let entry = Expr::List(vec![number(Expr::Var(x.clone())), Expr::Var(i.clone())]);
            let index = entry.each(Source::Enumerate(i, x, (**seq).clone()), None).unary(Unary::Sorted);
            let [from, to] = block(&index, number((**item).clone()));
            let first = index.binary(Binary::Index, from.clone()).binary(Binary::Index, 1);
            Some(from.binary(Binary::Lt, to).choose(first, (**seq).clone().unary(Unary::Len)))
        }
        Expr::Fold(Fold::Sum, slice) if let Expr::Slice { of, start, stop, step: 1 } = &**slice => {
            is_worthwhile(of).then(|| slice_sum(of, start.as_deref(), stop.as_deref()))
        }
        Expr::Fold(fold @ (Fold::Min | Fold::Max), slice)
            if let Expr::Slice { of, start, stop, step: 1 } = &**slice
                && is_worthwhile(of)
                && is_flat(of) =>
        {
            slice_extreme(*fold, of, start.as_deref(), stop.as_deref(), law)
        }
        Expr::Fold(fold @ (Fold::Any | Fold::All), each) if matches!(**each, Expr::Each { filter: Some(_), .. }) => {
            Some(grouped(each, place, law)?.fold(*fold))
        }
        Expr::Each { .. } => grouped(expr, place, law),
        Expr::Fold(fold @ (Fold::Any | Fold::All), each) if let Expr::Each { item, source, filter: None } = &**each => {
            let found = Search::new(source, item, place, law)?;
            let total = found.keys.clone().unary(Unary::Len);
            let count = how_many(found.keys, found.relation, found.wanted)?;
            Some(if *fold == Fold::Any { count.binary(Binary::Gt, 0) } else { count.binary(Binary::Eq, total) })
        }
        _ => {
            let (source, test) = counted(expr)?;
            let found = Search::new(source, test, place, law)?;
            how_many(found.keys, found.relation, found.wanted)
        }
    }
}

/// The source and the test, if the expression counts the turns that pass a test.
pub fn counted(expr: &Expr) -> Option<(&Source, &Expr)> {
    let (Expr::Fold(Fold::Sum, each) | Expr::Unary(Unary::Len, each)) = expr else { return None };
    let Expr::Each { item, source, filter } = &**each else { return None };
    match (expr, filter) {
        (Expr::Fold(..), None) => Some((source, item)),
        (Expr::Fold(..), Some(filter)) => (item.as_i64() == Some(1)).then_some((source, filter)),
        (_, filter) => Some((source, filter.as_deref()?)),
    }
}

/// The comparison that says the same with its sides exchanged.
pub fn mirrored(op: Binary) -> Option<Binary> {
    use Binary::{Eq, Ge, Gt, Le, Lt, Ne};
    [(Eq, Eq), (Ne, Ne), (Lt, Gt), (Gt, Lt), (Le, Ge), (Ge, Le)]
        .into_iter()
        .find(|pair| pair.0 == op)
        .map(|pair| pair.1)
}

/// A test `key relation wanted` on each turn of a source, where only `wanted` differs from one search to the next.
struct Search {
    /// The key of each turn.
    keys: Expr,
    relation: Binary,
    wanted: Expr,
}

impl Search {
    fn new(source: &Source, test: &Expr, place: &Place, law: &Law) -> Option<Search> {
        let Expr::Binary(op, a, b) = test else { return None };
        let is_free = |e: &Expr| !source.names().into_iter().any(|name| uses(e, name));
        let (key, relation, wanted) =
            if is_free(b) { (a, mirrored(mirrored(*op)?)?, b) } else { (b, mirrored(*op)?, a) };
        let scope = place.scope.inside(source);
        // The law may stop before it comes to a bad index.
        let harmless = |e: &Expr| match e {
            Expr::Binary(Binary::Index, seq, index) if scope.type_of(e) == Type::Int => {
                within(seq, index).choose(e.clone(), 0)
            }
            _ => e.clone(),
        };
        let (key, wanted) = (harmless(key), &harmless(wanted));
        let is_number = |e: &Expr| matches!(scope.type_of(e), Type::Int | Type::Bool);
        let is_usable = is_number(&key) && is_number(wanted) && is_free(wanted) && !is_free(&key);
        let keys = key.clone().each(source.clone(), None);
        let is_fixed = place.can_hoist(&keys, law) && is_total(&key, law) && is_total(wanted, law);
        (is_usable && is_fixed && !matches!(source, Source::Pairs(..))).then(|| Search {
            keys,
            relation,
            wanted: wanted.clone(),
        })
    }
}

fn within(seq: &Expr, index: &Expr) -> Expr {
    let length = || seq.clone().unary(Unary::Len);
    index.clone().binary(Binary::In, (-length()).binary(Binary::Range, length()))
}

/// Whether `item` indexes a sequence, and `test` says that the index is within it.
pub fn is_safe_index(test: &Expr, item: &Expr) -> bool {
    matches!(item, Expr::Binary(Binary::Index, seq, index) if *test == within(seq, index))
}

/// How many of the keys stand in the relation to `wanted`.
fn how_many(keys: Expr, relation: Binary, wanted: Expr) -> Option<Expr> {
    let sorted =
        if matches!(keys, Expr::Unary(Unary::Sorted | Unary::Distinct, _)) { keys } else { keys.unary(Unary::Sorted) };
    let [below, up_to] = [COUNT_BELOW, COUNT_UP_TO].map(|name| Expr::call(name, [sorted.clone(), wanted.clone()]));
    let all = sorted.unary(Unary::Len);
    Some(match relation {
        Binary::Lt => below,
        Binary::Le => up_to,
        Binary::Gt => all - up_to,
        Binary::Ge => all - below,
        Binary::Eq => up_to - below,
        Binary::Ne => all - (up_to - below),
        _ => return None,
    })
}

/// Where the entries for a key begin and end in a sorted list of keys and places.
fn block(index: &Expr, key: Expr) -> [Expr; 2] {
    [key.clone(), key + 1].map(|key| Expr::call(COUNT_BELOW, [index.clone(), Expr::List(vec![key])]))
}

/// A comprehension that keeps the turns with some keys, such as a vertex's edges, as one over only those.
fn grouped(each: &Expr, place: &Place, law: &Law) -> Option<Expr> {
    let Expr::Each { item, source, filter: Some(filter) } = each else { return None };
    let (test, rest) = match &**filter {
        Expr::Binary(Binary::And, test, rest) => (&**test, Some((**rest).clone())),
        test => (test, None),
    };
    let (i, key) = (fresh_name(law, "place"), fresh_name(law, "key"));
    let turns_with = |test: &Expr| {
        let found = Search::new(source, test, place, law).filter(|found| found.relation == Binary::Eq)?;
        let entry = Expr::List(vec![Expr::Var(key.clone()), Expr::Var(i.clone())]);
        let index = entry.each(Source::Enumerate(i.clone(), key.clone(), found.keys), None).unary(Unary::Sorted);
        let [from, to] = block(&index, found.wanted);
        let entries = Source::Items(key.clone(), index.slice(Some(from), Some(to), 1));
        Some(Expr::Var(key.clone()).binary(Binary::Index, 1).each(entries, None))
    };
    let turns = match test {
        Expr::Binary(Binary::Or, a, b) => turns_with(a)?.binary(Binary::Concat, turns_with(b)?).unary(Unary::Distinct),
        _ => turns_with(test)?,
    };
    let (entries, turn) = (Source::Items(i.clone(), turns.clone()), Expr::Var(i));
    let picked = |seq: &Expr| match seq {
        Expr::Binary(Binary::Range, from, _) => (turn.clone() + (**from).clone()).each(entries.clone(), None),
        _ => seq.clone().binary(Binary::Index, turn.clone()).each(entries.clone(), None),
    };
    let source = match &**source {
        Source::Items(x, seq) => Source::Items(x.clone(), picked(seq)),
        Source::Enumerate(i, x, seq) => Source::Zip(i.clone(), x.clone(), turns, picked(seq)),
        Source::Zip(x, y, left, right) => Source::Zip(x.clone(), y.clone(), picked(left), picked(right)),
        Source::Pairs(..) => return None,
    };
    Some((**item).clone().each(source, rest))
}

/// The place in the sequence that an end of a slice stands for.
fn clamped(seq: &Expr, end: &Expr) -> Expr {
    let length = || seq.clone().unary(Unary::Len);
    let from_end = (end.clone() + length()).binary(Binary::Max, 0);
    end.clone().binary(Binary::Lt, 0).choose(from_end, end.clone().binary(Binary::Min, length()))
}

/// The least or the largest item of a start or an end of the sequence, from its running maxima.
fn slice_extreme(fold: Fold, seq: &Expr, start: Option<&Expr>, stop: Option<&Expr>, law: &Law) -> Option<Expr> {
    let (items, count) = match (start, stop) {
        (None, Some(stop)) => (seq.clone(), clamped(seq, stop)),
        (Some(start), None) => (seq.clone().slice(None, None, -1), seq.clone().unary(Unary::Len) - clamped(seq, start)),
        _ => return None,
    };
    let (x, signed) = (fresh_name(law, "item"), |e: Expr| if fold == Fold::Min { -e } else { e });
    let items = if fold == Fold::Min { (-Expr::Var(x.clone())).each(Source::Items(x, items), None) } else { items };
    Some(signed(Expr::call(RUNNING_MAXIMA, [items]).binary(Binary::Index, count)))
}

/// The sum of a slice, as the difference of two running totals.
fn slice_sum(seq: &Expr, start: Option<&Expr>, stop: Option<&Expr>) -> Expr {
    let length = || seq.clone().unary(Unary::Len);
    let clamped = |end: &Expr| clamped(seq, end);
    let totals = Expr::List(vec![0.into()]).binary(Binary::Concat, seq.clone()).unary(Unary::PrefixSums);
    let stop = stop.map_or_else(length, clamped);
    let before =
        start.map(|start| totals.clone().binary(Binary::Index, clamped(start).binary(Binary::Min, stop.clone())));
    before.into_iter().fold(totals.binary(Binary::Index, stop), |sum, before| sum - before)
}

/// The same value with a list for each sequence in it, since Python orders a list only against a list.
fn listed(expr: Expr, kind: &Type, law: &Law) -> Expr {
    let Type::Seq(item) = kind else { return expr };
    let x: Name = fresh_name(law, "part");
    listed(Expr::Var(x.clone()), item, law).each(Source::Items(x, expr), None)
}
