//! Depth, memory, time, and errors that do not depend on the threads.

use std::sync::Arc;
use std::time::Instant;

use mexlab_model::{Budget, Error, ErrorKind, Limits};
use mexlab_tablegen::{Method, Settings};

use crate::rules;
use crate::toy::{AMPLE, Toy, on_threads};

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
    assert!(error.message().starts_with("play never ends: it reaches 1,029 positions, such as n=-1025"), "{error}");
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

#[test]
fn the_size_on_offer_fits_with_all_that_its_rows_reach() {
    // A cycle makes each row far dearer, and so do positions outside the rows.
    let cyclic = Toy::plain(|n| if n > 0 { vec![n, n - 1, n / 2] } else { vec![] });
    let far_apart = take_one_or_two().with_rows(|size| vec![size * size]);
    for (toy, size) in [(cyclic, 100_000), (far_apart, 1000)] {
        let solver = toy.solver_with(limited(u64::MAX, Some(4 << 20)));
        let error = solver.solve(size).err().unwrap();
        let advice = error.message().split("would fit is about ").nth(1).unwrap_or_else(|| panic!("{error}"));
        let fitting: u64 = advice.split(';').next().unwrap().parse().unwrap();
        assert!(solver.solve(fitting).is_ok() && solver.solve(2 * fitting).is_err(), "{fitting}");
    }
}

#[test]
fn ordinary_slips_are_named() {
    let refusal = |rules: &str| rules::solver(rules, Method::Auto).solve(100).err().unwrap().to_string();
    let moves = "def moves(n):\n    return [n - 1] if n > 0 else []\n";
    let stuck = refusal(&format!("{moves}def positions(size):\n    while size:\n        yield 7\n"));
    assert!(stuck.starts_with("positions(100) never ends: it yields n=7 again and again"), "{stuck}");
    let falls = "def positions(size):\n    n = 0\n    while n < size:\n        yield n\n        n -= 1\n";
    let endless = refusal(&format!("{moves}{falls}"));
    assert!(endless.starts_with("positions never ends: even at size 1"), "{endless}");
    for play in ["normal", "misere"] {
        let split = refusal(&format!("PLAY = '{play}'\ndef moves(n):\n    return [[k, n - k] for k in range(n)]\n"));
        assert!(split.contains("splits n=1 into n=0 + n=1, which holds the position itself"), "{split}");
    }
}

#[test]
fn dear_play_that_climbs_is_named_early() {
    for cycle in ["", "n, "] {
        let rules = format!(
            "def moves(n):\n    return [{cycle}n + 1] if n > 3 and sum(k & n for k in range(5000)) >= 0 else []\n"
        );
        let error = rules::solver(&rules, Method::Auto).solve(5).err().unwrap();
        let count = error.message().split(' ').find_map(|word| word.replace(',', "").parse::<u32>().ok());
        assert!(error.message().starts_with("play never ends") && count.is_some_and(|count| count < 5000), "{error}");
        let growing = rules::solver(&rules, Method::Auto);
        assert_eq!(growing.grow(Budget { work: 20_000_000, ..AMPLE }).unwrap().0, 3);
        assert!(growing.stopped_by().unwrap().message().starts_with("play seems to go on for ever"));
    }
}
