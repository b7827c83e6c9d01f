use std::path::{Path, PathBuf};
use std::time::Duration;

use mexlab_model::{Budget, Error, Evidence, Result};
use mexlab_store::Inputs;

use super::{Finding, Game, Language, Law, Table, Verdict};
use crate::engine::check::check;
use crate::engine::discover::{Request, discover};
use crate::engine::export::{self, Claimed};
use crate::engine::prove::prove;
use crate::engine::{Effort, Subject, View, publish};

#[derive(Clone, Debug)]
pub(super) enum Origin {
    Game(Game),
    Table(Table),
}

/// A question about a game or a table. The methods that narrow it do what the command line's flags do.
///
/// ```
/// use mexlab::{Game, Language};
///
/// let sums = Game::from_source("def answer(n): return sum(range(n + 1))")?;
/// let even = sums.query().filter("n % 2 == 0").column("half", "n // 2");
/// assert_eq!(even.clone().size(4).table()?.column("answer")?, [3.into(), 10.into()]);
/// let code = even.size(100).export_claim("answer == n // 2 * (n + 1)", Language::Cpp, true)?;
/// assert!(code.contains("int main"));
/// # Ok::<(), mexlab::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Query {
    origin: Origin,
    size: Option<u64>,
    target: Option<String>,
    view: View,
    extra: Vec<String>,
    seconds: f64,
}

impl Query {
    pub(super) fn new(origin: Origin) -> Query {
        let (size, target, view, extra) = Default::default();
        Query { origin, size, target, view, extra, seconds: Effort::DEFAULT_SECONDS }
    }

    /// `--size`: solves this size of a game, whose table otherwise grows. A finished table is always taken whole.
    pub fn size(self, size: u64) -> Query {
        Query { size: Some(size), ..self }
    }

    /// `--target`: works on this column alone.
    pub fn target(self, column: &str) -> Query {
        Query { target: Some(column.into()), ..self }
    }

    /// `--time`: scales the budgets of work.
    pub fn time(self, time: Duration) -> Query {
        Query { seconds: time.as_secs_f64(), ..self }
    }

    /// `--where`: keeps the rows for which a Python expression holds, besides any earlier one.
    pub fn filter(mut self, condition: &str) -> Query {
        let earlier = self.view.filter.take();
        self.view.filter = Some(earlier.map_or(condition.into(), |earlier| format!("({earlier}) and ({condition})")));
        self
    }

    /// `--column`: adds a column that a Python expression gives.
    pub fn column(mut self, name: &str, expression: &str) -> Query {
        self.view.columns.push((name.into(), expression.into()));
        self
    }

    /// `--with`: adds a column that costs extra, such as the `temperature` of a partisan game.
    pub fn with(mut self, column: &str) -> Query {
        self.extra.push(column.into());
        self
    }

    fn subject(&self, claim: Option<&str>) -> Result<Subject> {
        let subject = match &self.origin {
            Origin::Game(game) => {
                Subject::of_game(game.playable.clone(), self.size, self.view.clone(), game.limits.clone())
            }
            Origin::Table(table) => table.subject(self.view.clone())?.0,
        };
        let subject = subject.with_columns_for(&self.extra, self.target.as_deref(), claim.as_slice())?;
        Ok(if claim.is_none() { subject.steered() } else { subject })
    }

    fn request(&self) -> Request<'_> {
        Request { target: self.target.as_deref(), ..Request::default() }
    }

    /// The rows and their results. A game needs a size.
    pub fn table(&self) -> Result<Table> {
        let subject = self.subject(None)?;
        if subject.can_grow() {
            return Err(Error::input("the table of a game needs a size"));
        }
        let rows = subject.see(Budget { rows: usize::MAX, work: u64::MAX, deadline: None })?.viewed;
        Ok(Table::of(rows, &subject))
    }

    /// Searches for the law of each result column, tests it, and proves it if it can.
    pub fn findings(&self) -> Result<Vec<Finding>> {
        let subject = self.subject(None)?;
        let mut findings = Finding::all(&subject, discover(&subject, self.request(), Effort::of(self.seconds))?);
        if let Some(cause) = subject.stopped_by() {
            let note = format!("The table stopped growing at a limit: {cause}");
            findings.iter_mut().for_each(|finding| finding.notes.push(note.clone()));
        }
        Ok(findings)
    }

    /// The laws among the findings.
    pub fn laws(&self) -> Result<Vec<Law>> {
        Ok(self.findings()?.into_iter().filter_map(|finding| finding.law).collect())
    }

    /// Tests a Python expression over a row's columns on ever larger tables.
    pub fn check(&self, claim: &str) -> Result<Verdict> {
        check(&self.subject(Some(claim))?, claim, Effort::of(self.seconds)).map(Verdict::checked)
    }

    /// Decides such a claim for every row of every size, where it can. It needs rules.
    pub fn prove(&self, claim: &str) -> Result<Verdict> {
        let subject = self.subject(Some(claim))?;
        subject.rules("prove")?;
        prove(&subject.growing(), claim, Effort::of(self.seconds)).map(Verdict::decided)
    }

    /// Code for a claim such as `sg == a ^ b`, once it has been checked, and proved if it can be.
    /// A false claim is an error that names its counterexample.
    pub fn export_claim(&self, claim: &str, language: Language, main: bool) -> Result<String> {
        let (subject, effort) = (self.subject(Some(claim))?, Effort::of(self.seconds));
        match export::claim(&subject, claim, self.target.as_deref(), language.printing(main), effort)? {
            Claimed::Code(code) => Ok(code),
            Claimed::Refuted(row) => Err(Error::input(Verdict::refuted(row, Vec::new(), 0).to_string())),
        }
    }

    /// Code that holds the solved rows, packed, and a warning if it is too long to submit. A game needs a size.
    pub fn export_table(&self, language: Language, main: bool) -> Result<(String, Option<String>)> {
        export::table(&self.subject(None)?, self.target.as_deref(), language.printing(main), Effort::of(self.seconds))
    }

    /// The name and the bytes of each file of a report, which are also written if a folder is given.
    /// With a claim, the report shows where it fails.
    pub fn report(&self, folder: Option<&Path>, claim: Option<&str>) -> Result<Vec<(String, Vec<u8>)>> {
        let source = match &self.origin {
            Origin::Game(game) => game.playable.script().map(|script| PathBuf::from(&script.name)),
            Origin::Table(table) => table.path.clone(),
        };
        let open = |folder| {
            crate::sweep::protect(folder)?;
            publish::open_folder(folder, Inputs::of(source.into_iter().chain(claim.map(PathBuf::from))))
        };
        let (subject, folder) = (self.subject(claim)?, folder.map(open).transpose()?);
        let files = publish::render(&subject, self.request(), claim, Default::default(), Effort::of(self.seconds))?;
        // An interrupted search would pass for one that found no law.
        folder.filter(|_| !mexlab_model::is_interrupted()).map(|folder| folder.replace(&files)).transpose()?;
        Ok(files)
    }
}
