//! Values at compile time, and the small steps from which the rest is built.

use std::mem::offset_of;
use std::sync::Arc;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I8, I64};
use cranelift_codegen::ir::{Block, Inst, InstBuilder, MemFlagsData, Value};

use super::Generator;
use super::variables::Type;
use crate::runtime::abi::{self, Entry, Site, Trouble};
use crate::runtime::{Context, Kind, V};

/// A value, and what is known of it.
#[derive(Clone)]
pub enum Val {
    Known(V),
    Int(Value),
    /// 0 or 1, in 64 bits.
    Bool(Value),
    /// The tag and the payload.
    Any(Value, Value),
    /// The same, of a known kind other than those two.
    Of(Kind, Value, Value),
    /// A tuple that has not been allocated, and may never need to be.
    Tuple(Vec<Val>),
}

impl Val {
    pub const NONE: Val = Val::Known(V::NONE);

    pub fn int(n: i64) -> Val {
        Val::Known(V::int(n))
    }

    pub fn ty(&self) -> Type {
        match self {
            Val::Int(_) => Type::Int,
            Val::Bool(_) => Type::Bool,
            Val::Known(value) => Type::of(value.kind()),
            Val::Of(kind, ..) => Type::Of(*kind),
            Val::Tuple(_) => Type::Of(Kind::Tuple),
            Val::Any(..) => Type::Any,
        }
    }

    pub fn kind(&self) -> Option<Kind> {
        match self.ty() {
            Type::Int => Some(Kind::Int),
            Type::Bool => Some(Kind::Bool),
            Type::Of(kind) => Some(kind),
            Type::Any => None,
        }
    }

    /// Whether it could be of one of these kinds.
    pub fn may_be(&self, kinds: &[Kind]) -> bool {
        self.kind().is_none_or(|kind| kinds.contains(&kind))
    }

    /// Surely a 64-bit integer or a boolean.
    pub fn is_small(&self) -> bool {
        matches!(self.ty(), Type::Int | Type::Bool)
    }

    /// Whether it could be one.
    pub fn may_be_small(&self) -> bool {
        self.is_small() || matches!(self, Val::Any(..))
    }

    pub fn known(&self) -> Option<V> {
        if let Val::Known(value) = self { Some(*value) } else { None }
    }

    pub fn constant(&self) -> Option<i64> {
        self.known()?.small()
    }

    /// The items, if it is surely a tuple, and a short one.
    pub fn items(&self) -> Option<Vec<Val>> {
        match self {
            Val::Tuple(items) => Some(items.clone()),
            Val::Known(tuple) if tuple.is(Kind::Tuple) && tuple.size() <= 16 => {
                Some(tuple.values().iter().copied().map(Val::Known).collect())
            }
            _ => None,
        }
    }

    /// For a result whose type is certain although it came as a dynamic value.
    pub fn assume(self, ty: Type) -> Val {
        match (self, ty) {
            (Val::Any(_, bits), Type::Int) => Val::Int(bits),
            (Val::Any(_, bits), Type::Bool) => Val::Bool(bits),
            (Val::Any(tag, bits), Type::Of(kind)) => Val::Of(kind, tag, bits),
            (other, _) => other,
        }
    }
}

/// A place where several paths meet, each with a value.
pub struct Merge {
    block: Block,
    arms: Vec<(Inst, Value, Value)>,
    ty: Option<Type>,
}

pub const MEMORY: MemFlagsData = MemFlagsData::trusted();
pub const HEAP: usize = offset_of!(Context, heap);
const RESULT: i32 = offset_of!(Context, result) as i32;
const FUEL: i32 = offset_of!(Context, fuel) as i32;

impl Generator<'_, '_> {
    pub(super) fn number(&mut self, n: i64) -> Value {
        self.b.ins().iconst(I64, n)
    }

    pub(super) fn compare_with(&mut self, condition: IntCC, value: Value, n: i64) -> Value {
        self.b.ins().icmp_imm_s(condition, value, n)
    }

    pub(super) fn load(&mut self, address: Value, offset: usize) -> Value {
        self.b.ins().load(I64, MEMORY, address, offset as i32)
    }

    /// The tag and payload of item `index` of an array of values.
    pub(super) fn load_value(&mut self, array: Value, index: usize) -> (Value, Value) {
        // In this order a test of the tag can read it straight from memory.
        let bits = self.load_payload(array, index);
        (self.load(array, 16 * index), bits)
    }

    pub(super) fn load_payload(&mut self, array: Value, index: usize) -> Value {
        self.load(array, 16 * index + 8)
    }

    pub(super) fn field(&mut self, array: Value, index: usize) -> Val {
        let (tag, bits) = self.load_value(array, index);
        Val::Any(tag, bits)
    }

    pub(super) fn store_value(&mut self, array: Value, index: usize, (tag, bits): (Value, Value)) {
        self.b.ins().store(MEMORY, tag, array, 16 * index as i32);
        self.b.ins().store(MEMORY, bits, array, 16 * index as i32 + 8);
    }

