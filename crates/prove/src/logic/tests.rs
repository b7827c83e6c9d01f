//! Each operator's automaton against the evaluator.

use mexlab_form::{Binary, Bounds, Cond, Term, Unary, Values, Var};
use mexlab_model::Int;

use super::Logic;
use crate::automata::{Machine, Numeration};
use crate::work::Work;

const VARS: [Var; 3] = [Var(0), Var(1), Var(2)];

fn variables() -> [Term; 3] {
    VARS.map(Term::from)
}

/// `term == z` at random points, small and large: half of them true, and the others nearly so.
fn check(numeration: Numeration, term: &Term, wanted: &Term, is_exact: bool) {
    let (work, mut rng) = (Work::unlimited(), fastrand::Rng::with_seed(7));
    let machine = Machine { numeration, work: &work };
    for cond in [term.equals(wanted), term.above(wanted)] {
        let (may, must) = Logic::new(machine, &[]).both(&cond).unwrap_or_else(|stop| panic!("{cond:?}: {stop}"));
        for _ in 0..400 {
            let mut number =
                || Int::Small(if rng.bool() { rng.i64(-9..40) } else { rng.i64(..) >> rng.u32(8..60) << rng.u32(..8) });
            let mut point = [number(), number(), Int::ZERO];
            let Some(value) = Values::of(point.clone()).term(term).filter(|value| value.bit_length() < 500) else {
                continue;
            };
            point[2] = &value + &rng.i64(-1..=1).into();
            let truth = Values::of(point.clone()).cond(&cond).unwrap();
            let found = (machine.contains(&must, &VARS, &point), machine.contains(&may, &VARS, &point));
            assert!(found.0 <= truth && truth <= found.1, "{cond:?} at {point:?} in {numeration}");
            assert!(!is_exact || found.0 == found.1, "{cond:?} is not exact at {point:?} in {numeration}");
        }
    }
}

#[test]
fn linear_arithmetic_is_exact_in_every_numeration() {
    let [x, y, z] = variables();
    let table = |length: i64| (0..length).map(|n| Int::Small(n * n % 7 - 2)).collect();
    for numeration in [Numeration::Base(2), Numeration::Base(3), Numeration::Ostrowski(1), Numeration::Ostrowski(2)] {
        for term in [
            &(&x - &y) + 5,
            &x + 10_i64.pow(6),
            x.binary(Binary::FloorDiv, 2),
            x.binary(Binary::Mod, -3),
            x.binary(Binary::Min, &y),
            x.unary(Unary::Abs),
            x.below(7).choose(&y, 3),
            Term::lookup(table(5), &x),
            Term::lookup(table(60), &x),
        ] {
            check(numeration, &term, &z, true);
        }
    }
}

#[test]
fn binary_operators_are_exact() {
    let [x, y, z] = variables();
    let (length, lowest) = (x.unary(Unary::BitLength), x.binary(Binary::BitAnd, -&x));
    let power = y.unary(Unary::BitLength).unary(Unary::PowerOfTwo);
    for term in [
        x.binary(Binary::BitAnd, &y),
        x.binary(Binary::BitOr, -&y),
        (&x + 1).binary(Binary::BitXor, &y),
        x.binary(Binary::BitAnd, -12),
        lowest.clone(),
        x.binary(Binary::Mod, 1 << 40),
        (&x * 3).binary(Binary::Mod, 46),
        x.binary(Binary::FloorDiv, -7),
        x.binary(Binary::FloorDiv, 1 << 40).binary(Binary::Mod, 4),
        x.binary(Binary::Gcd, 12),
        (&length + x.unary(Unary::BitCount)).binary(Binary::Mod, 3),
        length.binary(Binary::FloorDiv, 2).binary(Binary::Mod, 2),
        x.binary(Binary::Valuation, 4).binary(Binary::Mod, 2),
        x.binary(Binary::DigitCount, 8).binary(Binary::Mod, 2),
        (&length - 2).unary(Unary::PowerOfTwo),
        (&x.binary(Binary::Valuation, 2) + 1).unary(Unary::PowerOfTwo),
        x.binary(Binary::Mod, &power),
        x.binary(Binary::FloorDiv, &power).binary(Binary::Mod, 2),
        x.binary(Binary::FloorDiv, &lowest).binary(Binary::Mod, 12),
        &x * y.binary(Binary::Mod, 3),
    ] {
        check(Numeration::Base(2), &term, &z, true);
    }
    for (term, wanted) in [
        (length.clone(), Term::from(5)),
        (x.unary(Unary::BitCount), 2.into()),
        (x.binary(Binary::Mod, 1 << 30), 3.into()),
        (-&x.binary(Binary::Mod, 1 << 30), (3 - (1 << 30)).into()),
        (length, &y.binary(Binary::Valuation, 2) + 2),
        (x.binary(Binary::FloorDiv, &power), 3.into()),
        (x.binary(Binary::FloorDiv, 10_i64.pow(12)), 2.into()),
    ] {
        check(Numeration::Base(2), &term, &wanted, true);
    }
}

#[test]
fn digits_in_other_bases_are_exact() {
    let [x, y, z] = variables();
    let power = Term::from(3).binary(Binary::Pow, y.binary(Binary::Valuation, 3));
    for term in [
        x.binary(Binary::DigitSum, 3).binary(Binary::Mod, 4),
        x.binary(Binary::DigitCount, 3).binary(Binary::Mod, 2),
        x.binary(Binary::FloorDiv, &power).binary(Binary::Mod, 9),
        power,
    ] {
        check(Numeration::Base(3), &term, &z, true);
    }
}

#[test]
fn multiples_of_quadratic_irrationals_are_exact() {
    let [x, _, z] = variables();
    let root = |d: i64| (&(&x * &x) * d).unary(Unary::Isqrt);
    for term in [root(5), (&root(5) + &x).binary(Binary::FloorDiv, 2), x.unary(Unary::LeastFibonacci)] {
        check(Numeration::Ostrowski(1), &term, &z, true);
    }
    check(Numeration::Ostrowski(2), &root(2), &z, true);
}

#[test]
fn what_is_beyond_automata_is_only_bracketed() {
    let [x, y, z] = variables();
    for term in [
        &x * &y,
        x.binary(Binary::Mod, &y),
        x.binary(Binary::FloorDiv, &y),
        x.binary(Binary::Gcd, &y),
        x.binary(Binary::Mod, 1_000_000_007),
        x.unary(Unary::Isqrt),
        x.unary(Unary::BitLength),
        x.binary(Binary::Min, 300).unary(Unary::PowerOfTwo),
        x.binary(Binary::Valuation, 3),
    ] {
        check(Numeration::Base(2), &term, &z, false);
    }
}

#[test]
fn the_least_value_is_found_or_said_to_be_missing() {
    let [x, y, _] = variables();
    let work = Work::unlimited();
    let mut logic = Logic::new(Machine { numeration: Numeration::Base(2), work: &work }, &[Bounds::upwards(0)]);
    let set = logic.may(&Cond::all([y.at_least(&x - 1000), x.binary(Binary::Mod, 7).equals(3)])).unwrap();
    assert_eq!(logic.least(&set, &y), Ok(Some(Int::Small(-997))));
    assert_eq!(logic.least(&set, &-&x), Ok(None));
}
