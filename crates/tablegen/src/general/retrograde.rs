//! Games with cycles: list the whole graph, then work backwards from its ends. What is never decided is a draw.

use std::sync::atomic::Ordering::Relaxed;

use mexlab_model::grouped;
use rayon::prelude::*;

use super::mover::Mover;
use super::{Task, WORK_PER_DEPTH};
use crate::halt::{Attempt, Halt};
use crate::meter::Meter;
use crate::rows::Rows;
use crate::storage::{Cell, Node};

/// Units of work for numbering, reversing and following one move.
const WORK_PER_MOVE: u64 = 40;
const POSITIONS_PER_PIECE: usize = 256;
const PIECES_AT_ONCE: usize = 64;
/// With cycles one line of play may visit every position, so the depth limit bounds how many lie outside the
/// rows, beyond this many for each row. A long key counts several times.
const UNCOUNTED_PER_ROW: u64 = 8;
const BYTES_PER_DEPTH: usize = 64;
/// Play is taken to climb once this many positions outside the rows have each been the largest so far.
const CLIMBS_BEFORE_DOUBT: u64 = 1024;

pub(super) fn solve(task: Task, rows: &Rows) -> Attempt<()> {
    let mut graph = Graph::default();
    let explored = graph.explore(task, rows);
    if explored.is_ok() {
        graph.nodes.iter().zip(decide(&graph)).for_each(|(&node, value)| task.nodes.set(node, value.into()));
    } else {
        graph.nodes.iter().for_each(|&node| task.nodes.cell(node).store(Cell::UNTOUCHED, Relaxed));
    }
    explored
}

/// The unsolved positions, numbered as they are met. Each one's cell holds its number as a mark.
#[derive(Default)]
struct Graph {
    nodes: Vec<Node>,
    /// The numbers of each position's unsolved options, end to end, and where each position's end.
    edges: Vec<u32>,
    edge_ends: Vec<usize>,
    /// For each position, how many options must be found to win before it is lost.
    open: Vec<u32>,
    /// Positions whose value needs no options.
    ends: Vec<(u32, i32)>,
    /// A position, and the value of an option that was solved before.
    solved_options: Vec<(u32, i32)>,
    outside_rows: u64,
    /// The largest bulk outside the rows, and how often it has risen.
    highest: u64,
    climbs: u64,
}

/// The options of some positions in a row.
#[derive(Default)]
struct Piece {
    children: Vec<Node>,
    /// For each position: where its children end, its value if that needs no options, and its work.
    positions: Vec<(usize, Option<i64>, u64)>,
}

impl Piece {
    fn fill(&mut self, mover: &mut Mover, nodes: &[Node]) -> Attempt<()> {
        self.children.clear();
        self.positions.clear();
        for &node in nodes {
            let (mut value, mut work) = (mover.recall(node), 0);
            if value.is_none() {
                let expansion = mover.expand(node)?;
                work = expansion.work + expansion.moves as u64 * WORK_PER_MOVE;
                self.children.extend_from_slice(&mover.children);
                if expansion.moves == 0 {
                    value = Some(mover.at_end(node)?);
                }
            }
            self.positions.push((self.children.len(), value, work));
        }
        Ok(())
    }
}

impl Graph {
    fn explore(&mut self, task: Task, rows: &Rows) -> Attempt<()> {
        task.nodes.memory.check(8 * rows.len() as u64)?;
        for row in rows.iter().filter(|&row| task.nodes.value(row).is_none()) {
            self.number(task, row)?;
        }
        let most_outside = task.limits.depth.saturating_add(UNCOUNTED_PER_ROW * rows.len() as u64);
        let (mut mover, mut piece) = (Mover::new(task), Piece::default());
        let (mut work, mut reported) = (0, 0);
        while self.open.len() < self.nodes.len() {
            let next = &self.nodes[self.open.len()..];
            if next.len() > POSITIONS_PER_PIECE && task.meter.shares(work) {
                let parts = next.par_chunks(POSITIONS_PER_PIECE).take(PIECES_AT_ONCE);
                let fill = |mover: &mut Mover, part: &[Node]| {
                    let mut piece = Piece::default();
                    piece.fill(mover, part).map(|()| piece)
                };
                for piece in parts.map_init(|| Mover::new(task), fill).collect::<Vec<_>>() {
                    work += self.add(task, &piece?, most_outside)?;
                }
            } else {
                piece.fill(&mut mover, &next[..next.len().min(POSITIONS_PER_PIECE)])?;
                work += self.add(task, &piece, most_outside)?;
            }
            if work - reported >= Meter::BATCH {
                let spent = task.meter.spend(work - std::mem::replace(&mut reported, work));
                if spent.is_err()
                    && self.climbs >= CLIMBS_BEFORE_DOUBT
                    && self.outside_rows > UNCOUNTED_PER_ROW * rows.len() as u64
                {
                    task.doubt();
                }
                spent?;
                task.meter.report(self.open.len(), self.nodes.len());
                // Room for the lists to double, and for the reversed graph.
                let lists = 12 * self.edges.capacity() + 48 * self.nodes.capacity();
                task.nodes.memory.check((lists + 16 * self.solved_options.capacity()) as u64)?;
            }
        }
        Ok(task.meter.spend(work - reported)?)
    }

