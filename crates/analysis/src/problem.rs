//! What a method is asked to explain: rows of named inputs, and a target.

use std::hash::Hash;
use std::sync::Arc;

use mexlab_model::law::{Expr, Law, Name, Type};
use mexlab_model::{ColumnData, Int, Value};
use rustc_hash::FxHashMap;

use crate::columns::fingerprint;
use crate::draft::Draft;
use mexlab_model::Work;

#[derive(Clone, Debug, PartialEq)]
pub enum Cells {
    /// Machine integers, or booleans as 0 and 1.
    Small(Arc<[i64]>),
    /// Strings, tuples, and integers of which some exceed 64 bits.
    Values(Arc<[Value]>),
}

/// A named, typed column. Cloning it is cheap.
#[derive(Clone, Debug, PartialEq)]
pub struct Variable {
    pub name: Name,
    pub kind: Type,
    pub cells: Cells,
}

impl Variable {
    pub fn integers(name: impl Into<Name>, cells: impl Into<Arc<[i64]>>) -> Variable {
        Variable { name: name.into(), kind: Type::Int, cells: Cells::Small(cells.into()) }
    }

    pub fn booleans(name: impl Into<Name>, cells: impl IntoIterator<Item = bool>) -> Variable {
        Variable {
            name: name.into(),
            kind: Type::Bool,
            cells: Cells::Small(cells.into_iter().map(i64::from).collect()),
        }
    }

    pub fn from_column(name: impl Into<Name>, data: ColumnData) -> Variable {
        match data {
            ColumnData::Int(cells) => Variable::integers(name, cells),
            ColumnData::Bool(cells) => Variable::booleans(name, cells),
            ColumnData::Values(cells) => {
                Variable { name: name.into(), kind: Type::of(&cells), cells: Cells::Values(cells.into()) }
            }
        }
    }

    /// The cells, if they are machine integers or booleans.
    pub fn small(&self) -> Option<&Arc<[i64]>> {
        match &self.cells {
            Cells::Small(cells) => Some(cells),
            Cells::Values(_) => None,
        }
    }

    pub fn rows(&self) -> usize {
        match &self.cells {
            Cells::Small(cells) => cells.len(),
            Cells::Values(cells) => cells.len(),
        }
    }

    pub fn get(&self, row: usize) -> Value {
        match &self.cells {
            Cells::Small(cells) if self.kind == Type::Bool => Value::Bool(cells[row] != 0),
            Cells::Small(cells) => cells[row].into(),
            Cells::Values(cells) => cells[row].clone(),
        }
    }

    pub fn expr(&self) -> Expr {
        Expr::Var(self.name.clone())
    }

    pub fn select(&self, rows: &[usize]) -> Variable {
        let cells = match &self.cells {
            Cells::Small(cells) => Cells::Small(rows.iter().map(|&row| cells[row]).collect()),
            Cells::Values(cells) => Cells::Values(rows.iter().map(|&row| cells[row].clone()).collect()),
        };
        Variable { name: self.name.clone(), kind: self.kind.clone(), cells }
    }
}

/// The rows of the smallest sizes, complete and smallest first, and then a few far larger rows that
/// refuted earlier candidates. At the top no input is constant, and there are at most about 65,000 rows.
#[derive(Clone, Debug)]
pub struct Problem {
    pub inputs: Vec<Variable>,
    /// Columns that the user derived from the inputs. A law need not use them.
    pub hints: Vec<Variable>,
    /// Of integers or booleans.
    pub target: Variable,
    /// How many methods have handed this problem down. Use it to stop recursing.
    pub depth: u32,
    /// About how many rows a law will be tested on in all, for each row that is given.
    pub reach: f64,
    /// The target holds residues modulo this, from 0 up, and so do the results of its laws.
    pub modulus: Option<Int>,
    /// Only at the top, for a game.
    pub moves: Option<Arc<Moves>>,
    /// The whole miner, to which sub-problems go back.
    pub miner: fn(&Problem, &mut Work) -> Option<Law>,
}

#[derive(Debug)]
pub struct Moves {
    /// A row, and one that a move leads to. These are all such pairs among the first rows, ascending.
    pub pairs: Vec<(u32, u32)>,
    /// The condition that some move leads to a position at which `law` is false, if the rules can be read so.
    pub to_a_loss: Option<Expr>,
}

impl Problem {
    pub fn new(inputs: Vec<Variable>, target: Variable) -> Problem {
        Problem {
            inputs,
            hints: Vec::new(),
            target,
            depth: 0,
            reach: 1.0,
            modulus: None,
            moves: None,
            miner: |_, _| None,
        }
    }

