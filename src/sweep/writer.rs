//! Adding members to the data set, beside any number of other processes on any nodes.
//!
//! A new member goes into the last part, and one that is redone replaces its earlier row. Each part is read
//! and replaced whole within one turn at the folder. So at every moment the parts hold each member once.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::Path;

use mexlab_model::{Error, Result, Value};
use mexlab_store::{Turn, create_folder, in_turn};

use super::Plan;
use super::folder::{part_name, part_number, part_numbers};
use super::member::Member;
use super::part::{Header, Part, VERSION};

/// Few enough that rewriting a part takes milliseconds.
const PART_ROWS: usize = 1024;

/// What is known of a stored member. It never moves to another part.
struct Stored {
    part: usize,
    is_done: bool,
}

pub struct Writer<'a> {
    folder: &'a Path,
    plan: &'a Plan,
    /// The parts before this one are full, and their members are known.
    last_part: usize,
    stored: HashMap<Vec<Value>, Stored>,
}

impl<'a> Writer<'a> {
    /// Creates the data set, or makes sure that the one in the folder is this sweep's and in the newest format.
    pub fn open(folder: &'a Path, plan: &'a Plan) -> Result<Writer<'a>> {
        create_folder(folder)?;
        let mut names = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.file_name());
        let is_foreign = |name: &str| name.ends_with(".parquet") && part_number(name).is_none();
        if let Some(name) = names.find(|name| is_foreign(&name.to_string_lossy())) {
            let path = folder.join(name);
            let message = format!("{} would be read as part of the sweep; choose another --out", path.display());
            return Err(Error::input(message));
        }
        let mut writer = Writer { folder, plan, last_part: 0, stored: HashMap::new() };
        // Reading a large sweep takes long, so it is done before the turn, in which only the news is read.
        for number in part_numbers(folder)? {
            if writer.read(number)?.version < VERSION {
                in_turn(folder, |turn| write(turn, number, &mut writer.read(number)?))?;
            }
        }
        let is_new = |index: &usize| !writer.stored.contains_key(&plan.member(*index));
        let planned = writer.stored.len() + (0..plan.len()).filter(is_new).count();
        in_turn(folder, |turn| {
            turn.tidy();
            let mut last = writer.read_news()?;
            if std::mem::replace(&mut last.header.planned, planned) != planned {
                write(turn, writer.last_part, &mut last)?;
            }
            Ok(())
        })?;
        Ok(writer)
    }

    /// Whether the member needs no solving under the plan's limits.
    pub fn is_done(&self, key: &[Value]) -> bool {
        self.stored.get(key).is_some_and(|stored| stored.is_done)
    }

    /// When this returns, the members are on the disk, unless another process has done them meanwhile.
    pub fn commit(&mut self, members: &[Member]) -> Result<()> {
        // In a turn that is cut short, some parts may be written and others not. The next finds out which.
        in_turn(self.folder, |turn| {
            let mut last = self.read_news()?;
            let mut by_part = BTreeMap::<Option<usize>, Vec<&Member>>::new();
            for member in members {
                by_part.entry(self.stored.get(&member.key()).map(|stored| stored.part)).or_default().push(member);
            }
            let (mut new, mut number) = (by_part.remove(&None).unwrap_or_default(), self.last_part);
            while !new.is_empty() {
                if last.members.len() >= PART_ROWS {
                    last.members.clear();
                    number += 1;
                }
                last.members.extend(new.drain(..new.len().min(PART_ROWS - last.members.len())).cloned());
                write(turn, number, &mut last)?;
            }
            for (number, redone) in by_part.into_iter().filter_map(|(number, redone)| Some((number?, redone))) {
                let redone: HashMap<_, _> = redone.into_iter().map(|member| (member.key(), member)).collect();
                let mut part = self.read(number)?;
                for stored in part.members.iter_mut().filter(|stored| !stored.is_done(self.plan)) {
                    redone.get(&stored.key()).into_iter().for_each(|&member| *stored = member.clone());
                }
                write(turn, number, &mut part)?;
            }
            Ok(())
        })
    }

    /// Learns what has been stored since the last look, and gives the last part.
    fn read_news(&mut self) -> Result<Part> {
        let header = Header { title: self.plan.title.clone(), planned: 0, identity: self.plan.identity.clone() };
        let mut last = Part { header, version: VERSION, kinds: self.plan.kinds.clone(), members: Vec::new() };
        let known = self.last_part;
        for number in part_numbers(self.folder)?.into_iter().filter(|&number| number >= known) {
            last = self.read(number)?;
        }
        Ok(last)
    }

    /// Reads one part, and takes note of its members.
    fn read(&mut self, number: usize) -> Result<Part> {
        let plan = self.plan;
        let part = Part::read(&self.folder.join(part_name(number)), &plan.limits_for_parts())?;
        let other_types = || (part.kinds != plan.kinds).then(|| "values of another type for --over".to_owned());
        if let Some(difference) = plan.identity.difference(&part.header.identity).or_else(other_types) {
            let folder = self.folder.display();
            return Err(Error::input(format!(
                "{folder} holds a sweep with {difference}, and results are never mixed; choose another --out"
            )));
        }
        let stored = |member: &Member| (member.key(), Stored { part: number, is_done: member.is_done(plan) });
        self.stored.extend(part.members.iter().map(stored));
        self.last_part = self.last_part.max(number);
        Ok(part)
    }
}

fn write(turn: &Turn, number: usize, part: &mut Part) -> Result<()> {
    turn.replace(&part_name(number), |out| part.write(out))
}
