//! Transforms that make another table, whose law then gives this one's.

use mexlab_model::law::{Binary, Expr, Fold, Source};
use mexlab_model::{Int, Value};
use num_rational::BigRational;
use num_traits::Zero;

use super::evidence::number_bits;
use super::phrase::{counting, plus, variables};
use super::search::Search;
use super::sketch::nest_at;
use super::stepper::Stepper;
use super::terms::{Point, Terms};
use super::{Tier, named};
use crate::draft::Draft;

/// The choice of a transform.
const BITS: f64 = 5.0;
/// Longer values would make the arithmetic of fractions slow, and are not needed.
const MOST_VALUE_BITS: u64 = 600;
const INDEX: &str = "i";

/// A change of each line of the table along one axis.
struct Transform {
    /// What may fit the new table.
    tier: Tier,
    most_terms: usize,
    /// The new term at the end of a line, from the line so far and the new terms before it.
    forward: fn(&[BigRational], &[BigRational]) -> Option<BigRational>,
    /// The old term from the new one at [`INDEX`], given the variable and its first value.
    back: fn(Expr, Expr, i64, &mut Draft) -> Option<Expr>,
}

const TRANSFORMS: [Transform; 5] = [
    // The difference.
    Transform {
        tier: Tier::Whole,
        most_terms: 600,
        forward: |line, _| Some(if let [.., a, b] = line { b - a } else { line[0].clone() }),
        back: |term, x, first, _| Some(term.each(counting(INDEX, first, x), None).fold(Fold::Sum)),
    },
    // The Möbius transform.
    Transform {
        tier: Tier::Digits,
        most_terms: 200,
        forward: |line, new| {
            let at_divisors = (1..).zip(new).filter(|(d, _)| line.len() % d == 0);
            Some(at_divisors.fold(line.last()?.clone(), |rest, (_, term)| rest - term))
        },
        back: |term, x, first, draft| {
            let divisors = Source::Items(INDEX.into(), named::call(draft, "divisors", &[x]));
            (first == 1).then(|| term.each(divisors, None).fold(Fold::Sum))
        },
    },
    // The ratio.
    Transform {
        tier: Tier::Digits,
        most_terms: 40,
        forward: |line, _| if let [.., a, b] = line { (!a.is_zero()).then(|| b / a) } else { Some(line[0].clone()) },
        back: |term, x, first, _| Some(term.each(counting(INDEX, first, x), None).fold(Fold::Product)),
    },
    // The inverse binomial transform.
    Transform {
        tier: Tier::Digits,
        most_terms: 30,
        forward: |line, new| {
            let count = new.len() as i64;
            let binomials = (0..count).scan(1, |c, i| Some(std::mem::replace(c, *c * (count - i) / (i + 1))));
            Some(binomials.zip(new).fold(line.last()?.clone(), |rest, (c, term)| rest - term * Int::Small(c).to_big()))
        },
        back: |term, x, first, _| {
            let binomial = plus(x.clone(), -first).binary(Binary::Binomial, plus(Expr::var(INDEX), -first));
            Some((binomial * term).each(counting(INDEX, first, x), None).fold(Fold::Sum))
        },
    },
    // The prefix sum.
    Transform {
        tier: Tier::Digits,
        most_terms: 100,
        forward: |line, new| Some(new.last().into_iter().fold(line.last()?.clone(), |term, before| term + before)),
        back: |term, x, _, _| {
            let at = |x: Expr| term.clone().substitute(&[(INDEX.into(), x)]);
            Some(at(x.clone()) - at(plus(x, -1)))
        },
    },
];

pub fn fit(search: &mut Search) {
    let terms = search.terms;
    if terms.boolean || terms.len() < 6 || !(terms.is_dense() || terms.arity > 1 && search.is_counting) {
        return;
    }
    let corner = terms.corner();
    for (number, transform) in TRANSFORMS.iter().enumerate() {
        // Sums of a game's values are hardly ever lawful, unless they count something.
        for axis in 0..if search.is_counting || number < 2 { terms.arity } else { 0 } {
            let is_undone =
                (transform.back)(0.into(), 0.into(), corner[axis], &mut super::sketch::draft(false)).is_some();
            if search.has_fit() || !is_undone || !search.work.spend(1_500 * terms.len().min(600)) {
                continue;
            }
            let Some(other) = transform.apply(terms, axis, corner[axis]) else { continue };
            let Some(fit) = search.part_with(&other, BITS, transform.tier, 0.45) else { continue };
            search.propose(BITS + fit.bits, |draft| {
                let mut at = variables(terms.arity);
                let x = std::mem::replace(&mut at[axis], Expr::var(INDEX));
                let term = draft.embed(&fit.law, &at);
                (transform.back)(term, x, corner[axis], draft).unwrap_or(0.into())
            });
        }
    }
}

