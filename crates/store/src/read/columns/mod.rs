//! A frame to a table: types, roles, outcomes and names, and a check that no two rows disagree.

mod flags;
pub mod keys;
pub mod names;
mod outcomes;
mod partisan;
mod results;
mod roles;
mod spare;
mod values;

use mexlab_model::column::{VALUE, WIN};
use mexlab_model::{Column, ColumnData, Error, Result, Role, Table, Value, counted, describe_position};
use spare::{Spare, Unreadable};

use super::Layout;
use super::document::{Document, excerpt};
use super::frame::{Content, Field, Frame};
use super::text::number;

/// Fewer rows can share their result by chance.
const FEWEST_FILTERED: usize = 4;

/// A column whose name and role may still be open.
struct Draft {
    name: Option<String>,
    role: Option<Role>,
    data: ColumnData,
    /// Its place in the source, and among the columns with its role.
    place: usize,
    order: usize,
    is_target: bool,
}

/// Where each row stands in the text. Empty if the rows were not read from one.
struct Places(Vec<u32>);

impl Places {
    fn describe(&self, doc: &Document, row: usize) -> String {
        self.0.get(row).map_or(format!("row {}", row + 1), |&at| format!("line {}", doc.line_number(at as usize)))
    }

    fn error(&self, doc: &Document, row: usize, message: String) -> Error {
        match self.0.get(row) {
            Some(&at) => doc.error_at(at as usize, message),
            None => Error::input(format!("{}, row {}: {message}", doc.name, row + 1)),
        }
    }
}

/// The table, and the name in it of the column that `--target` chose.
pub fn table(doc: &mut Document, mut frame: Frame) -> Result<(Table, Option<String>)> {
    let evidence = frame.evidence;
    let last_read = frame.fields.iter().map(|field| field.read_cells()).rfind(|cells| !cells.is_empty());
    let starts = last_read.map(|cells| cells.iter().map(|cell| cell.start() as u32).collect());
    let places = Places(starts.unwrap_or(std::mem::take(&mut frame.starts)));
    doc.check_width(frame.fields.len(), places.0.first().map_or(0, |&at| at as usize))?;
    let is_partisan = partisan::settle(doc, &mut frame.fields);
    let mut drafts = typed(doc, frame, &places)?;
    if drafts.first().is_none_or(|draft| draft.data.is_empty()) {
        return Err(doc.error("the table has no rows"));
    }
    let shown = roles::guess(doc, &mut drafts, evidence);
    let options = doc.options;
    let names = final_names(&drafts);
    flags::obey(doc, &mut drafts, &names)?;
    let told = options.layout == Some(Layout::Rows) || !options.inputs.is_empty();
    let has = |role| drafts.iter().any(|draft| draft.role == Some(role));
    if !has(Role::Result) || !has(Role::Input) {
        let message = "the table needs a column for the position and another for its result".to_owned();
        return Err(places.error(doc, 0, message));
    }
    let repeats = repeated_rows(doc, &drafts, &places, shown || told)?;
    // A table that mexlab wrote opens whatever `--where` chose its rows.
    let is_own = drafts.iter().any(|d| d.name.as_deref() == Some(WIN) && matches!(d.data, ColumnData::Bool(_)));
    match check_unfiltered(doc, &drafts, &places) {
        Err(doubt) if is_own => doc.doubt = Some(doubt),
        checked => checked?,
    }
    if !shown && !told {
        return Err(places.error(doc, 0, no_result(drafts.len())));
    }
    let mut finished = Vec::new();
    for draft in drafts {
        let is_open = draft.role == Some(Role::Result) && !is_partisan;
        finished.extend(if is_open { results::settle(doc, draft, &places)? } else { vec![draft] });
    }
    // A column of winners beside one of losers says the same twice.
    finished.dedup_by(|later, earlier| {
        let repeats = later.name.as_deref() == Some(WIN) && later.name == earlier.name && later.data == earlier.data;
        earlier.is_target |= repeats && later.is_target;
        repeats
    });
    finished.sort_by_key(|draft| (draft.role.map(|role| role as u8), draft.order));
    let names = final_names(&finished);
    let target = finished.iter().position(|draft| draft.is_target).map(|target| names[target].clone());
    let mut table = Table::default();
    for (draft, name) in finished.into_iter().zip(names) {
        if let Some(old) = draft.name.filter(|old| *old != name) {
            doc.note(format!("named the column '{}' {name}", excerpt(&old, 40)));
        }
        if draft.role == Some(Role::Input) && draft.data.get(0).as_str().is_some_and(number::all_digits) {
            doc.note(format!("kept the digits of {name} as strings"));
        }
        table.columns.push(Column { name, role: draft.role.unwrap_or(Role::Derived), data: draft.data });
    }
    if repeats.is_empty() {
        return Ok((table, target));
    }
    doc.note(format!("left out {} that an earlier row repeats", counted(repeats.len(), "row")));
    let kept: Vec<usize> = (0..table.len()).filter(|row| repeats.binary_search(row).is_err()).collect();
    Ok((table.select(&kept), target))
}

