//! Iteration. Ranges, `enumerate`, `zip` and generator expressions become plain loops.

use cranelift_codegen::ir::{Block, InstBuilder, Value};
use mexlab_lang::{
    BinaryOp, Builtin, Clause, Collection, CompareOp, Comprehension, Expr, ExprKind, Node, Stmt, Target,
};

use super::cursors::{Cursor, before};
use super::variables::{Home, Slot, Type};
use super::{Generator, Val};
use crate::routines;
use crate::runtime::fault::Repeat;
use crate::runtime::{Kind, V};

/// What one turn of a loop is given. An expression is left to the body, which may not need to build it.
pub enum Item<'a> {
    Expr(&'a Expr),
    Value(Val),
}

/// Generates the body of a loop. It is called once.
pub type Body<'b, 'a, 'f> = dyn FnMut(&mut Generator<'a, 'f>, Item<'a>) + 'b;

/// What a `for` in the source does with each item.
#[derive(Clone, Copy)]
pub struct Turn<'a> {
    pub target: &'a Target,
    /// It does nothing more unless this passes.
    pub test: Option<&'a Expr>,
    /// Empty in a comprehension.
    pub body: &'a [Stmt],
}

/// A short test of bits or for equality: likely to fail often, and harmless to evaluate twice.
fn is_cheap(test: &Expr) -> bool {
    let mut cost = 0;
    Node::Expr(test).walk(&mut |node| {
        cost += match node {
            Node::Expr(Expr { kind, .. }) => match kind {
                ExprKind::Int(_) | ExprKind::Variable(_) | ExprKind::Unary(..) | ExprKind::And(_) | ExprKind::Or(_) => {
                    1
                }
                ExprKind::Binary(op, ..) if !matches!(op, BinaryOp::FloorDiv | BinaryOp::Mod | BinaryOp::Pow) => 1,
                ExprKind::Compare { rest, .. } if rest.iter().all(|(op, _)| *op == CompareOp::Equal) => 1,
                _ => 100,
            },
            _ => 100,
        }
    });
    cost <= 12
}

/// A call of a built-in with plain arguments only.
pub fn builtin_call(expr: &Expr) -> Option<(Builtin, &[Expr])> {
    let ExprKind::Call { callee, arguments } = &expr.kind else { return None };
    let ExprKind::Builtin(builtin) = callee.kind else { return None };
    (arguments.keywords.is_empty() && super::exprs::are_plain(&arguments.positional))
        .then_some((builtin, &arguments.positional))
}

/// The type of every item, if `value` is a constant sequence.
pub fn item_type(value: &Val) -> Type {
    let all_ints = match value {
        Val::Tuple(items) => items.iter().all(|item| item.ty() == Type::Int),
        _ => value
            .known()
            .as_ref()
            .and_then(V::sequence)
            .is_some_and(|items| items.iter().all(|item| item.is(Kind::Int))),
    };
    if all_ints { Type::Int } else { Type::Any }
}

impl<'a, 'f> Generator<'a, 'f> {
    pub(super) fn item(&mut self, item: Item<'a>) -> Val {
        match item {
            Item::Expr(expr) => self.expr(expr),
            Item::Value(value) => value,
        }
    }

    pub(super) fn tick(&mut self) {
        let one = self.number(1);
        self.spend(one);
    }

    /// Generates a loop at the current place.
    pub(super) fn repeating(&mut self, is_while: bool, generate: impl FnOnce(&mut Self)) {
        let outer = self.place.repeat;
        if outer.is_none_or(|outer| is_while && !outer.is_while) {
            self.place.repeat = Some(Repeat { span: self.place.span, is_while });
        }
        generate(self);
        self.place.repeat = outer;
    }

    /// Runs `body` for each item. `whole` promises that it neither leaves the loop early nor suspends.
    pub(super) fn for_each(&mut self, iterable: &'a Expr, whole: bool, body: &mut Body<'_, 'a, 'f>) {
        self.loop_over(iterable, None, whole, body);
    }

    /// Like `for_each`, for a `for` in the source, whose `turn` is what `body` generates.
    pub(super) fn for_each_where(
        &mut self,
        iterable: &'a Expr,
        turn: Turn<'a>,
        whole: bool,
        body: &mut Body<'_, 'a, 'f>,
    ) {
        self.loop_over(iterable, Some(turn), whole, body);
    }

    fn loop_over(&mut self, iterable: &'a Expr, turn: Option<Turn<'a>>, whole: bool, body: &mut Body<'_, 'a, 'f>) {
        match &iterable.kind {
            ExprKind::Comprehension(it) if it.kind == Collection::Generator => self.comprehend(it, None, whole, body),
            _ => {
                let live = self.live.len();
                let mut cursor = self.at(iterable.span, |this| match iterable.kind {
                    ExprKind::Set(_) if turn.is_some() => {
                        let set = this.iterable(iterable);
                        this.open_value(set)
                    }
                    _ => this.open(iterable),
                });
                if let (Cursor::Selections { in_place, .. }, Some(turn)) = (&mut cursor, turn) {
                    *in_place = match turn.target {
                        Target::Variable(id) => {
                            self.engine.routines.is_only_read(*id) && matches!(self.homes.get(id), Some(Home::Slot(_)))
                        }
                        other => matches!(other, Target::Unpack { .. }),
                    };
                }
                self.run(cursor, turn, whole, body);
                self.live.truncate(live);
            }
        }
    }

    /// Like `for_each`, where the body cannot tell whether a list comprehension was built first.
    pub(super) fn stream(&mut self, iterable: &'a Expr, whole: bool, body: &mut Body<'_, 'a, 'f>) {
        match &iterable.kind {
            ExprKind::Comprehension(it) if it.kind == Collection::List => self.comprehend(it, None, whole, body),
            _ => self.for_each(iterable, whole, body),
        }
    }

