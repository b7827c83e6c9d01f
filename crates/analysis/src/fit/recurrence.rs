//! Linear recurrences with constant coefficients, and growth by a rounded ratio.

use mexlab_model::law::{Binary, Expr, Law};
use mexlab_model::{Int, Value};

use super::evidence::{big_bits, number_bits, settled};
use super::field::Field;
use super::linear::{Span, sparse_combinations};
use super::monomial::Polynomial;
use super::phrase::{N, function, n, over, plus, product, raised, sum};
use super::polynomial::Quasi;
use super::search::Search;
use super::sketch::law;
use super::stepper::Stepper;
use super::terms::Terms;

const MOST_ORDER: usize = 200;

/// `divisor * x[k] = weights[0] * x[k - 1] + weights[1] * x[k - 2] + ...`
pub struct Recurrence {
    pub weights: Vec<i64>,
    pub divisor: i64,
    /// The row of the first initial term.
    pub start: usize,
}

pub fn fit(search: &mut Search) {
    let terms = search.terms;
    if !terms.is_dense() || terms.boolean || terms.alphabet(terms.len().min(64) / 4).is_some() {
        return;
    }
    let most = if search.depth == 0 || terms.small().is_none() { MOST_ORDER } else { 24 };
    let seen = &terms.residues()[..terms.len().min(2 * most + 8)];
    search.work.spend(3 * seen.len() * seen.len());
    let mut weights = shortest_recurrence(terms.field, seen);
    let length = weights.len();
    while weights.last() == Some(&0) {
        weights.pop();
    }
    // Large terms need no spare ones: that the weights come out small is evidence enough.
    let spare = if search.is_counting { usize::from(terms.field.is_modular()) } else { 3 };
    let lifted = terms.field.lift(&weights).filter(|_| !weights.is_empty() && seen.len() >= 2 * length + spare);
    match lifted.map(|(weights, divisor)| Recurrence { start: length - weights.len(), weights, divisor }) {
        Some(found)
            if (found.divisor == 1 || !terms.is_exact())
                && (length..terms.len()).all(|row| found.holds_at(terms, row)) =>
        {
            found.offer(search)
        }
        _ => fit_two_lags(search),
    }
}

/// A recurrence with just two earlier terms shows in a table too short for all the weights of its order.
fn fit_two_lags(search: &mut Search) {
    const ROWS: usize = 8;
    let (terms, len) = (search.terms, search.terms.len());
    if len < 2 * ROWS || terms.values[len - 1].bit_length() < 8 {
        return;
    }
    let lagged = |lag: usize| terms.residues()[len - ROWS - lag..len - lag].to_vec();
    let columns: Vec<Vec<u64>> = [vec![1; ROWS]].into_iter().chain((1..=(len / 2).min(100)).map(lagged)).collect();
    search.work.spend(1500 * columns.len());
    for sum in sparse_combinations(terms.field, &columns, &[0], &lagged(0)).into_iter().filter(|sum| sum.divisor == 1) {
        let order = sum.weights.last().map_or(0, |&(lag, _)| lag);
        let mut weights = vec![0; order + 1];
        sum.weights.iter().for_each(|&(lag, weight)| weights[lag] = weight);
        let mut recurrence = Recurrence::with_constant(&weights[1..], weights[0] != 0, 0);
        let order = recurrence.weights.len();
        let last_wrong = (order..len).rfind(|&row| !recurrence.holds_at(terms, row));
        recurrence.start = last_wrong.map_or(0, |row| row + 1 - order);
        if weights.len() > 1 && len - recurrence.start - order >= (ROWS - 1).max(order - 2) {
            return recurrence.offer(search);
        }
    }
}

