//! The evaluator, the Python and the text of a law all come from one expression, and agree.

mod reader;

use std::io::Write;
use std::process::{Command, Stdio};

use mexlab_model::Value;
use mexlab_model::law::{Binary as B, Driver, Expr, Feature, Fold, Function, LAW, Law, Loop, Source, Type, Unary as U};

fn var(name: &str) -> Expr {
    Expr::var(name)
}

fn law(target: &str, parameters: &[(&str, Type)], returns: Type, body: Expr) -> Law {
    let parameters = parameters.iter().map(|(name, kind)| ((*name).into(), kind.clone())).collect();
    Law::new(target, Function::new(LAW, parameters, returns, body))
}

fn random_number(rng: &mut fastrand::Rng, depth: u32) -> Expr {
    if depth == 0 {
        return [var("a"), var("max"), Expr::int(rng.i64(-3..6)), Expr::Bool(rng.bool())][rng.usize(..4)].clone();
    }
    let number = |rng: &mut fastrand::Rng| random_number(rng, depth - 1);
    let seq = |rng: &mut fastrand::Rng| random_sequence(rng, depth - 1);
    let arithmetic =
        [B::Add, B::Sub, B::Mul, B::FloorDiv, B::Mod, B::BitAnd, B::BitOr, B::BitXor, B::Min, B::Max, B::Gcd];
    let logic = [B::Eq, B::Ne, B::Lt, B::Le, B::Gt, B::Ge, B::And, B::Or, B::Valuation];
    let folds =
        [Fold::Sum, Fold::Product, Fold::Xor, Fold::BitOr, Fold::Gcd, Fold::Min, Fold::Max, Fold::Any, Fold::All];
    match rng.usize(..15) {
        12 => (number(rng) % 9).unary(U::Factorial),
        13 => (number(rng) % 30).binary(B::Binomial, number(rng)),
        14 => {
            // The formulas that are printed as phrases.
            let x = number(rng);
            let golden = (x.clone() + (Expr::int(5) * x.clone() * x.clone()).unary(U::Isqrt)) / 2;
            let tests = [x.clone() % 2, x.clone().unary(U::BitCount), x.clone() & (x.clone() + 1), x.clone() & (x - 1)];
            let test = rng.choice(tests).unwrap().binary(rng.choice([B::Eq, B::Ne]).unwrap(), rng.i64(0..2));
            if rng.u8(..5) == 0 { golden } else { test }
        }
        0 | 1 => number(rng).binary(rng.choice(arithmetic).unwrap(), number(rng)),
        2 => number(rng).binary(rng.choice(logic).unwrap(), number(rng)),
        3 => number(rng).binary(rng.choice([B::Pow, B::Shl, B::Shr]).unwrap(), number(rng) % 5),
        4 => number(rng)
            .unary(rng.choice([U::Neg, U::Not, U::Abs, U::Isqrt, U::BitLength, U::BitCount, U::IsPrime]).unwrap()),
        5 => seq(rng).fold(rng.choice(folds).unwrap()),
        6 => seq(rng).binary(rng.choice([B::Index, B::Count, B::Find]).unwrap(), number(rng)),
        7 => seq(rng).binary(rng.choice([B::Eq, B::Ne]).unwrap(), seq(rng)),
        8 => number(rng).binary(B::In, seq(rng)),
        9 => number(rng).choose(number(rng), number(rng)),
        10 => seq(rng).unary(U::Runs).binary(B::Count, seq(rng)),
        _ => Expr::Except {
            key: number(rng).into(),
            entries: [(0_i64.into(), 7_i64.into()), (2_i64.into(), (-1_i64).into())].into(),
            otherwise: number(rng).into(),
        },
    }
}

