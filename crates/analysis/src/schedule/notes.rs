//! What to say when no law was found.

use mexlab_model::column::{DRAW, SG, WIN};
use mexlab_model::law::Law;
use mexlab_model::{ColumnData, Value, counted, grouped};

use super::posing::widen;
use crate::cost::law_bits;
use crate::oracle::{Oracle, Position, Ranked};
use crate::problem::Problem;
use crate::validate::Example;
use crate::{decision_list, fit};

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
    inconsistent: Option<(Law, Position)>,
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
        match beyond {
            Some(example) => self.refuted_far = Some((law.clone(), example.clone())),
            None => self.add_miss(law.clone()),
        }
    }

    pub fn add_inconsistent(&mut self, law: &Law, position: Position) {
        self.inconsistent.get_or_insert((law.clone(), position));
    }
}

pub fn write(oracle: &Oracle, target: &str, leads: &Leads, problem: Option<&Problem>) -> Vec<String> {
    let ranked = &oracle.ranked;
    let mut notes = Vec::new();
    if ranked.len() < FEWEST_ROWS {
        notes.push(format!(
            "With {}, the table is too short to test any but the simplest law.",
            counted(ranked.len(), "row")
        ));
    }
    if let Some((law, position)) = leads.inconsistent.as_ref().filter(|(law, _)| ranked.holds(law)) {
        let (law, position) = (brief(law), ranked.describe(position));
        notes.push(format!("Refuted: {law}. It holds on every row, but contradicts the rules at {position:.200}."));
    }
    if let Some((law, example)) = leads.refuted_far.as_ref().filter(|(law, _)| ranked.holds(law)) {
        let position = ranked.describe(&example.position);
        notes.push(format!("Refuted: {}. It holds on every row, but fails at {position:.200}.", brief(law)));
    }
    for prime in problem.filter(|_| oracle.evidence.rules().is_none()).map(fit::likely_moduli).iter().flatten().take(1)
    {
        notes.push(format!("The values look like residues modulo {prime}. If they are, give --mod {prime}."));
    }
    notes.extend(near_miss(ranked, target, &leads.misses));
    notes.extend(problem.and_then(|problem| some_cases(oracle, problem)));
    notes.extend(losing_positions(ranked, target));
    notes
}

fn brief(law: &Law) -> String {
    let summary = law.summary();
    if summary.chars().count() > LONGEST_LAW { format!("{summary:.LONGEST_LAW$}...") } else { summary }
}

/// The law that is wrong least often, if it is right far more often than a guess at the commonest value.
fn near_miss(ranked: &Ranked, target: &str, misses: &[Law]) -> Option<String> {
    let column = &ranked.table.find(target)?.data;
    let sample = (0..ranked.len()).step_by((ranked.len() / SAMPLE) | 1);
    let mut cells: Vec<Value> = sample.clone().map(|rank| column.get(ranked.row(rank))).collect();
    cells.sort_unstable();
    let commonest = cells.chunk_by(|a, b| a == b).map(<[_]>::len).max()?;
    let allowed = (cells.len() - commonest) / 8;
    let errors = misses.iter().map(|law| (ranked.mistakes_among(law, sample.clone(), allowed + 1).len(), law));
    let (_, law) = errors.filter(|(count, _)| *count <= allowed && allowed > 0).min_by_key(|(count, _)| *count)?;
    let most = 10_000;
    let wrong = ranked.mistakes(law, 0..ranked.len(), most);
    let first: Vec<_> = wrong.iter().take(3).map(|&rank| ranked.describe(&ranked.position(rank))).collect();
    let count = format!("{}{}", if wrong.len() == most { "at least " } else { "" }, grouped(wrong.len()));
    let rows = counted(ranked.len(), "row");
    (!wrong.is_empty())
        .then(|| format!("Near miss: {}. It fails on {count} of {rows}, first at {}.", brief(law), first.join("; ")))
}

/// A rule that holds wherever its condition does, on the whole table.
fn some_cases(oracle: &Oracle, problem: &Problem) -> Option<String> {
    let ranked = &oracle.ranked;
    let column = &ranked.table.find(&problem.target.name)?.data;
    decision_list::partial_laws(problem, &mut oracle.work_to_search(60.0)).into_iter().find_map(|(condition, value)| {
        let (condition, value) = (widen(condition, ranked), widen(value, ranked));
        let (mut applies, mut gives) = (condition.evaluator(), value.evaluator());
        let mut covered = 0;
        for rank in 0..ranked.len() {
            if applies.eval(&ranked.arguments(&condition, rank))?.is_true() {
                (gives.eval(&ranked.arguments(&value, rank))? == column.get(ranked.row(rank))).then_some(())?;
                covered += 1;
            }
        }
        let rows = counted(covered, "row");
        (covered >= FEWEST_ROWS && covered * 50 >= ranked.len()).then(|| {
            format!(
                "For some cases: {} where {}. That holds on all {rows} of them.",
                brief(&value),
                condition.main.body
            )
        })
    })
}

fn losing_positions(ranked: &Ranked, target: &str) -> Option<String> {
    let (SG | WIN, ColumnData::Bool(wins)) = (target, &ranked.table.find(WIN)?.data) else { return None };
    let draws = ranked.table.find(DRAW).map(|column| &column.data);
    let loses = |row: usize| !wins[row] && !draws.is_some_and(|draws| draws.get(row).is_true());
    let losing: Vec<_> = (0..ranked.len()).filter(|&rank| loses(ranked.row(rank))).collect();
    let show = |&rank: &usize| match &ranked.position(rank)[..] {
        [only] => only.to_string(),
        parts => parts.iter().cloned().collect::<Value>().to_string(),
    };
    let first: Vec<_> = losing.iter().take(MOST_LISTED).map(show).collect();
    let more =
        if losing.len() > MOST_LISTED { format!(", ... {} in all", grouped(losing.len())) } else { String::new() };
    (!losing.is_empty()).then(|| format!("Losing positions: {}{more}.", first.join(", ")))
}
