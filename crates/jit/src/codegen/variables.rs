//! Where variables live, and assignment to them.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{InstBuilder, Value};
use cranelift_frontend::Variable;
use mexlab_lang::{Function, Span, Target, VariableId};
use rustc_hash::FxHashSet;

use super::builder::HEAP;
use super::{Generator, Val};
use crate::routines;
use crate::runtime::abi::Trouble;
use crate::runtime::{Heap, Kind, V, abi, tag};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Type {
    Int,
    Bool,
    /// Any other one kind.
    Of(Kind),
    Any,
}

impl Type {
    pub fn of(kind: Kind) -> Type {
        match kind {
            Kind::Int => Type::Int,
            Kind::Bool => Type::Bool,
            other => Type::Of(other),
        }
    }

    /// Whether a value's tag must be kept.
    pub fn has_tag(self) -> bool {
        !matches!(self, Type::Int | Type::Bool)
    }
}

/// Under what name a slot's type is kept from one round to the next.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Key {
    Variable(VariableId),
    /// The running total of the expression there.
    Total(Span),
    Always(Type),
}

/// Something that can be assigned. The tag is always written, but costs nothing unless it is read.
#[derive(Clone, Copy)]
pub struct Slot {
    pub tag: Variable,
    pub bits: Variable,
    key: Key,
}

#[derive(Clone)]
pub enum Home {
    /// A parameter that never changes.
    Fixed(Val),
    Slot(Slot),
    /// The slot holds the record `[value, frozen]`, which closures share.
    Cell(Slot),
    /// Such a record, and the value that it holds for good.
    Steady(Slot, Val),
}

/// The variables that surely have a value at this point of the code.
#[derive(Clone, Default)]
pub struct Assigned {
    variables: FxHashSet<VariableId>,
    /// No path leads here.
    pub unreachable: bool,
}

impl Assigned {
    pub fn has(&self, variable: VariableId) -> bool {
        self.variables.contains(&variable)
    }

    /// Where another path joins this one.
    pub fn meet(&mut self, other: Assigned) {
        if self.unreachable {
            *self = other;
        } else if !other.unreachable {
            self.variables.retain(|variable| other.variables.contains(variable));
        }
    }
}

