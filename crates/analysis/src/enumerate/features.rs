//! Bottom-up enumeration of the vocabulary's terms, keeping one for each column of values on a sample of rows.

use std::sync::Arc;

use mexlab_model::Work;
use mexlab_model::law::{Expr, Name, Type};
use rustc_hash::{FxHashMap, FxHashSet};

use super::bank::COLUMN_LEVEL;
use super::data::Data;
use super::inputs::{alphabet, sorts_of_list};
use super::lanes::LIMIT;
use super::rows::{Rows, innermost};
use crate::columns::{self, Column, fingerprint};
use crate::problem::Problem;
use crate::vocabulary::{SORTS, Slot, Sort, VOCABULARY, Word};

/// The search stops growing when it holds so many cells, of eight bytes each.
const MOST_CELLS: usize = 48_000_000;
/// What a second step of one stage costs extra, as in sorting twice.
const REPEAT_COST: u32 = 2;
/// A list's items are compared with those of its own features whose word costs at most this.
const DEAREST_ANCHOR: u32 = 2;
/// So many integers or more are also seen as one list.
const FEWEST_LISTED: usize = 3;

#[derive(Clone)]
pub enum Origin {
    /// A variable or a letter, with its phrase.
    Given(Expr, String),
    Applied(&'static Word, Vec<usize>),
}

pub struct Term {
    pub origin: Origin,
    pub cost: u32,
    pub kind: Type,
    pub column: Column,
    sorts: u32,
    is_text: bool,
    /// The stages on the way to it, as bits.
    stages: u8,
    /// The same for terms that differ only in words of one family.
    kin: u64,
    /// Its own features that its items may be compared with, each with the cost of that.
    anchors: Vec<(usize, u32)>,
}

impl Term {
    pub fn is(&self, sort: Sort) -> bool {
        self.sorts >> sort as u32 & 1 == 1
    }

    pub fn is_numeric(&self, sort: Sort) -> bool {
        self.is(sort) && !self.is_text
    }
}

pub struct Features {
    pub sample: Rows,
    pub terms: Vec<Term>,
    /// Every number up to this cost has been made, and every list that costs less.
    pub level: u32,
    /// For each sort and each cost, the terms that may fill such a slot.
    by_sort: [Vec<Vec<usize>>; SORTS],
    by_kin: FxHashMap<u64, Vec<usize>>,
    seen: FxHashSet<u64>,
    /// Words that did not finish, each with its last argument, which is what makes it slow.
    too_slow: FxHashSet<(Name, Option<usize>)>,
    cells: usize,
    is_boolean: bool,
}

/// How an expression refers to a term. Such names sort as the terms do.
pub fn reference(term: usize) -> Name {
    format!("${term:07}").into()
}

impl Features {
    pub fn new(problem: &Problem, sample: Rows) -> Features {
        let mut features = Features {
            sample: sample.clone(),
            terms: Vec::new(),
            level: 0,
            by_sort: Default::default(),
            by_kin: FxHashMap::default(),
            seen: FxHashSet::default(),
            too_slow: FxHashSet::default(),
            cells: 0,
            is_boolean: problem.target.kind == Type::Bool,
        };
        let variables = || problem.variables().zip(&sample.columns);
        let integers = Vec::from_iter(variables().filter(|(variable, _)| variable.kind == Type::Int));
        let beside = Vec::from_iter(integers.iter().filter_map(|(_, column)| Some(&**column.numbers()?)));
        let has_lists = sample.columns.iter().any(|column| column.numbers().is_none());
        for (variable, column) in variables() {
            let mut sorts = match variable.kind {
                Type::Seq(_) => sorts_of_list(column, &variable.kind, &beside),
                Type::Int => vec![Sort::Number, Sort::Parameter, Sort::Bound, Sort::Item],
                _ => vec![Sort::Truth],
            };
            sorts.extend([Sort::Scalar, Sort::Quantity].iter().filter(|_| variable.kind == Type::Int && !has_lists));
            let is_positive = column.numbers().is_some_and(|cells| cells.iter().all(|cell| *cell > 0));
            sorts.extend([Sort::Modulus, Sort::Step].iter().filter(|_| variable.kind == Type::Int && is_positive));
            let prefix = if sorts.contains(&Sort::Pairs) { "pairs in " } else { "" };
            let origin = Origin::Given(variable.expr(), format!("{prefix}{}", variable.name));
            features.add(origin, 0, variable.kind.clone(), column.clone(), &sorts);
        }
        if integers.len() >= FEWEST_LISTED && !has_lists {
            let list = Expr::List(integers.iter().map(|(variable, _)| variable.expr()).collect());
            let column = Column::build(sample.len(), |row, out| {
                out.extend(beside.iter().map(|cells| cells[row]));
                Some(())
            });
            features.add(Origin::Given(list.clone(), list.to_string()), 1, Type::integers(), column, &[Sort::Items]);
        }
        let texts = variables().filter(|(variable, _)| innermost(&variable.kind) == Type::Char);
        for letter in alphabet(texts.map(|(_, column)| column)) {
            let column = Column::Numbers(std::iter::repeat_n(letter as i64, sample.len()).collect());
            features.add(
                Origin::Given(Expr::Char(letter), format!("\"{letter}\"")),
                0,
                Type::Char,
                column,
                &[Sort::Item],
            );
        }
        features
    }

