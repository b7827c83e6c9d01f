//! CSV that any program opens, and that reads back to the same types and roles.
//!
//! Quotation marks carry both, since other readers ignore them: text is always quoted, and so are
//! the names of results that the names alone would not give away.

use std::io::Write;

use mexlab_model::{ColumnData, RESULT_COLUMNS, Result, Role, Table, Value};

use super::RowWriter;
use crate::json;

pub fn start<'t>(table: &'t Table, header: Option<&mut Vec<u8>>) -> Result<RowWriter<'t>> {
    if let Some(out) = header {
        push_header(out, table);
    }
    Ok(Box::new(move |out, row| {
        for column in &table.columns {
            match &column.data {
                ColumnData::Int(cells) => json::push_int(out, cells[row]),
                ColumnData::Bool(cells) => json::push_bool(out, cells[row]),
                ColumnData::Values(cells) => push_value(out, &cells[row]),
            }
            out.push(b',');
        }
        end_line(out);
    }))
}

fn push_header(out: &mut Vec<u8>, table: &Table) {
    let named = table.columns.iter().all(|c| (c.role == Role::Result) == RESULT_COLUMNS.contains(&c.name.as_str()));
    let obvious = named || table.columns.len() == 2;
    for column in &table.columns {
        let plain = column.name.chars().all(|c| c.is_alphanumeric() || c == '_');
        if plain && (obvious || column.role != Role::Result) {
            out.extend_from_slice(column.name.as_bytes());
        } else {
            push_text(out, &column.name);
        }
        out.push(b',');
    }
    end_line(out);
}

/// Replaces the comma after the last cell.
fn end_line(out: &mut Vec<u8>) {
    out.pop();
    out.push(b'\n');
}

fn push_value(out: &mut Vec<u8>, value: &Value) {
    match value {
        Value::Int(_) | Value::Bool(_) => json::push_value(out, value),
        Value::Fraction(fraction) => out.extend_from_slice(fraction.to_string().as_bytes()),
        Value::Str(text) => push_text(out, text),
        Value::Tuple(_) => {
            let start = out.len();
            write!(out, "\"{value}\"").expect("writing to memory cannot fail");
            if out[start + 1..out.len() - 1].contains(&b'"') {
                out.truncate(start);
                push_quoted(out, "", &value.to_string());
            }
        }
    }
}

fn push_text(out: &mut Vec<u8>, text: &str) {
    push_quoted(out, if needs_guard(text) { "'" } else { "" }, text);
}

/// Whether text gets a leading apostrophe: a spreadsheet would run it as a formula, or the reader
/// would take it for a tuple, a spreadsheet's `1,024` or guarded text.
pub fn needs_guard(text: &str) -> bool {
    let like_tuple = text.starts_with(['(', '[']) && text.ends_with([')', ']', '}']);
    let like_number = text.contains(',') && text.bytes().all(|byte| byte.is_ascii_digit() || byte == b',');
    like_tuple || like_number || text.starts_with(['=', '+', '-', '@', '\t', '\r', '\''])
}

fn push_quoted(out: &mut Vec<u8>, prefix: &str, text: &str) {
    out.push(b'"');
    out.extend_from_slice(prefix.as_bytes());
    for &byte in text.as_bytes() {
        if byte == b'"' {
            out.push(b'"');
        }
        out.push(byte);
    }
    out.push(b'"');
}
