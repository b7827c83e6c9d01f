//! How far a formula is from what a person would write. A short trick loses to a plain list of cases.

use mexlab_model::law::{Binary, Driver, Expr, Function, Law, Type, Unary};

use super::{expr_bits, law_bits};

/// A trick costs as much as the case that it hides.
pub const TRICK_BITS: f64 = 24.0;
/// "Is odd" is one word to a reader, though it takes two operators and two constants.
pub const PARITY_SAVING: f64 = 6.0;
/// Of two equal conditions, one with a small constant reads better than one of two terms.
pub const SECOND_TERM_BITS: f64 = 1.5;
/// A feature of a list that has a meaning in words is read as those words, which take this share of its definition.
const PHRASE_SHARE: f64 = 0.4;
/// A known notion costs a reader this much, however long its definition.
const NOTION_BITS: f64 = 12.0;
/// A walk along a list is hard to read, and can mimic most plain laws.
const LOOP_BITS: f64 = 40.0;

/// How hard a law is to read: its length, with known notions made cheap and tricks charged for.
/// The exact fitters of one integer give their fitted helpers meanings too, so there nothing is made cheap.
pub fn plain_law_bits(law: &Law) -> f64 {
    if matches!(law.main.parameters[..], [(_, Type::Int)]) {
        let body = &law.main.body;
        return law_bits(law) + penalty(body) + if hides_exponent(body) { TRICK_BITS } else { 0.0 };
    }
    let bits = |function: &Function| {
        if !function.meaning.is_empty() {
            return NOTION_BITS;
        }
        let phrases = function.features.iter().filter(|feature| !feature.meaning.is_empty());
        let saved: f64 = phrases.map(|feature| (1.0 - PHRASE_SHARE) * expr_bits(&feature.value)).sum();
        let walks = function.repeat.as_ref().is_some_and(|repeat| matches!(repeat.driver, Driver::For(_)));
        let whole: f64 = function.expressions().into_iter().map(expr_bits).sum();
        whole - saved + penalty(&function.body) + if walks { LOOP_BITS } else { 0.0 }
    };
    law.functions().map(bits).sum::<f64>() + super::OPERATOR_BITS * law.helpers.len() as f64
}

/// The description length, with a charge for each trick.
pub fn plain_bits(expr: &Expr) -> f64 {
    let mut bits = expr_bits(expr) + penalty(expr);
    expr.any(&mut |e| {
        if let (true, Expr::Binary(_, a, b)) = (is_comparison(e), e) {
            let is_parity = matches!(&**a, Expr::Binary(Binary::Mod, _, two) if two.as_i64() == Some(2));
            bits += if b.as_i64().is_none() { SECOND_TERM_BITS } else { -PARITY_SAVING * f64::from(is_parity) };
        }
        false
    });
    bits
}

pub fn penalty(expr: &Expr) -> f64 {
    own_penalty(expr) + expr.children().into_iter().map(penalty).sum::<f64>()
}

fn operator(expr: &Expr) -> Option<Binary> {
    if let Expr::Binary(op, ..) = expr { Some(*op) } else { None }
}

/// A remainder by a constant names a class of numbers: it is a label more than a quantity.
fn is_label(expr: &Expr) -> bool {
    matches!(expr, Expr::Binary(Binary::Mod, _, modulus) if modulus.as_i64().is_some())
}

fn is_comparison(expr: &Expr) -> bool {
    operator(expr).is_some_and(|op| (Binary::Eq..=Binary::Ge).contains(&op))
}

fn is_bitwise(expr: &Expr) -> bool {
    matches!(operator(expr), Some(Binary::BitXor | Binary::BitAnd | Binary::BitOr))
}

/// Powers of two go round the remainders of an odd number, so a test of both is one of the exponent in disguise.
fn hides_exponent(expr: &Expr) -> bool {
    let mut is_odd_label = |e: &Expr| is_label(e) && e.children()[1].as_i64().is_some_and(|m| m.count_ones() > 1);
    let mut tests_for_power = |e: &Expr| {
        let counts_bits = |side: &Expr| is_bitwise(side) || matches!(side, Expr::Unary(Unary::BitCount, _));
        is_comparison(e) && counts_bits(e.children()[0])
    };
    expr.any(&mut is_odd_label) && expr.any(&mut tests_for_power)
}

