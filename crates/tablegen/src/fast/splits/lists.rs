//! Goes through the lists of the classes, until a search stops or it is certain that no witness was missed.

use std::ops::Range;

use multiversion::multiversion;

use super::classes::{Classes, Windows, byte, shift};
use super::search::{Search, Stop, xor_for};
use super::shared::Shared;

/// The members that a class gives at its first turn. Nimbers follow residues, so one class alone misses many heaps.
const FIRST_TURN: usize = 16;
/// A group of nimbers reads about this many bitmaps for one tile, which then stay in the cache.
const CLASSES_IN_TILE: usize = 64;

/// The parts that a family allows for all heaps on one side of a block.
pub(super) struct Lists {
    /// What the side's first heap splits.
    total: usize,
    minor: Vec<Tile>,
    /// For each major class, the stretches of its list that can be the smaller part and the larger.
    major: Vec<[Range<usize>; 2]>,
}

/// Members of minor classes with one parity and neighbouring nimbers.
struct Tile {
    classes: Vec<u32>,
    /// The byte of the first heap's other part.
    bytes: Vec<u32>,
    /// For each shift, the members whose other parts have it.
    runs: [Range<usize>; 8],
}

impl Lists {
    pub fn new(classes: &Classes, shared: &Shared, side: usize) -> Lists {
        let (total, count) = (shared.total + side, classes.members.len());
        let (mut minor, mut major) = (Vec::new(), vec![[0..0, 0..0]; count]);
        let mut by_shift = <[Vec<_>; 8]>::default();
        for first in (0..count).step_by(2 * CLASSES_IN_TILE).flat_map(|even| [even, even + 1]) {
            for class in (first..count).step_by(2).take(CLASSES_IN_TILE) {
                let members = &classes.members[class];
                let stretches = shared.stretches(members, class % 2, side);
                if classes.ranks[class] > 0 {
                    major[class] = stretches;
                    continue;
                }
                for stretch in stretches {
                    let others = members[stretch].iter().map(|&member| total - member as usize);
                    others.for_each(|other| by_shift[shift(other)].push((class as u32, byte(other))));
                }
            }
            minor.extend(Tile::take(&mut by_shift));
        }
        Lists { total, minor, major }
    }
}

impl Tile {
    fn take(by_shift: &mut [Vec<(u32, u32)>; 8]) -> Option<Tile> {
        let start = |shift: usize| by_shift[..shift].iter().map(Vec::len).sum();
        let runs = std::array::from_fn(|shift| start(shift)..start(shift + 1));
        let (classes, bytes): (Vec<_>, _) = by_shift.concat().into_iter().unzip();
        by_shift.iter_mut().for_each(Vec::clear);
        (!classes.is_empty()).then_some(Tile { classes, bytes, runs })
    }

    /// No class below this has the given xor with one of the tile's.
    fn first_partner(&self, xor: u32) -> usize {
        (self.classes[0] ^ xor) as usize & !(2 * CLASSES_IN_TILE - 1)
    }
}

/// Ends the searches of a group. Those that do not stop have seen every witness.
#[multiversion(targets("x86_64+avx512bw+avx512vl+bmi1+bmi2+popcnt", "x86_64+avx2+bmi1+bmi2+popcnt"))]
pub(super) fn finish(classes: &Classes, families: &[Lists], searches: &mut [Search]) {
    let mut thorough = Vec::with_capacity(searches.len());
    for search in searches.iter_mut().filter(|search| search.stop.is_none() && classes.can_leave(search.nimber)) {
        let mut windows = Windows::default();
        search.stop = go_through_major(classes, families, search, &mut windows).err();
        if search.stop.is_none() {
            thorough.push((search, windows));
        }
    }
    // The places are worked out first, so that the loop that reads them is short and has many reads under way.
    let mut places = Vec::new();
    for lists in families {
        for tile in &lists.minor {
            places.resize(tile.bytes.len(), 0);
            for (search, windows) in &mut thorough {
                let xor = xor_for(search.nimber, lists.total) as u32;
                if tile.first_partner(xor) > classes.highest {
                    continue;
                }
                for ((place, &class), &byte) in places.iter_mut().zip(&tile.classes).zip(&tile.bytes) {
                    *place = classes.place(class ^ xor, byte);
                }
                for (shift, run) in tile.runs.iter().enumerate() {
                    windows.add_alike(classes, shift, places[run.clone()].iter().copied());
                }
                search.used += places.len();
            }
        }
    }
    for (search, windows) in &mut thorough {
        windows.join_into(&mut search.seen);
    }
}

/// The lists of the major classes take turns, each twice as long as the last.
#[inline(always)]
fn go_through_major(
    classes: &Classes,
    families: &[Lists],
    search: &mut Search,
    windows: &mut Windows,
) -> Result<(), Stop> {
    let (mut turn, mut longest) = (0..FIRST_TURN, 1);
    while turn.start < longest {
        for Lists { total, major, .. } in families {
            let (xor, total) = (xor_for(search.nimber, *total), *total);
            for class in classes.pairing(xor).smaller.iter().map(|&class| usize::from(class)) {
                for stretch in major[class].iter().filter(|stretch| stretch.len() > turn.start) {
                    longest = longest.max(stretch.len());
                    let members = &classes.members[class][stretch.clone()][turn.start..turn.end.min(stretch.len())];
                    windows.add(classes, class ^ xor, members.iter().map(|&member| total - member as usize));
                    search.listed += members.len();
                    search.count(windows, members.len())?;
                }
            }
        }
        turn = turn.end..2 * turn.end;
    }
    search.check_end()
}
