//! The lazy built-ins and `itertools`. Each is its first fields and the function that advances them.

use mexlab_lang::{BinaryOp, Builtin};

use super::call::{Arguments, call};
use super::iterate::{bump, collect, iter, iterator, next};
use super::{Context, Kind, Run, V, combinatorics, compare, fail, list, number, operator};

/// Ends the iteration if there is no item.
macro_rules! item {
    ($next:expr) => {
        match $next? {
            Some(item) => item,
            None => return Ok(None),
        }
    };
}

fn iters(cx: &mut Context, iterables: &[V]) -> Run<V> {
    let all = cx.heap.tuple(iterables)?;
    (0..all.size()).try_for_each(|i| iter(cx, all.get(i)).map(|items| all.set(i, items)))?;
    Ok(all)
}

/// One item from each iterator, until one ends.
fn zipped(cx: &mut Context, sources: V, strict: bool) -> Run<Option<V>> {
    let row = cx.heap.tuple(sources.values())?;
    for i in 0..row.size() {
        let Some(item) = next(cx, sources.get(i))? else {
            for other in (1..row.size()).filter(|_| strict) {
                if i > 0 || next(cx, sources.get(other))?.is_some() {
                    fail!("the arguments of `zip` differ in length");
                }
            }
            return Ok(None);
        };
        row.set(i, item);
    }
    Ok((row.size() > 0).then_some(row))
}

/// `function(item)`, or the item itself if the function is `None`.
fn keyed(cx: &mut Context, function: V, item: V) -> Run<V> {
    if function.is(Kind::None) { Ok(item) } else { call(cx, function, &[item]) }
}

fn passes(cx: &mut Context, test: V, item: V) -> Run<bool> {
    keyed(cx, test, item).map(|verdict| compare::truth(cx, verdict))
}

/// Adds `step` to a field, and gives what it held.
fn count_on(cx: &mut Context, this: V, field: usize, step: V) -> Run<V> {
    let now = this.get(field);
    this.set(field, operator::binary(cx, BinaryOp::Add, now, step)?);
    Ok(now)
}

