//! Folds over a tree's children: the target at a tree follows from the target at each subtree of its root.
//! Where the position marks a vertex, the tree may also hang from that.

use mexlab_model::law::{Binary, Expr, Function, Law, Source, Type};
use mexlab_model::{ColumnData, Value, Work};
use rustc_hash::FxHashMap;

use crate::columns::fingerprint;
use crate::draft::Draft;
use crate::enumerate::{Rows, is_forest};
use crate::problem::{Problem, Variable};

const MOST_ROWS: usize = 20_000;

/// Which inputs hold the parents, a label for each vertex, and the vertex to hang the tree from.
#[derive(Clone, Copy)]
struct Roles {
    tree: usize,
    labels: Option<usize>,
    mark: Option<usize>,
}

pub fn search(problem: &Problem, work: &mut Work) -> Option<Law> {
    let rows = Rows::of(problem, work)?;
    let (columns, count, inputs) = (&rows.columns, rows.len().min(MOST_ROWS), 0..problem.inputs.len());
    let is_tree = |parents: &[i64]| is_forest(parents) && parents.iter().filter(|&&parent| parent < 0).count() == 1;
    let tree = inputs.clone().find(|&input| (0..count).all(|row| columns[input].list(row).is_some_and(is_tree)))?;
    let is_labels = |&input: &usize| {
        problem.inputs[input].kind == Type::integers() && columns[input].lengths().eq(columns[tree].lengths())
    };
    let is_vertex = |&input: &usize| {
        let is_within = |(&v, length): (&i64, u32)| (0..i64::from(length)).contains(&v);
        columns[input].numbers().is_some_and(|cells| cells.iter().zip(columns[tree].lengths()).all(is_within))
    };
    let labels = inputs.clone().filter(|&input| input != tree).find(is_labels);
    let mut marks = [None].into_iter().chain(inputs.filter(is_vertex).map(Some));
    marks.find_map(|mark| {
        let roles = Roles { tree, labels, mark };
        let folds = roles.folds(problem, &rows, work)?;
        folds.iter().find_map(|fold| Some(roles.law(problem, &work.share(0.7, |work| fold.solve(work))?)))
    })
}

impl Roles {
    /// The target as a problem of its values at the children. A second one also reads the children's labels.
    fn folds(self, problem: &Problem, rows: &Rows, work: &mut Work) -> Option<Vec<Problem>> {
        let (mut targets, mut roots) = (FxHashMap::default(), Vec::new());
        for row in 0..rows.len().min(MOST_ROWS) {
            let parents = rows.columns[self.tree].list(row)?;
            let label =
                |v: usize| self.labels.and_then(|labels| rows.columns[labels].list(row)).map_or(0, |all| all[v]);
            let root = match self.mark {
                Some(mark) => rows.columns[mark].numbers()?[row] as usize,
                None => parents.iter().position(|&parent| parent < 0)?,
            };
            let children = subtrees(parents, root, root, &label);
            work.spend(150 * parents.len());
            (*targets.entry(hash(&children, label(root))).or_insert(rows.target[row]) == rows.target[row])
                .then_some(())?;
            roots.push((label(root), children));
        }
        let (mut known, mut values, mut below, mut own) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for (row, (label, mut children)) in roots.into_iter().enumerate() {
            // Both orders are given, so that no law rests on one.
            for _ in 0..if children.iter().all(|(child, _)| targets.contains_key(child)) { 2 } else { 0 } {
                children.reverse();
                values.push(children.iter().map(|(child, _)| Value::from(targets[child])).collect::<Value>());
                below.push(children.iter().map(|&(_, label)| Value::from(label)).collect::<Value>());
                known.push(row);
                own.push(label);
            }
        }
        let inputs = [
            Variable::from_column("children", ColumnData::Values(values)),
            Variable::integers("label", own),
            Variable::from_column("below", ColumnData::Values(below)),
        ];
        let counts = if self.labels.is_some() { 2..=3 } else { 1..=1 };
        Some(
            counts
                .filter_map(|count| problem.derive(inputs[..count].to_vec(), problem.target.select(&known)))
                .collect(),
        )
    }

    fn law(self, problem: &Problem, fold: &Law) -> Law {
        let mut draft = Draft::new(problem);
        let [parent, labels, v, last, child, above] =
            ["parent", "labels", "v", "last", "child", "above"].map(Expr::var);
        let is = |a: &Expr, b: &Expr| a.clone().binary(Binary::Eq, b.clone());
        let is_child = match self.mark {
            None => is(&above, &v),
            Some(_) => {
                let is_near =
                    is(&above, &v).binary(Binary::Or, is(&child, &parent.clone().binary(Binary::Index, v.clone())));
                child.clone().binary(Binary::Ne, last).binary(Binary::And, is_near)
            }
        };
        let of_children = |item: Expr| {
            item.each(Source::Enumerate("child".into(), "above".into(), parent.clone()), Some(is_child.clone()))
        };
        let name = draft.fresh("value");
        let mut parameters = vec![("parent".into(), Type::integers())];
        parameters.extend(self.labels.map(|_| ("labels".into(), Type::integers())));
        let shared = parameters.iter().map(|(name, _)| Expr::var(std::sync::Arc::clone(name)));
        let next = Vec::from_iter(shared.chain([child.clone()]).chain(self.mark.map(|_| v.clone())));
        let arguments = [
            of_children(Expr::call(name.clone(), next)),
            labels.clone().binary(Binary::Index, v),
            of_children(labels.binary(Binary::Index, child)),
        ];
        let body = Expr::call(draft.adopt("fold", fold), &arguments[..fold.main.parameters.len()]);
        parameters.push(("v".into(), Type::Int));
        parameters.extend(self.mark.map(|_| ("last".into(), Type::Int)));
        let name = draft.helper(Function::new(name, parameters, problem.target.kind.clone(), body));
        let input = |input: usize| problem.inputs[input].expr();
        let root = self
            .mark
            .map_or_else(|| vec![input(self.tree).binary(Binary::Find, -1)], |mark| vec![input(mark), (-1).into()]);
        let arguments = [self.tree].into_iter().chain(self.labels).map(input).chain(root);
        draft.finish(Expr::call(name, Vec::from_iter(arguments)))
    }
}

/// The hash and the root's label of each subtree at a vertex, but for the one that holds `last`. Ascending.
fn subtrees(parents: &[i64], v: usize, last: usize, label: &dyn Fn(usize) -> i64) -> Vec<(i64, i64)> {
    let children = (0..parents.len()).filter(|&w| w != last && (parents[w] == v as i64 || parents[v] == w as i64));
    let mut hashes = Vec::from_iter(children.map(|w| (hash(&subtrees(parents, w, v, label), label(w)), label(w))));
    hashes.sort_unstable();
    hashes
}

/// It is the same for any numbering of a tree's vertices.
fn hash(subtrees: &[(i64, i64)], label: i64) -> i64 {
    fingerprint(subtrees.iter().map(|&(hash, _)| hash).chain([label])) as i64
}
