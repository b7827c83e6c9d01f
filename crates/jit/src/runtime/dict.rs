//! Dicts, with `Counter` and `defaultdict`. A dict is the record `[index, entries, length, filled, default, state]`.
//!
//! A top-level dict may serve as a memo: a thread that adds a key to one gets a copy of its own.

use std::cmp::Ordering;

use mexlab_lang::{BinaryOp, Builtin, Method};

use super::{Context, Kind, Run, V, call, compare, fail, fingerprint, format, iterate, list, operator, set};

/// A hash table with linear probing. Each slot is two words: a key's fingerprint, and where its entry ends.
const INDEX: usize = 0;
/// Keys and values in turn, in the order of insertion. A deleted key is unbound.
const ENTRIES: usize = 1;
const LENGTH: usize = 2;
/// The keys added since the index was built, which is at least the slots that are not empty.
const FILLED: usize = 3;
const DEFAULT: usize = 4;
const STATE: usize = 5;
const FROZEN: usize = 1;
const MEMO: usize = 2;
/// In place of where an entry ends.
const EMPTY: u64 = 0;
const DELETED: u64 = 1;
const FEWEST_SLOTS: usize = 8;

/// The `default` of a plain dict. A `defaultdict` has its function there.
pub const PLAIN: V = V::NONE;
pub const COUNTER: V = V::ZERO;

pub fn new(cx: &mut Context, default: V) -> Run<V> {
    let (index, entries) = (cx.heap.words(Kind::Words, 2 * FEWEST_SLOTS, |_| EMPTY)?, list::with_capacity(cx, 12)?);
    cx.heap.record(Kind::Dict, &[index, entries.as_kind(Kind::Buffer), V::ZERO, V::ZERO, default, V::ZERO])
}

pub fn is_counter(value: V) -> bool {
    value.is(Kind::Dict) && value.get(DEFAULT).is(Kind::Int)
}

/// Which of the three types it has.
pub fn flavour(dict: V) -> Builtin {
    match dict.get(DEFAULT).kind() {
        Kind::None => Builtin::Dict,
        Kind::Int => Builtin::Counter,
        _ => Builtin::Defaultdict,
    }
}

/// A plain dict without a model.
pub fn empty_like(cx: &mut Context, model: Option<V>) -> Run<V> {
    new(cx, model.map_or(PLAIN, |model| model.get(DEFAULT)))
}

/// The dict as this thread sees it.
#[inline]
fn current(cx: &Context, dict: V) -> V {
    if dict.number(STATE) != FROZEN {
        return dict;
    }
    cx.heap.roots.memos.iter().find(|memo| memo.0 == dict.bits()).map_or(dict, |memo| memo.1)
}

fn writable(dict: V) -> Run<V> {
    if dict.number(STATE) == 0 { Ok(dict) } else { Err(list::frozen_fault(dict)) }
}

pub fn len(cx: &Context, dict: V) -> usize {
    current(cx, dict).number(LENGTH)
}

#[inline]
fn slots(dict: V) -> V {
    dict.get(ENTRIES).get(list::ITEMS)
}

pub fn entries(cx: &mut Context, dict: V) -> Run<impl Iterator<Item = (V, V)> + use<>> {
    let slots = slots(current(cx, dict));
    cx.spend(8 + slots.size())?;
    let all = (0..slots.size() / 2).map(move |i| (slots.get(2 * i), slots.get(2 * i + 1)));
    Ok(all.filter(|entry| !entry.0.is(Kind::Unbound)))
}

/// The record `[dict, method]`, for `keys`, `values` or `items`.
pub fn view(cx: &mut Context, dict: V, method: Method) -> Run<V> {
    cx.heap.record(Kind::View, &[dict, V::int(method as i64)])
}

pub fn shows(view: V, method: Method) -> bool {
    view.is(Kind::View) && view.number(1) == method as usize
}

/// Keys and items take part in the operators of sets. Anything else stays as it is.
pub fn view_as_set(cx: &mut Context, value: V) -> Run<V> {
    if shows(value, Method::Keys) || shows(value, Method::Items) { set::from(cx, Kind::Set, value) } else { Ok(value) }
}

