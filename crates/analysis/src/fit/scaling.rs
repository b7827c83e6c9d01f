//! Intervals that repeat on a geometric scale: `a(n) = a((n + c) // base) + d`.

use mexlab_model::Int;
use mexlab_model::law::{Binary, Expr, LAW};

use super::evidence::{big_bits, number_bits};
use super::phrase::{cases, n, plus, sum};
use super::search::Search;
use super::sketch::law;

pub fn fit(search: &mut Search) {
    let terms = search.terms;
    let changes = terms.changes();
    let [.., last] = changes[..] else { return };
    if !terms.is_dense() || terms.first() < 0 || changes.len() > 400 || 3 * changes.len() > terms.len() {
        return;
    }
    // The last change is the image of an earlier one, and the two give the constants.
    for &earlier in changes.iter().rev().skip(1).take(40) {
        let (from, to) = (terms.keys[earlier], terms.keys[last]);
        for base in (to / (from + 3)).max(2)..=(to / (from - 3).max(1) + 1).min(to / (from + 3) + 60) {
            let shift = base * from - to;
            if shift.abs() <= 4 * base && search.work.spend(500) {
                try_scale(search, &changes, base, shift, &terms.values[last] - &terms.values[earlier]);
            }
        }
    }
}

fn try_scale(search: &mut Search, changes: &[usize], base: i64, shift: i64, rise: Int) {
    let terms = search.terms;
    let follows = |row: usize| {
        let earlier = terms.row_of((terms.keys[row] + shift).div_euclid(base)).filter(|&earlier| earlier < row);
        earlier.is_some_and(|earlier| &terms.values[earlier] + &rise == terms.values[row])
    };
    let is_confirmed = changes.len() >= 4 && changes.iter().rev().take(3).all(|&row| follows(row) && follows(row - 1));
    if !is_confirmed || (terms.boolean && rise.abs() > Int::ZERO) {
        return;
    }
    search.work.spend(10 * terms.len());
    let start = (0..terms.len()).rfind(|&row| !follows(row)).map_or(1, |row| row + 1);
    let (given, derived) = changes.split_at(changes.partition_point(|&row| row < start));
    // Every given change must have been seen to return.
    if derived.len() < given.len().max(3) || terms.keys[start] * base > terms.last() {
        return;
    }
    let ends: Vec<usize> = given.iter().copied().chain([start]).collect();
    let interval_bits = |&end: &usize| number_bits(terms.keys[end]) + big_bits(&terms.values[end - 1]);
    let bits = number_bits(base) + number_bits(shift) + big_bits(&rise) + ends.iter().map(interval_bits).sum::<f64>();
    let interval = |&end: &usize| (n().binary(Binary::Lt, terms.keys[end]), Expr::Int(terms.values[end - 1].clone()));
    let scaled = sum([(Int::ONE, Expr::call(LAW, [plus(n(), shift) / base])), (rise, Expr::int(1))]);
    let body = cases(ends.iter().map(interval).chain([(Expr::Bool(true), scaled)]));
    search.offer(bits + 2.0, &[], || law(terms.boolean, |_| body));
}
