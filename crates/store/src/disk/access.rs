//! Giving a new file the owner, the group and the permissions of the one that it replaces.

use std::fs::File;
use std::io;

#[cfg(not(unix))]
pub fn copy(old: &File, new: &File) -> io::Result<()> {
    new.set_permissions(old.metadata()?.permissions())
}

#[cfg(unix)]
pub fn copy(old: &File, new: &File) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};

    let (before, fresh) = (old.metadata()?, new.metadata()?);
    // Only root may give a file away. Anybody else becomes the owner, as with an editor.
    fchown(new, Some(before.uid()), None).ok();
    let group_matters = (before.mode() >> 3 ^ before.mode()) & 0o7 != 0;
    if before.gid() != fresh.gid() && fchown(new, None, Some(before.gid())).is_err() && group_matters {
        return Err(io::Error::other("you are not in its group, which would lose the file; remove it first"));
    }
    #[cfg(target_os = "linux")]
    copy_access_list(old, new);
    new.set_permissions(std::fs::Permissions::from_mode(before.mode() & 0o777))
}

/// Copies what `setfacl` has granted, if anything.
#[cfg(target_os = "linux")]
fn copy_access_list(old: &File, new: &File) {
    use std::os::fd::AsRawFd;

    /// The kernel's limit for one attribute.
    const MOST_BYTES: usize = 1 << 16;
    let (name, mut list) = (c"system.posix_acl_access".as_ptr(), vec![0u8; MOST_BYTES]);
    // SAFETY: the name ends in NUL, both files are open, and neither call is given more than the buffer's length.
    unsafe {
        let length = libc::fgetxattr(old.as_raw_fd(), name, list.as_mut_ptr().cast(), list.len());
        if let Ok(length) = usize::try_from(length) {
            libc::fsetxattr(new.as_raw_fd(), name, list.as_ptr().cast(), length, 0);
        }
    }
}
