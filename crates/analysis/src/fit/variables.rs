//! Changes of variables: fewer of them, one at a time, or the two that a triangle read by rows hides.

use mexlab_model::Value;
use mexlab_model::law::{Binary, Expr, Unary};
use num_integer::Integer;
use num_traits::Zero;

use super::Tier;
use super::measure::{triangular_root, triangular_root_expr};
use super::monomial::{Polynomial, inner};
use super::phrase::{fraction, n, plus, product, raised, variables};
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
const OPERATIONS: [Operation; 13] = [
    (Binary::BitXor, |x, y| x ^ y), (Binary::BitOr, |x, y| x | y), (Binary::BitAnd, |x, y| x & y),
    (Binary::Mul, i64::saturating_mul), (Binary::Min, i64::min), (Binary::Max, i64::max), (Binary::Gcd, |x, y| x.gcd(&y)),
    (Binary::Sub, |x, y| x - y), (Binary::Add, |x, y| x + y), (Binary::Mod, |x, y| x % y),
    (Binary::FloorDiv, |x, y| x / y), (Binary::Le, |x, y| (x <= y).into()), (Binary::Binomial, binomial),
];

/// Or a number too large for a key.
fn binomial(n: i64, k: i64) -> i64 {
    let step = |so_far: i64, i: i64| Some(so_far.checked_mul(n - i)? / (i + 1));
    if (0..=n).contains(&k) { (0..k.min(n - k)).try_fold(1, step).unwrap_or(i64::MAX) } else { 0 }
}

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

/// One function, on numbers and on expressions.
type Mapping = (fn(i64) -> i64, fn(Expr) -> Expr);

/// How long the rows of an array are that is given as one list.
struct Layout {
    name: &'static str,
    bits: f64,
    /// The row of an index, and the index at which a row starts.
    row: Mapping,
    start: Mapping,
}

/// The first is also a square array read by antidiagonals.
const LAYOUTS: [Layout; 3] = [
    Layout {
        name: "a triangle read by rows",
        bits: 5.0,
        row: (triangular_root, triangular_root_expr),
        start: (|r| r * (r + 1) / 2, |r| r.clone() * (r + 1) / 2),
    },
    Layout {
        name: "rows of 1, 1, 2, 2, 3, ... terms",
        bits: 8.0,
        row: (|i| (4 * i + 1).isqrt() - 1, |i| (Expr::int(4) * i + 1).unary(Unary::Isqrt) - 1),
        start: (|r| (r + 1).pow(2) / 4, |r| raised(r + 1, 2) / 4),
    },
    Layout {
        name: "rows of 1, 3, 5, ... terms",
        bits: 8.0,
        row: (i64::isqrt, |i| i.unary(Unary::Isqrt)),
        start: (|r| r * r, |r| raised(r, 2)),
    },
];

/// An array that is read by rows.
pub fn fit_triangle(search: &mut Search) {
    let terms = search.terms;
    // Only a table as it was given, and as short as people type or print one, is read this way.
    if search.depth > 0 || !terms.is_dense() || !(15..=20_000).contains(&terms.len()) || !search.wants(20.0) {
        return;
    }
    let array = |layout: &Layout| {
        let place = |index: usize| {
            let row = layout.row.0(index as i64);
            ([row, index as i64 - layout.start.0(row), 0, 0], terms.value(index))
        };
        terms.derive(2, (0..terms.len().min(super::MOST_POINTS)).map(place))
    };
    // An array with a law has a simple edge, which spares most other tables the longer searches.
    let mut has_simple_edge = |(layout, array): &(&Layout, Terms)| {
        let edges = [0, 1].map(|step| {
            array.select(|index| index > 0 && index as i64 + step == layout.start.0(array.point(index)[0] + step))
        });
        edges.iter().any(Terms::is_constant)
            || edges.iter().any(|edge| search.part_with(edge, 0.0, Tier::Digits, 0.07).is_some())
    };
    let arrays = Vec::from_iter(LAYOUTS.iter().filter_map(|layout| Some((layout, array(layout)?))));
    let (layout, fit) = match (arrays.iter().find(|array| has_simple_edge(array)), arrays.first()) {
        (Some((layout, array)), _) => (layout, search.delegate(array, layout.bits)),
        (None, Some((layout, array))) => {
            let share = if terms.values.is_sorted() { 0.05 } else { 0.4 };
            (layout, search.part_with(array, layout.bits, Tier::Whole, share))
        }
        (None, None) => return,
    };
    let Some(fit) = fit else { return };
    let body = |draft: &mut Draft| {
        let index = plus(n(), -terms.first());
        let meaning = format!("the row of term n in {}, from 0", layout.name);
        let row = draft.feature("r", meaning, layout.row.1(index.clone()));
        let column = draft.feature("c", "its place in that row, from 0", index - layout.start.1(row.clone()));
        nest_at(draft, &fit.law, &[row, column])
    };
    search.offer(layout.bits + fit.bits, &[], || law(terms.boolean, body));
}
