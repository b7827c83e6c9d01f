//! CSV, TSV and tables ruled with bars, whose cells may be empty or hold any text.

use std::ops::Range;

use mexlab_model::{Error, Result, Role, counted};

use super::line::Line;
use super::matrix::{self, Origin};
use super::splitter::{Splitter, filled};
use super::{records, shape};
use crate::read::Layout;
use crate::read::columns::names;
use crate::read::document::Document;
use crate::read::frame::{Evidence, Field, Frame};
use crate::read::text::{Cell, Flag, Habits, Kind, number};

const DELIMITERS: [(u8, &str); 4] =
    [(b'\t', "tab-separated"), (b'|', "bar-separated"), (b';', "semicolon-separated"), (b',', "comma-separated")];

/// Enough lines to tell the delimiter and the header by.
const SAMPLE: usize = 200;

/// CSV that starts with a line of plain names, as mexlab's own does. Whatever its strings hold,
/// it is nothing else, so this is tried first.
pub fn read_plain(doc: &mut Document) -> Result<Option<Frame>> {
    let mut splitter = Splitter::new(doc.text, 0, b',');
    let (mut header, mut first) = (Vec::new(), Vec::new());
    splitter.next_line(&mut header);
    if header.len() < 2 || !header.iter().all(|&cell| names::is_identifier(doc.str(cell))) || has_values(doc, &header) {
        return Ok(None);
    }
    let Some(start) = splitter.next_line(&mut first) else { return Ok(None) };
    let is_whole = |cell: &Cell| cell.has(Flag::WasQuoted) || !doc.str(*cell).contains(['=', ':', '(', '[', '{', ' ']);
    if first.len() != header.len() || !has_values(doc, &first) || !first.iter().all(is_whole) {
        return Ok(None);
    }
    let keyed_by_numbers = first[0].is_number() && !first[0].has(Flag::WasQuoted);
    let plan = Plan { delimiter: b',', start, header: Some(header), preamble: Vec::new(), keyed_by_numbers };
    follow(doc, &plan)
}

/// `None` unless the text has a header, empty cells or quoted cells: bare values are printed lines.
pub fn read(doc: &mut Document) -> Result<Option<Frame>> {
    let plan = DELIMITERS.into_iter().find_map(|(delimiter, _)| plan(doc, delimiter));
    plan.map_or(Ok(None), |plan| follow(doc, &plan))
}

fn follow(doc: &mut Document, plan: &Plan) -> Result<Option<Frame>> {
    if plan.start == doc.text.len() {
        return Err(no_rows(doc));
    }
    let frame = match plan.header {
        Some(_) if doc.options.layout.is_none_or(|layout| !is_matrix(layout)) => named_columns(doc, plan)?,
        _ => Some(unnamed(doc, plan)?),
    };
    let description = DELIMITERS.iter().find(|(delimiter, _)| *delimiter == plan.delimiter).map_or("", |known| known.1);
    Ok(frame.map(|frame| Frame { layout: format!("{description} values, {}", frame.layout), ..frame }))
}

fn no_rows(doc: &Document) -> Error {
    doc.error("the table has a header but no rows")
}

fn is_matrix(layout: Layout) -> bool {
    !matches!(layout, Layout::Rows | Layout::Losing | Layout::Winning)
}

struct Plan {
    delimiter: u8,
    /// Where the first line of data starts.
    start: usize,
    header: Option<Vec<Cell>>,
    /// Where the other lines before the data start.
    preamble: Vec<usize>,
    /// Whether rows start with a number, so that a line which starts with a word is no row.
    keyed_by_numbers: bool,
}

