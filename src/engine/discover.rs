//! Finding each column's law, and then trying to prove it.

use mexlab_analysis::{Finding, Found, periodic_law};
use mexlab_model::law::Law;
use mexlab_model::{Result, Table, Value, counted, describe_position};
use mexlab_prove::{Proof, Verdict, find_period, prove_law};

use super::hints::{ForMiner, inline_hints};
use super::subject::Seen;
use super::{Effort, Subject};

/// Heaps that the search for a provable period may solve in the default time.
const PERIOD_ROWS: usize = 6_000_000;

pub struct Discovery {
    /// The largest table that was solved.
    pub seen: Seen,
    pub entries: Vec<Entry>,
}

/// What is known about one column.
#[derive(Clone, Debug, Default)]
pub struct Entry {
    pub finding: Finding,
    pub proof: Option<Proof>,
    /// The pre-period and the period, where a theorem gives them.
    pub period: Option<(usize, usize)>,
    /// If the law has hints as parameters: the same law without them, and the Python that it calls.
    pub(super) inlined: Option<(Law, String)>,
}

#[derive(Clone, Copy, Default)]
pub struct Request<'a> {
    pub target: Option<&'a str>,
    pub runners_up: bool,
}

pub fn discover(subject: &Subject, request: Request, effort: Effort) -> Result<Discovery> {
    let mut mining_share = 0.9;
    if subject
        .game()
        .and_then(|game| game.form.as_ref())
        .is_some_and(|form| form.octal().is_some() || form.subtraction().is_some())
    {
        match by_periodicity(subject, request, effort)? {
            Some(discovery) if !request.runners_up => return Ok(discovery),
            _ => mining_share = 0.5,
        }
    }
    let mining = effort.part(mining_share);
    let settings = mexlab_analysis::Settings {
        modulus: subject.modulus.clone(),
        target: request.target.map(str::to_owned),
        seconds: mining.seconds / 0.9,
        deadline: mining.deadline,
        runners_up: request.runners_up,
    };
    let mined = mexlab_analysis::discover(&ForMiner::new(subject, request.target), &settings)?;
    let seen = subject.see(effort.budget(0.0, 0))?;
    let mut entries: Vec<Entry> = mined.findings.into_iter().map(Entry::from).collect();
    for entry in &mut entries {
        entry.inlined = entry.law().and_then(|law| inline_hints(law, &seen));
    }
    prove_all(subject, &mut entries, effort);
    Ok(Discovery { seen, entries })
}

/// The laws of an octal or a subtraction game, if a period can be proved for every column asked for.
fn by_periodicity(subject: &Subject, request: Request, effort: Effort) -> Result<Option<Discovery>> {
    let Some((game, form)) = subject.game().and_then(|game| Some((game, game.form.as_ref()?))) else { return Ok(None) };
    let first = subject.see(effort.budget(0.001, 0))?;
    let columns = first.whole.results().map(|column| column.name.as_str());
    let targets: Vec<&str> = columns.filter(|name| request.target.is_none_or(|target| target == *name)).collect();
    let mut entries = Vec::new();
    for &target in &targets {
        let Some(found) = find_period(form, &game.solver, target, effort.budget(0.4, PERIOD_ROWS)) else {
            return Ok(None);
        };
        let is_boolean = matches!(target, "win" | "draw");
        let values: Vec<Value> =
            found.values.iter().map(|&v| if is_boolean { (v != 0).into() } else { v.into() }).collect();
        let law = periodic_law(target, &game.info().parameters[0], 0, &values, found.preperiod as i64, found.period);
        let law = Some(Found { law, fitted_rows: values.len(), unseen_rows: 0, probes: 0 });
        let finding = Finding { target: target.into(), law, ..Finding::default() };
        entries.push(Entry {
            finding,
            proof: Some(found.proof),
            period: Some((found.preperiod, found.period)),
            inlined: None,
        });
    }
    // The proof is of the period. That the law spells that period is tested like any other law.
    let seen = subject.see(effort.budget(0.001, 0))?;
    for entry in &mut entries {
        let Some(found) = entry.finding.law.as_mut().filter(|found| first_mistake(&found.law, &seen.viewed).is_none())
        else {
            return Ok(None);
        };
        found.unseen_rows = seen.viewed.len().saturating_sub(found.fitted_rows);
    }
    Ok((!entries.is_empty()).then_some(Discovery { seen, entries }))
}

/// The first row of the table on which the law is wrong.
pub fn first_mistake(law: &Law, table: &Table) -> Option<usize> {
    let names = law.main.parameters.iter().map(|(name, _)| &**name).chain([law.target.as_str()]);
    let Some(columns) = names.map(|name| table.find(name)).collect::<Option<Vec<_>>>() else { return Some(0) };
    let mut evaluator = law.evaluator();
    (0..table.len()).find(|&row| {
        let mut cells: Vec<Value> = columns.iter().map(|column| column.data.get(row)).collect();
        let expected = cells.pop();
        evaluator.eval(&cells) != expected
    })
}

fn prove_all(subject: &Subject, entries: &mut [Entry], effort: Effort) {
    let Some((game, code)) =
        subject.game().filter(|game| game.beyond_proof().is_none()).and_then(|game| Some((game, game.code()?)))
    else {
        return;
    };
    let is_provable = |entry: &Entry| entry.inlined.is_none() && mexlab_model::RESULT_COLUMNS.contains(&entry.target());
    let laws: Vec<Law> = entries.iter().filter(|entry| is_provable(entry)).filter_map(Entry::law).cloned().collect();
    for (index, law) in laws.iter().enumerate() {
        let others = [&laws[..index], &laws[index + 1..]].concat();
        let verdict = prove_law(code.program(), &game.solver, law, &others, effort.budget(0.05, 1 << 16));
        let Some(entry) = entries.iter_mut().find(|entry| entry.target() == law.target) else { continue };
        match verdict {
            Verdict::Proved(proof) => entry.proof = Some(proof),
            Verdict::Refuted { position, .. } if subject.is_unfiltered() => {
                entry.withdraw(&describe_position(&game.info().parameters, &position));
            }
            Verdict::Refuted { .. } | Verdict::Undecided { .. } => {}
        }
    }
}

impl From<Finding> for Entry {
    fn from(finding: Finding) -> Entry {
        Entry { finding, ..Entry::default() }
    }
}

impl Entry {
    pub fn target(&self) -> &str {
        &self.finding.target
    }

    pub fn law(&self) -> Option<&Law> {
        self.finding.law.as_ref().map(|found| &found.law)
    }

    /// Gives up a law that turned out to be false, and keeps it as a near miss.
    pub fn withdraw(&mut self, position: &str) {
        if let Some(found) = self.finding.law.take() {
            let rows = counted(found.fitted_rows + found.unseen_rows, "row");
            self.finding
                .notes
                .push(format!("A near miss: \"{}\" holds on {rows}, but is false at {position}.", found.law.summary()));
            self.finding.runners_up.clear();
        }
    }
}

impl Discovery {
    pub fn rows(&self) -> usize {
        self.seen.viewed.len()
    }

    pub fn laws(&self) -> impl Iterator<Item = &Law> {
        self.entries.iter().filter(|entry| entry.inlined.is_none()).filter_map(Entry::law)
    }
}
