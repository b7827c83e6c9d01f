//! Boolean operations, and the renaming of tracks.

use super::{Dfa, Machine, Numbering, Numeration, Track};
use crate::work::Attempt;

impl Machine<'_> {
    pub fn and(&self, a: &Dfa, b: &Dfa) -> Attempt<Dfa> {
        self.product(a, b, |x, y| x && y)
    }

    pub fn or(&self, a: &Dfa, b: &Dfa) -> Attempt<Dfa> {
        self.well_formed(self.product(a, b, |x, y| x || y)?)
    }

    pub fn without(&self, a: &Dfa, b: &Dfa) -> Attempt<Dfa> {
        self.well_formed(self.product(a, b, |x, y| x && !y)?)
    }

    pub fn not(&self, a: &Dfa) -> Attempt<Dfa> {
        self.well_formed(Dfa { accepts: a.accepts.iter().map(|accepts| !accepts).collect(), ..a.clone() })
    }

    /// The same set, with these tracks too.
    pub fn widened(&self, set: &Dfa, tracks: &[Track]) -> Attempt<Dfa> {
        if tracks.iter().all(|track| set.tracks.contains(track)) {
            return Ok(set.clone());
        }
        self.and(set, &self.well_formed(self.reader(tracks, |_| Some(()), |_, _| Some(()), |_| true)?)?)
    }

    /// Rejects the digits that the numeration forbids.
    pub(super) fn well_formed(&self, dfa: Dfa) -> Attempt<Dfa> {
        let Numeration::Ostrowski(a) = self.numeration else { return Ok(dfa) };
        let allowed =
            self.reader(&dfa.tracks, |_| Some(u32::MAX), |&below, digits| permitted(a, below, digits), |_| true)?;
        self.and(&dfa, &allowed)
    }

    fn product(&self, a: &Dfa, b: &Dfa, op: fn(bool, bool) -> bool) -> Attempt<Dfa> {
        const SETTLED: u32 = u32::MAX;
        let alphabet = self.alphabet(a.tracks.iter().chain(&b.tracks).copied())?;
        let (in_a, in_b) = (alphabet.narrowed(&a.tracks), alphabet.narrowed(&b.tracks));
        let deciding = |dfa: &Dfa, op: &dyn Fn(bool, bool) -> bool| -> Vec<Option<bool>> {
            let decides = |sink: bool| (op(sink, false) == op(sink, true)).then(|| op(sink, true));
            dfa.sinks().into_iter().map(|sink| decides(sink?)).collect()
        };
        let (by_a, by_b) = (deciding(a, &op), deciding(b, &|y, x| op(x, y)));
        // The two settled states come first, so that reaching one needs no look-up.
        let mut seen = Numbering::new();
        for pair in [(0, 0), (SETTLED, 0), (SETTLED, 1)] {
            seen.number(pair);
        }
        let (mut next, mut accepts) = (Vec::new(), Vec::new());
        while let Some(&(x, y)) = seen.states.get(accepts.len()) {
            self.grow(seen.states.len(), alphabet.letters, 40 + 8 * alphabet.letters)?;
            if x == SETTLED {
                next.extend(std::iter::repeat_n(1 + y, alphabet.letters));
                accepts.push(y == 1);
                continue;
            }
            let (row_a, row_b) = (a.row(x as usize), b.row(y as usize));
            next.extend(in_a.iter().zip(&in_b).map(|(&i, &j)| {
                let (x, y) = (row_a[i as usize], row_b[j as usize]);
                by_a[x as usize]
                    .or(by_b[y as usize])
                    .map_or_else(|| seen.number((x, y)), |answer| 1 + u32::from(answer))
            }));
            accepts.push(op(a.accepts[x as usize], b.accepts[y as usize]));
        }
        self.minimise(Dfa { tracks: alphabet.tracks, letters: alphabet.letters, next, accepts })
    }

    /// Reads each track from the one that `renamed` gives for it. Several may be read from one.
    /// A negative number is in no set over a natural track.
    pub fn rename(&self, dfa: &Dfa, renamed: impl Fn(Track) -> Track) -> Attempt<Dfa> {
        let sources: Vec<Track> = dfa.tracks.iter().map(|&track| renamed(track)).collect();
        if sources == dfa.tracks {
            return Ok(dfa.clone());
        }
        let alphabet = self.alphabet(sources.iter().copied())?;
        let (letters, old) = (alphabet.letters, alphabet.narrowed(&sources));
        self.grow(dfa.states(), letters, 2 * dfa.states() * letters)?;
        // A new start reads the signs, and a new last state rejects.
        let dead = dfa.states() as u32 + 1;
        let signs = |digits: Vec<u8>| {
            let mut letter = 0;
            for ((digit, source), track) in digits.into_iter().zip(&sources).zip(&dfa.tracks).rev() {
                let negative = digit != 0 && !source.natural;
                if negative && track.natural {
                    return dead;
                }
                letter = letter * alphabet.radix + usize::from(negative);
            }
            dfa.row(0)[letter] + 1
        };
        let mut next: Vec<u32> = alphabet.digits(&sources).into_iter().map(signs).collect();
        for state in 0..dfa.states() {
            next.extend(old.iter().map(|&letter| dfa.row(state)[letter as usize] + 1));
        }
        next.extend(std::iter::repeat_n(dead, letters));
        let accepts = [&dfa.accepts[..1], &dfa.accepts, &[false]].concat();
        self.minimise(Dfa { tracks: alphabet.tracks, letters, next, accepts })
    }
}

/// One place of Ostrowski digits: given the tracks with something other than 0 just below, gives
/// those with something here, or `None` if the digits may not stand here.
pub(super) fn permitted(a: u8, below: u32, digits: &[u8]) -> Option<u32> {
    digits.iter().enumerate().try_fold(0, |here, (i, &digit)| {
        (digit < a || below >> i & 1 == 0).then_some(here | u32::from(digit != 0) << i)
    })
}
