//! The files that a command reads, none of which it may replace.

use std::path::Path;

use mexlab_model::{Error, Result};
use same_file::Handle;

/// Files are known by their identity on the disk, so a link or another spelling of the path makes no difference.
#[derive(Default)]
pub struct Inputs(Vec<Handle>);

impl Inputs {
    /// `-` is the file behind standard input. A name that is no regular file is passed over.
    pub fn of(names: impl IntoIterator<Item: AsRef<Path>>) -> Inputs {
        let open = |path: &Path| if path == Path::new("-") { Handle::stdin().ok() } else { regular_file(path) };
        Inputs(names.into_iter().filter_map(|name| open(name.as_ref())).collect())
    }

    /// Refuses a destination that is one of these files.
    pub fn protect(&self, destination: &Path) -> Result<()> {
        if regular_file(destination).is_some_and(|file| self.0.contains(&file)) {
            let name = destination.display();
            return Err(Error::input(format!("{name} is a file that this command reads; choose another --out")));
        }
        Ok(())
    }
}

/// Opening anything else, such as a pipe, could block.
fn regular_file(path: &Path) -> Option<Handle> {
    path.is_file().then(|| Handle::from_path(path).ok()).flatten()
}
