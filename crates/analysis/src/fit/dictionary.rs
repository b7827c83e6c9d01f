//! Short sums of products of factorials, binomials, powers and named numbers.
//!
//! The plainest products, and then sums of those over an index, are listed by their values on a dozen rows. Linear
//! algebra picks the few that give the target, beside a polynomial or times one.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::rc::Rc;

use mexlab_model::law::{Binary, Expr, Fold, Function, LAW, Law, Source, Type};
use mexlab_model::{Int, Value};
use rustc_hash::FxHashSet;

use super::field::Field;
use super::linear::{Combination, Span, sparse_combinations};
use super::monomial::{Monomial, Polynomial, degree, image, monomials};
use super::named::{self, NAMED};
use super::phrase::{counting, fraction, plus, product, sum, variables};
use super::search::Search;
use super::terms::Point;
use crate::draft::Draft;

const MOST_ROWS: usize = 14;
/// The rows are chosen among those with keys up to this.
const LARGEST_KEY: i64 = 24;
/// The choice of this fitter, of one more factor, and of a sum over an index.
const BITS: f64 = 3.0;
const FACTOR_BITS: f64 = 1.0;
const SUM_BITS: f64 = 2.0;
/// So many of the plainest products are tried as a third term.
const THIRD_TERMS: usize = 24;
const MOST_PROPOSED: usize = 5;
const INDEX: &str = "j";

/// What an index runs over, given the variable that bounds it.
#[derive(Clone, Copy, PartialEq)]
enum Range {
    /// From the first number up to the variable plus the second.
    Interval(i64, i64),
    Divisors,
}

enum Shape {
    /// An index into [`NAMED`], and the arguments.
    Named(usize, Vec<Expr>),
    Inverse(Rc<Shape>),
    Product(Rc<Shape>, Rc<Shape>),
    Sum(Range, Expr, Rc<Shape>),
}

#[derive(Clone)]
struct Entry {
    bits: f64,
    shape: Rc<Shape>,
    column: Vec<u64>,
    /// Whether it is undefined where its index is 0.
    starts_at_one: bool,
}

pub fn fit(search: &mut Search) {
    let Some(rows) = rows(search).filter(|_| search.wants(BITS + 4.0)) else { return };
    let count = affordable(search, if search.depth == 0 { 1.0 } else { 0.6 }, 2_600, 150_000);
    let atoms = outer_atoms(search, &rows, count);
    let entries = products(search, &atoms, count, 3);
    combine(search, &rows, &entries);
}

/// The same with sums over an index among the factors.
pub fn fit_sums(search: &mut Search) {
    let terms = search.terms;
    let Some(rows) = rows(search) else { return };
    let count = affordable(search, 1.0, 8_000 * terms.arity, 60_000);
    let mut sums = Vec::new();
    for (axis, bound) in variables(terms.arity).into_iter().enumerate() {
        let tops: Vec<i64> = rows.iter().map(|&row| terms.point(row)[axis]).collect();
        let with_index = |(&row, &top): (&usize, &i64)| {
            (0..=top).map(move |j| terms.point(row)[..terms.arity].iter().copied().chain([j]).collect::<Vec<i64>>())
        };
        let points: Vec<Vec<i64>> = rows.iter().zip(&tops).flat_map(with_index).collect();
        let atoms = atoms(search, &points, count / 12);
        for summand in products(search, &atoms, count, 3) {
            let from = i64::from(summand.starts_at_one);
            let usual = [(Range::Interval(from, 0), 0.0), (Range::Interval(from, -1), 1.0), (Range::Divisors, 0.5)];
            let from_one = (summand.column[0] != 0).then_some((Range::Interval(1, 0), 0.5));
            for (range, bits) in usual.into_iter().chain(from_one) {
                let mut cells = summand.column.iter();
                let mut total = |&top: &i64| {
                    let inside = (0..=top).zip(cells.by_ref()).filter(|&(j, _)| match range {
                        Range::Interval(from, beyond) => (from..=top + beyond).contains(&j),
                        Range::Divisors => j > 0 && top % j == 0,
                    });
                    inside.fold(0, |total, (_, &cell)| terms.field.add(total, cell))
                };
                let shape = Rc::new(Shape::Sum(range, bound.clone(), summand.shape.clone()));
                let column = tops.iter().map(&mut total).collect();
                sums.push(Entry { bits: summand.bits + bits + SUM_BITS, shape, column, starts_at_one: false });
            }
        }
        search.work.spend(count * 14 * points.len());
    }
    let atoms = outer_atoms(search, &rows, count);
    let sums = distinct(terms.field, sums);
    let scaled = pairs(terms.field, &atoms, &sums, 2 * count, f64::MAX);
    // A mean is likelier than its bits say, so every sum is divided by the plainest quantities.
    let inverses = atoms.iter().filter(|atom| matches!(*atom.shape, Shape::Inverse(_))).take(terms.arity);
    let means = pairs(terms.field, &Vec::from_iter(inverses.cloned()), &sums, count / 2, f64::MAX);
    let entries = distinct(terms.field, [atoms, sums, scaled, means].concat());
    combine(search, &rows, &entries);
}

