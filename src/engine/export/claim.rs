//! A user's own formula as code, once it has been checked, and proved if it can be.

use mexlab_model::law::{Binary, Expr, Function, LAW, Law, Name, Scope, Type, Unary};
use mexlab_model::{Error, Int, Result, Role, Table, counted};
use mexlab_report::{Condition, Remedy};

use super::super::check::{Row, check};
use super::super::prove::{Decision, prove};
use super::super::view::compile_claim;
use super::super::{Effort, Subject};
use super::{Exporter, Printing, agrees, lowered, of_position, typed};

/// The rows on which a claim is tested modulo a number.
const RESIDUE_ROWS: usize = 1 << 17;

pub enum Claimed {
    Code(String),
    Refuted(Row),
}

/// A claim solved for a result.
struct Solution {
    /// What it gives: a column, or something of the results alone, such as `sg == 0`.
    result: Expr,
    value: Expr,
    /// Where it says anything, if that is not everywhere.
    covers: Option<Expr>,
}

/// The same as laws. `result` is of all the table's columns, and the others are of the position.
struct Solved {
    law: Law,
    result: Law,
    covers: Option<Law>,
    /// Whether a `//` was taken for an exact division, so that it can be done on residues.
    divides_exactly: bool,
}

pub fn claim(
    subject: &Subject,
    claim: &str,
    target: Option<&str>,
    printing: Printing,
    effort: Effort,
) -> Result<Claimed> {
    let mut evidence = None;
    if subject.modulus.is_some() {
        // The table holds residues, which a formula for the whole number equals only once it is reduced too.
        let seen = subject.see(effort.budget(0.3, RESIDUE_ROWS))?;
        if let Ok(solved) = solve(subject, claim, target, &Exporter::new(subject, &seen), effort) {
            let table = &*seen.viewed;
            let (mut evaluator, mut expected) = (solved.law.evaluator(), solved.expected(table));
            let mut is_wrong =
                |row| expected(row).is_some_and(|value| evaluator.eval(&table.position(row)) != Some(value));
            match (0..table.len()).find(|&row| is_wrong(row)) {
                None => evidence = Some(format!("It holds on {}. Not proved.", counted(table.len(), "row"))),
                Some(row) if check(subject, claim, effort.part(0.3))?.counterexample.is_some() => {
                    return Ok(Claimed::Refuted(
                        table.names().into_iter().map(String::from).zip(table.row(row)).collect(),
                    ));
                }
                Some(_) => {}
            }
        }
    }
    let evidence = match evidence.map_or_else(|| decide(subject, claim, effort), |evidence| Ok(Ok(evidence)))? {
        Ok(evidence) => evidence,
        Err(row) => return Ok(Claimed::Refuted(row)),
    };
    let seen = subject.see(effort.budget(0.0, 0))?;
    let mut exporter = Exporter::new(subject, &seen);
    let solved = solve(subject, claim, target, &exporter, effort)?;
    if !agrees(&solved.law, &seen.viewed, solved.expected(&seen.viewed)) {
        let cause = "the claim holds, but mexlab cannot turn it into code that gives the same values";
        return Err(Error::limit(cause)
            .with_note("help: write it with integers, comprehensions and plain loops, or use --table"));
    }
    let mut comment = vec![format!("{}: {} by the claim {}", subject.title, solved.law.target, claim.trim()), evidence];
    comment
        .extend(solved.divides_exactly.then(|| "Each // is exact on those rows, and the code relies on that.".into()));
    let covers = solved.covers.map(|test| Condition { text: test.main.body.to_string(), remedy: Remedy::Stop(test) });
    exporter.domain.conditions.extend(covers);
    exporter.print(&solved.law, None, comment, printing).map(Claimed::Code)
}

/// The evidence for the claim, or its counterexample.
fn decide(subject: &Subject, claim: &str, effort: Effort) -> Result<std::result::Result<String, Row>> {
    let tested = |rows: usize| format!("It holds on {}. Not proved.", counted(rows, "row"));
    let test =
        || check(subject, claim, effort).map(|checked| checked.counterexample.map_or(Ok(tested(checked.rows)), Err));
    if subject.game().is_none() {
        return test();
    }
    let decided = prove(subject, claim, effort)?;
    Ok(match decided.decision {
        Decision::Proved(proof) => Ok(proof.headline()),
        Decision::Undecided(_) if decided.rows > 0 => Ok(tested(decided.rows)),
        // This says why no row tested it, unless one does now.
        Decision::Undecided(_) => return test(),
        Decision::Refuted(row, _) => Err(row),
    })
}

