//! Polynomials with whole values, their rounded quotients, and quasi-polynomials: one polynomial for each remainder.

use std::collections::BTreeSet;

use mexlab_model::Int;
use mexlab_model::law::Expr;

use super::evidence::{big_bits, exceptions, number_bits, table_bits};
use super::monomial::{CONSTANT, Monomial, Polynomial, degree, monomials};
use super::phrase::{by_remainder, lookup, n, over, product, raised, sum, variables};
use super::search::Search;
use super::sketch::law;
use super::terms::{SMALL, Terms};

const MOST_DEGREE: usize = 16;
/// So many different polynomials read better as cases than as lists of coefficients.
const MOST_CASES: usize = 4;
/// The steps of a slow curve seldom keep one length for so many turns.
const STAIRCASE_TURNS: f64 = 6.0;

/// `classes[n % period](n) / divisor`, which is exact. Coefficients start with the constant.
pub struct Quasi {
    /// All of one length.
    classes: Vec<Vec<Int>>,
    divisor: Int,
}

pub fn fit(search: &mut Search) {
    let terms = search.terms;
    for period in 1..=(terms.len() / 4).min(if terms.is_exact() { 60 } else { 0 }) {
        if !search.wants(number_bits(period as i64) + 2.0) || (period > 6 && !search.work.spend(1500)) {
            return;
        }
        let Some(quasi) = Quasi::through(terms, period).filter(|quasi| quasi.degree() > 0) else { continue };
        search.work.spend(10 * terms.len() + 5000 * period);
        let Some(wrong) = quasi.exceptions(terms).filter(|wrong| !quasi.may_be_mimicked(terms, wrong)) else {
            continue;
        };
        let (expr, bits) = quasi.phrase();
        let build = || law(terms.boolean, |_| expr);
        let is_plain = period == 1 && wrong.is_empty();
        let is_attested =
            terms.len() - wrong.len() >= 2 * period * (quasi.degree() + 1) || is_plain && search.is_counting;
        let is_offered =
            if is_attested { search.vouch(bits, &wrong, build) } else { search.offer(bits, &wrong, build) };
        if is_offered && is_plain {
            search.close();
        }
        return;
    }
}

impl Quasi {
    /// `cycle[n % period] + saltus * (n // period)`
    pub fn arithmetic(cycle: &[Int], saltus: &Int) -> Quasi {
        let period = Int::Small(cycle.len() as i64);
        let line =
            |(remainder, value): (i64, &Int)| vec![&(value * &period) - &(saltus * &remainder.into()), saltus.clone()];
        Quasi::reduced((0..).zip(cycle).map(line).collect(), period)
    }

    /// The one through the last terms of each class, if two more of each class agree with it.
    pub fn through(terms: &Terms, period: usize) -> Option<Quasi> {
        let class = |remainder: usize| -> Option<Vec<usize>> {
            let is_in = |&row: &usize| terms.keys[row].rem_euclid(period as i64) as usize == remainder;
            let last = (0..terms.len()).rev().find(is_in)?;
            let step = if terms.is_dense() { period } else { 1 };
            let mut rows: Vec<usize> = (0..=last).rev().step_by(step).filter(is_in).take(MOST_DEGREE + 3).collect();
            rows.truncate(least_degree(terms, &rows)? + 1);
            Some(rows)
        };
        let classes: Vec<Vec<usize>> = (0..period).map(class).collect::<Option<_>>()?;
        let classes: Vec<(Vec<Int>, Int)> = classes.iter().map(|rows| interpolate(terms, rows)).collect();
        let divisor = classes.iter().fold(Int::ONE, |so_far, (_, own)| &so_far * &exactly(own, &so_far.gcd(own)));
        let length = classes.iter().map(|(coefficients, _)| coefficients.len()).max()?;
        let scaled = |(coefficients, own): &(Vec<Int>, Int)| {
            let factor = exactly(&divisor, own);
            (0..length).map(|power| coefficients.get(power).map_or(Int::ZERO, |c| c * &factor)).collect()
        };
        Some(Quasi::reduced(classes.iter().map(scaled).collect(), divisor))
    }

