//! The general method against the definitions, on random graphs.

use std::sync::Arc;

use fastrand::Rng;
use mexlab_model::{ColumnData, ErrorKind, Evidence, Play, Table};

use crate::reference;
use crate::toy::{AMPLE, Move, Toy, on_threads};

/// Up to four random moves from each of `0..count`. Rows come shuffled, with repeats, and leave some out.
fn random_game(rng: &mut Rng, play: Play, count: i64, mut random_move: impl FnMut(&mut Rng, i64) -> Move) -> Toy {
    let moves_from = |n| (0..if n == 0 { 0 } else { rng.usize(..5) }).map(|_| random_move(rng, n)).collect();
    let moves: Vec<Vec<Move>> = (0..count).map(moves_from).collect();
    let rows: Vec<i64> = (0..count).map(|_| rng.i64(count / 3..count)).collect();
    let toy = Toy::new(play, move |n| moves[n as usize].clone());
    Toy { as_text: rng.bool(), ..toy.with_rows(move |size| rows[..rows.len().min(size as usize)].to_vec()) }
}

fn below(rng: &mut Rng, n: i64) -> i64 {
    if rng.bool() { rng.i64(0..n) } else { rng.i64((n - 3).max(0)..n) }
}

fn rows(table: &Table) -> impl Iterator<Item = (usize, i64)> {
    (0..table.len()).map(|row| (row, table.position(row)[0].to_string().trim_matches('\'').parse().unwrap()))
}

fn cell(table: &Table, column: &str, row: usize) -> i64 {
    table.find(column).map_or(0, |column| column.data.get_i64(row).unwrap())
}

/// The same table must come from one thread, from four, and from growing.
fn solve(toy: &Toy, size: i64) -> Table {
    let solved = on_threads(1, || toy.solver().solve(size as u64)).unwrap();
    let table = solved.table(0..solved.len());
    assert_eq!(on_threads(4, || toy.solver().solve(size as u64)).unwrap().table(0..usize::MAX), table);
    assert_eq!(on_threads(3, || toy.solver().table(AMPLE)).unwrap().columns, table.columns);
    let totals = table.results().map(|column| (0..table.len()).map(|row| i128::from(cell(&table, &column.name, row))));
    assert_eq!(solved.sums().unwrap(), totals.map(Iterator::sum).collect::<Vec<i128>>());
    table
}

#[test]
fn nimbers_of_split_games_follow_the_definition() {
    for mut rng in (0..12).map(Rng::with_seed) {
        let toy =
            random_game(&mut rng, Play::Normal, 4000, |rng, n| (0, (0..rng.u8(..3)).map(|_| below(rng, n)).collect()));
        let (table, expected) = (solve(&toy, 4000), reference::values(&toy, 4000));
        assert_eq!(table.names(), ["n", "sg", "win"]);
        let mut order = (toy.rows)(4000);
        let mut listed = std::collections::HashSet::new();
        order.retain(|&n| listed.insert(n));
        assert_eq!(rows(&table).map(|(_, n)| n).collect::<Vec<_>>(), order);
        rows(&table).for_each(|(row, n)| assert_eq!(cell(&table, "sg", row), expected[n as usize]));
        let sum = toy.solver().outcome(&[toy.position(3999), toy.position(1234)], AMPLE).unwrap();
        assert_eq!(sum.sg, Some(expected[3999] ^ expected[1234]));
    }
}

#[test]
fn scores_follow_the_definition_however_large() {
    for mut rng in (0..12).map(Rng::with_seed) {
        let most = 1 << rng.u32(1..48);
        let mut toy = random_game(&mut rng, Play::Scoring, 4000, |rng, n| (rng.i64(-most..most), vec![below(rng, n)]));
        (toy.info.has_ending, toy.ending) = (true, Arc::new(move |n| n % 5 * most - 7));
        let (table, expected) = (solve(&toy, 4000), reference::values(&toy, 4000));
        assert_eq!(table.names(), ["n", "score", "win", "draw"]);
        rows(&table).for_each(|(row, n)| assert_eq!(cell(&table, "score", row), expected[n as usize]));
    }
}

