//! The driver and the families for several integers, through the public interface.

mod game;

use std::sync::Arc;

use game::{Game, mine, settings};
use mexlab_analysis::{Domain, Settings, discover};
use mexlab_model::{Column, ColumnData, Role, Table, Value};

const AB: &[&str] = &["a", "b"];
const NK: &[&str] = &["n", "k"];

/// The law in words, once it has been checked far beyond the table.
fn law_of(game: &Game) -> String {
    let finding = mine(game, 10.0);
    let found = finding.law.unwrap_or_else(|| panic!("no law: {:?}", finding.notes));
    game.check(&found.law);
    assert!(found.unseen_rows > found.fitted_rows);
    found.law.summary()
}

fn flag(holds: bool) -> Option<i64> {
    Some(holds.into())
}

fn wythoff(p: &[i64]) -> Option<i64> {
    let gap = i128::from(p[0].abs_diff(p[1]));
    flag(i128::from(p[0].min(p[1])) != (gap + (5 * gap * gap).isqrt()) / 2)
}

fn box_game(n: i64) -> i64 {
    n >> (n.trailing_ones() + 1)
}

fn noise(p: &[i64]) -> i64 {
    fastrand::Rng::with_seed((p[0] * 1_000_003 + p[1]) as u64).i64(0..2)
}

#[test]
fn a_modulus_that_depends_on_a_parameter() {
    assert_eq!(law_of(&Game::new(NK, "sg", |p| Some(p[0] % (p[1] + 1)))), "sg = n mod (k + 1)");
}

#[test]
fn idle_and_constant_parameters_stay_out() {
    let game = Game::new(&["a", "idle", "b", "turn"], "sg", |p| (p[3] == 1).then_some(p[0] ^ p[2]));
    assert_eq!(law_of(&Game { most_rows: 400_000, ..game }), "sg = a xor b");
}

#[test]
fn a_function_of_the_larger_part() {
    law_of(&Game::new(AB, "sg", |p| Some(box_game(p[0].max(p[1])))));
}

#[test]
fn the_box_game_reads_as_its_editorial() {
    assert_eq!(law_of(&Game::new(&["n"], "win", |p| Some(box_game(p[0])))), "lose iff n = 2^i - 1");
}

#[test]
fn a_pile_that_loses_a_fraction() {
    law_of(&Game::new(NK, "sg", |p| {
        let (mut n, k) = (p[0], p[1]);
        // The law may take a step for each stone.
        (n < 1 << 15).then_some(())?;
        while n % k != 0 && n > k {
            n -= (n % k + n / k) / (n / k + 1) * (n / k + 1);
        }
        Some(n / k)
    }));
}

#[test]
fn a_nim_product() {
    /// By halves, in the schoolbook way.
    fn times(a: i64, b: i64, half: u32) -> i64 {
        if half == 0 || a.min(b) < 2 {
            return a * b;
        }
        let times = |a, b| times(a, b, half / 2);
        let (a1, a0, b1, b0) = (a >> half, a % (1 << half), b >> half, b % (1 << half));
        let top = times(a1, b1);
        (top ^ times(a1, b0) ^ times(a0, b1)) << half ^ times(a0, b0) ^ times(top, 1 << (half - 1))
    }
    let game = Game::new(AB, "sg", |p| Some(times(p[0] & -p[0], p[1] & -p[1], 16)));
    assert!(law_of(&game).contains("nim_product"));
}

#[test]
fn linear_pieces_by_parity() {
    law_of(&Game::new(AB, "sg", |p| {
        let gap = Some(p[0] - p[1]).filter(|gap| *gap >= 0)?;
        Some(if gap % 2 == 0 { (2 * p[0] + p[1] - 1) / 2 } else { ((2 * p[0] - p[1] - 2) / 2).min(3 * (gap - 1) / 2) })
    }));
}

#[test]
fn sparse_losing_pairs() {
    assert!(law_of(&Game::new(AB, "win", wythoff)).contains("phi"));
}

#[test]
fn a_threshold_with_a_law_of_its_own() {
    law_of(&Game::new(NK, "win", |p| flag(p[1] > box_game(p[0]))));
}

#[test]
fn a_sum_of_two_games() {
    law_of(&Game::new(AB, "sg", |p| Some(box_game(p[0]) ^ [0, 1, 0, 1, 2, 3, 2][p[1] as usize % 7])));
}

#[test]
fn euclids_game() {
    fn sg(small: i64, large: i64) -> i64 {
        large / small - i64::from(large % small != 0 && sg(large % small, small) >= large / small)
    }
    law_of(&Game::new(AB, "sg", |p| Some(sg(p[0].min(p[1]), p[0].max(p[1])))));
}

#[test]
fn another_sequence_for_each_parity() {
    law_of(&Game::new(NK, "sg", |p| {
        Some(if p[1] % 2 == 0 { box_game(p[0]) } else { [0, 2, 1, 1, 3][p[0] as usize % 5] })
    }));
}

#[test]
fn noise_has_no_law_but_its_orderly_half_is_told() {
    let finding = mine(&Game::new(AB, "win", |p| Some(if p[0] % 2 == 0 { 1 } else { noise(p) })), 1.0);
    assert!(finding.law.is_none());
    assert!(finding.tried.len() > 3);
    assert!(finding.notes.iter().any(|note| note.contains("a is even")), "{:?}", finding.notes);
    assert!(finding.notes.iter().any(|note| note.starts_with("Losing positions")));
}