    fn reduced(mut classes: Vec<Vec<Int>>, divisor: Int) -> Quasi {
        let mut common = classes.iter().flatten().fold(divisor.abs(), |common, c| common.gcd(c));
        if divisor.is_negative() {
            common = -&common;
        }
        classes.iter_mut().flatten().for_each(|c| *c = exactly(c, &common));
        Quasi { classes, divisor: exactly(&divisor, &common) }
    }

    pub fn degree(&self) -> usize {
        self.classes[0].len() - 1
    }

    /// Whether it is linear, on so few terms that a law of another kind would show the same.
    ///
    /// An irrational slope keeps to its convergent `p / q` for about `q * q` terms, and one just below it
    /// shows as an offset. A law of digits in base `q` first differs at the number with three digits.
    /// A staircase that starts with `exceptions` may be a root, whose steps keep one length for a few turns.
    pub fn may_be_mimicked(&self, terms: &Terms, exceptions: &[usize]) -> bool {
        let (period, tested) = (self.classes.len() as f64, terms.len() as f64 * terms.reach);
        let is_staircase = self.degree() == 1 && self.classes[0][1].abs() < self.divisor;
        if is_staircase && exceptions.last().is_some_and(|&last| tested < last as f64 + STAIRCASE_TURNS * period) {
            return true;
        }
        if period < 5.0 || self.degree() != 1 || self.cycle(1).len() > 1 {
            return false;
        }
        match self.rounded(&self.cycle(0)) {
            Some(line) if line[0] == Int::Small(-1) => tested < 3.0 * period * period,
            Some(_) => tested < period * period,
            None => self.by_last_digit().is_some() && tested <= period * period,
        }
    }

    /// The weights of `n // period`, `n % period` and 1, if it is such a sum.
    fn by_last_digit(&self) -> Option<[Int; 3]> {
        let value = |key: usize| {
            exactly(&evaluate(&self.classes[key % self.classes.len()], &(key as i64).into()), &self.divisor)
        };
        let (period, step) = (self.classes.len(), &value(1) - &value(0));
        let is_even = (1..period).all(|key| &value(key) - &value(key - 1) == step);
        (period > 2 && is_even && self.degree() == 1 && self.cycle(1).len() == 1)
            .then(|| [&value(period) - &value(0), step, value(0)])
    }

    pub fn exceptions(&self, terms: &Terms) -> Option<Vec<usize>> {
        let field = terms.field;
        let classes: Vec<Vec<u64>> =
            self.classes.iter().map(|class| class.iter().map(|c| field.of_int(c)).collect()).collect();
        let divisor = field.of_int(&self.divisor);
        exceptions(terms, |row| {
            let key = terms.keys[row];
            let class = &classes[key.rem_euclid(classes.len() as i64) as usize];
            class.iter().rev().fold(0, |value, &c| field.add(field.mul(value, field.of(key)), c))
                == field.mul(divisor, terms.residues()[row])
        })
    }

    /// The shortest way to write it, and its bits.
    pub fn phrase(&self) -> (Expr, f64) {
        let period = self.classes.len();
        let cycles: Vec<Vec<Int>> = (0..=self.degree()).map(|power| self.cycle(power)).collect();
        let base = big_bits(&self.divisor);
        if cycles[1..].iter().all(|cycle| cycle.len() == 1)
            && let Some(coefficients) = self.rounded(&cycles[0])
        {
            let bits = base + coefficients.iter().map(big_bits).sum::<f64>();
            return (over(polynomial(&coefficients, &n()), self.divisor.clone()), bits);
        }
        if let Some(weights) = self.by_last_digit() {
            let bits = 2.0 + number_bits(period as i64) + weights.iter().map(big_bits).sum::<f64>();
            return (sum(weights.into_iter().zip([n() / period as i64, n() % period as i64, Expr::int(1)])), bits);
        }
        let bits = base + number_bits(period as i64) + cycles.iter().map(|cycle| table_bits(cycle)).sum::<f64>();
        if BTreeSet::from_iter(&self.classes).len() <= MOST_CASES && cycles[1..].iter().any(|cycle| cycle.len() > 1) {
            let alone = |class: &Vec<Int>| Quasi::reduced(vec![class.clone()], self.divisor.clone()).exact_floor();
            return (by_remainder(self.classes.iter().map(alone).collect()), bits);
        }
        let term = |(power, cycle): (usize, &Vec<Int>)| match &cycle[..] {
            [only] => (only.clone(), raised(n(), power)),
            _ => (Int::ONE, product(lookup(cycle, n() % cycle.len() as i64, false), raised(n(), power))),
        };
        (over(sum(cycles.iter().enumerate().rev().map(term)), self.divisor.clone()), bits)
    }

