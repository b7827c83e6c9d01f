//! Lists of positions that share a result, such as the losing positions up to a bound.

use mexlab_model::column::WIN;
use mexlab_model::{ColumnData, Result, Role};
use rustc_hash::FxHashSet;

use super::line::{Row, increases};
use super::records;
use crate::read::Layout;
use crate::read::columns::{keys, names};
use crate::read::context::Bound;
use crate::read::document::Document;
use crate::read::frame::{Content, Evidence, Field, Frame};
use crate::read::text::words::{self, Outcome};

/// The outcome of the listed positions, if a flag or the text says that only those are listed.
pub fn outcome(doc: &Document) -> Option<Outcome> {
    match doc.options.layout {
        Some(Layout::Losing) => Some(Outcome::Lose),
        Some(Layout::Winning) => Some(Outcome::Win),
        Some(_) => None,
        None => doc.context.listed_outcome(),
    }
}

/// Reads records again as listed positions, if they were announced as such and show no result.
pub fn reconsider(doc: &mut Document, mut frame: Frame) -> Result<Frame> {
    let forced = matches!(doc.options.layout, Some(Layout::Losing | Layout::Winning));
    let has_result =
        |field: &Field| field.role == Some(Role::Result) || field.name.as_deref().is_some_and(names::is_result);
    let plain = !frame.fields.iter().any(has_result) && !matches!(frame.evidence, Evidence::Pointer(_));
    let Some(outcome) = outcome(doc).filter(|_| (plain || forced) && !frame.layout.contains(LAYOUT)) else {
        return Ok(frame);
    };
    // Rows that were filtered may still show the result that they share.
    let is_shared = |field: &Field| match &field.content {
        Content::Read(cells) => records::is_constant(doc, cells),
        Content::Typed(data) => keys::is_constant(data),
        Content::Flawed(_) => true,
    };
    while forced && frame.fields.len() > 1 && frame.len() > 1 && frame.fields.last().is_some_and(is_shared) {
        frame.fields.pop();
    }
    // What was not in the text is an index that was only counted.
    let is_text = frame.fields.iter().any(|field| !field.read_cells().is_empty());
    let is_listed = |field: &&Field| {
        field.name.as_deref() != Some(names::ROW_NUMBER) && (!is_text || !field.read_cells().is_empty())
    };
    let numbers = |field: &Field| match &field.content {
        Content::Read(cells) => doc.ints(cells),
        Content::Typed(ColumnData::Int(numbers)) => Some(numbers.clone()),
        _ => None,
    };
    let Some(columns) = frame.fields.iter().filter(is_listed).map(numbers).collect::<Option<Vec<_>>>() else {
        return if forced { Err(doc.error("listed positions must be integers")) } else { Ok(frame) };
    };
    // A title may speak of winning above a full table, whose inputs run through a loop.
    let data: Vec<ColumnData> = columns.iter().cloned().map(ColumnData::Int).collect();
    let inputs: Vec<&ColumnData> = data.iter().take(data.len().saturating_sub(1)).collect();
    let full = keys::shortest(&data.iter().collect::<Vec<_>>()) <= inputs.len() && keys::is_loop(&inputs);
    if columns.is_empty() || (full && !forced) {
        return Ok(frame);
    }
    let at = frame.fields.iter().find_map(|field| field.read_cells().first()).map_or(0, |cell| cell.start());
    let mut whole = read(doc, &columns, outcome, at)?;
    for (field, old) in whole.fields.iter_mut().zip(frame.fields.iter().filter(is_listed)) {
        field.name = field.name.take().or(old.name.clone().filter(|_| old.role != Some(Role::Result)));
    }
    Ok(whole)
}

const LAYOUT: &str = "a list of the positions with one outcome";

