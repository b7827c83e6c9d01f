//! One Parquet file of a sweep, in each version of its format.

use std::io::Write;
use std::path::Path;

use mexlab_model::{Error, Limits, Result, Value};
use mexlab_report::SweepMember;
use mexlab_store::{Cell, CellType, RecordColumn, Records};
use serde::{Deserialize, Serialize};

use super::member::Member;
use super::plan::Identity;

/// Version 2 adds the columns `saltus` and `limits`, the status `unfinished`, `--function` and `--mod`.
pub const VERSION: u32 = 2;
const VERSION_KEY: &str = "mexlab.sweep.version";
const HEADER_KEY: &str = "mexlab.sweep";

/// The one column of floats.
pub const SHARE: &str = "losing_share";

/// A column after the parameters.
pub struct Measure {
    pub name: &'static str,
    kind: CellType,
    /// The first version of the format that has it.
    pub since: u32,
    pub cell: fn(&Member) -> Cell,
}

pub const MEASURES: [Measure; 10] = [
    Measure { name: "law", kind: CellType::Text, since: 1, cell: |member| text(&member.summary.law) },
    Measure { name: "status", kind: CellType::Text, since: 1, cell: |member| text(&member.summary.status) },
    Measure { name: "period", kind: CellType::Int, since: 1, cell: |member| number(member.summary.period) },
    Measure { name: "preperiod", kind: CellType::Int, since: 1, cell: |member| number(member.summary.preperiod) },
    Measure { name: "saltus", kind: CellType::Int, since: 2, cell: |member| number(member.summary.saltus) },
    Measure { name: "largest", kind: CellType::Int, since: 1, cell: |member| number(member.summary.largest) },
    Measure {
        name: SHARE,
        kind: CellType::Float,
        since: 1,
        cell: |member| member.summary.losing_share.map_or(Cell::Null, Cell::Float),
    },
    Measure { name: "rows", kind: CellType::Int, since: 1, cell: |member| number(Some(member.summary.rows)) },
    Measure { name: "error", kind: CellType::Text, since: 1, cell: |member| text(&member.error) },
    Measure { name: "limits", kind: CellType::Text, since: 2, cell: |member| text(&member.limits) },
];

fn text(text: &str) -> Cell {
    (!text.is_empty()).then(|| Value::from(text)).into()
}

fn number(number: Option<impl TryInto<i64>>) -> Cell {
    number.and_then(|number| number.try_into().ok()).map(Value::from).into()
}

/// In every part's metadata.
#[derive(Clone, Serialize, Deserialize)]
pub struct Header {
    pub title: String,
    /// The members that are stored or that the latest run meant to add.
    pub planned: usize,
    #[serde(flatten)]
    pub identity: Identity,
}

pub struct Part {
    pub header: Header,
    /// The version that it was read from. It is always written in the newest.
    pub version: u32,
    /// The type of each parameter.
    pub kinds: Vec<CellType>,
    pub members: Vec<Member>,
}

impl Part {
    pub fn read(path: &Path, limits: &Limits) -> Result<Part> {
        let records = Records::read_path(path, limits)?;
        let lacks = |what: &str| Error::input(format!("{} is no part of a sweep: it lacks {what}", path.display()));
        let version = records.get(VERSION_KEY).and_then(|text| text.parse().ok());
        let version: u32 = version.ok_or_else(|| lacks("a format version"))?;
        if version > VERSION {
            let name = path.display();
            return Err(Error::input(format!("{name} has format version {version}; open it with a newer mexlab")));
        }
        let header = records.get(HEADER_KEY).and_then(|text| serde_json::from_str(text).ok());
        let header: Header = header.ok_or_else(|| lacks("its rules"))?;
        let column = |name: &str| records.find(name).ok_or_else(|| lacks(&format!("the column {name}")));
        let parameters = header.identity.parameters.iter().map(|name| column(name)).collect::<Result<Vec<_>>>()?;
        let measures = MEASURES.iter().filter(|measure| measure.since <= version).map(|measure| column(measure.name));
        let measures = measures.collect::<Result<Vec<_>>>()?;
        let member = |row: usize| {
            let parameter =
                |column: &&RecordColumn| Some((column.name.clone(), column.cells.get(row).into_value().ok()?));
            let parameters = parameters.iter().map(parameter).collect::<Option<_>>();
            let cell = |name: &str| measures.iter().find(|c| c.name == name).map_or(Cell::Null, |c| c.cells.get(row));
            Ok(member(parameters.ok_or_else(|| lacks("a member's parameters"))?, version, cell))
        };
        let members = (0..records.len()).map(member).collect::<Result<_>>()?;
        Ok(Part { kinds: parameters.iter().map(|column| column.kind.clone()).collect(), header, version, members })
    }

    pub fn write(&mut self, out: &mut dyn Write) -> Result<()> {
        self.members.sort_by_cached_key(Member::key);
        let members = || self.members.iter();
        let parameter = |(i, (name, kind)): (usize, (&String, &CellType))| {
            RecordColumn::new(name, kind.clone(), members().map(|member| member.summary.parameters[i].1.clone()))
        };
        let parameters = self.header.identity.parameters.iter().zip(&self.kinds).enumerate().map(parameter);
        let measures =
            MEASURES.map(|Measure { name, kind, cell, .. }| RecordColumn::new(name, kind, members().map(cell)));
        let header = serde_json::to_string(&self.header).expect("a header is plain data");
        let metadata = vec![(VERSION_KEY.into(), VERSION.to_string()), (HEADER_KEY.into(), header)];
        Records { columns: parameters.chain(measures).collect(), metadata }.write(out)
    }
}

/// `cell` gives the member's cell under each measure's name.
fn member(parameters: Vec<(String, Value)>, version: u32, cell: impl Fn(&str) -> Cell) -> Member {
    let text = |name| cell(name).as_value().and_then(Value::as_str).unwrap_or_default().to_owned();
    let number = |name| cell(name).as_value().and_then(Value::to_i64);
    let count = |name| number(name).and_then(|n| u64::try_from(n).ok());
    let summary = SweepMember {
        parameters,
        status: text("status"),
        law: text("law"),
        period: count("period"),
        preperiod: count("preperiod"),
        // Version 1 knew only plain periods.
        saltus: number("period").map(|_| number("saltus").unwrap_or(0)),
        largest: number("largest"),
        losing_share: if let Cell::Float(share) = cell(SHARE) { Some(share) } else { None },
        rows: count("rows").unwrap_or(0),
    };
    // Version 1 did not say whether a limit was the cause of a failure, so such a member gets one more try.
    let limits = if version == 1 && !text("error").is_empty() { "--time 0".to_owned() } else { text("limits") };
    Member { summary, error: text("error"), limits }
}
