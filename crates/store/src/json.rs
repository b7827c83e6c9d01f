//! Cells as JSON, spelled as Python's `json.dumps` spells them.

use mexlab_model::{Int, Value};

pub fn push_int(out: &mut Vec<u8>, n: i64) {
    out.extend_from_slice(itoa::Buffer::new().format(n).as_bytes());
}

pub fn push_bool(out: &mut Vec<u8>, b: bool) {
    out.extend_from_slice(if b { b"true" } else { b"false" });
}

pub fn push_value(out: &mut Vec<u8>, value: &Value) {
    match value {
        Value::Int(Int::Small(n)) => push_int(out, *n),
        Value::Int(big) => out.extend_from_slice(big.to_string().as_bytes()),
        Value::Fraction(fraction) => push_text(out, &fraction.to_string()),
        Value::Bool(b) => push_bool(out, *b),
        Value::Str(text) => push_text(out, text),
        Value::Tuple(items) => {
            out.push(b'[');
            for (i, item) in items.iter().enumerate() {
                if i > 0 {
                    out.extend_from_slice(b", ");
                }
                push_value(out, item);
            }
            out.push(b']');
        }
    }
}

pub fn push_text(out: &mut Vec<u8>, text: &str) {
    out.push(b'"');
    for c in text.chars() {
        match c {
            '"' | '\\' => out.extend_from_slice(&[b'\\', c as u8]),
            '\n' => out.extend_from_slice(b"\\n"),
            '\r' => out.extend_from_slice(b"\\r"),
            '\t' => out.extend_from_slice(b"\\t"),
            '\u{8}' => out.extend_from_slice(b"\\b"),
            '\u{c}' => out.extend_from_slice(b"\\f"),
            ' '..='~' => out.push(c as u8),
            _ => {
                for unit in c.encode_utf16(&mut [0; 2]) {
                    out.extend_from_slice(format!("\\u{unit:04x}").as_bytes());
                }
            }
        }
    }
    out.push(b'"');
}

/// Reads what `push_value` wrote.
pub fn parse(text: &str) -> Option<Value> {
    to_value(&serde_json::from_str(text).ok()?)
}

/// `None` for what no cell holds: a null, an object or a fraction.
fn to_value(json: &serde_json::Value) -> Option<Value> {
    match json {
        serde_json::Value::Bool(b) => Some(Value::Bool(*b)),
        serde_json::Value::Number(number) => number.as_str().parse::<Int>().ok().map(Value::Int),
        serde_json::Value::String(text) => Some(text.as_str().into()),
        serde_json::Value::Array(items) => items.iter().map(to_value).collect(),
        serde_json::Value::Null | serde_json::Value::Object(_) => None,
    }
}
