//! What to say when no law was found.

use mexlab_model::law::Law;
use mexlab_model::{ColumnData, Value, counted, grouped};

use super::Source;
use super::posing::widen;
use super::sheet::Sheet;
use super::trial::Example;
use crate::cost::law_bits;
use crate::families;
use crate::problem::Problem;

const FEWEST_ROWS: usize = 40;
const MOST_MISSES: usize = 16;
/// Near misses are compared on about so many rows.
const SAMPLE: usize = 2_000;
const MOST_LISTED: usize = 12;
const LONGEST_LAW: usize = 240;

/// The laws that came closest.
#[derive(Default)]
pub struct Leads {
    misses: Vec<Law>,
    refuted_far: Option<(Law, Example)>,
    doubt: Option<(Law, String)>,
}

impl Leads {
    pub fn add_miss(&mut self, law: Law) {
        if !self.misses.contains(&law) {
            self.misses.push(law);
            self.misses.sort_by(|a, b| law_bits(a).total_cmp(&law_bits(b)));
            self.misses.truncate(MOST_MISSES);
        }
    }

    /// `beyond` is the counterexample, if it is no row of the table.
    pub fn add_refuted(&mut self, law: &Law, beyond: Option<&Example>) {
        self.doubt.take_if(|(doubted, _)| doubted == law);
        match beyond {
            Some(example) => self.refuted_far = Some((law.clone(), example.clone())),
            None => self.add_miss(law.clone()),
        }
    }

    pub fn add_doubt(&mut self, law: &Law, reason: String) {
        if self.doubt.as_ref().is_none_or(|(other, _)| law_bits(law) <= law_bits(other)) {
            self.doubt = Some((law.clone(), reason));
        }
    }
}

pub fn write(source: &Source, target: &str, leads: &Leads, problem: Option<&Problem>) -> Vec<String> {
    let sheet = &source.sheet;
    let mut notes = Vec::new();
    if sheet.len() < FEWEST_ROWS {
        notes.push(format!(
            "With {}, the table is too short to test any but the simplest law.",
            counted(sheet.len(), "row")
        ));
    }
    if let Some((law, reason)) = leads.doubt.as_ref().filter(|(law, _)| sheet.holds(law)) {
        notes.push(format!("Not trusted: {}. It holds on every row, but {reason}.", brief(law)));
    }
    if let Some((law, example)) = leads.refuted_far.as_ref().filter(|(law, _)| sheet.holds(law)) {
        let position = sheet.describe(&example.position);
        notes.push(format!("Refuted: {}. It holds on every row, but fails at {position:.200}.", brief(law)));
    }
    notes.extend(near_miss(sheet, target, &leads.misses));
    notes.extend(problem.and_then(|problem| some_cases(source, problem)));
    notes.extend(losing_positions(sheet, target));
    notes
}

fn brief(law: &Law) -> String {
    let summary = law.summary();
    if summary.chars().count() > LONGEST_LAW { format!("{summary:.LONGEST_LAW$}...") } else { summary }
}

/// The law that is wrong least often, if it is right far more often than a guess at the commonest value.
fn near_miss(sheet: &Sheet, target: &str, misses: &[Law]) -> Option<String> {
    let column = &sheet.table.find(target)?.data;
    let sample = (0..sheet.len()).step_by((sheet.len() / SAMPLE) | 1);
    let mut cells: Vec<Value> = sample.clone().map(|rank| column.get(sheet.row(rank))).collect();
    cells.sort_unstable();
    let commonest = cells.chunk_by(|a, b| a == b).map(<[_]>::len).max()?;
    let allowed = (cells.len() - commonest) / 8;
    let errors = misses.iter().map(|law| (sheet.mistakes_among(law, sample.clone(), allowed + 1).len(), law));
    let (_, law) = errors.filter(|(count, _)| *count <= allowed && allowed > 0).min_by_key(|(count, _)| *count)?;
    let most = 10_000;
    let wrong = sheet.mistakes(law, 0..sheet.len(), most);
    let first: Vec<_> = wrong.iter().take(3).map(|&rank| sheet.describe(&sheet.position(rank))).collect();
    let count = format!("{}{}", if wrong.len() == most { "at least " } else { "" }, grouped(wrong.len()));
    let rows = counted(sheet.len(), "row");
    (!wrong.is_empty())
        .then(|| format!("Near miss: {}. It fails on {count} of {rows}, first at {}.", brief(law), first.join("; ")))
}

/// A rule that holds wherever its condition does, on the whole table.
fn some_cases(source: &Source, problem: &Problem) -> Option<String> {
    let sheet = &source.sheet;
    let column = &sheet.table.find(&problem.target.name)?.data;
    families::partial_laws(problem, &mut source.work(60.0)).into_iter().find_map(|(condition, value)| {
        let (condition, value) = (widen(condition, sheet), widen(value, sheet));
        let (mut applies, mut gives) = (condition.evaluator(), value.evaluator());
        let mut covered = 0;
        for rank in 0..sheet.len() {
            if applies.eval(&sheet.arguments(&condition, rank))?.is_true() {
                (gives.eval(&sheet.arguments(&value, rank))? == column.get(sheet.row(rank))).then_some(())?;
                covered += 1;
            }
        }
        let rows = counted(covered, "row");
        (covered >= FEWEST_ROWS && covered * 50 >= sheet.len()).then(|| {
            format!(
                "For some cases: {} where {}. That holds on all {rows} of them.",
                brief(&value),
                condition.main.body
            )
        })
    })
}

fn losing_positions(sheet: &Sheet, target: &str) -> Option<String> {
    let ("sg" | "win", ColumnData::Bool(wins)) = (target, &sheet.table.find("win")?.data) else { return None };
    let draws = sheet.table.find("draw").map(|column| &column.data);
    let loses = |row: usize| !wins[row] && !draws.is_some_and(|draws| draws.get(row).is_true());
    let losing: Vec<_> = (0..sheet.len()).filter(|&rank| loses(sheet.row(rank))).collect();
    let show = |&rank: &usize| match &sheet.position(rank)[..] {
        [only] => only.to_string(),
        parts => parts.iter().cloned().collect::<Value>().to_string(),
    };
    let first: Vec<_> = losing.iter().take(MOST_LISTED).map(show).collect();
    let more =
        if losing.len() > MOST_LISTED { format!(", ... {} in all", grouped(losing.len())) } else { String::new() };
    (!losing.is_empty()).then(|| format!("Losing positions: {}{more}.", first.join(", ")))
}
