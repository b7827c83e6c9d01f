//! Recurrences in which the position shrinks fast: a step of Euclid's algorithm, or a digit dropped.

use mexlab_model::law::{Expr, LAW, Law, Type};

use super::embed_here;
use crate::decision_list;
use crate::draft::Draft;
use crate::enumerate::{Data, Grid};
use crate::problem::{Problem, Variable};
use mexlab_model::Work;

const MOST_INPUTS: usize = 4;

/// The next position, and what the step leaves behind, from which the position could be restored.
struct Step {
    next: Vec<Expr>,
    dropped: Vec<Expr>,
}

pub fn search(problem: &Problem, data: &Data, work: &mut Work) -> Vec<Law> {
    if data.inputs > MOST_INPUTS {
        return Vec::new();
    }
    let grid = Grid::new(data, &data.all_rows(), work);
    let mut steps = steps(problem, data).into_iter();
    Vec::from_iter(steps.find_map(|step| work.share(0.6, |work| recurrence(problem, data, &grid, &step, work))))
}

fn steps(problem: &Problem, data: &Data) -> Vec<Step> {
    let integers: Vec<usize> = (0..data.inputs).filter(|&input| problem.inputs[input].kind == Type::Int).collect();
    let var = |input: usize| data.var(input);
    let step = |changes: Vec<(usize, Expr)>, mut dropped: Vec<Expr>| {
        let changed = |input: usize| changes.iter().find(|(own, _)| *own == input).map(|(_, next)| next.clone());
        dropped.extend((0..data.inputs).filter(|&input| changed(input).is_none()).map(var));
        Step { next: (0..data.inputs).map(|input| changed(input).unwrap_or_else(|| var(input))).collect(), dropped }
    };
    let mut steps = Vec::new();
    for (&a, &b) in integers.iter().flat_map(|a| integers.iter().map(move |b| (a, b))).filter(|(a, b)| a != b) {
        steps.push(step(vec![(a, var(b) % var(a)), (b, var(a))], vec![var(b) / var(a)]));
        steps.push(step(vec![(b, var(b) / var(a))], vec![var(b) % var(a)]));
    }
    for set in (1..1u32 << integers.len()).rev() {
        let chosen = (0..integers.len()).filter(|i| set >> i & 1 == 1).map(|i| integers[i]);
        for (base, up) in [(2, false), (2, true), (3, false), (4, false)] {
            let next = |input: usize| if up { var(input) + 1 } else { var(input) } / base;
            let changes = chosen.clone().map(|input| (input, next(input))).collect();
            steps.push(step(changes, chosen.clone().map(|input| var(input) % base).collect()));
        }
    }
    steps
}

fn recurrence(problem: &Problem, data: &Data, grid: &Grid, step: &Step, work: &mut Work) -> Option<Law> {
    // Most steps fail on a few rows, so those come first.
    let some: Vec<usize> = (0..problem.rows()).step_by((problem.rows() / 300) | 1).collect();
    relation(problem, data, grid, step, &some, work)?;
    let (inner, is_base) = relation(problem, data, grid, step, &data.all_rows(), work)?;
    let rule = work.share(0.4, |work| decision_list::search(&inner, work)).into_iter().next()?;
    let flags =
        Data { target: is_base.iter().map(|&base| i64::from(base)).collect(), is_boolean: true, ..data.clone() };
    let ends = work.share(0.4, |work| decision_list::search(&flags, work)).into_iter().next()?;
    let base: Vec<usize> = (0..problem.rows()).filter(|&row| is_base[row]).collect();
    let mut draft = Draft::new(problem);
    let at_end = embed_here(&mut draft, &problem.select(&base).solve(work)?);
    let arguments = [Expr::call(LAW, step.next.clone())].into_iter().chain(step.dropped.iter().cloned());
    let bindings: Vec<_> = inner.names.iter().cloned().zip(arguments).collect();
    rule.mentions(&inner.names[0]).then(|| draft.finish(ends.choose(at_end, rule.substitute(&bindings))))
}

/// The target against its next value and what was dropped, if those determine it; and which rows have no next.
fn relation(
    problem: &Problem,
    data: &Data,
    grid: &Grid,
    step: &Step,
    rows: &[usize],
    work: &mut Work,
) -> Option<(Data, Vec<bool>)> {
    let next: Vec<Vec<i64>> = step.next.iter().map(|next| data.eval(next, rows, work)).collect();
    work.spend(rows.len() * 70).then_some(())?;
    let find = |index: usize| grid.find(&next.iter().map(|column| column[index]).collect::<Vec<_>>());
    let later: Vec<Option<usize>> =
        (0..rows.len()).map(|index| find(index).filter(|&row| row != rows[index])).collect();
    let (own, later_rows): (Vec<usize>, Vec<usize>) =
        rows.iter().zip(&later).filter_map(|(a, b)| Some((*a, (*b)?))).unzip();
    (own.len() * 2 > rows.len()).then_some(())?;
    let mut inputs = vec![Variable { name: "#".into(), ..problem.target.select(&later_rows) }];
    for (index, dropped) in step.dropped.iter().enumerate() {
        inputs.push(Variable::integers(format!("#{index}"), data.eval(dropped, &own, work)));
    }
    let inner = Problem::new(inputs, problem.target.select(&own));
    let distinct = problem.derive(inner.inputs.clone(), inner.target.clone())?.rows();
    (rows.len() < problem.rows() || distinct * 3 < own.len()).then_some(())?;
    Some((Data::of(&inner)?, later.iter().map(Option::is_none).collect()))
}