/// Refuses rows with gaps between them that all have one result: a law would give it to the missing rows too.
fn check_unfiltered(doc: &Document, drafts: &[Draft], places: &Places) -> Result<()> {
    let of = |role| drafts.iter().filter(move |draft| draft.role == Some(role)).map(|draft| &draft.data);
    let rows = drafts[0].data.len();
    if doc.may_be_filtered || rows < FEWEST_FILTERED || !of(Role::Result).all(keys::is_constant) {
        return Ok(());
    }
    let inputs: Vec<&ColumnData> = of(Role::Input).collect();
    let (Some(ColumnData::Int(last)), order) = (inputs.last(), keys::sorted(&inputs)) else { return Ok(()) };
    let follows = |pair: &[usize]| last[pair[1]].abs_diff(last[pair[0]]) <= 1;
    let is_inner = |pair: &&[usize]| keys::difference(&inputs[..inputs.len() - 1], pair[0], pair[1]).is_none();
    if order.windows(2).filter(is_inner).all(follows) && keys::is_loop(&inputs) {
        return Ok(());
    }
    let result = of(Role::Result).next().map(|data| excerpt(&data.get(0).to_string(), 40)).unwrap_or_default();
    let message = format!(
        "every row has the result {result} and there are gaps between the rows, so the others may have been filtered \
         out; say --layout losing or --layout winning if just those positions are listed, or --layout rows to take \
         the rows as they are"
    );
    Err(places.error(doc, 0, message))
}

fn no_result(columns: usize) -> String {
    let tuples = if columns == 2 { "pairs" } else { "tuples" };
    format!(
        "only {tuples} of numbers are listed, with no result column: they may be the losing (or winning) positions, \
         or inputs with their output, and the range that was searched is not given; say --layout losing, \
         --layout winning or --layout rows"
    )
}

/// The columns that a table can hold.
fn typed(doc: &mut Document, frame: Frame, places: &Places) -> Result<Vec<Draft>> {
    let (mut drafts, mut spares) = (Vec::new(), Vec::new());
    let is_result =
        |field: &Field| field.role == Some(Role::Result) || field.name.as_deref().is_some_and(names::is_result);
    let (rows, width) = (frame.fields.iter().map(Field::len).max().unwrap_or(0), frame.fields.len());
    let ends_in_result = !frame.fields.iter().any(is_result);
    for (place, field) in frame.fields.into_iter().enumerate() {
        let is_result = is_result(&field) || (ends_in_result && place + 1 == width);
        let Field { name, role, content } = field;
        let data = match content {
            Content::Typed(data) => Ok(values::with_fractions(data)),
            Content::Read(cells) if !is_result && values::are_bits(doc, &cells) => Ok(values::texts(doc, &cells)),
            Content::Read(cells) => values::column(doc, &cells, role),
            Content::Flawed(flaw) => {
                let message = format!("{} is {}", excerpt(name.as_deref().unwrap_or("a cell"), 40), flaw.what);
                Err(Unreadable::of(places.error(doc, flaw.row, message), flaw.count, rows))
            }
        };
        match data {
            Ok(data) => drafts.push(Draft { name, role, data, place, order: place, is_target: false }),
            Err(cause) => spares.push(Spare { name, role, place, cause }),
        }
    }
    spare::leave_out(doc, &drafts, spares)?;
    Ok(drafts)
}

