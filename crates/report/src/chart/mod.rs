//! A figure as data, and its drawing as PNG and SVG. Nothing here knows about games.

mod axis;
mod font;
mod layout;
pub mod palette;
mod raster;
mod surface;
mod vector;

use mexlab_model::Result;

pub use axis::{Axis, Scale};
pub use font::is_drawable;
pub use layout::pixels_for;
use palette::{Ramp, Rgb};

#[derive(Clone, Debug, Default)]
pub struct Figure {
    /// The stem of its files' names.
    pub name: String,
    pub title: String,
    /// What to look at, in a sentence or two.
    pub caption: String,
    pub legend: Vec<Key>,
    pub colour_bar: Option<ColourBar>,
    pub panels: Vec<Panel>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Circle,
    Diamond,
    Triangle,
    Square,
}

#[derive(Clone, Debug)]
pub struct Key {
    pub label: String,
    pub mark: Mark,
    pub colour: Rgb,
}

#[derive(Clone, Debug)]
pub struct ColourBar {
    pub axis: Axis,
    pub ramp: Ramp,
}

impl ColourBar {
    pub fn colour(&self, value: f64) -> Rgb {
        self.ramp.at((value - self.axis.low) / (self.axis.high - self.axis.low))
    }
}

#[derive(Clone, Debug)]
pub struct Panel {
    pub heading: String,
    pub x: Axis,
    pub y: Axis,
    /// The height of the plot over its width.
    pub aspect: f64,
    pub layers: Vec<Layer>,
}

impl Panel {
    pub fn new(x: Axis, y: Axis, layers: Vec<Layer>) -> Panel {
        Panel { heading: String::new(), x, y, aspect: 0.5, layers }
    }
}

pub type Point = (f64, f64);

#[derive(Clone, Debug)]
pub enum Layer {
    Dots {
        mark: Mark,
        radius: u32,
        points: Vec<(Point, Rgb)>,
    },
    /// Two opposite corners of each.
    Bars(Vec<(Point, Point, Rgb)>),
    /// Text just above each point, left out where it would touch the one before.
    Labels(Vec<(Point, String)>),
    Cells(Cells),
    /// Straight pieces from each point to the next.
    Line(Vec<Point>, Rgb),
}

/// An even grid between two corners, listed row by row from the first.
#[derive(Clone, Debug)]
pub struct Cells {
    pub corners: [Point; 2],
    pub columns: usize,
    pub colours: Vec<Option<Rgb>>,
    /// None, or one for each cell. They are shown if all fit.
    pub texts: Vec<String>,
}

/// How a report's charts name the game and its columns.
pub struct Naming {
    pub game: String,
    /// What a PNG says in place of each name that its font lacks.
    pub stand_ins: Vec<(String, String)>,
}

impl Figure {
    pub fn png(&self, naming: &Naming) -> Result<Vec<u8>> {
        let game: String = naming.game.chars().map(|c| if is_drawable(c) { c } else { ' ' }).collect();
        let game = match game == naming.game {
            true => game,
            // Of a title such as "HDU 2897 邂逅明下", the words that can be drawn still identify the game.
            false => game
                .split(' ')
                .filter(|word| word.matches(char::is_alphanumeric).count() > 1)
                .collect::<Vec<_>>()
                .join(" "),
        };
        let legible = |text: &str| {
            let text = naming.stand_ins.iter().fold(text.to_owned(), |text, (name, other)| text.replace(name, other));
            text.chars()
                .map(|c| if is_drawable(c) { c.to_string() } else { format!("[U+{:X}]", u32::from(c)) })
                .collect()
        };
        layout::draw(self, &game, &legible, raster::Raster::new)?.png()
    }

    /// Text stays text, which a viewer draws with any font that has it.
    pub fn svg(&self, naming: &Naming) -> Result<String> {
        layout::draw(self, &naming.game, &str::to_owned, vector::Vector::new)?.svg(&self.title)
    }
}
