//! Bounds on linear sums over the rationals, by the general simplex method of Dutertre and de Moura.

use super::rational::Rational;
use super::sat::Literal;
use crate::work::{Attempt, Work};

/// Columns with their factors, ascending and none with the factor 0.
pub(super) type Sum<F = i128> = Vec<(usize, F)>;

/// Literals that cannot all hold.
pub(super) type Conflict = Vec<Literal>;

/// A number, and the literal that set it.
type Bound = (i128, Literal);

pub(super) struct Column {
    pub value: Rational,
    /// The lower and the upper.
    pub bounds: [Option<Bound>; 2],
    /// In the columns that are unknowns. Such a column is its own definition.
    pub definition: Sum,
    pub is_basic: bool,
}

/// The basic column equals the sum, which has no basic column.
struct Row {
    basic: usize,
    sum: Sum<Rational>,
}

#[derive(Default)]
pub(super) struct Simplex {
    pub columns: Vec<Column>,
    rows: Vec<Row>,
    /// The bounds that were replaced.
    trail: Vec<(usize, bool, Option<Bound>)>,
    /// A basic column may be out of its bounds. No other ever is.
    is_unsettled: bool,
}

fn factor_of(sum: &Sum<Rational>, column: usize) -> Option<Rational> {
    sum.binary_search_by_key(&column, |entry| entry.0).ok().map(|at| sum[at].1)
}

/// `sum + factor * other`
fn combined(sum: &[(usize, Rational)], factor: Rational, other: &[(usize, Rational)]) -> Attempt<Sum<Rational>> {
    let (mut total, mut at) = (Vec::with_capacity(sum.len() + other.len()), 0);
    for &(column, own) in other {
        while at < sum.len() && sum[at].0 < column {
            total.push(sum[at]);
            at += 1;
        }
        let mut entry = own.times(factor)?;
        if at < sum.len() && sum[at].0 == column {
            entry = entry.plus(sum[at].1)?;
            at += 1;
        }
        if entry != Rational::ZERO {
            total.push((column, entry));
        }
    }
    total.extend_from_slice(&sum[at..]);
    Ok(total)
}

impl Column {
    /// The bound that the value breaks: whether it is the upper, and its number.
    fn broken(&self) -> Option<(bool, i128)> {
        match self.bounds {
            [Some((low, _)), _] if self.value.is_below(low) => Some((false, low)),
            [_, Some((high, _))] if self.value.is_above(high) => Some((true, high)),
            _ => None,
        }
    }

    /// The literal that keeps it from moving further that way, if one does.
    pub fn stop(&self, upwards: bool) -> Option<Literal> {
        self.bounds[usize::from(upwards)].filter(|&(bound, _)| self.value == bound.into()).map(|(_, literal)| literal)
    }
}

impl Simplex {
    pub fn unknown(&mut self) -> usize {
        let column = self.columns.len();
        let definition = vec![(column, 1)];
        self.columns.push(Column { value: Rational::ZERO, bounds: [None; 2], definition, is_basic: false });
        column
    }

    /// A column that always equals this sum of unknowns.
    pub fn define(&mut self, definition: Sum) -> Attempt<usize> {
        let (mut sum, mut value) = (Vec::new(), Rational::ZERO);
        for &(column, factor) in &definition {
            let own = [(column, 1.into())];
            let row = self.columns[column].is_basic.then(|| self.rows.iter().find(|row| row.basic == column)).flatten();
            sum = combined(&sum, factor.into(), row.map_or(&own[..], |row| &row.sum))?;
            value = value.plus(self.columns[column].value.times(factor.into())?)?;
        }
        self.rows.push(Row { basic: self.columns.len(), sum });
        self.columns.push(Column { value, bounds: [None; 2], definition, is_basic: true });
        Ok(self.columns.len() - 1)
    }

    pub fn value_of(&self, sum: &Sum) -> Attempt<Rational> {
        sum.iter()
            .try_fold(Rational::ZERO, |total, &(at, factor)| total.plus(self.columns[at].value.times(factor.into())?))
    }

    pub fn mark(&self) -> usize {
        self.trail.len()
    }

    pub fn undo(&mut self, mark: usize) {
        for (column, upper, old) in self.trail.drain(mark..).rev() {
            self.columns[column].bounds[usize::from(upper)] = old;
        }
    }

    pub fn bound(&mut self, at: usize, upper: bool, bound: i128, why: Literal) -> Attempt<Option<Conflict>> {
        let column = &mut self.columns[at];
        let is_tighter = |other: i128| if upper { bound < other } else { bound > other };
        if let Some((_, other)) = column.bounds[usize::from(!upper)].filter(|&(other, _)| is_tighter(other)) {
            return Ok(Some(vec![why, other]));
        }
        let old = column.bounds[usize::from(upper)];
        if old.is_none_or(|(old, _)| is_tighter(old)) {
            self.trail.push((at, upper, old));
            column.bounds[usize::from(upper)] = Some((bound, why));
            if let Some((_, bound)) = column.broken() {
                self.is_unsettled = true;
                if !column.is_basic {
                    let change = column.value.negated().plus(bound.into())?;
                    self.shift(at, change)?;
                }
            }
        }
        Ok(None)
    }

    /// Moves a column that is not basic.
    fn shift(&mut self, column: usize, change: Rational) -> Attempt<()> {
        self.columns[column].value = self.columns[column].value.plus(change)?;
        for row in &self.rows {
            if let Some(factor) = factor_of(&row.sum, column) {
                self.columns[row.basic].value = self.columns[row.basic].value.plus(factor.times(change)?)?;
            }
        }
        Ok(())
    }

    /// Brings every column within its bounds, or says why that cannot be. It ends by Bland's rule.
    pub fn settle(&mut self, work: &Work) -> Attempt<Option<Conflict>> {
        while self.is_unsettled {
            work.spend(50 + 20 * self.rows.len())?;
            let broken = self.rows.iter().enumerate();
            let broken = broken.filter_map(|(at, row)| Some((row.basic, at, self.columns[row.basic].broken()?)));
            let Some((leaving, at, (is_high, bound))) = broken.min() else { break };
            let stop =
                |&(column, factor): &(usize, Rational)| self.columns[column].stop(factor.is_positive() != is_high);
            let Some(&(entering, factor)) = self.rows[at].sum.iter().find(|entry| stop(entry).is_none()) else {
                let own = self.columns[leaving].bounds[usize::from(is_high)].map(|(_, literal)| literal);
                return Ok(Some(self.rows[at].sum.iter().filter_map(stop).chain(own).collect()));
            };
            self.shift(entering, self.columns[leaving].value.negated().plus(bound.into())?.times(factor.inverse())?)?;
            // This sum is 0, and has the entering column with the factor -1.
            let zero = combined(&self.rows[at].sum, (-1).into(), &[(leaving, 1.into())])?;
            let zero = combined(&[], factor.inverse().negated(), &zero)?;
            for (index, row) in self.rows.iter_mut().enumerate() {
                if index == at {
                    *row = Row { basic: entering, sum: zero.iter().copied().filter(|e| e.0 != entering).collect() };
                } else if let Some(factor) = factor_of(&row.sum, entering) {
                    work.spend(30 * (zero.len() + row.sum.len()))?;
                    row.sum = combined(&row.sum, factor, &zero)?;
                }
            }
            (self.columns[entering].is_basic, self.columns[leaving].is_basic) = (true, false);
        }
        self.is_unsettled = false;
        Ok(None)
    }
}
