//! Laws that walk once along a list and keep one number, such as `best = max(best, x - best)`.

use std::sync::OnceLock;

use mexlab_model::law::{Binary, Driver, Expr, Function, Law, Loop, Source, Type};
use rustc_hash::FxHashSet;

use super::bank::{Bank, List};
use super::column::{A, B, Columns, a, b};
use super::grammar::{at, reversed};
use super::sample::Sample;
use super::testing::test;
use crate::draft::Draft;
use crate::problem::Problem;
use crate::work::Work;

const MOST_NODES: usize = 7;

/// A step from the number kept, `a`, and the next item, `b`. Its children are earlier steps.
#[derive(Clone, Copy)]
enum Step {
    Kept,
    Item,
    Constant(i32),
    Apply(Binary, usize, usize),
}

struct Steps {
    /// Shortest first, with the number of nodes.
    all: Vec<(Step, usize)>,
}

impl Steps {
    /// One step for each function, as told apart on a grid of small numbers.
    fn get() -> &'static Steps {
        static STEPS: OnceLock<Steps> = OnceLock::new();
        STEPS.get_or_init(|| {
            use Binary::{Add, Eq, FloorDiv, Lt, Max, Min, Sub};
            let grid = [-3, 0, 1, 2, 3, 4, 7, 12];
            let (kept, items): (Vec<i32>, Vec<i32>) = grid.iter().flat_map(|&x| grid.map(|y| (x, y))).unzip();
            let mut all = vec![(Step::Kept, 1), (Step::Item, 1)];
            let mut columns = vec![kept.clone(), items];
            for constant in 0..3 {
                all.push((Step::Constant(constant), 1));
                columns.push(vec![constant; kept.len()]);
            }
            let mut seen: FxHashSet<Vec<i32>> = columns.iter().cloned().collect();
            let operators = [Add, Sub, Max, Min, Lt, Eq, FloorDiv, Binary::Mod].map(|op| (op, a().binary(op, b())));
            for nodes in (3..=MOST_NODES).step_by(2) {
                let count = all.len();
                for (left, right) in (0..count).flat_map(|left| (0..count).map(move |right| (left, right))) {
                    if all[left].1 + all[right].1 + 1 != nodes {
                        continue;
                    }
                    for (op, formula) in &operators {
                        if matches!(op, FloorDiv | Binary::Mod) && !matches!(all[right].0, Step::Constant(2)) {
                            continue;
                        }
                        let values = Columns { a: &columns[left], b: &columns[right], k: &[] }.evaluate(formula);
                        if let Some(values) = values.filter(|values| !seen.contains(values)) {
                            seen.insert(values.clone());
                            all.push((Step::Apply(*op, left, right), nodes));
                            columns.push(values);
                        }
                    }
                }
            }
            Steps { all }
        })
    }

    fn run(&self, step: usize, kept: i32, item: i32) -> i32 {
        match self.all[step].0 {
            Step::Kept => kept,
            Step::Item => item,
            Step::Constant(constant) => constant,
            Step::Apply(op, left, right) => {
                let (x, y) = (self.run(left, kept, item), self.run(right, kept, item));
                match op {
                    Binary::Add => x.wrapping_add(y),
                    Binary::Sub => x.wrapping_sub(y),
                    Binary::Max => x.max(y),
                    Binary::Min => x.min(y),
                    Binary::Lt => i32::from(x < y),
                    Binary::Eq => i32::from(x == y),
                    Binary::FloorDiv => x >> 1,
                    _ => x & 1,
                }
            }
        }
    }

    fn expr(&self, step: usize) -> Expr {
        match self.all[step].0 {
            Step::Kept => a(),
            Step::Item => b(),
            Step::Constant(constant) => Expr::int(constant.into()),
            Step::Apply(op, left, right) => self.expr(left).binary(op, self.expr(right)),
        }
    }
}

/// Which way a walk goes, and where it starts and stops.
#[derive(Clone, Copy)]
struct Walk {
    backwards: bool,
    /// Whether it starts from the first item rather than from 0.
    seeded: bool,
    /// Whether it stops before the last item.
    short: bool,
}

impl Walk {
    fn run(self, row: &[i32], step: impl Fn(i32, i32) -> i32) -> Option<i32> {
        let item = |i: usize| row[if self.backwards { row.len() - 1 - i } else { i }];
        let first = if self.seeded { (!row.is_empty()).then(|| item(0))? } else { 0 };
        let places = usize::from(self.seeded)..row.len().saturating_sub(self.short.into());
        Some(places.fold(first, |kept, i| step(kept, item(i))))
    }

    /// A call of a new helper that takes this walk over the list.
    fn expr(self, list: &List, step: Expr, draft: &mut Draft) -> Expr {
        let items = || Expr::var("items");
        let (start, stop) = (self.seeded.then(|| Expr::int(1)), self.short.then(|| Expr::int(-1)));
        let rest = if self.seeded || self.short { items().slice(start, stop, 1) } else { items() };
        let repeat = Loop {
            state: vec![("best".into(), if self.seeded { at(items(), 0) } else { Expr::int(0) })],
            driver: Driver::For(Source::Items("x".into(), rest)),
            step: vec![step.substitute(&[(A.into(), Expr::var("best")), (B.into(), Expr::var("x"))])],
        };
        let plain = Function::new("scan", vec![("items".into(), Type::integers())], Type::Int, Expr::var("best"));
        let name = draft.helper(Function { repeat: Some(repeat), ..plain });
        Expr::call(name, [if self.backwards { reversed(list.expr()) } else { list.expr() }])
    }
}

/// Tries the lists and steps that together cost exactly `cost`.
pub fn search(problem: &Problem, sample: &Sample, bank: &Bank, cost: u32, work: &mut Work) -> Option<Law> {
    let steps = &Steps::get().all;
    let lists = bank.lists.iter().filter(|list| !list.symbols && list.pairs.is_none() && list.cost <= cost);
    lists.into_iter().find_map(|list| {
        let surcharge = |nodes: usize| if nodes == MOST_NODES { 3 } else { 0 };
        let due: Vec<usize> = (0..steps.len()).filter(|&i| list.cost + surcharge(steps[i].1) == cost).collect();
        try_list(problem, sample, bank, list, &due, work)
    })
}

fn try_list(
    problem: &Problem,
    sample: &Sample,
    bank: &Bank,
    list: &List,
    due: &[usize],
    work: &mut Work,
) -> Option<Law> {
    let steps = Steps::get();
    let is_boolean = problem.target.kind == Type::Bool;
    let rows: Vec<(&[i32], i32)> = list.values.rows().zip(sample.target.iter().copied()).collect();
    let walks = (0..8).map(|bits| Walk { backwards: bits & 1 != 0, seeded: bits & 2 != 0, short: bits & 4 != 0 });
    for (walk, &step) in walks.flat_map(|walk| due.iter().map(move |step| (walk, step))) {
        let mut walked = 0;
        let fits = rows.iter().all(|&(row, target)| {
            walked += row.len() + 1;
            let result = walk.run(row, |kept, item| steps.run(step, kept, item));
            result.map(|result| if is_boolean { i32::from(result > 0) } else { result }) == Some(target)
        });
        if !work.spend(15 * walked) {
            return None;
        }
        if fits {
            let mut draft = Draft::new(problem);
            let result = walk.expr(list, steps.expr(step), &mut draft);
            let body = if is_boolean { result.binary(Binary::Gt, 0) } else { result };
            if let Ok(law) = test(problem, bank, &draft, body, work) {
                return Some(law);
            }
        }
    }
    None
}
