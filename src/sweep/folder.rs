//! The data set on disk: numbered Parquet parts, which together hold each member once.

use std::fs;
use std::path::Path;

use mexlab_model::{Error, Limits, Result};
use mexlab_store::Allowance;

use super::member::Member;
use super::part::{Header, Part};

/// The memory of one member once it is read and is a row of a table, with a law of ordinary length.
const MEMBER_BYTES: u64 = 1024;

pub struct Contents {
    pub header: Header,
    /// The newest format version among the parts.
    pub version: u32,
    /// In the order of their parameters.
    pub members: Vec<Member>,
}

pub fn part_name(number: usize) -> String {
    format!("part-{number:05}.parquet")
}

/// The number of the part that has this name.
pub fn part_number(name: &str) -> Option<usize> {
    let number = name.strip_prefix("part-")?.strip_suffix(".parquet")?.parse().ok()?;
    (name == part_name(number)).then_some(number)
}

/// The numbers of the parts, ascending.
pub fn part_numbers(folder: &Path) -> Result<Vec<usize>> {
    let entries = fs::read_dir(folder).and_then(|entries| entries.collect::<std::io::Result<Vec<_>>>());
    let entries = entries.map_err(|cause| Error::io(format_args!("list {}", folder.display()), &cause))?;
    let mut numbers: Vec<usize> = entries.iter().filter_map(|entry| part_number(entry.file_name().to_str()?)).collect();
    numbers.sort_unstable();
    numbers.dedup();
    Ok(numbers)
}

pub fn is_sweep(path: &Path) -> bool {
    part_numbers(path).is_ok_and(|numbers| !numbers.is_empty())
}

/// Refuses to write into a folder that holds a sweep.
pub fn protect(folder: &Path) -> Result<()> {
    if is_sweep(folder) {
        let name = folder.display();
        return Err(Error::input(format!("{name} holds a sweep, which other files would spoil; choose another --out")));
    }
    Ok(())
}

/// Needs no right to write, and does not wait for those who are writing.
pub fn read(folder: &Path, limits: &Limits) -> Result<Contents> {
    let (mut whole, mut allowance) = (None::<Contents>, Allowance::new(&folder.display().to_string(), limits));
    for number in part_numbers(folder)? {
        let path = folder.join(part_name(number));
        let Part { header, version, members, .. } = Part::read(&path, limits)?;
        allowance.claim(MEMBER_BYTES * members.len() as u64)?;
        let contents = whole.get_or_insert_with(|| Contents { header: header.clone(), version, members: Vec::new() });
        if let Some(difference) = contents.header.identity.difference(&header.identity) {
            return Err(Error::input(format!(
                "{} belongs to another sweep than the files before it: it has {difference}",
                path.display()
            )));
        }
        (contents.header, contents.version) = (header, contents.version.max(version));
        contents.members.extend(members);
    }
    let mut contents = whole.ok_or_else(|| Error::input(format!("{} holds no sweep", folder.display())))?;
    contents.members.sort_by_cached_key(Member::key);
    Ok(contents)
}
