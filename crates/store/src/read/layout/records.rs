//! One record on each line. What every line says alike is wording, and names what varies.

use mexlab_model::{Result, counted};

use super::header;
use super::line::{Class, Line, class, segments, signature};
use crate::read::columns::names;
use crate::read::document::Document;
use crate::read::frame::{Evidence, Field, Frame};
use crate::read::text::{Cell, Kind, Sep};

pub const LAYOUT: &str = "one record a line";

/// A single line with more fields is a sequence that something has spoilt.
const LONGEST_LONE_RECORD: usize = 6;

/// The frame has a row for each line, except perhaps the last, and at least one field.
pub fn read(doc: &mut Document, mut lines: &[Line], header: Option<usize>) -> Result<Frame> {
    if let [.., before, previous, last] = lines
        && before.len() == previous.len()
        && last.len() < previous.len()
        && (lines[0].len() == previous.len() || signature(doc.text, last) != signature(doc.text, previous))
    {
        doc.drop_last_row(last[0].start());
        lines = &lines[..lines.len() - 1];
    }
    let columns = columns(doc, lines, true)?;
    check_operators(doc, &columns)?;
    let (mut fields, mut pointer) = name_columns(doc, columns);
    if fields.is_empty() {
        return Err(doc.error_at(lines[0][0].start(), "every line says the same, and none holds a value"));
    }
    let mut headed = header::apply(doc, header, &mut fields, lines[0]);
    if !headed {
        let before = pointer.map(|pointer| fields.len() - pointer);
        let results = fields.split_off(before.unwrap_or(0));
        let results = split_tuples(doc, results, before.is_none());
        pointer = pointer.map(|_| results.len());
        fields = split_tuples(doc, fields, false).into_iter().chain(results).collect();
        headed = header::apply(doc, header, &mut fields, lines[0]);
    }
    if lines.len() == 1 && !headed && fields.len() > LONGEST_LONE_RECORD && doc.options.layout.is_none() {
        let message = "this one line has values among other text, so it is no plain sequence; keep only its terms";
        return Err(doc.error_at(lines[0][0].start(), message));
    }
    let evidence = pointer.map_or(if headed { Evidence::Shown } else { Evidence::None }, Evidence::Pointer);
    Ok(Frame { evidence, ..Frame::new(LAYOUT, fields) })
}

/// The values in headings such as `k = 2` or in the labels of rows, leaving out what never changes.
pub fn parameters(doc: &mut Document, lines: &[Line]) -> Result<Vec<Field>> {
    let columns = columns(doc, lines, false)?;
    let mut fields = name_columns(doc, columns).0;
    let named_set = |field: &Field| field.name.is_some() && field.read_cells()[0].kind == Kind::Tuple;
    if !fields.iter().any(named_set) {
        fields = split_tuples(doc, fields, false);
    }
    if fields.iter().any(|field| !is_constant(doc, field.read_cells())) {
        // The `1` and `20` of "for n = 1..20" in every heading.
        let after = |field: &Field, sign: &str| doc.text[..field.read_cells()[0].start()].trim_end().ends_with(sign);
        let bounds: Vec<bool> =
            fields.iter().map(|field| ["..", "<", "<="].iter().any(|sign| after(field, sign))).collect();
        let starts: Vec<bool> = fields.iter().skip(1).map(|field| after(field, "..")).chain([false]).collect();
        let mut in_range = bounds.into_iter().zip(starts).map(|(bound, start)| bound || start);
        fields.retain(|field| !(in_range.next() == Some(true) && is_constant(doc, field.read_cells())));
    }
    Ok(fields)
}

