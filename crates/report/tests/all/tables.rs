//! Tables to draw, made from laws and formulas.

use mexlab_model::law::Law;
use mexlab_model::{Column, Role, Table, Value};

pub fn table(inputs: &[&str], results: &[&str], rows: impl IntoIterator<Item = Vec<Value>>) -> Table {
    let rows: Vec<_> = rows.into_iter().collect();
    let names = inputs.iter().map(|name| (name, Role::Input)).chain(results.iter().map(|name| (name, Role::Result)));
    let cells = |index: usize| rows.iter().map(|row| row[index].clone()).collect::<Vec<_>>();
    let columns = names.enumerate().map(|(index, (name, role))| Column::new(*name, role, cells(index)));
    Table { columns: columns.collect(), ..Table::default() }
}

/// A game with these Sprague-Grundy values.
pub fn impartial(inputs: &[&str], rows: impl IntoIterator<Item = (Vec<Value>, i64)>) -> Table {
    let row = |(position, sg): (Vec<Value>, i64)| [position, vec![sg.into(), (sg != 0).into()]].concat();
    table(inputs, &["sg", "win"], rows.into_iter().map(row))
}

pub fn one_pile(law: &Law, piles: std::ops::Range<i64>) -> Table {
    let mut evaluator = law.evaluator();
    impartial(&["n"], piles.map(|n| (vec![n.into()], evaluator.eval(&[n.into()]).unwrap().to_i64().unwrap())))
}

pub fn two_piles(side: i64) -> Table {
    impartial(&["a", "b"], (0..side).flat_map(|a| (0..side).map(move |b| (vec![a.into(), b.into()], a ^ b))))
}

pub fn palindromes(law: &Law) -> Table {
    let mut evaluator = law.evaluator();
    let strings = (1..=10).flat_map(|length| (0..(1 << length) - 1).map(move |bits| format!("{bits:0length$b}")));
    let row = |s: String| {
        let position = vec![s.as_str().into(), false.into()];
        let score = evaluator.eval(&position).unwrap().to_i64().unwrap();
        [position, vec![score.into(), (score > 0).into(), (score == 0).into()]].concat()
    };
    table(&["s", "just_reversed"], &["score", "win", "draw"], strings.map(row))
}
