//! Rewriting a law into the form in which a person would state it. Every rule keeps the value.

mod fusion;

pub use fusion::fuse;
use mexlab_model::Int;
use mexlab_model::law::{Binary, Expr, Feature, Function, Law, Unary};

use crate::draft::{Draft, drop_unused};

/// A term of so many nodes gets a name if it occurs twice.
const SHARED_NODES: usize = 5;

pub fn simplify(law: &mut Law) {
    for function in law.helpers.iter_mut().chain([&mut law.main]) {
        inline_features(function);
        function.expressions_mut().into_iter().for_each(tidy);
    }
    drop_unused(law);
}

/// The law with its tests for powers of two in their usual form, if it has any.
/// The two differ on negative numbers, so the caller must test it.
pub fn with_idioms(law: &Law) -> Option<Law> {
    let mut usual = law.clone();
    for expression in usual.main.expressions_mut() {
        expression.rewrite(&mut |e| {
            if let Expr::Binary(op, count, one) = e
                && let (Expr::Unary(Unary::BitCount, next), Some(1)) = (&**count, one.as_i64())
                && let Some((n, 1)) = offset(next)
            {
                let test = n.clone() & (**next).clone();
                match op {
                    Binary::Eq | Binary::Le => *e = test.binary(Binary::Eq, 0),
                    Binary::Ne | Binary::Gt => *e = test.binary(Binary::Ne, 0),
                    _ => {}
                }
            }
        });
    }
    (usual != *law).then_some(usual)
}

/// The law with a name for the longest arithmetic term that its body repeats, if there is one.
/// The name is computed on every path, so the caller must test it.
pub fn with_shared_terms(law: &Law) -> Option<Law> {
    let body = &law.main.body;
    let is_simple = law.main.repeat.is_none() && !body.any(&mut |e| matches!(e, Expr::Each { .. } | Expr::Call(..)));
    let mut terms: Vec<Expr> = Vec::new();
    body.any(&mut |e| {
        let is_arithmetic = matches!(e, Expr::Binary(op, ..) if *op < Binary::Eq) && e.nodes() >= SHARED_NODES;
        terms.extend((is_simple && is_arithmetic).then(|| e.clone()));
        false
    });
    let is_repeated = |term: &&Expr| terms.iter().filter(|other| other == term).count() > 1;
    let term = terms.iter().filter(is_repeated).max_by_key(|term| term.nodes())?;
    let (mut draft, mut body) = (Draft::from(law.clone()), body.clone());
    let name = draft.feature("t", "", term.clone());
    body.rewrite(&mut |e| {
        if e == term {
            *e = name.clone();
        }
    });
    Some(draft.finish(body))
}

/// Writes a short feature without words in place, if it is read only once.
fn inline_features(function: &mut Function) {
    let binds_names = function.expressions().iter().any(|e| e.any(&mut |e| matches!(e, Expr::Each { .. })));
    if function.repeat.is_some() || binds_names {
        return;
    }
    for index in (0..function.features.len()).rev() {
        let Feature { name, meaning, value } = function.features[index].clone();
        let is_spoken =
            |words: &str| words.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| *word == *name);
        let mut reads = 0;
        for expression in &function.expressions()[index + 1..] {
            expression.any(&mut |e| {
                reads += usize::from(matches!(e, Expr::Var(own) if *own == name));
                false
            });
        }
        let is_short = value.nodes() == 1 || reads == 1 && value.nodes() <= 5;
        if is_short && meaning.is_empty() && !function.features.iter().any(|feature| is_spoken(&feature.meaning)) {
            function.features.remove(index);
            for expression in function.expressions_mut().into_iter().skip(index) {
                *expression = expression.clone().substitute(&[(name.clone(), value.clone())]);
            }
        }
    }
}

pub fn tidy(expr: &mut Expr) {
    expr.rewrite(&mut |e| {
        if let Some(better) = improve(e) {
            *e = better;
            tidy(e);
        }
    });
}

/// The opposite of a condition, with the `not` pushed inwards.
pub fn negate(condition: Expr) -> Expr {
    use Binary as B;
    match condition {
        Expr::Bool(b) => Expr::Bool(!b),
        Expr::Unary(Unary::Not, a) if is_condition(&a) => *a,
        Expr::Binary(B::And, a, b) => negate(*a).binary(B::Or, negate(*b)),
        Expr::Binary(B::Or, a, b) => negate(*a).binary(B::And, negate(*b)),
        Expr::Binary(op, a, b) => {
            let opposites = [(B::Eq, B::Ne), (B::Lt, B::Ge), (B::Gt, B::Le)];
            match opposites.into_iter().flat_map(|(x, y)| [(x, y), (y, x)]).find(|(x, _)| *x == op) {
                Some((_, opposite)) => Expr::Binary(opposite, a, b),
                None => !Expr::Binary(op, a, b),
            }
        }
        other => !other,
    }
}