pub fn lazy(cx: &mut Context, builtin: Builtin, arguments: &Arguments) -> Run<V> {
    let (first, second) = (arguments.at(0), arguments.at(1));
    match builtin {
        Builtin::Enumerate | Builtin::Count => {
            let (source, start, step) = match builtin {
                Builtin::Count => (V::NONE, arguments.get(0), arguments.get(1)),
                _ => (iter(cx, first)?, arguments.get(1), None),
            };
            let start = number::int(start.unwrap_or(V::ZERO)).and_then(|start| number::value(cx, start))?;
            iterator(cx, &[source, start, step.unwrap_or(V::int(1))], |cx, this| {
                if this.get(0).is(Kind::None) {
                    return count_on(cx, this, 1, this.get(2)).map(Some);
                }
                let item = item!(next(cx, this.get(0)));
                let pair = [count_on(cx, this, 1, this.get(2))?, item];
                cx.heap.tuple(&pair).map(Some)
            })
        }
        Builtin::Zip => {
            let strict = arguments.keyword("strict").is_some_and(|strict| compare::truth(cx, strict));
            let fields = [iters(cx, arguments.positional)?, V::bool(strict)];
            iterator(cx, &fields, |cx, this| zipped(cx, this.get(0), this.number(1) == 1))
        }
        Builtin::ZipLongest => {
            let fields = [iters(cx, arguments.positional)?, arguments.keyword("fillvalue").unwrap_or(V::NONE)];
            iterator(cx, &fields, |cx, this| {
                let (row, mut any) = (cx.heap.tuple(this.get(0).values())?, false);
                for i in 0..row.size() {
                    let item = next(cx, row.get(i))?;
                    any |= item.is_some();
                    row.set(i, item.unwrap_or(this.get(1)));
                }
                Ok(any.then_some(row))
            })
        }
        Builtin::Map | Builtin::Starmap => {
            let mut rows = iter(cx, second)?;
            if arguments.positional.len() > 2 {
                let rest = iters(cx, &arguments.positional[1..])?;
                rows = iterator(cx, &[rest], |cx, this| zipped(cx, this.get(0), false))?;
            } else if builtin == Builtin::Map {
                return iterator(cx, &[first, rows], |cx, this| {
                    let item = item!(next(cx, this.get(1)));
                    call(cx, this.get(0), &[item]).map(Some)
                });
            }
            iterator(cx, &[first, rows], |cx, this| {
                let row = item!(next(cx, this.get(1)));
                let row = collect(cx, row)?;
                call(cx, this.get(0), row.values()).map(Some)
            })
        }
        Builtin::Filter | Builtin::Filterfalse => {
            let fields = [first, iter(cx, second)?, V::bool(builtin == Builtin::Filter)];
            iterator(cx, &fields, |cx, this| {
                loop {
                    let item = item!(next(cx, this.get(1)));
                    if passes(cx, this.get(0), item)? == (this.number(2) == 1) {
                        return Ok(Some(item));
                    }
                }
            })
        }
        Builtin::Takewhile => {
            let fields = [first, iter(cx, second)?];
            iterator(cx, &fields, |cx, this| {
                let item = item!(next(cx, this.get(1)));
                let taken = passes(cx, this.get(0), item)?;
                if !taken {
                    this.set(1, iter(cx, V::EMPTY)?);
                }
                Ok(taken.then_some(item))
            })
        }
        Builtin::Dropwhile => {
            let fields = [first, iter(cx, second)?, V::ZERO];
            iterator(cx, &fields, |cx, this| {
                loop {
                    let item = item!(next(cx, this.get(1)));
                    if this.number(2) > 0 || !passes(cx, this.get(0), item)? {
                        bump(this, 2);
                        return Ok(Some(item));
                    }
                }
            })
        }
        Builtin::Compress => {
            let sources = iters(cx, &[first, second])?;
            iterator(cx, &[sources], |cx, this| {
                loop {
                    let pair = item!(zipped(cx, this.get(0), false));
                    if compare::truth(cx, pair.get(1)) {
                        return Ok(Some(pair.get(0)));
                    }
                }
            })
        }
        Builtin::Reversed => {
            let items = match first.kind() {
                Kind::Tuple | Kind::List | Kind::Str | Kind::Range => first,
                Kind::Wide | Kind::Dict | Kind::View => collect(cx, first)?,
                _ => fail!("{} cannot be reversed", first.described()),
            };
            let fields = [items, operator::len_value(cx, items)?];
            iterator(cx, &fields, |cx, this| {
                let left = this.number(1);
                if left == 0 || left as u64 > operator::len(cx, this.get(0))? {
                    return Ok(None);
                }
                this.set(1, V::count(left - 1));
                operator::index(cx, this.get(0), this.get(1)).map(Some)
            })
        }
        Builtin::Chain | Builtin::ChainFromIterable => {
            let sources = if builtin == Builtin::Chain { cx.heap.tuple(arguments.positional)? } else { first };
            let fields = [iter(cx, sources)?, iter(cx, V::EMPTY)?];
            iterator(cx, &fields, |cx, this| {
                loop {
                    if let Some(item) = next(cx, this.get(1))? {
                        return Ok(Some(item));
                    }
                    let source = item!(next(cx, this.get(0)));
                    this.set(1, iter(cx, source)?);
                }
            })
        }
        Builtin::Accumulate => {
            let function = arguments.given(1).unwrap_or(V::builtin(Builtin::OpAdd));
            let fields = [iter(cx, first)?, function, arguments.at(2), V::ZERO];
            iterator(cx, &fields, |cx, this| {
                if bump(this, 3) > 0 {
                    let item = item!(next(cx, this.get(0)));
                    this.set(2, call(cx, this.get(1), &[this.get(2), item])?);
                } else if this.get(2).is(Kind::None) {
                    this.set(2, item!(next(cx, this.get(0))));
                }
                Ok(Some(this.get(2)))
            })
        }
        Builtin::Repeat => {
            let times = arguments.given(1).map_or(Ok(i64::MAX), number::small)?.max(0);
            iterator(cx, &[first, V::ZERO, V::int(times)], |_, this| {
                Ok((bump(this, 1) < this.number(2)).then(|| this.get(0)))
            })
        }
        Builtin::Cycle => {
            let fields = [iter(cx, first)?, list::with_capacity(cx, 8)?, V::ZERO];
            iterator(cx, &fields, |cx, this| match remembered(cx, this)? {
                None if this.number(2) > 0 => {
                    this.set(2, V::ZERO);
                    remembered(cx, this)
                }
                item => Ok(item),
            })
        }
        Builtin::Tee => {
            let fields = [iter(cx, first)?, list::with_capacity(cx, 8)?, V::ZERO];
            let count = arguments.get(1).map_or(Ok(2), |count| number::natural(count, "tee"))?;
            let copies = cx.heap.generated(Kind::Tuple, count, |_| V::NONE)?;
            (0..count).try_for_each(|i| iterator(cx, &fields, remembered).map(|copy| copies.set(i, copy)))?;
            Ok(copies)
        }
        Builtin::Pairwise => {
            let fields = [iter(cx, first)?, V::UNBOUND];
            iterator(cx, &fields, |cx, this| {
                let before = if this.get(1).is(Kind::Unbound) { item!(next(cx, this.get(0))) } else { this.get(1) };
                this.set(1, item!(next(cx, this.get(0))));
                cx.heap.tuple(&[before, this.get(1)]).map(Some)
            })
        }
        Builtin::Batched => {
            if number::small(second)? < 1 {
                fail!("`batched` needs batches of at least one item");
            }
            let fields = [iter(cx, first)?, second];
            iterator(cx, &fields, |cx, this| {
                let batch = sliced(cx, this.get(0), &[this.get(1)])?;
                Ok(Some(collect(cx, batch)?).filter(|batch| batch.size() > 0))
            })
        }
        Builtin::Islice => sliced(cx, first, &arguments.positional[1..]),
        Builtin::Groupby => grouped(cx, first, second),
        _ => combinatorics::selections(cx, builtin, arguments),
    }
}