/// `x[k] = (p * x[k - 1] + q) // r`, which has so few constants that four terms can show it.
pub fn fit_rounded_growth(search: &mut Search) {
    let (terms, len) = (search.terms, search.terms.len());
    let [.., _, a, b, c] = &terms.values[..] else { return };
    if !terms.is_dense() || c.abs() <= b.abs() || b.abs() <= a.abs() || a.is_zero() {
        return;
    }
    search.work.spend(3000);
    for r in 1..=if len < 8 { 1 } else { 20 } {
        let nearest = |above: &Int, below: &Int| (&(above * &(2 * r).into()) + below).floor_div(&(below + below));
        for p in [nearest(&(c - b), &(b - a)), nearest(c, b)].into_iter().filter_map(|p| p?.to_i64()) {
            if p.unsigned_abs() <= r as u64 || p.unsigned_abs() > 1 << 20 {
                continue;
            }
            // Going back from the end, narrow the range of q for as long as it is not empty.
            let least = |row: usize| &(&terms.values[row] * &r.into()) - &(&terms.values[row - 1] * &p.into());
            let (mut start, mut low, mut high) = (len - 2, least(len - 1), least(len - 1));
            while start > 0 {
                let (wider_low, wider_high) = (low.clone().min(least(start)), high.clone().max(least(start)));
                if &wider_high - &wider_low >= r.into() {
                    break;
                }
                (start, low, high) = (start - 1, wider_low, wider_high);
            }
            let q = Int::ZERO.clamp(high.clone(), high.max(&low + &(r - 1).into()));
            let early: Vec<usize> = (0..start).collect();
            // Rounding hides a slow ratio until the terms are large against it.
            let has_grown = c.abs() >= Int::Small(8 * r * r) && c.abs() >= &terms.values[start].abs() * &Int::Small(8);
            if len - start < 4 || !settled(&early, terms) || (r > 1 && !has_grown) {
                continue;
            }
            if r == 1 {
                return Recurrence::with_constant(&[p], !q.is_zero(), start).offer(search);
            }
            let bits = 3.0 + number_bits(p - r) + number_bits(r) + big_bits(&q) + big_bits(&terms.values[start]);
            let step = over(sum([(p.into(), Stepper::back(1)), (q, Expr::int(1))]), r);
            let stepper = Stepper::at(terms, start..start + 1, step);
            if search.offer(bits, &early, || stepper.law()) {
                search.steps_by(stepper);
            }
            return;
        }
    }
}

/// Berlekamp and Massey's algorithm. Zeros at the end stand for terms before the recurrence sets in.
fn shortest_recurrence(field: Field, values: &[u64]) -> Vec<u64> {
    let (mut current, mut previous) = (vec![1], vec![1]);
    let (mut length, mut since, mut previous_inverse) = (0, 1, 1);
    for i in 0..values.len() {
        let error =
            current.iter().zip(values[..=i].iter().rev()).fold(0, |sum, (&c, &x)| field.add(sum, field.mul(c, x)));
        if error != 0 {
            let (before, scale) = (current.clone(), field.mul(error, previous_inverse));
            current.resize(current.len().max(previous.len() + since), 0);
            current[since..].iter_mut().zip(&previous).for_each(|(c, &old)| *c = field.sub(*c, field.mul(scale, old)));
            if 2 * length <= i {
                (length, since, previous, previous_inverse) = (i + 1 - length, 0, before, field.inverse(error));
            }
        }
        since += 1;
    }
    current.resize(length + 1, 0);
    current[1..].iter().map(|&c| field.sub(0, c)).collect()
}

impl Recurrence {
    /// One to which a constant is added has the same terms as a longer one without.
    fn with_constant(weights: &[i64], has_constant: bool, start: usize) -> Recurrence {
        let mut weights = weights.to_vec();
        if has_constant {
            let padded = [&[-1], &weights[..], &[0]].concat();
            weights = padded.windows(2).map(|pair| pair[1] - pair[0]).collect();
        }
        Recurrence { weights, divisor: 1, start }
    }

    fn holds_at(&self, terms: &Terms, row: usize) -> bool {
        let (field, before) = (terms.field, terms.residues()[..row].iter().rev());
        let products = self.weights.iter().zip(before).map(|(&weight, &x)| field.mul(field.of(weight), x));
        products.fold(0, |sum, product| field.add(sum, product))
            == field.mul(self.divisor as u64, terms.residues()[row])
    }

    /// If 1 is a root, the shorter weights that need a constant, unless they take more words.
    fn without_root_one(&self, terms: &Terms) -> Option<(Vec<i64>, Int)> {
        let mut shorter: Vec<i64> = self
            .weights
            .iter()
            .scan(-1i64, |total, &weight| {
                *total = total.saturating_add(weight);
                Some(*total)
            })
            .collect();
        let used = |weights: &[i64]| weights.iter().filter(|&&weight| weight != 0).count();
        (shorter.pop() == Some(0) && terms.is_exact() && (1..=used(&self.weights)).contains(&used(&shorter)))
            .then_some(())?;
        let row = self.start + shorter.len();
        let constant = &terms.values[row] - &next(&shorter, &terms.values[..row]);
        Some((shorter, constant))
    }

