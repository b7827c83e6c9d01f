//! Numbers that describe a position: the law's own features, or plain ones where there is no law.

use std::collections::BTreeMap;

use mexlab_model::law::{Binary, Expr, Feature, Function, Law, Scope, Type, Unary};
use mexlab_model::{Column, ColumnData, Role, Table, Value};
use rayon::prelude::*;

/// A larger table is described by this many of its rows, evenly spread.
const MOST_ROWS: usize = 1 << 19;
/// The evaluator's steps that one chart may cost, which is about a second.
const MOST_STEPS: u64 = 30_000_000;
const MOST_TRAITS: usize = 8;
const MOST_CASES: usize = 6;

pub struct Trait {
    /// One cell for each of `Traits::rows`.
    pub column: Column,
    /// What stands for it in the law.
    pub expr: Option<Expr>,
}

/// One branch of the law's body.
pub struct Case {
    pub condition: String,
    pub value: Expr,
}

#[derive(Default)]
pub struct Traits {
    pub rows: Vec<usize>,
    pub traits: Vec<Trait>,
    /// `name = meaning` for each of the law's features that a trait mentions.
    pub glossary: Vec<String>,
    /// None, or at least two.
    pub cases: Vec<Case>,
    /// For each row, if there are cases.
    pub case_of: Vec<usize>,
}

impl Traits {
    pub fn of(table: &Table, law: Option<&Law>) -> Traits {
        let found = law.and_then(|law| Traits::of_law(table, law)).filter(|found| found.traits.iter().any(varies));
        let mut found = found.unwrap_or_else(|| {
            let rows = spread(table.len(), MOST_ROWS);
            Traits { traits: plain(table, &rows), rows, ..Traits::default() }
        });
        found.traits.retain(varies);
        found.traits.truncate(MOST_TRAITS);
        found
    }

    fn of_law(table: &Table, law: &Law) -> Option<Traits> {
        let main = &law.main;
        let columns =
            main.parameters.iter().enumerate().map(|(index, (name, _))| table.find(name).or(table.inputs().nth(index)));
        let columns: Vec<&Column> = columns.collect::<Option<_>>()?;
        let measures = measures(law);
        let mut cases = Vec::new();
        let case_number = number_cases(&main.body, &[], &mut cases);

        // The law stays whole as a helper, since it may call itself.
        let body = Expr::List(measures.iter().cloned().chain([case_number]).collect());
        let asking = Function { name: "".into(), returns: Type::integers(), body, ..main.clone() };
        let probe =
            Law { target: String::new(), main: asking, helpers: law.functions().cloned().collect(), modulus: None };
        let position = |row: usize| columns.iter().map(|column| column.data.get(row)).collect::<Vec<_>>();
        let mut trial = probe.evaluator();
        let tried = spread(table.len(), 16).into_iter().map(|row| trial.eval(&position(row))).count();
        let rows = spread(table.len(), MOST_ROWS.min((MOST_STEPS * tried as u64 / (trial.steps() + 1)) as usize));
        let answers =
            rows.par_iter().map_init(|| probe.evaluator(), |asker, &row| Some((row, asker.eval(&position(row))?)));
        let (rows, answers): (Vec<usize>, Vec<Value>) = answers.flatten().unzip();

        let scope = Scope::of(law, main);
        let cells = |index: usize| answers.iter().filter_map(move |answer| answer.as_tuple()?.get(index));
        let case_of = cells(measures.len()).map(|case| case.to_i64().unwrap_or(0) as usize).collect();
        let mentioned = main.features.iter().filter(|feature| measures.iter().any(|e| e.mentions(&feature.name)));
        let meaning = |f: &Feature| if f.meaning.is_empty() { f.value.to_string() } else { f.meaning.clone() };
        let glossary = mentioned.map(|feature| format!("{} = {}", feature.name, meaning(feature))).collect();
        let traits = measures.into_iter().enumerate().map(|(index, expr)| {
            let is_truth = scope.type_of(&expr) == Type::Bool;
            let values: Vec<Value> =
                cells(index).map(|cell| if is_truth { cell.is_true().into() } else { cell.clone() }).collect();
            Trait { column: Column::new(expr.to_string(), Role::Derived, values), expr: Some(expr) }
        });
        let traits = traits.collect();
        let (cases, case_of) =
            if (2..=MOST_CASES).contains(&cases.len()) { (cases, case_of) } else { Default::default() };
        Some(Traits { rows, traits, glossary, cases, case_of })
    }
}

