//! Values along two indices: grids and triangles, with or without labels.

use mexlab_model::{Result, Role};
use unicode_width::UnicodeWidthChar;

use super::line::Row;
use super::matrix::Origin;
use super::{axes, records, sequence};
use crate::read::columns::names;
use crate::read::document::Document;
use crate::read::frame::{Field, Frame};
use crate::read::text::{Cell, Kind, Sep, words};

/// `top` holds the corner and the labels of the columns.
pub fn read(doc: &mut Document, top: Option<Row>, rows: &[Row], origin: Origin) -> Result<Frame> {
    let Some(widest) = rows.iter().rev().max_by_key(|row| row.run.len()).filter(|row| !row.run.is_empty()) else {
        return Err(doc.error("the grid has labels but no values"));
    };
    let not_numbers = |top: Row| doc.error_at(top.start(), "the labels of the columns must be integers");
    let header = top.map(|top| doc.ints(top.run).ok_or_else(|| not_numbers(top))).transpose()?;
    if let Some(header) = header.as_ref().filter(|header| widest.run.len() > header.len()) {
        let message = format!("this row has {} values, but the header labels {}", widest.run.len(), header.len());
        return Err(doc.error_at(widest.start(), message));
    }
    let labelled = !rows[0].label.is_empty();
    if let Some(odd) = rows.iter().find(|row| row.label.is_empty() == labelled) {
        return Err(doc.error_at(odd.start(), "some rows of the grid have a label and others have none"));
    }
    if let Some(frame) = sequence::folded(doc, rows, header.as_deref()).filter(|_| labelled) {
        return Ok(frame);
    }
    if let Some(cell) =
        rows.iter().flat_map(|row| row.label).find(|cell| matches!(cell.sep, Sep::Range | Sep::Operator))
    {
        return Err(doc.error_at(cell.start(), "the ranges that label the rows do not match the number of values"));
    }

    let places = places(doc, top.unwrap_or(*widest).run, rows, top.is_some(), origin)?;
    let width = places.iter().max().map_or(0, |last| last + 1);
    let corner = top.map_or(Vec::new(), |top| names::corner(doc.span(top.label)));
    let (column_numbers, column_name) = match header {
        Some(header) => (header, corner.get(1).or(corner.first().filter(|_| !labelled)).map(|name| name.to_string())),
        None => {
            let axis = axes::axis(doc, "the column index", width, 1)?;
            ((axis.first..).take(width).collect(), axis.name)
        }
    };
    let mut labels = if labelled {
        records::parameters(doc, &rows.iter().map(|row| row.label).collect::<Vec<_>>())?
    } else {
        let axis = axes::axis(doc, "the row index", rows.len(), 0)?;
        vec![Field::index((axis.first..).take(rows.len()).collect()).named(axis.name)]
    };
    let mut column_name = column_name;
    match (&mut labels[..], &corner[..]) {
        ([Field { name: Some(own), .. }], [only]) if own != only => column_name = Some(only.to_string()),
        ([Field { name: name @ None, .. }], [first, ..]) if labelled => *name = Some(first.to_string()),
        _ => {}
    }

    let blank = blanks(doc, rows);
    let (mut columns, mut values, mut counts) = (Vec::new(), Vec::new(), vec![0; rows.len()]);
    let entries = rows.iter().enumerate().flat_map(|(i, row)| row.run.iter().map(move |&cell| (i, cell)));
    for ((row, cell), place) in entries.zip(places).filter(|((_, cell), _)| !blank(cell)) {
        counts[row] += 1;
        columns.push(column_numbers[place]);
        values.push(cell);
    }
    if let Some(&mark) = rows.iter().flat_map(|row| row.run).find(|cell| cell.kind == Kind::Mark && blank(cell)) {
        doc.note(format!("left out the cells that show {} in place of a value", doc.str(mark)));
    }
    let name = labelled.then(|| doc.str(rows[0].label[0])).filter(|name| names::is_result(name));
    let layout = match (labelled, top.is_some()) {
        (true, true) => "a grid with labelled rows and columns",
        (true, false) => "a grid with labelled rows",
        (false, true) => "a grid with labelled columns",
        (false, false) => "a grid with no labels",
    };
    let values = Field::read(values).named(name).with_role(Role::Result);
    let mut frame = Frame::new(layout, vec![Field::index(columns).named(column_name), values]);
    frame.prefix(labels.into_iter().map(|label| label.with_role(Role::Input)).collect(), &counts);
    Ok(frame)
}

