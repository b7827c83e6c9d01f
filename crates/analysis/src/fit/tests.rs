//! Each test computes a sequence from its definition, shows the fitters its start, and checks the rest.

use mexlab_model::law::{Law, is_prime, prime_factors};
use mexlab_model::{ColumnData, Int, Value, Work};

use super::{periodic_law, solve};
use crate::problem::{Problem, Variable};

fn fit(name: &str, keys: &[i64], values: &[Value]) -> Option<Law> {
    fit_within(100, name, keys, values)
}

fn fit_within(milliseconds: u64, name: &str, keys: &[i64], values: &[Value]) -> Option<Law> {
    let target = Variable::from_column("a", ColumnData::from(values.to_vec()));
    let problem = Problem {
        reach: 1.3,
        miner: crate::methods::solve,
        ..Problem::new(vec![Variable::integers(name, keys)], target)
    };
    solve(&problem, &mut Work::new(milliseconds * Work::MILLISECOND, None))
}

fn fit_start<T: Into<Value> + Clone>(first: i64, values: &[T], shown: usize) -> Option<Law> {
    let values: Vec<Value> = values[..shown].iter().cloned().map(Into::into).collect();
    fit("n", &Vec::from_iter(first..first + shown as i64), &values)
}

fn assert_gives<T: Into<Value> + Clone>(law: &Law, first: i64, values: &[T]) {
    let mut evaluator = law.evaluator();
    for (key, value) in (first..).zip(values) {
        assert_eq!(evaluator.eval(&[key.into()]), Some(value.clone().into()), "{} at {key}", law.summary());
    }
}

/// The law that the first `shown` values give, which must predict all the others.
#[track_caller]
fn predicts<T: Into<Value> + Clone>(first: i64, shown: usize, values: impl IntoIterator<Item = T>) -> String {
    let values: Vec<T> = values.into_iter().collect();
    let law = fit_start(first, &values, shown).expect("a law");
    assert_gives(&law, first, &values);
    law.summary()
}

/// The same with the work that the last fitters need.
#[track_caller]
fn predicts_later(first: i64, shown: usize, values: impl IntoIterator<Item = i64>) -> String {
    let values = Vec::from_iter(values.into_iter().map(Value::from));
    let law = fit_within(800, "n", &Vec::from_iter(first..first + shown as i64), &values[..shown]).expect("a law");
    assert_gives(&law, first, &values);
    law.summary()
}

#[track_caller]
fn has_no_law(first: i64, values: &[i64]) {
    for shown in [values.len() / 2, values.len() * 3 / 4, values.len()] {
        assert_eq!(fit_start(first, values, shown).map(|law| law.summary()), None, "from {shown} terms");
    }
}

fn recurrence<T: Clone>(initial: &[T], count: usize, next: impl Fn(usize, &[T]) -> T) -> Vec<T> {
    let mut values = initial.to_vec();
    while values.len() < count {
        values.push(next(values.len(), &values));
    }
    values
}

fn mex(options: impl IntoIterator<Item = i64>) -> i64 {
    let mut seen = [false; 2048];
    options.into_iter().for_each(|value| seen[value as usize] = true);
    seen.iter().take_while(|&&seen| seen).count() as i64
}

fn grundy(count: usize, moves: impl Fn(usize) -> Vec<usize>) -> Vec<i64> {
    recurrence(&[], count, |n, sg| mex(moves(n).into_iter().map(|to| sg[to])))
}

/// `digits[i]` rules the taking of `i + 1` beans.
fn octal(digits: &[u8], count: usize) -> Vec<i64> {
    recurrence(&[], count, |n, sg: &[i64]| {
        let mut options = Vec::new();
        for (rest, digit) in (0..n).rev().zip(digits) {
            options.extend((digit & if rest == 0 { 1 } else { 2 } != 0).then(|| sg[rest]));
            options.extend((1..=rest / 2).filter(|_| digit & 4 != 0).map(|part| sg[part] ^ sg[rest - part]));
        }
        mex(options)
    })
}

fn big(count: usize, initial: &[i64], next: impl Fn(i64, &[Int]) -> Int) -> Vec<Int> {
    let initial: Vec<Int> = initial.iter().map(|&value| value.into()).collect();
    recurrence(&initial, count, |n, values| next(n as i64, values))
}

fn golden(n: i64) -> i64 {
    (n + (5 * n * n).isqrt()) / 2
}

