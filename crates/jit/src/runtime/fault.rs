//! Why running rules stopped, and where.

use mexlab_lang::{Program, Span};
use mexlab_model::{Error, ErrorKind, grouped};

pub type Run<T> = Result<T, Fault>;

#[derive(Debug)]
pub struct Fault(Box<Details>);

#[derive(Debug)]
struct Details {
    cause: Cause,
    help: Option<String>,
    /// The operation that failed, then the calls that led to it.
    trace: Vec<Place>,
}

#[derive(Debug)]
pub enum Cause {
    /// What Python would raise an exception for, or a move that is no position.
    Mistake(String),
    /// The rules change something that the top level made.
    Frozen(String),
    /// A guess of the compiler has failed, so the rules must be started again.
    Guess,
    TooLarge(String),
    Steps(u64),
    Memory(usize),
    /// From outside the rules, and already complete.
    Passed(Error),
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Place {
    pub span: Span,
    /// The loop most likely to be endless: the outermost `while` around the place, or else the outermost loop.
    pub repeat: Option<Repeat>,
}

#[derive(Clone, Copy, Debug)]
pub struct Repeat {
    pub span: Span,
    pub is_while: bool,
}

pub const OVERFLOW: &str = "integer overflow";

/// Returns a [`Cause::Mistake`].
macro_rules! fail {
    ($($message:tt)*) => {
        return Err($crate::runtime::Fault::mistake(format!($($message)*)))
    };
}
pub(crate) use fail;

impl From<Cause> for Fault {
    #[cold]
    fn from(cause: Cause) -> Fault {
        Fault(Box::new(Details { cause, help: None, trace: Vec::new() }))
    }
}

impl Fault {
    #[cold]
    pub fn mistake(message: impl Into<String>) -> Fault {
        let message = message.into();
        if message == OVERFLOW {
            let help = "integers in a game file are signed 64-bit; reduce as you go, as in pow(a, n, m)";
            return Fault::from(Cause::TooLarge(message)).help(help);
        }
        Cause::Mistake(message).into()
    }

    #[cold]
    pub fn too_large(message: impl Into<String>) -> Fault {
        Cause::TooLarge(message.into()).into()
    }

    pub fn cause(&self) -> &Cause {
        &self.0.cause
    }

    #[cold]
    pub fn frozen(message: impl Into<String>) -> Fault {
        let help = "positions are solved in any order: change a copy, or keep the state in the position";
        Fault::from(Cause::Frozen(message.into())).help(help)
    }

    pub fn help(mut self, help: impl Into<String>) -> Fault {
        self.0.help = Some(help.into());
        self
    }

    pub fn at(mut self, place: Place) -> Fault {
        if self.0.trace.len() < 64 {
            self.0.trace.push(place);
        }
        self
    }

    /// Like `at`, unless it has a place already.
    pub fn first_at(self, place: Place) -> Fault {
        if self.0.trace.is_empty() { self.at(place) } else { self }
    }

    /// `subject` is what was running, such as `moves`, and `when` is empty or like ` at position n=5`.
    pub fn explain(self, program: &Program, subject: &str, when: &str) -> Error {
        let Details { cause, mut help, trace } = *self.0;
        let repeats = || trace.iter().filter_map(|place| place.repeat);
        let repeat = repeats().find(|repeat| repeat.is_while).or_else(|| repeats().next());
        let mut span = trace.first().map(|place| place.span);
        let mut in_loop = || {
            span = repeat.map(|repeat| repeat.span).or(span);
            repeat.map_or("", |repeat| if repeat.is_while { ", in this while loop" } else { ", in this for loop" })
        };
        let comma = if when.is_empty() { "" } else { "," };
        let (kind, message) = match cause {
            Cause::Passed(error) => return error,
            Cause::Guess => (ErrorKind::Input, format!("a cached generator cannot be used again{comma}{when}")),
            Cause::Mistake(message) | Cause::Frozen(message) => (ErrorKind::Input, format!("{message}{comma}{when}")),
            Cause::TooLarge(message) => (ErrorKind::Limit, format!("{message}{comma}{when}")),
            Cause::Steps(limit) => {
                help =
                    Some(format!("it was stopped after {} steps; if it does end, raise --max-steps", grouped(limit)));
                (ErrorKind::Limit, format!("{subject} does not finish{when}{}", in_loop()))
            }
            Cause::Memory(limit) => {
                help = Some("if it is not endless, raise --max-memory".to_owned());
                let size = grouped(limit.div_ceil(1 << 20));
                (ErrorKind::Limit, format!("{subject} needs more than {size} MiB of memory{when}{}", in_loop()))
            }
        };
        let Some(span) = span else {
            return help.iter().fold(Error::new(kind, message), |error, help| error.with_note(format!("help: {help}")));
        };
        let mut error = program.error(kind, span, message);
        let elsewhere = |call: &Span| call.source != span.source || program.line(*call) != program.line(span);
        if let Some(call) = trace.iter().skip(1).map(|place| place.span).next_back().filter(elsewhere) {
            let name = &program.sources[call.source as usize].name;
            error = error.with_note(format!("note: reached from {name}, line {}", program.line(call)));
        }
        help.iter().fold(error, |error, help| error.with_note(format!("help: {help}")))
    }
}
