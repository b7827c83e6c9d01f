//! Folds over a tree's children: the target at a tree follows from the target at each subtree of its root.

use mexlab_model::law::{Binary, Expr, Function, Law, Source, Type};
use mexlab_model::{ColumnData, Value, Work};
use rustc_hash::FxHashMap;

use crate::columns::fingerprint;
use crate::draft::Draft;
use crate::enumerate::{Rows, is_forest};
use crate::problem::{Problem, Variable};

const MOST_ROWS: usize = 20_000;

pub fn search(problem: &Problem, work: &mut Work) -> Option<Law> {
    let rows = Rows::of(problem, work)?;
    let (columns, count) = (&rows.columns, rows.len().min(MOST_ROWS));
    let is_tree = |parents: &[i64]| is_forest(parents) && parents.iter().filter(|&&parent| parent < 0).count() == 1;
    let tree =
        (0..problem.inputs.len()).find(|&input| (0..count).all(|row| columns[input].list(row).is_some_and(is_tree)))?;
    let is_labels = |&input: &usize| {
        problem.inputs[input].kind == Type::integers() && columns[input].lengths().eq(columns[tree].lengths())
    };
    let labels = (0..problem.inputs.len()).filter(|&input| input != tree).find(is_labels);
    let label =
        |row: usize, v: usize| labels.and_then(|labels| columns[labels].list(row)).map_or(0, |labels| labels[v]);

    let (mut targets, mut roots) = (FxHashMap::default(), Vec::new());
    for row in 0..count {
        let parents = columns[tree].list(row)?;
        let root = parents.iter().position(|&parent| parent < 0)?;
        let children = subtrees(parents, root, &|v| label(row, v));
        work.spend(150 * parents.len());
        let key = fingerprint(children.iter().copied().chain([label(row, root)])) as i64;
        (*targets.entry(key).or_insert(rows.target[row]) == rows.target[row]).then_some(())?;
        roots.push((label(row, root), children));
    }
    let (mut known, mut lists, mut own) = (Vec::new(), Vec::new(), Vec::new());
    for (row, (label, children)) in roots.into_iter().enumerate() {
        if let Some(mut values) = children.iter().map(|child| targets.get(child).copied()).collect::<Option<Vec<_>>>() {
            // Both orders are given, so that no law rests on one.
            for _ in 0..2 {
                values.reverse();
                lists.push(values.iter().copied().map(Value::from).collect::<Value>());
                known.push(row);
                own.push(label);
            }
        }
    }
    let mut draft = Draft::new(problem);
    let mut inputs = vec![Variable::from_column("children", ColumnData::Values(lists))];
    inputs.extend(labels.map(|_| Variable::integers("label", own)));
    let fold = problem.derive(inputs, problem.target.select(&known))?.solve(work)?;

    let name = draft.fresh("value");
    let mut parameters = vec![("parent".into(), Type::integers())];
    parameters.extend(labels.map(|_| ("labels".into(), Type::integers())));
    let shared = Vec::from_iter(parameters.iter().map(|(name, _)| Expr::var(std::sync::Arc::clone(name))));
    let below = Expr::call(name.clone(), [&shared[..], &[Expr::var("child")]].concat());
    let is_child = Expr::var("above").binary(Binary::Eq, Expr::var("v"));
    let mut arguments =
        vec![below.each(Source::Enumerate("child".into(), "above".into(), Expr::var("parent")), Some(is_child))];
    arguments.extend(labels.map(|_| Expr::var("labels").binary(Binary::Index, Expr::var("v"))));
    let body = Expr::call(draft.adopt("fold", &fold), arguments);
    parameters.push(("v".into(), Type::Int));
    let name = draft.helper(Function::new(name, parameters, problem.target.kind.clone(), body));
    let root = problem.inputs[tree].expr().binary(Binary::Find, -1);
    let arguments = [tree].into_iter().chain(labels).map(|input| problem.inputs[input].expr()).chain([root]);
    Some(draft.finish(Expr::call(name, Vec::from_iter(arguments))))
}

/// A hash of each subtree below a vertex, the same for any numbering of its vertices. Ascending.
fn subtrees(parents: &[i64], v: usize, label: &dyn Fn(usize) -> i64) -> Vec<i64> {
    let children = (0..parents.len()).filter(|&child| parents[child] == v as i64);
    let hash = |child| fingerprint(subtrees(parents, child, label).into_iter().chain([label(child)])) as i64;
    let mut hashes = Vec::from_iter(children.map(hash));
    hashes.sort_unstable();
    hashes
}
