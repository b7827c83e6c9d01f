//! A stand-in for a solved game: a known function on a growing box of positions.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use mexlab_analysis::{Finding, Settings, discover};
use mexlab_model::law::Law;
use mexlab_model::{Budget, Column, Evidence, Result, Role, Table, Value};

pub struct Game {
    pub names: &'static [&'static str],
    pub target: &'static str,
    /// `None` where the position is no row. Every part runs from 1.
    pub value: fn(&[i64]) -> Option<i64>,
    pub most_rows: usize,
    pub can_probe: bool,
    pub rows_given: Mutex<usize>,
}

impl Game {
    pub fn new(names: &'static [&'static str], target: &'static str, value: fn(&[i64]) -> Option<i64>) -> Game {
        Game { names, target, value, most_rows: 70_000, can_probe: true, rows_given: Mutex::new(0) }
    }

    fn cell(&self, position: &[i64]) -> Option<Value> {
        (self.value)(position).map(|value| if self.target == "win" { (value != 0).into() } else { value.into() })
    }

    /// The largest box with at most so many positions.
    pub fn rows(&self, most: usize) -> Table {
        let arity = self.names.len() as u32;
        let side = (1usize..).take_while(|side| side.pow(arity) <= most).last().unwrap();
        let position = |index: usize| (0..arity).rev().map(|axis| (index / side.pow(axis) % side + 1) as i64).collect();
        let rows: Vec<Vec<i64>> =
            (0..side.pow(arity)).map(position).filter(|p: &Vec<i64>| self.cell(p).is_some()).collect();
        let input = |(i, name): (usize, &&str)| {
            Column::new(*name, Role::Input, Vec::from_iter(rows.iter().map(|row| Value::from(row[i]))))
        };
        let target =
            Column::new(self.target, Role::Result, Vec::from_iter(rows.iter().filter_map(|row| self.cell(row))));
        Table {
            title: String::new(),
            columns: self.names.iter().enumerate().map(input).chain([target]).collect(),
            sizes: rows.iter().map(|row| *row.iter().max().unwrap() as u64).collect(),
        }
    }

    /// Compares the law with the game on random positions far beyond the table.
    pub fn check(&self, law: &Law) {
        let mut random = fastrand::Rng::with_seed(1);
        let mut evaluator = law.evaluator();
        for _ in 0..3_000 {
            let most = 1 << random.u32(2..24);
            let position: Vec<i64> = self.names.iter().map(|_| random.i64(1..most)).collect();
            if let Some(expected) = self.cell(&position) {
                let arguments: Vec<Value> = position.iter().map(|&part| part.into()).collect();
                assert_eq!(evaluator.eval(&arguments), Some(expected), "{} at {position:?}", law.summary());
            }
        }
    }
}

impl Evidence for Game {
    fn table(&self, budget: Budget) -> Result<Arc<Table>> {
        let mut given = self.rows_given.lock().unwrap();
        *given = budget.rows.min(self.most_rows).max(*given);
        Ok(Arc::new(self.rows(*given)))
    }

    fn can_grow(&self) -> bool {
        *self.rows_given.lock().unwrap() < self.most_rows
    }

    fn probe(&self, _: &str, position: &[Value], _: Budget) -> Option<Value> {
        self.cell(&position.iter().map(Value::to_i64).collect::<Option<Vec<_>>>().filter(|_| self.can_probe)?)
    }
}

/// With no deadline to speak of, so that a slow machine gets the same answer.
pub fn settings(seconds: f64) -> Settings {
    Settings { seconds, deadline: Instant::now() + Duration::from_secs(3_600), ..Settings::default() }
}

pub fn mine(evidence: &dyn Evidence, seconds: f64) -> Finding {
    discover(evidence, &settings(seconds)).unwrap().findings.pop().unwrap()
}