    /// Goes on to this level, and says whether the work was enough for all of it.
    pub fn grow_to(&mut self, level: u32, work: &mut Work) -> bool {
        while self.level < level {
            self.level += 1;
            // A list is of use only once a number can be made of it. Constants come before the lists that read them.
            let is_operand = |word: &Word| word.parameters.is_empty() || word.result.sort == Sort::Modulus;
            let operands = VOCABULARY.words.iter().filter(|word| is_operand(word)).map(|word| (word, self.level - 1));
            let lists = VOCABULARY.words.iter().filter(|word| word.result.is_list()).map(|word| (word, self.level - 1));
            let numbers = VOCABULARY.words.iter().filter(|word| !word.result.is_list() && !is_operand(word));
            let [mut lists, mut numbers] =
                [Vec::from_iter(lists), Vec::from_iter(numbers.map(|word| (word, self.level)))];
            // Of two equal terms the first is kept, and the one that ends in the dearer word has fewer words.
            [&mut lists, &mut numbers]
                .into_iter()
                .for_each(|steps| steps.sort_by_key(|(word, _)| word.cost.wrapping_neg()));
            let steps = Vec::from_iter(operands.chain(lists).chain(numbers));
            let mut lists_share = work.fork(0.6);
            for (word, cost) in steps {
                // If the lists cannot all be made, those that were still get their numbers.
                let meter = if word.result.is_list() { &mut lists_share } else { &mut *work };
                let before = meter.spent();
                cost.checked_sub(word.cost).inspect(|&left| self.apply(word, cost, &mut Vec::new(), left, meter));
                let spent = meter.spent() - before;
                work.spend(if word.result.is_list() { spent as usize } else { 0 });
            }
            if work.is_out() || lists_share.is_out() || self.cells > MOST_CELLS {
                return false;
            }
        }
        true
    }

    /// The numbers as columns, cheapest first, to search for formulas over them.
    pub fn data(&self) -> Data {
        let is_leaf = |term: &Term| [Sort::Number, Sort::Truth].into_iter().any(|sort| term.is(sort));
        let leaves = Vec::from_iter(self.terms.iter().enumerate().filter(|(_, term)| is_leaf(term)));
        Data {
            names: leaves.iter().map(|(index, _)| reference(*index)).collect(),
            columns: leaves.iter().filter_map(|(_, term)| term.column.numbers().cloned()).collect(),
            booleans: leaves.iter().map(|(_, term)| term.is(Sort::Truth)).collect(),
            nimbers: leaves.iter().map(|(_, term)| term.is(Sort::Nimber)).collect(),
            levels: leaves.iter().map(|(_, term)| COLUMN_LEVEL + term.cost.saturating_sub(1) as usize).collect(),
            inputs: 0,
            target: Arc::clone(&self.sample.target),
            is_boolean: self.is_boolean,
        }
    }

