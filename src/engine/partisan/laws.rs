//! The laws of a partisan game. The miner finds a law for each part of a value or an outcome, and the law that is
//! composed of those passes the same tests as any other.

use mexlab_analysis::{Finding, Settings};
use mexlab_model::column::{OUTCOME, VALUE};
use mexlab_model::{Error, Evidence, Result, Side, Value};
use mexlab_partisan::Outcome;
use mexlab_tablegen::Detail;

use super::parts::{FIRST_LOOK, Part, Parts, portion};
use super::values::{self, Simple};
use crate::engine::Subject;
use crate::engine::hints::ForMiner;

/// Shares of the time: for a first try that finds plain laws, and for the values if the outcome is wanted too.
const QUICK_SHARE: f64 = 0.04;
const VALUE_SHARE: f64 = 0.5;

/// A finding for the target, or else for each result column.
pub fn mine(subject: &Subject, settings: &Settings) -> Result<Vec<Finding>> {
    let (first, evidence) = (subject.table(FIRST_LOOK)?, ForMiner::new(subject, settings.target.as_deref()));
    let is_wanted = |name: &&str| settings.target.as_deref().is_none_or(|target| target == *name);
    let wanted = first.results().map(|column| &*column.name).filter(is_wanted);
    let (own, others): (Vec<&str>, Vec<&str>) = wanted.partition(|name| [VALUE, OUTCOME].contains(name));
    if own.is_empty() {
        return Ok(mexlab_analysis::discover(&evidence, settings)?.findings);
    }
    // A further column, such as the temperature, gets as much time as these two together.
    let settings = &portion(settings, VALUE, 1.0 / (1 + others.len()) as f64);
    let (mut findings, mut simple) = (Vec::new(), None);
    if own.contains(&VALUE) {
        let share = if own.contains(&OUTCOME) { VALUE_SHARE } else { 1.0 };
        let (finding, parts) = values::law(&evidence, &portion(settings, VALUE, share))?;
        findings.push(finding);
        simple = Some(parts);
    }
    if own.contains(&OUTCOME) {
        let lean = subject.without_values(None).filter(|_| simple.is_some()).map(Subject::steered);
        findings.push(outcome_law(lean.as_ref().unwrap_or(subject), &portion(settings, OUTCOME, 1.0), simple)?);
    }
    for other in others {
        findings.extend(mexlab_analysis::discover(&evidence, &portion(settings, other, 1.0))?.findings);
    }
    Ok(findings)
}

/// The ways to a law for the outcome.
#[derive(Clone, Copy)]
enum Route {
    /// The four classes as the numbers 0 to 3.
    Code,
    /// Whether Left wins moving first, and whether Right does.
    Winners,
    /// The sign of the value.
    Value,
}

/// `simple` is what the search for the value's law gave, if it has run.
fn outcome_law(subject: &Subject, settings: &Settings, mut simple: Option<Option<Simple>>) -> Result<Finding> {
    let evidence = &ForMiner::new(subject, Some(OUTCOME));
    let class = |cell: &Value| {
        let mistake = || Error::input(format!("an outcome is L, R, N or P, and the table has {cell}"));
        Outcome::from_cell(cell).ok_or_else(mistake)
    };
    let code = [Part::new("code", |cell| Ok((class(cell)? as i64).into()))];
    let winners = Side::BOTH.map(|side| {
        let name = ["left", "right"][side as usize];
        Part::new(name, move |cell| Ok(class(cell)?.wins_first(side).into()))
    });
    let mut kept = Finding { target: OUTCOME.into(), ..Finding::default() };
    let quick = [Route::Winners, Route::Code].map(|route| (route, true));
    for (route, is_quick) in
        quick.into_iter().chain([Route::Value, Route::Winners, Route::Code].map(|route| (route, false)))
    {
        let spent = 2.0 * QUICK_SHARE + if matches!(simple, Some(Some(_))) { VALUE_SHARE } else { 0.0 };
        let share = |part: f64| portion(settings, OUTCOME, if is_quick { QUICK_SHARE } else { (1.0 - spent) * part });
        let finding = match route {
            Route::Winners => {
                Parts::mine(evidence, &share(0.65), &winners)?
                    .compose(evidence, settings, |composer, laws| composer.outcome_from_winners(laws))?
            }
            Route::Code => {
                Parts::mine(evidence, &share(0.35), &code)?
                    .compose(evidence, settings, |composer, laws| composer.outcome_from_code(&laws[0]))?
            }
            Route::Value => match simple.get_or_insert_with(|| simple_values(subject, settings)) {
                Some(simple) => simple.outcome_law(evidence, settings)?,
                None => continue,
            },
        };
        if finding.law.is_some() {
            return Ok(finding);
        }
        kept = super::parts::merged(kept, finding);
    }
    Ok(kept)
}

/// For a table that was solved without its values. Whatever goes wrong with those is no fault of the outcomes.
fn simple_values(subject: &Subject, settings: &Settings) -> Option<Simple> {
    let full = subject.stored.is_none().then(|| subject.with_detail(Detail::Value).steered());
    let evidence = ForMiner::new(full.as_ref().unwrap_or(subject), Some(VALUE));
    values::are_simple(&*evidence.table(FIRST_LOOK).ok()?).then_some(())?;
    values::law(&evidence, &portion(settings, VALUE, VALUE_SHARE)).ok()?.1
}
