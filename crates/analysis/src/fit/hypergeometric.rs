//! Products and quotients of factorials, binomials and powers, found by factoring the values.
//!
//! The exponent of each prime in each value is a sum over the factors of the product, so a few values give many
//! linear equations for the exponents of those factors.

use std::collections::BTreeMap;

use mexlab_model::law::{Binary, Expr, Unary, is_prime};
use mexlab_model::{Int, Value, Work};

use super::field::Field;
use super::linear::Span;
use super::monomial::{CONSTANT, Monomial, Polynomial, degree, directions, inner, monomials, power_of};
use super::phrase::{fraction, over, product, raised, sum, variables};
use super::search::Search;
use super::terms::{Point, Terms};

/// The primes whose exponents make the equations.
const PRIMES: [i64; 9] = [2, 3, 5, 7, 11, 13, 17, 19, 23];
const MOST_ROWS: usize = 28;
const MOST_FACTORS: usize = 220;
/// Rows with larger keys are left to test the law.
const LARGEST_KEY: i64 = 64;

/// Slopes and an offset.
type Form = (Point, i64);

#[derive(Clone, Copy, PartialEq)]
enum Factor {
    Factorial(Form),
    /// In the exponent, a square `x * x` stands for `x * (x - 1) / 2`.
    Power(Form, Monomial),
}

pub fn fit(search: &mut Search) {
    let terms = search.terms;
    // A count often leaves out one case, a chance is often that of the opposite, and so is a part of an expectation.
    let variables = (0..terms.arity).map(|axis| (power_of(axis, 1).map(|slope| slope as i64), 0));
    for beside in [0, 1, -1].map(|constant| ([0; 4], constant)).into_iter().chain(variables) {
        if search.is_counting && !terms.field.is_modular() && search.wants(6.0 + 2.0 * bits_beside(beside)) {
            let less = |row: usize| {
                let point = terms.point(row);
                Some((point, terms.value(row).plus(&Value::from(-inner(&beside.0, &point) - beside.1))?))
            };
            let count = terms.len().min(if terms.arity == 1 { MOST_ROWS } else { 10 * MOST_ROWS });
            search.work.spend(300 * count);
            if let Some(rest) = terms.derive(terms.arity, (0..count).filter_map(less)) {
                fit_beside(search, &rest, beside);
            }
        }
    }
}

fn bits_beside((slopes, offset): Form) -> f64 {
    (4 * slopes.iter().sum::<i64>() + 3 * offset.abs()) as f64
}

/// `terms` is what is left of the table without the form.
fn fit_beside(search: &mut Search, terms: &Terms, beside: Form) {
    let corner = terms.corner();
    let is_usable =
        |row: &usize| !terms.values[*row].is_zero() && terms.point(*row).iter().all(|x| x.abs() <= LARGEST_KEY);
    // A formula often fails at the first values of its variables.
    for margin in [0, 1, 2].into_iter().take(if terms.arity == 1 { 3 } else { 2 }) {
        let is_inner = |row: &usize| (0..terms.arity).all(|axis| terms.point(*row)[axis] >= corner[axis] + margin);
        let mut rows: Vec<usize> = (0..terms.len()).filter(is_usable).filter(is_inner).collect();
        rows.truncate(if terms.arity == 1 { MOST_ROWS / 2 } else { 4 * MOST_ROWS });
        fastrand::Rng::with_seed(1).shuffle(&mut rows);
        rows.truncate(MOST_ROWS);
        search.work.spend(400 * rows.len());
        if rows.len() < 3 || !rows.iter().all(|&row| is_smooth(terms, row)) || (margin > 0 && search.work.is_out()) {
            continue;
        }
        let (Some(sign), Some(factors)) = (sign(terms, &rows), solve(terms, &rows, search.work)) else { continue };
        let bits = 2.0 + factors.iter().map(|&(factor, exponent)| factor.bits_with(exponent)).sum::<f64>();
        let (at, is_negative) = (variables(terms.arity), sign == Polynomial::of([1i64]));
        let product = phrase(&factors, &if is_negative { Polynomial::default() } else { sign.clone() }, &at);
        let added = Polynomial::linear(&beside.0, beside.1).expr(&at);
        let body = sum([(if is_negative { -1i64 } else { 1 }.into(), product), (Int::ONE, added)]);
        if search.propose(bits + sign.0.len() as f64 + bits_beside(beside), |_| body) {
            return;
        }
    }
}

