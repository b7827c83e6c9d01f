//! New lists from old: views, pairs, maps and filters.

use std::rc::Rc;

use mexlab_model::law::{Binary, Expr, Source, Unary};

use super::super::column::{A, Ragged, a, b};
use super::super::grammar::{CUTS, Formula, I, PAIRINGS, Stage, Symbols, VIEWS, at, from_each_before, len, over};
use super::{Bank, List, Pairs, hash};
use crate::work::Work;

/// What a second step of the same stage costs on top.
const REPEAT: u32 = 2;
/// The dearest list whose items are compared with another feature. The plainest comparisons go one further.
const MOST_FOR_ANCHORS: u32 = 3;

/// How a list comes from its parent.
#[derive(Clone, Copy)]
struct Step {
    stage: Stage,
    /// Its name, and what its relatives share.
    wish: &'static str,
    kin: u64,
    symbols: bool,
}

impl List {
    fn cost_after(&self, stage: Stage, cost: u32) -> u32 {
        self.cost + cost + if self.stages & stage as u8 == 0 { 0 } else { REPEAT }
    }

    pub(super) fn takes(&self, formula: &Formula) -> bool {
        self.suits(formula)
            && (formula.anchor.is_none() || self.cost <= MOST_FOR_ANCHORS + u32::from(formula.cost <= 2))
    }
}

/// The constant, if the test is `a == constant`.
pub fn wanted_item(test: &Expr) -> Option<&Expr> {
    match test {
        Expr::Binary(Binary::Eq, item, constant) if **item == a() && **constant != b() => Some(constant),
        _ => None,
    }
}

impl Bank {
    /// Adds the lists that cost one less than the level, each with its cheapest features.
    pub(super) fn add_lists(&mut self, work: &mut Work) {
        let cost = self.level - 1;
        let (maps, tests) = (self.maps.clone(), self.tests.clone());
        for parent in self.lists.clone().iter().filter(|parent| parent.cost < cost) {
            let size = parent.values.items.len();
            if parent.pairs.is_none() {
                self.add_views(parent, work);
                self.add_cuts(parent, work);
                self.add_pairings(parent, work);
            }
            let is_due = |formula: &Formula, extra| {
                parent.cost_after(Stage::Map, formula.cost + extra) == cost && parent.takes(formula)
            };
            for map in maps.iter().filter(|map| is_due(map, 0)) {
                work.spend(size);
                let Some(items) = self.run(map, parent) else { continue };
                let kin = if map.group == "mapped" { hash(&map.words) } else { hash(map.group) };
                let step = Step { stage: Stage::Map, wish: map.group, kin, symbols: false };
                let values = Ragged { items, ends: parent.values.ends.clone() };
                let write = |bank: &Bank| (parent.each(bank.written(map), None), parent.describe(&map.words));
                self.add_list(parent, step, values, write, work);
            }
            // On a string the places of a symbol are its main numbers.
            let extra = if parent.symbols && parent.pairs.is_none() { 1 } else { 2 };
            for test in tests.iter().filter(|test| is_due(test, extra) && parent.pairs.is_none()) {
                self.add_filters(parent, test, work);
            }
            if !self.may_go_on(200, work) {
                return;
            }
        }
    }

    fn add_views(&mut self, parent: &List, work: &mut Work) {
        let cost = self.level - 1;
        for view in VIEWS.iter().filter(|view| parent.cost_after(view.stage, view.cost) == cost) {
            if parent.symbols && view.symbols == Symbols::Refuses {
                continue;
            }
            work.spend(3 * parent.values.items.len());
            let symbols = parent.symbols && view.symbols == Symbols::Keeps;
            let step = Step { stage: view.stage, wish: view.group, kin: hash(view.group), symbols };
            let write = |_: &Bank| {
                let encodes = parent.symbols && view.symbols == Symbols::Encodes;
                let list = if encodes { over(parent.expr(), a().unary(Unary::Ord)) } else { parent.expr() };
                ((view.expr)(list), parent.describe(view.words))
            };
            self.add_list(parent, step, Ragged::build(parent.values.rows(), view.apply), write, work);
        }
    }

    fn add_cuts(&mut self, parent: &List, work: &mut Work) {
        let cost = self.level - 1;
        let cuts = CUTS.iter().filter(|cut| parent.cost_after(Stage::Select, cut.cost) == cost);
        for cut in cuts.filter(|cut| cut.selects || !parent.symbols) {
            for parameter in self.parameters.clone() {
                let k = &self.features[parameter];
                if k.values.iter().any(|&k| k < cut.least) {
                    continue;
                }
                let rows = parent.values.rows().zip(&k.values);
                let values = Ragged::build(rows, |(row, &k), out| (cut.apply)(row, k as usize, out));
                let words = parent.describe(&cut.words.replace("#K", &format!("#{}#", k.definition)));
                let written = ((cut.expr)(parent.expr(), k.expr()), words);
                let step = Step { stage: Stage::Select, wish: "part", kin: hash("part"), symbols: parent.symbols };
                self.add_list(parent, step, values, |_| written, work);
            }
        }
    }

