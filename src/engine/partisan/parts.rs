//! Mining a column part by part, and testing the law that is put together from the parts' laws.

use std::time::Duration;

use mexlab_analysis::{Candidate, Finding, Settings};
use mexlab_model::law::{Law, Type};
use mexlab_model::{Budget, Column, Evidence, Result, Value};

use super::compose::Composer;
use super::projection::Projection;

/// The table that shows what kind of values a game has.
pub const FIRST_LOOK: Budget = Budget { rows: 1 << 12, work: 20_000_000, deadline: None };
/// The share of the time that is kept for testing the composed law.
const TEST_SHARE: f64 = 0.1;

pub fn portion(settings: &Settings, target: &str, share: f64) -> Settings {
    Settings { target: Some(target.into()), seconds: settings.seconds * share, ..settings.clone() }
}

/// A number or a truth value that is read off a cell.
pub struct Part<'a> {
    name: &'static str,
    of: Box<dyn Fn(&Value) -> Result<Value> + Sync + 'a>,
}

impl<'a> Part<'a> {
    pub fn new(name: &'static str, of: impl Fn(&Value) -> Result<Value> + Sync + 'a) -> Part<'a> {
        Part { name, of: Box::new(of) }
    }
}

/// What the miner found for the parts of one column, in order. It stops at the first that has not even a candidate.
pub struct Parts {
    pub findings: Vec<Finding>,
    pub count: usize,
}

impl Parts {
    /// The parts are those of the target.
    pub fn mine(evidence: &dyn Evidence, settings: &Settings, parts: &[Part]) -> Result<Parts> {
        let (source, first) = (settings.target.as_deref().unwrap_or_default(), evidence.table(FIRST_LOOK)?);
        let spare = Duration::from_secs_f64(settings.seconds * TEST_SHARE);
        let settings = Settings { runners_up: false, deadline: settings.deadline - spare, ..settings.clone() };
        let varies = |part: &&Part| {
            let table = Projection::new(&first, source, part.name, &part.of).table(FIRST_LOOK);
            let varies = |own: &Column| (1..first.len()).any(|row| own.data.get(row) != own.data.get(0));
            table.is_ok_and(|table| table.results().any(varies))
        };
        let share = (1.0 - TEST_SHARE) / parts.iter().filter(varies).count().max(1) as f64;
        let mut findings = Vec::new();
        for part in parts {
            let mut name = part.name.to_owned();
            while first.find(&name).is_some() {
                name.push('_');
            }
            let projection = Projection::new(evidence, source, &name, &part.of);
            findings.extend(mexlab_analysis::discover(&projection, &portion(&settings, &name, share))?.findings);
            if findings.last().and_then(best).is_none() {
                break;
            }
        }
        Ok(Parts { findings, count: parts.len() })
    }

    /// The composed law after its tests. If a part has only a candidate, so has the whole.
    pub fn compose(
        &self,
        evidence: &dyn Evidence,
        settings: &Settings,
        compose: impl FnOnce(Composer, &[&Law]) -> Law,
    ) -> Result<Finding> {
        let mut finding = Finding { target: settings.target.clone().unwrap_or_default(), ..Finding::default() };
        let laws: Vec<&Law> = self.findings.iter().filter_map(best).collect();
        if laws.len() == self.count {
            let first = evidence.table(FIRST_LOOK)?;
            let cells = |column: &Column| Vec::from_iter((0..first.len()).map(|row| column.data.get(row)));
            let inputs = first.inputs().map(|input| (input.name.as_str().into(), Type::of(&cells(input)))).collect();
            let fitted = self.findings.iter().filter_map(|part| Some(part.law.as_ref()?.fitted_rows)).max();
            let law = compose(Composer::new(inputs), &laws);
            finding = mexlab_analysis::check(evidence, settings, law, fitted.unwrap_or(0))?;
            let doubt = self.findings.iter().filter(|part| part.law.is_none()).find_map(|part| part.candidates.first());
            if let Some((doubt, checked)) = doubt.and_then(|doubt| Some((doubt, finding.law.take()?))) {
                finding.candidates.push(Candidate { law: checked.law.clone(), reason: doubt.reason.clone() });
            }
        }
        if let Some(last) = self.findings.last().filter(|_| finding.law.is_none()) {
            let found = self.findings.iter().filter_map(|part| part.law.as_ref());
            let found = found.filter(|part| part.law.main.body.nodes() > 1 || part.law.main.repeat.is_some());
            finding.notes.extend(found.map(|part| format!("A part has a law: {}.", part.law.summary())));
            (finding.tried, finding.hit_deadline) = (last.tried.clone(), finding.hit_deadline || last.hit_deadline);
        }
        Ok(finding)
    }
}

/// The law, or else the best candidate.
fn best(finding: &Finding) -> Option<&Law> {
    finding.law.as_ref().map(|found| &found.law).or(finding.candidates.first().map(|candidate| &candidate.law))
}

/// What two tries at one column leave, where the earlier found no law.
pub fn merged(earlier: Finding, mut later: Finding) -> Finding {
    if later.law.is_none() {
        later.hit_deadline |= earlier.hit_deadline;
        later.candidates = if later.candidates.is_empty() { earlier.candidates } else { later.candidates };
        later.notes = if later.notes.is_empty() { earlier.notes } else { later.notes };
    }
    later
}
