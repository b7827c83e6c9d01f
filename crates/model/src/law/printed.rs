//! Text that knows how tightly it binds, so that printers add only the brackets they need.

/// Python's order, loosest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Binds {
    If,
    Or,
    And,
    Not,
    Compare,
    Bits,
    Sum,
    Product,
    Sign,
    Power,
    Atom,
}

pub(super) struct Printed {
    pub text: String,
    pub binds: Binds,
}

pub(super) fn printed(binds: Binds, text: impl Into<String>) -> Printed {
    Printed { text: text.into(), binds }
}

pub(super) fn atom(text: impl Into<String>) -> Printed {
    printed(Binds::Atom, text)
}

impl Printed {
    /// Bracketed unless it binds at least this tightly.
    pub fn at_least(self, binds: Binds) -> String {
        if self.binds >= binds { self.text } else { format!("({})", self.text) }
    }

    /// Bracketed unless it binds more tightly than this.
    pub fn above(self, binds: Binds) -> String {
        if self.binds > binds { self.text } else { format!("({})", self.text) }
    }
}

/// An operator that groups to the left.
pub(super) fn infix(binds: Binds, left: Printed, symbol: &str, right: Printed) -> Printed {
    let text = match binds {
        // Few readers remember how these rank, among themselves or against sums and comparisons.
        Binds::Bits => format!("{} {symbol} {}", left.above(Binds::Sum), right.above(Binds::Sum)),
        Binds::Compare => format!("{} {symbol} {}", left.above(binds), right.above(binds)),
        Binds::Or | Binds::And => format!("{} {symbol} {}", left.at_least(binds), right.at_least(binds)),
        _ => format!("{} {symbol} {}", left.at_least(binds), right.above(binds)),
    };
    printed(binds, text)
}

pub(super) fn joined(items: impl IntoIterator<Item = impl ToString>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}
