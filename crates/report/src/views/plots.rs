//! The kinds of plot that several views share. Each takes any number of rows, and bins them if they are many.

use mexlab_model::counted;

use super::classes::{Class, Classes};
use super::numbers::{Bins, Numbers};
use super::shading::Shading;
use crate::chart::palette::{BLUE, Ramp, Rgb, mixed};
use crate::chart::{Axis, Cells, ColourBar, Figure, Layer, Mark, Panel, Scale, pixels_for};

/// More marks than this would hide each other, and make an SVG heavy.
pub const MOST_DOTS: usize = 2100;

/// On a map with more cells each way, a lone one is too small to see, so it also gets a mark.
const MOST_VISIBLE_CELLS: usize = 300;

pub trait Rows: Iterator<Item = usize> + Clone {}

impl<T: Iterator<Item = usize> + Clone> Rows for T {}

/// Two columns, and a grid over some of their values.
pub struct Plane<'a> {
    pub x: &'a Numbers<'a>,
    pub y: &'a Numbers<'a>,
    pub bins: [Bins; 2],
}

impl<'a> Plane<'a> {
    pub fn over(x: &'a Numbers, y: &'a Numbers, rows: impl Rows, most: [usize; 2]) -> Plane<'a> {
        Plane { x, y, bins: [x.bins(x.range(rows.clone()), most[0]), y.bins(y.range(rows), most[1])] }
    }

    /// A map in one of so many panels. An axis with more values than pixels gets `coarse` bins, which can be seen.
    pub fn map(x: &'a Numbers, y: &'a Numbers, rows: impl Rows, panels: usize, coarse: usize) -> Plane<'a> {
        let sharp = Plane::over(x, y, rows.clone(), pixels_for(panels));
        Plane::over(x, y, rows, sharp.bins.map(|bins| if bins.single { bins.count } else { coarse }))
    }

    /// Whether each bin holds one value.
    pub fn is_exact(&self) -> bool {
        self.bins.iter().all(|bins| bins.single)
    }

    /// Whether some cell holds several of these rows.
    pub fn is_crowded(&self, rows: impl Rows) -> bool {
        self.gather(rows, |count: &mut u8, _| *count = count.saturating_add(1)).iter().any(|&count| count > 1)
    }

    /// Folds each row that lies in the grid into its cell.
    pub fn gather<T: Clone + Default>(&self, rows: impl Rows, mut add: impl FnMut(&mut T, usize)) -> Vec<T> {
        let [across, up] = self.bins;
        let mut cells = vec![T::default(); across.count * up.count];
        for row in rows {
            if let (Some(x), Some(y)) = (across.of(self.x.at(row)), up.of(self.y.at(row))) {
                add(&mut cells[y * across.count + x], row);
            }
        }
        cells
    }

    fn cells(&self, colours: Vec<Option<Rgb>>, texts: Vec<String>) -> Layer {
        let [across, up] = self.bins;
        let corners = [(across.start, up.start), (across.end(), up.end())];
        Layer::Cells(Cells { corners, columns: across.count, colours, texts })
    }

    /// A panel that the grid fills, with square cells unless that would make it a ribbon.
    pub fn panel(&self, colours: Vec<Option<Rgb>>, texts: Vec<String>) -> Panel {
        let [across, up] = self.bins;
        let axis =
            |numbers: &Numbers, bins: Bins| Axis::new(&numbers.label, bins.start, bins.end(), numbers.scale.clone());
        let aspect = (up.count as f64 / across.count as f64).clamp(0.3, 1.3);
        Panel { aspect, ..Panel::new(axis(self.x, across), axis(self.y, up), vec![self.cells(colours, texts)]) }
    }

    /// Where a cell holds rows of several classes, it shows a rare class alone, and common ones mixed.
    pub fn class_map(&self, rows: impl Rows, classes: &Classes) -> Panel {
        let counts = self.gather(rows.clone(), |counts: &mut [usize; 3], row| counts[classes.of[row] as usize] += 1);
        let colour = |counts: &[usize; 3]| {
            if classes.is_rare && counts[Class::Marked as usize] > 0 {
                return Some(Class::Marked.fill());
            }
            let parts =
                Class::ALL.into_iter().map(|class| (class.fill(), counts[class as usize])).filter(|part| part.1 > 0);
            let blend = |(a, m), (b, n)| {
                (mixed(a, b, (16.0 * n as f64 / (m + n) as f64).round().clamp(3.0, 13.0) / 16.0), m + n)
            };
            parts.reduce(blend).map(|(colour, _)| colour)
        };
        let mut panel = self.panel(counts.iter().map(colour).collect(), Vec::new());
        if classes.is_rare
            && classes.marked() <= MOST_DOTS
            && self.bins.iter().any(|bins| bins.count > MOST_VISIBLE_CELLS)
        {
            let marked = rows.filter(|&row| classes.of[row] == Class::Marked);
            let points = marked.map(|row| ((self.x.at(row), self.y.at(row)), Class::Marked.fill())).collect();
            panel.layers.push(Layer::Dots { mark: Mark::Square, radius: 2, points });
        }
        panel
    }

    /// The mean of each cell's values.
    pub fn heat_map(&self, rows: impl Rows, Shading { places: values, bar, .. }: &Shading) -> Panel {
        let sums = self
            .gather(rows, |(sum, count): &mut (f64, f64), row| (*sum, *count) = (*sum + values.at(row), *count + 1.0));
        self.panel(
            sums.iter().map(|&(sum, count)| (count > 0.0).then(|| bar.colour(sum / count))).collect(),
            Vec::new(),
        )
    }
}

