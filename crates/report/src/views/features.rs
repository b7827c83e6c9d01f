//! Charts of results against the traits of a tuple or a string, and the counts behind them.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use mexlab_model::law::Law;
use mexlab_model::{Column, Table, Value, counted, grouped};

use super::classes::Classes;
use super::numbers::Numbers;
use super::plots::{MOST_DOTS, Plane, binning_note, count_bar, histogram};
use super::traits::{Trait, Traits};
use super::{Sheet, Subject};
use crate::chart::{Figure, Layer, Mark, Panel, Scale};

/// A sheet lists this many groups at most.
const MOST_GROUPS: usize = 20_000;

pub struct Features<'a> {
    table: &'a Table,
    found: Traits,
}

impl<'a> Features<'a> {
    /// `None` if nothing about the positions varies.
    pub fn new(table: &'a Table, law: Option<&Law>) -> Option<Self> {
        Some(Features { table, found: Traits::of(table, law) }).filter(|features| !features.found.traits.is_empty())
    }

    /// The traits as coordinates, those with the widest choice of values first.
    fn ranked(&self) -> Vec<(&Trait, Numbers<'_>)> {
        let mut ranked: Vec<_> =
            self.found.traits.iter().filter_map(|one| Some((one, Numbers::of(&one.column)?))).collect();
        ranked.sort_by_key(|(_, numbers)| Reverse(numbers.high - numbers.low > 1.0));
        ranked
    }

    fn caption(&self) -> String {
        let (seen, rows) = (self.found.rows.len(), counted(self.table.len(), "row"));
        let meanings = &self.found.glossary;
        let extent =
            if seen < self.table.len() { format!("{} of {rows}.", grouped(seen)) } else { format!("All {rows}.") };
        if meanings.is_empty() { extent } else { format!("{}. {extent}", meanings.join("; ")) }
    }

    /// A panel for each of the law's cases, or else for each trait.
    pub fn values(&self, subject: &Subject) -> Figure {
        let (ranked, found, y) = (self.ranked(), &self.found, &subject.numbers);
        let mut plots: Vec<(String, &Numbers, Vec<usize>)> = Vec::new();
        let is_in = |case: &super::traits::Case, one: &Trait| case.value.any(&mut |e| Some(e) == one.expr.as_ref());
        let usual =
            ranked.iter().find(|(one, _)| found.cases.iter().any(|case| is_in(case, one))).unwrap_or(&ranked[0]);
        for (index, case) in found.cases.iter().enumerate() {
            let x = &ranked.iter().find(|(one, _)| is_in(case, one)).unwrap_or(usual).1;
            let members: Vec<usize> = (0..found.rows.len()).filter(|&i| found.case_of[i] == index).collect();
            if !members.is_empty() {
                plots.push((
                    format!("{} if {}", case.value, case.condition)
                        .replace("<=", "≤")
                        .replace(">=", "≥")
                        .replace("!=", "≠"),
                    x,
                    members,
                ));
            }
        }
        let by_cases = !plots.is_empty();
        if !by_cases {
            plots.extend(ranked.iter().take(4).map(|(_, x)| (String::new(), x, (0..found.rows.len()).collect())));
        }

        let values = Numbers::placed(&y.label, y.scale.clone(), found.rows.iter().map(|&row| y.at(row)).collect());
        let groups = |(_, x, members): &(String, &Numbers, Vec<usize>)| {
            let side = (MOST_DOTS / plots.len()).isqrt() * 2;
            let plane = Plane::over(x, &values, members.iter().copied(), [side; 2]);
            let cells = plane.gather(members.iter().copied(), |cell: &mut (usize, usize), i| *cell = (cell.0 + 1, i));
            let mut cells: Vec<_> = cells.into_iter().filter(|cell| cell.0 > 0).collect();
            cells.sort_unstable();
            cells
        };
        let groups: Vec<_> = plots.iter().map(groups).collect();
        let bar = count_bar("positions", groups.iter().flatten().map(|group| group.0).max().unwrap_or(1));
        let aspect = [0.5, 0.85, 1.3, 0.72, 1.0, 1.0][plots.len() - 1];
        let panels = plots.iter().zip(&groups).map(|((heading, x, _), groups)| {
            let shade = |count: usize| bar.colour(Scale::logarithm(count as f64, 10));
            let points = groups.iter().map(|&(count, i)| ((x.at(i), values.at(i)), shade(count))).collect();
            let span = (x.high - x.low).max(values.high - values.low) * plots.len().min(3) as f64;
            let dots = Layer::Dots { mark: Mark::Circle, radius: (300.0 / span).clamp(4.0, 12.0) as u32, points };
            let panel = Panel::new(x.axis((x.low, x.high)), values.axis((values.low, values.high)), vec![dots]);
            Panel { heading: heading.clone(), aspect, ..panel }
        });
        let against = if plots.iter().all(|plot| plot.1.label == plots[0].1.label) {
            &plots[0].1.label
        } else {
            "features of the position"
        };
        Figure {
            name: format!("{}-by-feature", subject.stem),
            title: format!("{} against {against}{}", y.label, if by_cases { ", case by case" } else { "" }),
            caption: self.caption(),
            legend: Vec::new(),
            panels: panels.collect(),
            colour_bar: Some(bar),
        }
    }