fn plan(doc: &Document, delimiter: u8) -> Option<Plan> {
    let mut splitter = Splitter::new(doc.text, 0, delimiter);
    let (mut sample, mut cells) = (Vec::new(), Vec::new());
    while let Some(start) = splitter.next_line(&mut cells).filter(|_| sample.len() < SAMPLE) {
        sample.push((start, std::mem::take(&mut cells)));
    }
    let is_data =
        |(start, line): &(usize, Vec<Cell>)| !is_comment(doc, *start) && filled(line) > 1 && has_values(doc, line);
    let mut widths: Vec<usize> = sample.iter().filter(|line| is_data(line)).map(|(_, line)| line.len()).collect();
    widths.sort_unstable();
    let Some(&width) = widths.get(widths.len() / 2) else { return header_only(doc, &sample, delimiter) };
    let first =
        sample.iter().position(|line| is_data(line) && line.1.len() + 1 >= width && !is_title(&line.1, width))?;
    let body: Vec<&Vec<Cell>> = sample[first..].iter().filter(|line| is_data(line)).map(|(_, line)| line).collect();
    let used = body.iter().map(|line| filled(line)).max()?;

    let is_header = |(start, line): &&(usize, Vec<Cell>)| {
        let fits = filled(line) + 1 >= used && filled(line) <= width && line.len() + 1 >= width && line.len() > 1;
        fits && (!is_comment(doc, *start) || filled(line) == used) && !has_values(doc, line)
    };
    // A title may stand above the names, and their units below.
    let likeness = |(_, line): &&(usize, Vec<Cell>)| {
        let count = |test: fn(&str) -> bool| line.iter().filter(|&&cell| test(doc.str(cell))).count();
        (count(|name| name.starts_with(char::is_alphabetic)) + 2 * count(names::is_result).min(1), filled(line))
    };
    let header = sample[..first].iter().filter(is_header).max_by_key(likeness);
    let keyed_by_numbers = body[0].iter().position(|cell| cell.kind != Kind::Empty).filter(|&i| body[0][i].is_number());
    // Values right under the header are a row, however damaged.
    let is_row = |(start, line): &&(usize, Vec<Cell>)| {
        let is_outcome = |cell: &Cell| matches!(cell.kind, Kind::Phrase | Kind::Letters);
        let has_outcome = line.iter().zip(body[0]).any(|(own, below)| is_outcome(own) && own.kind == below.kind);
        header.is_some_and(|header| header.0 < *start)
            && !is_comment(doc, *start)
            && (has_values(doc, line) || has_outcome)
    };
    let first = first - sample[..first].iter().rev().take_while(is_row).count();
    let cells = || body.iter().flat_map(|line| line.iter());
    // `n=1` and the `[1` of `[1, 2] win` show that the delimiter is only punctuation.
    let broken = |cell: &&Cell| {
        let text = doc.str(**cell);
        let printed = text.contains(['=', ':', '(', ')', '[', ']', '{', '}', ';', '|', '\t']);
        cell.kind == Kind::Word && !cell.has(Flag::WasQuoted) && printed && text.contains(char::is_numeric)
    };
    let first_cells = body.iter().flat_map(|line| line.iter().take(2));
    let regular = 2 * body.iter().filter(|line| line.len() == width).count() > body.len();
    let plain = if header.is_some() {
        2 * first_cells.filter(broken).count() < body.len()
    } else {
        let gap =
            |line: &&Vec<Cell>| line.iter().rev().skip_while(|c| c.kind == Kind::Empty).any(|c| c.kind == Kind::Empty);
        let worded = cells().filter(|cell| matches!(cell.kind, Kind::Word | Kind::Tuple) && !cell.has(Flag::WasQuoted));
        let special = body.iter().any(gap)
            || cells().any(|cell| cell.has(Flag::WasQuoted))
            || delimiter == b';' && cells().any(|cell| doc.str(*cell).contains(','));
        special
            && body.len() > 1
            && worded.filter(|cell| doc.str(**cell).contains(char::is_numeric)).count() < body.len() / 2
    };
    if !(plain && regular && 2 * body.len() >= sample.len() - first) {
        return None;
    }
    let preamble = sample[..first].iter().map(|line| line.0).filter(|&at| header.is_none_or(|line| line.0 != at));
    Some(Plan {
        delimiter,
        start: sample[first].0,
        header: header.map(|line| line.1.clone()),
        preamble: preamble.collect(),
        keyed_by_numbers: keyed_by_numbers == Some(0),
    })
}

/// A header with no rows below it.
fn header_only(doc: &Document, sample: &[(usize, Vec<Cell>)], delimiter: u8) -> Option<Plan> {
    let [(_, line)] = sample else { return None };
    let names = line.len() > 1 && line.iter().all(|&cell| cell.is_wordy()) && line.iter().any(|cell| !cell.is_entry());
    (names && line.iter().all(|&cell| !doc.str(cell).contains(char::is_numeric))).then(|| Plan {
        delimiter,
        start: doc.text.len(),
        header: Some(line.clone()),
        preamble: Vec::new(),
        keyed_by_numbers: false,
    })
}

fn is_comment(doc: &Document, line_start: usize) -> bool {
    let line = doc.text[line_start..].trim_start_matches(' ');
    let is_error =
        ["#N/A", "#DIV/0", "#REF!", "#VALUE!", "#NUM!", "#NAME?"].iter().any(|error| line.starts_with(error));
    !is_error && line.starts_with(['#', '/']) && shape::comment_marker(line, Habits::default()) > 0
}

