use std::marker::PhantomData;
use std::ops::ControlFlow;

use mexlab_model::{Booleans, Error, GameInfo, Options, Result, Value as Inner, Worker, describe_position, packed};

use super::Value;

/// How a game ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Play {
    /// Whoever cannot move loses.
    Normal,
    /// Whoever cannot move wins.
    Misere,
    /// Each move has a gain, and the higher total wins.
    Scoring,
}

/// A game written in Rust. Its laws are found and tested; only game files can be proved.
///
/// ```
/// use mexlab::{Game, Moves, Rules};
///
/// struct TakeUpTo(i64);
///
/// impl Rules for TakeUpTo {
///     type Position = i64;
///     const PARAMETERS: &[&str] = &["n"];
///
///     fn moves(&self, &n: &i64, moves: &mut Moves<i64>) {
///         (1..=n.min(self.0)).for_each(|k| moves.to(n - k));
///     }
///
///     fn positions(&self, size: i64) -> impl Iterator<Item = i64> {
///         0..=size
///     }
/// }
///
/// let law = Game::from_rules("Take up to 3", TakeUpTo(3)).law("sg")?.expect("it has a law");
/// assert_eq!(law.value(&[1_000_002.into()]), Some(2.into()));
/// # Ok::<(), mexlab::Error>(())
/// ```
pub trait Rules: Send + Sync + 'static {
    /// With several parameters, a tuple that has a part for each.
    type Position: Position;

    /// The names of the table's input columns.
    const PARAMETERS: &[&str];

    /// How the game ends.
    const PLAY: Play = Play::Normal;

    /// Adds each move from `position`.
    fn moves(&self, position: &Self::Position, moves: &mut Moves<Self::Position>);

    /// The table's rows. A larger size gives all that a smaller one does.
    fn positions(&self, size: i64) -> impl Iterator<Item = Self::Position>;
}

/// A type that converts to and from a [`Value`] without loss.
pub trait Position: Sized {
    /// The value that stands for it in a table.
    fn to_value(&self) -> Value;

    /// The reverse; `None` for a value of another type.
    fn from_value(value: &Value) -> Option<Self>;
}

impl Position for i64 {
    fn to_value(&self) -> Value {
        (*self).into()
    }

    fn from_value(value: &Value) -> Option<i64> {
        value.as_i64()
    }
}

impl Position for bool {
    fn to_value(&self) -> Value {
        (*self).into()
    }

    fn from_value(value: &Value) -> Option<bool> {
        value.as_bool()
    }
}

impl Position for String {
    fn to_value(&self) -> Value {
        self.as_str().into()
    }

    fn from_value(value: &Value) -> Option<String> {
        value.as_str().map(str::to_owned)
    }
}

impl<T: Position> Position for Vec<T> {
    fn to_value(&self) -> Value {
        self.iter().map(T::to_value).collect()
    }

    fn from_value(value: &Value) -> Option<Vec<T>> {
        value.items()?.iter().map(T::from_value).collect()
    }
}

macro_rules! tuples {
    ($(($($part:ident $index:tt),*))*) => {$(
        impl<$($part: Position),*> Position for ($($part,)*) {
            fn to_value(&self) -> Value {
                [$(self.$index.to_value()),*].into_iter().collect()
            }

            fn from_value(value: &Value) -> Option<Self> {
                let items = value.items().filter(|items| items.len() == [$($index),*].len())?;
                Some(($($part::from_value(&items[$index])?,)*))
            }
        }
    )*};
}

tuples!((A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3) (A 0, B 1, C 2, D 3, E 4) (A 0, B 1, C 2, D 3, E 4, F 5));

/// Collects the moves from one position.
pub struct Moves<P> {
    options: Options,
    names: &'static [&'static str],
    error: Option<Error>,
    position: PhantomData<fn(P)>,
}

impl<P: Position> Moves<P> {
    /// A move to one position.
    pub fn to(&mut self, position: P) {
        self.add(0, [position]);
    }

    /// A move that leaves independent components, or none.
    pub fn split(&mut self, components: impl IntoIterator<Item = P>) {
        self.add(0, components);
    }

    /// A move of a scoring game. A cost is a negative gain.
    pub fn score(&mut self, gain: i64, position: P) {
        self.add(gain, [position]);
    }

