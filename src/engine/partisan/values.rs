//! The law of `value`, by the kind of the values: numbers, numbers with ups and nimbers, or a few games plus numbers.

use std::sync::{Mutex, PoisonError};

use mexlab_analysis::{Finding, Settings};
use mexlab_model::column::VALUE;
use mexlab_model::law::{Binary, Expr, Law};
use mexlab_model::{Evidence, Int, Result, Table, Value, counted};
use mexlab_partisan::{Calculator, Dyadic, Game, NumberUpStar, Store, cell_text};
use rustc_hash::FxHashSet;

use super::compose::Composer;
use super::parts::{FIRST_LOOK, Part, Parts, merged, portion};
use super::projection::Projection;

/// Values count as periodic up to a constant if they have at most this many shapes, with some rows for each.
const MOST_SHAPES: usize = 64;
const ROWS_PER_SHAPE: usize = 4;
/// A shape is spelled out in the law, so its size is bounded.
const LARGEST_SHAPE: u64 = 256;
/// Denominators count as bounded if the largest shows in this share of the first rows.
const EARLY_SHARE: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Numbers,
    Simple,
    Shapes,
}

/// How a number is handed to the miner, most of whose methods are for integers.
#[derive(Clone)]
enum Spelling {
    /// Times this denominator.
    Scaled(Int),
    /// As `whole + numerator / 2^halvings`.
    Mixed,
}

impl Spelling {
    /// The ways to try for these numbers of the first rows.
    fn all(numbers: &[Dyadic]) -> Vec<Spelling> {
        let largest = |numbers: &[Dyadic]| numbers.iter().map(Dyadic::denominator).max().unwrap_or(Int::ONE);
        match largest(numbers) {
            bound if bound == largest(&numbers[..numbers.len() / EARLY_SHARE]) => vec![Spelling::Scaled(bound)],
            _ => vec![Spelling::Scaled(Int::ONE), Spelling::Mixed],
        }
    }

    fn parts<'a>(&self, splitter: &'a Splitter) -> Vec<Part<'a>> {
        fn of_number<'a>(
            splitter: &'a Splitter,
            name: &'static str,
            of: impl Fn(&Dyadic) -> Value + Sync + 'a,
        ) -> Part<'a> {
            Part::new(name, move |cell| Ok(of(&splitter.simple(cell)?.number)))
        }
        let whole = |x: &Dyadic| if *x < Dyadic::ZERO { -&(-x).floor_at(0) } else { x.floor_at(0) };
        match self.clone() {
            Spelling::Scaled(by) => {
                vec![of_number(splitter, if by == Int::ONE { "number" } else { "numerator" }, move |x| {
                    Value::ratio(&(x.numerator() * &by), &x.denominator()).expect("a power of two is not 0")
                })]
            }
            Spelling::Mixed => vec![
                of_number(splitter, "numerator", move |x| (x - &Dyadic::new(whole(x), 0)).numerator().clone().into()),
                of_number(splitter, "halvings", |x| (x.denominator().bit_length() as i64 - 1).into()),
                of_number(splitter, "whole", move |x| whole(x).into()),
            ],
        }
    }

    /// The number, from the laws of those parts.
    fn number(&self, composer: &mut Composer, laws: &[Law]) -> Expr {
        let first = composer.part(&laws[0]);
        match self {
            Spelling::Scaled(by) if *by == Int::ONE => first,
            Spelling::Scaled(by) => first.binary(Binary::Div, by.clone()),
            Spelling::Mixed => {
                let fraction = first.binary(Binary::Div, Expr::int(2).binary(Binary::Pow, composer.part(&laws[1])));
                Some(composer.part(&laws[2]))
                    .filter(|whole| *whole != Expr::int(0))
                    .map_or(fraction.clone(), |whole| whole + fraction)
            }
        }
    }
}

/// The laws of the ups and the nimber, if the values have any, and then those of the number.
pub struct Simple {
    kind: Kind,
    spelling: Spelling,
    parts: Parts,
}

impl Simple {
    /// The number, the ups and the nimber.
    fn take_in(&self, composer: &mut Composer, laws: &[Law]) -> [Expr; 3] {
        let (infinitesimal, number) = laws.split_at(if self.kind == Kind::Simple { 2 } else { 0 });
        let number = self.spelling.number(composer, number);
        let [ups, nimber] = [0, 1].map(|index| infinitesimal.get(index).map_or(Expr::int(0), |law| composer.part(law)));
        [number, ups, nimber]
    }

    fn value_law(&self, evidence: &dyn Evidence, settings: &Settings) -> Result<Finding> {
        let compose = |mut composer: Composer, laws: &[Law]| match self.take_in(&mut composer, laws) {
            [number, ..] if self.kind == Kind::Numbers => composer.value_from_number(number),
            parts => composer.value_from_simple(parts),
        };
        match self.kind {
            Kind::Numbers => self.parts.compose(evidence, settings, compose),
            _ => self.parts.compose(&as_text(evidence), settings, compose),
        }
    }

    pub fn outcome_law(&self, evidence: &dyn Evidence, settings: &Settings) -> Result<Finding> {
        self.parts.compose(evidence, settings, |mut composer, laws| {
            let parts = self.take_in(&mut composer, laws);
            composer.outcome_from_simple(parts)
        })
    }
}

/// Whether no value is a tree.
pub fn are_simple(table: &Table) -> bool {
    kind(table).is_ok_and(|kind| kind != Kind::Shapes)
}

