//! An entry of the OEIS: its internal format, its JSON, the text of its page, or its line in the stripped file.
//!
//! Only the terms and the offset count. The rest of an entry is full of other numbers and ranges.

use std::ops::Range;

use mexlab_model::{Result, Role};

use crate::read::Layout;
use crate::read::document::Document;
use crate::read::frame::{Field, Frame};
use crate::read::layout;
use crate::read::text::{Cell, Kind, number};

struct Entry {
    /// The stretches of text that hold the terms, with commas between them.
    terms: Vec<Range<usize>>,
    offset: Option<i64>,
}

/// `None` if the text is no entry.
pub fn read(doc: &mut Document) -> Result<Option<Frame>> {
    let entries = [internal, json, page, stripped].into_iter().map(|form| form(doc)).find(|found| !found.is_empty());
    let Some([entry, others @ ..]) = entries.as_deref() else { return Ok(None) };
    if let Some(second) = others.first() {
        return Err(doc.error_at(second.terms[0].start, "a second OEIS entry starts here; give one at a time"));
    }
    let mut terms = Vec::new();
    for span in &entry.terms {
        let mut at = span.start;
        for piece in doc.text[span.clone()].split(',') {
            let (term, start) = (piece.trim(), at + piece.len() - piece.trim_start().len());
            if is_term(term) {
                terms.push(Cell::new(start, start + term.len(), Kind::Int));
            } else if !term.is_empty() {
                return Err(doc.error_at(start, "the terms of an OEIS entry are integers with commas between them"));
            }
            at += piece.len() + 1;
        }
    }
    if doc.options.layout.is_some_and(|layout| !matches!(layout, Layout::Sequence | Layout::Losing | Layout::Winning)) {
        return Err(doc.error("an OEIS entry is one sequence; --layout can only be sequence, losing or winning"));
    }
    doc.context.add(&entry.offset.map(|offset| format!("offset {offset}")).unwrap_or_default());
    let index = layout::counted_index(doc, terms.len())?;
    Ok(Some(Frame::new("an OEIS entry", vec![index, Field::read(terms).with_role(Role::Result)])))
}

fn is_term(text: &str) -> bool {
    number::all_digits(text.strip_prefix('-').unwrap_or(text))
}

/// The text after an A-number that starts it.
fn after_number(text: &str) -> Option<&str> {
    text.strip_prefix('A')?.split_at_checked(6).filter(|(digits, _)| number::all_digits(digits)).map(|(_, rest)| rest)
}

/// The `-1` of `-1,3`, whose second number only says where the terms grow.
fn offset(text: &str) -> Option<i64> {
    text.split_whitespace().next()?.split(',').next()?.parse().ok()
}

/// Lines such as `%S A000045 0,1,1,2`, with or without the number. Old entries have signed terms in `%V`, `%W`, `%X`.
fn internal(doc: &Document) -> Vec<Entry> {
    let (mut entries, mut early_offset) = (Vec::<Entry>::new(), None);
    for span in doc.lines() {
        let Some((field, rest)) = doc.text[span.clone()].trim_start().split_at_checked(3) else { continue };
        let rest = after_number(rest).unwrap_or(rest);
        let content = span.end - rest.len()..span.end;
        match (field, entries.last_mut()) {
            ("%S ", _) if rest.split(',').next().is_some_and(|first| is_term(first.trim())) => {
                entries.push(Entry { terms: vec![content], offset: early_offset });
            }
            ("%V ", Some(entry)) => entry.terms = vec![content],
            ("%T " | "%U " | "%W " | "%X ", Some(entry)) => entry.terms.push(content),
            ("%O ", Some(entry)) => entry.offset = offset(rest),
            ("%O ", None) => early_offset = offset(rest),
            _ => {}
        }
    }
    entries
}

/// `"data": "0,1,1,2"` and a later `"offset": "0,4"`.
fn json(doc: &Document) -> Vec<Entry> {
    let string_after = |key: &str, from: usize| {
        let rest =
            doc.text[from..].split_once(key)?.1.trim_start().strip_prefix(':')?.trim_start().strip_prefix('"')?;
        let start = doc.text.len() - rest.len();
        Some(start..start + rest.find('"')?)
    };
    let found = std::iter::successors(string_after("\"data\"", 0), |last| string_after("\"data\"", last.end));
    let entry = |terms: Range<usize>| {
        let offset = offset(&doc.text[string_after("\"offset\"", terms.end)?]);
        Some(Entry { terms: vec![terms], offset })
    };
    found.take(2).filter_map(entry).collect()
}

/// The last run of terms above each `OFFSET`. A line of links such as `(list; graph; refs)` may follow it.
fn page(doc: &Document) -> Vec<Entry> {
    let (mut entries, mut terms, mut runs_on) = (Vec::new(), Vec::<Range<usize>>::new(), false);
    let has_offset = doc.text.contains("OFFSET");
    if !has_offset && !doc.text.contains("(list;") {
        return entries;
    }
    for span in doc.lines() {
        let line = doc.text[span.clone()].split("(list").next().unwrap_or_default();
        let listed = line.trim().trim_end_matches(',');
        if let Some(rest) = line.trim_start().strip_prefix("OFFSET").filter(|_| !terms.is_empty()) {
            let offset = offset(doc.text[span.start + line.len() - rest.len()..].trim_start_matches(':'));
            entries.push(Entry { terms: std::mem::take(&mut terms), offset });
        } else if listed.split(',').all(|term| is_term(term.trim())) && (runs_on || line.contains(',')) {
            if !runs_on {
                terms.clear();
            }
            terms.push(span.start..span.start + line.len());
            runs_on = line.trim_end().ends_with(',');
        }
        // A page that was copied only as far as its links has no offset.
        if !terms.is_empty() && doc.text[span].contains("(list;") && !has_offset {
            entries.push(Entry { terms: std::mem::take(&mut terms), offset: None });
        }
    }
    entries
}

/// `A000045 ,0,1,1,2,`, which has no offset.
fn stripped(doc: &Document) -> Vec<Entry> {
    let entry = |span: Range<usize>| {
        let rest = after_number(&doc.text[span.clone()])?.strip_prefix(" ,")?;
        let terms = span.end - rest.len()..span.end;
        Some(Entry { terms: vec![terms], offset: None })
    };
    doc.lines().filter_map(entry).take(2).collect()
}
