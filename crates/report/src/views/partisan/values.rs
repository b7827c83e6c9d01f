//! Charts of canonical forms: their stops and their thermographs.

use std::sync::Arc;

use mexlab_model::{Column, Side, Table, counted, describe_position};
use mexlab_partisan::{Calculator, Dyadic, Store, Thermograph, cell_text};
use rustc_hash::FxHashSet;

use crate::chart::palette::{BLUE, INK, Rgb, VERMILION};
use crate::chart::{Axis, Figure, Key, Layer, Mark, Panel, Scale};
use crate::text::shortened;
use crate::views::numbers::Numbers;
use crate::views::plots::{dot_radius, extent};

const COLOURS: [Rgb; 2] = [BLUE, VERMILION];
/// The rows whose stops are shown.
const FIRST_ROWS: usize = 100;
/// So many thermographs are drawn: half of them for the first hot values, and the others for the hottest.
const MOST_DRAWN: usize = 6;
/// They are chosen among the first different values, up to this much text.
const MOST_BYTES_READ: usize = 1 << 18;
const LONGEST_HEADING: usize = 32;
/// Beyond this a float cannot place a wall.
const LARGEST_DRAWN: f64 = 1e12;

/// The stops against one integer, unless the values have a chart as plain numbers.
pub fn stops(x: &Numbers, values: &Column) -> Option<Figure> {
    Numbers::of(values).is_none().then_some(())?;
    let (store, rows) = (Store::default(), 0..x.len.min(FIRST_ROWS));
    let mut calculator = Calculator::new(&store);
    let games = rows.clone().map(|row| calculator.read_cell(&values.data.get(row)).ok()).collect::<Option<Vec<_>>>()?;
    let stops = Side::BOTH.map(|side| Vec::from_iter(games.iter().map(|&game| store.stop(game, side).to_f64())));
    let (low, high) = stops.concat().into_iter().fold((0.0, 0.0), |(low, high), stop| (stop.min(low), stop.max(high)));
    (high - low < LARGEST_DRAWN).then_some(())?;
    // Left's mark is the larger, so that both show where they are equal.
    let marks = [(Mark::Circle, dot_radius(rows.len()) + 2), (Mark::Diamond, dot_radius(rows.len()) - 2)];
    let dots = |side: Side| {
        let points = rows.clone().map(|row| ((x.at(row), stops[side as usize][row]), COLOURS[side as usize]));
        Layer::Dots { mark: marks[side as usize].0, radius: marks[side as usize].1, points: points.collect() }
    };
    let key = |side: Side| Key {
        label: format!("{} starts", side.name()),
        mark: marks[side as usize].0,
        colour: COLOURS[side as usize],
    };
    let (across, up) = (x.axis(x.range(rows.clone())), Axis::padded("stop", low, high, Scale::Real));
    Some(Figure {
        name: "value-stops".into(),
        title: format!("the stops against {}", x.label),
        caption: format!("{} A stop is the first number that best play reaches.", extent(rows.len(), x.len)),
        legend: Side::BOTH.map(key).into(),
        colour_bar: None,
        panels: vec![Panel::new(across, up, Side::BOTH.map(dots).into())],
    })
}

/// `None` if no value is hot: the thermograph of any other is a bare mast.
pub fn thermographs(table: &Table, values: &Column) -> Option<Figure> {
    let (store, mut seen, mut bytes) = (Store::default(), FxHashSet::default(), 0);
    let mut calculator = Calculator::new(&store);
    let mut hot: Vec<(usize, Arc<Thermograph>)> = Vec::new();
    for row in 0..table.len() {
        let cell = values.data.get(row);
        let Some(text) = cell.as_str().filter(|text| text.starts_with('{') && seen.insert(cell.clone())) else {
            continue;
        };
        bytes += text.len();
        if bytes > MOST_BYTES_READ && !hot.is_empty() {
            break;
        }
        let thermograph = calculator.parse(text).and_then(|game| calculator.thermograph(game)).ok()?;
        let is_drawn = |x: &Dyadic| x.to_f64().abs() < LARGEST_DRAWN;
        let is_hot = *thermograph.temperature() > Dyadic::ZERO;
        hot.extend(
            (is_hot && is_drawn(thermograph.mean()) && is_drawn(thermograph.temperature()))
                .then_some((row, thermograph)),
        );
    }
    let count = hot.len();
    hot.get_mut(MOST_DRAWN / 2..).unwrap_or_default().sort_by(|a, b| b.1.temperature().cmp(a.1.temperature()));
    hot.truncate(MOST_DRAWN);
    let names: Vec<&str> = table.inputs().map(|input| &*input.name).collect();
    let panel = |(row, thermograph): &(usize, Arc<Thermograph>)| {
        let position = shortened(&describe_position(&names, &table.position(*row)), LONGEST_HEADING);
        let value = shortened(&cell_text(&values.data.get(*row)), LONGEST_HEADING);
        Panel { heading: format!("{position}: {value}"), ..drawn(thermograph) }
    };
    let key = |label: &str, colour| Key { label: label.into(), mark: Mark::Square, colour };
    let chosen = match count {
        0 => return None,
        1..=MOST_DRAWN => String::new(),
        _ => format!("The first and the hottest among {}. ", counted(count, "hot value")),
    };
    Some(Figure {
        name: "thermographs".into(),
        title: "thermographs".into(),
        caption: format!(
            "{chosen}Each wall shows a player's stop as every move is taxed more. The walls meet at the temperature, \
             and the mast stands on the mean. Larger values lie to the left."
        ),
        legend: vec![key("Left starts", BLUE), key("Right starts", VERMILION), key("the mast", INK)],
        colour_bar: None,
        panels: hot.iter().map(panel).collect(),
    })
}

fn drawn(thermograph: &Thermograph) -> Panel {
    let (mean, temperature) = (thermograph.mean(), thermograph.temperature());
    let apex = (mean.to_f64(), temperature.to_f64());
    let wall = |side: Side| {
        let stop = |score: &Dyadic| if side == Side::Left { score.to_f64() } else { -score.to_f64() };
        let corners = thermograph.wall(side).corners().map(|(tax, score)| (stop(score), tax.to_f64()));
        Vec::from_iter(corners.chain([apex]))
    };
    let walls = Side::BOTH.map(wall);
    let (left, right) = (walls[0][0].0, walls[1][0].0);
    let (margin, top) = ((left - right).max(apex.1) * 0.15, apex.1 * 1.4);
    let across =
        Axis::new(format!("value: the mean is {mean}").replace('-', "−"), left + margin, right - margin, Scale::Real);
    let up = Axis::new(format!("tax: meets at {temperature}"), 0.0, top, Scale::Real);
    let lines = walls.into_iter().zip(COLOURS).chain([(vec![apex, (apex.0, top)], INK)]);
    Panel { aspect: 0.7, ..Panel::new(across, up, lines.map(|(points, colour)| Layer::Line(points, colour)).collect()) }
}
