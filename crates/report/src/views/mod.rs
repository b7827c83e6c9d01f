//! Which charts a table gets, by the shape of its positions and by its laws.

mod choices;
mod classes;
mod family;
mod features;
mod line;
mod numbers;
mod partisan;
mod period;
mod plane;
pub mod plots;
mod shading;
mod traits;

use std::collections::BTreeMap;

use mexlab_model::column::{DRAW, SCORE, SG, WIN};
use mexlab_model::law::Law;
use mexlab_model::{Column, Result, Role, Table, Value};

use crate::LawSection;
use crate::chart::Figure;
use crate::chart::palette::Ramp;
use crate::outcome::value_columns;
use crate::text::shortened;
pub use choices::{ChartChoices, ChartRange, ColourScale};
use classes::{Class, Classes};
pub use family::family;
use features::Features;
use line::Line;
use numbers::Numbers;
use plane::Slices;
use plots::Rows;
use shading::Shading;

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
    choices: &'a ChartChoices,
}

impl<'a> Subject<'a> {
    fn shading(&self, rows: impl Rows, ramp: Ramp) -> Shading<'a> {
        Shading::new(&self.numbers, self.column, rows, ramp, self.choices)
    }

    /// A value as it is written in a cell of a map.
    fn text(&self, row: usize) -> String {
        let text = match self.column.data.get(row) {
            Value::Str(word) => word.to_string(),
            Value::Bool(truth) => u8::from(truth).to_string(),
            number => number.to_string().replace('-', "−"),
        };
        shortened(&text, 40)
    }
}

/// What the rows are laid out along.
enum Axes<'a> {
    /// The position has a tuple or a string, so numbers that describe it are needed.
    Features,
    Line(Numbers<'a>),
    Plane(Numbers<'a>, Numbers<'a>),
    /// Three or more inputs, and the two that were chosen.
    Slices(Vec<(&'a Column, Numbers<'a>)>, Option<[usize; 2]>),
}

impl<'a> Axes<'a> {
    fn of(table: &'a Table, choices: &ChartChoices) -> Axes<'a> {
        let varies = |column: &&Column| (1..table.len()).any(|row| column.data.get(row) != column.data.get(0));
        let mut inputs: Vec<&Column> = table.inputs().filter(varies).collect();
        if inputs.is_empty() {
            inputs.extend(table.inputs().take(1));
        }
        let placed = |columns: &[&'a Column]| -> Option<Vec<_>> {
            columns.iter().map(|&column| Some((column, Numbers::of(column)?))).collect()
        };
        let mut chosen: Vec<&Column> = choices.axes.iter().filter_map(|name| table.find(name)).collect();
        chosen.truncate(if charted_result(table, choices).is_some() { 1 } else { 2 });
        let place = |axis: &&Column| inputs.iter().position(|input| input.name == axis.name);
        let pair = chosen.iter().map(place).collect::<Option<Vec<_>>>().and_then(|places| places.try_into().ok());
        let is_sliced = inputs.len() > 2 && (chosen.is_empty() || pair.is_some());
        if let Some(inputs) = is_sliced.then(|| placed(&inputs)).flatten() {
            return Axes::Slices(inputs, pair);
        }
        let mut axes = placed(if chosen.is_empty() { &inputs } else { &chosen }).unwrap_or_default().into_iter();
        match (axes.next(), axes.next()) {
            (Some((_, x)), Some((_, y))) => Axes::Plane(x, y),
            (Some((_, x)), None) => Axes::Line(x),
            _ => Axes::Features,
        }
    }
}

/// The result that was chosen as the upright axis.
fn charted_result<'a>(table: &'a Table, choices: &ChartChoices) -> Option<&'a Column> {
    table.find(choices.axes.get(1)?).filter(|column| column.role == Role::Result)
}

fn subjects<'a>(table: &'a Table, laws: &[LawSection<'a>], choices: &'a ChartChoices) -> Vec<Subject<'a>> {
    let columns = charted_result(table, choices).map_or_else(|| value_columns(table).collect(), |only| vec![only]);
    let placed = |column: &'a Column| Some((column, Numbers::of(column).or_else(|| Numbers::of_words(column))?));
    let mut subjects: Vec<Subject> = Vec::new();
    for (column, numbers) in columns.into_iter().filter_map(placed).take(MOST_SUBJECTS) {
        let stem = column.name.to_ascii_lowercase();
        let is_plain = (1..=24).contains(&stem.len()) && stem.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'_');
        let is_taken = ["losing", "claim"].contains(&&*stem) || subjects.iter().any(|other| other.stem == stem);
        let stem = if is_plain && !is_taken { stem } else { format!("result-{}", subjects.len() + 1) };
        subjects.push(Subject { stem, column, numbers, law: law_of(laws, &column.name), choices });
    }
    subjects
}

