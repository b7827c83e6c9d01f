//! Small expressions, written as a person would write them.

use mexlab_model::Int;
use mexlab_model::law::{Binary, Expr, Function, LAW, Source, Type, Unary};

use super::terms::MOST_VARIABLES;
use crate::simplify::negate;

/// The parameters of every law under construction.
pub const VARIABLES: [&str; MOST_VARIABLES] = ["n", "m", "u", "v"];
pub const N: &str = VARIABLES[0];

pub fn variables(arity: usize) -> Vec<Expr> {
    VARIABLES[..arity].iter().map(|&name| Expr::var(name)).collect()
}

pub fn n() -> Expr {
    Expr::var(N)
}

/// A helper from integers to an integer.
pub fn function(name: &str, parameters: &[&str], meaning: impl Into<String>, body: Expr) -> Function {
    let parameters = parameters.iter().map(|&name| (name.into(), Type::Int)).collect();
    Function { meaning: meaning.into(), ..Function::new(name, parameters, Type::Int, body) }
}

pub fn plus(expr: Expr, constant: i64) -> Expr {
    match expr {
        Expr::Int(n) => Expr::Int(&n + &constant.into()),
        Expr::Binary(op @ (Binary::Add | Binary::Sub), left, right) if right.as_i64().is_some() => {
            let old = right.as_i64().unwrap_or(0);
            plus(*left, constant + if op == Binary::Add { old } else { -old })
        }
        _ if constant == 0 => expr,
        _ if constant < 0 => expr - -constant,
        _ => expr + constant,
    }
}

pub fn times(factor: impl Into<Int>, expr: Expr) -> Expr {
    let factor = factor.into();
    match expr {
        Expr::Int(n) => Expr::Int(&n * &factor),
        Expr::Binary(Binary::Mul, left, right) if factor > Int::ONE => times(factor, *left) * *right,
        _ if factor == Int::ONE => expr,
        _ if factor == Int::Small(-1) => -expr,
        _ => Expr::Int(factor) * expr,
    }
}

pub fn product(left: Expr, right: Expr) -> Expr {
    match (left, right) {
        (Expr::Int(factor), other) | (other, Expr::Int(factor)) => times(factor, other),
        (left, right) => left * right,
    }
}

pub fn over(expr: Expr, divisor: impl Into<Int>) -> Expr {
    let divisor = divisor.into();
    if divisor == Int::ONE { expr } else { expr / divisor }
}

/// The true quotient.
pub fn fraction(above: Expr, below: Expr) -> Expr {
    if below.as_i64() == Some(1) { above } else { above.binary(Binary::Div, below) }
}

/// `for name in range(from, last + 1)`
pub fn counting(name: &str, from: i64, last: Expr) -> Source {
    Source::Items(name.into(), Expr::int(from).binary(Binary::Range, plus(last, 1)))
}

pub fn raised(base: Expr, exponent: usize) -> Expr {
    match exponent {
        0 => Expr::int(1),
        1 => base,
        _ => base.binary(Binary::Pow, exponent as i64),
    }
}

pub fn equals(left: Expr, right: impl Into<Expr>) -> Expr {
    left.binary(Binary::Eq, right)
}

/// The weighted sum, starting with something positive and otherwise ending with its constant.
pub fn sum(parts: impl IntoIterator<Item = (Int, Expr)>) -> Expr {
    let mut constant = Int::ZERO;
    let mut terms = Vec::new();
    for (weight, expr) in parts {
        match expr {
            Expr::Int(n) => constant = &constant + &(&weight * &n),
            _ if weight.is_zero() => {}
            _ => terms.push((weight, expr)),
        }
    }
    if !constant.is_zero() {
        terms.push((constant, Expr::int(1)));
    }
    if let Some(positive) = terms.iter().position(|(weight, _)| !weight.is_negative()) {
        terms[..=positive].rotate_right(1);
    }
    let mut terms = terms.into_iter();
    let first = terms.next().map_or(Expr::int(0), |(weight, expr)| times(weight, expr));
    terms.fold(first, |so_far, (weight, expr)| {
        so_far.binary(if weight.is_negative() { Binary::Sub } else { Binary::Add }, times(weight.abs(), expr))
    })
}

/// A weighted sum that `divisor` divides exactly. A small constant is left to the rounding.
pub fn quotient(parts: impl IntoIterator<Item = (i64, Expr)>, divisor: i64) -> Expr {
    let needed = |(weight, expr): &(i64, Expr)| expr.as_i64() != Some(1) || !(1 - divisor..0).contains(weight);
    over(sum(parts.into_iter().filter(needed).map(|(weight, expr)| (weight.into(), expr))), divisor)
}