    /// The value of each term on other rows, for as long as the work lasts.
    pub fn on(&self, rows: &Rows, work: &mut Work) -> FxHashMap<Name, Column> {
        let mut columns = rows.columns.clone();
        for term in &self.terms[columns.len()..] {
            columns.extend(
                match &term.origin {
                    _ if work.is_out() => break,
                    Origin::Applied(word, arguments) => {
                        let arguments = arguments.iter().map(|&argument| columns[argument].clone()).collect();
                        columns::call(&word.function, &VOCABULARY.helpers, arguments, rows.len(), work)
                    }
                    Origin::Given(expr, _) => columns::evaluate(expr, Vec::new(), rows.len(), work),
                }
                .or_else(|| Some(Column::Numbers(std::iter::repeat_n(columns::UNDEFINED, rows.len()).collect()))),
            );
        }
        (0..).map(reference).zip(columns).collect()
    }

    /// Applies the word to these first arguments, and to all further ones that cost exactly `left`.
    fn apply(&mut self, word: &'static Word, cost: u32, arguments: &mut Vec<usize>, left: u32, work: &mut Work) {
        let Some(&slot) = word.parameters.get(arguments.len()) else {
            return if left == 0 {
                self.evaluate(word, cost, arguments, work)
            };
        };
        let is_last = arguments.len() + 1 == word.parameters.len();
        for (term, own) in self.candidates(word, slot, arguments.first().copied(), left) {
            if own <= left && (own == left || !is_last) && (slot.sort == Sort::Step || !arguments.contains(&term)) {
                if !work.spend(20) || self.cells > MOST_CELLS && word.result.is_list() {
                    return;
                }
                arguments.push(term);
                self.apply(word, cost, arguments, left - own, work);
                arguments.pop();
            }
        }
    }

    /// The terms that suit a slot, each with what it costs there.
    fn candidates(&self, word: &Word, slot: Slot, first: Option<usize>, most: u32) -> Vec<(usize, u32)> {
        let of_sort = |sort: Sort| {
            let terms = self.by_sort[sort as usize].iter().take(most as usize + 1).flatten();
            terms.map(|&term| (term, self.terms[term].cost))
        };
        let Some(index) = first else {
            let repeats = |term: usize| self.terms[term].stages & word.stage != 0;
            let suitable = of_sort(slot.sort)
                .filter(|&(term, _)| slot.text.is_none_or(|is_text| is_text == self.terms[term].is_text));
            return suitable.map(|(term, cost)| (term, cost + if repeats(term) { REPEAT_COST } else { 0 })).collect();
        };
        let first = &self.terms[index];
        let subject = if let Origin::Applied(_, arguments) = &first.origin { arguments.first().copied() } else { None };
        let mut all: Vec<(usize, u32)> = match slot.sort {
            Sort::Subject => {
                return Vec::from_iter(subject.filter(|&list| self.terms[list].is(Sort::Items)).map(|list| (list, 0)));
            }
            Sort::Kin => {
                let kin =
                    self.by_kin.get(&first.kin).into_iter().flatten().filter(|&&other| other < index && most == 0);
                kin.map(|&other| (other, 0)).collect()
            }
            Sort::Aligned => {
                let is_aligned = |list: usize| self.terms[list].column.lengths().eq(first.column.lengths());
                of_sort(Sort::Input)
                    .filter(|&(list, _)| Some(list) != subject.filter(|_| first.is(Sort::Flags)) && is_aligned(list))
                    .collect()
            }
            Sort::Nimber => Vec::new(),
            sort => of_sort(sort).collect(),
        };
        let suits = |&&(anchor, _): &&(usize, u32)| match slot.sort {
            Sort::Item => true,
            Sort::Bound | Sort::Nimber => self.terms[anchor].is(Sort::Nimber) == (slot.sort == Sort::Nimber),
            _ => false,
        };
        all.extend(first.anchors.iter().filter(suits));
        all.retain(|&(term, _)| {
            slot.text.is_some() || first.is(Sort::Flags) || self.terms[term].is_text == first.is_text
        });
        all
    }

