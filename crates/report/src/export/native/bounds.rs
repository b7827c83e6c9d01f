//! What can be said of a value before the program runs. It decides where plain operators are exact.

use std::collections::BTreeMap;

use mexlab_model::law::{Name, Type};

/// Exported code is promised to be exact for inputs up to this size.
pub const LARGEST_INPUT: i128 = 1_000_000_000_000_000_000;
/// No sequence that fits in memory is longer.
pub const LONGEST: i128 = 1 << 40;
/// No loop that ends in a user's lifetime of patience turns more often than 2 to this power.
pub const TURN_BITS: u32 = 48;
/// A result up to this size needs no check. The spare bits are for the creep that `Facts` allows.
const LARGEST_UNCHECKED: i128 = 1 << 125;

/// The least and the greatest value. No exported integer is ever `i128::MIN`, so each can be negated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bounds {
    pub low: i128,
    pub high: i128,
}

impl Bounds {
    pub const ANY: Bounds = Bounds { low: -i128::MAX, high: i128::MAX };

    pub fn new(low: i128, high: i128) -> Bounds {
        Bounds { low: low.max(-i128::MAX), high: high.max(low).max(-i128::MAX) }
    }

    pub fn around(values: impl IntoIterator<Item = i128>) -> Bounds {
        values.into_iter().map(|n| Bounds::new(n, n)).reduce(Bounds::join).unwrap_or(Bounds::new(0, 0))
    }

    pub fn join(self, other: Bounds) -> Bounds {
        Bounds::new(self.low.min(other.low), self.high.max(other.high))
    }

    pub fn magnitude(self) -> i128 {
        self.high.max(-self.low)
    }

    pub fn within(self, low: i128, high: i128) -> bool {
        low <= self.low && self.high <= high
    }

    pub fn needs_check(self) -> bool {
        self.magnitude() > LARGEST_UNCHECKED
    }

    /// For an operation that is monotone in each operand, and saturates.
    pub fn corners(self, other: Bounds, op: impl Fn(i128, i128) -> i128) -> Bounds {
        Bounds::around([self.low, self.high].into_iter().flat_map(|a| [op(a, other.low), op(a, other.high)]))
    }

    /// Every number of as many bits, which is closed under the bit operators.
    pub fn filled(self) -> Bounds {
        let bits = self.high.max(0) | !self.low.min(-1);
        let mask = if bits == 0 { 0 } else { i128::MAX >> (bits.leading_zeros() - 1) };
        Bounds::new(if self.low < 0 { !mask } else { 0 }, mask)
    }

    /// Of a sum of at most `count` such values.
    pub fn summed(self, count: i128) -> Bounds {
        self.corners(Bounds::new(0, count), i128::saturating_mul)
    }
}

/// A type with bounds. Booleans inside a sequence are integers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Shape {
    Int(Bounds),
    /// Its parts are checked as it is computed, so it needs no bounds.
    Fraction,
    Bool,
    Char,
    Seq {
        item: Box<Shape>,
        longest: i128,
    },
}

impl Shape {
    /// A value of this type whose integers and lengths are within the given sizes.
    pub fn of(kind: &Type, largest: i128, longest: i128) -> Shape {
        match kind {
            Type::Int => Shape::Int(Bounds::new(-largest, largest)),
            Type::Fraction => Shape::Fraction,
            Type::Bool => Shape::Bool,
            Type::Char => Shape::Char,
            Type::Seq(item) => Shape::seq(Shape::of(item, largest, longest), longest),
        }
    }

    pub fn seq(item: Shape, longest: i128) -> Shape {
        let item = if item == Shape::Bool { Shape::Int(item.bounds()) } else { item };
        Shape::Seq { item: Box::new(item), longest: longest.clamp(0, LONGEST) }
    }

    pub fn is_seq(&self) -> bool {
        matches!(self, Shape::Seq { .. })
    }

    pub fn bounds(&self) -> Bounds {
        match self {
            Shape::Int(bounds) => *bounds,
            Shape::Fraction => Bounds::ANY,
            Shape::Bool => Bounds::new(0, 1),
            Shape::Char => Bounds::new(0, u32::from(char::MAX).into()),
            Shape::Seq { item, .. } => item.bounds(),
        }
    }

    pub fn item(&self) -> Shape {
        if let Shape::Seq { item, .. } = self { (**item).clone() } else { self.clone() }
    }

    pub fn longest(&self) -> i128 {
        if let Shape::Seq { longest, .. } = self { *longest } else { 0 }
    }

    pub fn join(&self, other: &Shape) -> Shape {
        self.merge(other, &Bounds::join, &i128::max)
    }

    fn merge(
        &self,
        other: &Shape,
        ints: &dyn Fn(Bounds, Bounds) -> Bounds,
        lengths: &dyn Fn(i128, i128) -> i128,
    ) -> Shape {
        match (self, other) {
            (Shape::Bool, Shape::Bool) => Shape::Bool,
            (Shape::Int(_) | Shape::Bool, Shape::Int(_) | Shape::Bool) => {
                Shape::Int(ints(self.bounds(), other.bounds()))
            }
            (Shape::Seq { item: a, longest: m }, Shape::Seq { item: b, longest: n }) => {
                Shape::seq(a.merge(b, ints, lengths), lengths(*m, *n))
            }
            // The items of an empty list count as integers until they meet others.
            (Shape::Int(_) | Shape::Bool, other) | (other, _) => other.clone(),
        }
    }
}

/// A value that a later part of the program feeds back to an earlier one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Slot {
    Parameter(usize),
    State(usize),
    Result,
}

/// The shapes of parameters, loop states and results. The program is rewritten until none changes.
#[derive(Default)]
pub struct Facts {
    shapes: BTreeMap<(Name, Slot), (Shape, u32)>,
    pub changed: bool,
}

impl Facts {
    /// A bound that has moved this often jumps to the next of `RUNGS`, so that the rewriting ends.
    const PATIENCE: u32 = 8;
    const RUNGS: [i128; 3] = [(1 << 60) - 1, (1 << 120) - 1, i128::MAX];

    pub fn get(&self, function: &Name, slot: Slot) -> Option<Shape> {
        self.shapes.get(&(function.clone(), slot)).map(|(shape, _)| shape.clone())
    }

    /// Widens the slot's shape to hold this one, and gives the result.
    pub fn observe(&mut self, function: &Name, slot: Slot, seen: &Shape) -> Shape {
        let (known, moves) = self.shapes.entry((function.clone(), slot)).or_insert_with(|| {
            self.changed = true;
            (seen.clone(), 0)
        });
        let hurry = *moves >= Facts::PATIENCE;
        let raise = |old: i128, new: i128| match new {
            _ if new <= old => old,
            // A counter that only creeps past its rung cannot double within any loop that ends.
            _ if Facts::RUNGS.contains(&old) && new - old <= old >> TURN_BITS => old,
            _ if hurry => Facts::RUNGS.into_iter().find(|&rung| rung >= new).unwrap_or(i128::MAX),
            _ => new,
        };
        // Lower bounds are raised as complements, so that -2^k pairs with 2^k - 1.
        let ints = |old: Bounds, new: Bounds| Bounds::new(!raise(!old.low, !new.low), raise(old.high, new.high));
        let wider = known.merge(seen, &ints, &raise);
        if wider != *known {
            (*known, *moves, self.changed) = (wider, *moves + 1, true);
        }
        known.clone()
    }
}
