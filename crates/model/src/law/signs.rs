//! Which values may be negative. Phrases such as "is a power of 2" say what their formula does only of the others.
//!
//! The parts of a position count as natural numbers.

use std::collections::BTreeSet;

use super::{Binary, Driver, Expr, Law, Name, Source, Unary};

/// The names that may hold a negative number, or a sequence with one, anywhere in a law.
#[derive(Default)]
pub(super) struct Signed(BTreeSet<Name>);

impl Signed {
    pub fn of(law: &Law) -> Signed {
        let mut bindings: Vec<(Name, Expr)> = Vec::new();
        let bound = |source: &Source| {
            let values = Expr::List(source.sequences().into_iter().cloned().collect());
            source.names().into_iter().map(|name| (name.clone(), values.clone())).collect::<Vec<_>>()
        };
        for function in law.functions() {
            bindings.extend(function.features.iter().map(|feature| (feature.name.clone(), feature.value.clone())));
            if let Some(repeat) = &function.repeat {
                let later = repeat.state.iter().map(|(name, _)| name.clone()).zip(repeat.step.iter().cloned());
                bindings.extend(repeat.state.iter().cloned().chain(later));
                if let Driver::For(source) = &repeat.driver {
                    bindings.extend(bound(source));
                }
            }
            for expr in function.expressions() {
                expr.any(&mut |e| {
                    match e {
                        Expr::Each { source, .. } => bindings.extend(bound(source)),
                        Expr::Call(name, arguments)
                            if let Some(helper) = law.helpers.iter().find(|f| f.name == *name) =>
                        {
                            bindings
                                .extend(helper.parameters.iter().map(|(name, _)| name.clone()).zip(arguments.clone()));
                        }
                        _ => {}
                    }
                    false
                });
            }
        }
        let mut signed = Signed::default();
        while let Some(next) = bindings.iter().position(|(_, value)| signed.may_be_negative(value)) {
            signed.0.insert(bindings.swap_remove(next).0);
        }
        signed
    }

    pub fn may_be_negative(&self, expr: &Expr) -> bool {
        use {Binary as B, Unary as U};
        let any = |e: &Expr| e.children().into_iter().any(|child| self.may_be_negative(child));
        match expr {
            Expr::Int(n) => n.is_negative(),
            Expr::Table(items) => items.iter().any(|n| n.is_negative()),
            Expr::Var(name) => self.0.contains(name),
            Expr::Unary(U::Neg, _) | Expr::Call(..) | Expr::Except { .. } => true,
            Expr::Unary(U::Sorted | U::Distinct | U::Runs | U::PrefixSums, _) => any(expr),
            Expr::Unary(..) => false,
            Expr::Binary(B::Sub, ..) => true,
            Expr::Binary(B::Mod, _, modulus) => self.may_be_negative(modulus),
            Expr::Binary(B::Max | B::BitAnd, a, b) => self.may_be_negative(a) && self.may_be_negative(b),
            _ => any(expr),
        }
    }
}
