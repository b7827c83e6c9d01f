//! Holds each canonical form once, for any number of threads.

use std::cmp::Ordering;
use std::hash::BuildHasher;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock, PoisonError};

use hashbrown::HashTable;
use mexlab_model::Side;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use crate::{Dyadic, NumberUpStar};

/// Enough locks that threads seldom want the same one.
const SHARDS: usize = 64;

/// A canonical form in some [`Store`]. Which number it gets depends on the order of events, so none is ever shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Game(pub u32);

impl Game {
    pub const ZERO: Game = Game(0);
}

/// One player's options.
pub(crate) type Options = SmallVec<[Game; 4]>;

pub(crate) struct Form {
    /// `None` for a tree, which is any other form.
    pub simple: Option<NumberUpStar>,
    /// Left's, then Right's.
    pub stops: [Dyadic; 2],
    /// In the order of [`Store::order`]. Those of a simple form are made only when they are asked for.
    options: OnceLock<[Options; 2]>,
    size: u64,
    depth: u32,
}

impl Form {
    pub fn is_number(&self) -> bool {
        self.simple.as_ref().is_some_and(NumberUpStar::is_number)
    }
}

/// Its methods panic on a [`Game`] that it did not give out.
pub struct Store {
    forms: boxcar::Vec<Form>,
    /// Each form's hash and handle.
    shards: [Mutex<HashTable<(u64, Game)>>; SHARDS],
    bytes: AtomicU64,
}

impl Default for Store {
    fn default() -> Store {
        let store =
            Store { forms: boxcar::Vec::new(), shards: std::array::from_fn(|_| Mutex::default()), bytes: 0.into() };
        assert_eq!(store.simple(Dyadic::ZERO.into()), Game::ZERO);
        store
    }
}

impl Store {
    /// Roughly the memory that it holds.
    pub fn bytes(&self) -> u64 {
        self.bytes.load(Relaxed)
    }

    pub fn simple(&self, value: NumberUpStar) -> Game {
        let is_it = |form: &Form| form.simple.as_ref() == Some(&value);
        self.intern(FxBuildHasher.hash_one(&value), is_it, || Form {
            stops: [value.number.clone(), value.number.clone()],
            simple: Some(value.clone()),
            options: OnceLock::new(),
            size: 1 + value.number.denominator().bit_length() / 8,
            depth: 0,
        })
    }

    pub fn as_simple(&self, game: Game) -> Option<&NumberUpStar> {
        self.form(game).simple.as_ref()
    }

    pub fn as_number(&self, game: Game) -> Option<&Dyadic> {
        self.as_simple(game).filter(|simple| simple.is_number()).map(|simple| &simple.number)
    }

    /// The number that play reaches when this side starts and both stop at the first number.
    pub fn stop(&self, game: Game, side: Side) -> &Dyadic {
        &self.form(game).stops[side as usize]
    }

    /// One player's options in the canonical form.
    #[inline]
    pub fn options(&self, game: Game, side: Side) -> &[Game] {
        let form = self.form(game);
        let of_simple = |side| {
            let options = form.simple.iter().flat_map(|simple| simple.options(side));
            options.map(|option| self.simple(option)).collect()
        };
        &form.options.get_or_init(|| Side::BOTH.map(of_simple))[side as usize]
    }

    /// A measure of the length of its text: about the number of values that it names.
    pub fn size(&self, game: Game) -> u64 {
        self.form(game).size
    }

    /// How deeply the braces of its text are nested.
    pub fn depth(&self, game: Game) -> u32 {
        self.form(game).depth
    }

    #[inline]
    pub(crate) fn form(&self, game: Game) -> &Form {
        &self.forms[game.0 as usize]
    }

    /// The game with these options. It must be no number, and none of them dominated or reversible.
    pub(crate) fn with_canonical_options(&self, mut options: [Options; 2]) -> Game {
        options.iter_mut().for_each(|options| options.sort_unstable_by(|&a, &b| self.order(a, b)));
        let simple = |options: &Options| -> Option<SmallVec<[_; 4]>> {
            options.iter().map(|&option| self.as_simple(option)).collect()
        };
        if let (Some(left), Some(right)) = (simple(&options[0]), simple(&options[1]))
            && let Some(value) = NumberUpStar::with_options([&left, &right])
        {
            return self.simple(value);
        }
        let is_it = |form: &Form| form.simple.is_none() && form.options.get() == Some(&options);
        let forms = || options.iter().flatten().map(|&option| self.form(option));
        let stop = |side| self.best_stop(side, &options[side as usize]).expect("only numbers leave a side no move");
        self.intern(FxBuildHasher.hash_one(&options), is_it, || Form {
            simple: None,
            stops: Side::BOTH.map(|side| stop(side).clone()),
            options: options.clone().into(),
            size: forms().fold(1, |size, form| form.size.saturating_add(size)),
            depth: forms().map(|form| form.depth + 1).max().unwrap_or(0),
        })
    }

    /// The best stop that a player can reach through these options.
    pub(crate) fn best_stop(&self, side: Side, options: &[Game]) -> Option<&Dyadic> {
        let stops = options.iter().map(|&option| self.stop(option, side.other()));
        if side == Side::Left { stops.max() } else { stops.min() }
    }

    /// A total order that is the same in every store, and that adding a number keeps: simple forms go first.
    fn order(&self, mut a: Game, mut b: Game) -> Ordering {
        let key = |game| {
            let form = self.form(game);
            (form.simple.is_none(), &form.stops, form.simple.as_ref().map(|simple| (simple.ups, simple.nimber)))
        };
        while a != b && key(a) == key(b) {
            let counts = |game| Side::BOTH.map(|side| self.options(game, side).len());
            if counts(a) != counts(b) {
                return counts(a).cmp(&counts(b));
            }
            let options = |game| Side::BOTH.into_iter().flat_map(move |side| self.options(game, side)).copied();
            (a, b) = options(a).zip(options(b)).find(|(a, b)| a != b).expect("equal options make equal games");
        }
        key(a).cmp(&key(b))
    }

    fn intern(&self, hash: u64, is_it: impl Fn(&Form) -> bool, make: impl FnOnce() -> Form) -> Game {
        // The table itself uses the lowest and the highest bits.
        let mut shard = self.shards[(hash >> 32) as usize % SHARDS].lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(&(_, game)) = shard.find(hash, |&(other, game)| other == hash && is_it(self.form(game))) {
            return game;
        }
        let form = make();
        let digits: u64 = form.stops.iter().map(|stop| stop.numerator().bit_length() / 8).sum();
        self.bytes.fetch_add((size_of::<Form>() + 2 * size_of::<(u64, Game)>()) as u64 + digits, Relaxed);
        let game = Game(u32::try_from(self.forms.push(form)).expect("memory ends before the handles do"));
        shard.insert_unique(hash, (hash, game), |&(hash, _)| hash);
        game
    }
}
