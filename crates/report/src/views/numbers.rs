//! A column of integers as coordinates, whatever their size.

use std::borrow::Cow;

use mexlab_model::{Column, ColumnData, Int};

use crate::chart::{Axis, Scale};
use crate::text::shortened;

/// Larger numbers are inexact as floats, and too long as labels.
const LARGEST_PLAIN: f64 = 1e13;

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
    cells: Cells<'a>,
}

impl<'a> Numbers<'a> {
    /// `None` for strings and tuples. Huge numbers are measured from the least, or by their logarithms.
    pub fn of(column: &'a Column) -> Option<Numbers<'a>> {
        let (data, label) = (&column.data, shortened(&column.name, 40));
        if !matches!(data, ColumnData::Values(_)) {
            let scale = match data {
                ColumnData::Bool(_) => Scale::Names(vec!["False".into(), "True".into()]),
                _ => Scale::PLAIN,
            };
            let plain = Numbers::new(label.clone(), scale, Cells::Exact(data), data.len());
            if plain.high.max(-plain.low) <= LARGEST_PLAIN {
                return Some(if plain.is_lopsided() { plain.logarithmic(10).into_owned() } else { plain });
            }
        }
        let values: Vec<Int> = (0..data.len()).map(|row| data.get(row).to_int()).collect::<Option<_>>()?;
        let (least, most) = (values.iter().min()?, values.iter().max()?);
        let (label, scale, places) = if (most - least).to_f64() <= LARGEST_PLAIN {
            let label = format!(
                "{label} {} {}",
                if least.is_negative() { '+' } else { '−' },
                shortened(&least.abs().to_string(), 24)
            );
            (label, Scale::PLAIN, values.iter().map(|value| (value - least).to_f64()).collect())
        } else {
            (label, Scale::Log(10), values.iter().map(Scale::logarithm_of).collect())
        };
        Some(Numbers::placed(label, scale, places))
    }

    pub fn placed(label: impl Into<String>, scale: Scale, places: Vec<f64>) -> Numbers<'a> {
        let len = places.len();
        Numbers::new(label.into(), scale, Cells::Placed(places), len)
    }

    fn new(label: String, scale: Scale, cells: Cells<'a>, len: usize) -> Numbers<'a> {
        let mut numbers = Numbers { label, scale, low: 0.0, high: 0.0, len, cells };
        (numbers.low, numbers.high) = numbers.range(0..len);
        numbers
    }

    /// Whether most values would be squeezed into the first hundredth of a linear axis that ends far away.
    fn is_lopsided(&self) -> bool {
        let size = self.high.max(-self.low);
        size > 1e5 && 2 * (0..self.len).filter(|&row| self.at(row).abs() < size / 100.0).count() > self.len
    }

    pub fn logarithmic(&self, base: u32) -> Cow<'_, Numbers<'a>> {
        if self.scale != Scale::PLAIN {
            return Cow::Borrowed(self);
        }
        let places = (0..self.len).map(|row| Scale::logarithm(self.at(row), base)).collect();
        Cow::Owned(Numbers::placed(&self.label, Scale::Log(base), places))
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

    /// The largest step that leads from the least value to all others; 0 on a logarithmic scale.
    pub fn stride(&self) -> f64 {
        if matches!(self.scale, Scale::Log(_)) {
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
            let width = (high - low).max(1.0) / (most.max(2) - 1) as f64;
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