    /// A map over two traits, or stacked counts over the only one.
    pub fn classes(&self, classes: &Classes) -> Figure {
        let (ranked, rows) = (self.ranked(), &self.found.rows);
        // Cells are large here, so even a faint mixture shows. One counterexample refutes its whole cell.
        let is_rare = classes.focus.is_some();
        let seen = Classes { of: rows.iter().map(|&row| classes.of[row]).collect(), is_rare, ..*classes };
        let (mut caption, x) = (self.caption(), &ranked[0].1);
        let (panel, by) = match ranked.get(1) {
            None => (histogram(x, "positions", Some(&|i| seen.of[i])), x.label.clone()),
            Some((_, y)) => {
                let plane = Plane::map(x, y, 0..rows.len(), 1, 64);
                let kinds = plane.gather(0..rows.len(), |kinds: &mut u8, i| *kinds |= 1 << seen.of[i] as u8);
                if kinds.iter().any(|kinds| kinds.count_ones() > 1) {
                    caption += &format!(" {}", binning_note(&seen));
                }
                let panel = plane.class_map(0..rows.len(), &seen);
                (Panel { aspect: panel.aspect.min(0.6), ..panel }, format!("{} and {}", x.label, y.label))
            }
        };
        let (name, title) = (format!("{}-by-feature", classes.stem), format!("{} by {by}", classes.title()));
        Figure { name, title, caption, legend: classes.fill_legend(), colour_bar: None, panels: vec![panel] }
    }

    /// How many rows have each combination of the traits and these columns.
    pub fn sheet(&self, stem: &str, results: &[&Column]) -> Sheet {
        let found = &self.found;
        let mut groups = BTreeMap::<Vec<Value>, i64>::new();
        for (i, &row) in found.rows.iter().enumerate() {
            let traits = found.traits.iter().map(|one| one.column.data.get(i));
            *groups.entry(traits.chain(results.iter().map(|column| column.data.get(row))).collect()).or_default() += 1;
        }
        let columns = found.traits.iter().map(|one| &one.column).chain(results.iter().copied());
        let header: Vec<String> = columns.map(|column| column.name.clone()).chain(["rows".into()]).collect();
        let mut about = format!("the number of rows for each {}", header[..header.len() - 1].join(", "));
        if found.rows.len() < self.table.len() {
            about += &format!(", among {} evenly spread", grouped(found.rows.len()));
        }
        if groups.len() > MOST_GROUPS {
            about += &format!(" (the first {} of {})", grouped(MOST_GROUPS), counted(groups.len(), "group"));
        }
        let rows = groups.into_iter().take(MOST_GROUPS).map(|(group, count)| [group, vec![count.into()]].concat());
        Sheet { name: format!("{stem}-by-feature.csv"), about, header, rows: rows.collect() }
    }
}
