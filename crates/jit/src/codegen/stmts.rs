//! Statements.

use cranelift_codegen::ir::InstBuilder;
use mexlab_lang::{Expr, Node, Span, Stmt, StmtKind, Target};

use super::loops::{Item, Turn};
use super::{Generator, Val};
use crate::runtime::abi;

impl<'a> Generator<'a, '_> {
    /// Runs `generate` with `span` as the place of its faults.
    pub(super) fn at<T>(&mut self, span: Span, generate: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.place.span, span);
        let result = mexlab_lang::with_stack(|| generate(self));
        self.place.span = outer;
        result
    }

    pub(super) fn block(&mut self, block: &'a [Stmt]) {
        for stmt in block {
            if !self.assigned.unreachable && !self.is_too_large() {
                self.at(stmt.span, |this| this.stmt(stmt));
            }
        }
    }

    fn stmt(&mut self, stmt: &'a Stmt) {
        match &stmt.kind {
            StmtKind::Expr(value) => drop(self.expr(value)),
            StmtKind::Assign { targets, value } if let [Target::Variable(variable)] = targets[..] => {
                self.assign_afresh(variable, value)
            }
            StmtKind::Assign { targets, value } => {
                let value = self.expr(value);
                targets.iter().for_each(|target| self.assign(target, value.clone()));
            }
            StmtKind::Update { target: Target::Item(item), op, value } => {
                let place = self.item_place(item);
                let old = self.at(item.span, |this| this.load_item(&place));
                let (old, change) = (self.observed(old, item.span), self.expr(value));
                let new = self.binary(*op, old, change, abi::update);
                self.store_item(place, Some(new));
            }
            StmtKind::Update { target, op, value } => {
                let old = if let Target::Variable(variable) = target { self.read(*variable) } else { Val::NONE };
                let (old, change) = (self.observed(old, stmt.span), self.expr(value));
                let new = self.binary(*op, old, change, abi::update);
                self.assign(target, new);
            }
            StmtKind::Delete(target) => self.delete(target),
            StmtKind::If { test, then, otherwise } => {
                let before = self.assigned.clone();
                let mut after_then = before.clone();
                let then = |this: &mut Self| {
                    this.block(then);
                    after_then = std::mem::replace(&mut this.assigned, before);
                };
                self.fork(test, then, |this| this.block(otherwise));
                self.assigned.meet(after_then);
            }
            StmtKind::While { test, body, otherwise } => self.while_loop(test, body, otherwise),
            StmtKind::For { target, iterable, body, otherwise } => self.for_loop(target, iterable, body, otherwise),
            StmtKind::Break | StmtKind::Continue => {
                if let Some(&(again, out)) = self.loops.last() {
                    self.leave(if matches!(stmt.kind, StmtKind::Break) { out } else { again });
                    self.assigned.unreachable = true;
                }
            }
            StmtKind::Return(value) => {
                self.return_value(value);
                self.unreachable();
                self.assigned.unreachable = true;
            }
            StmtKind::Yield(value) => self.yield_item(Item::Expr(value)),
            StmtKind::YieldFrom(items) => self.yield_all(items),
            StmtKind::Assert { test, message } => {
                let refuse = |this: &mut Self| {
                    let message: Vec<Val> = message.iter().map(|message| this.expr(message)).collect();
                    this.raise_from(abi::assertion, 0, &message);
                    this.unreachable();
                };
                self.fork(test, |_| {}, refuse);
            }
        }
    }

    fn while_loop(&mut self, test: &'a Expr, body: &'a [Stmt], otherwise: &'a [Stmt]) {
        let before = self.assigned.clone();
        let [head, ended, out] = [(); 3].map(|()| self.b.create_block());
        self.repeating(true, |this| {
            this.b.ins().jump(head, &[]);
            this.b.switch_to_block(head);
            this.tick();
            this.require_true(test, ended);
            this.loops.push((head, out));
            this.block(body);
            this.loops.pop();
            this.b.ins().jump(head, &[]);
            this.b.seal_block(head);
        });
        self.enter(ended);
        self.assigned = before.clone();
        self.block(otherwise);
        self.join(out);
        self.assigned = before;
    }

    fn for_loop(&mut self, target: &'a Target, iterable: &'a Expr, body: &'a [Stmt], otherwise: &'a [Stmt]) {
        let (before, out, mut whole) = (self.assigned.clone(), self.b.create_block(), true);
        for stmt in body {
            Node::Stmt(stmt).walk(&mut |node| match node {
                Node::Stmt(Stmt { kind: StmtKind::Break | StmtKind::Return(_), .. }) => whole = false,
                Node::Stmt(Stmt { kind: StmtKind::Yield(_) | StmtKind::YieldFrom(_), .. }) => {
                    whole &= !self.sink.suspends()
                }
                _ => {}
            });
        }
        let test = match body {
            [Stmt { kind: StmtKind::If { test, otherwise, .. }, .. }] if otherwise.is_empty() => Some(test),
            _ => None,
        };
        self.for_each_where(iterable, Turn { target, test, body }, whole, &mut |this, item| {
            let (item, again) = (this.item(item), this.b.create_block());
            this.assign(target, item);
            this.loops.push((again, out));
            this.block(body);
            this.loops.pop();
            this.join(again);
        });
        self.assigned = before.clone();
        self.block(otherwise);
        self.join(out);
        self.assigned = before;
    }
}
