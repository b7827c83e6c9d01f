//! Evaluates terms for many positions at once, one operation at a time, so that interpreting costs little.
//!
//! Each column carries a bound on its size. Where the bounds rule out overflow an operation is a
//! plain loop; elsewhere it is exact, and a lane whose result passes 64 bits is marked as failed.

use std::sync::Arc;

use mexlab_form::{Binary, Cond, CondNode, Node, Term, Unary, Var};
use mexlab_model::{Axis, Int, floor_div, floor_mod};
use multiversion::multiversion;
use rustc_hash::FxHashMap;

/// Operands are the numbers of earlier columns. A condition is 0 or 1.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Operation {
    Input(Var),
    Const(i64),
    Sum(Vec<(usize, i64)>, i64),
    Unary(Unary, usize),
    Binary(Binary, usize, usize),
    /// `FloorDiv` or `Mod` by a positive constant.
    ByConst(Binary, usize, i64),
    NotNegative(usize),
    Zero(usize),
    /// Whether the first is not 0 and one of the others is off its axis.
    Strays(usize, Vec<(usize, i64, u64)>),
    Choose(usize, usize, usize),
    Lookup(Arc<[Int]>, usize),
    /// Has no 64-bit value.
    Fail,
}

/// Where a formula leaves one of its results.
#[derive(Clone, Copy)]
pub(super) struct Output(usize);

#[derive(Default)]
pub(super) struct Formula {
    operations: Vec<Operation>,
    columns: FxHashMap<Operation, usize>,
    terms: FxHashMap<Term, usize>,
}

impl Formula {
    pub fn term(&mut self, term: &Term) -> Output {
        Output(self.column_of(term))
    }

    pub fn cond(&mut self, cond: &Cond) -> Output {
        let operation = match cond.node() {
            CondNode::Const(truth) => Operation::Const((*truth).into()),
            CondNode::NotNegative(term) => Operation::NotNegative(self.column_of(term)),
            CondNode::Zero(term) => Operation::Zero(self.column_of(term)),
            CondNode::NonZero(_) => Operation::Zero(self.cond(&!cond).0),
            CondNode::All(parts) | CondNode::Any(parts) => {
                let op = if matches!(cond.node(), CondNode::All(_)) { Binary::BitAnd } else { Binary::BitOr };
                let parts: Vec<_> = parts.iter().map(|part| self.cond(part).0).collect();
                let join = |a, b| self.add(Operation::Binary(op, a, b));
                return Output(parts.into_iter().reduce(join).expect("a junction has parts"));
            }
        };
        Output(self.add(operation))
    }

    /// Whether `active` is not 0 and one of the terms is off its axis. One pass for each, where a condition takes six.
    pub fn strays<'a>(&mut self, active: Output, parts: impl Iterator<Item = (&'a Term, Axis)>) -> Output {
        let mut parts: Vec<_> = parts.map(|(term, axis)| (self.column_of(term), axis.low, axis.length)).collect();
        parts.sort_unstable();
        parts.dedup();
        Output(self.add(Operation::Strays(active.0, parts)))
    }

    pub fn either(&mut self, a: Output, b: Output) -> Output {
        Output(self.add(Operation::Binary(Binary::BitOr, a.0, b.0)))
    }

    fn column_of(&mut self, term: &Term) -> usize {
        if let Some(&column) = self.terms.get(term) {
            return column;
        }
        let operation = match term.node() {
            Node::Const(n) => n.to_i64().map(Operation::Const),
            Node::Var(var) => Some(Operation::Input(*var)),
            Node::Sum(sum) => {
                let parts = sum.terms().iter().map(|(atom, factor)| Some((self.column_of(atom), factor.to_i64()?)));
                parts.collect::<Option<_>>().zip(sum.constant().to_i64()).map(|(parts, n)| Operation::Sum(parts, n))
            }
            Node::Unary(op, a) => Some(Operation::Unary(*op, self.column_of(a))),
            Node::Binary(op, a, b) => Some(match (op, b.as_i64()) {
                (Binary::FloorDiv | Binary::Mod, Some(by @ 1..)) => Operation::ByConst(*op, self.column_of(a), by),
                _ => Operation::Binary(*op, self.column_of(a), self.column_of(b)),
            }),
            Node::If(cond, a, b) => Some(Operation::Choose(self.cond(cond).0, self.column_of(a), self.column_of(b))),
            Node::Lookup(table, index) => Some(Operation::Lookup(Arc::clone(table), self.column_of(index))),
            _ => None,
        };
        let column = self.add(operation.unwrap_or(Operation::Fail));
        self.terms.insert(term.clone(), column);
        column
    }

    fn add(&mut self, operation: Operation) -> usize {
        *self.columns.entry(operation).or_insert_with_key(|operation| {
            self.operations.push(operation.clone());
            self.operations.len() - 1
        })
    }

    /// Units of work for each lane.
    pub fn work(&self) -> u64 {
        1 + self.operations.len() as u64 / 2
    }

    /// Room to evaluate up to this many lanes at once.
    pub fn lanes(&self, width: usize) -> Lanes<'_> {
        let count = self.operations.len();
        Lanes {
            formula: self,
            width,
            cells: vec![0; count * width],
            bounds: vec![0; count],
            failed: vec![false; width],
        }
    }
}