    pub fn rows(&self) -> usize {
        self.target.rows()
    }

    /// The inputs and then the hints: the parameters of every law for this problem.
    pub fn variables(&self) -> impl Iterator<Item = &Variable> + Clone {
        self.inputs.iter().chain(&self.hints)
    }

    pub fn arguments(&self, row: usize) -> Vec<Value> {
        self.variables().map(|variable| variable.get(row)).collect()
    }

    /// The same question on some of the rows, one level deeper.
    pub fn select(&self, rows: &[usize]) -> Problem {
        let pick = |variables: &[Variable]| variables.iter().map(|variable| variable.select(rows)).collect();
        Problem {
            inputs: pick(&self.inputs),
            hints: pick(&self.hints),
            target: self.target.select(rows),
            depth: self.depth + 1,
            reach: self.reach,
            modulus: self.modulus.clone(),
            moves: None,
            miner: self.miner,
        }
    }

    /// Another question, one level deeper, with repeated rows merged. A lone input comes out ascending.
    /// `None` if the target is not a function of these inputs.
    pub fn derive(&self, inputs: Vec<Variable>, target: Variable) -> Option<Problem> {
        let mut rows = match inputs.iter().map(Variable::small).collect::<Option<Vec<_>>>() {
            Some(columns) => distinct(&target, |row| fingerprint(columns.iter().map(|column| column[row])))?,
            None => distinct(&target, |row| inputs.iter().map(|input| input.get(row)).collect::<Vec<_>>())?,
        };
        if let [only] = &inputs[..] {
            rows.sort_by_key(|&row| only.get(row));
        }
        // A table that grows in several directions gets less far in any one of them.
        let reach = self.reach.powf((inputs.len() as f64 / self.inputs.len().max(1) as f64).min(1.0));
        let modulus = self.modulus.clone();
        Some(
            Problem { depth: self.depth, reach, modulus, miner: self.miner, ..Problem::new(inputs, target) }
                .select(&rows),
        )
    }

    /// The shortest law that any method finds, right on all rows. Put it into an outer law with [`Draft::embed`].
    pub fn solve(&self, work: &mut Work) -> Option<Law> {
        (self.miner)(self, work)
    }

    /// The law with this body, and no features or helpers. See [`Draft`] for those.
    pub fn law(&self, body: Expr) -> Law {
        Draft::new(self).finish(body)
    }

    /// The first rows, at most `most`, on which the law is wrong, undefined or far too slow.
    pub fn mistakes(&self, law: &Law, most: usize, work: &mut Work) -> Vec<usize> {
        let mut evaluator = law.evaluator();
        let mut arguments = Vec::new();
        let mut wrong = Vec::new();
        let mut seen = 0;
        while seen < self.rows() && wrong.len() < most {
            arguments.clear();
            arguments.extend(self.variables().map(|variable| variable.get(seen)));
            let value = evaluator.eval(&arguments);
            if is_too_slow(evaluator.steps(), seen + 1) {
                wrong.extend((seen..self.rows()).take(most - wrong.len()));
            } else if value != Some(self.target.get(seen)) {
                wrong.push(seen);
            }
            seen += 1;
        }
        work.spend(evaluation_work(law, seen, evaluator.steps()));
        wrong
    }

    pub fn fits(&self, law: &Law, work: &mut Work) -> bool {
        self.mistakes(law, 1, work).is_empty()
    }
}

/// Whether so many steps on so many rows show a search, or an endless loop, in place of a formula.
pub fn is_too_slow(steps: u64, rows: usize) -> bool {
    steps > 2_000_000 + 3_000 * rows as u64
}

/// The work of evaluating a law on so many rows, in so many steps of the evaluator.
pub fn evaluation_work(law: &Law, rows: usize, steps: u64) -> usize {
    let nodes: usize = law.main.expressions().into_iter().map(Expr::nodes).sum();
    2_000 + rows * (30 + 6 * nodes) + 40 * steps as usize
}

/// The first row with each key, if rows with one key have one target.
fn distinct<Key: Hash + Eq>(target: &Variable, key: impl Fn(usize) -> Key) -> Option<Vec<usize>> {
    let mut first = FxHashMap::default();
    let mut rows = Vec::new();
    for row in 0..target.rows() {
        let earlier = *first.entry(key(row)).or_insert(row);
        if earlier == row {
            rows.push(row);
        } else if target.get(earlier) != target.get(row) {
            return None;
        }
    }
    Some(rows)
}
