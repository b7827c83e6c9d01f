//! Rising sequences that list the numbers with some property, such as the primes that are 2 below another.
//!
//! The tests that every term passes are few. A handful of those must then turn away every number in between.

use mexlab_model::law::{Binary, Driver, Expr, Function, Loop, Type, Unary, is_prime};

use super::evidence::number_bits;
use super::measure::{Measure, Range, digits, is_square};
use super::phrase::{N, equals, function, n, negation, over, plus, raised, sum, truth};
use super::search::Search;
use super::sketch::law;
use crate::draft::Draft;

/// The choice of this fitter.
const BITS: f64 = 5.0;
const FEWEST_TERMS: usize = 14;
/// The law counts its way up, so it would be too slow to test over a longer stretch.
const LONGEST_STRETCH: i64 = 30_000;
const MOST_TESTS: usize = 4;
/// A test that turns away fewer numbers than this only patches the others up.
const FEWEST_TURNED_AWAY: usize = 5;
/// Tests are compared on so many of the numbers that are left.
const SAMPLE: usize = 48;
const LARGEST_MODULUS: i64 = 40;
const WORK_PER_TEST: usize = 100;

#[derive(Clone, Copy)]
enum Test {
    /// One remainder only: a set of them turns away by chance what another test would for a reason.
    Remainder {
        modulus: i64,
        remainder: i64,
    },
    Digit {
        base: i64,
        digit: i64,
        is_there: bool,
    },
    /// `(square * x^2 + slope * x + offset) / divisor` is prime.
    Prime {
        square: i64,
        slope: i64,
        offset: i64,
        divisor: i64,
    },
    Of(Measure, Relation),
}

#[derive(Clone, Copy)]
enum Relation {
    Compared(Binary, i64),
    Parity(i64),
    Prime,
    Square,
    /// It divides the number itself.
    Divisor,
}

impl Test {
    fn passes(self, x: i64) -> bool {
        let is_prime = |x: i64| u64::try_from(x).is_ok_and(is_prime);
        match self {
            Test::Remainder { modulus, remainder } => x % modulus == remainder,
            Test::Digit { base, digit, is_there } => digits(x, base).any(|own| own == digit) == is_there,
            Test::Prime { square, slope, offset, divisor } => is_prime(((square * x + slope) * x + offset) / divisor),
            Test::Of(measure, relation) => match (measure.value(x), relation) {
                (value, Relation::Compared(Binary::Le, bound)) => value <= bound,
                (value, Relation::Compared(Binary::Ge, bound)) => value >= bound,
                (value, Relation::Compared(op, bound)) => (value == bound) == (op == Binary::Eq),
                (value, Relation::Parity(bit)) => value & 1 == bit,
                (value, Relation::Prime) => is_prime(value),
                (value, Relation::Square) => value.checked_isqrt().is_some_and(|root| root * root == value),
                (value, Relation::Divisor) => value != 0 && x % value == 0,
            },
        }
    }

    fn bits(self) -> f64 {
        match self {
            Test::Remainder { modulus, .. } => number_bits(modulus) + (modulus as f64).log2(),
            Test::Digit { base, .. } => 4.0 + number_bits(base),
            Test::Prime { square, slope, offset, divisor } => {
                4.0 * square as f64 + number_bits(slope) + number_bits(offset) + divisor as f64
            }
            Test::Of(measure, Relation::Compared(..)) if measure.range() == Range::Flag => measure.bits,
            Test::Of(measure, Relation::Compared(_, bound)) => measure.bits + 1.0 + number_bits(bound),
            Test::Of(measure, _) => measure.bits + 4.0,
        }
    }

    fn expr(self, draft: &mut Draft) -> Expr {
        match self {
            Test::Remainder { modulus, remainder } => equals(n() % modulus, remainder),
            Test::Digit { base, digit, is_there } => {
                let is_in = Expr::int(digit).binary(Binary::In, n().binary(Binary::Digits, base));
                if is_there { is_in } else { negation(is_in) }
            }
            Test::Prime { square, slope, offset, divisor } => {
                let parts = [(square, raised(n(), 2)), (slope, n()), (offset, Expr::int(1))];
                over(sum(parts.map(|(weight, expr)| (weight.into(), expr))), divisor).unary(Unary::IsPrime)
            }
            Test::Of(measure, relation) => match (measure.expr(draft), relation) {
                (flag, Relation::Compared(_, wanted)) if measure.range() == Range::Flag => {
                    if wanted == 1 {
                        truth(flag)
                    } else {
                        negation(truth(flag))
                    }
                }
                (value, Relation::Compared(op, bound)) => value.binary(op, bound),
                (value, Relation::Parity(bit)) => equals(value % 2, bit),
                (value, Relation::Prime) => value.unary(Unary::IsPrime),
                (value, Relation::Square) => value.clone().binary(Binary::Ge, 0).binary(Binary::And, is_square(value)),
                (value, Relation::Divisor) => {
                    value.clone().binary(Binary::Ne, 0).binary(Binary::And, equals(n() % value, 0))
                }
            },
        }
    }
}

pub fn fit(search: &mut Search) {
    let terms = search.terms;
    let Some(values) = terms.small().filter(|_| terms.is_dense() && terms.len() >= FEWEST_TERMS) else { return };
    let is_list = values[0] >= 0 && values.is_sorted_by(|a, b| a < b) && values[terms.len() - 1] <= LONGEST_STRETCH;
    if search.depth > 0 || search.has_fit() || !is_list {
        return;
    }
    let (first, members) = (values[0], &values[1..]);
    let others = Vec::from_iter((first + 1..members[members.len() - 1]).filter(|x| members.binary_search(x).is_err()));
    let passed = passed_by_all(search, members);
    // A remainder can turn away by chance what one test more would for a reason.
    let reasons = Vec::from_iter(passed.iter().copied().filter(|test| !matches!(test, Test::Remainder { .. })));
    if let Some(tests) = turning_away(search, &passed, &others).or_else(|| turning_away(search, &reasons, &others)) {
        let bits = BITS + number_bits(first) + tests.iter().map(|test| test.bits()).sum::<f64>();
        search.offer(bits, &[], || law(false, |draft| counted_up(draft, &tests, first, terms.keys[0])));
    }
}

