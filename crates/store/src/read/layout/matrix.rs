//! Lines that are runs of values: telling records, sequences and grids apart, and finding labels.

use mexlab_model::{ColumnData, Result};

use super::line::{Line, Row, increases, step};
use super::{axes, grid, header, listed, records, sequence, shape};
use crate::read::Layout;
use crate::read::columns::{keys, names};
use crate::read::document::Document;
use crate::read::frame::Frame;
use crate::read::text::{Cell, Flag, Kind, Sep, number};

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
    if even.len() + 1 + lines.len() / 16 < lines.len() || has_header(doc, &rows) {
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
    let sorted = (1..even.len()).all(|row| numbers[0].get_i64(row - 1) <= numbers[0].get_i64(row));
    let varies = numbers[0].get_i64(0) != numbers[0].get_i64(even.len() - 1);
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
        characters = spell_out(doc, lines);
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
    drop_echo(doc, &mut rows);
    shift_numbered_labels(doc, &mut rows);
    if has_header(doc, &rows) {
        let top = without_corner(rows.remove(0));
        let widest = rows.iter().map(|row| row.run.len()).max().unwrap_or(0);
        let first_column = doc.ints(rows.iter().filter_map(|row| row.run.first()));
        let counts = first_column.is_some_and(|numbers| increases(&numbers) || step(&numbers).is_some());
        let outcomes = rows.iter().flat_map(|row| row.run.get(1..)).flatten().all(|cell| !cell.is_number());
        let triangle = !top.label.is_empty() && rows.iter().any(|row| row.run.len() < widest);
        if rows[0].label.is_empty() && (widest > top.run.len() || counts && (outcomes || triangle)) {
            rows.iter_mut().for_each(label_first_cell);
        }
        return grid::read(doc, Some(top), &rows, origin);
    }
    if rows.iter().any(|row| !row.label.is_empty()) {
        return labelled(doc, &rows, origin);
    }
    unlabelled(doc, rows, header, origin)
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

fn terms(rows: &[Row]) -> Vec<Cell> {
    rows.iter().flat_map(|row| row.run).copied().collect()
}

fn label_first_cell(row: &mut Row) {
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
    let first_column = doc.ints(rest.iter().filter_map(|row| row.run.first()));
    let counted_rows = first_column.is_some_and(|numbers| increases(&numbers) || step(&numbers).is_some());
    let outcomes = widest.run.last().is_some_and(|cell| cell.is_wordy() || cell.kind == Kind::Bool);
    let corner = names::corner(doc.span(top.label)).len() == 2 || top.label.first().is_some_and(|c| c.is_entry());
    let one_wider = widest.run.len() == numbers.len() + 1 && (numbers.len() > 2 || !top.label.is_empty());
    (one_wider && counted_rows) || outcomes || (corner && counted_rows) || (ruled && widest.run.len() == numbers.len())
}

/// Drops a first line that only echoes the size that the user typed.
fn drop_echo(doc: &mut Document, rows: &mut Vec<Row>) {
    let [first, second, rest @ ..] = &rows[..] else { return };
    let Some(numbers) = doc.ints(first.run).filter(|numbers| first.label.is_empty() && !numbers.is_empty()) else {
        return;
    };
    let even = rest.iter().all(|row| row.run.len() == second.run.len());
    let count = rows.len() as i64 - 1;
    let next = second.run.first().and_then(|&cell| doc.int(cell));
    let echo = match second.run.len() {
        1 => numbers.len() == 1 && count >= 8 && (count - 1..=count).contains(&numbers[0]) && next < Some(count / 2),
        width => numbers.len() <= 2 && width > numbers.len() + 2 && (even || rest.len() > 1),
    };
    if echo && !first.run[first.run.len() - 1].has(Flag::Continued) {
        doc.skip_line(rows.remove(0).start());
    }
}

/// In `n=1 0 1 2` and `row 1 0 1 2`, the first number of each run belongs to the label.
fn shift_numbered_labels(doc: &Document, rows: &mut [Row]) {
    let Some(name) = rows.last().map(|row| doc.span(row.label)) else { return };
    let start = rows.iter().position(|row| doc.span(row.label) == name).unwrap_or(0);
    let alike = &mut rows[start..];
    if name.is_empty() || alike.len() < 3 || alike.iter().any(|row| row.is_numbered() || doc.span(row.label) != name) {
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
            Some(_) if wraps && 2 * rows[i - 1].run.len() < row.run.len() => {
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
        if only.label.iter().all(|cell| cell.is_number()) && only.label.len() > 1 {
            return Err(doc.error_at(only.start(), "cannot tell the label of this line from its values"));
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

fn widths(rows: &[Row]) -> Vec<i64> {
    rows.iter().map(|row| row.run.len() as i64).collect()
}

fn is_even(rows: &[Row]) -> bool {
    rows.iter().all(|row| row.run.len() == rows[0].run.len())
}

/// Whether the top left corner mirrors in its diagonal, as a grid of two like piles does.
fn is_symmetric(doc: &Document, rows: &[Row]) -> bool {
    let size = rows.len().min(rows[0].run.len()).min(32);
    let entry = |i: usize, j: usize| rows[i].run.get(j).map(|&cell| doc.str(cell));
    let mirrors = |(i, j)| entry(i, j).zip(entry(j, i)).is_none_or(|(a, b)| a == b);
    let varied = (1..size).any(|j| entry(0, j) != entry(0, 0)) || size > 5;
    size >= 4 && varied && (0..size).flat_map(|i| (0..i).map(move |j| (i, j))).all(mirrors)
}

fn unlabelled(doc: &mut Document, mut rows: Vec<Row>, header: Option<usize>, origin: Origin) -> Result<Frame> {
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
    if origin == Origin::Printed
        && (positions || announced || runs_on || (!counts_rows && !triangle && !even) || ends_early)
    {
        return wrapped(doc, &rows);
    }
    check_one_grid(doc, &rows)?;

    let first_row = doc.ints(rows[0].run).filter(|_| even && width > 2);
    let counts_columns = first_row.as_ref().is_some_and(|numbers| step(numbers) == Some(1));
    let beside_corner =
        |numbers: &Option<Vec<i64>>| numbers.as_ref().is_some_and(|n| n.len() > 3 && step(&n[1..]) == Some(1));
    if !counts_rows && !counts_columns && beside_corner(&first_row) && beside_corner(&first_column) {
        let message = "the first row and column count up beside a corner that does not, so they may be labels or values; \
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
        } else if !peaked && !symmetric {
            return Err(doubtful_labels(doc, rows[0], "first column", "labelled-rows"));
        }
    } else if counts_columns && rows.len() > 2 {
        if !stands_out(doc, first_row.as_deref(), &rows[1..]) {
            return Err(doubtful_labels(doc, rows[0], "first row", "labelled-columns"));
        }
        top = Some(rows.remove(0));
    } else if even && origin == Origin::Printed && !symmetric {
        doc.note("if the lines are one sequence, wrapped, say --layout sequence");
    }
    grid::read(doc, top, &rows, origin)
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
         or --layout rows for a position and its results on each line"
    );
    doc.error_at(first.start(), message)
}

/// Empty lines between groups of rows may part several grids.
fn check_one_grid(doc: &Document, rows: &[Row]) -> Result<()> {
    let parted = |row: &&Row| row.run[0].has(Flag::AfterBlank);
    match rows[1..].iter().find(parted) {
        Some(row) if rows[1..].iter().filter(parted).count() < rows.len() - 1 => Err(doc.error_at(
            row.start(),
            "an empty line comes before this row, so there may be several grids; put a heading such as 'k = 1' \
             above each, or say --layout grid for one",
        )),
        _ => Ok(()),
    }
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
    doc.note("joined the lines into one sequence; if they are the rows of a grid, say --layout grid");
    sequence::read(doc, terms(rows), None)
}

/// Whether the lines end in strings that hold a value in each character: `PNNP`, `#..#`, `0110`.
fn spelled(doc: &Document, lines: &[Line]) -> bool {
    let body = &lines[usize::from(lines.len() > 2)..];
    let ends = || body.iter().map(|line| line[line.len() - 1]);
    let longest = ends().map(|cell| doc.str(cell).chars().count()).max().unwrap_or(0);
    if ends().all(|cell| matches!(cell.kind, Kind::Letters | Kind::Mark)) {
        return longest >= 3;
    }
    let alone = |line: &Line| line.len() == 1 || Row::of(line).run.len() == 1 && longest >= 8;
    if !ends().all(|cell| number::all_digits(doc.str(cell))) || !body.iter().all(alone) {
        return false;
    }
    let even = ends().rev().skip(1).all(|cell| cell.len() == longest);
    let binary = ends().all(|cell| number::is_binary(doc.str(cell)));
    let padded = ends().any(|cell| number::has_leading_zero(doc.str(cell)));
    let growing = step(&ends().map(|cell| cell.len() as i64).collect::<Vec<_>>()) == Some(1);
    let labelled = body[0].len() > 1;
    match lines.len() {
        1 => longest >= 8,
        _ if labelled => even && (padded || binary) && longest >= 12,
        _ => (even && longest >= 4 && (binary || padded && longest >= 8)) || (growing && padded),
    }
}

fn spell_out(doc: &mut Document, lines: &[Line]) -> Vec<Cell> {
    let mut cells = Vec::new();
    for line in lines {
        let last = line[line.len() - 1];
        let strings = line.iter().rev().take_while(|cell| matches!(cell.kind, Kind::Letters | Kind::Mark)).count();
        let is_header = strings == 0 && line.len() > 1 && line[line.len() - 2].is_number() && last.sep.is_soft();
        let (label, strings) = line.split_at(line.len() - strings.max(usize::from(!is_header)));
        cells.extend_from_slice(label);
        for (i, string) in strings.iter().enumerate() {
            for (offset, c) in doc.str(*string).char_indices() {
                let start = string.start() + offset;
                let mut cell = Cell::new(start, start + c.len_utf8(), string.kind);
                if offset == 0 {
                    cell = string.through(cell, string.kind);
                    cell.sep = if i == 0 && !label.is_empty() { cell.sep.max(Sep::Colon) } else { cell.sep };
                }
                cells.push(cell);
            }
        }
    }
    doc.note("took each character for one value");
    cells
}
