//! Sets. Probing and growth follow CPython, because `tuple(set(piles))` shows the order of the slots.
//!
//! A set is the record `[slots, used, filled, finger, bits, bits, frozen]`. Each slot is two values: the key and its
//! hash. The bits say once more which small integers it has, so that compiled code can look for one itself.

use mexlab_lang::BinaryOp;

use super::{Context, Kind, Run, V, compare, dict, fail, fraction, iterate, list};

const SLOTS: usize = 0;
const USED: usize = 1;
const FILLED: usize = 2;
const FINGER: usize = 3;
/// Two words, for the 128 integers from `LEAST_BIT` on. Differences of indices are often negative.
pub const BITS: usize = 4;
pub const LEAST_BIT: i64 = -32;
const FROZEN: usize = 6;
const LINEAR_PROBES: usize = 9;
const FEWEST_SLOTS: usize = 8;

pub fn new(cx: &mut Context, kind: Kind) -> Run<V> {
    with_slots(cx, kind, FEWEST_SLOTS)
}

#[inline]
fn with_slots(cx: &mut Context, kind: Kind, count: usize) -> Run<V> {
    let slots = cx.heap.generated(Kind::Tuple, 2 * count, |_| V::UNBOUND)?;
    cx.heap.generated(kind, FROZEN + 1, |field| if field == SLOTS { slots } else { V::ZERO })
}

/// The field and the bit that stand for `key`, if it has them.
#[inline]
fn bit_of(key: V) -> Option<(usize, i64)> {
    let index = key.small().or_else(|| fraction::simplified(key).small())?.wrapping_sub(LEAST_BIT) as usize;
    (index < 128).then(|| (BITS + index / 64, 1 << (index % 64)))
}

#[inline]
fn flip_bit(set: V, key: V) {
    if let Some((field, bit)) = bit_of(key) {
        set.set(field, V::int(set.get(field).bits() ^ bit));
    }
}

pub fn from(cx: &mut Context, kind: Kind, iterable: V) -> Run<V> {
    if iterable.is_set() {
        return copy(cx, kind, iterable);
    }
    let set = new(cx, kind)?;
    update(cx, set, iterable)?;
    Ok(set)
}

/// The same as `update` of a new set, without its first table.
fn copy(cx: &mut Context, kind: Kind, set: V) -> Run<V> {
    let count = if is_crowded(len(set), FEWEST_SLOTS - 1) { slots_for(2 * len(set)) } else { FEWEST_SLOTS };
    cx.spend(mask(set) / 2)?;
    if count == mask(set) + 1 && set.number(FILLED) == len(set) {
        let copy = cx.heap.record(kind, set.values())?;
        copy.set(SLOTS, cx.heap.joined([set.get(SLOTS).values()].into_iter())?);
        [FINGER, FROZEN].into_iter().for_each(|field| copy.set(field, V::ZERO));
        return Ok(copy);
    }
    let copy = with_slots(cx, kind, count)?;
    fill(copy, set.get(SLOTS));
    [BITS, BITS + 1].into_iter().for_each(|field| copy.set(field, set.get(field)));
    Ok(copy)
}

fn is_crowded(filled: usize, mask: usize) -> bool {
    filled * 5 >= mask * 3
}

fn slots_for(room: usize) -> usize {
    (room + 1).next_power_of_two().max(FEWEST_SLOTS)
}

/// Puts the keys of the table `source`, which all differ, into the empty table of `set`.
fn fill(set: V, source: V) {
    let (slots, mask, mut count) = (set.get(SLOTS), mask(set), 0);
    for (key, hash) in entries_in(&source) {
        let is_free = |&slot: &usize| slots.get(2 * slot).is(Kind::Unbound);
        let slot = stretches(hash, mask).find_map(|mut stretch| stretch.find(is_free)).unwrap_or(0);
        slots.set(2 * slot, key);
        slots.set(2 * slot + 1, V::int(hash));
        count += 1;
    }
    [USED, FILLED].into_iter().for_each(|field| set.set(field, V::count(count)));
}

