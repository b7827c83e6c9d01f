//! Finding each column's law, and then trying to prove it.

use mexlab_analysis::{Candidate, Finding};
use mexlab_model::law::Law;
use mexlab_model::{Result, Table, Value, counted};
use mexlab_prove::Proof;

use super::hints::{ForMiner, inline_hints};
use super::subject::Seen;
use super::theorems::{may_have_a_period, periodic_laws, prove_laws};
use super::{Effort, Subject};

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
    /// A Python expression whose unknown names are constants to solve for.
    pub shape: Option<&'a str>,
}

pub fn discover(subject: &Subject, request: Request, effort: Effort) -> Result<Discovery> {
    let theorems = if request.shape.is_none() { periodic_laws(subject, request.target, effort)? } else { None };
    let theorems = theorems.unwrap_or_default();
    if !theorems.is_empty() && !request.runners_up {
        return Ok(Discovery { seen: subject.see(effort.budget(0.001, 0))?, entries: theorems });
    }
    let mining_share = if may_have_a_period(subject) { 0.5 } else { 0.9 };
    let mining = effort.part(mining_share);
    let settings = mexlab_analysis::Settings {
        modulus: subject.modulus.clone(),
        target: request.target.map(str::to_owned),
        seconds: mining.seconds / 0.9,
        deadline: mining.deadline,
        runners_up: request.runners_up,
        shape: request.shape.map(str::to_owned),
    };
    let findings = match subject.is_partisan() {
        true => super::partisan::mine(subject, &settings)?,
        false => mexlab_analysis::discover(&ForMiner::new(subject, request.target), &settings)?.findings,
    };
    let seen = subject.see(effort.budget(0.0, 0))?;
    let mut entries: Vec<Entry> = findings.into_iter().map(Entry::from).collect();
    for entry in &mut entries {
        entry.inlined = entry.law().and_then(|law| inline_hints(law, &seen));
    }
    prove_laws(subject, &seen, &mut entries, theorems, effort);
    Ok(Discovery { seen, entries })
}

/// The first row of the table on which the law is wrong.
pub fn first_mistake(law: &Law, table: &Table) -> Option<usize> {
    let names = law.main.parameters.iter().map(|(name, _)| &**name).chain([law.target.as_str()]);
    let Some(columns) = names.map(|name| table.find(name)).collect::<Option<Vec<_>>>() else { return Some(0) };
    let mut evaluator = law.evaluator();
    (0..table.len()).find(|&row| {
        let mut cells: Vec<Value> = columns.iter().map(|column| column.data.get(row)).collect();
        let expected = cells.pop();
        match (evaluator.eval(&cells), expected) {
            // A law for the values of a partisan game writes out the numbers among them too.
            (Some(Value::Str(text)), Some(cell)) => *text != mexlab_partisan::cell_text(&cell),
            (value, cell) => value != cell,
        }
    })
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

    /// A proved law comes from its proof, so the two cannot differ.
    pub fn law(&self) -> Option<&Law> {
        self.proof.as_ref().map_or(self.finding.law.as_ref().map(|found| &found.law), Proof::law)
    }

    /// Where there is no law: those that fit every row but are not trusted, shortest first.
    pub fn candidates(&self) -> &[Candidate] {
        if self.law().is_some() { &[] } else { &self.finding.candidates }
    }

    /// Takes the proof's law for the column's.
    pub(super) fn adopt(&mut self, proof: Proof, seen: &Seen) {
        self.inlined = proof.law().and_then(|law| inline_hints(law, seen));
        self.proof = Some(proof);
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

    /// Self-contained source that defines a candidate as `law` of the position.
    pub fn python(&self, candidate: &Candidate) -> String {
        let inlined = inline_hints(&candidate.law, &self.seen);
        inlined.map_or_else(|| candidate.law.python(), |(law, hints)| hints + &law.python())
    }

    pub fn laws(&self) -> impl Iterator<Item = &Law> {
        self.entries.iter().filter(|entry| entry.inlined.is_none()).filter_map(Entry::law)
    }
}
