//! Growing a table within a budget.

use std::sync::Arc;

use mexlab_model::{Budget, Error, ErrorKind, Evidence, Value};

use crate::toy::{AMPLE, Toy, on_threads};

fn halving() -> Toy {
    Toy::plain(|n| if n > 0 { vec![n / 2, n / 3] } else { vec![] })
}

fn rows(rows: usize) -> Budget {
    Budget { rows, ..AMPLE }
}

#[test]
fn rows_come_close_to_the_budget_and_know_their_first_size() {
    let solver = halving().with_rows(|size| (0..size * size).rev().collect()).solver();
    let (size, table) = solver.grow(rows(10_000)).unwrap();
    assert!((96..=100).contains(&size) && table.len() as u64 == size * size, "{size}");
    let mut ladder = table.sizes.clone();
    ladder.dedup();
    assert!(ladder.len() > 20 && ladder.is_sorted_by(|a, b| a > b));
    for (row, &first) in table.sizes.iter().enumerate() {
        let n = table.position(row)[0].to_i64().unwrap() as u64;
        assert_eq!(ladder.iter().rev().find(|&&size| n < size * size), Some(&first));
    }
    assert_eq!(solver.table(rows(10)).unwrap(), table);
    assert!(solver.can_grow() && solver.table(rows(40_000)).unwrap().len() > 36_000);
}

#[test]
fn work_gives_one_table_for_any_number_of_threads() {
    let toy = Toy::plain(|n| (n / 2..n).collect());
    let grown = [1, 4].map(|threads| on_threads(threads, || toy.solver().grow(Budget { work: 1 << 26, ..AMPLE })));
    assert_eq!(grown[0], grown[1]);
    // The table of size s has about s * s / 4 moves, at a little over 500 units each.
    let size = grown[0].as_ref().unwrap().0;
    assert!((580..730).contains(&size), "{size}");
}

#[test]
fn exponential_rows_stop_at_the_last_size_that_fits() {
    let toy = halving().with_rows(|size| (0..3i64.pow(size as u32)).collect());
    assert_eq!(toy.solver().grow(rows(50_000)).unwrap().0, 9);
}

#[test]
fn empty_sizes_are_skipped_and_a_finite_game_ends() {
    let solver = halving().with_rows(|size| (40..size.min(300) / 10 * 10).collect()).solver();
    assert_eq!(solver.solve(5).err().unwrap().message(), "positions(5) yields no rows; try a larger --size");
    assert_eq!(solver.table(AMPLE).unwrap().len(), 260);
    assert!(!solver.can_grow());
    assert!(halving().with_rows(|_| vec![]).solver().table(AMPLE).unwrap_err().message().contains("no rows"));
}

#[test]
fn a_limit_ends_growth_but_a_mistake_is_reported() {
    let failing = |from: i64, error: Error| {
        let moves = move |n| if n < from { Ok(vec![]) } else { Err(error.clone()) };
        Toy { moves: Arc::new(moves), ..halving() }.solver()
    };
    let overflowing = failing(1000, Error::limit("overflow"));
    assert!((800..=1000).contains(&overflowing.table(AMPLE).unwrap().len()));
    assert_eq!(overflowing.stopped_by(), Some(Error::limit("overflow")));
    assert_eq!(failing(3, Error::limit("endless loop")).table(AMPLE), Err(Error::limit("endless loop")));
    assert_eq!(failing(1000, Error::input("bad index")).table(AMPLE), Err(Error::input("bad index")));
}

#[test]
fn a_late_cycle_changes_the_columns() {
    let solver = Toy::plain(|n| if n == 500 { vec![500] } else { (0..n).rev().take(2).collect() }).solver();
    assert_eq!(solver.table(rows(400)).unwrap().names(), ["n", "sg", "win"]);
    assert_eq!(solver.table(rows(4000)).unwrap().names(), ["n", "win", "draw"]);
}

#[test]
fn a_fixed_size_has_sizes_samples_and_probes() {
    let solver = halving().solver();
    let fixed = solver.at_size(1000);
    let table = fixed.table(rows(1)).unwrap();
    assert!(table.len() == 1001 && !fixed.can_grow());
    assert!(table.sizes.is_sorted() && table.sizes[5] == 5 && table.sizes[1000] == 1000);
    let far = |n: i64| vec![Value::from(n)];
    assert_eq!(fixed.sample(999_999, 2, AMPLE), Some((vec![far(250_000), far(750_000)], 1_000_000)));
    // Halves and thirds of a far number are few, so its search is small.
    let small = Budget { work: 10_000_000, ..AMPLE };
    let sg = |n| fixed.probe("sg", &far(n), small).unwrap();
    let n = 1_000_000_000_000_000;
    assert_eq!(sg(n), (0..).map(Value::from).find(|value| ![sg(n / 2), sg(n / 3)].contains(value)).unwrap());
    let chain = Toy::plain(|n| (0..n).rev().take(1).collect()).solver();
    assert_eq!(chain.probe("sg", &far(n), small), None);
    assert_eq!(chain.outcome(&[far(n)], small).unwrap_err().kind(), ErrorKind::Budget);
    assert_eq!(chain.outcome(&[far(101)], small).unwrap().sg, Some(1));
}
