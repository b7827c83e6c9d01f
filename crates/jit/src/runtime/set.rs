//! Sets. Probing and growth follow CPython, because `tuple(set(piles))` shows the order of the slots.
//!
//! A set is the record `[slots, used, filled, finger, frozen]`. Each slot is two values: the key, and its hash
//! with, for a dict, the number of its entry in the tag.

use mexlab_lang::BinaryOp;

use super::{Context, Kind, Run, V, compare, dict, fail, iterate, list, tag};

const SLOTS: usize = 0;
const USED: usize = 1;
const FILLED: usize = 2;
const FINGER: usize = 3;
const FROZEN: usize = 4;
const LINEAR_PROBES: usize = 9;

pub fn new(cx: &mut Context, kind: Kind) -> Run<V> {
    let slots = cx.heap.generated(Kind::Tuple, 2 * 8, |_| V::UNBOUND)?;
    cx.heap.record(kind, &[slots, V::ZERO, V::ZERO, V::ZERO, V::ZERO])
}

pub fn from(cx: &mut Context, kind: Kind, iterable: V) -> Run<V> {
    let set = new(cx, kind)?;
    update(cx, set, iterable)?;
    Ok(set)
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
pub fn entries<'a>(set: V) -> impl Iterator<Item = (V, V)> + 'a {
    let slots = set.get(SLOTS).values().chunks_exact(2).map(|slot| (slot[0], slot[1]));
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
    let mut entries = entries(set);
    cx.heap.generated(Kind::Tuple, len(set), |_| entries.next().map_or(V::NONE, |entry| entry.0))
}

/// The slot that holds `key`, or else the slot where it would go.
fn probe(cx: &mut Context, set: V, key: V, hash: i64) -> Run<Result<usize, usize>> {
    let (slots, mask) = (set.get(SLOTS), mask(set));
    let (mut start, mut perturb, mut deleted) = (hash as usize & mask, hash as u64, None);
    loop {
        for slot in start..start + 1 + if start + LINEAR_PROBES <= mask { LINEAR_PROBES } else { 0 } {
            let held = slots.get(2 * slot);
            match held.kind() {
                Kind::Unbound => return Ok(Err(deleted.unwrap_or(slot))),
                Kind::Done => deleted = Some(slot),
                _ if slots.get(2 * slot + 1).bits == hash && compare::equal(cx, held, key)? => return Ok(Ok(slot)),
                _ => {}
            }
        }
        cx.spend(LINEAR_PROBES)?;
        perturb >>= 5;
        start = (start * 5 + 1).wrapping_add(perturb as usize) & mask;
    }
}

/// The entry number stored with `key`, if the set has it.
pub fn find(cx: &mut Context, set: V, key: V) -> Run<Option<usize>> {
    let hash = compare::hash(cx, key)?;
    Ok(probe(cx, set, key, hash)?.ok().map(|slot| set.get(SLOTS).get(2 * slot + 1).size()))
}

/// A set may be looked for as the frozenset that it equals.
fn as_key(key: V) -> V {
    if key.is(Kind::Set) { key.as_kind(Kind::Frozenset) } else { key }
}

pub fn contains(cx: &mut Context, set: V, key: V) -> Run<bool> {
    Ok(find(cx, set, as_key(key))?.is_some())
}

/// Adds `key` with an entry number, unless it is there.
pub fn insert(cx: &mut Context, set: V, key: V, entry: usize) -> Run<()> {
    let hash = V { tag: tag(Kind::Int, entry), bits: compare::hash(cx, key)? };
    if place(cx, set, key, hash)? && set.number(FILLED) * 5 >= mask(set) * 3 {
        resize(cx, set, len(set) * if len(set) > 50_000 { 2 } else { 4 })?;
    }
    Ok(())
}

/// Whether the key took a slot that had never been used.
fn place(cx: &mut Context, set: V, key: V, hash: V) -> Run<bool> {
    let Err(slot) = probe(cx, set, key, hash.bits)? else { return Ok(false) };
    let slots = set.get(SLOTS);
    let fresh = slots.get(2 * slot).is(Kind::Unbound);
    slots.set(2 * slot, key);
    slots.set(2 * slot + 1, hash);
    set.set(USED, V::count(len(set) + 1));
    set.set(FILLED, V::count(set.number(FILLED) + usize::from(fresh)));
    Ok(fresh)
}

fn resize(cx: &mut Context, set: V, room: usize) -> Run<()> {
    let mut old = entries(set);
    clear_to(cx, set, (room + 1).next_power_of_two().max(8))?;
    old.try_for_each(|(key, hash)| place(cx, set, key, hash).map(drop))
}

fn clear_to(cx: &mut Context, set: V, slots: usize) -> Run<()> {
    set.set(SLOTS, cx.heap.generated(Kind::Tuple, 2 * slots, |_| V::UNBOUND)?);
    set.set(USED, V::ZERO);
    set.set(FILLED, V::ZERO);
    Ok(())
}

pub fn clear(cx: &mut Context, set: V) -> Run<()> {
    clear_to(cx, set, 8)
}

fn vacate(set: V, slot: usize) {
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
        Kind::Set | Kind::Frozenset if other.bits == set.bits => return Ok(()),
        Kind::Set | Kind::Frozenset => len(other),
        _ => 0,
    };
    if known > 0 && (set.number(FILLED) + known) * 5 >= mask(set) * 3 {
        resize(cx, set, (len(set) + known) * 2)?;
    }
    if other.is_set() && set.number(FILLED) == 0 && mask(set) == mask(other) && other.number(FILLED) == known {
        cx.spend(mask(set))?;
        set.get(SLOTS).values_mut().copy_from_slice(other.get(SLOTS).values());
        set.set(USED, V::count(known));
        set.set(FILLED, V::count(known));
        return Ok(());
    }
    iterate::each(cx, other, |cx, key| insert(cx, set, key, 0))
}