#[test]
fn a_probe_refutes_what_the_table_cannot() {
    let game = Game::new(AB, "win", |p| Some(if p[0] < 2_000 { (p[0] + p[1]) % 2 } else { noise(p) }));
    let finding = mine(&game, 1.0);
    assert!(finding.law.is_none());
    assert!(finding.notes.iter().any(|note| note.starts_with("Refuted")), "{:?}", finding.notes);
}

#[test]
fn one_wrong_row_is_enough() {
    let game = Game::new(AB, "win", |p| flag((p[0] + p[1]) % 2 == 1 || p == [150, 152]));
    let finding = mine(&Game { most_rows: 25_000, ..game }, 1.0);
    assert!(finding.law.is_none());
    assert!(finding.notes.iter().any(|note| note.contains("a=150, b=152")), "{:?}", finding.notes);
}

#[test]
fn steps_that_grow_ever_rarer_are_not_taken_to_end() {
    let game = Game::new(&["n"], "sg", |p| Some([3, 15, 255].iter().filter(|step| p[0] > **step).count() as i64));
    assert!(mine(&Game { most_rows: 20_000, can_probe: false, ..game }, 1.0).law.is_none());
}

#[test]
fn the_same_law_on_any_number_of_threads() {
    let on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| law_of(&Game::new(AB, "win", |p| flag(p[0] == p[1] || p[0] % 3 == 1))))
    };
    assert_eq!(on(1), on(3));
}

fn fixed(rows: usize) -> Table {
    Table { sizes: Vec::new(), ..Game::new(AB, "sg", |p| Some((p[0] - p[1]).abs())).rows(rows) }
}

#[test]
fn win_follows_from_sg_in_a_fixed_table() {
    let mut table = fixed(400);
    let wins = (0..400).map(|row| table.columns[2].data.get(row).is_true()).collect();
    table.columns.push(Column::new("win", Role::Result, ColumnData::Bool(wins)));
    let findings = discover(&Arc::new(table), &settings(10.0)).unwrap().findings;
    let laws: Vec<_> = findings.iter().map(|finding| finding.law.as_ref().unwrap().law.summary()).collect();
    assert_eq!(laws, ["sg = |a - b|", "lose iff a = b"]);
}

#[test]
fn a_hint_becomes_a_last_parameter() {
    let mut table = Game::new(AB, "sg", |p| Some(p[0] + 2 * noise(p))).rows(2_500);
    let hints = (0..2_500).map(|row| noise(&[0, 1].map(|i| table.columns[i].data.get_i64(row).unwrap()))).collect();
    table.columns.push(Column::new("h", Role::Derived, ColumnData::Int(hints)));
    let law = mine(&Arc::new(table), 10.0).law.unwrap().law.clone();
    assert_eq!(law.main.parameters.iter().map(|(name, _)| &**name).collect::<Vec<_>>(), ["a", "b", "h"]);
    assert_eq!(law.evaluator().eval(&[900, 7, 1].map(Value::from)), Some(902.into()));
}

#[test]
fn tiny_tables_and_bad_targets() {
    for rows in [1, 4] {
        let finding = mine(&Arc::new(fixed(rows)), 1.0);
        assert!(finding.law.is_none() && finding.notes[0].contains("too short"));
    }
    let error = |target: &str| {
        let settings = Settings { target: Some(target.into()), ..settings(10.0) };
        discover(&Arc::new(fixed(100)), &settings).unwrap_err().to_string()
    };
    assert_eq!(error("a"), "a is a part of the position; the target can be sg");
    assert_eq!(error("gs"), "there is no column gs; the table has a, b, sg");
}

#[test]
fn extreme_cells_are_no_trouble() {
    let ends = [i64::MIN, i64::MIN + 1, -1, 0, 1, 2, 3, i64::MAX - 1, i64::MAX];
    let mut random = fastrand::Rng::with_seed(1);
    for target in [
        ColumnData::Int((0..81).map(|_| ends[random.usize(..9)]).collect()),
        ColumnData::Bool((0..81).map(|_| random.bool()).collect()),
    ] {
        let input = |name, unit: usize| {
            Column::new(name, Role::Input, ColumnData::Int((0..81).map(|i| ends[i / unit % 9]).collect()))
        };
        let columns = vec![input("a", 9), input("b", 1), Column::new("y", Role::Result, target)];
        assert!(mine(&Arc::new(Table { columns, ..Table::default() }), 0.5).law.is_none());
    }
}

#[test]
fn a_domain_keeps_what_the_rows_share() {
    let domain = Domain::of(
        &Game::new(&["n", "k", "turn"], "sg", |p| (p[1] <= p[0] && p[1] % 2 == 0 && p[2] == 1).then_some(0))
            .rows(8_000),
    );
    let admits = |position: [i64; 3]| domain.admits(&position.map(Value::from));
    assert!(admits([1_000, 998, 1]));
    assert!(![[10, 12, 1], [10, 3, 1], [10, 0, 1], [10, 2, 0]].into_iter().any(admits));

    let tuple = |items: &[i64]| items.iter().map(|&item| Value::from(item)).collect::<Value>();
    let rows: Vec<Value> = (1..30).flat_map(|b| [tuple(&[b]), tuple(&[1, b])]).collect();
    let domain = Domain::of(&Table { columns: vec![Column::new("piles", Role::Input, rows)], ..Table::default() });
    assert!(domain.admits(&[tuple(&[5, 5, 900])]));
    assert!(!domain.admits(&[tuple(&[5, 4])]) && !domain.admits(&[tuple(&[0, 4])]) && !domain.admits(&[7.into()]));
}