/// Every position within the stated bounds: the listed ones have `outcome`, the others its opposite.
pub fn read(doc: &mut Document, columns: &[Vec<i64>], outcome: Outcome, at: usize) -> Result<Frame> {
    let listed: FxHashSet<Vec<i64>> =
        (0..columns[0].len()).map(|row| columns.iter().map(|c| c[row]).collect()).collect();
    let bounds = bounds(doc, columns, outcome, at)?;
    // A list of pairs in order may stand for their mirror images too, so those are left out.
    let ordered = columns.len() > 1 && listed.iter().all(|position| position.is_sorted());
    let order = bounds[0].order.or(ordered.then_some(0));
    let (least, most) = (|b: &Bound| b.low.unwrap_or(0), |b: &Bound| b.high);
    let size = |bound: &Bound| most(bound).abs_diff(least(bound)).saturating_add(1);
    let rows = bounds.iter().map(size).fold(1, u64::saturating_mul);
    doc.filled_rows = doc.filled_rows.saturating_add(rows);
    if doc.filled_rows > doc.limits.input_bytes / 64 {
        let message = "the range of the listed positions is too wide to fill in; narrow it, or raise --max-input";
        return Err(mexlab_model::Error::limit(doc.error_at(at, message).message()));
    }
    doc.claim_cells(rows.saturating_mul(columns.len() as u64))?;
    let (mut inputs, mut wins) = (vec![Vec::new(); columns.len()], Vec::new());
    let mut position: Vec<i64> = bounds.iter().map(least).collect();
    loop {
        if order.is_none_or(|gap| position.is_sorted_by(|a, b| a.saturating_add(gap) <= *b)) {
            inputs.iter_mut().zip(&position).for_each(|(input, &part)| input.push(part));
            wins.push(listed.contains(&position) == (outcome == Outcome::Win));
        }
        let Some(turning) = (0..position.len()).rfind(|&i| position[i] < most(&bounds[i])) else { break };
        position[turning] += 1;
        (turning + 1..position.len()).for_each(|i| position[i] = least(&bounds[i]));
    }
    let ranges: Vec<String> = bounds.iter().map(|bound| format!("{} to {}", least(bound), most(bound))).collect();
    let (these, others) = if outcome == Outcome::Win { ("win", "lose") } else { ("lose", "win") };
    let sorted = if order.is_some() { ", with parts in ascending order," } else { "" };
    doc.note(format!(
        "the listed positions {these}; took all others from {}{sorted} to {others}",
        ranges.join(" and ")
    ));
    let input = |(numbers, bound): (Vec<i64>, Bound)| Field::index(numbers).named(bound.names.first());
    let mut fields: Vec<Field> = inputs.into_iter().zip(bounds).map(input).collect();
    fields.push(win_field(wins));
    Ok(Frame::new(LAYOUT, fields))
}

fn win_field(wins: Vec<bool>) -> Field {
    Field { name: Some(WIN.to_owned()), role: Some(Role::Result), content: Content::Typed(ColumnData::Bool(wins)) }
}

/// A bound for each column, with its lower end filled in.
fn bounds(doc: &Document, columns: &[Vec<i64>], outcome: Outcome, at: usize) -> Result<Vec<Bound>> {
    let mut stated = Vec::new();
    for bound in doc.context.bounds() {
        let each = bound.names.iter().map(|name| Bound { names: vec![name.clone()], ..bound.clone() });
        stated.extend(each.chain(bound.names.is_empty().then(|| bound.clone())));
    }
    let smallest = columns.iter().flatten().copied().min().unwrap_or(0);
    let mut found = Vec::new();
    for column in columns {
        let (low, high) = (column.iter().copied().min().unwrap_or(0), column.iter().copied().max().unwrap_or(0));
        let holds = |bound: &Bound| bound.low.is_none_or(|least| least <= low) && high <= bound.high;
        let own = stated.iter().position(holds).filter(|_| stated.len() + found.len() >= columns.len());
        let shared = stated.iter().find(|bound| holds(bound) && bound.names.is_empty()).cloned();
        let mut bound = match own.filter(|_| shared.is_none() || stated.len() > 1).map(|i| stated.remove(i)).or(shared)
        {
            Some(bound) => bound,
            None if doc.options.layout.is_some() => Bound { high, ..Bound::default() },
            None => return Err(unbounded(doc, outcome, at)),
        };
        if doc.cut_off {
            bound.high = high;
        }
        // Whether 0 was searched is unknown unless it is listed.
        bound.low = doc.options.first_index.or(bound.low).or(Some(smallest.min(1))).map(|least| least.min(low));
        found.push(bound);
    }
    Ok(found)
}

