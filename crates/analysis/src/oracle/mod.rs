//! What the miner knows of the truth: the table so far, and the way to more of it.

mod domain;
mod frontier;
mod ranked;
mod strides;

use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

pub use domain::Domain;
pub use frontier::{Extent, Frontier, Measure};
use mexlab_model::law::Law;
use mexlab_model::{Budget, ErrorKind, Evidence, Result, Value, Work};
pub use ranked::{Ranked, kind, magnitude};
pub use strides::Stride;

use crate::settings::Settings;

pub type Position = Vec<Value>;

/// Rows, and milliseconds of work, for each size of table. A law is tested on the second at least.
const TABLES: [(usize, f64); 3] = [(1 << 14, 25.0), (1 << 18, 300.0), (1 << 20, 2_000.0)];
/// Milliseconds of work for a few more rows of a short table, which leaves its search little to do.
const SETTLING: f64 = 6_000.0;
/// Tables and searches leave this share of the time for refuting what they found, which also has the [`GRACE`].
const RESERVE: f64 = 0.05;
/// A law in hand is worth a little time past the deadline.
const GRACE: Duration = Duration::from_millis(1_500);

pub struct Oracle<'a> {
    pub evidence: &'a dyn Evidence,
    pub settings: &'a Settings,
    /// The largest table drawn so far.
    pub ranked: Arc<Ranked>,
    /// Which of [`TABLES`] that is.
    stage: usize,
    frontier: OnceLock<Frontier>,
}

impl<'a> Oracle<'a> {
    pub fn open(evidence: &'a dyn Evidence, settings: &'a Settings) -> Result<Oracle<'a>> {
        let mut stage = 0;
        loop {
            match evidence.table(table_budget(settings, stage)) {
                Err(error) if error.kind() == ErrorKind::Budget && stage + 1 < TABLES.len() => stage += 1,
                table => {
                    let ranked = Arc::new(Ranked::new(table?));
                    return Ok(Oracle { evidence, settings, ranked, stage, frontier: OnceLock::new() });
                }
            }
        }
    }

    pub fn stage(&self) -> usize {
        self.stage
    }

    pub fn can_grow(&self) -> bool {
        self.stage + 1 < TABLES.len() && self.evidence.can_grow()
    }

    pub fn grow_to(&mut self, stage: usize) -> Result<()> {
        if stage > self.stage && self.can_grow() {
            self.grow(table_budget(self.settings, stage))?;
        }
        self.stage = self.stage.max(stage);
        Ok(())
    }

    /// Spends most of the time on the table.
    pub fn grow_to_settle(&mut self) -> Result<()> {
        self.grow(Budget { work: units(self.settings, SETTLING), ..table_budget(self.settings, TABLES.len() - 1) })
    }

    fn grow(&mut self, budget: Budget) -> Result<()> {
        if self.evidence.can_grow() && !self.is_late() {
            match self.evidence.table(budget) {
                Ok(table) if table.len() > self.ranked.len() => {
                    (self.ranked, self.frontier) = (Arc::new(Ranked::new(table)), OnceLock::new());
                }
                Err(error) if error.kind() != ErrorKind::Budget => return Err(error),
                _ => {}
            }
        }
        Ok(())
    }

    pub fn frontier(&self) -> &Frontier {
        self.frontier.get_or_init(|| Frontier::of(self))
    }

    /// What a law of the table takes at any position: its parts, and the hints that the law reads.
    /// `None` if a filter drops the position.
    pub fn arguments(&self, law: &Law, position: &[Value]) -> Option<Vec<Value>> {
        let hints = self.evidence.hints(position)?;
        let hint = |name: &str| hints.iter().find(|(own, _)| own == name).map(|(_, value)| value.clone());
        let read = law.main.parameters.get(position.len()..)?.iter().map(|(name, _)| hint(name));
        position.iter().cloned().map(Some).chain(read).collect()
    }

    /// Whether the time for searching is over.
    pub fn is_late(&self) -> bool {
        Instant::now() >= search_deadline(self.settings)
    }

    pub fn work_to_search(&self, milliseconds: f64) -> Work {
        Work::new(units(self.settings, milliseconds), Some(search_deadline(self.settings)))
    }

    /// A short time hardly cuts this, since a law is no less wrong for being found quickly.
    pub fn work_to_refute(&self, milliseconds: f64) -> Work {
        let scale = (self.settings.seconds / 10.0).sqrt().max(0.7);
        Work::new((milliseconds * scale * Work::MILLISECOND as f64) as u64, Some(self.settings.deadline + GRACE))
    }
}

fn search_deadline(settings: &Settings) -> Instant {
    let reserve = Duration::try_from_secs_f64(settings.seconds * RESERVE).unwrap_or_default();
    settings.deadline.checked_sub(reserve).unwrap_or(settings.deadline)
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
    let deadline = if stage == 0 { settings.deadline } else { search_deadline(settings) };
    Budget { rows, work: units(settings, milliseconds), deadline: Some(deadline) }
}
