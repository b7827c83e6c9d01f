//! Random games, with claims read off a small table and then mutated, against a much larger table.

use fastrand::Rng;
use mexlab_model::{Budget, Evidence, Table};
use mexlab_prove::Verdict;

use crate::{BUDGET, Subject};

const LARGE: usize = 900;

/// Some rules change at a heap that the small table does not reach.
fn rules(rng: &mut Rng) -> String {
    let play = rng.usize(..5);
    let mut text =
        ["", "", "PLAY = 'misere'\n", "PLAY = 'scoring'\n", "def ending(n): return n % 3 - 1\n"][play].to_owned();
    text += "def moves(n):\n";
    for at in 0..rng.usize(1..4) {
        let (k, far) = (rng.u32(1..5), rng.u32(150..400));
        let mut guards =
            vec![format!("n >= {k}"), format!("n >= {k}"), "n > 0".into(), format!("n >= {k} and n % 3 != 1")];
        let mut moves = vec![format!("n - {k}"); 3];
        if at > 0 {
            guards.extend([format!("n > {far}"), format!("n == {far}"), format!("{k} <= n < {far}"), "n & 4".into()]);
            moves.extend(["n // 2", "n & (n - 1)", "n - n % 4 - 1"].map(String::from));
            moves.extend((play != 3).then(|| "n ^ 1".into()));
            moves.extend((play == 0 && rng.bool()).then(|| "[]".into()));
        }
        let gain = if play == 3 { format!("{}, ", rng.i32(-2..4)) } else { String::new() };
        text += &format!(" if {}: yield {gain}{}\n", rng.choice(guards).unwrap(), rng.choice(moves).unwrap());
    }
    text + ["", "def positions(size): return range(3, size + 1)", "def positions(size): return range(0, size + 1, 2)"]
        [rng.usize(..3)]
}

/// A claim that the column is periodic, and the first row of the table that breaks it.
fn claim(rng: &mut Rng, table: &Table) -> (String, Option<i64>) {
    let column = rng.choice(table.results().collect::<Vec<_>>()).unwrap();
    let rows: Vec<(i64, i64)> = (0..table.len())
        .map(|row| (table.columns[0].data.get_i64(row).unwrap(), column.data.get_i64(row).unwrap()))
        .collect();
    let seen = || rows.iter().filter(|(n, _)| (40..130).contains(n));
    let cycle = |period: i64| {
        (0..period).map(|r| seen().find(|(n, _)| n % period == r).map_or(0, |row| row.1)).collect::<Vec<_>>()
    };
    let period =
        (1..25).find(|&period| seen().all(|&(n, value)| cycle(period)[(n % period) as usize] == value)).unwrap_or(2);
    let (mut values, from, to) =
        (cycle(period), rng.choice([0, 40, 40]).unwrap(), rng.choice([140, 600, i64::MAX, i64::MAX]).unwrap());
    let odd_one = if rng.usize(..4) == 0 { rng.i64(100..600) } else { -9 };
    if rng.usize(..6) == 0 {
        values[rng.usize(..period as usize)] ^= 1;
    }
    let end = if to == i64::MAX { String::new() } else { format!("n > {to} or ") };
    let text = format!("n < {from} or {end}{} == {values:?}[n % {period}] ^ (n == {odd_one})", column.name);
    let breaks = |&&(n, value): &&(i64, i64)| {
        (from..=to).contains(&n) && value != values[(n % period) as usize] ^ i64::from(n == odd_one)
    };
    (text, rows.iter().find(breaks).map(|row| row.0))
}

#[test]
fn no_verdict_disagrees_with_a_table() {
    let (mut rng, mut tally) = (Rng::with_seed(11), [0; 3]);
    for _ in 0..120 {
        let rules = rules(&mut rng);
        let subject = Subject::new(&rules);
        let table = subject.solver.at_size(LARGE as u64).table(BUDGET).unwrap();
        for _ in 0..3 {
            let (claim, first_failure) = claim(&mut rng, &table);
            match subject.decide(&claim, &[], Budget { work: 100_000_000, ..BUDGET }) {
                Verdict::Proved(_) => {
                    assert_eq!(first_failure, None, "{rules}\n{claim}");
                    tally[0] += 1;
                }
                Verdict::Refuted { position, results, .. } => {
                    let row = (0..table.len()).find(|&row| table.position(row) == position);
                    let row = row.unwrap_or_else(|| panic!("{position:?} is no row\n{rules}\n{claim}"));
                    assert!(
                        first_failure.is_some_and(|first| position[0] >= first.into()),
                        "{position:?}\n{rules}\n{claim}"
                    );
                    for (name, value) in results {
                        assert!(
                            table.find(&name).is_none_or(|column| column.data.get(row) == value),
                            "{name}\n{rules}\n{claim}"
                        );
                    }
                    tally[1] += 1;
                }
                Verdict::Undecided { .. } => tally[2] += 1,
            }
        }
    }
    assert!(tally[0] > 80 && tally[1] > 80, "proved, refuted and undecided: {tally:?}");
}
