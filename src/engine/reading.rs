//! From the bytes of a table to a subject, with what the reader cannot settle without laws or rules.

use std::collections::HashMap;
use std::sync::Arc;

use mexlab_model::{Budget, Error, Limits, Result, Table, Value, describe_position};
use mexlab_store::{Layout, ReadOptions, Reading};
use mexlab_tablegen::Settings;

use super::discover::{Request, discover};
use super::{Effort, Playable, Script, Subject, View};

/// The `--time` for mining each reading of a text that has two. The clock allows several times as much,
/// so that a busy machine makes the same choice.
const TRIAL_SECONDS: f64 = 1.5;
const TRIAL_BACKSTOP: f64 = 4.0;

/// The first rows show a law that is found in so short a time.
const TRIAL_ROWS: usize = 10_000;

/// The work for holding a table that has no checksum against its rules: about a second.
const AUDIT_WORK: u64 = 1_000_000_000;

/// Reads a table. Lines that may be a grid or one wrapped sequence are read in the way that has the shorter law.
pub fn read(name: &str, bytes: &[u8], options: &ReadOptions, limits: &Limits) -> Result<Reading> {
    let mut usual = mexlab_store::read(name, bytes, options, limits)?;
    let Some(layout) = usual.alternative else { return Ok(usual) };
    let options = ReadOptions { layout: Some(layout), ..options.clone() };
    let Ok(mut other) = mexlab_store::read(name, bytes, &options, limits) else { return Ok(usual) };
    let length = |reading: &Reading| law_length(&reading.table, limits);
    // A sequence with a law is also a grid with a law, so the search for the sequence's comes first.
    let (sequence, grid) = if layout == Layout::Sequence { (&other, &usual) } else { (&usual, &other) };
    let as_sequence = length(sequence);
    let as_grid = (as_sequence.is_some() || layout == Layout::Grid).then(|| length(grid)).flatten();
    let chosen = match (as_sequence, as_grid) {
        (None, None) => {
            usual.notes.extend((layout == Layout::Sequence).then(|| overridable("a grid", "sequence")));
            return Ok(usual);
        }
        (Some(sequence), Some(grid)) if grid < sequence => Layout::Grid,
        (None, Some(_)) => Layout::Grid,
        (Some(_), _) if is_symmetric(&grid.table) => {
            return Err(Error::input(format!(
                "{name}: the lines make a symmetric grid, and they also have a law as one sequence; \
                 say --layout grid or --layout sequence"
            )));
        }
        (Some(_), _) => Layout::Sequence,
    };
    let reading = if chosen == layout { &mut other } else { &mut usual };
    let (what, flag) = if chosen == Layout::Grid { ("a grid", "sequence") } else { ("one sequence", "grid") };
    if chosen == layout || chosen == Layout::Grid {
        reading.notes.push(overridable(&format!("{what}, which has the plainer law"), flag));
    }
    Ok(std::mem::take(reading))
}

fn overridable(what: &str, layout: &str) -> String {
    format!("took the lines for {what} (--layout {layout} overrides that)")
}

/// The length of the text of the first result's law, if a short search finds one.
fn law_length(table: &Table, limits: &Limits) -> Option<usize> {
    let first_rows = table.select(&(0..table.len().min(TRIAL_ROWS)).collect::<Vec<_>>());
    let subject = Subject::of_table(first_rows, None, View::default(), limits.clone());
    let effort = Effort { seconds: TRIAL_SECONDS, ..Effort::of(TRIAL_SECONDS * TRIAL_BACKSTOP) };
    let request = Request { target: Some(&table.results().next()?.name), ..Request::default() };
    let discovery = discover(&subject, request, effort).ok()?;
    Some(discovery.entries.first()?.law()?.summary().chars().count())
}

/// Whether swapping the last two inputs always gives a row with the same result.
fn is_symmetric(grid: &Table) -> bool {
    let result = |row: usize| grid.results().next().map(|column| column.data.get(row));
    let results: HashMap<_, _> = (0..grid.len()).map(|row| (grid.position(row), result(row))).collect();
    results.iter().all(|(position, result)| {
        let mut mirrored = position.clone();
        mirrored[position.len().saturating_sub(2)..].reverse();
        results.get(&mirrored) == Some(result)
    })
}

/// The rules that are stored with the rows, if there are any.
pub fn stored_script(name: &str, reading: &Reading, limits: &Limits) -> Result<Option<Script>> {
    let Some(provenance) = &reading.provenance else { return Ok(None) };
    let title = Some(reading.table.title.clone()).filter(|title| !title.is_empty());
    let script = Script { title, ..Script::stored(&format!("the rules in {name}"), provenance) };
    if reading.is_unsealed {
        audit(name, &reading.table, script.clone(), limits)?;
    }
    Ok(Some(script))
}

/// The rows that were read, with their game if they have one, and the notes on how they were read.
pub fn subject(
    name: &str,
    mut reading: Reading,
    view: View,
    limits: Limits,
    compile: impl FnOnce(Script) -> Result<Arc<Playable>>,
) -> Result<(Subject, Vec<String>)> {
    // The rows stay readable even if their rules are not.
    let game = stored_script(name, &reading, &limits)?.map(compile).transpose().unwrap_or_else(|error| {
        reading.notes.push(format!("using the rows alone, since their rules do not compile: {error}"));
        None
    });
    if reading.table.title.is_empty() {
        reading.table.title = name.to_owned();
    }
    let mut subject = Subject::of_table(reading.table, game, view, limits);
    subject.provenance = reading.provenance;
    Ok((subject, reading.notes))
}

/// Refuses a table with no checksum whose rows are not those of its rules, as far as a short run of the rules reaches.
fn audit(name: &str, table: &Table, script: Script, limits: &Limits) -> Result<()> {
    let settings = Settings { limits: limits.clone(), ..Settings::default() };
    // Growth overshoots the stored size, since it may stop a rung short of its budget.
    let budget = Budget { rows: 4 * table.len(), work: AUDIT_WORK, deadline: None };
    let Ok((_, solved)) = Playable::compile(script, &settings).and_then(|game| game.solver.grow(budget)) else {
        return Ok(());
    };
    let columns: Vec<_> = table.results().filter_map(|stored| Some((stored, solved.find(&stored.name)?))).collect();
    let mut places: Option<HashMap<Vec<Value>, usize>> = None;
    for row in 0..table.len().min(solved.len()) {
        let is_in_place = table.inputs().zip(solved.inputs()).all(|(a, b)| a.data.get(row) == b.data.get(row));
        let index = || (0..solved.len()).map(|place| (solved.position(place), place)).collect();
        let place = if is_in_place { Some(&row) } else { places.get_or_insert_with(index).get(&table.position(row)) };
        let Some(&place) = place else { continue };
        if let Some((stored, truth)) = columns.iter().find(|(a, b)| a.data.get(row) != b.data.get(place)) {
            let inputs: Vec<_> = table.inputs().map(|column| &column.name).collect();
            return Err(Error::input(format!(
                "{name} has {} = {} at {}, but the rules stored in it give {}, so it was changed or damaged; \
                 --layout rows takes the rows as they are, without the rules",
                stored.name,
                stored.data.get(row),
                describe_position(&inputs, &table.position(row)),
                truth.data.get(place)
            )));
        }
    }
    Ok(())
}
