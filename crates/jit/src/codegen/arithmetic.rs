//! Integer operators inline, with Python's rounding. Whatever they cannot do goes to the runtime.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{Block, InstBuilder, Value};
use mexlab_lang::{BinaryOp, Builtin, Span, UnaryOp};

use super::variables::Type;
use super::{Generator, Val};
use crate::runtime::abi::{self, Entry};
use crate::runtime::fault::OVERFLOW;
use crate::runtime::number::{self, DIVISION_BY_ZERO, MODULO_BY_ZERO, NEGATIVE_SHIFT};

impl Generator<'_, '_> {
    /// The type of a result that is an integer of unknown size.
    pub(super) fn integer_type(&self) -> Type {
        if self.engine.unbounded { Type::Any } else { Type::Int }
    }

    /// `general` is the runtime's form of the operator, for operands of any kind.
    pub(super) fn binary(&mut self, op: BinaryOp, a: Val, b: Val, general: Entry) -> Val {
        use BinaryOp::*;
        if let Some(folded) = a.known().zip(b.known()).and_then(|(a, b)| number::quick(op, a, b)) {
            return Val::Known(folded);
        }
        if op == Mod && a.known().is_some_and(|template| template.is_text()) {
            return self.call(abi::percent, 0, &[a, b]);
        }
        if op == Pow && a.may_be_small() && b.may_be_small() && (b.constant() == Some(2) || a.constant() == Some(2)) {
            let quick = |this: &mut Self, escape| {
                let [x, y] = [&a, &b].map(|operand| this.small_or(operand, escape));
                let (op, x, y) = if b.constant() == Some(2) { (Mul, x, x) } else { (ShiftLeft, this.number(1), y) };
                Val::Int(this.arithmetic(op, x, y, None, Some(escape)))
            };
            let ty = self.integer_type();
            return self.either(quick, |this| this.call(general, op as i64, &[a.clone(), b.clone()]).assume(ty));
        }
        let operands = [a, b].map(|operand| self.allocated(operand));
        let [a, b] = &operands;
        let (logical, both) = (matches!(op, BitAnd | BitOr | BitXor), a.is_small() && b.is_small());
        // Whether Python gives an integer or fails, whatever the other operand is.
        let integral = match op {
            BitAnd | BitOr | BitXor => a.ty() == Type::Int || b.ty() == Type::Int,
            Add | Sub => a.is_small() || b.is_small(),
            Mul => both,
            FloorDiv | Mod | Pow | ShiftLeft | ShiftRight => true,
        };
        let stays_small =
            both && (matches!(op, Mod | ShiftRight) || logical || op == FloorDiv && b.constant() > Some(0));
        let slow = |this: &mut Self| this.call(general, op as i64, &operands);
        if op == Pow || !a.may_be_small() || !b.may_be_small() {
            return slow(self).assume(if integral { self.integer_type() } else { Type::Any });
        }
        if stays_small || integral && !self.engine.unbounded {
            let [x, y] = [a, b].map(|operand| self.small_blaming(operand, abi::mismatch, op as i64, &operands));
            let result = self.arithmetic(op, x, y, b.constant(), None);
            return if logical && !integral { Val::Bool(result) } else { Val::Int(result) };
        }
        let quick = |this: &mut Self, escape| {
            let [x, y] = [a, b].map(|operand| this.small_or(operand, escape));
            let result = this.arithmetic(op, x, y, b.constant(), Some(escape));
            if !logical || integral {
                return Val::Int(result);
            }
            // Two booleans give a boolean, and the tag of a boolean is 1.
            let (tag_a, tag_b) = (this.words(a).0, this.words(b).0);
            Val::Any(this.b.ins().band(tag_a, tag_b), result)
        };
        self.either(quick, slow)
    }

