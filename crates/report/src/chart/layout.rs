//! Placing a figure's parts so that none overlap, and drawing them through plotters.

use std::cell::RefCell;
use std::convert::Infallible;
use std::ops::Range;

use mexlab_model::{Error, Result};
use plotters::coord::Shift;
use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, ValueFormatter};
use plotters::prelude::{
    ChartBuilder, Circle, Color, DrawingArea, DrawingAreaErrorKind, FontDesc, FontFamily, FontStyle, IntoDrawingArea,
    Polygon, RGBColor, Ranged, Rectangle, TextStyle,
};
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::font::Face;
use super::palette::{GREY, INK, RULE, Ramp, Rgb, ink_on};
use super::surface::{Backend, Pixel, Surface};
use super::{Axis, Cells, ColourBar, Figure, Layer, Mark, Panel, Point};
use crate::text::{one_line, shortened};

const WIDTH: i32 = 1600;
const MARGIN: i32 = 40;
const GAP: i32 = 44;
/// Below a plot: its ticks and its axis's title.
const FOOT: i32 = 78;
const BAR_WIDTH: i32 = 28;
const TALLEST_PLOT: f64 = 1000.0;

/// The pixels that each of so many panels can give to the cells of a map, across and upwards.
pub fn pixels_for(panels: usize) -> [usize; 2] {
    match panels {
        0 | 1 => [1100, TALLEST_PLOT as usize],
        2 | 4 => [500; 2],
        _ => [280; 2],
    }
}

const TITLE: Face = Face { size: 36.0, bold: true };
const HEADING: Face = Face { size: 25.0, bold: true };
const BODY: Face = Face::plain(25.0);
const TICK: Face = Face::plain(22.0);

type Drawn = std::result::Result<(), DrawingAreaErrorKind<Infallible>>;

/// An axis with its ticks chosen.
#[derive(Clone)]
struct Ruler {
    title: String,
    range: Range<f64>,
    ticks: Vec<(f64, String)>,
}

impl Ranged for Ruler {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, (from, to): (i32, i32)) -> i32 {
        from + (f64::from(to - from) * (value - self.range.start) / (self.range.end - self.range.start)).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        self.ticks.iter().filter(|_| !hint.weight().allow_light_points()).map(|tick| tick.0).collect()
    }

    fn range(&self) -> Range<f64> {
        self.range.clone()
    }
}

impl ValueFormatter<f64> for Ruler {
    fn format_ext(&self, value: &f64) -> String {
        self.ticks.iter().find(|tick| tick.0 == *value).map(|tick| tick.1.clone()).unwrap_or_default()
    }
}

impl Ruler {
    fn new(axis: &Axis, length: i32, level: bool, legible: Legible) -> Ruler {
        let room = |label: &str| if level { TICK.width(&legible(label)) + 26.0 } else { 40.0 };
        let mut ticks = axis.ticks(length.into(), &room);
        // A label may stick out to the right no further than the margin allows.
        let spare =
            |place: f64| (axis.high - place) / (axis.high - axis.low) * f64::from(length) + f64::from(MARGIN + 30);
        ticks.retain(|(place, label)| !level || room(label) / 2.0 <= spare(*place));
        ticks.iter_mut().for_each(|(_, label)| *label = legible(label));
        let title = BODY.fitted(&legible(&axis.title()), f64::from(length + if level { 0 } else { FOOT }));
        Ruler { title, range: axis.low..axis.high, ticks }
    }

    /// The width that an upright one needs beside its plot.
    fn breadth(&self) -> i32 {
        self.ticks.iter().map(|tick| TICK.width(&tick.1) as i32).max().unwrap_or(0) + 62
    }
}

type Legible<'a> = &'a dyn Fn(&str) -> String;