fn random_sequence(rng: &mut fastrand::Rng, depth: u32) -> Expr {
    if depth == 0 {
        return if rng.bool() { var("t") } else { Expr::table([2_i64, 2, -1]) };
    }
    let number = |rng: &mut fastrand::Rng| random_number(rng, depth - 1);
    let seq = |rng: &mut fastrand::Rng| random_sequence(rng, depth - 1);
    match rng.usize(..8) {
        0 => seq(rng).unary(rng.choice([U::Sorted, U::Distinct, U::PrefixSums]).unwrap()),
        1 => (number(rng) % 100_000).unary(rng.choice([U::PrimeFactors, U::Zeckendorf]).unwrap()),
        2 => number(rng).binary(B::Digits, rng.i64(2..5)),
        3 => (number(rng) % 7).binary(B::Range, number(rng) % 9),
        4 => seq(rng).binary(B::Concat, Expr::List(vec![number(rng)])),
        5 => seq(rng).slice(
            rng.bool().then(|| number(rng)),
            rng.bool().then(|| number(rng)),
            rng.choice([1, 2, -1, -2]).unwrap(),
        ),
        _ => {
            let source = match rng.usize(..4) {
                0 => Source::Items("a".into(), seq(rng)),
                1 => Source::Enumerate("a".into(), "max".into(), seq(rng)),
                2 => Source::Zip("a".into(), "max".into(), seq(rng), seq(rng)),
                _ => Source::Pairs("a".into(), "max".into(), seq(rng)),
            };
            number(rng).each(source, rng.bool().then(|| number(rng)))
        }
    }
}

#[test]
fn cpython_agrees_with_the_evaluator() {
    let mut rng = fastrand::Rng::with_seed(1);
    let (mut script, mut compared) = (String::new(), 0);
    for _ in 0..1500 {
        let parameters = [("a", Type::Int), ("max", Type::Int), ("t", Type::integers())];
        let law = law("sg", &parameters, Type::Int, random_number(&mut rng, 3));
        script += &law.python();
        let mut evaluator = law.evaluator();
        for scale in [3, 12, i64::MAX] {
            let t = (0..rng.usize(..6)).map(|_| Value::from(rng.i64(-2..4))).collect();
            let position = [rng.i64(-scale..scale).into(), rng.i64(-scale..scale).into(), t];
            if let Some(value) = evaluator.eval(&position) {
                script += &format!("assert law(*{position:?}) == {value}, {:?}\n", law.summary());
                compared += 1;
            }
        }
    }
    assert!(compared > 3000, "only {compared} values were defined");
    let mut python = Command::new("python3").stdin(Stdio::piped()).spawn().expect("the tests need python3");
    python.stdin.take().unwrap().write_all(script.as_bytes()).unwrap();
    assert!(python.wait().unwrap().success());
}

/// A law with a feature, and perhaps with a loop, a recurrence, a quotient, a modulus or a verdict.
fn random_law(rng: &mut fastrand::Rng) -> Law {
    let parameters = [("a", Type::Int), ("max", Type::Int), ("t", Type::integers())];
    let mut law = law("sg", &parameters, Type::Int, random_number(rng, 3));
    law.main.features.push(Feature { name: "d".into(), meaning: String::new(), value: random_number(rng, 1) });
    let body = law.main.body.clone();
    match rng.usize(..8) {
        0 | 1 => {
            (law.target, law.main.returns) = ("win".into(), Type::Bool);
            let test = |rng: &mut fastrand::Rng| random_number(rng, 2).binary(rng.choice([B::Ne, B::Lt]).unwrap(), 1);
            law.main.body = if rng.bool() { test(rng) } else { body.choose(test(rng), !test(rng)) };
        }
        2 => law.main.body = var("d").unary(U::BitCount).binary(B::Eq, 1).choose(body, var("d")),
        3 => {
            let driver = if rng.bool() {
                Driver::For(Source::Items("x".into(), random_sequence(rng, 1)))
            } else {
                Driver::While(var("s").binary(B::Lt, 9))
            };
            let state = vec![("s".into(), Expr::int(1)), ("a".into(), var("a"))];
            law.main.repeat = Some(Loop { state, driver, step: vec![var("s") + 2, random_number(rng, 1) % 50] });
        }
        4 => {
            let mut numbers =
                || Expr::List((0..3).map(|_| Expr::int(rng.i64(-2..3)).binary(B::Div, rng.i64(1..3))).collect());
            let term = Expr::recurrence(numbers(), numbers(), var("n") - 1);
            law.helpers.push(Function::new("term", vec![("n".into(), Type::Int)], Type::Fraction, term));
            law.main.body = Expr::call("term", [var("a")]) - body;
        }
        5 => {
            law.main.body = body.binary(B::Div, random_number(rng, 1)) * random_number(rng, 1);
            law.modulus = rng.bool().then(|| 10_007_i64.into());
        }
        _ => {}
    }
    law
}

