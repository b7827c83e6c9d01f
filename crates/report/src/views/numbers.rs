//! A column of numbers as coordinates, whatever their size.

use std::borrow::Cow;
use std::collections::BTreeSet;

use mexlab_model::{Column, ColumnData, Int, Value};
use num_traits::ToPrimitive;

use crate::chart::{Axis, Scale};
use crate::text::shortened;

/// Larger numbers are inexact as floats, and too long as labels.
const LARGEST_PLAIN: f64 = 1e13;
/// A column with more different words than this has too many for an axis to name.
const MOST_WORDS: usize = 12;

#[derive(Clone)]
enum Cells<'a> {
    Exact(&'a ColumnData),
    Placed(Vec<f64>),
}

#[derive(Clone)]
pub struct Numbers<'a> {
    pub label: String,
    pub scale: Scale,
    pub low: f64,
    pub high: f64,
    pub len: usize,
    /// The number that stands at 0 on a linear scale.
    origin: f64,
    cells: Cells<'a>,
}

/// The nearest float, which is infinite for a huge number.
pub fn approximately(value: &Value) -> Option<f64> {
    value.to_i64().map(|n| n as f64).or_else(|| value.to_ratio()?.to_f64())
}

impl<'a> Numbers<'a> {
    /// `None` for strings and tuples. Huge numbers are measured from the least, or by their logarithms.
    pub fn of(column: &'a Column) -> Option<Numbers<'a>> {
        if let Some(linear) = Numbers::linear(column) {
            return Some(if linear.is_lopsided() { linear.logarithmic(10).into_owned() } else { linear });
        }
        let logarithm = |value: Value| match &value {
            Value::Fraction(x) => Some(Scale::logarithm_of(&x.to_integer().into())),
            _ => Some(Scale::logarithm_of(&value.to_int()?)),
        };
        let places = (0..column.data.len()).map(|row| logarithm(column.data.get(row))).collect::<Option<_>>()?;
        Some(Numbers::placed(shortened(&column.name, 40), Scale::Log(10), places))
    }

    /// On a linear scale, unless they are too far apart for one.
    pub fn linear(column: &'a Column) -> Option<Numbers<'a>> {
        let (data, label) = (&column.data, shortened(&column.name, 40));
        let plain = match data {
            ColumnData::Bool(_) => Numbers::new(
                label.clone(),
                Scale::Names(vec!["False".into(), "True".into()]),
                Cells::Exact(data),
                data.len(),
            ),
            ColumnData::Int(_) => Numbers::new(label.clone(), Scale::PLAIN, Cells::Exact(data), data.len()),
            ColumnData::Values(cells) => {
                let is_whole = !cells.iter().any(|cell| matches!(cell, Value::Fraction(_)));
                let places = cells.iter().map(approximately).collect::<Option<_>>()?;
                Numbers::placed(&label, if is_whole { Scale::PLAIN } else { Scale::Real }, places)
            }
        };
        if plain.high.max(-plain.low) <= LARGEST_PLAIN {
            return Some(plain);
        }
        let values: Vec<Int> = (0..data.len()).map(|row| data.get(row).to_int()).collect::<Option<_>>()?;
        let (least, most) = (values.iter().min()?, values.iter().max()?);
        ((most - least).to_f64() <= LARGEST_PLAIN).then(|| {
            let sign = if least.is_negative() { '+' } else { '−' };
            let label = format!("{label} {sign} {}", shortened(&least.abs().to_string(), 24));
            let places = values.iter().map(|value| (value - least).to_f64()).collect();
            Numbers { origin: least.to_f64(), ..Numbers::placed(label, Scale::PLAIN, places) }
        })
    }

    /// A column of a few different words, such as the outcomes of a partisan game, in their order.
    pub fn of_words(column: &Column) -> Option<Numbers<'a>> {
        let ColumnData::Values(cells) = &column.data else { return None };
        let words: BTreeSet<&str> = cells.iter().map(Value::as_str).collect::<Option<_>>()?;
        let words = Some(Vec::from_iter(words)).filter(|words| (2..=MOST_WORDS).contains(&words.len()))?;
        let places =
            cells.iter().map(|cell| words.partition_point(|&word| Some(word) < cell.as_str()) as f64).collect();
        let names = words.iter().map(|word| shortened(word, 12)).collect();
        Some(Numbers::placed(shortened(&column.name, 40), Scale::Names(names), places))
    }

    pub fn placed(label: impl Into<String>, scale: Scale, places: Vec<f64>) -> Numbers<'a> {
        let len = places.len();
        Numbers::new(label.into(), scale, Cells::Placed(places), len)
    }

