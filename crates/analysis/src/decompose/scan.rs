//! Laws that walk once along a list and keep up to three numbers, such as `best = max(best, x - best)`.
//!
//! The table holds the target at a list's prefixes too. Where the target at the next prefix follows from those
//! and the next item, that step is a small problem of integers.

use mexlab_model::Work;
use mexlab_model::law::{Binary, Driver, Expr, Law, Loop, Source, Type, Unary};
use rustc_hash::FxHashMap;

use crate::columns::fingerprint;
use crate::draft::Draft;
use crate::enumerate::Rows;
use crate::problem::{Problem, Variable};

/// A step must be met on so many rows for each of its different cases.
const ROWS_FOR_CASE: usize = 3;
const FEWEST_CASES: usize = 4;
const MOST_ROWS: usize = 12_000;

#[derive(Clone, Copy)]
struct Order {
    is_sorted: bool,
    is_reversed: bool,
}

/// A number that the walk may keep beside the target so far.
struct Memory {
    name: &'static str,
    /// From the items so far, and the target before the last of them.
    value: fn(&[i64], Option<i64>) -> Option<i64>,
    /// From itself, the target so far and the next item.
    next: fn(Expr, Expr, Expr) -> Expr,
}

const MEMORIES: [Memory; 5] = [
    Memory { name: "earlier", value: |_, earlier| earlier, next: |_, best, _| best },
    Memory { name: "previous", value: |items, _| items.last().copied(), next: |_, _, x| x },
    Memory { name: "i", value: |items, _| Some(items.len() as i64), next: |i, _, _| i + 1 },
    Memory {
        name: "total",
        value: |items, _| items.iter().try_fold(0i64, |a, b| a.checked_add(*b)),
        next: |total, _, x| total + x,
    },
    Memory {
        name: "most",
        value: |items, _| items.iter().max().copied(),
        next: |most, _, x| most.binary(Binary::Max, x),
    },
];

pub fn search(problem: &Problem, work: &mut Work) -> Option<Law> {
    let list = problem
        .inputs
        .iter()
        .position(|input| [Type::integers(), Type::Seq(Box::new(Type::Bool))].contains(&input.kind))?;
    let rows = Rows::of(problem, work)?;
    let parameters = Vec::from_iter(problem.inputs.iter().filter(|input| input.small().is_some()));
    let orders = [false, true]
        .into_iter()
        .flat_map(|is_sorted| [false, true].map(|is_reversed| Order { is_sorted, is_reversed }));
    let walks =
        orders.filter_map(|order| Walk::new(problem, &rows, list, &parameters, order, work)).collect::<Vec<_>>();
    let mut memories = Vec::from_iter((0..1u32 << MEMORIES.len()).filter(|set| set.count_ones() <= 2));
    memories.sort_by_key(|set| set.count_ones());
    let mut tried: Vec<(usize, u32)> = Vec::new();
    for (set, (index, walk)) in
        memories.into_iter().flat_map(|set| walks.iter().enumerate().map(move |walk| (set, walk)))
    {
        let kept = Vec::from_iter(
            MEMORIES.iter().enumerate().filter(|(bit, _)| set >> bit & 1 == 1).map(|(_, memory)| memory),
        );
        let is_new = !work.is_out() && !tried.iter().any(|&(own, smaller)| own == index && set & smaller == smaller);
        // Most sets fail on a few rows, so those come first.
        let step =
            is_new.then(|| walk.step(&kept, 500, work).and_then(|_| walk.step(&kept, MOST_ROWS, work))).flatten();
        let Some(step) =
            step.filter(|step| step.rows() >= FEWEST_CASES && step.rows() * ROWS_FOR_CASE <= walk.steps.len())
        else {
            continue;
        };
        tried.push((index, set));
        let law = work
            .share(0.5, |work| step.solve(work))
            .filter(|law| law.main.expressions().iter().any(|e| e.mentions(&step.inputs[0].name)));
        if let Some(law) = law.and_then(|law| walk.law(&rows, &law, &kept, work)) {
            return Some(law);
        }
    }
    None
}

struct Walk<'a> {
    problem: &'a Problem,
    list: &'a Variable,
    parameters: &'a [&'a Variable],
    order: Order,
    /// Rows with their items in order, and the target without the last one and without the last two.
    steps: Vec<(usize, Vec<i64>, i64, Option<i64>)>,
}

