//! Races the two searches on a small position of the game, since which is quicker depends on the game.
//!
//! Large nimbers make the selective search ask about one position many times. The race is by counted work
//! and from seeded play, so it ends the same on every run.

use std::sync::atomic::AtomicBool;

use fastrand::Rng;
use mexlab_model::ErrorKind;

use super::blank_nodes;
use super::mobility::Mobility;
use super::search::{MOST_DEPTH, Searcher, Stop};
use crate::general::mover::Mover;
use crate::general::{Task, crew};
use crate::halt::{Attempt, Halt};
use crate::rows::Rows;
use crate::storage::Node;

/// Random games are played until they have passed this many positions, or taken this much work.
const SAMPLES: usize = 400;
const WORK_FOR_SAMPLES: u64 = 4_000_000;
/// The race is run on the largest position of one game that the full search solves with this much work.
const WORK_FOR_RACE: u64 = 6_000_000;

/// The order in which to try moves, if the selective search wins.
pub(super) fn run(task: Task, root: Node, wins_suffice: bool) -> Attempt<Option<Mobility>> {
    let root = task.nodes.key(root, &mut Vec::new()).to_vec();
    let nodes = blank_nodes(task)?;
    let scratch = Task { nodes: &nodes, known: &[], selection: None, ..task };
    let Some((samples, first_game)) = play_at_random(scratch, nodes.intern(&mut nodes.finder(), &root)?)? else {
        return Ok(None);
    };
    let mobility = Mobility::fit(samples.iter().map(|&(node, moves)| (nodes.stored_key(node), moves)));

    // Each position reaches all that come after it, so the work so far is what it would take by itself.
    let (meter, mut largest) = (task.meter.apart(WORK_FOR_RACE).aside(), None);
    for &(position, _) in samples[..first_game].iter().rev() {
        let mut rows = Rows::default();
        rows.push(position);
        match crew::solve(Task { meter: &meter, ..scratch }, &rows) {
            Ok(()) => largest = Some((position, meter.spent())),
            Err(Halt::Failed(error)) if error.kind() == ErrorKind::Budget => break,
            Err(halt) => return Err(halt),
        }
    }
    task.meter.spend(meter.spent())?;
    let Some((position, work)) = largest else { return Ok(None) };

    let (meter, fresh, stop) = (task.meter.apart(work).aside(), blank_nodes(task)?, AtomicBool::new(false));
    let mut searcher = Searcher::new(Task { nodes: &fresh, meter: &meter, ..scratch }, &mobility, &stop, false);
    let raced = searcher.solve(nodes.stored_key(position), wins_suffice).and_then(|_| searcher.report());
    drop(searcher);
    task.meter.spend(meter.spent())?;
    match raced {
        Ok(()) => Ok(Some(mobility)),
        Err(Stop::Halt(Halt::OutOfMemory)) => Err(Halt::OutOfMemory),
        Err(_) => Ok(None),
    }
}

/// Positions with their numbers of moves, and how many of them the first game passed.
type Samples = (Vec<(Node, usize)>, usize);

/// `None` if a game is too long for the selective search.
fn play_at_random(task: Task, root: Node) -> Attempt<Option<Samples>> {
    let (mut mover, mut rng) = (Mover::new(task), Rng::with_seed(1));
    let (mut samples, mut first_game, mut work) = (Vec::new(), 0, 0);
    while samples.len() < SAMPLES && work < WORK_FOR_SAMPLES {
        let (mut position, start) = (Some(root), samples.len());
        while let Some(node) = position {
            if samples.len() - start == MOST_DEPTH {
                return Ok(None);
            }
            let expansion = mover.expand(node)?;
            task.meter.spend(expansion.work)?;
            work += expansion.work;
            samples.push((node, expansion.moves));
            let left = rng.choice(mover.options.iter().collect::<Vec<_>>()).map_or(0..0, |(_, left)| left);
            position = mover.children[left].iter().copied().max_by_key(|&child| task.bulk(child));
        }
        first_game = if start == 0 { samples.len() } else { first_game };
    }
    Ok(Some((samples, first_game)))
}
