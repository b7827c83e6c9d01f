//! A triangle read by rows, which is also a square array read by antidiagonals.

use mexlab_model::law::{Binary, Expr};
use num_integer::Integer;

use super::Tier;

use super::feature::through;
use super::measure::{triangular_root, triangular_root_expr};
use super::modular::{Span, mul, power, reduce};
use super::phrase::{equals, function, n, plus, product, raised};
use super::search::Search;
use super::sketch::{exception_bits, law, nest};
use super::terms::Terms;
use crate::cost::law_bits;
use crate::draft::Draft;
use crate::problem::{Problem, Variable};

/// The choice of this reading.
const BITS: f64 = 5.0;

/// Row and column, both from 0.
fn place(index: usize) -> (i64, i64) {
    let row = triangular_root(index as i64);
    (row, index as i64 - row * (row + 1) / 2)
}

fn place_expr(draft: &mut Draft, terms: &Terms) -> (Expr, Expr) {
    let index = plus(n(), -terms.first());
    let meaning = "the row of term n in a triangle read by rows, from 0";
    let row = draft.feature("r", meaning, triangular_root_expr(index.clone()));
    let column = index - row.clone() * (row.clone() + 1) / 2;
    (row, draft.feature("c", "its place in that row, from 0", column))
}

pub fn fit(search: &mut Search) {
    // Only a table as it was given, and as short as people type or print one, is read this way.
    if search.depth == 0 && search.terms.is_dense() && (15..=20_000).contains(&search.terms.len()) && search.wants(12.0)
    {
        fit_operation(search);
        fit_recurrence(search);
        fit_by_other_families(search);
    }
}

type Operation = (Binary, fn(i64, i64) -> i64);

#[rustfmt::skip]
const OPERATIONS: [Operation; 12] = [
    (Binary::BitXor, |x, y| x ^ y), (Binary::BitOr, |x, y| x | y), (Binary::BitAnd, |x, y| x & y),
    (Binary::Mul, |x, y| x * y), (Binary::Min, i64::min), (Binary::Max, i64::max), (Binary::Gcd, |x, y| x.gcd(&y)),
    (Binary::Sub, |x, y| x - y), (Binary::Add, |x, y| x + y), (Binary::Mod, |x, y| x % y),
    (Binary::FloorDiv, |x, y| x / y), (Binary::Le, |x, y| (x <= y).into()),
];

/// Two of the row, the place from the left and the place from the right, as weights of row and column.
const COORDINATES: [[(i64, i64); 2]; 4] = [[(1, -1), (0, 1)], [(0, 1), (1, -1)], [(1, 0), (0, 1)], [(1, 0), (1, -1)]];

/// The value is a law of one operation on two coordinates, counted from 0 or from 1.
fn fit_operation(search: &mut Search) {
    let terms = search.terms;
    for (origin, pair) in [0, 1].into_iter().flat_map(|origin| COORDINATES.map(|pair| (origin, pair))) {
        for (op, apply) in OPERATIONS {
            if (origin == 0 && matches!(op, Binary::Mod | Binary::FloorDiv)) || !search.work.spend(3000) {
                continue;
            }
            let key = |index: usize| {
                let (row, column) = place(index);
                let [x, y] = pair.map(|(rows, columns)| rows * row + columns * column + origin);
                apply(x, y)
            };
            let Some((inner, wrong)) = through(terms, key) else { continue };
            let bits = BITS + 5.0 + origin as f64 + f64::from(pair != COORDINATES[0]);
            let Some(fit) = search.part(&inner, bits + exception_bits(terms, &wrong), Tier::Digits) else { continue };
            let body = |draft: &mut Draft| {
                let (row, column) = place_expr(draft, terms);
                let [x, y] = pair.map(|weights| match weights {
                    (1, 0) => plus(row.clone(), origin),
                    (0, 1) => plus(column.clone(), origin),
                    _ => plus(row.clone() - column.clone(), origin),
                });
                nest(draft, &fit.law, x.binary(op, y))
            };
            search.offer(bits + fit.bits, &wrong, || law(terms.boolean, body));
        }
    }
}

/// `r^rows * c^columns`, times the entry so many rows and columns back if there is one.
#[derive(Clone, Copy)]
struct Part {
    back: Option<(i64, i64)>,
    rows: usize,
    columns: usize,
}

/// Polynomials in the row and column, and recurrences such as Pascal's, Stirling's and Euler's.
fn fit_recurrence(search: &mut Search) {
    let terms = search.terms;
    let monomials = |back, degree: usize| {
        (0..=degree)
            .flat_map(move |total| (0..=total).map(move |columns| Part { back, rows: total - columns, columns }))
    };
    let near = [(1, 0), (1, 1)];
    let wide = [(1, 0), (1, 1), (1, -1), (0, 1), (2, 1), (2, 0), (2, 2)];
    // The entries that are read, the degree of their factors, and that of the free term.
    let shapes: [(&[_], usize, usize); 6] =
        [(&[], 0, 4), (&near, 0, 1), (&wide, 0, 0), (&near, 1, 0), (&wide[..3], 2, 0), (&wide, 1, 0)];
    for (backs, degree, free_degree) in shapes {
        let earlier = backs.iter().flat_map(|&back| monomials(Some(back), degree));
        let parts: Vec<Part> = monomials(None, free_degree).chain(earlier).collect();
        // The recurrence may need the edges of the triangle given apart: then they must be constant.
        for edges in [false, true] {
            search.work.spend(10 * parts.len().pow(3));
            if (!edges || has_constant_edges(terms)) && try_recurrence(search, &parts, edges).is_some() {
                return;
            }
        }
    }
}

