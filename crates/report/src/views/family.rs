//! Charts of a sweep: how the members' periods and values spread, and how they depend on the parameters.

use mexlab_model::{Column, ColumnData, Error, Result, Role, counted, grouped};

use super::choices::ChartChoices;
use super::numbers::Numbers;
use super::plots::{Plane, histogram, scatter};
use super::shading::{Shading, is_drowned};
use super::traits::leaves;
use crate::SweepMember;
use crate::chart::palette::Ramp;
use crate::chart::{Figure, Scale};
use crate::text::{joined, shortened};

/// The measures that a map can show as its colours.
const MAPPED: [&str; 2] = ["period", "largest"];

type Measure = fn(&SweepMember) -> Option<i64>;

const PERIOD: Measure = |member| member.period?.try_into().ok();
const PREPERIOD: Measure = |member| member.preperiod?.try_into().ok();
const LARGEST: Measure = |member| member.largest;
const LOSING: Measure =
    |member| member.losing_share.filter(|share| share.is_finite()).map(|share| (share * 100.0).round() as i64);

/// The members that have one measure, and its values.
struct Sample<'a> {
    members: Vec<&'a SweepMember>,
    values: Column,
    caption: String,
}

impl<'a> Sample<'a> {
    fn of(all: &'a [SweepMember], name: &str, measure: Measure) -> Option<Sample<'a>> {
        let (members, values): (Vec<_>, Vec<_>) =
            all.iter().filter_map(|member| Some((member, measure(member)?))).unzip();
        let caption = match members.len() {
            0 => return None,
            count if count == all.len() => format!("All {}.", counted(count, "member")),
            count => format!("The {} of {} for which it is known.", grouped(count), counted(all.len(), "member")),
        };
        Some(Sample { members, values: integers(name, values), caption })
    }

    /// The integers among the parameters that vary. Tuples of one length count as their items, others as their largest.
    fn parameters(&self) -> Option<Vec<Column>> {
        let mut columns = Vec::new();
        for (index, (name, first)) in self.members[0].parameters.iter().enumerate() {
            let values: Vec<_> =
                self.members.iter().map(|member| Some(&member.parameters.get(index)?.1)).collect::<Option<_>>()?;
            if values.iter().all(|value| *value == first) {
                continue;
            }
            let parts: Vec<Vec<i64>> = values.into_iter().map(leaves).collect();
            let mut add = |name: String, pick: &dyn Fn(&Vec<i64>) -> i64| {
                columns.push(integers(&name, parts.iter().map(pick).collect()))
            };
            match parts[0].len() {
                _ if parts.iter().all(Vec::is_empty) => return None,
                1 if parts.iter().all(|part| part.len() == 1) => add(name.clone(), &|part| part[0]),
                2 if parts.iter().all(|part| part.len() == 2) => {
                    (0..2).for_each(|i| add(format!("{name}[{i}]"), &|part| part[i]))
                }
                _ => {
                    add(format!("largest in {name}"), &|part| part.iter().copied().max().unwrap_or(0));
                    add(format!("smallest in {name}"), &|part| part.iter().copied().min().unwrap_or(0));
                }
            }
        }
        Some(columns).filter(|columns| !columns.is_empty())
    }

    /// The members in order, under their parameters.
    fn named(&self) -> Numbers<'static> {
        let name = |member: &&SweepMember| {
            shortened(&joined(member.parameters.iter().map(|(_, value)| value)).replace('\'', ""), 20)
        };
        let label = joined(self.members[0].parameters.iter().map(|(name, _)| name));
        let places = (0..self.members.len()).map(|index| index as f64).collect();
        Numbers::placed(label, Scale::Names(self.members.iter().map(name).collect()), places)
    }

    fn against(&self, stem: &str, x: &Numbers, y: &Numbers) -> Figure {
        let mut figure = scatter(x, y, 0..x.len, None);
        figure.colour_bar.iter_mut().for_each(|bar| bar.axis.label = "members".into());
        Figure {
            name: stem.into(),
            title: format!("{} against {}", y.label, x.label),
            caption: self.caption.clone(),
            ..figure
        }
    }