/// Draws the figure on a surface of the size that it needs.
pub fn draw<S: Surface + 'static>(
    figure: &Figure,
    game: &str,
    legible: Legible,
    new: fn((u32, u32)) -> S,
) -> Result<S> {
    let legible: Legible = &|text| legible(&one_line(text));
    let full = f64::from(WIDTH - 2 * MARGIN);
    let title = match one_line(game).trim() {
        "" => legible(&figure.title),
        game => format!("{}: {}", shortened(game, 48), legible(&figure.title)),
    };
    let (title, caption) = (TITLE.wrapped(&title, full, 2), BODY.wrapped(&legible(&figure.caption), full, 3));
    let legend_top = MARGIN + 46 * title.len() as i32 + 6 + 35 * caption.len() as i32 + 14;
    let top = legend_top + if figure.legend.is_empty() { 16 } else { 56 };
    let grid = Grid::new(figure, top, legible);

    let size = (WIDTH as u32, (grid.bottom() + MARGIN - 10) as u32);
    let surface = RefCell::new(new(size));
    let pen = Pen { root: Backend { surface: &surface, size }.into_drawing_area(), surface: &surface, legible };
    let drawn = (|| {
        pen.lines(&title, (MARGIN, MARGIN), 46, &style(TITLE, INK))?;
        pen.lines(&caption, (MARGIN, MARGIN + 46 * title.len() as i32 + 6), 35, &style(BODY, GREY))?;
        let mut x = MARGIN;
        for key in &figure.legend {
            let label = BODY.fitted(&legible(&key.label), full / figure.legend.len() as f64 - 80.0);
            pen.mark(key.mark, (x + 12, legend_top + 14), if key.mark == Mark::Square { 12 } else { 9 }, key.colour)?;
            pen.root.draw_text(
                &label,
                &style(BODY, INK).pos(Pos::new(HPos::Left, VPos::Center)),
                (x + 36, legend_top + 14),
            )?;
            x += BODY.width(&label) as i32 + 80;
        }
        for (index, panel) in figure.panels.iter().enumerate() {
            pen.panel(panel, &grid, grid.corner(index))?;
        }
        figure.colour_bar.iter().try_for_each(|bar| pen.colour_bar(bar, &grid))
    })();
    drawn.map_err(|cause| Error::limit(format!("cannot draw {}: {cause}", figure.name)))?;
    drop(pen);
    Ok(surface.into_inner())
}

/// Where the panels' plots stand. All have one size.
struct Grid {
    columns: i32,
    rows: i32,
    origin: Pixel,
    plot: Pixel,
    /// The room for the upright axis, and for the heading.
    side: i32,
    head: i32,
}

impl Grid {
    fn new(figure: &Figure, top: i32, legible: Legible) -> Grid {
        let count = figure.panels.len().max(1) as i32;
        let columns = if count == 4 { 2 } else { count.min(3) };
        let aspect = figure.panels.first().map_or(0.5, |panel| panel.aspect);
        let breadth = |axis: &Axis| [150, 400, 1000].map(|length| Ruler::new(axis, length, false, legible).breadth());
        let side = figure.panels.iter().flat_map(|panel| breadth(&panel.y)).max().unwrap_or(0);
        // The last tick's label may stick out to the right of the plot.
        let right = figure.colour_bar.as_ref().and_then(|bar| breadth(&bar.axis).into_iter().max());
        let right = right.map_or(24, |breadth| GAP + BAR_WIDTH + breadth);
        let room = WIDTH - 2 * MARGIN - right - (columns - 1) * GAP - columns * side;
        let width = (room / columns).min((TALLEST_PLOT / aspect) as i32).max(60);
        let mut plot = (width, ((f64::from(width) * aspect) as i32).max(150));
        // A pixel for each cell matters more than the shape of the cells.
        for layer in figure.panels.iter().flat_map(|panel| &panel.layers) {
            if let Layer::Cells(cells) = layer {
                plot.0 = plot.0.max((cells.columns as i32 + 1).min(room / columns));
                plot.1 = plot.1.max((cells.colours.len() / cells.columns) as i32 + 1);
            }
        }
        let width = plot.0;
        let lines = |panel: &Panel| HEADING.wrapped(&legible(&panel.heading), width.into(), 3).len() as i32;
        let head = figure.panels.iter().map(lines).max().filter(|&lines| lines > 0).map_or(0, |lines| 32 * lines + 8);
        let origin = (MARGIN + (room - columns * width).max(0) / 2 + side, top + head);
        Grid { columns, rows: (count + columns - 1) / columns, origin, plot, side, head }
    }

    fn corner(&self, index: usize) -> Pixel {
        let pitch = (self.plot.0 + GAP + self.side, self.plot.1 + FOOT + 30 + self.head);
        (self.origin.0 + index as i32 % self.columns * pitch.0, self.origin.1 + index as i32 / self.columns * pitch.1)
    }

    fn bottom(&self) -> i32 {
        self.corner(((self.rows - 1) * self.columns) as usize).1 + self.plot.1 + FOOT
    }
}

fn colour([red, green, blue]: Rgb) -> RGBColor {
    RGBColor(red, green, blue)
}

fn style(face: Face, ink: Rgb) -> TextStyle<'static> {
    let weight = if face.bold { FontStyle::Bold } else { FontStyle::Normal };
    FontDesc::new(FontFamily::SansSerif, face.size, weight).color(&colour(ink))
}