fn check_outcomes(toy: &Toy, count: i64) -> Table {
    let table = solve(toy, count);
    let expected = reference::outcomes(toy, (0..count).map(|n| vec![n]));
    let asked = toy.solver();
    for (row, n) in rows(&table) {
        let expected = expected.get(&vec![n]);
        let (win, draw) = (expected.is_some_and(|outcome| outcome.0), expected.is_none());
        assert_eq!((cell(&table, "win", row), cell(&table, "draw", row)), (win.into(), draw.into()), "n={n}");
        let outcome = asked.outcome(&[toy.position(n)], AMPLE).unwrap();
        assert_eq!((outcome.win, outcome.draw), (win, draw));
        assert!(outcome.distance.is_none_or(|distance| distance == expected.unwrap().1));
    }
    table
}

#[test]
fn misere_play_searches_whole_sums() {
    for mut rng in (0..20).map(Rng::with_seed) {
        let split = |rng: &mut Rng, n: i64| {
            let (first, rest) = (rng.i64(0..n), below(rng, n));
            (0, [vec![], vec![rest], vec![first, n - 1 - first]][rng.usize(..3)].clone())
        };
        let toy = random_game(&mut rng, Play::Misere, 24, split);
        assert_eq!(check_outcomes(&toy, 24).names(), ["n", "win"]);
        let expected = reference::outcomes(&toy, [vec![9, 14]])[&vec![9, 14]].0;
        assert_eq!(toy.solver().outcome(&[toy.position(14), toy.position(9)], AMPLE).unwrap().win, expected);
    }
}

#[test]
fn cycles_and_endings_give_draws() {
    for (seed, mut rng) in (0..18).map(|seed| (seed, Rng::with_seed(seed))) {
        let (play, count) = ([Play::Normal, Play::Misere][seed as usize % 2], [60, 1500][seed as usize / 15]);
        let anywhere =
            |rng: &mut Rng, n: i64| (0, vec![if rng.u8(..4) == 0 { rng.i64(n..count) } else { below(rng, n) }]);
        let mut toy = random_game(&mut rng, play, count, anywhere);
        (toy.info.has_ending, toy.ending) = (seed % 3 == 0, Arc::new(|n| n % 5 - 2));
        check_outcomes(&toy, count);
    }
}

#[test]
fn a_cycle_that_sheds_dead_components_stays_finite() {
    let toy = Toy::new(Play::Normal, |n| match n {
        0 => vec![],
        3 => vec![(0, vec![4, 0]), (0, vec![1, 2, 2])],
        _ => vec![(0, vec![n - 1])],
    });
    let table = toy.solver().solve(4).unwrap().table(0..5);
    assert_eq!(table.column("draw").unwrap().data, ColumnData::Bool(vec![false, false, false, true, true]));
}

#[test]
fn a_scoring_game_may_neither_repeat_nor_split() {
    let repeating = Toy::new(Play::Scoring, |n| vec![(1, vec![if n == 7 { 8 } else { n - 1 }]); usize::from(n > 0)]);
    let error = repeating.solver().solve(9).err().unwrap();
    assert_eq!(error.kind(), ErrorKind::Input);
    assert!(error.message().starts_with("a scoring game repeats a position: play from n=7 can"), "{error}");
    let splitting = Toy::new(Play::Scoring, |n| vec![(1, vec![0, 0]); usize::from(n == 2)]);
    assert!(splitting.solver().solve(9).err().unwrap().message().contains("from n=2 yields a list"));
}

#[test]
fn threads_share_one_deep_row_and_each_others_questions() {
    let toy = Toy::plain(|n| [n / 2, n / 3, n - 1 - n / 50].into_iter().filter(|_| n > 0).collect());
    let toy = toy.with_rows(|size| vec![size]);
    let expected = reference::values(&toy, 200_001);
    let solver = toy.solver();
    on_threads(4, || {
        assert_eq!(solver.solve(200_000).unwrap().sums().unwrap()[0], expected[200_000].into());
        rayon::broadcast(|_| {
            for n in (190_000..200_000).step_by(97) {
                assert_eq!(solver.outcome(&[toy.position(n)], AMPLE).unwrap().sg, Some(expected[n as usize]));
            }
        });
    });
}
