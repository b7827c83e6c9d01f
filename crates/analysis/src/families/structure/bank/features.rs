//! Features from lists, and from other features.

use mexlab_model::law::{Binary, Expr, Fold, Type};

use super::super::column::{a, b};
use super::super::grammar::{Anchor, Formula, PICKS, REDUCTIONS, at, combinations, len, reversed};
use super::lists::wanted_item;
use super::{Bank, List, hash};
use crate::simplify::negate;
use crate::work::Work;

/// The dearest feature of a position's own list that items are compared with. The `side` always is.
const MOST_FOR_AN_ANCHOR: u32 = 2;

impl Bank {
    pub(super) fn reduce_older_lists(&mut self, work: &mut Work) {
        let tests = self.tests.clone();
        for list in self.lists.clone() {
            if list.pairs.is_none() {
                self.reduce(&list, work);
            }
            let left = self.level - list.cost;
            for test in tests.iter().filter(|test| test.cost < left && left <= test.cost + 3 && list.takes(test)) {
                self.count(&list, test, left - test.cost, work);
            }
            if !self.may_go_on(200, work) {
                return;
            }
        }
    }

    /// Adds the folds and the single items of a list that cost exactly the level.
    pub(super) fn reduce(&mut self, list: &List, work: &mut Work) {
        let cost = self.level - list.cost;
        let size = list.values.items.len() + 4 * list.values.ends.len();
        let suitable = if list.symbols { 1 } else { REDUCTIONS.len() };
        for reduction in REDUCTIONS[..suitable].iter().filter(|reduction| reduction.cost == cost) {
            work.spend(if cost == 1 { size } else { 3 * size });
            let about = (reduction.group, Type::Int, Some(hash((list.kin, reduction.words))));
            let write = |_: &Bank| ((reduction.expr)(list.expr()), list.describe(reduction.words));
            let added = self.add_feature(about, list.values.rows().map(reduction.apply).collect(), write);
            if let Some(index) = added
                && list.cost == 0
                && (cost <= MOST_FOR_AN_ANCHOR && reduction.group != "total" || reduction.group == "side")
            {
                self.add_anchor(index, self.features[index].role());
            }
        }
        for pick in PICKS.iter().filter(|pick| pick.cost == cost) {
            work.spend(6 * list.values.ends.len());
            let always = list.values.rows().all(|row| row.len() >= pick.needs);
            if list.symbols && !always {
                continue;
            }
            let item = |row: &[i32]| if row.len() >= pick.needs { row[(pick.index)(row.len())] } else { 0 };
            let kind = if list.symbols { Type::Char } else { Type::Int };
            let write = |_: &Bank| {
                let (item, words) = (at(list.expr(), (pick.expr)(len(list.expr()))), list.describe(pick.words));
                let exists = len(list.expr()).binary(Binary::Ge, pick.needs as i64);
                if always { (item, words) } else { (exists.choose(item, 0), format!("{words}; 0 if there is none")) }
            };
            let about = (pick.group, kind, Some(hash((list.kin, pick.group))));
            let added = self.add_feature(about, list.values.rows().map(item).collect(), write);
            if let Some(index) = added.filter(|_| list.cost == 0 && cost <= MOST_FOR_AN_ANCHOR) {
                self.add_anchor(index, self.features[index].role());
            }
        }
        if list.cost <= 2 && !list.symbols && cost >= 3 {
            self.pick_at_anchors(list, cost - 2);
        }
    }

    /// The item whose index is another feature.
    fn pick_at_anchors(&mut self, list: &List, anchor_cost: u32) {
        let mut anchors: Vec<usize> = self.tests.iter().filter_map(|test| test.anchor).collect();
        anchors.dedup();
        anchors.retain(|&anchor| self.features[anchor].cost == anchor_cost && self.features[anchor].kind == Type::Int);
        for (anchor, (sign, offset)) in anchors.into_iter().flat_map(|k| [(k, (1, 0)), (k, (1, -1)), (k, (-1, 0))]) {
            let pick = |(row, &k): (&[i32], &i32)| {
                let index = if sign < 0 { row.len() as i32 - k } else { k + offset };
                row.get(usize::try_from(index).ok()?).copied()
            };
            let k = &self.features[anchor];
            let Some(values) = list.values.rows().zip(&k.values).map(pick).collect() else { continue };
            let index = match (sign, offset) {
                (1, 0) => k.expr(),
                (1, _) => k.expr() - 1,
                _ => -k.expr(),
            };
            self.add_feature(("item", Type::Int, None), values, |_| (at(list.expr(), index), String::new()));
        }
    }

