//! Laws of tuples and strings are found on small tables, and then hold on far positions.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use fastrand::Rng;
use mexlab_analysis::{Settings, discover};
use mexlab_model::law::Law;
use mexlab_model::{Column, Role, Table, Value};

/// Every word of at most `longest` letters below `letters`, shortest first.
fn words(letters: i64, longest: u32) -> Vec<Vec<i64>> {
    let word = |length: u32, code: i64| (0..length).map(|place| code / letters.pow(place) % letters).collect();
    (1..=longest).flat_map(|length| (0..letters.pow(length)).map(move |code| word(length, code))).collect()
}

/// Tuples that grow in length and in their items together.
fn tuples() -> Vec<Vec<i64>> {
    let mut tuples: Vec<_> = (1..=9).flat_map(|length| words(11 - i64::from(length), length)).collect();
    tuples.sort_by_key(|items| (items.len() as i64 + items.iter().max().unwrap(), items.clone()));
    tuples.dedup();
    tuples
}

fn tuple(items: &[i64]) -> Value {
    items.iter().copied().map(Value::from).collect()
}

fn string(bits: &[i64]) -> Value {
    bits.iter().map(i64::to_string).collect::<String>().as_str().into()
}

fn mine(rows: &[Vec<i64>], cell: fn(&[i64]) -> Value, truth: impl FnMut(&Vec<i64>) -> Value) -> Option<Law> {
    let columns = vec![
        Column::new("s", Role::Input, Vec::from_iter(rows.iter().map(|row| cell(row)))),
        Column::new("value", Role::Result, Vec::from_iter(rows.iter().map(truth))),
    ];
    let table = Arc::new(Table { columns, ..Table::default() });
    let settings = Settings { deadline: Instant::now() + Duration::from_secs(600), ..Settings::default() };
    discover(&table, &settings).unwrap().findings.remove(0).law.map(|found| found.law.clone())
}

fn assert_found<T: Into<Value>>(rows: &[Vec<i64>], cell: fn(&[i64]) -> Value, tops: &[i64], truth: fn(&[i64]) -> T) {
    let law = mine(rows, cell, |row| truth(row).into()).expect("a law");
    let (mut evaluator, mut random) = (law.evaluator(), Rng::with_seed(1));
    for &top in tops.iter().cycle().take(200) {
        let run = |random: &mut Rng| vec![random.i64(0..top); random.usize(1..4).pow(random.u32(0..4))];
        let far: Vec<i64> = (0..random.usize(1..30)).flat_map(|_| run(&mut random)).collect();
        assert_eq!(evaluator.eval(&[cell(&far)]), Some(truth(&far).into()), "{} at {far:?}", law.text());
    }
}

fn assert_found_for_tuples<T: Into<Value>>(truth: fn(&[i64]) -> T) {
    assert_found(&tuples(), tuple, &[2, 4, 50, 1_000_000_000], truth);
}

fn assert_found_for_strings<T: Into<Value>>(truth: fn(&[i64]) -> T) {
    assert_found(&words(2, 15), string, &[2], truth);
}

fn xor(items: impl Iterator<Item = i64>) -> i64 {
    items.fold(0, |x, y| x ^ y)
}

#[test]
fn the_palindrome_game_has_three_features_and_four_cases() {
    fn score(s: &[i64], just_reversed: bool, known: &mut HashMap<(Vec<i64>, bool), i64>) -> i64 {
        if let Some(&score) = known.get(&(s.to_vec(), just_reversed)) {
            return score;
        }
        let paid = (0..s.len()).filter(|&i| s[i] == 0).map(|i| [&s[..i], &[1], &s[i + 1..]].concat());
        let mut best = paid.map(|next| -1 - score(&next, false, known)).max();
        let reversed: Vec<i64> = s.iter().rev().copied().collect();
        if !just_reversed && reversed != s {
            best = best.max(Some(-score(&reversed, true, known)));
        }
        *known.entry((s.to_vec(), just_reversed)).or_insert(best.unwrap_or(0))
    }
    let rows: Vec<_> = words(2, 14).into_iter().filter(|s| s.contains(&0)).collect();
    let mut known = HashMap::new();
    let law = mine(&rows, string, |s| score(s, false, &mut known).into()).expect("a law");
    let mut meanings: Vec<_> = law.main.features.iter().map(|feature| feature.meaning.as_str()).collect();
    meanings.sort_unstable();
    let expected = [
        "how many letters at the exact centre of s are \"0\"",
        "how many mirrored pairs of s are both \"0\"",
        "how many mirrored pairs of s differ",
    ];
    assert_eq!(meanings, expected, "{}", law.text());
    for (s, score) in [("0".repeat(40), -2), ("0".repeat(41), 1), ("1".repeat(20) + &"0".repeat(21), 19)] {
        assert_eq!(law.evaluator().eval(&[s.as_str().into()]), Some(score.into()), "{} at {s}", law.text());
    }
}

