//! Games that are sums: the target is the xor, or the sum, of one function of each part.

use mexlab_model::law::{Binary, Expr, Law, Name};
use rustc_hash::FxHashSet;

use super::bounds;
use crate::columns::fingerprint;
use crate::cost::law_bits;
use crate::draft::Draft;
use crate::enumerate::{Data, Grid};
use crate::problem::{Problem, Variable};
use crate::simplify::plus;
use mexlab_model::Work;

const MOST_INPUTS: usize = 6;
/// A part's function is known up to a constant. These are tried for its first value.
const FIRST_VALUES: [i64; 3] = [0, 1, 2];

struct Parts<'a> {
    problem: &'a Problem,
    data: &'a Data,
    grid: &'a Grid,
    least: &'a [i64],
    op: Binary,
    /// The inputs that are parts. The others are parameters of the rules, which every part shares.
    parts: Vec<usize>,
}

pub fn search(problem: &Problem, data: &Data, work: &mut Work) -> Vec<Law> {
    if data.is_boolean || data.inputs > MOST_INPUTS {
        return Vec::new();
    }
    let grid = Grid::new(data, &data.all_rows(), work);
    let least: Vec<i64> = data.columns.iter().map(|column| bounds(column).0).collect();
    let mut sets: Vec<u32> = (0..1u32 << data.inputs).filter(|set| set.count_ones() > 1).collect();
    sets.sort_by_key(|set| set.count_zeros());
    for set in sets {
        for op in [Binary::BitXor, Binary::Add] {
            let parts = (0..data.inputs).filter(|input| set >> input & 1 == 1).collect();
            let parts = Parts { problem, data, grid: &grid, least: &least, op, parts };
            if parts.are_independent(work)
                && let Some(law) = work.share(0.7, |work| parts.law(work))
            {
                return vec![law];
            }
        }
    }
    super::product::search(problem, data, work).into_iter().collect()
}

impl Parts<'_> {
    fn join(&self, a: i64, b: i64) -> i64 {
        if self.op == Binary::Add { a.wrapping_add(b) } else { a ^ b }
    }

    fn remove(&self, a: i64, b: i64) -> i64 {
        if self.op == Binary::Add { a.wrapping_sub(b) } else { a ^ b }
    }

    /// The target at this row with every part at its least, but for `kept`.
    fn alone(&self, row: usize, kept: Option<usize>) -> Option<i64> {
        let mut point = self.data.point(row);
        self.parts.iter().filter(|&&part| Some(part) != kept).for_each(|&part| point[part] = self.least[part]);
        // A table may list the parts in ascending or descending order only.
        let moved = |to: usize| {
            let mut point = point.clone();
            point.swap(kept?, to);
            self.grid.find(&point)
        };
        let found = self.grid.find(&point).or_else(|| self.parts.iter().find_map(|&to| moved(to)))?;
        Some(self.data.target[found])
    }

    /// What one part adds at this row.
    fn effect(&self, row: usize, part: usize) -> Option<i64> {
        Some(self.remove(self.alone(row, Some(part))?, self.alone(row, None)?))
    }

    fn are_independent(&self, work: &mut Work) -> bool {
        let mut checked = 0;
        let sample = (0..self.problem.rows()).rev().step_by((self.problem.rows() / 300) | 1);
        let agrees = sample.clone().all(|row| {
            work.spend(120 * self.parts.len());
            let mut effects = self.parts.iter().map(|&part| self.effect(row, part));
            let total =
                self.alone(row, None).and_then(|base| effects.try_fold(base, |sum, e| Some(self.join(sum, e?))));
            checked += usize::from(total.is_some());
            total.is_none_or(|total| total == self.data.target[row])
        });
        agrees && checked * 2 > sample.count()
    }

    fn shared(&self) -> Vec<usize> {
        (0..self.data.inputs).filter(|input| !self.parts.contains(input)).collect()
    }

    /// The problem of these inputs, on the rows where `value` is known.
    fn pose(&self, inputs: &[usize], work: &mut Work, value: impl Fn(usize) -> Option<i64>) -> Option<Problem> {
        let mut seen = FxHashSet::default();
        let key = |row: usize| fingerprint(inputs.iter().map(|&input| self.data.columns[input][row]));
        let rows = (0..self.problem.rows()).filter(|&row| seen.insert(key(row)));
        let (rows, values): (Vec<usize>, Vec<i64>) = rows.filter_map(|row| Some((row, value(row)?))).unzip();
        work.spend(self.problem.rows() * 12 + rows.len() * 150);
        let inputs = inputs.iter().map(|&input| self.problem.inputs[input].select(&rows)).collect();
        self.problem.derive(inputs, Variable::integers("part", values))
    }

    fn law(&self, work: &mut Work) -> Option<Law> {
        let mut draft = Draft::new(self.problem);
        let mut known: Vec<(Law, i64, Option<Name>)> = Vec::new();
        let mut terms = Vec::new();
        let mut offset = 0;
        // A first value other than 0 may leave a constant over.
        let length = |(law, first): &(Law, i64)| law_bits(law) + if *first == 0 { 0.0 } else { 10.0 };
        for &part in &self.parts {
            let inputs = [&[part], &self.shared()[..]].concat();
            let pose = |first: i64, work: &mut Work| {
                self.pose(&inputs, work, |row| Some(self.join(self.effect(row, part)?, first)))
            };
            let mut same =
                known.iter().position(|(law, first, _)| pose(*first, work).is_some_and(|inner| inner.fits(law, work)));
            if same.is_none() {
                let attempt = |first: i64| Some((work.share(0.35, |work| pose(first, work)?.solve(work))?, first));
                let (law, first) =
                    FIRST_VALUES.into_iter().filter_map(attempt).min_by(|a, b| length(a).total_cmp(&length(b)))?;
                let name = (law_bits(&law) > 30.0).then(|| draft.adopt("g", &law));
                same = Some(known.len());
                known.push((law, first, name));
            }
            let (law, first, name) = &known[same?];
            let arguments: Vec<Expr> = inputs.iter().map(|&input| self.data.var(input)).collect();
            terms.push(
                name.clone().map_or_else(|| draft.embed(law, &arguments), |name| Expr::call(name, &arguments[..])),
            );
            offset = self.join(offset, *first);
        }
        let sum = terms.into_iter().reduce(|a, b| a.binary(self.op, b))?;
        let rest = self.pose(&self.shared(), work, |row| Some(self.remove(self.alone(row, None)?, offset)))?;
        let rest = super::embed_here(&mut draft, &rest.solve(work)?);
        Some(draft.finish(match rest.as_i64() {
            Some(constant) if constant == 0 || self.op == Binary::Add => plus(sum, constant),
            _ => sum.binary(self.op, rest),
        }))
    }
}
