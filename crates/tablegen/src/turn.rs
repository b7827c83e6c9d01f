//! Recognises rules that keep the turn in the position.
//!
//! Such rules are right for a single game. In a sum each component would have a turn of its own, which only the
//! moves in that component pass on. A turn is known by what the moves do to it, on the small positions of the game.

use std::collections::{BTreeSet, VecDeque};
use std::ops::{ControlFlow, Range};

use mexlab_model::{Error, Game, Genre, Options, Play, Worker, packed};
use rustc_hash::FxHashSet;

/// The positions that are played. In an ordinary game the first few rule out every part.
const POSITIONS: usize = 600;
/// They are reached from the sizes up to this, and from the last of the first rows of each.
const LARGEST_SIZE: u64 = 256;
const ROWS_LISTED: usize = 256;
const ROWS_TAKEN: usize = 16;
/// The loop turns and calls that all of this may take.
const STEPS: u64 = 2_000_000;

/// A part of the position that says whose turn it is, as it stands in a message.
#[derive(Clone, Debug)]
pub(crate) struct Turn(String);

impl Turn {
    pub fn of(game: &dyn Game) -> Option<Turn> {
        let info = game.info();
        let has_sums = info.genre == Genre::Impartial && info.play != Play::Scoring && !info.has_ending;
        (has_sums && !info.declared_impartial).then_some(())?;
        let mut worker = game.worker();
        worker.cap_steps(STEPS);
        let mut sample = Sample { worker: &mut *worker, played: Vec::new(), suspects: None };
        let mut seen = FxHashSet::default();
        for size in (0..=LARGEST_SIZE.ilog2()).map(|power| 1 << power) {
            sample.play(size, &mut seen, info.parameters.len())?;
        }
        let suspects = sample.suspects.take()?;
        let part = suspects.into_iter().find(|suspect| sample.is_turn(suspect))?.part;
        let name = &info.parameters[part.parameter];
        Some(Turn(part.item.map_or_else(|| name.clone(), |item| format!("{name}[{item}]"))))
    }

    /// `cause` says how a sum arises.
    pub fn refusal(&self, cause: &str) -> Error {
        Error::input(format!(
            "this is a partisan game, since `{}` says whose turn it is, but {cause}: each component would get a turn \
             of its own",
            self.0
        ))
        .with_note(
            "Leave the turn out of the position, and write left_moves and right_moves in place of moves. If each \
             component really has such a switch of its own, write IMPARTIAL = True.",
        )
    }
}

/// A parameter, or the item at one end of it.
#[derive(Clone, Copy)]
struct Part {
    parameter: usize,
    /// 0 or -1.
    item: Option<i8>,
}

impl Part {
    /// Its bytes, and those of each of its fellow items.
    fn locate(self, position: &[u8]) -> Option<(Range<usize>, Vec<Range<usize>>)> {
        let whole = values(position, 0).nth(self.parameter)?;
        let Some(item) = self.item else { return Some((whole, Vec::new())) };
        let mut content = &position[whole.start + 1..whole.end];
        packed::take_int(&mut content);
        let first = whole.end - content.len();
        let mut items: Vec<_> = match position[whole.start] {
            packed::TUPLE => values(&position[..whole.end], first).collect(),
            packed::STR if content.is_ascii() => (first..whole.end).map(|at| at..at + 1).collect(),
            _ => return None,
        };
        let last = items.len().checked_sub(1)?;
        Some((items.remove(if item == 0 { 0 } else { last }), items))
    }

    fn read(self, position: &[u8]) -> Option<&[u8]> {
        Some(&position[self.locate(position)?.0])
    }

    fn replaced(self, position: &[u8], by: &[u8]) -> Vec<u8> {
        let own = self.locate(position).map_or(0..0, |(own, _)| own);
        [&position[..own.start], by, &position[own.end..]].concat()
    }
}

/// Where each packed value lies, from `start` on.
fn values(bytes: &[u8], mut start: usize) -> impl Iterator<Item = Range<usize>> {
    std::iter::from_fn(move || {
        let mut rest = &bytes[start..];
        packed::take_value(&mut rest, false)?;
        Some(std::mem::replace(&mut start, bytes.len() - rest.len())..start)
    })
}

/// A part that every move so far has changed: to one of two values, or by counting up.
struct Suspect {
    part: Part,
    /// What moves have made of it.
    after: BTreeSet<Vec<u8>>,
    counts: bool,
    /// An item that takes the same values as its fellows is one of them, such as the first of a row of coins.
    fellows: BTreeSet<Vec<u8>>,
}