/// The cells by column. A run whose length varies is one cell: a tuple of piles, or a phrase.
fn columns(doc: &Document, lines: &[Line], needs_result: bool) -> Result<Vec<Vec<Cell>>> {
    let first = lines[0];
    doc.check_width(first.len(), first[0].start())?;
    let like_first = |line: &Line| {
        line.len() == first.len() && line.iter().zip(first).all(|(a, b)| a.sep.is_soft() == b.sep.is_soft())
    };
    let mut widths: Vec<Option<usize>> = segments(first).map(|segment| Some(segment.len())).collect();
    if lines.iter().all(like_first) {
        return Ok((0..first.len()).map(|i| lines.iter().map(|line| line[i]).collect()).collect());
    }
    let pattern = signature(doc.text, first);
    let mut odd = Vec::new();
    for line in lines {
        if signature(doc.text, line) != pattern || segments(line).count() != widths.len() {
            return Err(ragged(doc, line, first));
        }
        for (width, segment) in widths.iter_mut().zip(segments(line)) {
            width.take_if(|width| *width != segment.len());
        }
        if line.len() != first.len() {
            odd.push(line);
        }
    }
    // One or two lines of another length are damage, not positions with another number of piles.
    let varies = |(width, segment): (&Option<usize>, &[Cell])| width.is_none() && class(segment[0]) == Class::Number;
    let last_varies = widths.iter().zip(segments(first)).last().is_some_and(varies);
    let damaged = widths.iter().zip(segments(first)).any(varies) && odd.len() <= 2 && lines.len() > 8;
    if let Some(line) = odd.first().filter(|_| needs_result && (damaged || last_varies)) {
        return Err(ragged(doc, line, first));
    }
    let mut columns = vec![Vec::with_capacity(lines.len()); widths.iter().map(|width| width.unwrap_or(1)).sum()];
    for line in lines {
        let mut columns = columns.iter_mut();
        for (width, segment) in widths.iter().zip(segments(line)) {
            let kind = if class(segment[0]) == Class::Word { Kind::Word } else { Kind::Tuple };
            let whole = [segment[0].through(segment[segment.len() - 1], kind)];
            let cells = if width.is_some() { segment } else { &whole };
            cells.iter().zip(&mut columns).for_each(|(&cell, column)| column.push(cell));
        }
    }
    Ok(columns)
}

pub fn ragged(doc: &Document, line: Line, usual: Line) -> mexlab_model::Error {
    let usual_line = doc.line_number(usual[0].start());
    let message = if line.len() == usual.len() {
        format!("this line is not laid out like line {usual_line}")
    } else {
        format!("this line has {}, but line {usual_line} has {}", counted(line.len(), "field"), usual.len())
    };
    doc.error_at(line[0].start(), message)
}

/// `2^10` and `3-7` are not two values each.
fn check_operators(doc: &Document, columns: &[Vec<Cell>]) -> Result<()> {
    for pair in columns.windows(2).filter(|pair| pair[0][0].is_number() && pair[1][0].is_number()) {
        let cell = pair[1][0];
        if cell.sep == Sep::Operator || (cell.sep == Sep::Range && columns.len() > 2) {
            return Err(
                doc.error_at(cell.start(), "these are expressions or ranges; a table needs each value written out")
            );
        }
    }
    Ok(())
}

pub fn is_constant(doc: &Document, cells: &[Cell]) -> bool {
    cells.iter().all(|&cell| doc.str(cell).eq_ignore_ascii_case(doc.str(cells[0])))
}