    fn evaluate(&mut self, word: &'static Word, cost: u32, arguments: &[usize], work: &mut Work) {
        let key = (word.function.name.clone(), arguments.last().copied());
        if self.too_slow.contains(&key) {
            return;
        }
        let columns = arguments.iter().map(|&term| self.terms[term].column.clone()).collect();
        let column = columns::call(&word.function, &VOCABULARY.helpers, columns, self.sample.len(), work);
        self.too_slow.extend(column.is_none().then_some(key));
        let Some(column) = column.filter(Column::is_defined) else { return };
        work.spend(600 + 2 * column.rows() + 2 * column.lengths().sum::<u32>() as usize);
        let source = if matches!(word.result.sort, Sort::Subject | Sort::Aligned) {
            arguments.last()
        } else {
            arguments.first()
        };
        let item = source
            .filter(|_| word.result.text != Some(false))
            .map_or(Type::Int, |&term| innermost(&self.terms[term].kind));
        let sorts: &[Sort] = match word.result.sort {
            Sort::Subject | Sort::Aligned => &[Sort::Items],
            Sort::Grid => &[Sort::Grid, Sort::Rows],
            Sort::Nimber => &[Sort::Nimber, Sort::Number],
            Sort::Modulus => &[Sort::Modulus, Sort::Step],
            Sort::Bound => &[Sort::Bound, Sort::Item],
            sort => &[sort],
        };
        if arguments.is_empty() || is_telling(&column) && (cost <= 1 || !self.follows_from_length(&column)) {
            self.add(Origin::Applied(word, arguments.to_vec()), cost, word.result.kind(item), column, sorts);
        }
    }

    /// Whether a number only restates the length of the first list, which arithmetic says more plainly.
    fn follows_from_length(&self, column: &Column) -> bool {
        let list = self.sample.columns.iter().find(|list| list.numbers().is_none());
        let (Some(cells), Some(list)) = (column.numbers(), list) else { return false };
        let mut values = FxHashMap::default();
        let follows =
            list.lengths().zip(cells.iter()).all(|(length, cell)| *values.entry(length).or_insert(cell) == cell);
        follows && values.len() > 1
    }

    fn add(&mut self, origin: Origin, cost: u32, kind: Type, column: Column, sorts: &[Sort]) {
        let (index, is_text) = (self.terms.len(), innermost(&kind) == Type::Char);
        let is_number = sorts.iter().any(|sort| matches!(sort, Sort::Number | Sort::Truth));
        let class = if is_number { Sort::Number } else { sorts.first().copied().unwrap_or(Sort::Kin) };
        let is_new = self.seen.insert(fingerprint([column.fingerprint() as i64, class as i64, is_text.into()]));
        let (mut stages, mut kin) = (0, fingerprint([class as i64]));
        if let Origin::Applied(word, arguments) = &origin {
            let is_anchor = is_number && word.cost <= DEAREST_ANCHOR && arguments.len() == 1 && kind == Type::Int;
            if !is_new {
                return;
            } else if is_anchor {
                self.terms[arguments[0]].anchors.push((index, word.cost));
            }
            let kins = arguments.iter().map(|&term| self.terms[term].kin as i64);
            kin = word.family.map_or_else(|| self.terms[arguments[0]].kin, |own| fingerprint(kins.chain([own as i64])));
            stages = word.stage | arguments.first().map_or(0, |&term| self.terms[term].stages);
            if sorts == [Sort::Number] && word.parameters.iter().all(|slot| slot.sort != Sort::Kin) {
                self.by_kin.entry(kin).or_default().push(index);
            }
        }
        for by_cost in sorts.iter().map(|&sort| sort as usize) {
            let by_cost = &mut self.by_sort[by_cost];
            by_cost.resize(by_cost.len().max(cost as usize + 1), Vec::new());
            by_cost[cost as usize].push(index);
        }
        self.cells += column.size();
        let sorts = sorts.iter().fold(0, |set, &sort| set | 1 << sort as u32);
        self.terms.push(Term { origin, cost, kind, column, sorts, is_text, stages, kin, anchors: Vec::new() });
    }
}

/// Whether a number varies and is small enough to search with, or a list has more to tell than its length.
fn is_telling(column: &Column) -> bool {
    if let Some(cells) = column.numbers() {
        return cells.iter().any(|cell| *cell != cells[0])
            && cells.iter().all(|cell| cell.abs() < i64::from(LIMIT / 2));
    }
    let mut items = (0..column.rows()).flat_map(|row| column.list(row).unwrap_or(&[0, 1]));
    items.next().is_some_and(|first| items.any(|item| item != first))
}
