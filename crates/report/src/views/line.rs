//! Charts of a game whose position is one integer.

use mexlab_model::law::Law;
use mexlab_model::{Column, ColumnData, Role, counted, grouped};

use super::Subject;
use super::classes::{Class, Classes};
use super::numbers::Numbers;
use super::period::{self, Period};
use super::plots::{MOST_DOTS, extent, histogram, scatter};
use super::shading::Shading;
use crate::chart::palette::{ORANGE, Ramp, Rgb};
use crate::chart::{Axis, Cells, Figure, Key, Layer, Mark, Panel, Scale};

const FIRST_ROWS: usize = 128;
const MOST_FOLDS: i64 = 300;

pub struct Line<'a> {
    x: &'a Numbers<'a>,
    /// The first position, if the rows count up from it by ones.
    first: Option<i64>,
}

impl<'a> Line<'a> {
    pub fn new(x: &'a Numbers<'a>) -> Self {
        let counts_up = x.exact().is_some() && (0..x.len).all(|row| x.at(row) == x.low + row as f64);
        Line { x, first: counts_up.then_some(x.low as i64) }
    }

    pub fn values(&self, subject: &Subject, outcomes: Option<&Classes>) -> Vec<Figure> {
        let (x, y, rows) = (self.x, &subject.numbers, self.x.len);
        let plot = |suffix: &str, x: &Numbers, y: &Numbers, shown: usize, note: &str| Figure {
            name: format!("{}-{suffix}", subject.stem),
            title: format!("{} against {}", y.label, x.label),
            caption: format!("{}{note}", extent(shown, rows)),
            ..scatter(x, y, 0..shown, outcomes)
        };
        let period = self.period(subject);
        let mut figures = Vec::from_iter(period.and_then(|period| self.folded(subject, period)));
        figures.push(plot("start", x, y, if rows > 2 * FIRST_ROWS { FIRST_ROWS } else { rows }, ""));
        if rows <= 2 * FIRST_ROWS || period.is_some() {
            return figures;
        }
        let Some(base) = subject.law.and_then(period::base).filter(|_| x.scale == Scale::PLAIN) else {
            figures.push(plot("all", x, y, rows, ""));
            if subject.law.is_none() && y.high - y.low < rows as f64 / 8.0 {
                figures.push(Figure {
                    name: format!("{}-counts", subject.stem),
                    title: format!("how often each value of {} occurs", y.label),
                    caption: extent(rows, rows),
                    panels: vec![histogram(y, "rows", None)],
                    ..Figure::default()
                });
            }
            return figures;
        };
        // Values that stay small show the pattern best as they are, and over many powers.
        let grows = y.high - y.low > 100.0;
        let shown = if grows { rows.min((base as usize).pow(MOST_DOTS.ilog(base as usize)).max(1000)) } else { rows };
        let y = if grows { y.logarithmic(base) } else { std::borrow::Cow::Borrowed(y) };
        let note = format!(" The axis gives each power of {base} the same room, since the law is about them.");
        let mut figure = plot("log", &x.logarithmic(base), &y, shown, &note);
        figure.title += ", by powers";
        figures.push(figure);
        figures
    }

    pub fn period(&self, subject: &Subject) -> Option<Period> {
        let data = self.first.and(subject.numbers.exact())?;
        period::find(data.len(), |row| data.get_i64(row).unwrap_or(0), subject.law)
    }

    /// The rows from `from` up to `to` in lines of `width`, each line starting at a multiple of it.
    pub fn lines(
        &self,
        width: usize,
        (from, to): (usize, usize),
        cell: impl Fn(usize) -> (Rgb, String),
    ) -> Option<Panel> {
        let (first, width) = (self.first?, width as i64);
        let top = (first + from as i64).div_euclid(width);
        let count = ((first + to.min(self.x.len) as i64 - 1).div_euclid(width) + 1 - top).min(MOST_FOLDS);
        let row = |n: i64| usize::try_from(n - first).ok().filter(|&row| row < self.x.len);
        let cells = (top * width..(top + count) * width).map(|n| row(n).map(&cell).unzip());
        let (colours, texts) = cells.map(|(colour, text)| (colour, text.unwrap_or_default())).unzip();
        let [upper, lower] = [top, top + count].map(|line| (line as f64 - 0.5) * width as f64);
        let (right, name) = (width as f64 - 0.5, &self.x.label);
        let cells = Cells { corners: [(-0.5, upper), (right, lower)], columns: width as usize, colours, texts };
        let across = Axis::new(format!("{name} mod {width}"), -0.5, right, Scale::PLAIN);
        let down = Axis::new(format!("{name} at the start of the line"), lower, upper, Scale::Linear(width));
        let aspect = (count as f64 / width as f64).clamp(0.45, 0.55);
        Some(Panel { aspect, ..Panel::new(across, down, vec![Layer::Cells(cells)]) })
    }

    /// The width of the lines, and how many rows show the period settling.
    pub fn fold(period: Period) -> (usize, usize) {
        let width = period.length * 12_usize.div_ceil(period.length).min(if period.length > 7 { 1 } else { 6 });
        (width, (period.start + 3 * width).max(8 * width))
    }

    pub fn settling(&self, period: Period) -> String {
        let from = grouped(self.first.unwrap_or(0) + period.start as i64);
        format!("From {} = {from} to the end of the table, each column is constant.", self.x.label)
    }

