//! `product`, `combinations` and `permutations`. Each is `[pool, indices, items, state]`, and differs only in
//! how it steps from one array of indices to the next. A product has a tuple of pools. The items are the tuple that
//! the indices pick, of which a step changes only the end.

use mexlab_lang::Builtin;

use super::call::Arguments;
use super::iterate::{Advance, collect, iterator};
use super::{Context, Kind, Run, V, number};

const STATE: usize = 3;
const FRESH: i64 = -1;
const FINISHED: i64 = -2;
/// In a permutation of all the items, the state counts on from here through `ORDERS`.
const RUNNING: i64 = 0;

/// The orders of the last four items of a permutation. Reading them from a table spares a step its branches, and
/// meanwhile the last four indices stay in rising order.
const ORDERS: [[u8; 4]; 24] = {
    let (mut orders, mut count, mut digits) = ([[0; 4]; 24], 0, 0u8);
    while count < orders.len() {
        let order = [digits >> 6, digits >> 4 & 3, digits >> 2 & 3, digits & 3];
        if 1 << order[0] | 1 << order[1] | 1 << order[2] | 1 << order[3] == 15 {
            orders[count] = order;
            count += 1;
        }
        digits += 1;
    }
    orders
};

pub fn makes_selections(builtin: Builtin) -> bool {
    use Builtin::*;
    matches!(builtin, Product | Permutations | Combinations | CombinationsWithReplacement)
}

pub fn selections(cx: &mut Context, builtin: Builtin, arguments: &Arguments) -> Run<V> {
    if builtin == Builtin::Product {
        return product(cx, arguments);
    }
    let pool = collect(cx, arguments.at(0))?;
    let length = arguments.given(1).map_or(Ok(pool.size()), |length| number::natural(length, builtin.name()))?;
    let repeats = builtin == Builtin::CombinationsWithReplacement;
    if length > pool.size() && (!repeats || pool.size() == 0) {
        return nothing(cx);
    }
    let first = |i: usize| if repeats { 0 } else { i };
    let count = if builtin == Builtin::Permutations { pool.size() } else { length };
    let indices = cx.heap.words(Kind::Words, count, |i| first(i) as u64)?;
    let items = cx.heap.generated(Kind::Tuple, length, |i| pool.get(first(i)))?;
    let advance: Advance = match builtin {
        Builtin::Permutations => |cx, this| copied(cx, step(this, Builtin::Permutations)),
        _ if repeats => |cx, this| copied(cx, step(this, Builtin::CombinationsWithReplacement)),
        _ => |cx, this| copied(cx, step(this, Builtin::Combinations)),
    };
    iterator(cx, &[pool, indices, items, V::int(FRESH)], advance)
}

fn nothing(cx: &mut Context) -> Run<V> {
    iterator(cx, &[V::EMPTY, V::NONE, V::EMPTY, V::int(FINISHED)], |_, _| Ok(None))
}

fn product(cx: &mut Context, arguments: &Arguments) -> Run<V> {
    let repeat = arguments.keyword("repeat").map_or(Ok(1), |repeat| number::natural(repeat, "product"))?;
    let given = cx.heap.tuple(arguments.positional)?;
    (0..given.size()).try_for_each(|i| collect(cx, given.get(i)).map(|pool| given.set(i, pool)))?;
    let pools = cx.heap.generated(Kind::Tuple, given.size().saturating_mul(repeat), |i| given.get(i % given.size()))?;
    if pools.values().iter().any(|pool| pool.size() == 0) {
        return nothing(cx);
    }
    let indices = cx.heap.words(Kind::Words, pools.size(), |_| 0)?;
    let items = cx.heap.generated(Kind::Tuple, pools.size(), |i| pools.get(i).get(0))?;
    iterator(cx, &[pools, indices, items, V::int(FRESH)], |cx, this| copied(cx, step(this, Builtin::Product)))
}

