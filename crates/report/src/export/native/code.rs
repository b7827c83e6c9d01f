//! A piece of C++ or Rust, with what must be known to put it inside another.

use super::bounds::{Bounds, Shape};

/// How tightly an expression binds, in the order that C++ and Rust share.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    /// A conditional, a block or a cast.
    Loose,
    Or,
    And,
    Compare,
    /// Shifts and bit operators, which always get brackets among other operators.
    Bits,
    Sum,
    Product,
    Prefix,
    Atom,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// A number of type `Int`, a boolean, a character, or a freshly built sequence.
    Value,
    /// Made of literals alone, so that a compiler takes it for 32 bits. It fits in them.
    Literal,
    /// A variable that owns a sequence.
    Place,
    /// A borrowed sequence.
    Slice,
}

#[derive(Clone, Debug)]
pub struct Code {
    pub text: String,
    pub rank: Rank,
    pub shape: Shape,
    pub form: Form,
}

impl Code {
    pub fn new(rank: Rank, text: impl Into<String>, shape: Shape) -> Code {
        Code { text: text.into(), rank, shape, form: Form::Value }
    }

    pub fn atom(text: impl Into<String>, shape: Shape) -> Code {
        Code::new(Rank::Atom, text, shape)
    }

    /// A variable that holds its own value.
    pub fn variable(name: impl Into<String>, shape: Shape) -> Code {
        let form = if shape.is_seq() { Form::Place } else { Form::Value };
        Code::atom(name, shape).with_form(form)
    }

    pub fn with_form(self, form: Form) -> Code {
        Code { form, ..self }
    }

    pub fn bounds(&self) -> Bounds {
        self.shape.bounds()
    }

    pub fn at_least(&self, rank: Rank) -> String {
        if self.rank >= rank { self.text.clone() } else { format!("({})", self.text) }
    }

    /// Whether it is a name or a number, which costs nothing to repeat.
    pub fn is_simple(&self) -> bool {
        self.text.trim_start_matches('-').chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
    }

    /// `left symbol right`, with the brackets that compilers warn about as well as those that they need.
    pub fn infix(rank: Rank, left: &Code, symbol: &str, right: &Code, shape: Shape) -> Code {
        let (least_left, least_right) = match rank {
            Rank::Or if left.rank == Rank::Or => (Rank::Or, Rank::Compare),
            Rank::Or => (Rank::Compare, Rank::Compare),
            Rank::And => (Rank::And, Rank::And),
            Rank::Compare => (Rank::Sum, Rank::Sum),
            Rank::Bits if left.rank == Rank::Bits && left.repeats(symbol) => (Rank::Bits, Rank::Prefix),
            Rank::Bits => (Rank::Prefix, Rank::Prefix),
            Rank::Sum => (Rank::Sum, Rank::Product),
            Rank::Loose | Rank::Product | Rank::Prefix | Rank::Atom => (Rank::Product, Rank::Prefix),
        };
        let text = format!("{} {symbol} {}", left.at_least(least_left), right.at_least(least_right));
        let literal = matches!(shape, Shape::Int(_)) && left.form == Form::Literal && right.form == Form::Literal;
        Code::new(rank, text, shape).with_form(if literal { Form::Literal } else { Form::Value })
    }

    /// Whether `symbol` is the only bit operator in the text.
    fn repeats(&self, symbol: &str) -> bool {
        [" & ", " | ", " ^ ", " << ", " >> "].iter().all(|other| other.trim() == symbol || !self.text.contains(other))
    }
}

pub fn indented(lines: &[String]) -> String {
    let indent = |line: &str| if line.is_empty() { "\n".to_owned() } else { format!("    {line}\n") };
    lines.iter().flat_map(|line| line.split('\n')).map(indent).collect()
}

pub fn braced(lines: &[String]) -> String {
    format!("{{\n{}}}", indented(lines))
}
