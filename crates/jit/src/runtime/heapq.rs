//! `heapq` and `bisect`. A heap sees the same swaps as in CPython, because the list shows them.

use mexlab_lang::Builtin;

use super::call::{self, Arguments};
use super::{Context, Kind, Run, V, compare, fail, list, number, operator, sort};

pub fn bisect(cx: &mut Context, builtin: Builtin, arguments: &Arguments) -> Run<V> {
    let (items, item) = (arguments.at(0), arguments.at(1));
    let key = arguments.given(4);
    let rank = |cx: &mut Context, item: V| key.map_or(Ok(item), |key| call::call(cx, key, &[item]));
    let inserts = matches!(builtin, Builtin::InsortLeft | Builtin::InsortRight);
    let wanted = if inserts { rank(cx, item)? } else { item };
    let mut low = arguments.get(2).map_or(Ok(0), |low| number::natural(low, "bisect"))? as i64;
    let mut high = number::small(arguments.given(3).map_or_else(|| operator::len_value(cx, items), Ok)?)?;
    while low < high {
        let middle = low.midpoint(high);
        let found = items.sequence().and_then(|items| items.get(middle as usize).copied());
        let found = found.map_or_else(|| operator::index(cx, items, V::int(middle)), Ok).and_then(|it| rank(cx, it))?;
        let right = match builtin {
            Builtin::BisectLeft | Builtin::InsortLeft => compare::less(cx, found, wanted)?,
            _ => !compare::less(cx, wanted, found)?,
        };
        (low, high) = if right { (middle + 1, high) } else { (low, middle) };
    }
    if !inserts {
        return Ok(V::int(low));
    }
    let item = cx.heap.tuple(&[item])?;
    operator::store_slice(cx, items, [V::int(low), V::int(low), V::NONE], Some(item)).map(|()| V::NONE)
}

pub fn heap(cx: &mut Context, builtin: Builtin, heap: V, item: V) -> Run<V> {
    if !heap.is(Kind::List) {
        fail!("`{}` needs a list, not {}", builtin.name(), heap.described());
    }
    let items = list::writable(heap)?;
    let length = items.size();
    cx.spend(2 * (length | 1).ilog2() as usize)?;
    match builtin {
        Builtin::Heapify => {
            cx.spend(length)?;
            (0..length / 2).rev().try_for_each(|top| sift_down(cx, items, top)).map(|()| V::NONE)
        }
        Builtin::Heappush => {
            list::push(cx, heap, item)?;
            sift_up(cx, list::writable(heap)?, 0, length).map(|()| V::NONE)
        }
        Builtin::Heappushpop if length == 0 || !compare::less(cx, items.get(0), item)? => Ok(item),
        _ if length == 0 => fail!("pop from an empty heap"),
        _ => {
            let least = items.get(0);
            items.set(0, if builtin == Builtin::Heappop { items.get(length - 1) } else { item });
            if builtin == Builtin::Heappop {
                list::splice(cx, heap, length - 1, 1, &[])?;
            }
            sift_down(cx, list::writable(heap)?, 0).map(|()| least)
        }
    }
}

/// `nsmallest` and `nlargest`.
pub fn foremost(cx: &mut Context, count: V, items: V, key: Option<V>, largest: bool) -> Run<V> {
    let (count, all) = (number::clamped(count)?.max(0) as usize, sort::sorted(cx, items, key, largest)?);
    list::owning(cx, all.part(0, all.size().min(count)))
}

/// Moves the item at `place` towards `top`.
fn sift_up(cx: &mut Context, heap: V, top: usize, mut place: usize) -> Run<()> {
    while place > top && compare::less(cx, heap.get(place), heap.get((place - 1) / 2))? {
        heap.swap(place, (place - 1) / 2);
        place = (place - 1) / 2;
    }
    Ok(())
}

/// Restores the heap below `top`.
fn sift_down(cx: &mut Context, heap: V, top: usize) -> Run<()> {
    let mut place = top;
    while 2 * place + 1 < heap.size() {
        let mut child = 2 * place + 1;
        child += usize::from(child + 1 < heap.size() && !compare::less(cx, heap.get(child), heap.get(child + 1))?);
        heap.swap(place, child);
        place = child;
    }
    sift_up(cx, heap, top, place)
}