    /// The same sample without the members whose parameters lie outside their ranges. `None` if none is left.
    fn within(self, choices: &ChartChoices) -> Option<Sample<'a>> {
        let columns = self.parameters().unwrap_or_default();
        let ranged: Vec<_> =
            columns.iter().filter_map(|column| Some((column, choices.range_of(&column.name)?))).collect();
        let is_within = |&row: &usize| {
            ranged.iter().all(|(column, range)| column.data.get_i64(row).is_some_and(|n| range.contains(n as f64)))
        };
        let rows: Vec<usize> = (0..self.members.len()).filter(is_within).collect();
        let cut: String = ranged.iter().map(|(_, range)| format!(" Only those with {range} are drawn.")).collect();
        (!rows.is_empty()).then(|| Sample {
            members: rows.iter().map(|&row| self.members[row]).collect(),
            values: Column { data: self.values.data.select(&rows), ..self.values.clone() },
            caption: self.caption.clone() + &cut,
        })
    }

    fn by_parameters(&self, stem: &str, choices: &ChartChoices) -> Vec<Figure> {
        let Some(values) = spread_out(&self.values) else { return Vec::new() };
        let mut columns = self.parameters().unwrap_or_default();
        columns.sort_by_key(|column| choices.axes.iter().position(|name| *name == column.name).unwrap_or(usize::MAX));
        let axes: Vec<Numbers> = columns.iter().filter_map(Numbers::of).collect();
        let mut figures =
            vec![self.against(&format!("{stem}-by-parameter"), axes.first().unwrap_or(&self.named()), &values)];
        if let [x, y, ..] = &axes[..] {
            let plane = Plane::map(x, y, 0..x.len, 1, 100);
            let shading = Shading::new(&values, &self.values, 0..x.len, Ramp::Viridis, choices);
            let cells = plane.gather(0..x.len, |cell: &mut Vec<usize>, member| cell.push(member));
            let top = |cell: &Vec<usize>| cell.iter().copied().max_by_key(|&member| self.values.data.get_i64(member));
            let colours = cells.iter().map(|cell| top(cell).map(|member| shading.of_row(member))).collect();
            let texts = cells
                .iter()
                .map(|cell| top(cell).map(|member| self.values.data.get(member).to_string()).unwrap_or_default());
            let note = if cells.iter().any(|cell| cell.len() > 1) {
                " A cell of several members shows the largest."
            } else {
                ""
            };
            figures.insert(
                0,
                Figure {
                    name: format!("{stem}-map"),
                    title: format!("{} by {} and {}", values.label, x.label, y.label),
                    caption: format!("{}{note}{}", self.caption, shading.note),
                    legend: Vec::new(),
                    panels: vec![plane.panel(colours, texts.collect())],
                    colour_bar: Some(shading.bar),
                },
            );
        }
        figures
    }

    fn counts(&self, stem: &str, title: &str) -> Option<Figure> {
        let panels = vec![histogram(&spread_out(&self.values)?, "members", None)];
        Some(Figure {
            name: format!("{stem}-counts"),
            title: title.into(),
            caption: self.caption.clone(),
            panels,
            ..Figure::default()
        })
    }
}

fn integers(name: &str, values: Vec<i64>) -> Column {
    Column::new(name, Role::Derived, ColumnData::Int(values))
}

/// On a logarithmic scale if a few long periods would squeeze all the others.
fn spread_out(column: &Column) -> Option<Numbers<'_>> {
    let numbers = Numbers::of(column)?;
    Some(if is_drowned(&numbers, 0..numbers.len) { numbers.logarithmic(10).into_owned() } else { numbers })
}

/// Refuses a choice that names anything but a parameter, or for a range a measure that is shown in colour.
fn check(members: &[SweepMember], choices: &ChartChoices) -> Result<()> {
    choices.check_count()?;
    let Some(all) = Sample::of(members, "", |_| Some(0)) else { return Ok(()) };
    let columns = all.parameters().unwrap_or_default();
    let names: Vec<&str> = columns.iter().map(|column| &*column.name).collect();
    let ranged = choices.ranges.iter().map(|range| &range.column).filter(|name| !MAPPED.contains(&name.as_str()));
    if let Some(name) = choices.axes.iter().chain(ranged).find(|name| !names.contains(&name.as_str())) {
        let known = if names.is_empty() { "none".into() } else { joined(names) };
        return Err(Error::input(format!("the charts of this sweep have no axis {name}; they have {known}")));
    }
    all.within(choices).map(drop).ok_or_else(|| Error::input("--range leaves no member to chart"))
}

pub fn family(members: &[SweepMember], choices: &ChartChoices) -> Result<Vec<Figure>> {
    check(members, choices)?;
    let sample = |name: &str, measure: Measure| Sample::of(members, name, measure)?.within(choices);
    let mut figures = Vec::new();
    if let Some(periods) = sample(MAPPED[0], PERIOD) {
        figures.extend(periods.by_parameters("period", choices));
        figures.extend(periods.counts("period", "how often each period occurs"));
        let starts = periods.members.iter().map(|member| PREPERIOD(member)).collect::<Option<Vec<_>>>();
        if let Some(starts) =
            starts.filter(|starts| starts.iter().any(|&start| start > 0)).map(|starts| integers("pre-period", starts))
            && let (Some(x), Some(y)) = (spread_out(&periods.values), spread_out(&starts))
        {
            figures.push(periods.against("preperiod", &x, &y));
        }
    }
    if let Some(largest) = sample(MAPPED[1], LARGEST) {
        figures.extend(largest.by_parameters("largest", choices).into_iter().take(1));
    }
    if let Some(losing) = sample("losing positions (%)", LOSING) {
        figures.extend(losing.counts("losing", "the share of losing positions"));
    }
    Ok(figures)
}
