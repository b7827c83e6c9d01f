//! Recurrences whose coefficients are polynomials in the index: factorials, Catalan and Motzkin numbers.

use mexlab_model::Int;
use mexlab_model::law::{Binary, Expr};

use super::evidence::number_bits;
use super::modular::{Span, mul, power, reduce};
use super::phrase::{product, sum};
use super::polynomial::{evaluate, polynomial};
use super::search::Search;
use super::stepper::Stepper;
use super::terms::Terms;

/// The order, the degree, and the `sign` of a [`Relation`].
type Shape = (usize, usize, i64);

/// `leading(k) * x[k] = others[0](k) * sign^k + others[1](k) * x[k - 1] + others[2](k) * x[k - 2] + ...`
struct Relation {
    leading: Vec<Int>,
    others: Vec<Vec<Int>>,
    /// 0 if there is no free term.
    sign: i64,
}

pub fn fit(search: &mut Search) {
    let terms = search.terms;
    // With small values, the polynomials could vanish on just the rows that break a pattern.
    if search.has_fit()
        || !terms.is_dense()
        || terms.values[terms.len() - 1].bit_length() < 12.max(terms.len().min(80) as u64 / 2)
    {
        return;
    }
    let shapes = (1..=8).flat_map(|order| (1..=8).flat_map(move |degree| [0, 1, -1].map(|free| (order, degree, free))));
    let unknowns = |(order, degree, free): Shape| (order + 1 + usize::from(free != 0)) * (degree + 1) - 1;
    let mut shapes: Vec<_> = shapes.filter(|&shape| shape.0 + unknowns(shape) + 2 <= terms.len()).collect();
    shapes.sort_by_key(|&shape| unknowns(shape));
    for shape in shapes {
        let count = unknowns(shape);
        if !search.wants(count as f64) || (!search.work.spend(4 * count.pow(3) + 1000 * count) && count > 9) {
            return;
        }
        let rows = terms.len().saturating_sub(count + 2).max(shape.0)..terms.len();
        if let Some(relation) = Relation::solve(terms, rows, shape) {
            return relation.offer(search);
        }
    }
}

fn alternating(sign: i64, key: i64) -> i64 {
    if key % 2 == 0 { 1 } else { sign }
}

impl Relation {
    fn solve(terms: &Terms, rows: std::ops::Range<usize>, (order, degree, free): Shape) -> Option<Relation> {
        // Column `place * width + exponent`; the places are the free term, the earlier terms, and the term itself.
        let width = degree + 1;
        let column = |number: usize| -> Vec<u64> {
            let (place, exponent) = (number / width, number % width);
            let value = |row: usize| {
                if place == 0 {
                    reduce(alternating(free, terms.keys[row]))
                } else {
                    terms.residues()[row - place % (order + 1)]
                }
            };
            rows.clone().map(|row| mul(power(reduce(terms.keys[row]), exponent as u64), value(row))).collect()
        };
        let mut span = Span::new(rows.len());
        for number in if free != 0 { 0 } else { width }..(order + 2) * width {
            if !span.insert(number, &column(number)) && number / width > order {
                let combination = span.express(&column(number))?;
                let mut others = vec![vec![Int::ZERO; width]; order + 2];
                combination.weights.iter().for_each(|&(at, weight)| others[at / width][at % width] = weight.into());
                let mut leading: Vec<Int> = others.pop()?.iter().map(|weight| -weight).collect();
                leading[number % width] = combination.divisor.into();
                return Some(Relation { leading, others, sign: free });
            }
        }
        None
    }

    fn gives(&self, terms: &Terms, row: usize) -> bool {
        let key = Int::Small(terms.keys[row]);
        let free = Int::Small(alternating(self.sign, terms.keys[row]));
        let earlier = |place: usize| if place == 0 { &free } else { &terms.values[row - place] };
        let parts = self.others.iter().enumerate().map(|(place, other)| &evaluate(other, &key) * earlier(place));
        let leading = evaluate(&self.leading, &key);
        !leading.is_zero() && parts.fold(Int::ZERO, |sum, part| &sum + &part) == &leading * &terms.values[row]
    }

    fn offer(&self, search: &mut Search) {
        let (terms, order) = (search.terms, self.others.len() - 1);
        let start = (order..terms.len()).rev().find(|&row| !self.gives(terms, row)).map_or(0, |row| row + 1 - order);
        let stops_later = (1..1000).any(|ahead| evaluate(&self.leading, &(terms.last() + ahead).into()).is_zero());
        if 3 * start > terms.len() || stops_later {
            return;
        }
        let initial = terms.values[start..start + order].to_vec();
        let numbers = self.others.iter().flatten().chain(&self.leading).chain(&initial);
        let bits = 4.0 + numbers.map(|number| number.to_i64().map_or(64.0, number_bits)).sum::<f64>();
        let part = |(place, other): (usize, &Vec<Int>)| {
            let sign =
                other.iter().rfind(|c| !c.is_zero()).map(|c| Int::Small(if c.is_negative() { -1 } else { 1 }))?;
            let factor = polynomial(&other.iter().map(|c| c * &sign).collect::<Vec<_>>(), &Stepper::key());
            let free = if self.sign < 0 { Expr::int(-1).binary(Binary::Pow, Stepper::key()) } else { Expr::int(1) };
            Some((sign, product(factor, if place == 0 { free } else { Stepper::back(place) })))
        };
        let places = self.others.iter().enumerate();
        let above = sum(places.clone().skip(1).chain(places.take(1)).filter_map(part));
        let below = polynomial(&self.leading, &Stepper::key());
        let step = if below == Expr::int(1) { above } else { above / below };
        let stepper = Stepper { first: terms.keys[start], initial, step };
        if search.offer(bits, &(0..start).collect::<Vec<_>>(), || stepper.law()) {
            search.steps_by(stepper);
        }
    }
}
