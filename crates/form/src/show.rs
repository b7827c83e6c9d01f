//! Terms and conditions as Python text, for reasons and arguments.

use std::fmt;

use mexlab_model::Int;

use crate::{Binary, Cond, CondNode, Node, Term, Unary};

impl Term {
    /// Variables beyond `names` are shown by number.
    pub fn show(&self, names: &[String]) -> String {
        match self.node() {
            Node::Const(n) => n.to_string(),
            Node::Var(var) => names.get(var.0 as usize).cloned().unwrap_or_else(|| format!("k{}", var.0)),
            Node::Sum(sum) => {
                let mut pieces: Vec<(bool, String)> = Vec::new();
                for (atom, c) in sum.terms() {
                    let text = match c.abs() {
                        Int::Small(1)
                            if matches!(atom.node(), Node::Binary(Binary::FloorDiv | Binary::Mod, ..))
                                && !c.is_negative() =>
                        {
                            atom.show(names)
                        }
                        Int::Small(1) => atom.operand(names),
                        factor => format!("{factor} * {}", atom.operand(names)),
                    };
                    pieces.push((c.is_negative(), text));
                }
                if !sum.constant().is_zero() {
                    pieces.push((sum.constant().is_negative(), sum.constant().abs().to_string()));
                }
                pieces.sort_by_key(|(negative, _)| *negative);
                let signs = |i| if i == 0 { ["", "-"] } else { [" + ", " - "] };
                let signed = pieces
                    .iter()
                    .enumerate()
                    .map(|(i, (negative, text))| signs(i)[usize::from(*negative)].to_owned() + text);
                signed.collect()
            }
            Node::Unary(op, a) => match op {
                Unary::Abs => format!("abs({})", a.show(names)),
                Unary::Isqrt => format!("isqrt({})", a.show(names)),
                Unary::BitLength => format!("{}.bit_length()", a.operand(names)),
                Unary::BitCount => format!("{}.bit_count()", a.operand(names)),
                Unary::PowerOfTwo => format!("2**{}", a.operand(names)),
                Unary::LeastFibonacci => format!("least_fibonacci({})", a.show(names)),
            },
            Node::Binary(op, a, b) => {
                let infix = |sign| format!("{} {sign} {}", a.operand(names), b.operand(names));
                let call = |name| format!("{name}({}, {})", a.show(names), b.show(names));
                match op {
                    Binary::Mul => infix("*"),
                    Binary::FloorDiv => infix("//"),
                    Binary::Mod => infix("%"),
                    Binary::Pow => infix("**"),
                    Binary::BitAnd => infix("&"),
                    Binary::BitOr => infix("|"),
                    Binary::BitXor => infix("^"),
                    Binary::Min => call("min"),
                    Binary::Max => call("max"),
                    Binary::Gcd => call("gcd"),
                    Binary::Valuation => call("valuation"),
                    Binary::DigitCount => call("digit_count"),
                    Binary::DigitSum => call("digit_sum"),
                }
            }
            Node::If(c, a, b) => format!("({} if {} else {})", a.show(names), c.show(names), b.show(names)),
            Node::Lookup(table, index) if table.len() > 16 => format!("table[{}]", index.show(names)),
            Node::Lookup(table, index) => format!("{table:?}[{}]", index.show(names)),
            Node::Apply(name, arguments) => {
                format!("{name}({})", arguments.iter().map(|a| a.show(names)).collect::<Vec<_>>().join(", "))
            }
        }
    }

    fn operand(&self, names: &[String]) -> String {
        match self.node() {
            Node::Binary(Binary::Min | Binary::Max | Binary::Gcd, ..) => self.show(names),
            Node::Sum(_) | Node::Binary(..) | Node::Unary(Unary::PowerOfTwo, _) => format!("({})", self.show(names)),
            _ => self.show(names),
        }
    }
}

impl Cond {
    /// Variables beyond `names` are shown by number.
    pub fn show(&self, names: &[String]) -> String {
        let compare = |term: &Term, sign: &str, mirrored: &str| {
            let side = |sign: i64| term.linear().map(|c| (c * &Int::Small(sign)).max(Int::ZERO)).term();
            let (left, right) = (side(1), side(-1));
            match left.as_const() {
                Some(_) => format!("{} {mirrored} {}", right.show(names), left.show(names)),
                None => format!("{} {sign} {}", left.show(names), right.show(names)),
            }
        };
        match self.node() {
            CondNode::Const(truth) => if *truth { "True" } else { "False" }.to_owned(),
            CondNode::NotNegative(t) => compare(t, ">=", "<="),
            CondNode::Zero(t) => compare(t, "==", "=="),
            CondNode::NonZero(t) => compare(t, "!=", "!="),
            CondNode::All(parts) => {
                let part =
                    |c: &Cond| if c.disjuncts().len() > 1 { format!("({})", c.show(names)) } else { c.show(names) };
                parts.iter().map(part).collect::<Vec<_>>().join(" and ")
            }
            CondNode::Any(parts) => parts.iter().map(|c| c.show(names)).collect::<Vec<_>>().join(" or "),
        }
    }
}

impl fmt::Debug for Term {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.show(&[]))
    }
}

impl fmt::Debug for Cond {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.show(&[]))
    }
}