/// `expr + amount`, written as a subtraction if the amount is negative.
pub fn plus(expr: Expr, amount: i64) -> Expr {
    match amount {
        0 => expr,
        i64::MIN | 1.. => expr + amount,
        _ => expr - -amount,
    }
}

/// Whether the expression is a boolean, whatever its variables hold.
pub fn is_condition(expr: &Expr) -> bool {
    match expr {
        Expr::Bool(_) | Expr::Unary(Unary::Not | Unary::IsPrime, _) => true,
        Expr::Binary(op, ..) => mirrored(*op).is_some() || matches!(op, Binary::And | Binary::Or | Binary::In),
        Expr::If(_, then, otherwise) => is_condition(then) && is_condition(otherwise),
        _ => false,
    }
}

/// The comparison that says the same with its sides exchanged.
fn mirrored(op: Binary) -> Option<Binary> {
    use Binary as B;
    let pairs = [(B::Eq, B::Eq), (B::Ne, B::Ne), (B::Lt, B::Gt), (B::Gt, B::Lt), (B::Le, B::Ge), (B::Ge, B::Le)];
    pairs.into_iter().find(|(own, _)| *own == op).map(|(_, other)| other)
}

/// `(x, c)` for `x + c` or `x - -c`.
fn offset(expr: &Expr) -> Option<(&Expr, i64)> {
    match expr {
        Expr::Binary(Binary::Add, x, c) => Some((x, c.as_i64()?)),
        Expr::Binary(Binary::Sub, x, c) => Some((x, c.as_i64()?.checked_neg()?)),
        _ => None,
    }
}

fn fold(op: Binary, a: &Int, b: &Int) -> Option<Expr> {
    Some(match op {
        Binary::Add => (a + b).into(),
        Binary::Sub => (a - b).into(),
        Binary::Mul => (a * b).into(),
        Binary::FloorDiv => a.floor_div(b)?.into(),
        Binary::Mod => a.floor_mod(b)?.into(),
        Binary::Eq => (a == b).into(),
        Binary::Ne => (a != b).into(),
        Binary::Lt => (a < b).into(),
        Binary::Le => (a <= b).into(),
        Binary::Gt => (a > b).into(),
        Binary::Ge => (a >= b).into(),
        _ => return None,
    })
}

fn improve(expr: &Expr) -> Option<Expr> {
    match expr {
        Expr::Unary(Unary::Not, a) => Some(negate((**a).clone())).filter(|negated| negated != expr),
        Expr::Unary(Unary::Neg, a) => match &**a {
            Expr::Int(n) => Some((-n).into()),
            Expr::Unary(Unary::Neg, b) => Some((**b).clone()),
            Expr::Binary(Binary::Sub, x, y) => Some(Expr::Binary(Binary::Sub, y.clone(), x.clone())),
            _ => None,
        },
        Expr::Binary(op, a, b) => match (&**a, &**b) {
            (Expr::Int(a), Expr::Int(b)) => fold(*op, a, b),
            _ if mirrored(*op).is_some() => improve_comparison(*op, a, b),
            _ => improve_arithmetic(*op, a, b),
        },
        Expr::If(condition, then, otherwise) => improve_choice(condition, then, otherwise),
        Expr::Except { entries, otherwise, .. } if entries.is_empty() => Some((**otherwise).clone()),
        _ => None,
    }
}

