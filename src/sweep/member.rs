//! Solving and mining one member, within its own limits.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use mexlab_model::column::{DRAW, WIN};
use mexlab_model::law::Law;
use mexlab_model::{Error, ErrorKind, Result, Table, Value};
use mexlab_report::SweepMember;
use mexlab_tablegen::Settings;

use super::Plan;
use super::period::{self, Cycle};
use crate::engine::discover::{Discovery, Entry, Request, discover};
use crate::engine::{Effort, Playable, Subject, View};

/// The status of a member whose rules failed or met a limit.
pub const FAILED: &str = "failed";
/// The status of a member that the clock cut short.
pub const UNFINISHED: &str = "unfinished";

/// The budgets of work are meant for two cores, and a member has one.
const ONE_CORE: f64 = 0.6;

/// The clock stops a member after this many times `--time`, so that a slow node still spends the budgets.
const BACKSTOP: f64 = 3.0;

/// One row of the data set.
#[derive(Clone)]
pub struct Member {
    pub summary: SweepMember,
    /// Why it has no result, or empty.
    pub error: String,
    /// The limits that it met, as in `--max-steps 1000`, or empty.
    pub limits: String,
}

impl Member {
    pub fn key(&self) -> Vec<Value> {
        self.summary.parameters.iter().map(|(_, value)| value.clone()).collect()
    }

    /// Whether solving it under the plan's limits would change nothing.
    pub fn is_done(&self, plan: &Plan) -> bool {
        let words: Vec<&str> = self.limits.split(' ').collect();
        let is_raised = |&(flag, now): &(&str, f64)| {
            words.chunks_exact(2).any(|met| met[0] == flag && met[1].parse().is_ok_and(|then: f64| then < now))
        };
        self.summary.status != UNFINISHED && !plan.flags().iter().any(is_raised)
    }
}

/// A member that has no result is a row like any other, and says why.
pub fn solve(plan: &Plan, values: Vec<Value>) -> Member {
    let parameters: Vec<_> = plan.identity.parameters.iter().cloned().zip(values).collect();
    let effort = Effort { seconds: plan.seconds * ONE_CORE, ..Effort::of(plan.seconds * BACKSTOP) };
    let outcome = catch_unwind(AssertUnwindSafe(|| study(plan, &parameters, effort)));
    let without_result = |status: &str| SweepMember { status: status.into(), ..SweepMember::default() };
    let (summary, error, limits) = match outcome {
        Ok(Ok(Some(summary))) => (summary, String::new(), String::new()),
        Ok(Err(error)) if error.kind() != ErrorKind::Budget || !effort.is_over() => {
            (without_result(FAILED), error.to_string(), limits_met(plan, &error))
        }
        Ok(_) => (without_result(UNFINISHED), "the clock stopped it before its work was done".into(), String::new()),
        Err(_) => (without_result(FAILED), "mexlab itself failed on this member".into(), String::new()),
    };
    Member { summary: SweepMember { parameters, ..summary }, error, limits }
}

/// The limits that the error names, or all of them if it is about a limit and names none.
fn limits_met(plan: &Plan, error: &Error) -> String {
    let flags = plan.flags();
    let is_named = |flag: &str| error.message().contains(flag);
    let is_vague = matches!(error.kind(), ErrorKind::Limit | ErrorKind::Budget) && !flags.iter().any(|f| is_named(f.0));
    let met = flags.iter().filter(|(flag, _)| is_vague || is_named(flag));
    met.map(|(flag, value)| format!("{flag} {value}")).collect::<Vec<_>>().join(" ")
}

/// `None` if the clock cut the search short.
fn study(plan: &Plan, parameters: &[(String, Value)], effort: Effort) -> Result<Option<SweepMember>> {
    let values: Vec<_> = parameters.iter().map(|(name, value)| (name.clone(), value.to_string())).collect();
    let settings = Settings { limits: plan.limits.clone(), deadline: Some(effort.deadline), ..Settings::default() };
    let game = Arc::new(Playable::compile(plan.script.clone().with(&values), &settings)?);
    let subject = Subject::of_game(game, plan.identity.size, View::default(), plan.limits.clone());
    let subject = subject.with_columns_for(&[], plan.identity.target.as_deref(), &[])?;
    let first_result = || -> Result<_> {
        Ok(subject.see(effort.budget(0.001, 0))?.whole.results().next().map(|column| column.name.clone()))
    };
    let mine = |target: &Option<String>| {
        discover(&subject, Request { target: target.as_deref(), ..Request::default() }, effort)
    };
    let target = plan.identity.target.clone().or(first_result()?);
    let discovery: Discovery = match mine(&target) {
        // A cycle at a larger size takes `sg` away.
        Err(_) if plan.identity.target.is_none() && first_result()? != target => mine(&first_result()?)?,
        discovery => discovery?,
    };
    if let Some(limit) = subject.stopped_by().filter(|cause| cause.kind() == ErrorKind::Limit) {
        return Err(limit);
    }
    let entry = discovery.entries.first().ok_or_else(|| Error::input("the table has no result to mine"))?;
    if entry.finding.hit_deadline || effort.is_over() {
        return Ok(None);
    }
    summarise(entry, &discovery.seen.viewed).map(Some)
}

fn summarise(entry: &Entry, table: &Table) -> Result<SweepMember> {
    let column = table.column(entry.target())?;
    let proved = entry.period.map(|(start, length)| Cycle { start, length, saltus: 0 });
    let cycle = proved.or_else(|| period::of(entry.law()?, table, column));
    let mut values = (0..table.len()).map(|row| column.data.get_i64(row));
    Ok(SweepMember {
        parameters: Vec::new(),
        status: entry.status().into(),
        law: entry.law().map(Law::summary).unwrap_or_default(),
        period: cycle.map(|cycle| cycle.length as u64),
        preperiod: cycle.map(|cycle| cycle.start as u64),
        saltus: cycle.map(|cycle| cycle.saltus),
        largest: values.try_fold(i64::MIN, |most, value| Some(most.max(value?))).filter(|_| !table.is_empty()),
        losing_share: losing_share(table, cycle),
        rows: table.len() as u64,
    })
}

/// Over the table's last period the share is that of the whole game. With no whole period, it is the table's.
fn losing_share(table: &Table, cycle: Option<Cycle>) -> Option<f64> {
    let (win, draw) = (table.find(WIN).filter(|_| !table.is_empty())?, table.find(DRAW));
    let last_heap = table.position(table.len() - 1).first().and_then(Value::to_i64).unwrap_or(0);
    let is_whole = |cycle: &Cycle| (cycle.start + cycle.length) as i64 <= last_heap + 1 && cycle.length <= table.len();
    let count = cycle.filter(is_whole).map_or(table.len(), |cycle| cycle.length);
    let loses = |&row: &usize| [Some(win), draw].into_iter().flatten().all(|column| !column.data.get(row).is_true());
    Some((table.len() - count..table.len()).filter(loses).count() as f64 / count as f64)
}