    /// One class alone, with a small constant left to the rounding.
    fn exact_floor(&self) -> Expr {
        let mut coefficients = self.classes[0].clone();
        if coefficients[0].is_negative() && coefficients[0].abs() < self.divisor {
            coefficients[0] = Int::ZERO;
        }
        over(polynomial(&coefficients, &n()), self.divisor.clone())
    }

    /// The coefficients of one power, over their own least period.
    fn cycle(&self, power: usize) -> Vec<Int> {
        let period = self.classes.len();
        let repeats = |&p: &usize| (p..period).all(|i| self.classes[i][power] == self.classes[i - p][power]);
        let least = (1..=period).filter(|&p| period.is_multiple_of(p)).find(repeats).unwrap_or(period);
        self.classes[..least].iter().map(|class| class[power].clone()).collect()
    }

    /// One polynomial whose floor serves every class, if their constants lie close enough together.
    fn rounded(&self, constants: &[Int]) -> Option<Vec<Int>> {
        let lowest = constants.iter().max()?.clone();
        let highest = &(constants.iter().min()? + &self.divisor) - &Int::ONE;
        let mut coefficients = self.classes[0].clone();
        coefficients[0] = (lowest <= highest).then(|| Int::ZERO.clamp(lowest, highest))?;
        Some(coefficients)
    }
}

fn exactly(multiple: &Int, divisor: &Int) -> Int {
    multiple.floor_div(divisor).unwrap_or(Int::ZERO)
}

/// The least degree of a polynomial through the first of these rows that also meets the next two, and
/// all but the last third of the rest: Newton's differences, without division.
fn least_degree(terms: &Terms, rows: &[usize]) -> Option<usize> {
    let mut errors: Vec<u64> = rows.iter().map(|&row| terms.residues()[row]).collect();
    let field = terms.field;
    let mut nodes = vec![1; rows.len()];
    for pivot in 0..rows.len().saturating_sub(2) {
        for i in pivot + 1..rows.len() {
            errors[i] = field.sub(field.mul(errors[i], nodes[pivot]), field.mul(errors[pivot], nodes[i]));
            nodes[i] = field.mul(nodes[i], field.of(terms.keys[rows[i]] - terms.keys[rows[pivot]]));
        }
        if errors[pivot + 1..(pivot + 3).max(2 * rows.len() / 3)].iter().all(|&error| error == 0) {
            return Some(pivot);
        }
    }
    None
}

/// The polynomial through these rows, as coefficients and their positive divisor.
fn interpolate(terms: &Terms, rows: &[usize]) -> (Vec<Int>, Int) {
    let mut found = Quasi { classes: vec![Vec::new()], divisor: Int::ONE };
    let mut nodes = vec![Int::ONE];
    for &row in rows {
        let key = Int::Small(terms.keys[row]);
        let (so_far, scale) = (&found.classes[0], evaluate(&nodes, &key));
        let error = &(&terms.values[row] * &found.divisor) - &evaluate(so_far, &key);
        let corrected = |(power, node)| &(so_far.get(power).unwrap_or(&Int::ZERO) * &scale) + &(&error * node);
        found = Quasi::reduced(vec![nodes.iter().enumerate().map(corrected).collect()], &found.divisor * &scale);
        nodes.insert(0, Int::ZERO);
        for power in 0..nodes.len() - 1 {
            nodes[power] = &nodes[power] - &(&key * &nodes[power + 1]);
        }
    }
    (found.classes.swap_remove(0), found.divisor)
}