/// `Take 1, 3 or 4, 2024` has numbers in it, but is prose.
fn is_title(line: &[Cell], width: usize) -> bool {
    let first = line[0];
    first.kind == Kind::Word && first.len() > 8 && !first.has(Flag::WasQuoted) && filled(line) != width
}

fn has_values(doc: &Document, line: &[Cell]) -> bool {
    let literal = |cell: &Cell| cell.kind == Kind::Bool && !doc.str(*cell).eq_ignore_ascii_case("no");
    line.iter().any(|cell| cell.is_number() || cell.kind == Kind::Tuple || literal(cell))
}

/// The lines under a header, straight into columns. `None` if they turn out to be in blocks.
fn named_columns(doc: &mut Document, plan: &Plan) -> Result<Option<Frame>> {
    let header = plan.header.as_deref().unwrap_or_default();
    let mut splitter = Splitter::new(doc.text, plan.start, plan.delimiter);
    let (mut columns, mut line) = (Vec::<Vec<Cell>>::new(), Vec::new());
    let (mut remarks, mut odd) = (plan.preamble.clone(), Vec::new());
    let keyed_by_numbers = plan.keyed_by_numbers;
    while let Some(start) = splitter.next_line(&mut line) {
        if columns.is_empty() {
            let width = line.iter().rposition(|cell| cell.kind != Kind::Empty).map_or(0, |last| last + 1);
            columns = vec![Vec::new(); width.max(header.len())];
        }
        if line[0].kind == Kind::Ellipsis && !line[0].has(Flag::WasQuoted) {
            odd.push((start, line.clone()));
            continue;
        }
        let worded = !line[0].is_number() && line[0].kind != Kind::Empty;
        let repeats_header = worded && line.iter().zip(header).all(|(&a, &b)| doc.str(a) == doc.str(b));
        let surplus = line.iter().skip(columns.len()).any(|cell| cell.kind != Kind::Empty);
        if worded && (repeats_header || is_comment(doc, start) && !has_values(doc, &line[1..])) {
            remarks.push(start);
        } else if surplus
            || (filled(&line) < 2 && !has_empty_string(&line))
            || (worded && keyed_by_numbers && !doc.str(line[0]).starts_with('\'') && line[0].kind != Kind::Tuple)
        {
            odd.push((start, line.clone()));
        } else if let Some((at, line)) = odd.first() {
            return interrupted(doc, *at, line, columns.len());
        } else {
            let end = line[line.len() - 1].end();
            line.resize(columns.len(), Cell::new(end, end, Kind::Empty));
            columns.iter_mut().zip(&line).for_each(|(column, &cell)| column.push(cell));
        }
    }
    if let Some((at, line)) = odd.iter().find(|(_, line)| line[0].is_number() && filled(line) > 1).or(odd.get(8)) {
        return interrupted(doc, *at, line, columns.len());
    }
    if columns.first().is_none_or(Vec::is_empty) {
        return Err(no_rows(doc));
    }
    remarks.into_iter().chain(odd.into_iter().map(|(at, _)| at)).for_each(|at| doc.skip_line(at));
    let (header, columns) = stack_side_by_side(doc, header, columns);
    Ok(Some(Frame::new("with a header", fields(doc, header, columns))))
}

/// Under the header `n sg n sg`, the table goes on in the next two columns.
fn stack_side_by_side<'h>(
    doc: &Document,
    header: &'h [Cell],
    mut columns: Vec<Vec<Cell>>,
) -> (&'h [Cell], Vec<Vec<Cell>>) {
    let repeats = |&width: &usize| {
        header.len().is_multiple_of(width)
            && header.iter().zip(&header[width..]).all(|(&a, &b)| doc.str(a) == doc.str(b))
    };
    let width = (2..=header.len().min(16) / 2).find(repeats).filter(|_| columns.len() == header.len());
    let Some(width) = width else { return (header, columns) };
    for part in columns.split_off(width).chunks(width) {
        for row in (0..part[0].len()).filter(|&row| part.iter().any(|cells| cells[row].kind != Kind::Empty)) {
            columns.iter_mut().zip(part).for_each(|(column, cells)| column.push(cells[row]));
        }
    }
    (&header[..width], columns)
}

/// `"",0`, where quotation marks are chosen rather than put around every cell.
fn has_empty_string(line: &[Cell]) -> bool {
    line[0].has(Flag::WasQuoted) && line.iter().any(|cell| cell.kind != Kind::Empty && !cell.has(Flag::WasQuoted))
}

