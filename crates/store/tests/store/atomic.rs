//! A file is replaced whole or not at all.
#![cfg(unix)]

use std::fs::{self, Permissions};
use std::io::{Read, Write};
use std::os::fd::AsRawFd;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;

use mexlab_model::{Error, Result};
use mexlab_store::{Inputs, OutputFolder, write_atomically};

fn put(path: impl AsRef<Path>, text: &str) -> Result<()> {
    write_atomically(path, |out| out.write_all(text.as_bytes()).map_err(|cause| Error::io("write", &cause)))
}

fn entries(folder: &Path) -> usize {
    fs::read_dir(folder).unwrap().count()
}

#[test]
fn a_failure_leaves_the_earlier_file_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("table.csv");
    put(&path, "old").unwrap();
    let failed = write_atomically(&path, |out| -> Result<()> {
        out.write_all(&[b'x'; 1 << 20]).unwrap();
        // This is the state that a kill would leave.
        assert_eq!(fs::read_to_string(&path).unwrap(), "old");
        Err(Error::input("stopped"))
    });
    assert_eq!(failed.unwrap_err().message(), "stopped");
    assert_eq!((&*fs::read_to_string(&path).unwrap(), entries(folder.path())), ("old", 1));
}

#[test]
fn links_and_permissions_survive() {
    let folder = tempfile::tempdir().unwrap();
    let (link, target) = (folder.path().join("link"), folder.path().join("target"));
    symlink("target", &link).unwrap();
    put(&link, "first").unwrap();
    fs::set_permissions(&target, Permissions::from_mode(0o640)).unwrap();
    put(&link, "second").unwrap();
    assert!(link.is_symlink());
    assert_eq!(fs::metadata(&target).unwrap().permissions().mode() & 0o777, 0o640);
    assert_eq!((&*fs::read_to_string(&target).unwrap(), entries(folder.path())), ("second", 2));
}

#[test]
fn an_open_descriptor_is_written_in_place() {
    let (mut reader, writer) = std::io::pipe().unwrap();
    put(format!("/dev/fd/{}", writer.as_raw_fd()), "piped").unwrap();
    drop(writer);
    let mut text = String::new();
    reader.read_to_string(&mut text).unwrap();
    assert_eq!(text, "piped");

    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(b"earlier ").unwrap();
    put(format!("/dev/fd/{}", file.as_raw_fd()), "later").unwrap();
    assert_eq!(fs::read_to_string(file.path()).unwrap(), "earlier later");
}

#[test]
fn an_impossible_destination_is_named() {
    let folder = tempfile::tempdir().unwrap();
    symlink("loop", folder.path().join("loop")).unwrap();
    for path in [folder.path().to_owned(), folder.path().join("missing/table.csv"), folder.path().join("loop")] {
        assert!(put(&path, "").unwrap_err().message().starts_with(&format!("cannot write {}: ", path.display())));
    }
}

fn generate(folder: &Path, inputs: Inputs, files: &[(&str, &str)]) -> Result<()> {
    let files: Vec<_> = files.iter().map(|(name, text)| (name.to_string(), text.as_bytes().to_vec())).collect();
    OutputFolder::open(folder, inputs, &[])?.replace(&files)
}

#[test]
fn a_folder_loses_only_what_was_generated_and_is_unchanged() {
    let folder = tempfile::tempdir().unwrap();
    let (path, none) = (folder.path(), Inputs::default);
    let text = |name: &str| fs::read_to_string(path.join(name)).ok();
    generate(path, none(), &[("page", "1"), ("stale", "1"), ("edited", "1")]).unwrap();
    fs::write(path.join("edited"), "mine").unwrap();
    fs::write(path.join("notes"), "mine").unwrap();
    symlink("page", path.join("link")).unwrap();
    for (name, cause) in [("edited", "has been changed"), ("notes", "is not listed"), ("link", "is not listed")] {
        let error = generate(path, none(), &[("page", "2"), (name, "2")]).unwrap_err();
        assert!(error.message().contains(&format!("{name} {cause}")), "{error}");
    }
    let error = generate(path, Inputs::of([path.join("link")]), &[("page", "2")]).unwrap_err();
    assert!(error.message().contains("page is a file that this command reads"));
    generate(path, none(), &[("page", "2"), ("no/such/folder", "2")]).unwrap_err();
    assert_eq!([text("page"), text("stale")], [Some("1".into()), Some("1".into())]);

    generate(path, none(), &[("page", "2")]).unwrap();
    let kept = ["page", "stale", "edited", "notes"].map(text);
    assert_eq!(kept, [Some("2".into()), None, Some("mine".into()), Some("mine".into())]);
}