fn varies(one: &Trait) -> bool {
    let data = &one.column.data;
    (1..data.len()).any(|row| data.get(row) != data.get(0))
}

fn spread(rows: usize, most: usize) -> Vec<usize> {
    // An even step would meet only one residue of the table's innermost loop.
    (0..rows).step_by(rows.div_ceil(most.max(1)) | 1).collect()
}

/// The numbers that the law's body is a function of.
fn measures(law: &Law) -> Vec<Expr> {
    fn visit(expr: &Expr, scope: &Scope, found: &mut Vec<Expr>) {
        let is_number = |e: &Expr| matches!(scope.type_of(e), Type::Int | Type::Bool);
        let is_constant = |e: &Expr| matches!(e, Expr::Table(_) | Expr::List(_));
        let reads_position = expr.children().into_iter().any(|child| !is_number(child) && !is_constant(child));
        if is_number(expr) && (matches!(expr, Expr::Var(_)) || reads_position) {
            found.extend((!found.contains(expr)).then(|| expr.clone()));
        } else {
            expr.children().into_iter().for_each(|child| visit(child, scope, found));
        }
    }
    let (main, mut found) = (&law.main, Vec::new());
    visit(&main.body, &Scope::of(law, main), &mut found);
    let feature = |e: &Expr| main.features.iter().position(|feature| *e == Expr::Var(feature.name.clone()));
    found.sort_by_key(|e| feature(e).unwrap_or(usize::MAX));
    found
}

/// Lists the branches, and gives an expression for the number of the one that applies.
fn number_cases(expr: &Expr, path: &[Expr], cases: &mut Vec<Case>) -> Expr {
    let Expr::If(condition, then, otherwise) = expr else {
        let condition = simplified(path).into_iter().reduce(|a, b| a.binary(Binary::And, b)).map(|e| e.to_string());
        cases.push(Case { condition: condition.unwrap_or_default(), value: expr.clone() });
        return Expr::int(cases.len() as i64 - 1);
    };
    let [yes, no] = [(**condition).clone(), opposite(condition)].map(|step| [path, &[step]].concat());
    (**condition).clone().choose(number_cases(then, &yes, cases), number_cases(otherwise, &no, cases))
}

/// The parts of a chain of `and` or of `or`.
fn parts(condition: &Expr, op: Binary) -> Vec<Expr> {
    match condition {
        Expr::Binary(found, a, b) if *found == op => [parts(a, op), parts(b, op)].concat(),
        _ => vec![condition.clone()],
    }
}

/// Conditions that say the same together, without the parts that the others settle.
fn simplified(path: &[Expr]) -> Vec<Expr> {
    let mut facts: Vec<Expr> = path.iter().flat_map(|step| parts(step, Binary::And)).collect();
    for index in (0..facts.len()).rev() {
        let mut choices = parts(&facts.remove(index), Binary::Or);
        if !choices.iter().any(|choice| facts.contains(choice)) {
            choices.retain(|choice| !facts.contains(&opposite(choice)));
            facts.splice(index..index, choices.into_iter().reduce(|a, b| a.binary(Binary::Or, b)));
        }
    }
    // A plain flag reads best before the comparisons that it qualifies.
    facts.sort_by_key(|fact| matches!(fact, Expr::Binary(..)));
    facts
}