/// How many entries this share of the work pays for.
fn affordable(search: &Search, share: f64, units: usize, most: usize) -> usize {
    ((search.work.left() as f64 * share) as usize / units).clamp(200, most)
}

/// Small rows, away from the edges and from zeros as far as their number allows.
fn rows(search: &Search) -> Option<Vec<usize>> {
    let (terms, corner) = (search.terms, search.terms.corner());
    search.is_counting.then_some(())?;
    let within = |margin: i64, width: i64| {
        let fits = |point: Point| {
            (0..terms.arity)
                .all(|axis| (corner[axis] + margin..=LARGEST_KEY.min(corner[axis] + width)).contains(&point[axis]))
        };
        (0..terms.len()).filter(|&row| !terms.values[row].is_zero() && fits(terms.point(row))).collect::<Vec<_>>()
    };
    let (width, enough) = if terms.arity == 1 { (MOST_ROWS as i64, 7) } else { (9, MOST_ROWS) };
    let choices = [(2, width), (1, width), (1, LARGEST_KEY)].map(|(margin, width)| within(margin, width));
    let mut rows = choices.into_iter().find(|rows| rows.len() >= enough).unwrap_or_else(|| within(0, LARGEST_KEY));
    fastrand::Rng::with_seed(1).shuffle(&mut rows);
    rows.truncate(MOST_ROWS);
    (rows.len() >= 4 && corner.iter().all(|&least| least >= -1)).then_some(rows)
}

/// The arguments that named numbers may take, with their bits.
fn quantities(at: &[Expr]) -> Vec<(f64, Expr)> {
    let shifted = |bits: f64, x: Expr| {
        [(0, 0.0), (-1, 1.0), (1, 1.0), (-2, 2.5), (2, 2.5)]
            .map(|(offset, more)| (bits + more, plus(x.clone(), offset)))
    };
    let mut all = Vec::from([(2, 0.5), (-1, 1.0), (3, 2.5), (4, 2.5), (5, 4.0)].map(|(n, bits)| (bits, Expr::int(n))));
    for (axis, x) in at.iter().enumerate() {
        let x = || x.clone();
        all.extend(shifted(1.0, x()).into_iter().chain(shifted(2.5, Expr::int(2) * x())));
        let mersenne = Expr::int(2).binary(Binary::Pow, x()) - 1;
        all.extend([(4.5, Expr::int(3) * x()), (4.0, x() / 2), (4.5, (x() + 1) / 2), (4.0, mersenne)]);
        all.extend([(4.5, x() * (x() - 1) / 2), (4.5, x().binary(Binary::Pow, 2))]);
        for (other, y) in at.iter().enumerate().filter(|&(other, _)| other != axis) {
            let y = || y.clone();
            all.extend(shifted(2.25, x() - y()));
            all.extend([(3.0, x() / y()), (4.5, x() - Expr::int(2) * y())]);
            if axis < other {
                all.extend(shifted(2.0, x() + y()));
                all.extend([
                    (3.0, x() * y()),
                    (4.0, x().binary(Binary::Gcd, y())),
                    (4.5, x().binary(Binary::Min, y())),
                ]);
            }
        }
    }
    all
}

