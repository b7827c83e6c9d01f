//! What a user may choose about the charts: their axes, their ranges and their colour scale.

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

use mexlab_model::{Column, Error, Result, Table};

use super::numbers::{Numbers, approximately};

#[derive(Clone, Debug, Default)]
pub struct ChartChoices {
    /// The column across, and then the one upwards. With none, the inputs that vary are the axes.
    pub axes: Vec<String>,
    pub ranges: Vec<ChartRange>,
    pub colour_scale: ColourScale,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ColourScale {
    /// Logarithmic if a few values would drown the rest.
    #[default]
    Auto,
    Linear,
    Log,
}

/// The values of one column that are charted, with both ends. It reads from `n=10..200`, `n=10..` or `n=..200`.
#[derive(Clone, Debug)]
pub struct ChartRange {
    pub column: String,
    pub low: Option<f64>,
    pub high: Option<f64>,
}

impl FromStr for ChartRange {
    type Err = String;

    fn from_str(text: &str) -> std::result::Result<ChartRange, String> {
        let parts = text.rsplit_once('=').and_then(|(column, ends)| Some((column, ends.split_once("..")?)));
        let (column, (low, high)) = parts.ok_or("expected COLUMN=LOW..HIGH, such as n=10..200")?;
        let end = |word: &str| match word.trim().parse::<f64>() {
            _ if word.trim().is_empty() => Ok(None),
            Ok(number) if number.is_finite() => Ok(Some(number)),
            _ => Err(format!("`{word}` is not a number")),
        };
        match (end(low)?, end(high)?) {
            (None, None) => Err("the range needs at least one end".into()),
            (Some(low), Some(high)) if low > high => Err("the lower end must come first".into()),
            (low, high) => Ok(ChartRange { column: column.trim().into(), low, high }),
        }
    }
}

impl fmt::Display for ChartRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.low.iter().try_for_each(|low| write!(f, "{low} ≤ "))?;
        f.write_str(&self.column)?;
        self.high.iter().try_for_each(|high| write!(f, " ≤ {high}"))
    }
}

impl ChartRange {
    pub fn contains(&self, number: f64) -> bool {
        self.low.is_none_or(|low| low <= number) && self.high.is_none_or(|high| number <= high)
    }
}

impl ChartChoices {
    /// Refuses a choice that this table's columns cannot meet.
    pub fn check(&self, table: &Table) -> Result<()> {
        self.check_count()?;
        let ranged = self.ranges.iter().map(|range| ("--range", &range.column));
        for (flag, name) in self.axes.iter().map(|name| ("--axes", name)).chain(ranged) {
            let column = table.column(name).map_err(|error| Error::input(format!("{flag}: {}", error.message())))?;
            if !table.is_empty() && Numbers::of(column).is_none() {
                let help = format!("help: make a number of it first, as with --column 'length=len({name})'");
                return Err(
                    Error::input(format!("{flag} needs a column of numbers, and {name} is none")).with_note(help)
                );
            }
        }
        Ok(())
    }

    pub(super) fn check_count(&self) -> Result<()> {
        match &self.axes[..] {
            [] | [_] => Ok(()),
            [across, up] if across != up => Ok(()),
            _ => Err(Error::input("--axes takes one column, or two different ones")),
        }
    }

    pub(super) fn range_of(&self, column: &str) -> Option<&ChartRange> {
        self.ranges.iter().rfind(|range| range.column == column)
    }

    /// The rows within the ranges of the columns that `cuts`, and a sentence that says which those are.
    pub(super) fn cut<'a>(&self, table: &'a Table, cuts: impl Fn(&Column) -> bool) -> Result<(Cow<'a, Table>, String)> {
        let ranged = self.ranges.iter().filter_map(|range| Some((range, table.find(&range.column)?)));
        let ranged: Vec<_> = ranged.filter(|(_, column)| cuts(column)).collect();
        if ranged.is_empty() {
            return Ok((Cow::Borrowed(table), String::new()));
        }
        let is_within = |&row: &usize| {
            ranged.iter().all(|(range, column)| approximately(&column.data.get(row)).is_some_and(|x| range.contains(x)))
        };
        let rows: Vec<usize> = (0..table.len()).filter(is_within).collect();
        let words = ranged.iter().map(|(range, _)| range.to_string()).collect::<Vec<_>>().join(" and ");
        if rows.is_empty() {
            return Err(Error::input(format!("--range leaves nothing to chart: no row has {words}")));
        }
        Ok((Cow::Owned(table.select(&rows)), format!("Only where {words}. ")))
    }
}
