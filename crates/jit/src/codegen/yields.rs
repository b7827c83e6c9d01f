//! What `yield` and `return` do: suspend a generator, hand over a move, or look one up in a dense table.

use std::mem::offset_of;
use std::rc::Rc;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{Block, InstBuilder, Value};
use cranelift_frontend::Variable;
use mexlab_lang::{Builtin, Collection, Expr, ExprKind};
use mexlab_model::{Axis, GameInfo, Play};

use super::builder::MEMORY;
use super::exprs::{are_plain, concatenation};
use super::loops::{Item, builtin_call};
use super::{Generator, Val};
use crate::runtime::marks::Marks;
use crate::runtime::{Kind, V, abi, call, tag};

#[derive(Clone)]
pub enum Sink {
    /// An ordinary function.
    Value,
    /// An ordinary generator.
    Items,
    Rows,
    Moves(Option<Rc<DenseValues>>),
}

impl Sink {
    pub fn suspends(&self) -> bool {
        matches!(self, Sink::Items | Sink::Rows)
    }
}

/// A [`mexlab_model::Dense`] as compiled code reads it, and what the code leaves.
#[repr(C)]
pub struct DenseState<'a> {
    pub axes: *const Axis,
    pub cells: *const i32,
    /// Under normal play without `ending`, holds the values of the last `folded % Marks::WAITING` moves.
    pub marks: Marks<'a>,
    pub best: i64,
    /// The moves that were looked up.
    pub folded: u64,
}

/// The same, loaded.
pub struct DenseValues {
    /// The low end and the length of each axis.
    axes: Vec<(Value, Value)>,
    cells: Value,
    marks: Value,
    best: Variable,
    folded: Variable,
}

impl DenseValues {
    pub(super) fn load(this: &mut Generator, state: Value) -> Rc<DenseValues> {
        let axes = this.load(state, offset_of!(DenseState, axes));
        let [best, folded] = [i64::MIN, 0].map(|start| {
            let (variable, start) = (this.b.declare_var(I64), this.number(start));
            this.b.def_var(variable, start);
            variable
        });
        Rc::new(DenseValues {
            // An axis is two words, as a value is.
            axes: (0..this.engine.info.parameters.len()).map(|i| this.load_value(axes, i)).collect(),
            cells: this.load(state, offset_of!(DenseState, cells)),
            marks: this.b.ins().iadd_imm_s(state, offset_of!(DenseState, marks) as i64),
            best,
            folded,
        })
    }

    pub(super) fn store(&self, this: &mut Generator, state: Value) {
        for (variable, offset) in
            [(self.best, offset_of!(DenseState, best)), (self.folded, offset_of!(DenseState, folded))]
        {
            let value = this.b.use_var(variable);
            this.b.ins().store(MEMORY, value, state, offset as i32);
        }
    }
}

/// Whether a position's value is the mex of its moves' values.
pub fn takes_mex(info: &GameInfo) -> bool {
    info.play == Play::Normal && !info.has_ending
}

/// The terms of each part of `position`, if some part is a concatenation.
fn sums(position: &Expr, arity: usize) -> Option<Vec<Vec<&Expr>>> {
    let parts = match &position.kind {
        _ if arity == 1 => std::slice::from_ref(position),
        ExprKind::Tuple(parts) if parts.len() == arity && arity < 8 && are_plain(parts) => parts,
        _ => return None,
    };
    let terms: Vec<Vec<&Expr>> = parts.iter().map(|part| concatenation(part).unwrap_or_else(|| vec![part])).collect();
    terms.iter().any(|terms| terms.len() > 1).then_some(terms)
}