#[test]
fn periods_have_exceptions_and_a_saltus() {
    predicts(0, 400, octal(&[7, 7], 1000));
    predicts(0, 9000, octal(&[1, 5, 6], 9500));
    let lasker = (0..500i64).map(|n| if n == 0 { 0 } else { n + [-1, 0, 0, 1][n as usize % 4] });
    assert_eq!(predicts(0, 40, lasker), "a = 0 if n = 0; n + [-1, 0, 0, 1][n mod 4] otherwise");
    assert_eq!(predicts(-20, 40, (-20..99i64).map(|n| n % 3 != 0)), "not a iff n mod 3 = 0");
}

#[test]
fn a_period_that_has_barely_begun_is_refused() {
    has_no_law(0, &octal(&[7, 7], 105));
}

#[test]
fn a_known_period_lists_its_few_exceptions() {
    let values: Vec<Value> = octal(&[7, 7], 300).into_iter().map(Value::from).collect();
    let law = periodic_law("sg", "pins", 0, &values[..83], 71, 12);
    assert_gives(&law, 0, &values);
    assert!(
        law.summary().ends_with("[4, 1, 2, 8, 1, 4, 7, 2, 1, 8, 2, 7][pins mod 12] otherwise"),
        "{}",
        law.summary()
    );
}

#[test]
fn polynomials_are_factored_and_rounded() {
    assert_eq!(
        predicts(0, 12, (0..99i64).map(|n| (0..=n).map(|k| k * k).sum::<i64>())),
        "a = n * (n + 1) * (2 * n + 1) // 6"
    );
    assert_eq!(predicts(0, 20, (0..99i64).map(|n| (n / 2) * ((n + 1) / 2))), "a = n^2 // 4");
    let mut partitions = vec![0i64; 300];
    partitions[0] = 1;
    for part in 1..=5 {
        (part..300).for_each(|n| partitions[n] += partitions[n - part]);
    }
    predicts(0, 50, partitions);
}

#[test]
fn recurrences_hold_for_values_of_any_size() {
    predicts(0, 10, big(200, &[0, 1], |_, a| &a[a.len() - 1] + &a[a.len() - 2]));
    assert_eq!(predicts(0, 8, big(99, &[0], |_, a| &(&a[a.len() - 1] * &Int::Small(2)) + &Int::ONE)), "a = 2^n - 1");
    predicts(0, 16, big(60, &[1, 0], |n, a| &(&a[a.len() - 1] + &a[a.len() - 2]) * &(n - 1).into()));
    predicts(0, 24, recurrence(&[1i64], 80, |n, a| (3 * a[n - 1] + 1) / 2));
    let catalan = |_, a: &[Int]| a.iter().zip(a.iter().rev()).fold(Int::ZERO, |sum, (x, y)| &sum + &(x * y));
    predicts(0, 18, big(60, &[1], catalan));
    predicts(1, 16, (1..40i64).filter_map(|n| Int::Small(n).pow(&(n - 1).into())));
    // The losing piles when a move may be up to seven times the last.
    let next = |n: usize, a: &[i64]| a[n - 1] + a.iter().find(|&&x| 7 * x >= a[n - 1]).unwrap_or(&0);
    predicts(0, 50, recurrence(&[1], 150, next));
}

#[test]
fn the_box_game_has_closed_forms() {
    let sg = grundy(3000, |n| (n - n / 2..n).collect());
    assert!(predicts(1, 64, sg[1..].iter().copied()).starts_with("a = ((n + 1) >> v2(n + 1)) // 2"));
    assert_eq!(predicts(1, 128, sg[1..].iter().map(|&value| value == 0)), "a iff n = 2^i - 1");
}

#[test]
fn digits_give_laws_and_recurrences() {
    predicts(0, 50, recurrence(&[0i64, 1], 3000, |n, a| a[n / 2] + if n % 2 == 1 { a[n / 2 + 1] } else { 0 }));
    predicts(0, 60, grundy(3000, |n| (n - n / 3..n).collect()));
    predicts(0, 100, grundy(3000, |n| if n > 0 { vec![n - 1, n / 2] } else { vec![] }));
    // Written in base 8, the first 64 numbers are also 10 * (n // 8) + n % 8.
    predicts(0, 45, recurrence(&[0i64], 3000, |n, a| 10 * a[n / 8] + n as i64 % 8));
    // Its exceptions to a law of the valuation are 3 * 2^i, and never stop.
    predicts(
        0,
        640,
        grundy(9000, |n| (n > 0).then(|| n - 1).into_iter().chain((n > 0 && n % 2 == 0).then_some(n / 2)).collect()),
    );
    predicts(0, 50, recurrence(&[0i64], 3000, |n, a| a[n / 2] ^ n as i64));
    predicts(0, 60, (0..3000i64).map(|n| if n % 2 == 0 { 3i64.pow(n.count_ones()) } else { 0 }));
    predicts(1, 50, (1..3000i64).filter(|n| n.trailing_zeros() % 2 == 0));
}