/// Which cells hold no value. Among numbers that is every mark; among outcomes, only a third symbol.
fn blanks<'a>(doc: &Document<'a>, rows: &[Row]) -> impl Fn(&Cell) -> bool + use<'a> {
    let entries = || rows.iter().flat_map(|row| row.run);
    let mut outcomes = entries().filter(|cell| !matches!(cell.kind, Kind::Mark | Kind::Empty));
    let spelled_out = outcomes
        .next()
        .is_some_and(|&first| first.is_number() || outcomes.any(|&cell| doc.str(cell) != doc.str(first)));
    let legend = doc.context.legend();
    let is_numeric = entries().any(|cell| cell.is_number());
    let text = doc.text;
    move |cell| {
        let missing = cell.kind == Kind::Word && words::is_missing(cell.of(text));
        missing
            || cell.kind == Kind::Empty
            || (cell.kind == Kind::Mark
                && spelled_out
                && (is_numeric || legend.iter().all(|(symbol, _)| symbol != cell.of(text))))
    }
}

/// The column of each cell, row by row. `full` is the header or the widest row.
fn places(doc: &Document, full: &[Cell], rows: &[Row], headed: bool, origin: Origin) -> Result<Vec<usize>> {
    let from_left = || rows.iter().flat_map(|row| 0..row.run.len()).collect();
    let whole = &rows[..rows.len() - 1];
    if origin == Origin::Delimited || whole.iter().all(|row| row.run.len() == full.len()) {
        return Ok(from_left());
    }
    let aligned = (origin == Origin::Printed).then(|| by_alignment(doc, full, rows)).flatten();
    let shrinks = rows.len() > 2 && rows.windows(2).all(|pair| pair[0].run.len() == pair[1].run.len() + 1);
    let grows = whole.windows(2).all(|pair| pair[0].run.len() <= pair[1].run.len());
    match aligned {
        Some(places) if headed || places != from_left() => Ok(places),
        _ if doc.options.layout.is_some() || grows || !(shrinks || headed) => Ok(from_left()),
        _ => {
            let short = rows.iter().find(|row| row.run.len() < full.len()).unwrap_or(&rows[0]);
            let layout = match (rows[0].label.is_empty(), headed) {
                (true, false) => "grid",
                (true, true) => "labelled-columns",
                (false, false) => "labelled-rows",
                (false, true) => "labelled-grid",
            };
            let message = format!(
                "this row is short, and nothing shows whether its values belong to the first columns or the last; \
                 align the columns, or say --layout {layout} for the first"
            );
            Err(doc.error_at(short.start(), message))
        }
    }
}

/// Places each cell under the cell of `full` that ends, or else starts, in the same column of the screen.
fn by_alignment(doc: &Document, full: &[Cell], rows: &[Row]) -> Option<Vec<usize>> {
    [Cell::end, Cell::start].into_iter().find_map(|edge| {
        let stops = screen_columns(doc, full, edge);
        let mut places = Vec::new();
        for row in rows {
            let mut next = 0;
            for (&cell, column) in row.run.iter().zip(screen_columns(doc, row.run, edge)) {
                let place = stops.binary_search(&column).ok()?;
                // A skipped column leaves a gap, which a long number does not.
                let gap = &doc.text[..cell.start()];
                if place > next && !gap.ends_with("  ") && !gap.ends_with('\t') {
                    return None;
                }
                places.push(place);
                next = place + 1;
            }
        }
        Some(places)
    })
}

fn screen_columns(doc: &Document, cells: &[Cell], edge: fn(Cell) -> usize) -> Vec<usize> {
    let (mut at, mut column) = (cells.first().map_or(0, |cell| doc.line_start(cell.start())), 0);
    let advance = |column: usize, c: char| if c == '\t' { column / 8 * 8 + 8 } else { column + c.width().unwrap_or(0) };
    let reach = |&cell: &Cell| {
        column = doc.text[at..edge(cell)].chars().fold(column, advance);
        at = edge(cell);
        column
    };
    cells.iter().map(reach).collect()
}