impl<'a> Generator<'a, '_> {
    /// Ends the block by returning from the function being generated or inlined.
    pub(super) fn return_value(&mut self, value: &'a Expr) {
        if !self.inlined.is_empty() {
            let value = self.expr(value);
            let (id, mut merge) = self.inlined.pop().expect("it is not empty");
            self.bring(&mut merge, &value);
            return self.inlined.push((id, merge));
        }
        match self.sink {
            Sink::Value => {
                let value = self.expr(value);
                return self.give(value);
            }
            _ if self.yields => drop(self.expr(value)),
            _ => self.yield_returned(value),
        }
        self.b.ins().jump(self.exit, &[]);
    }

    /// Yields each item of what `moves` or `positions` returns, without building it where that can be avoided.
    fn yield_returned(&mut self, value: &'a Expr) {
        match &value.kind {
            ExprKind::None => {}
            ExprKind::If { test, then, otherwise } => {
                self.fork(test, |this| this.yield_returned(then), |this| this.yield_returned(otherwise));
            }
            ExprKind::List(items) if are_plain(items) => {
                items.iter().for_each(|item| self.yield_item(Item::Expr(item)))
            }
            ExprKind::Comprehension(it) if matches!(it.kind, Collection::List | Collection::Generator) => {
                self.yield_all(value)
            }
            _ if matches!(builtin_call(value), Some((Builtin::Range | Builtin::Zip, _))) => self.yield_all(value),
            _ => {
                let items = self.expr(value);
                let items = if self.sink.suspends() { items } else { self.call(abi::returned_moves, 0, &[items]) };
                self.for_each_of(items, !self.sink.suspends(), &mut Self::yield_item);
            }
        }
    }

    pub(super) fn yield_all(&mut self, items: &'a Expr) {
        match self.sink {
            // The rules run between the items of an ordinary generator, and could tell a list from its stream.
            Sink::Items => self.for_each(items, false, &mut Self::yield_item),
            _ => self.stream(items, !self.sink.suspends(), &mut Self::yield_item),
        }
    }

    pub(super) fn yield_item(&mut self, item: Item<'a>) {
        match (&self.sink, item) {
            (Sink::Moves(_), item) if self.engine.info.play != Play::Scoring => self.option(&Val::int(0), item),
            (Sink::Moves(_), Item::Expr(Expr { kind: ExprKind::Tuple(pair), .. }))
                if pair.len() == 2 && are_plain(pair) =>
            {
                let gain = self.expr(&pair[0]);
                self.option(&gain, Item::Expr(&pair[1]));
            }
            (Sink::Moves(_), item) => drop(self.call_with_item(abi::emit_move, item)),
            (Sink::Rows, item) => {
                self.call_with_item(abi::emit_row, item);
                self.suspend(Val::NONE);
            }
            (_, item) => {
                let item = self.item(item);
                self.suspend(item);
            }
        }
    }

    fn call_with_item(&mut self, entry: abi::Entry, item: Item<'a>) -> Val {
        let item = self.item(item);
        self.call(entry, 0, &[item])
    }

    /// Returns `item` from a generator, and goes on where it is resumed.
    pub(super) fn suspend(&mut self, item: Val) {
        let (item, live, resume) = (self.allocated(item), self.live.clone(), self.next_block());
        for (i, slot) in live.iter().enumerate() {
            let words = (self.b.use_var(slot.tag), self.b.use_var(slot.bits));
            self.store_value(self.frame, call::VARIABLES + i, words);
        }
        let state = self.words(&Val::Known(V::count(self.resumes.len())));
        self.store_value(self.frame, call::STATE, state);
        self.give(item);
        self.frame_size = self.frame_size.max(live.len());
        self.resumes.push(resume);
        self.b.switch_to_block(resume);
        for (i, slot) in live.into_iter().enumerate() {
            let words = self.load_value(self.frame, call::VARIABLES + i);
            self.set_words(slot, words);
        }
    }

    /// A move to a position or to a list of them.
    fn option(&mut self, gain: &Val, after: Item<'a>) {
        let info = &self.engine.info;
        if let Item::Expr(expr) = after
            && let Some(parts) = sums(expr, info.parameters.len())
        {
            let counts = parts.iter().rev().fold(0, |counts, terms| counts << 8 | terms.len() as i64);
            let mut values = vec![gain.clone()];
            values.extend(parts.into_iter().flatten().map(|term| self.expr(term)));
            return drop(self.call(abi::emit_sums, counts, &values));
        }
        let (components, listed) = match after {
            Item::Expr(Expr { kind: ExprKind::If { test, then, otherwise }, .. }) => {
                let branch = |expr: &'a Expr| {
                    move |this: &mut Self| this.at(expr.span, |this| this.option(gain, Item::Expr(expr)))
                };
                return self.fork(test, branch(then), branch(otherwise));
            }
            Item::Expr(Expr { kind: ExprKind::List(parts), .. }) if are_plain(parts) => (self.exprs(parts), true),
            after => (vec![self.item(after)], false),
        };
        let allowed = components.len() == 1 || (info.play != Play::Scoring && !info.has_ending);
        // The parts of every component, if they are at hand. Alone, an unknown value might yet be a list.
        let parts = components.iter().map(|component| match info.parameters.len() {
            1 => (listed || component.is_small() || component.items().is_some()).then(|| vec![component.clone()]),
            arity => component.items().filter(|parts| parts.len() == arity),
        });
        let parts: Option<Vec<Vec<Val>>> = parts.collect();
        let components: Vec<Val> = match parts {
            Some(_) if allowed => components,
            _ => components.into_iter().map(|component| self.allocated(component)).collect(),
        };
        let after =
            if listed && (parts.is_none() || !allowed) { Some(self.call(abi::new_list, 0, &components)) } else { None };
        let hand_over = |this: &mut Self| match (&parts, &after) {
            (Some(parts), None) => this.call(abi::emit_parts, 0, &[vec![gain.clone()], parts.concat()].concat()),
            _ => {
                this.call(abi::emit_option, 0, &[gain.clone(), after.clone().unwrap_or_else(|| components[0].clone())])
            }
        };
        match self.sink.clone() {
            Sink::Moves(Some(dense)) if components.len() == 1 || takes_mex(info) => {
                let (missed, done) = (self.cold_block(), self.next_block());
                self.fold(&dense, gain, &components, missed);
                self.b.ins().jump(done, &[]);
                self.enter(missed);
                hand_over(self);
                self.join(done);
            }
            _ => drop(hand_over(self)),
        }
    }

    /// Marks the move's value as seen, or keeps it if it is the best. Goes to `missed` if it has none yet.
    fn fold(&mut self, dense: &DenseValues, gain: &Val, components: &[Val], missed: Block) {
        let mut value = self.number(0);
        for component in components {
            let cell = self.cell(dense, component, missed);
            value = self.b.ins().bxor(value, cell);
        }
        let before = self.b.use_var(dense.folded);
        let folded = self.b.ins().iadd_imm_s(before, 1);
        if takes_mex(&self.engine.info) {
            let index = self.b.ins().band_imm_s(before, Marks::WAITING as i64 - 1);
            let offset = self.b.ins().ishl_imm_u(index, 2);
            let address = self.b.ins().iadd(dense.marks, offset);
            self.b.ins().istore32(MEMORY, value, address, offset_of!(Marks, waiting) as i32);
            let (room, ready) = (self.b.ins().band_imm_s(folded, Marks::WAITING as i64 - 1), self.next_block());
            self.unless(room, |this| {
                this.call_unchecked(abi::mark, room, &[Val::Int(dense.marks)]);
                this.b.ins().jump(ready, &[]);
            });
            self.join(ready);
        } else {
            let gain = self.small_or(gain, missed);
            let score = self.arithmetic(mexlab_lang::BinaryOp::Sub, gain, value, None, Some(missed));
            let best = self.b.use_var(dense.best);
            let best = self.b.ins().smax(best, score);
            self.b.def_var(dense.best, best);
        }
        self.b.def_var(dense.folded, folded);
    }

    /// The value of one position in the table.
    fn cell(&mut self, dense: &DenseValues, position: &Val, missed: Block) -> Value {
        let arity = dense.axes.len();
        let parts = match position.items().filter(|parts| parts.len() == arity) {
            _ if arity == 1 => vec![position.clone()],
            Some(parts) => parts,
            None => {
                let (found, array) = self.words(position);
                let fits = self.compare_with(IntCC::Equal, found, tag(Kind::Tuple, arity) as i64);
                self.require(fits, missed);
                (0..arity).map(|i| self.field(array, i)).collect()
            }
        };
        let mut index = self.number(0);
        for (part, &(low, length)) in parts.iter().zip(&dense.axes) {
            let coordinate = self.small_or(part, missed);
            // The runtime must see a boolean, if the rules could tell it from an integer.
            if self.engine.spellings[0].matter() && part.may_be(&[Kind::Bool]) {
                let (found, _) = self.words(part);
                let is_integer = self.has_kind(found, Kind::Int);
                self.require(is_integer, missed);
            }
            let offset = self.b.ins().isub(coordinate, low);
            let inside = self.b.ins().icmp(IntCC::UnsignedLessThan, offset, length);
            self.require(inside, missed);
            let row = self.b.ins().imul(index, length);
            index = self.b.ins().iadd(row, offset);
        }
        let offset = self.b.ins().ishl_imm_u(index, 2);
        let address = self.b.ins().iadd(dense.cells, offset);
        let cell = self.b.ins().sload32(MEMORY, address, 0);
        let solved = self.b.ins().band_imm_s(cell, 1);
        self.require(solved, missed);
        self.b.ins().sshr_imm_u(cell, 1)
    }
}
