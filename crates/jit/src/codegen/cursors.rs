//! Cursors: where a loop is among its items.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{Block, InstBuilder, Value};
use mexlab_lang::{BinaryOp, Builtin, Expr, ExprKind};

use super::access::SEQUENCES;
use super::loops::{builtin_call, item_type};
use super::variables::{Key, Slot, Type};
use super::{Generator, Val};
use crate::runtime::range::ZERO_STEP;
use crate::runtime::{Kind, abi, combinatorics};

/// An iteration under way. It keeps everything in slots, so that it outlasts a `yield`.
pub enum Cursor {
    /// Counts up or down by one.
    Counting {
        next: Slot,
        stop: Slot,
        step: i64,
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
    /// One of those three sequences, of a known kind.
    Sequence {
        source: Slot,
        index: Slot,
        ty: Type,
    },
    /// An iterator of `combinatorics`, which may put each tuple in the place of the last.
    Selections {
        source: Slot,
        builtin: Builtin,
        in_place: bool,
    },
    Enumerate {
        count: Slot,
        inner: Box<Cursor>,
    },
    Zip(Vec<Cursor>),
}

/// How a counter that moves by `step` compares with its bound while there are turns left.
pub fn before(step: i64) -> IntCC {
    if step > 0 { IntCC::SignedLessThan } else { IntCC::SignedGreaterThan }
}

impl<'a> Generator<'a, '_> {
    pub(super) fn open(&mut self, iterable: &'a Expr) -> Cursor {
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
        if let ExprKind::Call { callee, .. } = &iterable.kind
            && let ExprKind::Builtin(builtin) = callee.kind
            && combinatorics::makes_selections(builtin)
        {
            return Cursor::Selections { source: self.slot(Key::Always(Type::Any), &value), builtin, in_place: false };
        }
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
        match (bounds[2].constant(), reversed) {
            (Some(step @ (1 | -1)), false) => {
                return Cursor::Counting { next: self.counter(start), stop: self.counter(stop), step };
            }
            (Some(1), true) if bounds[0].constant() >= Some(0) => {
                let stop = self.b.ins().smax(stop, start);
                let [next, stop] = [stop, start].map(|end| self.b.ins().iadd_imm_s(end, -1));
                return Cursor::Counting { next: self.counter(next), stop: self.counter(stop), step: -1 };
            }
            _ => {}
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

    pub(super) fn open_value(&mut self, value: Val) -> Cursor {
        if let Some(range) = value.known().filter(|known| known.is(Kind::Range)) {
            return self.range_cursor(&range.values().iter().copied().map(Val::Known).collect::<Vec<_>>(), false);
        }
        let (ty, value) = (item_type(&value), self.allocated(value));
        if value.kind().is_some_and(|kind| SEQUENCES.contains(&kind)) {
            let zero = self.number(0);
            return Cursor::Sequence {
                source: self.slot(Key::Always(value.ty()), &value),
                index: self.counter(zero),
                ty,
            };
        }
        let (tag, _) = self.words(&value);
        let direct = self.kind_between(tag, Kind::Str, Kind::List);
        let source =
            self.choose(direct, |_| value.clone(), |this| this.call(abi::loop_source, 0, std::slice::from_ref(&value)));
        let (tag, _) = self.words(&source);
        let (zero, is_tuple, length) =
            (self.number(0), self.has_kind(tag, Kind::Tuple), self.b.ins().ushr_imm_u(tag, 8));
        let length = self.b.ins().select(is_tuple, length, zero);
        let source = self.slot(Key::Always(Type::Any), &source);
        Cursor::Dynamic { source, index: self.counter(zero), tuple_length: self.counter(length), ty }
    }

    /// The next item. Without one, goes to `ended`.
    pub(super) fn advance(&mut self, cursor: &Cursor, ended: Block) -> Val {
        let one = self.number(1);
        match cursor {
            Cursor::Counting { next, stop, step } => {
                let by = self.number(*step);
                let (item, stop) = (self.bump(*next, by), self.b.use_var(stop.bits));
                let more = self.b.ins().icmp(before(*step), item, stop);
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
                let item = self.choose(in_tuple, of_tuple, of_other).assume(*ty);
                self.observed_item(item)
            }
            Cursor::Sequence { source, index, ty } => {
                let (source, index) = (self.get(*source), self.bump(*index, one));
                let storage = self.storage(&source, ended);
                let item = self.next_in(&storage, index, ended).assume(*ty);
                self.observed_item(item)
            }
            Cursor::Selections { source, builtin, in_place } => {
                let values = vec![self.get(*source); 1 + usize::from(*in_place)];
                let entry = match builtin {
                    Builtin::Permutations if *in_place => abi::next_permutation_in_place,
                    Builtin::Permutations => abi::next_permutation,
                    Builtin::Product => abi::next_product,
                    _ => abi::next_selection,
                };
                let item = self.call(entry, *builtin as i64, &values);
                self.unless_done(&item, ended);
                item.assume(Type::Of(Kind::Tuple))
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

    /// One probe serves every cursor, because the tiers choose different ones.
    fn observed_item(&mut self, item: Val) -> Val {
        self.observed(item, self.place.span)
    }

    fn next_in(&mut self, storage: &Val, index: Value, ended: Block) -> Val {
        let length = self.length_of(storage);
        let more = self.b.ins().icmp(IntCC::UnsignedLessThan, index, length);
        self.require(more, ended);
        self.element(storage, index)
    }

    fn unless_done(&mut self, item: &Val, ended: Block) {
        let (tag, _) = self.words(item);
        let more = self.compare_with(IntCC::NotEqual, tag, Kind::Done as i64);
        self.require(more, ended);
    }

    fn next_of(&mut self, source: &Val, index: Value, ended: Block) -> Val {
        let (mut merge, iterator) = (self.merge(), self.b.create_block());
        let storage = self.storage(source, iterator);
        let item = self.next_in(&storage, index, ended);
        self.bring(&mut merge, &item);

        self.enter(iterator);
        let item = self.call(abi::next, 0, std::slice::from_ref(source));
        self.unless_done(&item, ended);
        self.bring(&mut merge, &item);
        self.merged(merge)
    }
}
