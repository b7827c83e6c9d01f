//! A position as bytes: its parts end to end. Equal positions have equal bytes. Never stored.
//!
//! | first byte | then |
//! | --- | --- |
//! | below `I16` | nothing: it is the number itself |
//! | `I16`, `I32`, `I64` | the number, little-endian, in the narrowest form that holds it |
//! | `STR` | the length in bytes as a number, then UTF-8 |
//! | `TUPLE` | the length as a number, then each item |
//! | `SET` | the same for a frozenset, with the items in the order of their bytes |

use crate::{Error, Result, Value};

pub const I16: u8 = 250;
pub const I32: u8 = 251;
pub const I64: u8 = 252;
pub const STR: u8 = 253;
pub const TUPLE: u8 = 254;
pub const SET: u8 = 255;

#[inline]
pub fn push_int(out: &mut Vec<u8>, n: i64) {
    if (0..i64::from(I16)).contains(&n) {
        out.push(n as u8);
    } else if let Ok(n) = i16::try_from(n) {
        out.push(I16);
        out.extend_from_slice(&n.to_le_bytes());
    } else if let Ok(n) = i32::try_from(n) {
        out.push(I32);
        out.extend_from_slice(&n.to_le_bytes());
    } else {
        out.push(I64);
        out.extend_from_slice(&n.to_le_bytes());
    }
}

#[inline]
pub fn push_str(out: &mut Vec<u8>, utf8: &[u8]) {
    out.push(STR);
    push_int(out, utf8.len() as i64);
    out.extend_from_slice(utf8);
}

/// The items follow.
#[inline]
pub fn push_tuple_header(out: &mut Vec<u8>, length: usize) {
    out.push(TUPLE);
    push_int(out, length as i64);
}

pub fn push_value(out: &mut Vec<u8>, value: &Value) -> Result<()> {
    match value {
        Value::Str(text) => push_str(out, text.as_bytes()),
        Value::Tuple(items) => {
            push_tuple_header(out, items.len());
            items.iter().try_for_each(|item| push_value(out, item))?;
        }
        Value::Fraction(_) => return Err(Error::input(format!("a position cannot hold the fraction {value}"))),
        Value::Int(_) | Value::Bool(_) => match value.to_i64() {
            Some(n) => push_int(out, n),
            None => {
                return Err(Error::limit(format!(
                    "{value} is too large for a position: integers in a game are signed 64-bit"
                )));
            }
        },
    }
    Ok(())
}

pub fn pack(position: &[Value]) -> Result<Vec<u8>> {
    let mut out = Vec::new();
    position.iter().try_for_each(|part| push_value(&mut out, part))?;
    Ok(out)
}

/// Undoes [`unpack`] for a position that has frozensets where the packed position `like` has them.
pub fn pack_like(position: &[Value], like: &[u8]) -> Result<Vec<u8>> {
    if like.contains(&SET) { Ok(each_like(position, like)?.concat()) } else { pack(position) }
}

/// The last of the packed values in `like` stands for any further ones.
fn each_like(values: &[Value], mut like: &[u8]) -> Result<Vec<Vec<u8>>> {
    let mut model: &[u8] = &[];
    let pack_one = |value: &Value| {
        let before = like;
        if take_value(&mut like, false).is_some() {
            model = &before[..before.len() - like.len()];
        }
        let (Some(items), &[tag @ (TUPLE | SET), ref content @ ..]) = (value.as_tuple(), model) else {
            return pack(std::slice::from_ref(value));
        };
        let mut content = content;
        take_int(&mut content);
        let mut items = each_like(items, content)?;
        if tag == SET {
            items.sort_unstable();
            items.dedup();
        }
        let mut bytes = vec![tag];
        push_int(&mut bytes, items.len() as i64);
        Ok([bytes, items.concat()].concat())
    };
    values.iter().map(pack_one).collect()
}

/// Reads a number and moves past it. Gives `None`, and stays, at anything else or at the end.
#[inline]
pub fn take_int(bytes: &mut &[u8]) -> Option<i64> {
    let (&first, rest) = bytes.split_first()?;
    let (n, width) = match first {
        STR | TUPLE | SET => return None,
        I16 => (i16::from_le_bytes(*rest.first_chunk()?).into(), 2),
        I32 => (i32::from_le_bytes(*rest.first_chunk()?).into(), 4),
        I64 => (i64::from_le_bytes(*rest.first_chunk()?), 8),
        small => (small.into(), 0),
    };
    *bytes = &rest[width..];
    Some(n)
}

/// Reads one part and moves past it; `None` at the end. With `boolean`, 0 and 1 become booleans.
/// A frozenset becomes a sorted tuple.
pub fn take_value(bytes: &mut &[u8], boolean: bool) -> Option<Value> {
    if let Some(n) = take_int(bytes) {
        return Some(if boolean && (n == 0 || n == 1) { Value::Bool(n == 1) } else { n.into() });
    }
    let tag = *bytes.split_off_first()?;
    let length = take_int(bytes)? as usize;
    if tag == STR {
        Some(std::str::from_utf8(bytes.split_off(..length)?).ok()?.into())
    } else {
        let mut items = (0..length).map(|_| take_value(bytes, boolean)).collect::<Option<Vec<_>>>()?;
        if tag == SET {
            items.sort_unstable();
        }
        Some(Value::Tuple(items.into()))
    }
}

/// `booleans` may be shorter than the position, or empty.
pub fn unpack(mut bytes: &[u8], booleans: &[bool]) -> Vec<Value> {
    (0..).map_while(|i| take_value(&mut bytes, booleans.get(i) == Some(&true))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn positions_come_back_whole() {
        let numbers: Value = [0, 249, 250, -1, 40_000, i64::MIN].map(Value::from).into_iter().collect();
        let position = [numbers.clone(), "甲0".into(), true.into(), [numbers].into_iter().collect()];
        let back = unpack(&pack(&position).unwrap(), &[false, false, true]);
        assert_eq!(format!("{back:?}"), format!("{position:?}"));
    }
}