    /// `(a + b) % modulus` or `(a - b) % modulus`, with the sum at `span`. Residues need no division.
    pub(super) fn reduced(&mut self, op: BinaryOp, [a, b]: [Val; 2], modulus: i64, span: Span) -> Val {
        if a.may_be_small() && b.may_be_small() {
            let ((x, y), m) = ((self.words(&a), self.words(&b)), self.number(modulus));
            let (sum, other) = match op {
                BinaryOp::Add => (self.b.ins().iadd(x.1, y.1), self.number(-modulus)),
                _ => (self.b.ins().isub(x.1, y.1), m),
            };
            let other = self.b.ins().iadd(sum, other);
            let rest = self.b.ins().umin(sum, other);
            // If `a` is a residue, a sum that has wrapped round is far from any.
            let starts_small = |this: &mut Self| {
                let near = this.b.ins().icmp(IntCC::UnsignedLessThan, x.1, m);
                let tags = this.b.ins().bor(x.0, y.0);
                let small = this.is_small_tag(tags);
                if a.is_small() && b.is_small() { near } else { this.b.ins().band(near, small) }
            };
            let starts_small = self.relies_on(starts_small);
            if self.relies_on(|this| this.b.ins().icmp(IntCC::UnsignedLessThan, rest, m)) && starts_small {
                return Val::Int(rest);
            }
        }
        let sum = self.at(span, |this| this.binary(op, a, b, abi::binary));
        self.binary(BinaryOp::Mod, sum, Val::int(modulus), abi::binary)
    }

    pub(super) fn unary(&mut self, op: UnaryOp, value: Val) -> Val {
        if op == UnaryOp::Not {
            let truth = self.truth(&value);
            let negation = self.compare_with(IntCC::Equal, truth, 0);
            return self.boolean(negation);
        }
        let value = if self.engine.unbounded { value } else { Val::Int(self.small(&value)) };
        let (op, first) = match op {
            UnaryOp::Negate => (BinaryOp::Sub, 0),
            UnaryOp::Invert => (BinaryOp::BitXor, -1),
            _ => (BinaryOp::Add, 0),
        };
        self.binary(op, Val::int(first), value, abi::binary)
    }

    pub(super) fn abs(&mut self, value: Val) -> Val {
        let quick = |this: &mut Self, escape| {
            let n = this.small_or(&value, escape);
            let fits = this.compare_with(IntCC::NotEqual, n, i64::MIN);
            this.require(fits, escape);
            Val::Int(this.b.ins().iabs(n))
        };
        self.either(quick, |this| this.call_builtin(Builtin::Abs, std::slice::from_ref(&value), 0))
    }

    /// Goes on if `fine`. Otherwise goes to `escape`, or without one fails with `message`.
    fn check(&mut self, fine: Value, escape: Option<Block>, message: &str) {
        match escape {
            Some(escape) => self.require(fine, escape),
            None => self.guard(fine, message),
        }
    }

    /// Any operator but `**` on 64-bit integers. `constant` is `y`, if that is known.
    pub(super) fn arithmetic(
        &mut self,
        op: BinaryOp,
        x: Value,
        y: Value,
        constant: Option<i64>,
        escape: Option<Block>,
    ) -> Value {
        let (result, overflows) = match op {
            BinaryOp::BitAnd => return self.b.ins().band(x, y),
            BinaryOp::BitOr => return self.b.ins().bor(x, y),
            BinaryOp::BitXor => return self.b.ins().bxor(x, y),
            BinaryOp::FloorDiv | BinaryOp::Mod => return self.divide(op == BinaryOp::Mod, x, y, constant, escape),
            // A comparison goes into the branch, where the overflow flag would first be copied to a register.
            BinaryOp::Add | BinaryOp::Sub if constant > Some(0) => {
                let (result, wrapped) = match op {
                    BinaryOp::Add => (self.b.ins().iadd(x, y), IntCC::SignedLessThan),
                    _ => (self.b.ins().isub(x, y), IntCC::SignedGreaterThan),
                };
                (result, self.b.ins().icmp(wrapped, result, x))
            }
            BinaryOp::Add => self.b.ins().sadd_overflow(x, y),
            BinaryOp::Sub => self.b.ins().ssub_overflow(x, y),
            BinaryOp::Mul => self.b.ins().smul_overflow(x, y),
            BinaryOp::Pow => unreachable!("powers are left to the runtime"),
            BinaryOp::ShiftLeft | BinaryOp::ShiftRight => {
                if constant < Some(0) {
                    let natural = self.compare_with(IntCC::SignedGreaterThanOrEqual, y, 0);
                    self.check(natural, escape, NEGATIVE_SHIFT);
                }
                let most = self.number(63);
                let count = self.b.ins().umin(y, most);
                if op == BinaryOp::ShiftRight {
                    return self.b.ins().sshr(x, count);
                }
                let (inside, zero) = (self.b.ins().icmp(IntCC::Equal, count, y), self.number(0));
                let shifted = self.b.ins().ishl(x, count);
                let shifted = self.b.ins().select(inside, shifted, zero);
                let back = self.b.ins().sshr(shifted, count);
                (shifted, self.b.ins().icmp(IntCC::NotEqual, back, x))
            }
        };
        let (next, failed) = (self.next_block(), escape.unwrap_or_else(|| self.cold_block()));
        self.b.ins().brif(overflows, failed, &[], next, &[]);
        if escape.is_none() {
            self.enter(failed);
            self.raise(abi::Trouble::Message(OVERFLOW.to_owned()));
        }
        self.enter(next);
        result
    }

