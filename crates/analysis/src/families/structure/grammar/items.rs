//! Maps and tests of one item or of a pair, and arithmetic on finished features.

use mexlab_model::law::Binary::{self, And, Eq, Ge, Gt, Le, Lt, Max, Min, Ne};
use mexlab_model::law::{Expr, Unary};

use super::super::column::{a, b, k};
use super::len;

#[derive(Clone, Debug)]
pub struct Formula {
    pub cost: u32,
    pub group: &'static str,
    /// For a test, what completes "the items that ...".
    pub words: String,
    pub expr: Expr,
    pub on_pairs: bool,
    /// Whether it reads numbers, and whether it reads characters.
    pub on_numbers: bool,
    pub on_symbols: bool,
    /// The feature that `k` stands for.
    pub anchor: Option<usize>,
}

fn formula(cost: u32, group: &'static str, words: impl Into<String>, expr: Expr) -> Formula {
    let on_pairs = expr.any(&mut |e| *e == b());
    let on_symbols = expr.any(&mut |e| matches!(e, Expr::Char(_)));
    Formula { cost, group, words: words.into(), expr, on_pairs, on_numbers: !on_symbols, on_symbols, anchor: None }
}

fn on_anything(formula: Formula) -> Formula {
    Formula { on_symbols: true, ..formula }
}

fn distance() -> Expr {
    (a() - b()).unary(Unary::Abs)
}

pub fn maps(alphabet: &[char]) -> Vec<Formula> {
    let each = |cost, words: &str, expr| formula(cost, "mapped", format!("{words} for each a in #L"), expr);
    let pair = |cost, words: &str, expr| formula(cost, "mapped", format!("{words} for the #L, each as (a, b)"), expr);
    let mut maps = vec![
        each(3, "a - 1", a() - 1),
        each(4, "a + 1", a() + 1),
        each(3, "a // 2", a() / 2),
        each(4, "(a + 1) // 2", (a() + 1) / 2),
        each(4, "(a - 1) // 2", (a() - 1) / 2),
        each(3, "a % 3", a() % 3),
        each(4, "a % 4", a() % 4),
        each(4, "a // 3", a() / 3),
        each(3, "max(a - 2, 0)", (a() - 2).binary(Max, 0)),
        each(4, "|a|", a().unary(Unary::Abs)),
        each(5, "a * a", a() * a()),
        each(5, "the number of binary ones in a", a().unary(Unary::BitCount)),
        each(5, "the number of binary digits of a", a().unary(Unary::BitLength)),
        each(5, "how often 2 divides a", a().binary(Binary::Valuation, 2)),
        each(5, "the number of prime factors of a, with repeats", len(a().unary(Unary::PrimeFactors))),
        formula(1, "differences", "the differences, second minus first, of the #L", b() - a()),
        formula(2, "distances", "the distances within the #L", distance()),
        formula(2, "sums", "the sums of the #L", a() + b()),
        formula(2, "extremes", "the smaller of each of the #L", a().binary(Min, b())),
        formula(2, "extremes", "the larger of each of the #L", a().binary(Max, b())),
        formula(2, "xors", "the xors of the #L", a() ^ b()),
        formula(3, "products", "the products of the #L", a() * b()),
        formula(3, "gaps", "the places strictly within each of the #L", distance() - 1),
        pair(4, "a - b", a() - b()),
    ];
    for &symbol in alphabet.iter().take(3) {
        let sign = Expr::int(2) * a().binary(Eq, Expr::Char(symbol)) - 1;
        maps.push(formula(2, "signs", format!("#L with 1 for \"{symbol}\" and -1 for the rest"), sign));
    }
    maps
}

