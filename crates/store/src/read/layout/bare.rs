//! Runs of values with nothing to mark a label: a wrapped sequence, a grid or a triangle.

use mexlab_model::Result;

use super::line::{Row, increases, step};
use super::matrix::{Origin, label_first_cell, terms};
use super::{axes, grid, header, listed, sequence, wrapping};
use crate::read::Layout;
use crate::read::columns::names;
use crate::read::document::Document;
use crate::read::frame::Frame;
use crate::read::text::{Cell, Flag};

pub fn widths(rows: &[Row]) -> Vec<i64> {
    rows.iter().map(|row| row.run.len() as i64).collect()
}

pub fn is_even(rows: &[Row]) -> bool {
    rows.iter().all(|row| row.run.len() == rows[0].run.len())
}

/// Whether the top left corner mirrors in its diagonal, as a grid of two like piles does.
pub fn is_symmetric(doc: &Document, rows: &[Row]) -> bool {
    let size = rows.len().min(rows[0].run.len()).min(32);
    let entry = |i: usize, j: usize| rows[i].run.get(j).map(|&cell| doc.str(cell));
    let mirrors = |(i, j)| entry(i, j).zip(entry(j, i)).is_none_or(|(a, b)| a == b);
    let varied = (1..size).any(|j| entry(0, j) != entry(0, 0)) || size > 5;
    let distinct = size == 3 && entry(0, 0) != entry(0, 1) && entry(0, 1) != entry(0, 2) && entry(0, 0) != entry(0, 2);
    (size >= 4 || distinct) && varied && (0..size).flat_map(|i| (0..i).map(move |j| (i, j))).all(mirrors)
}

