//! A table for a person at a terminal.

use std::borrow::Cow;
use std::io::{self, Write};

use mexlab_model::column::{OUTCOME, VALUE};
use mexlab_model::{Column, ColumnData, Role, Table, Value};
use mexlab_partisan::{cell_text, is_partisan};
use unicode_width::UnicodeWidthStr;

use crate::outcome::{Outcome, Outcomes, value_columns};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Style {
    pub colour: bool,
    /// The terminal's columns. A wider grid is printed in bands; a wider row is never cut.
    pub width: usize,
}

const BOLD: &str = "\x1b[1m";
const LOSS: &str = "\x1b[1;31m";
const DRAW: &str = "\x1b[36m";
const RESET: &str = "\x1b[0m";

/// A grid with more cells than this for each row of the table would be mostly blank.
const MOST_CELLS_PER_ROW: usize = 4;

/// Prints aligned columns, or a grid if the position is two integers.
pub fn pretty(table: &Table, style: Style, out: &mut dyn Write) -> io::Result<()> {
    let mut out = io::BufWriter::new(out);
    let outcomes = Outcomes::of(table);
    match Grid::of(table) {
        Some(grid) => grid.print(table, outcomes, style, &mut out)?,
        None => print_columns(table, outcomes, style, &mut out)?,
    }
    out.flush()
}

/// Control characters would move the cursor, so they are spelled out.
fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(char::is_control) {
        return text.into();
    }
    text.chars().map(|c| if c.is_control() { c.escape_default().to_string() } else { c.to_string() }).collect()
}

fn paint(out: &mut impl Write, style: Style, colour: &str, text: &str) -> io::Result<()> {
    if style.colour && !colour.is_empty() { write!(out, "{colour}{text}{RESET}") } else { write!(out, "{text}") }
}

fn colour_of(outcome: Option<Outcome>) -> &'static str {
    match outcome {
        Some(Outcome::Loss) => LOSS,
        Some(Outcome::Draw) => DRAW,
        Some(Outcome::Win) | None => "",
    }
}

/// The results of a partisan game are a notation, and need no quotation marks.
fn shown(column: &Column, cell: &Value) -> String {
    let is_notation = column.role == Role::Result && matches!(&*column.name, VALUE | OUTCOME);
    if is_notation { printable(&cell_text(cell)).into_owned() } else { cell.to_string() }
}

fn widest(column: &Column) -> usize {
    match &column.data {
        ColumnData::Int(cells) => {
            [cells.iter().min(), cells.iter().max()].into_iter().flatten().map(|n| n.to_string().len()).max()
        }
        ColumnData::Bool(cells) => cells.iter().map(|&cell| if cell { 4 } else { 5 }).max(),
        ColumnData::Values(cells) => cells.iter().map(|cell| shown(column, cell).width()).max(),
    }
    .unwrap_or(0)
}

fn print_columns(table: &Table, outcomes: Option<Outcomes>, style: Style, out: &mut impl Write) -> io::Result<()> {
    // Each column's width, and whether it holds numbers, which stand on the right.
    let layout: Vec<(usize, bool)> = (table.columns.iter())
        .map(|column| {
            let is_number = |row| matches!(column.data.get(row), Value::Int(_) | Value::Fraction(_));
            let deciding = if matches!(column.data, ColumnData::Values(_)) { table.len() } else { table.len().min(1) };
            let numbers = deciding > 0 && (0..deciding).all(is_number);
            (widest(column).max(printable(&column.name).width()), numbers)
        })
        .collect();
    let mut line = String::new();
    let mut print = |colour: &str, cells: &mut dyn Iterator<Item = String>| {
        line.clear();
        for (cell, &(width, numbers)) in cells.zip(&layout) {
            let gap = width - cell.width();
            let (before, after) = if numbers { (gap, 0) } else { (0, gap) };
            line.extend(
                std::iter::repeat_n(' ', before).chain(cell.chars()).chain(std::iter::repeat_n(' ', after + 2)),
            );
        }
        paint(out, style, colour, line.trim_end_matches(' '))?;
        writeln!(out)
    };
    print(BOLD, &mut table.columns.iter().map(|column| printable(&column.name).into_owned()))?;
    (0..table.len()).try_for_each(|row| {
        let mut cells = table.columns.iter().map(|column| shown(column, &column.data.get(row)));
        print(colour_of(outcomes.map(|outcomes| outcomes.at(row))), &mut cells)
    })
}

/// The rows of a two-integer table, by their first input downwards and their second across.
struct Grid {
    down: Vec<i64>,
    across: Vec<i64>,
    rows: Vec<Option<usize>>,
}