pub(super) struct Lanes<'a> {
    formula: &'a Formula,
    width: usize,
    cells: Vec<i64>,
    bounds: Vec<u64>,
    /// The lanes of the last run whose results mean nothing.
    pub failed: Vec<bool>,
}

impl Lanes<'_> {
    /// Gives a variable a value in each lane, which stays until it is set again.
    pub fn set(&mut self, var: Var, value: impl Fn(usize) -> i64) {
        if let Some(&column) = self.formula.columns.get(&Operation::Input(var)) {
            let cells = &mut self.cells[column * self.width..][..self.width];
            cells.iter_mut().enumerate().for_each(|(lane, cell)| *cell = value(lane));
            self.bounds[column] = bound_of(cells);
        }
    }

    pub fn set_position(&mut self, point: &[i64]) {
        point.iter().enumerate().for_each(|(axis, &part)| self.set(Var(axis as u32), |_| part));
    }

    pub fn run(&mut self, count: usize) {
        self.failed.fill(false);
        run(&self.formula.operations, &mut self.cells, self.width, &mut self.bounds, &mut self.failed[..count]);
    }

    pub fn column(&self, output: Output) -> &[i64] {
        &self.cells[output.0 * self.width..][..self.width]
    }

    #[inline]
    pub fn get(&self, output: Output, lane: usize) -> i64 {
        self.cells[output.0 * self.width + lane]
    }
}