impl Solved {
    /// What the law must give on a row, unless the claim says nothing there.
    fn expected<'a>(&self, table: &'a Table) -> impl FnMut(usize) -> Option<mexlab_model::Value> + use<'a> {
        let (mut result, mut covers) = (self.result.evaluator(), self.covers.as_ref().map(Law::evaluator));
        move |row| {
            let is_covered =
                covers.as_mut().is_none_or(|test| test.eval(&table.position(row)).is_some_and(|truth| truth.is_true()));
            result.eval(&table.row(row)).filter(|_| is_covered)
        }
    }
}

fn solve(subject: &Subject, claim: &str, target: Option<&str>, exporter: &Exporter, effort: Effort) -> Result<Solved> {
    let seen = subject.see(effort.budget(0.0, 0))?;
    let table = &*seen.viewed;
    let formula = compile_claim(claim, table, subject.game(), &subject.limits)?;
    let whole = lowered(&formula, table, &subject.limits)
        .map_err(|error| error.with_note("help: spell it more plainly, or use --table"))?;
    let is_hint =
        |name: &str| Some(name) != target && seen.formulas.columns.iter().any(|own| own.is_hint && own.name == name);
    let unknown = table.columns.iter().filter(|column| column.role != Role::Input && !is_hint(&column.name));
    let unknown: Vec<Name> = unknown.map(|column| column.name.as_str().into()).collect();
    let no_formula = || {
        let result = target.or(unknown.first().map(|name| &**name)).unwrap_or("value");
        Error::input(format!("the claim must give {result} from the position alone, as in `{result} == FORMULA`"))
    };
    let Solution { result, value, covers } = isolate(&whole.main.body, &unknown, target).ok_or_else(no_formula)?;

    let columns = table.columns.iter().map(|column| typed(column, table)).collect();
    let mut result = Law::new("", Function::new(LAW, columns, Type::Int, result));
    result.main.returns = Scope::of(&result, &result.main).type_of(&result.main.body);
    let part = |body: Expr, returns: Type| {
        let mut law = Law { target: result.main.body.to_string(), ..whole.clone() };
        law.main = Function { body, returns, ..law.main };
        for expr in law.helpers.iter_mut().chain([&mut law.main]).flat_map(Function::expressions_mut) {
            expr.rewrite(&mut |e| match e {
                Expr::Call(name, _) if result.main.body == Expr::Var(name.clone()) => *name = LAW.into(),
                _ => fold_constants(e),
            });
        }
        of_position(law, table, &exporter.hints).ok_or_else(no_formula)
    };
    let covers = covers.map(|test| part(test, Type::Bool)).transpose()?;
    let mut solved = Solved { law: part(value, result.main.returns.clone())?, result, covers, divides_exactly: false };
    take_modulus(&mut solved, subject.modulus.as_ref(), table);
    Ok(solved)
}

/// Writes out a constant such as `10 ** 9 + 7`, so that it is recognised as a modulus.
fn fold_constants(expr: &mut Expr) {
    if let Expr::Binary(Binary::Add | Binary::Sub | Binary::Pow | Binary::Shl, a, b) = expr
        && a.as_i64().is_some()
        && b.as_i64().is_some()
    {
        let value = Law::new("", Function::new(LAW, Vec::new(), Type::Int, expr.clone())).evaluator().eval(&[]);
        *expr = value.and_then(|value| value.to_i64()).map_or(expr.clone(), Expr::int);
    }
}

