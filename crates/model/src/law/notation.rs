//! One expression in the notation of an editorial.

use std::fmt;

use super::printed::{Binds, Printed, atom, infix, joined, printed};
use super::signs::Signed;
use super::{Binary, Expr, Fold, LAW, Source, Unary};
use crate::grouped;

/// A longer list is shown by its start and its length.
const MOST_LISTED: usize = 40;

impl fmt::Display for Expr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&Notation { target: LAW, signed: Signed::default() }.print(self).text)
    }
}

pub(super) fn abbreviated(items: impl ExactSizeIterator<Item = impl ToString>) -> String {
    match items.len() {
        count if count > MOST_LISTED => format!("{}, ... {} in all", joined(items.take(12)), grouped(count)),
        _ => joined(items),
    }
}

/// The opposite of a condition, with the `not` pushed inwards.
pub(super) fn negated(condition: &Expr) -> Expr {
    use Binary as B;
    match condition {
        Expr::Bool(b) => Expr::Bool(!b),
        Expr::Unary(Unary::Not, a) => (**a).clone(),
        Expr::Binary(B::And, a, b) => negated(a).binary(B::Or, negated(b)),
        Expr::Binary(B::Or, a, b) => negated(a).binary(B::And, negated(b)),
        Expr::Binary(op, a, b) => {
            let opposites = [(B::Eq, B::Ne), (B::Lt, B::Ge), (B::Gt, B::Le)];
            match opposites.into_iter().flat_map(|(x, y)| [(x, y), (y, x)]).find(|(x, _)| x == op) {
                Some((_, opposite)) => Expr::Binary(opposite, a.clone(), b.clone()),
                None => !condition.clone(),
            }
        }
        _ => !condition.clone(),
    }
}

/// The two sides, if the expression applies this operator.
fn sides(expr: &Expr, op: Binary) -> Option<(&Expr, &Expr)> {
    match expr {
        Expr::Binary(found, a, b) if *found == op => Some((a, b)),
        _ => None,
    }
}

/// `k`, if the expression is `(k + isqrt(5 * k * k)) // 2` in some order.
fn golden_multiple(expr: &Expr) -> Option<&Expr> {
    let (sum, _) = sides(expr, Binary::FloorDiv).filter(|(_, two)| two.as_i64() == Some(2))?;
    let (a, b) = sides(sum, Binary::Add)?;
    [(a, b), (b, a)].into_iter().find_map(|(k, root)| {
        let Expr::Unary(Unary::Isqrt, square) = root else { return None };
        let (five, x) = (|| Expr::int(5), || k.clone());
        let forms = [five() * x() * x(), five() * (x() * x()), x() * x() * five(), five() * x().binary(Binary::Pow, 2)];
        forms.contains(square).then_some(k)
    })
}

pub(super) struct Notation<'a> {
    /// What a call of the law itself is called.
    pub target: &'a str,
    pub signed: Signed,
}

