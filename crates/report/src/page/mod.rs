//! A game's report.

mod document;
mod markdown;
mod sweep;

use mexlab_model::law::Law;
use mexlab_model::{Result, Table};

use crate::text::one_line;
use crate::views::plots::extent;
use crate::{ChartChoices, Files, views};
use document::{Block, Document};
pub use sweep::{SweepMember, render_sweep};

/// How many rows of a table the page shows.
const SHOWN_ROWS: usize = 20;

#[derive(Clone, Debug)]
pub struct Report<'a> {
    pub title: String,
    /// The rules in words. A blank line ends a paragraph.
    pub description: String,
    /// The text of the game file.
    pub rules: Option<String>,
    pub table: &'a Table,
    pub laws: Vec<LawSection<'a>>,
    pub claim: Option<ClaimSection>,
    pub charts: ChartChoices,
}

/// What is known about one result column.
#[derive(Clone, Debug, Default)]
pub struct LawSection<'a> {
    pub target: String,
    pub law: Option<&'a Law>,
    /// `proved`, `checked` or `none`.
    pub status: String,
    /// One sentence.
    pub evidence: String,
    /// The steps of the argument.
    pub proof: Vec<String>,
    pub notes: Vec<String>,
    /// Formulas that fit every row but are not trusted, each with the reason.
    pub candidates: Vec<(&'a Law, &'a str)>,
}

#[derive(Clone, Debug, Default)]
pub struct ClaimSection {
    pub text: String,
    /// One sentence.
    pub verdict: String,
    /// The counterexample first.
    pub failing_rows: Vec<usize>,
}

/// Charts, counts, `README.md` and `index.html`. The same report gives the same bytes.
/// The pages link to a `table.csv`, which the caller writes.
pub fn render(report: &Report) -> Result<Files> {
    let table = report.table;
    report.charts.check(table)?;
    let mut page = Document::new(&report.title, table.names());
    without_title(&report.description, &report.title)
        .replace("\r\n", "\n")
        .split("\n\n")
        .for_each(|text| page.paragraph(text));

    if let Some(claim) = &report.claim {
        page.section("Claim");
        page.code("python", &claim.text);
        page.paragraph(&claim.verdict);
        let failing: Vec<usize> = claim.failing_rows.iter().copied().filter(|&row| row < table.len()).collect();
        if !failing.is_empty() {
            page.charts(&views::failures(table, &failing, &report.charts))?;
            let shown = failing.len().min(SHOWN_ROWS / 2);
            page.paragraph(&format!("Where it fails. {}", extent(shown, failing.len())));
            page.table(&table.names(), &failing[..shown].iter().map(|&row| table.row(row)).collect::<Vec<_>>());
        }
    }

    if !report.laws.is_empty() {
        page.section("Laws");
    }
    for section in &report.laws {
        let status = if section.law.is_none() { "no law found".into() } else { one_line(&section.status) };
        page.push(Block::Law { target: one_line(&section.target), status });
        section.law.iter().for_each(|law| page.code("text", &law.text()));
        page.paragraph(&section.evidence);
        page.list(true, &section.proof);
        section.notes.iter().for_each(|note| page.paragraph(note));
        for (candidate, reason) in &section.candidates {
            page.paragraph(&format!("This candidate fits every row, but it is not a law. {reason}"));
            // The label stays with the formula if the block is copied.
            page.code("text", &format!("Unconfirmed: {}", candidate.text()));
        }
    }

    let views = views::results(table, &report.laws, &report.charts)?;
    if !views.figures.is_empty() {
        page.section("Charts");
        page.charts(&views.figures)?;
    }
    if let Some(rules) = &report.rules {
        page.section("Rules");
        page.code("python", rules);
    }
    page.section("Table");
    let shown = table.len().min(SHOWN_ROWS);
    page.paragraph(&extent(shown, table.len()));
    page.table(&table.names(), &(0..shown).map(|row| table.row(row)).collect::<Vec<_>>());
    page.sheets(&[("table.csv", "the table")], &views.sheets)?;
    page.finish()
}

/// A docstring often opens with "Title: ", which the heading has just said.
fn without_title(description: &str, title: &str) -> String {
    let Some(rest) = description.strip_prefix(title).and_then(|rest| rest.strip_prefix(": ")) else {
        return description.into();
    };
    // A single letter may be a variable, whose case matters.
    let is_word = rest.bytes().take_while(u8::is_ascii_lowercase).count() > 1;
    if is_word { rest[..1].to_ascii_uppercase() + &rest[1..] } else { rest.into() }
}
