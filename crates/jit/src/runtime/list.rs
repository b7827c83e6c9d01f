//! Lists. A list is the record `[items as a tuple, capacity]`; a deque is a list too.

use super::{Context, Fault, Kind, Run, V, compare, iterate, tag};

pub const ITEMS: usize = 0;
pub const CAPACITY: usize = 1;
/// The capacity of a list that may not change.
pub const FROZEN: i64 = -1;

pub fn frozen_fault(what: V) -> Fault {
    Fault::mistake(format!("the rules change {} made at the top level", what.described()))
        .help("positions are solved in any order: change a copy, or keep the state in the position")
}

/// A list that takes over `items`, a tuple that nothing else points at.
pub fn owning(cx: &mut Context, items: V) -> Run<V> {
    cx.heap.record(Kind::List, &[items, V::count(items.size())])
}

pub fn copied(cx: &mut Context, items: &[V]) -> Run<V> {
    let items = cx.heap.tuple(items)?;
    owning(cx, items)
}

/// A copy of `items` as a tuple, at the start of room for `capacity` items.
pub fn with_room(cx: &mut Context, items: &[V], capacity: usize) -> Run<V> {
    let start = cx.heap.reserve::<V>(capacity.max(items.len()))?;
    // SAFETY: the room is fresh, and large enough.
    unsafe { start.as_ptr().copy_from_nonoverlapping(items.as_ptr(), items.len()) };
    Ok(V::pointing(Kind::Tuple, start, items.len()))
}

pub fn with_capacity(cx: &mut Context, capacity: usize) -> Run<V> {
    let items = with_room(cx, &[], capacity)?;
    cx.heap.record(Kind::List, &[items, V::count(capacity)])
}

/// The items, to be changed in place.
pub fn writable<'a>(list: V) -> Run<&'a mut [V]> {
    if list.get(CAPACITY).bits == FROZEN { Err(frozen_fault(list)) } else { Ok(list.get(ITEMS).values_mut()) }
}

/// Changes the length. The caller fills any new places.
#[inline]
fn resize(cx: &mut Context, list: V, length: usize) -> Run<()> {
    let old = writable(list)?;
    let mut items = list.get(ITEMS);
    if length > list.number(CAPACITY) {
        let capacity = length.max(2 * old.len()).max(4);
        items = with_room(cx, old, capacity)?;
        list.set(CAPACITY, V::count(capacity));
    }
    list.set(ITEMS, V { tag: tag(Kind::Tuple, length), bits: items.bits });
    Ok(())
}

#[inline]
pub fn push(cx: &mut Context, list: V, item: V) -> Run<()> {
    let length = list.get(ITEMS).size();
    resize(cx, list, length + 1)?;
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
    let old = writable(list)?.len();
    if start == 0 && items.is_empty() {
        // Dropping from the front moves nothing, so a list serves as a queue.
        list.set(ITEMS, list.get(ITEMS).part(removed, old - removed));
        list.set(CAPACITY, V::count(list.number(CAPACITY) - removed));
        return Ok(());
    }
    cx.spend((old - start + items.len()) / 2)?;
    let new = old - removed + items.len();
    resize(cx, list, old.max(new))?;
    let all = list.get(ITEMS).values_mut();
    all.copy_within(start + removed..old, start + items.len());
    all[start..start + items.len()].copy_from_slice(items);
    resize(cx, list, new)
}

/// Sorts `items`, a tuple that nothing else points at. Equal items keep their order.
pub fn sort(cx: &mut Context, items: V, key: Option<V>, reverse: bool) -> Run<()> {
    let values = items.values_mut();
    cx.spend(2 * values.len() * (values.len() | 1).ilog2() as usize)?;
    if key.is_none() && values.iter().all(|item| item.is(Kind::Int)) {
        values.sort_unstable_by_key(|item| if reverse { !item.bits } else { item.bits });
        return Ok(());
    }
    let mut pairs = Vec::with_capacity(values.len());
    for &item in &*values {
        pairs.push((key.map_or(Ok(item), |key| super::call::call(cx, key, &[item]))?, item));
    }
    let mut before = |a: V, b: V| if reverse { compare::less(cx, b, a) } else { compare::less(cx, a, b) };
    merge_sort(&mut pairs, &mut Vec::new(), &mut before)?;
    values.iter_mut().zip(pairs).for_each(|(value, pair)| *value = pair.1);
    Ok(())
}

/// The standard sort can neither stop at a fault nor bear an order that is not total, as that of sets is.
fn merge_sort(pairs: &mut [(V, V)], left: &mut Vec<(V, V)>, before: &mut impl FnMut(V, V) -> Run<bool>) -> Run<()> {
    if pairs.len() < 2 {
        return Ok(());
    }
    let middle = pairs.len() / 2;
    merge_sort(&mut pairs[..middle], left, before)?;
    merge_sort(&mut pairs[middle..], left, before)?;
    left.clear();
    left.extend_from_slice(&pairs[..middle]);
    let (mut i, mut j) = (0, middle);
    while i < middle {
        let place = i + j - middle;
        if j < pairs.len() && before(pairs[j].0, left[i].0)? {
            pairs[place] = pairs[j];
            j += 1;
        } else {
            pairs[place] = left[i];
            i += 1;
        }
    }
    Ok(())
}

/// Moves the item at `place` towards `top` of a binary heap, as `heapq` does.
pub fn sift_up(cx: &mut Context, heap: &mut [V], top: usize, mut place: usize) -> Run<()> {
    while place > top && compare::less(cx, heap[place], heap[(place - 1) / 2])? {
        heap.swap(place, (place - 1) / 2);
        place = (place - 1) / 2;
    }
    Ok(())
}

/// Restores a binary heap below `top`, in the same order of swaps as `heapq`.
pub fn sift_down(cx: &mut Context, heap: &mut [V], top: usize) -> Run<()> {
    let mut place = top;
    while 2 * place + 1 < heap.len() {
        let mut child = 2 * place + 1;
        child += usize::from(child + 1 < heap.len() && !compare::less(cx, heap[child], heap[child + 1])?);
        heap.swap(place, child);
        place = child;
    }
    sift_up(cx, heap, top, place)
}
