//! Charts of a game whose position is two integers, or more.

use std::hash::{DefaultHasher, Hasher};

use mexlab_model::{Column, counted};
use rustc_hash::FxHashMap;

use super::Subject;
use super::classes::{Class, Classes};
use super::numbers::Numbers;
use super::plots::{Plane, binning_note, extent};
use crate::chart::palette::Ramp;
use crate::chart::{Figure, Mark, Panel, pixels_for};
use crate::text::shortened;

/// The side of the corner whose values are written out, and of the one whose classes are shown one by one.
const WRITTEN_SIDE: usize = 20;
const CORNER_SIDE: usize = 40;
/// No panel is wide enough for more characters.
const LONGEST_HEADING: usize = 100;
const MOST_SLICES: usize = 6;

const MEAN_NOTE: &str = " Each cell shows the mean of the positions that it holds.";

/// A map of all the rows. If it must be binned, that is done so coarsely that scattered rows can be seen.
fn whole<'a>(x: &'a Numbers, y: &'a Numbers, coarse: usize) -> Plane<'a> {
    let plane = Plane::map(x, y, 0..x.len, 1, coarse);
    let is_sparse = plane.bins[0].count * plane.bins[1].count > 30 * x.len;
    if is_sparse { Plane::map(x, y, 0..x.len, 1, coarse.min(60)) } else { plane }
}

/// The first `side` values each way, or those around the focus. `None` if that would show little.
fn corner<'a>(x: &'a Numbers, y: &'a Numbers, side: usize, focus: Option<usize>) -> Option<Plane<'a>> {
    let bins = [x, y].map(|numbers| {
        let stride = numbers.stride();
        let reach = stride * (side - 1) as f64;
        let far = focus.map(|row| numbers.at(row)).filter(|&place| place > numbers.low + reach);
        let low = far.map_or(numbers.low, |place| place - stride * (side / 2) as f64);
        numbers.bins((low, numbers.high.min(low + reach)), side)
    });
    let plane = Plane { x, y, bins };
    let seen = plane.gather(0..x.len, |seen: &mut bool, _| *seen = true);
    (plane.is_exact() && 5 * seen.iter().filter(|&&seen| seen).count() >= seen.len()).then_some(plane)
}

pub fn values(x: &Numbers, y: &Numbers, subject: &Subject, outcomes: Option<&Classes>) -> Vec<Figure> {
    let rows = x.len;
    let title = format!("{} by {} and {}", subject.numbers.label, x.label, y.label);
    let mut figures = Vec::new();
    if let Some(plane) = corner(x, y, WRITTEN_SIDE, None).filter(|plane| !plane.is_crowded(0..rows)) {
        let cells = plane.gather(0..rows, |cell: &mut Option<usize>, row| *cell = Some(row));
        let shading = subject.shading(cells.iter().flatten().copied(), Ramp::Blues);
        let is_lost = |row: usize| outcomes.is_some_and(|classes| classes.of[row] == Class::Marked);
        let colour = |row: usize| if is_lost(row) { Class::Marked.fill() } else { shading.of_row(row) };
        let colours = cells.iter().map(|cell| cell.map(colour)).collect();
        let texts = cells.iter().map(|cell| cell.map(|row| subject.text(row)).unwrap_or_default());
        let shown = cells.iter().flatten().count();
        let key = outcomes.map(|classes| classes.key(Class::Marked, (Mark::Square, Class::Marked.fill())));
        let caption = if shown < rows {
            format!("The corner of a table of {}.", counted(rows, "row"))
        } else {
            extent(rows, rows)
        };
        figures.push(Figure {
            name: format!("{}-start", subject.stem),
            title: title.clone(),
            caption: caption + shading.note,
            legend: Vec::from_iter(key),
            panels: vec![plane.panel(colours, texts.collect())],
            colour_bar: Some(shading.bar),
        });
        if shown == rows {
            return figures;
        }
    }
    let (plane, shading) = (whole(x, y, 300), subject.shading(0..rows, Ramp::Viridis));
    figures.push(Figure {
        name: format!("{}-all", subject.stem),
        title,
        caption: extent(rows, rows) + if plane.is_crowded(0..rows) { MEAN_NOTE } else { "" } + shading.note,
        panels: vec![plane.heat_map(0..rows, &shading)],
        colour_bar: Some(shading.bar),
        ..Figure::default()
    });
    figures
}

/// The map of all rows, with its corner beside it or, if the map needs the room, in a figure of its own.
pub fn classes(x: &Numbers, y: &Numbers, classes: &Classes) -> Vec<Figure> {
    let (all, rows) = (whole(x, y, 150), || 0..x.len);
    // Common classes would blur into one colour, so a part is shown sharply instead.
    let part = (!all.is_exact() && !classes.is_rare).then(|| corner(x, y, 150, classes.focus)).flatten();
    let (extent, all) = part.map_or(("The whole table", all), |part| ("A larger part", part));
    let figure = |suffix: &str, planes: &[(&str, &Plane)]| {
        let is_crowded = planes.iter().any(|(_, plane)| plane.is_crowded(rows()));
        let note = if is_crowded { binning_note(classes) } else { String::new() };
        let panel =
            |&(heading, plane): &(&str, &Plane)| Panel { heading: heading.into(), ..plane.class_map(rows(), classes) };
        Figure {
            name: format!("{}-{suffix}", classes.stem),
            title: classes.title(),
            caption: format!("{} among {}. {note}", counted(classes.marked(), classes.noun), counted(x.len, "row")),
            legend: classes.fill_legend(),
            colour_bar: None,
            panels: planes.iter().map(panel).collect(),
        }
    };
    let is_fine = all.bins.iter().any(|bins| bins.count > 2 * CORNER_SIDE || !bins.single);
    let Some(near) = corner(x, y, CORNER_SIDE, classes.focus).filter(|_| is_fine) else {
        return vec![figure("map", &[("", &all)])];
    };
    let (near, whole) =
        ((if classes.focus.is_some() { "Around the first" } else { "The corner" }, &near), (extent, &all));
    if all.bins.iter().zip(pixels_for(2)).all(|(bins, pixels)| bins.count <= pixels) {
        return vec![figure("map", &[near, whole])];
    }
    vec![figure("map", &[whole]), figure("corner", &[near])]
}

