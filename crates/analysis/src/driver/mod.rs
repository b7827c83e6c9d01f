//! The rounds of a search: each has a larger table, more rows to fit and more work than the last.

mod far;
mod hunt;
mod notes;
mod posing;
mod scrutiny;
mod sheet;
mod strides;
mod trial;

use std::sync::Arc;
use std::time::Instant;

use mexlab_model::{Budget, ColumnData, Error, ErrorKind, Evidence, Result, Role, Table};

use crate::finding::{Discovery, Settings};
use crate::work::Work;
use hunt::Hunt;
use sheet::Sheet;

/// Rows, and milliseconds of work, for each size of table. A law is tested on the second at least.
const TABLES: [(usize, f64); 3] = [(1 << 14, 25.0), (1 << 18, 300.0), (1 << 20, 2_000.0)];

/// The most rows to fit, and milliseconds of work for each core, in each round.
const ROUNDS: [(usize, f64); 3] = [(1 << 12, 30.0), (1 << 14, 350.0), (1 << 16, 2_600.0)];

/// The evidence, and the largest table drawn from it so far.
struct Source<'a> {
    evidence: &'a dyn Evidence,
    settings: &'a Settings,
    sheet: Arc<Sheet>,
    /// Which of [`TABLES`] the sheet is.
    stage: usize,
}

impl<'a> Source<'a> {
    fn open(evidence: &'a dyn Evidence, settings: &'a Settings) -> Result<Source<'a>> {
        let mut stage = 0;
        loop {
            match evidence.table(table_budget(settings, stage)) {
                Err(error) if error.kind() == ErrorKind::Budget && stage + 1 < TABLES.len() => stage += 1,
                table => return Ok(Source { evidence, settings, sheet: Arc::new(Sheet::new(table?)), stage }),
            }
        }
    }

    fn grow_to(&mut self, stage: usize) -> Result<()> {
        if stage > self.stage && self.evidence.can_grow() && !self.is_late() {
            match self.evidence.table(table_budget(self.settings, stage)) {
                Ok(table) if table.len() > self.sheet.len() => self.sheet = Arc::new(Sheet::new(table)),
                Err(error) if error.kind() != ErrorKind::Budget => return Err(error),
                _ => {}
            }
        }
        self.stage = self.stage.max(stage);
        Ok(())
    }

    fn is_late(&self) -> bool {
        Instant::now() >= self.settings.deadline
    }

    fn work(&self, milliseconds: f64) -> Work {
        Work::new(units(self.settings, milliseconds), Some(self.settings.deadline))
    }
}

fn units(settings: &Settings, milliseconds: f64) -> u64 {
    // A short time takes its cut from the long budgets, so that an easy law is still found.
    let scale = settings.seconds / 10.0;
    let scale = if milliseconds < 100.0 { scale.sqrt() } else { scale };
    (milliseconds * scale * Work::MILLISECOND as f64) as u64
}

fn table_budget(settings: &Settings, stage: usize) -> Budget {
    let (rows, milliseconds) = TABLES[stage];
    let rows = (rows as f64 * (settings.seconds / 10.0).clamp(0.05, 16.0)) as usize;
    // The table leaves the last fifth of the time for testing laws on it.
    let spare = std::time::Duration::try_from_secs_f64(settings.seconds / 5.0).unwrap_or_default();
    let deadline = settings.deadline.checked_sub(spare).filter(|_| stage > 0).or(Some(settings.deadline));
    Budget { rows, work: units(settings, milliseconds), deadline }
}

/// Looks for the law of each result column, or of the target alone.
pub fn discover(evidence: &dyn Evidence, settings: &Settings) -> Result<Discovery> {
    let mut source = Source::open(evidence, settings)?;
    let mut hunts: Vec<Hunt> = Vec::new();
    for (round, (rows, milliseconds)) in ROUNDS.into_iter().enumerate() {
        source.grow_to(round)?;
        // A cycle that first shows in a larger table changes the columns.
        hunts = open_hunts(&source.sheet.table, settings, hunts);
        // The first round's work grows more slowly than the time, so more rows would only starve its families.
        let rows = if round == 0 { rows } else { (rows as f64 * (settings.seconds / 10.0).clamp(1.0, 16.0)) as usize };
        for index in 0..hunts.len() {
            let open = hunts.iter().filter(|hunt| hunt.is_open(round)).map(Hunt::weight).sum::<f64>();
            let (earlier, rest) = hunts.split_at_mut(index);
            let hunt = &mut rest[0];
            hunt.retest(&source);
            if hunt.is_wanted || round > 0 {
                let work = source.work(milliseconds).fork(hunt.weight() / open.max(hunt.weight()));
                hunt.round(&mut source, earlier, round, rows, &work)?;
            }
        }
        for hunt in &mut hunts {
            hunt.retest(&source);
        }
        let mut wanted = hunts.iter().filter(|hunt| hunt.is_wanted).peekable();
        if source.is_late() || wanted.peek().is_some() && wanted.all(|hunt| !hunt.is_open(round + 1)) {
            break;
        }
    }
    let table = Arc::clone(&source.sheet.table);
    if let Some(target) = &settings.target {
        check_target(&table, target)?;
    }
    let hunts = open_hunts(&table, settings, hunts);
    let findings = hunts.into_iter().filter(|hunt| hunt.is_wanted).map(|hunt| hunt.finish(&source)).collect();
    Ok(Discovery { table, findings })
}

/// A hunt for each wanted column, after one for the value from which it follows. Those under way are kept.
fn open_hunts(table: &Table, settings: &Settings, mut under_way: Vec<Hunt>) -> Vec<Hunt> {
    let wanted: Vec<&str> = match &settings.target {
        Some(target) => check_target(table, target).iter().map(|()| target.as_str()).collect(),
        None => table.results().map(|column| column.name.as_str()).collect(),
    };
    let is_outcome = |name: &&str| ["win", "draw"].contains(name);
    let values = ["sg", "score"].into_iter().filter(|name| table.find(name).is_some() && !wanted.contains(name));
    let aids: Vec<&str> = values.filter(|_| wanted.iter().any(is_outcome)).collect();
    let mut open = |name: &str, is_wanted| match under_way.iter().position(|hunt| hunt.target == name) {
        Some(index) => under_way.remove(index),
        None => Hunt::new(name, is_wanted),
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
        return Err(Error::input(format!("the target {target} must hold integers or booleans")));
    }
    Ok(())
}

fn is_numeric(data: &ColumnData) -> bool {
    !matches!(data, ColumnData::Values(cells) if cells.iter().any(|cell| cell.to_int().is_none()))
}