impl<'a> Walk<'a> {
    fn new(
        problem: &'a Problem,
        rows: &Rows,
        list: usize,
        parameters: &'a [&Variable],
        order: Order,
        work: &mut Work,
    ) -> Option<Walk<'a>> {
        let key = |row: usize, items: &[i64]| {
            fingerprint(parameters.iter().filter_map(|p| Some(p.small()?[row])).chain(items.iter().copied()))
        };
        let (mut targets, mut lists, mut is_changed) = (FxHashMap::default(), Vec::new(), !order.is_sorted);
        for row in 0..rows.len().min(MOST_ROWS) {
            let mut items = rows.columns[list].list(row)?.to_vec();
            if order.is_sorted {
                is_changed |= !items.is_sorted();
                items.sort_unstable();
            }
            if order.is_reversed {
                items.reverse();
            }
            work.spend(150);
            (*targets.entry(key(row, &items)).or_insert(rows.target[row]) == rows.target[row]).then_some(())?;
            lists.push(items);
        }
        let step = |(row, items): (usize, Vec<i64>)| {
            let without = |count: usize| targets.get(&key(row, &items[..items.len().checked_sub(count)?])).copied();
            let (best, earlier) = (without(1)?, without(2));
            Some((row, items, best, earlier))
        };
        let steps = lists.into_iter().enumerate().filter_map(step).collect();
        is_changed.then_some(Walk { problem, list: &problem.inputs[list], parameters, order, steps })
    }

    /// The problem of one step on at most so many rows, if the target follows from what is kept.
    fn step(&self, kept: &[&Memory], most: usize, work: &mut Work) -> Option<Problem> {
        let (mut rows, mut cells) = (Vec::new(), vec![Vec::new(); 2 + kept.len()]);
        for (row, items, best, earlier) in self.steps.iter().take(most) {
            let (x, before) = items.split_last()?;
            let values =
                [Some(*best), Some(*x)].into_iter().chain(kept.iter().map(|memory| (memory.value)(before, *earlier)));
            if let Some(values) = values.collect::<Option<Vec<_>>>() {
                cells.iter_mut().zip(values).for_each(|(column, value)| column.push(value));
                rows.push(*row);
            }
        }
        work.spend(rows.len() * 100);
        let draft = Draft::new(self.problem);
        let names =
            ["best", "x"].into_iter().chain(kept.iter().map(|memory| memory.name)).map(|wish| draft.fresh(wish));
        let mut inputs = Vec::from_iter(names.zip(cells).map(|(name, cells)| Variable::integers(name, cells)));
        inputs[0].kind = self.problem.target.kind.clone();
        inputs.extend(self.parameters.iter().map(|parameter| parameter.select(&rows)));
        self.problem.derive(inputs, self.problem.target.select(&rows))
    }

    /// The loop of this step, from a constant or else from the law of single items.
    fn law(&self, rows: &Rows, step: &Law, kept: &[&Memory], work: &mut Work) -> Option<Law> {
        let names = Vec::from_iter(step.main.parameters.iter().map(|(name, _)| name.clone()));
        let vars = Vec::from_iter(names.iter().cloned().map(Expr::Var));
        let mut items = self.list.expr();
        items = if self.order.is_sorted { items.unary(Unary::Sorted) } else { items };
        items = if self.order.is_reversed { items.slice(None, None, -1) } else { items };
        let build = |mut draft: Draft, first: Vec<Expr>, items: Expr| {
            let next = kept
                .iter()
                .zip(&vars[2..])
                .map(|(memory, own)| (memory.next)(own.clone(), vars[0].clone(), vars[1].clone()));
            let step = [draft.embed(step, &vars)].into_iter().chain(next).collect();
            let state = [&names[..1], &names[2..2 + kept.len()]].concat().into_iter().zip(first).collect();
            draft.repeat(Loop { state, driver: Driver::For(Source::Items(names[1].clone(), items)), step });
            draft.finish(vars[0].clone())
        };
        let constant =
            |value: i64| if self.problem.target.kind == Type::Bool { Expr::Bool(value != 0) } else { value.into() };
        let from = |value: i64| [constant(value)].into_iter().chain(kept.iter().map(|_| 0.into())).collect();
        let mut laws = [0, 1].into_iter().map(|value| build(Draft::new(self.problem), from(value), items.clone()));
        if let Some(law) = laws.find(|law| rows.mistakes(law, work).is_empty()) {
            return Some(law);
        }
        let only = |row: usize| if let [x] = self.list.get(row).as_tuple()? { Some((row, x.to_i64()?)) } else { None };
        let (singles, cells): (Vec<usize>, Vec<i64>) = (0..rows.len()).filter_map(only).unzip();
        let shared = self.parameters.iter().map(|parameter| parameter.select(&singles));
        let inputs = [Variable::integers(names[1].clone(), cells)].into_iter().chain(shared).collect();
        let base =
            work.share(0.4, |work| self.problem.derive(inputs, self.problem.target.select(&singles))?.solve(work))?;
        let (mut draft, head) = (Draft::new(self.problem), items.clone().binary(Binary::Index, 0));
        let best = draft.embed(&base, &[std::slice::from_ref(&head), &vars[2 + kept.len()..]].concat());
        let first = [best].into_iter().chain(kept.iter().map(|memory| (memory.next)(0.into(), 0.into(), head.clone())));
        Some(build(draft, first.collect(), items.slice(Some(1.into()), None, 1)))
            .filter(|law| rows.mistakes(law, work).is_empty())
    }
}
