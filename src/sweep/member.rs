//! Solving and mining one member, within its own limits.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use mexlab_model::law::{Binary, Expr, Law, Unary};
use mexlab_model::{Column, Error, Result, Table, Value};
use mexlab_report::SweepMember;
use mexlab_tablegen::Settings;

use super::Plan;
use crate::engine::discover::{Request, discover};
use crate::engine::{Effort, Playable, Subject, View};

/// A period that no theorem gives must fill the table this many times.
const REPEATS: usize = 8;

/// One row of the data set.
pub struct Member {
    pub summary: SweepMember,
    /// Why it failed, or empty.
    pub error: String,
}

impl Member {
    pub fn key(&self) -> Vec<Value> {
        self.summary.parameters.iter().map(|(_, value)| value.clone()).collect()
    }
}

/// A member that fails is a row like any other.
pub fn solve(plan: &Plan, values: Vec<Value>) -> Member {
    let mut summary = SweepMember {
        parameters: plan.identity.parameters.iter().cloned().zip(values).collect(),
        status: "failed".into(),
        law: String::new(),
        period: None,
        preperiod: None,
        largest: None,
        losing_share: None,
        rows: 0,
    };
    let outcome = catch_unwind(AssertUnwindSafe(|| study(plan, &mut summary)));
    let error = outcome.unwrap_or_else(|_| Err(Error::input("mexlab itself failed on this member"))).err();
    Member { summary, error: error.map(|error| error.to_string()).unwrap_or_default() }
}

fn study(plan: &Plan, summary: &mut SweepMember) -> Result<()> {
    let effort = Effort::of(plan.seconds);
    let values: Vec<_> = summary.parameters.iter().map(|(name, value)| (name.clone(), value.to_string())).collect();
    let settings = Settings { limits: plan.limits.clone(), deadline: Some(effort.deadline), ..Settings::default() };
    let game = Arc::new(Playable::compile(plan.script.clone().with(&values), &settings)?);
    let subject = Subject::of_game(game, plan.identity.size, View::default(), plan.limits.clone());
    let first_result = |table: &Table| table.results().next().map(|column| column.name.clone());
    let first = subject.see(effort.budget(0.001, 0))?;
    let mut target = plan.identity.target.clone().or(first_result(&first.whole));
    // The budgets are meant for two cores, and a member has one.
    let effort = Effort { seconds: effort.seconds * 0.6, ..effort };
    let discovery = match discover(&subject, Request { target: target.as_deref(), runners_up: false }, effort) {
        Err(error) if plan.identity.target.is_none() => {
            // A cycle at a larger size takes `sg` away.
            let now = first_result(&subject.see(effort.budget(0.001, 0))?.whole);
            (now != target).then_some(()).ok_or(error)?;
            target = now;
            discover(&subject, Request { target: target.as_deref(), runners_up: false }, effort)?
        }
        discovery => discovery?,
    };
    let Some(entry) = discovery.entries.first() else { return Ok(()) };
    let table = &discovery.seen.viewed;
    let column = table.column(entry.target())?;
    let period = entry.period.or_else(|| seen_period(entry.law()?, table, column));
    (summary.preperiod, summary.period) = period.map(|(start, length)| (start as u64, length as u64)).unzip();
    summary.rows = table.len() as u64;
    summary.largest = (0..table.len()).filter_map(|row| column.data.get_i64(row)).max();
    // Over one period, the share is that of the whole game.
    let first_heap = table.position(0).first().and_then(Value::to_i64).unwrap_or(0);
    let one_period = period.and_then(|(start, length)| {
        let row = usize::try_from(start as i64 - first_heap).unwrap_or(0);
        Some(row..row + length).filter(|rows| rows.end <= table.len())
    });
    let rows = one_period.unwrap_or(0..table.len());
    let is_set = |name: &str, row: usize| table.find(name).is_some_and(|column| column.data.get(row).is_true());
    let losing = rows.clone().filter(|&row| !is_set("win", row) && !is_set("draw", row)).count();
    summary.losing_share = Some(losing as f64 / rows.len() as f64);
    summary.law = entry.law().map(Law::summary).unwrap_or_default();
    summary.status = entry.status().into();
    Ok(())
}

/// The least pre-period and period of a one-heap table, if its law is made of residues and thresholds alone.
fn seen_period(law: &Law, table: &Table, column: &Column) -> Option<(usize, usize)> {
    let mut is_other = |expr: &Expr| match expr {
        Expr::Int(_)
        | Expr::Bool(_)
        | Expr::Var(_)
        | Expr::Table(_)
        | Expr::List(_)
        | Expr::If(..)
        | Expr::Except { .. } => false,
        Expr::Unary(op, _) => !matches!(op, Unary::Not | Unary::Neg),
        Expr::Binary(Binary::Mod | Binary::FloorDiv | Binary::BitAnd | Binary::Shr, _, by) => by.as_i64().is_none(),
        Expr::Binary(op, ..) => matches!(
            op,
            Binary::Valuation | Binary::Digits | Binary::Pow | Binary::Shl | Binary::BitOr | Binary::BitXor
        ),
        _ => true,
    };
    let [heap] = table.inputs().collect::<Vec<_>>()[..] else { return None };
    let first = heap.data.get_i64(0).filter(|first| *first >= 0)?;
    let is_consecutive = (0..table.len()).all(|row| heap.data.get_i64(row) == Some(first + row as i64));
    if !is_consecutive || law.main.repeat.is_some() || law.main.expressions().iter().any(|expr| expr.any(&mut is_other))
    {
        return None;
    }
    let values: Vec<i64> = (0..table.len()).map(|row| column.data.get_i64(row)).collect::<Option<_>>()?;
    let tail = &values[values.len() / 2..];
    let period =
        (1..=tail.len() / REPEATS).take(1 << 16).find(|&period| tail[period..] == tail[..tail.len() - period])?;
    let start = (0..values.len() - period).rfind(|&row| values[row] != values[row + period]).map_or(0, |row| row + 1);
    Some((first as usize + start, period))
}
