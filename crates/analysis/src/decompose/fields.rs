//! A tuple whose length never changes is a few separate integers, and the other methods know those.

use mexlab_model::law::{Binary, Expr, Law, Type};
use mexlab_model::{ColumnData, Value};

use crate::draft::Draft;
use crate::problem::{Problem, Variable};
use mexlab_model::Work;

const MOST_FIELDS: usize = 6;

/// The length of all the variable's tuples, if they have one and it is small.
pub fn width(variable: &Variable) -> Option<usize> {
    if variable.kind == Type::string() || variable.rows() == 0 {
        return None;
    }
    let length = |row: usize| variable.get(row).as_tuple().map(<[Value]>::len);
    let width = length(0).filter(|width| (1..=MOST_FIELDS).contains(width))?;
    (0..variable.rows()).rev().all(|row| length(row) == Some(width)).then_some(width)
}

pub fn search(problem: &Problem, work: &mut Work) -> Vec<Law> {
    let mut draft = Draft::new(problem);
    let (mut inputs, mut arguments): (Vec<Variable>, Vec<Expr>) = Default::default();
    for variable in problem.variables() {
        let Some(width) = width(variable) else {
            inputs.push(variable.clone());
            arguments.push(variable.expr());
            continue;
        };
        for place in 0..width {
            let cells = (0..variable.rows()).filter_map(|row| Some(variable.get(row).as_tuple()?[place].clone()));
            let cells: Vec<Value> = cells.collect();
            if cells.iter().any(|cell| *cell != cells[0]) {
                let name = draft.fresh(&format!("{}_{place}", variable.name));
                inputs.push(Variable::from_column(name, ColumnData::from(cells)));
                arguments.push(variable.expr().binary(Binary::Index, place as i64));
            }
        }
    }
    work.spend(100 * problem.rows() * inputs.len());
    let law = problem.derive(inputs, problem.target.clone()).and_then(|flat| flat.solve(work));
    let body = law.map(|law| draft.embed(&law, &arguments));
    body.map(|body| draft.finish(body)).into_iter().collect()
}
