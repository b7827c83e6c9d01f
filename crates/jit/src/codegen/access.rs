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
    /// An item that is known to be in a list or a tuple.
    Address(Value),
}

/// The kinds that compiled code indexes itself.
pub const SEQUENCES: [Kind; 3] = [Kind::Str, Kind::Tuple, Kind::List];

impl<'a> Generator<'a, '_> {
    pub(super) fn kind_between(&mut self, tag: Value, first: Kind, last: Kind) -> Value {
        let kind = self.kind_of(tag);
        let rank = self.b.ins().iadd_imm_s(kind, -(first as i64));
        self.compare_with(IntCC::UnsignedLessThanOrEqual, rank, last as i64 - first as i64)
    }

    /// An ASCII string or a tuple itself, or the items of a list as a tuple. Anything else goes to `escape`.
    pub(super) fn storage(&mut self, value: &Val, escape: Block) -> Val {
        if let Some(known) = value.known().filter(|known| known.is(Kind::List)) {
            return Val::Known(known.get(list::ITEMS));
        }
        let value = self.allocated(value.clone());
        let (tag, bits) = self.words(&value);
        match value.kind() {
            Some(Kind::Str | Kind::Tuple) => value,
            Some(Kind::List) => self.field(bits, list::ITEMS).assume(Type::Of(Kind::Tuple)),
            _ => {
                let direct = self.kind_between(tag, Kind::Str, Kind::Tuple);
                let of_list = |this: &mut Self| {
                    let is_list = this.has_kind(tag, Kind::List);
                    this.require(is_list, escape);
                    this.field(bits, list::ITEMS)
                };
                self.choose(direct, |_| Val::Any(tag, bits), of_list)
            }
        }
    }

    /// Of what `storage` gave.
    pub(super) fn length_of(&mut self, storage: &Val) -> Value {
        let (tag, _) = self.words(storage);
        self.b.ins().ushr_imm_u(tag, 8)
    }

    pub(super) fn address_of(&mut self, array: Value, index: Value) -> Value {
        let offset = self.b.ins().ishl_imm_u(index, 4);
        self.b.ins().iadd(array, offset)
    }

    pub(super) fn item_at(&mut self, array: Value, index: Value) -> Val {
        let address = self.address_of(array, index);
        self.field(address, 0)
    }

    /// Item `index`, which is in range, of what `storage` gave.
    pub(super) fn element(&mut self, storage: &Val, index: Value) -> Val {
        let (found, bits) = self.words(storage);
        let character =
            |this: &mut Self| Val::Of(Kind::Str, this.number(tag(Kind::Str, 1) as i64), this.b.ins().iadd(bits, index));
        match storage.kind() {
            Some(Kind::Tuple) => self.item_at(bits, index),
            Some(_) => character(self),
            None => {
                let is_tuple = self.has_kind(found, Kind::Tuple);
                self.choose(is_tuple, |this| this.item_at(bits, index), character)
            }
        }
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

    fn offset(&mut self, index: &Val, storage: &Val, escape: Block) -> Value {
        let (length, given) = (self.length_of(storage), self.small_or(index, escape));
        if index.constant().is_none()
            && self.relies_on(|this| this.b.ins().icmp(IntCC::UnsignedLessThan, given, length))
        {
            return given;
        }
        let index = &if index.is_small() { index.clone() } else { Val::Int(given) };
        let offset = self.rebased(index, length, escape);
        let inside = self.b.ins().icmp(IntCC::UnsignedLessThan, offset, length);
        self.require(inside, escape);
        offset
    }

    pub(super) fn item_place(&mut self, item: &'a Expr) -> ItemPlace {
        match &item.kind {
            _ if let Some(address) = self.strided(item) => ItemPlace::Address(address),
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
            ItemPlace::Address(address) => self.field(*address, 0),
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
        if !index.may_be_small() || !container.may_be(&SEQUENCES) {
            return slow(self).assume(ty);
        }
        let quick = |this: &mut Self, escape| {
            let storage = this.storage(&container, escape);
            let offset = this.offset(index, &storage, escape);
            this.element(&storage, offset)
        };
        self.either(quick, slow).assume(ty)
    }

    fn slice(&mut self, operands: [Val; 4]) -> Val {
        let operands = operands.map(|operand| self.allocated(operand));
        let [container, start, stop, step] = &operands;
        let absent = |bound: &Val| bound.known().is_some_and(|known| known.is(Kind::None));
        let slow = |this: &mut Self| this.call(abi::slice, 0, &operands);
        if absent(start) && absent(stop) && step.constant() == Some(-1) {
            return self.call(abi::reversed, 0, &operands[..1]);
        } else if !absent(step) || !container.may_be(&[Kind::Str, Kind::Tuple]) {
            return slow(self);
        }
        let quick = |this: &mut Self, escape| {
            let (tag, bits) = this.words(container);
            let tag_for_kind = container.kind().map_or(tag, |kind| this.number(kind as i64));
            if container.kind().is_none() {
                let shares = this.kind_between(tag, Kind::Str, Kind::Tuple);
                this.require(shares, escape);
            }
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
            let (kind, count) = (this.kind_of(tag_for_kind), this.b.ins().isub(stop, start));
            let count = this.b.ins().ishl_imm_u(count, 8);
            // Items are 1 << 0 bytes wide in a string, and 1 << 4 in a tuple, the next kind.
            let rank = this.b.ins().iadd_imm_s(kind, -(Kind::Str as i64));
            let width = this.b.ins().ishl_imm_u(rank, 2);
            let offset = this.b.ins().ishl(start, width);
            Val::Any(this.b.ins().bor(kind, count), this.b.ins().iadd(bits, offset)).assume(container.ty())
        };
        self.either(quick, slow)
    }

    pub(super) fn len(&mut self, value: Val) -> Val {
        if let Some(items) = value.items() {
            return Val::int(items.len() as i64);
        }
        let quick = |this: &mut Self, escape| {
            let storage = this.storage(&value, escape);
            Val::Int(this.length_of(&storage))
        };
        let slow = |this: &mut Self| this.call(abi::len, 0, std::slice::from_ref(&value)).assume(Type::Int);
        if value.may_be(&SEQUENCES) { self.either(quick, slow) } else { slow(self) }
    }

    pub(super) fn capacity(&mut self, list: &Val) -> Value {
        let (_, record) = self.words(list);
        self.load_payload(record, list::CAPACITY)
    }

    /// The items of a list as a tuple, and its capacity. Anything else goes to `escape`.
    fn list_fields(&mut self, list: &Val, escape: Block) -> (Val, Value) {
        let (tag, record) = self.words(list);
        if list.kind() != Some(Kind::List) {
            let is_list = self.has_kind(tag, Kind::List);
            self.require(is_list, escape);
        }
        (self.field(record, list::ITEMS), self.capacity(list))
    }

    /// Like `list_fields`, for a list that is not frozen.
    fn writable_items(&mut self, list: &Val, escape: Block) -> Val {
        let (items, capacity) = self.list_fields(list, escape);
        let writable = self.compare_with(IntCC::NotEqual, capacity, list::FROZEN);
        self.require(writable, escape);
        items
    }

    /// Stores `item`, or deletes without one.
    pub(super) fn store_item(&mut self, place: ItemPlace, item: Option<Val>) {
        match (place, item) {
            (ItemPlace::Slice(operands), item) => {
                drop(self.call(abi::store_slice, 0, &[&operands, item.as_slice()].concat()))
            }
            (ItemPlace::Address(address), item) => {
                let words = self.words(&item.expect("a loop that deletes finds no addresses"));
                self.store_value(address, 0, words);
            }
            (ItemPlace::Element { container, index }, None) => drop(self.call(abi::store, 0, &[container, index])),
            (ItemPlace::Element { container, index }, Some(item)) => {
                let operands = [container, index, item].map(|operand| self.allocated(operand));
                let quick = |this: &mut Self, escape| {
                    let items = this.writable_items(&operands[0], escape);
                    let (offset, array) = (this.offset(&operands[1], &items, escape), this.words(&items).1);
                    let (address, words) = (this.address_of(array, offset), this.words(&operands[2]));
                    this.store_value(address, 0, words);
                    Val::int(0)
                };
                let slow = |this: &mut Self| this.call(abi::store, 0, &operands).assume(Type::Int);
                let may_be_quick = operands[0].may_be(&[Kind::List]) && operands[1].may_be_small();
                drop(if may_be_quick { self.either(quick, slow) } else { slow(self) });
            }
        }
    }

    pub(super) fn append(&mut self, list: &Val, item: Val) {
        let operands = [list.clone(), self.allocated(item)];
        let quick = |this: &mut Self, escape| {
            let (items, capacity) = this.list_fields(list, escape);
            let (length, (storage, array), (_, record)) =
                (this.length_of(&items), this.words(&items), this.words(list));
            let room = this.b.ins().icmp(IntCC::SignedLessThan, length, capacity);
            this.require(room, escape);
            let (address, words) = (this.address_of(array, length), this.words(&operands[1]));
            this.store_value(address, 0, words);
            let longer = this.b.ins().iadd_imm_s(storage, 1 << 8);
            this.b.ins().store(MEMORY, longer, record, 16 * list::ITEMS as i32);
            Val::int(0)
        };
        let word = abi::call_word(mexlab_lang::Method::Append as u8, 0);
        self.either_way(quick, |this| this.call(abi::call_method, word, &operands).assume(Type::Int));
    }

    /// `list.pop()`. Anything but a list that has an item goes to `escape`.
    pub(super) fn pop(&mut self, list: &Val, escape: Block) -> Val {
        let items = self.writable_items(list, escape);
        let (length, (storage, array), (_, record)) = (self.length_of(&items), self.words(&items), self.words(list));
        self.require(length, escape);
        let (last, shorter) = (self.b.ins().iadd_imm_s(length, -1), self.b.ins().iadd_imm_s(storage, -(1 << 8)));
        self.b.ins().store(MEMORY, shorter, record, 16 * list::ITEMS as i32);
        self.item_at(array, last)
    }
}
