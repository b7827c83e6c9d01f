//! Which charts a table gets, by the shape of its positions and by its laws.

mod classes;
mod family;
mod features;
mod line;
mod numbers;
mod period;
mod plane;
pub mod plots;
mod traits;

use std::collections::BTreeMap;

use mexlab_model::law::Law;
use mexlab_model::{Column, Table, Value};

use crate::LawSection;
use crate::chart::Figure;
use crate::outcome::value_columns;
use classes::{Class, Classes};
pub use family::family;
use features::Features;
use line::Line;
use numbers::Numbers;
use plane::Slices;

const MOST_SUBJECTS: usize = 4;
const MOST_COUNTED: usize = 5000;

/// A small table for a CSV file.
pub struct Sheet {
    pub name: String,
    pub about: String,
    pub header: Vec<String>,
    pub rows: Vec<Vec<Value>>,
}

#[derive(Default)]
pub struct Views {
    pub figures: Vec<Figure>,
    pub sheets: Vec<Sheet>,
}

/// A result column that is charted by its values.
struct Subject<'a> {
    /// For the names of files.
    stem: String,
    column: &'a Column,
    numbers: Numbers<'a>,
    law: Option<&'a Law>,
}

/// The inputs that vary, as coordinates. `None` if one of them is a tuple or a string.
fn coordinates(table: &Table) -> Option<Vec<(&Column, Numbers<'_>)>> {
    let varies = |column: &&Column| (1..table.len()).any(|row| column.data.get(row) != column.data.get(0));
    let mut inputs: Vec<&Column> = table.inputs().filter(varies).collect();
    if inputs.is_empty() {
        inputs.extend(table.inputs().take(1));
    }
    inputs.into_iter().map(|column| Some((column, Numbers::of(column)?))).collect()
}

fn subjects<'a>(table: &'a Table, law_of: impl Fn(&str) -> Option<&'a Law>) -> Vec<Subject<'a>> {
    let mut subjects: Vec<Subject> = Vec::new();
    for (column, numbers) in
        value_columns(table).filter_map(|column| Some((column, Numbers::of(column)?))).take(MOST_SUBJECTS)
    {
        let stem = column.name.to_ascii_lowercase();
        let is_plain = (1..=24).contains(&stem.len()) && stem.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'_');
        let is_taken = ["losing", "claim"].contains(&&*stem) || subjects.iter().any(|other| other.stem == stem);
        let stem = if is_plain && !is_taken { stem } else { format!("result-{}", subjects.len() + 1) };
        subjects.push(Subject { stem, column, numbers, law: law_of(&column.name) });
    }
    subjects
}

/// The charts of the results.
pub fn results(table: &Table, laws: &[LawSection]) -> Views {
    let mut views = Views::default();
    if table.is_empty() {
        return views;
    }
    let law_of = |target: &str| laws.iter().find(|section| section.target == target).and_then(|section| section.law);
    let (subjects, outcomes) = (
        subjects(table, law_of),
        Classes::outcomes(table).filter(|classes| classes.of.iter().any(|&class| class != Class::Plain)),
    );
    let (outcomes, outcome_law) = (outcomes.as_ref(), ["win", "draw", "sg", "score"].into_iter().find_map(law_of));
    let (inputs, figures) = (coordinates(table), &mut views.figures);
    match inputs.as_deref() {
        None | Some([]) => {}
        Some([(_, x)]) => {
            let line = Line::new(x);
            figures.extend(subjects.iter().flat_map(|subject| line.values(subject, outcomes)));
            if subjects.iter().all(|subject| line.period(subject).is_none()) {
                figures.extend(
                    outcomes.iter().flat_map(|classes| line.classes(classes, outcome_law, subjects.is_empty())),
                );
            }
        }
        Some([(_, x), (_, y)]) => {
            figures.extend(outcomes.map(|classes| plane::classes(x, y, classes)));
            figures.extend(subjects.iter().flat_map(|subject| plane::values(x, y, subject, outcomes)));
        }
        Some(inputs) => {
            let slices = Slices::new(inputs, None);
            figures.extend(outcomes.map(|classes| slices.classes(classes)));
            figures.extend(subjects.iter().map(|subject| slices.values(subject)));
        }
    }
    if inputs.is_none() {
        for (subject, features) in subjects.iter().filter_map(|s| Some((s, Features::new(table, s.law)?))) {
            figures.push(features.values(subject));
            views.sheets.push(features.sheet(&subject.stem, &[subject.column]));
        }
        if let Some(classes) = outcomes
            && let Some(features) = Features::new(table, outcome_law)
        {
            figures.push(features.classes(classes));
            let columns: Vec<_> = table.results().filter(|column| matches!(&*column.name, "win" | "draw")).collect();
            views.sheets.push(features.sheet(classes.stem, &columns));
        }
    } else {
        views.sheets.extend(subjects.iter().filter_map(value_counts));
    }
    views
}

/// The charts of where a claim fails.
pub fn failures(table: &Table, failing: &[usize]) -> Vec<Figure> {
    let classes = Classes::claim(table.len(), failing);
    match coordinates(table).as_deref() {
        None | Some([]) => Vec::from_iter(Features::new(table, None).map(|features| features.classes(&classes))),
        Some([(_, x)]) => Line::new(x).classes(&classes, None, true),
        Some([(_, x), (_, y)]) => vec![plane::classes(x, y, &classes)],
        Some(inputs) => vec![Slices::new(inputs, classes.focus).classes(&classes)],
    }
}

/// `None` if the values are too many to be worth counting.
fn value_counts(subject: &Subject) -> Option<Sheet> {
    let (data, name) = (subject.numbers.exact()?, &subject.column.name);
    let mut counts = BTreeMap::<i64, (usize, i64)>::new();
    for row in 0..data.len() {
        counts.entry(data.get_i64(row)?).or_insert((row, 0)).1 += 1;
        if counts.len() > MOST_COUNTED {
            return None;
        }
    }
    Some(Sheet {
        name: format!("{}-counts.csv", subject.stem),
        about: format!("the number of rows for each {name}"),
        header: vec![name.clone(), "rows".into()],
        rows: counts.into_values().map(|(row, count)| vec![data.get(row), count.into()]).collect(),
    })
}
