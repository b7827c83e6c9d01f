//! The data set on disk: numbered Parquet parts and an empty lock file, and nothing else.
//!
//! Only the last part ever changes. It is replaced whole, under the lock, after dropping members
//! that another process has stored meanwhile. So at every moment the parts hold each member once.

use std::collections::HashSet;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use mexlab_model::{Error, Limits, Result, Value};
use mexlab_report::SweepMember;
use mexlab_store::{Cell, CellType, RecordColumn, Records, create_folder, write_atomically};
use serde::{Deserialize, Serialize};

use super::Plan;
use super::member::Member;
use super::plan::Identity;

const FORMAT_VERSION: u32 = 1;
const VERSION_KEY: &str = "mexlab.sweep.version";
const HEADER_KEY: &str = "mexlab.sweep";
const PART_ROWS: usize = 1024;

/// The columns after the parameters.
pub const RESULTS: [&str; 8] = ["law", "status", "period", "preperiod", "largest", "losing_share", "rows", "error"];

/// In every part's metadata.
#[derive(Clone, Serialize, Deserialize)]
pub struct Header {
    pub title: String,
    /// The members that are stored or that the latest run meant to add.
    pub planned: usize,
    #[serde(flatten)]
    pub identity: Identity,
}

pub struct Contents {
    pub header: Header,
    /// In the order of their parameters.
    pub members: Vec<Member>,
}

struct Part {
    header: Header,
    kinds: Vec<CellType>,
    members: Vec<Member>,
}

fn part_path(folder: &Path, number: usize) -> PathBuf {
    folder.join(format!("part-{number:05}.parquet"))
}

/// The numbers of the parts, ascending.
fn part_numbers(folder: &Path) -> Vec<usize> {
    let number =
        |entry: fs::DirEntry| entry.file_name().to_str()?.strip_prefix("part-")?.strip_suffix(".parquet")?.parse().ok();
    let mut numbers: Vec<usize> = fs::read_dir(folder).into_iter().flatten().flatten().filter_map(number).collect();
    numbers.sort_unstable();
    numbers
}

pub fn is_sweep(path: &Path) -> bool {
    !part_numbers(path).is_empty()
}

/// Refuses to write into a folder that holds a sweep.
pub fn protect(folder: &Path) -> Result<()> {
    if is_sweep(folder) {
        let name = folder.display();
        return Err(Error::input(format!("{name} holds a sweep, which other files would spoil; choose another --out")));
    }
    Ok(())
}

/// Needs no lock, and no right to write.
pub fn read(folder: &Path, limits: &Limits) -> Result<Contents> {
    let mut whole: Option<Contents> = None;
    for number in part_numbers(folder) {
        let path = part_path(folder, number);
        let part = Part::read(&path, limits)?;
        let contents = whole.get_or_insert_with(|| Contents { header: part.header.clone(), members: Vec::new() });
        if let Some(difference) = contents.header.identity.difference(&part.header.identity) {
            return Err(Error::input(format!(
                "{} belongs to another sweep than the files before it: it has {difference}",
                path.display()
            )));
        }
        contents.header = part.header;
        contents.members.extend(part.members);
    }
    let mut contents = whole.ok_or_else(|| Error::input(format!("{} holds no sweep", folder.display())))?;
    contents.members.sort_by_cached_key(Member::key);
    Ok(contents)
}

