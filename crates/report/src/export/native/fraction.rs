//! Arithmetic on fractions, which the support functions keep in lowest terms and within 128 bits.

use mexlab_model::law::Binary;

use super::arithmetic::{int, remainders};
use super::bounds::{Bounds, Shape};
use super::code::Code;
use super::writer::Writer;

pub fn takes_fractions(op: Binary) -> bool {
    use Binary::{Add, Div, FloorDiv, Inverse, Max, Min, Mod, Mul, Pow, Sub};
    matches!(op, Add | Sub | Mul | Div | FloorDiv | Mod | Pow | Min | Max | Inverse)
}

impl Writer<'_> {
    /// An operator that gives a fraction, or is given one.
    pub fn rational(&mut self, op: Binary, a: Code, b: Code) -> Code {
        self.may_outgrow = true;
        if op == Binary::Div && a.shape != Shape::Fraction && b.shape != Shape::Fraction {
            return self.call("fraction", &[a, b], Shape::Fraction);
        }
        let right = if matches!(op, Binary::Pow | Binary::Inverse) { int(0, 0) } else { Shape::Fraction };
        let (a, b) = (self.converted(a, &Shape::Fraction), self.converted(b, &right));
        let shape = match op {
            Binary::FloorDiv => Shape::Int(Bounds::ANY),
            Binary::Inverse => remainders(b.bounds()),
            _ => Shape::Fraction,
        };
        let name = match op {
            Binary::Add => "fraction_add",
            Binary::Sub => "fraction_sub",
            Binary::Mul => "fraction_mul",
            Binary::Div => "fraction_div",
            Binary::FloorDiv => "fraction_floor_div",
            Binary::Mod => "fraction_mod",
            Binary::Pow => "fraction_power",
            Binary::Inverse => "fraction_inverse",
            Binary::Min => self.dialect.pick("std::min", "std::cmp::min"),
            _ => self.dialect.pick("std::max", "std::cmp::max"),
        };
        self.call(name, &[a, b], shape)
    }
}