#[test]
fn intervals_and_marks_may_grow_geometrically() {
    predicts(0, 2000, grundy(50_000, |n| (2..=6).filter(|_| n > 0).map(|d| n / d).collect()));
    predicts(0, 2000, grundy(6000, |n| (n - n / 5..n).collect()).into_iter().map(|value| value != 0));
    predicts(0, 500, (0..5000i64).map(|n| (0..20).any(|k| k * k * k + 1 == n)));
}

#[test]
fn beatty_sequences_are_exact_far_out() {
    let law = fit_start(1, &Vec::from_iter((1..40).map(golden)), 39).expect("a law");
    assert_gives(&law, 10i64.pow(18), &[1_618_033_988_749_894_848i64]);
    predicts(0, 50, (0..9000i64).map(|n| 2 * n + 1 + (2 * (2 * n + 1).pow(2)).isqrt() / 2));
    predicts(0, 60, (0..9000).map(|n| golden(n + 2) - golden(n + 1)));
    let mut partner = vec![0; 9000];
    for (k, low) in (1..2000).map(|k| (k, golden(k))) {
        (partner[low as usize], partner[(low + k) as usize]) = (low + k, low);
    }
    predicts(0, 60, partner[..3000].iter().copied());
}

#[test]
fn prime_factors_give_cases_and_recurrences() {
    let wins = |n: i64| if is_prime(n as u64) { [2, 17].contains(&n) } else { ![1, 16, 34, 289].contains(&n) };
    predicts(1, 4000, (1..20_000).map(wins));
    predicts(1, 3000, (1..40_000i64).map(|n| n % 2 == 0 && (n.count_ones() > 1 || n.ilog2() % 2 == 0)));
    predicts(1, 50, (1..900i64).map(|n| (1..=n).filter(|d| n % d == 0).map(|d| d * d).sum::<i64>()));
    predicts(1, 50, (1..900).map(|n| prime_factors(n).into_iter().fold(0, |a, p| a * p as i64 + 1)));
}

#[test]
fn triangles_are_read_by_rows() {
    let places = || (0..30i64).flat_map(|row| (0..=row).map(move |column| (row, column)));
    predicts(0, 55, places().map(|(row, column)| (row - column) ^ column));
    predicts(1, 45, places().map(|(row, column)| (0..column).fold(1, |c, i| c * (row - i) / (i + 1))));
}

#[test]
fn keys_may_have_gaps_and_any_name() {
    let keys = [1, 2, 3, 5, 8, 13, 21, 34, 55, 89, 144, 233];
    let law = fit("k", &keys, &keys.map(|k| Value::from(k * k + 1))).expect("a law");
    assert_eq!(law.summary(), "a = k^2 + 1");
    // The recurrence has a feature `p` of its own.
    let keys = Vec::from_iter(1..80);
    let values = Vec::from_iter((1..80).map(|n| prime_factors(n).into_iter().fold(0, |a, p| a * p as i64 + 1).into()));
    assert_gives(&fit("p", &keys, &values).expect("a law"), 1, &values);
}

#[test]
fn lawless_sequences_get_no_law() {
    let primes = Vec::from_iter((2..500).filter(|&n| is_prime(n as u64)));
    has_no_law(1, &primes);
    has_no_law(1, &Vec::from_iter(primes.windows(2).map(|pair: &[i64]| pair[1] - pair[0])));
    has_no_law(0, &octal(&[6], 100));
    has_no_law(0, &grundy(200, |n| (1..=n.isqrt()).map(|k| n - k * k).collect()));
    has_no_law(0, &recurrence(&[1, 1], 100, |n, a: &[i64]| a[n - a[n - 1] as usize] + a[n - a[n - 2] as usize]));
    has_no_law(1, &Vec::from_iter((1..80).map(|n| (f64::from(n) * std::f64::consts::E) as i64)));
    has_no_law(1, &Vec::from_iter((1..60).map(|n| (f64::from(n) * std::f64::consts::LN_10) as i64)));
    // A staircase whose steps have grown may go on to longer ones.
    has_no_law(1, &Vec::from_iter((1..).zip([2, 1, 3, 4, 4, 4, 1]).flat_map(|(value, length)| vec![value; length])));
    // Constant from 82 to 6,723, and again between later bounds that are ever further apart.
    has_no_law(0, &grundy(1200, |n| (0..=n.isqrt()).filter(|&y| y < n && y.pow(4) >= n).collect()));
}