/// `values[index]`, for an index that is always within the list.
pub fn lookup(values: &[Int], index: Expr, boolean: bool) -> Expr {
    if values.iter().all(|value| *value == values[0]) {
        return Expr::Int(values[0].clone());
    }
    if boolean {
        let places = |wanted: bool| -> Vec<i64> {
            (0..).zip(values).filter(|(_, value)| value.is_zero() != wanted).map(|(place, _)| place).collect()
        };
        let (yes, no) = (places(true), places(false));
        return match (yes.len() as i64, no.len() as i64) {
            (3.., 3..) if no[no.len() - 1] < yes[0] => index.binary(Binary::Ge, yes[0]),
            (3.., 3..) if yes[yes.len() - 1] < no[0] => index.binary(Binary::Lt, no[0]),
            (many, few) if few < many => negation(among(index, &no)),
            _ => among(index, &yes),
        };
    }
    if (0..).zip(values).all(|(place, value)| value - &values[0] == Int::Small(place)) {
        return sum([(Int::ONE, index), (values[0].clone(), Expr::int(1))]);
    }
    Expr::table(values.iter().cloned()).binary(Binary::Index, index)
}

pub fn among(item: Expr, list: &[i64]) -> Expr {
    match list {
        [only] => equals(item, *only),
        _ => item.binary(Binary::In, Expr::table(list.iter().copied())),
    }
}

pub fn negation(condition: Expr) -> Expr {
    match negate(condition) {
        Expr::Binary(Binary::Ne, parity, bit) if matches!(&*parity, Expr::Binary(Binary::Mod, _, two) if two.as_i64() == Some(2)) => {
            equals(*parity, i64::from(bit.as_i64() == Some(0)))
        }
        other => other,
    }
}

/// `then if condition else otherwise`, with the shorter side first so that cases read as a list.
pub fn either(condition: Expr, then: Expr, otherwise: Expr) -> Expr {
    if then.nodes() <= otherwise.nodes() {
        condition.choose(then, otherwise)
    } else {
        negation(condition).choose(otherwise, then)
    }
}

/// The condition that an expression whose values are 0 and 1 is 1. The law itself counts as a condition.
pub fn truth(expr: Expr) -> Expr {
    use Binary::{And, Eq, Ge, Gt, In, Le, Lt, Ne, Or};
    match expr {
        Expr::Int(n) => Expr::Bool(!n.is_zero()),
        Expr::Bool(_) | Expr::Unary(Unary::Not | Unary::IsPrime, _) => expr,
        Expr::Binary(Eq | Ne | Lt | Le | Gt | Ge | And | Or | In, ..) => expr,
        Expr::Call(ref name, _) if **name == *LAW => expr,
        Expr::Binary(Binary::Sub, one, rest) if one.as_i64() == Some(1) => negation(truth(*rest)),
        Expr::If(condition, then, otherwise) => match (truth(*then), truth(*otherwise)) {
            (Expr::Bool(true), Expr::Bool(false)) => *condition,
            (Expr::Bool(false), Expr::Bool(true)) => negation(*condition),
            (Expr::Bool(true), rest) => condition.binary(Or, rest),
            (Expr::Bool(false), rest) => negation(*condition).binary(And, rest),
            (rest, Expr::Bool(true)) => negation(*condition).binary(Or, rest),
            (rest, Expr::Bool(false)) => condition.binary(And, rest),
            (then, otherwise) => condition.choose(then, otherwise),
        },
        other => equals(other, 1),
    }
}

/// The value of the first case whose condition holds. The last condition is taken for granted.
pub fn cases(cases: impl IntoIterator<Item = (Expr, Expr), IntoIter: DoubleEndedIterator>) -> Expr {
    let mut backwards = cases.into_iter().rev();
    let last = backwards.next().map_or(Expr::int(0), |(_, value)| value);
    backwards.fold(last, |rest, (condition, value)| if value == rest { rest } else { condition.choose(value, rest) })
}

/// One value for each remainder of `n`, with equal ones said once and the commonest last.
pub fn by_remainder(values: Vec<Expr>) -> Expr {
    let modulus = values.len() as i64;
    let mut groups: Vec<(Vec<i64>, Expr)> = Vec::new();
    for (remainder, value) in (0..).zip(values) {
        match groups.iter_mut().find(|(_, same)| *same == value) {
            Some((remainders, _)) => remainders.push(remainder),
            None => groups.push((vec![remainder], value)),
        }
    }
    groups.sort_by_key(|(remainders, _)| remainders.len());
    let condition = |remainders: &[i64]| {
        // A whole class of a smaller modulus is named by that modulus.
        let step = modulus / remainders.len() as i64;
        let is_class = modulus % remainders.len() as i64 == 0 && remainders.iter().all(|r| r % step == remainders[0]);
        if is_class { equals(n() % step, remainders[0]) } else { among(n() % modulus, remainders) }
    };
    cases(groups.into_iter().map(|(remainders, value)| (condition(&remainders), value)))
}