impl Part {
    fn read(path: &Path, limits: &Limits) -> Result<Part> {
        let records = Records::read_path(path, limits)?;
        let damaged = |what: &str| Error::input(format!("{} is no part of a sweep: it lacks {what}", path.display()));
        let version: u32 =
            records.get(VERSION_KEY).and_then(|text| text.parse().ok()).ok_or_else(|| damaged("a format version"))?;
        if version > FORMAT_VERSION {
            return Err(Error::input(format!(
                "{} has format version {version}; open it with a newer mexlab",
                path.display()
            )));
        }
        let header: Header = records
            .get(HEADER_KEY)
            .and_then(|text| serde_json::from_str(text).ok())
            .ok_or_else(|| damaged("its rules"))?;
        let column = |name: &str| records.find(name).ok_or_else(|| damaged(&format!("the column {name}")));
        let parameters = header.identity.parameters.iter().map(|name| column(name)).collect::<Result<Vec<_>>>()?;
        let results = RESULTS.iter().map(|name| column(name)).collect::<Result<Vec<_>>>()?;
        let member = |row: usize| {
            let [law, status, period, preperiod, largest, share, rows, error] =
                std::array::from_fn(|i| &results[i].cells[row]);
            let text = |cell: &Cell| cell.as_value().and_then(Value::as_str).unwrap_or_default().to_owned();
            let number = |cell: &Cell| cell.as_value().and_then(Value::to_i64);
            let count = |cell: &Cell| number(cell).and_then(|n| u64::try_from(n).ok());
            let parameter = |column: &&RecordColumn| Some((column.name.clone(), column.cells[row].as_value()?.clone()));
            let summary = SweepMember {
                parameters: parameters
                    .iter()
                    .map(parameter)
                    .collect::<Option<_>>()
                    .ok_or_else(|| damaged("a member's parameters"))?,
                status: text(status),
                law: text(law),
                period: count(period),
                preperiod: count(preperiod),
                largest: number(largest),
                losing_share: if let Cell::Float(share) = share { Some(*share) } else { None },
                rows: count(rows).unwrap_or(0),
            };
            Ok(Member { summary, error: text(error) })
        };
        let members = (0..records.len()).map(member).collect::<Result<_>>()?;
        Ok(Part { kinds: parameters.iter().map(|column| column.kind.clone()).collect(), header, members })
    }

    fn write(&mut self, path: &Path) -> Result<()> {
        self.members.sort_by_cached_key(Member::key);
        let parameter = |(i, (name, kind)): (usize, (&String, &CellType))| {
            RecordColumn::new(
                name,
                kind.clone(),
                self.members.iter().map(|member| member.summary.parameters[i].1.clone()),
            )
        };
        let mut columns: Vec<_> =
            self.header.identity.parameters.iter().zip(&self.kinds).enumerate().map(parameter).collect();
        let cells: Vec<_> = self.members.iter().map(result_cells).collect();
        for (i, name) in RESULTS.into_iter().enumerate() {
            let kind = match name {
                "law" | "status" | "error" => CellType::Text,
                super::SHARE => CellType::Float,
                _ => CellType::Int,
            };
            columns.push(RecordColumn::new(name, kind, cells.iter().map(|row| row[i].clone())));
        }
        let header = serde_json::to_string(&self.header).map_err(|cause| Error::input(cause.to_string()))?;
        let metadata = vec![(VERSION_KEY.into(), FORMAT_VERSION.to_string()), (HEADER_KEY.into(), header)];
        write_atomically(path, |out| Records { columns, metadata }.write(out))
    }
}

/// A member's cells in the order of [`RESULTS`].
pub fn result_cells(member: &Member) -> [Cell; RESULTS.len()] {
    let summary = &member.summary;
    let text = |text: &str| Cell::from((!text.is_empty()).then(|| Value::from(text)));
    let count = |count: Option<u64>| Cell::from(count.map(|n| Value::from(n as i64)));
    [
        text(&summary.law),
        text(&summary.status),
        count(summary.period),
        count(summary.preperiod),
        summary.largest.map(Value::from).into(),
        summary.losing_share.map_or(Cell::Null, Cell::Float),
        count(Some(summary.rows)),
        text(&member.error),
    ]
}

/// One process's right to add members.
pub struct Writer<'a> {
    folder: &'a Path,
    plan: &'a Plan,
    lock: File,
    /// The parts before this one are known, and will not change.
    last_part: usize,
    stored: HashSet<Vec<Value>>,
}

