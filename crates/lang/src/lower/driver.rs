//! A brute force often ends with the lines that read a contest's input and print its answer. They are left out.

use std::collections::BTreeSet;

use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{self as ast};

use super::scope::{Bound, Mentioned};

/// Whether the file has a `def answer`, and no moves.
pub(super) fn defines_brute_force(statements: &[&ast::Stmt]) -> bool {
    let defines =
        |name: &str| statements.iter().filter_map(|it| it.as_function_def_stmt()).any(|def| def.name.as_str() == name);
    defines("answer") && !["moves", "left_moves", "right_moves"].into_iter().any(defines)
}

/// Drops the statements that only read input, work on what was read, or print.
pub(super) fn remove(statements: &mut Vec<&ast::Stmt>) {
    let mut read = BTreeSet::from(["input".to_owned()]);
    statements.retain(|stmt| !is_driver(stmt, &mut read));
}

fn is_stream(expr: &ast::Expr, name: &str) -> bool {
    struct Search<'a>(&'a str, bool);
    impl Visitor<'_> for Search<'_> {
        fn visit_expr(&mut self, expr: &ast::Expr) {
            self.1 |= match expr {
                ast::Expr::Name(name) => name.id == self.0,
                ast::Expr::Attribute(member) => member.attr.as_str() == self.0,
                _ => false,
            };
            crate::with_stack(|| visitor::walk_expr(self, expr));
        }
    }
    let mut search = Search(name, false);
    search.visit_expr(expr);
    search.1
}

/// `read` has the names whose values come from the input, and gains those that `stmt` binds.
fn is_driver(stmt: &ast::Stmt, read: &mut BTreeSet<String>) -> bool {
    let mut bound = Bound::default();
    let is_name = |target: &ast::Expr| match target {
        ast::Expr::Tuple(names) => names.elts.iter().all(ast::Expr::is_name_expr),
        other => other.is_name_expr(),
    };
    let within = |variable: Option<&ast::Expr>, blocks: &[&[ast::Stmt]]| {
        let mut read = read.clone();
        variable.inspect(|variable| Mentioned(&mut read).visit_expr(variable));
        let all = || blocks.iter().copied().flatten();
        // A loop that only computes belongs to the brute force.
        let speaks = |stmt: &ast::Stmt| !stmt.is_assign_stmt();
        all().any(speaks) && all().all(|stmt| crate::with_stack(|| is_driver(stmt, &mut read)))
    };
    let found = match stmt {
        ast::Stmt::Expr(line) => line.value.as_call_expr().is_some_and(|call| {
            call.func.as_name_expr().is_some_and(|name| name.id == "print") || is_stream(&call.func, "stdout")
        }),
        ast::Stmt::For(repeat) => within(Some(&repeat.target), &[&repeat.body, &repeat.orelse]),
        ast::Stmt::While(repeat) => within(None, &[&repeat.body, &repeat.orelse]),
        ast::Stmt::If(branch) => {
            let others = branch.elif_else_clauses.iter().map(|clause| &clause.body[..]);
            within(None, &others.chain([&branch.body[..]]).collect::<Vec<_>>())
        }
        ast::Stmt::Assign(assign) if assign.targets.iter().all(is_name) => {
            let mut names = BTreeSet::new();
            Mentioned(&mut names).visit_expr(&assign.value);
            !names.is_disjoint(read) || is_stream(&assign.value, "stdin")
        }
        _ => false,
    };
    if found && stmt.is_assign_stmt() {
        bound.visit_stmt(stmt);
        read.extend(bound.names.iter().map(|(name, _)| (*name).to_owned()));
    }
    found
}