/// Of a dict or a view. It sees the values as they are when it reaches them.
pub fn iter(cx: &mut Context, source: V) -> Run<V> {
    let view = if source.is(Kind::Dict) { view(cx, source, Method::Keys)? } else { source };
    let fields = [view.get(0), view.get(1), V::ZERO, V::count(len(cx, view.get(0)))];
    iterate::iterator(cx, &fields, |cx, this| {
        let &[dict, shown, next, length, _] = this.values() else { unreachable!("it has these fields") };
        let dict = current(cx, dict);
        if dict.get(LENGTH).bits() != length.bits() {
            fail!("a dict changes size during a loop over it");
        }
        for (index, entry) in slots(dict).values().as_chunks::<2>().0.iter().enumerate().skip(next.bits() as usize) {
            if entry[0].is(Kind::Unbound) {
                cx.spend(1)?;
                continue;
            }
            this.set(2, V::count(index + 1));
            return match Method::ALL[shown.bits() as usize] {
                Method::Items => cx.heap.tuple(entry).map(Some),
                shown => Ok(Some(entry[usize::from(shown == Method::Values)])),
            };
        }
        Ok(None)
    })
}

/// The slots of `index` in which to look for a fingerprint, in order and without end.
#[inline]
fn probes(index: &[u64], print: u64) -> impl Iterator<Item = usize> + use<> {
    let count = index.len() / 2;
    let first = (print ^ print >> 32).wrapping_mul(fingerprint::SPREAD) >> (64 - count.trailing_zeros());
    (first as usize..).map(move |slot| slot & (count - 1))
}

/// The slot of `key` and the place of its value among the entries, or else the empty slot where it would go.
#[inline(always)]
fn find(cx: &mut Context, dict: V, key: V, print: u64) -> Run<Result<(usize, usize), usize>> {
    let index = dict.get(INDEX);
    for slot in probes(index.words(), print) {
        let (held, end) = (index.words()[2 * slot], index.words()[2 * slot + 1]);
        if end == EMPTY {
            return Ok(Err(slot));
        } else if held == print
            && end != DELETED
            && (fingerprint::is_exact(print) || compare::equal(cx, slots(dict).get(end as usize - 2), key)?)
        {
            return Ok(Ok((slot, end as usize - 1)));
        }
    }
    unreachable!("some slot is empty")
}

fn set_slot(dict: V, slot: usize, words: [u64; 2]) {
    // SAFETY: the dict is not frozen, and its index is borrowed only during a look-up.
    unsafe { dict.get(INDEX).words_mut()[2 * slot..][..2].copy_from_slice(&words) };
}

#[inline]
pub fn get(cx: &mut Context, dict: V, key: V) -> Run<Option<V>> {
    let (dict, print) = (current(cx, dict), fingerprint::of(cx, key)?);
    Ok(find(cx, dict, key, print)?.ok().map(|(_, place)| slots(dict).get(place)))
}

#[inline]
pub fn contains(cx: &mut Context, dict: V, key: V) -> Run<bool> {
    let (dict, print) = (current(cx, dict), fingerprint::of(cx, key)?);
    Ok(find(cx, dict, key, print)?.is_ok())
}

pub fn missing(cx: &mut Context, key: V) -> Run<V> {
    fail!("the key {} is missing", format::brief(cx, key))
}

/// `dict[key]`
pub fn index(cx: &mut Context, dict: V, key: V) -> Run<V> {
    match (get(cx, dict, key)?, dict.get(DEFAULT)) {
        (Some(value), _) => Ok(value),
        (None, default) if default.is(Kind::Int) => Ok(default),
        (None, default) if default.is(Kind::None) => missing(cx, key),
        (None, factory) => {
            let value = call::call(cx, factory, &[])?;
            store(cx, dict, key, value)?;
            Ok(value)
        }
    }
}

pub fn store(cx: &mut Context, original: V, key: V, value: V) -> Run<()> {
    let (dict, print) = (current(cx, original), fingerprint::of(cx, key)?);
    match find(cx, dict, key, print)? {
        Ok((_, place)) if dict.number(STATE) == 0 || !compare::equal(cx, slots(dict).get(place), value)? => {
            slots(writable(dict)?).set(place, value);
            Ok(())
        }
        Ok(_) => Ok(()),
        Err(_) if dict.number(STATE) != 0 && !cx.allows_memos => Err(list::frozen_fault(dict)),
        Err(slot) => {
            cx.has_own_memo |= dict.number(STATE) != 0;
            append(cx, original, slot, print, [key, value])
        }
    }
}

