//! Bottom-up enumeration of integer terms, keeping one for each list of values on a sample of rows.

use std::ops::Range as Span;

use mexlab_model::law::Expr;
use rustc_hash::FxHashSet;

use super::data::Data;
use super::lanes::{self, LIMIT, Lanes, Op, Range, Shape};
use mexlab_model::Work;

/// A term's level measures its size: a column has this level, and each operator adds its own.
pub const COLUMN_LEVEL: usize = 2;
/// Arithmetic on features is rarer than on inputs, so there each operator adds this to its level.
pub const SURCHARGE: usize = 1;
const MOST_TERMS: usize = 400_000;
const TOP_LEVEL: usize = 18;

const UNARY: [(Op, usize); 26] = [
    (Op::Plus(1), 2),
    (Op::Plus(-1), 2),
    (Op::Abs, 1),
    (Op::Times(2), 2),
    (Op::DivBy(2), 2),
    (Op::ModBy(2), 2),
    (Op::Square, 2),
    (Op::ModBy(3), 3),
    (Op::Plus(2), 3),
    (Op::Plus(-2), 3),
    (Op::AtLeast(0), 3),
    (Op::Twos, 3),
    (Op::BitLength, 3),
    (Op::Times(3), 4),
    (Op::DivBy(3), 4),
    (Op::ModBy(4), 4),
    (Op::DivBy(4), 4),
    (Op::BitCount, 4),
    (Op::LowBit, 4),
    (Op::Isqrt, 4),
    (Op::PowerOfTwo, 4),
    (Op::AtMost(1), 5),
    (Op::AtMost(2), 5),
    (Op::ModBy(5), 5),
    (Op::DivBy(5), 5),
    (Op::Factors, 5),
];

/// Each with its level, and whether the order of its operands matters.
const BINARY: [(Op, usize, bool); 12] = [
    (Op::Add, 1, false),
    (Op::Sub, 1, true),
    (Op::Mod, 1, true),
    (Op::Div, 1, true),
    (Op::Min, 1, false),
    (Op::Max, 1, false),
    (Op::Xor, 1, false),
    (Op::Mul, 1, false),
    (Op::And, 2, false),
    (Op::Or, 2, false),
    (Op::Gcd, 2, false),
    (Op::Valuation, 4, true),
];

#[derive(Clone, Copy, Debug)]
pub enum Origin {
    Column(usize),
    /// An operator of one operand has it in both places.
    Applied(Op, u32, u32),
}

#[derive(Clone, Copy, Debug)]
pub struct Term {
    pub origin: Origin,
    pub level: usize,
    pub range: Range,
    pub shape: Shape,
    pub is_nimber: bool,
}

/// Terms by ascending level, the columns first.
pub struct Bank<'a> {
    pub data: &'a Data,
    pub terms: Vec<Term>,
    pub values: Vec<Lanes>,
    pub target: Lanes,
    /// Where the terms of each level start.
    starts: Vec<usize>,
    seen: FxHashSet<(Shape, i32)>,
}

