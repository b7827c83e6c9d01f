//! Between the runtime's values and those of tables.

use mexlab_model::{Value, grouped, packed};

use super::{Context, Fault, Kind, Run, V, fail, float, fraction, iterate, number, set};

#[inline]
pub fn import(cx: &mut Context, value: &Value) -> Run<V> {
    match value {
        Value::Int(mexlab_model::Int::Small(n)) => Ok(V::int(*n)),
        Value::Bool(truth) => Ok(V::bool(*truth)),
        _ => import_object(cx, value),
    }
}

fn import_object(cx: &mut Context, value: &Value) -> Run<V> {
    match value {
        Value::Str(text) => cx.heap.text(text),
        Value::Fraction(exact) => fraction::value(cx, (**exact).clone()),
        Value::Tuple(items) => {
            let tuple = cx.heap.generated(Kind::Tuple, items.len(), |_| V::NONE)?;
            items.iter().enumerate().try_for_each(|(i, item)| import(cx, item).map(|item| tuple.set(i, item)))?;
            Ok(tuple)
        }
        Value::Int(_) | Value::Bool(_) => number::value(cx, value.to_int().unwrap_or(mexlab_model::Int::ZERO)),
    }
}

/// Every collection but a dict becomes a tuple.
#[inline]
pub fn export(cx: &mut Context, value: V) -> Run<Value> {
    match value.kind() {
        Kind::Int => Ok(value.bits().into()),
        Kind::Bool => Ok(Value::Bool(value.bits() == 1)),
        // The copy is outside the heap, and is charged to it.
        _ => cx.keeping_all(|cx| export_within(cx, value, 0)),
    }
}

pub fn too_nested(cx: &Context) -> Fault {
    let message = format!("tuples are nested more than {} deep", grouped(cx.engine.nesting()));
    Fault::too_large(message).help("flatten them, or raise --max-nesting")
}

fn export_within(cx: &mut Context, value: V, depth: u32) -> Run<Value> {
    match value.kind() {
        Kind::Int | Kind::Bool => export(cx, value),
        Kind::Big => number::int(value).map(Value::Int),
        _ if let Some(x) = value.as_float() => float::whole(x).map(Value::from).ok_or_else(|| {
            let fault = Fault::mistake(format!("the result is the float {}, which is not exact", float::repr(x)));
            fault.help(match x.is_finite() {
                true => "write Fraction(a, b) for the exact quotient, or a // b to round down",
                false => "give -1 where there is no answer, or leave those rows out of `positions`",
            })
        }),
        Kind::Fraction => fraction::ratio(cx, value).map(Value::from),
        Kind::Game => Ok(String::from_utf8_lossy(value.bytes()).as_ref().into()),
        _ if depth > cx.engine.nesting() => Err(too_nested(cx)),
        Kind::Str | Kind::Wide => {
            cx.heap.reserve::<u8>(value.size())?;
            Ok(value.text().unwrap_or_default().into())
        }
        Kind::Tuple
        | Kind::List
        | Kind::Range
        | Kind::Set
        | Kind::Frozenset
        | Kind::View
        | Kind::Iterator
        | Kind::Generator => {
            let items = iterate::collect(cx, value)?;
            let items = items.values();
            cx.heap.reserve::<u8>(items.len() * size_of::<[Value; 2]>())?;
            items.iter().map(|&item| cx.deeper(|cx| export_within(cx, item, depth + 1))).collect()
        }
        _ => fail!("a number, a boolean, a string or a tuple is needed, not {}", value.described()),
    }
}

/// Reads one part of a packed position and moves past it. `None` if the bytes are not one.
#[inline]
pub fn unpack(cx: &mut Context, bytes: &mut &[u8]) -> Option<V> {
    packed::take_int(bytes).map(V::int).or_else(|| unpack_object(cx, bytes))
}

fn unpack_object(cx: &mut Context, bytes: &mut &[u8]) -> Option<V> {
    let mark = *bytes.split_off_first()?;
    let length = usize::try_from(packed::take_int(bytes)?).ok().filter(|&length| length <= bytes.len())?;
    if mark == packed::STR {
        return cx.heap.text(str::from_utf8(bytes.split_off(..length)?).ok()?).ok();
    }
    let tuple = cx.heap.generated(Kind::Tuple, length, |_| V::NONE).ok()?;
    for index in 0..length {
        tuple.set(index, unpack(cx, bytes)?);
    }
    if mark == packed::SET { set::from(cx, Kind::Frozenset, tuple).ok() } else { Some(tuple) }
}
