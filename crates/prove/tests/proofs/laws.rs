use mexlab_form::Form;
use mexlab_model::law::{Binary, Driver, Expr, Fold, Function, LAW, Law, Loop, Type, Unary};
use mexlab_prove::find_move;

use crate::{BOX, BUDGET, LASKER, MARK, NIM, Subject, outcome};

fn law(target: &str, parameters: &[&str], body: Expr) -> Law {
    let parameters = parameters.iter().map(|&name| (name.into(), Type::Int)).collect();
    Law::new(target, Function::new(LAW, parameters, Type::Int, body))
}

fn decide(rules: &str, law: &Law) -> String {
    let subject = Subject::new(rules);
    outcome(&subject.prover().law(law, &[], BUDGET))
}

fn n() -> Expr {
    Expr::var("n")
}

/// `while test: n //= base`, and then the body.
fn stripping(target: &str, test: Expr, base: i64, body: Expr) -> Law {
    let mut law = law(target, &["n"], body);
    law.main.repeat =
        Some(Loop { state: vec![("n".into(), n())], driver: Driver::While(test), step: vec![n() / base] });
    law
}

fn lasker(exception: i64) -> Law {
    let otherwise = Box::new(n() + Expr::table([-1_i64, 0, 0, 1]).binary(Binary::Index, n() % 4));
    law(
        "sg",
        &["n"],
        Expr::Except { key: Box::new(n()), entries: [(0_i64.into(), exception.into())].into(), otherwise },
    )
}

#[test]
fn tables_and_exceptions() {
    assert_eq!(decide(LASKER, &lasker(0)), "proved");
    assert_eq!(decide(LASKER, &lasker(5)), "refuted at [0]");
}

#[test]
fn a_stronger_law_proves_or_refutes_a_weaker_claim() {
    let subject = Subject::new(LASKER);
    for (claim, expected) in [
        ("win == (n > 0)", "proved"),
        ("n == 0 or sg(n + 4) == sg(n) + 4", "proved"),
        ("sg(n + 1) != sg(n)", "proved"),
        ("sg != 10**12", "refuted at [999999999999]"),
    ] {
        assert_eq!(outcome(&subject.decide(claim, &[lasker(0)], BUDGET)), expected, "{claim}");
    }
    // A false lemma proves nothing.
    assert_ne!(
        outcome(&subject.decide("n < 50 or sg(n + 1) == sg(n) + 1", &[law("sg", &["n"], n())], BUDGET)),
        "proved"
    );
}

#[test]
fn outcomes_say_nothing_of_which_grundy_values_are_equal() {
    let wins = law("win", &["n"], (n() & (n() + 1)).binary(Binary::Ne, 0));
    assert_ne!(
        outcome(&Subject::new(BOX).decide(
            "n < 10**6 or not (win and win(n + 1)) or sg(n + 1) == sg(n)",
            &[wins],
            BUDGET
        )),
        "proved"
    );
}

#[test]
fn loops_that_strip_digits() {
    assert_eq!(decide(BOX, &stripping("win", n() % 2, 2, n().binary(Binary::Gt, 0))), "proved");
    let divide = "def moves(n):\n for d in range(2, 7): yield [n // d] if n >= d else []\ndef positions(size):\n return range(1, size + 1)";
    let by_first_digit = Expr::table([0_i64, 1, 2, 2, 3, 3, 0, 0, 0, 0, 0, 0]).binary(Binary::Index, n());
    assert_eq!(decide(divide, &stripping("sg", n().binary(Binary::Ge, 12), 12, by_first_digit)), "proved");
}

#[test]
fn halving_recurrences() {
    let again = (n() % 2).choose(1, !Expr::call(LAW, [n() / 2]));
    assert_eq!(decide(MARK, &law("win", &["n"], n().binary(Binary::Eq, 0).choose(0, again))), "proved");
    let copies = "def moves(n):\n if n > 0:\n  yield n - 1\n  if n % 2 == 0: yield [n // 2] * (2 * n + 1)";
    let halved = (n() % 2).choose(0, Expr::call(LAW, [n() / 2]).binary(Binary::Eq, 1).choose(2, 1));
    let body = n().binary(Binary::Le, 4).choose(Expr::table([0_i64, 1, 0, 1, 2]).binary(Binary::Index, n()), halved);
    assert_eq!(decide(copies, &law("sg", &["n"], body)), "proved");
}

#[test]
fn fibonacci_nim() {
    let rules = "def moves(n, limit):\n for k in range(1, min(n, limit) + 1): yield n - k, 2 * k\n\
        def positions(size):\n return [(n, k) for n in range(1, size + 1) for k in range(1, n + 1)]";
    let body = Expr::var("limit").binary(Binary::Ge, n().unary(Unary::Zeckendorf).fold(Fold::Min));
    assert_eq!(decide(rules, &law("win", &["n", "limit"], body)), "proved");
}

#[test]
fn grundy_values_of_a_sliding_window() {
    assert_eq!(decide(BOX, &law("sg", &["n"], n() / (((n() + 1) ^ n()) + 1))), "proved");
    assert_eq!(decide(BOX, &stripping("sg", n() % 2, 2, n() / 2)), "proved");
    assert_eq!(decide(BOX, &law("sg", &["n"], (n() % 2).choose(Expr::call(LAW, [n() / 2]), n() / 2))), "proved");
    assert_ne!(decide(BOX, &law("sg", &["n"], (n() % 2).choose(Expr::call(LAW, [n() / 4]), n() / 2))), "proved");
    assert_ne!(decide(BOX, &stripping("sg", n() % 2, 2, n() / 2 % (1 << 50))), "proved");
}

#[test]
fn a_good_move_is_found_among_too_many_to_list() {
    let form = |rules| Form::of(Subject::new(rules).game.program()).unwrap();
    let (far, sg) = (10_i64.pow(18), stripping("sg", n() % 2, 2, n() / 2));
    assert_eq!(find_move(&form(BOX), &sg, &[far], 0, BUDGET), Some((0, vec![vec![(1 << 59) - 1]])));
    assert_eq!(find_move(&form(BOX), &sg, &[(1 << 59) - 1], 0, BUDGET), None);
    let xor = law("sg", &["a", "b", "c"], Expr::var("a") ^ Expr::var("b") ^ Expr::var("c"));
    assert_eq!(
        find_move(&form(NIM), &xor, &[far, 1 << 40, 7], 0, BUDGET),
        Some((0, vec![vec![(1 << 40) + 7, 1 << 40, 7]]))
    );
}