fn opposite(condition: &Expr) -> Expr {
    use Binary::{Eq, Ge, Gt, Le, Lt, Ne};
    let flipped =
        |op| [(Eq, Ne), (Ne, Eq), (Lt, Ge), (Ge, Lt), (Gt, Le), (Le, Gt)].into_iter().find(|pair| pair.0 == op);
    match condition {
        Expr::Unary(Unary::Not, inner) => (**inner).clone(),
        Expr::Binary(Binary::And, a, b) => opposite(a).binary(Binary::Or, opposite(b)),
        Expr::Binary(Binary::Or, a, b) => opposite(a).binary(Binary::And, opposite(b)),
        Expr::Binary(op, a, b) if let Some((_, op)) = flipped(*op) => Expr::Binary(op, a.clone(), b.clone()),
        _ => !condition.clone(),
    }
}

/// The table's derived columns, then the lengths, sums and largest items of its inputs.
fn plain(table: &Table, rows: &[usize]) -> Vec<Trait> {
    let mut columns = Vec::new();
    for column in table.with_role(Role::Derived).chain(table.inputs()) {
        let (data, name) = (column.data.select(rows), &column.name);
        let mut add = |name: String, cells: &[Value], measure: &dyn Fn(&Value) -> i64| {
            columns.push(Column::new(name, Role::Derived, ColumnData::Int(cells.iter().map(measure).collect())));
        };
        match &data {
            ColumnData::Values(cells) if cells.iter().all(|cell| cell.as_str().is_some()) => {
                let letters = |cell: &Value| cell.as_str().unwrap_or_default().chars().collect::<Vec<_>>();
                add(format!("length of {name}"), cells, &|cell| letters(cell).len() as i64);
                let mut counts = BTreeMap::<char, usize>::new();
                cells.iter().flat_map(letters).for_each(|letter| *counts.entry(letter).or_default() += 1);
                if let Some((&common, _)) = counts.iter().rev().max_by_key(|(_, count)| **count) {
                    let count = |cell: &Value| letters(cell).iter().filter(|&&letter| letter == common).count() as i64;
                    add(format!("count of {common:?} in {name}"), cells, &count);
                }
                add(format!("runs in {name}"), cells, &|cell| letters(cell).chunk_by(|a, b| a == b).count() as i64);
            }
            ColumnData::Values(cells) if cells.iter().all(|cell| cell.as_tuple().is_some()) => {
                add(format!("length of {name}"), cells, &|cell| cell.as_tuple().unwrap_or_default().len() as i64);
                add(format!("sum of {name}"), cells, &|cell| leaves(cell).into_iter().fold(0, i64::saturating_add));
                add(format!("largest in {name}"), cells, &|cell| leaves(cell).into_iter().max().unwrap_or(0));
            }
            _ if (0..data.len()).all(|row| data.get(row).to_ratio().is_some()) => {
                columns.push(Column::new(name, Role::Derived, data))
            }
            _ => {}
        }
    }
    columns.into_iter().map(|column| Trait { column, expr: None }).collect()
}

pub fn leaves(value: &Value) -> Vec<i64> {
    value.as_tuple().map_or_else(|| Vec::from_iter(value.to_i64()), |items| items.iter().flat_map(leaves).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_case_of_a_chain_gets_a_short_condition_of_its_own() {
        let (m, positive) = (|| Expr::var("m"), |name: &str| Expr::var(name).binary(Binary::Gt, 0));
        let chain = (!m()).binary(Binary::And, positive("x")).choose(1, (!m()).choose(2, positive("z").choose(3, 4)));
        let mut cases = Vec::new();
        number_cases(&chain, &[], &mut cases);
        let conditions: Vec<_> = cases.iter().map(|case| &case.condition).collect();
        assert_eq!(conditions, ["not m and x > 0", "not m and x <= 0", "m and z > 0", "m and z <= 0"]);
    }
}
