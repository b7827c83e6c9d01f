//! Counting problems, through the public interface. Each test computes a table from a definition, shows the miner
//! its smallest rows, and holds the law, and the text that states it, against rows far beyond those.

#[path = "../../model/tests/laws/reader.rs"]
mod reader;

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use mexlab_analysis::{Finding, Settings, discover};
use mexlab_model::{Column, Int, Role, Table, Value};
use num_integer::Integer;
use num_rational::BigRational as Q;

const PRIME: i64 = 998_244_353;

fn q(n: i64) -> Q {
    Q::from_integer(n.into())
}

fn power(base: i64, exponent: i64) -> Q {
    q(base).pow(exponent as i32)
}

fn factorial(n: i64) -> Q {
    (1..=n).map(q).product()
}

fn choose(n: i64, k: i64) -> Q {
    if (0..=n).contains(&k) { (0..k).map(|i| q(n - i) / q(i + 1)).product() } else { q(0) }
}

fn totient(n: i64) -> i64 {
    (1..=n).filter(|i| i.gcd(&n) == 1).count() as i64
}

/// A function whose rule may ask for its own values.
fn recursion(rule: impl Fn(&[i64], &mut dyn FnMut(&[i64]) -> Q) -> Q) -> impl FnMut(&[i64]) -> Q {
    type Rule<'a> = &'a dyn Fn(&[i64], &mut dyn FnMut(&[i64]) -> Q) -> Q;
    fn value(rule: Rule, known: &mut HashMap<Vec<i64>, Q>, point: &[i64]) -> Q {
        if !known.contains_key(point) {
            let new = rule(point, &mut |earlier| value(rule, known, earlier));
            known.insert(point.to_vec(), new);
        }
        known[point].clone()
    }
    let mut known = HashMap::new();
    move |point| value(&rule, &mut known, point)
}

#[derive(Clone, Copy)]
struct Case {
    /// One letter for each variable.
    names: &'static str,
    /// Each variable runs from 1 to this in the table, and to twice as much in the test.
    size: i64,
    is_triangle: bool,
    reduced_by: Option<i64>,
    /// Whether the miner is told of the reduction.
    is_told: bool,
}

fn table(names: &'static str, size: i64) -> Case {
    Case { names, size, is_triangle: false, reduced_by: None, is_told: true }
}

fn triangle(size: i64) -> Case {
    Case { is_triangle: true, ..table("nk", size) }
}

impl Case {
    fn modulo(self, modulus: i64) -> Case {
        Case { reduced_by: Some(modulus), ..self }
    }

    fn rows(self, size: i64, answer: &mut impl FnMut(&[i64]) -> Q) -> Vec<(Vec<i64>, Value)> {
        let extend = |points: Vec<Vec<i64>>, _| {
            points.iter().flat_map(|point| (1..=size).map(move |x| [&point[..], &[x]].concat())).collect()
        };
        let mut points = self.names.chars().fold(vec![Vec::new()], extend);
        points.retain(|point| !self.is_triangle || point[1] <= point[0]);
        let reduced = |value: Value| self.reduced_by.map_or(value.clone(), |m| value.reduced(&m.into()).unwrap());
        points.into_iter().map(|point| (point.clone(), reduced(answer(&point).into()))).collect()
    }

    fn mine(self, answer: &mut impl FnMut(&[i64]) -> Q) -> Finding {
        let rows = self.rows(self.size, answer);
        let input = |(axis, name): (usize, char)| {
            Column::new(name, Role::Input, Vec::from_iter(rows.iter().map(|(point, _)| Value::from(point[axis]))))
        };
        let result = Column::new("a", Role::Result, Vec::from_iter(rows.iter().map(|(_, value)| value.clone())));
        let columns = self.names.chars().enumerate().map(input).chain([result]).collect();
        let modulus = self.reduced_by.filter(|_| self.is_told).map(Int::Small);
        let settings =
            Settings { modulus, deadline: Instant::now() + Duration::from_secs(3_600), ..Settings::default() };
        discover(&Arc::new(Table { columns, ..Table::default() }), &settings).unwrap().findings.remove(0)
    }

