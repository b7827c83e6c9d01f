//! Tables of brute forces, and growth that a filter steers.

use std::sync::Arc;

use mexlab_model::{Budget, Evidence, Value};
use mexlab_tablegen::{Method, RowFilter, RowTest};

use crate::rules::solver;
use crate::toy::{AMPLE, on_threads};

/// It takes about `k ** n` steps.
const WORDS: &str = "from itertools import product
def answer(n, k):
    return sum(1 for word in product(range(k), repeat=n))
";

#[test]
fn every_row_is_in_its_place_on_any_number_of_threads() {
    for threads in [1, 3] {
        let table = on_threads(threads, || solver(WORDS, Method::Auto).solve(7).unwrap().table(0..usize::MAX));
        let expected = (1..=7).flat_map(|n| (1..=7i64).map(move |k| Value::from(k.pow(n))));
        assert!(expected.eq((0..table.len()).map(|row| table.column("answer").unwrap().data.get(row))));
    }
}

#[test]
fn cheap_corners_are_filled_further_than_dear_ones() {
    let budget = Budget { work: 50_000_000, ..AMPLE };
    let [one, three] = [1, 3].map(|threads| on_threads(threads, || solver(WORDS, Method::Auto).grow(budget).unwrap()));
    assert_eq!(one, three);
    let (size, table) = one;
    let has = |n: i64, k: i64| (0..table.len()).any(|row| table.position(row) == [n.into(), k.into()]);
    assert!((5..=7).contains(&size), "{size}");
    assert!(has(14, 2) && has(2, 20) && !has(8, 8));
}

struct Diagonal;

impl RowFilter for Diagonal {
    fn test(&self) -> RowTest<'_> {
        Box::new(|row| (row[0] == row[1], 1))
    }
}

#[test]
fn a_filter_spends_the_budget_on_the_rows_that_it_keeps() {
    let game = "def moves(a, b):\n    return [(a // 2, b), (a, b // 2)] if a and b else []\n";
    for rules in [game, "def answer(a, b):\n    return a * b\n"] {
        let (whole, budget) = (solver(rules, Method::Auto), Budget { rows: 400, ..AMPLE });
        let kept = whole.keeping(Arc::new(Diagonal)).table(budget).unwrap();
        assert!((0..kept.len()).all(|row| kept.position(row)[0] == kept.position(row)[1]));
        assert!(whole.grow(budget).unwrap().0 <= 20 && kept.len() > 300, "{}", kept.len());
    }
}
