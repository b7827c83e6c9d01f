//! Operators, indices and slices on values of any kind.

use mexlab_lang::{BinaryOp, Builtin};

use super::fault::OVERFLOW;
use super::range::Range;
use super::{Context, Fault, Kind, Run, V, dict, fail, fraction, games, iterate, list, number, set, string};

fn on_sets(op: BinaryOp, a: V, b: V) -> bool {
    a.is_set() && b.is_set() && matches!(op, BinaryOp::BitOr | BinaryOp::BitAnd | BinaryOp::BitXor | BinaryOp::Sub)
}

pub fn binary(cx: &mut Context, op: BinaryOp, a: V, b: V) -> Run<V> {
    let is_sequence = |value: V| value.is_text() || value.sequence().is_some();
    match op {
        _ if a.is_number() && b.is_number() => number::binary(cx, op, a, b),
        _ if a.is_real() && b.is_real() => fraction::binary(cx, op, a, b),
        _ if a.is(Kind::Game) || b.is(Kind::Game) => games::binary(cx, op, a, b),
        BinaryOp::Add if is_sequence(a) && (a.kind() == b.kind() || a.is_text() && b.is_text()) => joined(cx, &[a, b]),
        BinaryOp::Mul if is_sequence(a) && b.is_number() => repeated(cx, a, b),
        BinaryOp::Mul if is_sequence(b) && a.is_number() => repeated(cx, b, a),
        _ if on_sets(op, a, b) => set::combined(cx, op, a, b),
        BinaryOp::BitOr | BinaryOp::BitAnd | BinaryOp::BitXor | BinaryOp::Sub
            if a.is(Kind::View) || b.is(Kind::View) =>
        {
            let (a, b) = (set::coerced(cx, a)?, set::coerced(cx, b)?);
            set::combined(cx, op, a, b)
        }
        BinaryOp::Add | BinaryOp::Sub | BinaryOp::BitAnd | BinaryOp::BitOr
            if dict::is_counter(a) && dict::is_counter(b) =>
        {
            dict::combine_counts(cx, op, a, b)
        }
        BinaryOp::BitOr if a.is(Kind::Dict) && b.is(Kind::Dict) => {
            let result =
                dict::empty_like(cx, [a, b].into_iter().find(|&it| dict::flavour(it) == Builtin::Defaultdict))?;
            dict::update(cx, result, a).and_then(|()| dict::update(cx, result, b)).map(|()| result)
        }
        _ => Err(mismatch(op, a, b)),
    }
}

#[cold]
pub fn mismatch(op: BinaryOp, a: V, b: V) -> Fault {
    let fault = Fault::mistake(format!("`{}` cannot combine {} and {}", op.symbol(), a.described(), b.described()));
    let has = |kind: Kind| a.is(kind) || b.is(kind);
    match op {
        _ if has(Kind::None) => fault.help("a function that reaches its end without `return` gives None"),
        BinaryOp::Add if has(Kind::Tuple) && has(Kind::List) => fault.help("convert one with tuple(...) or list(...)"),
        BinaryOp::Add if has(Kind::Tuple) => fault.help("a tuple of one item needs a comma: (x,)"),
        BinaryOp::Mod if a.is_text() => fault.help("to format, write an f-string"),
        _ if has(Kind::Str) && has(Kind::Int) => fault.help("convert one with int(...) or str(...)"),
        _ => fault,
    }
}

/// `a += b` and the like, which change a list, a set or a dict in place.
pub fn update(cx: &mut Context, op: BinaryOp, a: V, b: V) -> Run<V> {
    match (a.kind(), op) {
        (Kind::List, BinaryOp::Add) => list::extend(cx, a, b)?,
        (Kind::List, BinaryOp::Mul) => {
            let items = binary(cx, op, a, b)?.get(list::ITEMS);
            list::splice(cx, a, 0, a.get(list::ITEMS).size(), items.values())?;
        }
        (Kind::Set, _) if on_sets(op, a, b) => set::combine(cx, op, set::writable(a)?, b)?,
        (Kind::Dict, BinaryOp::BitOr) if !dict::is_counter(a) => dict::update(cx, a, b)?,
        (Kind::Dict, BinaryOp::Add | BinaryOp::Sub | BinaryOp::BitAnd | BinaryOp::BitOr)
            if dict::is_counter(a) && b.is(Kind::Dict) =>
        {
            let result = dict::combine_counts(cx, op, a, b)?;
            dict::clear(cx, a)?;
            dict::update(cx, a, result)?;
        }
        _ => return binary(cx, op, a, b),
    }
    Ok(a)
}

