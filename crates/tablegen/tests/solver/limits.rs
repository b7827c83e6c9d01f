//! Depth, memory, time, and errors that do not depend on the threads.

use std::sync::Arc;
use std::time::Instant;

use mexlab_model::{Error, ErrorKind, Limits};
use mexlab_tablegen::Settings;

use crate::toy::{Toy, on_threads};

fn limited(depth: u64, memory_bytes: Option<u64>) -> Settings {
    Settings { limits: Limits { depth, memory_bytes, ..Limits::default() }, ..Settings::default() }
}

fn take_one_or_two() -> Toy {
    Toy::plain(|n| (0..n).rev().take(2).collect())
}

#[test]
fn depth_counts_only_play_outside_the_rows() {
    let deep = take_one_or_two().with_rows(|size| vec![size]);
    assert_eq!(deep.solver().solve(300_001).unwrap().sums().unwrap(), [1, 1]);
    let error = deep.solver_with(limited(1000, None)).solve(300_001).err().unwrap();
    assert_eq!(error.kind(), ErrorKind::Limit);
    assert!(error.message().starts_with("play never ends: 1,001 moves lead from n=300001 to n=299000"), "{error}");
    assert!(error.message().contains("--max-depth (now 1,000)"));
    let descending = Toy { as_text: true, ..take_one_or_two().with_rows(|size| (0..size).rev().collect()) };
    assert_eq!(descending.solver_with(limited(10, None)).solve(9000).unwrap().sums().unwrap(), [9000, 6000]);
}

#[test]
fn endless_play_with_cycles_is_refused() {
    let error = Toy::plain(|n| vec![n, n - 1]).solver_with(limited(1000, None)).solve(3).err().unwrap();
    assert!(error.message().starts_with("play never ends: it reaches 1,037 positions, such as n=-1033"), "{error}");
}

#[test]
fn a_table_too_large_is_refused_with_a_size_that_fits() {
    let squares = take_one_or_two().with_rows(|size| (0..size * size).collect());
    for (toy, size) in [(take_one_or_two(), u64::MAX), (Toy { as_text: true, ..squares }, 700)] {
        let solver = toy.solver_with(limited(u64::MAX, Some(1 << 20)));
        let error = solver.solve(size).err().unwrap();
        assert!(error.kind() == ErrorKind::Limit && error.message().contains("1.0 MiB of memory"), "{error}");
        let advice = error.message().split("would fit is about ").nth(1).unwrap();
        let fitting: u64 = advice.strip_suffix("; --max-memory sets the limit.").unwrap().parse().unwrap();
        assert!(solver.solve(fitting).is_ok() && solver.solve(2 * fitting).is_err(), "{fitting}");
    }
}

#[test]
fn the_first_failing_row_is_reported_whatever_the_threads() {
    let moves = |n: i64| match n {
        ..20_000 => Ok(vec![(0, vec![n / 2]); usize::from(n > 0)]),
        _ => Err(Error::input(format!("bad {n}"))),
    };
    let toy = Toy { moves: Arc::new(moves), ..take_one_or_two() };
    for threads in [1, 2, 8] {
        assert_eq!(on_threads(threads, || toy.solver().solve(50_000)).err(), Some(Error::input("bad 20000")));
    }
}

#[test]
fn a_mistake_is_reported_rather_than_that_the_table_is_too_large() {
    let toy = Toy { moves: Arc::new(|n| Err(Error::input(format!("bad {n}")))), ..take_one_or_two() };
    assert_eq!(toy.solver().solve(1 << 50).err(), Some(Error::input("bad 0")));
}

#[test]
fn a_deadline_stops_the_work() {
    let solver = take_one_or_two().solver_with(Settings { deadline: Some(Instant::now()), ..Settings::default() });
    assert_eq!(solver.solve(1_000_000).err().unwrap().kind(), ErrorKind::Budget);
}
