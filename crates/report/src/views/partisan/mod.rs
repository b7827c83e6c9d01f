//! Charts of a partisan game: who wins, and what its values are like.

mod outcomes;
mod values;

use mexlab_model::Table;
use mexlab_model::column::{OUTCOME, VALUE};
use mexlab_partisan::is_partisan;

use super::Axes;
use crate::chart::Figure;

/// None for any other table.
pub(super) fn figures(table: &Table, axes: &Axes) -> Vec<Figure> {
    let result = |name: &str| table.results().find(|column| column.name == name).filter(|_| is_partisan(table));
    let values = result(VALUE);
    let maps = result(OUTCOME).and_then(|column| outcomes::Outcomes::of(table, column, values));
    let mut figures = maps.map(|outcomes| outcomes.maps(axes)).unwrap_or_default();
    if let (Some(values), Axes::Line(x)) = (values, axes) {
        figures.extend(values::stops(x, values));
    }
    figures.extend(values.and_then(|values| values::thermographs(table, values)));
    figures
}
