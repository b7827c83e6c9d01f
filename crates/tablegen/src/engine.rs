//! Solves one size: chooses the storage, lets a fast path fill what it can, and searches for the rest.

use std::sync::{Arc, OnceLock};

use mexlab_form::Form;
use mexlab_model::{Budget, Error, Game, Genre, Play, Result, Value};
use mexlab_partisan::Store;

use crate::fast::{Plan, Rereading};
use crate::general::{Selection, Task};
use crate::halt::{Attempt, Halt};
use crate::listing::Listing;
use crate::meter::Meter;
use crate::partisan::Cells;
use crate::rows::Rows;
use crate::storage::{Memory, Nodes, Shape, Valuation};
use crate::turn::Turn;
use crate::{Detail, Method, RowFilter, Settings, Solved, endless, function, start};

/// A box is worth its empty cells up to this many for each row.
const CELLS_PER_ROW: usize = 32;
/// A fast path fills a box of this many cells sooner than a search would solve a few far rows.
const SMALL_FOR_FAST_PATH: usize = 1 << 22;

pub(crate) struct Engine {
    pub game: Arc<dyn Game>,
    pub settings: Settings,
    pub memory: Arc<Memory>,
    pub filter: Option<Arc<dyn RowFilter>>,
    /// Who wins is all that is asked, so a table may lack `sg` where that saves work.
    pub wins_suffice: bool,
    /// The canonical forms of a partisan game.
    pub values: Arc<Store>,
    /// For rules that have no form as they stand.
    pub rereading: Option<Arc<Rereading>>,
    form: Option<Arc<Form>>,
    plan: OnceLock<Option<Plan>>,
    turn: OnceLock<Option<Turn>>,
    rows_end: OnceLock<Result<()>>,
}

impl Engine {
    pub fn new(game: Arc<dyn Game>, form: Option<Arc<Form>>, settings: Settings) -> Engine {
        let form = form.filter(|_| settings.method == Method::Auto);
        Engine {
            game,
            memory: Memory::new(settings.limits.memory_bytes),
            settings,
            filter: None,
            rereading: None,
            wins_suffice: false,
            form,
            plan: OnceLock::new(),
            values: Arc::default(),
            turn: OnceLock::new(),
            rows_end: OnceLock::new(),
        }
    }

    /// The same rules and memory, with only the rows that pass the filter.
    pub fn keeping(&self, filter: Arc<dyn RowFilter>) -> Engine {
        Engine {
            memory: Arc::clone(&self.memory),
            values: Arc::clone(&self.values),
            filter: Some(filter),
            ..self.apart()
        }
    }

    /// The same rules, rows and limits, with nothing in memory.
    pub fn apart(&self) -> Engine {
        let engine = Engine::new(Arc::clone(&self.game), self.form.clone(), self.settings.clone());
        Engine {
            filter: self.filter.clone(),
            rereading: self.rereading.clone(),
            wins_suffice: self.wins_suffice,
            ..engine
        }
    }

    pub fn check_that_rows_end(&self) -> Result<()> {
        self.rows_end.get_or_init(|| endless::check_smallest_sizes(&*self.game, &self.settings.limits)).clone()
    }

    pub fn is_function(&self) -> bool {
        self.game.info().genre == Genre::Function
    }

    /// Whether the rows must be listed one by one. Otherwise they are a whole cube.
    pub fn lists_rows(&self) -> bool {
        self.game.info().has_positions || self.filter.is_some()
    }