    /// The law in words, up to its definitions.
    #[track_caller]
    fn law(self, mut answer: impl FnMut(&[i64]) -> Q) -> String {
        let finding = self.mine(&mut answer);
        let law = &finding.law.as_ref().unwrap_or_else(|| panic!("no law: {:?}", finding.candidates.first())).law;
        let mut evaluators = [law.evaluator(), reader::read_back(law).evaluator()];
        for (point, value) in self.rows(2 * self.size, &mut answer) {
            let position: Vec<Value> = point.into_iter().map(Value::from).collect();
            for evaluator in &mut evaluators {
                assert_eq!(evaluator.eval(&position), Some(value.clone()), "at {position:?}: {}", law.text());
            }
        }
        law.summary().split(", where").next().unwrap().to_owned()
    }
}

#[test]
fn products_are_found_by_factoring() {
    assert_eq!(table("n", 10).law(|p| power(p[0] + 1, p[0] - 1)), "a = (n + 1)^(n - 1)");
    table("n", 12).law(|p| factorial(3 * p[0]) / factorial(p[0]).pow(3) / power(27, p[0]));
    table("nm", 7).law(|p| power(p[0], p[1] - 1) * power(p[1], p[0] - 1));
    triangle(10).law(|p| choose(p[0], p[1]) * choose(p[0], p[1] - 1) / q(p[0]));
    table("nmk", 6).law(|p| factorial(p[0] + p[1] + p[2]) / p.iter().map(|&x| factorial(x)).product::<Q>());
}

#[test]
fn short_sums_need_few_terms() {
    assert_eq!(table("n", 9).law(|p| factorial(p[0]) - power(2, p[0] - 1)), "a = n! - 2^(n - 1)");
    table("nm", 7).law(|p| power(p[1], p[0]) - q(p[1]) * power(p[1] - 1, p[0] - 1));
    triangle(8).law(|p| factorial(p[1]) * q((p[0] - 1) * (p[0] - p[1]) + 1));
}

#[test]
fn named_numbers_are_recognised() {
    assert_eq!(table("n", 9).law(|p| choose(2 * p[0], p[0]) / q(p[0] + 1)), "a = catalan(n)");
    assert_eq!(table("n", 12).law(|p| (1..=p[0]).map(|i| q(p[0]) / q(i)).sum()), "a = n * harmonic(n)");
    let by_two = |stay: fn(i64, i64) -> i64, grow: fn(i64, i64) -> i64| {
        recursion(move |p, f| match *p {
            [n, k] if n > 0 && k > 0 => q(stay(n, k)) * f(&[n - 1, k]) + q(grow(n, k)) * f(&[n - 1, k - 1]),
            _ => q((p == [0, 0]).into()),
        })
    };
    assert_eq!(triangle(8).law(by_two(|_, k| k, |_, _| 1)), "a = stirling2(n, k)");
    assert_eq!(triangle(8).law(by_two(|n, _| n - 1, |_, _| 1)), "a = stirling1(n, k)");
    assert_eq!(triangle(8).law(by_two(|_, k| k, |n, k| n - k + 1)), "a = eulerian(n, k - 1)");
    let mut bounded = recursion(|p, f| {
        if p[0] < 1 || p[1] < 1 { q((p[0] == 0).into()) } else { f(&[p[0] - p[1], p[1]]) + f(&[p[0], p[1] - 1]) }
    });
    assert_eq!(table("n", 20).law(|p| bounded(&[p[0], p[0]])), "a = partitions(n)");
}

#[test]
fn recurrences_have_several_variables_and_edges() {
    table("nm", 10).law(|p| (0..=p[0]).map(|k| choose(p[0], k) * choose(p[1], k) * power(2, k)).sum());
    let into_parts = |p: &[i64], f: &mut dyn FnMut(&[i64]) -> Q| match *p {
        [n, k] if k < 1 || k >= n => q((n == k).into()),
        _ => f(&[p[0] - 1, p[1] - 1]) + f(&[p[0] - p[1], p[1]]),
    };
    triangle(24).law(recursion(into_parts));
}

#[test]
fn a_recurrence_may_leap_by_another_variable_to_just_outside_the_table() {
    let blocks = |p: &[i64], f: &mut dyn FnMut(&[i64]) -> Q| {
        if p[0] <= p[1] { q(1) } else { f(&[p[0] - 1, p[1]]) + f(&[p[0] - p[1] - 1, p[1]]) }
    };
    table("nm", 40).law(recursion(blocks));
    let inversions = |p: &[i64], f: &mut dyn FnMut(&[i64]) -> Q| {
        if p[0] == 0 { q((p[1] == 0).into()) } else { (0..p[0].min(p[1] + 1)).map(|j| f(&[p[0] - 1, p[1] - j])).sum() }
    };
    table("nk", 16).law(recursion(inversions));
}

