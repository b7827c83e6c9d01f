//! Rare outcomes that occur at most once on each row, column or diagonal, as in Wythoff's game.
//!
//! The place of the rare outcome on each line is a smaller problem, and so is which lines have one.

use mexlab_model::law::{Binary, Expr, Law};
use rustc_hash::FxHashMap;

use super::{bounds, without};
use crate::draft::Draft;
use crate::enumerate::Data;
use crate::problem::{Problem, Variable};
use crate::simplify::negate;
use mexlab_model::Work;

const FEWEST_ROOTS: usize = 10;

/// What stays the same along each line, as columns and in terms of the inputs.
struct Lines {
    /// The input that tells the place on a line.
    place: usize,
    keys: Vec<Variable>,
    arguments: Vec<Expr>,
}

pub fn search(problem: &Problem, data: &Data, work: &mut Work) -> Vec<Law> {
    let holding = data.target.iter().filter(|&&value| value != 0).count();
    let rare = i64::from(holding * 2 < problem.rows());
    let roots: Vec<usize> = (0..problem.rows()).filter(|&row| data.target[row] == rare).collect();
    if !data.is_boolean || roots.len() < FEWEST_ROOTS || roots.len() * 4 > problem.rows() {
        return Vec::new();
    }
    let mut tasks = Vec::new();
    // The first few roots are often exceptions, as under misère play.
    for skipped in [0, 3] {
        for lines in directions(problem, data, work) {
            let places = &data.columns[lines.place];
            let first = bounds(places).0.saturating_add(skipped);
            let rows: Vec<usize> = roots.iter().copied().filter(|&row| places[row] >= first).collect();
            let keys = lines.keys.iter().map(|key| key.select(&rows)).collect();
            let inner = problem.derive(keys, problem.inputs[lines.place].select(&rows));
            tasks.extend(inner.filter(|inner| inner.rows() >= FEWEST_ROOTS).map(|inner| (lines, inner, first)));
        }
    }
    let mut laws = Vec::new();
    for (lines, inner, first) in tasks {
        let Some(place) = work.share(0.5, |work| inner.solve(work)) else { continue };
        let Some(law) = work.share(0.4, |work| assemble(problem, data, &lines, &place, (rare, first), work)) else {
            continue;
        };
        let is_right = problem.mistakes(&law, 7, work).len() < 7;
        laws.push(law);
        if is_right {
            return laws.split_off(laws.len() - 1);
        }
    }
    laws
}

/// The diagonals between pairs of inputs, and then the lines along each input.
fn directions(problem: &Problem, data: &Data, work: &mut Work) -> Vec<Lines> {
    let along = |place: usize| {
        let keys = without(problem, place);
        Lines { place, arguments: keys.iter().map(Variable::expr).collect(), keys }
    };
    let rows = data.all_rows();
    let mut all = Vec::new();
    for (place, other) in (0..data.inputs.min(4)).flat_map(|a| (0..data.inputs.min(4)).map(move |b| (a, b))) {
        let is_below = |a: usize, b: usize| rows.iter().all(|&row| data.columns[a][row] <= data.columns[b][row]);
        if place != other && (is_below(place, other) || place < other && !is_below(other, place)) {
            let (mut lines, gap) = (along(place), data.var(other) - data.var(place));
            let key = other - usize::from(other > place);
            lines.keys[key] = Variable::integers(Draft::new(problem).fresh("d"), data.eval(&gap, &rows, work));
            lines.arguments[key] = gap;
            all.push(lines);
        }
    }
    all.extend((0..data.inputs).rev().map(along));
    all
}

/// The law that puts a root at the given place, on those lines that have one.
fn assemble(
    problem: &Problem,
    data: &Data,
    lines: &Lines,
    place: &Law,
    (rare, first): (i64, i64),
    work: &mut Work,
) -> Option<Law> {
    let mut draft = Draft::new(problem);
    let name = |(key, argument): (&Variable, &Expr)| match argument {
        Expr::Var(_) => argument.clone(),
        _ => draft.feature(&key.name, "", argument.clone()),
    };
    let arguments: Vec<Expr> = lines.keys.iter().zip(&lines.arguments).map(name).collect();
    let mut is_root = data.var(lines.place).binary(Binary::Eq, draft.embed(place, &arguments));

    let mut evaluator = place.evaluator();
    let mut places = FxHashMap::default();
    let is_predicted = |&row: &usize| {
        let key: Vec<_> = lines.keys.iter().map(|key| key.get(row)).collect();
        let predicted =
            *places.entry(key).or_insert_with_key(|key| evaluator.eval(key).and_then(|value| value.to_i64()));
        let own = data.columns[lines.place][row];
        own >= first && predicted.is_none_or(|predicted| predicted == own)
    };
    let predicted: Vec<usize> = (0..problem.rows()).filter(is_predicted).collect();
    work.spend(problem.rows() * 80);
    if predicted.iter().any(|&row| data.target[row] != rare) {
        let has_root = Variable::booleans("has_root", predicted.iter().map(|&row| data.target[row] == rare));
        let inner = problem.derive(lines.keys.iter().map(|key| key.select(&predicted)).collect(), has_root)?;
        is_root = draft.embed(&inner.solve(work)?, &arguments).binary(Binary::And, is_root);
    }
    Some(draft.finish(if rare == 1 { is_root } else { negate(is_root) }))
}