/// Whether the value has no prime factor that is large against its point.
fn is_smooth(terms: &Terms, row: usize) -> bool {
    let largest = 5 * terms.point(row).iter().map(|x| x.abs()).sum::<i64>() + 24;
    let whole = &terms.values[row] * terms.denominators.get(row).unwrap_or(&Int::ONE);
    let primes = (2..=largest).filter(|&p| is_prime(p as u64));
    whole.bit_length() <= 4096 && primes.fold(whole.abs(), |rest, p| without(rest, p).0) == Int::ONE
}

/// What is left of a number other than 0 when the prime is divided out, and how often it went.
fn without(mut n: Int, prime: i64) -> (Int, i64) {
    let (prime, mut count) = (Int::Small(prime), 0);
    while let Some(quotient) = n.floor_div(&prime).filter(|quotient| quotient * &prime == n) {
        (n, count) = (quotient, count + 1);
    }
    (n, count)
}

/// The exponent of -1.
fn sign(terms: &Terms, rows: &[usize]) -> Option<Polynomial> {
    let forms = monomials(terms.arity, terms.arity).into_iter().map(|slopes| slopes.map(|a| a as i64 % 2));
    let fits = |(slopes, offset): &Form| {
        rows.iter()
            .all(|&row| terms.values[row].is_negative() == ((inner(slopes, &terms.point(row)) + offset) % 2 != 0))
    };
    forms
        .flat_map(|slopes| [(slopes, 0), (slopes, 1)])
        .find(fits)
        .map(|(slopes, offset)| Polynomial::linear(&slopes, offset))
}

/// Every factor that is defined at these points, the plainest first.
fn factors(arity: usize, points: &[Point]) -> Vec<Factor> {
    let least = |(slopes, offset): &Form| points.iter().map(|point| inner(slopes, point) + offset).min().unwrap_or(0);
    let mut all = Vec::new();
    for (prime, monomial) in PRIMES.into_iter().flat_map(|p| monomials(arity, 2).into_iter().map(move |m| (p, m))) {
        all.push(Factor::Power(([0; 4], prime), monomial));
    }
    for slopes in directions(arity, [6, 3, 2, 1][arity - 1]) {
        for form in (-5..=6).map(|offset| (slopes, offset)).filter(|form| least(form) >= 0) {
            all.push(Factor::Factorial(form));
            let exponents = monomials(arity, if form.1.abs() <= 2 { 2 } else { 0 }).into_iter();
            all.extend(exponents.filter(|_| least(&form) > 0).map(|monomial| Factor::Power(form, monomial)));
        }
    }
    all.sort_by(|a, b| a.bits().total_cmp(&b.bits()));
    all.truncate(MOST_FACTORS);
    all
}