/// No row is empty or has a label.
pub fn read(doc: &mut Document, mut rows: Vec<Row>, header: Option<usize>, origin: Origin) -> Result<Frame> {
    // A number under one long line is more likely its count or its period than its last term.
    if let [line, after] = rows[..]
        && line.run.len() >= 8
        && after.run.len() == 1
        && !line.run[line.run.len() - 1].has(Flag::Continued)
    {
        doc.skip_line(after.start());
        rows.pop();
    }
    let (whole, last) = (&rows[..rows.len() - 1], rows[rows.len() - 1]);
    let width = rows[0].run.len();
    if rows.len() == 1 || rows.iter().all(|row| row.run.len() == 1) {
        let name = header::names(doc, header, 1).map(|names| names[0]).filter(|name| names::is_result(name));
        header.into_iter().filter(|_| name.is_some()).for_each(|at| doc.use_line(at));
        return sequence::read(doc, terms(&rows), name);
    }
    // Lines of indices, each above a line of values.
    let paired = rows.len().is_multiple_of(2) && rows.chunks(2).all(|pair| is_even(pair) || doc.cut_off);
    let indices: Vec<Cell> = rows.iter().step_by(2).flat_map(|row| row.run).copied().collect();
    if paired && doc.ints(&indices).is_some_and(|numbers| numbers.len() > 3 && step(&numbers) == Some(1)) {
        let values = rows.iter().skip(1).step_by(2).flat_map(|row| row.run).copied().collect();
        return sequence::transposed(doc, vec![(None, indices), (None, values)]);
    }
    let continued = |row: &Row| row.run.last().is_some_and(|cell| cell.has(Flag::Continued));
    let triangle = rows.len() > 2
        && (step(&widths(&rows)).or(step(&widths(whole)).filter(|_| rows.len() > 4)))
            .is_some_and(|step| step.abs() <= 2);
    let even = is_even(whole) && last.run.len() <= width;
    let count: usize = rows.iter().map(|row| row.run.len()).sum();
    let positions = listed::outcome(doc).is_some() && doc.ints(&terms(&rows)).is_some_and(|n| increases(&n));
    let announced = doc.context.first_index().is_none() && axes::stated(doc, count, 0).is_some();
    let symmetric = even && is_symmetric(doc, &rows);
    let first_column = doc.ints(rows.iter().map(|row| &row.run[0]));
    let counts_rows = rows.len() > 2 && first_column.as_ref().is_some_and(|numbers| step(numbers).is_some());
    let ends_early = !triangle && !symmetric && !counts_rows && last.run.len() < whole[whole.len() - 1].run.len();
    let runs_on = whole.iter().all(continued) && !continued(&last) && !symmetric && !triangle;
    // The number of inputs that the user names settles it.
    let inputs = doc.options.inputs.len();
    let may_wrap = origin == Origin::Printed && even && !triangle && inputs < 2;
    let grows = may_wrap && (inputs == 1 || wrapping::grows_across_lines(doc, &rows));
    if origin == Origin::Printed
        && (positions || announced || runs_on || grows || (!counts_rows && !triangle && !even) || ends_early)
    {
        check_one_table(doc, &rows, "sequence")?;
        doc.alternative = (may_wrap && !positions && !announced && !ends_early && inputs == 0).then_some(Layout::Grid);
        return wrapped(doc, &rows);
    }
    check_one_table(doc, &rows, "grid")?;
    // A range in the text that numbers the rows settles it.
    let is_numbered = axes::stated(doc, rows.len(), 0).is_some_and(|axis| axis.name.is_some());
    let may_wrap = may_wrap && !is_numbered && !wrapping::is_odd_square(&rows);

    let first_row = doc.ints(rows[0].run).filter(|_| even && width > 2);
    let counts_columns = first_row.as_ref().is_some_and(|numbers| step(numbers) == Some(1));
    let beside_corner =
        |numbers: &Option<Vec<i64>>| numbers.as_ref().is_some_and(|n| n.len() > 3 && step(&n[1..]) == Some(1));
    if !(counts_rows && counts_columns && symmetric) && beside_corner(&first_row) && beside_corner(&first_column) {
        let message = "the first row and column count up, so they may be labels or values; \
                       say --layout labelled-grid or --layout grid";
        return Err(doc.error_at(rows[0].start(), message));
    }
    let mut top = None;
    if counts_rows && counts_columns {
        doc.note("took the first row and column for values; if they are labels, say --layout labelled-grid");
    } else if counts_rows {
        let outcomes = rows.iter().flat_map(|row| &row.run[1..]).all(|cell| !cell.is_number());
        let mut split = rows.clone();
        split.iter_mut().for_each(label_first_cell);
        let folds = sequence::folded(doc, &split, None).is_some();
        let peaked = triangle && (width == 1 || last.run.len() == 1);
        if outcomes || folds || (!peaked && stands_out(doc, first_column.as_deref(), &split)) {
            rows = split;
        } else if !peaked && !symmetric && !doc.context.introduces_values() && !steps_throughout(doc, &rows) {
            return Err(doubtful_labels(doc, rows[0], "first column", "labelled-rows"));
        }
    } else if counts_columns && rows.len() > 2 {
        if !stands_out(doc, first_row.as_deref(), &rows[1..]) {
            return Err(doubtful_labels(doc, rows[0], "first row", "labelled-columns"));
        }
        top = Some(rows.remove(0));
    } else if let Some(last_row) = doc.ints(last.run).filter(|row| even && width > 3 && step(row) == Some(1)) {
        if stands_out(doc, Some(&last_row), &rows[..rows.len() - 1]) {
            top = rows.pop();
        } else if last_row[0] <= 1 && !symmetric {
            return Err(doubtful_labels(doc, last, "last row", "labelled-columns"));
        }
    }
    if may_wrap && top.is_none() && rows[0].label.is_empty() {
        doc.alternative = Some(Layout::Sequence);
    }
    grid::read(doc, top, &rows, origin)
}

/// Whether every column goes up in even steps, and none by ones, so that the first is like any other.
fn steps_throughout(doc: &Document, rows: &[Row]) -> bool {
    let step_of = |i: usize| step(&doc.ints(rows.iter().filter_map(|row| row.run.get(i)))?);
    is_even(rows) && (0..rows[0].run.len()).all(|i| step_of(i).is_some_and(|step| step > 1))
}

