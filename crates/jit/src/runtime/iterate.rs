//! Iteration. An iterator is a record whose last field is the function that advances it.

use mexlab_model::counted;

use super::range::Range;
use super::{Context, Fault, Kind, Run, V, call, dict, fail, list, operator, set};

/// Gives the next item of the iterator that it is handed.
pub type Advance = fn(&mut Context, V) -> Run<Option<V>>;

pub fn iterator(cx: &mut Context, fields: &[V], advance: Advance) -> Run<V> {
    let advance = V::advance(advance);
    cx.heap.generated(Kind::Iterator, fields.len() + 1, |i| *fields.get(i).unwrap_or(&advance))
}

/// Counts up the field `index` of `this`, and gives what it held.
pub fn bump(this: V, index: usize) -> usize {
    this.set(index, V::count(this.number(index).wrapping_add(1)));
    this.number(index).wrapping_sub(1)
}

pub fn iter(cx: &mut Context, value: V) -> Run<V> {
    match value.kind() {
        Kind::Iterator | Kind::Generator => Ok(value),
        Kind::Tuple | Kind::List | Kind::Buffer => iterator(cx, &[value, V::ZERO], |_, this| {
            let item = this.get(0).sequence().and_then(|items| items.get(this.number(1)).copied());
            Ok(item.inspect(|_| _ = bump(this, 1)))
        }),
        Kind::Str => iterator(cx, &[value, V::ZERO], |_, this| {
            Ok((this.number(1) < this.get(0).size()).then(|| this.get(0).part(bump(this, 1), 1)))
        }),
        Kind::Range => iterator(cx, &[value, V::ZERO, V::int(Range::of(value).len() as i64)], |_, this| {
            Ok((this.number(1) < this.number(2)).then(|| V::int(Range::of(this.get(0)).at(bump(this, 1) as u64))))
        }),
        Kind::Dict | Kind::View => dict::iter(cx, value),
        Kind::Set => set::iter(cx, value),
        _ => collect(cx, value).and_then(|items| iter(cx, items)),
    }
}

#[inline]
pub fn next(cx: &mut Context, iterator: V) -> Run<Option<V>> {
    match iterator.kind() {
        Kind::Iterator => cx.deeper(|cx| iterator.get(iterator.size() - 1).as_advance()(cx, iterator)),
        Kind::Generator => call::resume(cx, iterator),
        Kind::Spent => collect(cx, iterator).map(|_| None),
        _ => {
            Err(Fault::mistake(format!("`next` needs an iterator, not {}", iterator.described()))
                .help("call iter on it"))
        }
    }
}

pub fn each(cx: &mut Context, iterable: V, mut visit: impl FnMut(&mut Context, V) -> Run<()>) -> Run<()> {
    if matches!(iterable.kind(), Kind::Tuple | Kind::List | Kind::Str) {
        // A list is read afresh each time, because `visit` may change it.
        for i in 0.. {
            let item = match iterable.sequence() {
                Some(items) => items.get(i).copied(),
                None => (i < iterable.size()).then(|| iterable.part(i, 1)),
            };
            let Some(item) = item else { break };
            cx.spend(2)?;
            visit(cx, item)?;
        }
        return Ok(());
    }
    let items = iter(cx, iterable)?;
    while let Some(item) = next(cx, items)? {
        visit(cx, item)?;
    }
    Ok(())
}

/// `tuple(iterable)`. Unless `iterable` is a tuple, nothing else points at the result.
pub fn collect(cx: &mut Context, iterable: V) -> Run<V> {
    if iterable.is(Kind::Tuple) {
        return Ok(iterable);
    }
    let items = gather(cx, iterable)?;
    cx.spend(items.size()).map(|()| items)
}

fn gather(cx: &mut Context, iterable: V) -> Run<V> {
    match iterable.kind() {
        Kind::List | Kind::Buffer => cx.heap.tuple(iterable.get(list::ITEMS).values()),
        Kind::Str => cx.heap.generated(Kind::Tuple, iterable.size(), |i| iterable.part(i, 1)),
        Kind::Wide => operator::characters(cx, iterable),
        Kind::Range => {
            let range = Range::of(iterable);
            cx.heap.generated(Kind::Tuple, range.len() as usize, |i| V::int(range.at(i as u64)))
        }
        Kind::Set | Kind::Frozenset => set::keys(cx, iterable),
        Kind::Dict | Kind::View | Kind::Iterator | Kind::Generator => {
            let items = list::with_capacity(cx, 8)?;
            each(cx, iterable, |cx, item| list::push(cx, items, item))?;
            Ok(items.get(list::ITEMS))
        }
        Kind::Spent => {
            let fault = Fault::mistake("an iterator made at the top level would be used up by its first use");
            Err(fault.help("wrap it in tuple(...) where it is made"))
        }
        Kind::Int => Err(Fault::mistake("an integer cannot be iterated over").help("to count up to n, write range(n)")),
        _ => fail!("{} cannot be iterated over", iterable.described()),
    }
}

/// The items as a tuple that nothing else points at.
pub fn collect_fresh(cx: &mut Context, iterable: V) -> Run<V> {
    if iterable.is(Kind::Tuple) { cx.heap.tuple(iterable.values()) } else { collect(cx, iterable) }
}

/// A tuple with one value for each of `count` targets. The target at `star` gets a list.
pub fn unpack(cx: &mut Context, value: V, count: usize, star: Option<usize>) -> Run<V> {
    let items = match value.kind() {
        Kind::Int | Kind::Bool | Kind::Big | Kind::None => {
            fail!("{} cannot be unpacked into {}", value.described(), counted(count, "value"))
        }
        // An endless iterator has too many items as soon as it has one more.
        Kind::Iterator | Kind::Generator | Kind::Range if star.is_none() => {
            let (source, items) = (iter(cx, value)?, list::with_capacity(cx, count)?);
            while let Some(item) = next(cx, source)? {
                if items.get(list::ITEMS).size() == count {
                    fail!("more than {} to unpack", counted(count, "value"));
                }
                list::push(cx, items, item)?;
            }
            items.get(list::ITEMS)
        }
        _ => collect(cx, value)?,
    };
    let found = items.size();
    match star {
        None if found == count => Ok(items),
        Some(star) if found + 1 >= count => {
            let (all, end) = (items.values(), star + found + 1 - count);
            let rest = [list::copied(cx, &all[star..end])?];
            cx.heap.joined([&all[..star], &rest, &all[end..]].into_iter())
        }
        None => fail!("{} cannot be unpacked into {count}", counted(found, "value")),
        Some(_) => fail!("{} cannot be unpacked into {} or more", counted(found, "value"), count - 1),
    }
}
