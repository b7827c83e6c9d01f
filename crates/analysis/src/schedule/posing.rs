//! Between a table and a problem: posing the one from the other, and restating laws for the table.

use mexlab_model::column::{DRAW, SCORE, SG, WIN};
use mexlab_model::law::{Binary, Expr, Function, LAW, Law, Name, Type};
use mexlab_model::{Column, ColumnData, Role, Value};

use crate::draft::Draft;
use crate::oracle::{Oracle, Ranked, kind};
use crate::problem::{Problem, Variable};
use crate::simplify::simplify;
use crate::validate::Example;

/// The problem of these rows and examples, without the columns that are constant there.
pub fn pose(oracle: &Oracle, target: &str, rows: &[usize], examples: &[Example]) -> Problem {
    let ranked = &oracle.ranked;
    let variable = |column: &Column| {
        let mut data = column.data.select(rows);
        if !examples.is_empty() {
            let more = examples.iter().map(|example| example.cell(&column.name));
            let cells: Option<Vec<Value>> = (0..rows.len()).map(|row| Some(data.get(row))).chain(more).collect();
            data = ColumnData::from(cells?);
        }
        Some(Variable::from_column(column.name.as_str(), data))
    };
    let varying = |role| {
        let columns = ranked.table.with_role(role).filter(|column| column.name != target);
        columns.filter_map(variable).filter(|v| (1..v.rows()).any(|row| v.get(row) != v.get(0))).collect()
    };
    let target = ranked.table.find(target).and_then(variable).expect("every example has the target");
    Problem {
        inputs: varying(Role::Input),
        hints: varying(Role::Derived),
        target,
        depth: 0,
        reach: 1.0,
        modulus: oracle.settings.modulus.clone(),
        moves: None,
        miner: crate::methods::solve,
    }
}

/// Gives a problem's law the parameters of a table's: every input, and then the hints that it reads.
pub fn widen(mut law: Law, ranked: &Ranked) -> Law {
    let reads = |name: &str| law.main.expressions().iter().any(|e| e.mentions(name));
    let is_parameter = |name: &str| law.main.parameters.iter().any(|(own, _)| **own == *name);
    let hints = ranked.table.with_role(Role::Derived).filter(|hint| is_parameter(&hint.name) && reads(&hint.name));
    let own_kind = |name: &str| law.main.parameters.iter().find(|(own, _)| **own == *name).map(|(_, k)| k.clone());
    let parameters: Vec<(Name, Type)> = (ranked.table.inputs().chain(hints))
        .map(|column| (column.name.as_str().into(), own_kind(&column.name).unwrap_or_else(|| kind(&column.data))))
        .collect();
    if parameters == law.main.parameters {
        return law;
    }
    // A parameter that comes back may share its name with something that the law has named since.
    let names_again = |name: &Name| {
        let state = law.main.repeat.iter().flat_map(|repeat| &repeat.state).map(|(name, _)| name);
        let named = law.main.features.iter().map(|feature| &feature.name).chain(state);
        !is_parameter(name) && named.chain(law.helpers.iter().map(|helper| &helper.name)).any(|own| own == name)
    };
    if law.helpers.iter().any(|helper| helper.calls(LAW)) || parameters.iter().any(|(name, _)| names_again(name)) {
        let known = |name: &Name| parameters.iter().any(|(other, _)| other == name);
        let arguments = law.main.parameters.iter().map(|(name, _)| name);
        let arguments: Vec<_> = arguments.map(|n| if known(n) { Expr::Var(n.clone()) } else { 0.into() }).collect();
        let main = Function::new(LAW, parameters, law.main.returns.clone(), 0.into());
        let mut draft = Draft::from(Law::new(law.target.clone(), main));
        let name = draft.adopt("f", &law);
        return draft.finish(Expr::Call(name, arguments));
    }
    let old = std::mem::replace(&mut law.main.parameters, parameters.clone());
    for expression in law.main.expressions_mut() {
        expression.rewrite(&mut |e| {
            if let Expr::Call(name, arguments) = e
                && **name == *LAW
            {
                let given = |name| old.iter().position(|(own, _)| own == name).and_then(|i| arguments.get(i)).cloned();
                *arguments =
                    parameters.iter().map(|(name, _)| given(name).unwrap_or(Expr::Var(name.clone()))).collect();
            }
        });
    }
    law
}

/// The law of `win` or `draw` that follows from a law of `sg` or `score`.
pub fn consequence(law: &Law, target: &str) -> Option<Law> {
    let comparison = match (law.target.as_str(), target) {
        _ if law.modulus.is_some() => return None,
        (SG, WIN) => Binary::Ne,
        (SCORE, WIN) => Binary::Gt,
        (SCORE, DRAW) => Binary::Eq,
        _ => return None,
    };
    let mut outcome = law.clone();
    outcome.target = target.into();
    outcome.main.returns = Type::Bool;
    if law.functions().any(|function| function.calls(LAW)) {
        let arguments = law.main.parameters.iter().map(|(name, _)| Expr::Var(name.clone())).collect();
        outcome.main = Function::new(LAW, law.main.parameters.clone(), Type::Bool, 0.into());
        outcome.helpers.clear();
        let mut draft = Draft::from(outcome);
        let name = draft.adopt(&law.target, law);
        return Some(draft.finish(Expr::Call(name, arguments).binary(comparison, 0)));
    }
    outcome.main.body = law.main.body.clone().binary(comparison, 0);
    simplify(&mut outcome);
    Some(outcome)
}
