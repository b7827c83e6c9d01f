//! Maps in which each row has the colour of its outcome class.

use std::collections::BTreeMap;

use mexlab_model::{Column, Table, Value, counted, grouped};
use mexlab_partisan::{Outcome, cell_text};

use crate::chart::palette::{BLUE, INK, PALE, Rgb, VERMILION};
use crate::chart::{Axis, Cells, Figure, Key, Layer, Mark, Panel, Scale};
use crate::views::Axes;
use crate::views::line::Line;
use crate::views::numbers::Numbers;
use crate::views::period;
use crate::views::plane::Slices;
use crate::views::plots::{Plane, extent};

/// Left is blue and Right is red, as in the books.
const COLOURS: [Rgb; 4] = [BLUE, VERMILION, PALE, INK];
const NAMES: [&str; 4] = ["Left wins", "Right wins", "first player", "second player"];

/// A longer value does not fit in a cell.
const LONGEST_TEXT: usize = 7;
/// The side of the corner whose values are written out, and of a map of more rows than it has pixels.
const WRITTEN_SIDE: usize = 12;
const WHOLE_SIDE: usize = 150;
/// The rows of one integer that are shown if they have no period, and how many stand in a line.
const UNFOLDED: (usize, usize) = (144, 12);
/// The lines of a map by length, and the cells in each. More would be thinner than a pixel.
const MOST_LENGTHS: usize = 24;
const MOST_CELLS: usize = 1024;

const BINNING_NOTE: &str = "A cell that holds several rows has their commonest outcome.";

pub struct Outcomes<'a> {
    table: &'a Table,
    of: Vec<Outcome>,
    values: Option<&'a Column>,
}

