//! The moves between the smallest rows, as evidence for the methods.

use mexlab_lang::law::read_moves;
use mexlab_model::{Genre, Limits, Options, Play, Work, packed};
use rustc_hash::FxHashMap;

use crate::oracle::Oracle;
use crate::problem::{Moves, Problem};

/// The moves of so many rows are listed, for as long as this much work lasts.
const MOST_ROWS: usize = 4_000;
const MILLISECONDS: f64 = 20.0;
const MOST_STEPS: u64 = 100_000;

/// The problem's first `rows` must be the table's smallest. `None` unless the rows are positions of a game.
pub fn among(oracle: &Oracle, problem: &Problem, rows: usize) -> Option<Moves> {
    let game =
        oracle.evidence.rules().filter(|game| game.info().genre == Genre::Impartial && game.info().start.is_none())?;
    let pack = |rank: usize| packed::pack(&oracle.ranked.position(rank)).ok();
    let positions: Vec<Vec<u8>> = (0..rows.min(MOST_ROWS)).map(pack).collect::<Option<_>>()?;
    let ranks: FxHashMap<&[u8], u32> = positions.iter().map(Vec::as_slice).zip(0..).collect();
    let (mut worker, mut options, mut pairs) = (game.worker(), Options::default(), Vec::new());
    let mut work: Work = oracle.work_to_search(MILLISECONDS);
    worker.cap_steps(MOST_STEPS);
    for (position, from) in positions.iter().zip(0..) {
        options.clear();
        if worker.options(position, &mut options).is_err() || !work.spend(100 * options.moves.len()) {
            break;
        }
        let singles = options.iter().filter(|(_, components)| components.len() == 1);
        pairs.extend(
            singles.filter_map(|(_, components)| Some((from, *ranks.get(options.component(components.start))?))),
        );
    }
    let inputs = Vec::from_iter(problem.inputs.iter().map(|input| (input.name.clone(), input.kind.clone())));
    let is_plain =
        game.info().play == Play::Normal && !game.info().has_ending && game.info().parameters.len() == inputs.len();
    let source = oracle.evidence.source().filter(|_| is_plain);
    let to_a_loss = source.and_then(|source| read_moves(source, &inputs, &Limits::default()).ok());
    (!pairs.is_empty()).then_some(Moves { pairs, to_a_loss })
}
