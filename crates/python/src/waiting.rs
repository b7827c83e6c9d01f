//! Work on threads of its own, while the calling thread lets go of the GIL and listens for Ctrl-C.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use mexlab::Task;
use pyo3::prelude::*;

use crate::{Error, raised};

/// Short enough for Ctrl-C to feel immediate.
const BETWEEN_LOOKS: Duration = Duration::from_millis(50);

/// Runs `work` as a [`Task`], and tells `tick` how far it has come.
pub fn run<T: Send + 'static>(
    tick: &Bound<'_, PyAny>,
    work: impl FnOnce() -> mexlab::Result<T> + Send + 'static,
) -> PyResult<T> {
    let task = Task::new();
    let running = task.clone();
    let result = wait(tick.py(), move || running.run(work), || tick.call1(task.progress()).map(drop));
    task.interrupt();
    result
}

/// Runs `work` that starts no threads and ends by itself.
pub fn run_briefly<T: Send + 'static>(
    py: Python<'_>,
    work: impl FnOnce() -> mexlab::Result<T> + Send + 'static,
) -> PyResult<T> {
    wait(py, work, || Ok(()))
}

/// An exception returns at once. The thread is left to wind down, which is safe since it never calls Python.
fn wait<T: Send + 'static>(
    py: Python<'_>,
    work: impl FnOnce() -> mexlab::Result<T> + Send + 'static,
    meanwhile: impl Fn() -> PyResult<()>,
) -> PyResult<T> {
    let (sender, mut receiver) = mpsc::channel();
    std::thread::Builder::new()
        .stack_size(Task::STACK_BYTES)
        .spawn(move || drop(sender.send(work())))
        .map_err(|cause| Error::new_err(format!("cannot start a thread: {cause}")))?;
    loop {
        let receiver = &mut receiver;
        match py.detach(move || receiver.recv_timeout(BETWEEN_LOOKS)) {
            Ok(result) => return result.map_err(raised),
            Err(RecvTimeoutError::Timeout) => py.check_signals().and_then(|()| meanwhile())?,
            Err(RecvTimeoutError::Disconnected) => {
                return Err(Error::new_err("this is a fault in mexlab; please report it with the call and its input"));
            }
        }
    }
}
