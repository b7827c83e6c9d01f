//! Targets that repeat along an input, or gain a constant, with a period that may depend on the other inputs.

use mexlab_model::law::{Binary, Expr, Law, Type};

use super::bounds;
use crate::columns::UNDEFINED;
use crate::draft::Draft;
use crate::enumerate::{Bank, Data, Grid};
use crate::problem::{Problem, Variable};
use crate::simplify::plus;
use mexlab_model::Work;

const LONGEST_CONSTANT: i32 = 60;
const PERIOD_LEVEL: usize = 9;
const LARGEST_TABLE: i64 = 200;

struct Period {
    input: usize,
    length: Expr,
    /// What the target gains in each period.
    gain: i64,
}

pub fn search(problem: &Problem, data: &Data, work: &mut Work) -> Vec<Law> {
    let rows = data.all_rows();
    let grid = Grid::new(data, &rows, work);
    let mut periods: Vec<Period> = Vec::new();
    for input in (0..data.inputs).filter(|&input| problem.inputs[input].kind == Type::Int) {
        periods.extend(work.share(0.1, |work| period(data, &grid, input, work)));
    }
    // An input that sets another's period is needed whole.
    let lengths: Vec<Expr> = periods.iter().map(|period| period.length.clone()).collect();
    periods.retain(|period| !lengths.iter().any(|length| length.mentions(&data.names[period.input])));
    if periods.is_empty() {
        return Vec::new();
    }
    let mut laws: Vec<Law> = table(data, &periods).map(|body| problem.law(body)).into_iter().collect();
    // Positions that count from 1 may have their period start there.
    let starts_at_one = periods.iter().all(|period| bounds(&data.columns[period.input]).0 == 1);
    for start in 0..=i64::from(starts_at_one) {
        laws.extend(work.share(0.6, |work| reduced(problem, data, &periods, start, work)));
    }
    laws
}

/// The simplest period along this input.
fn period(data: &Data, grid: &Grid, input: usize, work: &mut Work) -> Option<Period> {
    let rows = data.all_rows();
    let sample = data.sample(&rows[..rows.len().div_ceil(2)], &[], 64);
    sample.first()?;
    let others: Vec<usize> = (0..data.inputs).filter(|&other| other != input).collect();
    let bank = work.share(0.3, |work| Bank::new(data, &others, &sample, work));
    let constants = (1..=LONGEST_CONSTANT).map(|length| (None, [length; 64]));
    let terms = (0..bank.up_to(PERIOD_LEVEL)).filter(|&term| bank.terms[term].range.0 > 0);
    let mut point = Vec::new();
    // What the target gains on each of these rows, if that is the same for all, and enough have a row one period on.
    let mut gain = |rows: &[usize], length: &dyn Fn(usize) -> i64, work: &mut Work| {
        let (mut gain, mut pairs) = (data.is_boolean.then_some(0), 0);
        for (index, &row) in rows.iter().enumerate() {
            point.clear();
            point.extend(data.columns.iter().map(|column| column[row]));
            point[input] = point[input].checked_add(length(index))?;
            work.spend(20);
            if let Some(next) = grid.find(&point) {
                let own = data.target[next].checked_sub(data.target[row])?;
                (*gain.get_or_insert(own) == own).then_some(())?;
                pairs += 1;
            }
        }
        gain.filter(|_| pairs * 4 >= rows.len())
    };
    for (term, lengths) in constants.chain(terms.map(|term| (Some(term), bank.values[term]))) {
        if !work.is_out() && gain(&sample, &|lane| lengths[lane].into(), work).is_some() {
            let length = term.map_or(Expr::int(lengths[0].into()), |term| bank.expr(term));
            let lengths = data.eval(&length, &rows, work);
            if lengths.iter().all(|length| *length > 0)
                && let Some(gain) = gain(&rows, &|row| lengths[row], work)
            {
                return Some(Period { input, length, gain });
            }
        }
    }
    None
}

/// The law of the remainders, plus the gains of the whole periods.
fn reduced(problem: &Problem, data: &Data, periods: &[Period], start: i64, work: &mut Work) -> Option<Law> {
    let rows = data.all_rows();
    let mut draft = Draft::new(problem);
    let (mut inputs, mut arguments): (Vec<_>, Vec<_>) = problem.inputs.iter().map(|v| (v.clone(), v.expr())).unzip();
    let mut gains = Vec::new();
    for Period { input, length, gain } in periods {
        let shifted = plus(data.var(*input), -start);
        let rest = shifted.clone() % length.clone();
        let cells = data.eval(&rest, &rows, work);
        arguments[*input] = draft.feature("r", "", rest);
        let Expr::Var(name) = &arguments[*input] else { return None };
        inputs[*input] = Variable::integers(name.clone(), cells);
        gains.extend((*gain != 0).then(|| Expr::int(*gain) * (shifted / length.clone())));
    }
    let gains = gains.into_iter().reduce(|a, b| a + b);
    let mut target = problem.target.clone();
    if let Some(gains) = &gains {
        let gained = data.eval(gains, &rows, work).into_iter().zip(&*data.target);
        let rests: Option<Vec<i64>> =
            gained.map(|(gain, value)| value.checked_sub(gain).filter(|_| gain != UNDEFINED)).collect();
        target = Variable::integers(target.name, rests?);
    }
    let law = problem.derive(inputs, target)?.solve(work)?;
    Some(match gains {
        None => draft.compose(&law, &arguments),
        Some(gains) => {
            let rest = draft.embed(&law, &arguments);
            draft.finish(gains + rest)
        }
    })
}

/// A table of the target by the remainders, if every input has a short constant period.
fn table(data: &Data, periods: &[Period]) -> Option<Expr> {
    let mut index: Option<Expr> = None;
    let mut size = 1;
    for input in 0..data.inputs {
        let own = periods.iter().find(|period| period.input == input && period.gain == 0);
        let length = if data.booleans[input] { 2 } else { own?.length.as_i64()? };
        size = Some(size * length).filter(|size| *size <= LARGEST_TABLE)?;
        let rest = data.var(input) % length;
        index = Some(index.map_or(rest.clone(), |index| Expr::int(length) * index + rest));
    }
    let mut values = vec![None; size as usize];
    let places = data.eval(index.as_ref()?, &data.all_rows(), &mut Work::new(u64::MAX, None));
    for (place, &value) in places.into_iter().zip(&*data.target) {
        *values.get_mut(usize::try_from(place).ok()?)? = Some(value);
    }
    // Remainders that no row has are taken to lie outside the game.
    let value = Expr::table(values.into_iter().map(|value| value.unwrap_or(0))).binary(Binary::Index, index?);
    Some(if data.is_boolean { value.binary(Binary::Eq, 1) } else { value })
}