/// Whether one value runs down the left edge, and one down the right, below the apex.
fn has_constant_edges(terms: &Terms) -> bool {
    let like_its_edge = |index: usize| match place(index) {
        (_, 0) => terms.values[index] == terms.values[1],
        (row, column) => row != column || terms.values[index] == terms.values[2],
    };
    (1..terms.len()).all(like_its_edge)
}

fn try_recurrence(search: &mut Search, parts: &[Part], edges: bool) -> Option<()> {
    let terms = search.terms;
    let cell = |part: &Part, index: usize| {
        let (row, column) = place(index);
        let entry = part.back.map_or(1, |(rows, columns)| {
            let (row, column) = (row - rows, column - columns);
            if (0..=row).contains(&column) { terms.residues()[(row * (row + 1) / 2 + column) as usize] } else { 0 }
        });
        mul(entry, mul(power(reduce(row), part.rows as u64), power(reduce(column), part.columns as u64)))
    };
    let is_ruled = |&index: &usize| index > 0 && (!edges || (1..place(index).0).contains(&place(index).1));
    let sample: Vec<usize> = (0..terms.len()).filter(is_ruled).take(parts.len() + 50).collect();
    (sample.len() >= parts.len() + 4).then_some(())?;
    let columns: Vec<Vec<u64>> = parts.iter().map(|part| sample.iter().map(|&i| cell(part, i)).collect()).collect();
    let sum =
        Span::of(sample.len(), &columns).express(&sample.iter().map(|&i| terms.residues()[i]).collect::<Vec<_>>())?;
    let holds = |index: usize| sum.holds(|number| cell(&parts[number], index), terms.residues()[index]);
    (sum.is_confirmed(&columns) && (0..terms.len()).filter(is_ruled).all(holds)).then_some(())?;
    let is_formula = !edges && holds(0) && sum.weights.iter().all(|&(number, _)| parts[number].back.is_none());
    let bits = BITS + 3.0 + sum.bits(|number| 3.0 + (parts[number].rows + parts[number].columns) as f64);
    let body = |draft: &mut Draft| {
        let (row, column) = place_expr(draft, terms);
        let [r, c] = if is_formula { [row.clone(), column.clone()] } else { ["r", "c"].map(Expr::var) };
        let mut rule = sum.expr(|number| {
            let Part { back, rows, columns } = parts[number];
            let entry =
                |(rows, columns): (i64, i64)| Expr::call("entry", [plus(r.clone(), -rows), plus(c.clone(), -columns)]);
            product(product(raised(r.clone(), rows), raised(c.clone(), columns)), back.map_or(Expr::int(1), entry))
        });
        if is_formula {
            return rule;
        }
        let given = |index: usize| Expr::Int(terms.values[index].clone());
        if edges {
            rule = equals(c.clone(), 0).choose(given(1), equals(c.clone(), r.clone()).choose(given(2), rule));
        }
        let outside = c.clone().binary(Binary::Lt, 0).binary(Binary::Or, c.binary(Binary::Gt, r.clone()));
        let body = outside.choose(0, equals(r, 0).choose(given(0), rule));
        Expr::call(draft.helper(function("entry", &["r", "c"], "", body)), [row, column])
    };
    search.offer(bits + if edges { 6.0 } else { 0.0 }, &[], || law(terms.boolean, body)).then_some(())
}

/// Hands the array to the families for several integers.
fn fit_by_other_families(search: &mut Search) {
    let terms = search.terms;
    // Their laws are longer than any that is in hand by now.
    let Some(values) = terms.small().filter(|_| search.wants(60.0)) else { return };
    // An array with a law has a simple edge, which spares most other tables this long search.
    let mut has_law = |is_on_edge: fn((i64, i64)) -> bool| {
        let edge = terms.select(|index| is_on_edge(place(index)), |key| triangular_root(key - terms.first()));
        search.part(&edge, 0.0, Tier::Digits).is_some()
    };
    if !has_law(|(_, column)| column == 0) && !has_law(|(row, column)| row == column) {
        return;
    }
    let (xs, ys): (Vec<i64>, Vec<i64>) =
        (0..terms.len()).map(place).map(|(row, column)| (row - column, column)).unzip();
    let target = if terms.boolean {
        Variable::booleans("a", values.iter().map(|&v| v != 0))
    } else {
        Variable::integers("a", values)
    };
    let mut problem = Problem::new(vec![Variable::integers("x", xs), Variable::integers("y", ys)], target);
    problem.depth = 1;
    problem.miner = crate::methods::solve;
    if let Some(found) = search.work.share(0.7, |work| crate::methods::solve(&problem, work)) {
        let body = |draft: &mut Draft| {
            let (row, column) = place_expr(draft, terms);
            draft.embed(&found, &[row - column.clone(), column])
        };
        search.offer(BITS + law_bits(&found), &[], || law(terms.boolean, body));
    }
}
