//! Which expressions can change what others see. Those that cannot may be evaluated in any order.

use crate::{Builtin, Expr, ExprKind, Method, Node};

impl Expr {
    /// Whether evaluating it might change a variable or a collection. Any call of the file's own functions might.
    /// Looping over an iterator that a variable holds does not count.
    pub fn has_effects(&self) -> bool {
        let mut found = false;
        Node::Expr(self).walk(&mut |node| {
            let Node::Expr(expr) = node else { return };
            found |= match &expr.kind {
                ExprKind::Named(..) => true,
                ExprKind::Method { method, .. } => !only_reads(*method),
                ExprKind::Call { callee, arguments } => match callee.kind {
                    ExprKind::Builtin(builtin) => !arguments.keywords.is_empty() || !only_computes(builtin),
                    _ => true,
                },
                _ => false,
            };
        });
        found
    }
}

/// Without keywords, it neither changes its arguments nor calls them.
fn only_computes(builtin: Builtin) -> bool {
    use Builtin::*;
    let of_numbers = matches!(builtin, Abs | Bin | Chr | Comb | Divmod | Factorial | Gcd | Isqrt | Lcm | Pow);
    let converts = matches!(builtin, Bool | Format | Fraction | Frozenset | Int | List | Ord | Set | Str | Tuple);
    let of_items = matches!(builtin, All | Any | Enumerate | Len | Max | Min | Range | Reversed | Sorted | Sum | Zip);
    of_numbers || converts || of_items || matches!(builtin, Float | OpTruediv | Quotient | Sqrt)
}

fn only_reads(method: Method) -> bool {
    use Method::*;
    matches!(method, BitCount | BitLength | Count | Find | Get | Index | Items | Join | Keys | Replace | Values)
}