#[test]
fn the_printed_text_means_what_the_law_computes() {
    let (mut rng, mut compared) = (fastrand::Rng::with_seed(2), 0);
    for _ in 0..4000 {
        let law = random_law(&mut rng);
        let (mut evaluator, mut printed) = (law.evaluator(), reader::read_back(&law).evaluator());
        for scale in [2, 3, 5, 12, 40] {
            let t = (0..rng.usize(..6)).map(|_| Value::from(rng.i64(0..4))).collect();
            let position = [rng.i64(0..scale).into(), rng.i64(0..scale).into(), t];
            if let Some(value) = evaluator.eval(&position) {
                assert_eq!(printed.eval(&position), Some(value), "at {position:?}:\n{}", law.text());
                compared += 1;
            }
        }
    }
    assert!(compared > 10_000, "only {compared} values were defined");
}

#[test]
fn a_running_total_takes_each_step_once() {
    let squares =
        (var("i") * var("i")).each(Source::Items("i".into(), Expr::int(1).binary(B::Range, var("n") + 1)), None);
    let mut evaluator = law("a", &[("n", Type::Int)], Type::Int, squares.fold(Fold::Sum)).evaluator();
    for n in (0..2000).chain([7, 0]) {
        assert_eq!(evaluator.eval(&[n.into()]), Some((n * (n + 1) * (2 * n + 1) / 6).into()));
    }
    assert!(evaluator.steps() < 4000, "{} steps", evaluator.steps());
}

#[test]
fn loops_and_recursion_run_and_endless_ones_stop() {
    let n = || var("n");
    let mut odd_part = law("sg", &[("n", Type::Int)], Type::Int, n());
    odd_part.main.repeat = Some(Loop {
        state: vec![("n".into(), n())],
        driver: Driver::While((n() % 2).binary(B::Eq, 0)),
        step: vec![n() / 2],
    });
    assert_eq!(odd_part.evaluator().eval(&[48.into()]), Some(3.into()));
    assert_eq!(odd_part.evaluator().eval(&[0.into()]), None);

    let sum = Expr::call(LAW, [n() - 1]) + Expr::call(LAW, [n() - 2]);
    let fibonacci = law("a", &[("n", Type::Int)], Type::Int, n().binary(B::Lt, 2).choose(n(), sum));
    assert_eq!(fibonacci.evaluator().eval(&[100.into()]).unwrap().to_string(), "354224848179261915075");
    assert_eq!(fibonacci.evaluator().eval(&[1_000_000.into()]), None);
    assert_eq!(fibonacci.summary(), "a(n) = n if n < 2; a(n - 1) + a(n - 2) otherwise");
}

#[test]
fn laws_read_as_an_editorial_states_them() {
    let n = || var("n");
    let box_game = law("win", &[("n", Type::Int)], Type::Bool, (n() & (n() + 1)).binary(B::Ne, 0));
    assert_eq!(box_game.text(), "lose iff n = 2^i - 1");
    assert_eq!(box_game.python(), "def law(n):\n    return n & (n + 1) != 0\n");
    let either = n().binary(B::Gt, 9).choose((n() % 2).binary(B::Ne, 0), n().binary(B::Lt, 4));
    let either = law("win", &[("n", Type::Int)], Type::Bool, either);
    assert_eq!(either.summary(), "if n > 9: lose iff n is even; otherwise: win iff n < 4");

    let mut cases =
        law("score", &[("s", Type::string())], Type::Int, (var("x") % 2).binary(B::Eq, 1).choose(var("x") + -1, -2));
    let value = var("s").binary(B::Count, Expr::Char('0'));
    cases.main.features.push(Feature { name: "x".into(), meaning: "how many zeros".into(), value });
    assert_eq!(cases.text(), "x = how many zeros\n\nscore = x - 1   if x is odd\n        -2      otherwise");
    assert_eq!(cases.evaluator().features(&["0100".into()]), Some(vec![3.into()]));
}
