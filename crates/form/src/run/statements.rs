//! Statements other than loops, and the top level.

use std::rc::Rc;

use mexlab_lang::{BinaryOp, Expr, ExprKind, Method, Node, Stmt, StmtKind, Target, VariableId};

use super::{FUEL, Jump, Kind, Machine, Run, Sym};
use crate::Untranslatable;

/// The variables that running these nodes may bind, apart from those of comprehensions.
pub(super) fn assigned<'a>(nodes: impl IntoIterator<Item = Node<'a>>) -> Vec<VariableId> {
    let (mut open, mut found): (Vec<(Node, bool)>, Vec<VariableId>) =
        (nodes.into_iter().map(|n| (n, false)).collect(), Vec::new());
    while let Some((node, mut in_comprehension)) = open.pop() {
        match node {
            Node::Target(Target::Variable(id)) if !in_comprehension => found.push(*id),
            Node::Expr(expr) => match expr.kind {
                ExprKind::Named(id, _) => found.push(id),
                ExprKind::Comprehension(_) => in_comprehension = true,
                _ => {}
            },
            _ => {}
        }
        open.extend(node.children().into_iter().map(|child| (child, in_comprehension)));
    }
    found.sort_unstable();
    found.dedup();
    found
}

/// Whether running the expression may bind or change something.
fn has_effects(expr: &Expr) -> bool {
    let mut found = false;
    Node::Expr(expr).walk(&mut |node| {
        found |= match node {
            Node::Expr(Expr { kind: ExprKind::Call { callee, .. }, .. }) => {
                !matches!(callee.kind, ExprKind::Builtin(_))
            }
            Node::Expr(Expr { kind: ExprKind::Method { method, .. }, .. }) => {
                !matches!(method, Method::Index | Method::Count)
            }
            Node::Expr(Expr { kind, .. }) => matches!(kind, ExprKind::Named(..)),
            _ => false,
        };
    });
    found
}

/// Whether a statement that was not run could have changed the value.
fn may_change(value: &Sym) -> bool {
    match value {
        Sym::None | Sym::Int(_) | Sym::Bool(_) | Sym::Str(_) | Sym::Builtin(_) | Sym::Lost(_) => false,
        Sym::Seq(seq) => matches!(seq.kind, Kind::List | Kind::Set) || seq.pieces.iter().any(|p| may_change(&p.item)),
        Sym::Function(closure) => closure.frame != 0 || closure.defaults.iter().flatten().any(may_change),
        _ => true,
    }
}