fn unbounded(doc: &Document, outcome: Outcome, at: usize) -> mexlab_model::Error {
    let which = if outcome == Outcome::Win { "winning" } else { "losing" };
    doc.error_at(
        at,
        format!(
            "only the {which} positions are listed, and no range that was searched and holds them all is given, so the \
             other positions are unknown; add a line such as '0 <= n <= 100', or say --layout {which} to take all \
             others up to the largest for the opposite, or --layout sequence for a sequence of terms"
        ),
    )
}

/// Rows that each list the positions with one result: `lose: 0 2 7` or `sg=1: 2 5 11`.
/// `None` if the rows are something else.
pub fn grouped(doc: &mut Document, rows: &[Row]) -> Result<Option<Frame>> {
    let Some(runs) = rows.iter().map(|row| doc.ints(row.run)).collect::<Option<Vec<_>>>() else { return Ok(None) };
    if rows.len() < 2 || !runs.iter().all(|run| increases(run) && !run.is_empty()) {
        return Ok(None);
    }
    let counts: Vec<usize> = runs.iter().map(Vec::len).collect();
    let distinct = runs.iter().flatten().collect::<FxHashSet<_>>().len() == counts.iter().sum::<usize>();
    let positions = || Field::read(rows.iter().flat_map(|row| row.run).copied().collect()).with_role(Role::Input);
    let layout = "lists of the positions with each result";
    let said = |row: &Row| match doc.span(row.label) {
        "P" | "L" => Some(Outcome::Lose),
        "N" | "W" => Some(Outcome::Win),
        label => words::outcome(label).filter(|&outcome| outcome != Outcome::Draw),
    };
    let outcomes = rows.iter().map(said).collect::<Option<Vec<_>>>();
    if let Some(outcomes) = outcomes.as_ref().filter(|said| said.iter().any(|&outcome| outcome != said[0])) {
        if rows.iter().any(|row| row.is_numbered()) {
            return Err(
                doc.error_at(rows[0].start(), "give the winning or the losing positions of each case, not both")
            );
        }
        let wins = win_field(outcomes.iter().map(|&outcome| outcome == Outcome::Win).collect());
        return Ok(Some(Frame::new(layout, vec![positions(), wins.repeated(&counts)])));
    }
    if !rows.iter().all(|row| row.is_numbered()) {
        return Ok(None);
    }
    let mut labels = records::parameters(doc, &rows.iter().map(|row| row.label).collect::<Vec<_>>())?;
    let by_result = labels.len() == 1 && labels[0].name.as_deref().is_some_and(names::is_result);
    if let Some(result) = labels.pop_if(|_| by_result && distinct) {
        return Ok(Some(Frame::new(layout, vec![positions(), result.repeated(&counts).with_role(Role::Result)])));
    }
    let Some(outcome) = outcomes.map(|said| said[0]).or_else(|| outcome(doc)) else { return Ok(None) };
    rows.iter().for_each(|row| doc.context.add(doc.span(row.label)));
    let part = |(run, row): (Vec<i64>, &Row)| read(doc, &[run], outcome, row.start());
    let parts = runs.into_iter().zip(rows).map(part).collect::<Result<_>>()?;
    Ok(Frame::stack(parts, labels.into_iter().map(|label| label.with_role(Role::Input)).collect()).ok())
}