/// Whether the value counts digits or factors, and so is on another scale than its argument.
fn is_count(expr: &Expr) -> bool {
    matches!(expr, Expr::Unary(Unary::BitCount | Unary::BitLength, _))
        || matches!(expr, Expr::Unary(Unary::Len, list) if matches!(**list, Expr::Unary(Unary::PrimeFactors, _)))
        || operator(expr) == Some(Binary::Valuation)
}

/// The charge for the outermost operator.
pub fn own_penalty(expr: &Expr) -> f64 {
    use Binary as B;
    let Expr::Binary(op, a, b) = expr else {
        return if matches!(expr, Expr::Unary(Unary::Isqrt | Unary::BitCount, a) if is_count(a) || is_label(a)) {
            TRICK_BITS
        } else {
            0.0
        };
    };
    let either = |test: fn(&Expr) -> bool| test(a) || test(b);
    let is_constant = either(|e| e.as_i64().is_some());
    let is_mixed = |test: fn(&Expr) -> bool| test(a) != test(b) && !is_constant;
    let is_extreme = |e: &Expr| matches!(operator(e), Some(B::Min | B::Max));
    // A label or a count that has been used in arithmetic, as in `2 * (n % 2) > k`, stands for a hidden case.
    let hides = |test: fn(&Expr) -> bool| {
        [a, b].iter().any(|side| side.children().into_iter().any(|e| e.any(&mut |e| test(e))))
    };
    let shift =
        |e: &Expr| if let Expr::Binary(op @ (B::Add | B::Sub), _, c) = e { Some((*op, c.as_i64()?)) } else { None };
    let is_trick = match op {
        B::Eq | B::Ne | B::Lt | B::Le | B::Gt | B::Ge if hides(is_label) || either(is_comparison) => true,
        B::Eq | B::Ne if is_count(a) && b.as_i64() == Some(0) => true,
        B::Min | B::Max if shift(a).zip(shift(b)).is_some_and(|(a, b)| a != b) => return 2.0 * TRICK_BITS,
        // These are all ways to write 1 for one case and 0 for another.
        B::Min if b.as_i64() == Some(1) => true,
        B::FloorDiv | B::Mod
            if shift(a).is_some() && a.children()[0] == &**b || shift(b).is_some() && b.children()[0] == &**a =>
        {
            true
        }
        B::Add | B::Sub if [a, b].iter().any(|e| matches!(&***e, Expr::Unary(Unary::Abs, x) if shift(x).is_some())) => {
            true
        }
        B::Mod if is_bitwise(a) && (!is_constant || b.as_i64() == Some(2)) => true,
        B::Mod => is_label(a) || is_bitwise(b) || operator(a) == Some(B::Mod) && !is_constant || is_count(b),
        // A length over a total says only whether every item is 1.
        B::FloorDiv if matches!((&**a, &**b), (Expr::Unary(Unary::Len, _), Expr::Fold(..))) => true,
        B::FloorDiv => {
            is_bitwise(b)
                || is_bitwise(a)
                || is_count(b)
                || either(is_label) && !is_constant
                || matches!(&**a, Expr::Binary(B::Mod, same, _) if same == b)
        }
        B::Mul if [a, b].iter().any(|e| is_extreme(e) && e.children().into_iter().any(|x| shift(x).is_some())) => true,
        B::Mul => either(is_label) && !is_constant,
        B::Min | B::Max => either(is_bitwise) || is_mixed(is_label) || is_mixed(is_count),
        B::Gcd => either(|e| e.nodes() > 1),
        B::BitAnd | B::BitOr | B::BitXor => either(is_label) || is_mixed(is_count),
        B::Add | B::Sub => {
            is_label(a) && matches!(operator(b), Some(B::Add | B::Sub))
                || is_extreme(a) && is_extreme(b)
                || is_extreme(b) && a.nodes() > 3
                || is_extreme(a) && a.nodes() > 3 && b.nodes() > 3
        }
        B::Eq | B::Ne => operator(a) == Some(B::FloorDiv) && is_constant || is_mixed(is_label) || is_mixed(is_count),
        B::Lt | B::Le | B::Gt | B::Ge => {
            !is_constant
                && (either(is_label)
                    || is_mixed(is_count)
                    || either(|e| operator(e) == Some(B::Gcd) || e.any(&mut |e| is_bitwise(e))))
        }
        _ => false,
    };
    if is_trick { TRICK_BITS } else { 0.0 }
}