/// Advances `[source, the items so far, index]`.
fn remembered(cx: &mut Context, this: V) -> Run<Option<V>> {
    if this.number(2) == this.get(1).get(list::ITEMS).size() {
        let item = item!(next(cx, this.get(0)));
        list::push(cx, this.get(1), item)?;
    }
    Ok(Some(this.get(1).get(list::ITEMS).get(bump(this, 2))))
}

fn sliced(cx: &mut Context, iterable: V, bounds: &[V]) -> Run<V> {
    let bound = |i: usize, default: i64| match bounds.get(i).filter(|bound| !bound.is(Kind::None)) {
        Some(&bound) => number::natural(bound, "islice").map(V::count),
        None => Ok(V::int(default)),
    };
    let (start, stop) =
        if bounds.len() == 1 { (V::ZERO, bound(0, i64::MAX)?) } else { (bound(0, 0)?, bound(1, i64::MAX)?) };
    let fields = [iter(cx, iterable)?, V::ZERO, start, stop, bound(2, 1)?];
    if fields[4].bits() == 0 {
        fail!("the step of `islice` is zero");
    }
    iterator(cx, &fields, |cx, this| {
        while this.number(1) < this.number(2) {
            item!(next(cx, this.get(0)));
            bump(this, 1);
        }
        if bump(this, 1) >= this.number(3) {
            return Ok(None);
        }
        this.set(2, V::count((this.number(2) + this.number(4)).min(this.number(3))));
        next(cx, this.get(0))
    })
}

fn grouped(cx: &mut Context, iterable: V, key: V) -> Run<V> {
    const ITEM: usize = 2;
    const KEY: usize = 3;
    const GROUP_KEY: usize = 4;
    const GROUP: usize = 5;
    /// Looks at the next item, and says whether it belongs to the current group.
    fn peek(cx: &mut Context, this: V) -> Run<Option<bool>> {
        if this.get(ITEM).is(Kind::Unbound) {
            let item = item!(next(cx, this.get(0)));
            this.set(KEY, keyed(cx, this.get(1), item)?);
            this.set(ITEM, item);
        }
        compare::equal(cx, this.get(KEY), this.get(GROUP_KEY)).map(Some)
    }
    let fields = [iter(cx, iterable)?, key, V::UNBOUND, V::UNBOUND, V::UNBOUND, V::ZERO];
    iterator(cx, &fields, |cx, this| {
        bump(this, GROUP);
        while item!(peek(cx, this)) {
            this.set(ITEM, V::UNBOUND);
        }
        this.set(GROUP_KEY, this.get(KEY));
        let group = iterator(cx, &[this, this.get(GROUP)], |cx, group| {
            let this = group.get(0);
            if this.number(GROUP) != group.number(1) || !item!(peek(cx, this)) {
                return Ok(None);
            }
            let item = this.get(ITEM);
            this.set(ITEM, V::UNBOUND);
            Ok(Some(item))
        })?;
        cx.heap.tuple(&[this.get(KEY), group]).map(Some)
    })
}
