//! Building tuples, lists, sets and dicts.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{InstBuilder, Value};
use mexlab_lang::{Collection, Comprehension, Expr, ExprKind};

use super::access::ItemPlace;
use super::builder::{HEAP, MEMORY};
use super::exprs::{are_plain, literals};
use super::{Generator, Val};
use crate::runtime::chunk::{GRANULE, VALUES};
use crate::runtime::{Heap, Kind, abi, list, tag};

const NEXT: usize = HEAP + Heap::NEXT;
const END: usize = HEAP + Heap::END;
const FLAG_BASE: usize = HEAP + Heap::FLAG_BASE;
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

    pub(super) fn set_display(&mut self, items: &'a [Expr]) -> Val {
        if let Some(constants) = literals(self.literals, items, self.engine.unbounded) {
            return self.call(abi::set_of_constants, 0, &[Val::Known(constants)]);
        }
        let set = self.call(abi::new_set, Kind::Set as i64, &[]);
        for item in items {
            let (entry, value): (abi::Entry, Val) = match &item.kind {
                _ if self.is_too_large() => break,
                ExprKind::Starred(iterable) => (abi::update_set, self.consumed(iterable)),
                _ => (abi::add, self.expr(item)),
            };
            self.call(entry, 0, &[set.clone(), value]);
        }
        set
    }

    /// What a loop runs over. CPython loops over a set of constants as a frozenset, whose order may differ.
    pub(super) fn iterable(&mut self, iterable: &'a Expr) -> Val {
        if let ExprKind::Set(items) = &iterable.kind
            && let Some(constants) = literals(self.literals, items, self.engine.unbounded)
        {
            return self.call(abi::constant_set, 0, &[Val::Known(constants)]);
        }
        self.expr(iterable)
    }

    pub(super) fn set_of(&mut self, kind: Kind, comprehension: &'a Comprehension) -> Val {
        let set = self.call(abi::new_set, kind as i64, &[]);
        self.comprehend(comprehension, None, true, &mut |this, element| {
            let element = this.item(element);
            this.call(abi::add, 0, &[set.clone(), element]);
        });
        set
    }

    pub(super) fn dict_of(&mut self, comprehension: &'a Comprehension) -> Val {
        let dict = self.call(abi::new_dict, 0, &[]);
        self.comprehend(comprehension, None, true, &mut |this, pair| {
            let pair = this.item(pair);
            let operands = [vec![dict.clone()], this.unpack(pair, 2, None)].concat();
            this.call(abi::store, 0, &operands);
        });
        dict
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
        let (live, first) = (self.live.len(), self.room(FIRST_ROOM));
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
        // Even an empty object keeps the granule that has its flag.
        let least = self.b.ins().iadd_imm_s(start, GRANULE as i64);
        let used = self.b.ins().umax(next, least);
        let top = self.b.ins().select(on_top, used, top);
        self.b.ins().store(MEMORY, top, self.context, NEXT as i32);
        self.tuple_between(start, next)
    }

    /// The address of room for `count` values, at least one. It takes no steps.
    fn room(&mut self, count: i64) -> Value {
        let quick = |this: &mut Self, escape| {
            let (next, end) = (this.load(this.context, NEXT), this.load(this.context, END));
            let after = this.b.ins().iadd_imm_s(next, 16 * count);
            let fits = this.b.ins().icmp(IntCC::UnsignedLessThanOrEqual, after, end);
            this.require(fits, escape);
            this.b.ins().store(MEMORY, after, this.context, NEXT as i32);
            let (base, granule) = (this.load(this.context, FLAG_BASE), this.b.ins().ushr_imm_u(next, 4));
            let (address, flag) = (this.b.ins().iadd(base, granule), this.number(VALUES.into()));
            this.b.ins().istore8(MEMORY, flag, address, 0);
            Val::Int(next)
        };
        let room = self.either_way(quick, |this| this.call(abi::room, count, &[]).assume(super::Type::Int));
        self.words(&room).1
    }

    /// A tuple or a record. It takes no steps, and is made in place where that is worth the longer code.
    pub(super) fn new_record(&mut self, kind: Kind, fields: &[Val]) -> Val {
        let tag = self.number(tag(kind, fields.len()) as i64);
        if self.is_cold() || fields.is_empty() || !matches!(self.tier.mode, crate::tiers::Mode::Guess(_)) {
            let record = self.call(abi::record, kind as i64, fields);
            return Val::Of(kind, tag, self.words(&record).1);
        }
        let words: Vec<_> = fields.iter().map(|field| self.words(field)).collect();
        let record = self.room(fields.len() as i64);
        words.into_iter().enumerate().for_each(|(i, words)| self.store_value(record, i, words));
        Val::Of(kind, tag, record)
    }

    /// A list that takes over `items`, a tuple that nothing else points at.
    pub(super) fn list_owning(&mut self, items: Val) -> Val {
        let capacity = Val::Int(self.length_of(&items));
        self.new_record(Kind::List, &[items, capacity])
    }

    fn tuple_between(&mut self, start: Value, end: Value) -> Val {
        // The length is the bytes over 16, and stands 8 bits up in the tag.
        let bytes = self.b.ins().isub(end, start);
        let length = self.b.ins().ishl_imm_u(bytes, 4);
        Val::Of(Kind::Tuple, self.b.ins().bor_imm_s(length, Kind::Tuple as i64), start)
    }

    pub(super) fn list_of(&mut self, comprehension: &'a Comprehension) -> Val {
        let items = self.gathered(comprehension);
        self.list_owning(items)
    }
}