    fn add(&mut self, gain: i64, components: impl IntoIterator<Item = P>) {
        for component in components {
            let packed = with_parts(&component, self.names, |parts| {
                parts.iter().try_for_each(|part| packed::push_value(&mut self.options.bytes, part))
            });
            self.error = self.error.take().or(packed.err());
            self.options.end_component();
        }
        self.options.end_move(gain);
    }
}

/// Uses a position's value for each parameter.
fn with_parts<T>(position: &impl Position, names: &[&str], with: impl FnOnce(&[Inner]) -> Result<T>) -> Result<T> {
    let value = position.to_value().0;
    let parts = if names.len() == 1 { Some(std::slice::from_ref(&value)) } else { value.as_tuple() };
    let parts = parts.filter(|parts| parts.len() == names.len());
    with(parts.ok_or_else(|| {
        Error::input(format!("the position {value} does not have one part for each of PARAMETERS {names:?}"))
    })?)
}

/// Presents [`Rules`] to the solver.
pub(super) struct Native<R> {
    rules: R,
    info: GameInfo,
}

impl<R: Rules> Native<R> {
    pub fn new(title: &str, rules: R) -> Native<R> {
        let play = match R::PLAY {
            Play::Normal => mexlab_model::Play::Normal,
            Play::Misere => mexlab_model::Play::Misere,
            Play::Scoring => mexlab_model::Play::Scoring,
        };
        let parameters = R::PARAMETERS.iter().map(|&name| name.to_owned()).collect();
        Native {
            rules,
            info: GameInfo { title: title.into(), parameters, play, has_positions: true, ..GameInfo::default() },
        }
    }
}

impl<R: Rules> mexlab_model::Game for Native<R> {
    fn info(&self) -> &GameInfo {
        &self.info
    }

    fn worker(&self) -> Box<dyn Worker + '_> {
        Box::new(NativeWorker { rules: &self.rules, steps: 0 })
    }
}

struct NativeWorker<'a, R> {
    rules: &'a R,
    steps: u64,
}

/// What converting one position costs, in the steps of compiled rules.
const STEPS_PER_POSITION: u64 = 20;

impl<R: Rules> Worker for NativeWorker<'_, R> {
    fn positions(&mut self, size: u64, row: &mut dyn FnMut(&[u8]) -> ControlFlow<()>) -> Result<Booleans> {
        let mut booleans = vec![true; R::PARAMETERS.len()];
        for position in self.rules.positions(i64::try_from(size).unwrap_or(i64::MAX)) {
            self.steps += STEPS_PER_POSITION;
            let bytes = with_parts(&position, R::PARAMETERS, |parts| {
                booleans.iter_mut().zip(parts).for_each(|(all, part)| *all &= has_only_booleans(part));
                packed::pack(parts)
            })?;
            if row(&bytes).is_break() {
                break;
            }
        }
        Ok(booleans)
    }

    fn options(&mut self, position: &[u8], out: &mut Options) -> Result<()> {
        let parts = packed::unpack(position, &[]);
        let fault = |what: &str| Error::input(format!("{what} at {}", describe_position(R::PARAMETERS, &parts)));
        let value = Value(if let [only] = &parts[..] { only.clone() } else { parts.iter().cloned().collect() });
        let position = R::Position::from_value(&value).ok_or_else(|| fault("the position has the wrong type"))?;
        out.clear();
        let mut moves =
            Moves { options: std::mem::take(out), names: R::PARAMETERS, error: None, position: PhantomData };
        self.rules.moves(&position, &mut moves);
        *out = moves.options;
        self.steps += STEPS_PER_POSITION * (1 + out.component_ends.len() as u64);
        match R::PLAY {
            Play::Scoring if out.iter().any(|(_, parts)| parts.len() != 1) => Err(fault("a scoring game splits")),
            Play::Normal | Play::Misere if out.iter().any(|(gain, _)| gain != 0) => {
                Err(fault("PLAY is not Scoring, but a move has a gain"))
            }
            _ => moves.error.map_or(Ok(()), Err),
        }
    }

    fn ending(&mut self, _: &[u8]) -> Result<i64> {
        Err(Error::input("rules written in Rust have no ending"))
    }

    fn steps(&self) -> u64 {
        self.steps
    }
}

fn has_only_booleans(value: &Inner) -> bool {
    value.as_tuple().map_or(!matches!(value, Inner::Int(_)), |items| items.iter().all(has_only_booleans))
}
