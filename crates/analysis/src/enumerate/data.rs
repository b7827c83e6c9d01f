//! A problem as columns of machine integers, which are its inputs or features of them.

use std::collections::BTreeSet;
use std::sync::Arc;

use fastrand::Rng;
use mexlab_model::law::{Binary, Expr, Name, Type, Unary};
use rustc_hash::FxHashMap;

use super::bank::{COLUMN_LEVEL, SURCHARGE};
use crate::columns::{Column, UNDEFINED, evaluate, fingerprint};
use crate::cost::{TRICK_BITS, plain_bits};
use crate::problem::Problem;
use mexlab_model::Work;

/// Each level of a feature adds about a word to its phrase, which costs a reader so many bits.
const BITS_FOR_LEVEL: f64 = 3.4;
/// Rows with larger cells are checked, but kept out of samples, whose arithmetic is narrow.
const LARGEST_SAMPLED: i64 = 1 << 21;
/// If there are enough rows below this, samples keep to them, so that products stay narrow too.
const COMFORTABLE: i64 = 1 << 10;

/// A problem whose columns are all machine integers or booleans.
#[derive(Clone, Debug)]
pub struct Data {
    pub names: Vec<Name>,
    pub columns: Vec<Arc<[i64]>>,
    pub booleans: Vec<bool>,
    /// Which columns are xors, and so make sense only in another xor or against 0.
    pub nimbers: Vec<bool>,
    /// The level at which each column enters the search, ascending.
    pub levels: Vec<usize>,
    /// So many of the columns are inputs, and the rest hints or features.
    pub inputs: usize,
    pub target: Arc<[i64]>,
    pub is_boolean: bool,
}

impl Data {
    /// Hints of other types are left out.
    pub fn of(problem: &Problem) -> Option<Data> {
        problem.inputs.iter().all(|input| input.small().is_some()).then_some(())?;
        let variables = problem.variables().filter(|variable| variable.small().is_some());
        Some(Data {
            names: variables.clone().map(|variable| variable.name.clone()).collect(),
            columns: variables.clone().filter_map(|variable| variable.small().cloned()).collect(),
            nimbers: variables.clone().map(|_| false).collect(),
            levels: variables.clone().map(|_| COLUMN_LEVEL).collect(),
            booleans: variables.map(|variable| variable.kind == Type::Bool).collect(),
            inputs: problem.inputs.len(),
            target: problem.target.small()?.clone(),
            is_boolean: problem.target.kind == Type::Bool,
        })
    }

    pub fn all_rows(&self) -> Vec<usize> {
        (0..self.target.len()).collect()
    }

    /// How many columns have the lowest level.
    pub fn plain(&self) -> usize {
        self.levels.partition_point(|&level| level == COLUMN_LEVEL)
    }

    /// The names of features ascend, and there may be very many.
    fn column(&self, name: &Name) -> Option<usize> {
        if name.starts_with('$') {
            self.names.binary_search(name).ok()
        } else {
            self.names.iter().position(|own| own == name)
        }
    }

    /// The length of an expression, with the features that it reads and a penalty for tricks.
    pub fn bits(&self, expr: &Expr) -> f64 {
        if self.inputs > 0 {
            return plain_bits(expr);
        }
        let mut operators = 0;
        expr.any(&mut |e| {
            operators += usize::from(match e {
                Expr::Binary(Binary::Add | Binary::Sub | Binary::Mod, _, b) => b.as_i64().is_none(),
                Expr::Binary(op, ..) => *op < Binary::Eq,
                _ => matches!(e, Expr::Unary(op, _) if *op != Unary::Not),
            });
            false
        });
        let levels: usize = self.read_by(expr).into_iter().map(|column| self.levels[column] - COLUMN_LEVEL).sum();
        plain_bits(expr)
            + TRICK_BITS * self.flags_in_arithmetic(expr) as f64
            + BITS_FOR_LEVEL * (levels + SURCHARGE * operators) as f64
    }

    /// Arithmetic on a feature that is only ever 0 or 1 hides a case, unless it serves a parity.
    fn flags_in_arithmetic(&self, expr: &Expr) -> usize {
        let is_flag = |e: &Expr| match e {
            Expr::Var(name) => {
                self.column(name).is_some_and(|column| self.columns[column].iter().all(|cell| (0..=1).contains(cell)))
            }
            _ => false,
        };
        match expr {
            Expr::Binary(Binary::Mod, _, two) if two.as_i64() == Some(2) => 0,
            Expr::Binary(op, a, b) if *op < Binary::Eq && (is_flag(a) || is_flag(b)) => 1,
            _ => expr.children().into_iter().map(|child| self.flags_in_arithmetic(child)).sum(),
        }
    }

    /// The columns that an expression reads, ascending.
    pub fn read_by(&self, expr: &Expr) -> Vec<usize> {
        let mut read = BTreeSet::new();
        expr.any(&mut |e| {
            read.extend(if let Expr::Var(name) = e { self.column(name) } else { None });
            false
        });
        read.into_iter().collect()
    }

    /// The same rows with only these features, in this order.
    pub fn only(&self, columns: &[usize]) -> Data {
        fn pick<T: Clone>(all: &[T], columns: &[usize]) -> Vec<T> {
            columns.iter().map(|&column| all[column].clone()).collect()
        }
        Data {
            names: pick(&self.names, columns),
            columns: pick(&self.columns, columns),
            booleans: pick(&self.booleans, columns),
            nimbers: pick(&self.nimbers, columns),
            levels: pick(&self.levels, columns),
            inputs: 0,
            target: Arc::clone(&self.target),
            is_boolean: self.is_boolean,
        }
    }

