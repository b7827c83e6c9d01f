//! The command line: it reads the flags, calls the engine and prints.

mod args;
mod claims;
mod console;
mod export;
mod games;
mod laws;
mod open;
mod partisan;
mod play;
#[cfg(test)]
mod reference;
mod sweep;
mod table;

use std::ffi::OsString;
use std::io::Write;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use mexlab_model::{ErrorKind, Result};

use args::{Cli, Command};
use console::Console;

/// How a command ended, unless it failed.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Status {
    Done = 0,
    /// No law was found, or the claim is refuted.
    Negative = 1,
    Failed = 2,
    Undecided = 3,
}

/// The commands and their flags, from which the reference in the manual is written.
pub fn definition() -> clap::Command {
    Cli::command()
}

/// How the command line was started.
pub struct Invocation {
    /// The words that start it again, unless this process is the program itself.
    pub program: Option<Vec<OsString>>,
    pub arguments: Vec<OsString>,
}

pub fn main() -> ExitCode {
    ExitCode::from(run_as(&Invocation { program: None, arguments: std::env::args_os().skip(1).collect() }))
}

/// Gives the exit status, or ends the process with it.
pub fn run_as(invocation: &Invocation) -> u8 {
    let command = Cli::parse_from(["mexlab".into()].iter().chain(&invocation.arguments)).command;
    let console = Console::new();
    let result = std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(crate::STACK_BYTES);
        thread.spawn_scoped(scope, || run(command, invocation, &console)).map(|running| running.join())
    });
    console.clear();
    let message = match result {
        Ok(Ok(Ok(status))) => return status as u8,
        Ok(Ok(Err(error))) if error.kind() == ErrorKind::ClosedPipe => return Status::Done as u8,
        Ok(Ok(Err(error))) => error.to_string(),
        Ok(Err(_)) => "this is a fault in mexlab; please report it with the command and its input".into(),
        Err(cause) => format!("cannot start a thread: {cause}"),
    };
    writeln!(std::io::stderr(), "error: {message}").ok();
    Status::Failed as u8
}

fn run(command: Command, invocation: &Invocation, console: &Console) -> Result<Status> {
    match command {
        Command::Table(args) => table::table(&args, console),
        Command::Discover(args) => laws::discover(&args, console),
        Command::Export(args) => export::export(&args, console),
        Command::Report(args) => laws::report(&args, console),
        Command::Check(args) => claims::check(&args, console),
        Command::Prove(args) => claims::prove(&args, console),
        Command::Move(args) => play::advise(&args, console),
        Command::Sweep(args) => sweep::sweep(&args, invocation, console),
        Command::Games { name } => games::list(name.as_deref(), console),
        Command::New { file } => games::new(&file, console),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut definition(), "mexlab", &mut script);
            console.print(String::from_utf8_lossy(&script).trim_end()).map(|()| Status::Done)
        }
    }
}