impl Transform {
    fn apply(&self, terms: &Terms, axis: usize, first: i64) -> Option<Terms> {
        let mut rows: Vec<(usize, Value)> = Vec::new();
        for start in (0..terms.len()).map(|row| terms.point(row)).filter(|point| point[axis] == first).take(60) {
            let (mut line, mut new) = (Vec::new(), Vec::new());
            let points = (first..).map(|x| -> Point { std::array::from_fn(|i| if i == axis { x } else { start[i] }) });
            let is_short = |&row: &usize| terms.values[row].bit_length() <= MOST_VALUE_BITS;
            for row in points.map_while(|point| terms.find(&point).filter(is_short)).take(self.most_terms) {
                line.push(terms.value(row).to_ratio()?);
                let term = Value::from((self.forward)(&line, &new)?);
                new.push(
                    terms
                        .modulus
                        .as_ref()
                        .map_or(Some(term.clone()), |modulus| term.reduced(modulus).ok())?
                        .to_ratio()?,
                );
                rows.push((row, term));
            }
        }
        rows.sort_by_key(|(row, _)| *row);
        (2 * rows.len() > terms.len().min(50)).then_some(())?;
        terms.derive(terms.arity, rows.into_iter().map(|(row, value)| (terms.point(row), value)))
    }
}

/// The first residues of a table are mostly the numbers themselves, or small fractions, and those can be factored.
pub fn fit_unreduced(search: &mut Search) {
    /// With so many such rows, every fitter is tried on them.
    const PLENTY: usize = 40;
    let (terms, field) = (search.terms, search.terms.field);
    let Some(modulus) = &terms.modulus else { return };
    // A residue is so much smaller than its modulus only by a rare chance.
    let margin = (modulus.bit_length() as u32 / 4).min(8);
    let whole = |row: usize| {
        let nearest = [terms.values[row].clone(), &terms.values[row] - modulus].into_iter().min_by_key(Int::abs)?;
        (nearest.bit_length() + u64::from(margin) < modulus.bit_length()).then(|| nearest.into())
    };
    let fractional = |row: usize| {
        let (above, below) = field.fraction(terms.residues()[row], margin + 4).filter(|_| field.is_modular())?;
        Value::ratio(&above.into(), &below.into())
    };
    let readable = |read: &dyn Fn(usize) -> Option<Value>| {
        let mut values: Vec<Option<Value>> = Vec::new();
        for row in 0..terms.len() {
            let before = |axis: usize| terms.find(&std::array::from_fn(|i| terms.point(row)[i] - i64::from(i == axis)));
            let mut earlier =
                (0..terms.arity).filter_map(before).chain(row.checked_sub(1).filter(|_| terms.arity == 1));
            values.push(if earlier.all(|other| values.get(other).is_none_or(Option::is_some)) {
                read(row)
            } else {
                None
            });
        }
        values.into_iter().enumerate().filter_map(|(row, value)| Some((terms.point(row), value?))).collect::<Vec<_>>()
    };
    search.work.spend(300 * terms.len());
    let Some(rows) = [readable(&fractional), readable(&whole)].into_iter().max_by_key(Vec::len) else { return };
    let is_all = rows.len() == terms.len();
    let tier =
        if is_all || rows.len() >= PLENTY * terms.arity || !field.is_modular() { search.tier } else { Tier::Plain };
    let reach = terms.reach * terms.len() as f64 / rows.len().max(1) as f64;
    let Some(numbers) = Terms::table(terms.arity, None, reach, rows) else { return };
    if let Some(fit) = search.part_with(&numbers, 0.0, tier, if is_all { 0.9 } else { 0.4 }) {
        search.propose(fit.bits, |draft| nest_at(draft, &fit.law, &variables(terms.arity)));
    }
}

/// Each term is a law of the one before, such as that plus its digits.
pub fn fit_orbit(search: &mut Search) {
    let terms = search.terms;
    let Some(values) = terms.small().filter(|values| values.len() >= 12 && terms.is_dense()) else { return };
    let steps = values.windows(2).map(|pair| ([pair[0], 0, 0, 0], pair[1].into()));
    // A term that comes back starts a period, which another fitter weighs.
    let Some(steps) = terms.derive(1, steps).filter(|steps| steps.len() + 1 == terms.len()) else { return };
    let bits = BITS + number_bits(values[0]);
    if let Some(fit) = search.part(&steps, bits, Tier::Digits) {
        let step = |draft: &mut Draft, before| Expr::call(draft.adopt("step", &fit.law), [before]);
        search.offer(bits + fit.bits, &[], || Stepper::iterating(terms, step));
    }
}

/// Powers of one base, whose exponent has a law of its own.
pub fn fit_exponent(search: &mut Search) {
    let terms = search.terms;
    for base in [2, 3, 5, 6, 7, 10].into_iter().filter(|_| terms.is_exact()) {
        let exponent = |row: usize| {
            let highest = (terms.values[row].bit_length() as f64 / (base as f64).log2()) as i64;
            let gives = |&exponent: &i64| Int::Small(base).pow(&exponent.into()).as_ref() == Some(&terms.values[row]);
            Some((terms.point(row), (highest - 1..=highest).find(gives)?.into()))
        };
        let rows: Option<Vec<_>> = (0..terms.len().min(600)).map(exponent).collect();
        let bits = 2.0 + number_bits(base);
        if let Some(fit) =
            rows.and_then(|rows| search.delegate(&Terms::table(terms.arity, None, terms.reach, rows)?, bits))
        {
            let exponent = |draft: &mut Draft| nest_at(draft, &fit.law, &variables(terms.arity));
            search.propose(bits + fit.bits, |draft| Expr::int(base).binary(Binary::Pow, exponent(draft)));
        }
    }
}