fn passed_by_all(search: &mut Search, members: &[i64]) -> Vec<Test> {
    let remainder = |modulus| Test::Remainder { modulus, remainder: members[0] % modulus };
    let mut tests = Vec::from_iter((2..=LARGEST_MODULUS).map(remainder));
    for (base, digit) in (2..=16).flat_map(|base| (0..base).map(move |digit| (base, digit))) {
        tests.extend([false, true].map(|is_there| Test::Digit { base, digit, is_there }));
    }
    for offset in -LARGEST_MODULUS..=LARGEST_MODULUS {
        let lines = (1..=LARGEST_MODULUS).map(|slope| (0, slope, 1)).chain((2..=4).map(|divisor| (0, 1, divisor)));
        let shapes = lines.chain([(1, 0, 1), (1, 1, 1), (1, -1, 1), (2, 0, 1)]);
        tests.extend(shapes.map(|(square, slope, divisor)| Test::Prime { square, slope, offset, divisor }));
    }
    for measure in Measure::affordable(search, WORK_PER_TEST * 2 * members.len()) {
        let values = Vec::from_iter(members.iter().map(|&x| measure.value(x)));
        let (least, most) = values.iter().fold((i64::MAX, i64::MIN), |(a, b), &value| (a.min(value), b.max(value)));
        let mut relations = vec![Relation::Compared(Binary::Eq, least)];
        if measure.range() != Range::Flag {
            relations.extend([Relation::Parity(least & 1), Relation::Prime, Relation::Square, Relation::Divisor]);
        }
        if matches!(measure.range(), Range::Digit | Range::Count) {
            relations.extend([Relation::Compared(Binary::Ge, least), Relation::Compared(Binary::Le, most)]);
            relations
                .extend((least..most).find(|gap| !values.contains(gap)).map(|gap| Relation::Compared(Binary::Ne, gap)));
        }
        search.work.spend(WORK_PER_TEST * members.len());
        tests.extend(relations.into_iter().map(|relation| Test::Of(measure, relation)));
    }
    search.work.spend(3 * WORK_PER_TEST * tests.len());
    tests.retain(|test| members.iter().all(|&x| test.passes(x)));
    tests
}

/// A few of the tests, of which each of the other numbers fails one.
fn turning_away(search: &mut Search, tests: &[Test], others: &[i64]) -> Option<Vec<Test>> {
    let (mut chosen, mut left): (Vec<Test>, _) = (Vec::new(), others.to_vec());
    while !left.is_empty() {
        (chosen.len() < 2 * MOST_TESTS && search.work.spend(WORK_PER_TEST * (SAMPLE * tests.len() + left.len())))
            .then_some(())?;
        let sample = Vec::from_iter(super::terms::spread(left.len(), SAMPLE).into_iter().map(|at| left[at]));
        let worth = |test: &Test| {
            let passing = sample.iter().filter(|&&x| test.passes(x)).count();
            ((sample.len() as f64 + 0.1) / (passing as f64 + 0.1)).log2() / test.bits()
        };
        let scored = tests.iter().map(|test| (worth(test), *test)).filter(|(worth, _)| *worth > 0.0);
        let (_, best) = scored.max_by(|a, b| a.0.total_cmp(&b.0))?;
        left.retain(|&x| best.passes(x));
        chosen.push(best);
    }
    let turned_away = |chosen: &[Test], at: usize| {
        let passes_the_rest = |&&x: &&i64| (0..chosen.len()).all(|other| other == at || chosen[other].passes(x));
        others.iter().filter(passes_the_rest).take(FEWEST_TURNED_AWAY).count()
    };
    // A test that was chosen early may have been made idle by the later ones.
    while let Some(idle) = (0..chosen.len()).find(|&at| turned_away(&chosen, at) == 0) {
        chosen.remove(idle);
    }
    let are_needed = (0..chosen.len()).all(|at| turned_away(&chosen, at) == FEWEST_TURNED_AWAY);
    (are_needed && (1..=MOST_TESTS).contains(&chosen.len())).then_some(chosen)
}

/// The term at `key` is `first`, and each later one is the next number that passes the tests.
fn counted_up(draft: &mut Draft, tests: &[Test], first: i64, key: i64) -> Expr {
    let each = Vec::from_iter(tests.iter().map(|test| test.expr(draft)));
    let all = each.into_iter().reduce(|a, b| a.binary(Binary::And, b)).unwrap_or(Expr::Bool(true));
    let listed = draft.helper(Function { returns: Type::Bool, ..function("listed", &[N], "", all) });
    let [x, count] = ["x", "k"].map(Expr::var);
    let repeat = Loop {
        state: vec![("x".into(), Expr::int(first)), ("k".into(), Expr::int(0))],
        driver: Driver::While(count.clone().binary(Binary::Lt, n())),
        step: vec![x.clone() + 1, Expr::call(listed.clone(), [x.clone() + 1]).choose(count.clone() + 1, count)],
    };
    let meaning = format!("the n-th number x above {first} with {listed}(x), or {first} itself for n = 0");
    Expr::call(draft.helper(Function { repeat: Some(repeat), ..function("nth", &[N], meaning, x) }), [plus(n(), -key)])
}