pub fn tests(alphabet: &[char]) -> Vec<Formula> {
    let mut tests = vec![
        formula(1, "parity", "are odd", (a() % 2).binary(Eq, 1)),
        formula(1, "parity", "are even", (a() % 2).binary(Eq, 0)),
        formula(2, "sign", "are positive", a().binary(Gt, 0)),
        formula(2, "sign", "are negative", a().binary(Lt, 0)),
        formula(2, "small", "exceed 1", a().binary(Gt, 1)),
        formula(4, "small", "exceed 2", a().binary(Gt, 2)),
        formula(5, "prime", "are prime", a().unary(Unary::IsPrime)),
        formula(3, "third", "are not multiples of 3", (a() % 3).binary(Ne, 0)),
        on_anything(formula(1, "same", "differ", a().binary(Ne, b()))),
        on_anything(formula(1, "same", "are equal", a().binary(Eq, b()))),
        formula(2, "slope", "rise", a().binary(Lt, b())),
        formula(2, "slope", "fall", a().binary(Gt, b())),
        formula(3, "next", "rise by 1", (a() + 1).binary(Eq, b())),
        formula(3, "parities", "have the same parity", ((a() + b()) % 2).binary(Eq, 0)),
    ];
    for residue in 0..3 {
        tests.push(formula(2, "third", format!("are {residue} modulo 3"), (a() % 3).binary(Eq, residue)));
    }
    for residue in 0..4 {
        tests.push(formula(4, "fourth", format!("are {residue} modulo 4"), (a() % 4).binary(Eq, residue)));
    }
    let symbol_cost = if alphabet.len() <= 4 { 1 } else { 2 };
    let symbols = alphabet.iter().map(|&symbol| (symbol_cost, Expr::Char(symbol), format!("\"{symbol}\"")));
    let numbers = [(2, 0), (2, 1), (4, 2)].map(|(cost, n)| (cost, Expr::int(n), n.to_string()));
    for (cost, value, text) in symbols.chain(numbers) {
        let is = |item: Expr| item.binary(Eq, value.clone());
        tests.push(formula(cost, "is", format!("are {text}"), is(a())));
        tests.push(formula(cost + 1, "is not", format!("are not {text}"), a().binary(Ne, value.clone())));
        tests.push(formula(cost + 1, "both", format!("are both {text}"), is(a()).binary(And, is(b()))));
        let leaves = is(a()).binary(And, b().binary(Ne, value.clone()));
        tests.push(formula(cost + 2, "leaves", format!("have {text} in the first place only"), leaves));
    }
    tests
}

/// What kind of value items are compared with.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Anchor {
    Parameter,
    /// The sum of two parameters.
    Round,
    Number,
    Nimber,
    Symbol,
}

/// The maps and the tests that involve another value, `k`. Their costs leave out that of `k`.
pub fn anchored(anchor: Anchor) -> (Vec<Formula>, Vec<Formula>) {
    let compare = |cost, group, words, op| formula(cost, group, words, a().binary(op, k()));
    let mut tests = vec![compare(1, "is k", "equal #K", Eq), compare(2, "is not k", "differ from #K", Ne)];
    if anchor == Anchor::Symbol {
        tests.iter_mut().for_each(|test| (test.on_numbers, test.on_symbols) = (false, true));
        return (Vec::new(), tests);
    }
    if anchor == Anchor::Round {
        return (vec![formula(1, "mapped", "a % #K for each a in #L", a() % k())], Vec::new());
    }
    if anchor == Anchor::Nimber {
        tests.push(formula(2, "top bit", "have the highest bit of #K", (a() ^ k()).binary(Lt, a())));
        return (Vec::new(), tests);
    }
    tests.extend([
        compare(2, "versus k", "exceed #K", Gt),
        compare(2, "versus k", "are below #K", Lt),
        compare(2, "versus k", "are at least #K", Ge),
        compare(2, "versus k", "are at most #K", Le),
    ]);
    let each = |cost, words: &str, expr| formula(cost, "mapped", format!("{words} for each a in #L"), expr);
    let mut maps = vec![each(3, "a - #K", a() - k()), each(3, "a // #K", a() / k())];
    if anchor == Anchor::Parameter {
        tests.push(formula(1, "divides", "are multiples of #K", (a() % k()).binary(Eq, 0)));
        maps.extend([
            each(1, "a % #K", a() % k()),
            each(1, "a % (#K + 1)", a() % (k() + 1)),
            each(3, "(a - 1) % #K", (a() - 1) % k()),
            each(3, "(a - 1) // #K", (a() - 1) / k()),
            each(3, "min(a, #K)", a().binary(Min, k())),
        ]);
    }
    (maps, tests)
}

/// Arithmetic on one feature or two, with its cost and whether the order of the two matters.
pub fn combinations() -> Vec<(u32, Expr, bool)> {
    vec![
        (2, a() - b(), true),
        (2, a() + b(), false),
        (2, a().binary(Min, b()), false),
        (3, a().binary(Max, b()), false),
        (2, distance(), false),
        (3, a() / b(), true),
        (3, a() % b(), true),
        (4, a() % (b() + 1), true),
        (4, a() * b(), false),
        (4, a() ^ b(), false),
        (2, a() / 2, false),
        (2, (a() + 1) / 2, false),
        (3, a() / 3, false),
        (3, a() % 2, false),
        (4, a() % 3, false),
        (4, a() % 4, false),
        (4, a().unary(Unary::Abs), false),
        (4, a().binary(Max, 0), false),
        (5, a().unary(Unary::BitLength), false),
        (5, a().unary(Unary::BitCount), false),
        (4, a() * (a() - 1) / 2, false),
    ]
}