/// Whether numbers that count up reach well past all other values, as labels do.
fn stands_out(doc: &Document, counting: Option<&[i64]>, rest: &[Row]) -> bool {
    let largest = counting.into_iter().flatten().copied().max().unwrap_or(0);
    let small = |cell: &Cell| !cell.is_number() || doc.int(*cell).is_some_and(|n| n.saturating_mul(3) < largest);
    largest > 3 && rest.iter().flat_map(|row| row.run).all(small)
}

fn doubtful_labels(doc: &Document, first: Row, what: &str, layout: &str) -> mexlab_model::Error {
    let message = format!(
        "the {what} counts up, so it may hold labels or values; say --layout {layout} or --layout grid, \
         --layout sequence for one run of terms, or --layout rows for a position and its results on each line"
    );
    doc.error_at(first.start(), message)
}

/// Empty lines between groups of rows may part several tables of this layout.
fn check_one_table(doc: &Document, rows: &[Row], layout: &str) -> Result<()> {
    let parted = |row: &&Row| row.run[0].has(Flag::AfterBlank);
    let double_spaced = rows[1..].iter().all(|row| parted(&row))
        && (layout == "grid" || rows[0].run.last().is_some_and(|cell| cell.has(Flag::Continued)));
    let Some(row) = rows[1..].iter().find(parted).filter(|_| !double_spaced) else { return Ok(()) };
    let message = format!(
        "an empty line comes before this row, so there may be several {layout}s; put a heading such as 'k = 1' \
         above each, or say --layout {layout} for one"
    );
    Err(doc.error_at(row.start(), message))
}

/// One sequence that runs on over lines of about one length.
fn wrapped(doc: &mut Document, rows: &[Row]) -> Result<Frame> {
    let (whole, last) = (&rows[..rows.len() - 1], rows[rows.len() - 1]);
    let length = |row: &Row| doc.span(row.run).len();
    let longest = rows.iter().map(length).max().unwrap_or(0);
    let continued = |row: &Row| row.run[row.run.len() - 1].has(Flag::Continued);
    let has_room = |(row, next): (&Row, &Row)| 4 * (length(row) + next.run[0].len()) < 3 * longest && !continued(row);
    let short = whole.iter().zip(&rows[1..]).find(|&pair| has_room(pair)).filter(|_| !is_even(whole));
    let narrow = (!is_even(whole) && longest < 40 && !whole.iter().all(continued)).then_some((&rows[0], &last));
    let lengthened =
        (is_even(whole) && whole.len() > 2 && last.run.len() > whole[0].run.len()).then_some((&last, &last));
    let usual = rows[rows.len() / 2].run.len();
    let alike = rows.iter().filter(|row| row.run.len() == usual).count();
    let damaged = (whole.len() > 3 && alike == whole.len() && last.run.len() == usual).then_some((&last, &last));
    if let Some((row, _)) = short.or(narrow).or(lengthened).or(damaged) {
        let row = rows.iter().find(|row| row.run.len() != usual).unwrap_or(row);
        let message = format!(
            "this line has {} values and others have {usual}, so they are neither a grid nor one wrapped sequence; \
             correct it, or say --layout sequence or --layout grid",
            row.run.len()
        );
        return Err(doc.error_at(row.start(), message));
    }
    // A terminal breaks a line at one width, even inside a number.
    let printed = |row: &Row| doc.line_at(row.start());
    let same_width = whole.len() > 1 && whole.iter().all(|row| printed(row).len() == printed(&rows[0]).len());
    let splits =
        |pair: &[Row]| printed(&pair[0]).ends_with(char::is_numeric) && printed(&pair[1]).starts_with(char::is_numeric);
    if let Some(pair) = rows.windows(2).find(|pair| same_width && !is_even(whole) && splits(pair)) {
        let message = "the lines all break at one width, perhaps inside a number; print them to a file instead, \
                       or say --layout sequence if no number is split";
        return Err(doc.error_at(pair[0].start(), message));
    }
    doc.note("joined the lines into one sequence (--layout grid overrides that)");
    sequence::read(doc, terms(rows), None)
}
