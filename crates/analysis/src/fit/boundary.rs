//! Where a law in several variables fails only on the edges of its table, each edge gets a law of its own.

use mexlab_model::law::{Binary, Expr, Law};

use super::evidence::value_bits;
use super::monomial::{Polynomial, directions, inner};
use super::phrase::{cases, equals, variables};
use super::search::Search;
use super::sketch::{law, nest_at};
use super::terms::{Point, Terms};
use crate::draft::Draft;

const MOST_CASES: usize = 5;
/// The choice of one edge.
const BITS: f64 = 3.0;

/// The points at which a linear form equals its bound, or lies below it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Region {
    slopes: Point,
    op: Binary,
    bound: i64,
}

impl Region {
    /// The half-spaces that the table never enters: below a variable's first value, and beyond a diagonal.
    pub fn outside(terms: &Terms) -> Vec<Region> {
        let region = |slopes: Point| Region { slopes, op: Binary::Lt, bound: terms.least(|p| inner(&slopes, p)) };
        let is_edge = |region: &Region| match (region.slopes.iter().sum::<i64>(), weight(&region.slopes)) {
            (1, 1) => true,
            (0, 2) => region.bound >= -1,
            _ => false,
        };
        directions(terms.arity, 1)
            .into_iter()
            .filter(|slopes| weight(slopes) <= 2)
            .map(region)
            .filter(is_edge)
            .collect()
    }

    /// Whether the point lies in it, or within so many steps of it.
    pub fn is_near(&self, point: &Point, steps: i64) -> bool {
        let value = inner(&self.slopes, point);
        if self.op == Binary::Eq { value == self.bound } else { value < self.bound + steps }
    }

    pub fn condition(&self, arity: usize) -> Expr {
        let side = |sign: i64, offset| Polynomial::linear(&self.slopes.map(|a| (sign * a).max(0)), offset);
        side(1, 0).expr(&variables(arity)).binary(self.op, side(-1, self.bound).expr(&variables(arity)))
    }
}

fn weight(slopes: &Point) -> i64 {
    slopes.iter().map(|a| a.abs()).sum()
}

/// Conditions with their laws, which come before the general rule.
#[derive(Default)]
pub struct Boundary {
    cases: Vec<(Expr, Law)>,
    pub bits: f64,
}

impl Boundary {
    /// Cases that cover the `wrong` rows, for a rule that costs `spent` bits.
    pub fn covering(search: &mut Search, wrong: &[usize], spent: f64) -> Option<Boundary> {
        let terms = search.terms;
        let mut boundary = Boundary::default();
        if wrong.is_empty() {
            return Some(boundary);
        }
        let mut regions = Vec::new();
        for edge in Region::outside(terms) {
            regions.extend([0, 1].map(|step| Region { op: Binary::Eq, bound: edge.bound + step, ..edge }));
        }
        for slopes in directions(terms.arity, 2).into_iter().filter(|s| weight(s) <= 3 && s.iter().any(|&a| a < 0)) {
            regions.push(Region { slopes, op: Binary::Eq, bound: 0 });
            regions.extend([0, 1, -1, 2].map(|bound| Region { slopes, op: Binary::Lt, bound }));
        }
        let mut is_open = vec![true; terms.len()];
        let mut chosen: Vec<(Expr, Vec<usize>)> = Vec::new();
        while let Some(&first) = wrong.iter().find(|&&row| is_open[row]) {
            (chosen.len() < MOST_CASES && search.work.spend(8 * regions.len() * terms.len())).then_some(())?;
            let rated = regions.iter().filter_map(|region| {
                let has = |row: &usize| is_open[*row] && region.is_near(&terms.point(*row), 0);
                let covered = Some(wrong.iter().filter(|row| has(row)).count()).filter(|&count| count > 0)?;
                let rows: Vec<usize> = (0..terms.len()).filter(has).collect();
                let is_flat = rows.iter().all(|&row| terms.residues()[row] == terms.residues()[rows[0]]);
                let is_face = region.op == Binary::Eq && rows.len() >= 3;
                (is_face || is_flat && rows.len() >= 2).then_some((
                    (is_flat, covered, rows.len() * usize::from(is_flat)),
                    region,
                    rows,
                ))
            });
            let (condition, rows) = match rated.rev().max_by_key(|(rating, ..)| *rating) {
                Some(((is_flat, covered, _), region, rows)) if is_flat || covered > 1 => {
                    (region.condition(terms.arity), rows)
                }
                _ => {
                    let parts = variables(terms.arity).into_iter().zip(terms.point(first)).map(|(x, at)| equals(x, at));
                    (parts.reduce(|a, b| a.binary(Binary::And, b))?, vec![first])
                }
            };
            rows.iter().for_each(|&row| is_open[row] = false);
            chosen.push((condition, rows));
        }
        (is_open.iter().filter(|&&open| open).count() >= (terms.len() / 5).max(6)).then_some(())?;
        for (condition, rows) in chosen {
            let part = terms.select(|row| rows.binary_search(&row).is_ok());
            let (law, bits) = if part.is_constant() {
                let value = part.plainest(0);
                let body = Expr::number(&value)?;
                (law(false, |_| body), value_bits(&value) + if rows.len() == 1 { 4.0 } else { 0.0 })
            } else {
                search.delegate(&part, spent + boundary.bits).map(|fit| (fit.law, fit.bits))?
            };
            boundary.bits += BITS + bits;
            boundary.cases.push((condition, law));
        }
        Some(boundary)
    }

    pub fn before(&self, rule: Expr, arity: usize, draft: &mut Draft) -> Expr {
        let edges =
            self.cases.iter().map(|(condition, law)| (condition.clone(), nest_at(draft, law, &variables(arity))));
        cases(edges.collect::<Vec<_>>().into_iter().chain([(Expr::Bool(true), rule)]))
    }
}