impl Machine<'_> {
    /// A statement that cannot be run here loses what it binds or may change, and only that.
    pub(super) fn top_level(&mut self, fuel_for_each: usize) {
        let mut in_all = 2 * FUEL;
        for statement in &self.program.body {
            let (allowed, frames) = (fuel_for_each.min(in_all).max(100), self.state.frames.len());
            let variables = self.state.frames[0].variables.len();
            self.fuel = allowed;
            let ran = self.statement(statement).and_then(|()| match self.state.faults.first() {
                Some(fault) => self.refuse(fault.reason),
                None => Ok(()),
            });
            in_all = in_all.saturating_sub(allowed - self.fuel);
            if let Err(why) = ran {
                in_all = in_all.saturating_sub(variables);
                self.abandon(statement, why, frames);
            }
            if in_all == 0 {
                let lost = Sym::Lost(Rc::new(self.refusal("the top level takes too many steps to read")));
                let ids = (0..self.program.variables.len()).map(VariableId);
                self.state.frames[0].variables = Rc::new(ids.map(|id| (id, lost.clone())).collect());
                break;
            }
        }
        self.freeze_all();
    }

    fn abandon(&mut self, statement: &Stmt, why: Untranslatable, frames: usize) {
        let state = &mut self.state;
        (state.path, state.frame) = (true.into(), 0);
        state.frames.truncate(frames);
        state.scopes.clear();
        state.jumps.clear();
        state.building.clear();
        state.faults.clear();
        state.stack.clear();
        let (lost, variables) = (Sym::Lost(Rc::new(why)), Rc::make_mut(&mut state.frames[0].variables));
        variables.values_mut().filter(|value| may_change(value)).for_each(|value| *value = lost.clone());
        variables.extend(assigned([Node::Stmt(statement)]).into_iter().map(|id| (id, lost.clone())));
    }

    pub(super) fn block(&mut self, statements: &[Stmt]) -> Run<()> {
        for statement in statements {
            if self.state.path.is_false() {
                break;
            }
            mexlab_lang::with_stack(|| self.statement(statement))?;
        }
        Ok(())
    }

    fn statement(&mut self, statement: &Stmt) -> Run<()> {
        self.span = statement.span;
        self.spend(1)?;
        match &statement.kind {
            StmtKind::Expr(expr) => self.eval(expr).map(drop),
            StmtKind::Assign { targets, value } => {
                let value = self.eval(value)?;
                targets.iter().try_for_each(|target| self.assign(target, value.clone()))
            }
            StmtKind::Update { target, op, value } => {
                let old = match target {
                    // The target is run twice here, and only once by Python.
                    Target::Item(item) if has_effects(item) => return self.beyond(),
                    Target::Variable(id) => self.read(*id)?,
                    Target::Item(item) => self.eval(item)?,
                    Target::Unpack { .. } => return self.beyond(),
                };
                let change = self.eval(value)?;
                match old {
                    Sym::Mutable(list) if *op == BinaryOp::Add && self.kind_of(&old) == Some(Kind::List) => {
                        self.extend_whole(list, &change)
                    }
                    _ if may_change(&old) && old.as_term().is_none() => self.beyond(),
                    _ => self.binary(*op, &old, &change).and_then(|new| self.assign(target, new)),
                }
            }
            StmtKind::Delete(Target::Item(item)) => self.edit(item, None),
            StmtKind::Delete(_) => self.beyond(),
            StmtKind::If { test, then, otherwise } => {
                let test = self.test(test)?;
                let mut arm =
                    |machine: &mut Self, truth| machine.block(if truth { then } else { otherwise }).map(|()| Sym::None);
                self.branch(&test, &mut arm).map(drop)
            }
            StmtKind::For { target, iterable, body, otherwise } => self.for_loop(target, iterable, body, otherwise),
            StmtKind::While { test, body, otherwise } => self.while_loop(test, body, otherwise),
            StmtKind::Break => self.jump(Jump::Break, Sym::None),
            StmtKind::Continue => self.jump(Jump::Continue, Sym::None),
            StmtKind::Return(value) => self.eval(value).and_then(|value| self.jump(Jump::Return, value)),
            StmtKind::Yield(value) | StmtKind::YieldFrom(value) => {
                let value = self.eval(value)?;
                let Some(&(_, _, Some(list))) = self.state.stack.last() else { return self.beyond() };
                if matches!(statement.kind, StmtKind::Yield(_)) {
                    self.append(list, &value)
                } else {
                    self.extend(list, &value)
                }
            }
            StmtKind::Assert { test, .. } => {
                let failed = !&self.test(test)?;
                // Nothing after a `raise` is reached, so a function need not return a value there.
                let raises = failed.is_true();
                self.fault(failed, "a failed assertion");
                if raises {
                    self.state.path = false.into();
                }
                Ok(())
            }
        }
    }

    pub(super) fn jump(&mut self, jump: Jump, value: Sym) -> Run<()> {
        self.state.jumps.push((jump, self.arrival(value)));
        self.state.path = false.into();
        Ok(())
    }

    /// Replaces an item or a slice of a list of any length, or deletes it.
    fn edit(&mut self, target: &Expr, value: Option<&Sym>) -> Run<()> {
        let (ExprKind::Index { value: list, .. } | ExprKind::Slice { value: list, .. }) = &target.kind else {
            return self.beyond();
        };
        let Sym::Mutable(list) = self.eval(list)? else { return self.beyond() };
        match &target.kind {
            ExprKind::Index { index, .. } => self.eval(index).and_then(|index| self.set_item(list, &index, value)),
            ExprKind::Slice { start, stop, step, .. } => {
                self.slice_ends([start, stop, step]).and_then(|ends| self.set_slice(list, &ends, value))
            }
            _ => self.beyond(),
        }
    }

    pub(super) fn assign(&mut self, target: &Target, value: Sym) -> Run<()> {
        match target {
            Target::Variable(id) => self.write(*id, value),
            Target::Unpack { targets, star, .. } => {
                let mut unpack = |machine: &mut Self, value: &Sym| {
                    let seq = machine.items(value)?;
                    let varies = machine.varies(&seq);
                    let mut items =
                        if varies { machine.unpacked(&seq, targets.len(), *star)? } else { machine.fixed(&seq)? };
                    if let Some(star) = star.filter(|_| !varies && items.len() + 1 >= targets.len()) {
                        let rest = items.drain(star..star + items.len() + 1 - targets.len()).collect();
                        let rest = machine.sequence(Kind::List, rest)?;
                        items.insert(star, machine.made(rest));
                    }
                    if items.len() != targets.len() {
                        return machine.beyond();
                    }
                    targets.iter().zip(items).try_for_each(|(target, item)| machine.assign(target, item))?;
                    Ok(Sym::None)
                };
                self.cases(&value, &mut unpack).map(drop)
            }
            Target::Item(item) if self.is_open() => self.edit(item, Some(&value)),
            Target::Item(item) => {
                let ExprKind::Index { value: list, index } = &item.kind else { return self.beyond() };
                let (Sym::Mutable(list), index) = (self.eval(list)?, self.eval(index)?) else { return self.beyond() };
                self.rearrange(list, |machine, items| {
                    let place = machine.place(&index, items.len() as i64)?;
                    for (at, item) in items.iter_mut().enumerate() {
                        *item = machine.sized(Sym::choose(&place.equals(at as i64), value.clone(), item.clone()))?;
                    }
                    Ok(())
                })
            }
        }
    }
}
