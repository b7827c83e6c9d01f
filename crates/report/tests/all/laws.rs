//! Laws that between them use every operator and every way of building a function.

use mexlab_model::Int;
use mexlab_model::law::{Binary as B, Driver, Expr, Feature, Fold, Function, LAW, Law, Loop, Source, Type, Unary as U};

use crate::random::{ARITHMETIC, FOLDS, ON_NUMBERS, RELATIONS};

pub fn v(name: &str) -> Expr {
    Expr::var(name)
}

pub fn function(name: &str, parameters: &[(&str, Type)], returns: Type, body: Expr) -> Function {
    Function::new(name, parameters.iter().map(|(name, kind)| ((*name).into(), kind.clone())).collect(), returns, body)
}

pub fn law(target: &str, main: Function) -> Law {
    Law::new(target, main)
}

pub fn of_n(body: Expr) -> Law {
    law("sg", function(LAW, &[("n", Type::Int)], Type::Int, body))
}

fn feature(name: &str, meaning: &str, value: Expr) -> Feature {
    Feature { name: name.into(), meaning: meaning.into(), value }
}

fn repeating(mut law: Law, state: Vec<(&str, Expr, Expr)>, driver: Driver) -> Law {
    let (state, step) = state.into_iter().map(|(name, first, step)| ((name.into(), first), step)).unzip();
    law.main.repeat = Some(Loop { state, driver, step });
    law
}

fn except(key: Expr, entries: impl IntoIterator<Item = (i64, i64)>, otherwise: Expr) -> Expr {
    let entries = entries.into_iter().map(|(key, value)| (key.into(), value.into())).collect();
    Expr::Except { key: Box::new(key), entries, otherwise: Box::new(otherwise) }
}

/// A number that depends on every item of a sequence, and on their order.
fn digest(seq: Expr) -> Expr {
    ((v("x") % 1_000_003 + 1) * (v("i") + 1)).each(Source::Enumerate("i".into(), "x".into(), seq), None).fold(Fold::Sum)
}

/// Each operator alone, so that nothing on the way is larger than the result.
pub fn operators() -> Vec<Expr> {
    let (a, b, t, s) = (|| v("a"), || v("b"), || v("t"), || v("s"));
    let codes = |string: Expr| v("c").unary(U::Ord).each(Source::Items("c".into(), string), None);
    let mut all: Vec<Expr> = ON_NUMBERS.map(|op| a().unary(op)).into();
    for op in ARITHMETIC.into_iter().chain(RELATIONS) {
        all.extend([a().binary(op, b()), a().binary(op, 3), a().unary(U::Abs).binary(op, 2)]);
        all.push(Expr::int(-7).binary(op, b()));
    }
    all.extend(FOLDS.map(|fold| t().fold(fold)));
    all.extend([U::PrimeFactors, U::Zeckendorf].map(|op| digest(a().unary(op))));
    all.extend(
        [U::Sorted, U::Distinct].into_iter().flat_map(|op| [digest(t().unary(op)), digest(codes(s().unary(op)))]),
    );
    all.extend([B::Index, B::Count, B::Find].map(|op| t().binary(op, b())));
    all.extend([1, 2, -1, -3].into_iter().flat_map(|step| {
        [(Some(a()), Some(b())), (None, Some(b())), (Some(a()), None), (None, None)]
            .map(|(start, stop)| digest(t().slice(start, stop, step)))
    }));
    let huge = "-123456789012345678901234567890123456789".parse::<Int>().unwrap();
    all.extend([
        digest(t().unary(U::PrefixSums)),
        digest(v("run").unary(U::Len).each(Source::Items("run".into(), t().unary(U::Runs)), None)),
        digest(a().binary(B::Digits, b())),
        digest(t().binary(B::Concat, Expr::List(vec![a(), v("flag")]))),
        digest((a() % 5).binary(B::Range, b() % 9)),
        digest(v("row").fold(Fold::Xor).each(Source::Items("row".into(), v("rows").unary(U::Sorted)), None)),
        a().binary(B::In, t()),
        a().binary(B::In, Expr::int(-2).binary(B::Range, b() % 9)),
        t().slice(None, Some(0.into()), 1).binary(B::In, v("rows")),
        s().binary(B::Eq, s().slice(None, None, -1)),
        s().binary(B::Index, b()).binary(B::Eq, Expr::Char('\'')),
        a().binary(B::Pow, b() % 70) % (b().unary(U::Abs) + 1),
        (Expr::int(1_000_003) * a() * (a() * 999)).unary(U::Isqrt),
        (a() * b()).unary(U::Isqrt),
        Expr::from(huge.clone()) / a(),
        Expr::table([huge, 5_i64.into()]).binary(B::Index, v("flag")),
    ]);
    all
}

