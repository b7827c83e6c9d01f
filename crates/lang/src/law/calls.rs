//! Calls of the module's functions, and of the functions and methods that are operators of a law.

use mexlab_model::Result;
use mexlab_model::law::{Binary, Expr, Fold, Unary};
use ruff_python_ast as ast;

use super::{Bindings, Reader};

const UNARY: [(&str, Unary); 14] = [
    ("abs", Unary::Abs),
    ("isqrt", Unary::Isqrt),
    ("bit_length", Unary::BitLength),
    ("bit_count", Unary::BitCount),
    ("popcount", Unary::BitCount),
    ("is_prime", Unary::IsPrime),
    ("prime_factors", Unary::PrimeFactors),
    ("zeckendorf", Unary::Zeckendorf),
    ("ord", Unary::Ord),
    ("len", Unary::Len),
    ("sorted", Unary::Sorted),
    ("distinct", Unary::Distinct),
    ("runs", Unary::Runs),
    ("accumulate", Unary::PrefixSums),
];

const BINARY: [(&str, Binary); 9] = [
    ("min", Binary::Min),
    ("max", Binary::Max),
    ("gcd", Binary::Gcd),
    ("pow", Binary::Pow),
    ("valuation", Binary::Valuation),
    ("digits", Binary::Digits),
    ("count", Binary::Count),
    ("first_index", Binary::Find),
    ("range", Binary::Range),
];

const FOLDS: [(&str, Fold); 9] = [
    ("sum", Fold::Sum),
    ("prod", Fold::Product),
    ("xor", Fold::Xor),
    ("bitwise_or", Fold::BitOr),
    ("gcd_of", Fold::Gcd),
    ("min", Fold::Min),
    ("max", Fold::Max),
    ("any", Fold::Any),
    ("all", Fold::All),
];

fn named<T: Copy>(operators: &[(&str, T)], name: &str) -> Option<T> {
    operators.iter().find(|(own, _)| *own == name).map(|(_, op)| *op)
}

impl Reader<'_> {
    pub(super) fn call(&self, call: &ast::ExprCall, names: &Bindings) -> Result<Option<Expr>> {
        let mut arguments = self.all(&call.arguments.args, names)?;
        let name = match &*call.func {
            ast::Expr::Name(name) => name.id.as_str(),
            ast::Expr::Attribute(method) => {
                if !["math", "itertools"].contains(&self.text(&*method.value)) {
                    arguments.insert(0, self.expression(&method.value, names)?);
                }
                method.attr.as_str()
            }
            _ => return Ok(None),
        };
        // The extremes of an empty list are 0 in a law, so `default=0` says nothing new.
        if call.arguments.keywords.iter().any(|keyword| self.text(keyword) != "default=0") {
            return Ok(None);
        }
        if call.func.is_name_expr() && self.functions.iter().any(|own| **own == *name) {
            return Ok(Some(Expr::call(name, arguments)));
        }
        Ok(match (name, &arguments[..]) {
            ("list" | "tuple", [items]) => Some(items.clone()),
            ("int", [flag @ Expr::Binary(..)]) => Some(flag.clone()),
            ("reversed", [items]) => Some(items.clone().slice(None, None, -1)),
            ("range", [stop]) => Some(Expr::int(0).binary(Binary::Range, stop.clone())),
            (_, [only]) => (named(&UNARY, name).map(|op| only.clone().unary(op)))
                .or_else(|| named(&FOLDS, name).map(|fold| only.clone().fold(fold))),
            (_, [_, _]) | ("min" | "max" | "gcd", [_, _, ..]) => {
                named(&BINARY, name).and_then(|op| arguments.into_iter().reduce(|a, b| a.binary(op, b)))
            }
            _ => None,
        })
    }
}
