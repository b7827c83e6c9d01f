//! Where to branch when the simplex method gives fractions.
//!
//! Every sum of integers is at most some number or above it, so no choice made here can make a proof wrong.

use std::collections::BTreeMap;

use super::rational::gcd;
use super::simplex::{Column, Simplex, Sum};

/// A plane with a larger factor costs more than it cuts off.
const LARGEST_FACTOR: i128 = 1 << 12;

type Sparse = BTreeMap<usize, i128>;

/// A sum that is at no integer now, unless all are. `turn` counts the branches so far.
pub(super) fn fractional(simplex: &Simplex, turn: usize) -> Option<Sum> {
    let broken: Vec<&Column> = simplex.columns.iter().filter(|column| !column.value.is_whole()).collect();
    let width = |column: &Column| column.bounds[1]?.0.checked_sub(column.bounds[0]?.0);
    let narrow = broken.iter().filter_map(|column| Some((width(column)?, column))).min_by_key(|(width, _)| *width);
    let unknowns: Vec<&&Column> = broken.iter().filter(|column| column.definition.len() == 1).collect();
    let plain = narrow.filter(|(width, _)| *width < 16).map_or(*unknowns.get(turn % unknowns.len().max(1))?, |n| n.1);
    let is_tight = |column: &Column| column.stop(true).or(column.stop(false)).is_some();
    let plane = plane(simplex, &|column| width(column) == Some(0))
        .or_else(|| (turn % 3 == 2).then(|| plane(simplex, &|column| !column.is_basic && is_tight(column)))?);
    Some(plane.unwrap_or_else(|| plain.definition.clone()))
}

fn add(sum: &mut Sparse, factor: i128, other: &Sparse) -> Option<()> {
    for (&column, &own) in other {
        match sum.get(&column).unwrap_or(&0).checked_add(own.checked_mul(factor)?)? {
            0 => sum.remove(&column),
            total if total.unsigned_abs() < 1 << 100 => sum.insert(column, total),
            _ => return None,
        };
    }
    Some(())
}

/// Takes the chosen columns' values as equations. If they have no solution in integers, gives a sum that they fix at
/// a fraction, as in the cuts from proofs of Dillig, Dillig and Aiken.
fn plane(simplex: &Simplex, is_chosen: &dyn Fn(&Column) -> bool) -> Option<Sum> {
    const CONSTANT: usize = usize::MAX;
    let equation = |column: &Column| {
        let constant = Some((CONSTANT, -column.value.floor())).filter(|entry| entry.1 != 0);
        column.definition.iter().copied().chain(constant).collect::<Sparse>()
    };
    let mut equations: Vec<Sparse> = simplex.columns.iter().filter(|c| is_chosen(c)).map(equation).collect();
    // What each unknown stands for once Euclid's steps have changed it.
    let mut meanings: BTreeMap<usize, Sparse> = BTreeMap::new();
    let meaning =
        |meanings: &BTreeMap<usize, Sparse>, at: usize| meanings.get(&at).cloned().unwrap_or([(at, 1)].into());
    while let Some(mut equation) = equations.pop() {
        let divisor = equation.range(..CONSTANT).fold(0, |divisor, (_, &factor)| gcd(divisor, factor));
        if divisor == 0 {
            continue;
        }
        if equation.get(&CONSTANT).is_some_and(|constant| constant % divisor != 0) {
            let mut plane = Sparse::new();
            for (&column, &factor) in equation.range(..CONSTANT) {
                add(&mut plane, factor / divisor, &meaning(&meanings, column))?;
            }
            return plane.values().all(|factor| factor.abs() <= LARGEST_FACTOR).then(|| plane.into_iter().collect());
        }
        equation.values_mut().for_each(|factor| *factor /= divisor);
        let (&pivot, &least) = equation.range(..CONSTANT).min_by_key(|(_, factor)| factor.abs())?;
        let mut change: Sparse = equation.iter().map(|(&column, factor)| (column, factor.div_euclid(least))).collect();
        if least.abs() > 1 {
            change.retain(|&column, factor| column != pivot && column != CONSTANT && *factor != 0);
            let mut new = meaning(&meanings, pivot);
            change.iter().try_for_each(|(&column, &factor)| add(&mut new, factor, &meaning(&meanings, column)))?;
            meanings.insert(pivot, new);
            equations.push(equation);
        }
        for other in &mut equations {
            if let Some(&factor) = other.get(&pivot) {
                add(other, -factor, &change)?;
            }
        }
    }
    None
}