    fn folded(&self, subject: &Subject, period: Period) -> Option<Figure> {
        let (first, data, length) = (self.first?, subject.numbers.exact()?, period.length);
        let level = |row: usize| {
            let turns = (first + row as i64).div_euclid(length as i64);
            i128::from(data.get_i64(row).unwrap_or(0)) - i128::from(period.saltus) * i128::from(turns)
        };
        let settled = |row: usize| level(row + period.start.saturating_sub(row).div_ceil(length) * length);
        let exceptions = (0..period.start).filter(|&row| level(row) != settled(row)).count();
        let label = match period.saltus {
            0 => subject.numbers.label.clone(),
            saltus => {
                let sign = if saltus < 0 { '+' } else { '−' };
                format!("{} {sign} {} ⌊{} / {length}⌋", subject.numbers.label, saltus.abs(), self.x.label)
            }
        };
        let regular = (0..length).map(|row| settled(row) as i64).collect();
        let regular = Column::new(&label, Role::Derived, ColumnData::Int(regular));
        let Shading { places, bar, note } =
            Shading::new(&Numbers::of(&regular)?, &regular, 0..length, Ramp::Blues, subject.choices);
        let (width, shown) = Line::fold(period);
        let from = shown.saturating_sub((MOST_FOLDS as usize - 1) * width);
        let panel = self.lines(width, (from, shown), |row| {
            let colour =
                if level(row) == settled(row) { bar.colour(places.place_of(level(row) as f64)) } else { ORANGE };
            (colour, level(row).to_string().replace('-', "−"))
        })?;
        let key = Key {
            label: format!("off the period ({})", counted(exceptions, "value")),
            mark: Mark::Square,
            colour: ORANGE,
        };
        Some(Figure {
            name: format!("{}-folded", subject.stem),
            title: format!("{label} folded at period {length}"),
            caption: self.settling(period) + note,
            legend: Vec::from_iter((exceptions > 0).then_some(key)),
            colour_bar: Some(bar),
            panels: vec![panel],
        })
    }

    /// `with_map` asks for the rows themselves, where no other chart shows their classes.
    pub fn classes(&self, classes: &Classes, law: Option<&Law>, with_map: bool) -> Vec<Figure> {
        let rows = self.x.len;
        let period = self.first.and_then(|_| period::find(rows, |row| classes.of[row] as i64, law));
        let period = period.filter(|period| period.saltus == 0 && classes.focus.is_none());
        let (width, shown) = period.map_or((20, 300), Line::fold);
        let from = classes.focus.filter(|&row| row >= shown - width).map_or(0, |row| row - shown / 2);
        let map = self.lines(width, (from, from + shown), |row| {
            let class = classes.of[row];
            (class.fill(), if class == Class::Plain { String::new() } else { self.x.at(row).to_string() })
        });
        let has_map = map.is_some();
        let map = map.filter(|_| with_map || period.is_some()).map(|panel| Figure {
            name: format!("{}-map", classes.stem),
            title: classes.title()
                + &period.map(|period| format!(" folded at period {}", period.length)).unwrap_or_default(),
            caption: period.map_or_else(
                || format!("{} among {}.", counted(classes.marked(), classes.noun), counted(rows, "row")),
                |period| self.settling(period),
            ),
            legend: classes.fill_legend(),
            panels: vec![panel],
            ..Figure::default()
        });
        let is_telling = (classes.marked() >= 4 && period.is_none()) || (with_map && !has_map && classes.marked() > 0);
        map.into_iter().chain(is_telling.then(|| self.marked(classes, law))).collect()
    }

    /// The marked positions in order: a straight line on a logarithmic axis if they are powers.
    fn marked(&self, classes: &Classes, law: Option<&Law>) -> Figure {
        let x = self.x;
        let mut places: Vec<f64> =
            (0..x.len).filter(|&row| classes.of[row] == Class::Marked).map(|row| x.at(row)).collect();
        places.sort_unstable_by(f64::total_cmp);
        let count = places.len();
        let is_plain = x.scale == Scale::PLAIN && x.exact().is_some();
        let is_geometric =
            is_plain && count >= 4 && places[count / 2] > 0.0 && places[count - 1] > 6.0 * places[count / 2];
        let positions = Numbers::placed(&x.label, x.scale.clone(), places);
        let ranks = Numbers::placed("k", Scale::PLAIN, (1..=count).map(|rank| rank as f64).collect());
        let base = law.and_then(period::base).unwrap_or(10);
        let y = if is_geometric { positions.logarithmic(base) } else { std::borrow::Cow::Borrowed(&positions) };
        let step = count.div_ceil(MOST_DOTS);
        let (mark, colour) = Class::Marked.dot();
        let points = (0..count).step_by(step).map(|k| ((ranks.at(k), y.at(k)), colour)).collect();
        let mut layers = vec![Layer::Dots { mark, radius: super::plots::dot_radius(count), points }];
        let (mut across, mut up) = (ranks.axis((1.0, ranks.high)), y.axis((y.low, y.high)));
        if is_plain && count <= 30 {
            layers.push(Layer::Labels(
                (0..count).map(|k| ((ranks.at(k), y.at(k)), grouped(positions.at(k) as i64))).collect(),
            ));
            (across.low, up.high) = (0.01, up.high + (up.high - up.low) * 0.06);
        }
        let mut caption = format!("{} among {}", counted(count, classes.noun), counted(x.len, "row"));
        if is_plain {
            caption += &format!("; the last is {} = {}", x.label, grouped(positions.high as i64));
        }
        caption += if is_geometric { ". Powers lie on a straight line here." } else { "." };
        let (name, title) = (format!("{}-in-order", classes.stem), format!("the k-th {}", classes.noun));
        Figure { name, title, caption, panels: vec![Panel::new(across, up, layers)], ..Figure::default() }
    }
}