/// Adds a result to a function's cache, and says whether that cache outlasts the position.
pub fn remember(cx: &mut Context, cache: V, key: V, result: V) -> Run<bool> {
    let (dict, print) = (current(cx, cache), fingerprint::of(cx, key)?);
    if let Err(slot) = find(cx, dict, key, print)? {
        append(cx, cache, slot, print, [key, result])?;
    }
    Ok(cache.number(STATE) != 0)
}

/// Adds an entry whose key is not there, and would go in `slot`.
#[inline]
fn append(cx: &mut Context, original: V, slot: usize, print: u64, entry: [V; 2]) -> Run<()> {
    let dict = match current(cx, original) {
        dict if dict.number(STATE) == FROZEN => memo_of(cx, dict)?,
        dict => dict,
    };
    entry.into_iter().try_for_each(|part| list::push(cx, dict.get(ENTRIES), part))?;
    set_slot(dict, slot, [print, slots(dict).size() as u64]);
    [LENGTH, FILLED].into_iter().for_each(|field| _ = iterate::bump(dict, field));
    if 8 * dict.number(FILLED) > 3 * dict.get(INDEX).words().len() { rebuild(cx, dict) } else { Ok(()) }
}

#[cold]
fn memo_of(cx: &mut Context, frozen: V) -> Run<V> {
    let memo = copy_as_it_is(cx, frozen)?;
    memo.set(STATE, V::count(MEMO));
    cx.heap.roots.memos.push((frozen.bits(), memo));
    Ok(memo)
}

fn copy_as_it_is(cx: &mut Context, dict: V) -> Run<V> {
    let (copy, index) = (cx.heap.record(Kind::Dict, dict.values())?, dict.get(INDEX));
    copy.set(INDEX, cx.heap.words(Kind::Words, index.words().len(), |i| index.words()[i])?);
    copy.set(ENTRIES, list::copied(cx, slots(dict).values())?.as_kind(Kind::Buffer));
    copy.set(STATE, V::ZERO);
    Ok(copy)
}

/// Drops the deleted entries, and makes an index that is at most half full.
#[cold]
fn rebuild(cx: &mut Context, dict: V) -> Run<()> {
    let (old, entries, length) = (dict.get(INDEX), slots(dict), dict.number(LENGTH));
    let new = cx.heap.words(Kind::Words, 2 * (2 * length).next_power_of_two().max(FEWEST_SLOTS), |_| EMPTY)?;
    // Where each entry will end, if some are deleted.
    let mut ends = Vec::new();
    if entries.size() > 2 * length {
        let mut end = 0;
        for place in (0..entries.size()).step_by(2) {
            if !entries.get(place).is(Kind::Unbound) {
                (0..2).for_each(|part| entries.set(end + part, entries.get(place + part)));
                end += 2;
            }
            ends.push(end as u64);
        }
        dict.get(ENTRIES).set(list::ITEMS, entries.part(0, end));
    }
    // SAFETY: the new index is fresh.
    let index = unsafe { new.words_mut() };
    for &[print, end] in old.words().as_chunks().0.iter().filter(|slot| slot[1] > DELETED) {
        let slot = probes(index, print).find(|slot| index[2 * slot + 1] == EMPTY).unwrap_or(0);
        (index[2 * slot], index[2 * slot + 1]) = (print, *ends.get(end as usize / 2 - 1).unwrap_or(&end));
    }
    dict.set(INDEX, new);
    dict.set(FILLED, V::count(length));
    Ok(())
}

pub fn remove(cx: &mut Context, dict: V, key: V) -> Run<Option<V>> {
    let print = fingerprint::of(cx, key)?;
    let Ok((slot, place)) = find(cx, writable(dict)?, key, print)? else { return Ok(None) };
    set_slot(dict, slot, [0, DELETED]);
    slots(dict).set(place - 1, V::UNBOUND);
    dict.set(LENGTH, V::count(dict.number(LENGTH) - 1));
    Ok(Some(slots(dict).get(place)))
}

/// `dict.popitem()`
pub fn pop_last(cx: &mut Context, dict: V) -> Run<V> {
    let entries = slots(writable(dict)?);
    let Some(last) = entries.values().chunks_exact(2).rposition(|entry| !entry[0].is(Kind::Unbound)) else {
        fail!("pop from an empty dict")
    };
    let entry = cx.heap.tuple(entries.part(2 * last, 2).values())?;
    remove(cx, dict, entry.get(0))?;
    dict.get(ENTRIES).set(list::ITEMS, entries.part(0, 2 * last));
    Ok(entry)
}