impl Grid {
    /// `None` unless a grid shows every cell of the table and is not mostly blank.
    fn of(table: &Table) -> Option<Grid> {
        let inputs: Vec<_> = table.inputs().map(|column| &column.data).collect();
        let [ColumnData::Int(first), ColumnData::Int(second)] = inputs[..] else { return None };
        let values = value_columns(table).count();
        if table.with_role(Role::Derived).next().is_some() || values > 1 || table.results().next().is_none() {
            return None;
        }
        // The sign of a short value shows who wins, but a tree needs its outcome beside it.
        let is_tree = |cell: &Value| cell.as_str().is_some_and(|text| text.starts_with('{'));
        let has_trees =
            |column: &Column| matches!(&column.data, ColumnData::Values(cells) if cells.iter().any(is_tree));
        if is_partisan(table) && value_columns(table).any(has_trees) {
            return None;
        }
        let labels = |cells: &[i64]| {
            let mut labels = cells.to_vec();
            labels.sort_unstable();
            labels.dedup();
            labels
        };
        let (down, across) = (labels(first), labels(second));
        let cells = down.len().checked_mul(across.len())?;
        if down.len() < 2 || across.len() < 2 || cells > MOST_CELLS_PER_ROW * table.len() {
            return None;
        }
        let mut rows = vec![None; cells];
        for (row, (a, b)) in first.iter().zip(second).enumerate() {
            let cell = down.binary_search(a).ok()? * across.len() + across.binary_search(b).ok()?;
            if rows[cell].replace(row).is_some() {
                return None;
            }
        }
        Some(Grid { down, across, rows })
    }

    fn print(&self, table: &Table, outcomes: Option<Outcomes>, style: Style, out: &mut impl Write) -> io::Result<()> {
        let names: Vec<_> = table.inputs().map(|column| printable(&column.name)).collect();
        let values = value_columns(table).next().or_else(|| table.results().find(|column| column.name == OUTCOME));
        let mut caption = match values {
            Some(column) => printable(&column.name).into_owned(),
            None => "outcome".to_owned(),
        };
        caption += &format!(" by {} (down) and {} (across)", names[0], names[1]);
        let draws = outcomes.is_some_and(|outcomes| (0..table.len()).any(|row| outcomes.at(row) == Outcome::Draw));
        match (outcomes, values) {
            (None, _) => {}
            (Some(_), Some(_)) => caption += "; * the mover loses",
            (Some(_), None) if draws => caption += "; L the mover loses, D a draw, . the mover wins",
            (Some(_), None) => caption += "; L the mover loses, . the mover wins",
        }
        writeln!(out, "{caption}")?;

        let corner = format!("{}\\{}", names[0], names[1]);
        let ends = |labels: &[i64]| labels[0].to_string().len().max(labels[labels.len() - 1].to_string().len());
        let margin = corner.width().max(ends(&self.down));
        let width = values.map_or(1, widest).max(ends(&self.across));
        // A value is followed by its star or by a space, and one more space keeps it from the next.
        let pitch = width + 1 + usize::from(values.is_some() && outcomes.is_some());
        let fitting = (style.width.saturating_sub(margin + 2) / pitch).max(1);
        let band = self.across.len().div_ceil(self.across.len().div_ceil(fitting));

        for (index, labels) in self.across.chunks(band).enumerate() {
            let heading: String = labels.iter().map(|label| format!("{label:>pitch$}")).collect();
            writeln!(out)?;
            paint(out, style, BOLD, &format!("{}{corner} {heading}", " ".repeat(margin - corner.width())))?;
            writeln!(out)?;
            for (label, rows) in self.down.iter().zip(self.rows.chunks(self.across.len())) {
                let rows = &rows[index * band..][..labels.len()];
                if rows.iter().all(Option::is_none) {
                    continue;
                }
                paint(out, style, BOLD, &format!("{label:>margin$}"))?;
                let mut printed = 0;
                for (place, row) in rows.iter().enumerate() {
                    let Some(row) = *row else { continue };
                    let end = 1 + (place + 1) * pitch;
                    let outcome = outcomes.map(|outcomes| outcomes.at(row));
                    let (text, star) = match (values, outcome) {
                        (Some(column), _) => (shown(column, &column.data.get(row)), outcome == Some(Outcome::Loss)),
                        (None, Some(Outcome::Loss)) => ("L".to_owned(), false),
                        (None, Some(Outcome::Draw)) => ("D".to_owned(), false),
                        (None, _) => (".".to_owned(), false),
                    };
                    write!(out, "{:1$}", "", end - printed - text.width())?;
                    paint(out, style, colour_of(outcome), &if star { text + "*" } else { text })?;
                    printed = end + usize::from(star);
                }
                writeln!(out)?;
            }
        }
        Ok(())
    }
}
