//! Indices, slices, lengths and `append`, inline for tuples, lists and ASCII strings.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{Block, InstBuilder, Value};
use mexlab_lang::{Expr, ExprKind};

use super::builder::MEMORY;
use super::loops::item_type;
use super::variables::Type;
use super::{Generator, Val};
use crate::runtime::{Kind, abi, list, tag};

/// An element or a slice, with its operands evaluated.
pub enum ItemPlace {
    Element {
        container: Val,
        index: Val,
    },
    /// The container, the start, the stop and the step.
    Slice([Val; 4]),
}

impl<'a> Generator<'a, '_> {
    /// Whether the kind is from `Str` to `last`.
    fn kind_up_to(&mut self, tag: Value, last: Kind) -> Value {
        let kind = self.kind_of(tag);
        let rank = self.b.ins().iadd_imm_s(kind, -(Kind::Str as i64));
        self.compare_with(IntCC::UnsignedLessThanOrEqual, rank, last as i64 - Kind::Str as i64)
    }

    pub(super) fn is_plain_sequence(&mut self, tag: Value) -> Value {
        self.kind_up_to(tag, Kind::List)
    }

    /// The words of an ASCII string or a tuple, or of the items of a list. Anything else goes to `escape`.
    pub(super) fn storage(&mut self, value: &Val, escape: Block) -> (Value, Value) {
        if let Some(known) = value.known().filter(|known| known.is(Kind::List) || known.is(Kind::Tuple)) {
            return self.words(&Val::Known(if known.is(Kind::List) { known.get(list::ITEMS) } else { known }));
        }
        let (tag, bits) = self.words(value);
        let direct = self.kind_up_to(tag, Kind::Tuple);
        let of_list = |this: &mut Self| {
            let is_list = this.has_kind(tag, Kind::List);
            this.require(is_list, escape);
            this.field(bits, list::ITEMS)
        };
        let storage = self.choose(direct, |_| Val::Any(tag, bits), of_list);
        self.words(&storage)
    }

    fn address_of(&mut self, array: Value, index: Value) -> Value {
        let offset = self.b.ins().ishl_imm_u(index, 4);
        self.b.ins().iadd(array, offset)
    }

    pub(super) fn item_at(&mut self, array: Value, index: Value) -> Val {
        let address = self.address_of(array, index);
        self.field(address, 0)
    }

    /// Item `index`, which is in range, of what `storage` gave.
    pub(super) fn element(&mut self, storage: Value, bits: Value, index: Value) -> Val {
        let is_tuple = self.has_kind(storage, Kind::Tuple);
        self.choose(
            is_tuple,
            |this| this.item_at(bits, index),
            |this| Val::Any(this.number(tag(Kind::Str, 1) as i64), this.b.ins().iadd(bits, index)),
        )
    }

    /// An index counted from the start, if it was counted from the end.
    fn rebased(&mut self, index: &Val, length: Value, escape: Block) -> Value {
        let given = self.small_or(index, escape);
        if index.constant().is_some_and(|index| index >= 0) {
            return given;
        }
        let sign = self.b.ins().sshr_imm_u(given, 63);
        let shift = self.b.ins().band(sign, length);
        self.b.ins().iadd(given, shift)
    }

    fn offset(&mut self, index: &Val, storage: Value, escape: Block) -> Value {
        let length = self.b.ins().ushr_imm_u(storage, 8);
        let offset = self.rebased(index, length, escape);
        let inside = self.b.ins().icmp(IntCC::UnsignedLessThan, offset, length);
        self.require(inside, escape);
        offset
    }

    pub(super) fn item_place(&mut self, item: &'a Expr) -> ItemPlace {
        match &item.kind {
            ExprKind::Index { value, index } => {
                ItemPlace::Element { container: self.expr(value), index: self.expr(index) }
            }
            ExprKind::Slice { value, start, stop, step } => {
                let parts = [Some(value), start.as_ref(), stop.as_ref(), step.as_ref()];
                ItemPlace::Slice(parts.map(|part| part.map_or(Val::NONE, |part| self.expr(part))))
            }
            _ => unreachable!("an item is an index or a slice"),
        }
    }

    pub(super) fn load_item(&mut self, place: &ItemPlace) -> Val {
        match place {
            ItemPlace::Element { container, index } => self.index(container.clone(), index),
            ItemPlace::Slice(operands) => self.slice(operands.clone()),
        }
    }

    fn index(&mut self, container: Val, index: &Val) -> Val {
        if let (Some(items), Some(index)) = (container.items(), index.constant())
            && let Some(item) = items.get(if index < 0 { index + items.len() as i64 } else { index } as usize)
        {
            return item.clone();
        }
        let (ty, container) = (item_type(&container), self.allocated(container));
        let slow = |this: &mut Self| this.call(abi::index, 0, &[container.clone(), index.clone()]);
        if !index.may_be_small() || container.known().is_some_and(|known| known.is(Kind::Dict)) {
            return slow(self).assume(ty);
        }
        let quick = |this: &mut Self, escape| {
            let (tag, bits) = this.storage(&container, escape);
            let offset = this.offset(index, tag, escape);
            this.element(tag, bits, offset)
        };
        self.either(quick, slow).assume(ty)
    }

    fn slice(&mut self, operands: [Val; 4]) -> Val {
        let operands = operands.map(|operand| self.allocated(operand));
        let [container, start, stop, step] = &operands;
        let absent = |bound: &Val| bound.known().is_some_and(|known| known.is(Kind::None));
        let slow = |this: &mut Self| this.call(abi::slice, 0, &operands);
        if !absent(step) {
            return slow(self);
        }
        let quick = |this: &mut Self, escape| {
            let (tag, bits) = this.words(container);
            let shares = this.kind_up_to(tag, Kind::Tuple);
            this.require(shares, escape);
            let (zero, length) = (this.number(0), this.b.ins().ushr_imm_u(tag, 8));
            let mut bound = |bound: &Val, low: Value, default: Value| {
                if absent(bound) {
                    return default;
                }
                let index = this.rebased(bound, length, escape);
                let index = this.b.ins().smin(index, length);
                this.b.ins().smax(index, low)
            };
            let start = bound(start, zero, zero);
            let stop = bound(stop, start, length);
            let (kind, count) = (this.kind_of(tag), this.b.ins().isub(stop, start));
            let count = this.b.ins().ishl_imm_u(count, 8);
            // Items are 1 << 0 bytes wide in a string, and 1 << 4 in a tuple, the next kind.
            let rank = this.b.ins().iadd_imm_s(kind, -(Kind::Str as i64));
            let width = this.b.ins().ishl_imm_u(rank, 2);
            let offset = this.b.ins().ishl(start, width);
            Val::Any(this.b.ins().bor(kind, count), this.b.ins().iadd(bits, offset))
        };
        self.either(quick, slow)
    }

    pub(super) fn len(&mut self, value: Val) -> Val {
        if let Some(items) = value.items() {
            return Val::int(items.len() as i64);
        }
        let quick = |this: &mut Self, escape| {
            let (tag, _) = this.storage(&value, escape);
            Val::Int(this.b.ins().ushr_imm_u(tag, 8))
        };
        self.either(quick, |this| this.call(abi::len, 0, std::slice::from_ref(&value)).assume(Type::Int))
    }

    /// The record of a list, the words of its items, and its capacity. Anything else goes to `escape`.
    fn list_fields(&mut self, list: &Val, escape: Block) -> (Value, (Value, Value), Value) {
        let (tag, record) = self.words(list);
        let is_list = self.has_kind(tag, Kind::List);
        self.require(is_list, escape);
        (record, self.load_value(record, list::ITEMS), self.load(record, 16 * list::CAPACITY + 8))
    }

    /// Stores `item`, or deletes without one.
    pub(super) fn store_item(&mut self, place: ItemPlace, item: Option<Val>) {
        match (place, item) {
            (ItemPlace::Slice(operands), item) => {
                drop(self.call(abi::store_slice, 0, &[&operands, item.as_slice()].concat()))
            }
            (ItemPlace::Element { container, index }, None) => drop(self.call(abi::store, 0, &[container, index])),
            (ItemPlace::Element { container, index }, Some(item)) => {
                let operands = [container, index, item].map(|operand| self.allocated(operand));
                let quick = |this: &mut Self, escape| {
                    let (_, (storage, array), capacity) = this.list_fields(&operands[0], escape);
                    let writable = this.compare_with(IntCC::NotEqual, capacity, list::FROZEN);
                    this.require(writable, escape);
                    let offset = this.offset(&operands[1], storage, escape);
                    let (address, words) = (this.address_of(array, offset), this.words(&operands[2]));
                    this.store_value(address, 0, words);
                    Val::int(0)
                };
                self.either(quick, |this| this.call(abi::store, 0, &operands).assume(Type::Int));
            }
        }
    }

    pub(super) fn append(&mut self, list: &Val, item: Val) {
        let operands = [list.clone(), self.allocated(item)];
        let quick = |this: &mut Self, escape| {
            let (record, (storage, array), capacity) = this.list_fields(list, escape);
            let length = this.b.ins().ushr_imm_u(storage, 8);
            let room = this.b.ins().icmp(IntCC::SignedLessThan, length, capacity);
            this.require(room, escape);
            let (address, words) = (this.address_of(array, length), this.words(&operands[1]));
            this.store_value(address, 0, words);
            let longer = this.b.ins().iadd_imm_s(storage, 1 << 8);
            this.b.ins().store(MEMORY, longer, record, 16 * list::ITEMS as i32);
            Val::int(0)
        };
        let word = abi::call_word(mexlab_lang::Method::Append as u8, 0);
        self.either(quick, |this| this.call(abi::call_method, word, &operands).assume(Type::Int));
    }
}
