//! Periodicity theorems for games on one heap.

mod claims;
mod tail;
mod values;

use mexlab_form::Form;
use mexlab_model::column::{DRAW, SCORE, SG, WIN};
use mexlab_model::{Evidence, Play, grouped, periods};

pub(crate) use claims::decide;

use crate::Period;
use crate::verdict::Argument;
use crate::work::{Attempt, Stop, Work};
use values::{Heaps, Quantity, Take};

/// The first table that is searched. Each later one is twice as long.
const FIRST_LENGTH: usize = 64;

/// The game, if a theorem covers it.
fn heaps(form: &Form, quantity: Quantity) -> Option<Heaps<'_>> {
    let takes = match form.subtraction() {
        Some(game) => {
            let take = |&(amount, gain): &(u64, i64)| Some(Take { amount: amount.try_into().ok()?, gain, digit: 3 });
            game.takes.iter().map(take).collect::<Option<Vec<_>>>()?
        }
        None => {
            let digits = form.octal()?.digits.into_iter().enumerate().filter(|(_, digit)| *digit != 0);
            digits.map(|(amount, digit)| Take { amount, gain: 0, digit }).collect()
        }
    };
    let heaps = Heaps { form, takes, quantity };
    let has_ending = form.ending.is_some();
    if heaps.splits() {
        return (form.play == Play::Normal).then_some(Heaps { quantity: Quantity::Grundy, ..heaps });
    }
    (form.ending_faults.is_empty() && !(has_ending && heaps.takes.is_empty())).then_some(heaps)
}

/// The quantity from which a result column follows.
fn quantity(form: &Form, column: &str) -> Option<Quantity> {
    match (column, form.play) {
        (SCORE | WIN | DRAW, Play::Scoring) => Some(Quantity::Score),
        (SG, Play::Normal) if form.ending.is_none() => Some(Quantity::Grundy),
        (WIN | DRAW, _) => Some(Quantity::Outcome),
        _ => None,
    }
}

impl Heaps<'_> {
    /// The heaps `n`, from and without, on which `value(n + period) == value(n)` proves it for all later ones.
    fn compared(&self, preperiod: usize, period: usize) -> (usize, usize) {
        // A heap of 0 is not like the others: no move may leave it as a part of a split.
        let (from, most) = (preperiod.max(1), self.takes.last().map_or(0, |take| take.amount));
        (preperiod, if self.splits() { 2 * from + period + most } else { from.saturating_add(most) })
    }

    /// The least pre-period and period that these values prove.
    fn proved_by(&self, values: &[i64]) -> Option<(usize, usize)> {
        periods(values)
            .map(|period| (period.start, period.length))
            .find(|&(preperiod, period)| self.compared(preperiod, period).1.saturating_add(period) <= values.len())
    }

    fn argument(&self, &Period { preperiod, period, .. }: &Period) -> Argument {
        let (from, to) = self.compared(preperiod, period);
        let name = match self.quantity {
            Quantity::Grundy => SG,
            Quantity::Outcome => "outcome",
            Quantity::Score => SCORE,
        };
        let (period, most) = (grouped(period), self.takes.last().map_or(0, |take| take.amount));
        let compared = format!(
            "{name}(n + {period}) = {name}(n) was compared for every n from {} to {}.",
            grouped(from),
            grouped(to - 1)
        );
        let ends = "Play ends: every move leaves only smaller heaps.".to_owned();
        let (method, rules, step) = if self.splits() {
            let step = format!(
                "Past that, the larger heap left by any move lies in the periodic part, so adding {period} to it pairs the \
                 moves from n with those from n + {period}, value for value."
            );
            (
                "the Guy-Smith periodicity theorem",
                format!("The rules are those of the octal game {}.", self.code()),
                step,
            )
        } else {
            let rules =
                format!("Every move takes at most {most} from the one heap, and all larger heaps have the same moves.");
            let step = format!(
                "A value depends only on the {most} before it, so once that window repeats, all that follows does."
            );
            ("a repeated window of values", rules, step)
        };
        let conclusion = format!("By induction, {name} has period {period} from heap {} on.", grouped(preperiod));
        Argument::new(method, vec![ends, rules, compared, step, conclusion])
    }

    fn period(&self, solver: &dyn Evidence, work: &Work) -> Attempt<Period> {
        let (mut values, most) = (Vec::new(), work.share(1).rows.clamp(FIRST_LENGTH, u32::MAX as usize));
        loop {
            let known = values.len();
            self.extend(&mut values, (2 * known).clamp(FIRST_LENGTH, most.max(known)), solver, work)?;
            work.spend(5 * values.len())?;
            if let Some((preperiod, period)) = self.proved_by(&values) {
                values.truncate(preperiod + period);
                return Ok(Period { preperiod, period, values });
            }
            if values.len() == known {
                return Stop::because(format!("the first {} heaps prove no period", grouped(known)));
            }
        }
    }
}

impl Period {
    /// The least period of a column that is a function of these values.
    fn of_column(mut self, column: &str) -> Period {
        match column {
            WIN => self.values.iter_mut().for_each(|value| *value = (*value > 0).into()),
            DRAW => self.values.iter_mut().for_each(|value| *value = (*value == 0).into()),
            _ => return self,
        }
        let cycle = &self.values[self.preperiod..];
        let repeats =
            |period: &usize| self.period.is_multiple_of(*period) && cycle[*period..] == cycle[..self.period - period];
        let period = (1..self.period).find(repeats).unwrap_or(self.period);
        let last_odd = (0..self.preperiod).rfind(|&n| self.values[n] != self.values[n + period]);
        let preperiod = last_odd.map_or(0, |n| n + 1);
        self.values.truncate(preperiod + period);
        Period { preperiod, period, ..self }
    }
}

/// The period of a result column, on all heaps from 0.
pub(crate) fn find(form: &Form, solver: &dyn Evidence, column: &str, work: &Work) -> Option<Period> {
    let heaps = heaps(form, quantity(form, column)?).filter(|heaps| column != DRAW || !heaps.splits())?;
    claims::natural_rows(form, work).ok()?;
    Some(heaps.period(solver, work).ok()?.of_column(column))
}