fn bound_of(cells: &[i64]) -> u64 {
    cells.iter().fold(0, |bound, cell| bound | cell.unsigned_abs())
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2"))]
fn run(operations: &[Operation], cells: &mut [i64], width: usize, bounds: &mut [u64], failed: &mut [bool]) {
    for (index, operation) in operations.iter().enumerate() {
        let (earlier, out) = cells.split_at_mut(index * width);
        let out = &mut out[..failed.len()];
        let column = |operand: usize| &earlier[operand * width..][..failed.len()];
        macro_rules! each {
            ($bound:expr, |$($name:ident = $operand:ident),*| $value:expr) => {{
                $(let $name = column(*$operand);)*
                $(assert_eq!($name.len(), out.len());)*
                for lane in 0..out.len() {
                    $(let $name = $name[lane];)*
                    out[lane] = $value;
                }
                $bound
            }};
        }
        let wider = |a: &usize, b: &usize| bounds[*a].max(bounds[*b]);
        let sum_bound = |parts: &[(usize, i64)], n: i64| {
            let sizes = parts.iter().map(|&(a, factor)| bounds[a].saturating_mul(factor.unsigned_abs()));
            sizes.fold(n.unsigned_abs(), u64::saturating_add)
        };
        const SAFE: u64 = 1 << 62;
        bounds[index] = match operation {
            Operation::Input(_) => continue,
            Operation::Const(n) => {
                out.fill(*n);
                n.unsigned_abs()
            }
            Operation::Sum(parts, n) if sum_bound(parts, *n) < SAFE => {
                out.fill(*n);
                for &(a, factor) in parts {
                    let pairs = out.iter_mut().zip(column(a));
                    match factor {
                        1 => pairs.for_each(|(sum, a)| *sum += a),
                        -1 => pairs.for_each(|(sum, a)| *sum -= a),
                        _ => pairs.for_each(|(sum, a)| *sum += factor * a),
                    }
                }
                sum_bound(parts, *n)
            }
            Operation::NotNegative(a) => each!(1, |x = a| i64::from(x >= 0)),
            Operation::Zero(a) => each!(1, |x = a| i64::from(x == 0)),
            Operation::Strays(active, parts) => {
                out.fill(0);
                for &(a, low, length) in parts {
                    let pairs = out.iter_mut().zip(column(a));
                    pairs.for_each(|(strays, a)| *strays |= i64::from(a.wrapping_sub(low) as u64 >= length));
                }
                out.iter_mut().zip(column(*active)).for_each(|(strays, &active)| *strays &= i64::from(active != 0));
                1
            }
            Operation::Choose(c, a, b) => each!(wider(a, b), |t = c, x = a, y = b| if t != 0 { x } else { y }),
            Operation::ByConst(Binary::FloorDiv, a, by) if by.count_ones() == 1 => {
                each!(bounds[*a], |x = a| x >> by.trailing_zeros())
            }
            Operation::ByConst(Binary::FloorDiv, a, by) => each!(bounds[*a], |x = a| floor_div(x, *by).unwrap_or(0)),
            Operation::ByConst(_, a, by) => each!(*by as u64, |x = a| floor_mod(x, *by).unwrap_or(0)),
            Operation::Binary(Binary::Min, a, b) => each!(wider(a, b), |x = a, y = b| x.min(y)),
            Operation::Binary(Binary::Max, a, b) => each!(wider(a, b), |x = a, y = b| x.max(y)),
            Operation::Binary(Binary::Mul, a, b) if bounds[*a].saturating_mul(bounds[*b]) < SAFE => {
                each!(bounds[*a] * bounds[*b], |x = a, y = b| x * y)
            }
            Operation::Binary(Binary::BitAnd, a, b) => each!(bound_of(out), |x = a, y = b| x & y),
            Operation::Binary(Binary::BitOr, a, b) => each!(bound_of(out), |x = a, y = b| x | y),
            Operation::Unary(Unary::Isqrt, a) => each!(bounds[*a].isqrt(), |x = a| x.max(0).isqrt()),
            _ => {
                for (lane, (cell, failed)) in out.iter_mut().zip(failed.iter_mut()).enumerate() {
                    let value = exactly(operation, |operand| Int::Small(earlier[operand * width + lane]));
                    (*cell, *failed) = (value.unwrap_or(0), *failed || value.is_none());
                }
                bound_of(out)
            }
        };
    }
}

fn exactly(operation: &Operation, operand: impl Fn(usize) -> Int) -> Option<i64> {
    let is_vast = |exponent: &usize| operand(*exponent) > Int::Small(63);
    match operation {
        Operation::Sum(parts, n) => {
            Some(parts.iter().fold(Int::Small(*n), |sum, &(a, factor)| &sum + &(&operand(a) * &Int::Small(factor))))
        }
        Operation::Unary(Unary::PowerOfTwo, exponent) if is_vast(exponent) => None,
        Operation::Binary(Binary::Pow, base, exponent) if is_vast(exponent) && operand(*base).bit_length() > 1 => None,
        Operation::Unary(op, a) => op.apply(&operand(*a)),
        Operation::Binary(op, a, b) => op.apply(&operand(*a), &operand(*b)),
        Operation::Lookup(table, index) => {
            let index = usize::try_from(operand(*index).to_i64()?).ok();
            Some(index.and_then(|index| table.get(index)).cloned().unwrap_or(Int::ZERO))
        }
        _ => None,
    }?
    .to_i64()
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;
    use mexlab_form::Values;

    use super::*;

    fn random_term(rng: &mut Rng, depth: u32) -> Term {
        use Binary::*;
        if depth == 0 {
            return if rng.bool() { Var(rng.u32(..2)).into() } else { rng.i64(-9..10).into() };
        }
        let [a, b, c] = [(); 3].map(|()| {
            let depth = rng.u32(..depth);
            random_term(rng, depth)
        });
        match rng.u8(..6) {
            0 => &(&a * rng.i64(-3..4)) + b,
            1 => a.unary(rng.choice([Unary::Abs, Unary::Isqrt, Unary::BitLength, Unary::BitCount]).unwrap()),
            2 => (&a.at_least(&b) | &(&c.differs(1) & &a.equals(&c))).choose(b, c),
            _ => a.binary(rng.choice([Mul, FloorDiv, Mod, BitAnd, BitOr, BitXor, Min, Max, Gcd]).unwrap(), b),
        }
    }

    #[test]
    fn lanes_agree_with_the_definition_or_fail() {
        let mut rng = Rng::with_seed(1);
        for round in 0..4000 {
            let (term, mut formula) = (random_term(&mut rng, 4), Formula::default());
            let output = formula.term(&term);
            let shift = if round % 2 == 0 { 58 } else { rng.u32(..40) };
            let inputs = [(); 2].map(|()| [(); 9].map(|()| rng.i64(..) >> shift));
            let mut lanes = formula.lanes(9);
            (0..2).for_each(|var| lanes.set(Var(var), |lane| inputs[var as usize][lane]));
            lanes.run(9);
            for (lane, &failed) in lanes.failed.iter().enumerate() {
                let expected = Values::of(inputs.map(|column| column[lane])).term(&term).and_then(|n| n.to_i64());
                assert!(if failed { shift < 58 } else { Some(lanes.get(output, lane)) == expected }, "{term:?}");
            }
        }
    }
}
