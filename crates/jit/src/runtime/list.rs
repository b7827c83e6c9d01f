//! Lists. A list is the record `[items as a tuple, capacity]`; a deque is a list with a third field.

use std::ptr::NonNull;

use super::{Context, Fault, Kind, Run, V, iterate};

pub const ITEMS: usize = 0;
pub const CAPACITY: usize = 1;
/// The capacity of a list that may not change.
pub const FROZEN: i64 = -1;

pub fn frozen_fault(what: V) -> Fault {
    Fault::frozen(format!("the rules change {} made at the top level", what.described()))
}

/// A list that takes over `items`, a tuple that nothing else points at.
pub fn owning(cx: &mut Context, items: V) -> Run<V> {
    cx.heap.record(Kind::List, &[items, V::count(items.size())])
}

pub fn deque(cx: &mut Context, items: V) -> Run<V> {
    cx.heap.record(Kind::List, &[items, V::count(items.size()), V::NONE])
}

pub fn is_deque(value: V) -> bool {
    value.is(Kind::List) && value.size() > 2
}

/// Fresh `items` as the type of `model`: a list, a deque, or else a tuple.
#[inline]
pub fn like(cx: &mut Context, model: V, items: V) -> Run<V> {
    match model.is(Kind::List) {
        true if is_deque(model) => deque(cx, items),
        true => owning(cx, items),
        false => Ok(items),
    }
}

pub fn copied(cx: &mut Context, items: &[V]) -> Run<V> {
    let items = cx.heap.tuple(items)?;
    owning(cx, items)
}

/// A copy of `items` as a tuple, at the start of room for `capacity` items.
pub fn with_room(cx: &mut Context, items: &[V], capacity: usize) -> Run<V> {
    let start = cx.heap.reserve::<V>(capacity.max(items.len()))?;
    // SAFETY: the room is fresh, and large enough.
    unsafe {
        start.as_ptr().copy_from_nonoverlapping(items.as_ptr(), items.len());
        Ok(V::pointing(Kind::Tuple, start, items.len()))
    }
}

pub fn with_capacity(cx: &mut Context, capacity: usize) -> Run<V> {
    let items = with_room(cx, &[], capacity)?;
    cx.heap.record(Kind::List, &[items, V::count(capacity)])
}

/// The items, to be changed in place.
pub fn writable(list: V) -> Run<V> {
    if list.get(CAPACITY).bits() == FROZEN { Err(frozen_fault(list)) } else { Ok(list.get(ITEMS)) }
}

/// Changes the length.
///
/// # Safety
/// The caller fills any new places before they are read.
#[inline]
unsafe fn resize(cx: &mut Context, list: V, length: usize) -> Run<()> {
    let mut items = writable(list)?;
    if length > list.number(CAPACITY) {
        let capacity = length.max(2 * items.size()).max(4);
        items = with_room(cx, items.values(), capacity)?;
        list.set(CAPACITY, V::count(capacity));
    }
    // SAFETY: a list has room for its capacity, and its items are not at address 0.
    list.set(ITEMS, unsafe { V::pointing(Kind::Tuple, NonNull::<V>::new_unchecked(items.pointer()), length) });
    Ok(())
}

#[inline]
pub fn push(cx: &mut Context, list: V, item: V) -> Run<()> {
    let length = list.get(ITEMS).size();
    // SAFETY: the next line fills the place.
    unsafe { resize(cx, list, length + 1) }?;
    list.get(ITEMS).set(length, item);
    Ok(())
}

pub fn extend(cx: &mut Context, list: V, iterable: V) -> Run<()> {
    if matches!(iterable.kind(), Kind::Iterator | Kind::Generator) {
        return iterate::each(cx, iterable, |cx, item| push(cx, list, item));
    }
    let (items, end) = (iterate::collect(cx, iterable)?, list.get(ITEMS).size());
    splice(cx, list, end, 0, items.values())
}

/// Replaces `removed` items from `start` with `items`, which are not the list's own.
pub fn splice(cx: &mut Context, list: V, start: usize, removed: usize, items: &[V]) -> Run<()> {
    let old = writable(list)?.size();
    if start == 0 && items.is_empty() {
        // Dropping from the front moves nothing, so a list serves as a queue.
        list.set(ITEMS, list.get(ITEMS).part(removed, old - removed));
        list.set(CAPACITY, V::count(list.number(CAPACITY) - removed));
        return Ok(());
    }
    cx.spend((old - start + items.len()) / 2)?;
    let new = old - removed + items.len();
    // SAFETY: the two copies fill every new place, and `items` are not the list's own.
    unsafe {
        resize(cx, list, old.max(new))?;
        list.get(ITEMS).rearrange(|all| {
            all.copy_within(start + removed..old, start + items.len());
            all[start..start + items.len()].copy_from_slice(items);
        });
        resize(cx, list, new)
    }
}
