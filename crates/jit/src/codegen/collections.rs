//! Building tuples, lists and dicts.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{InstBuilder, Value};
use mexlab_lang::{Builtin, Collection, Comprehension, Expr, ExprKind};

use super::access::ItemPlace;
use super::builder::MEMORY;
use super::exprs::{are_plain, literal, literals};
use super::{Generator, Val};
use crate::runtime::{Context, Kind, V, abi, list};

const NEXT: usize = offset_of!(Context, heap.next);
const END: usize = offset_of!(Context, heap.end);
/// A comprehension starts with room for this many items, and gives back what it does not use.
const FIRST_ROOM: i64 = 32;

impl<'a> Generator<'a, '_> {
    pub(super) fn tuple(&mut self, items: &'a [Expr]) -> Val {
        if let Some(constant) = literals(self.literals, items, self.engine.unbounded) {
            return Val::Known(constant);
        }
        if are_plain(items) {
            return Val::Tuple(self.exprs(items));
        }
        let list = self.list(items);
        let (_, record) = self.words(&list);
        self.field(record, list::ITEMS)
    }

    pub(super) fn list(&mut self, items: &'a [Expr]) -> Val {
        if are_plain(items) {
            let items = self.exprs(items);
            return self.call(abi::new_list, 0, &items);
        }
        if let Some(constant) = literals(self.literals, items, self.engine.unbounded) {
            return self.call_builtin(Builtin::List, &[Val::Known(constant)], 0);
        }
        let list = self.call(abi::new_list, 0, &[]);
        for item in items {
            if let ExprKind::Starred(iterable) = &item.kind {
                let iterable = self.consumed(iterable);
                self.at(item.span, |this| this.call(abi::extend, 0, &[list.clone(), iterable]));
            } else if !self.is_too_large() {
                let item = self.expr(item);
                self.append(&list, item);
            }
        }
        list
    }

    /// An iterable that is about to be read to its end, so that a generator expression may as well be a tuple.
    pub(super) fn consumed(&mut self, iterable: &'a Expr) -> Val {
        match &iterable.kind {
            ExprKind::Comprehension(it) if it.kind == Collection::Generator => self.gathered(it),
            _ => self.expr(iterable),
        }
    }

    pub(super) fn dict(&mut self, entries: &'a [(Option<Expr>, Expr)]) -> Val {
        let dict = self.call(abi::new_dict, 0, &[]);
        let mut pair = |(key, value): &(Option<Expr>, Expr)| {
            let pair = [key.as_ref()?, value].map(|part| literal(self.literals, part, self.engine.unbounded));
            self.literals.tuple(&[pair[0]?, pair[1]?]).ok()
        };
        let pairs: Option<Vec<V>> = entries.iter().map(&mut pair).collect();
        if let Some(constant) = pairs.and_then(|pairs| self.literals.tuple(&pairs).ok()) {
            self.call(abi::update_dict, 0, &[dict.clone(), Val::Known(constant)]);
            return dict;
        }
        for (key, value) in entries {
            match (key.as_ref().map(|key| self.expr(key)), self.expr(value)) {
                _ if self.is_too_large() => break,
                (Some(index), value) => {
                    self.store_item(ItemPlace::Element { container: dict.clone(), index }, Some(value))
                }
                (None, other) => drop(self.call(abi::update_dict, 0, &[dict.clone(), other])),
            }
        }
        dict
    }

    /// The elements of a comprehension, as a tuple that nothing else points at. Its ends stay in registers.
    pub(super) fn gathered(&mut self, comprehension: &'a Comprehension) -> Val {
        let (live, first) = (self.live.len(), self.first_room());
        let last = self.b.ins().iadd_imm_s(first, 16 * FIRST_ROOM);
        let [start, next, end] = [first, first, last].map(|address| self.counter(address));
        self.comprehend(comprehension, None, true, &mut |this, element| {
            let element = this.item(element);
            let words = this.words(&element);
            let [from, place, limit] = [start, next, end].map(|slot| this.b.use_var(slot.bits));
            let (room, ready) = (this.b.ins().icmp(IntCC::NotEqual, place, limit), this.next_block());
            this.unless(room, |this| {
                let (full, size) = (this.tuple_between(from, place), this.b.ins().isub(place, from));
                let moved = this.call(abi::double_room, 0, &[full]);
                let (_, from) = this.words(&moved);
                let place = this.b.ins().iadd(from, size);
                let limit = this.b.ins().iadd(place, size);
                [(start, from), (next, place), (end, limit)]
                    .into_iter()
                    .for_each(|(slot, to)| this.b.def_var(slot.bits, to));
                this.b.ins().jump(ready, &[]);
            });
            this.join(ready);
            let width = this.number(16);
            let place = this.bump(next, width);
            this.store_value(place, 0, words);
        });
        self.live.truncate(live);
        let [start, next, end] = [start, next, end].map(|slot| self.b.use_var(slot.bits));
        let top = self.load(self.context, NEXT);
        let on_top = self.b.ins().icmp(IntCC::Equal, top, end);
        let top = self.b.ins().select(on_top, next, top);
        self.b.ins().store(MEMORY, top, self.context, NEXT as i32);
        self.tuple_between(start, next)
    }

    fn first_room(&mut self) -> Value {
        let quick = |this: &mut Self, escape| {
            let (next, end) = (this.load(this.context, NEXT), this.load(this.context, END));
            let after = this.b.ins().iadd_imm_s(next, 16 * FIRST_ROOM);
            let fits = this.b.ins().icmp(IntCC::UnsignedLessThanOrEqual, after, end);
            this.require(fits, escape);
            this.b.ins().store(MEMORY, after, this.context, NEXT as i32);
            Val::Int(next)
        };
        let room = self.either(quick, |this| this.call(abi::room, FIRST_ROOM, &[]).assume(super::Type::Int));
        self.words(&room).1
    }

    fn tuple_between(&mut self, start: Value, end: Value) -> Val {
        // The length is the bytes over 16, and stands 8 bits up in the tag.
        let bytes = self.b.ins().isub(end, start);
        let length = self.b.ins().ishl_imm_u(bytes, 4);
        Val::Any(self.b.ins().bor_imm_s(length, Kind::Tuple as i64), start)
    }

    pub(super) fn list_of(&mut self, comprehension: &'a Comprehension) -> Val {
        let items = self.gathered(comprehension);
        self.call(abi::list_owning, 0, &[items])
    }
}
