//! A solved size, from which any stretch of rows can be made into a table.

use std::ops::Range;
use std::sync::Arc;

use mexlab_model::column::{ANSWER, DRAW, SCORE, SG, WIN};
use mexlab_model::{Booleans, Column, ColumnData, GameInfo, Int, Role, Table, Value, floor_mod, packed};
use rayon::prelude::*;

use crate::engine::Engine;
use crate::partisan::Cells;
use crate::rows::Rows;
use crate::storage::{Node, Nodes, Point, Valuation};

/// Fewer strings and tuples than this are made sooner than a thread pool starts.
const CELLS_WORTH_SHARING: usize = 1 << 14;

pub struct Solved {
    pub(crate) info: GameInfo,
    /// The rows' keys and values.
    pub(crate) nodes: Arc<Nodes>,
    /// The positions that were solved. These are `nodes`, unless the game has `start`.
    pub(crate) positions: Arc<Nodes>,
    pub(crate) rows: Rows,
    /// A function's answer for each row, which a cell could not hold.
    pub(crate) answers: Option<Vec<Value>>,
    /// What the values of a partisan game stand for.
    pub(crate) partisan: Option<Cells>,
    pub(crate) booleans: Booleans,
    pub(crate) modulus: Option<i64>,
    pub(crate) method: String,
}

impl Solved {
    pub(crate) fn new(
        engine: &Engine,
        nodes: impl Into<Arc<Nodes>>,
        rows: Rows,
        booleans: Booleans,
        method: String,
    ) -> Solved {
        let (info, nodes) = (engine.game.info().clone(), nodes.into());
        let modulus = engine.settings.modulus.as_ref().and_then(Int::to_i64);
        Solved {
            info,
            positions: Arc::clone(&nodes),
            nodes,
            rows,
            answers: None,
            partisan: None,
            booleans,
            modulus,
            method,
        }
    }

    pub(crate) fn with_answers(self, answers: Vec<Value>) -> Solved {
        Solved { answers: Some(answers), ..self }
    }

    pub fn len(&self) -> usize {
        self.rows.len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn result_names(&self) -> &'static [&'static str] {
        match self.nodes.valuation {
            _ if self.answers.is_some() => &[ANSWER],
            Valuation::Canonical | Valuation::Class => self.partisan.as_ref().map_or(&[], |cells| cells.names),
            Valuation::Nimber => &[SG, WIN],
            Valuation::Score => &[SCORE, WIN, DRAW],
            Valuation::Sign if !self.info.has_ending => &[WIN],
            Valuation::Sign | Valuation::Distance => &[WIN, DRAW],
        }
    }

    /// The total of each result column, in the order of [`Solved::result_names`].
    /// `None` where they must be taken from the table, as for the answers of a function.
    pub fn sums(&self) -> Option<Vec<i128>> {
        (self.answers.is_none() && self.partisan.is_none() && self.modulus.is_none()).then_some(())?;
        let add = |(total, wins, draws): (i128, u64, u64), value: i64| {
            (total + i128::from(value), wins + u64::from(value > 0), draws + u64::from(value == 0))
        };
        let (total, wins, draws) = self.values(0..self.len()).fold((0, 0, 0), add);
        let sum = |name: &&str| match *name {
            WIN => wins.into(),
            DRAW => draws.into(),
            _ => total,
        };
        Some(self.result_names().iter().map(sum).collect())
    }

    /// How the rows were solved, in a few words.
    pub fn method(&self) -> String {
        self.method.clone()
    }

    /// The inputs and results of these rows. Rows past the end are left out.
    pub fn table(&self, rows: Range<usize>) -> Table {
        let rows = rows.start.min(self.len())..rows.end.min(self.len());
        let inputs = self.info.inputs().iter().zip(self.inputs(rows.clone()));
        let mut columns: Vec<_> = inputs.map(|(name, data)| Column::new(name, Role::Input, data)).collect();
        for &name in self.result_names() {
            let values = self.values(rows.clone());
            let data = match name {
                _ if let Some(answers) = &self.answers => answers[rows.clone()].to_vec().into(),
                _ if let Some(cells) = &self.partisan => cells.column(name, values),
                WIN => ColumnData::Bool(gather(rows.len(), values.map(|value| value > 0))),
                DRAW => ColumnData::Bool(gather(rows.len(), values.map(|value| value == 0))),
                _ if let Some(modulus) = self.modulus => {
                    ColumnData::Int(values.filter_map(|value| floor_mod(value, modulus)).collect())
                }
                _ => ColumnData::Int(gather(rows.len(), values)),
            };
            columns.push(Column::new(name, Role::Result, data));
        }
        Table { title: self.info.title.clone(), columns, sizes: Vec::new() }
    }

    fn values(&self, rows: Range<usize>) -> impl Iterator<Item = i64> {
        self.rows.range(rows).map(|row| self.nodes.value(row).expect("every row is solved"))
    }

    fn inputs(&self, rows: Range<usize>) -> Vec<ColumnData> {
        let arity = self.info.inputs().len();
        let is_boolean = |part: usize| self.booleans.get(part) == Some(&true);
        let numbers = |part: usize, numbers: Vec<i64>| match is_boolean(part) {
            true => ColumnData::Bool(numbers.iter().map(|&number| number != 0).collect()),
            false => ColumnData::Int(numbers),
        };
        if self.nodes.shape.volume() > 0 {
            let mut columns: Vec<_> = (0..arity).map(|_| Vec::with_capacity(rows.len())).collect();
            let mut point = Point::from_elem(0, arity);
            self.rows.range(rows).for_each(|row| {
                self.nodes.shape.write_point(row as usize, &mut point);
                columns.iter_mut().zip(&point).for_each(|(column, &part)| column.push(part));
            });
            return columns.into_iter().enumerate().map(|(part, column)| numbers(part, column)).collect();
        }
        let key = |row: Node| self.nodes.stored_key(row);
        let mut keys: Vec<&[u8]> = gather(rows.len(), self.rows.range(rows).map(key));
        let next_column = |part: usize| {
            if keys.iter().all(|key| key.first().is_some_and(|&tag| tag < packed::STR)) {
                return numbers(part, keys.iter_mut().filter_map(packed::take_int).collect());
            }
            let take =
                |key: &mut &[u8]| -> Value { packed::take_value(key, is_boolean(part)).expect("a key is whole") };
            ColumnData::Values(match keys.len() {
                ..CELLS_WORTH_SHARING => keys.iter_mut().map(take).collect(),
                _ => keys.par_iter_mut().map(take).collect(),
            })
        };
        (0..arity).map(next_column).collect()
    }
}

/// `collect` for an iterator that does not know its length.
fn gather<T>(len: usize, items: impl Iterator<Item = T>) -> Vec<T> {
    let mut gathered = Vec::with_capacity(len);
    items.for_each(|item| gathered.push(item));
    gathered
}
