//! Mining a column part by part, and testing the law that is put together from the parts' laws.

use std::time::Duration;

use mexlab_analysis::{Candidate, Finding, Settings};
use mexlab_model::law::{Expr, Function, LAW, Law, Type};
use mexlab_model::{Budget, Column, Evidence, Result, Role, Value};
use rustc_hash::FxHashSet;

use super::compose::Composer;
use super::projection::Projection;

/// The table that shows what kind of values a game has.
pub const FIRST_LOOK: Budget = Budget { rows: 1 << 12, work: 20_000_000, deadline: None };
/// The share of the time that is kept for testing the composed law.
const TEST_SHARE: f64 = 0.1;

pub fn portion(settings: &Settings, target: &str, share: f64) -> Settings {
    Settings { target: Some(target.into()), seconds: settings.seconds * share, ..settings.clone() }
}

type Projector<'a> = dyn Fn(&Value) -> Result<Value> + Sync + 'a;

/// A number or a truth value that is read off a cell.
pub struct Part<'a> {
    name: &'static str,
    of: Box<Projector<'a>>,
}

impl<'a> Part<'a> {
    pub fn new(name: &'static str, of: impl Fn(&Value) -> Result<Value> + Sync + 'a) -> Part<'a> {
        Part { name, of: Box::new(of) }
    }

    /// Its one value, if it has but one in these cells.
    fn constant(&self, column: &Column) -> Result<Option<Expr>> {
        let (mut seen, mut only) = (FxHashSet::default(), None);
        for cell in (0..column.data.len()).map(|row| column.data.get(row)).filter(|cell| seen.insert(cell.clone())) {
            let own = (self.of)(&cell)?;
            if *only.get_or_insert_with(|| own.clone()) != own {
                return Ok(None);
            }
        }
        Ok(only.as_ref().and_then(Expr::number))
    }
}

/// The laws of the parts of one column, in order. The search stops at the first that has not even a candidate.
#[derive(Default)]
pub struct Parts {
    pub laws: Vec<Law>,
    is_whole: bool,
    /// The most rows that the search for any of them could see.
    fitted_rows: usize,
    /// Why one of them is only a candidate.
    doubt: Option<String>,
    /// What the last search found, or what it has to say of finding nothing.
    last: Finding,
}

impl Parts {
    /// The parts are those of the target.
    pub fn mine(evidence: &dyn Evidence, settings: &Settings, parts: &[Part]) -> Result<Parts> {
        let source = settings.target.as_deref().unwrap_or_default();
        let spare = Duration::from_secs_f64(settings.seconds * TEST_SHARE);
        let settings = Settings { runners_up: false, deadline: settings.deadline - spare, ..settings.clone() };
        let first = evidence.table(FIRST_LOOK)?;
        let constants = parts.iter().map(|part| part.constant(first.column(source)?)).collect::<Result<Vec<_>>>()?;
        let share = (1.0 - TEST_SHARE) / constants.iter().filter(|constant| constant.is_none()).count().max(1) as f64;
        let mut mined = Parts { fitted_rows: 1, ..Parts::default() };
        for (part, constant) in parts.iter().zip(constants) {
            // The test of the whole is enough for a constant.
            if let Some(constant) = constant {
                mined.laws.push(Law::new(part.name, Function::new(LAW, Vec::new(), Type::Int, constant)));
                continue;
            }
            let mut name = part.name.to_owned();
            while first.find(&name).is_some() {
                name.push('_');
            }
            let projection = Projection::new(evidence, source, &name, &part.of);
            let mut findings = mexlab_analysis::discover(&projection, &portion(&settings, &name, share))?.findings;
            if !mined.add(findings.pop().unwrap_or_default()) {
                return Ok(mined);
            }
        }
        Ok(Parts { is_whole: true, ..mined })
    }

    /// The only part is the column itself.
    pub fn of(finding: Finding) -> Parts {
        let mut parts = Parts::default();
        Parts { is_whole: parts.add(finding), ..parts }
    }

    /// Says whether it has a law or a candidate.
    fn add(&mut self, finding: Finding) -> bool {
        let count = self.laws.len();
        if let Some(found) = &finding.law {
            self.fitted_rows = self.fitted_rows.max(found.fitted_rows);
            self.laws.push(found.law.clone());
        } else if let Some(candidate) = finding.candidates.first() {
            self.doubt.get_or_insert_with(|| candidate.reason.clone());
            self.laws.push(candidate.law.clone());
        }
        self.last = finding;
        self.laws.len() > count
    }

    /// The composed law after its tests. If a part has only a candidate, so has the whole.
    pub fn compose(
        &self,
        evidence: &dyn Evidence,
        settings: &Settings,
        compose: impl FnOnce(Composer, &[Law]) -> Law,
    ) -> Result<Finding> {
        let mut finding = Finding { target: settings.target.clone().unwrap_or_default(), ..Finding::default() };
        if self.is_whole {
            let first = evidence.table(FIRST_LOOK)?;
            let cells = |column: &Column| Vec::from_iter((0..first.len()).map(|row| column.data.get(row)));
            let is_read = |name: &str| self.laws.iter().flat_map(|law| &law.main.parameters).any(|own| *own.0 == *name);
            let parameters = first.inputs().chain(first.with_role(Role::Derived).filter(|hint| is_read(&hint.name)));
            let parameters = parameters.map(|column| (column.name.as_str().into(), Type::of(&cells(column))));
            let law = compose(Composer::new(&finding.target, parameters.collect()), &self.laws);
            finding = mexlab_analysis::check(evidence, settings, law, self.fitted_rows)?;
            if let Some(reason) = &self.doubt {
                let passed = finding.law.take().map(|checked| checked.law.clone());
                let laws = passed.into_iter().chain(finding.candidates.drain(..).map(|candidate| candidate.law));
                finding.candidates = laws.map(|law| Candidate { law, reason: reason.clone() }).collect();
            }
        } else if self.doubt.is_none() {
            let found = self.laws.iter().filter(|law| !law.main.parameters.is_empty());
            finding.notes.extend(found.map(|law| format!("A part has a law: {}.", law.summary())));
        }
        if finding.law.is_none() {
            finding.tried.clone_from(&self.last.tried);
            finding.hit_deadline |= self.last.hit_deadline;
        }
        Ok(finding)
    }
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
