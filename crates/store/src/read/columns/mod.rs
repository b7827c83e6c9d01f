//! A frame to a table: types, roles, outcomes and names, and a check that no two rows disagree.

pub mod keys;
pub mod names;
mod outcomes;
mod roles;
mod values;

use mexlab_model::{Column, ColumnData, Error, Result, Role, Table, Value, counted, describe_position};
use outcomes::Meanings;

use super::Layout;
use super::document::{Document, excerpt};
use super::frame::{Cells, Frame};
use super::text::number;
use super::text::words::{self, Outcome};

/// A column whose name and role may still be open.
struct Draft {
    name: Option<String>,
    role: Option<Role>,
    data: ColumnData,
    /// Its place among the columns with its role.
    order: usize,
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

pub fn table(doc: &mut Document, frame: Frame) -> Result<Table> {
    let evidence = frame.evidence;
    let last_read = frame.fields.iter().map(|field| field.read_cells()).rfind(|cells| !cells.is_empty());
    let places = Places(last_read.unwrap_or_default().iter().map(|cell| cell.start() as u32).collect());
    doc.check_width(frame.fields.len(), places.0.first().map_or(0, |&at| at as usize))?;
    let mut drafts = typed(doc, frame)?;
    if drafts.first().is_none_or(|draft| draft.data.is_empty()) {
        return Err(doc.error("the table has no rows"));
    }
    let shown = roles::guess(doc, &mut drafts, evidence);
    let options = doc.options;
    let names = final_names(&drafts);
    roles::obey(doc, &mut drafts, &names)?;
    let told = options.layout == Some(Layout::Rows) || !options.inputs.is_empty();
    let has = |role| drafts.iter().any(|draft| draft.role == Some(role));
    if !has(Role::Result) || !has(Role::Input) {
        let message = "the table needs a column for the position and another for its result".to_owned();
        return Err(places.error(doc, 0, message));
    }
    let repeats = repeated_rows(doc, &drafts, &places, shown || told)?;
    if !shown && !told {
        return Err(places.error(doc, 0, no_result(drafts.len())));
    }
    let mut finished = Vec::new();
    for draft in drafts {
        finished.extend(if draft.role == Some(Role::Result) { result(doc, draft, &places)? } else { vec![draft] });
    }
    finished.sort_by_key(|draft| (draft.role.map(|role| role as u8), draft.order));
    let names = final_names(&finished);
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
        return Ok(table);
    }
    doc.note(format!("left out {} that an earlier row repeats", counted(repeats.len(), "row")));
    Ok(table.select(&(0..table.len()).filter(|row| repeats.binary_search(row).is_err()).collect::<Vec<_>>()))
}

fn no_result(columns: usize) -> String {
    let tuples = if columns == 2 { "pairs" } else { "tuples" };
    format!(
        "only {tuples} of numbers are listed, with no result column: they may be the losing (or winning) positions, \
         or inputs with their output, and the range that was searched is not given; say --layout losing, \
         --layout winning or --layout rows"
    )
}

