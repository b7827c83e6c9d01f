//! Dicts, with `Counter` and `defaultdict`. A dict is the record `[keys as a set, entries, default, state]`.
//!
//! A top-level dict may serve as a memo: a thread that adds a key to one gets a copy of its own.

use std::cmp::Ordering;

use mexlab_lang::{BinaryOp, Builtin, Method};

use super::{Context, Kind, Run, V, call, compare, fail, format, iterate, list, operator, set};

const KEYS: usize = 0;
/// Keys and values in turn, in the order of insertion. A deleted key is unbound.
const ENTRIES: usize = 1;
const DEFAULT: usize = 2;
const STATE: usize = 3;
const FROZEN: usize = 1;
const MEMO: usize = 2;

/// The `default` of a plain dict. A `defaultdict` has its function there.
pub const PLAIN: V = V::NONE;
pub const COUNTER: V = V::ZERO;

pub fn new(cx: &mut Context, default: V) -> Run<V> {
    let (keys, entries) = (set::new(cx, Kind::Frozenset)?, list::with_capacity(cx, 8)?);
    cx.heap.record(Kind::Dict, &[keys, entries.as_kind(Kind::Buffer), default, V::ZERO])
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
fn current(cx: &Context, dict: V) -> V {
    if dict.number(STATE) != FROZEN {
        return dict;
    }
    cx.memos.iter().find(|memo| memo.0 == dict.bits).map_or(dict, |memo| memo.1)
}

fn writable(dict: V) -> Run<V> {
    if dict.number(STATE) == 0 { Ok(dict) } else { Err(list::frozen_fault(dict)) }
}

pub fn len(cx: &Context, dict: V) -> usize {
    set::len(current(cx, dict).get(KEYS))
}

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
    let fields = [view, V::ZERO, V::count(len(cx, view.get(0)))];
    iterate::iterator(cx, &fields, |cx, this| {
        let (view, dict) = (this.get(0), this.get(0).get(0));
        if len(cx, dict) != this.number(2) {
            fail!("a dict changes size during a loop over it");
        }
        while let Some(entry) = slots(current(cx, dict)).values().chunks_exact(2).nth(iterate::bump(this, 1)) {
            match entry[0].kind() {
                Kind::Unbound => cx.spend(1)?,
                _ if shows(view, Method::Items) => return cx.heap.tuple(entry).map(Some),
                _ => return Ok(Some(entry[usize::from(shows(view, Method::Values))])),
            }
        }
        Ok(None)
    })
}

pub fn get(cx: &mut Context, dict: V, key: V) -> Run<Option<V>> {
    let dict = current(cx, dict);
    Ok(set::find(cx, dict.get(KEYS), key)?.map(|entry| slots(dict).get(entry + 1)))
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
    let mut dict = current(cx, original);
    if let Some(entry) = set::find(cx, dict.get(KEYS), key)? {
        if dict.number(STATE) == 0 || !compare::equal(cx, slots(dict).get(entry + 1), value)? {
            slots(writable(dict)?).set(entry + 1, value);
        }
        return Ok(());
    }
    if dict.number(STATE) == FROZEN {
        dict = copy(cx, dict)?;
        dict.set(STATE, V::count(MEMO));
        cx.memos.push((original.bits, dict));
    }
    set::insert(cx, dict.get(KEYS), key, slots(dict).size())?;
    list::push(cx, dict.get(ENTRIES), key)?;
    list::push(cx, dict.get(ENTRIES), value)
}

pub fn remove(cx: &mut Context, dict: V, key: V) -> Run<Option<V>> {
    let Some(entry) = set::find(cx, writable(dict)?.get(KEYS), key)? else { return Ok(None) };
    set::remove(cx, dict.get(KEYS), key)?;
    slots(dict).set(entry, V::UNBOUND);
    Ok(Some(slots(dict).get(entry + 1)))
}

pub fn clear(cx: &mut Context, dict: V) -> Run<()> {
    set::clear(cx, writable(dict)?.get(KEYS))?;
    list::splice(cx, dict.get(ENTRIES), 0, slots(dict).size(), &[])
}

pub fn copy(cx: &mut Context, dict: V) -> Run<V> {
    let result = new(cx, dict.get(DEFAULT))?;
    update(cx, result, dict)?;
    Ok(result)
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
    cx.memos.retain(|memo| memo.0 != cache.bits);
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
