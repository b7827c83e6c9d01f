//! The named numbers of `named.py`: their values in a field, and their place in a law.

use std::cell::RefCell;
use std::ops::RangeInclusive;
use std::sync::LazyLock;

use mexlab_lang::law::{Definition, read_definitions};
use mexlab_model::law::{Binary, Evaluator, Expr, Function, LAW, Law, Type};
use mexlab_model::{Limits, Value};
use rustc_hash::FxHashMap;

use super::field::Field;
use crate::draft::Draft;

/// The arguments at which a named number, and an operator, are quick to look up.
const ARGUMENTS: RangeInclusive<i64> = 0..=50;
const OPERANDS: [RangeInclusive<i64>; 2] = [-50..=1 << 16, -50..=200];

pub struct Named {
    pub function: Function,
    /// `None` for one that only serves others.
    pub bits: Option<f64>,
}

pub static NAMED: LazyLock<Vec<Named>> = LazyLock::new(|| {
    let type_named = |annotation: &str| match annotation {
        _ if annotation.contains("Fraction") => Type::Fraction,
        "\"list[int]\"" => Type::integers(),
        _ => Type::Int,
    };
    let definitions = read_definitions("named.py", include_str!("named.py"), &type_named, &Limits::default());
    let named = |Definition { mut function, annotations, .. }| {
        for expression in function.expressions_mut() {
            expression.rewrite(&mut |e| {
                if let Expr::Binary(op @ Binary::FloorDiv, ..) = e {
                    *op = Binary::ExactDiv;
                }
            });
        }
        let bits = annotations.last().and_then(|result| result.trim_end_matches(']').rsplit(' ').next()?.parse().ok());
        Named { function, bits }
    };
    definitions.expect("the tests read named.py").into_iter().map(named).collect()
});

/// The named number at these arguments.
pub fn call(draft: &mut Draft, name: &str, arguments: &[Expr]) -> Expr {
    let function = &NAMED.iter().find(|named| *named.function.name == *name).expect("a name of named.py").function;
    if !function.meaning.is_empty() {
        return Expr::call(draft.helper(function.clone()), arguments);
    }
    let names = function.parameters.iter().map(|(name, _)| name.clone());
    function.body.clone().substitute(&Vec::from_iter(names.zip(arguments.to_vec())))
}

/// The image of the named number with this index at each pair of arguments, of which one of one variable reads the first.
pub fn images(field: Field, index: usize, arguments: impl Iterator<Item = (i64, i64)>) -> Vec<Option<u64>> {
    type Known = (Evaluator, FxHashMap<(i64, i64), Option<u64>>);
    thread_local! {
        static KNOWN: RefCell<FxHashMap<(Field, usize), Known>> = RefCell::default();
    }
    let function = &NAMED[index].function;
    let (arity, is_operator) = (function.parameters.len(), function.meaning.is_empty());
    let ranges = if is_operator { OPERANDS } else { [ARGUMENTS; 2] };
    KNOWN.with_borrow_mut(|known| {
        let (evaluator, values) = known.entry((field, index)).or_insert_with(|| {
            let main = Function { name: LAW.into(), ..function.clone() };
            (Law { helpers: vec![function.clone()], ..Law::new("", main) }.evaluator(), FxHashMap::default())
        });
        let image = |(a, b): (i64, i64)| {
            (ranges[0].contains(&a) && ranges[1].contains(&b)).then_some(())?;
            let arguments = [a, b].map(Value::from);
            *values.entry((a, b)).or_insert_with(|| field.of_value(&evaluator.eval(&arguments[..arity])?))
        };
        arguments.map(image).collect()
    })
}