    fn new(label: String, scale: Scale, cells: Cells<'a>, len: usize) -> Numbers<'a> {
        let mut numbers = Numbers { label, scale, low: 0.0, high: 0.0, len, origin: 0.0, cells };
        (numbers.low, numbers.high) = numbers.range(0..len);
        numbers
    }

    /// Whether most values would be squeezed into the first hundredth of a linear axis that ends far away.
    fn is_lopsided(&self) -> bool {
        let size = self.high.max(-self.low);
        size > 1e5 && 2 * (0..self.len).filter(|&row| self.at(row).abs() < size / 100.0).count() > self.len
    }

    pub fn logarithmic(&self, base: u32) -> Cow<'_, Numbers<'a>> {
        let scale = match self.scale {
            Scale::Real if self.low > 0.0 && self.low < self.high / 10.0 => Scale::Decades,
            Scale::Real if self.high.max(-self.low) > 1.0 => Scale::Log(base),
            Scale::Linear(1) => Scale::Log(base),
            _ => return Cow::Borrowed(self),
        };
        let places = (0..self.len).map(|row| scale.place_of(self.at(row))).collect();
        Cow::Owned(Numbers { origin: self.origin, ..Numbers::placed(&self.label, scale, places) })
    }

    /// Where a number would stand among these.
    pub fn place_of(&self, number: f64) -> f64 {
        Some(self.scale.place_of(number - self.origin)).filter(|place| place.is_finite()).unwrap_or(self.low)
    }

    #[inline]
    pub fn at(&self, row: usize) -> f64 {
        match &self.cells {
            Cells::Exact(data) => data.get_i64(row).unwrap_or(0) as f64,
            Cells::Placed(places) => places[row],
        }
    }

    /// The numbers themselves, if those are the coordinates.
    pub fn exact(&self) -> Option<&'a ColumnData> {
        if let Cells::Exact(data) = self.cells { Some(data) } else { None }
    }

    pub fn range(&self, rows: impl IntoIterator<Item = usize>) -> (f64, f64) {
        let ends = rows.into_iter().map(|row| (self.at(row), self.at(row)));
        ends.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default()
    }

    pub fn axis(&self, (low, high): (f64, f64)) -> Axis {
        Axis::padded(&self.label, low, high, self.scale.clone())
    }

    /// The largest step that leads from the least value to all others; 0 where places are not whole.
    pub fn stride(&self) -> f64 {
        if matches!(self.scale, Scale::Log(_) | Scale::Real | Scale::Decades) {
            return 0.0;
        }
        let mut stride = 0;
        for row in 0..self.len {
            let mut other = (self.at(row) - self.low) as u64;
            while other != 0 {
                (stride, other) = (other, stride % other);
            }
            if stride == 1 {
                break;
            }
        }
        stride.max(1) as f64
    }

    /// At most `most` even bins over the range, each holding equally many of the possible values.
    pub fn bins(&self, (low, high): (f64, f64), most: usize) -> Bins {
        let stride = self.stride();
        if stride == 0.0 {
            let width = if high > low { high - low } else { 1.0 } / (most.max(2) - 1) as f64;
            return Bins { start: low - width / 2.0, width, count: most.max(2), single: false };
        }
        let values = ((high - low) / stride).floor() + 1.0;
        let each = (values / most as f64).ceil();
        Bins {
            start: low - stride / 2.0,
            width: each * stride,
            count: (values / each).ceil() as usize,
            single: each == 1.0,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Bins {
    pub start: f64,
    pub width: f64,
    pub count: usize,
    /// Whether each holds one value.
    pub single: bool,
}

impl Bins {
    pub fn end(&self) -> f64 {
        self.start + self.width * self.count as f64
    }

    #[inline]
    pub fn of(&self, value: f64) -> Option<usize> {
        let index = ((value - self.start) / self.width) as usize;
        (value >= self.start && index < self.count).then_some(index)
    }
}
