//! Results to standard output; notes and, on a terminal, a progress bar to standard error.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use mexlab_model::{Error, Result};
use mexlab_tablegen::Progress;

use super::Status;

/// Quicker work shows no bar.
const PATIENCE: Duration = Duration::from_millis(300);

#[derive(Clone)]
pub struct Console {
    /// `None` where standard error is no terminal.
    bar: Option<Arc<Mutex<Option<ProgressBar>>>>,
    start: Instant,
    /// Set by whoever prints the result first: the command, or its last resort.
    has_answered: Arc<Mutex<bool>>,
}

pub fn stdout_failed(cause: io::Error) -> Error {
    Error::io("write the output", &cause)
}

impl Console {
    pub fn new() -> Console {
        Console {
            bar: io::stderr().is_terminal().then(Arc::default),
            start: Instant::now(),
            has_answered: Arc::default(),
        }
    }

    /// Prints a result and a line break. If the reader has gone away, the exit status still tells the result.
    pub fn print(&self, text: impl Display) -> Result<()> {
        *self.has_answered.lock().unwrap_or_else(PoisonError::into_inner) = true;
        self.clear();
        match writeln!(io::stdout().lock(), "{text}") {
            Err(cause) if cause.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            written => written.map_err(stdout_failed),
        }
    }

    /// Ends the process with this answer if none is printed well after the deadline.
    /// Searches watch their deadline, but one step of a search can be long.
    pub(super) fn last_resort(&self, deadline: Instant, answer: String, status: Status) {
        let (console, allowed) = (self.clone(), deadline.saturating_duration_since(Instant::now()));
        std::thread::spawn(move || {
            std::thread::sleep(allowed.mul_f64(1.35) + Duration::from_secs(3));
            let has_answered = console.has_answered.lock().unwrap_or_else(PoisonError::into_inner);
            if !*has_answered {
                console.clear();
                match status {
                    Status::Failed => writeln!(io::stderr(), "error: {answer}").ok(),
                    _ => writeln!(io::stdout(), "{answer}").ok(),
                };
                std::process::exit(status as i32);
            }
        });
    }

    pub fn note(&self, text: impl Display) {
        let write = || writeln!(io::stderr(), "note: {text}").ok();
        match self.with_bar(|bar| bar.clone()).flatten() {
            Some(bar) => bar.suspend(write),
            None => write(),
        };
    }

    fn with_bar<T>(&self, with: impl FnOnce(&mut Option<ProgressBar>) -> T) -> Option<T> {
        Some(with(&mut self.bar.as_ref()?.lock().unwrap_or_else(PoisonError::into_inner)))
    }

    pub fn clear(&self) {
        self.with_bar(|bar| bar.take().map(|bar| bar.finish_and_clear()));
    }

    /// Shows how much of `total` is done, once the command has run for a while.
    pub fn advance(&self, doing: &'static str, done: u64, total: u64) {
        if self.start.elapsed() >= PATIENCE {
            self.with_bar(|bar| {
                let bar = bar.get_or_insert_with(|| new_bar(doing, "{msg} {bar:40} {percent}% {elapsed}"));
                bar.set_length(total);
                bar.set_position(done);
            });
        }
    }

    /// For the solver to call.
    pub fn progress(&self) -> Option<Progress> {
        let console = self.bar.is_some().then(|| self.clone())?;
        Some(Arc::new(move |done, total| console.advance("solving", done, total)))
    }

    /// Shows the time that a search has used of its `seconds`, until the next output.
    pub fn searching(&self, doing: &'static str, seconds: f64) {
        let Some(slot) = self.bar.clone() else { return };
        let bar = new_bar(doing, "{msg} {bar:40} {elapsed}");
        bar.set_draw_target(indicatif::ProgressDrawTarget::hidden());
        bar.set_length((seconds * 1000.0) as u64);
        self.with_bar(|slot| slot.replace(bar.clone()));
        let start = self.start;
        std::thread::spawn(move || {
            std::thread::sleep(PATIENCE);
            // The slot's lock keeps a late tick from drawing over the results.
            let tick = || {
                slot.lock().unwrap_or_else(PoisonError::into_inner).as_ref().map(|bar| {
                    if bar.is_hidden() {
                        bar.set_draw_target(indicatif::ProgressDrawTarget::stderr());
                    }
                    bar.set_position(start.elapsed().as_millis() as u64);
                })
            };
            while tick().is_some() {
                std::thread::sleep(Duration::from_millis(100));
            }
        });
    }
}

fn new_bar(doing: &'static str, template: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
    ProgressBar::new(0).with_style(style).with_message(doing)
}

/// Each line moved in by two spaces.
pub fn indented(text: &str) -> String {
    text.lines().map(|line| format!("  {line}").trim_end().to_owned()).collect::<Vec<_>>().join("\n")
}