/// The slots in which to look for a hash, in order and without end.
#[inline(always)]
fn stretches(hash: i64, mask: usize) -> impl Iterator<Item = std::ops::Range<usize>> {
    let (mut next, mut perturb) = (hash as usize & mask, hash as usize);
    std::iter::repeat_with(move || {
        let start = next;
        perturb >>= 5;
        next = (start * 5 + 1).wrapping_add(perturb) & mask;
        start..start + 1 + if start + LINEAR_PROBES <= mask { LINEAR_PROBES } else { 0 }
    })
}

pub fn len(set: V) -> usize {
    set.number(USED)
}

fn mask(set: V) -> usize {
    set.get(SLOTS).size() / 2 - 1
}

pub fn writable(set: V) -> Run<V> {
    if set.is(Kind::Frozenset) {
        fail!("a frozenset cannot be changed");
    }
    if set.number(FROZEN) == 0 { Ok(set) } else { Err(list::frozen_fault(set)) }
}

/// The keys with their hashes, in the order of the slots.
pub fn entries(set: &V) -> impl Iterator<Item = (V, i64)> {
    entries_in(&set.values()[SLOTS])
}

#[inline]
fn entries_in(slots: &V) -> impl Iterator<Item = (V, i64)> {
    let slots = slots.values().chunks_exact(2).map(|slot| (slot[0], slot[1].bits()));
    slots.filter(|(key, _)| !matches!(key.kind(), Kind::Unbound | Kind::Done))
}

/// A set that changes size under it is a fault, as in Python.
pub fn iter(cx: &mut Context, set: V) -> Run<V> {
    iterate::iterator(cx, &[set, V::ZERO, V::count(len(set))], |cx, this| {
        let (set, first) = (this.get(0), this.number(1));
        if len(set) != this.number(2) {
            fail!("a set changes size during a loop over it");
        }
        let key = |slot: usize| set.get(SLOTS).get(2 * slot);
        let found = (first..=mask(set)).find(|&slot| !matches!(key(slot).kind(), Kind::Unbound | Kind::Done));
        let next = found.unwrap_or(mask(set)) + 1;
        this.set(1, V::count(next));
        cx.spend(next.saturating_sub(first) / 4).map(|()| found.map(key))
    })
}

/// The frozenset that CPython keeps for a display of constants. Its compiler builds it twice, which shows in its order.
pub fn constant(cx: &mut Context, items: V) -> Run<V> {
    let first = from(cx, Kind::Frozenset, items)?;
    keys(cx, first).and_then(|items| from(cx, Kind::Frozenset, items))
}

/// `{a, b, c}` of constants, of which CPython copies three or more from a frozenset.
pub fn of_constants(cx: &mut Context, items: V) -> Run<V> {
    let source = if items.size() > 2 { constant(cx, items)? } else { items };
    from(cx, Kind::Set, source)
}

pub fn keys(cx: &mut Context, set: V) -> Run<V> {
    cx.spend(mask(set) / 4)?;
    let mut entries = entries(&set);
    cx.heap.generated(Kind::Tuple, len(set), |_| entries.next().map_or(V::NONE, |entry| entry.0))
}

/// The slot that holds `key`, or else the slot where it would go.
#[inline(always)]
fn probe(cx: &mut Context, set: V, key: V, hash: i64) -> Run<Result<usize, usize>> {
    let (slots, mut deleted) = (set.get(SLOTS), None);
    for stretch in stretches(hash, mask(set)) {
        for slot in stretch {
            let held = slots.get(2 * slot);
            match held.kind() {
                Kind::Unbound => return Ok(Err(deleted.unwrap_or(slot))),
                Kind::Done => deleted = Some(slot),
                _ if slots.get(2 * slot + 1).bits() == hash && compare::equal(cx, held, key)? => return Ok(Ok(slot)),
                _ => {}
            }
        }
        cx.spend(LINEAR_PROBES)?;
    }
    unreachable!("some slot is empty")
}

