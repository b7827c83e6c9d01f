//! How the values of a column become the colours of a map.

use mexlab_model::Column;

use super::choices::{ChartChoices, ColourScale};
use super::numbers::Numbers;
use super::plots::Rows;
use crate::chart::palette::{Ramp, Rgb};
use crate::chart::{Axis, ColourBar, Scale};

/// Values are drowned if this share of them gets only the first tenth of the colours.
const DROWNED_SHARE: f64 = 0.75;
/// Up to this size, whole numbers keep their own shades on a linear scale.
const LARGEST_DISTINCT: f64 = 20.0;

pub struct Shading<'a> {
    /// Each row's place on the bar.
    pub places: Numbers<'a>,
    pub bar: ColourBar,
    /// A sentence for the caption, if some values lie beyond the bar's ends.
    pub note: &'static str,
}

impl<'a> Shading<'a> {
    /// A bar that spans these rows, or the range that was chosen for the column.
    pub fn new(values: &Numbers<'a>, column: &'a Column, rows: impl Rows, ramp: Ramp, choices: &ChartChoices) -> Self {
        let chosen = choices.range_of(&column.name);
        let places = match (Numbers::linear(column), choices.colour_scale) {
            (None, _) => values.clone(),
            (Some(linear), ColourScale::Linear) => linear,
            (Some(linear), ColourScale::Auto) if chosen.is_some() || !is_drowned(&linear, rows.clone()) => linear,
            (Some(linear), _) => linear.logarithmic(10).into_owned(),
        };
        let (least, most) = places.range(rows);
        let end = |end: Option<f64>| end.map(|value| places.place_of(value));
        let (low, high) = chosen.map_or((None, None), |range| (end(range.low), end(range.high)));
        let low = low.unwrap_or(least.min(high.unwrap_or(least)));
        let high = high.unwrap_or(most.max(low));
        let note =
            if least < low || high < most { " Values beyond the bar's ends have the colour of the end." } else { "" };
        let bar = ColourBar { axis: Axis::new(&places.label, low, high, places.scale.clone()), ramp };
        Shading { places, bar, note }
    }

    pub fn of_row(&self, row: usize) -> Rgb {
        self.bar.colour(self.places.at(row))
    }
}

/// Whether a few values are so large that a linear scale would show all the others alike.
pub fn is_drowned(values: &Numbers, rows: impl Rows) -> bool {
    let (low, high) = values.range(rows.clone());
    let size = high.max(-low);
    let small = || rows.clone().map(|row| values.at(row)).filter(|value| value.abs() < size / 10.0);
    // A background of one value hides nothing.
    let varies = small().next().is_some_and(|first| small().any(|value| value != first));
    (size > LARGEST_DISTINCT || values.scale == Scale::Real)
        && varies
        && small().count() as f64 > DROWNED_SHARE * rows.clone().count() as f64
}
