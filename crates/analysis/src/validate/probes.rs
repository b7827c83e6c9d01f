//! Attacking a law beyond the table, where its value changes and where it differs from its rivals.

use fastrand::Rng;
use mexlab_model::law::{Evaluator, Expr, Function, Law, Unary};
use mexlab_model::{Genre, Value, Work};
use rustc_hash::{FxHashMap, FxHashSet};

use super::definition::{Definition, Test};
use super::support::value_bits;
use super::{Example, FAR_STEPS, Objection};
use crate::oracle::{Oracle, Position, Stride, magnitude};

const PATHS: usize = 36;
const MOST_PROBES: usize = 400;
/// A probe that fails is the dearest kind, so each stride must earn its failures with successes.
const FIRST_CREDIT: i32 = 6;
const COST_OF_FAILURE: i32 = 3;
/// Milliseconds of work for choosing the positions, for solving them, and for applying the definition.
const AIMING: f64 = 60.0;
const SOLVING: f64 = 260.0;
const DEFINING: f64 = 120.0;
/// Milliseconds for ever more patient tries at one position, and how many times that a dispute may take.
const ONE_PROBE: [f64; 3] = [0.1, 0.8, 6.0];
const PATIENCE: f64 = 6.0;
/// How many neighbours are searched for a change of outcome.
const SCAN: i64 = 24;
/// A path ends where the law takes more steps than this, or its value more bits.
const MOST_STEPS: u64 = 20_000;
const MOST_BITS: f64 = 400.0;
/// A recursion that steps down by one from a smaller position stays well within the evaluator's depth.
const DEEP_POSITION: f64 = 300.0;

/// The positions at which a law stood.
#[derive(Default)]
pub struct Survived {
    pub solved: Vec<Position>,
    pub consistent: Vec<Position>,
}

struct Attack<'a> {
    oracle: &'a Oracle<'a>,
    law: &'a Law,
    evaluator: Evaluator,
    /// One that gives up after [`FAR_STEPS`], for choosing positions.
    scout: Evaluator,
    /// The work of one evaluation, apart from the steps that it counts.
    work_to_evaluate: usize,
    random: Rng,
    work: Work,
    /// Whether the last evaluation was too dear to go further.
    is_tired: bool,
    /// A position at which the law has no value.
    undefined: Option<Position>,
    survived: Survived,
}

/// `rivals` are as short as the law, and may fit the table as well.
pub fn attack(oracle: &Oracle, law: &Law, rivals: &[Law]) -> Result<Survived, Objection> {
    let frontier = oracle.frontier();
    if !frontier.has_rules && rivals.is_empty() {
        return Ok(Survived::default());
    }
    let factors = |e: &Expr| matches!(e, Expr::Unary(Unary::PrimeFactors | Unary::IsPrime | Unary::Zeckendorf, _));
    let is_dear = law.functions().flat_map(Function::expressions).any(|e| e.any(&mut |e| factors(e)));
    let mut attack = Attack {
        oracle,
        law,
        evaluator: law.evaluator(),
        scout: law.evaluator().within(FAR_STEPS),
        work_to_evaluate: if is_dear { 30_000 } else { 600 },
        random: Rng::with_seed(3),
        work: oracle.work_to_refute(AIMING),
        is_tired: false,
        undefined: None,
        survived: Survived::default(),
    };
    let mut paths = attack.among_larger_rows();
    let lanes = frontier.strides.len();
    for index in (0..PATHS).filter(|_| lanes > 0) {
        let mut work = attack.work.fork(1.0 / (PATHS - index) as f64);
        std::mem::swap(&mut attack.work, &mut work);
        paths.push((1 + index % lanes, attack.path(&frontier.strides[index % lanes], index / lanes)));
        work.spend(attack.work.spent() as usize);
        attack.work = work;
    }
    attack.work = oracle.work_to_refute(SOLVING);
    let is_game = oracle.evidence.rules().is_some_and(|rules| rules.info().genre != Genre::Function);
    if let Some(position) = attack.undefined.take().filter(|_| is_game) {
        attack.probe(&position, 1.0)?;
        return Err(Objection::Doubted(format!("It has no value at {:.120}.", oracle.ranked.describe(&position))));
    }
    rivals.iter().try_for_each(|rival| attack.settle(rival, &paths))?;
    if frontier.has_rules {
        attack.work = oracle.work_to_refute(SOLVING);
        attack.solve(&paths, lanes + 1)?;
        attack.define(&paths)?;
        if attack.work.is_late() {
            return Err(Objection::Doubted("The time ran out before it was tested. Give a larger --time.".into()));
        }
    }
    Ok(attack.survived)
}

/// Positions that get ever harder to solve, with the number of the stride that made them.
type Path = (usize, Vec<Position>);

