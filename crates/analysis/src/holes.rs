//! Solving for the constants of a shape that the user gave, such as `(a * n + b) // c`.

use mexlab_lang::law::read_expression;
use mexlab_model::law::{Binary, Expr, Law, Name, Type};
use mexlab_model::{Error, Limits, Result, Role, Table, Work};

use crate::columns::{Column, evaluate};
use crate::enumerate::Rows;
use crate::problem::Problem;
use crate::simplify::negate;

const MOST_HOLES: usize = 6;
/// So many choices of the constants are evaluated at once.
const BATCH: usize = 4_096;
/// They are tried on so many rows before the whole table.
const TRIAL_ROWS: usize = 48;

/// The shape as an expression in the table's inputs and hints.
pub fn read(text: &str, table: &Table) -> Result<Expr> {
    let (results, known): (Vec<_>, Vec<_>) = table.columns.iter().partition(|column| column.role == Role::Result);
    let typed = |column: &&mexlab_model::Column| {
        (
            column.name.as_str().into(),
            Type::of(&Vec::from_iter((0..table.len().min(1_000)).map(|row| column.data.get(row)))),
        )
    };
    let shape = read_expression("the shape", text, &Vec::from_iter(known.iter().map(typed)), &Limits::default())?;
    if let Some(result) = results.iter().find(|result| shape.mentions(&result.name)) {
        return Err(Error::input(format!(
            "the shape reads the result {0}; give only the formula, and --target {0}",
            result.name
        )));
    }
    match holes(&shape, |name| table.find(name).is_some()).len() {
        0..=MOST_HOLES => Ok(shape),
        count => Err(Error::input(format!(
            "the shape has {count} unknown names, and at most {MOST_HOLES} can be solved for"
        ))),
    }
}

/// The names in the shape that are no columns.
fn holes(shape: &Expr, is_column: impl Fn(&str) -> bool) -> Vec<Name> {
    let (mut names, mut bound): (Vec<Name>, Vec<Name>) = Default::default();
    shape.any(&mut |e| {
        match e {
            Expr::Each { source, .. } => bound.extend(source.names().into_iter().cloned()),
            Expr::Var(name) if !is_column(name) && !names.contains(name) && !bound.contains(name) => {
                names.push(name.clone())
            }
            _ => {}
        }
        false
    });
    names
}

/// The law of this shape with the smallest constants. A condition may also be that of the opposite outcome.
pub fn search(problem: &Problem, shape: &Expr, work: &mut Work) -> Option<Law> {
    let holes = holes(shape, |name| problem.variables().any(|variable| *variable.name == *name));
    let rows = Rows::of(problem, work)?;
    let trial = Vec::from_iter((0..rows.len() as u32).rev().step_by(rows.len().div_ceil(TRIAL_ROWS)));
    let is_boolean = problem.target.kind == Type::Bool;
    let forms =
        if is_boolean { vec![shape.clone().binary(Binary::Ne, 0), !shape.clone()] } else { vec![shape.clone()] };
    // The values of a form at one row, for each choice.
    let values = |form: &Expr, choices: &[Vec<i64>], row: u32, work: &mut Work| {
        let same = vec![row; choices.len()];
        let given = problem
            .variables()
            .zip(&rows.columns)
            .map(|(variable, column)| (variable.name.clone(), column.select(&same)));
        let hole = |(index, name): (usize, &Name)| {
            (name.clone(), Column::Numbers(choices.iter().map(|choice| choice[index]).collect()))
        };
        work.spend(10 * choices.len() * holes.len());
        evaluate(form, given.chain(holes.iter().enumerate().map(hole)).collect(), choices.len(), work)?
            .numbers()
            .cloned()
    };
    // A hole that is only added is the difference at one row, so it needs no search.
    let added = (0..holes.len()).find(|&hole| !is_boolean && is_added(shape, &holes[hole]));
    let mut choices = by_magnitude(holes.len() - usize::from(added.is_some())).peekable();
    while choices.peek().is_some() && !work.is_out() {
        let mut batch = Vec::from_iter(choices.by_ref().take(BATCH));
        if let Some(hole) = added {
            batch.iter_mut().for_each(|choice| choice.insert(hole, 0));
            let without = values(shape, &batch, trial[0], work)?;
            batch
                .iter_mut()
                .zip(&*without)
                .for_each(|(choice, value)| choice[hole] = rows.target[trial[0] as usize].wrapping_sub(*value));
        }
        for (index, form) in forms.iter().enumerate() {
            let mut left = batch.clone();
            for &row in &trial {
                let mut values = values(form, &left, row, work)?.to_vec().into_iter();
                left.retain(|_| values.next() == Some(rows.target[row as usize]));
            }
            for choice in left {
                let body = shape
                    .clone()
                    .substitute(&Vec::from_iter(holes.iter().cloned().zip(choice.into_iter().map(Expr::int))));
                let law = problem.law(if index == 1 {
                    negate(body)
                } else if is_boolean {
                    body.binary(Binary::Ne, 0)
                } else {
                    body
                });
                if problem.fits(&law, work) {
                    return Some(law);
                }
            }
        }
    }
    None
}

/// Whether the expression is this name plus terms that do not read it.
fn is_added(expr: &Expr, name: &Name) -> bool {
    match expr {
        Expr::Var(own) => own == name,
        Expr::Binary(Binary::Add, a, b) if !a.mentions(name) => is_added(b, name),
        Expr::Binary(Binary::Add | Binary::Sub, a, b) => !b.mentions(name) && is_added(a, name),
        _ => false,
    }
}

/// Every list of so many integers, by the largest magnitude among them.
fn by_magnitude(count: usize) -> impl Iterator<Item = Vec<i64>> {
    // The ranks 0, 1, 2, ... stand for 0, 1, -1, ... Each list is made at the first place of its greatest rank.
    let shell = move |top: u64| {
        (0..count).flat_map(move |first| {
            let sizes =
                Vec::from_iter((0..count).map(|place| if place == first { 1 } else { top + u64::from(place > first) }));
            (0..sizes.iter().product()).map(move |mut code: u64| {
                let mut rank =
                    |(place, size): (usize, &u64)| (if place == first { top } else { code % size }, code /= size).0;
                sizes
                    .iter()
                    .enumerate()
                    .map(&mut rank)
                    .map(|rank| if rank % 2 == 1 { rank as i64 / 2 + 1 } else { -(rank as i64) / 2 })
                    .collect()
            })
        })
    };
    (count == 0).then(Vec::new).into_iter().chain((0..if count == 0 { 0 } else { u64::MAX }).flat_map(shell))
}
