//! `copy.copy` and `copy.deepcopy`.

use super::{Context, Kind, Run, V, dict, fail, iterate, list, set};

pub fn shallow(cx: &mut Context, value: V) -> Run<V> {
    match value.kind() {
        Kind::List => iterate::collect(cx, value).and_then(|items| list::like(cx, value, items)),
        Kind::Set => set::from(cx, Kind::Set, value),
        Kind::Dict => dict::copy(cx, value),
        Kind::Iterator | Kind::Generator | Kind::View => fail!("{} cannot be copied", value.described()),
        _ => Ok(value),
    }
}

pub fn deep(cx: &mut Context, value: V) -> Run<V> {
    let copies = dict::new(cx, dict::PLAIN)?;
    deep_with(cx, value, copies)
}

/// `copies` maps the address of each collection met so far to its copy, so what was shared stays shared.
fn deep_with(cx: &mut Context, value: V, copies: V) -> Run<V> {
    let inner = |cx: &mut Context, item: V| cx.deeper(|cx| deep_with(cx, item, copies));
    let each = |cx: &mut Context, items: V| {
        (0..items.size()).try_for_each(|i| inner(cx, items.get(i)).map(|item| items.set(i, item)))
    };
    match value.kind() {
        Kind::Tuple | Kind::Frozenset => {
            let items = iterate::collect_fresh(cx, value)?;
            each(cx, items)?;
            return if value.is(Kind::Tuple) { Ok(items) } else { set::from(cx, Kind::Frozenset, items) };
        }
        Kind::List | Kind::Set | Kind::Dict => {}
        _ => return shallow(cx, value),
    }
    if let Some(known) = dict::get(cx, copies, V::int(value.bits()))? {
        return Ok(known);
    }
    // A set is rebuilt item by item, which shows in its order.
    let source = if value.is(Kind::Set) { iterate::collect(cx, value)? } else { value };
    let copy = if value.is(Kind::Set) { set::from(cx, Kind::Set, source)? } else { shallow(cx, value)? };
    dict::store(cx, copies, V::int(value.bits()), copy)?;
    match value.kind() {
        Kind::List => each(cx, copy.get(list::ITEMS))?,
        Kind::Dict => {
            for (key, item) in dict::entries(cx, value)? {
                inner(cx, item).and_then(|item| dict::store(cx, copy, key, item))?;
            }
        }
        _ => {}
    }
    Ok(copy)
}