    /// The tag and the payload. A tuple is allocated now.
    pub(super) fn words(&mut self, value: &Val) -> (Value, Value) {
        match value {
            Val::Known(value) => (self.number(value.tag() as i64), self.number(value.bits())),
            Val::Int(bits) => (self.number(Kind::Int as i64), *bits),
            Val::Bool(bits) => (self.number(Kind::Bool as i64), *bits),
            Val::Any(tag, bits) | Val::Of(_, tag, bits) => (*tag, *bits),
            Val::Tuple(items) => {
                let tuple = mexlab_lang::with_stack(|| self.new_record(Kind::Tuple, items));
                self.words(&tuple)
            }
        }
    }

    /// The same value, as one that can be used many times at no further cost.
    pub(super) fn allocated(&mut self, value: Val) -> Val {
        let Val::Tuple(_) = value else { return value };
        let (tag, bits) = self.words(&value);
        Val::Of(Kind::Tuple, tag, bits)
    }

    pub(super) fn kind_of(&mut self, tag: Value) -> Value {
        self.b.ins().band_imm_s(tag, 0xff)
    }

    pub(super) fn has_kind(&mut self, tag: Value, kind: Kind) -> Value {
        // The tag of a kind that points at nothing is just that kind.
        let found = if kind < Kind::FIRST_POINTER { tag } else { self.b.ins().ireduce(I8, tag) };
        self.compare_with(IntCC::Equal, found, kind as i64)
    }

    pub(super) fn is_small_tag(&mut self, tag: Value) -> Value {
        self.compare_with(IntCC::UnsignedLessThanOrEqual, tag, Kind::Bool as i64)
    }

    /// The result of a comparison as a Python boolean.
    pub(super) fn boolean(&mut self, flag: Value) -> Val {
        Val::Bool(self.b.ins().uextend(I64, flag))
    }

    pub(super) fn cold_block(&mut self) -> Block {
        let block = self.b.create_block();
        self.b.set_cold_block(block);
        block
    }

    /// Goes on in `block`, to which nothing else will jump.
    pub(super) fn enter(&mut self, block: Block) {
        self.b.seal_block(block);
        self.b.switch_to_block(block);
    }

    /// A block that is as cold as the current one.
    pub(super) fn next_block(&mut self) -> Block {
        if self.is_cold() { self.cold_block() } else { self.b.create_block() }
    }

    pub(super) fn is_cold(&self) -> bool {
        self.b.current_block().is_some_and(|block| self.b.func.layout.is_cold(block))
    }

    /// Jumps away, and goes on in a block that nothing reaches.
    pub(super) fn leave(&mut self, target: Block) {
        self.b.ins().jump(target, &[]);
        self.unreachable();
    }

    pub(super) fn unreachable(&mut self) {
        let block = self.b.create_block();
        self.enter(block);
    }

    /// Falls into `block`, to which nothing later will jump.
    pub(super) fn join(&mut self, block: Block) {
        self.b.ins().jump(block, &[]);
        self.enter(block);
    }

    /// Goes on if `condition` is not zero, and otherwise to `escape`.
    pub(super) fn require(&mut self, condition: Value, escape: Block) {
        let next = self.next_block();
        self.b.ins().brif(condition, next, &[], escape, &[]);
        self.enter(next);
    }

    /// Goes on if `condition` is not zero. Otherwise runs `refusal`, which must end its block.
    pub(super) fn unless(&mut self, condition: Value, refusal: impl FnOnce(&mut Self)) {
        let (next, cold) = (self.next_block(), self.cold_block());
        self.b.ins().brif(condition, next, &[], cold, &[]);
        self.enter(cold);
        refusal(self);
        self.enter(next);
    }

    /// Ends the block with a fault at the current place.
    pub(super) fn raise(&mut self, trouble: Trouble) {
        let site = Arc::new(Site { place: self.place, trouble });
        let address = self.number(Arc::as_ptr(&site).expose_provenance() as i64);
        self.sites.push(site);
        self.b.ins().jump(self.failure, &[address.into()]);
    }

    /// Ends the block with the fault that `entry` always gives.
    pub(super) fn raise_from(&mut self, entry: Entry, word: i64, values: &[Val]) {
        let word = self.number(word);
        self.call_unchecked(entry, word, values);
        self.raise(Trouble::Reported);
    }

    /// Stands for an expression that can only fail.
    pub(super) fn failed(&mut self, message: String) -> Val {
        self.raise(Trouble::Message(message));
        self.unreachable();
        Val::int(0)
    }

    pub(super) fn guard(&mut self, condition: Value, message: &str) {
        self.unless(condition, |this| this.raise(Trouble::Message(message.to_owned())));
    }

    /// Takes `steps`, an unsigned number, from the fuel.
    pub(super) fn spend(&mut self, steps: Value) {
        let fuel = self.load(self.context, FUEL as usize);
        let most = self.number(1 << 62);
        let steps = self.b.ins().umin(steps, most);
        let left = self.b.ins().isub(fuel, steps);
        self.b.ins().store(MEMORY, left, self.context, FUEL);
        let enough = self.compare_with(IntCC::SignedGreaterThanOrEqual, left, 0);
        self.unless(enough, |this| this.raise(Trouble::Steps));
    }

