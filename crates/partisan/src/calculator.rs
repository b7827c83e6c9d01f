//! One thread's arithmetic on the games of a store.

use std::sync::Arc;

use mexlab_model::{Result, Side};
use rustc_hash::FxHashMap;

use crate::store::Options;
use crate::{Game, Store, Thermograph, deeper};

/// The watch is called about once a millisecond.
const STEPS_PER_WATCH: u32 = 1 << 12;
/// A hash table takes about this much for each entry, with the room that it needs to grow.
const BYTES_PER_ENTRY: u64 = 40;

/// Is told the bytes in use now and then, and may end a long computation with an error.
type Watch<'a> = Box<dyn Fn(u64) -> Result<()> + 'a>;

pub struct Calculator<'a> {
    pub(crate) store: &'a Store,
    sums: FxHashMap<(Game, Game), Game>,
    negatives: FxHashMap<Game, Game>,
    pub(crate) comparisons: FxHashMap<(Game, Game), bool>,
    pub(crate) thermographs: FxHashMap<Game, Arc<Thermograph>>,
    steps: u32,
    watch: Watch<'a>,
}

impl<'a> Calculator<'a> {
    pub fn new(store: &'a Store) -> Calculator<'a> {
        Calculator::watched(store, |_| Ok(()))
    }

    /// `watch` is told the bytes in use now and then. Its error ends the computation.
    pub fn watched(store: &'a Store, watch: impl Fn(u64) -> Result<()> + 'a) -> Calculator<'a> {
        let (sums, negatives, comparisons, thermographs) = Default::default();
        Calculator { store, sums, negatives, comparisons, thermographs, steps: 0, watch: Box::new(watch) }
    }

    pub fn store(&self) -> &'a Store {
        self.store
    }

    /// The disjunctive sum: a player moves in one of the two.
    pub fn add(&mut self, a: Game, b: Game) -> Result<Game> {
        let (a, b, store) = (a.min(b), a.max(b), self.store);
        if a == Game::ZERO {
            return Ok(b);
        }
        if let Some(&sum) = self.sums.get(&(a, b)) {
            return Ok(sum);
        }
        self.step()?;
        let sum = match (store.as_simple(a), store.as_simple(b)) {
            (Some(a), Some(b)) => store.simple(a.add(b)?),
            (Some(number), None) if number.is_number() => self.translate(b, a)?,
            (None, Some(number)) if number.is_number() => self.translate(a, b)?,
            _ => {
                let mut options = self.map_options(a, |this, option| this.add(option, b))?;
                let in_b = self.map_options(b, |this, option| this.add(a, option))?;
                options.iter_mut().zip(in_b).for_each(|(options, more)| options.extend(more));
                self.canonical(options)?
            }
        };
        self.sums.insert((a, b), sum);
        Ok(sum)
    }

    pub fn sum(&mut self, games: impl IntoIterator<Item = Game>) -> Result<Game> {
        games.into_iter().try_fold(Game::ZERO, |sum, game| self.add(sum, game))
    }

    /// The game with the players' roles exchanged.
    pub fn negative(&mut self, game: Game) -> Result<Game> {
        if let Some(simple) = self.store.as_simple(game) {
            return Ok(self.store.simple(simple.negative()?));
        }
        if let Some(&negative) = self.negatives.get(&game) {
            return Ok(negative);
        }
        self.step()?;
        let [left, right] = self.map_options(game, Calculator::negative)?;
        let negative = self.store.with_canonical_options([right, left]);
        self.negatives.insert(game, negative);
        Ok(negative)
    }

    pub fn subtract(&mut self, a: Game, b: Game) -> Result<Game> {
        let negative = self.negative(b)?;
        self.add(a, negative)
    }

    /// The sum of `count` copies of the game, or of its negative.
    pub fn multiple(&mut self, game: Game, count: i64) -> Result<Game> {
        let game = if count < 0 { self.negative(game)? } else { game };
        let (count, mut sum) = (count.unsigned_abs(), Game::ZERO);
        for bit in (0..u64::BITS - count.leading_zeros()).rev() {
            sum = self.sum([sum, sum, if count >> bit & 1 == 1 { game } else { Game::ZERO }])?;
        }
        Ok(sum)
    }

    /// Nobody moves in a number while there is another move, so the tree keeps its shape.
    fn translate(&mut self, tree: Game, number: Game) -> Result<Game> {
        let options = self.map_options(tree, |this, option| this.add(option, number))?;
        Ok(self.store.with_canonical_options(options))
    }

    fn map_options(&mut self, game: Game, map: impl Fn(&mut Self, Game) -> Result<Game>) -> Result<[Options; 2]> {
        let store = self.store;
        let mut of = |side| store.options(game, side).iter().map(|&option| map(self, option)).collect::<Result<_>>();
        deeper(|| Ok([of(Side::Left)?, of(Side::Right)?]))
    }

    #[inline]
    pub(crate) fn step(&mut self) -> Result<()> {
        self.steps = self.steps.wrapping_add(1);
        if !self.steps.is_multiple_of(STEPS_PER_WATCH) {
            return Ok(());
        }
        let entries = self.sums.len() + self.negatives.len() + self.comparisons.len() + self.thermographs.len();
        (self.watch)(self.store.bytes() + entries as u64 * BYTES_PER_ENTRY)
    }
}