/// The factors and their exponents.
fn solve(terms: &Terms, rows: &[usize], work: &mut Work) -> Option<Vec<(Factor, i64)>> {
    let field = Field::RATIONALS;
    let points: Vec<Point> = rows.iter().map(|&row| terms.point(row)).collect();
    let exponent = |row: usize, p: i64| {
        without(terms.values[row].clone(), p).1
            - terms.denominators.get(row).map_or(0, |below| without(below.clone(), p).1)
    };
    let target: Vec<u64> = rows.iter().flat_map(|&row| PRIMES.map(|p| field.of(exponent(row, p)))).collect();
    let column = |factor: &Factor| -> Vec<u64> {
        points.iter().flat_map(|point| PRIMES.map(|p| field.of(factor.valuation(point, p)))).collect()
    };
    let factors = factors(terms.arity, &points);
    let mut span = Span::new(field, target.len());
    // Each check for the target costs as much as a column, so it is made only now and then.
    let mut found = None;
    for (number, factor) in factors.iter().enumerate() {
        (work.spend(target.len() * (2 * span.rank() + 20)) || number < 40).then_some(())?;
        span.insert(number, &column(factor));
        if number % 10 == 9 || number + 1 == factors.len() {
            found = span.express(&target);
            if found.is_some() {
                break;
            }
        }
    }
    let mut exponents: BTreeMap<usize, i64> = found.filter(|sum| sum.divisor == 1)?.weights.into_iter().collect();
    exponents.values().all(|exponent| exponent.abs() < 100).then_some(())?;
    // A factor that the others give may replace several of them, as (n + 1)! does n! * (n + 1).
    work.spend(factors.len() * target.len() * (2 * span.rank() + 20));
    let identity = |(number, factor): (usize, &Factor)| {
        let sum = span.express(&column(factor)).filter(|sum| sum.divisor == 1 && sum.weights.len() <= 8)?;
        Some(sum.weights.into_iter().chain([(number, -1)]).collect::<Vec<_>>())
    };
    let identities: Vec<_> = factors.iter().enumerate().filter_map(identity).collect();
    let bits = |exponents: &BTreeMap<usize, i64>| exponents.iter().map(|(&i, &e)| factors[i].bits_with(e)).sum::<f64>();
    loop {
        let changed = |(identity, times): (&Vec<(usize, i64)>, i64)| {
            let mut changed = exponents.clone();
            identity.iter().for_each(|&(number, weight)| *changed.entry(number).or_default() += times * weight);
            changed.retain(|_, exponent| *exponent != 0);
            changed
        };
        let changes = identities.iter().flat_map(|identity| [1, -1, 2, -2].map(|times| (identity, times)));
        match changes.map(changed).min_by(|a, b| bits(a).total_cmp(&bits(b))) {
            Some(better) if bits(&better) < bits(&exponents) - 0.01 => exponents = better,
            _ => return Some(exponents.into_iter().map(|(number, exponent)| (factors[number], exponent)).collect()),
        }
    }
}

impl Factor {
    fn bits(self) -> f64 {
        let form = |(slopes, offset): Form| {
            let slope = |&a: &i64| if a == 0 { 0.0 } else { 1.2 * a.abs() as f64 + if a < 0 { 0.3 } else { 0.0 } };
            slopes.iter().map(slope).sum::<f64>() + 0.7 * offset.abs() as f64
        };
        match self {
            Factor::Factorial(of) => 1.5 + form(of),
            Factor::Power(([0, 0, 0, 0], prime), monomial) => (prime as f64).log2() + 1.5 * degree(&monomial) as f64,
            Factor::Power(base, monomial) => 1.0 + form(base) + 2.5 * degree(&monomial) as f64,
        }
    }

    fn bits_with(self, exponent: i64) -> f64 {
        self.bits() + 1.2 * (exponent.abs() as f64).log2()
    }

    fn valuation(self, point: &Point, prime: i64) -> i64 {
        match self {
            Factor::Factorial((slopes, offset)) => {
                let quotients = std::iter::successors(Some(inner(&slopes, point) + offset), |n| Some(n / prime));
                quotients.skip(1).take_while(|&n| n > 0).sum()
            }
            Factor::Power((slopes, offset), monomial) => {
                let exponent: i64 = monomial.iter().zip(point).map(|(&e, &x)| [1, x, x * (x - 1) / 2][e]).product();
                exponent * without((inner(&slopes, point) + offset).into(), prime).1
            }
        }
    }
}