    /// Calls the runtime, and gives the tag of the result.
    pub(super) fn call_unchecked(&mut self, entry: Entry, word: Value, values: &[Val]) -> Value {
        let address = self.number((entry as *const ()).expose_provenance() as i64);
        let words: Vec<_> = values.iter().map(|value| self.words(value)).collect();
        self.call_address(address, word, words)
    }

    pub(super) fn call_address(&mut self, address: Value, word: Value, words: Vec<(Value, Value)>) -> Value {
        let count = self.number(words.len() as i64);
        let size = &mut self.b.func.sized_stack_slots[self.scratch].size;
        *size = (*size).max(16 * words.len() as u32);
        for (i, (tag, bits)) in words.into_iter().enumerate() {
            self.b.ins().stack_store(I64, tag, self.scratch, 16 * i as i32);
            self.b.ins().stack_store(I64, bits, self.scratch, 16 * i as i32 + 8);
        }
        let array = self.b.ins().stack_addr(I64, self.scratch, 0);
        let call = self.b.ins().call_indirect(self.signature, address, &[self.context, word, array, count]);
        self.b.inst_results(call)[0]
    }

    /// Calls the runtime, and passes on a fault.
    pub(super) fn call(&mut self, entry: Entry, word: i64, values: &[Val]) -> Val {
        let word = self.number(word);
        let tag = self.call_unchecked(entry, word, values);
        self.calls += 1;
        self.result(tag)
    }

    /// The value of a call that has just returned `tag`. A fault is passed on.
    pub(super) fn result(&mut self, tag: Value) -> Val {
        let fine = self.compare_with(IntCC::NotEqual, tag, Kind::Fault as i64);
        self.unless(fine, |this| this.raise(Trouble::Reported));
        Val::Any(tag, self.load(self.context, RESULT as usize))
    }

    /// Ends the block by returning from the unit.
    pub(super) fn give(&mut self, value: Val) {
        let (tag, bits) = self.words(&value);
        self.b.ins().store(MEMORY, bits, self.context, RESULT);
        self.b.ins().return_(&[tag]);
    }

    pub(super) fn merge(&mut self) -> Merge {
        Merge { block: self.next_block(), arms: Vec::new(), ty: None }
    }

    /// Ends the block by bringing `value` to `merge`.
    pub(super) fn bring(&mut self, merge: &mut Merge, value: &Val) {
        if !self.b.is_unreachable() {
            merge.ty = Some(if merge.ty.is_none_or(|ty| ty == value.ty()) { value.ty() } else { Type::Any });
        }
        let (tag, bits) = self.words(value);
        merge.arms.push((self.b.ins().jump(merge.block, &[]), tag, bits));
    }

    /// Goes on where the paths meet. The jumps get their arguments only now that the type is known.
    pub(super) fn merged(&mut self, merge: Merge) -> Val {
        let ty = merge.ty.unwrap_or(Type::Int);
        let dfg = &mut self.b.func.dfg;
        for (jump, tag, bits) in merge.arms {
            let target =
                &mut dfg.insts[jump].branch_destination_mut(&mut dfg.jump_tables, &mut dfg.exception_tables)[0];
            target.append_argument(bits, &mut dfg.value_lists);
            if ty.has_tag() {
                target.append_argument(tag, &mut dfg.value_lists);
            }
        }
        let bits = self.b.append_block_param(merge.block, I64);
        let tag = if ty.has_tag() { self.b.append_block_param(merge.block, I64) } else { bits };
        self.enter(merge.block);
        Val::Any(tag, bits).assume(ty)
    }

    /// `then` if `condition` is not zero, and else `otherwise`.
    pub(super) fn choose(
        &mut self,
        condition: Value,
        then: impl FnOnce(&mut Self) -> Val,
        otherwise: impl FnOnce(&mut Self) -> Val,
    ) -> Val {
        let (mut merge, other) = (self.merge(), self.next_block());
        self.require(condition, other);
        let value = then(self);
        self.bring(&mut merge, &value);
        self.enter(other);
        let value = otherwise(self);
        self.bring(&mut merge, &value);
        self.merged(merge)
    }

    /// The payload of a 64-bit integer or a boolean. Anything else goes to `escape`.
    pub(super) fn small_or(&mut self, value: &Val, escape: Block) -> Value {
        let (tag, bits) = self.words(value);
        if !value.is_small() {
            let small = self.is_small_tag(tag);
            self.require(small, escape);
        }
        bits
    }

    /// Like `small_or`, where anything else is the fault that `entry` gives for `blamed`.
    pub(super) fn small_blaming(&mut self, value: &Val, entry: Entry, word: i64, blamed: &[Val]) -> Value {
        let (tag, bits) = self.words(value);
        if !value.is_small() {
            let small = self.is_small_tag(tag);
            self.unless(small, |this| this.raise_from(entry, word, blamed));
        }
        bits
    }

    pub(super) fn small(&mut self, value: &Val) -> Value {
        self.small_blaming(value, abi::not_small, 0, std::slice::from_ref(value))
    }
}
