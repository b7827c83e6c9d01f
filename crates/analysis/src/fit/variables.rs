//! Changes of variables: fewer of them, one at a time, or the two that a triangle read by rows hides.

use mexlab_model::Value;
use mexlab_model::law::{Binary, Expr};
use num_integer::Integer;
use num_traits::Zero;

use super::Tier;
use super::measure::{triangular_root, triangular_root_expr};
use super::monomial::{Polynomial, inner};
use super::phrase::{fraction, n, plus, product, variables};
use super::search::Search;
use super::sketch::{law, nest, nest_at};
use super::terms::{Point, Terms};
use crate::draft::Draft;

/// The point without one axis.
fn without(point: Point, axis: usize) -> Point {
    std::array::from_fn(|i| point.get(i + usize::from(i >= axis)).copied().unwrap_or(0))
}

/// The same values at other points, if that leaves them a function.
fn regrouped(terms: &Terms, arity: usize, place: impl Fn(Point) -> Point) -> Option<Terms> {
    let rows = |count: usize| (0..terms.len().min(count)).map(|row| (place(terms.point(row)), terms.value(row)));
    terms.derive(arity, rows(40)).and_then(|_| terms.derive(arity, rows(usize::MAX)))
}

/// Leaves out a variable that plays no part, is constant, or keeps in step with another.
pub fn fit_fewer(search: &mut Search) {
    let terms = search.terms;
    for axis in (0..terms.arity).rev().filter(|_| terms.arity > 1) {
        search.work.spend(10_000 + 30 * terms.len());
        let is_fixed = |of: &dyn Fn(&Point) -> i64| terms.least(of) == -terms.least(|point| -of(point));
        let is_tied = is_fixed(&|p| p[axis]) || (0..axis).any(|other| is_fixed(&|p| p[axis] - p[other]));
        let fewer = regrouped(terms, terms.arity - 1, |point| without(point, axis));
        if let Some(fewer) = fewer.filter(|fewer| is_tied || 3 * fewer.len() <= 2 * terms.len()) {
            let mut at = variables(terms.arity);
            at.remove(axis);
            let fit = if search.tier >= Tier::Whole {
                search.delegate(&fewer, 0.0)
            } else {
                search.part(&fewer, 0.0, search.tier)
            };
            fit.map(|fit| search.vouch(fit.bits, &[], || law(terms.boolean, |draft| nest_at(draft, &fit.law, &at))));
            return search.close();
        }
    }
}

/// A law of one variable, times or plus a law of the others.
pub fn fit_separable(search: &mut Search) {
    let (terms, field) = (search.terms, search.terms.field);
    let Some(pivot) = (0..terms.len()).find(|&row| !terms.values[row].is_zero() && terms.arity > 1) else { return };
    let (origin, at) = (terms.point(pivot), variables(terms.arity));
    let axes = 0..if terms.arity == 2 { 1 } else { terms.arity };
    for (axis, op) in axes.flat_map(|axis| [(axis, Binary::Mul), (axis, Binary::Add)]) {
        let moved =
            |from: Point, to: Point| terms.find(&std::array::from_fn(|i| if i == axis { to[i] } else { from[i] }));
        let join = |a: usize, b: usize| {
            let [a, b] = [a, b].map(|row| terms.residues()[row]);
            if op == Binary::Mul { field.mul(a, b) } else { field.add(a, b) }
        };
        let splits = |row: usize| {
            Some(join(moved(origin, terms.point(row))?, moved(terms.point(row), origin)?) == join(row, pivot))
        };
        search.work.spend(60 * terms.len());
        let verdicts: Vec<bool> = (0..terms.len()).filter_map(splits).collect();
        if 4 * verdicts.len() < 3 * terms.len() || verdicts.contains(&false) {
            continue;
        }
        let line = terms.select(|row| without(terms.point(row), axis) == without(origin, axis));
        let Some(first) = search.delegate(&line, 3.0) else { continue };
        let Some(rest) = search.delegate(&terms.select(|row| terms.point(row)[axis] == origin[axis]), first.bits)
        else {
            continue;
        };
        let Some(shared) = terms.plainest(pivot).to_ratio().filter(|shared| !shared.is_zero()) else { continue };
        search.propose(3.0 + first.bits + rest.bits, |draft| {
            let (first, rest) = (nest_at(draft, &first.law, &at), nest_at(draft, &rest.law, &at));
            let shared = Expr::number(&Value::from(shared)).unwrap_or(Expr::int(1));
            if op == Binary::Mul { fraction(product(first, rest), shared) } else { first + rest - shared }
        });
    }
}