/// `a + b + ...` with one allocation.
#[inline]
pub fn sum(cx: &mut Context, terms: &[V]) -> Run<V> {
    let kind = terms[0].kind();
    if matches!(kind, Kind::Str | Kind::Tuple | Kind::List) && terms.iter().all(|term| term.is(kind)) {
        return joined(cx, terms);
    }
    terms[1..].iter().try_fold(terms[0], |total, &term| binary(cx, BinaryOp::Add, total, term))
}

/// Like [`sum`], where the terms whose bits are set in `reversals` stand for `term[::-1]`.
#[inline]
pub fn sum_reversing(cx: &mut Context, terms: &[V], reversals: u64) -> Run<V> {
    let is_reversed = |i: usize| i < 64 && reversals >> i & 1 == 1;
    if reversals == 0 {
        return sum(cx, terms);
    } else if !terms.iter().all(|term| term.is(Kind::Tuple)) {
        let terms = cx.heap.tuple(terms)?;
        for i in (0..terms.size()).filter(|&i| is_reversed(i)) {
            terms.set(i, reversed(cx, terms.get(i))?);
        }
        return sum(cx, terms.values());
    }
    let (total, mut start) = (joined(cx, terms)?, 0);
    for (i, term) in terms.iter().enumerate() {
        if is_reversed(i) {
            term.values().iter().rev().enumerate().for_each(|(place, &item)| total.set(start + place, item));
        }
        start += term.size();
    }
    Ok(total)
}

/// Of strings, or of tuples, or of lists.
#[inline]
fn joined(cx: &mut Context, parts: &[V]) -> Run<V> {
    if parts[0].is_text() {
        return cx.heap.joined_text(parts.iter().map(|part| part.text().unwrap_or_default()));
    }
    let items = cx.heap.joined(parts.iter().map(|part| part.sequence().unwrap_or_default()))?;
    list::like(cx, parts[0], items)
}

fn repeated(cx: &mut Context, sequence: V, times: V) -> Run<V> {
    let times = number::clamped(times)?.max(0) as usize;
    if let Some(text) = sequence.text() {
        string::afford(cx, text.len().saturating_mul(times))?;
        return cx.heap.joined_text(std::iter::repeat_n(text, if text.is_empty() { 0 } else { times }));
    }
    let items = match sequence.sequence().unwrap_or_default() {
        &[only] => cx.heap.generated(Kind::Tuple, times, |_| only)?,
        items => {
            let mut cycle = items.iter().cycle();
            cx.heap.generated(Kind::Tuple, items.len().saturating_mul(times), |_| *cycle.next().unwrap_or(&V::NONE))?
        }
    };
    list::like(cx, sequence, items)
}

pub fn len(cx: &mut Context, value: V) -> Run<u64> {
    Ok(match value.kind() {
        Kind::Str | Kind::Tuple => value.size(),
        Kind::List => value.get(list::ITEMS).size(),
        Kind::Wide => cx.spend(value.size() / 8).map(|()| value.text().unwrap_or_default().chars().count())?,
        Kind::Set | Kind::Frozenset => set::len(value),
        Kind::Dict => dict::len(cx, value),
        Kind::View => dict::len(cx, value.get(0)),
        Kind::Range => return Ok(Range::of(value).len()),
        Kind::Iterator | Kind::Generator => {
            return Err(Fault::mistake(format!("{} has no length", value.described())).help("make it a list first"));
        }
        _ => fail!("{} has no length", value.described()),
    } as u64)
}

pub fn len_value(cx: &mut Context, value: V) -> Run<V> {
    i64::try_from(len(cx, value)?).map(V::int).map_err(|_| Fault::mistake(OVERFLOW))
}

/// `index` counted from the start of `sequence`.
pub fn offset(cx: &mut Context, sequence: V, index: V) -> Run<usize> {
    if !index.is_number() {
        fail!("an index must be an integer, not {}", index.described());
    }
    let (length, given) = (len(cx, sequence)?, number::clamped(index)?);
    match if given < 0 { length.checked_add_signed(given) } else { Some(given as u64) } {
        Some(offset) if offset < length => Ok(offset as usize),
        _ => {
            let noun = sequence.described().trim_start_matches("a ");
            fail!("{noun} index out of range (index {given}, length {length})")
        }
    }
}

/// A string beyond ASCII as a tuple of its characters, which can be indexed.
pub fn characters(cx: &mut Context, text: V) -> Run<V> {
    let mut each = text.text().unwrap_or_default().split_inclusive(|_| true);
    let length = len(cx, text)? as usize;
    cx.heap.generated(Kind::Tuple, length, |_| text.within(each.next().unwrap_or_default()))
}

fn not_indexed(value: V) -> Fault {
    let fault = Fault::mistake(format!("{} cannot be indexed or sliced", value.described()));
    if value.has_values() && !value.is(Kind::Dict) { fault.help("make it a list first") } else { fault }
}