impl Attack<'_> {
    /// Solves the positions of all paths, the nearest first.
    fn solve(&mut self, paths: &[Path], lanes: usize) -> Result<(), Objection> {
        let mut credits = vec![FIRST_CREDIT; lanes];
        let mut is_open = vec![true; paths.len()];
        let mut done = FxHashSet::default();
        for step in 0..paths.iter().map(|(_, path)| path.len()).max().unwrap_or(0) {
            for ((lane, path), is_open) in paths.iter().zip(&mut is_open) {
                let has_room = !self.work.is_out() && self.survived.solved.len() < MOST_PROBES;
                if let Some(position) = path.get(step).filter(|_| has_room && *is_open && credits[*lane] > 0)
                    && done.insert(position)
                {
                    *is_open = self.probe(position, 1.0)?;
                    credits[*lane] += if *is_open { 1 } else { -COST_OF_FAILURE };
                }
            }
        }
        Ok(())
    }

    /// Applies the game's definition along each path, for as long as its positions have few enough moves.
    fn define(&mut self, paths: &[Path]) -> Result<(), Objection> {
        let mut work = self.oracle.work_to_refute(DEFINING);
        let Some(mut definition) = work.share(0.25, |work| Definition::of(self.oracle, self.law, work)) else {
            return Ok(());
        };
        for (index, (_, path)) in paths.iter().enumerate() {
            let mut part = work.fork((3.0 / (paths.len() - index) as f64).min(0.5));
            for position in path.iter().take_while(|_| !work.is_out()) {
                match definition.test(position, &mut part) {
                    Test::Agrees => self.survived.consistent.push(position.clone()),
                    // If the law is right here, it is wrong one move on, where it may not be meant to hold.
                    Test::Contradicts if self.probe(position, PATIENCE)? => {
                        let words = self.oracle.ranked.describe(position);
                        return Err(Objection::Doubted(format!("It is wrong one move on from {words:.120}.")));
                    }
                    Test::Contradicts => return Err(Objection::Inconsistent(position.clone())),
                    Test::Unknown if part.is_out() => break,
                    Test::Unknown => {}
                }
            }
            work.spend(part.spent() as usize);
        }
        Ok(())
    }

    /// Where the law and a rival disagree, the game must decide between them.
    fn settle(&mut self, rival: &Law, paths: &[Path]) -> Result<(), Objection> {
        let (oracle, mut evaluator) = (self.oracle, rival.evaluator().within(FAR_STEPS));
        let mut disputed = Vec::new();
        for (_, path) in paths {
            let mut differs = |position: &Position| {
                let before = evaluator.effort();
                let value = oracle.arguments(rival, position).and_then(|arguments| evaluator.eval(&arguments));
                (evaluator.effort() - before <= MOST_STEPS).then(|| value.is_some() && value != self.predict(position))
            };
            let step = path.iter().map_while(&mut differs).position(|differs| differs);
            disputed.extend(step.map(|step| (step, &path[step])));
        }
        if disputed.is_empty() || !oracle.ranked.holds(rival) {
            return Ok(());
        }
        disputed.sort_by_key(|(step, _)| *step);
        for (_, position) in disputed.iter().take(3) {
            if self.probe(position, PATIENCE)? {
                return Ok(());
            }
        }
        let (rival, position) = (rival.summary(), oracle.ranked.describe(disputed[0].1));
        Err(Objection::Doubted(format!("\"{rival:.200}\" fits as well. The value at {position:.120} would decide.")))
    }

    /// Whether the game could be solved at this position. It is an error if the law is wrong there.
    fn probe(&mut self, position: &[Value], patience: f64) -> Result<bool, Objection> {
        let Oracle { evidence, ranked, .. } = self.oracle;
        for milliseconds in ONE_PROBE {
            let budget = self.oracle.work_to_refute(milliseconds * patience).budget(1.0, usize::MAX);
            self.work.spend(budget.work as usize);
            let Some(value) = evidence.probe(&self.law.target, position, budget) else { continue };
            let is_deep = self.may_recur_too_deep(position);
            let evaluator = if is_deep { &mut self.scout } else { &mut self.evaluator };
            let predicted = self.oracle.arguments(self.law, position).map(|arguments| evaluator.eval(&arguments));
            let predicted = predicted.filter(|value| value.is_some() || !is_deep);
            if predicted.as_ref().is_none_or(|predicted| predicted.as_ref() == Some(&value)) {
                self.survived.solved.extend(predicted.is_some().then(|| position.to_vec()));
                return Ok(predicted.is_some());
            }
            let inputs = ranked.table.inputs().map(|column| column.name.clone()).zip(position.iter().cloned());
            let cells =
                inputs.chain([(self.law.target.clone(), value)]).chain(evidence.hints(position).unwrap_or_default());
            let example = Example { rank: None, position: position.to_vec(), cells: cells.collect() };
            return Err(Objection::Refuted(vec![example]));
        }
        Ok(false)
    }

    /// Whether the evaluator's limits, and not the law, would be why it gives no value here.
    fn may_recur_too_deep(&self, position: &[Value]) -> bool {
        let is_recursive = self.law.functions().any(|function| function.calls(&function.name));
        is_recursive && position.iter().map(magnitude).sum::<f64>() > DEEP_POSITION
    }

    /// The smallest of the larger rows for each value that the law gives them, and a spread of the others.
    fn among_larger_rows(&mut self) -> Vec<Path> {
        let mut rows: Vec<&Position> = self.oracle.frontier().larger.iter().collect();
        let spread: Vec<Position> = rows.iter().step_by(rows.len() / 16 + 1).map(|&row| row.clone()).collect();
        rows.sort_by_cached_key(|row| row.iter().map(magnitude).sum::<f64>() as u64);
        let mut places: FxHashMap<Option<Value>, usize> = FxHashMap::default();
        let mut paths = vec![(0, spread)];
        for row in rows {
            if self.work.left() < self.work.spent() * 3 {
                break;
            }
            let place = *places.entry(self.predict(row)).or_insert(paths.len());
            paths.extend((place == paths.len() && place < PATHS / 4).then_some((0, Vec::new())));
            if let Some((_, path)) = paths.get_mut(place).filter(|(_, path)| path.len() < PATHS) {
                path.push(row.clone());
            }
        }
        paths
    }

    fn predict(&mut self, position: &[Value]) -> Option<Value> {
        let before = self.scout.effort();
        let value = self.scout.eval(&self.oracle.arguments(self.law, position)?);
        let steps = self.scout.effort() - before;
        self.work.spend(self.work_to_evaluate + 40 * steps as usize);
        self.is_tired |= steps > MOST_STEPS || value.as_ref().is_some_and(|value| value_bits(value) > MOST_BITS);
        if value.is_none() && !self.is_tired {
            self.undefined.get_or_insert_with(|| position.to_vec());
        }
        value
    }

    /// Positions ever further along one stride, chosen where the law's outcome changes.
    fn path(&mut self, stride: &Stride, turn: usize) -> Vec<Position> {
        let (ranked, frontier) = (&self.oracle.ranked, self.oracle.frontier());
        // Thin positions are cheap to solve, and the least like the table's: most paths start small.
        let among = [30, 300, 3_000, usize::MAX][turn % 4].min(ranked.len());
        let mut start = ranked.position(self.random.usize(..among));
        for _ in 0..turn % 3 {
            let other = &frontier.strides[self.random.usize(..frontier.strides.len())];
            let moved = other.take(&start, self.random.i64(1..6), self.random.u64(..));
            start = moved.filter(|moved| frontier.admits(moved)).unwrap_or(start);
        }
        let seed = self.random.u64(..);
        let at = |distance: i64| stride.take(&start, distance, seed).filter(|position| frontier.admits(position));
        let (mut path, mut near) = (Vec::new(), 1);
        self.is_tired = false;
        while near <= stride.reach() && !self.is_tired {
            // Steps start short, where positions can be solved, and never skip an order of magnitude.
            let growth = 0.3 + self.random.f64() * (1.0 + path.len() as f64 / 4.0).min(7.0);
            let far = (near + 1).saturating_add((near as f64 * growth) as i64);
            if at(near).is_some_and(|position| !ranked.contains(&position)) {
                let mut distances = self.boundary(&at, near, far.min(stride.reach()));
                // Laws of bits turn at powers of two, which a scan would never meet.
                if let (Stride::Add { parts, unit: 1 }, 1) = (stride, turn % 2) {
                    let first = start[parts[0]].to_i64().unwrap_or(0);
                    let power = (first.saturating_add(near).max(1) as u64).next_power_of_two() as i64;
                    distances.push(power.saturating_sub(first + self.random.i64(0..2)).clamp(near, stride.reach()));
                }
                for position in distances.into_iter().filter_map(at) {
                    path.extend((!self.is_tired && self.predict(&position).is_some()).then_some(position));
                }
            }
            near = if near < stride.reach() { far.min(stride.reach()) } else { far };
        }
        path
    }

    /// Two neighbouring distances between `near` and `far` at which the law differs, or else just `near`.
    fn boundary(&mut self, at: &impl Fn(i64) -> Option<Position>, mut near: i64, mut far: i64) -> Vec<i64> {
        let mut predict = |distance: i64| {
            (!self.is_tired && !self.work.is_out()).then(|| at(distance).and_then(|position| self.predict(&position)))
        };
        let Some(first) = predict(near) else { return vec![near] };
        let mut differs = |distance: i64| predict(distance).is_some_and(|value| value != first);
        if !differs(far) {
            let change = (near + 1..far.min(near + SCAN)).find(|&distance| differs(distance));
            return change.map_or(vec![near], |distance| vec![distance - 1, distance]);
        }
        while far - near > 1 {
            let middle = near.midpoint(far);
            if differs(middle) { far = middle } else { near = middle }
        }
        vec![near, far]
    }
}