fn improve_arithmetic(op: Binary, a: &Expr, b: &Expr) -> Option<Expr> {
    use Binary as B;
    let whole = a.clone().binary(op, b.clone());
    match (op, a, b) {
        (B::And | B::Or, Expr::Bool(known), other) | (B::And | B::Or, other, Expr::Bool(known)) => {
            if *known == (op == B::Or) { Some((*known).into()) } else { is_condition(other).then(|| other.clone()) }
        }
        (B::Add, Expr::Int(n), _) if n.is_negative() || n.is_zero() => Some(b.clone() + a.clone()),
        (B::Add, _, Expr::Unary(Unary::Neg, y)) => Some(a.clone() - (**y).clone()),
        (B::Add, Expr::Unary(Unary::Neg, x), _) => Some(b.clone() - (**x).clone()),
        (B::Add | B::Sub, ..) if let Some(gathered) = gather_like_terms(&whole) => Some(gathered),
        (B::Mul, Expr::Int(m), Expr::Binary(B::Mul, n, x)) if let Expr::Int(n) = &**n => {
            Some(Expr::Int(m * n) * (**x).clone())
        }
        (B::Add | B::Sub, ..) => {
            let (inner, outer) = offset(&whole)?;
            let (x, more) = offset(inner).unwrap_or((inner, 0));
            Some(plus(x.clone(), outer.checked_add(more)?)).filter(|merged| *merged != whole && !is_condition(merged))
        }
        (B::Mul, _, Expr::Int(_)) => Some(b.clone() * a.clone()),
        (B::Mul, ..) if a.as_i64() == Some(1) && !is_condition(b) => Some(b.clone()),
        (B::Mul, ..) if a.as_i64() == Some(-1) => Some(-b.clone()),
        (B::FloorDiv, ..) if b.as_i64() == Some(1) => Some(a.clone()),
        _ => None,
    }
}

/// `c1 * e1 + c2 * e2 + ... + constant`, with what is added before what is subtracted.
pub fn linear(parts: impl IntoIterator<Item = (i64, Expr)>, constant: i64) -> Expr {
    let mut parts: Vec<_> = parts.into_iter().filter(|(coefficient, _)| *coefficient != 0).collect();
    parts.sort_by_key(|(coefficient, _)| *coefficient < 0);
    let scaled = |coefficient: i64, part: Expr| if coefficient == 1 { part } else { Expr::int(coefficient) * part };
    let mut sum: Option<Expr> = None;
    for (coefficient, part) in parts {
        sum = Some(match sum {
            None => scaled(coefficient, part),
            Some(sum) if coefficient > 0 => sum + scaled(coefficient, part),
            Some(sum) => sum - scaled(-coefficient, part),
        });
    }
    sum.map_or(Expr::int(constant), |sum| plus(sum, constant))
}

/// The sum written anew, if it holds one term twice, or two constants.
fn gather_like_terms(sum: &Expr) -> Option<Expr> {
    let mut parts: Vec<(i64, Expr)> = Vec::new();
    let (mut constants, mut has_repeat) = (Vec::new(), false);
    let mut open = vec![(1i32, sum)];
    while let Some((times, part)) = open.pop() {
        let small = |e: &Expr| i32::try_from(e.as_i64()?).ok();
        match part {
            Expr::Binary(Binary::Add, a, b) => open.extend([(times, &**b), (times, &**a)]),
            Expr::Binary(Binary::Sub, a, b) => open.extend([(times.checked_neg()?, &**b), (times, &**a)]),
            Expr::Binary(Binary::Mul, a, b) if let Some(more) = small(a) => open.push((times.checked_mul(more)?, b)),
            Expr::Int(_) => constants.push(i64::from(times.checked_mul(small(part)?)?)),
            _ if let Some((known, _)) = parts.iter_mut().find(|(_, other)| other == part) => {
                *known += i64::from(times);
                has_repeat = true;
            }
            _ => parts.push((times.into(), part.clone())),
        }
    }
    let gathered = (has_repeat || constants.len() > 1).then(|| linear(parts, constants.iter().sum()))?;
    (gathered.nodes() <= sum.nodes() && !is_condition(&gathered)).then_some(gathered)
}