fn outer_atoms(search: &mut Search, rows: &[usize], products: usize) -> Vec<Entry> {
    let terms = search.terms;
    let points: Vec<Vec<i64>> = rows.iter().map(|&row| terms.point(row)[..terms.arity].to_vec()).collect();
    atoms(search, &points, (products / 3).clamp(300, 6_000))
}

/// The plainest named numbers of quantities, and their inverses. Points with one more variable than the table have an
/// index, which each atom must read.
fn atoms(search: &mut Search, points: &[Vec<i64>], most: usize) -> Vec<Entry> {
    let (terms, field) = (search.terms, search.terms.field);
    let has_index = points.first().is_some_and(|point| point.len() > terms.arity);
    let at: Vec<Expr> = variables(terms.arity).into_iter().chain(has_index.then(|| Expr::var(INDEX))).collect();
    let names = Vec::from_iter(at.iter().map(|x| (x.to_string().into(), Type::Int)));
    let points: Vec<Vec<Value>> = points.iter().map(|point| point.iter().map(|&x| x.into()).collect()).collect();
    let measured = |(bits, expr): (f64, Expr)| {
        let mut evaluator = Law::new("", Function::new(LAW, names.clone(), Type::Int, expr.clone())).evaluator();
        let values: Vec<i64> =
            points.iter().map(|at| evaluator.eval(at).and_then(|v| v.to_i64()).unwrap_or(i64::MIN)).collect();
        (bits, if has_index { expr.mentions(INDEX) } else { expr.as_i64().is_none() }, expr, values)
    };
    let quantities: Vec<_> = quantities(&at).into_iter().map(measured).collect();
    let mut calls = Vec::new();
    for (index, named) in NAMED.iter().enumerate() {
        let (Some(own), arity) = (named.bits, named.function.parameters.len()) else { continue };
        for (a, first) in quantities.iter().enumerate() {
            let seconds =
                quantities.iter().enumerate().filter(|&(b, second)| (first.1 || second.1) && (arity == 2 || a == b));
            calls.extend(
                seconds
                    .map(|(b, second)| (((own + first.0 + (arity - 1) as f64 * second.0) * 8.0) as u32, index, a, b)),
            );
        }
    }
    search.work.spend(calls.len() * 30 + (quantities.len() * 100 + most * 25) * points.len() + 400 * most);
    let most = most.min(calls.len().saturating_sub(1));
    calls.select_nth_unstable(most);
    calls[..most].sort_unstable();
    let mut atoms = Vec::new();
    for &(eighths, index, a, b) in &calls[..most] {
        let cells = named::images(field, index, quantities[a].3.iter().copied().zip(quantities[b].3.iter().copied()));
        let arguments =
            [a, b][..NAMED[index].function.parameters.len()].iter().map(|&q| quantities[q].2.clone()).collect();
        let entry = |bits: f64, shape: Rc<Shape>, cells: &[Option<u64>]| {
            let is_excused = |point: &Vec<Value>| has_index && point[terms.arity] == 0.into();
            cells.iter().zip(&points).all(|(cell, point)| cell.is_some() || is_excused(point)).then(|| {
                let column = cells.iter().map(|cell| cell.unwrap_or(0)).collect();
                Entry { bits, shape, column, starts_at_one: cells.contains(&None) }
            })
        };
        let Some(atom) = entry(f64::from(eighths) / 8.0, Rc::new(Shape::Named(index, arguments)), &cells) else {
            continue;
        };
        let inverses: Vec<_> =
            field.inverses(&atom.column).into_iter().map(|cell| (cell != 0).then_some(cell)).collect();
        let bits = atom.bits + if terms.is_exact() { 2.0 } else { 0.5 };
        atoms.extend(entry(bits, Rc::new(Shape::Inverse(atom.shape.clone())), &inverses).into_iter().chain([atom]));
    }
    distinct(field, atoms)
}

