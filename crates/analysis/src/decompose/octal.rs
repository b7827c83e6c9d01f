//! Recognising the values of one part as those of a take-and-break game.
//!
//! A table of strings shows runs of a dozen or two, far too few to see a period such as Kayles' 12
//! after 71. But so many values single out a short octal code, and the code gives all the rest.

use mexlab_model::Value;
use mexlab_model::law::Law;

use crate::fit::periodic_law;
use crate::problem::Problem;
use crate::simplify::plus;
use mexlab_model::Work;

const DIGITS: usize = 3;
const FEWEST_VALUES: usize = 12;
/// How many values are computed in search of a period.
const HORIZON: usize = 400;

/// The Grundy values of the heaps below `count`. Digit `d` of `code`, from the lowest, is for taking `d + 1`.
fn values(code: usize, count: usize) -> Vec<i64> {
    let mut values: Vec<i64> = Vec::with_capacity(count);
    for heap in 0..count {
        let mut seen = 0u128;
        let mut reach = |value: i64| seen |= 1 << value.min(127);
        for (take, digit) in (1..=DIGITS.min(heap)).map(|take| (take, code >> (3 * take - 3))) {
            let left = heap - take;
            if digit & if left == 0 { 1 } else { 2 } != 0 {
                reach(values[left]);
            }
            if digit & 4 != 0 {
                (1..=left / 2).for_each(|part| reach(values[part] ^ values[left - part]));
            }
        }
        values.push(seen.trailing_ones().into());
    }
    values
}

/// The periodic law of a problem with one input, if all the codes that fit it have the same values.
pub fn recognise(problem: &Problem, work: &mut Work) -> Option<Law> {
    let [input] = &problem.inputs[..] else { return None };
    let (sizes, known) = (input.small()?, problem.target.small()?);
    let largest = usize::try_from(*sizes.last()?).ok().filter(|&largest| largest < HORIZON / 4)?;
    if sizes.len() < FEWEST_VALUES || sizes[0] < 0 || known.iter().all(|&value| value < 3) {
        return None;
    }
    let mut agreed: Option<(Vec<i64>, usize, usize)> = None;
    for code in 1..1 << (3 * DIGITS) {
        work.spend(largest * largest);
        let first = values(code, largest + 3);
        for shift in 0..3 {
            if sizes.iter().zip(known.iter()).all(|(&size, &value)| first[size as usize + shift] == value) {
                work.spend(HORIZON * HORIZON);
                let all = values(code, HORIZON + shift).split_off(shift);
                // The value of a part of no size is never asked for.
                if agreed.as_ref().is_some_and(|(earlier, ..)| earlier[1..] != all[1..]) {
                    return None;
                }
                if agreed.as_ref().is_none_or(|&(.., earlier)| shift < earlier) {
                    agreed = Some((all, code, shift));
                }
            }
        }
    }
    let (all, code, shift) = agreed.filter(|(all, ..)| all.iter().all(|&value| value < 127))?;
    // By the theorem of Guy and Smith, a period that lasts this long lasts for ever.
    let (preperiod, period) = (1..HORIZON / 2).find_map(|period| {
        let preperiod = (0..HORIZON - period).rfind(|&n| all[n] != all[n + period]).map_or(0, |last| last + 1);
        (2 * (preperiod + period + DIGITS) + 4 <= HORIZON).then_some((preperiod, period))
    })?;
    let cells: Vec<Value> = all.into_iter().map(Value::from).collect();
    let mut law = periodic_law(&problem.target.name, &input.name, 0, &cells, preperiod as i64, period);
    let (digits, heap) = (String::from_iter(format!("{code:o}").chars().rev()), plus(input.expr(), shift as i64));
    law.main.meaning = format!(
        "the Grundy value of a heap of {heap} in the octal game 0.{digits}, with period {period} from {preperiod}"
    );
    Some(law)
}