struct Pen<'a> {
    root: DrawingArea<Backend<'a>, Shift>,
    surface: &'a RefCell<dyn Surface>,
    legible: Legible<'a>,
}

impl Pen<'_> {
    fn lines(&self, lines: &[String], (x, y): Pixel, pitch: i32, style: &TextStyle) -> Drawn {
        lines.iter().zip(0..).try_for_each(|(line, index)| self.root.draw_text(line, style, (x, y + index * pitch)))
    }

    fn mark(&self, mark: Mark, (x, y): Pixel, radius: u32, fill: Rgb) -> Drawn {
        // Pointed marks reach further, so that all look equally heavy.
        let (fill, r, tip) = (colour(fill).filled(), radius as i32, (radius as i32 * 3 + 1) / 2);
        match mark {
            Mark::Circle => self.root.draw(&Circle::new((x, y), radius, fill)),
            Mark::Square => self.root.draw(&Rectangle::new([(x - r, y - r), (x + r, y + r)], fill)),
            Mark::Diamond => {
                self.root.draw(&Polygon::new([(x, y - tip), (x + tip, y), (x, y + tip), (x - tip, y)], fill))
            }
            Mark::Triangle => self.root.draw(&Polygon::new([(x, y - tip), (x + tip, y + r), (x - tip, y + r)], fill)),
        }
    }

    fn panel(&self, panel: &Panel, grid: &Grid, (left, top): Pixel) -> Drawn {
        let (width, height) = grid.plot;
        let heading = HEADING.wrapped(&(self.legible)(&panel.heading), width.into(), 3);
        self.lines(&heading, (left, top - 8 - 32 * heading.len() as i32), 32, &style(HEADING, INK))?;

        let (x, y) =
            (Ruler::new(&panel.x, width, true, self.legible), Ruler::new(&panel.y, height, false, self.legible));
        let side = y.breadth();
        let area = self.root.clone().shrink((left - side, top), (side + width, height + FOOT));
        let mut chart = ChartBuilder::on(&area)
            .x_label_area_size(FOOT)
            .y_label_area_size(side)
            .build_cartesian_2d(x.clone(), y.clone())?;
        let is_filled = |layer: &Layer| matches!(layer, Layer::Cells(cells) if cells.corners[0].0 == panel.x.low);
        let mut mesh = chart.configure_mesh();
        if panel.layers.iter().any(is_filled) {
            mesh.disable_mesh();
        }
        mesh.bold_line_style(colour(RULE)).axis_style(colour(GREY)).set_all_tick_mark_size(7);
        mesh.label_style(style(TICK, GREY)).axis_desc_style(style(BODY, INK)).x_desc(x.title).y_desc(y.title).draw()?;

        let place = |point: &Point| chart.backend_coord(point);
        panel.layers.iter().try_for_each(|layer| self.layer(layer, &place))
    }

    fn layer(&self, layer: &Layer, place: &dyn Fn(&Point) -> Pixel) -> Drawn {
        match layer {
            Layer::Dots { mark, radius, points } => {
                points.iter().try_for_each(|(point, fill)| self.mark(*mark, place(point), *radius, *fill))
            }
            Layer::Bars(bars) => bars.iter().try_for_each(|(foot, top, fill)| {
                let (foot, top) = (place(foot), place(top));
                // The thinnest and the lowest bar can still be seen.
                let top = (top.0.max(foot.0 + 1), top.1.min(foot.1 - 2));
                self.root.draw(&Rectangle::new([foot, top], colour(*fill).filled()))
            }),
            Layer::Labels(labels) => {
                let mut taken: Option<Pixel> = None;
                labels.iter().try_for_each(|(point, text)| {
                    let ((x, y), width) = (place(point), TICK.width(text) as i32);
                    if taken.is_some_and(|(right, line)| x - width < right + 16 && (line - y).abs() < 26) {
                        return Ok(());
                    }
                    taken = Some((x, y));
                    self.root.draw_text(
                        text,
                        &style(TICK, INK).pos(Pos::new(HPos::Right, VPos::Bottom)),
                        (x + 4, y - 12),
                    )
                })
            }
            Layer::Cells(cells) => self.cells(cells, cells.corners.each_ref().map(place)),
            Layer::Line(points, ink) => {
                points.windows(2).try_for_each(|ends| self.stroke(place(&ends[0]), place(&ends[1]), *ink))
            }
        }
    }

    /// A surface only fills shapes, so a slanting line is a thin rectangle with round ends.
    fn stroke(&self, from: Pixel, to: Pixel, ink: Rgb) -> Drawn {
        const HALF_WIDTH: u32 = 3;
        let (dx, dy) = (f64::from(to.0 - from.0), f64::from(to.1 - from.1));
        let [x, y] = [-dy, dx].map(|part| (part * f64::from(HALF_WIDTH) / dx.hypot(dy)).round() as i32);
        let corners = [(from.0 - x, from.1 - y), (to.0 - x, to.1 - y), (to.0 + x, to.1 + y), (from.0 + x, from.1 + y)];
        if from != to {
            self.root.draw(&Polygon::new(corners, colour(ink).filled()))?;
        }
        [from, to].into_iter().try_for_each(|end| self.mark(Mark::Circle, end, HALF_WIDTH, ink))
    }

    fn cells(&self, cells: &Cells, [first, last]: [Pixel; 2]) -> Drawn {
        let (columns, rows) = (cells.columns as i32, (cells.colours.len() / cells.columns) as i32);
        let (width, height) = ((last.0 - first.0) / columns, (last.1 - first.1).abs() / rows);
        if width.min(height) < 12 {
            let mut lines: Vec<_> = cells.colours.chunks(cells.columns).collect();
            if last.1 < first.1 {
                lines.reverse();
            }
            let (from, to) = ((first.0 + 1, first.1.min(last.1)), (last.0 + 1, first.1.max(last.1)));
            self.surface.borrow_mut().image(from, to, cells.columns, &lines.concat());
            return Ok(());
        }
        let corner =
            |x: i32, y: i32| (first.0 + (last.0 - first.0) * x / columns, first.1 + (last.1 - first.1) * y / rows);
        let filled = cells.colours.iter().zip(0..).filter_map(|(fill, index)| Some(((*fill)?, index)));
        let bounds = |index: i32| [0, 1].map(|past| corner(index % columns + past, index / columns + past));
        // In the order of their colours, cells share paths in SVG.
        let mut filled: Vec<(Rgb, i32)> = filled.collect();
        filled.sort_unstable_by_key(|&(fill, index)| (ink_on(fill), fill, index));
        for &(fill, index) in &filled {
            let mut cell = Rectangle::new(bounds(index), colour(fill).filled());
            cell.set_margin(1, 1, 1, 1);
            self.root.draw(&cell)?;
        }
        let texts: Vec<String> = cells.texts.iter().map(|text| (self.legible)(text)).collect();
        let widest = texts.iter().map(|text| Face::plain(100.0).width(text) / 100.0).fold(0.0, f64::max);
        let face = Face::plain((f64::from(width - 9) / widest).min(f64::from(height) * 0.6).min(28.0).floor());
        if widest == 0.0 || face.size < 14.0 {
            return Ok(());
        }
        filled.into_iter().try_for_each(|(fill, index)| {
            let ([a, b], centred) =
                (bounds(index), style(face, ink_on(fill)).pos(Pos::new(HPos::Center, VPos::Center)));
            self.root.draw_text(&texts[index as usize], &centred, ((a.0 + b.0) / 2, (a.1 + b.1) / 2))
        })
    }

    fn colour_bar(&self, bar: &ColourBar, grid: &Grid) -> Drawn {
        let (left, top) = grid.corner(grid.columns as usize - 1);
        let (left, height) = (left + grid.plot.0 + GAP, grid.bottom() - FOOT - top);
        let shades: Vec<_> =
            (0..Ramp::STEPS).rev().map(|step| Some(bar.ramp.at(step as f64 / (Ramp::STEPS - 1) as f64))).collect();
        self.surface.borrow_mut().image((left, top), (left + BAR_WIDTH, top + height), 1, &shades);

        let (ruler, right) = (Ruler::new(&bar.axis, height, false, self.legible), left + BAR_WIDTH);
        for (value, label) in &ruler.ticks {
            let y = ruler.map(value, (top + height - 1, top + 1));
            self.root.draw(&Rectangle::new([(right, y - 1), (right + 7, y + 1)], colour(GREY).filled()))?;
            self.root.draw_text(label, &style(TICK, GREY).pos(Pos::new(HPos::Left, VPos::Center)), (right + 14, y))?;
        }
        let upright = style(BODY, INK).transform(plotters::style::FontTransform::Rotate270);
        self.root.draw_text(
            &ruler.title,
            &upright.pos(Pos::new(HPos::Center, VPos::Bottom)),
            (right + ruler.breadth(), top + height / 2),
        )
    }
}