/// A set may be looked for as the frozenset that it equals.
fn as_key(key: V) -> V {
    if key.is(Kind::Set) { key.as_kind(Kind::Frozenset) } else { key }
}

pub fn contains(cx: &mut Context, set: V, key: V) -> Run<bool> {
    if let Some((field, bit)) = bit_of(key) {
        return Ok(set.get(field).bits() & bit != 0);
    }
    let hash = compare::hash(cx, as_key(key))?;
    Ok(probe(cx, set, as_key(key), hash)?.is_ok())
}

/// Adds `key`, unless it is there.
#[inline]
pub fn insert(cx: &mut Context, set: V, key: V) -> Run<()> {
    let hash = compare::hash(cx, key)?;
    insert_hashed(cx, set, key, hash)
}

fn insert_hashed(cx: &mut Context, set: V, key: V, hash: i64) -> Run<()> {
    let Err(slot) = probe(cx, set, key, hash)? else { return Ok(()) };
    let slots = set.get(SLOTS);
    let fresh = slots.get(2 * slot).is(Kind::Unbound);
    slots.set(2 * slot, key);
    slots.set(2 * slot + 1, V::int(hash));
    flip_bit(set, key);
    set.set(USED, V::count(len(set) + 1));
    set.set(FILLED, V::count(set.number(FILLED) + usize::from(fresh)));
    if fresh && is_crowded(set.number(FILLED), mask(set)) {
        resize(cx, set, len(set) * if len(set) > 50_000 { 2 } else { 4 })?;
    }
    Ok(())
}

#[inline(never)]
fn resize(cx: &mut Context, set: V, room: usize) -> Run<()> {
    let (old, new) = (set.get(SLOTS), cx.heap.generated(Kind::Tuple, 2 * slots_for(room), |_| V::UNBOUND)?);
    set.set(SLOTS, new);
    fill(set, old);
    Ok(())
}

pub fn clear(cx: &mut Context, set: V) -> Run<()> {
    new(cx, Kind::Set).map(|empty| take_over(set, empty))
}

fn take_over(set: V, other: V) {
    [SLOTS, USED, FILLED, BITS, BITS + 1].into_iter().for_each(|field| set.set(field, other.get(field)));
}

fn vacate(set: V, slot: usize) {
    flip_bit(set, set.get(SLOTS).get(2 * slot));
    set.get(SLOTS).set(2 * slot, V::DONE);
    set.set(USED, V::count(len(set) - 1));
}

/// Whether `key` was there.
pub fn remove(cx: &mut Context, set: V, key: V) -> Run<bool> {
    let key = as_key(key);
    let hash = compare::hash(cx, key)?;
    Ok(probe(cx, set, key, hash)?.map(|slot| vacate(set, slot)).is_ok())
}

pub fn pop(set: V) -> Run<V> {
    let key = |slot: usize| set.get(SLOTS).get(2 * slot);
    let mut slots = (0..=mask(set)).map(|step| (set.number(FINGER) + step) & mask(set));
    let Some(slot) = slots.find(|&slot| !matches!(key(slot).kind(), Kind::Unbound | Kind::Done)) else {
        fail!("pop from an empty set");
    };
    let popped = key(slot);
    vacate(set, slot);
    set.set(FINGER, V::count(slot + 1));
    Ok(popped)
}

