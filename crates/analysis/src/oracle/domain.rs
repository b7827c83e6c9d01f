//! What all the rows of a table have in common, and so which other positions a law from it may cover.

use mexlab_model::{Int, Table, Value};
use num_integer::Integer;
use rustc_hash::FxHashSet;

/// A table is read at about so many rows.
const MOST_ROWS: usize = 20_000;
/// An ordering between two measures has at most this offset. A larger one only reflects the table's size.
const LARGEST_OFFSET: i64 = 2;
/// Sequences of at most so many different items, all met in the first tenth of the rows, are over an alphabet.
const LARGEST_ALPHABET: usize = 4;

/// Constants, lower bounds, common remainders, orderings, sortedness and alphabets. It may admit a
/// position that the game's rows would never hold, if they follow a rule of another kind.
#[derive(Clone, Debug)]
pub struct Domain {
    parts: Vec<Part>,
    /// Each part's measure: its value or its length.
    measures: Vec<Progression>,
    /// `gaps[a][b]` is the least of `measure(b) - measure(a)`.
    gaps: Vec<Vec<i64>>,
    /// `meets[a][b]` tells whether the two measures are ever equal.
    meets: Vec<Vec<bool>>,
}

/// The numbers `least + i * step`. A step of 0 makes a constant.
#[derive(Clone, Copy, Debug)]
struct Progression {
    least: i64,
    step: i64,
}

#[derive(Clone, Debug)]
struct Part {
    example: Value,
    /// Whether a neighbour is ever less than, equal to, and greater than the item before it.
    steps: [bool; 3],
    least_item: Option<Value>,
    alphabet: FxHashSet<Value>,
    is_alphabet_closed: bool,
}

fn measure(value: &Value) -> i64 {
    match value {
        Value::Int(Int::Big(_)) => {
            if value.to_int() < Some(Int::ZERO) {
                i64::MIN
            } else {
                i64::MAX
            }
        }
        Value::Int(_) | Value::Fraction(_) | Value::Bool(_) => value.to_i64().unwrap_or(0),
        Value::Str(text) => text.chars().count() as i64,
        Value::Tuple(items) => items.len() as i64,
    }
}

fn items(value: &Value) -> Vec<Value> {
    match value {
        Value::Str(text) => text.chars().map(|letter| i64::from(u32::from(letter)).into()).collect(),
        Value::Tuple(items) => items.to_vec(),
        Value::Int(_) | Value::Fraction(_) | Value::Bool(_) => Vec::new(),
    }
}

fn step(pair: &[Value]) -> usize {
    (pair[1].cmp(&pair[0]) as isize + 1) as usize
}

impl Part {
    fn learn(&mut self, value: &Value, is_early: bool) {
        let items = items(value);
        items.windows(2).for_each(|pair| self.steps[step(pair)] = true);
        self.least_item = self.least_item.take().into_iter().chain(items.iter().min().cloned()).min();
        let is_text = value.as_str().is_some();
        for item in items.into_iter().filter(|_| self.is_alphabet_closed).collect::<Vec<_>>() {
            let is_new = self.alphabet.insert(item);
            self.is_alphabet_closed &= is_text || !is_new || is_early && self.alphabet.len() <= LARGEST_ALPHABET;
        }
    }

    fn admits(&self, value: &Value) -> bool {
        let shape = |value: &Value| (value.as_str().is_some(), value.as_tuple().is_some());
        let items = items(value);
        let is_known = |item| self.least_item.as_ref().is_some_and(|least| item >= least);
        shape(value) == shape(&self.example)
            && items.windows(2).all(|pair| self.steps[step(pair)])
            && items.iter().all(|item| is_known(item) && (!self.is_alphabet_closed || self.alphabet.contains(item)))
    }
}

impl Domain {
    pub fn of(table: &Table) -> Domain {
        let first = if table.is_empty() { Vec::new() } else { table.position(0) };
        let count = first.len();
        let part = |example: &Value| Part {
            example: example.clone(),
            steps: [false; 3],
            least_item: None,
            alphabet: FxHashSet::default(),
            is_alphabet_closed: true,
        };
        let mut domain = Domain {
            parts: first.iter().map(part).collect(),
            measures: first.iter().map(|value| Progression { least: measure(value), step: 0 }).collect(),
            gaps: vec![vec![i64::MAX; count]; count],
            meets: vec![vec![false; count]; count],
        };
        let mut random = fastrand::Rng::with_seed(6);
        for index in 0..table.len().min(MOST_ROWS) {
            let row =
                if table.len() > MOST_ROWS && index > MOST_ROWS / 2 { random.usize(..table.len()) } else { index };
            let position = table.position(row);
            let measures: Vec<i64> = position.iter().map(measure).collect();
            for (a, &own) in measures.iter().enumerate() {
                domain.parts[a].learn(&position[a], row * 10 <= table.len());
                let Progression { least, step } = domain.measures[a];
                let apart = i64::try_from(own.abs_diff(least)).unwrap_or(1);
                domain.measures[a] = Progression { least: least.min(own), step: step.gcd(&apart) };
                for (b, &other) in measures.iter().enumerate() {
                    domain.gaps[a][b] = domain.gaps[a][b].min(other.saturating_sub(own));
                    domain.meets[a][b] |= own == other;
                }
            }
        }
        domain
    }

    /// Whether the position has everything that the rows have in common.
    pub fn admits(&self, position: &[Value]) -> bool {
        let measures: Vec<i64> = position.iter().map(measure).collect();
        let is_free = |part: usize| self.measures[part].step > 0 && !matches!(self.parts[part].example, Value::Bool(_));
        let fits = |a: usize| {
            let (Progression { least, step }, own) = (self.measures[a], measures[a]);
            let is_in_order = |b: usize| {
                let gap = self.gaps[a][b];
                (gap < -LARGEST_OFFSET || measures[b].saturating_sub(own) >= gap.min(LARGEST_OFFSET))
                    && (self.meets[a][b] || measures[b] != own)
            };
            self.parts[a].admits(&position[a])
                && (own == least || own > least && step > 0 && own.abs_diff(least).is_multiple_of(step as u64))
                && (own <= 1 || !matches!(self.parts[a].example, Value::Bool(_)))
                && (0..measures.len()).filter(|&b| is_free(a) && is_free(b)).all(is_in_order)
        };
        position.len() == self.parts.len() && !position.is_empty() && (0..position.len()).all(fits)
    }
}
