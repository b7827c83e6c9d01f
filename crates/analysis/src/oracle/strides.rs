//! Ways to enlarge a position that are seen to keep it among the table's rows.
//!
//! A stride that takes every small row to another row is taken to stay among the rows however far it goes.

use fastrand::Rng;
use mexlab_model::{ColumnData, Value};

use super::{Extent, Measure, Ranked};

const TRIALS: usize = 120;
/// With more integers than this, only single ones, pairs and all together are moved.
const MOST_COMBINED: usize = 6;
/// So many items are added to a tuple, and so much to a number.
const LONGEST: i64 = 48;
const FARTHEST: i64 = 1_000_000_000_000_000_000;

#[derive(Clone, Debug)]
pub enum Stride {
    /// Adds a multiple of `unit` to each of these integers.
    Add { parts: Vec<usize>, unit: i64 },
    /// Adds to some items of a tuple.
    Raise { part: usize, items: Items },
    /// Lengthens tuples or strings, which are always equally long, by a multiple of `unit`.
    Insert { parts: Vec<usize>, unit: i64, place: Place },
}

#[derive(Clone, Copy, Debug)]
pub enum Items {
    One,
    Suffix,
    Prefix,
}

#[derive(Clone, Copy, Debug)]
pub enum Place {
    /// A copy of any item, anywhere.
    Anywhere,
    /// A copy beside its original.
    Beside,
    /// A larger item at the end.
    Above,
    /// An index of the list at the end, as for a new leaf of a tree.
    Leaf,
}

impl Stride {
    /// The longest distance worth going.
    pub fn reach(&self) -> i64 {
        if matches!(self, Stride::Insert { .. }) { LONGEST } else { FARTHEST }
    }

    /// The same seed makes the same choices, whatever the distance.
    pub fn take(&self, position: &[Value], distance: i64, seed: u64) -> Option<Vec<Value>> {
        let mut random = Rng::with_seed(seed);
        let mut position = position.to_vec();
        let add = |value: &mut Value, amount: i64| value.to_i64()?.checked_add(amount).map(|sum| *value = sum.into());
        match self {
            Stride::Add { parts, unit } => {
                parts.iter().try_for_each(|&part| add(&mut position[part], distance * unit))?
            }
            Stride::Raise { part, items } => {
                let mut tuple = position[*part].as_tuple().filter(|tuple| !tuple.is_empty())?.to_vec();
                let at = random.usize(..tuple.len());
                let range = match items {
                    Items::One => at..at + 1,
                    Items::Suffix => at..tuple.len(),
                    Items::Prefix => 0..at + 1,
                };
                tuple[range].iter_mut().try_for_each(|item| add(item, distance))?;
                position[*part] = tuple.into_iter().collect();
            }
            Stride::Insert { parts, unit, place } => {
                for (index, &part) in parts.iter().enumerate() {
                    // The lists beside a tree only get a label for each new leaf.
                    let place = if index > 0 && matches!(place, Place::Leaf) { Place::Beside } else { *place };
                    let (count, random) = (distance * unit, &mut random);
                    position[part] = match &position[part] {
                        Value::Str(text) => {
                            let letters = lengthen(text.chars().collect(), count, place, random, |_, _| None)?;
                            letters.into_iter().collect::<String>().as_str().into()
                        }
                        other => {
                            let number = |last: &Value, index: Option<usize>| match index {
                                Some(index) => Some(Value::from(index as i64)),
                                None => Some(last.to_i64()?.checked_add(1)?.into()),
                            };
                            lengthen(other.as_tuple()?.to_vec(), count, place, random, number)?.into_iter().collect()
                        }
                    };
                }
            }
        }
        Some(position)
    }

    fn is_closed(&self, ranked: &Ranked, extents: &[Extent]) -> bool {
        let small = (ranked.len() / 200).clamp(ranked.len().min(12), 4_000);
        let mut random = Rng::with_seed(2);
        let mut landed = 0;
        for trial in 0..TRIALS {
            let rank = random.usize(..if trial % 4 == 0 { small.min(12) } else { small });
            match self.take(&ranked.position(rank), 1, random.u64(..)) {
                Some(position) if ranked.contains(&position) => landed += 1,
                // A position past the table's edge says nothing either way.
                Some(position) if extents.iter().all(|extent| extent.holds(&position)) => return false,
                _ => {}
            }
        }
        landed * 3 >= TRIALS
    }
}

fn lengthen<T: Clone>(
    mut items: Vec<T>,
    count: i64,
    place: Place,
    random: &mut Rng,
    number: impl Fn(&T, Option<usize>) -> Option<T>,
) -> Option<Vec<T>> {
    for _ in 0..count {
        let last = items.last()?;
        let from = random.usize(..items.len());
        match place {
            Place::Anywhere => items.insert(random.usize(..=items.len()), items[from].clone()),
            Place::Beside => items.insert(from, items[from].clone()),
            Place::Above => items.push(number(last, None)?),
            Place::Leaf => items.push(number(last, Some(from))?),
        }
    }
    Some(items)
}

pub fn strides(ranked: &Ranked, extents: &[Extent]) -> Vec<Stride> {
    let mut strides = Vec::new();
    let mut integers = Vec::new();
    for (part, column) in ranked.table.inputs().enumerate() {
        match &column.data {
            ColumnData::Int(cells) if cells.iter().any(|cell| *cell != cells[0]) => integers.push(part),
            ColumnData::Values(_) => {
                let raises = [Items::One, Items::Suffix, Items::Prefix].map(|items| Stride::Raise { part, items });
                strides.extend(raises.into_iter().filter(|stride| stride.is_closed(ranked, extents)).take(2));
                let length = |part: usize, rank: usize| Measure::Length(part).of(&ranked.position(rank)[part]);
                let ranks = || (0..ranked.len()).step_by(ranked.len() / 16 + 1);
                let is_as_long = |other: &usize| ranks().all(|rank| length(*other, rank) == length(part, rank));
                let parts: Vec<usize> = (0..ranked.table.inputs().count()).filter(is_as_long).collect();
                for place in [Place::Anywhere, Place::Beside, Place::Above, Place::Leaf] {
                    let inserts = [1, 2].map(|unit| Stride::Insert { parts: parts.clone(), unit, place });
                    let mut inserts = inserts.into_iter().filter(|_| parts[0] == part);
                    strides.extend(inserts.find(|stride| stride.is_closed(ranked, extents)));
                }
            }
            _ => {}
        }
    }
    integers.truncate(16);
    let all = (1u32 << integers.len()) - 1;
    let mut subsets: Vec<u32> = (1..=all).collect();
    subsets.retain(|&set| integers.len() <= MOST_COMBINED || set.count_ones() <= 2 || set == all);
    subsets.sort_by_key(|set| set.count_ones());
    let mut moved = 0;
    // Pairs move together even if each can move alone, since laws often turn on a diagonal.
    for set in subsets {
        if set & !moved != 0 || set.count_ones() == 2 && integers.len() <= 3 || set == all {
            let parts: Vec<_> = (0..integers.len()).filter(|i| set >> i & 1 == 1).map(|i| integers[i]).collect();
            let adds = [1, 2].map(|unit| Stride::Add { parts: parts.clone(), unit });
            if let Some(stride) = adds.into_iter().find(|stride| stride.is_closed(ranked, extents)) {
                strides.push(stride);
                moved |= set;
            }
        }
    }
    strides
}
