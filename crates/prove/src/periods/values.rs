//! The values of the first heaps.

use mexlab_form::{Form, Values};
use mexlab_model::column::SG;
use mexlab_model::{Budget, ColumnData, Evidence, Play};

use crate::work::{Attempt, Stop, Work};

/// Up to this many heaps, a splitting game is solved here sooner than the solver is set up.
const FEW_HEAPS: usize = 1024;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Quantity {
    Grundy,
    /// 1 for a win, 0 for a draw and -1 for a loss.
    Outcome,
    Score,
}

pub(super) struct Take {
    pub amount: usize,
    pub gain: i64,
    /// What may be left, as in an octal code.
    pub digit: u8,
}

pub(super) struct Heaps<'a> {
    pub form: &'a Form,
    /// Ascending.
    pub takes: Vec<Take>,
    pub quantity: Quantity,
}

impl Heaps<'_> {
    pub fn splits(&self) -> bool {
        self.takes.iter().any(|take| take.digit & 4 != 0)
    }

    pub fn code(&self) -> String {
        let digit =
            |amount| self.takes.iter().find(|take| take.amount == amount).map_or(0, |take| take.digit).to_string();
        let last = self.takes.last().map_or(0, |take| take.amount).max(1);
        format!("{}.{}", digit(0), (1..=last).map(digit).collect::<String>())
    }

    /// Brings the values up to about `length`. The solver may give more, or run out and give fewer.
    pub fn extend(&self, values: &mut Vec<i64>, length: usize, solver: &dyn Evidence, work: &Work) -> Attempt<()> {
        if self.splits()
            && length > FEW_HEAPS
            && let Some(solved) = solved(solver, Budget { rows: length, ..work.share(1) })
        {
            if solved.len() > values.len() {
                *values = solved;
            }
            return Ok(());
        }
        let mut seen_at = Vec::new();
        for heap in values.len()..length {
            work.spend(10 + self.takes.len() * if self.splits() { heap / 2 } else { 3 })?;
            let value = match self.quantity {
                Quantity::Grundy => self.mex(values, &mut seen_at),
                Quantity::Outcome | Quantity::Score => self.best(values)?,
            };
            values.push(value);
        }
        Ok(())
    }

    /// The takes that may leave one heap or none, each with what it leaves.
    fn singles(&self, heap: usize) -> impl Iterator<Item = (&Take, usize)> {
        let fitting = self.takes.iter().map_while(move |take| Some((take, heap.checked_sub(take.amount)?)));
        fitting.filter(|(take, rest)| take.digit & if *rest == 0 { 1 } else { 2 } != 0)
    }

    /// The Grundy value of the next heap. `seen_at` holds, for each value, one more than the last heap that reached it.
    fn mex(&self, values: &[i64], seen_at: &mut Vec<usize>) -> i64 {
        let heap = values.len();
        let mut reach = |value: i64| {
            if seen_at.len() <= value as usize {
                seen_at.resize(value as usize + 1, 0);
            }
            seen_at[value as usize] = heap + 1;
        };
        self.singles(heap).for_each(|(_, rest)| reach(values[rest]));
        for rest in
            self.takes.iter().filter(|take| take.digit & 4 != 0).filter_map(|take| heap.checked_sub(take.amount))
        {
            (1..=rest / 2).for_each(|part| reach(values[part] ^ values[rest - part]));
        }
        seen_at.iter().take_while(|&&at| at == heap + 1).count() as i64
    }

    fn best(&self, values: &[i64]) -> Attempt<i64> {
        let worth = |(take, rest): (&Take, usize)| i128::from(take.gain) - i128::from(values[rest]);
        let best = match (self.singles(values.len()).map(worth).max(), &self.form.ending, self.form.play) {
            (Some(best), ..) => i64::try_from(best).ok(),
            (None, Some(ending), _) => {
                Values::of([values.len() as i64]).term(ending).and_then(|result| result.to_i64())
            }
            (None, None, Play::Normal) => Some(-1),
            (None, None, Play::Misere) => Some(1),
            (None, None, Play::Scoring) => Some(0),
        };
        let best = best.ok_or_else(|| Stop::Because("a score passes 64 bits".into()))?;
        Ok(if self.quantity == Quantity::Outcome { best.signum() } else { best })
    }
}

/// The Grundy values that the solver computed from heap 0 on, if its rows are 0, 1, 2, ... or 1, 2, 3, ...
/// Those that it copied are left out, since they would confirm its own period whether that is right or not.
fn solved(solver: &dyn Evidence, budget: Budget) -> Option<Vec<i64>> {
    let table = solver.table(budget).ok()?;
    let (ColumnData::Int(heaps), ColumnData::Int(values)) = (&table.inputs().next()?.data, &table.find(SG)?.data)
    else {
        return None;
    };
    let first = heaps.first().copied().filter(|first| (0..=1).contains(first))?;
    heaps.iter().copied().eq(first..first + heaps.len() as i64).then_some(())?;
    let all = [0].iter().take(first as usize).chain(values).copied();
    Some(all.take(solver.first_copied().unwrap_or(usize::MAX)).collect())
}
