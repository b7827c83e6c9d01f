//! Visits every statement, expression and target of a body, without entering the functions defined in it.

use crate::{Expr, ExprKind, Stmt, StmtKind, Target};

#[derive(Clone, Copy, Debug)]
pub enum Node<'a> {
    Stmt(&'a Stmt),
    Expr(&'a Expr),
    Target(&'a Target),
}

impl<'a> Node<'a> {
    /// Calls `visit` with this node and then with all below it.
    pub fn walk(self, visit: &mut dyn FnMut(Node<'a>)) {
        visit(self);
        crate::with_stack(|| self.children().into_iter().for_each(|child| child.walk(visit)));
    }

    /// The nodes just below, in the order in which Python first reaches them.
    pub fn children(self) -> Vec<Node<'a>> {
        let exprs = |exprs: &'a [Expr]| exprs.iter().map(Node::Expr);
        let blocks = |a: &'a [Stmt], b: &'a [Stmt]| a.iter().chain(b).map(Node::Stmt);
        let mut out = Vec::new();
        match self {
            Node::Target(Target::Variable(_)) => {}
            Node::Target(Target::Unpack { targets, .. }) => out.extend(targets.iter().map(Node::Target)),
            Node::Target(Target::Item(item)) => out.push(Node::Expr(item)),
            Node::Stmt(stmt) => match &stmt.kind {
                StmtKind::Break | StmtKind::Continue => {}
                StmtKind::Expr(e) | StmtKind::Return(e) | StmtKind::Yield(e) | StmtKind::YieldFrom(e) => {
                    out.push(Node::Expr(e));
                }
                StmtKind::Assign { targets, value } => {
                    out.push(Node::Expr(value));
                    out.extend(targets.iter().map(Node::Target));
                }
                StmtKind::Update { target, value, .. } => out.extend([Node::Target(target), Node::Expr(value)]),
                StmtKind::Delete(target) => out.push(Node::Target(target)),
                StmtKind::If { test, then: body, otherwise } | StmtKind::While { test, body, otherwise } => {
                    out.push(Node::Expr(test));
                    out.extend(blocks(body, otherwise));
                }
                StmtKind::For { target, iterable, body, otherwise } => {
                    out.extend([Node::Expr(iterable), Node::Target(target)]);
                    out.extend(blocks(body, otherwise));
                }
                StmtKind::Assert { test, message } => out.extend(std::iter::once(test).chain(message).map(Node::Expr)),
            },
            Node::Expr(expr) => match &expr.kind {
                ExprKind::None | ExprKind::Bool(_) | ExprKind::Int(_) | ExprKind::Str(_) => {}
                ExprKind::Variable(_) | ExprKind::Builtin(_) | ExprKind::Function(_) => {}
                ExprKind::BoundMethod { receiver, .. } => out.extend(receiver.as_deref().map(Node::Expr)),
                ExprKind::Tuple(items)
                | ExprKind::List(items)
                | ExprKind::Set(items)
                | ExprKind::And(items)
                | ExprKind::Or(items)
                | ExprKind::Column { arguments: items, .. } => out.extend(exprs(items)),
                ExprKind::Dict(entries) => {
                    out.extend(entries.iter().flat_map(|(key, value)| key.iter().chain([value])).map(Node::Expr));
                }
                ExprKind::Starred(e) | ExprKind::Unary(_, e) | ExprKind::Named(_, e) => out.push(Node::Expr(e)),
                ExprKind::Binary(_, a, b) | ExprKind::Index { value: a, index: b } => {
                    out.extend([Node::Expr(a), Node::Expr(b)]);
                }
                ExprKind::Compare { first, rest } => {
                    out.push(Node::Expr(first));
                    out.extend(rest.iter().map(|(_, operand)| Node::Expr(operand)));
                }
                ExprKind::If { test, then, otherwise } => out.extend([test, then, otherwise].map(|e| Node::Expr(e))),
                ExprKind::Slice { value, start, stop, step } => {
                    out.push(Node::Expr(value));
                    out.extend([start, stop, step].into_iter().flatten().map(|e| Node::Expr(e)));
                }
                ExprKind::Call { callee: first, arguments } | ExprKind::Method { receiver: first, arguments, .. } => {
                    out.push(Node::Expr(first));
                    out.extend(exprs(&arguments.positional));
                    out.extend(arguments.keywords.iter().map(|(_, value)| Node::Expr(value)));
                }
                ExprKind::Comprehension(comprehension) => {
                    for clause in &comprehension.clauses {
                        out.extend([Node::Expr(&clause.iterable), Node::Target(&clause.target)]);
                        out.extend(exprs(&clause.conditions));
                    }
                    out.push(Node::Expr(&comprehension.element));
                }
            },
        }
        out
    }
}