fn improve_comparison(op: Binary, a: &Expr, b: &Expr) -> Option<Expr> {
    use Binary as B;
    if a.as_i64().is_some() {
        return Some(b.clone().binary(mirrored(op)?, a.clone()));
    }
    let is_equality = matches!(op, B::Eq | B::Ne);
    let Some(constant) = b.as_i64() else {
        return match (op, offset(a), offset(b)) {
            (B::Le, Some((x, 1)), _) => Some(x.clone().binary(B::Lt, b.clone())),
            (B::Gt, Some((x, 1)), _) => Some(x.clone().binary(B::Ge, b.clone())),
            (B::Lt, _, Some((y, 1))) => Some(a.clone().binary(B::Le, y.clone())),
            (B::Ge, _, Some((y, 1))) => Some(a.clone().binary(B::Gt, y.clone())),
            (B::Le, _, Some((y, -1))) => Some(a.clone().binary(B::Lt, y.clone())),
            (B::Gt, _, Some((y, -1))) => Some(a.clone().binary(B::Ge, y.clone())),
            _ => None,
        };
    };
    if let Some((x, amount)) = offset(a) {
        return Some(x.clone().binary(op, constant.checked_sub(amount)?));
    }
    let compare = |e: &Expr| e.clone().binary(op, constant);
    match a {
        Expr::Binary(B::Sub, x, y) if x.as_i64().is_some() => {
            Some((**y).clone().binary(mirrored(op)?, x.as_i64()?.checked_sub(constant)?))
        }
        Expr::Binary(B::Sub, x, y) if constant == 0 => Some(Expr::Binary(op, x.clone(), y.clone())),
        Expr::Binary(B::Sub, x, y) if constant.unsigned_abs() == 1 && !is_equality => {
            let nearer = [(B::Gt, -1, B::Ge), (B::Le, -1, B::Lt), (B::Ge, 1, B::Gt), (B::Lt, 1, B::Le)];
            let (.., op) = nearer.into_iter().find(|(own, by, _)| (*own, *by) == (op, constant))?;
            Some(Expr::Binary(op, x.clone(), y.clone()))
        }
        Expr::Binary(B::BitXor, x, y) if constant == 0 && is_equality && ![x, y].into_iter().any(|e| is_xor(e)) => {
            Some(Expr::Binary(op, x.clone(), y.clone()))
        }
        Expr::Unary(Unary::Abs, x) if constant == 0 && is_equality => Some(compare(x)),
        Expr::Binary(B::Mod, sum, modulus) if is_equality => {
            let (modulus, (x, amount)) = (modulus.as_i64()?, offset(sum)?);
            let rest = (0..modulus).contains(&constant).then(|| (constant - amount % modulus).rem_euclid(modulus))?;
            Some((x.clone() % modulus).binary(op, rest))
        }
        Expr::If(condition, then, otherwise) => Some((**condition).clone().choose(compare(then), compare(otherwise))),
        _ if is_condition(a) && is_equality && (0..=1).contains(&constant) => {
            Some(if (constant == 1) == (op == B::Eq) { a.clone() } else { negate(a.clone()) })
        }
        _ => None,
    }
}

fn is_xor(expr: &Expr) -> bool {
    matches!(expr, Expr::Binary(Binary::BitXor, ..))
}

fn improve_choice(condition: &Expr, then: &Expr, otherwise: &Expr) -> Option<Expr> {
    use Binary as B;
    let (holds, fails) = (|| condition.clone(), || negate(condition.clone()));
    // A chain of three or more cases reads better as a list than as one long condition.
    let joins = |e: &Expr| is_condition(e) && !matches!(e, Expr::If(..)) && condition.nodes() + e.nodes() < 26;
    match (condition, then, otherwise) {
        (Expr::Bool(known), ..) => Some(if *known { then } else { otherwise }.clone()),
        _ if then == otherwise => Some(then.clone()),
        (Expr::Binary(B::Eq, known, value), Expr::Binary(op, a, b), _)
            if mirrored(*op).is_some()
                && value.as_i64().is_some()
                && known.as_i64().is_none()
                && (a == known || b == known) =>
        {
            let [a, b] = [a, b].map(|side| if side == known { value } else { side }.clone());
            Some(holds().choose(Expr::Binary(*op, a, b), otherwise.clone()))
        }
        (_, Expr::Bool(true), rest) if joins(rest) => Some(holds().binary(B::Or, rest.clone())),
        (_, Expr::Bool(false), rest) if joins(rest) => Some(fails().binary(B::And, rest.clone())),
        (_, rest, Expr::Bool(false)) if joins(rest) => Some(holds().binary(B::And, rest.clone())),
        (_, rest, Expr::Bool(true)) if joins(rest) => Some(fails().binary(B::Or, rest.clone())),
        (_, _, Expr::If(second, same, rest)) if **same == *then => {
            Some(holds().binary(B::Or, (**second).clone()).choose(then.clone(), (**rest).clone()))
        }
        (_, Expr::If(..), plain) if !matches!(plain, Expr::If(..)) => Some(fails().choose(plain.clone(), then.clone())),
        (Expr::Binary(op @ (B::Lt | B::Le | B::Gt | B::Ge), a, b), ..) => {
            let is_straight = (**a == *then && **b == *otherwise).then_some(true);
            let is_straight = is_straight.or((**b == *then && **a == *otherwise).then_some(false))?;
            let pick = if is_straight == matches!(op, B::Lt | B::Le) { B::Min } else { B::Max };
            Some(Expr::Binary(pick, a.clone(), b.clone()))
        }
        _ => None,
    }
}
