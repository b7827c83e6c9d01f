//! A folder of generated files that may also hold the user's own.
//!
//! A hidden manifest lists each generated file with its checksum. Only a file that still has a
//! listed checksum is ever replaced or removed.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use mexlab_model::{Error, Result};
use xxhash_rust::xxh3::xxh3_128;

use super::Inputs;
use super::atomic::Staged;

const MANIFEST: &str = ".mexlab-report";

/// Lines of a checksum, a space and a file's name.
type Manifest = BTreeSet<String>;

pub struct OutputFolder {
    path: PathBuf,
    inputs: Inputs,
}

pub fn create_folder(folder: &Path) -> Result<()> {
    fs::create_dir_all(folder)
        .map_err(|cause| Error::io(format_args!("create the folder {}", folder.display()), &cause))
}

impl OutputFolder {
    /// Refuses at once if one of the `expected` names is taken, so that no work is done in vain.
    pub fn open(path: &Path, inputs: Inputs, expected: &[&str]) -> Result<OutputFolder> {
        create_folder(path)?;
        let folder = OutputFolder { path: path.to_owned(), inputs };
        let manifest = folder.manifest();
        expected.iter().try_for_each(|name| folder.check(name, &manifest, &manifest))?;
        Ok(folder)
    }

    /// Replaces the files that were generated before with these. If one cannot be written, nothing changes.
    pub fn replace(&self, files: &[(String, Vec<u8>)]) -> Result<()> {
        let old = self.manifest();
        let new: Manifest = files.iter().map(|(name, bytes)| entry(name, bytes)).collect();
        let both: Manifest = old.union(&new).cloned().collect();
        let is_stale = |name: &&str| files.iter().all(|file| file.0 != *name) && self.is_generated(name, &old);
        let stale: BTreeSet<&str> = old.iter().filter_map(|line| file_name(line)).filter(is_stale).collect();
        files.iter().try_for_each(|(name, _)| self.check(name, &old, &both))?;
        stale.iter().try_for_each(|name| self.inputs.protect(&self.path.join(name)))?;

        // Both sets are listed while files move, so that the run after a kill knows each of them.
        let mut staged = vec![self.stage_manifest(&both)?];
        for (name, bytes) in files {
            staged.push(Staged::of_bytes(&self.path.join(name), bytes)?);
        }
        let manifest = self.stage_manifest(&new)?;
        staged.into_iter().try_for_each(Staged::publish)?;
        for path in stale.into_iter().map(|name| self.path.join(name)) {
            fs::remove_file(&path).map_err(|cause| Error::io(format_args!("remove {}", path.display()), &cause))?;
        }
        manifest.publish()
    }

    /// `spared` lists the contents that can be replaced with no loss.
    fn check(&self, name: &str, manifest: &Manifest, spared: &Manifest) -> Result<()> {
        let path = self.path.join(name);
        self.inputs.protect(&path)?;
        if path.symlink_metadata().is_err() || self.is_generated(name, spared) {
            return Ok(());
        }
        let cause = match manifest.iter().any(|line| file_name(line) == Some(name)) {
            true => "has been changed since a report wrote it",
            false => "is not listed as a file of an earlier report",
        };
        Err(Error::input(format!("{} {cause}, and would be lost; move it, or choose another --out", path.display())))
    }

    /// A link is the user's, wherever it leads.
    fn is_generated(&self, name: &str, manifest: &Manifest) -> bool {
        let path = self.path.join(name);
        path.symlink_metadata().is_ok_and(|found| found.is_file())
            && fs::read(path).is_ok_and(|bytes| manifest.contains(&entry(name, &bytes)))
    }

    fn manifest(&self) -> Manifest {
        fs::read_to_string(self.path.join(MANIFEST)).unwrap_or_default().lines().map(str::to_owned).collect()
    }

    fn stage_manifest(&self, manifest: &Manifest) -> Result<Staged> {
        let path = self.path.join(MANIFEST);
        if path.is_symlink() {
            return Err(Error::input(format!("{} is a link; remove it, or choose another --out", path.display())));
        }
        Staged::of_bytes(&path, manifest.iter().flat_map(|line| [line, "\n"]).collect::<String>().as_bytes())
    }
}

fn entry(name: &str, bytes: &[u8]) -> String {
    format!("{:032x} {name}", xxh3_128(bytes))
}

/// `None` unless the line names a file directly in the folder.
fn file_name(line: &str) -> Option<&str> {
    let (_, name) = line.split_once(' ')?;
    Path::new(name).file_name().is_some_and(|last| last == name).then_some(name)
}
