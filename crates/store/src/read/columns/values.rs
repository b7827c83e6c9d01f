//! Cells of text to typed columns.

use std::borrow::Cow;

use mexlab_model::{ColumnData, Error, Role, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::spare::Unreadable;
use crate::read::document::{Document, excerpt};
use crate::read::text::{Cell, Flag, Kind, is_brackets, number, unescape, words};
use crate::write::csv::needs_guard;

/// Three such numbers among others made of 0 and 1 are no coincidence.
const FEWEST_BINARY: usize = 3;

/// Whether numbers are strings of 0 and 1 that all happen to start with 1. Powers of ten are not.
pub fn are_bits(doc: &Document, cells: &[Cell]) -> bool {
    let texts = || cells.iter().map(|&cell| doc.str(cell));
    cells.iter().all(|cell| cell.kind == Kind::Int && number::is_binary(doc.str(*cell)))
        && texts().filter(|text| text[1..].contains('1')).collect::<FxHashSet<_>>().len() >= FEWEST_BINARY
}

pub fn texts(doc: &Document, cells: &[Cell]) -> ColumnData {
    let mut known = FxHashMap::<&str, Value>::default();
    let text = |&cell: &Cell| match known.get(doc.str(cell)) {
        Some(value) => value.clone(),
        None => {
            let value = Value::from(&*text_of(doc, cell));
            // Outcomes repeat, while positions do not.
            if known.len() < 64 {
                known.insert(doc.str(cell), value.clone());
            }
            value
        }
    };
    ColumnData::Values(cells.iter().map(text).collect())
}

/// JSON and data frames hold a fraction as a string, beside integers or their strings.
pub fn with_fractions(data: ColumnData) -> ColumnData {
    let ColumnData::Values(cells) = &data else { return data };
    let number = |cell: &Value| cell.as_str().map_or(cell.to_ratio().map(Value::from), number::exact);
    let has_fraction = cells.iter().filter_map(Value::as_str).any(|text| text.contains('/'));
    has_fraction.then(|| cells.iter().map(number).collect::<Option<Vec<_>>>()).flatten().map_or(data, ColumnData::from)
}

/// Whether the cells are strings such as `(())` and `)(`, although some would pass for tuples.
fn are_brackets(doc: &Document, cells: &[Cell]) -> bool {
    let texts = || cells.iter().map(|&cell| doc.str(cell));
    texts().all(|text| !text.contains(|c: char| c.is_ascii_digit() || ",'\"".contains(c)))
        && texts().any(|text| is_brackets(text) && text != "()")
        && texts().all(|text| is_brackets(text) || !text.contains(char::is_uppercase))
}

pub fn column(doc: &mut Document, cells: &[Cell], role: Option<Role>) -> Result<ColumnData, Unreadable> {
    let plain = |cell: &Cell| {
        let text = doc.str(*cell);
        (cell.kind == Kind::Int && (text.len() == 1 || !text.starts_with('0'))).then(|| number::small(text)).flatten()
    };
    if let Some(numbers) = cells.iter().map(plain).collect() {
        return Ok(ColumnData::Int(numbers));
    }
    let count = |wanted: &dyn Fn(&Cell) -> bool| cells.iter().filter(|cell| wanted(cell)).count();
    let refuse = |doc: &Document, bad: &dyn Fn(&Cell) -> bool| {
        let Some(&cell) = cells.iter().find(|cell| bad(cell)) else { return Ok(()) };
        Err(Unreadable::of(fault(doc, cell), count(bad), cells.len()))
    };
    let truths = count(&|cell| cell.kind == Kind::Bool);
    let numbers = count(&|cell| cell.is_number());
    let tuples = count(&|cell| cell.kind == Kind::Tuple);
    let padded = |cell: &Cell| cell.kind == Kind::Int && number::has_leading_zero(doc.str(*cell));
    let guarded = |cell: &Cell| cell.kind == Kind::Word && doc.str(*cell).starts_with('\'');
    // Among strings of digits the empty string is a position; among numbers it is a gap.
    let is_text = count(&padded) > 0 && !is_padded_decimal(doc, cells) || count(&guarded) > 0;
    // A heading's 0.07 is the code of an octal game.
    let is_inexact = |cell: &Cell| cell.kind == Kind::Fraction && number::ratio(doc.str(*cell)).is_none();
    let is_code = role == Some(Role::Input) && count(&is_inexact) > 0;
    let is_worded = 2 * (numbers + truths) < cells.len() && !all_missing(doc, cells, numbers);
    if (tuples == 0 && (is_text || is_code || is_worded)) || are_brackets(doc, cells) {
        refuse(doc, &|cell| cell.kind == Kind::Ellipsis)?;
        return Ok(texts(doc, cells));
    }
    refuse(doc, &|cell| is_inexact(cell) || !(cell.is_number() || matches!(cell.kind, Kind::Bool | Kind::Tuple)))?;
    if truths > 0 && numbers > 0 {
        refuse(doc, &|cell| cell.kind == Kind::Int && !matches!(doc.str(*cell), "0" | "1"))?;
    }
    let thousand = |cell: &Cell| doc.str(*cell).ends_with(".000");
    if count(&|cell| number::all_digits(doc.str(*cell))) > 0 {
        refuse(doc, &thousand)?;
    }
    if count(&padded) > 0 {
        doc.note("read numbers that are padded with zeros as decimal");
    }
    let value = |&cell: &Cell| {
        let value = value(doc, cell, 0).map_err(|error| Unreadable { error, throughout: false })?;
        // `3` among `1 2` and `1 2 3` is a single pile.
        Ok(if tuples > 0 && cell.kind != Kind::Tuple { Value::from_iter([value]) } else { value })
    };
    Ok(cells.iter().map(value).collect::<Result<Vec<Value>, _>>()?.into())
}

/// Whether all that is not a number marks a missing one.
fn all_missing(doc: &Document, cells: &[Cell], numbers: usize) -> bool {
    let missing = |cell: &Cell| cell.kind == Kind::Empty || words::is_missing(doc.str(*cell));
    numbers > 0 && cells.iter().all(|cell| cell.is_number() || missing(cell))
}

/// `08 09 10 11` counts in decimal, while `00 01 10 11` may be strings.
fn is_padded_decimal(doc: &Document, cells: &[Cell]) -> bool {
    let width = cells.iter().map(|cell| cell.len()).min().unwrap_or(0);
    let fits = |cell: &Cell| cell.kind == Kind::Int && (cell.len() == width || !doc.str(*cell).starts_with('0'));
    let Some(numbers) = doc.ints(cells).filter(|_| cells.iter().all(fits)) else { return false };
    let distinct: FxHashSet<i64> = numbers.into_iter().collect();
    let (least, most) = (distinct.iter().min().unwrap_or(&0), distinct.iter().max().unwrap_or(&0));
    distinct.len() > 2 && most.abs_diff(*least) < distinct.len() as u64
}

fn fault(doc: &Document, cell: Cell) -> Error {
    let text = excerpt(doc.str(cell), 40);
    let message = match cell.kind {
        Kind::Ellipsis => return doc.elided(cell.start()),
        Kind::Empty => "a cell is empty; fill it in or remove the row".to_owned(),
        Kind::Fraction if text.contains(['e', 'E']) || text.len() > 16 => {
            format!("{text} is a floating-point number that may have been rounded; print exact integers")
        }
        Kind::Fraction | Kind::Int if number::is_grouped(text.trim_start_matches('-'), '.') => {
            format!("{text} may be a fraction or may have a point between its thousands; write plain integers")
        }
        Kind::Fraction if text.starts_with('(') => {
            format!("{text} may be a negative number; write it with a minus sign")
        }
        Kind::Fraction => {
            format!("{text} is not an integer, and may have been rounded; print an exact fraction such as 1/3")
        }
        _ => format!("{text} is not like the other values of its column"),
    };
    doc.error_at(cell.start(), message)
}

fn text_of<'a>(doc: &Document<'a>, cell: Cell) -> Cow<'a, str> {
    let text = doc.str(cell);
    if cell.kind == Kind::Quoted {
        return unescape(&text[1..text.len() - 1]).into();
    }
    let text = text.strip_prefix('\'').filter(|rest| needs_guard(rest) || number::all_digits(rest)).unwrap_or(text);
    if cell.has(Flag::WasQuoted) && text.contains('"') { text.replace("\"\"", "\"").into() } else { text.into() }
}

fn value(doc: &Document, cell: Cell, depth: u32) -> Result<Value, Error> {
    let text = doc.str(cell).trim_matches(' ');
    match cell.kind {
        Kind::Int => {
            number::parse(text).map(Value::Int).ok_or_else(|| doc.error_at(cell.start(), "this number is too long"))
        }
        Kind::Fraction => number::ratio(text).ok_or_else(|| fault(doc, cell)),
        Kind::Bool => Ok(Value::Bool(words::truth(text) == Some(true))),
        Kind::Quoted if cell.has(Flag::WasQuoted) => Ok(text_of(doc, cell).replace("\"\"", "\"").as_str().into()),
        Kind::Quoted => Ok((&*text_of(doc, cell)).into()),
        Kind::Tuple => {
            doc.check_depth(cell, depth)?;
            let item = |mut item: Cell| {
                item.set(Flag::WasQuoted, cell.has(Flag::WasQuoted));
                if item.sep.is_soft() { value(doc, item, depth + 1) } else { Err(fault(doc, cell)) }
            };
            doc.items(cell).into_iter().map(item).collect()
        }
        _ => Err(fault(doc, cell)),
    }
}
