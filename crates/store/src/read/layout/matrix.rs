//! Lines that are runs of values: telling records, sequences and grids apart, and finding labels.

use mexlab_model::{ColumnData, Result};

use super::bare::{self, is_even, is_symmetric, widths};
use super::characters::{spell_out, spelled};
use super::line::{Line, Row, increases, step};
use super::{grid, header, listed, records, sequence, shape};
use crate::read::Layout;
use crate::read::columns::{keys, names};
use crate::read::document::{Document, excerpt};
use crate::read::frame::Frame;
use crate::read::text::{Cell, Flag, Kind, number};

#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    /// Lines may be wrapped, and values placed by their alignment.
    Printed,
    /// Each value's place is its number in the line.
    Delimited,
    /// Nested lists, which have no labels and never wrap.
    Nested,
}

/// Enough lines to tell a layout by.
const SAMPLE: usize = 4096;

/// Whether each line is a position with its results, rather than a row of a grid or a sequence.
pub fn holds_records(doc: &Document, lines: &[Line], header: Option<usize>) -> bool {
    let lines = &lines[..lines.len().min(SAMPLE)];
    let widest = lines.iter().map(|line| line.len()).max().unwrap_or(0);
    match doc.options.layout {
        Some(Layout::Rows) => return true,
        Some(Layout::Losing | Layout::Winning) => return lines.len() > 2 && (2..=4).contains(&widest),
        Some(_) => return false,
        None if widest == 1 || spelled(doc, lines) => return false,
        None => {}
    }
    let rows: Vec<Row> = lines.iter().map(|line| Row::of(line)).collect();
    let middle = rows[rows.len() / 2];
    let longest = rows.iter().map(|row| row.run).max_by_key(|run| run.len()).unwrap_or_default();
    let width = lines[lines.len() / 2].len();
    let indexed = header.is_some_and(|at| header::skips_first_cell(doc, at, lines[0]));
    let named = |count| header::names(doc, header, count).is_some();
    if lines[0].len() == width && (named(width) && width > 1 || indexed && named(width - 1)) {
        return true;
    }
    let unlabelled = &longest[usize::from(middle.label.is_empty()).min(longest.len())..];
    let has = |wanted: fn(&Cell) -> bool| unlabelled.iter().any(wanted);
    let mixed = has(|cell| cell.is_number()) && has(|cell| cell.is_wordy() || cell.kind == Kind::Bool);
    if lines.len() == 1 || (rows.len() == 2 && longest.len() > 3) {
        return false;
    }
    if longest.len() <= 2 || mixed {
        return true;
    }
    if !rows.iter().skip(1).all(|row| row.label.is_empty()) || longest.len() > 8 {
        return false;
    }
    // One line of another width is damage or a stray line, which the reader of records reports.
    let even: Vec<Line> = lines.iter().copied().filter(|line| line.len() == width).collect();
    if even.len() + 1 + lines.len() / 16 < lines.len() || has_header(doc, &rows) || has_footer(doc, &rows) {
        return false;
    }
    let column = |i: usize| doc.ints(even.iter().map(|line| &line[i])).map(ColumnData::Int);
    let numbers: Vec<ColumnData> = (0..width).map_while(column).collect();
    let uneven_kinds = |i: usize| even.iter().all(|line| line[i].kind != Kind::Int && line[i].kind != Kind::Empty);
    if width <= 2 || ((0..width).any(uneven_kinds) && (1..width).any(|i| column(i).is_some())) {
        return true;
    }
    let padded = |line: &Line| line.iter().any(|&cell| number::has_leading_zero(doc.str(cell)));
    if even.iter().any(padded) {
        return width <= 4;
    }
    if numbers.is_empty() || is_symmetric(doc, &rows) {
        return false;
    }
    let columns: Vec<&ColumnData> = numbers.iter().collect();
    let key = keys::shortest(&columns).max(1);
    let tall = even.len() > width;
    // A row that was added later, perhaps against an earlier one, leaves the rest in order.
    let descents = (1..even.len()).filter(|&row| numbers[0].get_i64(row - 1) > numbers[0].get_i64(row)).count();
    let sorted = descents <= usize::from(even.len() >= 4 * width) + even.len() / 32;
    let varies = keys::shortest(&columns[..1]) > 0;
    match key {
        1 => tall && width <= 4 && (sorted || keys::is_loop(&columns[..1])),
        _ => tall && ((key < width && keys::is_loop(&columns[..key])) || (sorted && varies && width <= 5)),
    }
}

