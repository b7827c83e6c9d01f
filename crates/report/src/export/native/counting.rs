//! Factorials, binomials, powers and linear recurrences: exactly, or modulo a constant without the large number.

use mexlab_model::law::{Binary, Expr, Reduced};

use super::arithmetic::{int, remainders};
use super::bounds::{Bounds, Shape};
use super::code::Code;
use super::writer::Writer;

impl Writer<'_> {
    /// `operation % modulus`, if it can be had without forming the operation's value.
    pub fn reduced(&mut self, operation: &Expr, modulus: &Expr) -> Option<Code> {
        let whole = operation.clone() % modulus.clone();
        let Some((operation, modulus)) = whole.as_reduced() else {
            let Expr::Binary(Binary::Pow, base, exponent) = operation else { return None };
            return self.power_mod("power_mod", [base, exponent, modulus]);
        };
        // The support functions multiply residues plainly.
        self.peak = self.peak.max(i128::from(modulus).pow(2));
        let (name, mut arguments) = match operation {
            Reduced::Power { base, exponent } => {
                return self.power_mod("power_residue", [base, exponent, &modulus.into()]);
            }
            Reduced::Factorial(n) => ("factorial_mod", vec![self.integer(n)]),
            Reduced::Binomial(n, k) => ("binomial_mod", vec![self.integer(n), self.integer(k)]),
            Reduced::Recurrence { coefficients, initial, index } => {
                let is_whole = [coefficients, initial].iter().all(|terms| !self.is_fractional(terms));
                return is_whole.then(|| self.recurrence([coefficients, initial, index], Some(modulus)));
            }
        };
        arguments.push(self.literal(modulus.into()));
        Some(self.call(name, &arguments, int(0, i128::from(modulus) - 1)))
    }

    fn is_fractional(&mut self, expr: &Expr) -> bool {
        self.nested(|w| w.expression(expr)).1.shape.item() == Shape::Fraction
    }

    fn power_mod(&mut self, name: &str, [base, exponent, modulus]: [&Expr; 3]) -> Option<Code> {
        if self.is_fractional(base) || self.is_fractional(modulus) {
            return None;
        }
        let arguments = [base, exponent, modulus].map(|e| self.integer(e));
        Some(self.call(name, &arguments, remainders(arguments[2].bounds())))
    }

    pub fn recurrence(&mut self, [coefficients, initial, index]: [&Expr; 3], modulus: Option<i64>) -> Code {
        let (coefficients, initial) = (self.expression(coefficients), self.expression(initial));
        let shape = coefficients.shape.join(&initial.shape);
        let mut arguments =
            vec![self.converted(coefficients, &shape), self.converted(initial, &shape), self.integer(index)];
        self.may_outgrow |= modulus.is_none();
        arguments.extend(modulus.map(|modulus| self.literal(modulus.into())));
        match (modulus, shape.item()) {
            (Some(modulus), _) => self.call("recurrence_mod", &arguments, int(0, i128::from(modulus) - 1)),
            (None, Shape::Fraction) => self.call("fraction_recurrence", &arguments, Shape::Fraction),
            (None, _) => self.call("recurrence", &arguments, Shape::Int(Bounds::ANY)),
        }
    }

    pub fn factorial(&mut self, n: Code) -> Code {
        let most = (1..=n.bounds().high.min(40)).fold(1, i128::saturating_mul);
        self.checked("factorial", &[n], Bounds::new(1, most))
    }

    pub fn binomial(&mut self, n: Code, k: Code) -> Code {
        let most = n.bounds().high.max(1).saturating_pow(k.bounds().high.clamp(0, 128) as u32);
        self.checked("binomial", &[n, k], Bounds::new(0, most))
    }

    pub fn inverse(&mut self, n: Code, modulus: Code) -> Code {
        let shape = remainders(modulus.bounds());
        self.call("inverse", &[n, modulus], shape)
    }

    pub fn exact_div(&mut self, a: Code, b: Code) -> Code {
        let (size, is_natural) = (a.bounds().magnitude(), a.bounds().low >= 0 && b.bounds().low >= 0);
        self.call("exact_div", &[a, b], int(if is_natural { 0 } else { -size }, size))
    }
}