impl Suspect {
    /// Whether it is still a suspect after these moves from `position`, which all leave `after` in it.
    fn survives(&mut self, position: &[u8], after: &[u8]) -> bool {
        let Some((own, fellows)) = self.part.locate(position) else { return false };
        let before = &position[own];
        self.counts &= counted_on(before, 1).is_some_and(|next| next == after);
        self.after.insert(after.to_vec());
        self.fellows.extend(fellows.into_iter().map(|fellow| position[fellow].to_vec()));
        before != after && (self.counts || self.after.len() <= 2)
    }
}

fn counted_on(mut number: &[u8], by: i64) -> Option<Vec<u8>> {
    packed::pack(&[packed::take_int(&mut number)?.checked_add(by)?.into()]).ok()
}

struct Sample<'a> {
    worker: &'a mut dyn Worker,
    /// The positions that have moves.
    played: Vec<Vec<u8>>,
    /// `None` before the first of them.
    suspects: Option<Vec<Suspect>>,
}

impl Sample<'_> {
    /// Plays on from some rows of this size. `None` once no suspect is left.
    fn play(&mut self, size: u64, seen: &mut FxHashSet<Vec<u8>>, parameters: usize) -> Option<()> {
        let (mut open, most) = (self.starts(size), seen.len() + POSITIONS / (LARGEST_SIZE.ilog2() as usize + 1));
        while let Some(position) = open.pop_front().filter(|_| seen.len() < most && self.worker.steps() < STEPS) {
            if !seen.insert(position.clone()) {
                continue;
            }
            // What becomes of the turn in a component without moves does not matter.
            let mut components: Vec<_> =
                self.moves(&position).into_iter().flatten().flatten().take(ROWS_LISTED).collect();
            components.retain(|component| self.moves(component).is_some_and(|moves| !moves.is_empty()));
            let Some(first) = components.first() else { continue };
            let suspects = self.suspects.get_or_insert_with(|| {
                let parts = (0..parameters)
                    .flat_map(|parameter| [None, Some(0), Some(-1)].map(|item| Part { parameter, item }));
                parts
                    .map(|part| Suspect { part, after: BTreeSet::new(), counts: true, fellows: BTreeSet::new() })
                    .collect()
            });
            suspects.retain_mut(|suspect| {
                let after = suspect.part.read(first);
                components.iter().all(|component| suspect.part.read(component) == after)
                    && after.is_some_and(|after| suspect.survives(&position, after))
            });
            (!suspects.is_empty()).then_some(())?;
            open.extend(components);
            self.played.push(position);
        }
        Some(())
    }

    fn starts(&mut self, size: u64) -> VecDeque<Vec<u8>> {
        let mut rows = Vec::new();
        if self.worker.steps() < STEPS {
            // Mistakes in the rules are reported by the search that meets them.
            let _ = self.worker.positions(size, &mut |row| {
                rows.push(row.to_vec());
                if rows.len() < ROWS_LISTED { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            });
        }
        let start = |row: &Vec<u8>| {
            let mut position = Vec::new();
            self.worker.start(row, &mut position).ok().map(|()| position)
        };
        rows.iter().rev().take(ROWS_TAKEN).filter_map(start).collect()
    }

    /// The components that each move leaves. `None` if the rules fail there.
    fn moves(&mut self, position: &[u8]) -> Option<Vec<Vec<Vec<u8>>>> {
        let mut options = Options::default();
        self.worker.options(position, &mut options).ok()?;
        Some(options.iter().map(|(_, left)| left.map(|index| options.component(index).to_vec()).collect()).collect())
    }

    /// The moves from the position with `value` in this part, with the part left out of what they leave.
    fn moves_with(&mut self, part: Part, position: &[u8], value: &[u8]) -> Option<BTreeSet<Vec<Vec<u8>>>> {
        let without = |left: Vec<Vec<u8>>| left.iter().map(|component| part.replaced(component, &[])).collect();
        Some(self.moves(&part.replaced(position, value))?.into_iter().map(without).collect())
    }

    /// A switch is a turn if the moves depend on it, and a count of moves if they depend on its parity alone.
    fn is_turn(&mut self, suspect: &Suspect) -> bool {
        let (part, mut matters) = (suspect.part, false);
        if suspect.after.len() < 2 || suspect.fellows == suspect.after {
            return false;
        }
        for position in self.played.clone() {
            let own = part.read(&position).unwrap_or_default();
            let mut with = |value: Option<Vec<u8>>| self.moves_with(part, &position, &value?);
            if suspect.counts {
                let [now, next, later] = [0, 1, 2].map(|by| with(counted_on(own, by)));
                if now != later {
                    return false;
                }
                matters |= now != next;
            } else {
                matters = matters || with(suspect.after.first().cloned()) != with(suspect.after.last().cloned());
            }
        }
        matters
    }
}
