//! Where to branch when the simplex method gives fractions.
//!
//! Every sum of integers is at most some number or above it, so no choice made here can make a proof wrong.

use std::collections::BTreeMap;

use super::rational::gcd;
use super::simplex::{Column, Simplex, Sum};

/// A plane with a larger factor costs more than it cuts off.
const LARGEST_FACTOR: i128 = 1 << 12;

/// A column with fewer values than this is soon gone through.
const NARROW: i128 = 16;
/// Planes through the tight bounds end some endless searches, but they make the sums long.
const TURNS_TO_A_CUT: usize = 6;

type Sparse = BTreeMap<usize, i128>;

/// What some equations say of their solutions in integers.
enum Lattice {
    /// There is none, since they fix this sum at a fraction, as in the cuts from proofs of Dillig, Dillig and Aiken.
    Empty(Sum),
    /// There is one for each choice of integers for these sums.
    Coordinates(Vec<Sum>),
}

/// A sum that is at no integer now, unless all are. `turn` counts the branches so far.
pub(super) fn fractional(simplex: &Simplex, turn: usize) -> Option<Sum> {
    let broken: Vec<&Column> = simplex.columns.iter().filter(|column| !column.value.is_whole()).collect();
    let in_turn = |sums: Vec<&Sum>| sums.get(turn % sums.len().max(1)).map(|&sum| sum.clone());
    let unknown = in_turn(broken.iter().map(|column| &column.definition).filter(|sum| sum.len() == 1).collect())?;
    let width = |column: &Column| column.bounds[1]?.0.checked_sub(column.bounds[0]?.0);
    let coordinates = match lattice(simplex, &|column| width(column) == Some(0)) {
        Some(Lattice::Empty(plane)) => return Some(plane),
        Some(Lattice::Coordinates(sums)) => sums,
        None => Vec::new(),
    };
    let narrow = broken.iter().filter_map(|column| Some((width(column)?, column))).min_by_key(|(width, _)| *width);
    if let Some((_, column)) = narrow.filter(|(width, _)| *width < NARROW) {
        return Some(column.definition.clone());
    }
    let is_narrow = |column: &Column| width(column).is_some_and(|width| width < NARROW);
    let is_tight = |column: &Column| !column.is_basic && column.stop(true).or(column.stop(false)).is_some();
    let plane = |is_chosen: &dyn Fn(&Column) -> bool| match lattice(simplex, is_chosen)? {
        Lattice::Empty(plane) => Some(plane),
        Lattice::Coordinates(_) => None,
    };
    // The fewer bounds a plane rests on, the likelier it is to cross the solutions where they are thin.
    let through_one = || {
        let tight = simplex.columns.iter().filter(|column| is_tight(column) && !is_narrow(column));
        let planes = tight.filter_map(|own| plane(&|column| is_narrow(column) || std::ptr::eq(column, own)));
        planes.min_by_key(|plane| plane.iter().map(|(_, factor)| factor.abs()).sum::<i128>())
    };
    let cut = || (turn % TURNS_TO_A_CUT == TURNS_TO_A_CUT - 1).then(|| through_one().or_else(|| plane(&is_tight)))?;
    if let Some(plane) = plane(&is_narrow).or_else(cut) {
        return Some(plane);
    }
    // Unknowns that equations tie together could be rounded in turn for ever.
    let is_broken = |sum: &&Sum| simplex.value_of(sum).is_ok_and(|value| !value.is_whole());
    Some(in_turn(coordinates.iter().filter(is_broken).collect()).unwrap_or(unknown))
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

/// Takes the chosen columns' values as equations. `None` if the numbers grow too large.
fn lattice(simplex: &Simplex, is_chosen: &dyn Fn(&Column) -> bool) -> Option<Lattice> {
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
    let is_small = |sum: &Sparse| sum.values().all(|factor| factor.abs() <= LARGEST_FACTOR);
    let mut is_free = Vec::from_iter(simplex.columns.iter().map(|column| column.definition.len() == 1));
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
            return is_small(&plane).then(|| Lattice::Empty(plane.into_iter().collect()));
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
        } else {
            is_free[pivot] = false;
        }
        for other in &mut equations {
            if let Some(&factor) = other.get(&pivot) {
                add(other, -factor, &change)?;
            }
        }
    }
    let free = (0..is_free.len()).filter(|&at| is_free[at]).map(|at| meaning(&meanings, at));
    Some(Lattice::Coordinates(free.filter(is_small).map(Vec::from_iter).collect()))
}