impl<'a> Writer<'a> {
    /// Creates the data set, or makes sure that the one in the folder is this sweep's.
    pub fn open(folder: &'a Path, plan: &'a Plan) -> Result<Writer<'a>> {
        create_folder(folder)?;
        let names: Vec<_> = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
        let is_foreign = |path: &&PathBuf| {
            path.extension().is_some_and(|ending| ending == "parquet")
                && !path.file_name().is_some_and(|name| name.to_string_lossy().starts_with("part-"))
        };
        if let Some(path) = names.iter().find(is_foreign) {
            return Err(Error::input(format!(
                "{} would be read as part of the sweep; choose another --out",
                path.display()
            )));
        }
        let path = folder.join(".lock");
        let lock = File::options().create(true).append(true).open(&path);
        let lock = lock.map_err(|cause| Error::io(format_args!("open {}", path.display()), &cause))?;
        let mut writer = Writer { folder, plan, lock, last_part: 0, stored: HashSet::new() };
        writer.locked(|writer| {
            // Under the lock, a draft can only be what a killed run left.
            let is_draft = |name: &str| name.starts_with(".mexlab-") && name.ends_with(".tmp");
            for path in
                names.iter().filter(|path| path.file_name().and_then(|name| name.to_str()).is_some_and(is_draft))
            {
                fs::remove_file(path).ok();
            }
            let mut last = writer.refresh()?;
            let planned =
                writer.stored.len() + (0..plan.len()).filter(|&index| !writer.has(&plan.member(index))).count();
            if std::mem::replace(&mut last.header.planned, planned) != planned {
                last.write(&part_path(folder, writer.last_part))?;
            }
            Ok(())
        })?;
        Ok(writer)
    }

    pub fn has(&self, key: &[Value]) -> bool {
        self.stored.contains(key)
    }

    /// When this returns, the members are on the disk.
    pub fn commit(&mut self, mut members: Vec<Member>) -> Result<()> {
        self.locked(|writer| {
            let mut last = writer.refresh()?;
            members.retain(|member| writer.stored.insert(member.key()));
            while !members.is_empty() {
                if last.members.len() >= PART_ROWS {
                    last.members.clear();
                    writer.last_part += 1;
                }
                last.members.extend(members.drain(..members.len().min(PART_ROWS - last.members.len())));
                last.write(&part_path(writer.folder, writer.last_part))?;
            }
            Ok(())
        })
    }

    /// The system frees the lock however the process ends.
    fn locked(&mut self, work: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let folder = self.folder;
        let failed = |cause| {
            Error::io(format_args!("lock {} (a sweep needs a file system with locks)", folder.display()), &cause)
        };
        self.lock.lock().map_err(failed)?;
        let result = work(self);
        self.lock.unlock().map_err(failed)?;
        result
    }

    /// Learns what has been stored since the last look, and gives the last part.
    fn refresh(&mut self) -> Result<Part> {
        let (plan, kinds) = (self.plan, self.plan.kinds());
        let header = Header { title: plan.title.clone(), planned: 0, identity: plan.identity.clone() };
        let mut last = Part { header, kinds: kinds.clone(), members: Vec::new() };
        let known = self.last_part;
        for number in part_numbers(self.folder).into_iter().filter(|&number| number >= known) {
            last = Part::read(&part_path(self.folder, number), &plan.limits)?;
            let other_types = || (last.kinds != kinds).then(|| "values of another type for --over".to_owned());
            if let Some(difference) = plan.identity.difference(&last.header.identity).or_else(other_types) {
                let folder = self.folder.display();
                return Err(Error::input(format!(
                    "{folder} holds a sweep with {difference}, and results are never mixed; choose another --out"
                )));
            }
            self.stored.extend(last.members.iter().map(Member::key));
            self.last_part = number;
        }
        Ok(last)
    }
}
