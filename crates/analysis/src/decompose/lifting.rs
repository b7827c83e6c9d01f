//! Laws of one shape for each value of a parameter, whose constants are polynomials in that parameter.

use std::collections::BTreeMap;

use mexlab_model::law::{Expr, Law, Name, Type};

use super::without;
use crate::draft::Draft;
use crate::enumerate::Data;
use crate::problem::Problem;
use crate::simplify::{plus, tidy};
use mexlab_model::Work;

const SLICES: usize = 6;
/// Two slices fix a line, and so many bear it out.
const FEWEST_ALIKE: usize = 3;
const FEWEST_ROWS: usize = 16;

/// A value of the parameter, and the constants of its law.
type Member = (i64, Vec<i64>);

pub fn search(problem: &Problem, data: &Data, work: &mut Work) -> Vec<Law> {
    let inputs = (0..data.inputs).rev().filter(|&input| problem.inputs[input].kind == Type::Int);
    inputs.filter_map(|input| work.share(0.6, |work| lift(problem, data, input, work))).collect()
}

fn lift(problem: &Problem, data: &Data, input: usize, work: &mut Work) -> Option<Law> {
    let mut slices: BTreeMap<i64, Vec<usize>> = BTreeMap::new();
    data.columns[input].iter().enumerate().for_each(|(row, &value)| slices.entry(value).or_default().push(row));
    work.spend(problem.rows() * 15);
    slices.retain(|value, rows| rows.len() >= FEWEST_ROWS && value.unsigned_abs() < 1 << 20);
    // The first value often gives a law so simple that it has another shape.
    let skipped = slices.len().saturating_sub(SLICES).min(1);
    let mut shapes: Vec<(Law, Vec<Member>)> = Vec::new();
    let mut failures = 0;
    for (done, (&value, rows)) in slices.iter().skip(skipped).take(SLICES).enumerate() {
        let others = without(problem, input).iter().map(|other| other.select(rows)).collect();
        let slice = problem.derive(others, problem.target.select(rows))?;
        let Some(mut law) = work.share(1.0 / (SLICES - done) as f64, |work| slice.solve(work)) else {
            failures += 1;
            (failures < 2).then_some(())?;
            continue;
        };
        let mut constants = Vec::new();
        change_constants(&mut law, |constant| {
            constants.push(constant);
            Expr::int(0)
        });
        match shapes.iter_mut().find(|(shape, _)| *shape == law) {
            Some((_, members)) => members.push((value, constants)),
            None => shapes.push((law, vec![(value, constants)])),
        }
    }
    let (mut law, members) = shapes.into_iter().max_by_key(|(_, members)| members.len())?;
    (members.len() >= FEWEST_ALIKE).then_some(())?;
    let series = |place: usize| members.iter().map(|(value, constants)| (*value, constants[place])).collect::<Vec<_>>();
    let formulas: Option<Vec<Expr>> =
        (0..members[0].1.len()).map(|place| interpolate(&series(place), data.var(input))).collect();
    let mut formulas = formulas?.into_iter();
    change_constants(&mut law, |_| formulas.next().unwrap_or(0.into()));
    add_parameter(&mut law, &data.names[input])?;
    let arguments: Vec<Expr> = law.main.parameters.iter().map(|(name, _)| Expr::Var(name.clone())).collect();
    Some(Draft::new(problem).compose(&law, &arguments))
}

/// Also drops the meanings in words, which may spell the constants out.
fn change_constants(law: &mut Law, mut change: impl FnMut(i64) -> Expr) {
    for function in law.helpers.iter_mut().chain([&mut law.main]) {
        function.meaning.clear();
        function.features.iter_mut().for_each(|feature| feature.meaning.clear());
        for expression in function.expressions_mut() {
            expression.rewrite(&mut |e| {
                if let Some(constant) = e.as_i64() {
                    *e = change(constant);
                }
            });
        }
    }
}

/// A polynomial of degree at most 2 with small integer coefficients through the points, with one to spare.
fn interpolate(points: &[(i64, i64)], x: Expr) -> Option<Expr> {
    let squares: &[i64] = if points.len() > 3 { &[0, 1, 2] } else { &[0] };
    let mut coefficients = squares.iter().flat_map(|&square| (-12..=12).map(move |slope| (square, slope)));
    coefficients.find_map(|(square, slope): (i64, i64)| {
        let rest = |&(x, y): &(i64, i64)| y.checked_sub(square * x * x + slope * x);
        let constant = rest(&points[0]).filter(|&first| points.iter().all(|point| rest(point) == Some(first)))?;
        let mut formula = match (square, slope) {
            (0, 0) => return Some(constant.into()),
            (0, _) => plus(Expr::int(slope) * x.clone(), constant),
            _ => plus(x.clone() * plus(Expr::int(square) * x.clone(), slope), constant),
        };
        tidy(&mut formula);
        Some(formula)
    })
}

/// Passes one more integer to every function. `None` if the name is taken.
fn add_parameter(law: &mut Law, name: &Name) -> Option<()> {
    for function in law.helpers.iter_mut().chain([&mut law.main]) {
        let state = function.repeat.iter().flat_map(|repeat| &repeat.state).map(|(own, _)| own);
        let mut names = function.parameters.iter().map(|(own, _)| own).chain(function.features.iter().map(|f| &f.name));
        (!names.any(|own| own == name) && !state.into_iter().any(|own| own == name)).then_some(())?;
        function.parameters.push((name.clone(), Type::Int));
        for expression in function.expressions_mut() {
            expression.rewrite(&mut |e| {
                if let Expr::Call(_, arguments) = e {
                    arguments.push(Expr::Var(name.clone()));
                }
            });
        }
    }
    Some(())
}
