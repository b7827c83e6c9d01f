//! The report of a whole family of games.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use mexlab_model::{Int, Result, Value, counted};

use super::SHOWN_ROWS;
use super::document::Document;
use crate::Files;
use crate::views::{self, ChartChoices, Sheet};

const MEASURES: [&str; 8] = ["status", "period", "preperiod", "saltus", "largest", "losing_share", "rows", "law"];

#[derive(Clone, Debug, Default)]
pub struct SweepMember {
    pub parameters: Vec<(String, Value)>,
    pub status: String,
    /// The law as text; empty if there is none.
    pub law: String,
    pub period: Option<u64>,
    pub preperiod: Option<u64>,
    /// What each period adds to the values: 0 for a plain period.
    pub saltus: Option<i64>,
    pub largest: Option<i64>,
    /// From 0 to 1.
    pub losing_share: Option<f64>,
    pub rows: u64,
}

impl SweepMember {
    /// Its cells under these parameters and `MEASURES`. What is unknown is blank.
    fn row(&self, names: &[&str]) -> Vec<Value> {
        let number = |n: Option<i128>| n.map_or("".into(), |n| Int::from(n).into());
        let parameter =
            |name: &&str| self.parameters.iter().find(|(own, _)| own == name).map_or("".into(), |own| own.1.clone());
        let measures = [
            self.status.as_str().into(),
            number(self.period.map(i128::from)),
            number(self.preperiod.map(i128::from)),
            number(self.saltus.map(i128::from)),
            number(self.largest.map(i128::from)),
            self.losing_share.map(|share| format!("{share:.4}")).unwrap_or_default().as_str().into(),
            number(Some(self.rows.into())),
            self.law.split_whitespace().collect::<Vec<_>>().join(" ").as_str().into(),
        ];
        names.iter().map(parameter).chain(measures).collect()
    }
}

/// Charts, `members.csv`, `README.md` and `index.html`.
pub fn render_sweep(title: &str, members: &[SweepMember], charts: &ChartChoices) -> Result<Files> {
    let names: Vec<&str> =
        members.iter().take(1).flat_map(|member| &member.parameters).map(|(name, _)| &**name).collect();
    let mut page = Document::new(title, names.iter().copied());
    let over = if names.is_empty() { String::new() } else { format!(" over {}", names.join(" and ")) };
    page.paragraph(&format!("A sweep of {}{over}.", counted(members.len(), "member")));
    let mut statuses = BTreeMap::<&str, i64>::new();
    members.iter().for_each(|member| *statuses.entry(&member.status).or_default() += 1);
    let statuses: Vec<_> = statuses.into_iter().map(|(status, count)| vec![status.into(), count.into()]).collect();
    page.table(&["status", "members"], &statuses);

    let figures = views::family(members, charts)?;
    if !figures.is_empty() {
        page.section("Charts");
        page.charts(&figures)?;
    }

    let header: Vec<String> = names.iter().chain(&MEASURES).map(|name| (*name).to_owned()).collect();
    let (mut periodic, others): (Vec<_>, Vec<_>) = members.iter().partition(|member| member.period.is_some());
    periodic.sort_by_key(|member| Reverse((member.period, member.preperiod)));
    for (heading, group) in [("The longest periods", periodic), ("Members with no known period", others)] {
        if !group.is_empty() {
            page.section(heading);
            page.paragraph(&views::plots::extent(group.len().min(SHOWN_ROWS), group.len()));
            page.table(&header, &group.iter().take(SHOWN_ROWS).map(|member| member.row(&names)).collect::<Vec<_>>());
        }
    }
    let rows = members.iter().map(|member| member.row(&names)).collect();
    page.sheets(&[], &[Sheet { name: "members.csv".into(), about: "every member".into(), header, rows }])?;
    page.finish()
}