impl Notation<'_> {
    pub fn text(&self, expr: &Expr) -> String {
        self.print(expr).text
    }

    /// For a place beside other words, where anything as loose as `binds` needs brackets.
    pub fn above(&self, expr: &Expr, binds: Binds) -> String {
        self.print(expr).above(binds)
    }

    pub fn source(&self, source: &Source) -> String {
        let seq = |e: &Expr| self.print(e).above(Binds::Compare);
        match source {
            Source::Items(x, items) => format!("{x} in {}", seq(items)),
            Source::Enumerate(i, x, items) => format!("{x} = {}[{i}]", self.print(items).at_least(Binds::Atom)),
            Source::Zip(x, y, left, right) => format!("{x}, {y} in zip({}, {})", self.text(left), self.text(right)),
            Source::Pairs(x, y, items) => format!("pairs {x}, {y} of {}", seq(items)),
        }
    }

    fn stream(&self, seq: &Expr) -> String {
        let Expr::Each { item, source, filter } = seq else { return self.text(seq) };
        let filter = filter.as_ref().map(|e| format!(" with {}", self.text(e))).unwrap_or_default();
        format!("{} for {}{filter}", self.print(item).above(Binds::If), self.source(source))
    }

    /// Words for `left = right` or its opposite, where there is a usual way to say it.
    fn idiom(&self, left: &Expr, right: i64, equal: bool) -> Option<String> {
        let subject = |e: &Expr| self.print(e).above(Binds::Compare);
        let (is, equals) = if equal { ("is", "=") } else { ("is not", "is not of the form") };
        match left {
            Expr::Binary(Binary::Mod, n, two) if two.as_i64() == Some(2) && (right == 0 || right == 1) => {
                Some(format!("{} is {}", subject(n), if (right == 1) == equal { "odd" } else { "even" }))
            }
            Expr::Unary(Unary::BitCount, n) if right == 1 => {
                let size = if self.signed.may_be_negative(n) { format!("|{}|", self.text(n)) } else { subject(n) };
                Some(format!("{size} {is} a power of 2"))
            }
            Expr::Binary(Binary::BitAnd, a, b) if right == 0 => [(a, b), (b, a)].into_iter().find_map(|(n, other)| {
                if **other == (**n).clone() + 1 && !self.signed.may_be_negative(n) && !n.mentions("i") {
                    Some(format!("{} {equals} 2^i - 1", subject(n)))
                } else {
                    let what = if equal { "is 0 or a power of 2" } else { "is neither 0 nor a power of 2" };
                    (**other == (**n).clone() - 1).then(|| format!("{} {what}", subject(n)))
                }
            }),
            _ => None,
        }
    }

    fn unary(&self, op: Unary, operand: &Expr) -> Printed {
        let a = self.print(operand);
        let name = match (op, operand) {
            (Unary::Neg, _) => return printed(Binds::Sign, format!("-{}", a.above(Binds::Sign))),
            (Unary::Not, Expr::Unary(Unary::IsPrime, n)) => return self.predicate(n, "is not prime"),
            (Unary::Not, Expr::Binary(Binary::In, x, seq)) => {
                return infix(Binds::Compare, self.print(x), "not in", self.print(seq));
            }
            (Unary::Not, _) => return printed(Binds::Not, format!("not {}", a.above(Binds::Compare))),
            (Unary::IsPrime, _) => return self.predicate(operand, "is prime"),
            (Unary::Abs, _) => return atom(format!("|{}|", a.text)),
            (Unary::Factorial, _) => return printed(Binds::Power, format!("{}!", a.above(Binds::Power))),
            (Unary::Isqrt, _) => "isqrt",
            (Unary::BitLength, _) => "bit_length",
            (Unary::BitCount, _) => "popcount",
            (Unary::PrimeFactors, _) => "prime_factors",
            (Unary::Zeckendorf, _) => "zeckendorf",
            (Unary::Ord, _) => "ord",
            (Unary::Len, _) => "len",
            (Unary::Sorted, _) => "sorted",
            (Unary::Distinct, _) => "distinct",
            (Unary::Runs, _) => "runs",
            (Unary::PrefixSums, _) => "prefix_sums",
        };
        atom(format!("{name}({})", a.text))
    }

    fn predicate(&self, subject: &Expr, words: &str) -> Printed {
        printed(Binds::Compare, format!("{} {words}", self.print(subject).above(Binds::Compare)))
    }

    fn binary(&self, op: Binary, left: &Expr, right: &Expr) -> Printed {
        if let (Binary::Eq | Binary::Ne, Some(constant)) = (op, right.as_i64())
            && let Some(words) = self.idiom(left, constant, op == Binary::Eq)
        {
            return printed(Binds::Compare, words);
        }
        let (mut a, b) = (self.print(left), self.print(right));
        if op == Binary::BitXor && sides(left, op).is_some() {
            a.binds = Binds::Atom;
        }
        let call = |name: &str, a: Printed, b: Printed| atom(format!("{name}({}, {})", a.text, b.text));
        let (binds, symbol) = match op {
            Binary::Add if right.as_i64().is_some_and(|n| n < 0) => {
                return infix(Binds::Sum, a, "-", atom(&b.text[1..]));
            }
            Binary::Add | Binary::Concat => (Binds::Sum, "+"),
            Binary::Sub => (Binds::Sum, "-"),
            Binary::Mul => (Binds::Product, "*"),
            Binary::Div | Binary::ExactDiv => (Binds::Product, "/"),
            Binary::Inverse => return call("inverse", a, b),
            Binary::Binomial => return call("C", a, b),
            Binary::FloorDiv => (Binds::Product, "//"),
            Binary::Mod => return infix(Binds::Bits, a, "mod", atom(b.above(Binds::Product))),
            Binary::Shl => (Binds::Bits, "<<"),
            Binary::Shr => (Binds::Bits, ">>"),
            Binary::BitAnd => (Binds::Bits, "&"),
            Binary::BitOr => (Binds::Bits, "|"),
            Binary::BitXor => (Binds::Bits, "xor"),
            Binary::Eq => (Binds::Compare, "="),
            Binary::Ne => (Binds::Compare, "!="),
            Binary::Lt => (Binds::Compare, "<"),
            Binary::Le => (Binds::Compare, "<="),
            Binary::Gt => (Binds::Compare, ">"),
            Binary::Ge => (Binds::Compare, ">="),
            Binary::In => (Binds::Compare, "in"),
            Binary::And => (Binds::And, "and"),
            Binary::Or => {
                let clear = |side: Printed| if side.binds == Binds::And { atom(side.above(Binds::And)) } else { side };
                return infix(Binds::Or, clear(a), "or", clear(b));
            }
            Binary::Pow => {
                return printed(Binds::Power, format!("{}^{}", a.above(Binds::Power), b.above(Binds::Power)));
            }
            Binary::Index => return atom(format!("{}[{}]", a.at_least(Binds::Atom), b.text)),
            Binary::Valuation if right.as_i64() >= Some(2) => return atom(format!("v{}({})", b.text, a.text)),
            Binary::Valuation => return call("valuation", a, b),
            Binary::Min => return call("min", a, b),
            Binary::Max => return call("max", a, b),
            Binary::Gcd => return call("gcd", a, b),
            Binary::Digits => return call("digits", a, b),
            Binary::Count => return call("count", a, b),
            Binary::Find => return call("first_index", a, b),
            Binary::Range => return call("range", a, b),
        };
        infix(binds, a, symbol, b)
    }

    fn print(&self, expr: &Expr) -> Printed {
        if let Some(k) = golden_multiple(expr).filter(|k| !self.signed.may_be_negative(k)) {
            return atom(format!("floor({} * phi)", self.print(k).at_least(Binds::Product)));
        }
        let list = |items: &[Expr]| joined(items.iter().map(|item| self.text(item)));
        match expr {
            Expr::Int(n) => printed(if n.is_negative() { Binds::Sign } else { Binds::Atom }, n.to_string()),
            Expr::Bool(b) => atom(b.to_string()),
            Expr::Char(c) => atom(format!("\"{}\"", c.escape_debug())),
            Expr::Var(name) => atom(&**name),
            Expr::Table(values) => atom(format!("[{}]", abbreviated(values.iter()))),
            Expr::List(items) => atom(format!("[{}]", list(items))),
            Expr::Unary(op, a) => self.unary(*op, a),
            Expr::Binary(op, a, b) => self.binary(*op, a, b),
            Expr::If(condition, then, otherwise) => {
                let [then, condition] = [then, condition].map(|e| self.print(e).above(Binds::If));
                printed(Binds::If, format!("{then} if {condition} else {}", self.text(otherwise)))
            }
            Expr::Except { key, entries, otherwise } => {
                let listed = abbreviated(entries.iter().map(|(key, value)| format!("{key} -> {value}")));
                let (rule, key) = (self.print(otherwise).above(Binds::If), self.print(key).above(Binds::Compare));
                atom(format!("({rule}, except at {key} = {listed})"))
            }
            Expr::Slice { of, start: None, stop: None, step: -1 } => atom(format!("reversed({})", self.text(of))),
            Expr::Slice { of, start, stop, step } => {
                let [start, stop] = [start, stop].map(|end| end.as_ref().map_or(String::new(), |e| self.text(e)));
                let step = if *step == 1 { String::new() } else { format!(":{step}") };
                atom(format!("{}[{start}:{stop}{step}]", self.print(of).at_least(Binds::Atom)))
            }
            Expr::Each { .. } => atom(format!("[{}]", self.stream(expr))),
            Expr::Fold(fold, seq) => {
                let name = match fold {
                    Fold::Sum => "sum",
                    Fold::Product => "product",
                    Fold::Xor => "xor",
                    Fold::BitOr => "bitwise_or",
                    Fold::Gcd => "gcd",
                    Fold::Min => "min",
                    Fold::Max => "max",
                    Fold::Any => "any",
                    Fold::All => "all",
                };
                atom(format!("{name}({})", self.stream(seq)))
            }
            Expr::Recurrence { .. } => {
                atom(format!("linear_recurrence({})", joined(expr.children().into_iter().map(|e| self.text(e)))))
            }
            Expr::Call(name, arguments) => {
                atom(format!("{}({})", if **name == *LAW { self.target } else { name }, list(arguments)))
            }
        }
    }
}