    pub(super) fn for_each_of(&mut self, iterable: Val, whole: bool, body: &mut Body<'_, 'a, 'f>) {
        let live = self.live.len();
        let cursor = self.open_value(iterable);
        self.run(cursor, None, whole, body);
        self.live.truncate(live);
    }

    /// Runs `body` for each element. `first` is the first clause's iterable, if that has been evaluated.
    pub(super) fn comprehend(
        &mut self,
        it: &'a Comprehension,
        first: Option<Val>,
        whole: bool,
        body: &mut Body<'_, 'a, 'f>,
    ) {
        let live = self.live.len();
        routines::targets(it).into_iter().for_each(|variable| self.declare(variable));
        self.clauses(&it.clauses, &it.element, first, whole, body);
        self.live.truncate(live);
    }

    fn clauses(
        &mut self,
        clauses: &'a [Clause],
        element: &'a Expr,
        first: Option<Val>,
        whole: bool,
        body: &mut Body<'_, 'a, 'f>,
    ) {
        let [clause, rest @ ..] = clauses else { return body(self, Item::Expr(element)) };
        let mut turn = |this: &mut Self, item: Item<'a>| {
            let (item, again) = (this.item(item), this.b.create_block());
            this.assign(&clause.target, item);
            clause.conditions.iter().for_each(|condition| this.require_true(condition, again));
            mexlab_lang::with_stack(|| this.clauses(rest, element, None, whole, body));
            this.join(again);
        };
        match first {
            Some(first) => self.for_each_of(first, whole, &mut turn),
            None => {
                let described = Turn { target: &clause.target, test: clause.conditions.first(), body: &[] };
                self.for_each_where(&clause.iterable, described, whole, &mut turn);
            }
        }
    }

    fn run(&mut self, cursor: Cursor, turn: Option<Turn<'a>>, whole: bool, body: &mut Body<'_, 'a, 'f>) {
        let (head, ended) = (self.b.create_block(), self.b.create_block());
        self.repeating(false, |this| {
            // The commonest loop is tested at its foot, and pays for all its turns at once if it can.
            if let Cursor::Counting { next, stop, step } = cursor {
                let (first, beyond) = (this.b.use_var(next.bits), this.b.use_var(stop.bits));
                let any = this.b.ins().icmp(before(step), first, beyond);
                this.require(any, ended);
                let calls = this.calls;
                if whole {
                    let turns =
                        if step > 0 { this.b.ins().isub(beyond, first) } else { this.b.ins().isub(first, beyond) };
                    this.spend(turns);
                    if let Some(Turn { target: Target::Variable(counter), body, .. }) = turn {
                        let last = this.b.ins().iadd_imm_s(beyond, -step);
                        this.find_strides(*counter, body, [first, last]);
                        if this.add_residues(*counter, body, [first, beyond], step) {
                            this.strides.clear();
                            this.b.ins().jump(ended, &[]);
                            return;
                        }
                    }
                }
                let looked_ahead = this.calls > calls || !this.strides.is_empty();
                this.b.ins().jump(head, &[]);
                this.b.switch_to_block(head);
                match turn {
                    _ if !whole => this.tick(),
                    Some(Turn { target: target @ Target::Variable(_), test: Some(test), .. })
                        if is_cheap(test) && step > 0 && !this.engine.unbounded =>
                    {
                        this.skip_failures(target, test, next, stop, ended);
                    }
                    _ => {}
                }
                let item = this.get(next);
                body(this, Item::Value(item));
                this.strides.clear();
                if looked_ahead && this.calls > calls {
                    this.facts.changed |= this.facts.calling_loops.insert(this.place.span);
                }
                let more = this.count_on(next, stop, step);
                this.b.ins().brif(more, head, &[], ended, &[]);
            } else {
                this.b.ins().jump(head, &[]);
                this.b.switch_to_block(head);
                let item = this.advance(&cursor, ended);
                this.tick();
                body(this, Item::Value(item));
                this.b.ins().jump(head, &[]);
            }
        });
        self.b.seal_block(head);
        self.enter(ended);
    }

    /// Steps on, and says whether there is another turn.
    fn count_on(&mut self, next: Slot, stop: Slot, step: i64) -> Value {
        let by = self.number(step);
        self.bump(next, by);
        let (now, beyond) = (self.b.use_var(next.bits), self.b.use_var(stop.bits));
        self.b.ins().icmp(before(step), now, beyond)
    }

    /// Counts up to the next item that passes the test, in a small unrolled loop that keeps its registers.
    fn skip_failures(&mut self, target: &'a Target, test: &'a Expr, next: Slot, stop: Slot, ended: Block) {
        let (scan, found) = (self.b.create_block(), self.b.create_block());
        self.b.ins().jump(scan, &[]);
        self.b.switch_to_block(scan);
        let mut exits = Vec::new();
        for _ in 0..4 {
            let (item, passed, over) = (self.get(next), self.cold_block(), self.cold_block());
            self.assign(target, item);
            self.require_truth(test, false, passed);
            let more = self.count_on(next, stop, 1);
            self.require(more, over);
            exits.extend([(passed, found), (over, ended)]);
        }
        self.b.ins().jump(scan, &[]);
        self.b.seal_block(scan);
        // Cold, so that the moves on these edges are laid out of the loop's way.
        for (exit, target) in exits {
            self.enter(exit);
            self.b.ins().jump(target, &[]);
        }
        self.enter(found);
    }
}
