//! Lists that can be shortened in place: three neighbours in a certain order act as one item.
//!
//! The rule is read off the table. What is left is the problem of the lists to which it does not apply.

use mexlab_model::Work;
use mexlab_model::law::{Binary, Driver, Expr, Fold, Function, Law, Loop, Type, Unary};
use rustc_hash::FxHashMap;

use crate::columns::fingerprint;
use crate::draft::Draft;
use crate::enumerate::Rows;
use crate::problem::Problem;
use crate::simplify::linear;

/// The rule is looked for on about so many rows, and must be borne out on so many windows.
const SAMPLE: usize = 1_500;
const FEWEST_WINDOWS: usize = 100;
/// How one neighbour may compare with the next, as a set of less, equal and greater.
const RELATIONS: [(Option<Binary>, [bool; 3]); 4] = [
    (Some(Binary::Le), [true, true, false]),
    (Some(Binary::Ge), [false, true, true]),
    (Some(Binary::Eq), [false, true, false]),
    (None, [true; 3]),
];

/// The factors of the item that takes a window's place, and how its neighbours must compare.
struct Rule {
    factors: [i64; 3],
    relations: [usize; 2],
}

fn order(window: &[i64]) -> [usize; 2] {
    [0, 1].map(|at| (window[at].cmp(&window[at + 1]) as i32 + 1) as usize)
}

impl Rule {
    fn allows(&self, order: [usize; 2]) -> bool {
        self.relations.iter().zip(order).all(|(&relation, order)| RELATIONS[relation].1[order])
    }
}

pub fn search(problem: &Problem, work: &mut Work) -> Option<Law> {
    let [list] = &problem.inputs[..] else { return None };
    let rows = Rows::of(problem, work).filter(|_| list.kind == Type::integers())?;
    let lists: Vec<&[i64]> = (0..rows.len()).map(|row| rows.columns[0].list(row)).collect::<Option<_>>()?;
    let rule = find_rule(&lists, &rows.target, work)?;
    let is_short = |&row: &usize| !lists[row].windows(3).any(|window| rule.allows(order(window)));
    let mut draft = Draft::new(problem);
    let mut short = problem.select(&Vec::from_iter((0..rows.len()).filter(is_short)));
    short.inputs[0].name = draft.fresh("rest");
    let shortened = Expr::call(rule.define(&mut draft), [list.expr()]);
    Some(draft.compose(&short.solve(work)?, &[shortened]))
}

/// The rule that keeps the target wherever the table can tell, and that applies most often.
fn find_rule(lists: &[&[i64]], target: &[i64], work: &mut Work) -> Option<Rule> {
    let key = |parts: [&[i64]; 3]| fingerprint(parts.into_iter().flatten().copied());
    let targets: FxHashMap<u64, i64> =
        lists.iter().zip(target).map(|(list, value)| (key([list, &[], &[]]), *value)).collect();
    work.spend(40 * lists.len());
    let mut best: Option<(usize, Rule)> = None;
    for factors in (0..27).map(|code| [9, 3, 1].map(|unit| [0, 1, -1][code / unit % 3])) {
        // For each order of a window, how often the target was kept. `None` once it was not.
        let mut kept = [[Some(0); 3]; 3];
        for (list, value) in lists.iter().zip(target).step_by((lists.len() / SAMPLE) | 1) {
            for (at, window) in list.windows(3).enumerate() {
                let [first, second] = order(window);
                let item =
                    window.iter().zip(factors).fold(0i64, |sum, (x, times)| sum.wrapping_add(x.wrapping_mul(times)));
                if let Some(count) = kept[first][second].filter(|_| work.spend(40))
                    && let Some(other) = targets.get(&key([&list[..at], &[item], &list[at + 3..]]))
                {
                    kept[first][second] = (other == value).then_some(count + 1);
                }
            }
        }
        for rule in (0..RELATIONS.len().pow(2)).map(|code| Rule { factors, relations: [code / 4, code % 4] }) {
            let orders = (0..9).map(|code| [code / 3, code % 3]).filter(|order| rule.allows(*order));
            let count: Option<usize> =
                orders.map(|[first, second]| kept[first][second].filter(|count| *count > 0)).sum();
            if let Some(count) = count.filter(|count| *count > best.as_ref().map_or(FEWEST_WINDOWS, |(most, _)| *most))
            {
                best = Some((count, rule));
            }
        }
    }
    best.map(|(_, rule)| rule)
}

impl Rule {
    /// Adds the function that applies the rule for as long as it can, with a stack.
    fn define(&self, draft: &mut Draft) -> mexlab_model::law::Name {
        let condition = |window: &[Expr; 3]| {
            let tests = (0..2).filter_map(|at| {
                Some(window[at].clone().binary(RELATIONS[self.relations[at]].0?, window[at + 1].clone()))
            });
            tests.reduce(|a, b| a.binary(Binary::And, b)).unwrap_or(true.into())
        };
        let item = |window: &[Expr; 3]| linear(self.factors.into_iter().zip(window.clone()), 0);
        let (stack, x) = (|| Expr::var("stack"), || Expr::var("x"));
        let top = [stack().binary(Binary::Index, -2), stack().binary(Binary::Index, -1), x()];
        let applies = stack().unary(Unary::Len).binary(Binary::Ge, 2).binary(Binary::And, condition(&top));
        let (i, items) = (|| Expr::var("i"), || Expr::var("items"));
        // Item `i` is in hand as `x`. It joins the two on top of the stack if it can, and is otherwise pushed.
        let one_from = |start: Expr| items().slice(Some(start.clone()), Some(start + 1), 1).fold(Fold::Sum);
        let pushed = stack().binary(Binary::Concat, Expr::List(vec![x()]));
        let step =
            [(i(), i() + 1), (item(&top), one_from(i() + 1)), (stack().slice(None, Some((-2).into()), 1), pushed)];
        let first = items().slice(None, Some(1.into()), 1).fold(Fold::Sum);
        let letters = ["a", "b", "c"].map(Expr::var);
        draft.helper(Function {
            meaning: format!(
                "items, after neighbours a, b, c with {} become {} for as long as there are any",
                condition(&letters),
                item(&letters)
            ),
            repeat: Some(Loop {
                state: vec![("i".into(), 0.into()), ("x".into(), first), ("stack".into(), Expr::List(Vec::new()))],
                driver: Driver::While(i().binary(Binary::Lt, items().unary(Unary::Len))),
                step: step.map(|(joined, passed)| applies.clone().choose(joined, passed)).into(),
            }),
            ..Function::new("shortened", vec![("items".into(), Type::integers())], Type::integers(), stack())
        })
    }
}
