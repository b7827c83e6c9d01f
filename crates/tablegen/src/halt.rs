//! Why solving stopped short.

use mexlab_model::Error;

use crate::storage::Node;

pub(crate) type Attempt<T> = Result<T, Halt>;

#[derive(Debug)]
pub(crate) enum Halt {
    Failed(Error),
    /// Play can return to this position.
    Cycle(Node),
    /// A move leaves a sum, which the outcome classes of its components do not settle.
    Sum,
    /// The caller knows the size that was asked for, and so can say which one would fit.
    OutOfMemory,
}

impl From<Error> for Halt {
    fn from(error: Error) -> Halt {
        Halt::Failed(error)
    }
}