#[test]
fn staircase_nim_is_the_xor_of_every_other_step() {
    assert_found_for_tuples(|steps| xor(steps.iter().step_by(2).copied()));
}

#[test]
fn misere_nim_has_a_case_for_small_piles() {
    assert_found_for_tuples(|piles| (xor(piles.iter().copied()) != 0) == piles.iter().any(|&pile| pile > 1));
}

#[test]
fn items_are_compared_with_another_feature() {
    assert_found_for_tuples(|piles| piles.iter().filter(|&pile| Some(pile) == piles.iter().max()).count() % 2 == 1);
}

#[test]
fn a_scan_keeps_the_best_so_far() {
    assert_found_for_tuples(|items| items.iter().fold(0, |best, item| best.max(item - best)));
}

#[test]
fn mock_turtles_is_a_sum_of_its_heads() {
    assert_found_for_strings(|row| {
        xor((0i64..).zip(row).filter(|(_, coin)| **coin == 1).map(|(i, _)| 2 * i + 1 - i64::from(i.count_ones() % 2)))
    });
}

#[test]
fn a_row_of_kayles_is_a_sum_of_its_runs() {
    assert_found_for_strings(|row| {
        let runs = || row.split(|&pin| pin == 0).map(<[i64]>::len);
        let mut values = vec![0];
        for n in 1..=runs().max().unwrap_or(0) {
            let splits = (n.saturating_sub(2)..n).flat_map(|left| (0..=left).map(move |i| (i, left - i)));
            let options: Vec<i64> = splits.map(|(i, j)| values[i] ^ values[j]).collect();
            values.extend((0..).find(|value| !options.contains(value)));
        }
        xor(runs().map(|run| values[run]))
    });
}

#[test]
fn an_automaton_reads_a_binary_number() {
    assert_found_for_strings(|bits| bits.iter().fold(0, |residue, bit| (2 * residue + bit) % 5) == 0);
}

#[test]
fn a_tuple_of_fixed_length_is_two_integers() {
    let mut rows: Vec<_> = words(60, 2).into_iter().filter(|pair| pair.len() == 2).collect();
    rows.sort_by_key(|pair| pair[0].max(pair[1]));
    let law = mine(&rows, tuple, |pair| (7 * pair[0] - 3 * pair[1] + 11).into()).expect("a law");
    assert_eq!(law.evaluator().eval(&[tuple(&[1000, 10])]), Some(6981.into()));
}

#[test]
fn noise_has_no_law() {
    let mut random = Rng::with_seed(2);
    assert_eq!(mine(&words(2, 9), string, |_| random.bool().into()), None);
}

#[test]
fn each_item_contributes_by_its_place_and_the_length() {
    let stretches = |xs: &[i64]| (0..xs.len()).flat_map(|i| (i..xs.len()).flat_map(move |j| &xs[i..=j])).sum::<i64>();
    // The table has no item above 3, and the law must not take that for a rule.
    assert_found(&words(4, 8), tuple, &[4, 1_000], stretches);
    assert_found_for_tuples(|xs| xs.iter().flat_map(|a| xs.iter().map(move |b| (a - b).max(0))).sum::<i64>());
}

#[test]
fn a_walk_that_is_linear_in_the_items_holds_for_larger_ones() {
    let products_of_pairs = |xs: &[i64]| (0..xs.len()).map(|i| xs[i] * xs[..i].iter().sum::<i64>()).sum::<i64>();
    assert_found(&words(3, 9), tuple, &[3, 1_000], products_of_pairs);
}