type Operation = (Binary, fn(i64, i64) -> i64);

#[rustfmt::skip]
const OPERATIONS: [Operation; 12] = [
    (Binary::BitXor, |x, y| x ^ y), (Binary::BitOr, |x, y| x | y), (Binary::BitAnd, |x, y| x & y),
    (Binary::Mul, i64::saturating_mul), (Binary::Min, i64::min), (Binary::Max, i64::max), (Binary::Gcd, |x, y| x.gcd(&y)),
    (Binary::Sub, |x, y| x - y), (Binary::Add, |x, y| x + y), (Binary::Mod, |x, y| x % y),
    (Binary::FloorDiv, |x, y| x / y), (Binary::Le, |x, y| (x <= y).into()),
];

/// The value is a law of one operation on the two variables, or on one of them and their difference.
pub fn fit_quantity(search: &mut Search) {
    let terms = search.terms;
    if terms.arity != 2 || search.has_fit() {
        return;
    }
    let [x, y, gap] = [[1, 0, 0, 0], [0, 1, 0, 0], [1, -1, 0, 0]];
    for (origin, pair) in
        [0, 1].into_iter().flat_map(|origin| [[x, y], [y, x], [gap, y], [y, gap], [x, gap]].map(|pair| (origin, pair)))
    {
        let can_divide = terms.least(|point| inner(&pair[1], point)) + origin > 0
            && terms.least(|point| inner(&pair[0], point)) >= 0;
        for (op, apply) in OPERATIONS {
            if (!can_divide && matches!(op, Binary::Mod | Binary::FloorDiv)) || !search.work.spend(5_000) {
                continue;
            }
            let key =
                |point: Point| [apply(inner(&pair[0], &point) + origin, inner(&pair[1], &point) + origin), 0, 0, 0];
            let Some(sequence) = regrouped(terms, 1, key).filter(|merged| 3 * merged.len() <= 2 * terms.len()) else {
                continue;
            };
            let bits = 5.0 + origin as f64 + f64::from(pair != [x, y]);
            let Some(fit) = search.part(&sequence, bits, Tier::Digits) else { continue };
            let [left, right] = pair.map(|slopes| Polynomial::linear(&slopes, origin).expr(&variables(2)));
            search.offer(bits + fit.bits, &[], || {
                law(terms.boolean, |draft| nest(draft, &fit.law, left.binary(op, right)))
            });
        }
    }
}

/// A triangle read by rows, which is also a square array read by antidiagonals.
pub fn fit_triangle(search: &mut Search) {
    const BITS: f64 = 5.0;
    let terms = search.terms;
    // Only a table as it was given, and as short as people type or print one, is read this way.
    if search.depth > 0 || !terms.is_dense() || !(15..=20_000).contains(&terms.len()) || !search.wants(20.0) {
        return;
    }
    let place = |index: usize| {
        let row = triangular_root(index as i64);
        ([row, index as i64 - row * (row + 1) / 2, 0, 0], terms.value(index))
    };
    let Some(triangle) = terms.derive(2, (0..terms.len().min(super::MOST_POINTS)).map(place)) else { return };
    // An array with a law has a simple edge, which spares most other tables the longer searches.
    let edges = [|p: Point| p[1] == 0, |p: Point| p[0] == p[1]]
        .map(|is_on| triangle.select(|row| is_on(triangle.point(row)) && row > 0));
    let has_simple_edge =
        edges.iter().any(|edge| edge.is_constant() || search.part_with(edge, 0.0, Tier::Digits, 0.1).is_some());
    let is_ragged = !terms.values.is_sorted();
    let fit = if has_simple_edge {
        search.delegate(&triangle, BITS)
    } else {
        search.part_with(&triangle, BITS, Tier::Whole, if is_ragged { 0.4 } else { 0.05 })
    };
    let Some(fit) = fit else { return };
    let body = |draft: &mut Draft| {
        let index = plus(n(), -terms.first());
        let row = draft.feature(
            "r",
            "the row of term n in a triangle read by rows, from 0",
            triangular_root_expr(index.clone()),
        );
        let column = draft.feature("c", "its place in that row, from 0", index - row.clone() * (row.clone() + 1) / 2);
        nest_at(draft, &fit.law, &[row, column])
    };
    search.offer(BITS + fit.bits, &[], || law(terms.boolean, body));
}
