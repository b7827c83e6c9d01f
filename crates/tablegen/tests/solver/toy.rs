//! Games written as closures, on positions of one part.

use std::ops::ControlFlow;
use std::sync::Arc;

use mexlab_model::{Booleans, Budget, Game, GameInfo, Options, Play, Result, Value, Worker, packed};
use mexlab_tablegen::{Settings, Solver};

/// A gain and the components that are left.
pub type Move = (i64, Vec<i64>);
type Rule<T> = Arc<dyn Fn(i64) -> T + Send + Sync>;

pub const AMPLE: Budget = Budget { rows: usize::MAX, work: u64::MAX, deadline: None };

#[derive(Clone)]
pub struct Toy {
    pub info: GameInfo,
    pub moves: Rule<Result<Vec<Move>>>,
    pub ending: Rule<i64>,
    pub rows: Rule<Vec<i64>>,
    /// Writes each position as a string, which keeps it out of the dense box.
    pub as_text: bool,
}

impl Toy {
    pub fn new(play: Play, moves: impl Fn(i64) -> Vec<Move> + Send + Sync + 'static) -> Toy {
        Toy {
            info: GameInfo { parameters: vec!["n".into()], play, ..GameInfo::default() },
            moves: Arc::new(move |n| Ok(moves(n))),
            ending: Arc::new(|_| 0),
            rows: Arc::new(|size| (0..=size).collect()),
            as_text: false,
        }
    }

    /// Normal play, with each move leading to one position.
    pub fn plain(moves: impl Fn(i64) -> Vec<i64> + Send + Sync + 'static) -> Toy {
        Toy::new(Play::Normal, move |n| moves(n).into_iter().map(|next| (0, vec![next])).collect())
    }

    pub fn with_rows(mut self, rows: impl Fn(i64) -> Vec<i64> + Send + Sync + 'static) -> Toy {
        self.info.has_positions = true;
        Toy { rows: Arc::new(rows), ..self }
    }

    pub fn position(&self, n: i64) -> Vec<Value> {
        vec![if self.as_text { n.to_string().as_str().into() } else { n.into() }]
    }

    pub fn solver(&self) -> Solver {
        self.solver_with(Settings::default())
    }

    pub fn solver_with(&self, settings: Settings) -> Solver {
        Solver::new(Arc::new(self.clone()), None, settings)
    }
}

pub fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}

impl Game for Toy {
    fn info(&self) -> &GameInfo {
        &self.info
    }

    fn worker(&self) -> Box<dyn Worker + '_> {
        Box::new(Player { toy: self, steps: 0 })
    }
}

struct Player<'a> {
    toy: &'a Toy,
    steps: u64,
}

fn number(position: &[u8]) -> i64 {
    let value = packed::unpack(position, &[]).remove(0);
    value.to_i64().unwrap_or_else(|| value.as_str().unwrap().parse().unwrap())
}

impl Worker for Player<'_> {
    fn positions(&mut self, size: u64, row: &mut dyn FnMut(&[u8]) -> ControlFlow<()>) -> Result<Booleans> {
        let rows = (self.toy.rows)(size as i64);
        let _ = rows.into_iter().try_for_each(|n| row(&packed::pack(&self.toy.position(n)).unwrap()));
        Ok(vec![false])
    }

    fn options(&mut self, position: &[u8], out: &mut Options) -> Result<()> {
        out.clear();
        for (gain, left) in (self.toy.moves)(number(position))? {
            for n in left {
                packed::push_value(&mut out.bytes, &self.toy.position(n)[0])?;
                out.end_component();
            }
            out.end_move(gain);
            // Dear enough that small tables are shared among threads.
            self.steps += 250;
        }
        Ok(())
    }

    fn ending(&mut self, position: &[u8]) -> Result<i64> {
        Ok((self.toy.ending)(number(position)))
    }

    fn steps(&self) -> u64 {
        self.steps
    }
}
