//! JSON Lines: an object on each line.

use std::fmt;

use mexlab_model::{Int, Result, Value};
use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::Value as Json;

use super::typed;
use crate::read::columns::names;
use crate::read::document::{Document, excerpt};
use crate::read::frame::Frame;
use crate::{Cell, Cells};

/// `None` unless all lines start as objects do, and the first is one. A single line may be a dict of the whole table.
pub fn read(doc: &mut Document) -> Result<Option<Frame>> {
    let text = doc.text;
    let lines = || doc.lines().map(|span| (span.start, text[span].trim())).filter(|(_, line)| !line.is_empty());
    let Some(first) = lines().next().and_then(|(_, line)| serde_json::from_str::<Object>(line).ok()) else {
        return Ok(None);
    };
    let is_row = first.0.iter().any(|(key, json)| names::is_result(key) && (json.is_number() || json.is_boolean()));
    if (lines().nth(1).is_none() && !is_row) || !lines().all(|(_, line)| line.starts_with('{')) {
        return Ok(None);
    }
    let (mut columns, mut starts) = (Vec::<(String, Cells)>::new(), Vec::new());
    let mut lines = lines().peekable();
    while let Some((at, line)) = lines.next() {
        let object = match serde_json::from_str::<Object>(line) {
            Ok(object) => object,
            Err(cause) if cause.is_eof() && lines.peek().is_none() => {
                doc.drop_last_row(at);
                break;
            }
            Err(cause) => {
                let cause = cause.to_string().replace(" at line 1 column", " at column");
                return Err(doc.error_at(at, format!("this line is not JSON, as the first is: {cause}")));
            }
        };
        let row = starts.len();
        for (place, (key, json)) in object.0.into_iter().enumerate() {
            let usual = Some(place).filter(|&place| columns.get(place).is_some_and(|column| column.0 == key));
            let found = usual.or_else(|| columns.iter().position(|column| column.0 == key)).unwrap_or(columns.len());
            if found == columns.len() {
                doc.check_width(found + 1, at)?;
                columns.push((key, std::iter::repeat_n(Cell::Null, row).collect()));
            }
            let (key, cells) = &mut columns[found];
            if cells.len() > row {
                return Err(doc.error_at(at, format!("this row has two values for {}", excerpt(key, 40))));
            }
            cells.push(cell(json));
        }
        for (_, cells) in columns.iter_mut().filter(|(_, cells)| cells.len() == row) {
            doc.allowance.claim(2 * size_of::<Cell>() as u64)?;
            cells.push(Cell::Null);
        }
        starts.push(at as u32);
    }
    Ok(Some(Frame { starts, ..typed::frame(doc, "JSON Lines", Vec::new(), columns)? }))
}

fn cell(json: Json) -> Cell {
    match json {
        Json::Null => Cell::Null,
        Json::Bool(truth) => Value::from(truth).into(),
        Json::Number(number) => match number.as_str().parse::<Int>() {
            Ok(n) => Value::from(n).into(),
            Err(_) => number.as_f64().unwrap_or(f64::INFINITY).into(),
        },
        Json::String(text) => Value::from(text.as_str()).into(),
        Json::Array(items) => Cell::of_items(items.into_iter().map(cell)),
        Json::Object(_) => Cell::Other("an object".into()),
    }
}

/// Unlike a map, it keeps both values of a key that is given twice.
struct Object(Vec<(String, Json)>);

impl<'de> Deserialize<'de> for Object {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Object, D::Error> {
        deserializer.deserialize_map(Object(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Object {
    type Value = Object;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut entries: A) -> std::result::Result<Object, A::Error> {
        while let Some(entry) = entries.next_entry()? {
            self.0.push(entry);
        }
        Ok(self)
    }
}
