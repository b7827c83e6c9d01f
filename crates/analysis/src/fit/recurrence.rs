//! Linear recurrences with constant coefficients, and growth by a rounded ratio.

use mexlab_model::Int;
use mexlab_model::law::{Binary, Expr, Law};

use super::evidence::{big_bits, number_bits, settled};
use super::modular::{Span, add, inverse, mul, power, reduce, residue, signed, sparse_combinations, sub};
use super::phrase::{n, over, product, raised, sum};
use super::polynomial::{Quasi, divide_by_line};
use super::search::Search;
use super::sketch::law;
use super::stepper::Stepper;
use super::terms::Terms;

const MOST_ORDER: usize = 200;

/// `x[k] = weights[0] * x[k - 1] + weights[1] * x[k - 2] + ... + constant`, from the row `start` on.
struct Recurrence {
    weights: Vec<i64>,
    constant: Int,
    /// The row of the first initial term.
    start: usize,
}

pub fn fit(search: &mut Search) {
    let terms = search.terms;
    if !terms.is_dense() || terms.boolean || terms.alphabet(terms.len().min(64) / 4).is_some() {
        return;
    }
    let most = if search.depth == 0 || terms.small().is_none() { MOST_ORDER } else { 24 };
    let seen = &terms.residues()[..terms.len().min(2 * most + 8)];
    search.work.spend(3 * seen.len() * seen.len());
    let mut weights: Vec<i64> = shortest_recurrence(seen).into_iter().map(signed).collect();
    let length = weights.len();
    while weights.last() == Some(&0) {
        weights.pop();
    }
    if weights.is_empty() || seen.len() < 2 * length + 3 {
        return fit_two_lags(search);
    }
    let start = length - weights.len();
    let mut recurrence = Recurrence { weights, constant: Int::ZERO, start };
    if (length..terms.len()).all(|row| recurrence.holds_at(terms, row)) {
        recurrence.take_out_constant(terms);
        recurrence.offer(search);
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
    for sum in sparse_combinations(&columns, &[0], &lagged(0)).into_iter().filter(|sum| sum.divisor == 1) {
        let order = sum.weights.last().map_or(0, |&(lag, _)| lag);
        let mut weights = vec![0; order + 1];
        sum.weights.iter().for_each(|&(lag, weight)| weights[lag] = weight);
        let constant = weights.remove(0).into();
        let mut recurrence = Recurrence { weights, constant, start: 0 };
        let last_wrong = (order..len).rfind(|&row| !recurrence.holds_at(terms, row));
        recurrence.start = last_wrong.map_or(0, |row| row + 1 - order);
        if order > 0 && len - recurrence.start - order >= ROWS.max(order) {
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
                return Recurrence { weights: vec![p], constant: q, start }.offer(search);
            }
            let bits = 3.0 + number_bits(p - r) + number_bits(r) + big_bits(&q) + big_bits(&terms.values[start]);
            let step = over(sum([(p.into(), Stepper::back(1)), (q, Expr::int(1))]), r);
            let stepper = Stepper { first: terms.keys[start], initial: vec![terms.values[start].clone()], step };
            if search.offer(bits, &early, || stepper.law()) {
                search.steps_by(stepper);
            }
            return;
        }
    }
}

/// Berlekamp and Massey's algorithm. Zeros at the end stand for terms before the recurrence sets in.
fn shortest_recurrence(values: &[u64]) -> Vec<u64> {
    let (mut current, mut previous) = (vec![1], vec![1]);
    let (mut length, mut since, mut previous_inverse) = (0, 1, 1);
    for i in 0..values.len() {
        let error = current.iter().zip(values[..=i].iter().rev()).fold(0, |sum, (&c, &x)| add(sum, mul(c, x)));
        if error != 0 {
            let (before, scale) = (current.clone(), mul(error, previous_inverse));
            current.resize(current.len().max(previous.len() + since), 0);
            current[since..].iter_mut().zip(&previous).for_each(|(c, &old)| *c = sub(*c, mul(scale, old)));
            if 2 * length <= i {
                (length, since, previous, previous_inverse) = (i + 1 - length, 0, before, inverse(error));
            }
        }
        since += 1;
    }
    current.resize(length + 1, 0);
    current[1..].iter().map(|&c| sub(0, c)).collect()
}

impl Recurrence {
    fn next_residue(&self, before: &[u64]) -> u64 {
        let products = self.weights.iter().zip(before.iter().rev()).map(|(&weight, &x)| mul(reduce(weight), x));
        products.fold(residue(&self.constant), add)
    }

    fn holds_at(&self, terms: &Terms, row: usize) -> bool {
        self.next_residue(&terms.residues()[..row]) == terms.residues()[row]
    }

    fn next(&self, before: &[Int]) -> Int {
        let products = self.weights.iter().zip(before.iter().rev()).map(|(&weight, x)| x * &weight.into());
        products.fold(self.constant.clone(), |sum, product| &sum + &product)
    }