impl<'a> Bank<'a> {
    /// Enumerates over these columns on the first rows of the sample, until the work is out.
    pub fn new(data: &'a Data, columns: &[usize], sample: &[usize], work: &mut Work) -> Bank<'a> {
        let expected = (work.left() as usize / 150).min(MOST_TERMS);
        let mut bank = Bank {
            data,
            terms: Vec::with_capacity(expected),
            values: Vec::with_capacity(expected),
            target: lanes::gather(&data.target, sample, 0),
            starts: vec![0; COLUMN_LEVEL + 1],
            seen: FxHashSet::with_capacity_and_hasher(expected, Default::default()),
        };
        let (mut columns, mut is_growing) = (columns.iter().peekable(), true);
        for level in COLUMN_LEVEL..=TOP_LEVEL {
            // Features were dear to make, so they all get in, however soon the arithmetic stops.
            if !is_growing && columns.peek().is_none() {
                break;
            }
            bank.starts.resize(level + 1, bank.terms.len());
            while let Some(&column) = columns.next_if(|&&column| data.levels[column] == level) {
                let values = lanes::gather(&data.columns[column], sample, 0);
                bank.keep(Origin::Column(column), level, &values, lanes::range(&values));
                work.spend(250);
            }
            is_growing = is_growing && (level == COLUMN_LEVEL || bank.add_level(level, work).is_some());
        }
        bank
    }

    /// The terms of one level.
    pub fn level(&self, level: usize) -> Span<usize> {
        self.up_to(level.saturating_sub(1))..self.up_to(level)
    }

    /// How many terms have at most this level.
    pub fn up_to(&self, level: usize) -> usize {
        self.starts.get(level + 1).copied().unwrap_or(self.terms.len())
    }

    pub fn top_level(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn expr(&self, term: usize) -> Expr {
        match self.terms[term].origin {
            Origin::Column(column) => self.data.var(column),
            Origin::Applied(op, a, b) => op.expr(self.expr(a as usize), || self.expr(b as usize)),
        }
    }

    /// Whether the term only shifts or scales another, and so tells the same rows apart.
    pub fn is_rescaled(&self, term: usize) -> bool {
        matches!(self.terms[term].origin, Origin::Applied(Op::Plus(_) | Op::Times(_), ..))
    }

    fn add_level(&mut self, level: usize, work: &mut Work) -> Option<()> {
        // Games count from 0 or from 1, so a column moved by one is nearly as plain as the column.
        if level == COLUMN_LEVEL + 1 {
            for column in self.level(COLUMN_LEVEL) {
                self.combine(Op::Plus(1), column, column, level, work);
                self.combine(Op::Plus(-1), column, column, level, work);
            }
        }
        let surcharge = if self.data.inputs == 0 { SURCHARGE } else { 0 };
        for (op, own, is_ordered) in BINARY {
            let operands = level.saturating_sub(own + surcharge);
            for left in (COLUMN_LEVEL..=operands.saturating_sub(COLUMN_LEVEL)).rev() {
                let right = operands - left;
                for a in self.level(left).filter(|_| is_ordered || left >= right) {
                    for b in self.level(right).filter(|&b| a != b && (is_ordered || left != right || a < b)) {
                        self.combine(op, a, b, level, work)?;
                    }
                }
            }
        }
        for (op, own) in UNARY.map(|(op, own)| (op, own + surcharge)) {
            // A known function of a column is far likelier than one of a longer term.
            let columns = self.level(COLUMN_LEVEL).filter(|_| level == COLUMN_LEVEL + own.min(3 + surcharge));
            for a in columns.chain(self.level(level.saturating_sub(own)).filter(|_| level > COLUMN_LEVEL + own)) {
                self.combine(op, a, a, level, work)?;
            }
        }
        Some(())
    }

    /// `None` when the bank can take no more.
    fn combine(&mut self, op: Op, a: usize, b: usize, level: usize, work: &mut Work) -> Option<()> {
        let is_shifted = |term: usize| matches!(self.terms[term].origin, Origin::Applied(Op::Plus(_), ..));
        // The constant can be added afterwards.
        let is_repeat = matches!(op, Op::Add | Op::Sub) && is_shifted(b) && (is_shifted(a) || self.terms[b].level > 3);
        let is_apt = op == Op::Xor || !self.terms[a].is_nimber && !self.terms[b].is_nimber;
        if op.suits(self.terms[a].range, self.terms[b].range) && !is_repeat && is_apt {
            let mut values = [0; lanes::LANES];
            let range = lanes::apply(op, &self.values[a], &self.values[b], &mut values);
            let is_new = range.0 < range.1
                && range.1 > 0
                && -LIMIT < range.0
                && range.1 < LIMIT
                && self.keep(Origin::Applied(op, a as u32, b as u32), level, &values, range);
            work.spend(op.work() + if is_new { 130 } else { 0 });
        }
        (work.spend(4) && self.terms.len() < MOST_TERMS).then_some(())
    }

    fn keep(&mut self, origin: Origin, level: usize, values: &Lanes, range: Range) -> bool {
        let shape = lanes::shape(values);
        let is_new = self.seen.insert((shape, values[0]));
        if is_new {
            let is_nimber = match origin {
                Origin::Column(column) => self.data.nimbers[column],
                Origin::Applied(_, a, b) => self.terms[a as usize].is_nimber || self.terms[b as usize].is_nimber,
            };
            self.terms.push(Term { origin, level, range, shape, is_nimber });
            self.values.push(*values);
        }
        is_new
    }
}
