//! Iteration. Ranges, `enumerate`, `zip` and generator expressions become plain loops.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{Block, InstBuilder, Value};
use mexlab_lang::{BinaryOp, Builtin, Clause, Collection, CompareOp, Comprehension, Expr, ExprKind, Node, Target};

use super::builder::MEMORY;
use super::variables::{Key, Slot, Type};
use super::{Generator, Sink, Val};
use crate::routines;
use crate::runtime::fault::Repeat;
use crate::runtime::range::ZERO_STEP;
use crate::runtime::{Context, Kind, V, abi};

/// What one turn of a loop is given. An expression is left to the body, which may not need to build it.
pub enum Item<'a> {
    Expr(&'a Expr),
    Value(Val),
}

/// Generates the body of a loop. It is called once.
pub type Body<'b, 'a, 'f> = dyn FnMut(&mut Generator<'a, 'f>, Item<'a>) + 'b;

/// A loop's target, and the test that decides whether a turn does anything.
pub type Filter<'a> = (&'a Target, &'a Expr);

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

/// An iteration under way. It keeps everything in slots, so that it outlasts a `yield`.
enum Cursor {
    /// Counts up by one.
    Upward {
        next: Slot,
        stop: Slot,
    },
    Stepped {
        next: Slot,
        step: Slot,
        left: Slot,
    },
    /// A tuple, a list or an ASCII string with an index into it, or else an iterator. The length is 0 for
    /// all but a tuple, so that one test serves the commonest case.
    Dynamic {
        source: Slot,
        index: Slot,
        tuple_length: Slot,
        ty: Type,
    },
    Enumerate {
        count: Slot,
        inner: Box<Cursor>,
    },
    Zip(Vec<Cursor>),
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
        _ => value.known().and_then(V::sequence).is_some_and(|items| items.iter().all(|item| item.is(Kind::Int))),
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

    /// Lets the heap be collected here, so that `positions` can pass over any number of candidates.
    pub(super) fn pause(&mut self) {
        if matches!(self.sink, Sink::Rows) && self.pending == 0 {
            let crowded = self.b.ins().uload8(I64, MEMORY, self.context, offset_of!(Context, heap.crowded) as i32);
            let (roomy, next) = (self.compare_with(IntCC::Equal, crowded, 0), self.b.create_block());
            self.unless(roomy, |this| {
                this.suspend(Val::Known(V::bare(Kind::Pause)));
                this.b.ins().jump(next, &[]);
            });
            self.join(next);
        }
    }

    /// Runs `body` for each item. `whole` promises that it neither leaves the loop early nor suspends.
    pub(super) fn for_each(&mut self, iterable: &'a Expr, whole: bool, body: &mut Body<'_, 'a, 'f>) {
        self.loop_over(iterable, false, None, whole, body);
    }

    /// Like `for_each`, for a `for` in the source. With a filter, `body` assigns the item to the filter's target and
    /// does nothing more if its test fails.
    pub(super) fn for_each_where(
        &mut self,
        iterable: &'a Expr,
        filter: Option<Filter<'a>>,
        whole: bool,
        body: &mut Body<'_, 'a, 'f>,
    ) {
        self.loop_over(iterable, true, filter, whole, body);
    }

