//! Answers for positions and sums that need not be rows.
//!
//! Their searches keep their own storage and only read the table's, so asking never changes how it grows.

use std::ops::ControlFlow;
use std::sync::{Arc, Mutex, OnceLock, PoisonError, RwLock};

use mexlab_model::{Budget, Error, Play, Result, packed};

use crate::Outcome;
use crate::engine::{Engine, search};
use crate::fast::LEAST_WORK_PER_CELL;
use crate::general::{Selection, Task, sum_key};
use crate::halt::{Attempt, Halt};
use crate::meter::Meter;
use crate::rows::Rows;
use crate::storage::{Nodes, Point, Shape, Valuation};

/// What earlier searches found.
#[derive(Default)]
pub(crate) struct Memo {
    acyclic: OnceLock<Nodes>,
    cyclic: OnceLock<Nodes>,
    classes: OnceLock<Nodes>,
    /// Retrograde analysis keeps its numbering in the cells.
    in_retrograde: Mutex<()>,
    selection: Selection,
}

impl Memo {
    /// For asking who wins one position. Any nimber but 0 may come out as 1.
    pub fn for_win() -> Memo {
        Memo { selection: Selection::new(true), ..Memo::default() }
    }
}

#[derive(Clone, Default)]
struct Tables {
    /// The values of the largest table so far, and its number of rows.
    largest: Option<(Arc<Nodes>, usize)>,
    /// A box that a fast path filled to answer a question.
    extension: Option<Arc<Nodes>>,
}

impl Tables {
    fn nodes(&self) -> impl Iterator<Item = &Nodes> {
        self.largest.iter().map(|(nodes, _)| &**nodes).chain(self.extension.as_deref())
    }

    fn look_up(&self, key: &[u8]) -> Option<(Valuation, i64)> {
        self.nodes().find_map(|nodes| Some((nodes.valuation, nodes.look_up(key)?)))
    }
}

#[derive(Default)]
pub(crate) struct Answers {
    tables: RwLock<Tables>,
    /// Held while a box is filled. It has the last box that was given up, with the work it was allowed.
    extending: Mutex<Option<(Shape, u64)>>,
    example_row: OnceLock<Vec<u8>>,
}

impl Answers {
    pub fn remember(&self, nodes: &Arc<Nodes>, rows: usize) {
        let largest = &mut self.tables.write().unwrap_or_else(PoisonError::into_inner).largest;
        if largest.as_ref().is_none_or(|(_, most)| rows >= *most) {
            *largest = Some((Arc::clone(nodes), rows));
        }
    }

    /// A packed row, which shows where rows have frozensets: a table holds those as tuples.
    pub fn example_row(&self, engine: &Engine) -> &[u8] {
        /// The longest among so many rows of each of the first sizes, since an empty tuple shows nothing.
        const ROWS: usize = 64;
        const SIZES: u64 = 4;
        const STEPS: u64 = 100_000;
        self.example_row.get_or_init(|| {
            let (mut worker, mut longest) = (engine.game.worker(), Vec::new());
            worker.cap_steps(STEPS);
            for size in (0..=SIZES).filter(|_| engine.game.info().has_positions) {
                let mut count = 0;
                // Mistakes in the rules are reported by the listing that meets them.
                let _ = worker.positions(size, &mut |row| {
                    if row.len() > longest.len() {
                        row.clone_into(&mut longest);
                    }
                    count += 1;
                    if count < ROWS { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
                });
            }
            longest
        })
    }

    fn tables(&self) -> std::sync::RwLockReadGuard<'_, Tables> {
        self.tables.read().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(crate) struct Question<'a> {
    pub engine: &'a Engine,
    pub answers: &'a Answers,
    pub memo: &'a Memo,
    pub budget: Budget,
}

impl Question<'_> {
    /// For a sum of packed positions. `booleans` serves only to word errors.
    pub fn outcome(&self, sum: &[Vec<u8>], booleans: &[bool]) -> Result<Outcome> {
        let info = self.engine.game.info();
        if sum.len() != 1 && (info.play == Play::Scoring || info.has_ending) {
            return Err(Error::input("positions of a game with scores or an ending do not form sums"));
        }
        if self.engine.valuation().is_partisan() {
            return Err(Error::input("in a partisan game, who wins depends on who is to move"));
        }
        if sum.len() > 1
            && let Some(turn) = self.engine.turn()
        {
            return Err(turn.refusal("it is played as a sum"));
        }
        if let [position] = sum
            && let Some((valuation, value)) = self.in_tables(position)
        {
            return Ok(Outcome::of(valuation, value));
        }
        self.of_keys(sum, booleans).map_err(|halt| self.explain(halt))
    }

    pub fn in_tables(&self, key: &[u8]) -> Option<(Valuation, i64)> {
        self.answers.tables().look_up(key)
    }