/// The rows, in order, that repeat an earlier one. Rows that give one position two results are an error.
fn repeated_rows(doc: &Document, drafts: &[Draft], places: &Places, has_result: bool) -> Result<Vec<usize>> {
    let of = |role| drafts.iter().filter(|d| d.role == Some(role)).map(|d| &d.data).collect::<Vec<&ColumnData>>();
    let (inputs, results) = (of(Role::Input), of(Role::Result));
    let mut repeats = Vec::new();
    for pair in keys::sorted(&inputs).windows(2).filter(|pair| keys::difference(&inputs, pair[0], pair[1]).is_none()) {
        let Some((column, _)) = keys::difference(&results, pair[0], pair[1]) else {
            repeats.push(pair[1]);
            continue;
        };
        let names = final_names(drafts);
        let names: Vec<_> =
            drafts.iter().zip(names).filter(|(d, _)| d.role == Some(Role::Input)).map(|(_, n)| n).collect();
        let position = describe_position(&names, &inputs.iter().map(|data| data.get(pair[0])).collect::<Vec<_>>());
        let [earlier, later] = [pair[0], pair[1]].map(|row| excerpt(&results[column].get(row).to_string(), 40));
        let advice = match has_result {
            true => "correct one, or name the columns of the position with --inputs",
            false => {
                "if the lines are the losing positions or the rows of a grid, say --layout losing or --layout grid"
            }
        };
        let place = places.describe(doc, pair[0]);
        let message =
            format!("{} has the result {later} here but {earlier} in {place}; {advice}", excerpt(&position, 80));
        return Err(places.error(doc, pair[1], message));
    }
    repeats.sort_unstable();
    Ok(repeats)
}

/// Distinct Python identifiers. Inputs with no name take the result's arguments, or else n, m, k.
fn final_names(drafts: &[Draft]) -> Vec<String> {
    let given = drafts.iter().map(|draft| draft.name.as_deref());
    let mut found: Vec<Option<String>> = given.clone().map(|name| name.and_then(names::identifier)).collect();
    let mut taken: rustc_hash::FxHashSet<String> = found.iter().flatten().cloned().collect();
    let mut seen = rustc_hash::FxHashSet::default();
    let arguments = given.flatten().map(names::arguments).find(|found| !found.is_empty());
    let mut suffix = 1;
    for (name, draft) in found.iter_mut().zip(drafts) {
        if name.as_ref().is_some_and(|name| seen.insert(name.clone())) {
            continue;
        }
        let usual: Vec<&str> = match (name.as_deref(), draft.role, draft.data.get(0)) {
            (Some(repeated), ..) => vec![repeated],
            (None, Some(Role::Input), Value::Str(_)) => vec!["s", "t"],
            (None, Some(Role::Input), Value::Tuple(_)) => vec!["piles"],
            (None, Some(Role::Input), _) => arguments.iter().flatten().copied().chain(["n", "m", "k", "l"]).collect(),
            (None, Some(Role::Result), _) => vec![VALUE],
            (None, ..) => vec!["extra"],
        };
        let mut fresh = usual.iter().find(|name| !taken.contains(**name)).unwrap_or(&usual[0]).to_string();
        while taken.contains(&fresh) {
            suffix += 1;
            fresh = format!("{}{suffix}", usual[0]);
        }
        taken.insert(fresh.clone());
        *name = Some(fresh);
    }
    found.into_iter().flatten().collect()
}
