//! From any options to the canonical form: drop the dominated ones, and bypass the reversible ones.

use std::ops::Bound;

use mexlab_model::{Result, Side};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::order::is_at_most_by_stops;
use crate::store::Options;
use crate::{Calculator, Dyadic, Game, deeper};

/// A game that is no number and has no canonical form yet.
struct Draft<'a> {
    options: &'a [Options; 2],
    stops: [&'a Dyadic; 2],
    /// What [`Calculator::is_draft_as_good`] has found, for each side.
    known: [FxHashMap<Game, bool>; 2],
}

impl Calculator<'_> {
    /// The value of `{left | right}`.
    pub fn game(&mut self, left: &[Game], right: &[Game]) -> Result<Game> {
        self.canonical([Options::from_slice(left), Options::from_slice(right)])
    }

    pub(crate) fn canonical(&mut self, mut options: [Options; 2]) -> Result<Game> {
        self.step()?;
        if let Some(game) = self.by_mex(&options) {
            return Ok(game);
        }
        for side in Side::BOTH {
            self.drop_dominated(side, &mut options[side as usize])?;
        }
        let store = self.store;
        let stops = Side::BOTH.map(|side| store.best_stop(side, &options[side as usize]));
        if let Some(number) = self.number_between(&options, stops)? {
            return Ok(store.simple(number.into()));
        }
        let stops = stops.map(|stop| stop.expect("a game in which a side has no move is a number"));
        let mut draft = Draft { options: &options, stops, known: Default::default() };
        let left = self.bypass_reversible(Side::Left, &mut draft)?;
        let right = self.bypass_reversible(Side::Right, &mut draft)?;
        Ok(store.with_canonical_options([left, right]))
    }

    /// If every option is one number plus a nimber, and both sides have the same mex, the game is that number plus
    /// the mex. No nimber dominates another, so the general way would compare every pair.
    fn by_mex(&self, options: &[Options; 2]) -> Option<Game> {
        /// Fewer options are as quickly compared.
        const FEWEST_OPTIONS: usize = 4;
        options.iter().all(|options| options.len() >= FEWEST_OPTIONS).then_some(())?;
        let first = self.store.as_simple(options[0][0])?;
        let mex = |options: &Options| {
            let nimber = |&option: &Game| {
                let simple = self.store.as_simple(option)?;
                (simple.ups == 0 && simple.number == first.number).then_some(simple.nimber)
            };
            let mut nimbers = options.iter().map(nimber).collect::<Option<SmallVec<[u32; 16]>>>()?;
            nimbers.sort_unstable();
            Some(nimbers.into_iter().fold(0, |mex, nimber| mex + u32::from(nimber == mex)))
        };
        let left = mex(&options[0])?;
        (mex(&options[1])? == left).then(|| self.store.simple(first.with(0, left)))
    }

    fn drop_dominated(&mut self, side: Side, options: &mut Options) -> Result<()> {
        options.sort_unstable();
        options.dedup();
        // The best so far stand first.
        let mut kept = 0;
        for next in 0..options.len() {
            self.step()?;
            let option = options[next];
            if self.is_any_as_good(side, &options[..kept], option)? {
                continue;
            }
            for earlier in (0..kept).rev() {
                if self.is_as_good(side, option, options[earlier])? {
                    kept -= 1;
                    options[earlier] = options[kept];
                }
            }
            options[kept] = option;
            kept += 1;
        }
        options.truncate(kept);
        Ok(())
    }

    /// The simplicity theorem: if no Left option is as large as some number, and no Right option as small, the
    /// game is the simplest such number. They lie between the best stops that the options give.
    fn number_between(&mut self, options: &[Options; 2], stops: [Option<&Dyadic>; 2]) -> Result<Option<Dyadic>> {
        if matches!(stops, [Some(left), Some(right)] if left > right) {
            return Ok(None);
        }
        let mut bounds = [Bound::Unbounded; 2];
        for side in Side::BOTH {
            let Some(stop) = stops[side as usize] else { continue };
            let is_reached =
                self.is_any_as_good(side, &options[side as usize], self.store.simple(stop.clone().into()))?;
            bounds[side as usize] = if is_reached { Bound::Excluded(stop) } else { Bound::Included(stop) };
        }
        Ok(Dyadic::simplest(bounds[0], bounds[1]))
    }

    /// An option is reversible if the opponent has a reply that they like as much as the game itself. The player
    /// may as well make their own moves from that reply at once.
    fn bypass_reversible(&mut self, side: Side, draft: &mut Draft) -> Result<Options> {
        let store = self.store;
        let (mut met, mut kept) = (draft.options[side as usize].clone(), Options::new());
        let mut next = 0;
        'options: while let Some(&option) = met.get(next) {
            next += 1;
            for &reply in store.options(option, side.other()) {
                if self.is_draft_as_good(side, draft, reply)? {
                    let fresh: Options =
                        store.options(reply, side).iter().filter(|option| !met.contains(option)).copied().collect();
                    met.extend(fresh);
                    continue 'options;
                }
            }
            kept.push(option);
        }
        if met.len() > draft.options[side as usize].len() {
            self.drop_dominated(side, &mut kept)?;
        }
        Ok(kept)
    }

    /// Whether this side likes the draft at least as much as `game`.
    fn is_draft_as_good(&mut self, side: Side, draft: &mut Draft, game: Game) -> Result<bool> {
        let (store, form) = (self.store, self.store.form(game));
        let by_stops = match side {
            Side::Left => is_at_most_by_stops(form.stops.each_ref(), draft.stops),
            Side::Right => is_at_most_by_stops(draft.stops, form.stops.each_ref()),
        };
        if let Some(answer) = by_stops.or_else(|| draft.known[side as usize].get(&game).copied()) {
            return Ok(answer);
        }
        self.step()?;
        if self.is_any_as_good(side.other(), &draft.options[side.other() as usize], game)? {
            return Ok(false);
        }
        if form.is_number() {
            return Ok(true);
        }
        let mut answer = true;
        for &option in store.options(game, side) {
            answer = answer && !deeper(|| self.is_draft_as_good(side.other(), draft, option))?;
        }
        draft.known[side as usize].insert(game, answer);
        Ok(answer)
    }
}