fn kind(table: &Table) -> Result<Kind> {
    let values = &table.column(VALUE)?.data;
    let is_tree = |row| values.get(row).as_str().map(|text| text.starts_with('{'));
    Ok((0..table.len())
        .filter_map(is_tree)
        .max()
        .map_or(Kind::Numbers, |is_tree| if is_tree { Kind::Shapes } else { Kind::Simple }))
}

/// Also gives the laws of the parts, unless the values are trees.
pub fn law(evidence: &dyn Evidence, settings: &Settings) -> Result<(Finding, Option<Simple>)> {
    let (first, splitter) = (evidence.table(FIRST_LOOK)?, Splitter::default());
    let (kind, values) = (kind(&first)?, &first.column(VALUE)?.data);
    let cells: Vec<Value> = (0..first.len()).map(|row| values.get(row)).collect();
    let mut found = (Finding { target: VALUE.into(), ..Finding::default() }, None);
    if kind == Kind::Shapes && !splitter.has_few_shapes(&cells)? {
        found.0.notes.push(format!(
            "The {} among the first {} are neither numbers with ups and nimbers, nor a few games plus numbers. Laws \
             are sought only for those kinds.",
            counted(FxHashSet::from_iter(&cells).len(), "different value"),
            counted(first.len(), "row")
        ));
        return Ok(found);
    }
    let numbers = cells.iter().map(|cell| Ok(splitter.simple(cell)?.number)).collect::<Result<Vec<_>>>()?;
    let spellings = Spelling::all(&numbers);
    for spelling in spellings.iter().cloned() {
        let settings = &portion(settings, VALUE, 1.0 / spellings.len() as f64);
        let mut parts = match kind {
            Kind::Numbers => Vec::new(),
            Kind::Simple => vec![
                Part::new("ups", |cell| Ok(i64::from(splitter.simple(cell)?.ups).into())),
                Part::new("nimber", |cell| Ok(i64::from(splitter.simple(cell)?.nimber).into())),
            ],
            Kind::Shapes => vec![Part::new("shape", |cell| Ok((splitter.shape(cell)? as i64).into()))],
        };
        let others = parts.len();
        parts.extend(spelling.parts(&splitter));
        let is_direct = kind == Kind::Numbers && matches!(&spelling, Spelling::Scaled(by) if *by == Int::ONE);
        let direct = match is_direct.then(|| mexlab_analysis::discover(evidence, settings)) {
            // The table has grown to a value that is no number.
            Some(Err(_)) if kind != self::kind(&*evidence.table(FIRST_LOOK)?)? => return law(evidence, settings),
            direct => direct.transpose()?.and_then(|mut direct| direct.findings.pop()),
        };
        let parts =
            direct.clone().map_or_else(|| Parts::mine(evidence, settings, &parts), |direct| Ok(Parts::of(direct)));
        let simple = Simple { kind, spelling, parts: parts? };
        let finding = match kind {
            _ if let Some(direct) = direct => direct,
            Kind::Shapes => simple.parts.compose(&as_text(evidence), settings, |mut composer, laws| {
                let parts = [simple.spelling.number(&mut composer, &laws[1..]), composer.part(&laws[0])];
                composer.value_from_shape(parts, &splitter.store, &splitter.shapes())
            })?,
            _ => simple.value_law(evidence, settings)?,
        };
        // Another spelling of the number cannot help where another part has no law.
        let is_settled = finding.law.is_some() || simple.parts.laws.len() < others;
        found = (merged(found.0, finding), (kind != Kind::Shapes).then_some(simple));
        if is_settled {
            break;
        }
    }
    Ok(found)
}

/// Evidence whose values are all strings, since that is what a law gives unless all are numbers.
fn as_text(evidence: &dyn Evidence) -> Projection<'_> {
    Projection::new(evidence, VALUE, VALUE, &|cell| Ok(cell_text(cell).as_str().into()))
}

/// A value as its mean and its shape, which is what is left without the mean.
#[derive(Default)]
struct Splitter {
    store: Store,
    /// In the order in which they were met.
    shapes: Mutex<Vec<Game>>,
}

impl Splitter {
    /// A tree counts as its mean alone. Where a law knows no trees, that makes it fail there, as it must.
    fn simple(&self, cell: &Value) -> Result<NumberUpStar> {
        if let Some(integer) = cell.to_int() {
            return Ok(Dyadic::new(integer, 0).into());
        }
        let mut calculator = Calculator::new(&self.store);
        let game = calculator.read_cell(cell)?;
        match self.store.as_simple(game) {
            Some(simple) => Ok(simple.clone()),
            None => Ok(calculator.thermograph(game)?.mean().clone().into()),
        }
    }

    /// The place of its shape. All shapes past the most that a law may list have one place.
    fn shape(&self, cell: &Value) -> Result<usize> {
        let mut calculator = Calculator::new(&self.store);
        let game = calculator.read_cell(cell)?;
        let mean = self.store.simple(calculator.thermograph(game)?.mean().clone().into());
        let shape = calculator.subtract(game, mean)?;
        let mut shapes = self.shapes.lock().unwrap_or_else(PoisonError::into_inner);
        if !shapes.contains(&shape) && shapes.len() < MOST_SHAPES && self.store.size(shape) <= LARGEST_SHAPE {
            shapes.push(shape);
        }
        Ok(shapes.iter().position(|&known| known == shape).unwrap_or(MOST_SHAPES))
    }

    fn shapes(&self) -> Vec<Game> {
        self.shapes.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// Whether the values have few enough shapes for a law to list them.
    fn has_few_shapes(&self, cells: &[Value]) -> Result<bool> {
        for cell in cells {
            if self.shape(cell)? == MOST_SHAPES {
                return Ok(false);
            }
        }
        Ok(self.shapes().len() * ROWS_PER_SHAPE <= cells.len())
    }
}