#[test]
fn an_expectation_is_a_variable_less_a_product() {
    let faces_seen = |p: &[i64]| q(p[1]) - power(p[1] - 1, p[0]) / power(p[1], p[0] - 1);
    assert_eq!(table("nm", 9).law(faces_seen), "a = m - (m - 1)^n / m^(n - 1)");
}

#[test]
fn few_polynomials_over_a_long_period_read_as_cases() {
    let best = |p: &[i64]| match p[0] {
        n if n % 3 == 0 => q(n.pow(3) / 27),
        n if n % 4 == 0 => q(n.pow(3) / 32),
        _ => q(-1),
    };
    assert_eq!(
        table("n", 600).law(best),
        "a = n^3 // 32 if n mod 12 in [4, 8]; n^3 // 27 if n mod 3 = 0; -1 otherwise"
    );
}

#[test]
fn sums_run_over_an_index_or_over_divisors() {
    table("mn", 7).law(|p| q(p[0]) - (0..p[0]).map(|i| power(i, p[1])).sum::<Q>() / power(p[0], p[1]));
    table("nk", 9).law(|p| (0..p[0]).map(|i| power(p[1], i.gcd(&p[0]))).sum::<Q>() / q(p[0]));
    table("n", 200).law(|p| q((1..=p[0]).map(totient).sum()));
}

#[test]
fn generating_functions_may_be_algebraic_or_products() {
    let trees = |p: &[i64], f: &mut dyn FnMut(&[i64]) -> Q| match p[0] {
        n @ ..=1 => q((n == 1).into()),
        n => f(&[n - 1]) + q(2) * f(&[n - 3]) + (1..n).map(|i| f(&[i]) * f(&[n - 1 - i])).sum::<Q>(),
    };
    table("n", 20).law(recursion(trees));
    let odd_parts = |p: &[i64], f: &mut dyn FnMut(&[i64]) -> Q| match *p {
        [n, k] if n < 1 || k > n => q((n == 0).into()),
        _ => f(&[p[0] - p[1], p[1]]) + f(&[p[0], p[1] + 2]),
    };
    let mut odd_parts = recursion(odd_parts);
    table("n", 30).law(|p| odd_parts(&[p[0], 1]));
}

#[test]
fn zeros_and_remainders_split_a_table() {
    assert_eq!(table("nd", 20).law(|p| q(1 - p[0] % 2) / q(p[0] + 1)).matches("n + 1").count(), 1);
    table("n", 14).law(|p| if p[0] % 2 == 0 { factorial(p[0] / 2).pow(2) } else { q(0) });
    table("nm", 14).law(|p| q((0..p[0].min(p[1])).map(|i| (p[0] - i) * (p[1] - i)).sum()));
    assert_eq!(table("xy", 25).law(|p| q((17 * p[0] + 29 * p[1] + 5) / 23)), "a = (17 * x + 29 * y + 5) // 23");
}

#[test]
fn residues_are_fitted_in_their_field() {
    let mut fibonacci = recursion(|p, f| if p[0] < 2 { q(p[0]) } else { f(&[p[0] - 1]) + f(&[p[0] - 2]) });
    let mut chance = |p: &[i64]| fibonacci(p) / power(2, p[0]);
    table("n", 16).modulo(PRIME).law(&mut chance);
    assert!(Case { is_told: false, ..table("n", 20).modulo(PRIME) }.law(&mut chance).ends_with("modulo 998244353"));
    table("nm", 8).modulo(PRIME).law(|p| q(p[1]) * (q(1) - power(p[1] - 1, p[0]) / power(p[1], p[0])));
    table("n", 30).modulo(1_000_000_000).law(|p| power(3, p[0]) - power(2, p[0]));
}

#[test]
fn lawless_counts_get_no_law() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut noise = |p: &[i64]| factorial(p.iter().sum()) + q(random.i64(0..9));
    assert!(table("n", 12).mine(&mut noise).law.is_none() && table("nm", 6).mine(&mut noise).law.is_none());
    let finding = Case { is_told: false, ..table("n", 30).modulo(PRIME) }.mine(&mut noise);
    assert!(finding.law.is_none() && finding.notes.iter().any(|note| note.contains("--mod 998244353")));
}
