//! Cells as JSON, spelled as Python's `json.dumps` spells them.

use mexlab_model::{Int, Value};

use crate::read::number;

pub fn push_int(out: &mut Vec<u8>, n: i64) {
    out.extend_from_slice(itoa::Buffer::new().format(n).as_bytes());
}

pub fn push_bool(out: &mut Vec<u8>, b: bool) {
    out.extend_from_slice(if b { b"true" } else { b"false" });
}

/// A fraction is a string such as `"3/4"`.
pub fn push_value(out: &mut Vec<u8>, value: &Value) {
    push_marked(out, value, ["\"", "\""]);
}

/// JSON from which `parse_exactly` gets the same value back: a fraction is `{"fraction": "3/4"}`.
pub fn spell_exactly(value: &Value) -> String {
    let mut out = Vec::new();
    push_marked(&mut out, value, ["{\"fraction\": \"", "\"}"]);
    String::from_utf8(out).expect("only ASCII is written")
}

/// `marks` stand before and after each fraction.
fn push_marked(out: &mut Vec<u8>, value: &Value, marks: [&str; 2]) {
    match value {
        Value::Int(Int::Small(n)) => push_int(out, *n),
        Value::Int(big) => out.extend_from_slice(big.to_string().as_bytes()),
        Value::Fraction(fraction) => out.extend_from_slice(marks.join(&fraction.to_string()).as_bytes()),
        Value::Bool(b) => push_bool(out, *b),
        Value::Str(text) => push_text(out, text),
        Value::Tuple(items) => {
            out.push(b'[');
            for (i, item) in items.iter().enumerate() {
                if i > 0 {
                    out.extend_from_slice(b", ");
                }
                push_marked(out, item, marks);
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

pub fn parse_exactly(text: &str) -> Option<Value> {
    to_value(&serde_json::from_str(text).ok()?)
}

/// `None` for what no cell holds: a null, a float or another object.
fn to_value(json: &serde_json::Value) -> Option<Value> {
    match json {
        serde_json::Value::Bool(b) => Some(Value::Bool(*b)),
        serde_json::Value::Number(number) => number.as_str().parse::<Int>().ok().map(Value::Int),
        serde_json::Value::String(text) => Some(text.as_str().into()),
        serde_json::Value::Array(items) => items.iter().map(to_value).collect(),
        serde_json::Value::Object(fields) => number::exact(fields.get("fraction")?.as_str()?),
        serde_json::Value::Null => None,
    }
}
