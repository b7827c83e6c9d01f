//! The value of an expression on many rows at once, in machine integers.
//!
//! This is how the search evaluates. It agrees with the law's own evaluator wherever it gives a value,
//! and gives [`UNDEFINED`] also where a number or a list grows too large for it.

mod eval;
mod operators;

use std::sync::Arc;

pub use eval::{call, evaluate};
use mexlab_model::Value;
use mexlab_model::law::Type;
pub use operators::valuation;

/// Stands for a value that is undefined, or does not fit in 64 bits.
pub const UNDEFINED: i64 = i64::MIN;
/// An index past every row. Selecting it gives an undefined cell.
const NO_ROW: u32 = u32::MAX;

/// One cell for each row. Cloning it is cheap.
#[derive(Clone, Debug)]
pub enum Column {
    /// Booleans are 0 and 1, and characters are their code points.
    Numbers(Arc<[i64]>),
    /// Each row's list is a span of the rows of another column, where no cell is undefined.
    Lists(Arc<[Span]>, Arc<Column>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span {
    start: u32,
    len: u32,
}

impl Span {
    const UNDEFINED: Span = Span { start: NO_ROW, len: 0 };

    fn new(start: usize, end: usize) -> Span {
        Span { start: start as u32, len: (end - start) as u32 }
    }

    fn is_defined(self) -> bool {
        self.start != NO_ROW
    }

    fn rows(self) -> std::ops::Range<u32> {
        self.start..self.start + self.len
    }

    fn of(self, cells: &[i64]) -> Option<&[i64]> {
        cells.get(self.start as usize..self.start as usize + self.len as usize)
    }
}

impl Column {
    pub fn of(values: &[Value], kind: &Type) -> Column {
        let Type::Seq(item) = kind else {
            return Column::Numbers(values.iter().map(|value| value.to_i64().unwrap_or(UNDEFINED)).collect());
        };
        if !matches!(**item, Type::Seq(_)) {
            return Column::build(values.len(), |row, out| {
                match &values[row] {
                    Value::Str(text) => out.extend(text.chars().map(|c| c as i64)),
                    other => other.as_tuple()?.iter().try_for_each(|x| x.to_i64().map(|x| out.push(x)))?,
                }
                Some(())
            });
        }
        let mut items = Vec::new();
        let mut add = |value: &Value| {
            let start = items.len();
            items.extend_from_slice(value.as_tuple()?);
            Some(Span::new(start, items.len()))
        };
        let spans = values.iter().map(|value| add(value).unwrap_or(Span::UNDEFINED)).collect();
        Column::lists(spans, Column::of(&items, item))
    }

    /// Lists of numbers, each pushed by `fill`, which gives `None` for an undefined one.
    pub fn build(rows: usize, mut fill: impl FnMut(usize, &mut Vec<i64>) -> Option<()>) -> Column {
        let mut items = Vec::with_capacity(4 * rows);
        let mut span = |row| {
            let start = items.len();
            fill(row, &mut items).map_or(Span::UNDEFINED, |()| Span::new(start, items.len()))
        };
        let spans = (0..rows).map(&mut span).collect();
        Column::Lists(spans, Arc::new(Column::Numbers(items.into())))
    }

    /// A list that would hold an undefined item is undefined.
    fn lists(mut spans: Vec<Span>, items: Column) -> Column {
        if !items.is_defined() {
            let is_spoiled = |span: &&mut Span| span.rows().any(|row| !items.is_defined_at(row as usize));
            spans.iter_mut().filter(is_spoiled).for_each(|span| *span = Span::UNDEFINED);
        }
        Column::Lists(spans.into(), Arc::new(items))
    }

    fn empty() -> Column {
        Column::Numbers(Arc::default())
    }

    pub fn rows(&self) -> usize {
        match self {
            Column::Numbers(cells) => cells.len(),
            Column::Lists(spans, _) => spans.len(),
        }
    }

    /// How many cells it holds, at all depths.
    pub fn size(&self) -> usize {
        match self {
            Column::Numbers(cells) => cells.len(),
            Column::Lists(spans, items) => spans.len() + items.size(),
        }
    }

    pub fn numbers(&self) -> Option<&Arc<[i64]>> {
        if let Column::Numbers(cells) = self { Some(cells) } else { None }
    }

    /// One row's list of numbers.
    pub fn list(&self, row: usize) -> Option<&[i64]> {
        let Column::Lists(spans, items) = self else { return None };
        spans[row].of(items.numbers()?)
    }

    /// The items of one row's list, each of which is a list of numbers.
    pub fn nested(&self, row: usize) -> Option<Vec<&[i64]>> {
        let Column::Lists(spans, items) = self else { return None };
        spans[row].is_defined().then(|| spans[row].rows().map(|item| items.list(item as usize)).collect())?
    }

    /// The length of each row's list.
    pub fn lengths(&self) -> impl Iterator<Item = u32> {
        let spans: &[Span] = if let Column::Lists(spans, _) = self { spans } else { &[] };
        spans.iter().map(|span| span.len)
    }

    fn is_defined_at(&self, row: usize) -> bool {
        match self {
            Column::Numbers(cells) => cells[row] != UNDEFINED,
            Column::Lists(spans, _) => spans[row].is_defined(),
        }
    }

    pub fn is_defined(&self) -> bool {
        match self {
            Column::Numbers(cells) => !cells.contains(&UNDEFINED),
            Column::Lists(spans, _) => spans.iter().all(|span| span.is_defined()),
        }
    }

    pub fn select(&self, rows: &[u32]) -> Column {
        fn pick<T: Copy>(cells: &[T], rows: &[u32], missing: T) -> Arc<[T]> {
            rows.iter().map(|&row| cells.get(row as usize).copied().unwrap_or(missing)).collect()
        }
        match self {
            Column::Numbers(cells) => Column::Numbers(pick(cells, rows, UNDEFINED)),
            Column::Lists(spans, items) => Column::Lists(pick(spans, rows, Span::UNDEFINED), Arc::clone(items)),
        }
    }

    /// The rows of one column after those of another. `None` if their types differ.
    fn stack(columns: &[Column]) -> Option<Column> {
        let columns: Vec<&Column> = columns.iter().filter(|column| column.rows() > 0).collect();
        match columns[..] {
            [] => return Some(Column::empty()),
            [only] => return Some(only.clone()),
            _ => {}
        }
        if let Some(cells) = columns.iter().map(|column| Some(&**column.numbers()?)).collect::<Option<Vec<_>>>() {
            return Some(Column::Numbers(cells.concat().into()));
        }
        let (mut spans, mut parts, mut total) = (Vec::new(), Vec::new(), 0);
        for column in columns {
            let Column::Lists(own, items) = column else { return None };
            for span in own.iter() {
                spans.push(if span.is_defined() { Span { start: total, ..*span } } else { *span });
                total += span.len;
            }
            parts.push(items.select(&Vec::from_iter(own.iter().flat_map(|span| span.rows()))));
        }
        Some(Column::Lists(spans.into(), Arc::new(Column::stack(&parts)?)))
    }

    /// A hash of the values, wide enough to stand for them.
    pub fn fingerprint(&self) -> u64 {
        let Column::Lists(spans, items) = self else {
            return fingerprint(self.numbers().into_iter().flat_map(|c| c.iter().copied()));
        };
        let hash = |span: &Span| match &**items {
            Column::Numbers(cells) => fingerprint(span.of(cells).unwrap_or_default().iter().copied()),
            Column::Lists(..) => {
                fingerprint(span.rows().flat_map(|row| items.list(row as usize).unwrap_or_default()).copied()) + 1
            }
        };
        fingerprint(spans.iter().map(|span| (hash(span) ^ u64::from(span.len)) as i64))
    }
}

/// A hash wide enough to stand for the list. A collision only spoils a candidate, which is then tested.
pub fn fingerprint(values: impl IntoIterator<Item = i64>) -> u64 {
    let mix = |hash: u64, value: i64| (hash.rotate_left(29) ^ value as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    values.into_iter().fold(0x243f_6a88_85a3_08d3, mix) >> 1
}