impl<'a> Generator<'a, '_> {
    /// A slot that a suspended generator keeps, until `live` is cut back.
    pub(super) fn empty_slot(&mut self, key: Key) -> Slot {
        let slot = Slot { tag: self.b.declare_var(I64), bits: self.b.declare_var(I64), key };
        self.slots_made += 1;
        self.live.push(slot);
        let zero = self.number(0);
        self.set_words(slot, (zero, zero));
        slot
    }

    pub(super) fn slot(&mut self, key: Key, value: &Val) -> Slot {
        let slot = self.empty_slot(key);
        self.set(slot, value);
        slot
    }

    pub(super) fn counter(&mut self, value: Value) -> Slot {
        self.slot(Key::Always(Type::Int), &Val::Int(value))
    }

    pub(super) fn set_words(&mut self, slot: Slot, (tag, bits): (Value, Value)) {
        self.b.def_var(slot.tag, tag);
        self.b.def_var(slot.bits, bits);
    }

    fn type_of(&self, key: Key) -> Type {
        match key {
            Key::Always(ty) => ty,
            _ if self.facts.pessimistic => Type::Any,
            _ => self.facts.types.get(&key).copied().unwrap_or(Type::Any),
        }
    }

    pub(super) fn set(&mut self, slot: Slot, value: &Val) {
        if !matches!(slot.key, Key::Always(_)) && !self.facts.pessimistic {
            let ty = self.facts.types.entry(slot.key).or_insert(value.ty());
            if *ty != value.ty() && *ty != Type::Any {
                (*ty, self.facts.changed) = (Type::Any, true);
            }
        }
        let words = self.words(value);
        self.set_words(slot, words);
    }

    pub(super) fn get(&mut self, slot: Slot) -> Val {
        let (ty, bits) = (self.type_of(slot.key), self.b.use_var(slot.bits));
        let tag = if ty.has_tag() { self.b.use_var(slot.tag) } else { bits };
        Val::Any(tag, bits).assume(ty)
    }

    /// Makes room for a variable that has no value yet.
    pub(super) fn declare(&mut self, variable: VariableId) {
        self.assigned.variables.remove(&variable);
        let home = if self.facts.cells.contains(&variable) {
            let cell = self.new_record(Kind::Cell, &[Val::Known(V::UNBOUND), Val::int(0)]);
            Home::Cell(self.slot(Key::Always(Type::Any), &cell))
        } else if self.facts.maybe_unset.contains(&variable) {
            Home::Slot(self.slot(Key::Always(Type::Any), &Val::Known(V::UNBOUND)))
        } else {
            Home::Slot(self.empty_slot(Key::Variable(variable)))
        };
        self.homes.insert(variable, home);
        self.declare_spare(variable);
    }

    /// Gives the parameters their values, and makes room for the other variables.
    pub(super) fn enter_function(&mut self, function: &Function, arguments: Vec<Val>, suspends: bool) {
        for (variable, argument) in routines::parameters(function).zip(arguments) {
            if self.engine.routines.is_fixed(variable) && !suspends {
                let argument = self.observed(argument, self.program.variable(variable).span);
                self.homes.insert(variable, Home::Fixed(argument));
            } else {
                self.declare(variable);
                self.assign_variable(variable, &argument);
            }
        }
        routines::locals(self.program, function).into_iter().for_each(|variable| self.declare(variable));
    }

    /// What a closure holds for `variable`.
    pub(super) fn capture(&mut self, variable: VariableId) -> Val {
        match self.homes.get(&variable).cloned() {
            Some(Home::Cell(slot) | Home::Steady(slot, _)) => self.get(slot),
            _ if self.engine.routines.is_fixed(variable) => self.read(variable),
            _ => {
                self.facts.changed |= self.facts.cells.insert(variable);
                Val::NONE
            }
        }
    }

    pub(super) fn receive_capture(&mut self, variable: VariableId, captured: Val, suspends: bool) {
        // The probes are the receiving function's own, since it may be called before another is.
        let (routines, span) = (&self.engine.routines, self.program.variable(variable).span);
        let span = Span { start: self.place.span.start, ..span };
        let home = if routines.is_fixed(variable) && !suspends {
            Home::Fixed(self.observed(captured, span))
        } else if routines.is_fixed(variable) {
            Home::Slot(self.slot(Key::Always(Type::Any), &captured))
        } else {
            let (slot, cell) = (self.slot(Key::Always(Type::Any), &captured), self.words(&captured).1);
            let value = self.field(cell, 0);
            match (routines.is_steady(variable) && !suspends).then(|| self.observed(value, span)) {
                Some(value) if !value.may_be(&[Kind::Unbound]) => Home::Steady(slot, value),
                _ => Home::Cell(slot),
            }
        };
        self.homes.insert(variable, home);
        self.assigned.variables.insert(variable);
    }

    /// The address of a top-level variable, where the context has its own.
    fn global_address(&mut self, variable: VariableId) -> Option<Value> {
        self.engine.has_variable_globals().then(|| {
            let globals = self.load(self.context, HEAP + Heap::GLOBALS + 8);
            self.b.ins().iadd_imm_s(globals, 16 * variable.0 as i64)
        })
    }

    pub(super) fn read(&mut self, variable: VariableId) -> Val {
        let unset = || format!("`{}` is used before it is given a value", self.program.variable(variable).name);
        let message = unset();
        self.drop_spare(variable);
        let value = match self.homes.get(&variable).cloned() {
            Some(Home::Fixed(value) | Home::Steady(_, value)) => return value,
            Some(Home::Slot(slot)) if self.facts.maybe_unset.contains(&variable) => self.get(slot),
            Some(Home::Slot(slot)) => {
                if !self.assigned.unreachable && !self.assigned.has(variable) {
                    self.facts.changed |= self.facts.maybe_unset.insert(variable);
                }
                return self.get(slot);
            }
            Some(Home::Cell(slot)) => {
                let cell = self.b.use_var(slot.bits);
                self.field(cell, 0)
            }
            None if let Some(constant) = self.engine.constant(variable) => return Val::Known(constant),
            None if let Some(address) = self.global_address(variable) => self.field(address, 0),
            None => return self.failed(message),
        };
        let value = self.observed(value, self.place.span);
        if !value.may_be(&[Kind::Unbound]) {
            return value;
        }
        let (tag, _) = self.words(&value);
        let set = self.compare_with(IntCC::NotEqual, tag, Kind::Unbound as i64);
        self.guard(set, &message);
        value
    }

    /// Leaves it open whether the variable has a value afterwards, as `:=` may be skipped.
    pub(super) fn write(&mut self, variable: VariableId, value: &Val) {
        let refuse = |this: &mut Self| {
            let name = &this.program.variable(variable).name;
            this.raise(Trouble::Frozen(format!("the rules change `{name}`, which was made while the top level ran")));
        };
        self.drop_spare(variable);
        let address = match self.homes.get(&variable).cloned() {
            Some(Home::Slot(slot)) => return self.set(slot, value),
            Some(Home::Cell(slot) | Home::Steady(slot, _)) => {
                let cell = self.b.use_var(slot.bits);
                let frozen = self.load_payload(cell, 1);
                let free = self.compare_with(IntCC::Equal, frozen, 0);
                self.unless(free, refuse);
                cell
            }
            _ if let Some(address) = self.global_address(variable) => address,
            _ => {
                refuse(self);
                return self.unreachable();
            }
        };
        let words = self.words(value);
        self.store_value(address, 0, words);
    }

    pub(super) fn assign_variable(&mut self, variable: VariableId, value: &Val) {
        let value = self.observed(value.clone(), self.program.variable(variable).span);
        self.write(variable, &value);
        self.assigned.variables.insert(variable);
    }

    pub(super) fn assign(&mut self, target: &'a Target, value: Val) {
        match target {
            Target::Variable(variable) => self.assign_variable(*variable, &value),
            Target::Item(item) => self.at(item.span, |this| {
                let place = this.item_place(item);
                this.store_item(place, Some(value));
            }),
            Target::Unpack { targets, star, span } => self.at(*span, |this| {
                let items = this.unpack(value, targets.len(), *star);
                targets.iter().zip(items).for_each(|(target, item)| this.assign(target, item));
            }),
        }
    }

    pub(super) fn unpack(&mut self, value: Val, count: usize, star: Option<usize>) -> Vec<Val> {
        if let Some(items) = value.items().filter(|items| items.len() == count && star.is_none()) {
            return items;
        }
        let value = self.allocated(value);
        let request = [value.clone(), Val::int(count as i64), star.map_or(Val::NONE, |star| Val::int(star as i64))];
        let quick = |this: &mut Self, escape| {
            let (found, _) = this.words(&value);
            let fits = this.compare_with(IntCC::Equal, found, tag(Kind::Tuple, count) as i64);
            this.require(fits, escape);
            value.clone()
        };
        let slow = |this: &mut Self| this.call(abi::unpack, 0, &request);
        let tuple = if star.is_some() || !value.may_be(&[Kind::Tuple]) { slow(self) } else { self.either(quick, slow) };
        let (_, array) = self.words(&tuple);
        (0..count).map(|i| self.field(array, i)).collect()
    }

    pub(super) fn delete(&mut self, target: &'a Target) {
        match target {
            Target::Variable(variable) => {
                self.facts.changed |= self.facts.maybe_unset.insert(*variable);
                self.read(*variable);
                self.write(*variable, &Val::Known(V::UNBOUND));
            }
            Target::Unpack { targets, .. } => targets.iter().for_each(|target| self.delete(target)),
            Target::Item(item) => {
                let place = self.item_place(item);
                self.store_item(place, None);
            }
        }
    }

    /// Adds to a counter, and gives what it held.
    pub(super) fn bump(&mut self, counter: Slot, by: Value) -> Value {
        let before = self.b.use_var(counter.bits);
        let after = self.b.ins().iadd(before, by);
        self.b.def_var(counter.bits, after);
        before
    }
}
