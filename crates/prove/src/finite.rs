//! Games with finitely many rows, which a table can hold all of.

use mexlab_lang::{Builtin, Expr, ExprKind, Node, Program, VariableId};
use mexlab_model::law::Law;
use mexlab_model::{Budget, Evidence, Table, Value};
use rustc_hash::FxHashSet;

use crate::verdict::{Argument, Domain};

/// Each size up to the last that matters is listed, so that one must be small.
const LARGEST_CAP: u64 = 1_000;

/// The rows and the argument, if the table has every row of every size.
pub(crate) fn exhaust(
    rules: &Program,
    solver: &dyn Evidence,
    table: &Table,
    budget: Budget,
) -> Option<(Domain, Argument)> {
    let cap = size_cap(rules).filter(|&cap| cap <= LARGEST_CAP)?;
    let solved: FxHashSet<Vec<Value>> = (0..table.len()).map(|row| table.position(row)).collect();
    let mut listed = FxHashSet::default();
    for size in 0..=cap {
        let (rows, count) = solver.sample(size, solved.len(), Budget { rows: usize::MAX, ..budget })?;
        (rows.len() == count && rows.iter().all(|row| solved.contains(row))).then_some(())?;
        listed.extend(rows);
    }
    let finite = match cap {
        0 => "`positions` does not read its size, so every size has the same rows.".to_owned(),
        _ => format!("`positions` caps its size at {cap}, so no larger size has other rows."),
    };
    let argument = Argument::new("solving them all", vec![finite, "Each row was solved and tested.".to_owned()]);
    Some((Domain::Finite(listed.into_iter().collect()), argument))
}

/// Whether the law gives its column on every row of the table.
pub(crate) fn obeys(law: &Law, table: &Table) -> bool {
    let names = law.main.parameters.iter().map(|(name, _)| &**name);
    let columns = names.map(|name| table.find(name)).collect::<Option<Vec<_>>>();
    let (Some(columns), Some(target), mut evaluator) = (columns, table.find(&law.target), law.evaluator()) else {
        return false;
    };
    (0..table.len()).all(|row| {
        let cells: Vec<Value> = columns.iter().map(|column| column.data.get(row)).collect();
        let cell = target.data.get(row);
        let wanted = law.modulus.as_ref().map_or(Some(cell.clone()), |modulus| cell.residue(modulus).map(Value::from));
        wanted.is_some() && evaluator.eval(&cells) == wanted
    })
}

/// The size from which on the rows stay the same, if `positions` reads its size only as in `min(size, 9)`.
fn size_cap(rules: &Program) -> Option<u64> {
    let positions = rules.function_named("positions").filter(|function| function.rest.is_none())?;
    let size = positions.parameters.first()?.variable;
    let (mut reads, mut caps) = (0, Vec::new());
    let defaults = rules.functions.iter().flat_map(|function| &function.parameters).flat_map(|p| &p.default);
    let bodies = rules.functions.iter().flat_map(|function| &function.body);
    for root in bodies.map(Node::Stmt).chain(defaults.map(Node::Expr)) {
        root.walk(&mut |node| {
            if let Node::Expr(expr) = node {
                reads += usize::from(is_variable(expr, size));
                caps.extend(cap_in(expr, size));
            }
        });
    }
    // An update such as `size += 1` reads it too, and counts as a binding.
    (reads == caps.len() && rules.variable(size).bindings == 1).then(|| caps.into_iter().max().unwrap_or(0))
}

fn is_variable(expr: &Expr, id: VariableId) -> bool {
    matches!(expr.kind, ExprKind::Variable(read) if read == id)
}

/// The constant of `min(size, constant)`.
fn cap_in(expr: &Expr, size: VariableId) -> Option<u64> {
    let ExprKind::Call { callee, arguments } = &expr.kind else { return None };
    let (ExprKind::Builtin(Builtin::Min), [a, b], []) =
        (&callee.kind, &arguments.positional[..], &arguments.keywords[..])
    else {
        return None;
    };
    match [(a, b), (b, a)].into_iter().find(|(read, _)| is_variable(read, size))?.1.kind {
        ExprKind::Int(ref cap) => cap.to_i64()?.try_into().ok(),
        _ => None,
    }
}