fn phrase(factors: &[(Factor, i64)], sign: &Polynomial, at: &[Expr]) -> Expr {
    let form = |(slopes, offset): &Form| Polynomial::linear(slopes, *offset).expr(at);
    let mut factorials: BTreeMap<Form, i64> = BTreeMap::new();
    // Twice the exponent of each base.
    let mut powers: BTreeMap<Form, Polynomial> = BTreeMap::new();
    for &(factor, times) in factors {
        match factor {
            Factor::Factorial(of) => *factorials.entry(of).or_default() += times,
            Factor::Power(base, monomial) => {
                let (exponent, square) = (powers.entry(base).or_default(), monomial.iter().position(|&e| e == 2));
                exponent.add(monomial, &(if square.is_some() { times } else { 2 * times }).into());
                square.into_iter().for_each(|axis| exponent.add(power_of(axis, 1), &(-times).into()));
            }
        }
    }
    let mut parts: Vec<(Expr, i64)> = Vec::new();
    let tops: Vec<Form> = factorials.keys().rev().copied().collect();
    // Factorials of nearly the same number cancel, but for a few linear factors.
    for (top, low) in tops.iter().flat_map(|top| tops.iter().map(move |low| (top, low))) {
        let side = factorials[top].signum();
        let times = side * factorials[top].abs().min(-side * factorials[low]).max(0);
        if top.0 == low.0 && top.1 > low.1 && times != 0 {
            factorials.extend([(*top, factorials[top] - times), (*low, factorials[low] + times)]);
            (low.1 + 1..=top.1)
                .for_each(|offset| powers.entry((top.0, offset)).or_default().add(CONSTANT, &(2 * times).into()));
        }
    }
    for (top, low) in tops.iter().flat_map(|top| tops.iter().rev().map(move |low| (top, low))) {
        let rest: Form = (std::array::from_fn(|axis| top.0[axis] - low.0[axis]), top.1 - low.1);
        let Some(&other) = factorials.get(&rest) else { continue };
        let side = factorials[top].signum();
        let times =
            factorials[top].abs().min(-side * factorials[low] / if rest == *low { 2 } else { 1 }).min(-side * other);
        if times > 0 {
            for (of, change) in [(*top, -times), (*low, times), (rest, times)] {
                *factorials.entry(of).or_default() += side * change;
            }
            parts.push((form(top).binary(Binary::Binomial, form(low)), side * times));
        }
    }
    parts.extend(factorials.iter().rev().map(|(of, &times)| (form(of).unary(Unary::Factorial), times)));
    let mut sides = [Expr::int(1), Expr::int(1)];
    let mut put = |factor: Expr, is_below: bool| {
        let side = &mut sides[usize::from(is_below)];
        *side = product(side.clone(), factor);
    };
    let half = |doubled: &Polynomial| match doubled.divided(&[(CONSTANT, 2i64)].into_iter().collect()) {
        Some(exponent) => exponent.expr(at),
        None => over(doubled.expr(at), 2i64),
    };
    let (fixed, varying): (Vec<_>, Vec<_>) = powers.iter().partition(|(_, exponent)| exponent.degree() == 0);
    for (base, exponent) in fixed.into_iter().chain(varying) {
        let (side, exponent) = exponent.signed();
        let power = match (form(base), half(&exponent)) {
            (Expr::Int(base), Expr::Int(exponent)) => base.pow(&exponent).unwrap_or(Int::ZERO).into(),
            (base, Expr::Int(exponent)) => raised(base, exponent.to_i64().unwrap_or(0) as usize),
            (base, exponent) => base.binary(Binary::Pow, exponent),
        };
        put(power, side.is_negative());
    }
    parts.into_iter().for_each(|(factor, times)| put(raised(factor, times.unsigned_abs() as usize), times < 0));
    let sign = if sign.degree() == 0 { Expr::int(1) } else { Expr::int(-1).binary(Binary::Pow, sign.expr(at)) };
    let [above, below] = sides;
    fraction(product(sign, above), below)
}