/// One law that gives the case that its first parameter names.
pub fn chosen(cases: &[Expr]) -> Law {
    let parameters = [vec![("which", Type::Int)], crate::random::parameters()].concat();
    let add = |rest, (index, case): (usize, &Expr)| v("which").binary(B::Eq, index as i64).choose(case.clone(), rest);
    law("value", function(LAW, &parameters, Type::Int, cases.iter().enumerate().rfold(Expr::int(0), add)))
}

pub fn boxes() -> Law {
    repeating(of_n(v("n") / 2), vec![("n", v("n"), v("n") / 2)], Driver::While((v("n") % 2).binary(B::And, v("n") + 1)))
}

pub fn kayles() -> Law {
    let listed =
        [(0, 0), (3, 3), (6, 3), (9, 4), (11, 6), (15, 7), (18, 3), (21, 4), (22, 6), (28, 5), (34, 6), (39, 3)];
    let period = Expr::table([4_i64, 1, 2, 8, 1, 4, 7, 2, 1, 8, 2, 7]).binary(B::Index, v("n") % 12);
    of_n(except(v("n"), listed.into_iter().chain([(57, 4), (70, 6)]), period))
}

pub fn wythoff() -> Law {
    let lower = (v("k") + (v("k") * 5 * v("k")).unary(U::Isqrt)) / 2;
    let body = v("a").binary(B::Min, v("b")).binary(B::Ne, lower);
    let mut main = function(LAW, &[("a", Type::Int), ("b", Type::Int)], Type::Bool, body);
    main.features = vec![feature("k", "", (v("a") - v("b")).unary(U::Abs))];
    law("win", main)
}

pub fn palindrome() -> Law {
    let (half, at) = (|| v("s").unary(U::Len) / 2, |i: Expr| v("s").binary(B::Index, i));
    let pairs =
        |test: Expr| test.each(Source::Items("i".into(), Expr::int(0).binary(B::Range, half())), None).fold(Fold::Sum);
    let (mirror, zero) = (|| Expr::int(-1) - v("i"), |i: Expr| at(i).binary(B::Eq, Expr::Char('0')));
    let body = v("m")
        .choose(v("z").binary(B::Gt, 0).choose(v("x") + 1, v("x") - 1), v("x").binary(B::Gt, 0).choose(v("x"), -2));
    let mut main = function(LAW, &[("s", Type::string()), ("just_reversed", Type::Bool)], Type::Int, body);
    main.features = vec![
        feature("x", "how many mirrored pairs differ", pairs(at(v("i")).binary(B::Ne, at(mirror())))),
        feature("z", "how many mirrored pairs are both \"0\"", pairs(zero(v("i")).binary(B::And, zero(mirror())))),
        feature(
            "m",
            "the length is odd and the middle is \"0\"",
            (v("s").unary(U::Len) % 2).binary(B::And, zero(half())),
        ),
    ];
    law("score", main)
}

/// The Fibonacci number of `n mod 200`, which outgrows 128 bits at 185.
pub fn fibonacci() -> Law {
    let turns = Source::Items("_".into(), Expr::int(0).binary(B::Range, v("n") % 200));
    let state = vec![("a", 0.into(), v("b")), ("b", 1.into(), v("a") + v("b")), ("unread", 0.into(), v("unread") + 1)];
    repeating(of_n(v("a")), state, Driver::For(turns))
}