/// The columns that hold values, and how many of them follow a colon or an arrow that no name explains.
fn name_columns(doc: &mut Document, columns: Vec<Vec<Cell>>) -> (Vec<Field>, Option<usize>) {
    let is_wording = |cells: &[Cell]| (cells[0].is_wordy() || cells[0].kind == Kind::Mark) && is_constant(doc, cells);
    let mut wording: Vec<bool> = columns.iter().map(|cells| is_wording(cells)).collect();
    let firsts: Vec<Cell> = columns.iter().map(|cells| cells[0]).collect();
    // With two values before it, a closing "win" is a result even if no line loses.
    if let Some((closing, before)) = wording.split_last_mut() {
        *closing &= !(firsts[before.len()].is_entry() && firsts[before.len()].is_wordy() && columns[0].len() < 3);
    }
    let (mut fields, mut pointer) = (Vec::<Field>::new(), None);
    let (mut words, mut waiting) = (Vec::<&str>::new(), None);
    let mut shared: Vec<&str> = Vec::new();
    for (i, cells) in columns.into_iter().enumerate() {
        let cell = firsts[i];
        if wording[i] {
            words.extend(Some(doc.str(cell)).filter(|_| cell.is_wordy()));
            if cell.is_wordy() {
                doc.context.add(doc.str(cell));
            }
            continue;
        }
        // The working in `sg(5) = mex{0, 1} = 2`.
        if cell.kind == Kind::Tuple && words.pop_if(|word| word.eq_ignore_ascii_case("mex")).is_some() {
            continue;
        }
        let is_value = |j: usize| wording.get(j) == Some(&false);
        let run = 1 + (i + 1..firsts.len()).take_while(|&j| is_value(j) && firsts[j].sep.is_soft()).count();
        let applied = i > 0 && firsts[i - 1].kind == Kind::Label && cell.sep.is_soft();
        let leads_on = is_value(i + run) && firsts[i + run].sep.is_pointer();
        let result = words.iter().rev().copied().find(|word| names::is_result(word));
        let mut name = None;
        if applied || (result.is_some() && (leads_on || words.last() != result.as_ref())) {
            // In `sg(3, 4) = 2` and `sg of 5 is 2`, the name belongs to a later value.
            waiting = result.or(words.last().copied());
        } else if run > 1 && words.len() >= run && !cell.sep.is_soft() {
            shared = words[words.len() - run..].iter().rev().copied().collect();
        } else if cell.kind == Kind::Tuple && words.len() > 1 && doc.items(cell).len() == words.len() {
            name = Some(format!("({})", words.join(",")));
        } else {
            name = words.last().copied().filter(|word| !names::is_filler(word)).map(str::to_owned);
        }
        if words.is_empty() && cell.sep.is_pointer() && !fields.is_empty() {
            pointer = Some(fields.len());
        }
        fields.push(Field::read(cells).named(name.or(shared.pop().map(str::to_owned))));
        words.clear();
    }
    let count = fields.len();
    let unnamed = |i: &usize| *i > 0 && fields.get(*i).is_some_and(|field| field.name.is_none());
    if let Some((name, i)) = waiting.zip(pointer.filter(unnamed).or(count.checked_sub(1).filter(unnamed))) {
        fields[i].name = Some(name.to_owned());
        pointer = Some(i);
    }
    (fields, pointer.map(|before| count - before))
}

/// Makes a field of each part of tuples that all have one length, unless they read as a list of piles.
pub fn split_tuples(doc: &Document, fields: Vec<Field>, whole_record: bool) -> Vec<Field> {
    // Twice is enough for `((3, 4), 2)`.
    let alone = whole_record && fields.len() == 1;
    split_once(doc, split_once(doc, fields, alone), false)
}

fn split_once(doc: &Document, fields: Vec<Field>, alone: bool) -> Vec<Field> {
    let mut split = Vec::new();
    for field in fields {
        let Some(parts) = parts_of(doc, &field, alone) else {
            split.push(field);
            continue;
        };
        let names = field.name.as_deref().map_or(Vec::new(), names::arguments);
        let name =
            |i: usize| if parts.len() == 1 { field.name.clone() } else { names.get(i).map(|name| name.to_string()) };
        let names: Vec<Option<String>> = (0..parts.len()).map(name).collect();
        let parts = parts.into_iter().zip(names).map(|(cells, name)| Field::read(cells).named(name));
        split.extend(parts);
    }
    split
}

fn parts_of(doc: &Document, field: &Field, alone: bool) -> Option<Vec<Vec<Cell>>> {
    let cells = field.read_cells();
    let first = *cells.first().filter(|_| cells.iter().all(|cell| cell.kind == Kind::Tuple))?;
    let length = doc.items(first).len();
    let applied = doc.text[..first.start()].ends_with(|c: char| c.is_alphanumeric() || c == ']');
    let named = field.name.as_deref().is_some_and(|name| names::arguments(name).len() != length);
    let piles = length > 2 && (named || !doc.str(first).starts_with('('));
    if length == 0 || (piles && !applied && !alone) {
        return None;
    }
    let mut parts = vec![Vec::with_capacity(cells.len()); length];
    for &cell in cells {
        let items = doc.items(cell);
        if items.len() != length {
            return None;
        }
        parts.iter_mut().zip(items).for_each(|(part, item)| part.push(item));
    }
    Some(parts)
}