/// Reads lines that are not records.
pub fn read(doc: &mut Document, lines: &[Line], header: Option<usize>, origin: Origin) -> Result<Frame> {
    let characters;
    let mut lines = lines;
    let spelled_out: Vec<Line>;
    if spelled(doc, lines) {
        characters = spell_out(doc, lines)?;
        spelled_out = shape::lines(&characters).collect();
        lines = &spelled_out;
    }
    let mut rows: Vec<Row> = lines.iter().map(|line| Row::of(line)).collect();
    if origin == Origin::Delimited {
        rows = lines.iter().map(|line| delimited_row(line)).collect();
    }
    if let Some(layout) = doc.options.layout {
        return forced(doc, rows, layout, origin);
    }
    if origin == Origin::Nested {
        return grid::read(doc, None, &rows, origin);
    }
    shift_numbered_labels(doc, &mut rows);
    // The labels of the columns may stand both above and below.
    if let [top, _, _, .., bottom] = rows[..]
        && doc.ints(without_corner(top).run).is_some_and(|labels| doc.ints(without_corner(bottom).run) == Some(labels))
        && !bottom.is_numbered()
        && bottom.run.len() <= top.run.len()
        && has_header(doc, &rows[..rows.len() - 1])
        && (rows[1].is_numbered() || rows[1].run.len() > without_corner(bottom).run.len())
    {
        rows.pop();
    }
    let is_below = has_footer(doc, &rows);
    if is_below {
        rows.rotate_right(1);
    }
    if is_below || has_header(doc, &rows) {
        return headed(doc, rows, origin);
    }
    // A wide grid comes in bands, each under the same corner.
    let corner = doc.span(rows[0].label);
    let bands: Vec<&[Row]> = rows.chunk_by(|_, next| corner.is_empty() || doc.span(next.label) != corner).collect();
    if bands.len() > 1 && names::corner(corner).len() == 2 {
        let unfit = |doc: &Document, band: &[Row]| {
            doc.error_at(band[0].start(), "this part of the grid is not laid out like the first")
        };
        let read =
            |band: &&[Row]| if band.len() > 1 { headed(doc, band.to_vec(), origin) } else { Err(unfit(doc, band)) };
        let parts = bands.iter().map(read).collect::<Result<_>>()?;
        return Frame::stack(parts, Vec::new()).map_err(|odd| unfit(doc, bands[odd]));
    }
    if rows.iter().any(|row| !row.label.is_empty()) {
        return labelled(doc, &rows, origin);
    }
    bare::read(doc, rows, header, origin)
}

/// A grid whose first row labels its columns. It has at least one more.
fn headed(doc: &mut Document, mut rows: Vec<Row>, origin: Origin) -> Result<Frame> {
    let top = without_corner(rows.remove(0));
    let widest = rows.iter().map(|row| row.run.len()).max().unwrap_or(0);
    let outcomes = rows.iter().flat_map(|row| row.run.get(1..)).flatten().all(|cell| !cell.is_number());
    let ragged = !top.label.is_empty() && rows.iter().any(|row| row.run.len() < widest);
    let two_names = names::corner(doc.span(top.label)).len() == 2;
    let labels = two_names || widest > top.run.len() || (first_column_counts(doc, &rows) && (outcomes || ragged));
    if rows[0].label.is_empty() && labels {
        rows.iter_mut().for_each(label_first_cell);
    }
    grid::read(doc, Some(top), &rows, origin)
}

fn first_column_counts(doc: &Document, rows: &[Row]) -> bool {
    let first_column = doc.ints(rows.iter().filter_map(|row| row.run.first()));
    first_column.is_some_and(|numbers| increases(&numbers) || step(&numbers).is_some())
}

