//! Turning a law with a modulus into one that reduces as it goes, so that it forms no large number.
//!
//! Sums, products, quotients and the bases of powers can work on residues. Exponents, indices, conditions
//! and arguments need exact values, and so does every name that they read.

use std::borrow::Cow;
use std::collections::BTreeSet;

use super::{Binary, Driver, Expr, Fold, Function, Law, Name, Scope, Type, Unary, is_prime};
use crate::Int;

/// Below this a prime would divide too many of a formula's divisors, so quotients are formed exactly.
const LEAST_PRIME_TO_DIVIDE_BY: i64 = 1000;
/// Ends the name of a function's copy that is not reduced.
const EXACT: &str = "_exact";

/// An operation under `% modulus` that a back end must compute without forming the large number.
pub enum Reduced<'a> {
    Power {
        base: &'a Expr,
        exponent: &'a Expr,
    },
    Factorial(&'a Expr),
    /// Only for a prime modulus.
    Binomial(&'a Expr, &'a Expr),
    Recurrence {
        coefficients: &'a Expr,
        initial: &'a Expr,
        index: &'a Expr,
    },
}

impl Expr {
    /// The operation and the modulus, if this is a fast-growing operation modulo a constant of at least 2.
    pub fn as_reduced(&self) -> Option<(Reduced<'_>, i64)> {
        let Expr::Binary(Binary::Mod, inner, modulus) = self else { return None };
        let modulus = modulus.as_i64().filter(|&modulus| modulus > 1)?;
        let operation = match &**inner {
            Expr::Binary(Binary::Pow, base, exponent) => Reduced::Power { base, exponent },
            Expr::Unary(Unary::Factorial, n) => Reduced::Factorial(n),
            Expr::Binary(Binary::Binomial, n, k) if is_prime(modulus as u64) => Reduced::Binomial(n, k),
            Expr::Recurrence { coefficients, initial, index } => Reduced::Recurrence { coefficients, initial, index },
            _ => return None,
        };
        Some((operation, modulus))
    }
}

impl Law {
    /// The same function with no [`Law::modulus`]: its expressions say `%` and [`Binary::Inverse`] instead.
    /// This is what every back end that runs a law is to run.
    ///
    /// ```
    /// use mexlab_model::law::{Binary, Expr, Function, LAW, Law, Type};
    /// let body = Expr::int(2).binary(Binary::Pow, Expr::var("n")) - 1;
    /// let mut law = Law::new("a", Function::new(LAW, vec![("n".into(), Type::Int)], Type::Int, body));
    /// law.modulus = Some(7_i64.into());
    /// assert_eq!(law.lowered().python(), "def law(n):\n    return (pow(2, n, 7) - 1) % 7\n");
    /// ```
    pub fn lowered(&self) -> Cow<'_, Law> {
        let Some(modulus) = &self.modulus else { return Cow::Borrowed(self) };
        let mut open: Vec<Function> = self.helpers.iter().map(|helper| reduce(self, helper, modulus)).collect();
        for mut function in self.functions().cloned() {
            function.name = format!("{}{EXACT}", function.name).into();
            function.expressions_mut().into_iter().for_each(call_exact_copies);
            open.push(function);
        }
        let mut law = Law::new(&self.target, reduce(self, &self.main, modulus));
        while let Some(next) = open.iter().position(|helper| law.functions().any(|caller| caller.calls(&helper.name))) {
            law.helpers.insert(0, open.remove(next));
        }
        Cow::Owned(law)
    }
}

fn call_exact_copies(expr: &mut Expr) {
    expr.rewrite(&mut |e| {
        if let Expr::Call(name, _) = e {
            *name = format!("{name}{EXACT}").into();
        }
    });
}

/// Reduces the result, and as many of the features and of the loop's state as nothing needs exactly.
fn reduce(law: &Law, function: &Function, modulus: &Int) -> Function {
    let state = function.repeat.iter().flat_map(|repeat| &repeat.state).map(|(name, _)| name);
    let mut reduced: BTreeSet<Name> = function.features.iter().map(|f| &f.name).chain(state).cloned().collect();
    reduced.retain(|name| function.parameters.iter().all(|(parameter, _)| parameter != name));
    loop {
        let scope = Scope::of(law, function);
        let mut reducer = Reducer { modulus: modulus.clone(), scope, reduced: reduced.clone() };
        let lowered = reducer.function(function);
        if reducer.reduced == reduced {
            return lowered;
        }
        reduced = reducer.reduced;
    }
}

struct Reducer<'a> {
    modulus: Int,
    scope: Scope<'a>,
    /// The names that hold residues. One that turns out to be needed exactly is taken out.
    reduced: BTreeSet<Name>,
}