/// Finds in a claim the part that gives a result. `unknown` names the columns that the position does not give.
fn isolate(claim: &Expr, unknown: &[Name], target: Option<&str>) -> Option<Solution> {
    let is_known = |e: &Expr| e.free_names().iter().all(|name| !unknown.contains(name));
    let is_result = |e: &Expr| {
        let names = e.free_names();
        matches!(&names[..], [name] if unknown.contains(name) && target.is_none_or(|target| **name == *target))
    };
    let within = |part: &Expr| isolate(part, unknown, target);
    let only_if = |test: Expr, solution: Solution| {
        let covers = solution.covers.clone().into_iter().fold(test, |test, inner| test.binary(Binary::And, inner));
        Solution { covers: Some(covers), ..solution }
    };
    let equation = |result: &Expr, value: Expr| Some(Solution { result: result.clone(), value, covers: None });
    match claim {
        Expr::Binary(Binary::Eq, result, value) | Expr::Binary(Binary::Eq, value, result)
            if is_result(result) && is_known(value) =>
        {
            equation(result, (**value).clone())
        }
        Expr::Binary(Binary::Ne, result, value) | Expr::Binary(Binary::Ne, value, result)
            if is_result(result) && is_known(value) && matches!(&**result, Expr::Var(name) if is_truth(name)) =>
        {
            equation(result, !(**value).clone())
        }
        Expr::Var(name) if is_result(claim) && is_truth(name) => equation(claim, true.into()),
        Expr::Unary(Unary::Not, result) if is_result(result) && matches!(**result, Expr::Var(_)) => {
            equation(result, false.into())
        }
        Expr::Binary(Binary::And, a, b) => within(a).or_else(|| within(b)),
        Expr::Binary(Binary::Or, test, rest) | Expr::Binary(Binary::Or, rest, test) if is_known(test) => {
            within(rest).map(|solution| only_if(!(**test).clone(), solution))
        }
        // This is how `test or rest` and `first and rest` are read when an operand is no truth value.
        Expr::If(test, then, otherwise) if !is_known(test) && test == otherwise => {
            within(test).or_else(|| within(then))
        }
        Expr::If(test, then, otherwise) if is_known(test) => match (within(then), within(otherwise)) {
            (Some(yes), Some(no)) => {
                let either = |a: Expr, b: Expr| (**test).clone().choose(a, b);
                let covers = (yes.covers.is_some() || no.covers.is_some())
                    .then(|| either(yes.covers.unwrap_or(true.into()), no.covers.unwrap_or(true.into())));
                (yes.result == no.result).then(|| Solution {
                    result: yes.result,
                    value: either(yes.value, no.value),
                    covers,
                })
            }
            (Some(yes), None) => Some(only_if((**test).clone(), yes)),
            (None, no) => no.map(|no| only_if(!(**test).clone(), no)),
        },
        _ => None,
    }
}

fn is_truth(column: &str) -> bool {
    [mexlab_model::column::WIN, mexlab_model::column::DRAW].contains(&column)
}

/// Lets a formula that ends in `% P`, or is asked for modulo P, be computed on residues throughout.
fn take_modulus(solved: &mut Solved, asked: Option<&Int>, table: &Table) {
    let grows = |e: &Expr| {
        matches!(e, Expr::Unary(Unary::Factorial, _) | Expr::Binary(Binary::Pow | Binary::Binomial | Binary::Shl, ..))
            || matches!(e, Expr::Fold(mexlab_model::law::Fold::Product, _) | Expr::Call(..))
    };
    let law = &mut solved.law;
    if let Expr::Binary(Binary::Mod, whole, modulus) = &law.main.body
        && let Expr::Int(modulus) = &**modulus
        && *modulus > Int::ONE
        && asked.map_or(whole.any(&mut { grows }), |asked| asked == modulus)
        && Scope::of(law, &law.main).type_of(whole) == Type::Int
        && !law.functions().any(|function| function.calls(LAW))
    {
        (law.modulus, law.main.body) = (Some(modulus.clone()), (**whole).clone());
    }
    law.modulus = law.modulus.take().or(asked.cloned().filter(|_| law.main.returns != Type::Bool));
    let mut exact = law.clone();
    for expr in exact.helpers.iter_mut().chain([&mut exact.main]).flat_map(Function::expressions_mut) {
        expr.rewrite(&mut |e| match e {
            Expr::Binary(op @ Binary::FloorDiv, above, below)
                if above.any(&mut { grows }) && below.as_i64().is_none() =>
            {
                *op = Binary::ExactDiv
            }
            _ => {}
        });
    }
    if law.modulus.is_some() && exact != *law && agrees(&exact, table, solved.expected(table)) {
        (solved.law, solved.divides_exactly) = (exact, true);
    }
}
