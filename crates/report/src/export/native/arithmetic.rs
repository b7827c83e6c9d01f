//! The integer operators, each in the plainest form that is exact within its operands' bounds.

use mexlab_model::law::{Binary, Expr};

use super::bounds::{Bounds, Shape};
use super::code::{Code, Form, Rank};
use super::writer::Writer;

pub fn int(low: i128, high: i128) -> Shape {
    Shape::Int(Bounds::new(low, high))
}

pub fn remainders(divisor: Bounds) -> Shape {
    int((divisor.low + 1).min(0), (divisor.high - 1).max(0))
}

fn shifted_left(n: i128, count: i128) -> i128 {
    n.saturating_mul(2_i128.saturating_pow(count.clamp(0, 128) as u32))
}

impl Writer<'_> {
    /// The operator as the language has it.
    fn plain(&mut self, rank: Rank, a: Code, symbol: &str, b: &Code, bounds: Bounds) -> Code {
        self.peak = self.peak.max(bounds.magnitude());
        let is_narrow = a.form == Form::Literal && b.form == Form::Literal;
        let a = if is_narrow && bounds.magnitude() > i32::MAX.into() { self.typed(a) } else { a };
        Code::infix(rank, &a, symbol, b, Shape::Int(bounds))
    }

    /// A support function that stops the program if the result does not fit.
    pub fn checked(&mut self, name: &str, arguments: &[Code], bounds: Bounds) -> Code {
        self.may_outgrow |= bounds.needs_check();
        self.call(name, arguments, Shape::Int(bounds))
    }

    /// A method of Rust's integers.
    pub fn method(&self, receiver: Code, name: &str, argument: &str, shape: Shape) -> Code {
        Code::atom(format!("{}.{name}({argument})", self.typed(receiver).at_least(Rank::Atom)), shape)
    }

    /// `+`, `-` or `*`.
    pub fn ring(&mut self, op: Binary, a: Code, b: Code) -> Code {
        let (rank, symbol, name, apply): (_, _, _, fn(i128, i128) -> i128) = match op {
            Binary::Add if b.bounds().high < 0 && b.is_simple() && b.form == Form::Literal => {
                let b = self.literal(-b.bounds().high);
                return self.ring(Binary::Sub, a, b);
            }
            Binary::Add => (Rank::Sum, "+", "checked_add", i128::saturating_add),
            Binary::Sub => (Rank::Sum, "-", "checked_sub", i128::saturating_sub),
            _ => (Rank::Product, "*", "checked_mul", i128::saturating_mul),
        };
        let mut bounds = a.bounds().corners(b.bounds(), apply);
        if op == Binary::Mul && a.text == b.text {
            bounds.low = bounds.low.max(0);
        }
        if bounds.needs_check() { self.checked(name, &[a, b], bounds) } else { self.plain(rank, a, symbol, &b, bounds) }
    }

    pub fn floor_div(&mut self, a: Code, b: Code) -> Code {
        let (top, bottom) = (a.bounds(), b.bounds());
        let bounds = match bottom.low {
            1.. => top.corners(bottom, i128::div_euclid),
            0 => top.corners(Bounds::new(1, bottom.high), i128::div_euclid),
            _ => Bounds::new(-top.magnitude(), top.magnitude()),
        };
        self.division(a, b, ["/", "div_euclid", "floor_div"], bounds)
    }

    fn division(&mut self, a: Code, b: Code, [symbol, method, function]: [&str; 3], bounds: Bounds) -> Code {
        match b.bounds().low {
            1.. if a.bounds().low >= 0 => self.plain(Rank::Product, a, symbol, &b, bounds),
            1.. if self.is_rust() => self.method(a, method, &b.text, Shape::Int(bounds)),
            _ => self.call(function, &[a, b], Shape::Int(bounds)),
        }
    }

    /// With `only_zero`, the caller asks no more than whether the remainder is 0, so its sign is free.
    pub fn floor_mod(&mut self, left: &Expr, right: &Expr, only_zero: bool) -> Code {
        if let Some(code) = self.reduced(left, right) {
            return code;
        }
        let (a, b) = (self.number(left), self.number(right));
        if a.shape == Shape::Fraction || b.shape == Shape::Fraction {
            return self.rational(Binary::Mod, a, b);
        }
        let bounds = remainders(b.bounds()).bounds();
        if only_zero && b.bounds().low > 0 {
            return self.plain(Rank::Product, a, "%", &b, Bounds::new(-bounds.high, bounds.high));
        }
        self.division(a, b, ["%", "rem_euclid", "floor_mod"], bounds)
    }

    pub fn power(&mut self, base: Code, exponent: Code) -> Code {
        let (size, count) = (base.bounds().magnitude(), exponent.bounds());
        if count.within(2, 2) && exponent.is_simple() {
            let base = self.settled("base", base);
            return self.ring(Binary::Mul, base.clone(), base);
        }
        if base.text == "2" {
            return self.shift_left(self.literal(1), exponent);
        }
        let high = size.saturating_pow(count.high.clamp(0, 128) as u32).max(1);
        let bounds = Bounds::new(if base.bounds().low >= 0 { 0 } else { -high }, high);
        self.checked("power", &[base, exponent], bounds)
    }

    pub fn shift_left(&mut self, a: Code, count: Code) -> Code {
        let bounds = a.bounds().corners(count.bounds(), shifted_left);
        // C++17 leaves the shift of a negative number undefined.
        if bounds.needs_check() || a.bounds().low < 0 || !count.bounds().within(0, 125) {
            return self.checked("shift_left", &[a, count], bounds);
        }
        self.shift(a, "<<", &count, bounds)
    }

    pub fn shift_right(&mut self, a: Code, count: Code) -> Code {
        let bounds = a.bounds().corners(count.bounds(), |n, count| n >> count.clamp(0, 127));
        if !count.bounds().within(0, 61) {
            return self.call("shift_right", &[a, count], Shape::Int(bounds));
        }
        self.shift(a, ">>", &count, bounds)
    }

    /// A shift has the type of its left side alone, which must have room for the count.
    fn shift(&mut self, a: Code, symbol: &str, count: &Code, bounds: Bounds) -> Code {
        self.peak = self.peak.max(1 << count.bounds().high);
        self.plain(Rank::Bits, self.typed(a), symbol, count, bounds)
    }

    /// `&`, `|` or `^`.
    pub fn bitwise(&mut self, op: Binary, a: Code, b: Code) -> Code {
        let (left, right) = (a.bounds(), b.bounds());
        let natural_high = [left, right].into_iter().filter(|side| side.low >= 0).map(|side| side.high).min();
        let (symbol, bounds) = match (op, natural_high) {
            (Binary::BitAnd, Some(high)) => ("&", Bounds::new(0, high)),
            (Binary::BitAnd, None) => ("&", left.join(right).filled()),
            (Binary::BitOr, _) => ("|", left.join(right).filled()),
            _ => ("^", left.join(right).filled()),
        };
        let code = self.plain(Rank::Bits, a, symbol, &b, bounds);
        // The one result that cannot be negated must not pass unnoticed.
        if bounds.low == Bounds::ANY.low { self.checked("checked_add", &[code, self.literal(0)], bounds) } else { code }
    }

    /// `min` or `max`.
    pub fn extreme(&mut self, op: Binary, a: Code, b: Code) -> Code {
        let (name, pick): (_, fn(i128, i128) -> i128) =
            if op == Binary::Min { ("min", i128::min) } else { ("max", i128::max) };
        let shape = Shape::Int(a.bounds().corners(b.bounds(), pick));
        if !self.is_rust() {
            let kind = if a.form == Form::Literal || b.form == Form::Literal { "<Int>" } else { "" };
            return self.call(&format!("std::{name}{kind}"), &[a, b], shape);
        }
        let (a, b) = if a.form == Form::Literal { (b, a) } else { (a, b) };
        self.method(a, name, &b.text, shape)
    }

    pub fn gcd(&mut self, a: Code, b: Code) -> Code {
        let shape = int(0, a.bounds().join(b.bounds()).magnitude());
        self.call("gcd", &[a, b], shape)
    }

    /// The root of a product can fit where the product does not, as in `isqrt(5 * n * n)`.
    pub fn isqrt(&mut self, operand: &Expr) -> Code {
        let square = match operand {
            Expr::Binary(Binary::Mul, left, right) => {
                let (a, b) = (self.integer(left), self.integer(right));
                if a.bounds().corners(b.bounds(), i128::saturating_mul).needs_check() {
                    let sizes = [&a, &b].map(|side| side.bounds().magnitude());
                    self.may_outgrow |= sizes.iter().any(|size| size >> 120 != 0);
                    let high = (sizes[0].isqrt() + 1).saturating_mul(sizes[1].isqrt() + 1).min(1 << 120);
                    return self.call("isqrt_product", &[a, b], int(0, high));
                }
                self.ring(Binary::Mul, a, b)
            }
            _ => self.integer(operand),
        };
        let high = square.bounds().high.max(0).isqrt();
        self.call("isqrt", &[square], int(0, high))
    }
}