impl Reducer<'_> {
    fn function(&mut self, function: &Function) -> Function {
        let mut lowered = function.clone();
        for feature in &mut lowered.features {
            feature.value = self.assigned(&feature.name, &feature.value);
        }
        if let Some(repeat) = &mut lowered.repeat {
            for ((name, first), step) in repeat.state.iter_mut().zip(&mut repeat.step) {
                (*first, *step) = (self.assigned(name, first), self.assigned(name, step));
            }
            match &mut repeat.driver {
                Driver::While(condition) => *condition = self.exact(condition),
                Driver::For(source) => source.sequences_mut().into_iter().for_each(|seq| *seq = self.exact(seq)),
            }
        }
        lowered.body = self.residue(&function.body);
        lowered.returns = function.returns.whole();
        lowered
    }

    fn assigned(&mut self, name: &Name, value: &Expr) -> Expr {
        if self.reduced.contains(name) { self.residue(value) } else { self.exact(value) }
    }

    fn exact(&mut self, expr: &Expr) -> Expr {
        self.reduced.retain(|name| !expr.mentions(name));
        let mut expr = expr.clone();
        call_exact_copies(&mut expr);
        expr
    }

    fn can_divide_by(&self, divisor: &Expr) -> bool {
        match divisor {
            Expr::Int(divisor) => divisor.gcd(&self.modulus) == Int::ONE,
            _ => self.modulus.to_i64().is_some_and(|p| p > LEAST_PRIME_TO_DIVIDE_BY && is_prime(p as u64)),
        }
    }

    /// A factor that is congruent to the expression and smaller than the modulus, but perhaps negative.
    fn factor(&mut self, expr: &Expr) -> Expr {
        match expr {
            Expr::Int(n) if n.abs() < self.modulus => expr.clone(),
            _ => self.residue(expr),
        }
    }

    /// Something congruent that is yet to be reduced: a sum needs no `%` between its terms.
    fn summand(&mut self, expr: &Expr) -> Expr {
        match expr {
            Expr::Binary(op @ (Binary::Add | Binary::Sub), a, b) => self.summand(a).binary(*op, self.summand(b)),
            Expr::Unary(Unary::Neg, a) => -self.summand(a),
            Expr::Var(_) if self.scope.type_of(expr) != Type::Fraction => expr.clone(),
            _ => self.factor(expr),
        }
    }

    /// The residue of a number, or those of a sequence's items.
    fn residue(&mut self, expr: &Expr) -> Expr {
        use Binary as B;
        let m = self.modulus.clone();
        let least = |n: &Int| n.floor_mod(&m).unwrap_or(Int::ZERO);
        let whole = match expr {
            Expr::Int(n) => return least(n).into(),
            Expr::Table(items) => return Expr::Table(items.iter().map(least).collect()),
            Expr::List(items) => return Expr::List(items.iter().map(|item| self.residue(item)).collect()),
            Expr::Var(name) if self.reduced.contains(name) => return expr.clone(),
            Expr::Call(name, arguments) => {
                return Expr::Call(name.clone(), arguments.iter().map(|e| self.exact(e)).collect());
            }
            Expr::If(condition, a, b) => return self.exact(condition).choose(self.residue(a), self.residue(b)),
            Expr::Except { key, entries, otherwise } => {
                let entries = entries.iter().map(|(key, value)| (key.clone(), least(value))).collect();
                return Expr::Except {
                    key: self.exact(key).into(),
                    entries,
                    otherwise: self.residue(otherwise).into(),
                };
            }
            Expr::Binary(B::Index, seq, index) => return self.residue(seq).binary(B::Index, self.exact(index)),
            Expr::Binary(B::Concat, a, b) => return self.residue(a).binary(B::Concat, self.residue(b)),
            Expr::Each { item, source, filter } => {
                let mut lowered = (**source).clone();
                lowered.sequences_mut().into_iter().for_each(|seq| *seq = self.exact(seq));
                self.reduced.retain(|name| !source.names().contains(&name));
                let inner = self.scope.inside(source);
                let outer = std::mem::replace(&mut self.scope, inner);
                let each = self.residue(item).each(lowered, filter.as_ref().map(|e| self.exact(e)));
                self.scope = outer;
                return each;
            }
            Expr::Binary(B::Add | B::Sub, ..) | Expr::Unary(Unary::Neg, _) => self.summand(expr),
            Expr::Binary(B::Mul, a, b) => self.factor(a) * self.factor(b),
            Expr::Binary(B::Div | B::ExactDiv, a, b) if self.can_divide_by(b) => {
                self.factor(a) * self.factor(b).binary(B::Inverse, m.clone())
            }
            // a // c modulo m depends only on a modulo c * m.
            Expr::Binary(B::FloorDiv | B::ExactDiv, a, b)
                if let Expr::Int(c) = &**b
                    && *c > Int::ZERO
                    && !a.any(&mut |e| matches!(e, Expr::Call(..) | Expr::Binary(B::Div, ..))) =>
            {
                self.exact(a);
                return Reducer { modulus: &m * c, scope: self.scope.clone(), reduced: BTreeSet::new() }.residue(a)
                    / c.clone();
            }
            Expr::Binary(B::Pow, base, exponent) => self.factor(base).binary(B::Pow, self.exact(exponent)),
            Expr::Binary(B::Shl, a, count) => {
                self.factor(a) * (Expr::int(2).binary(B::Pow, self.exact(count)) % m.clone())
            }
            Expr::Fold(fold @ (Fold::Sum | Fold::Product), seq) => self.residue(seq).fold(*fold),
            Expr::Recurrence { coefficients, initial, index } => {
                Expr::recurrence(self.residue(coefficients), self.residue(initial), self.exact(index))
            }
            _ => match self.scope.type_of(expr) {
                Type::Seq(_) => {
                    let each = Expr::var("item").each(super::Source::Items("item".into(), expr.clone()), None);
                    return self.residue(&each);
                }
                Type::Fraction => {
                    let x = self.exact(expr);
                    return x.clone().choose(Expr::int(1).binary(B::Div, x).binary(B::Inverse, m), 0);
                }
                _ => self.exact(expr),
            },
        };
        whole % m
    }
}