    fn add_pairings(&mut self, parent: &List, work: &mut Work) {
        let cost = self.level - 1;
        for pairing in PAIRINGS.iter().filter(|pairing| parent.cost_after(Stage::Reshape, pairing.cost) == cost) {
            if parent.symbols && !pairing.symbols {
                continue;
            }
            let (mut row_pairs, mut second) = (Vec::new(), Vec::new());
            let values = Ragged::build(parent.values.rows(), |row, out| {
                (pairing.apply)(row, &mut row_pairs);
                out.extend(row_pairs.iter().map(|pair| pair.0));
                second.extend(row_pairs.drain(..).map(|pair| pair.1));
            });
            work.spend(6 * second.len() + 5000);
            if second.is_empty() || !self.seen.insert(hash((&values, &second))) {
                continue;
            }
            self.numbers += 2 * second.len();
            let (source, words) = ((pairing.source)(parent.expr()), parent.describe(pairing.words));
            self.lists.push(Rc::new(List {
                cost,
                kin: hash((parent.kin, pairing.words)),
                stages: parent.stages | Stage::Reshape as u8,
                values,
                pairs: Some(Pairs { second, source, members: [a(), b()], words }),
                ..*parent
            }));
        }
    }

    /// The items that pass a test, their indices, and the lengths of their runs and of the pieces between them.
    fn add_filters(&mut self, parent: &List, test: &Formula, work: &mut Work) {
        work.spend(6 * parent.values.items.len());
        let Some(passes) = self.run(test, parent) else { return };
        let rows = || parent.values.rows().zip(parent.values.cut(&passes));
        let step = |wish| Step { stage: Stage::Map, wish, kin: hash((wish, test.group)), symbols: false };
        let words = |what: &str| parent.describe(&format!("{what} items of #L that {}", test.words));
        let written = self.written(test);
        let wanted = wanted_item(&written).cloned();

        if wanted.is_none() {
            let kept = Ragged::build(rows(), |(items, passes), out| {
                out.extend(items.iter().zip(passes).filter(|(_, pass)| **pass != 0).map(|(item, _)| item));
            });
            let write = |_: &Bank| (parent.each(a(), Some(written.clone())), words("the"));
            self.add_list(parent, Step { symbols: parent.symbols, ..step("kept") }, kept, write, work);
        }

        let places = Ragged::build(rows(), |(_, passes), out| {
            out.extend((0..).zip(passes).filter(|(_, pass)| **pass != 0).map(|(index, _)| index));
        });
        let source = Source::Enumerate(I.into(), A.into(), parent.expr());
        let indices = || Expr::var(I).each(source.clone(), Some(written.clone()));
        self.add_list(parent, step("places"), places, |_| (indices(), words("the indices of the")), work);

        let runs = Ragged::build(rows(), |(_, passes), out| {
            out.extend(passes.chunk_by(i32::eq).filter(|run| run[0] != 0).map(|run| run.len() as i32));
        });
        let write = |_: &Bank| {
            let (list, filter) = match wanted.clone() {
                Some(item) => (parent.expr(), at(a(), 0).binary(Binary::Eq, item)),
                None => (parent.each(written.clone(), None), at(a(), 0)),
            };
            let lengths = len(a()).each(Source::Items(A.into(), list.unary(Unary::Runs)), Some(filter));
            (lengths, words("the lengths of the runs of"))
        };
        self.add_list(parent, Step { stage: Stage::Reshape, ..step("lengths") }, runs, write, work);

        if wanted.is_some() {
            let pieces = Ragged::build(rows(), |(_, passes), out| {
                out.extend(passes.split(|&pass| pass != 0).map(|piece| piece.len() as i32));
            });
            let write = |_: &Bank| {
                let stops = indices().binary(Binary::Concat, Expr::List(vec![len(parent.expr())]));
                (from_each_before(stops, -1, b() - a() - 1), words("the lengths of the pieces left by cutting out the"))
            };
            self.add_list(parent, Step { stage: Stage::Reshape, ..step("pieces") }, pieces, write, work);
        }
    }

    fn add_list(
        &mut self,
        parent: &List,
        step: Step,
        mut values: Ragged,
        write: impl FnOnce(&Bank) -> (Expr, String),
        work: &mut Work,
    ) {
        work.spend(values.items.len() + 3000);
        if values.items.is_empty() || !self.seen.insert(hash((&values, step.symbols))) {
            return;
        }
        values.items.shrink_to_fit();
        self.numbers += values.items.len() + values.ends.len();
        let list = Rc::new(List {
            definition: self.define(step.wish, true, write(self)),
            cost: self.level - 1,
            kin: hash((parent.kin, step.kin)),
            stages: parent.stages | step.stage as u8,
            symbols: step.symbols,
            values,
            pairs: None,
        });
        self.reduce(&list, work);
        self.lists.push(list);
    }
}
