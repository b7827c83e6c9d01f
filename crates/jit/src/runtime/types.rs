//! `type` and `isinstance`. A type is the built-in that makes its values.

use mexlab_lang::Builtin;

use super::{Context, Fault, Kind, Run, V, dict, fail, list};

fn find(value: V) -> Option<Builtin> {
    Some(match value.kind() {
        Kind::Int | Kind::Big => Builtin::Int,
        Kind::Bool => Builtin::Bool,
        Kind::None => Builtin::NoneType,
        Kind::Float => Builtin::Float,
        Kind::Fraction => Builtin::Fraction,
        Kind::Str | Kind::Wide => Builtin::Str,
        Kind::Tuple => Builtin::Tuple,
        Kind::List if list::is_deque(value) => Builtin::Deque,
        Kind::List => Builtin::List,
        Kind::Range => Builtin::Range,
        Kind::Set => Builtin::Set,
        Kind::Frozenset => Builtin::Frozenset,
        Kind::Dict => dict::flavour(value),
        _ => return None,
    })
}

pub fn type_of(value: V) -> Run<V> {
    let unknown = || Fault::mistake(format!("the type of {} is not available", value.described()));
    find(value).map(V::builtin).ok_or_else(unknown)
}

/// `wanted` is a type, or a tuple of types and such tuples.
pub fn is_instance(cx: &mut Context, value: V, wanted: V) -> Run<bool> {
    use Builtin::*;
    if wanted.is(Kind::Tuple) {
        let mut found = false;
        for &choice in wanted.values() {
            found = found || cx.deeper(|cx| is_instance(cx, value, choice))?;
        }
        return Ok(found);
    }
    match (wanted.as_builtin(), find(value)) {
        (Some(Int), Some(Bool)) | (Some(Dict), Some(Counter | Defaultdict)) => Ok(true),
        (wanted @ Some(Int | Bool | NoneType | Float | Fraction | Str | Tuple | List | Deque | Range), found)
        | (wanted @ Some(Set | Frozenset | Dict | Counter | Defaultdict), found) => Ok(found == wanted),
        _ => fail!("`isinstance` needs the type of a number, a string or a collection, not {}", wanted.described()),
    }
}
