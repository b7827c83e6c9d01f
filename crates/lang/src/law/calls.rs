//! Calls of the module's functions, and of the functions and methods that are operators of a law.

use mexlab_model::Result;
use mexlab_model::law::{Binary, Expr, Fold, Unary};
use ruff_python_ast as ast;

use super::{Bindings, Reader};

const UNARY: [(&str, Unary); 17] = [
    ("factorial", Unary::Factorial),
    ("set", Unary::Distinct),
    ("frozenset", Unary::Distinct),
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

const BINARY: [(&str, Binary); 12] = [
    ("comb", Binary::Binomial),
    ("Fraction", Binary::Div),
    ("index", Binary::Find),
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

/// The functions that `reduce` may be given. Each starts from what a fold of nothing gives.
const REDUCTIONS: [(&str, Fold); 5] =
    [("xor", Fold::Xor), ("or_", Fold::BitOr), ("gcd", Fold::Gcd), ("add", Fold::Sum), ("mul", Fold::Product)];

fn named<T: Copy>(operators: &[(&str, T)], name: &str) -> Option<T> {
    operators.iter().find(|(own, _)| *own == name).map(|(_, op)| *op)
}

impl Reader<'_> {
    /// Calls whose arguments are no values of a law, but which have a meaning as a whole.
    fn idiom(&self, call: &ast::ExprCall, names: &Bindings) -> Result<Option<Expr>> {
        let last_word = |node: &ast::Expr| self.text(node).rsplit('.').next().unwrap_or_default();
        let read = |node: &ast::Expr| self.expression(node, names);
        // The `x` of `name(x)`.
        let inside = |name: &str, node: &ast::Expr| {
            let call = node.as_call_expr().filter(|call| self.text(&*call.func) == name)?;
            if let [only] = &call.arguments.args[..] { Some(only.clone()) } else { None }
        };
        let name = last_word(&call.func);
        if call.func.is_name_expr() && self.functions.iter().any(|own| **own == *name) {
            return Ok(None);
        }
        let keywords: Vec<String> =
            call.arguments.keywords.iter().map(|word| self.text(word).replace(' ', "")).collect();
        let receiver = call.func.as_attribute_expr().map(|method| &*method.value);
        Ok(Some(match (name, &call.arguments.args[..], &keywords[..]) {
            ("sorted", [items], [order]) if order == "reverse=True" => {
                read(items)?.unary(Unary::Sorted).slice(None, None, -1)
            }
            ("reduce", [op, items, first @ ..], []) if let Some(fold) = named(&REDUCTIONS, last_word(op)) => {
                let empty = Expr::int((fold == Fold::Product).into());
                match &self.all(first, names)?[..] {
                    [first] if *first != empty => Expr::List(vec![first.clone()]).binary(Binary::Concat, read(items)?),
                    _ => read(items)?,
                }
                .fold(fold)
            }
            ("gcd", [ast::Expr::Starred(items)], []) => read(&items.value)?.fold(Fold::Gcd),
            ("count", [one], [])
                if let Some(n) = receiver.and_then(|text| inside("bin", text))
                    && read(one)? == Expr::Char('1') =>
            {
                read(&n)?.unary(Unary::BitCount)
            }
            ("map", [int, text], [])
                if let Some(n) = inside("str", text)
                    && self.text(int) == "int" =>
            {
                let (n, zero) = (read(&n)?, Expr::List(vec![0.into()]));
                n.clone().choose(n.binary(Binary::Digits, 10).slice(None, None, -1), zero)
            }
            ("sum" | "prod" | "any" | "all", [ast::Expr::Generator(each)], []) if each.generators.len() > 1 => {
                self.nested(&each.elt, &each.generators, named(&FOLDS, name), names)?
            }
            _ => return Ok(None),
        }))
    }

    pub(super) fn call(&self, call: &ast::ExprCall, names: &Bindings) -> Result<Option<Expr>> {
        if let Some(idiom) = self.idiom(call, names)? {
            return Ok(Some(idiom));
        }
        let mut arguments = self.all(&call.arguments.args, names)?;
        let name = match &*call.func {
            ast::Expr::Name(name) => name.id.as_str(),
            ast::Expr::Attribute(method) => {
                if !["math", "itertools", "fractions"].contains(&self.text(&*method.value)) {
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
        let operator = match (name, &arguments[..]) {
            ("list" | "tuple", [items]) => Some(items.clone()),
            ("int", [flag @ Expr::Binary(op, ..)]) if *op != Binary::Div => Some(flag.clone()),
            ("int", [flag @ (Expr::Unary(..) | Expr::Fold(..))]) => Some(flag.clone()),
            ("bool", [value]) => Some(!!value.clone()),
            ("Fraction", [n]) => Some(n.clone().binary(Binary::Div, 1)),
            ("pow", [n, power, modulus]) if power.as_i64() == Some(-1) => {
                Some(n.clone().binary(Binary::Inverse, modulus.clone()))
            }
            ("pow", [base, power, modulus]) => Some(base.clone().binary(Binary::Pow, power.clone()) % modulus.clone()),
            ("perm", [n, k]) => Some(n.clone().binary(Binary::Binomial, k.clone()) * k.clone().unary(Unary::Factorial)),
            ("lcm", [a, b]) => {
                let common = a.clone().binary(Binary::Gcd, b.clone()).binary(Binary::Max, 1);
                Some((a.clone() / common * b.clone()).unary(Unary::Abs))
            }
            ("divmod", [a, b]) => Some(Expr::List(vec![a.clone() / b.clone(), a.clone() % b.clone()])),
            ("range", [from, to, step]) => step.as_i64().filter(|&step| step != 0).map(|step| match step {
                1.. => from.clone().binary(Binary::Range, to.clone()).slice(None, None, step),
                _ => (to.clone() + 1).binary(Binary::Range, from.clone() + 1).slice(None, None, step),
            }),
            ("linear_recurrence", [a, b, c]) => Some(Expr::recurrence(a.clone(), b.clone(), c.clone())),
            ("reversed", [items]) => Some(items.clone().slice(None, None, -1)),
            ("range", [stop]) => Some(Expr::int(0).binary(Binary::Range, stop.clone())),
            (_, [only]) => (named(&UNARY, name).map(|op| only.clone().unary(op)))
                .or_else(|| named(&FOLDS, name).map(|fold| only.clone().fold(fold))),
            (_, [_, _]) | ("min" | "max" | "gcd", [_, _, ..]) => {
                named(&BINARY, name).and_then(|op| arguments.iter().cloned().reduce(|a, b| a.binary(op, b)))
            }
            _ => None,
        };
        Ok(operator.or_else(|| self.claim_call(name, &arguments)))
    }
}