    pub fn explain(&self, halt: Halt) -> Error {
        match halt {
            Halt::Failed(error) => error,
            _ => Error::limit(format!(
                "the search from this position needs more than {} of memory; --max-memory sets the limit",
                self.engine.memory.limit
            )),
        }
    }

    fn of_keys(&self, keys: &[Vec<u8>], booleans: &[bool]) -> Attempt<Outcome> {
        let meter = self.engine.meter(self.budget).aside();
        let valuation = self.engine.valuation();
        let value = |valuation, key: &[u8]| self.value(valuation, key, &meter, booleans);
        let mut whole = Vec::new();
        sum_key(&mut keys.iter().map(Vec::as_slice).collect::<Vec<_>>(), &mut whole);
        let acyclic = match valuation {
            Valuation::Nimber => keys.iter().try_fold(0, |sum, key| Ok(sum ^ value(valuation, key)?)),
            _ => value(valuation, &whole),
        };
        match acyclic {
            Err(Halt::Cycle(_)) => {
                let _alone = self.memo.in_retrograde.lock().unwrap_or_else(PoisonError::into_inner);
                Ok(Outcome::of(Valuation::Distance, value(Valuation::Distance, &whole)?))
            }
            value => Ok(Outcome::of(valuation, value?)),
        }
    }

    pub fn value(&self, valuation: Valuation, key: &[u8], meter: &Meter, booleans: &[bool]) -> Attempt<i64> {
        let store = match valuation {
            Valuation::Distance => &self.memo.cyclic,
            Valuation::Class => &self.memo.classes,
            _ => &self.memo.acyclic,
        };
        let recall = || {
            let in_table = self.in_tables(key).filter(|found| found.0 == valuation);
            in_table.map(|found| found.1).or_else(|| store.get()?.look_up(key))
        };
        if let Some(value) = recall().or_else(|| self.extend(valuation, key).and_then(|()| recall())) {
            return Ok(value);
        }
        let nodes = match store.get() {
            Some(nodes) => nodes,
            None => {
                let fresh = Nodes::new(valuation, Shape::default(), &self.engine.memory)?;
                store.get_or_init(|| fresh)
            }
        };
        let tables = self.answers.tables().clone();
        let known: Vec<&Nodes> = tables.nodes().filter(|nodes| nodes.valuation == valuation).collect();
        let (root, mut rows) = (nodes.intern(&mut nodes.finder(), key)?, Rows::default());
        rows.push(root);
        let selection = self.engine.selecting(&self.memo.selection);
        search(Task { known: &known, selection, ..self.engine.task(nodes, meter, booleans) }, &rows)?;
        // Only a search for who wins leaves its row unsolved.
        Ok(nodes.value(root).unwrap_or(1))
    }

    /// Lets a fast path fill a box that holds the position, if that is within the budget.
    fn extend(&self, valuation: Valuation, mut key: &[u8]) -> Option<()> {
        let plan = self.engine.plan().filter(|_| valuation != Valuation::Distance)?;
        let point: Point = std::iter::from_fn(|| packed::take_int(&mut key)).collect();
        (point.len() == self.engine.game.info().parameters.len()).then_some(())?;
        let mut given_up = self.answers.extending.lock().unwrap_or_else(PoisonError::into_inner);
        let tables = self.answers.tables().clone();
        let earlier = tables.nodes().filter(|nodes| nodes.valuation == valuation && nodes.shape.volume() > 0).last();
        if tables.nodes().any(|nodes| nodes.shape.cell(&point).is_some()) {
            return Some(());
        }
        // Questions tend to creep upwards, so the box grows by half at least.
        let widen = |((low, high), &part): ((i64, i64), &i64)| {
            (low.min(part), if part > high { part.max(high.saturating_add((high - low) / 2)) } else { high })
        };
        let widened = earlier.map(|nodes| nodes.shape.bounds().zip(&point).map(widen).collect());
        let most_cells = usize::try_from(self.budget.work / LEAST_WORK_PER_CELL).unwrap_or(usize::MAX);
        let sweep = |bounds: Vec<(i64, i64)>| {
            let corner = bounds.iter().map(|bounds| bounds.1).collect();
            plan.sweep(&bounds, vec![point.clone(), corner], most_cells)
        };
        let sweep = widened.and_then(sweep).or_else(|| sweep(point.iter().map(|&part| (part, part)).collect()))?;
        if given_up.as_ref().is_some_and(|(shape, work)| *shape == sweep.shape && self.budget.work <= *work) {
            return None;
        }
        *given_up = Some((sweep.shape.clone(), self.budget.work));
        let nodes = match earlier {
            Some(earlier) => earlier.reshaped(sweep.shape.clone()),
            None => Nodes::new(valuation, sweep.shape.clone(), &self.engine.memory),
        };
        let nodes = nodes.ok()?;
        sweep.fill(&nodes, &self.engine.meter(self.budget).aside()).ok()?;
        self.answers.tables.write().unwrap_or_else(PoisonError::into_inner).extension = Some(Arc::new(nodes));
        Some(())
    }
}