    /// The number of an unsolved node, given now if it has none.
    #[inline]
    fn number(&mut self, task: Task, node: Node) -> Attempt<u32> {
        let cell = task.nodes.cell(node);
        if cell.load(Relaxed) == Cell::UNTOUCHED {
            if self.nodes.len() >= 1 << 29 {
                return Err(Halt::OutOfMemory);
            }
            cell.store(Cell::mark(self.nodes.len() as u32), Relaxed);
            self.nodes.push(node);
            if !task.nodes.is_bounded(node) {
                self.outside_rows += 1 + (task.nodes.stored_key(node).len() / BYTES_PER_DEPTH) as u64;
            }
        }
        Ok(Cell::number_of(cell.load(Relaxed)))
    }

    /// Takes in the next positions, and gives their work.
    fn add(&mut self, task: Task, piece: &Piece, most_outside: u64) -> Attempt<u64> {
        let mut start = 0;
        for &(end, value, work) in &piece.positions {
            let position = self.open.len() as u32;
            let (mut open, mut nearest_loss, mut farthest_win) = (0, i32::MIN, 0);
            for &child in &piece.children[std::mem::replace(&mut start, end)..end] {
                match task.nodes.value(child).map(|value| value as i32) {
                    Some(loss @ ..0) => nearest_loss = nearest_loss.max(loss),
                    Some(win @ 1..) => farthest_win = farthest_win.max(win),
                    Some(0) => open += 1,
                    None => {
                        let number = self.number(task, child)?;
                        self.edges.push(number);
                        open += 1;
                    }
                }
            }
            if nearest_loss > i32::MIN {
                self.solved_options.push((position, nearest_loss));
                open += 1;
            } else if farthest_win > 0 {
                self.solved_options.push((position, farthest_win));
                open += 1;
            }
            self.ends.extend(value.filter(|&value| value != 0).map(|value| (position, value as i32)));
            self.open.push(open);
            self.edge_ends.push(self.edges.len());
            let node = self.nodes[position as usize];
            if !task.nodes.is_bounded(node) && task.bulk(node) > self.highest {
                (self.highest, self.climbs) = (task.bulk(node), self.climbs + 1);
                self.outside_rows += if self.climbs >= CLIMBS_BEFORE_DOUBT { work / WORK_PER_DEPTH } else { 0 };
            }
            if self.outside_rows > most_outside {
                let reached = task.describe(self.nodes[self.nodes.len() - 1]);
                let count = grouped(self.nodes.len());
                return Err(task
                    .endless(format!("it reaches {count} positions, such as {reached}, and goes on"))
                    .into());
            }
        }
        Ok(piece.positions.iter().map(|(_, _, work)| work).sum())
    }

    /// For each position, where its predecessors start in the second list.
    fn reversed(&self) -> (Vec<usize>, Vec<u32>) {
        let mut starts = vec![0; self.nodes.len() + 1];
        self.edges.iter().for_each(|&child| starts[child as usize] += 1);
        (1..starts.len()).for_each(|i| starts[i] += starts[i - 1]);
        let (mut parents, mut start) = (vec![0; self.edges.len()], 0);
        for (parent, &end) in self.edge_ends.iter().enumerate() {
            for &child in &self.edges[std::mem::replace(&mut start, end)..end] {
                starts[child as usize] -= 1;
                parents[starts[child as usize]] = parent as u32;
            }
        }
        (starts, parents)
    }
}

/// Values become known in order of distance, so a win takes its nearest end and a loss its farthest.
fn decide(graph: &Graph) -> Vec<i32> {
    let (starts, parents) = graph.reversed();
    let mut values = vec![0i32; graph.nodes.len()];
    let mut open = graph.open.clone();
    let ends = graph.ends.iter().map(|&(position, value)| (value, position, true));
    let mut given: Vec<_> = ends.chain(graph.solved_options.iter().map(|&(at, value)| (value, at, false))).collect();
    given.sort_by_key(|(value, ..)| value.abs());
    let mut given = given.into_iter().peekable();
    let (mut decided, mut followed) = (Vec::<u32>::new(), 0);
    loop {
        let next = decided.get(followed).map(|&position| (values[position as usize], position, true));
        let is_sooner = |(value, ..): &(i32, u32, bool)| next.is_none_or(|(next, ..)| value.abs() < next.abs());
        let Some((value, position, is_own)) = given.next_if(is_sooner).or_else(|| next.inspect(|_| followed += 1))
        else {
            return values;
        };
        let told = if is_own {
            values[position as usize] = value;
            &parents[starts[position as usize]..starts[position as usize + 1]]
        } else {
            std::slice::from_ref(&position)
        };
        for &parent in told {
            let at = parent as usize;
            open[at] -= 1;
            if values[at] == 0 && (value < 0 || open[at] == 0) {
                values[at] = -value - value.signum();
                decided.push(parent);
            }
        }
    }
}