fn interrupted(doc: &Document, at: usize, line: &[Cell], width: usize) -> Result<Option<Frame>> {
    let message = match line[0].kind {
        Kind::Ellipsis => return Err(doc.elided(at)),
        Kind::Word if filled(line) == 1 => return Ok(None),
        _ if filled(line) > width => {
            format!("this line has {}, but the header has {width}", counted(filled(line), "cell"))
        }
        _ if filled(line) < 2 => "a cell is empty; fill it in or remove the row".to_owned(),
        _ => "this row does not start with a number, as the others do".to_owned(),
    };
    Err(doc.error_at(at, message))
}

fn fields(doc: &Document, header: &[Cell], mut columns: Vec<Vec<Cell>>) -> Vec<Field> {
    // Only a writer that leaves names and numbers bare means anything by its quotation marks.
    let is_bare = |cell: &Cell| !cell.has(Flag::WasQuoted);
    let bare_values = columns.iter().any(|cells| is_bare(&cells[0]) && cells[0].kind != Kind::Empty);
    let selective = bare_values && is_bare(&header[0]);
    for cells in columns.iter_mut().filter(|cells| selective && !cells.iter().any(is_bare)) {
        let is_text = |cell: &&mut Cell| match cell.kind {
            Kind::Tuple => !doc.str(**cell).starts_with(['(', '[']),
            Kind::Int => !number::is_grouped(doc.str(**cell).trim_start_matches('-'), ','),
            _ => true,
        };
        cells.iter_mut().filter(is_text).for_each(|cell| cell.kind = Kind::Word);
    }
    let marked = |cell: &Cell| selective && !is_bare(cell) && names::is_identifier(doc.str(*cell));
    let results = header
        .iter()
        .position(marked)
        .map(|first| first..first + header[first..].iter().take_while(|c| marked(c)).count());
    // R leaves the column of row names out of the header.
    let unheaded = columns.len() - header.len();
    let field = |(i, cells): (usize, Vec<Cell>)| {
        let name = i.checked_sub(unheaded).map(|i| doc.str(header[i]).trim_start_matches(['#', '/', ' ']));
        let name = name.filter(|name| !name.is_empty()).or((i == 0).then_some(names::ROW_NUMBER));
        let role = results.as_ref().map(|results| match i {
            _ if i < results.start => Role::Input,
            _ if i < results.end => Role::Result,
            _ => Role::Derived,
        });
        Field { role, ..Field::read(cells).named(name.map(|name| name.replace("\"\"", "\""))) }
    };
    let is_used = |(_, cells): &(usize, Vec<Cell>)| cells.iter().any(|cell| cell.kind != Kind::Empty);
    columns.into_iter().enumerate().filter(is_used).map(field).collect()
}

/// Lines with no names above them: a grid, a transposed table, or records.
fn unnamed(doc: &mut Document, plan: &Plan) -> Result<Frame> {
    plan.preamble.iter().for_each(|&at| doc.skip_line(at));
    let mut splitter = Splitter::new(doc.text, plan.start, plan.delimiter);
    let (mut cells, mut line, mut spans) = (Vec::new(), Vec::new(), Vec::<Range<usize>>::new());
    let mut remark = None;
    while let Some(start) = splitter.next_line(&mut line) {
        line.truncate(line.iter().rposition(|cell| cell.kind != Kind::Empty).map_or(0, |last| last + 1));
        if let Some(gap) = line.iter().find(|cell| cell.kind == Kind::Ellipsis) {
            return Err(doc.elided(gap.start()));
        }
        if is_comment(doc, start) || (filled(&line) == 1 && line[line.len() - 1].kind == Kind::Word) {
            doc.skip_line(start);
            remark = remark.or(Some(start));
        } else if let Some(at) = remark {
            return Err(doc.error_at(at, "this line interrupts the table; remove it, or give one table at a time"));
        } else {
            spans.push(cells.len()..cells.len() + line.len());
            cells.append(&mut line);
        }
    }
    if spans.is_empty() {
        return Err(no_rows(doc));
    }
    // A sheet's table need not start in its first column.
    let indent = |span: &Range<usize>| cells[span.clone()].iter().take_while(|cell| cell.kind == Kind::Empty).count();
    let margin = spans.iter().map(indent).min().unwrap_or(0);
    spans.iter().for_each(|span| cells[span.start + margin].set(Flag::StartsLine, true));
    let lines: Vec<Line> = spans.into_iter().map(|span| &cells[span.start + margin..span.end]).collect();
    if matrix::holds_records(doc, &lines, None) {
        let frame = records::read(doc, &lines, None)?;
        return Ok(Frame { evidence: Evidence::None, ..frame });
    }
    matrix::read(doc, &lines, None, Origin::Delimited)
}