fn forced(doc: &mut Document, mut rows: Vec<Row>, layout: Layout, origin: Origin) -> Result<Frame> {
    match layout {
        Layout::Rows | Layout::Sequence | Layout::Losing | Layout::Winning => {
            return sequence::read(doc, terms(&rows), None);
        }
        Layout::Transposed => {
            let run = |row: &Row| (Some(doc.span(row.label)).filter(|name| !name.is_empty()), row.run.to_vec());
            let runs = rows.iter().map(run).collect();
            return sequence::transposed(doc, runs);
        }
        _ => {}
    }
    let headed = matches!(layout, Layout::LabelledGrid | Layout::LabelledColumns);
    let increasing =
        |row: Option<&Row>| row.and_then(|&row| doc.ints(without_corner(row).run)).is_some_and(|n| increases(&n));
    if headed && (has_footer(doc, &rows) || !increasing(rows.first()) && increasing(rows.last())) {
        rows.rotate_right(1);
    }
    let mut top = headed.then(|| without_corner(rows.remove(0)));
    if matches!(layout, Layout::LabelledGrid | Layout::LabelledRows) {
        rows.iter_mut().filter(|row| row.label.is_empty()).for_each(label_first_cell);
        let widest = rows.iter().map(|row| row.run.len()).max();
        top.iter_mut()
            .filter(|top| top.label.is_empty() && Some(top.run.len() - 1) == widest)
            .for_each(label_first_cell);
    } else {
        rows.iter_mut().for_each(|row| row.label = &[]);
    }
    grid::read(doc, top, &rows, origin)
}