pub fn clear(cx: &mut Context, dict: V) -> Run<()> {
    let empty = new(cx, writable(dict)?.get(DEFAULT))?;
    (0..DEFAULT).for_each(|field| dict.set(field, empty.get(field)));
    Ok(())
}

pub fn copy(cx: &mut Context, dict: V) -> Run<V> {
    let dict = current(cx, dict);
    cx.spend(8 + slots(dict).size()).and_then(|()| copy_as_it_is(cx, dict))
}

/// From another dict, or from pairs.
pub fn update(cx: &mut Context, dict: V, source: V) -> Run<()> {
    if source.is(Kind::Dict) {
        return entries(cx, source)?.try_for_each(|(key, value)| store(cx, dict, key, value));
    }
    iterate::each(cx, source, |cx, pair| {
        let pair = iterate::unpack(cx, pair, 2, None)?;
        store(cx, dict, pair.get(0), pair.get(1))
    })
}

/// Adds to a counter, or subtracts from it, another's counts or one for each item.
pub fn tally(cx: &mut Context, op: BinaryOp, counter: V, source: V) -> Run<()> {
    let change = |cx: &mut Context, key: V, by: V| {
        let count = index(cx, counter, key)?;
        let count = operator::binary(cx, op, count, by)?;
        store(cx, counter, key, count)
    };
    if source.is(Kind::None) {
        return Ok(());
    } else if source.is(Kind::Dict) && op == BinaryOp::Add && len(cx, counter) == 0 {
        return update(cx, counter, source);
    } else if source.is(Kind::Dict) {
        return entries(cx, source)?.try_for_each(|(key, by)| change(cx, key, by));
    }
    iterate::each(cx, source, |cx, key| change(cx, key, V::int(1)))
}

/// `+`, `-`, `&` or `|` of two counters, which keeps the positive counts.
pub fn combine_counts(cx: &mut Context, op: BinaryOp, a: V, b: V) -> Run<V> {
    let result = new(cx, COUNTER)?;
    for (key, _) in entries(cx, a)?.chain(entries(cx, b)?) {
        let (x, y) = (get(cx, a, key)?.unwrap_or(V::ZERO), get(cx, b, key)?.unwrap_or(V::ZERO));
        let count = match op {
            BinaryOp::BitAnd | BinaryOp::BitOr if compare::less(cx, x, y)? == (op == BinaryOp::BitAnd) => x,
            BinaryOp::BitAnd | BinaryOp::BitOr => y,
            _ => operator::binary(cx, op, x, y)?,
        };
        if compare::less(cx, V::ZERO, count)? {
            store(cx, result, key, count)?;
        }
    }
    Ok(result)
}

/// Of two counters as multisets. `None` if neither holds the other.
pub fn order_of_counts(cx: &mut Context, a: V, b: V) -> Run<Option<Ordering>> {
    let (mut fewer, mut more) = (false, false);
    for (key, _) in entries(cx, a)?.chain(entries(cx, b)?) {
        let (x, y) = (index(cx, a, key)?, index(cx, b, key)?);
        (fewer, more) = (fewer || compare::less(cx, x, y)?, more || compare::less(cx, y, x)?);
    }
    Ok((!(fewer && more)).then_some(more.cmp(&fewer)))
}

/// `function.cache_clear()`
pub fn forget(cx: &mut Context, cache: V) -> Run<()> {
    cx.heap.roots.memos.retain(|memo| memo.0 != cache.bits());
    if cache.number(STATE) == 0 { clear(cx, cache) } else { Ok(()) }
}

pub fn equal(cx: &mut Context, a: V, b: V) -> Run<bool> {
    let absent = (is_counter(a) && is_counter(b)).then_some(V::ZERO);
    for (one, other) in [(a, b), (b, a)] {
        for (key, value) in entries(cx, one)? {
            match get(cx, other, key)?.or(absent) {
                Some(found) if compare::equal(cx, value, found)? => {}
                _ => return Ok(false),
            }
        }
        if absent.is_none() {
            return Ok(len(cx, a) == len(cx, b));
        }
    }
    Ok(true)
}