    /// If 1 is a root, trades the last weight for a constant, unless that takes more words.
    fn take_out_constant(&mut self, terms: &Terms) {
        let Some(shorter) = divide_by_line(&self.characteristic(), &Int::ONE, &Int::Small(-1)) else { return };
        let weights: Vec<i64> = shorter.iter().rev().skip(1).filter_map(|c| (-c).to_i64()).collect();
        let used = |weights: &[i64]| weights.iter().filter(|&&weight| weight != 0).count();
        if weights.len() + 1 == self.weights.len() && (1..=used(&self.weights)).contains(&used(&weights)) {
            self.weights = weights;
            let row = self.start + self.weights.len();
            self.constant = &terms.values[row] - &self.next(&terms.values[..row]);
        }
    }

    /// The characteristic polynomial, constant first.
    fn characteristic(&self) -> Vec<Int> {
        self.weights.iter().rev().map(|&weight| -&Int::Small(weight)).chain([Int::ONE]).collect()
    }

    fn offer(&self, search: &mut Search) {
        let terms = search.terms;
        let initial = &terms.values[self.start..self.start + self.weights.len()];
        let numbers = self.weights.iter().map(|&weight| number_bits(weight)).sum::<f64>() + big_bits(&self.constant);
        let steps = initial.windows(2).map(|pair| big_bits(&(&pair[1] - &pair[0]))).sum::<f64>();
        let initial_bits = initial.iter().map(big_bits).sum::<f64>().min(big_bits(&initial[0]) + steps + 1.0);
        let bits = number_bits(initial.len() as i64) + numbers + initial_bits - 1.0;
        let early: Vec<usize> = (0..self.start).collect();
        if !search.wants(bits) || 2 * self.start > terms.len() {
            return;
        }
        let first = terms.keys[self.start];
        if let Some(longer) = self.continued(first, initial) {
            // Slow growth is a quasi-polynomial, which is as quick far out as near. Linear growth or none is a period.
            search.work.spend(20 * longer.len() * initial.len());
            let exact = |quasi: &Quasi| quasi.exceptions(&longer).is_some_and(|wrong| wrong.is_empty());
            let quasi = (1..=840).filter_map(|period| Quasi::through(&longer, period)).find(exact);
            if let Some(quasi) = quasi.filter(|quasi| quasi.degree() > 1)
                && terms.len() >= 3 * initial.len()
                && settled(&early, terms)
            {
                search.offer(bits, &early, || law(false, |_| quasi.phrase().0));
            }
            return;
        }
        let earlier = self.weights.iter().enumerate().map(|(i, &weight)| (weight.into(), Stepper::back(i + 1)));
        let step = sum(earlier.chain([(self.constant.clone(), Expr::int(1))]));
        let stepper = Stepper { first, initial: initial.to_vec(), step };
        if search.offer(bits, &early, || self.closed_form(first, initial).unwrap_or_else(|| stepper.law())) {
            search.steps_by(stepper);
        }
    }

    /// Many more terms, unless they grow exponentially.
    fn continued(&self, first: i64, initial: &[Int]) -> Option<Terms> {
        let mut values = initial.to_vec();
        let most_bits = initial.iter().map(Int::bit_length).max()? + 14 * initial.len().min(16) as u64 + 14;
        while values.len() < 10_000 {
            values.push(Some(self.next(&values)).filter(|value| value.bit_length() <= most_bits)?);
        }
        Some(Terms::list(first, values))
    }

    /// A sum of powers, if every root is a small integer.
    fn closed_form(&self, first: i64, initial: &[Int]) -> Option<Law> {
        let mut rest = self.characteristic();
        // Each part is n^power * root^n.
        let mut parts: Vec<(i64, usize)> = Vec::new();
        for root in (1..=100).flat_map(|size| [-size, size]) {
            let mut count = usize::from(root == 1 && !self.constant.is_zero());
            while let Some(quotient) = divide_by_line(&rest, &Int::ONE, &Int::Small(-root)) {
                (rest, count) = (quotient, count + 1);
            }
            parts.extend((0..count).map(|power| (root, power)));
        }
        if rest.len() > 1 || first < 0 || parts.len() > 8 {
            return None;
        }
        let mut values: Vec<u64> = initial.iter().map(residue).collect();
        values.push(self.next_residue(&values));
        let column = |&(root, exponent): &(i64, usize)| {
            let at = |key: u64| mul(power(key, exponent as u64), power(reduce(root), key));
            (first as u64..).take(values.len()).map(at).collect()
        };
        let columns: Vec<Vec<u64>> = parts.iter().map(column).collect();
        let combination = Span::of(values.len(), &columns).express(&values)?;
        let part = |number: usize| match parts[number] {
            (1, exponent) => raised(n(), exponent),
            (root, exponent) => product(raised(n(), exponent), Expr::int(root).binary(Binary::Pow, n())),
        };
        Some(law(false, |_| combination.expr(part)))
    }
}
