//! The rounds of a search: each has a larger table, more rows to fit and more work than the last.

mod moves;
mod notes;
mod posing;
mod search;

use std::sync::Arc;

use mexlab_model::column::{DRAW, SCORE, SG, WIN};
use mexlab_model::law::Law;
use mexlab_model::{ColumnData, Error, Evidence, Result, Role, Table, Value};
use search::Search;

use crate::finding::{Discovery, Finding};
use crate::holes;
use crate::oracle::Oracle;
use crate::settings::Settings;

/// The most rows to fit, and milliseconds of work for each core, in each round.
const ROUNDS: [(usize, f64); 3] = [(1 << 12, 30.0), (1 << 14, 350.0), (1 << 16, 2_600.0)];

/// Several methods look at every pair of inputs before they count any work.
const MOST_INPUTS: usize = 100;

/// Puts a law that was built elsewhere, from so many of the smallest rows, through the same tests as any other.
pub fn check(evidence: &dyn Evidence, settings: &Settings, law: Law, fitted_rows: usize) -> Result<Finding> {
    let mut oracle = Oracle::open(evidence, settings)?;
    let mut search = Search::new(&law.target, true);
    search.try_given(&mut oracle, law, fitted_rows)?;
    Ok(search.finish(&oracle))
}

/// Looks for the law of each result column, or of the target alone.
pub fn discover(evidence: &dyn Evidence, settings: &Settings) -> Result<Discovery> {
    let mut oracle = Oracle::open(evidence, settings)?;
    let inputs = oracle.ranked.table.inputs().count();
    if inputs > MOST_INPUTS {
        let advice = "name the columns that matter with --inputs";
        return Err(Error::input(format!("the table has {inputs} inputs, and a law can have {MOST_INPUTS}; {advice}")));
    }
    settings.shape.as_ref().map(|text| holes::read(text, &oracle.ranked.table)).transpose()?;
    let mut searches: Vec<Search> = Vec::new();
    for (round, (rows, milliseconds)) in ROUNDS.into_iter().enumerate() {
        oracle.grow_to(round)?;
        // A cycle that first shows in a larger table changes the columns.
        searches = open_searches(&oracle.ranked.table, settings, searches);
        // More rows or work can lead a search astray, so a longer time goes to the last round, and what the
        // earlier ones find by default they still find.
        let scale = (settings.seconds / 10.0).max(1.0);
        let (rows, milliseconds) = match round + 1 == ROUNDS.len() {
            true => ((rows as f64 * scale.min(16.0)) as usize, milliseconds),
            false => (rows, milliseconds / if round == 0 { scale.sqrt() } else { scale }),
        };
        for index in 0..searches.len() {
            let open = searches.iter().filter(|search| search.is_open(round)).map(Search::weight).sum::<f64>();
            let (earlier, rest) = searches.split_at_mut(index);
            let search = &mut rest[0];
            search.retest(&oracle);
            if search.is_wanted || round > 0 {
                let work = oracle.work_to_search(milliseconds).fork(search.weight() / open.max(search.weight()));
                search.round(&mut oracle, earlier, round, rows, &work)?;
            }
        }
        for search in &mut searches {
            search.retest(&oracle);
        }
        let mut wanted = searches.iter().filter(|search| search.is_wanted).peekable();
        if oracle.is_late() || wanted.peek().is_some() && wanted.all(|search| !search.is_open(round + 1)) {
            break;
        }
    }
    for search in searches.iter_mut().filter(|search| search.is_wanted) {
        search.last_resort(&mut oracle)?;
        search.settle(&mut oracle)?;
    }
    searches.iter_mut().for_each(|search| search.retest(&oracle));
    let table = Arc::clone(&oracle.ranked.table);
    if let Some(target) = &settings.target {
        check_target(&table, target)?;
    }
    let searches = open_searches(&table, settings, searches);
    let findings =
        searches.into_iter().filter(|search| search.is_wanted).map(|search| search.finish(&oracle)).collect();
    Ok(Discovery { table, findings })
}

/// A search for each wanted column, after one for the value from which it follows. Those under way are kept.
fn open_searches(table: &Table, settings: &Settings, mut under_way: Vec<Search>) -> Vec<Search> {
    let wanted: Vec<&str> = match &settings.target {
        Some(target) => check_target(table, target).iter().map(|()| target.as_str()).collect(),
        None => table.results().map(|column| column.name.as_str()).collect(),
    };
    let is_outcome = |name: &&str| [WIN, DRAW].contains(name);
    let values = [SG, SCORE].into_iter().filter(|name| table.find(name).is_some() && !wanted.contains(name));
    let aids: Vec<&str> = values.filter(|_| wanted.iter().any(is_outcome)).collect();
    let mut open = |name: &str, is_wanted| match under_way.iter().position(|search| search.target == name) {
        Some(index) => under_way.remove(index),
        None => Search::new(name, is_wanted),
    };
    aids.iter()
        .map(|name| (name, false))
        .chain(wanted.iter().map(|name| (name, true)))
        .map(|(n, w)| open(n, w))
        .collect()
}

fn check_target(table: &Table, target: &str) -> Result<()> {
    let column = table.column(target)?;
    if column.role == Role::Input {
        let others: Vec<_> = table.columns.iter().filter(|c| c.role != Role::Input).map(|c| c.name.as_str()).collect();
        let message = format!("{target} is a part of the position; the target can be {}", others.join(", "));
        return Err(Error::input(message));
    }
    if !is_numeric(&column.data) {
        return Err(Error::input(format!("the target {target} must hold numbers or booleans")));
    }
    Ok(())
}

fn is_numeric(data: &ColumnData) -> bool {
    !matches!(data, ColumnData::Values(cells) if cells.iter().any(|cell| matches!(cell, Value::Str(_) | Value::Tuple(_))))
}