pub fn index(cx: &mut Context, value: V, index: V) -> Run<V> {
    Ok(match value.kind() {
        Kind::Dict => dict::index(cx, value, index)?,
        Kind::Tuple => value.get(offset(cx, value, index)?),
        Kind::List => value.get(list::ITEMS).get(offset(cx, value, index)?),
        Kind::Str => value.part(offset(cx, value, index)?, 1),
        Kind::Wide => {
            let character = value.text().unwrap_or_default().split_inclusive(|_| true).nth(offset(cx, value, index)?);
            value.within(character.unwrap_or_default())
        }
        Kind::Range => V::int(Range::of(value).at(offset(cx, value, index)? as u64)),
        _ => return Err(not_indexed(value)),
    })
}

pub fn slice(cx: &mut Context, value: V, bounds: [V; 3]) -> Run<V> {
    if !matches!(value.kind(), Kind::Str | Kind::Wide | Kind::Tuple | Kind::List | Kind::Range) {
        return Err(not_indexed(value));
    }
    let picked = Range::sliced(len(cx, value)?, bounds)?;
    let (length, at) = (picked.len() as usize, |i: usize| picked.at(i as u64) as usize);
    match value.kind() {
        Kind::Range => Range::of(value).select(picked)?.value(cx),
        Kind::Str | Kind::Tuple if picked.step == 1 => Ok(value.part(picked.start as usize, length)),
        Kind::Str => {
            let bytes = value.bytes();
            cx.heap.ascii(length, |i| bytes[at(i)])
        }
        Kind::Wide => {
            let all = characters(cx, value)?;
            cx.heap.text(&(0..length).filter_map(|i| all.values()[at(i)].text()).collect::<String>())
        }
        _ => {
            let items = value.sequence().unwrap_or_default();
            let items = cx.heap.generated(Kind::Tuple, length, |i| items[at(i)])?;
            list::like(cx, value, items)
        }
    }
}

/// `value[::-1]`
#[inline]
pub fn reversed(cx: &mut Context, value: V) -> Run<V> {
    match value.sequence() {
        Some(items) => {
            let reversed = cx.heap.generated(Kind::Tuple, items.len(), |i| items[items.len() - 1 - i])?;
            list::like(cx, value, reversed)
        }
        None => slice(cx, value, [V::NONE, V::NONE, V::int(-1)]),
    }
}

fn unchangeable(value: V) -> Fault {
    let fault = Fault::mistake(format!("the items of {} cannot be changed", value.described()));
    match value.kind() {
        Kind::Str | Kind::Wide => fault.help("build a new one, as in s[:i] + \"x\" + s[i + 1:]"),
        Kind::Tuple => fault.help("build a new one, as in t[:i] + (x,) + t[i + 1:], or change list(t)"),
        _ => fault,
    }
}

/// `container[index] = item`, or `del container[index]` without an item.
pub fn store(cx: &mut Context, container: V, index: V, item: Option<V>) -> Run<()> {
    match (container.kind(), item) {
        (Kind::List, Some(item)) => list::writable(container)?.set(offset(cx, container, index)?, item),
        (Kind::List, None) => offset(cx, container, index).and_then(|at| list::splice(cx, container, at, 1, &[]))?,
        (Kind::Dict, Some(item)) => dict::store(cx, container, index, item)?,
        (Kind::Dict, None) => {
            if dict::remove(cx, container, index)?.is_none() && !dict::is_counter(container) {
                dict::missing(cx, index)?;
            }
        }
        _ => return Err(unchangeable(container)),
    }
    Ok(())
}

/// `container[start:stop:step] = items`, or `del` of the slice without items.
pub fn store_slice(cx: &mut Context, container: V, bounds: [V; 3], items: Option<V>) -> Run<()> {
    if !container.is(Kind::List) {
        return Err(unchangeable(container));
    }
    let items = items.map(|items| iterate::collect(cx, items)).transpose()?;
    let items = items.as_ref().map(V::values);
    let old = list::writable(container)?;
    let picked = Range::sliced(old.size() as u64, bounds)?;
    let length = picked.len() as usize;
    match items {
        _ if picked.step == 1 => list::splice(cx, container, picked.start as usize, length, items.unwrap_or_default()),
        Some(items) if items.len() != length => fail!("a slice of {length} items is given {}", items.len()),
        Some(items) => {
            items.iter().enumerate().for_each(|(i, item)| old.set(picked.at(i as u64) as usize, *item));
            cx.spend(length)
        }
        None => {
            let kept = old.values().iter().enumerate().filter(|(i, _)| picked.position(*i as i64).is_none());
            list::splice(cx, container, 0, old.size(), &kept.map(|(_, item)| *item).collect::<Vec<_>>())
        }
    }
}
