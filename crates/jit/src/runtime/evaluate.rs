//! Evaluates data without compiling it. A table of thousands of entries runs once, and making machine code for it
//! would take far longer than building it.

use mexlab_lang::{Expr, ExprKind, Function, Node, Program, Stmt, StmtKind, Target};

use super::call::{self, Arguments};
use super::fault::{OVERFLOW, Place};
use super::{Context, Fault, Kind, Run, V, dict, fail, list, method, number, operator, set};
use crate::codegen::literal;

/// Whether it has only displays, operators and plain calls, over constants and top-level variables.
pub fn is_data(program: &Program, expr: &Expr) -> bool {
    let mut plain = true;
    Node::Expr(expr).walk(&mut |node| {
        let Node::Expr(Expr { kind, .. }) = node else { return };
        plain &= match kind {
            ExprKind::None | ExprKind::Bool(_) | ExprKind::Int(_) | ExprKind::Str(_) | ExprKind::Builtin(_) => true,
            ExprKind::Tuple(_) | ExprKind::List(_) | ExprKind::Set(_) | ExprKind::Index { .. } => true,
            ExprKind::Variable(id) => program.variable(*id).global,
            ExprKind::Dict(entries) => entries.iter().all(|(key, _)| key.is_some()),
            ExprKind::Binary(_, left, _) => !matches!(left.kind, ExprKind::Str(_)),
            ExprKind::Call { arguments, .. } | ExprKind::Method { arguments, .. } => arguments.keywords.is_empty(),
            _ => false,
        };
    });
    plain
}

/// Whether [`statement`] can run this statement of the top level.
pub fn is_simple(program: &Program, stmt: &Stmt) -> bool {
    let data = |expr: &Expr| is_data(program, expr);
    match &stmt.kind {
        StmtKind::Expr(value) => data(value),
        StmtKind::Assign { targets, value } => match (&targets[..], &value.kind) {
            ([Target::Variable(_)], ExprKind::Function(id)) => {
                program.function(*id).parameters.iter().flat_map(|parameter| &parameter.default).all(data)
            }
            ([Target::Variable(_)], _) => data(value),
            ([Target::Item(item)], _) => data(value) && data(item),
            _ => false,
        },
        _ => false,
    }
}

pub fn statement(cx: &mut Context, stmt: &Stmt) -> Run<()> {
    match &stmt.kind {
        StmtKind::Expr(value) => expression(cx, value).map(drop),
        StmtKind::Assign { targets, value } => match (&targets[0], expression(cx, value)?) {
            (Target::Variable(id), value) => {
                cx.heap.globals.set(id.0, value);
                Ok(())
            }
            (Target::Item(item), value) => {
                let ExprKind::Index { value: container, index } = &item.kind else { unreachable!("it is data") };
                let (container, index) = (expression(cx, container)?, expression(cx, index)?);
                operator::store(cx, container, index, Some(value)).map_err(|fault| fault.at(place_of(item)))
            }
            (Target::Unpack { .. }, _) => unreachable!("the statement is simple"),
        },
        _ => unreachable!("the statement is simple"),
    }
}

fn place_of(expr: &Expr) -> Place {
    Place { span: expr.span, repeat: None }
}

pub fn expression(cx: &mut Context, expr: &Expr) -> Run<V> {
    cx.deeper(|cx| computed(cx, expr)).map_err(|fault| fault.first_at(place_of(expr)))
}

fn tuple(cx: &mut Context, exprs: &[Expr]) -> Run<V> {
    let items = cx.heap.generated(Kind::Tuple, exprs.len(), |_| V::NONE)?;
    exprs.iter().enumerate().try_for_each(|(i, expr)| expression(cx, expr).map(|item| items.set(i, item)))?;
    Ok(items)
}

fn computed(cx: &mut Context, expr: &Expr) -> Run<V> {
    let engine = cx.engine;
    match &expr.kind {
        ExprKind::Int(n) => number::value(cx, n.clone()),
        ExprKind::Variable(id) => match cx.global(*id) {
            Some(value) => Ok(value),
            None => fail!("`{}` is used before it is given a value", engine.program().variable(*id).name),
        },
        ExprKind::Tuple(items) => tuple(cx, items),
        ExprKind::List(items) => tuple(cx, items).and_then(|items| list::owning(cx, items)),
        ExprKind::Set(exprs) => {
            let constant = cx.keeping_all(|cx| exprs.iter().all(|item| literal(&mut cx.heap, item, true).is_some()));
            let items = tuple(cx, exprs)?;
            if constant { set::of_constants(cx, items) } else { set::from(cx, Kind::Set, items) }
        }
        ExprKind::Dict(entries) => {
            let result = dict::new(cx, dict::PLAIN)?;
            for (key, value) in entries.iter().flat_map(|(key, value)| Some((key.as_ref()?, value))) {
                let (key, value) = (expression(cx, key)?, expression(cx, value)?);
                dict::store(cx, result, key, value)?;
            }
            Ok(result)
        }
        ExprKind::Binary(op, a, b) => {
            let (a, b) = (expression(cx, a)?, expression(cx, b)?);
            operator::binary(cx, *op, a, b)
        }
        ExprKind::Index { value, index } => {
            let (value, index) = (expression(cx, value)?, expression(cx, index)?);
            operator::index(cx, value, index)
        }
        ExprKind::Call { callee, arguments } => {
            let (callee, given) = (expression(cx, callee)?, tuple(cx, &arguments.positional)?);
            call::call(cx, callee, given.values()).map_err(|fault| fault.at(place_of(expr)))
        }
        ExprKind::Method { receiver, method, arguments } => {
            let (receiver, given) = (expression(cx, receiver)?, tuple(cx, &arguments.positional)?);
            method::call(cx, *method, receiver, &Arguments::new(method.signature(), given.values(), &[]))
        }
        ExprKind::Function(id) => definition(cx, id.0, engine.program().function(*id)),
        _ => literal(&mut cx.heap, expr, false).ok_or_else(|| Fault::mistake(OVERFLOW)),
    }
}

/// A function of the top level, which captures nothing.
fn definition(cx: &mut Context, routine: usize, function: &Function) -> Run<V> {
    let defaults = cx.heap.generated(Kind::Tuple, function.parameters.len(), |_| V::UNBOUND)?;
    for (i, parameter) in function.parameters.iter().enumerate() {
        if let Some(default) = &parameter.default {
            defaults.set(i, expression(cx, default)?);
        }
    }
    let closure = cx.heap.record(Kind::Closure, &[V::count(routine), V::NONE, defaults])?;
    if function.cached { call::cached(cx, closure) } else { Ok(closure) }
}