/// Leaves out a column of times or notes that follows a position and its result.
fn typed(doc: &mut Document, frame: Frame) -> Result<Vec<Draft>> {
    let mut drafts = Vec::<Draft>::new();
    for (order, field) in frame.fields.into_iter().enumerate() {
        let data = match field.cells {
            Cells::Typed(data) => Ok(data),
            Cells::Read(cells) => values::column(doc, &cells, field.role),
        };
        let unreadable = match data {
            Ok(data) => {
                drafts.push(Draft { name: field.name, role: field.role, data, order });
                continue;
            }
            Err(unreadable) => unreadable,
        };
        let before: Vec<&ColumnData> = drafts.iter().map(|draft| &draft.data).collect();
        let needed = field.role.is_some() || field.name.as_deref().is_some_and(names::is_result);
        if needed || !unreadable.throughout || before.len() < 2 || keys::shortest(&before) == before.len() {
            return Err(unreadable.error);
        }
        let name = field.name.unwrap_or_else(|| (order + 1).to_string());
        let cause = unreadable.error.message().lines().next().unwrap_or_default();
        doc.note(format!("left out column {} ({cause})", excerpt(&name, 40)));
    }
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

/// A result as integers, or as a boolean `win` and perhaps a `draw`.
fn result(doc: &mut Document, mut draft: Draft, places: &Places) -> Result<Vec<Draft>> {
    let name = draft.name.clone();
    let name = name.as_deref();
    let asked = name.and_then(words::stated_outcome);
    let generic = name.is_none_or(names::is_generic_result);
    let is_text = draft.data.get(0).as_str().is_some();
    let answers =
        outcomes::distinct(&draft.data).filter(|cells| cells.iter().all(|c| matches!(c.to_i64(), Some(0 | 1))));
    let meanings = match (outcomes::meanings(doc, &draft.data), answers) {
        (Some(meanings), _) if is_text || generic => meanings,
        (_, Some(cells)) if asked.is_some() || (generic && matches!(draft.data, ColumnData::Bool(_))) => {
            let meaning = |cell: Value| (cell.clone(), if cell.is_true() { Outcome::Win } else { Outcome::Lose });
            Meanings { cells: cells.into_iter().map(meaning).collect(), are_answers: true }
        }
        _ => {
            if is_text {
                draft.data = numbers_in_text(doc, &draft.data, places)?;
            }
            if name.is_some_and(|name| name.eq_ignore_ascii_case("win")) {
                doc.note("the column win is not true or false, so it is named win_value");
                draft.name = Some("win_value".to_owned());
            }
            return Ok(vec![draft]);
        }
    };
    let column = |name: &str, wanted: Outcome| {
        let cells = (0..draft.data.len()).map(|row| meanings.of(&draft.data.get(row)) == Some(wanted));
        Draft { name: Some(name.to_owned()), data: ColumnData::Bool(cells.collect()), ..draft }
    };
    let shown = excerpt(name.unwrap_or_default(), 40);
    if meanings.are_answers {
        return Ok(vec![match asked {
            Some(Outcome::Draw) => column("draw", Outcome::Win),
            Some(Outcome::Lose) => {
                doc.note(format!("win is the opposite of the column '{shown}'"));
                column("win", Outcome::Lose)
            }
            None if !generic => column(name.unwrap_or_default(), Outcome::Win),
            _ => {
                match name {
                    Some("win") => {}
                    Some(_) => doc.note(format!("named the column '{shown}' win")),
                    None => doc.note(format!("took {}", outcomes::describe(&meanings))),
                }
                column("win", Outcome::Win)
            }
        }]);
    }
    // Under "second player", a "win" is that player's.
    let player = name.filter(|_| asked.is_none()).and_then(words::outcome);
    let bare_verbs = meanings.cells.iter().all(|(cell, _)| {
        cell.as_str()
            .is_some_and(|text| !text.contains(' ') && (text.len() == 1 || words::stated_outcome(text).is_some()))
    });
    if player == Some(Outcome::Lose) && bare_verbs {
        doc.note(format!("win is the opposite of the column '{shown}'"));
        return Ok(vec![column("win", Outcome::Lose)]);
    }
    doc.note(format!("took {} of the player to move", outcomes::describe(&meanings)));
    let draws = meanings.cells.iter().any(|&(_, outcome)| outcome == Outcome::Draw);
    Ok([column("win", Outcome::Win)].into_iter().chain(draws.then(|| column("draw", Outcome::Draw))).collect())
}

/// Huge integers are often stored as text. Anything else in a result is refused.
fn numbers_in_text(doc: &Document, data: &ColumnData, places: &Places) -> Result<ColumnData> {
    let text = |row: usize| data.get(row).as_str().unwrap_or_default().trim().to_owned();
    let rows = || 0..data.len();
    let bits =
        rows().all(|row| number::is_binary(&text(row))) && rows().any(|row| number::has_leading_zero(&text(row)));
    if let Some(numbers) = rows().map(|row| number::parse(&text(row)).map(Value::Int)).collect::<Option<Vec<_>>>() {
        return if bits { Err(places.error(doc, 0, BITS.to_owned())) } else { Ok(numbers.into()) };
    }
    let understood = |row: &usize| {
        let text = text(*row);
        number::parse(&text).is_some()
            || (words::outcome(&text).is_some() && words::is_plain(&text))
            || words::truth(&text).is_some()
            || ["W", "L", "N", "P"].contains(&&*text)
    };
    let row = rows().find(|row| !understood(row)).unwrap_or(0);
    let message = match outcomes::distinct(data).as_deref() {
        _ if text(row).is_empty() => "a result is missing; fill it in or remove the row".to_owned(),
        Some([a, b]) => format!(
            "the results are {a} and {b}, and nothing says which is a win; add a line above the table such as '{} = win'",
            excerpt(a.as_str().unwrap_or_default(), 40)
        ),
        _ => format!(
            "the result '{}' is neither an integer nor one of the column's words for a win or a loss; \
             correct it, or name the result with --target",
            excerpt(&text(row), 40)
        ),
    };
    Err(places.error(doc, row, message))
}

const BITS: &str = "the results are strings of 0 and 1, which may be binary numbers or one value in each character; \
                    print integers in decimal, with spaces between them";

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
            (None, Some(Role::Result), _) => vec!["value"],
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
