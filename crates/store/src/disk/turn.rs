//! Taking turns at the files of a folder that several machines share.
//!
//! File locks will not do, since a cluster's file system may keep them to one node. Renaming and removing
//! a folder are atomic everywhere, so the turn is a folder: `.turn/HOLDER`, renamed into place as a whole,
//! which fails while another holder is in there.
//!
//! A holder may be killed, or suspended for hours. Whoever tires of waiting removes the holder's folder.
//! That is safe at any moment, because every file reaches its place by a rename out of that folder:
//! once it is gone, the former holder can change nothing, and starts again.

use std::ffi::OsString;
use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use mexlab_model::{Error, Result};

use super::atomic::{Staged, cannot_write, hidden_name, is_hidden_name};

const TURN: &str = ".turn";

/// A turn takes milliseconds. One that lasts this long is ended, and the next may last twice as long.
const PATIENCE: Duration = Duration::from_secs(2);

/// The pause between two tries starts short, and grows so that a thousand tasks do not swamp the server.
const PAUSES: [Duration; 2] = [Duration::from_millis(2), Duration::from_millis(250)];

/// This many failures in a row, with nobody holding the turn, are no race but a fault of the folder.
const MOST_FAILURES: u32 = 50;

/// The right to replace files in one folder.
pub struct Turn {
    folder: PathBuf,
    own: PathBuf,
}

/// Runs `work` while no other process can replace a file in the folder through a [`Turn`].
/// If the turn is taken away before `work` succeeds, it runs again from its start.
pub fn in_turn<T>(folder: &Path, mut work: impl FnMut(&Turn) -> Result<T>) -> Result<T> {
    loop {
        let turn = Turn::take(folder).map_err(|cause| cannot_write(folder, &cause))?;
        match work(&turn) {
            Err(_) if turn.is_lost() => {}
            result => return result,
        }
    }
}

impl Turn {
    fn take(folder: &Path) -> io::Result<Turn> {
        let (mut patience, mut pause, mut failures) = (PATIENCE, PAUSES[0], 0);
        let mut watched: Option<(OsString, Instant)> = None;
        loop {
            let cause = match Turn::try_take(folder)? {
                Ok(turn) => return Ok(turn),
                Err(cause) => cause,
            };
            let holder = fs::read_dir(folder.join(TURN)).ok().and_then(|mut entries| entries.next()?.ok());
            match (holder, &watched) {
                (None, _) if failures == MOST_FAILURES => return Err(cause),
                (None, _) => {
                    failures += 1;
                    // Windows renames onto no folder, not even an empty one.
                    fs::remove_dir(folder.join(TURN)).ok();
                }
                (Some(holder), Some((name, since))) if holder.file_name() == *name => {
                    if since.elapsed() >= patience {
                        patience *= 2;
                        let ended = fs::remove_dir_all(holder.path());
                        ended.or_else(
                            |cause| if cause.kind() == ErrorKind::PermissionDenied { Err(cause) } else { Ok(()) },
                        )?;
                    }
                }
                (Some(holder), _) => (watched, failures) = (Some((holder.file_name(), Instant::now())), 0),
            }
            std::thread::sleep(pause);
            pause = PAUSES[1].min(pause * 2);
        }
    }

    /// The inner error is one that a race with another process can cause.
    fn try_take(folder: &Path) -> io::Result<io::Result<Turn>> {
        let made = hidden_name().rand_bytes(16).disable_cleanup(true).make_in(folder, |path| fs::create_dir(path))?;
        let (ticket, place) = (made.path(), folder.join(TURN));
        let name = ticket.file_name().unwrap_or_default();
        let taken = fs::create_dir(ticket.join(name)).and_then(|()| fs::rename(ticket, &place));
        if taken.is_err() {
            fs::remove_dir_all(ticket).ok();
        }
        Ok(taken.map(|()| Turn { folder: folder.to_owned(), own: place.join(name) }))
    }

    /// Asks by writing, since a client of NFS may answer a mere look from its cache.
    fn is_lost(&self) -> bool {
        let is_gone =
            |cause: io::Error| matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::StaleNetworkFileHandle);
        fs::create_dir(self.own.join("probe")).is_err_and(is_gone)
    }

    /// Replaces the folder's file of this name, whole or not at all.
    pub fn replace(&self, name: &str, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
        let (draft, path) = (self.own.join("draft"), self.folder.join(name));
        let named = |error: Error| error.with_note(format_args!("{} is as it was", path.display()));
        Staged::write(&draft, write).and_then(|staged| staged.like(&path)?.publish()).map_err(named)?;
        fs::rename(&draft, &path).map_err(|cause| cannot_write(&path, &cause))
    }

    /// Removes the hidden drafts that killed processes have left in the folder.
    pub fn tidy(&self) {
        let entries = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        for path in entries.filter(|entry| entry.file_name().to_str().is_some_and(is_hidden_name)).map(|e| e.path()) {
            fs::remove_file(&path).or_else(|_| fs::remove_dir_all(&path)).ok();
        }
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        fs::remove_dir_all(&self.own).ok();
        // This fails, as it should, if the next holder has already moved in.
        fs::remove_dir(self.folder.join(TURN)).ok();
    }
}