    /// How many items pass a test (for an `extra` cost of 1), how many do so at the start (2) or the end (3).
    fn count(&mut self, list: &List, test: &Formula, extra: u32, work: &mut Work) {
        work.spend(2 * list.values.items.len() + 4 * list.values.ends.len());
        let Some(passes) = self.run(test, list) else { return };
        let rows = || list.values.cut(&passes);
        let kin = |what: &str| Some(hash((list.kin, test.group, what)));
        let words = |words: &str| list.describe(&words.replace("#T", &test.words));
        let is_plain = list.pairs.is_none();
        if extra == 1 {
            let write = |bank: &Bank| {
                let test = bank.written(test);
                let count = match wanted_item(&test).filter(|_| is_plain) {
                    Some(item) => list.expr().binary(Binary::Count, item.clone()),
                    None => list.each(test, None).fold(Fold::Sum),
                };
                (count, words("how many items of #L #T"))
            };
            self.add_feature(("", Type::Int, kin("count")), rows().map(|row| row.iter().sum()).collect(), write);
            return;
        }
        let from_start = extra == 2;
        let run = |row: &[i32]| {
            let stop =
                if from_start { row.iter().position(|&p| p == 0) } else { row.iter().rev().position(|&p| p == 0) };
            stop.unwrap_or(row.len()) as i32
        };
        let write = |bank: &Bank| {
            let stops = negate(bank.written(test));
            let (items, stop) = match wanted_item(&stops).filter(|_| is_plain) {
                Some(item) => (list.expr(), item.clone()),
                None => (list.each(stops, None), Expr::Bool(true)),
            };
            let (items, end) = if from_start { (items, "start") } else { (reversed(items), "end") };
            (items.binary(Binary::Find, stop), words(&format!("how many items of #L in a row from the {end} #T")))
        };
        self.add_feature(
            (if from_start { "head" } else { "tail" }, Type::Int, kin("run")),
            rows().map(run).collect(),
            write,
        );

        if let Some(item) = wanted_item(&test.expr).filter(|_| from_start && is_plain && test.anchor.is_none()) {
            let values = rows().map(|row| if row.len() % 2 == 1 { row[row.len() / 2] } else { 0 }).collect();
            let write = |_: &Bank| {
                let is_odd = (len(list.expr()) % 2).binary(Binary::Eq, 1);
                let matches = at(list.expr(), len(list.expr()) / 2).binary(Binary::Eq, item.clone());
                let words = format!("the length of #L is odd and the middle is {item}");
                (is_odd.binary(Binary::And, matches), list.describe(&words))
            };
            self.add_feature(("m", Type::Bool, None), values, write);
        }
    }

    pub(super) fn combine_features(&mut self, work: &mut Work) {
        let mut due = Vec::new();
        let combinations = combinations();
        for (cost, formula, ordered) in &combinations {
            let Some(operands) = self.level.checked_sub(*cost) else { continue };
            if formula.any(&mut |e| *e == b()) {
                for (first, second) in self.pairs_costing(operands) {
                    due.push((formula, second, first));
                    due.extend(ordered.then_some((formula, first, second)));
                }
            } else {
                due.extend(self.costing(operands).map(|only| (formula, only, only)));
            }
        }
        // What is left of a list's feature beside the anchor that it was measured against.
        let difference = &combinations[0].1;
        for index in self.costing(self.level - 1) {
            let expr = &self.definitions[self.features[index].definition].expr;
            let sides = self.costing(3).filter(|&k| self.definitions[self.features[k].definition].wish == "side");
            due.extend(
                sides.filter(|&k| expr.any(&mut |e| *e == self.features[k].expr())).map(|k| (difference, index, k)),
            );
        }
        for (formula, first, second) in due {
            let are_numbers = [first, second].iter().all(|&index| self.features[index].kind != Type::Char);
            if let Some(values) = are_numbers.then(|| self.apply(formula, first, second)).flatten() {
                let write = |bank: &Bank| (bank.instance(formula, first, second), String::new());
                let added = self.add_feature(("d", Type::Int, None), values, write);
                // Two amounts that the players take in turn make one round.
                let are_parameters = [first, second].iter().all(|index| self.parameters.contains(index));
                if let Some(round) = added.filter(|_| are_parameters && *formula == a() + b()) {
                    self.add_anchor(round, Anchor::Round);
                }
            }
            if !self.may_go_on(2000, work) {
                return;
            }
        }
    }
}