fn law_of<'a>(laws: &[LawSection<'a>], target: &str) -> Option<&'a Law> {
    laws.iter().find(|section| section.target == target).and_then(|section| section.law)
}

/// The charts of the results.
pub fn results(table: &Table, laws: &[LawSection], choices: &ChartChoices) -> Result<Views> {
    if table.is_empty() {
        return Ok(Views::default());
    }
    // On a map a result is the colour, so its range is that of the colour bar.
    let is_map = || matches!(Axes::of(table, choices), Axes::Plane(..) | Axes::Slices(..));
    let (table, cut) = choices.cut(table, |column| column.role != Role::Result || !is_map())?;
    let mut views = all_rows(&table, laws, choices);
    views.figures.iter_mut().for_each(|figure| figure.caption.insert_str(0, &cut));
    if !cut.is_empty() {
        views.sheets.iter_mut().for_each(|sheet| sheet.about += ", within the ranges of the charts");
    }
    Ok(views)
}

fn all_rows(table: &Table, laws: &[LawSection], choices: &ChartChoices) -> Views {
    let subjects = subjects(table, laws, choices);
    let outcomes = Classes::outcomes(table).filter(|classes| classes.of.iter().any(|&class| class != Class::Plain));
    let outcome_law = [WIN, DRAW, SG, SCORE].into_iter().find_map(|target| law_of(laws, target));
    let axes = Axes::of(table, choices);
    let (outcomes, mut figures, mut sheets) = (outcomes.as_ref(), partisan::figures(table, &axes), Vec::new());
    match axes {
        Axes::Line(x) => {
            let line = Line::new(&x);
            figures.extend(subjects.iter().flat_map(|subject| line.values(subject, outcomes)));
            if subjects.iter().all(|subject| line.period(subject).is_none()) {
                figures.extend(
                    outcomes.iter().flat_map(|classes| line.classes(classes, outcome_law, subjects.is_empty())),
                );
            }
        }
        Axes::Plane(x, y) => {
            figures.extend(outcomes.iter().flat_map(|classes| plane::classes(&x, &y, classes)));
            figures.extend(subjects.iter().flat_map(|subject| plane::values(&x, &y, subject, outcomes)));
        }
        Axes::Slices(inputs, chosen) => {
            let slices = Slices::new(&inputs, chosen, None);
            figures.extend(outcomes.map(|classes| slices.classes(classes)));
            figures.extend(subjects.iter().map(|subject| slices.values(subject)));
        }
        Axes::Features => {
            for (subject, features) in subjects.iter().filter_map(|s| Some((s, Features::new(table, s.law)?))) {
                figures.push(features.values(subject));
                sheets.push(features.sheet(&subject.stem, &[subject.column]));
            }
            if let Some(classes) = outcomes
                && let Some(features) = Features::new(table, outcome_law)
            {
                figures.push(features.classes(classes));
                let columns: Vec<_> = table.results().filter(|column| matches!(&*column.name, WIN | DRAW)).collect();
                sheets.push(features.sheet(classes.stem, &columns));
            }
            return Views { figures, sheets };
        }
    }
    Views { figures, sheets: subjects.iter().filter_map(value_counts).collect() }
}

/// The charts of where a claim fails. No range applies to them, since it could hide a counterexample.
pub fn failures(table: &Table, failing: &[usize], choices: &ChartChoices) -> Vec<Figure> {
    let classes = Classes::claim(table.len(), failing);
    match Axes::of(table, choices) {
        Axes::Features => Vec::from_iter(Features::new(table, None).map(|features| features.classes(&classes))),
        Axes::Line(x) => Line::new(&x).classes(&classes, None, true),
        Axes::Plane(x, y) => plane::classes(&x, &y, &classes),
        Axes::Slices(inputs, chosen) => vec![Slices::new(&inputs, chosen, classes.focus).classes(&classes)],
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