    pub fn var(&self, column: usize) -> Expr {
        Expr::Var(self.names[column].clone())
    }

    pub fn constant(&self, value: i64) -> Expr {
        if self.is_boolean { Expr::Bool(value != 0) } else { Expr::int(value) }
    }

    /// The inputs of one row.
    pub fn point(&self, row: usize) -> Vec<i64> {
        self.columns[..self.inputs].iter().map(|column| column[row]).collect()
    }

    /// The bits that it takes to list the target on these rows.
    pub fn information(&self, rows: &[usize]) -> f64 {
        let mut counts: FxHashMap<i64, usize> = FxHashMap::default();
        rows.iter().for_each(|&row| *counts.entry(self.target[row]).or_default() += 1);
        counts.values().map(|&count| count as f64 * (rows.len() as f64 / count as f64).log2()).sum()
    }

    /// Up to `count` of the rows, such that any long prefix is a fair sample too: it mixes the rows
    /// in `focus`, the smallest rows, every value of the target, and neighbours that differ.
    pub fn sample(&self, rows: &[usize], focus: &[usize], count: usize) -> Vec<usize> {
        let mut random = Rng::with_seed(4);
        let plain = &self.columns[..self.plain()];
        let is_within = |row: usize, bound: i64| plain.iter().all(|c| (-bound..bound).contains(&c[row]));
        let is_narrow = |row: &usize| {
            is_within(*row, LARGEST_SAMPLED) && (-LARGEST_SAMPLED..LARGEST_SAMPLED).contains(&self.target[*row])
        };
        let mut narrow: Vec<usize> =
            rows.iter().copied().filter(|row| is_within(*row, COMFORTABLE) && is_narrow(row)).collect();
        if narrow.len() < 512 {
            narrow = rows.iter().copied().filter(is_narrow).collect();
        }
        let mut classes: Vec<Vec<usize>> = Vec::new();
        let mut index = FxHashMap::default();
        for &row in &narrow {
            let class = *index.entry(self.target[row]).or_insert(classes.len());
            classes.resize(classes.len().max(class + 1), Vec::new());
            classes[class].push(row);
        }
        let differs = |pair: &&[usize]| self.target[pair[0]] != self.target[pair[1]];
        let edges: Vec<usize> = narrow.windows(2).filter(differs).flatten().copied().collect();

        let mut taken = vec![false; self.target.len()];
        let mut sample = Vec::new();
        let mut focus = focus.iter().rev().copied().filter(is_narrow);
        let mut any = |rows: &[usize]| (!rows.is_empty()).then(|| rows[random.usize(..rows.len())]);
        let count = count.min(narrow.len());
        for turn in 0..count * 3 {
            let row = match turn % 8 {
                0 => focus.next().or_else(|| any(&narrow)),
                1 => any(&narrow[..narrow.len().min(8 + turn * 2)]),
                2 => any(&edges),
                3 => any(&narrow),
                _ => any(&classes[(turn / 8 * 4 + turn % 8) * 7919 % classes.len()]),
            };
            sample.extend(row.filter(|&row| !std::mem::replace(&mut taken[row], true)));
        }
        sample.extend(narrow.into_iter().filter(|&row| !taken[row]).take(count));
        sample.truncate(count);
        sample
    }

    /// The first of these rows, at most `most`, on which the expression is not the target.
    pub fn mistakes(&self, expr: &Expr, rows: &[usize], most: usize, work: &mut Work) -> Vec<usize> {
        let mut wrong = Vec::new();
        let (mut rest, mut length) = (rows, 64);
        while !rest.is_empty() && wrong.len() < most {
            let (chunk, later) = rest.split_at(length.min(rest.len()));
            let values = self.eval(expr, chunk, work);
            wrong.extend(
                chunk.iter().zip(values).filter(|&(&row, value)| self.target[row] != value).map(|(row, _)| row),
            );
            (rest, length) = (later, (length * 2).min(2048));
        }
        wrong.truncate(most);
        wrong
    }

    pub fn eval(&self, expr: &Expr, rows: &[usize], work: &mut Work) -> Vec<i64> {
        let cells = |column: usize| Column::Numbers(rows.iter().map(|&row| self.columns[column][row]).collect());
        let names =
            Vec::from_iter(self.read_by(expr).into_iter().map(|column| (self.names[column].clone(), cells(column))));
        work.spend(2 * rows.len() * names.len());
        let values = evaluate(expr, names, rows.len(), work);
        values.as_ref().and_then(Column::numbers).map_or_else(|| vec![UNDEFINED; rows.len()], |cells| cells.to_vec())
    }
}

/// Finds a row by its inputs.
pub struct Grid(FxHashMap<u64, usize>);

impl Grid {
    pub fn new(data: &Data, rows: &[usize], work: &mut Work) -> Grid {
        work.spend(rows.len() * (12 + 2 * data.inputs));
        let key = |row: usize| fingerprint(data.columns[..data.inputs].iter().map(|column| column[row]));
        Grid(rows.iter().map(|&row| (key(row), row)).collect())
    }

    pub fn find(&self, point: &[i64]) -> Option<usize> {
        self.0.get(&fingerprint(point.iter().copied())).copied()
    }
}