    fn offer(&self, search: &mut Search) {
        let terms = search.terms;
        let (weights, constant) = self.without_root_one(terms).unwrap_or((self.weights.clone(), Int::ZERO));
        let earlier = weights.iter().enumerate().map(|(i, &weight)| (weight.into(), Stepper::back(i + 1)));
        let step = sum(earlier.chain([(constant.clone(), Expr::int(1))]));
        let stepper = Stepper::at(terms, self.start..self.start + weights.len(), step);
        let initial = &terms.values[self.start..self.start + weights.len()];
        let numbers = weights.iter().chain([&(self.divisor - 1)]).map(|&weight| number_bits(weight)).sum::<f64>();
        let steps = initial.windows(2).map(|pair| big_bits(&(&pair[1] - &pair[0]))).sum::<f64>();
        let by_steps = if terms.is_whole() { big_bits(&initial[0]) + steps + 1.0 } else { f64::MAX };
        let bits =
            number_bits(weights.len() as i64) + numbers + big_bits(&constant) + stepper.initial_bits().min(by_steps)
                - 2.0;
        let early: Vec<usize> = (0..self.start).collect();
        if !search.wants(bits) || 2 * self.start > terms.len() {
            return;
        }
        if let Some(longer) = self.continued(terms) {
            // Slow growth is a quasi-polynomial, which is as quick far out as near. Linear growth or none is a period.
            search.work.spend(20 * longer.len() * initial.len());
            let exact = |quasi: &Quasi| quasi.exceptions(&longer).is_some_and(|wrong| wrong.is_empty());
            if let Some(quasi) = (1..=840).filter_map(|period| Quasi::through(&longer, period)).find(exact) {
                if quasi.degree() > 1 && terms.len() >= 2 * initial.len() + 3 && settled(&early, terms) {
                    search.offer(bits, &early, || law(false, |_| quasi.phrase().0));
                }
                return;
            }
        }
        if search.offer(bits, &early, || self.closed_form(terms).unwrap_or_else(|| self.law(terms))) && terms.is_exact()
        {
            search.steps_by(stepper);
        }
    }

    pub fn law(&self, terms: &Terms) -> Law {
        let list = |numbers: Vec<Value>| match numbers.iter().map(Value::to_int).collect::<Option<Vec<_>>>() {
            Some(whole) => Expr::table(whole),
            None => Expr::List(numbers.iter().filter_map(Expr::number).collect()),
        };
        let weights = self.weights.iter().filter_map(|&weight| Value::ratio(&weight.into(), &self.divisor.into()));
        let initial = (self.start..self.start + self.weights.len()).map(|row| terms.plainest(row));
        let body =
            Expr::recurrence(list(weights.collect()), list(initial.collect()), plus(n(), -terms.keys[self.start]));
        law(false, |draft| Expr::call(draft.helper(function("term", &[N], "", body)), [n()]))
    }

    /// Many more terms, unless they grow exponentially.
    fn continued(&self, terms: &Terms) -> Option<Terms> {
        let mut values = terms.values[self.start..self.start + self.weights.len()].to_vec();
        let most_bits = values.iter().map(Int::bit_length).max()? + 14 * values.len().min(16) as u64 + 14;
        while values.len() < 10_000 {
            values.push(
                Some(next(&self.weights, &values))
                    .filter(|value| value.bit_length() <= most_bits && terms.is_exact())?,
            );
        }
        Some(Terms::list(terms.keys[self.start], values))
    }

    /// A sum of powers, if every root is a small integer.
    fn closed_form(&self, terms: &Terms) -> Option<Law> {
        let (field, first) = (terms.field, u64::try_from(terms.keys[self.start]).ok()?);
        (terms.is_whole() && self.divisor == 1 && self.weights.len() <= 8).then_some(())?;
        let mut rest = Polynomial::of(self.weights.iter().rev().map(|weight| -weight).chain([1]));
        // Each part is n^power * root^n.
        let mut parts: Vec<(i64, usize)> = Vec::new();
        for root in
            (1..=100).flat_map(|size| [-size, size]).filter(|root| self.weights[self.weights.len() - 1] % root == 0)
        {
            parts.extend((0..rest.take_out(&Polynomial::of([-root, 1]))).map(|power| (root, power)));
        }
        let values = &terms.residues()[self.start..self.start + self.weights.len()];
        let column = |&(root, exponent): &(i64, usize)| {
            let at = |key: u64| {
                field.mul(field.power(field.of(key as i64), exponent as u64), field.power(field.of(root), key))
            };
            (first..).take(values.len()).map(at).collect()
        };
        let columns: Vec<Vec<u64>> = parts.iter().map(column).collect();
        let combination = Span::of(field, values.len(), &columns).express(values).filter(|_| rest.degree() == 0)?;
        let part = |number: usize| match parts[number] {
            (1, exponent) => raised(n(), exponent),
            (root, exponent) => product(raised(n(), exponent), Expr::int(root).binary(Binary::Pow, n())),
        };
        Some(law(false, |_| combination.expr(part)))
    }
}

fn next(weights: &[i64], before: &[Int]) -> Int {
    weights.iter().zip(before.iter().rev()).fold(Int::ZERO, |sum, (&weight, x)| &sum + &(x * &weight.into()))
}
