//! The binary, run as users run it.

mod claims;
mod export;
mod laws;
mod manual;
mod partisan;
mod play;
mod spellings;
mod sweeps;
mod tables;
mod transcript;
mod trust;

use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use serde_json::Value;

const MEXLAB: &str = env!("CARGO_BIN_EXE_mexlab");

/// A scratch folder in which commands run.
struct Place(tempfile::TempDir);

struct Run {
    status: Option<i32>,
    out: String,
    err: String,
}

impl From<Output> for Run {
    fn from(output: Output) -> Run {
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        Run { status: output.status.code(), out: text(&output.stdout), err: text(&output.stderr) }
    }
}

impl Place {
    fn new() -> Place {
        Place(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, text: &str) -> &Place {
        std::fs::write(self.path(name), text).unwrap();
        self
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// The arguments are split as a shell splits them.
    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(MEXLAB);
        command.args(shlex::split(arguments).unwrap()).current_dir(self.0.path()).stdin(Stdio::null());
        command
    }

    fn run(&self, arguments: &str) -> Run {
        self.command(arguments).output().unwrap().into()
    }

    /// Runs a shell script that finds mexlab, and any program in the scratch folder, on its path.
    fn shell(&self, script: &str) -> Run {
        let folder = Path::new(MEXLAB).parent().unwrap().display();
        let path = format!("{}:{folder}:{}", self.0.path().display(), std::env::var("PATH").unwrap());
        let mut shell = Command::new("bash");
        shell.args(["-o", "pipefail", "-c", script]).env("PATH", path).current_dir(self.0.path());
        shell.stdin(Stdio::null()).output().unwrap().into()
    }
}

impl Run {
    #[track_caller]
    fn exits(self, status: i32) -> Run {
        assert_eq!(self.status, Some(status), "{}{}", self.out, self.err);
        self
    }

    #[track_caller]
    fn ok(self) -> String {
        self.exits(0).out
    }

    #[track_caller]
    fn json(self, status: i32) -> Value {
        serde_json::from_str(&self.exits(status).out).unwrap()
    }

    #[track_caller]
    fn lines(self) -> Vec<Value> {
        self.ok().lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    #[track_caller]
    fn refuses(self, cause: &str) {
        let run = self.exits(2);
        assert!(run.err.contains(cause), "{cause:?} is not in: {}", run.err);
    }
}

fn run(arguments: &str) -> Run {
    Place::new().run(arguments)
}

fn in_project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}