    /// Whether `x` is not negative and `y` is positive, so that the machine rounds as Python does.
    fn are_natural(&mut self, x: Value, y: Value, constant: Option<i64>) -> Value {
        if constant > Some(0) {
            return self.compare_with(IntCC::SignedGreaterThanOrEqual, x, 0);
        }
        let less = self.b.ins().iadd_imm_s(y, -1);
        let signs = self.b.ins().bor(x, y);
        let signs = self.b.ins().bor(signs, less);
        self.compare_with(IntCC::SignedGreaterThanOrEqual, signs, 0)
    }

    fn divide(&mut self, modulo: bool, x: Value, y: Value, constant: Option<i64>, escape: Option<Block>) -> Value {
        match constant {
            Some(n @ 1..) if n.count_ones() == 1 && modulo => return self.b.ins().band_imm_s(x, n - 1),
            Some(n @ 1..) if n.count_ones() == 1 => return self.b.ins().sshr_imm_u(x, i64::from(n.ilog2())),
            _ if self.relies_on(|this| this.are_natural(x, y, constant)) => {
                return if modulo { self.b.ins().urem(x, y) } else { self.b.ins().udiv(x, y) };
            }
            Some(1..) => {
                // For negative x, x // y is ~(~x // y), and ~x is not negative.
                let sign = self.b.ins().sshr_imm_u(x, 63);
                let natural = self.b.ins().bxor(x, sign);
                let quotient = self.b.ins().udiv(natural, y);
                let quotient = self.b.ins().bxor(quotient, sign);
                let multiple = self.b.ins().imul(quotient, y);
                return if modulo { self.b.ins().isub(x, multiple) } else { quotient };
            }
            _ => self.check(y, escape, if modulo { MODULO_BY_ZERO } else { DIVISION_BY_ZERO }),
        }
        let (truncated, rest) = if modulo {
            let rest = self.b.ins().srem(x, y);
            (rest, rest)
        } else {
            let (not_least, not_minus_one) = (self.b.ins().bxor_imm_s(x, i64::MIN), self.b.ins().bnot(y));
            let fits = self.b.ins().bor(not_least, not_minus_one);
            self.check(fits, escape, OVERFLOW);
            let quotient = self.b.ins().sdiv(x, y);
            let multiple = self.b.ins().imul(quotient, y);
            (quotient, self.b.ins().isub(x, multiple))
        };
        // All ones if the machine rounded the other way: there is a remainder, and its sign is not the divisor's.
        let signs = self.b.ins().bxor(rest, y);
        let differ = self.b.ins().sshr_imm_u(signs, 63);
        let wrong_way = self.b.ins().select(rest, differ, rest);
        let correction = if modulo { self.b.ins().band(wrong_way, y) } else { wrong_way };
        self.b.ins().iadd(truncated, correction)
    }
}
