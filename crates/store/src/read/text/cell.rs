//! A token of the text: where it is, what it is, and what stands before it.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// An integer in any spelling: `-7`, `007`, `1,024`, `3.0`, `0x1f`.
    Int,
    /// A number that is not, or may not be, exactly an integer.
    Fraction,
    /// True, false, yes or no.
    Bool,
    /// Letters that can each stand for an outcome: `N`, `PNNP`.
    Letters,
    /// Words that say who wins.
    Phrase,
    Word,
    /// A word that names the value after it: the `n` of `n=5`, the `sg` of `sg[5]`.
    Label,
    /// A string literal with its quotation marks.
    Quoted,
    /// Symbols that stand where a value could: `-`, `#..#`.
    Mark,
    /// Values in brackets, or several values that stand for one.
    Tuple,
    /// Nothing between two delimiters.
    Empty,
    Ellipsis,
}

/// The strongest punctuation between a cell and the one before, weakest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Sep {
    Space,
    Comma,
    Semicolon,
    /// The only bar of a line, which parts labels from values. Bars all along a line are commas.
    Bar,
    /// `0-9`, `0..9`
    Range,
    /// `12+`
    Plus,
    /// An operator, which no table has between its values.
    Operator,
    Colon,
    Equals,
    Arrow,
}

impl Sep {
    /// Whether it only parts one value from the next.
    pub fn is_soft(self) -> bool {
        self <= Sep::Semicolon
    }

    /// Whether it leads from a position or a label to a value.
    pub fn is_pointer(self) -> bool {
        self >= Sep::Colon || self == Sep::Bar
    }
}

#[derive(Clone, Copy)]
pub enum Flag {
    /// The first cell of a line. The next three are set on such cells only.
    StartsLine = 1,
    AfterBlank = 2,
    AfterRule = 4,
    Comment = 8,
    /// The last cell of a line that ends in a comma.
    Continued = 16,
    /// A delimited cell that stood between quotation marks.
    WasQuoted = 32,
    /// An item of a list in brackets, which is never a label or a wrapped line.
    Listed = 64,
}

/// Twelve bytes, since a large table has tens of millions. Texts are shorter than 4 GiB.
#[derive(Clone, Copy, Debug)]
pub struct Cell {
    at: u32,
    length: u32,
    pub kind: Kind,
    pub sep: Sep,
    flags: u8,
}

impl Cell {
    pub fn new(start: usize, end: usize, kind: Kind) -> Cell {
        Cell { at: start as u32, length: (end - start) as u32, kind, sep: Sep::Space, flags: 0 }
    }

    pub fn start(self) -> usize {
        self.at as usize
    }

    pub fn end(self) -> usize {
        (self.at + self.length) as usize
    }

    pub fn len(self) -> usize {
        self.length as usize
    }

    pub fn of(self, text: &str) -> &str {
        &text[self.start()..self.end()]
    }

    /// This cell, grown to the end of `last`.
    pub fn through(self, last: Cell, kind: Kind) -> Cell {
        Cell { length: last.end() as u32 - self.at, kind, ..self }
    }

    pub fn has(self, flag: Flag) -> bool {
        self.flags & flag as u8 != 0
    }

    pub fn set(&mut self, flag: Flag, on: bool) {
        self.flags = self.flags & !(flag as u8) | if on { flag as u8 } else { 0 };
    }

    pub fn is_number(self) -> bool {
        matches!(self.kind, Kind::Int | Kind::Fraction)
    }

    pub fn is_wordy(self) -> bool {
        matches!(self.kind, Kind::Letters | Kind::Phrase | Kind::Word | Kind::Label)
    }

    /// Whether it can be a term of a sequence or an entry of a grid.
    pub fn is_entry(self) -> bool {
        !matches!(self.kind, Kind::Word | Kind::Label | Kind::Tuple | Kind::Ellipsis)
    }
}