#[inline(always)]
pub fn copied(cx: &mut Context, items: Option<V>) -> Run<Option<V>> {
    items.map(|items| cx.spend(items.size() / 2).and_then(|()| cx.heap.tuple(items.values()))).transpose()
}

/// The same as `step` for permutations, where only the last four items change.
#[inline(always)]
pub fn reorder(this: V) -> Option<V> {
    let &[pool, indices, items, state, _] = this.values() else { return None };
    let order = ORDERS.get(state.bits().wrapping_add(1) as usize).filter(|_| state.bits() >= RUNNING)?;
    let last = indices.words().last_chunk::<4>().filter(|_| items.size() == pool.size())?;
    for (i, &place) in order.iter().enumerate() {
        items.set(items.size() - 4 + i, pool.get(last[usize::from(place & 3)] as usize));
    }
    this.set(STATE, V::int(state.bits() + 1));
    Some(items)
}

/// The next tuple of an iterator that `builtin` made. The step after it changes this tuple, unless there is none.
#[inline(always)]
pub fn step(this: V, builtin: Builtin) -> Option<V> {
    let &[pool, indices, items, state, _] = this.values() else { unreachable!("it has these fields") };
    if state.bits() < RUNNING {
        return (state.bits() == FRESH).then(|| this.set(STATE, V::int(RUNNING))).map(|()| items);
    }
    if builtin == Builtin::Permutations
        && let Some(items) = reorder(this)
    {
        return Some(items);
    }
    // SAFETY: the indices belong to this iterator, and nothing else reads them meanwhile.
    let (pool, indices) = (pool.values(), unsafe { indices.words_mut() });
    let changed = match builtin {
        Builtin::Product => next_in_product(indices, pool),
        Builtin::Permutations if state.bits() > RUNNING => {
            this.set(STATE, V::int(RUNNING));
            reverse(&mut indices[items.size() - 4..]);
            next_permutation(indices, items.size())
        }
        Builtin::Permutations => next_permutation(indices, items.size()),
        _ => next_combination(indices, pool.len() as u64, u64::from(builtin == Builtin::Combinations)),
    };
    let Some(changed) = changed else {
        this.set(STATE, V::int(FINISHED));
        return None;
    };
    for place in changed..items.size() {
        let pool = if builtin == Builtin::Product { pool[place].values() } else { pool };
        items.set(place, pool[indices[place] as usize]);
    }
    Some(items)
}

/// Like the two below, gives the first place that it changed.
#[inline]
fn next_in_product(indices: &mut [u64], pools: &[V]) -> Option<usize> {
    indices.iter_mut().zip(pools).rposition(|(index, pool)| {
        *index = if *index + 1 < pool.size() as u64 { *index + 1 } else { 0 };
        *index > 0
    })
}

/// Each index exceeds the one before by at least `gap`.
#[inline]
fn next_combination(indices: &mut [u64], n: u64, gap: u64) -> Option<usize> {
    let last = |i: usize| n - 1 - gap * (indices.len() - 1 - i) as u64;
    let place = (0..indices.len()).rfind(|&i| indices[i] < last(i))?;
    let mut next = indices[place] + 1;
    for index in &mut indices[place..] {
        (*index, next) = (next, next + gap);
    }
    Some(place)
}

/// The indices past `length` are those not chosen, in rising order.
#[inline]
fn next_permutation(indices: &mut [u64], length: usize) -> Option<usize> {
    reverse(&mut indices[length..]);
    let pivot = indices.windows(2).rposition(|pair| pair[0] < pair[1])?;
    let (least, tail) = indices[pivot..].split_first_mut()?;
    let larger = tail.iter_mut().rfind(|index| **index > *least)?;
    std::mem::swap(least, larger);
    reverse(tail);
    Some(pivot)
}

/// For a few items, quicker than the standard one, which is made for long arrays.
#[inline]
fn reverse(mut indices: &mut [u64]) {
    while let [first, middle @ .., last] = indices {
        std::mem::swap(first, last);
        indices = middle;
    }
}
