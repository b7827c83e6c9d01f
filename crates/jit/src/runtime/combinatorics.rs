//! `product`, `combinations` and `permutations`. Each is `[pool, indices, length, state]`, and differs only in
//! how it steps from one tuple of indices to the next.

use mexlab_lang::Builtin;

use super::call::Arguments;
use super::iterate::{Advance, collect, iter, iterator};
use super::{Context, Kind, Run, V, number};

const POOL: usize = 0;
const INDICES: usize = 1;
const LENGTH: usize = 2;
/// 0 before the first tuple, 1 while there may be more, and 2 after the last.
const STATE: usize = 3;

pub fn selections(cx: &mut Context, builtin: Builtin, arguments: &Arguments) -> Run<V> {
    if builtin == Builtin::Product {
        return product(cx, arguments);
    }
    let pool = collect(cx, arguments.at(0))?;
    let length = arguments.given(1).map_or(Ok(pool.size()), |length| number::natural(length, builtin.name()))?;
    let repeats = builtin == Builtin::CombinationsWithReplacement;
    if length > pool.size() && (!repeats || pool.size() == 0) {
        return iter(cx, V::EMPTY);
    }
    let (count, advance): (usize, Advance) = match builtin {
        Builtin::Permutations => (pool.size(), |cx, this| emit(cx, this, next_permutation)),
        _ if repeats => (length, |cx, this| emit(cx, this, |indices, n, _| next_combination(indices, n, 0))),
        _ => (length, |cx, this| emit(cx, this, |indices, n, _| next_combination(indices, n, 1))),
    };
    let indices = cx.heap.generated(Kind::Tuple, count, |i| V::count(if repeats { 0 } else { i }))?;
    iterator(cx, &[pool, indices, V::count(length), V::ZERO], advance)
}

/// Steps on unless this is the first call, and says whether there is a tuple.
fn stepped(this: V, step: impl FnOnce(&mut [V]) -> bool) -> bool {
    let more = this.number(STATE) == 0 || (this.number(STATE) == 1 && step(this.get(INDICES).values_mut()));
    this.set(STATE, V::int(if more { 1 } else { 2 }));
    more
}

fn emit(cx: &mut Context, this: V, step: impl FnOnce(&mut [V], usize, usize) -> bool) -> Run<Option<V>> {
    let (pool, length) = (this.get(POOL).values(), this.number(LENGTH));
    if !stepped(this, |indices| step(indices, pool.len(), length)) {
        return Ok(None);
    }
    let indices = this.get(INDICES).values();
    cx.spend(indices.len())?;
    cx.heap.generated(Kind::Tuple, length, |i| pool[indices[i].bits as usize]).map(Some)
}

/// Each index exceeds the one before by at least `gap`.
fn next_combination(indices: &mut [V], n: usize, gap: usize) -> bool {
    let last = |i: usize| n - 1 - gap * (indices.len() - 1 - i);
    let Some(place) = (0..indices.len()).rfind(|&i| (indices[i].bits as usize) < last(i)) else { return false };
    let first = indices[place].bits as usize + 1;
    indices[place..].iter_mut().enumerate().for_each(|(i, index)| index.bits = (first + gap * i) as i64);
    true
}

/// The indices past `length` are those not chosen, in rising order.
fn next_permutation(indices: &mut [V], n: usize, length: usize) -> bool {
    indices[length..].reverse();
    let Some(tail) = (1..n).rfind(|&i| indices[i - 1].bits < indices[i].bits) else { return false };
    let larger = (tail..n).rfind(|&i| indices[i].bits > indices[tail - 1].bits).unwrap_or(tail);
    indices.swap(tail - 1, larger);
    indices[tail..].reverse();
    true
}

fn product(cx: &mut Context, arguments: &Arguments) -> Run<V> {
    let repeat = arguments.keyword("repeat").map_or(Ok(1), |repeat| number::natural(repeat, "product"))?;
    let given: Vec<V> = arguments.positional.iter().map(|&items| collect(cx, items)).collect::<Run<_>>()?;
    let pools = cx.heap.generated(Kind::Tuple, given.len().saturating_mul(repeat), |i| given[i % given.len()])?;
    if pools.values().iter().any(|pool| pool.size() == 0) {
        return iter(cx, V::EMPTY);
    }
    let indices = cx.heap.generated(Kind::Tuple, pools.size(), |_| V::ZERO)?;
    iterator(cx, &[pools, indices, V::count(pools.size()), V::ZERO], |cx, this| {
        let pools = this.get(POOL).values();
        let step = |indices: &mut [V]| {
            indices.iter_mut().zip(pools).rev().any(|(index, pool)| {
                index.bits = if index.bits as usize + 1 < pool.size() { index.bits + 1 } else { 0 };
                index.bits > 0
            })
        };
        if !stepped(this, step) {
            return Ok(None);
        }
        let indices = this.get(INDICES).values();
        cx.spend(pools.len())?;
        cx.heap.generated(Kind::Tuple, pools.len(), |i| pools[i].get(indices[i].bits as usize)).map(Some)
    })
}
