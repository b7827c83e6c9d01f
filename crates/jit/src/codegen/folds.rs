//! `sum`, `min`, `any` and their like as loops, which never hold all the items of a generator expression at once.

use cranelift_codegen::ir::InstBuilder;
use cranelift_codegen::ir::condcodes::IntCC;
use mexlab_lang::{BinaryOp, Builtin, CompareOp, Expr};

use super::access::ItemPlace;
use super::variables::{Key, Type};
use super::{Generator, Val};
use crate::runtime::builtin::NO_NEXT;
use crate::runtime::{V, abi};

impl<'a> Generator<'a, '_> {
    /// The lesser or the greater of two values, and `best` if they are equal.
    pub(super) fn extreme(&mut self, least: bool, best: Val, other: Val) -> Val {
        let [best, other] = [best, other].map(|value| self.allocated(value));
        let better =
            self.comparison(if least { CompareOp::Less } else { CompareOp::Greater }, other.clone(), best.clone());
        let (better, (tag, bits), (other_tag, other_bits)) =
            (self.truth(&better), self.words(&best), self.words(&other));
        let chosen =
            Val::Any(self.b.ins().select(better, other_tag, tag), self.b.ins().select(better, other_bits, bits));
        chosen.assume(if best.ty() == other.ty() { best.ty() } else { Type::Any })
    }

    /// `min` or `max` of a generator expression.
    pub(super) fn extreme_of(&mut self, builtin: Builtin, items: &'a Expr, default: Option<&'a Expr>) -> Val {
        let (default, live, zero) = (default.map(|default| self.expr(default)), self.live.len(), self.number(0));
        let (best, found) = (self.empty_slot(Key::Total(items.span)), self.counter(zero));
        self.for_each(items, true, &mut |this, item| {
            let item = this.item(item);
            let (item, has_best, one) = (this.allocated(item), this.b.use_var(found.bits), this.number(1));
            // This arm comes first in the code, so that the slot has a type when the other reads it.
            let is_first = this.compare_with(IntCC::Equal, has_best, 0);
            let first = |this: &mut Self| {
                this.set(best, &item);
                Val::int(0)
            };
            this.choose(is_first, first, |this| {
                let before = this.get(best);
                let after = this.extreme(builtin == Builtin::Min, before, item.clone());
                this.set(best, &after);
                Val::int(0)
            });
            this.b.def_var(found.bits, one);
        });
        self.live.truncate(live);
        let found = self.b.use_var(found.bits);
        if let Some(default) = default {
            return self.choose(found, |this| this.get(best), |_| default);
        }
        self.unless(found, |this| this.raise_from(abi::call_builtin, builtin as i64, &[Val::Known(V::EMPTY)]));
        self.get(best)
    }

    /// `sum` with `Add`, and `prod` with `Mul`.
    pub(super) fn total(&mut self, op: BinaryOp, items: &'a Expr, start: Option<&'a Expr>) -> Val {
        let start = start.map_or(Val::int((op == BinaryOp::Mul).into()), |start| self.expr(start));
        let live = self.live.len();
        let total = self.slot(Key::Total(items.span), &start);
        self.stream(items, true, &mut |this, item| {
            let (item, before) = (this.item(item), this.get(total));
            let after = this.binary(op, before, item, abi::binary);
            this.set(total, &after);
        });
        self.live.truncate(live);
        self.get(total)
    }

    /// `Counter` of a generator expression.
    pub(super) fn tally(&mut self, items: &'a Expr) -> Val {
        let counter = self.call(abi::new_counter, 0, &[]);
        self.for_each(items, true, &mut |this, item| {
            let item = this.item(item);
            let place = ItemPlace::Element { container: counter.clone(), index: this.allocated(item) };
            let before = this.load_item(&place);
            let after = this.binary(BinaryOp::Add, before, Val::int(1), abi::binary);
            this.store_item(place, Some(after));
        });
        counter
    }

    pub(super) fn any_or_all(&mut self, items: &'a Expr, decisive: bool) -> Val {
        let (mut merge, decided) = (self.merge(), self.next_block());
        self.for_each(items, false, &mut |this, item| {
            let item = this.item(item);
            let truth = this.truth(&item);
            let undecided = this.compare_with(if decisive { IntCC::Equal } else { IntCC::NotEqual }, truth, 0);
            this.require(undecided, decided);
        });
        self.bring(&mut merge, &Val::Known(V::bool(!decisive)));
        self.enter(decided);
        self.bring(&mut merge, &Val::Known(V::bool(decisive)));
        self.merged(merge)
    }

    /// `next` of a generator expression.
    pub(super) fn first(&mut self, items: &'a Expr, default: Option<&'a Expr>) -> Val {
        let (default, mut merge) = (default.map(|default| self.expr(default)), self.merge());
        self.for_each(items, false, &mut |this, item| {
            let item = this.item(item);
            this.bring(&mut merge, &item);
            this.unreachable();
        });
        let default = default.unwrap_or_else(|| self.failed(NO_NEXT.to_owned()));
        self.bring(&mut merge, &default);
        self.merged(merge)
    }
}
