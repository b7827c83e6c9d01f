//! Lines as a program prints them, with titles, prompts and blocks around the data.

use mexlab_model::column::WIN;
use mexlab_model::{Result, Role};

use super::body::{self, Body};
use super::line::{Line, Row};
use super::matrix::{self, Origin};
use super::{records, sequence, shape, tidy};
use crate::read::Layout;
use crate::read::columns::names;
use crate::read::document::Document;
use crate::read::frame::{Field, Frame};
use crate::read::text::{Flag, Kind};

pub fn read(doc: &mut Document) -> Result<Frame> {
    let cells = shape::cells(doc);
    let mut unfinished = Vec::new();
    let mut trim = |line| {
        let (line, ellipsis) = tidy::trim_end(line);
        if ellipsis {
            unfinished.push(line[0].start());
        }
        line
    };
    let mut lines: Vec<Line> = shape::lines(&cells).map(&mut trim).collect();
    tidy::drop_remarks(doc, &mut lines);
    let mut body = body::find(doc, &lines)?;
    drop(lines);
    drop_echo(doc, &mut body);
    check_ellipses(doc, &body, &unfinished)?;

    let mut headings = Vec::new();
    for lines in &body.headings {
        let input = |field: Field| match &field.name {
            Some(name) if names::is_result(name) => field,
            _ => field.with_role(Role::Input),
        };
        headings.extend(records::parameters(doc, lines)?.into_iter().map(input));
    }
    let several = body.blocks.len() > 1;
    let single_values = several && body.lines.len() == body.blocks.len() && body.lines.iter().all(|l| l.len() == 1);
    let forced = doc.options.layout.is_some_and(|layout| layout != Layout::Rows);
    if (body.has_runs || forced)
        && !single_values
        && let Some(mut parts) = matrices(doc, &body)?
    {
        name_grid(doc, &body, &mut parts[0]);
        return stack(doc, &body, parts, headings);
    }

    let mut frame = records::read(doc, &body.lines, body.header)?;
    let mut counts: Vec<usize> = body.blocks.iter().map(|block| block.len()).collect();
    if let Some(last) = counts.last_mut() {
        *last -= (body.lines.len() - frame.len()).min(*last);
    }
    if frame.fields.len() > 1 || (several && counts.iter().all(|&count| count <= 1)) {
        frame.prefix(headings, &counts);
        return Ok(in_blocks(frame, several));
    }
    uninterrupted(doc, &body)?;
    let (field, mut start) = (&frame.fields[0], 0);
    let mut parts = Vec::new();
    for count in counts {
        parts.push(sequence::read(doc, field.read_cells()[start..start + count].to_vec(), field.name.as_deref())?);
        start += count;
    }
    stack(doc, &body, parts, headings)
}

/// Drops a first line that only echoes the size that the user typed.
fn drop_echo(doc: &mut Document, body: &mut Body) {
    let ([first, second, rest @ ..], 1) = (&body.lines[..], body.blocks.len()) else { return };
    let Some(numbers) = doc.ints(*first).filter(|_| !first[first.len() - 1].has(Flag::Continued)) else { return };
    let even = rest.iter().rev().skip(1).all(|line| line.len() == second.len());
    let count = body.lines.len() as i64 - 1;
    let echo = match second.len() {
        // One value on each line: as many follow as were asked for, and they are much smaller.
        1 => {
            numbers.len() == 1
                && count >= 8
                && (count - 1..=count).contains(&numbers[0])
                && doc.int(second[0]) < Some(count / 2)
        }
        2 | 3 => {
            numbers.len() < second.len()
                && numbers.len() <= 2
                && even
                && rest.len() > 3
                && second[0].is_number()
                && !second[second.len() - 1].is_wordy()
        }
        width => numbers.len() <= 2 && width > numbers.len() + 2,
    };
    if echo && first.iter().all(|cell| cell.sep.is_soft()) {
        doc.skip_line(body.lines.remove(0)[0].start());
        body.blocks[0].end -= 1;
    }
}

/// Takes the names that stand above a grid rather than in its corner.
fn name_grid(doc: &Document, body: &Body, frame: &mut Frame) {
    let [rows, columns, values] = &mut frame.fields[..] else { return };
    if let Some(name) = body.index_name {
        columns.name = rows.name.replace(doc.str(name).to_owned());
    }
    let caption = body.header.and_then(|at| doc.line_at(at).split_whitespace().next());
    if let Some(name) = caption.filter(|name| names::is_game_result(name) && !name.eq_ignore_ascii_case(WIN)) {
        values.name.get_or_insert(name.to_owned());
    }
}

/// Each block as a sequence or a grid; `None` if the largest one is made of records.
fn matrices(doc: &mut Document, body: &Body) -> Result<Option<Vec<Frame>>> {
    let largest = body.blocks.iter().max_by_key(|block| block.len()).cloned().unwrap_or_default();
    if matrix::holds_records(doc, &body.lines[largest], body.header) {
        return Ok(None);
    }
    uninterrupted(doc, body)?;
    let read =
        |block: &std::ops::Range<usize>| matrix::read(doc, &body.lines[block.clone()], body.header, Origin::Printed);
    body.blocks.iter().map(read).collect::<Result<_>>().map(Some)
}

fn uninterrupted(doc: &Document, body: &Body) -> Result<()> {
    let message = "this line interrupts values that carry no index, so they may be two tables; remove it, or give one";
    body.interruption.map_or(Ok(()), |at| Err(doc.error_at(at, message)))
}

fn stack(doc: &Document, body: &Body, parts: Vec<Frame>, headings: Vec<Field>) -> Result<Frame> {
    let whole = Frame::stack(parts, headings).map_err(|block| {
        let at = body.lines[body.blocks[block].start][0].start();
        doc.error_at(at, "this block is not laid out like the first; name the layout of all with --layout")
    })?;
    Ok(in_blocks(whole, body.blocks.len() > 1))
}

fn in_blocks(mut frame: Frame, several: bool) -> Frame {
    if several {
        frame.layout += " under each heading";
    }
    frame
}

/// An ellipsis may end the data, a block, or every line, but may not hide values before others.
fn check_ellipses(doc: &mut Document, body: &Body, unfinished: &[usize]) -> Result<()> {
    if let Some(gap) = body.lines.iter().copied().flatten().find(|cell| cell.kind == Kind::Ellipsis) {
        return Err(doc.elided(gap.start()));
    }
    let is_unfinished = |line: &&Line| unfinished.binary_search(&line[0].start()).is_ok();
    for block in body.blocks.iter().filter(|_| !unfinished.is_empty()) {
        let lines = &body.lines[block.clone()];
        doc.cut_off |= lines.iter().any(|line| is_unfinished(&line));
        let labelled = lines[1..].iter().all(|line| !Row::of(line).label.is_empty());
        let early = lines[..lines.len() - 1].iter().find(is_unfinished);
        let each = lines.iter().all(|line| is_unfinished(&line)) && lines.iter().all(|l| l.len() + 1 >= lines[0].len());
        if let Some(line) = early.filter(|_| !labelled && !each) {
            return Err(doc.elided(line[line.len() - 1].end()));
        }
    }
    Ok(())
}