/// The plainest entry for each column that is not constant, in the order of their bits.
fn distinct(field: Field, mut entries: Vec<Entry>) -> Vec<Entry> {
    entries.sort_by(|a, b| a.bits.total_cmp(&b.bits));
    let weights = Span::new(field, entries.first().map_or(0, |entry| entry.column.len())).annihilator(0);
    let mut seen = FxHashSet::default();
    entries.retain(|Entry { column, .. }| {
        column.iter().any(|cell| *cell != column[0]) && seen.insert(field.dot(&weights, column))
    });
    entries
}

/// The plainest products of one entry from each list, below a bound on their bits.
fn pairs(field: Field, left: &[Entry], right: &[Entry], most: usize, bound: f64) -> Vec<Entry> {
    let is_square = std::ptr::eq(left, right);
    let cost = |i: usize, j: usize| Some(Reverse((((left.get(i)?.bits + right.get(j)?.bits) * 8.0) as u32, i, j)));
    let mut frontier: BinaryHeap<_> = (0..left.len()).filter_map(|i| cost(i, if is_square { i } else { 0 })).collect();
    let next = || {
        let Reverse((_, i, j)) = frontier.pop()?;
        frontier.extend(cost(i, j + 1));
        let (a, b) = (&left[i], &right[j]);
        Some(Entry {
            bits: Some(a.bits + b.bits + FACTOR_BITS).filter(|&bits| bits < bound)?,
            shape: Rc::new(Shape::Product(a.shape.clone(), b.shape.clone())),
            column: a.column.iter().zip(&b.column).map(|(&x, &y)| field.mul(x, y)).collect(),
            starts_at_one: a.starts_at_one || b.starts_at_one,
        })
    };
    std::iter::from_fn(next).take(most).collect()
}

/// The atoms, and about `most` of the plainest products of up to so many of them.
fn products(search: &mut Search, atoms: &[Entry], most: usize, factors: usize) -> Vec<Entry> {
    let (field, bound) = (search.terms.field, search.bound() - BITS);
    let mut layer = distinct(field, pairs(field, atoms, atoms, most * 2 / 3, bound));
    let mut all = atoms.to_vec();
    for _ in 2..factors {
        let next = pairs(field, atoms, &layer, most / 3, bound);
        all.append(&mut std::mem::replace(&mut layer, next));
    }
    all.append(&mut layer);
    search.work.spend(all.len() * (700 + 16 * atoms.first().map_or(0, |atom| atom.column.len())));
    distinct(field, all)
}