impl<'a> Outcomes<'a> {
    /// `None` if a cell is no outcome.
    pub fn of(table: &'a Table, column: &Column, values: Option<&'a Column>) -> Option<Outcomes<'a>> {
        let of = (0..table.len()).map(|row| Outcome::from_cell(&column.data.get(row))).collect::<Option<_>>()?;
        Some(Outcomes { table, of, values })
    }

    pub(super) fn maps(&self, axes: &Axes) -> Vec<Figure> {
        match axes {
            Axes::Features => vec![self.by_length()],
            Axes::Line(x) => vec![self.line(x)],
            Axes::Plane(x, y) => self.plane(x, y),
            Axes::Slices(inputs, chosen) => {
                let draw = |plane: &Plane, rows: &[usize]| self.map(plane, rows.iter().copied());
                let (panels, caption) = Slices::new(inputs, *chosen, None).panels(BINNING_NOTE, draw);
                vec![self.figure("slices", caption, panels)]
            }
        }
    }

    fn figure(&self, suffix: &str, caption: String, panels: Vec<Panel>) -> Figure {
        let key = |outcome: Outcome| {
            let count = self.of.iter().filter(|&&own| own == outcome).count();
            let label = format!("{}: {} ({})", outcome.letter(), NAMES[outcome as usize], grouped(count));
            (count > 0).then_some(Key { label, mark: Mark::Square, colour: COLOURS[outcome as usize] })
        };
        let (name, legend) = (format!("outcome-{suffix}"), Outcome::ALL.into_iter().filter_map(key).collect());
        Figure { name, title: "who wins".into(), caption, legend, colour_bar: None, panels }
    }

    fn colour(&self, row: usize) -> Rgb {
        COLOURS[self.of[row] as usize]
    }

    /// Its value, or else its letter.
    fn text(&self, row: usize) -> String {
        match self.values.map(|values| cell_text(&values.data.get(row))) {
            Some(text) if text.len() > LONGEST_TEXT => "…".into(),
            Some(text) => text.replace('-', "−").replace('^', "↑").replace('v', "↓"),
            None => self.of[row].letter().into(),
        }
    }

    fn line(&self, x: &Numbers) -> Figure {
        let line = Line::new(x);
        let period = period::find(x.len, |row| self.of[row] as i64, None).filter(|period| period.saltus == 0);
        let (width, shown) = period.map_or((UNFOLDED.1, UNFOLDED.0), Line::fold);
        let Some(panel) = line.lines(width, (0, shown), |row| (self.colour(row), self.text(row))) else {
            // The rows do not count up by ones, so they stand in one line.
            let level = Numbers::placed("", Scale::Names(Vec::new()), vec![0.0; x.len]);
            return self.whole(&Plane::over(x, &level, 0..x.len, [WHOLE_SIDE, 1]));
        };
        let settling = |period| line.settling(period).replace("is constant", "has one colour");
        self.figure("map", period.map_or_else(|| extent(shown.min(x.len), x.len), settling), vec![panel])
    }

    fn plane(&self, x: &Numbers, y: &Numbers) -> Vec<Figure> {
        let whole = Plane::map(x, y, 0..x.len, 1, WHOLE_SIDE);
        let is_near = |numbers: &Numbers, row| numbers.at(row) < numbers.low + numbers.stride() * WRITTEN_SIDE as f64;
        let near: Vec<usize> = (0..x.len).filter(|&row| is_near(x, row) && is_near(y, row)).collect();
        let mut figures = vec![self.whole(&whole)];
        if (WRITTEN_SIDE..x.len).contains(&near.len()) {
            let corner = self.map(&Plane::over(x, y, near.iter().copied(), [WRITTEN_SIDE; 2]), near.iter().copied());
            let caption = format!("The corner of a table of {}.", counted(x.len, "row"));
            figures.insert(0, self.figure("start", caption, vec![corner]));
        }
        figures
    }

    fn whole(&self, plane: &Plane) -> Figure {
        let (rows, note) = (self.of.len(), if plane.is_exact() { "" } else { BINNING_NOTE });
        self.figure("map", format!("{} {note}", extent(rows, rows)), vec![self.map(plane, 0..rows)])
    }

    fn map(&self, plane: &Plane, rows: impl Iterator<Item = usize> + Clone) -> Panel {
        // For each class, its number of rows and one of them.
        let cells = plane.gather(rows, |cell: &mut [(usize, usize); 4], row| {
            let own = &mut cell[self.of[row] as usize];
            *own = (own.0 + 1, row);
        });
        let commonest = cells.iter().map(|cell| cell.iter().max().filter(|(count, _)| *count > 0).map(|(_, row)| *row));
        let texts = commonest.clone().filter(|_| plane.is_exact()).map(|row| row.map(|row| self.text(row)));
        plane.panel(
            commonest.map(|row| row.map(|row| self.colour(row))).collect(),
            texts.map(Option::unwrap_or_default).collect(),
        )
    }

    /// For tuples and strings: a line for each length, so that rows which begin alike stand above each other.
    fn by_length(&self) -> Figure {
        let mut lines = BTreeMap::<usize, Vec<usize>>::new();
        for row in 0..self.of.len() {
            lines.entry(self.table.position(row).iter().map(length).sum()).or_default().push(row);
        }
        let lines: Vec<_> = lines.into_iter().take(MOST_LENGTHS).collect();
        let layer = |(place, (_, rows)): (usize, &(usize, Vec<usize>))| {
            let columns = rows.len().min(MOST_CELLS);
            let shown = (0..columns).map(|column| rows[column * rows.len() / columns]);
            let (colours, texts) = shown.map(|row| (Some(self.colour(row)), self.text(row))).unzip();
            let corners = [(0.0, place as f64 - 0.5), (100.0, place as f64 + 0.5)];
            Layer::Cells(Cells { corners, columns, colours, texts })
        };
        let across = Axis::new("place among the rows of one length, in per cent", 0.0, 100.0, Scale::PLAIN);
        let lengths = Scale::Names(lines.iter().map(|(length, _)| length.to_string()).collect());
        let down = Axis::new("length", lines.len() as f64 - 0.5, -0.5, lengths);
        let shown = lines.iter().map(|(_, rows)| rows.len()).sum();
        let mut caption =
            format!("{} Each line has those of one length, in their order.", extent(shown, self.of.len()));
        if lines.iter().any(|(_, rows)| rows.len() > MOST_CELLS) {
            caption += &format!(" A line shows {} of them at most, evenly spread.", grouped(MOST_CELLS));
        }
        self.figure("map", caption, vec![Panel::new(across, down, lines.iter().enumerate().map(layer).collect())])
    }
}

/// The letters of a string, or the items of a tuple.
fn length(part: &Value) -> usize {
    part.as_str().map(|text| text.chars().count()).or(part.as_tuple().map(<[_]>::len)).unwrap_or(0)
}