/// Planes through a table of three or more integers, along the two that were chosen or that vary most.
pub struct Slices<'a> {
    x: &'a Numbers<'a>,
    y: &'a Numbers<'a>,
    /// What is fixed in each, and its rows.
    slices: Vec<(String, Vec<usize>)>,
    count: usize,
}

impl<'a> Slices<'a> {
    pub fn new(inputs: &'a [(&Column, Numbers)], chosen: Option<[usize; 2]>, focus: Option<usize>) -> Slices<'a> {
        let rows = inputs[0].1.len;
        // The low bits of small floats are all zero, which a weaker hash would confuse.
        let key = |row: usize, skipped: [usize; 2]| {
            let fixed = inputs.iter().enumerate().filter(|(index, _)| !skipped.contains(index));
            let mut hasher = DefaultHasher::new();
            fixed.for_each(|(_, input)| hasher.write_u64(input.1.at(row).to_bits()));
            hasher.finish()
        };
        // The pair that leaves the fewest slices has the fullest ones. A sample is enough to tell.
        let slices_left = |pair: [usize; 2]| {
            let keys = (0..rows).step_by(rows / 50_000 * 2 + 1).map(|row| (key(row, pair), ()));
            keys.collect::<FxHashMap<_, _>>().len()
        };
        let pairs = (0..inputs.len().min(12)).flat_map(|second| (0..second).map(move |first| [first, second]));
        let axes = chosen.or_else(|| pairs.min_by_key(|&pair| slices_left(pair))).unwrap_or([0, 1]);

        let mut sizes = FxHashMap::<u64, (usize, usize)>::default();
        (0..rows).for_each(|row| sizes.entry(key(row, axes)).or_insert((row, 0)).1 += 1);
        let fullest = sizes.values().map(|slice| slice.1).max().unwrap_or(0);
        let fixed = || inputs.iter().enumerate().filter(|(index, _)| !axes.contains(index)).map(|(_, input)| input.0);
        let values = |row: usize| fixed().map(|column| column.data.get(row)).collect::<Vec<_>>();
        let mut firsts: Vec<usize> =
            sizes.values().filter(|slice| 3 * slice.1 >= fullest).map(|slice| slice.0).collect();
        firsts.sort_by_cached_key(|&row| (values(row), row));
        if let Some(focus) = focus {
            firsts.retain(|&row| key(row, axes) != key(focus, axes));
            firsts.insert(0, focus);
        }
        firsts.truncate(MOST_SLICES);

        let keys: Vec<u64> = firsts.iter().map(|&row| key(row, axes)).collect();
        let names: Vec<&str> = fixed().map(|column| &*column.name).collect();
        let heading = |row: usize| {
            shortened(&mexlab_model::describe_position(&names, &values(row)).replace('=', " = "), LONGEST_HEADING)
        };
        let mut slices: Vec<_> = firsts.iter().map(|&row| (heading(row), Vec::new())).collect();
        for row in 0..rows {
            let own = key(row, axes);
            if let Some(slice) = keys.iter().position(|&key| key == own) {
                slices[slice].1.push(row);
            }
        }
        Slices { x: &inputs[axes[0]].1, y: &inputs[axes[1]].1, slices, count: sizes.len() }
    }

    fn rows(&self) -> impl Iterator<Item = usize> + Clone {
        self.slices.iter().flat_map(|slice| slice.1.iter().copied())
    }

    /// The panels, and a sentence on what they cover.
    pub fn panels(&self, note: &str, draw: impl Fn(&Plane, &[usize]) -> Panel) -> (Vec<Panel>, String) {
        let plane = Plane::map(self.x, self.y, self.rows(), self.slices.len(), 120);
        let panels = self.slices.iter().map(|(heading, rows)| Panel { heading: heading.clone(), ..draw(&plane, rows) });
        let (shown, note) = (self.slices.len(), if plane.is_exact() { "" } else { note });
        let caption = format!(
            "{shown} of the {} through a table of {}.{note}",
            counted(self.count, "slice"),
            counted(self.x.len, "row")
        );
        (panels.collect(), caption)
    }

    pub fn values(&self, subject: &Subject) -> Figure {
        let shading = subject.shading(self.rows(), Ramp::Viridis);
        let (panels, caption) = self.panels(MEAN_NOTE, |plane, rows| plane.heat_map(rows.iter().copied(), &shading));
        Figure {
            name: format!("{}-slices", subject.stem),
            title: format!("{} by {} and {}", subject.numbers.label, self.x.label, self.y.label),
            caption: caption + shading.note,
            legend: Vec::new(),
            colour_bar: Some(shading.bar),
            panels,
        }
    }

    pub fn classes(&self, classes: &Classes) -> Figure {
        let (panels, caption) = self.panels(&format!(" {}", binning_note(classes)), |plane, rows| {
            plane.class_map(rows.iter().copied(), classes)
        });
        let (name, title) = (format!("{}-slices", classes.stem), classes.title());
        Figure { name, title, caption, legend: classes.fill_legend(), colour_bar: None, panels }
    }
}