/// Proposes the plainest ways in which the entries give the target on these rows.
fn combine(search: &mut Search, rows: &[usize], entries: &[Entry]) {
    let (terms, field) = (search.terms, search.terms.field);
    let target: Vec<u64> = rows.iter().map(|&row| terms.residues()[row]).collect();
    let powers = |spare: usize| -> (Vec<Monomial>, Vec<Vec<u64>>) {
        let all = (0..=3).rev().map(|most| monomials(terms.arity, most)).find(|all| all.len() + spare <= rows.len());
        let column = |monomial: &Monomial| rows.iter().map(|&row| image(field, monomial, &terms.point(row))).collect();
        all.into_iter().flatten().map(|monomial| (monomial, column(&monomial))).unzip()
    };
    let at = variables(terms.arity);
    let polynomial = |sum: &Combination, powers: &[Monomial]| -> Polynomial {
        sum.weights.iter().filter_map(|&(number, weight)| Some((*powers.get(number)?, weight))).collect()
    };
    let power_bits = |monomial: &Monomial| 2.0 + degree(monomial) as f64;
    // The bits, the polynomial that is added, each entry with the one that multiplies it, and the divisor.
    type Sum<'a> = (f64, Polynomial, Vec<(Polynomial, &'a Entry)>, i64);
    let mut found: Vec<Sum> = Vec::new();
    search.work.spend(entries.len() * (400 + 60 * rows.len()));

    let (factors, factor_columns) = powers(3);
    let span = Span::of(field, rows.len(), &factor_columns);
    let weights: Vec<u64> = span.annihilator(0).iter().zip(&target).map(|(&w, &t)| field.mul(w, t)).collect();
    let leaves_polynomial = |entry: &&Entry| {
        let add = |(above, below), (&w, &cell)| {
            (field.add(field.mul(above, cell), field.mul(w, below)), field.mul(below, cell))
        };
        matches!(weights.iter().zip(&entry.column).fold((0, 1), add), (0, 1..))
    };
    for entry in entries.iter().filter(leaves_polynomial).take(20) {
        let quotient: Vec<u64> =
            field.inverses(&entry.column).iter().zip(&target).map(|(&i, &t)| field.mul(i, t)).collect();
        found.extend(span.express(&quotient).map(|sum| {
            let bits = entry.bits + sum.bits(|number| power_bits(&factors[number])) - 2.0;
            (bits, Polynomial::default(), vec![(polynomial(&sum, &factors), entry)], sum.divisor)
        }));
    }

    let (free, free_columns) = powers(rows.len() / 2 + 1);
    let columns: Vec<&[u64]> =
        free_columns.iter().chain(entries.iter().map(|entry| &entry.column)).map(Vec::as_slice).collect();
    let mut sums = sparse_combinations(field, &columns, &Vec::from_iter(0..free.len()), &target);
    let few = &columns[..columns.len().min(free.len() + THIRD_TERMS + entries.len() / 30)];
    for third in (free.len()..few.len()).take(if sums.is_empty() && found.is_empty() && rows.len() >= 8 {
        THIRD_TERMS
    } else {
        0
    }) {
        sums.extend(sparse_combinations(field, few, &Vec::from_iter((0..free.len()).chain([third])), &target));
    }
    for sum in sums.into_iter().filter(|sum| sum.weights.len() < rows.len()) {
        let entry = |number: usize| Some(&entries[number.checked_sub(free.len())?]);
        let bits = sum.bits(|number| entry(number).map_or_else(|| power_bits(&free[number]), |entry| entry.bits + 2.0));
        let parts = sum.weights.iter().filter_map(|&(number, weight)| Some((Polynomial::of([weight]), entry(number)?)));
        found.push((bits - 2.0, polynomial(&sum, &free), parts.collect(), sum.divisor));
    }
    found.sort_by(|a, b| a.0.total_cmp(&b.0));
    for (bits, added, parts, divisor) in found.into_iter().take(MOST_PROPOSED) {
        search.propose(BITS + bits, |draft| {
            let part = |(factor, entry): &(Polynomial, &Entry)| {
                let (sign, factor) = factor.signed();
                (sign, entry.shape.expr(draft, factor.expr(&at)))
            };
            let (sign, added) = added.signed();
            let parts: Vec<(Int, Expr)> = parts.iter().map(part).chain([(sign, added.expr(&at))]).collect();
            fraction(sum(parts), divisor.into())
        });
    }
}

impl Shape {
    fn expr(&self, draft: &mut Draft, factor: Expr) -> Expr {
        let mut sides = [factor, Expr::int(1)];
        self.multiply(draft, &mut sides, 0);
        let [above, below] = sides;
        fraction(above, below)
    }

    fn multiply(&self, draft: &mut Draft, sides: &mut [Expr; 2], side: usize) {
        let factor = match self {
            Shape::Named(index, arguments) => named::call(draft, &NAMED[*index].function.name, arguments),
            Shape::Inverse(shape) => return shape.multiply(draft, sides, 1 - side),
            Shape::Product(a, b) => return [a, b].into_iter().for_each(|shape| shape.multiply(draft, sides, side)),
            Shape::Sum(range, bound, summand) => {
                let source = match *range {
                    Range::Interval(from, beyond) => counting(INDEX, from, plus(bound.clone(), beyond)),
                    Range::Divisors => {
                        Source::Items(INDEX.into(), named::call(draft, "divisors", std::slice::from_ref(bound)))
                    }
                };
                summand.expr(draft, Expr::int(1)).each(source, None).fold(Fold::Sum)
            }
        };
        sides[side] = product(sides[side].clone(), factor);
    }
}
