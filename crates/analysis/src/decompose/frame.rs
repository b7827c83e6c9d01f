//! A problem in its plainest terms: without the inputs that do not matter, and with interchangeable ones sorted.

use mexlab_model::law::{Binary, Expr, Law, Type, Unary};

use super::repair::repair;
use super::without;
use crate::cost::law_bits;
use crate::draft::Draft;
use crate::enumerate::{Data, Grid};
use crate::problem::{Problem, Variable};
use mexlab_model::Work;

/// Symmetry is looked for among so many of the smallest rows, and then checked on all.
const FIRST_ROWS: usize = 1_500;

type Search = fn(&Problem, &Data, &mut Work) -> Vec<Law>;

pub struct Frame<'a> {
    outer: &'a Problem,
    inner: Problem,
    /// Each inner input in terms of the outer ones.
    arguments: Vec<Expr>,
    /// The outer inputs that were sorted.
    sorted: Vec<Expr>,
    /// The outer inputs that matter.
    given: Vec<Expr>,
}

impl<'a> Frame<'a> {
    pub fn unsorted(outer: &'a Problem, work: &mut Work) -> Frame<'a> {
        let mut inner = outer.clone();
        for input in (0..outer.inputs.len()).rev() {
            let is_constant =
                inner.inputs[input].small().is_some_and(|cells| cells.iter().all(|cell| *cell == cells[0]));
            if inner.inputs.len() > 1
                && let Some(fewer) = inner.derive(without(&inner, input), inner.target.clone())
            {
                work.spend(inner.rows() * 25);
                // An input that the others determine is not shown to be idle, and may be the very one that matters.
                if is_constant || fewer.rows() * 4 <= inner.rows() * 3 {
                    inner = Problem { depth: outer.depth, ..fewer };
                }
            }
        }
        let given: Vec<Expr> = inner.inputs.iter().map(Variable::expr).collect();
        Frame { outer, arguments: given.clone(), inner, sorted: Vec::new(), given }
    }

    pub fn sorted(outer: &'a Problem, work: &mut Work) -> Frame<'a> {
        let mut frame = Frame::unsorted(outer, work);
        let Some(data) = Data::of(&frame.inner) else { return frame };
        let group = interchangeable(&frame.inner, &data, work);
        if group.len() < 2 {
            return frame;
        }
        let mut columns = vec![Vec::with_capacity(data.target.len()); group.len()];
        let mut parts = Vec::new();
        for row in 0..data.target.len() {
            parts.clear();
            parts.extend(group.iter().map(|&input| data.columns[input][row]));
            parts.sort_unstable();
            columns.iter_mut().zip(&parts).for_each(|(column, part)| column.push(*part));
        }
        work.spend(data.target.len() * 50);
        let sorted: Vec<Expr> = group.iter().map(|&input| data.var(input)).collect();
        let (mut inputs, mut arguments) = (frame.inner.inputs.clone(), frame.arguments.clone());
        for (place, (&input, column)) in group.iter().zip(columns).enumerate() {
            let (name, argument) = order_statistic(&sorted, place);
            inputs[input] = Variable::integers(Draft::new(outer).fresh(&name), column);
            arguments[input] = argument;
        }
        if let Some(inner) = frame.inner.derive(inputs, frame.inner.target.clone()) {
            // The smaller or the larger part may be all that matters.
            let inner = Problem { depth: outer.depth, ..inner };
            let fewer = Frame::unsorted(&inner, work).inner;
            let is_kept = |input: &Variable| fewer.inputs.iter().any(|kept| kept.name == input.name);
            frame.arguments = inner.inputs.iter().zip(arguments).filter(|(i, _)| is_kept(i)).map(|(_, a)| a).collect();
            (frame.inner, frame.sorted) = (fewer, sorted);
        }
        frame
    }

    pub fn sorts_several(&self) -> bool {
        !self.sorted.is_empty() && self.inner.inputs.len() > 1
    }

    /// Searches the inner problem, and gives laws of the outer one.
    pub fn run(&self, search: Search, work: &mut Work) -> Vec<Law> {
        let Some(data) = Data::of(&self.inner).filter(|_| !work.is_out()) else { return Vec::new() };
        let mut laws = work.share(0.85, |work| search(&self.inner, &data, work));
        laws.sort_by(|a, b| law_bits(a).total_cmp(&law_bits(b)));
        let restate = |law: Law| {
            let mut law = repair(&self.inner, &data, law, work);
            // A law that treats the sorted parts alike needs no sorting.
            // A helper's meaning in words is true only of the arguments that it was fitted on.
            let is_plain = law.helpers.iter().all(|helper| helper.meaning.is_empty());
            let as_given = (is_plain && !self.sorted.is_empty() && self.arguments.len() == self.given.len())
                .then(|| Draft::new(self.outer).compose(&law, &self.given));
            if let Some(law) = as_given.filter(|law| self.outer.fits(law, work)) {
                return law;
            }
            self.unsort(&mut law);
            Draft::new(self.outer).compose(&law, &self.arguments)
        };
        laws.into_iter().take(3).map(restate).collect()
    }

    pub fn run_on_several(&self, search: Search, work: &mut Work) -> Vec<Law> {
        if self.inner.inputs.len() > 1 { self.run(search, work) } else { Vec::new() }
    }

    /// Where the order of two sorted parts plays no part, leaves it out, in a law that can be written in place.
    fn unsort(&self, law: &mut Law) {
        let [a, b] = &self.sorted[..] else { return };
        let named = |op: Binary| {
            let is_it = |argument: &Expr| matches!(argument, Expr::Binary(own, ..) if *own == op);
            self.arguments.iter().position(is_it).map(|input| self.inner.inputs[input].expr())
        };
        let (Some(lo), Some(hi)) = (named(Binary::Min), named(Binary::Max)) else { return };
        if !Draft::new(self.outer).can_merge(law) || law.main.repeat.is_some() {
            return;
        }
        for expression in law.main.expressions_mut() {
            expression.rewrite(&mut |e| {
                let Expr::Binary(op, left, right) = e else { return };
                let is_descending = **left == hi && **right == lo;
                if is_descending || **left == lo && **right == hi {
                    use Binary::{Add, BitAnd, BitOr, BitXor, Eq, Gcd, Mul, Ne, Sub};
                    match *op {
                        Add | Mul | BitAnd | BitOr | BitXor | Gcd | Eq | Ne => *e = a.clone().binary(*op, b.clone()),
                        Sub if is_descending => *e = (a.clone() - b.clone()).unary(Unary::Abs),
                        _ => {}
                    }
                }
            });
        }
    }
}

/// The name and the value of the part at this place in ascending order.
fn order_statistic(parts: &[Expr], place: usize) -> (String, Expr) {
    let extreme = |op: Binary| parts.iter().cloned().reduce(|a, b| a.binary(op, b)).unwrap_or(0.into());
    let inner = || Expr::List(parts.to_vec()).unary(Unary::Sorted).binary(Binary::Index, place as i64);
    match (place, parts.len() - place) {
        (0, _) => ("lo".into(), extreme(Binary::Min)),
        (_, 1) => ("hi".into(), extreme(Binary::Max)),
        (1, 2) => ("mid".into(), inner()),
        _ => (format!("mid{place}"), inner()),
    }
}

/// The first set of inputs whose values can be exchanged without changing the target.
fn interchangeable(problem: &Problem, data: &Data, work: &mut Work) -> Vec<usize> {
    let rows: Vec<usize> = (0..problem.rows().min(FIRST_ROWS)).collect();
    let grid = Grid::new(data, &rows, work);
    let is_integer = |input: &usize| problem.inputs[*input].kind == Type::Int;
    let can_swap = |a: usize, b: usize| {
        let mut pairs = 0;
        let agrees = rows.iter().step_by(3).all(|&row| {
            let mut point = data.point(row);
            point.swap(a, b);
            grid.find(&point).filter(|&other| other != row).is_none_or(|other| {
                pairs += 1;
                data.target[other] == data.target[row]
            })
        });
        agrees && pairs * 10 >= rows.len()
    };
    let group = |first: usize| -> Vec<usize> {
        (first..data.inputs).filter(is_integer).filter(|&other| other == first || can_swap(first, other)).collect()
    };
    work.spend(rows.len() * 10 * data.inputs);
    (0..data.inputs).filter(is_integer).map(group).find(|group| group.len() > 1).unwrap_or_default()
}
