//! Testing a law at single positions beyond the table, where the game can be solved cheaply.

use fastrand::Rng;
use mexlab_model::law::{Evaluator, Law};
use mexlab_model::{Budget, Role, Value};

use super::Source;
use super::strides::{Stride, strides};
use super::trial::{Example, Verdict};
use crate::work::Work;

const PATHS: usize = 36;
const MOST_PROBES: usize = 400;
const FIRST_CREDIT: i32 = 6;
const COST_OF_FAILURE: i32 = 3;
/// Milliseconds of work for all the probes of one law, and for a first and a second try at one position.
const ALL_PROBES: f64 = 180.0;
const ONE_PROBE: [f64; 2] = [0.4, 6.0];
/// How many neighbours are searched for a change of outcome.
const SCAN: i64 = 24;
/// A formula takes fewer steps than this at any position.
const MOST_STEPS: u64 = 400_000;

type Position = Vec<Value>;

pub struct Far<'a> {
    source: &'a Source<'a>,
    law: &'a Law,
    evaluator: Evaluator,
    random: Rng,
    work: Work,
    probes: usize,
    /// A position at which the law gave no value, or gave it slowly.
    trouble: Option<Position>,
}

impl<'a> Far<'a> {
    pub fn new(source: &'a Source<'a>, law: &'a Law) -> Far<'a> {
        let work = source.work(ALL_PROBES);
        Far { source, law, evaluator: law.evaluator(), random: Rng::with_seed(3), work, probes: 0, trouble: None }
    }

    /// Gives the number of probes that agree with the law. `rivals` are as short, and fit as well.
    pub fn test(mut self, rivals: &[Law], known: &[Example]) -> Result<usize, Verdict> {
        let sheet = &self.source.sheet;
        let arity = sheet.table.inputs().count();
        if sheet.table.sizes.is_empty() || self.law.main.parameters.len() > arity {
            return Ok(0);
        }
        let strides = strides(sheet);
        let mut paths: Vec<Vec<Position>> = match strides.len() {
            0 => self.larger_rows(),
            count => (0..PATHS).map(|path| self.path(&strides, path % count, path / count)).collect(),
        };
        if let Some(position) = self.trouble.take() {
            self.probe(&position, 1.0)?;
            let reason = format!("it gives no quick answer at {:.120}", sheet.describe(&position));
            return Err(Verdict::Doubted(reason));
        }
        for rival in rivals.iter().filter(|rival| rival.main.parameters.len() == arity) {
            if !known.iter().any(|example| example.refutes(rival)) {
                self.settle(rival, &paths)?;
            }
        }
        // A probe that fails is the dearest kind, so each stride must earn its failures with successes.
        let mut credits = vec![FIRST_CREDIT; strides.len().max(1)];
        for step in 0..paths.iter().map(Vec::len).max().unwrap_or(0) {
            for (index, path) in paths.iter_mut().enumerate().filter(|(_, path)| step < path.len()) {
                let credit = &mut credits[index % strides.len().max(1)];
                if *credit <= 0 || self.work.is_out() || self.probes >= MOST_PROBES {
                    continue;
                }
                if self.probe(&path[step], 1.0)? {
                    *credit += 1;
                } else {
                    *credit -= COST_OF_FAILURE;
                    path.clear();
                }
            }
        }
        Ok(self.probes)
    }

    /// Where the law and a rival disagree, the game must decide between them.
    fn settle(&mut self, rival: &Law, paths: &[Vec<Position>]) -> Result<(), Verdict> {
        let mut evaluator = rival.evaluator();
        let mut disputed = Vec::new();
        for path in paths {
            let differs = |p: &Position| evaluator.eval(p).is_some_and(|value| Some(value) != self.evaluator.eval(p));
            disputed.extend(path.iter().position(differs).map(|step| (step, &path[step])));
        }
        if disputed.is_empty() || !self.source.sheet.holds(rival) {
            return Ok(());
        }
        disputed.sort_by_key(|(step, _)| *step);
        for (_, position) in disputed.iter().take(3) {
            if self.probe(position, 6.0)? {
                return Ok(());
            }
        }
        let position = self.source.sheet.describe(disputed[0].1);
        let reason = format!("so does {:.200}, and the two differ at {position:.120}", rival.summary());
        Err(Verdict::Doubted(reason))
    }

    /// Whether the game could be solved at this position. It is an error if the law is wrong there.
    fn probe(&mut self, position: &[Value], patience: f64) -> Result<bool, Verdict> {
        let Source { evidence, sheet, settings, .. } = self.source;
        for milliseconds in ONE_PROBE {
            let work = self.source.work(milliseconds * patience).left();
            let budget = Budget { rows: usize::MAX, work, deadline: Some(settings.deadline) };
            self.work.spend(work as usize);
            let Some(value) = evidence.probe(&self.law.target, position, budget) else { continue };
            if self.evaluator.eval(position).as_ref() == Some(&value) {
                self.probes += 1;
                return Ok(true);
            }
            let inputs = sheet.table.inputs().map(|column| column.name.clone()).zip(position.iter().cloned());
            let hints = sheet.table.with_role(Role::Derived);
            let hints =
                hints.filter_map(|hint| Some((hint.name.clone(), evidence.probe(&hint.name, position, budget)?)));
            let cells = inputs.chain([(self.law.target.clone(), value)]).chain(hints).collect();
            return Err(Verdict::Refuted(vec![Example { rank: None, position: position.to_vec(), cells }]));
        }
        Ok(false)
    }

    fn larger_rows(&mut self) -> Vec<Vec<Position>> {
        let size = self.source.sheet.table.sizes.iter().max().copied().unwrap_or(0);
        let budget =
            Budget { rows: 1 << 22, work: self.work.left() / 4, deadline: Some(self.source.settings.deadline) };
        let rows = self.source.evidence.sample(size + size.div_ceil(4), PATHS, budget).map(|(rows, _)| rows);
        rows.into_iter().flatten().filter(|row| !self.source.sheet.contains(row)).map(|row| vec![row]).collect()
    }

    fn predict(&mut self, position: Option<Position>) -> Option<Value> {
        let position = position.filter(|_| self.trouble.is_none())?;
        let before = self.evaluator.steps();
        let value = self.evaluator.eval(&position);
        if value.is_none() || self.evaluator.steps() - before > MOST_STEPS {
            self.trouble = Some(position);
        }
        value
    }

    /// Positions ever further along one stride, chosen where the law's outcome changes.
    fn path(&mut self, strides: &[Stride], stride: usize, turn: usize) -> Vec<Position> {
        let sheet = &self.source.sheet;
        // Thin positions are cheap to solve, and the least like the table's: most paths start small.
        let among = [30, 300, 3_000, usize::MAX][turn % 4].min(sheet.len());
        let mut start = sheet.position(self.random.usize(..among));
        for _ in 0..turn % 3 {
            let other = &strides[self.random.usize(..strides.len())];
            start = other.take(&start, self.random.i64(1..6), self.random.u64(..)).unwrap_or(start);
        }
        let (stride, seed) = (&strides[stride], self.random.u64(..));
        let at = |distance: i64| stride.take(&start, distance, seed);
        let mut path = Vec::new();
        let mut near = 1;
        while near < stride.reach() {
            let far = near + 1 + (near as f64 * (0.3 + self.random.f64() * (1.0 + path.len() as f64 / 2.0))) as i64;
            if at(near).is_some_and(|position| !sheet.contains(&position)) {
                let mut distances = self.boundary(&at, near, far.min(stride.reach()));
                // Laws of bits turn at powers of two, which a scan would never meet.
                if let (Stride::Add { parts, unit: 1 }, 1) = (stride, turn % 2) {
                    let first = start[parts[0]].to_i64().unwrap_or(0);
                    let power = (first.saturating_add(near).max(1) as u64).next_power_of_two() as i64;
                    distances.push(power.saturating_sub(first + self.random.i64(0..2)).clamp(near, stride.reach()));
                }
                for position in distances.into_iter().filter_map(at) {
                    self.predict(Some(position.clone()));
                    path.push(position);
                }
            }
            near = far;
        }
        path
    }

    /// Two neighbouring distances between `near` and `far` at which the law differs, or else just `near`.
    fn boundary(&mut self, at: &impl Fn(i64) -> Option<Position>, mut near: i64, mut far: i64) -> Vec<i64> {
        let first = self.predict(at(near));
        if self.predict(at(far)) == first {
            match (near + 1..far.min(near + SCAN)).find(|&distance| self.predict(at(distance)) != first) {
                Some(distance) => return vec![distance - 1, distance],
                None => return vec![near],
            }
        }
        while far - near > 1 {
            let middle = near.midpoint(far);
            if self.predict(at(middle)) == first { near = middle } else { far = middle }
        }
        vec![near, far]
    }
}