#[test]
fn noise_gets_no_law_and_extremes_no_panic() {
    let mut random = fastrand::Rng::with_seed(5);
    for round in 0..60 {
        let top = [2, 3, 10, 1 << 39, i64::MAX][round % 5];
        let first = [0, 1, -30, (1 << 40) - 70, i64::MAX - 99, i64::MIN][round % 6];
        let values: Vec<i64> = (0..60).map(|_| random.i64(-top / 3..top)).collect();
        assert_eq!(fit_start(first, &values, 60).map(|law| law.summary()), None);
        fit_start(first, &values, round % 8);
    }
}

#[test]
fn a_long_recurrence_shows_in_its_denominator() {
    let mut ways = vec![0_i64; 200];
    ways[..4].copy_from_slice(&[1, 0, 0, 1]);
    for coin in [1, 2, 5, 7, 9] {
        (coin..ways.len()).for_each(|total| ways[total] += ways[total - coin]);
    }
    predicts(0, 32, ways);
}

#[test]
fn a_rising_list_may_be_the_numbers_with_a_property() {
    let twins = (1..9_000).filter(|&n| is_prime(n as u64) && is_prime(n as u64 + 2));
    assert!(predicts_later(1, 30, twins).contains("n is prime and n + 2 is prime"));
    predicts_later(1, 40, (0..3_000i64).filter(|n| (0..=n.isqrt()).any(|x| (n - x * x).isqrt().pow(2) == n - x * x)));
    predicts_later(1, 40, (1..9_000i64).filter(|n| n.to_string().matches('7').count() == 2));
    // Primes of which few are missing could as well be all of them.
    has_no_law(1, &Vec::from_iter((2..300).filter(|&n| is_prime(n as u64) && n != 211)));
}

#[test]
fn each_term_may_follow_from_the_digits_of_the_last() {
    let digit_sum = |n: i64| n.to_string().bytes().map(|digit| i64::from(digit - b'0')).sum::<i64>();
    predicts_later(1, 30, recurrence(&[1], 300, |n, a: &[i64]| a[n - 1] + digit_sum(a[n - 1])));
}

#[test]
fn classical_families_have_their_constants_found() {
    let remainders = std::iter::successors(Some(1i64), |rest| Some(10 * rest % 383)).take(400);
    assert!(predicts(1, 30, remainders.map(|rest| 10 * rest / 383)).starts_with("a = reciprocal_digit(n - 1, 383)"));
    let digits = Int::Small(10).to_big().pow(3 * 80) * 7u8;
    let digits = Vec::from_iter(digits.cbrt().to_string().bytes().map(|digit| i64::from(digit - b'0')));
    assert!(predicts(0, 25, digits).starts_with("a = root_digit(n, 7, 3)"));
    // These end in the least solution of Pell's equation x^2 - 94 * y^2 = 1.
    let above = [9i64, 10, 29, 97, 126, 223, 1241, 1464, 12953, 14417, 85038, 99455, 184493, 652934, 1490361, 2143295];
    assert!(predicts(0, 11, above).starts_with("a = convergent_numerator(n, 94)"));
    predicts(0, 20, (0..39).map(|n| 3i64.pow(n) >> n));
}

#[test]
fn a_word_may_be_the_fixed_point_of_a_morphism() {
    let images: [&[i64]; 3] = [&[0, 1], &[0, 2], &[0]];
    let substituted = |word: Vec<i64>, _| word.iter().flat_map(|&letter| images[letter as usize]).copied().collect();
    assert!(predicts(0, 60, (0..15).fold(vec![0], substituted)).contains("0 -> 0 1, 1 -> 0 2, 2 -> 0"));
}

#[test]
fn compositions_signs_and_scales_are_taken_out() {
    let into_squares = |n: usize, a: &[i64]| (1..=n.isqrt()).map(|part| a[n - part * part]).sum();
    predicts_later(0, 60, recurrence(&[1], 110, into_squares));
    predicts_later(1, 60, (1..900).map(|n| 6 * golden(n) + 1));
    predicts_later(1, 60, (1..900i64).map(|n| if n.count_ones() % 2 == 0 { n * n } else { -n * n }));
}

#[test]
fn rows_may_be_halves_or_centred() {
    let pascal = |row: i64, column: i64| (0..column).fold(1, |c, i| c * (row - i) / (i + 1));
    predicts_later(0, 45, (0..30).flat_map(|row| (0..=row / 2).map(move |column| pascal(row, column))));
    predicts_later(0, 49, (0..14).flat_map(|row| (0..=2 * row).map(move |column| pascal(2 * row, column))));
}