pub fn coerced(cx: &mut Context, iterable: V) -> Run<V> {
    if iterable.is_set() { Ok(iterable) } else { from(cx, Kind::Set, iterable) }
}

pub fn is_subset(cx: &mut Context, set: V, of: V) -> Run<bool> {
    cx.spend(mask(set))?;
    for (key, hash) in entries(set) {
        if probe(cx, of, key, hash.bits)?.is_err() {
            return Ok(false);
        }
    }
    Ok(true)
}

/// A new set of the items of `source` that are in `test`, or that are not.
fn filtered(cx: &mut Context, kind: Kind, source: V, test: V, wanted: bool) -> Run<V> {
    let result = new(cx, kind)?;
    iterate::each(
        cx,
        source,
        |cx, key| {
            if contains(cx, test, key)? == wanted { insert(cx, result, key, 0) } else { Ok(()) }
        },
    )?;
    Ok(result)
}

/// `set | other`, `&`, `-` or `^`, where `other` is any iterable.
pub fn combined(cx: &mut Context, op: BinaryOp, set: V, other: V) -> Run<V> {
    let (start, change) = match op {
        BinaryOp::BitOr | BinaryOp::BitAnd if other.tag == set.tag && other.bits == set.bits => {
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
        BinaryOp::BitAnd => {
            let result = combined(cx, op, set, other)?;
            [SLOTS, USED, FILLED].into_iter().for_each(|field| set.set(field, result.get(field)));
            Ok(())
        }
        _ if other.is_set() && other.bits == set.bits => clear(cx, set),
        BinaryOp::Sub => {
            iterate::each(cx, other, |cx, key| remove(cx, set, key).map(drop))?;
            if set.number(FILLED) - len(set) > mask(set) / 4 { resize(cx, set, len(set) * 4) } else { Ok(()) }
        }
        _ => {
            let other = coerced(cx, other)?;
            iterate::each(cx, other, |cx, key| if remove(cx, set, key)? { Ok(()) } else { insert(cx, set, key, 0) })
        }
    }
}
