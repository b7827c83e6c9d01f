//! Writing a report's folder.

use std::path::Path;

use mexlab_model::{Error, Evidence, Result, Table, counted, describe_position};
use mexlab_report::{ChartChoices, ClaimSection, Files, LawSection, Report};
use mexlab_store::{Format, Inputs, OutputFolder, TableWriter, write_atomically};

use super::discover::{Discovery, Entry, Request, discover, first_mistake};
use super::subject::Seen;
use super::view::compile_claim;
use super::{Effort, Subject, check};

/// Without `--size`, the charts and the CSV hold at most this many of the rows that were solved.
const MOST_ROWS: usize = 70_000;

const TABLE_FILE: &str = "table.csv";

/// The files of the report.
///
/// A size chooses the rows that are shown. The laws come from a table that grows as it must.
pub fn render(
    subject: &Subject,
    request: Request,
    claim: Option<&str>,
    charts: ChartChoices,
    effort: Effort,
) -> Result<Files> {
    let shown = subject.size.map(|_| subject.see(effort.budget(1.0, 0))).transpose()?;
    let growing = subject.size.map(|_| subject.growing());
    // Solving the requested size takes what it takes.
    let effort = Effort::of(effort.seconds);
    let first = growing.as_ref().unwrap_or(subject).see(effort.budget(0.001, 0))?;
    if let Some(claim) = claim.filter(|claim| !claim.contains("draw")) {
        compile_claim(claim, &first.viewed, subject.game(), &subject.limits)?;
    }
    charts.check(&first.viewed)?;
    let mut discovery = discover(growing.as_ref().unwrap_or(subject), request, effort)?;
    let seen = match shown {
        Some(shown) => {
            recheck(&mut discovery, &shown.viewed);
            shown
        }
        None if subject.can_grow() => {
            Seen { viewed: smaller_sizes(&discovery.seen.viewed).into(), ..discovery.seen.clone() }
        }
        None => discovery.seen.clone(),
    };
    let table = &*seen.viewed;
    if table.is_empty() {
        return Err(Error::input("no row is left to report on; see --where"));
    }
    let game = subject.game();
    let report = Report {
        title: subject.title.clone(),
        description: game.map(|game| game.info().description.clone()).unwrap_or_default(),
        rules: game.and_then(|game| game.script()).map(|script| script.text.clone()),
        table,
        laws: discovery
            .entries
            .iter()
            .filter(|e| table.find(e.target()).is_some())
            .map(|e| section(e, discovery.rows()))
            .collect(),
        claim: claim.map(|claim| claim_section(subject, &seen, claim, Effort::of(effort.seconds))).transpose()?,
        charts,
    };
    with_table(table, mexlab_report::render(&report)?)
}

/// Withdraws a law that fails on rows which the search never reached.
fn recheck(discovery: &mut Discovery, table: &Table) {
    if table.len() <= discovery.rows() {
        return;
    }
    let inputs: Vec<_> = table.inputs().map(|column| &column.name).collect();
    for entry in discovery.entries.iter_mut().filter(|entry| entry.proof.is_none()) {
        entry.finding.candidates.retain(|candidate| first_mistake(&candidate.law, table).is_none());
        if let Some(row) = entry.law().and_then(|law| first_mistake(law, table)) {
            entry.withdraw(&describe_position(&inputs, &table.position(row)));
        }
    }
}

/// The rows of the largest size that keeps within `MOST_ROWS`.
fn smaller_sizes(table: &Table) -> Table {
    let mut sizes = table.sizes.clone();
    sizes.sort_unstable();
    match sizes.get(MOST_ROWS) {
        Some(&too_large) if too_large > sizes[0] => {
            table.select(&(0..table.len()).filter(|&row| table.sizes[row] < too_large).collect::<Vec<_>>())
        }
        _ => table.clone(),
    }
}

fn section(entry: &Entry, rows: usize) -> LawSection<'_> {
    LawSection {
        target: entry.target().into(),
        law: entry.law(),
        status: entry.status().into(),
        evidence: entry.evidence(rows),
        proof: entry.proof.as_ref().map(|proof| proof.argument()).unwrap_or_default(),
        notes: entry.remarks(),
        candidates: entry.candidates().iter().map(|candidate| (&candidate.law, &*candidate.reason)).collect(),
    }
}

fn claim_section(subject: &Subject, seen: &Seen, claim: &str, effort: Effort) -> Result<ClaimSection> {
    let table = &seen.viewed;
    let formula = compile_claim(claim, table, subject.game(), &subject.limits)?;
    let tested = check::test(subject, seen, &formula, effort.budget(0.2, 0))?;
    let rows = counted(table.len() - tested.skipped, "row");
    let verdict = match tested.failing.first() {
        None => format!("Holds on {rows}. Not proved."),
        Some(&row) => {
            let first = describe_position(&table.names(), &table.row(row));
            format!("Refuted on {} of {rows}, first at {first}.", mexlab_model::grouped(tested.failing.len()))
        }
    };
    Ok(ClaimSection { text: claim.into(), verdict, failing_rows: tested.failing })
}

/// The folder for a report, unless the report would replace one of its `inputs` or a file of the user's.
pub fn open_folder(folder: &Path, inputs: Inputs) -> Result<OutputFolder> {
    OutputFolder::open(folder, inputs, &[TABLE_FILE, "README.md", "index.html"])
}

/// `table.csv`, and then the rendered files.
pub fn with_table(table: &Table, mut files: Files) -> Result<Files> {
    let mut csv = Vec::new();
    let mut writer = TableWriter::new(Format::Csv, &mut csv, None);
    writer.write(table)?;
    writer.finish()?;
    files.insert(0, (TABLE_FILE.to_owned(), csv));
    Ok(files)
}

pub fn write_file(path: &Path, bytes: &[u8]) -> Result<()> {
    write_atomically(path, |out| {
        out.write_all(bytes).map_err(|cause| Error::io(format_args!("write {}", path.display()), &cause))
    })
}
