//! Processes that share a folder replace its files one at a time, with no help from file locks.

use std::fs;
use std::path::Path;
use std::sync::mpsc;

use mexlab_model::{Error, Result};
use mexlab_store::{Turn, in_turn};

fn log(folder: &Path) -> String {
    fs::read_to_string(folder.join("log")).unwrap_or_default()
}

fn put(turn: &Turn, text: &str) -> Result<()> {
    turn.replace("log", |out| out.write_all(text.as_bytes()).map_err(|cause| Error::io("write", &cause)))
}

#[test]
fn no_change_is_lost_and_nothing_is_left_behind() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path();
    std::thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| (0..10).for_each(|_| in_turn(path, |turn| put(turn, &(log(path) + "x"))).unwrap()));
        }
    });
    assert_eq!((log(path).len(), fs::read_dir(path).unwrap().count()), (80, 1));
}

#[test]
fn a_suspended_holder_blocks_nobody_and_overwrites_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path();
    let ((suspend, suspended), (resume, resumed)) = (mpsc::channel(), mpsc::channel::<()>());
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let slowly = |turn: &Turn| {
                let before = log(path);
                suspend.send(()).ok();
                resumed.recv().ok();
                put(turn, &(before + "slow"))
            };
            in_turn(path, slowly).unwrap();
        });
        suspended.recv().unwrap();
        in_turn(path, |turn| put(turn, &(log(path) + "quick "))).unwrap();
        drop(resume);
    });
    assert_eq!(log(path), "quick slow");
}

#[test]
fn a_failure_of_the_work_itself_is_not_tried_again() {
    let folder = tempfile::tempdir().unwrap();
    let failed = in_turn(folder.path(), |turn| turn.replace("log", |_| Err(Error::input("stopped"))));
    assert!(failed.unwrap_err().message().starts_with("stopped"));
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
    assert!(in_turn(&folder.path().join("missing"), |_| Ok(())).unwrap_err().message().contains("missing"));
}
