//! Runs of values along one index: a sequence, the same folded into rows, or a transposed table.

use mexlab_model::{Result, Role};

use super::line::{Row, increases, step};
use super::{axes, listed};
use crate::read::Layout;
use crate::read::columns::names;
use crate::read::document::Document;
use crate::read::frame::{Field, Frame};
use crate::read::text::{Cell, Flag, Kind, Sep};

pub fn read(doc: &mut Document, terms: Vec<Cell>, name: Option<&str>) -> Result<Frame> {
    let Some(&first) = terms.first() else { return Err(doc.error("a list or a block has no values")) };
    let forced = doc.options.layout == Some(Layout::Sequence);
    if first.kind == Kind::Tuple {
        return Ok(Frame::new(super::records::LAYOUT, vec![Field::read(terms).named(name)]));
    }
    if let Some(numbers) = doc.ints(&terms).filter(|numbers| !forced && increases(numbers)) {
        if let Some(outcome) = listed::outcome(doc) {
            return listed::read(doc, &[numbers], outcome, first.start());
        }
        if step(&numbers) == Some(1) && numbers.len() > 2 && !name.is_some_and(names::is_result) {
            return Err(doc.error_at(
                first.start(),
                "these numbers only count up, so they look like positions without their results; \
                 if they are the terms of a sequence, say --layout sequence",
            ));
        }
        if numbers.len() > 2 {
            doc.note("took the increasing numbers for terms; if they are positions, say --layout losing or winning");
        }
    }
    if terms.len() == 1 && !forced && name.is_none() {
        return Err(doc.error_at(first.start(), "there is no table here, only one value"));
    }
    let every_other = doc.ints(terms.iter().step_by(2)).filter(|numbers| numbers.len() > 3 && !forced);
    let is_bare =
        terms.len().is_multiple_of(2) && terms.iter().all(|cell| cell.sep == Sep::Space && !cell.has(Flag::Listed));
    if is_bare && every_other.is_some_and(|numbers| step(&numbers) == Some(1)) {
        let message = "every other number counts up, so they may be indices and their values; \
                       print each pair on a line of its own, or say --layout sequence";
        return Err(doc.error_at(first.start(), message));
    }
    let index = index(doc, terms.len())?;
    Ok(Frame::new("a sequence", vec![index, Field::read(terms).named(name).with_role(Role::Result)]))
}

/// The index of values that the source does not number.
pub fn index(doc: &mut Document, count: usize) -> Result<Field> {
    let axis = axes::axis(doc, "the index", count, 0)?;
    Ok(Field::index((axis.first..).take(count).collect()).named(axis.name))
}

/// Rows that start with the index of their first term, as `12+`, `12-23:` or `12:` after twelve terms.
pub fn folded(doc: &Document, rows: &[Row], header: Option<&[i64]>) -> Option<Frame> {
    let start_of = |row: &Row| {
        let value = *row.label.iter().find(|cell| !cell.is_wordy())?;
        doc.int(if value.kind == Kind::Tuple { *doc.items(value).first()? } else { value })
    };
    let starts: Vec<i64> = rows.iter().map(start_of).collect::<Option<_>>()?;
    let width = rows[0].run.len() as i64;
    let adds = rows.iter().all(|row| row.run.first().is_some_and(|cell| cell.sep == Sep::Plus));
    let gaps = starts.windows(2).zip(rows).map(|(pair, row)| (pair[1].checked_sub(pair[0]), row.run.len() as i64));
    let continues = rows.len() > 1 && width > 2 && gaps.into_iter().all(|(gap, length)| gap == Some(length));
    if !(continues
        || adds && rows.iter().all(|row| row.run.len() as i64 <= width) && step(&starts).is_none_or(|s| s == width))
        || header.is_some_and(|header| step(header) != Some(1) || header.len() as i64 != width)
    {
        return None;
    }
    // Under the header 1 2 ... 10, the row `10` starts at 11, and so does the row `11`.
    let shift = header.filter(|_| adds || starts[0] % width == 0).map_or(0, |header| header[0]);
    let mut index = Vec::new();
    for (row, start) in rows.iter().zip(starts) {
        let first = start.checked_add(shift)?;
        index.extend(first..first.checked_add(row.run.len() as i64)?);
    }
    let name = rows[0].label.first().map(|&cell| doc.str(cell)).filter(|name| names::is_result(name));
    let terms = Field::read(rows.iter().flat_map(|row| row.run).copied().collect());
    Some(Frame::new(
        "a sequence folded into rows",
        vec![Field::index(index), terms.named(name).with_role(Role::Result)],
    ))
}

/// Each run is a column of the table, named by its label if it has one.
pub fn transposed(doc: &mut Document, mut runs: Vec<(Option<&str>, Vec<Cell>)>) -> Result<Frame> {
    let shortest = runs.iter().map(|(_, run)| run.len()).min().unwrap_or(0);
    let longest = runs.iter().map(|(_, run)| run.len()).max().unwrap_or(0);
    if let Some((_, run)) = runs.iter().find(|(_, run)| run.len() < longest && !doc.cut_off || run.is_empty()) {
        let message =
            format!("this line has {} values, but another has {longest}, so they cannot be paired", run.len());
        return Err(doc.error_at(run.first().map_or(0, |cell| cell.start()), message));
    }
    let mut fields = Vec::new();
    let leading =
        doc.ints(&runs[0].1).is_none_or(|numbers| numbers.is_sorted()) && !runs[0].0.is_some_and(names::is_result);
    if !leading && doc.options.layout != Some(Layout::Transposed) {
        fields.push(index(doc, shortest)?);
    }
    for (name, mut run) in runs.drain(..) {
        run.truncate(shortest);
        fields.push(Field::read(run).named(name));
    }
    Ok(Frame::new("a column on each line", fields))
}