/// Stern's sequence, which takes for ever at 10^18 unless results are remembered.
fn stern() -> Law {
    let half = |plus: i64| Expr::call(LAW, [v("n") / 2 + plus]);
    of_n(v("n").binary(B::Lt, 2).choose(v("n"), (v("n") % 2).choose(half(0) + half(1), half(0))))
}

fn awkward_names() -> Law {
    let names = ["int", "N", "n", "石子", "fn", "floor_mod", "errno", "main"];
    let parameters = names.map(|name| (name, Type::Int));
    let total = names[1..].iter().fold(v("self"), |sum, name| sum * 3 + v(name) % 10);
    let mut main = function(LAW, &parameters, Type::Int, total + Expr::call("move", [v("n") % 20, true.into()]));
    main.features =
        vec![feature("unused", "", v("int") + 1), feature("self", "ends in \\", Expr::call("y1", [v("N")]))];
    let down = |by: i64| Expr::call("move", [v("n") - by, !v("b")]);
    let moves = v("n").binary(B::Lt, 2).choose(Expr::call("y1", [v("b")]), down(1) + down(2));
    let helpers = vec![
        function("move", &[("n", Type::Int), ("b", Type::Bool)], Type::Int, moves),
        function("y1", &[("y1", Type::Int)], Type::Int, v("y1") % 7),
        function("never_called", &[("n", Type::Int)], Type::Int, v("n")),
    ];
    Law { helpers, ..law("a\nb", main) }
}

fn over_sequences() -> Vec<Law> {
    let of_t = |body| law("score", function(LAW, &[("t", Type::integers())], Type::Int, body));
    let sorted = Source::Items("x".into(), v("t").unary(U::Sorted));
    let best = vec![
        ("best", 0.into(), v("best").binary(B::Max, v("x") - v("best"))),
        ("odd", false.into(), v("odd") + v("x") % 2),
    ];
    let shrinking = vec![("t", v("t"), v("t").slice(Some(1.into()), None, 1)), ("k", 0.into(), v("k") + 1)];
    let growing = vec![("t", v("t"), v("t").binary(B::Concat, Expr::List(vec![v("x") + 1])))];
    let end =
        |start, stop, index: i64| v("t").binary(B::Index, index) - Expr::call(LAW, [v("t").slice(start, stop, 1)]);
    let ends = end(Some(1.into()), None, 0).binary(B::Max, end(None, Some((-1).into()), -1));
    let marks = v("word").binary(B::Count, Expr::Char('●')).each(Source::Items("word".into(), v("words")), None);
    vec![
        repeating(of_t(v("best") + v("odd")), best, Driver::For(sorted)),
        repeating(of_t(v("k")), shrinking, Driver::While(v("t").fold(Fold::Any))),
        repeating(of_t(digest(v("t"))), growing, Driver::For(Source::Items("x".into(), v("t")))),
        of_t(v("t").unary(U::Len).choose(ends, 0)),
        law("marks", function(LAW, &[("words", Type::Seq(Box::new(Type::string())))], Type::Int, digest(marks))),
    ]
}

/// Laws whose every value fits, so that each position must be answered.
pub fn whole() -> Vec<Law> {
    let long = Expr::table((0..20_000_i64).map(|i| i * i % 251)).binary(B::Index, v("n") % 20_000);
    let long = of_n(except(v("n"), (0..5_000).map(|i| (3 * i, i % 7)), long));
    let narrow = of_n(
        v("n").unary(U::Abs).unary(U::Isqrt) + (v("n") >> (v("n") % 70)) + v("n").unary(U::Zeckendorf).unary(U::Len),
    );
    let mut laws = vec![boxes(), kayles(), wythoff(), palindrome(), stern(), awkward_names(), long, narrow];
    laws.extend(over_sequences());
    laws
}