/// In a delimited line only the first cell can be a label, and a word elsewhere is a value.
fn delimited_row(line: Line<'_>) -> Row<'_> {
    let names = line.len() > 1 && !line[0].is_entry() || line[0].is_wordy() && line[1..].iter().any(|c| c.is_number());
    let (label, run) = line.split_at(usize::from(names));
    Row { label, run }
}

pub fn terms(rows: &[Row]) -> Vec<Cell> {
    rows.iter().flat_map(|row| row.run).copied().collect()
}

pub fn label_first_cell(row: &mut Row) {
    (row.label, row.run) = row.run.split_at(row.run.len().min(1));
}

/// Moves an empty or drawn corner out of the run.
fn without_corner(mut top: Row<'_>) -> Row<'_> {
    if top.label.is_empty() && top.run.first().is_some_and(|cell| !cell.is_number()) {
        label_first_cell(&mut top);
    }
    top
}

/// Whether the first row labels the columns, by some sign other than its values.
fn has_header(doc: &Document, rows: &[Row]) -> bool {
    let [top, rest @ ..] = rows else { return false };
    let top = without_corner(*top);
    let Some(numbers) = doc.ints(top.run).filter(|n| n.len() > 1 && increases(n) && !top.is_numbered()) else {
        return false;
    };
    let Some(widest) = rest.iter().max_by_key(|row| row.run.len()) else { return false };
    if rest.iter().all(|row| row.is_numbered()) {
        return true;
    }
    if rest.len() < 2 || rest.iter().any(|row| !row.label.is_empty()) {
        return false;
    }
    let ruled = rest[0].run.first().is_some_and(|cell| cell.has(Flag::AfterRule))
        && !rest[1].run.first().is_some_and(|cell| cell.has(Flag::AfterRule));
    let counted_rows = first_column_counts(doc, rest);
    let outcomes = widest.run.last().is_some_and(|cell| cell.is_wordy() || cell.kind == Kind::Bool);
    let corner = names::corner(doc.span(top.label)).len() == 2 || top.label.first().is_some_and(|c| c.is_entry());
    let one_wider = widest.run.len() == numbers.len() + 1 && (numbers.len() > 2 || !top.label.is_empty());
    (one_wider && counted_rows) || outcomes || (corner && counted_rows) || (ruled && widest.run.len() == numbers.len())
}

/// Whether the last row labels the columns, as on the axis of a chart.
fn has_footer(doc: &Document, rows: &[Row]) -> bool {
    let [body @ .., last] = rows else { return false };
    let labels = without_corner(*last).run;
    let counts = doc.ints(labels).is_some_and(|numbers| step(&numbers).is_some_and(|step| step > 0));
    if body.len() < 2 || !counts || last.is_numbered() || has_header(doc, rows) {
        return false;
    }
    let is_ruled_off = |row: &Row| row.label.iter().chain(row.run).take(1).any(|cell| cell.has(Flag::AfterRule));
    // A record that is cut off is as short as the labels under a grid of two columns.
    (is_ruled_off(last) && !is_ruled_off(&body[1])) || (labels.len() > 2 && has_header(doc, &[&[*last], body].concat()))
}

/// In `n=1 0 1 2` and `row 1 0 1 2`, the first number of each run belongs to the label.
fn shift_numbered_labels(doc: &Document, rows: &mut [Row]) {
    let Some(name) = rows.last().map(|row| doc.span(row.label)) else { return };
    let start = rows.iter().position(|row| doc.span(row.label) == name).unwrap_or(0);
    let alike = &mut rows[start..];
    if name.is_empty()
        || alike.len() < 3
        || alike.iter().any(|row| row.is_numbered() || row.run.len() < 2 || doc.span(row.label) != name)
    {
        return;
    }
    let counts = doc.ints(alike.iter().filter_map(|row| row.run.first())).is_some_and(|numbers| increases(&numbers));
    for row in alike {
        row.label = &[];
        if counts {
            label_first_cell(row);
        }
    }
}

/// Rows of which some have labels. A row with none carries on the one before.
fn labelled(doc: &mut Document, rows: &[Row], origin: Origin) -> Result<Frame> {
    let mut runs: Vec<(&[Cell], Vec<Cell>)> = Vec::new();
    for (i, row) in rows.iter().enumerate() {
        let name = doc.span(row.label);
        let earlier = runs.iter().take(64).position(|(label, _)| !row.is_numbered() && doc.span(label) == name);
        let wraps = row.label.is_empty() && i > 0;
        match earlier.filter(|_| !wraps).or(runs.len().checked_sub(1).filter(|_| wraps)) {
            Some(_)
                if wraps
                    && (names::corner(doc.span(rows[0].label)).len() == 2
                        || row.run.first().is_some_and(|cell| cell.has(Flag::AfterBlank))) =>
            {
                return Err(
                    doc.error_at(row.start(), "this line has no label, and does not seem to carry on the one before")
                );
            }
            Some(_) if wraps && 2 * rows[i - 1].run.len() < row.run.len() && !rows[i - 1].run.is_empty() => {
                return Err(records::ragged(doc, row.run, rows[i - 1].run));
            }
            Some(earlier) => runs[earlier].1.extend(row.run),
            None => runs.push((row.label, row.run.to_vec())),
        }
    }
    // `n 0 1 2 3` above one line with no label of its own.
    if let [top, values] = rows
        && values.label.is_empty()
        && top.run.len() == values.run.len()
        && doc.ints(top.run).is_some_and(|numbers| step(&numbers).is_some())
    {
        runs = vec![(top.label, top.run.to_vec()), (&[], values.run.to_vec())];
    }
    let rows: Vec<Row> = runs.iter().map(|(label, run)| Row { label, run }).collect();
    if let [only] = rows[..] {
        let unmarked =
            only.run.first().is_some_and(|cell| cell.sep.is_soft()) && only.label.iter().any(|cell| cell.is_number());
        if unmarked || (only.label.iter().all(|cell| cell.is_number()) && only.label.len() > 1) {
            let last = only.label[only.label.len() - 1];
            let message =
                format!("values stand on both sides of '{}', so they are not one sequence", excerpt(doc.str(last), 40));
            return Err(doc.error_at(last.start(), message));
        }
        doc.context.add(&doc.text[doc.line_start(only.start())..only.run.first().map_or(only.start(), |c| c.start())]);
        let words = only.label.iter().filter(|cell| cell.is_wordy()).map(|&cell| doc.str(cell));
        let name = words.clone().find(|word| names::is_result(word));
        let name = name.or(words.into_iter().next().filter(|_| only.label.len() == 1));
        return sequence::read(doc, only.run.to_vec(), name);
    }
    if let Some(frame) = listed::grouped(doc, &rows)? {
        return Ok(frame);
    }
    if rows.iter().all(|row| row.is_numbered()) {
        let lists = rows.iter().all(|row| doc.ints(row.run).is_some_and(|numbers| increases(&numbers)));
        if lists && rows.len() > 3 && step(&widths(&rows)).is_none() && !is_even(&rows[..rows.len() - 1]) {
            let message = "each line lists increasing numbers, which may be positions or moves rather than results; \
                           if they are the rows of a grid, say --layout labelled-rows";
            return Err(doc.error_at(rows[0].start(), message));
        }
        return grid::read(doc, None, &rows, origin);
    }
    if let Some(odd) = rows.iter().find(|row| row.is_numbered()).filter(|_| rows.len() > 2) {
        let plain = rows.iter().find(|row| !row.is_numbered()).unwrap_or(odd);
        return Err(doc.error_at(plain.start(), "other lines have a number in their label, but this one has none"));
    }
    let named = |(label, run): &(&[Cell], Vec<Cell>)| (Some(doc.span(label)).filter(|n| !n.is_empty()), run.clone());
    let runs = runs.iter().map(named).collect();
    sequence::transposed(doc, runs)
}
