//! The inner loop of a dynamic programme reads and writes items such as `ways[s - part]` and `best[i - 1][j]`, whose
//! indices move with its counter. If the loop calls nothing, no list can change its length meanwhile. So the bounds
//! are checked once, for the first and the last turn, and each item is then found from the counter alone.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{Block, InstBuilder, TrapCode, Value};
use mexlab_lang::{BinaryOp, Builtin, Expr, ExprKind, Node, Stmt, StmtKind, Target, VariableId};

use super::{Generator, Val};
use crate::routines;
use crate::runtime::{Kind, list};

/// More items than this would not leave the loop enough registers.
const MOST_ITEMS: usize = 6;

/// The item that `expr` names would be at `base` if the counter were 0, and moves by one value with it.
pub struct Stride<'a> {
    expr: &'a Expr,
    base: Value,
    counter: VariableId,
}

struct Loop<'a> {
    counter: VariableId,
    assigned: Vec<VariableId>,
    /// The items that the loop assigns, anywhere.
    stored: Vec<&'a Expr>,
}

impl<'a> Loop<'a> {
    /// `None` if the body has something that might change a list's length, or hide an assignment.
    fn read(counter: VariableId, body: &'a [Stmt]) -> Option<Loop<'a>> {
        let (mut plain, mut stored) = (true, Vec::new());
        let mut visit = |node| match node {
            Node::Target(Target::Item(item)) => stored.push(&**item),
            Node::Expr(Expr { kind: ExprKind::Call { callee, .. }, .. }) => {
                use Builtin::*;
                plain &= matches!(callee.kind, ExprKind::Builtin(Abs | Bool | Divmod | Int | Len | Max | Min));
            }
            Node::Expr(Expr { kind: ExprKind::Method { .. } | ExprKind::Comprehension(_), .. })
            | Node::Stmt(Stmt { kind: StmtKind::For { .. } | StmtKind::While { .. } | StmtKind::Delete(_), .. }) => {
                plain = false
            }
            _ => {}
        };
        body.iter().for_each(|stmt| Node::Stmt(stmt).walk(&mut visit));
        let assigned: Vec<VariableId> = body.iter().flat_map(|stmt| routines::assigned(Node::Stmt(stmt))).collect();
        (plain && !assigned.contains(&counter)).then_some(Loop { counter, assigned, stored })
    }

    fn is_invariant(&self, expr: &Expr) -> bool {
        match &expr.kind {
            ExprKind::Int(_) => true,
            ExprKind::Variable(id) => *id != self.counter && !self.assigned.contains(id),
            ExprKind::Binary(_, a, b) => self.is_invariant(a) && self.is_invariant(b),
            _ => false,
        }
    }

    /// Whether `index` is the counter plus something invariant.
    fn moves_with_counter(&self, index: &Expr) -> bool {
        match &index.kind {
            ExprKind::Variable(id) => *id == self.counter,
            ExprKind::Binary(BinaryOp::Add | BinaryOp::Sub, a, b) if self.is_invariant(b) => self.moves_with_counter(a),
            ExprKind::Binary(BinaryOp::Add, a, b) => self.is_invariant(a) && self.moves_with_counter(b),
            _ => false,
        }
    }

    /// A variable, or a row of one.
    fn is_container(&self, expr: &Expr) -> bool {
        let is_variable = |expr: &Expr| matches!(expr.kind, ExprKind::Variable(_)) && self.is_invariant(expr);
        is_variable(expr)
            || matches!(&expr.kind, ExprKind::Index { value, index } if is_variable(value) && self.is_invariant(index))
    }

    /// Adds the suitable items that `node` surely reaches.
    fn find(&self, node: Node<'a>, found: &mut Vec<&'a Expr>) {
        let children = node.children();
        let sure = match node {
            Node::Expr(expr) => match &expr.kind {
                ExprKind::Index { value, index } if self.is_container(value) && self.moves_with_counter(index) => {
                    return found.push(expr);
                }
                ExprKind::And(_) | ExprKind::Or(_) | ExprKind::If { .. } => 1,
                ExprKind::Compare { .. } => 2,
                _ => children.len(),
            },
            Node::Stmt(Stmt { kind: StmtKind::If { .. } | StmtKind::Assert { .. }, .. }) => 1,
            _ => children.len(),
        };
        children.into_iter().take(sure).for_each(|child| mexlab_lang::with_stack(|| self.find(child, found)));
    }

    fn items(&self, body: &'a [Stmt]) -> Vec<&'a Expr> {
        let mut found = Vec::new();
        for stmt in body {
            self.find(Node::Stmt(stmt), &mut found);
            let mut skips = false;
            Node::Stmt(stmt)
                .walk(&mut |node| skips |= matches!(node, Node::Stmt(Stmt { kind: StmtKind::Continue, .. })));
            if skips {
                break;
            }
        }
        found.truncate(MOST_ITEMS);
        // A row is invariant only if no store can replace it, and only those found here are checked for that.
        if !self.stored.iter().all(|&item| has(&found, item)) {
            found.retain(|item| matches!(parts(item).0.kind, ExprKind::Variable(_)));
        }
        found
    }
}

fn has(exprs: &[&Expr], wanted: &Expr) -> bool {
    exprs.iter().any(|&expr| std::ptr::eq(expr, wanted))
}

fn parts(item: &Expr) -> (&Expr, &Expr) {
    let ExprKind::Index { value, index } = &item.kind else { unreachable!("only indices are found") };
    (value, index)
}

impl<'a> Generator<'a, '_> {
    /// Ahead of a loop that runs `body` for every `counter` between the two `ends`, finds where its items are.
    pub(super) fn find_strides(&mut self, counter: VariableId, body: &'a [Stmt], ends: [Value; 2]) {
        let wanted = !self.facts.calling_loops.contains(&self.place.span) && !self.program.variable(counter).global;
        let Some(it) = Loop::read(counter, body).filter(|_| wanted) else { return };
        let items = it.items(body);
        if items.is_empty() {
            return;
        }
        let strides = self.guess(|this, escape| {
            this.assign_variable(counter, &Val::Int(ends[0]));
            let containers: Vec<Val> = items.iter().map(|&item| this.expr(parts(item).0)).collect();
            let is_stored = |i: &usize| has(&it.stored, items[*i]);
            for item in &items {
                if let ExprKind::Index { value, .. } = &parts(item).0.kind {
                    let rows = this.expr(value);
                    for i in (0..items.len()).filter(is_stored) {
                        let (rows, stored) = (this.words(&rows).1, this.words(&containers[i]).1);
                        let differ = this.b.ins().icmp(IntCC::NotEqual, rows, stored);
                        this.require(differ, escape);
                    }
                }
            }
            let stride = |i: usize| {
                let base = this.stride(&containers[i], parts(items[i]).1, is_stored(&i), (counter, ends), escape)?;
                Some(Stride { expr: items[i], base, counter })
            };
            (0..items.len()).map(stride).collect::<Option<Vec<_>>>()
        });
        self.strides = strides.flatten().unwrap_or_default();
    }

    fn stride(
        &mut self,
        container: &Val,
        index: &'a Expr,
        is_stored: bool,
        (counter, ends): (VariableId, [Value; 2]),
        escape: Block,
    ) -> Option<Value> {
        container.kind().filter(|&kind| kind == Kind::List || kind == Kind::Tuple && !is_stored)?;
        if is_stored {
            let capacity = self.capacity(container);
            let writable = self.compare_with(IntCC::NotEqual, capacity, list::FROZEN);
            self.require(writable, escape);
        }
        let storage = self.storage(container, escape);
        let (length, array, mut first) = (self.length_of(&storage), self.words(&storage).1, None);
        for end in ends {
            self.assign_variable(counter, &Val::Int(end));
            let Val::Int(offset) = self.expr(index) else { return None };
            let inside = self.b.ins().icmp(IntCC::UnsignedLessThan, offset, length);
            self.require(inside, escape);
            first = first.or(Some(offset));
        }
        let offset = self.b.ins().isub(first?, ends[0]);
        let (base, zero) = (self.address_of(array, offset), self.number(0));
        // Cranelift would work a plain sum out again on each turn. This one stays here.
        Some(self.b.ins().uadd_overflow_trap(base, zero, TrapCode::INTEGER_OVERFLOW))
    }

    pub(super) fn has_stride(&self, item: &Expr) -> bool {
        self.strides.iter().any(|stride| std::ptr::eq(stride.expr, item))
    }

    /// The address of `item`, if it was found ahead of the loop.
    pub(super) fn strided(&mut self, item: &Expr) -> Option<Value> {
        let &Stride { base, counter, .. } = self.strides.iter().find(|stride| std::ptr::eq(stride.expr, item))?;
        let counter = self.read(counter);
        let (_, counter) = self.words(&counter);
        Some(self.address_of(base, counter))
    }
}