    pub fn meter(&self, budget: Budget) -> Meter<'_> {
        Meter::within(&self.settings, budget)
    }

    /// A result as the table holds it.
    pub fn reduced(&self, result: Value) -> Result<Value> {
        match &self.settings.modulus {
            Some(modulus) => result.reduced(modulus),
            None => Ok(result),
        }
    }

    pub fn plan(&self) -> Option<&Plan> {
        self.plan
            .get_or_init(|| Plan::of(self.form.as_ref().filter(|_| self.turn_if_it_may_split().is_none())?))
            .as_ref()
    }

    /// The part of the position that says whose turn it is, if there is one.
    pub fn turn(&self) -> Option<&Turn> {
        self.turn.get_or_init(|| Turn::of(&*self.game)).as_ref()
    }

    /// A form may show that there is no need to look: no move leaves a sum, or the position is one number.
    fn turn_if_it_may_split(&self) -> Option<&Turn> {
        let may_be_wrong =
            |form: &Form| form.parameters.len() > 1 && form.moves.iter().any(|of| of.components.len() > 1);
        self.form.as_deref().is_none_or(may_be_wrong).then(|| self.turn())?
    }

    pub fn valuation(&self) -> Valuation {
        match Valuation::of(self.game.info()) {
            Valuation::Canonical if self.settings.detail == Detail::Outcome => Valuation::Class,
            valuation => valuation,
        }
    }

    pub fn task<'a>(&'a self, nodes: &'a Nodes, meter: &'a Meter<'a>, booleans: &'a [bool]) -> Task<'a> {
        let (limits, values, turn) = (&self.settings.limits, &*self.values, self.turn_if_it_may_split());
        Task { game: &*self.game, nodes, known: &[], limits, meter, booleans, values, turn, selection: None }
    }

    /// `None` if every move must be searched.
    pub fn selecting<'a>(&self, selection: &'a Selection) -> Option<&'a Selection> {
        (self.settings.method == Method::Auto).then_some(selection)
    }

    /// What a fast path or a search needs for each row of an all-integer game.
    pub fn bytes_per_row(&self) -> u64 {
        if self.is_function() {
            // An answer is held in its stretch, and then once more in the whole list.
            return 2 * size_of::<Value>() as u64;
        }
        self.valuation().bytes_per_cell() + self.plan().map_or(0, Plan::bytes_per_cell)
    }

    /// Solves the rows, starting from the values of a smaller size if they are given.
    pub fn solve(&self, listing: &Listing, earlier: Option<&Nodes>, meter: &Meter) -> Attempt<Solved> {
        match self.game.info().start {
            _ if self.is_function() => function::solve(self, listing, meter),
            Some(_) => start::solve(self, listing, earlier, meter),
            None => self.solve_positions(listing, earlier, meter),
        }
    }

    /// Like [`Engine::solve`], for a listing of positions.
    pub fn solve_positions(&self, listing: &Listing, earlier: Option<&Nodes>, meter: &Meter) -> Attempt<Solved> {
        let valuation = earlier.map_or(self.valuation(), |nodes| nodes.valuation);
        let plan = self.plan().filter(|_| valuation != Valuation::Distance);
        let most_cells = SMALL_FOR_FAST_PATH.max(listing.offered.saturating_mul(CELLS_PER_ROW));
        let sweep = plan.and_then(|plan| plan.sweep(&listing.bounds()?, listing.some_points(), most_cells));
        let shape = sweep.as_ref().map_or_else(|| plain_shape(listing), |sweep| sweep.shape.clone());
        let nodes = match earlier {
            Some(earlier) => earlier.reshaped(shape)?,
            None => Nodes::new(valuation, shape, &self.memory)?,
        };
        let rows = listing.place(&nodes, meter)?;
        let mut methods = Vec::new();
        let has_numbers = !valuation.is_partisan() && valuation != Valuation::Distance;
        let method = match (sweep, &self.rereading) {
            (Some(sweep), _) => sweep.fill(&nodes, meter).map(|()| Some(sweep.method()))?,
            (None, Some(rereading)) if has_numbers && self.turn().is_none() => {
                rereading.fill(&nodes, &rows, most_cells, meter)?
            }
            (None, _) => None,
        };
        if let Some(method) = method {
            let solved = rows.iter().filter(|&row| nodes.value(row).is_some()).count();
            methods.extend((2 * solved > rows.len()).then_some(method));
            if solved == rows.len() {
                return Ok(self.solved(nodes, rows, listing, methods));
            }
        }
        let selection = Selection::new(self.wins_suffice);
        let task = Task { selection: self.selecting(&selection), ..self.task(&nodes, meter, &listing.booleans) };
        match search(task, &rows) {
            Ok(()) if selection.is_in_use() => {
                methods.push("selective: a search of only the positions that the answer needs");
                if rows.iter().all(|row| nodes.value(row).is_some()) {
                    return Ok(self.solved(nodes, rows, listing, methods));
                }
                let signs = Nodes::new(Valuation::Sign, nodes.shape.clone(), &self.memory)?;
                let same_rows = listing.place(&signs, meter)?;
                for (row, same) in rows.iter().zip(same_rows.iter()) {
                    signs.set(same, if nodes.value(row) == Some(0) { -1 } else { 1 });
                }
                Ok(self.solved(signs, same_rows, listing, methods))
            }
            Err(Halt::Cycle(_)) => {
                drop((nodes, rows, selection));
                let cyclic = Nodes::new(Valuation::Distance, Shape::default(), &self.memory)?;
                self.solve_positions(listing, Some(&cyclic), meter)
            }
            Err(Halt::Sum) => {
                drop((nodes, rows));
                let canonical = Nodes::new(Valuation::Canonical, Shape::default(), &self.memory)?;
                self.solve_positions(listing, Some(&canonical), meter)
            }
            searched => {
                searched?;
                methods.push(general_method(&nodes));
                let partisan = Cells::of(self, &nodes, &rows, meter, &listing.booleans)?;
                Ok(Solved { partisan, ..self.solved(nodes, rows, listing, methods) })
            }
        }
    }

    fn solved(&self, nodes: Nodes, rows: Rows, listing: &Listing, methods: Vec<&str>) -> Solved {
        let method = methods.join("; for the other rows, ");
        Solved::new(self, nodes, rows, listing.booleans.clone(), method)
    }
}

/// Gives [`Halt::Cycle`] only where cycles are allowed.
pub(crate) fn search(task: Task, rows: &Rows) -> Attempt<()> {
    task.solve(rows).map_err(|halt| match halt {
        Halt::Cycle(node) if task.game.info().play == Play::Scoring => {
            let message =
                format!("a scoring game repeats a position: play from {} can return to it", task.describe(node));
            Error::input(message).with_note("A score needs play to end. Forbid the move that closes the cycle.").into()
        }
        other => other,
    })
}

/// The box around the rows, if they are integers that fill enough of it.
pub(crate) fn plain_shape(listing: &Listing) -> Shape {
    // Moves mostly lead down to 0, below the rows.
    let is_near = |low: i64, high: i64| low <= (high - low).max(2) || listing.offered > listing.count;
    let down_to_zero = |&(low, high): &(i64, i64)| (if low > 0 && is_near(low, high) { 0 } else { low }, high);
    let fits = |shape: &Shape| shape.volume() <= listing.offered.saturating_mul(CELLS_PER_ROW);
    let choose = |bounds: Vec<(i64, i64)>| {
        Shape::spanning(bounds.iter().map(down_to_zero)).filter(fits).or_else(|| Shape::spanning(bounds).filter(fits))
    };
    listing.bounds().and_then(choose).unwrap_or_default()
}

fn general_method(nodes: &Nodes) -> &'static str {
    match (nodes.valuation, nodes.shape.volume()) {
        (Valuation::Distance, _) => "general: retrograde analysis, since play can repeat",
        (Valuation::Canonical, _) => "general: a search for canonical forms",
        (_, 0) => "general: a search over packed positions",
        _ => "general: a search over a dense array",
    }
}
