//! Truth, comparisons, and branching on them.

use cranelift_codegen::ir::condcodes::{CondCode, IntCC};
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{Block, InstBuilder, Value};
use mexlab_lang::{CompareOp, Expr, ExprKind, UnaryOp};

use super::builder::MEMORY;
use super::variables::Type;
use super::{Generator, Val};
use crate::runtime::{Kind, abi, set, tag};

impl<'a> Generator<'a, '_> {
    /// Not zero if `value` is true.
    pub(super) fn truth(&mut self, value: &Val) -> Value {
        let value = self.allocated(value.clone());
        let (tag, bits) = self.words(&value);
        if value.is_small() {
            return bits;
        }
        let of_object = |this: &mut Self| {
            let quick = |this: &mut Self, escape| {
                let storage = this.storage(&value, escape);
                Val::Int(this.length_of(&storage))
            };
            this.either(quick, |this| this.call(abi::truth, 0, std::slice::from_ref(&value)).assume(Type::Int))
        };
        let small = self.is_small_tag(tag);
        let truth =
            if value.may_be_small() { self.choose(small, |_| Val::Int(bits), of_object) } else { of_object(self) };
        self.words(&truth).1
    }

    /// Goes on if `test` is true, and otherwise to `escape`.
    pub(super) fn require_true(&mut self, test: &'a Expr, escape: Block) {
        self.require_truth(test, true, escape);
    }

    pub(super) fn require_truth(&mut self, test: &'a Expr, wanted: bool, escape: Block) {
        self.at(test.span, |this| match (&test.kind, wanted) {
            _ if this.is_too_large() => {}
            (ExprKind::Unary(UnaryOp::Not, inner), _) => this.require_truth(inner, !wanted, escape),
            (ExprKind::And(all), true) | (ExprKind::Or(all), false) => this.require_all(all, wanted, escape),
            (ExprKind::And(any) | ExprKind::Or(any), _) => {
                let met = this.next_block();
                this.require_all(any, !wanted, met);
                this.b.ins().jump(escape, &[]);
                this.enter(met);
            }
            _ => {
                let value = this.expr(test);
                let (truth, next) = (this.truth(&value), this.next_block());
                let (yes, no) = if wanted { (next, escape) } else { (escape, next) };
                this.b.ins().brif(truth, yes, &[], no, &[]);
                this.enter(next);
            }
        });
    }

    fn require_all(&mut self, parts: &'a [Expr], wanted: bool, escape: Block) {
        if !self.require_flags(parts, wanted, escape) {
            parts.iter().for_each(|part| self.require_truth(part, wanted, escape));
        }
    }

    /// `if test: then, else: otherwise`
    pub(super) fn fork(&mut self, test: &'a Expr, then: impl FnOnce(&mut Self), otherwise: impl FnOnce(&mut Self)) {
        let (other, after) = (self.next_block(), self.next_block());
        self.require_true(test, other);
        then(self);
        self.b.ins().jump(after, &[]);
        self.enter(other);
        otherwise(self);
        self.join(after);
    }

    /// `a and b and ...` if `goes_on_while` is true, and `a or b or ...` if it is false.
    pub(super) fn short_circuit(
        &mut self,
        count: usize,
        goes_on_while: bool,
        mut operand: impl FnMut(&mut Self, usize) -> Val,
    ) -> Val {
        if count == 1 {
            return operand(self, 0);
        }
        let mut merge = self.merge();
        for i in 0..count {
            let value = operand(self, i);
            let value = self.allocated(value);
            if i + 1 == count || self.is_too_large() {
                self.bring(&mut merge, &value);
                break;
            }
            let (truth, next, decided) = (self.truth(&value), self.next_block(), self.next_block());
            let (yes, no) = if goes_on_while { (next, decided) } else { (decided, next) };
            self.b.ins().brif(truth, yes, &[], no, &[]);
            self.enter(decided);
            self.bring(&mut merge, &value);
            self.enter(next);
        }
        self.merged(merge)
    }

    /// Always gives a boolean.
    pub(super) fn comparison(&mut self, op: CompareOp, a: Val, b: Val) -> Val {
        let condition = match op {
            CompareOp::Equal | CompareOp::Is => IntCC::Equal,
            CompareOp::NotEqual | CompareOp::IsNot => IntCC::NotEqual,
            CompareOp::Less => IntCC::SignedLessThan,
            CompareOp::LessOrEqual => IntCC::SignedLessThanOrEqual,
            CompareOp::Greater => IntCC::SignedGreaterThan,
            CompareOp::GreaterOrEqual => IntCC::SignedGreaterThanOrEqual,
            CompareOp::In | CompareOp::NotIn => return self.membership(op, a, b),
        };
        let is_none = |value: &Val| value.known().is_some_and(|known| known.is(Kind::None));
        if matches!(op, CompareOp::Is | CompareOp::IsNot) && !is_none(&a) && !is_none(&b) {
            return self.call(abi::comparison, op as i64, &[a, b]).assume(Type::Bool);
        }
        let op = match op {
            CompareOp::Is => CompareOp::Equal,
            CompareOp::IsNot => CompareOp::NotEqual,
            other => other,
        };
        if a.is_small() && b.is_small() {
            let (x, y) = (self.words(&a).1, self.words(&b).1);
            let flag = self.b.ins().icmp(condition, x, y);
            return self.boolean(flag);
        }
        if [condition, condition.complement()].contains(&IntCC::Equal)
            && let Some(equal) = self.plain_equality(&a, &b).or_else(|| self.plain_equality(&b, &a))
        {
            return if condition == IntCC::Equal { equal } else { self.unary(UnaryOp::Not, equal) };
        }
        let operands = [a, b].map(|operand| self.allocated(operand));
        let slow = |this: &mut Self| match op {
            CompareOp::Equal => this.call(abi::equal, 0, &operands).assume(Type::Bool),
            CompareOp::NotEqual => {
                let equal = this.call(abi::equal, 0, &operands).assume(Type::Bool);
                this.unary(UnaryOp::Not, equal)
            }
            _ => this.call(abi::comparison, op as i64, &operands).assume(Type::Bool),
        };
        if !operands.iter().all(Val::may_be_small) {
            return slow(self);
        }
        let quick = |this: &mut Self, escape| {
            let [x, y] = [0, 1].map(|i| this.small_or(&operands[i], escape));
            let flag = this.b.ins().icmp(condition, x, y);
            this.boolean(flag)
        };
        self.either(quick, slow)
    }

    /// `a == b`, if what is known of `b` settles it without the runtime.
    fn plain_equality(&mut self, a: &Val, b: &Val) -> Option<Val> {
        if let Some((left, right)) = a.items().zip(b.items()).filter(|(a, b)| a.len() == b.len() && !a.is_empty()) {
            let equal =
                |this: &mut Self, i: usize| this.comparison(CompareOp::Equal, left[i].clone(), right[i].clone());
            return Some(self.short_circuit(left.len(), true, equal));
        }
        let (&Val::Any(found, bits) | &Val::Of(_, found, bits)) = a else { return None };
        if !self.engine.game_columns.is_empty() {
            return None;
        }
        // Where there may be fractions, a whole one equals an integer.
        if b.is_small() && !self.engine.unbounded {
            let (small, (_, wanted)) = (self.is_small_tag(found), self.words(b));
            let same = self.b.ins().icmp(IntCC::Equal, bits, wanted);
            let flag = self.b.ins().band(small, same);
            return Some(self.boolean(flag));
        }
        if a.kind() == Some(Kind::Str) && b.kind() == Some(Kind::Str) && b.known().is_none() {
            return Some(self.equal_characters(a, b));
        }
        let known = b.known()?;
        if known.tag() == tag(Kind::Str, 1) {
            let is_character = self.compare_with(IntCC::Equal, found, known.tag() as i64);
            let same = |this: &mut Self| {
                let byte = this.b.ins().uload8(I64, MEMORY, bits, 0);
                let flag = this.compare_with(IntCC::Equal, byte, known.bytes()[0].into());
                this.boolean(flag)
            };
            return Some(self.choose(is_character, same, |this| Val::Bool(this.number(0))));
        }
        [tag(Kind::None, 0), tag(Kind::Str, 0), tag(Kind::Tuple, 0)].contains(&known.tag()).then(|| {
            let flag = self.compare_with(IntCC::Equal, found, known.tag() as i64);
            self.boolean(flag)
        })
    }

    /// `a == b` for two strings, which are most often single characters.
    fn equal_characters(&mut self, a: &Val, b: &Val) -> Val {
        let quick = |this: &mut Self, escape| {
            let [x, y] = [a, b].map(|text| {
                let (found, bits) = this.words(text);
                let is_character = this.compare_with(IntCC::Equal, found, tag(Kind::Str, 1) as i64);
                this.require(is_character, escape);
                this.b.ins().uload8(I64, MEMORY, bits, 0)
            });
            let flag = this.b.ins().icmp(IntCC::Equal, x, y);
            this.boolean(flag)
        };
        self.either_way(quick, |this| this.call(abi::equal, 0, &[a.clone(), b.clone()]).assume(Type::Bool))
    }

    fn membership(&mut self, op: CompareOp, item: Val, container: Val) -> Val {
        if let Some(choices) = container.items().filter(|choices| (1..=8).contains(&choices.len())) {
            let (each, all) = if op == CompareOp::In { (CompareOp::Equal, false) } else { (CompareOp::NotEqual, true) };
            let compare = |this: &mut Self, i: usize| this.comparison(each, item.clone(), choices[i].clone());
            return self.short_circuit(choices.len(), all, compare);
        }
        let operands = [item, container].map(|operand| self.allocated(operand));
        let [item, container] = &operands;
        let slow = |this: &mut Self| this.call(abi::contains, 0, &operands).assume(Type::Bool);
        let among_bits = |this: &mut Self, escape| {
            let (tag, record) = this.words(container);
            if container.kind().is_none() {
                let is_set = this.kind_between(tag, Kind::Set, Kind::Frozenset);
                this.require(is_set, escape);
            }
            let index = this.small_or(item, escape);
            let index = this.b.ins().iadd_imm_s(index, -set::LEAST_BIT);
            let has_bit = this.compare_with(IntCC::UnsignedLessThan, index, 128);
            this.require(has_bit, escape);
            let field = this.b.ins().ushr_imm_u(index, 6);
            let address = this.address_of(record, field);
            let word = this.load_payload(address, set::BITS);
            let shifted = this.b.ins().ushr(word, index);
            Val::Bool(this.b.ins().band_imm_s(shifted, 1))
        };
        let may_be_bit = item.may_be_small() && container.may_be(&[Kind::Set, Kind::Frozenset]);
        let found = if may_be_bit { self.either(among_bits, slow) } else { slow(self) };
        if op == CompareOp::In { found } else { self.unary(UnaryOp::Not, found) }
    }
}