/// How to read a class map whose cells hold several rows.
pub fn binning_note(classes: &Classes) -> String {
    match classes.is_rare {
        true => format!("A cell that holds several positions is marked if any is a {}.", classes.noun),
        false => "A cell that holds positions of several kinds mixes their colours.".into(),
    }
}

pub fn count_bar(label: &str, most: usize) -> ColourBar {
    let axis = Axis::new(label, 1.0, Scale::logarithm(most.max(10) as f64, 10), Scale::Log(10));
    ColourBar { axis, ramp: Ramp::DeepBlues }
}

pub fn dot_radius(count: usize) -> u32 {
    match count {
        0..=70 => 8,
        71..=150 => 6,
        151..=600 => 4,
        _ => 3,
    }
}

/// A mark for each row, or the density of the rows if they and their values are many. The caller adds the words.
pub fn scatter(x: &Numbers, y: &Numbers, rows: impl Rows, classes: Option<&Classes>) -> Figure {
    let class_of = |row: usize| classes.map_or(Class::Plain, |classes| classes.of[row]);
    let count = rows.clone().count();
    let dots = |class: Class, radius: u32| {
        let (mark, colour) = class.dot();
        let points = rows.clone().filter(|&row| class_of(row) == class).map(|row| ((x.at(row), y.at(row)), colour));
        Layer::Dots { mark, radius, points: points.collect() }
    };
    // One mark stands for all of its class that would fall in a cell of this grid.
    let thinned = |class: Class, most: [usize; 2]| {
        let members = rows.clone().filter(|&row| class_of(row) == class);
        let firsts = Plane::over(x, y, rows.clone(), most)
            .gather(members, |first: &mut Option<usize>, row| *first = first.or(Some(row)));
        let (mark, colour) = class.dot();
        let points: Vec<_> = firsts.into_iter().flatten().map(|row| ((x.at(row), y.at(row)), colour)).collect();
        Layer::Dots { mark, radius: dot_radius(points.len()).min(6), points }
    };
    let mut figure = Figure { legend: classes.map(Classes::dot_legend).unwrap_or_default(), ..Figure::default() };
    let (mut across, mut up) = (x.axis(x.range(rows.clone())), y.axis(y.range(rows.clone())));
    let layers = if count <= MOST_DOTS {
        let is_few = classes.is_some_and(|classes| classes.marked() <= 100);
        Class::ALL
            .map(|class| dots(class, dot_radius(count).max(if is_few && class == Class::Marked { 6 } else { 0 })))
            .into()
    } else if y.bins((y.low, y.high), 24).single {
        Class::ALL.map(|class| thinned(class, [300, 24])).into()
    } else {
        let plane = Plane::over(x, y, rows.clone(), [400, 260]);
        let counts = plane.gather(rows.clone(), |count: &mut usize, _| *count += 1);
        let bar = count_bar("rows in a cell", counts.iter().copied().max().unwrap_or(1));
        let shade = |&count: &usize| (count > 0).then(|| bar.colour(Scale::logarithm(count as f64, 10)));
        let mut layers = vec![plane.cells(counts.iter().map(shade).collect(), Vec::new())];
        figure.legend.retain(|key| key.mark == Mark::Diamond);
        figure.colour_bar = Some(bar);
        layers.extend(classes.map(|_| thinned(Class::Marked, [130, 65])));
        for (axis, bins) in [&mut across, &mut up].into_iter().zip(plane.bins) {
            (axis.low, axis.high) = (axis.low.min(bins.start - 1e-6), axis.high.max(bins.end()));
        }
        layers
    };
    figure.panels = vec![Panel::new(across, up, layers)];
    figure
}

/// How many rows have each value, with the classes stacked.
pub fn histogram(x: &Numbers, noun: &str, class_of: Option<&dyn Fn(usize) -> Class>) -> Panel {
    let bins = x.bins((x.low, x.high), if x.stride() == 0.0 || x.high - x.low > 320.0 { 80 } else { 320 });
    let mut counts = vec![[0_usize; 3]; bins.count];
    for row in 0..x.len {
        if let Some(bin) = bins.of(x.at(row)) {
            counts[bin][class_of.map_or(Class::Plain, |class_of| class_of(row)) as usize] += 1;
        }
    }
    let (mut bars, gap) = (Vec::new(), if bins.count <= 80 { 0.08 } else { 0.0 });
    for (bin, counts) in counts.iter().enumerate() {
        let ([left, right], mut foot) =
            ([gap, 1.0 - gap].map(|share| bins.start + (bin as f64 + share) * bins.width), 0.0);
        for class in Class::ALL.into_iter().rev().filter(|&class| counts[class as usize] > 0) {
            let top = foot + counts[class as usize] as f64;
            bars.push(((left, foot), (right, top), if class_of.is_some() { class.fill() } else { BLUE }));
            foot = top;
        }
    }
    // The marked bars come last, so that nothing hides a low one.
    bars.reverse();
    let tallest = bars.iter().map(|bar| bar.1.1).fold(1.0, f64::max);
    let across = Axis::new(&x.label, bins.start - bins.width / 4.0, bins.end() + bins.width / 4.0, x.scale.clone());
    Panel {
        aspect: 0.42,
        ..Panel::new(across, Axis::new(noun, 0.0, tallest * 1.05, Scale::PLAIN), vec![Layer::Bars(bars)])
    }
}

/// "All 5 rows." or "The first 5 of 9 rows."
pub fn extent(shown: usize, rows: usize) -> String {
    match shown {
        _ if shown < rows => format!("The first {} of {}.", mexlab_model::grouped(shown), counted(rows, "row")),
        1 => "The only row.".into(),
        _ => format!("All {}.", counted(rows, "row")),
    }
}
