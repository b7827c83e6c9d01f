//! The position's own lists and numbers, from which all else is derived.

use std::collections::BTreeSet;
use std::rc::Rc;

use mexlab_model::Value;
use mexlab_model::law::{Binary, Expr, Source, Type, Unary};

use super::super::column::{A, B, Ragged, a, b};
use super::super::grammar::{Anchor, REDUCTIONS, at, len, over};
use super::super::sample::Sample;
use super::{Bank, List, Pairs, hash};
use crate::problem::Problem;

/// A larger alphabet has no letter of special meaning, or is one of digits.
const MOST_SYMBOLS: usize = 12;

pub fn alphabet(problem: &Problem, sample: &Sample) -> Vec<char> {
    fn collect(value: &Value, symbols: &mut BTreeSet<char>) {
        symbols.extend(value.as_str().into_iter().flat_map(str::chars));
        value.as_tuple().into_iter().flatten().for_each(|item| collect(item, symbols));
    }
    let mut symbols = BTreeSet::new();
    for variable in problem.variables() {
        sample.rows.iter().for_each(|&row| collect(&variable.get(row), &mut symbols));
    }
    symbols.into_iter().take(MOST_SYMBOLS).collect()
}

/// A number, or the code point of a string's first character.
fn number(value: &Value) -> i32 {
    value.as_str().and_then(|text| text.chars().next()).map_or(value.to_i64().unwrap_or(0) as i32, |c| c as i32)
}

/// The items of a tuple, or the code points of a string.
fn numbers(value: &Value) -> Vec<i32> {
    match value {
        Value::Str(text) => text.chars().map(|c| c as i32).collect(),
        other => other.as_tuple().into_iter().flatten().map(number).collect(),
    }
}

impl Bank {
    pub(super) fn add_inputs(&mut self, problem: &Problem, sample: &Sample, alphabet: &[char]) {
        for variable in problem.variables() {
            let cells: Vec<Value> = sample.rows.iter().map(|&row| variable.get(row)).collect();
            let written = (variable.expr(), variable.name.to_string());
            match &variable.kind {
                Type::Seq(item) if matches!(**item, Type::Seq(_)) => self.add_nested(&cells, item, written, alphabet),
                Type::Seq(item) => {
                    let values = Ragged::build(&cells, |cell, out| out.extend(numbers(cell)));
                    if **item == Type::Char && alphabet.len() > 2 && alphabet.iter().all(char::is_ascii_digit) {
                        let digits = Ragged { items: values.items.iter().map(|c| c - 48).collect(), ..values.clone() };
                        let expr = over(variable.expr(), a().unary(Unary::Ord) - 48);
                        self.add_root("digits", false, digits, (expr, format!("the digits of {}", variable.name)));
                    }
                    self.add_root("list", **item == Type::Char, values, written);
                }
                kind => {
                    let about = ("k", kind.clone(), Some(hash(kind)));
                    let index = self.add_feature(about, cells.iter().map(number).collect(), |_| written);
                    index
                        .into_iter()
                        .filter(|_| *kind == Type::Int)
                        .for_each(|index| self.add_anchor(index, Anchor::Parameter));
                }
            }
        }
        let roots: Vec<_> = self.lists.iter().filter(|list| list.pairs.is_none()).take(4).cloned().collect();
        for (i, left) in roots.iter().enumerate() {
            roots[i + 1..]
                .iter()
                .filter(|right| right.symbols == left.symbols)
                .for_each(|right| self.join(left, right));
        }
    }

    fn add_root(&mut self, wish: &'static str, symbols: bool, values: Ragged, written: (Expr, String)) {
        if self.seen.insert(hash((&values, symbols))) {
            let definition = self.define(wish, true, written);
            self.lists.push(Rc::new(List { definition, cost: 0, kin: 0, stages: 0, symbols, values, pairs: None }));
        }
    }

    fn add_root_pairs(&mut self, symbols: bool, values: Ragged, pairs: Pairs) {
        self.lists.push(Rc::new(List {
            definition: 0,
            cost: 0,
            kin: 1,
            stages: 0,
            symbols,
            values,
            pairs: Some(pairs),
        }));
    }

    /// Two lists, one after the other and side by side.
    fn join(&mut self, left: &List, right: &List) {
        let rows = || left.values.rows().zip(right.values.rows());
        let both = Ragged::build(rows(), |(left, right), out| out.extend(left.iter().chain(right)));
        let words = format!("{} and {}", left.expr(), right.expr());
        let expr = left.expr().binary(Binary::Concat, right.expr());
        self.add_root("both", left.symbols, both, (expr, format!("{words} together")));
        let firsts = Ragged::build(rows(), |(left, right), out| out.extend(left.iter().take(right.len())));
        let second = rows().flat_map(|(left, right)| right.iter().take(left.len()).copied()).collect();
        let source = Source::Zip(A.into(), B.into(), left.expr(), right.expr());
        let pairs = Pairs { second, source, members: [a(), b()], words: format!("pairs side by side in {words}") };
        self.add_root_pairs(left.symbols, firsts, pairs);
    }

    /// A tuple of tuples or strings gives its columns if they are equally long, and else a summary of each.
    fn add_nested(&mut self, cells: &[Value], item: &Type, (expr, name): (Expr, String), alphabet: &[char]) {
        let parts: Vec<Vec<Vec<i32>>> =
            cells.iter().map(|cell| cell.as_tuple().into_iter().flatten().map(numbers).collect()).collect();
        let each = |f: &dyn Fn(&[i32]) -> i32| Ragged::build(&parts, |row, out| out.extend(row.iter().map(|p| f(p))));
        let widths: BTreeSet<usize> = parts.iter().flatten().map(Vec::len).collect();
        let symbols = item.item() == Type::Char;
        if matches!(item.item(), Type::Seq(_)) {
            return;
        }
        if let [width @ 1..=4] = Vec::from_iter(widths)[..] {
            for place in 0..width {
                let written =
                    (over(expr.clone(), at(a(), place as i64)), format!("the items at index {place} in {name}"));
                self.add_root("column", symbols, each(&|part| part[place]), written);
            }
            if width == 2 {
                let (source, members) = (Source::Items(A.into(), expr), [at(a(), 0), at(a(), 1)]);
                let pairs =
                    Pairs { second: each(&|part| part[1]).items, source, members, words: format!("pairs in {name}") };
                self.add_root_pairs(symbols, each(&|part| part[0]), pairs);
            }
            return;
        }
        let lengths = (over(expr.clone(), len(a())), format!("the lengths of the items of {name}"));
        self.add_root("lengths", false, each(&|part| part.len() as i32), lengths);
        for reduction in REDUCTIONS.iter().skip(1).filter(|reduction| reduction.cost == 1 && !symbols) {
            let words = reduction.words.replace("#L", &format!("each item of {name}"));
            self.add_root("parts", false, each(&reduction.apply), (over(expr.clone(), (reduction.expr)(a())), words));
        }
        for &symbol in alphabet.iter().take(3).filter(|_| symbols) {
            let counts = each(&|part| part.iter().filter(|&&c| c == symbol as i32).count() as i32);
            let expr = over(expr.clone(), a().binary(Binary::Count, Expr::Char(symbol)));
            self.add_root(
                "counts",
                false,
                counts,
                (expr, format!("the counts of \"{symbol}\" in the items of {name}")),
            );
        }
    }
}