    fn loop_over(
        &mut self,
        iterable: &'a Expr,
        in_source: bool,
        filter: Option<Filter<'a>>,
        whole: bool,
        body: &mut Body<'_, 'a, 'f>,
    ) {
        match &iterable.kind {
            ExprKind::Comprehension(it) if it.kind == Collection::Generator => self.comprehend(it, None, whole, body),
            _ => {
                let live = self.live.len();
                let cursor = self.at(iterable.span, |this| match iterable.kind {
                    ExprKind::Set(_) if in_source => {
                        let set = this.iterable(iterable);
                        this.open_value(set)
                    }
                    _ => this.open(iterable),
                });
                self.run(cursor, filter, whole, body);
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
            this.pause();
            clause.conditions.iter().for_each(|condition| this.require_true(condition, again));
            mexlab_lang::with_stack(|| this.clauses(rest, element, None, whole, body));
            this.join(again);
        };
        match first {
            Some(first) => self.for_each_of(first, whole, &mut turn),
            None => self.for_each_where(
                &clause.iterable,
                clause.conditions.first().map(|test| (&clause.target, test)),
                whole,
                &mut turn,
            ),
        }
    }

    fn run(&mut self, cursor: Cursor, filter: Option<Filter<'a>>, whole: bool, body: &mut Body<'_, 'a, 'f>) {
        let (head, ended) = (self.b.create_block(), self.b.create_block());
        self.repeating(false, |this| {
            // The commonest loop is tested at its foot, and pays for all its turns at once if it can.
            if let Cursor::Upward { next, stop } = cursor {
                let (first, last) = (this.b.use_var(next.bits), this.b.use_var(stop.bits));
                let any = this.b.ins().icmp(IntCC::SignedLessThan, first, last);
                this.require(any, ended);
                if whole {
                    let turns = this.b.ins().isub(last, first);
                    this.spend(turns);
                }
                this.b.ins().jump(head, &[]);
                this.b.switch_to_block(head);
                match filter.filter(|&(target, test)| matches!(target, Target::Variable(_)) && is_cheap(test)) {
                    _ if !whole => this.tick(),
                    Some(filter) => this.skip_failures(filter, next, stop, ended),
                    None => {}
                }
                let item = this.get(next);
                body(this, Item::Value(item));
                let more = this.count_up(next, stop);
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
    fn count_up(&mut self, next: Slot, stop: Slot) -> Value {
        let one = self.number(1);
        self.bump(next, one);
        let (now, last) = (self.b.use_var(next.bits), self.b.use_var(stop.bits));
        self.b.ins().icmp(IntCC::SignedLessThan, now, last)
    }

    /// Counts up to the next item that passes the filter, in a small unrolled loop that keeps its registers.
    fn skip_failures(&mut self, (target, test): Filter<'a>, next: Slot, stop: Slot, ended: Block) {
        let (scan, found) = (self.b.create_block(), self.b.create_block());
        self.b.ins().jump(scan, &[]);
        self.b.switch_to_block(scan);
        let mut exits = Vec::new();
        for _ in 0..4 {
            let (item, passed, over) = (self.get(next), self.cold_block(), self.cold_block());
            self.assign(target, item);
            self.require_truth(test, false, passed);
            let more = self.count_up(next, stop);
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

    fn open(&mut self, iterable: &'a Expr) -> Cursor {
        match builtin_call(iterable) {
            Some((Builtin::Range, bounds)) => return self.open_range(bounds, false),
            Some((Builtin::Reversed, [inner])) => {
                if let Some((Builtin::Range, bounds)) = builtin_call(inner) {
                    return self.open_range(bounds, true);
                }
            }
            Some((Builtin::Enumerate, [inner, start @ ..])) => {
                let inner = Box::new(self.at(inner.span, |this| this.open(inner)));
                let start = start.first().map_or(Val::int(0), |start| self.expr(start));
                let start = self.small(&start);
                return Cursor::Enumerate { count: self.counter(start), inner };
            }
            Some((Builtin::Zip, sources @ [_, ..])) => {
                return Cursor::Zip(
                    sources.iter().map(|source| self.at(source.span, |this| this.open(source))).collect(),
                );
            }
            _ => {}
        }
        let value = self.expr(iterable);
        self.open_value(value)
    }

    fn open_range(&mut self, bounds: &'a [Expr], reversed: bool) -> Cursor {
        let mut bounds: Vec<Val> = bounds.iter().map(|bound| self.expr(bound)).collect();
        if bounds.len() == 1 {
            bounds.insert(0, Val::int(0));
        }
        bounds.resize(3, Val::int(1));
        self.range_cursor(&bounds, reversed)
    }

    fn range_cursor(&mut self, bounds: &[Val], reversed: bool) -> Cursor {
        let [mut start, stop, mut step] = [0, 1, 2].map(|i| self.small(&bounds[i]));
        if bounds[2].constant() == Some(1) && !reversed {
            return Cursor::Upward { next: self.counter(start), stop: self.counter(stop) };
        }
        self.guard(step, ZERO_STEP);
        let rising = self.compare_with(IntCC::SignedGreaterThan, step, 0);
        let (low, high) = (self.b.ins().select(rising, start, stop), self.b.ins().select(rising, stop, start));
        let (distance, stride) = (self.b.ins().isub(high, low), self.b.ins().iabs(step));
        let distance = self.b.ins().iadd_imm_s(distance, -1);
        let last = self.b.ins().udiv(distance, stride);
        let (any, count) = (self.b.ins().icmp(IntCC::SignedLessThan, low, high), self.b.ins().iadd_imm_s(last, 1));
        let zero = self.number(0);
        let count = self.b.ins().select(any, count, zero);
        if reversed {
            let offset = self.b.ins().imul(last, step);
            (start, step) = (self.b.ins().iadd(start, offset), self.b.ins().ineg(step));
        }
        Cursor::Stepped { next: self.counter(start), step: self.counter(step), left: self.counter(count) }
    }

    fn open_value(&mut self, value: Val) -> Cursor {
        if let Some(range) = value.known().filter(|known| known.is(Kind::Range)) {
            return self.range_cursor(&range.values().iter().copied().map(Val::Known).collect::<Vec<_>>(), false);
        }
        let (ty, value) = (item_type(&value), self.allocated(value));
        let (tag, _) = self.words(&value);
        let direct = self.is_plain_sequence(tag);
        let source =
            self.choose(direct, |_| value.clone(), |this| this.call(abi::iter, 0, std::slice::from_ref(&value)));
        let (zero, is_tuple, length) =
            (self.number(0), self.has_kind(tag, Kind::Tuple), self.b.ins().ushr_imm_u(tag, 8));
        let length = self.b.ins().select(is_tuple, length, zero);
        let source = self.slot(Key::Always(Type::Any), &source);
        Cursor::Dynamic { source, index: self.counter(zero), tuple_length: self.counter(length), ty }
    }

    /// The next item. Without one, goes to `ended`.
    fn advance(&mut self, cursor: &Cursor, ended: Block) -> Val {
        let one = self.number(1);
        match cursor {
            Cursor::Upward { next, stop } => {
                let (item, stop) = (self.bump(*next, one), self.b.use_var(stop.bits));
                let more = self.b.ins().icmp(IntCC::SignedLessThan, item, stop);
                self.require(more, ended);
                Val::Int(item)
            }
            Cursor::Stepped { next, step, left } => {
                let (less, step) = (self.number(-1), self.b.use_var(step.bits));
                let more = self.bump(*left, less);
                self.require(more, ended);
                Val::Int(self.bump(*next, step))
            }
            Cursor::Dynamic { source, index, tuple_length, ty } => {
                let (source, index, length) =
                    (self.get(*source), self.bump(*index, one), self.b.use_var(tuple_length.bits));
                let in_tuple = self.b.ins().icmp(IntCC::UnsignedLessThan, index, length);
                let of_tuple = |this: &mut Self| {
                    let (_, array) = this.words(&source);
                    this.item_at(array, index)
                };
                let of_other = |this: &mut Self| {
                    let not_tuple = this.compare_with(IntCC::Equal, length, 0);
                    this.require(not_tuple, ended);
                    this.next_of(&source, index, ended)
                };
                self.choose(in_tuple, of_tuple, of_other).assume(*ty)
            }
            Cursor::Enumerate { count, inner } => {
                let (item, index) = (self.advance(inner, ended), self.b.use_var(count.bits));
                let after = self.arithmetic(BinaryOp::Add, index, one, Some(1), None);
                self.b.def_var(count.bits, after);
                Val::Tuple(vec![Val::Int(index), item])
            }
            Cursor::Zip(cursors) => Val::Tuple(cursors.iter().map(|cursor| self.advance(cursor, ended)).collect()),
        }
    }

    fn next_of(&mut self, source: &Val, index: Value, ended: Block) -> Val {
        let (mut merge, iterator) = (self.merge(), self.b.create_block());
        let (tag, bits) = self.storage(source, iterator);
        let length = self.b.ins().ushr_imm_u(tag, 8);
        let more = self.b.ins().icmp(IntCC::UnsignedLessThan, index, length);
        self.require(more, ended);
        let item = self.element(tag, bits, index);
        self.bring(&mut merge, &item);

        self.enter(iterator);
        let item = self.call(abi::next, 0, std::slice::from_ref(source));
        let (tag, _) = self.words(&item);
        let more = self.compare_with(IntCC::NotEqual, tag, Kind::Done as i64);
        self.require(more, ended);
        self.bring(&mut merge, &item);
        self.merged(merge)
    }
}
