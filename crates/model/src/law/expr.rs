//! The operators of a law. Integers are unbounded, and indices and slices are Python's.
//!
//! Fractions come only from [`Binary::Div`]. They can be added, subtracted, multiplied, divided in every way,
//! compared and raised to a whole power.

use std::sync::Arc;

use crate::Int;

pub type Name = Arc<str>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Unary {
    Neg,
    Not,
    Abs,
    Isqrt,
    /// Undefined below 0.
    Factorial,
    /// Of the absolute value.
    BitLength,
    /// Of the absolute value.
    BitCount,
    /// False below 2.
    IsPrime,
    /// The prime factors with their repeats, ascending; none below 2.
    PrimeFactors,
    /// The Fibonacci numbers (1, 2, 3, 5, ...) of the greedy sum, ascending; none below 1.
    Zeckendorf,
    /// A character's code point.
    Ord,
    Len,
    /// Ascending.
    Sorted,
    /// The different items, ascending.
    Distinct,
    /// The maximal blocks of equal neighbours, each a sequence.
    Runs,
    /// The running totals, as many as there are items.
    PrefixSums,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Binary {
    Add,
    Sub,
    Mul,
    /// Gives a fraction.
    Div,
    /// Of integers, and undefined if it leaves a remainder. Unlike `FloorDiv` it can be done on residues.
    ExactDiv,
    FloorDiv,
    Mod,
    /// The inverse of the left side modulo the right; undefined if there is none.
    Inverse,
    /// The left side choose the right; 0 unless `0 <= right <= left`.
    Binomial,
    /// Undefined for a negative exponent.
    Pow,
    Shl,
    Shr,
    BitAnd,
    BitOr,
    BitXor,
    Min,
    Max,
    Gcd,
    /// How many times the right side (at least 2) divides the left; 0 for 0.
    Valuation,
    /// The digits of the left side's absolute value in the base on the right, lowest first; none for 0.
    Digits,
    /// The operators before this one are arithmetic. `Eq` and `Ne` also compare characters and sequences.
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
    /// Gives a boolean, and skips the right side when the left decides.
    And,
    /// Gives a boolean, and skips the right side when the left decides.
    Or,
    /// An item on the left, a sequence on the right.
    In,
    /// A sequence on the left; a negative index counts from its end.
    Index,
    Concat,
    /// How often the sequence on the left holds the item on the right.
    Count,
    /// The first index in the sequence on the left of the item on the right, or else the length.
    Find,
    /// The integers from the left side up to, but without, the right.
    Range,
}

/// Every fold of an empty sequence is defined: 1 for `Product`, true for `All`, else 0 or false.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Fold {
    Sum,
    Product,
    Xor,
    BitOr,
    Gcd,
    Min,
    Max,
    Any,
    All,
}

/// What a comprehension or a loop runs over, and the names that it binds.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Source {
    /// `for x in seq`
    Items(Name, Expr),
    /// `for i, x in enumerate(seq)`
    Enumerate(Name, Name, Expr),
    /// `for x, y in zip(left, right)`, which stops with the shorter.
    Zip(Name, Name, Expr, Expr),
    /// `for x, y in combinations(seq, 2)`
    Pairs(Name, Name, Expr),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Expr {
    Int(Int),
    Bool(bool),
    Char(char),
    /// A parameter, a feature, a loop's state or a name bound by a [`Source`].
    Var(Name),
    /// A constant sequence of integers, such as one period of values.
    Table(Arc<[Int]>),
    /// A sequence of computed items. An empty one holds integers.
    List(Vec<Expr>),
    Unary(Unary, Box<Expr>),
    Binary(Binary, Box<Expr>, Box<Expr>),
    /// Condition, then, otherwise. A chain in the last place reads as a list of cases.
    If(Box<Expr>, Box<Expr>, Box<Expr>),
    /// The value listed for `key` among `entries` (ascending by key), or else `otherwise`.
    Except {
        key: Box<Expr>,
        entries: Arc<[(Int, Int)]>,
        otherwise: Box<Expr>,
    },
    /// `step` is not 0.
    Slice {
        of: Box<Expr>,
        start: Option<Box<Expr>>,
        stop: Option<Box<Expr>>,
        step: i64,
    },
    /// `[item for source if filter]`
    Each {
        item: Box<Expr>,
        source: Box<Source>,
        filter: Option<Box<Expr>>,
    },
    Fold(Fold, Box<Expr>),
    /// Term `index` of the sequence that starts with `initial`, from index 0, and goes on by
    /// `a(i) = coefficients[0] * a(i - 1) + coefficients[1] * a(i - 2) + ...`. Undefined for a negative index,
    /// or with fewer initial terms than coefficients. Back ends take time logarithmic in the index.
    Recurrence {
        coefficients: Box<Expr>,
        initial: Box<Expr>,
        index: Box<Expr>,
    },
    /// A helper of the law, or the law itself.
    Call(Name, Vec<Expr>),
}
