//! Files that are written whole or not at all.

use std::fs::{self, File, OpenOptions};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use mexlab_model::{Error, Result};

use super::access;

/// How the name of a draft starts and ends.
const HIDDEN: [&str; 2] = [".mexlab-", ".tmp"];

/// Gives `write` a stream whose bytes replace the file at `path` only if `write` succeeds.
///
/// A symbolic link is followed, and whoever could use an existing file can use the new one.
/// Devices and pipes cannot be replaced, so they get the bytes as they come.
pub fn write_atomically(path: impl AsRef<Path>, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    Staged::write(path.as_ref(), write)?.publish()
}

/// A file that is whole and on the disk, but has not yet taken its place.
pub struct Staged {
    draft: Draft,
    path: PathBuf,
}

impl Staged {
    pub fn write(path: &Path, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<Staged> {
        let failed = |cause| cannot_write(path, &cause);
        let draft = Draft::open(path).map_err(failed)?;
        let mut out = BufWriter::with_capacity(1 << 16, draft.file());
        write(&mut out)?;
        out.flush().map_err(failed)?;
        drop(out);
        if !matches!(draft, Draft::Direct(_)) {
            draft.file().sync_all().map_err(failed)?;
        }
        Ok(Staged { draft, path: path.to_owned() })
    }

    pub fn of_bytes(path: &Path, bytes: &[u8]) -> Result<Staged> {
        Staged::write(path, |out| out.write_all(bytes).map_err(|cause| cannot_write(path, &cause)))
    }

    /// Gives the file the owner and the permissions of another, if that exists.
    pub fn like(self, other: &Path) -> Result<Staged> {
        if let Ok(old) = File::open(other) {
            access::copy(&old, self.draft.file()).map_err(|cause| cannot_write(other, &cause))?;
        }
        Ok(self)
    }

    pub fn publish(self) -> Result<()> {
        self.draft.publish().map_err(|cause| cannot_write(&self.path, &cause))
    }
}

pub fn cannot_write(path: &Path, cause: &io::Error) -> Error {
    Error::io(format_args!("write {}", path.display()), cause)
}

/// Where the bytes go until they are complete. Dropping a draft discards it.
enum Draft {
    /// A device or a pipe.
    Direct(File),
    /// A file with no name yet, which the kernel discards however the process ends.
    #[cfg(target_os = "linux")]
    Unnamed(File, PathBuf),
    /// A hidden file beside the destination, where the file system has no unnamed files.
    Named(tempfile::NamedTempFile, PathBuf),
}

impl Draft {
    fn open(path: &Path) -> io::Result<Draft> {
        let existing = fs::metadata(path).ok();
        let destination = match follow_links(path)? {
            Some(destination) if existing.as_ref().is_none_or(fs::Metadata::is_file) => destination,
            // Appending keeps what a shell's `>>` has already put behind /dev/stdout.
            _ => return OpenOptions::new().append(true).open(path).map(Draft::Direct),
        };
        // Renaming over a read-only file would succeed, against its owner's wish.
        let existing = existing.map(|_| OpenOptions::new().write(true).open(&destination)).transpose()?;
        let draft = Draft::beside(destination)?;
        if let Some(existing) = existing {
            access::copy(&existing, draft.file())?;
        }
        Ok(draft)
    }

    fn beside(destination: PathBuf) -> io::Result<Draft> {
        #[cfg(target_os = "linux")]
        if let Some(file) = unnamed::create(folder_of(&destination)) {
            return Ok(Draft::Unnamed(file, destination));
        }
        let create = |name: &Path| OpenOptions::new().write(true).create_new(true).open(name);
        Ok(Draft::Named(hidden_name().make_in(folder_of(&destination), create)?, destination))
    }

    fn file(&self) -> &File {
        match self {
            Draft::Direct(file) => file,
            #[cfg(target_os = "linux")]
            Draft::Unnamed(file, _) => file,
            Draft::Named(file, _) => file.as_file(),
        }
    }

    fn publish(self) -> io::Result<()> {
        match self {
            Draft::Direct(_) => Ok(()),
            #[cfg(target_os = "linux")]
            Draft::Unnamed(file, destination) => {
                match unnamed::link(&file, &destination) {
                    // Linking cannot replace a file, but renaming can.
                    Err(cause) if cause.kind() == io::ErrorKind::AlreadyExists => {
                        let named =
                            hidden_name().make_in(folder_of(&destination), |name| unnamed::link(&file, name))?;
                        Ok(named.persist(destination)?)
                    }
                    linked => linked,
                }
            }
            Draft::Named(file, destination) => {
                file.persist(destination)?;
                Ok(())
            }
        }
    }
}

pub fn hidden_name() -> tempfile::Builder<'static, 'static> {
    let mut builder = tempfile::Builder::new();
    builder.prefix(HIDDEN[0]).suffix(HIDDEN[1]);
    builder
}

pub fn is_hidden_name(name: &str) -> bool {
    name.starts_with(HIDDEN[0]) && name.ends_with(HIDDEN[1])
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The end of a chain of links, which need not exist yet; `None` if it names an open descriptor.
fn follow_links(path: &Path) -> io::Result<Option<PathBuf>> {
    const MOST_LINKS: usize = 40;
    let mut path = path.to_path_buf();
    for _ in 0..MOST_LINKS {
        let folder = folder_of(&path).canonicalize()?;
        if folder.starts_with("/proc") || folder == Path::new("/dev/fd") {
            return Ok(None);
        }
        match fs::read_link(&path) {
            Ok(target) => path = folder.join(target),
            Err(_) => return Ok(Some(path)),
        }
    }
    Err(io::Error::other("too many levels of symbolic links"))
}

#[cfg(target_os = "linux")]
mod unnamed {
    use std::ffi::CString;
    use std::fs::{File, OpenOptions};
    use std::io;
    use std::os::fd::AsRawFd;
    use std::os::unix::ffi::OsStrExt;
    use std::os::unix::fs::OpenOptionsExt;
    use std::path::Path;

    /// `None` where the file system has no unnamed files, or /proc is not there to name one.
    pub fn create(folder: &Path) -> Option<File> {
        let file = OpenOptions::new().write(true).custom_flags(libc::O_TMPFILE).open(folder).ok()?;
        Path::new(&descriptor_path(&file)).exists().then_some(file)
    }

    pub fn link(file: &File, name: &Path) -> io::Result<()> {
        let (from, to) = (CString::new(descriptor_path(file))?, CString::new(name.as_os_str().as_bytes())?);
        // SAFETY: both pointers are to NUL-terminated strings that outlive the call.
        let status = unsafe {
            libc::linkat(libc::AT_FDCWD, from.as_ptr(), libc::AT_FDCWD, to.as_ptr(), libc::AT_SYMLINK_FOLLOW)
        };
        if status == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
    }

    fn descriptor_path(file: &File) -> String {
        format!("/proc/self/fd/{}", file.as_raw_fd())
    }
}
