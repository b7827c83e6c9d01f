//! One thread's view of the game as a graph of nodes.

use std::ops::Range;

use mexlab_model::{Dense, DenseOutcome, Error, GameInfo, Options, Play, Result, Worker};
use smallvec::SmallVec;

use super::sums::{self, Summer};
use super::{Task, cost};
use crate::halt::Attempt;
use crate::partisan::Appraiser;
use crate::storage::{Finder, Node, Nodes, Point, Valuation};

/// What is known of a position beside the moves that were left in the mover.
pub(super) struct Expansion {
    /// All moves, those that were folded at once included.
    pub moves: usize,
    /// The largest `gain - value` among the folded moves.
    pub best: i64,
    pub work: u64,
}

pub(super) struct Mover<'a> {
    task: Task<'a>,
    info: &'a GameInfo,
    worker: Box<dyn Worker + 'a>,
    finder: Finder<'a>,
    summer: Summer,
    key: Vec<u8>,
    point: Point,
    folds_densely: bool,
    /// Right's options in a partisan game, before they join Left's.
    spare: Options,
    /// The moves that remain to be looked up. Except with nimbers or in a partisan game, each has one component.
    pub options: Options,
    /// The node of each component of `options`.
    pub children: Vec<Node>,
}

impl<'a> Mover<'a> {
    pub fn new(task: Task<'a>) -> Mover<'a> {
        let mut worker = task.game.worker();
        if let Some(work) = task.meter.of_side_question() {
            worker.cap_steps(work / cost::STEP);
        }
        Mover {
            task,
            info: task.game.info(),
            worker,
            finder: task.nodes.finder(),
            summer: Summer::default(),
            key: Vec::new(),
            point: Point::from_elem(0, task.nodes.shape.axes().len()),
            folds_densely: task.turn.is_none() && !task.nodes.valuation.is_partisan(),
            spare: Options::default(),
            options: Options::default(),
            children: Vec::new(),
        }
    }

    /// The value that an earlier search found.
    #[inline]
    pub fn recall(&mut self, node: Node) -> Option<i64> {
        self.task.known.iter().find_map(|known| known.look_up(self.task.nodes.key(node, &mut self.key)))
    }

    /// The value of a position with no move, unless it is a nimber.
    pub fn at_end(&mut self, node: Node) -> Result<i64> {
        let mut ending = || self.worker.ending(self.task.nodes.key(node, &mut self.key));
        Ok(match (self.info.play, self.info.has_ending) {
            (Play::Scoring, true) => ending()?,
            (_, true) => ending()?.signum(),
            (Play::Scoring, false) => 0,
            (Play::Normal, false) => -1,
            (Play::Misere, false) => 1,
        })
    }

    /// Like `expand`, but lets compiled rules fold the moves to solved cells: nimbers are stamped into `seen`.
    #[inline]
    pub fn fold(&mut self, node: Node, seen: &mut [u32], stamp: u32) -> Attempt<Expansion> {
        if self.folds_densely && Nodes::in_box(node) {
            let nodes = self.task.nodes;
            nodes.shape.write_point(node as usize, &mut self.point);
            let before = self.worker.steps();
            let (axes, cells) = (nodes.shape.axes(), nodes.cells());
            let mut dense = Dense { axes, cells, seen, stamp, missed: &mut self.options };
            if let DenseOutcome::Folded { best, moves } = self.worker.dense(&self.point, &mut dense)? {
                let mut work =
                    cost::DENSE_POSITION + (self.worker.steps() - before) * cost::STEP + moves * cost::DENSE_MOVE;
                self.children.clear();
                if !self.options.moves.is_empty() {
                    self.settle_sums(node)?;
                    work += self.find_children()?;
                }
                return Ok(Expansion { moves: moves as usize, best, work });
            }
            self.folds_densely = false;
        }
        self.expand(node)
    }

    /// Leaves all moves of the node in `options` and `children`.
    pub fn expand(&mut self, node: Node) -> Attempt<Expansion> {
        let expansion = self.list(node)?;
        Ok(Expansion { work: expansion.work + self.find_children()?, ..expansion })
    }

    /// Leaves all moves of the node in `options`, and gives no node to what they leave.
    pub fn list(&mut self, node: Node) -> Attempt<Expansion> {
        let key = self.task.nodes.key(node, &mut self.key);
        let mut parts = SmallVec::<[&[u8]; 16]>::new();
        if !adds_values(self.task.nodes.valuation) && may_split(self.info) {
            parts.extend(sums::components(key, self.info.parameters.len()));
        } else {
            parts.push(key);
        }
        let steps = if parts.len() == 1 {
            let before = self.worker.steps();
            match self.task.nodes.valuation.is_partisan() {
                true => Appraiser::options(&mut *self.worker, key, &mut self.options, &mut self.spare)?,
                false => self.worker.options(key, &mut self.options)?,
            }
            self.worker.steps() - before
        } else {
            let steps = self.summer.options(&mut *self.worker, &parts, &mut self.options)?;
            steps + self.options.moves.len() as u64 * cost::SUM_STEPS
        };
        drop(parts);
        let moves = self.options.moves.len();
        let work =
            cost::POSITION + steps * cost::STEP + moves as u64 * cost::PACKED_MOVE + self.options.bytes.len() as u64;
        self.settle_sums(node)?;
        Ok(Expansion { moves, best: i64::MIN, work })
    }

    /// Where values do not add, makes one position of each sum that a move leaves. Refuses sums that cannot be.
    fn settle_sums(&mut self, node: Node) -> Result<()> {
        let nodes = self.task.nodes;
        if let Some(turn) = self.task.turn.filter(|_| self.options.iter().any(|(_, left)| left.len() > 1)) {
            return Err(turn.refusal(&format!("a move from {} leaves a sum", self.task.describe(node))));
        }
        if !adds_values(nodes.valuation) && self.options.iter().any(|(_, left)| left.len() != 1) {
            if !may_split(self.info) {
                let game = if self.info.play == Play::Scoring { "a scoring game" } else { "a game with an ending" };
                let place = self.task.describe(node);
                let message = format!("a move from {place} yields a list of positions, but {game} cannot split");
                return Err(Error::input(message));
            }
            self.refuse_split_into_itself(node)?;
            self.summer.merge(&mut *self.worker, &mut self.options)?;
        }
        Ok(())
    }

    /// Gives the work for the components outside the box.
    fn find_children(&mut self) -> Attempt<u64> {
        let (nodes, options) = (self.task.nodes, &self.options);
        self.children.clear();
        let components = 0..options.component_ends.len();
        nodes.intern_all(&mut self.finder, components, |i| options.component(i), &mut self.children)?;
        Ok(self.children.iter().filter(|&&child| !Nodes::in_box(child)).count() as u64 * cost::INDEXED_COMPONENT)
    }

    /// Such a move is a pass at best, and otherwise lets sums grow for ever. Searching them would hide the slip.
    fn refuse_split_into_itself(&mut self, node: Node) -> Result<()> {
        let (key, options) = (self.task.nodes.key(node, &mut self.key), &self.options);
        let holds_itself = |left: &Range<usize>| left.len() > 1 && left.clone().any(|i| options.component(i) == key);
        let Some(left) = options.iter().map(|(_, left)| left).find(holds_itself) else { return Ok(()) };
        let parts: Vec<u8> = left.flat_map(|i| options.component(i)).copied().collect();
        let (place, sum) = (self.task.describe(node), self.task.describe_key(&parts));
        Err(Error::input(format!("play never ends: a move splits {place} into {sum}, which holds the position itself"))
            .with_note(
                "Should each part be non-empty, as with `range(1, n)`? To allow a pass, yield the position alone.",
            ))
    }
}

/// Whether the components of a sum are solved one by one. Otherwise the whole sum is a node.
fn adds_values(valuation: Valuation) -> bool {
    valuation == Valuation::Nimber || valuation.is_partisan()
}

fn may_split(info: &GameInfo) -> bool {
    info.play != Play::Scoring && !info.has_ending
}
