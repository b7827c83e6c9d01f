//! Description length: about how many bits it takes to write a law down. The shortest law wins.

mod penalty;

use mexlab_model::Int;
use mexlab_model::law::{Binary, Expr, Law, Unary};
pub use penalty::{PARITY_SAVING, SECOND_TERM_BITS, TRICK_BITS, own_penalty, penalty, plain_bits, plain_law_bits};

/// The cost of a name.
pub const NAME_BITS: f64 = 3.0;
/// The cost of a common operator.
pub const OPERATOR_BITS: f64 = 4.0;

pub fn law_bits(law: &Law) -> f64 {
    let bodies: f64 = law.functions().flat_map(|function| function.expressions()).map(expr_bits).sum();
    bodies + OPERATOR_BITS * law.helpers.len() as f64
}

pub fn expr_bits(expr: &Expr) -> f64 {
    let own = match expr {
        Expr::Int(n) => int_bits(n),
        Expr::Bool(_) | Expr::Char(_) | Expr::Var(_) => NAME_BITS,
        Expr::Table(items) => {
            let widest = items.iter().map(Int::bit_length).max().unwrap_or(0).max(1);
            2.0 * OPERATOR_BITS + items.len() as f64 * (widest as f64 + 1.0)
        }
        Expr::Except { entries, .. } => {
            OPERATOR_BITS + entries.iter().map(|(key, value)| int_bits(key) + int_bits(value)).sum::<f64>()
        }
        Expr::Unary(Unary::Not | Unary::Neg, _) => 2.0,
        Expr::Binary(Binary::Gcd | Binary::Pow | Binary::BitAnd | Binary::BitOr, ..) => OPERATOR_BITS + 2.0,
        _ => OPERATOR_BITS,
    };
    own + expr.children().into_iter().map(expr_bits).sum::<f64>()
}

pub fn int_bits(n: &Int) -> f64 {
    2.0 + 1.5 * n.bit_length() as f64 + f64::from(n.is_negative())
}
