//! The period of a one-heap law for which no theorem gives one.

use mexlab_model::law::{Binary, Expr, Law, Unary};
use mexlab_model::{Column, Table, Value, periods};
use mexlab_partisan::Outcome;

/// The period must fill the later half of the table this many times.
const REPEATS: usize = 4;

/// The law must still keep the period this many periods past the table.
const FAR_TURNS: [i64; 3] = [1_009, 1_000_003, 1_000_000_007];

/// From the heap `start` on, the value `length` heaps later is larger by `saltus`.
#[derive(Clone, Copy)]
pub struct Cycle {
    pub start: usize,
    pub length: usize,
    pub saltus: i64,
}

/// The least period of the column, if the law is one that keeps it for ever.
pub fn of(law: &Law, table: &Table, column: &Column) -> Option<Cycle> {
    let [heap] = table.inputs().collect::<Vec<_>>()[..] else { return None };
    let first = heap.data.get_i64(0).filter(|first| *first >= 0)?;
    let is_consecutive = (0..table.len()).all(|row| heap.data.get_i64(row) == Some(first + row as i64));
    if !is_consecutive || !is_quasi_polynomial(law) {
        return None;
    }
    let values: Vec<i64> = (0..table.len()).map(|row| number(&column.data.get(row))).collect::<Option<_>>()?;
    let steps: Vec<i64> = values.windows(2).map(|pair| pair[1].checked_sub(pair[0])).collect::<Option<_>>()?;
    let half = steps.len() / 2;
    let period = periods(&steps).take(half / REPEATS).find(|period| period.start <= half)?;
    let (start, length) = (period.start, period.length);
    let saltus = values[start + length].checked_sub(values[start])?;
    let mut evaluator = law.evaluator();
    let mut holds = |row: usize, turns: i64| {
        let heap = turns.checked_mul(length as i64)?.checked_add(first + row as i64)?;
        let expected = turns.checked_mul(saltus)?.checked_add(values[row])?;
        Some(number(&evaluator.eval(&[heap.into()])?)? == expected)
    };
    let is_kept = FAR_TURNS.iter().all(|&turns| (start..start + length).all(|row| holds(row, turns) == Some(true)));
    is_kept.then_some(Cycle { start: first as usize + start, length, saltus })
}

/// The outcome of a partisan game counts as the number of its class.
fn number(cell: &Value) -> Option<i64> {
    cell.to_i64().or_else(|| Some(Outcome::from_cell(cell)? as i64))
}

/// Whether the law is made of sums, products, thresholds and residues alone. Such a law cannot hide rare
/// exceptions far out, as one about powers or digits can.
fn is_quasi_polynomial(law: &Law) -> bool {
    let is_constant = |expr: &Expr| expr.as_i64().is_some();
    let mut is_other = |expr: &Expr| match expr {
        Expr::Int(_) | Expr::Bool(_) | Expr::Char(_) | Expr::Var(_) | Expr::Table(_) | Expr::List(_) => false,
        Expr::If(..) | Expr::Except { .. } => false,
        Expr::Unary(op, _) => !matches!(op, Unary::Not | Unary::Neg | Unary::Abs),
        Expr::Binary(op, left, right) => match op {
            Binary::Add | Binary::Sub | Binary::Mul | Binary::Min | Binary::Max | Binary::And | Binary::Or => false,
            Binary::Eq | Binary::Ne | Binary::Lt | Binary::Le | Binary::Gt | Binary::Ge => false,
            Binary::In | Binary::Index => false,
            Binary::Mod | Binary::FloorDiv | Binary::ExactDiv | Binary::Shr | Binary::Shl => !is_constant(right),
            Binary::BitAnd | Binary::BitOr | Binary::BitXor | Binary::Gcd => !is_constant(left) && !is_constant(right),
            _ => true,
        },
        _ => true,
    };
    law.main.repeat.is_none() && !law.main.expressions().iter().any(|expr| expr.any(&mut is_other))
}