pub fn update(cx: &mut Context, set: V, other: V) -> Run<()> {
    let known = match other.kind() {
        Kind::Dict => dict::len(cx, other),
        Kind::Set | Kind::Frozenset if other.bits() == set.bits() => return Ok(()),
        Kind::Set | Kind::Frozenset => len(other),
        _ => 0,
    };
    if known > 0 && is_crowded(set.number(FILLED) + known, mask(set)) {
        resize(cx, set, (len(set) + known) * 2)?;
    }
    if !other.is_set() {
        return iterate::each(cx, other, |cx, key| insert(cx, set, key));
    }
    cx.spend(mask(other) / 2)?;
    if set.number(FILLED) == 0 && mask(set) == mask(other) && other.number(FILLED) == known {
        let slots = cx.heap.tuple(other.get(SLOTS).values())?;
        take_over(set, other);
        set.set(SLOTS, slots);
        return Ok(());
    }
    entries(&other).try_for_each(|(key, hash)| insert_hashed(cx, set, key, hash))
}

pub fn coerced(cx: &mut Context, iterable: V) -> Run<V> {
    if iterable.is_set() { Ok(iterable) } else { from(cx, Kind::Set, iterable) }
}

pub fn is_subset(cx: &mut Context, set: V, of: V) -> Run<bool> {
    cx.spend(mask(set))?;
    for (key, hash) in entries(&set) {
        if probe(cx, of, key, hash)?.is_err() {
            return Ok(false);
        }
    }
    Ok(true)
}

/// A new set of the items of `source` that are in `test`, or that are not.
fn filtered(cx: &mut Context, kind: Kind, source: V, test: V, wanted: bool) -> Run<V> {
    let result = new(cx, kind)?;
    if source.is_set() {
        cx.spend(mask(source) / 2)?;
        for (key, hash) in entries(&source) {
            let found = match bit_of(key) {
                Some((field, bit)) => test.get(field).bits() & bit != 0,
                None => probe(cx, test, key, hash)?.is_ok(),
            };
            if found == wanted {
                insert_hashed(cx, result, key, hash)?;
            }
        }
        return Ok(result);
    }
    iterate::each(
        cx,
        source,
        |cx, key| {
            if contains(cx, test, key)? == wanted { insert(cx, result, key) } else { Ok(()) }
        },
    )?;
    Ok(result)
}

/// `set | other`, `&`, `-` or `^`, where `other` is any iterable.
pub fn combined(cx: &mut Context, op: BinaryOp, set: V, other: V) -> Run<V> {
    let (start, change) = match op {
        BinaryOp::BitOr | BinaryOp::BitAnd if other.tag() == set.tag() && other.bits() == set.bits() => {
            return from(cx, set.kind(), set);
        }
        BinaryOp::BitAnd if other.is_set() && len(other) > len(set) => {
            return filtered(cx, set.kind(), set, other, true);
        }
        BinaryOp::BitAnd => return filtered(cx, set.kind(), other, set, true),
        BinaryOp::Sub if other.is_set() && len(set) >> 2 <= len(other) => {
            return filtered(cx, set.kind(), set, other, false);
        }
        BinaryOp::BitXor => (other, set),
        _ => (set, other),
    };
    let result = from(cx, set.kind(), start)?;
    combine(cx, op, result, change)?;
    Ok(result)
}

/// Like [`combined`], in place.
pub fn combine(cx: &mut Context, op: BinaryOp, set: V, other: V) -> Run<()> {
    match op {
        BinaryOp::BitOr => update(cx, set, other),
        BinaryOp::BitAnd => combined(cx, op, set, other).map(|result| take_over(set, result)),
        _ if other.is_set() && other.bits() == set.bits() => clear(cx, set),
        BinaryOp::Sub => {
            iterate::each(cx, other, |cx, key| remove(cx, set, key).map(drop))?;
            if set.number(FILLED) - len(set) > mask(set) / 4 { resize(cx, set, len(set) * 4) } else { Ok(()) }
        }
        _ => {
            let other = coerced(cx, other)?;
            iterate::each(cx, other, |cx, key| if remove(cx, set, key)? { Ok(()) } else { insert(cx, set, key) })
        }
    }
}