fn evaluate(coefficients: &[Int], at: &Int) -> Int {
    coefficients.iter().rev().fold(Int::ZERO, |value, c| &(&value * at) + c)
}

fn polynomial(coefficients: &[Int], x: &Expr) -> Expr {
    Polynomial::of(coefficients.iter().cloned()).expr(std::slice::from_ref(x))
}

/// A polynomial over a constant, rounded down. Least squares come close enough to read off its coefficients, even
/// where the table is too small to show each remainder.
pub fn fit_rounded(search: &mut Search) {
    const LARGEST_DIVISOR: i64 = 120;
    let terms = search.terms;
    let Some(values) = terms.small().filter(|_| !terms.boolean && !search.has_fit()) else { return };
    let rows = terms.len().min(600);
    // A line in one variable may as well have an irrational slope.
    for powers in (if terms.arity == 1 { 2 } else { 1 }..=3).map(|most| monomials(terms.arity, most)) {
        if rows < 6 * powers.len() || !search.work.spend(3 * rows * powers.len().pow(2)) {
            return;
        }
        let cell = |monomial: &Monomial, row| {
            monomial.iter().zip(terms.point(row)).map(|(&e, x)| (x as f64).powi(e as i32)).product()
        };
        let columns = powers.iter().map(|monomial| (0..rows).map(|row| cell(monomial, row)).collect());
        let Some(weights) = nearest(columns.chain([values[..rows].iter().map(|&v| v as f64).collect()])) else {
            continue;
        };
        for divisor in 2..=LARGEST_DIVISOR {
            let scaled = powers.iter().zip(&weights).skip(1);
            let mut above: Polynomial =
                scaled.map(|(&power, w)| (power, (w * divisor as f64).round() as i64)).collect();
            let (mut low, mut high) = (i64::MAX, i64::MIN);
            let is_within = |row: usize| {
                let rest =
                    (&Int::Small(values[row] * divisor) - &above.value(&terms.point(row))).to_i64().unwrap_or(i64::MAX);
                (low, high) = (low.min(rest), high.max(rest));
                high.saturating_sub(low) < divisor && high < SMALL
            };
            if (0..rows).rev().all(is_within) && above.degree() == degree(&powers[powers.len() - 1]) {
                above.add(CONSTANT, &0.clamp(high, low + divisor - 1).into());
                let bits = 3.0 + number_bits(divisor) + above.0.values().map(big_bits).sum::<f64>();
                search.vouch(bits, &[], || law(false, |_| above.expr(&variables(terms.arity)) / divisor));
                return;
            }
        }
    }
}

/// The weights with which the other columns come nearest to the last, if they miss it by rounding errors only.
fn nearest(columns: impl Iterator<Item = Vec<f64>>) -> Option<Vec<f64>> {
    // Gram and Schmidt: what is left of each column, and of which columns that is made.
    let mut basis: Vec<(Vec<f64>, Vec<f64>)> = Vec::new();
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    for mut rest in columns {
        let mut made_of: Vec<f64> = (0..=basis.len()).map(|number| f64::from(number == basis.len())).collect();
        for (vector, own) in basis.iter().filter(|(vector, _)| dot(vector, vector) > 1e-6) {
            let factor = dot(&rest, vector) / dot(vector, vector);
            rest.iter_mut().zip(vector).chain(made_of.iter_mut().zip(own)).for_each(|(cell, by)| *cell -= factor * by);
        }
        basis.push((rest, made_of));
    }
    let (errors, made_of) = basis.pop()?;
    errors.iter().all(|error| error.abs() < 0.75).then(|| made_of.iter().map(|weight| -weight).collect())
}
