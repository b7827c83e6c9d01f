//! A solved table as a law that looks its rows up in packed text.

use std::collections::BTreeSet;

use mexlab_model::law::{Binary, Driver, Expr, Feature, Fold, Function, LAW, Law, Loop, Name, Source, Type, Unary};
use mexlab_model::{Column, ColumnData, Error, Int, Result, Table, Value};
use mexlab_partisan::cell_text;

use super::Domain;
use super::plan::{Plan, UNPACK, fresh_name, requirement};

/// The characters in each line of packed text. The support functions count on it.
const LINE_LENGTH: usize = 112;
/// The widest number that is packed. The programs have 128-bit integers.
const MOST_BITS: u64 = 120;
const OUTSIDE: &str = "the position is not in the table";

/// Numbers the values that a part of the position can have, from 0 up to `count`.
struct Numbering {
    /// Whether the part is among them.
    covers: Expr,
    number: Expr,
    count: Int,
}

impl Numbering {
    fn new(part: Expr, kind: &Type, cells: &[Value], depth: usize) -> Option<Numbering> {
        let Type::Seq(item) = kind else {
            let code = |cell: &Value| {
                cell.to_int().or_else(|| Some(i64::from(u32::from(cell.as_str()?.chars().next()?)).into()))
            };
            let codes: Vec<Int> = cells.iter().map(code).collect::<Option<_>>()?;
            let part = if *kind == Type::Char { part.unary(Unary::Ord) } else { part };
            let (least, most) = (codes.iter().min().unwrap_or(&Int::ZERO), codes.iter().max().unwrap_or(&Int::ZERO));
            let covers = part.clone().binary(Binary::Ge, least.clone());
            let covers = covers.binary(Binary::And, part.clone().binary(Binary::Le, most.clone()));
            let number = if least.is_zero() { part } else { part - least.clone() };
            return Some(Numbering { covers, number, count: &(most - least) + &Int::ONE });
        };
        let items = |cell: &Value| match cell.as_str() {
            Some(text) => Some(text.chars().map(|c| c.to_string().as_str().into()).collect()),
            None => cell.as_tuple().map(<[Value]>::to_vec),
        };
        let cells: Vec<Vec<Value>> = cells.iter().map(items).collect::<Option<_>>()?;
        let longest = cells.iter().map(Vec::len).max().unwrap_or(0) as i64;
        let (i, x) = (Name::from(format!("place{depth}")), Name::from(format!("item{depth}")));
        let inner = Numbering::new(Expr::Var(x.clone()), item, &cells.concat(), depth + 1)?;
        // No digit is zero, so sequences of different lengths differ.
        let base = &inner.count + &Int::ONE;
        let digit = (inner.number + 1) * Expr::from(base.clone()).binary(Binary::Pow, Expr::Var(i.clone()));
        let all = inner.covers.each(Source::Items(x.clone(), part.clone()), None).fold(Fold::All);
        Some(Numbering {
            covers: part.clone().unary(Unary::Len).binary(Binary::Le, longest).binary(Binary::And, all),
            number: digit.each(Source::Enumerate(i, x, part), None).fold(Fold::Sum),
            count: base.pow(&longest.into())?,
        })
    }

    fn then(self, next: Numbering) -> Numbering {
        Numbering {
            covers: self.covers.binary(Binary::And, next.covers),
            number: self.number * next.count.clone() + next.number,
            count: &self.count * &next.count,
        }
    }
}

/// Numbers of given widths, end to end.
#[derive(Default)]
struct Bits(Vec<bool>);

impl Bits {
    fn push(&mut self, number: u128, width: u64) {
        self.0.extend((0..width).map(|bit| number >> bit & 1 == 1));
    }

    fn lines(&self) -> Vec<String> {
        let letter = |bits: &[bool]| char::from(b'0' + bits.iter().rev().fold(0, |sum, &bit| 2 * sum + u8::from(bit)));
        self.0.chunks(6 * LINE_LENGTH).map(|line| line.chunks(6).map(letter).collect()).collect()
    }
}

fn number(n: u128) -> Expr {
    Int::from(n as i128).into()
}

fn width_of(n: u128) -> u64 {
    u64::from(n.max(1).ilog2() + 1)
}

fn unpack(start: Expr, width: u64) -> Expr {
    Expr::call(UNPACK, [start, number(width.into())])
}

/// How a small number stands for a result.
enum Coding {
    /// It is the distance from the least result.
    Offset(Int),
    /// It is a place among the different results.
    Listed(Vec<Value>),
}

impl Coding {
    /// The coding that takes less source, and the code of each cell.
    fn of(cells: &[Value]) -> (Coding, Vec<u128>) {
        let different: Vec<Value> = BTreeSet::from_iter(cells).into_iter().cloned().collect();
        let numbers: Option<Vec<Int>> = different.iter().map(Value::to_int).collect();
        if let Some([least, .., most] | [least @ most]) = numbers.as_deref() {
            let (width, count) = ((most - least).bit_length(), different.len() as u64);
            // A listed value takes about two characters more than its digits, and a character holds six bits.
            let listed = cells.len() as u64 * width_of(count.into()) + count * (2 * most.bit_length() + 12);
            let offset = |cell: &Value| (&cell.to_int()? - least).to_big().try_into().ok();
            if width <= MOST_BITS && cells.len() as u64 * width <= listed {
                return (Coding::Offset(least.clone()), cells.iter().filter_map(offset).collect());
            }
        }
        let codes = cells.iter().map(|cell| different.partition_point(|other| other < cell) as u128).collect();
        (Coding::Listed(different), codes)
    }

    /// The result for a code, where the letters of strings join the `bits`. `None` for tuples.
    fn decode(&self, code: Expr, letter: Name, bits: &mut Bits) -> Option<Expr> {
        let values = match self {
            Coding::Offset(least) => return Some(if least.is_zero() { code } else { code + least.clone() }),
            Coding::Listed(values) => values,
        };
        let picked = |numbers: Vec<Int>| Expr::table(numbers).binary(Binary::Index, code.clone());
        if let Some(ratios) = values.iter().map(Value::to_ratio).collect::<Option<Vec<_>>>() {
            let (above, below) =
                ratios.iter().map(|x| (Int::from(x.numer().clone()), Int::from(x.denom().clone()))).unzip();
            let is_whole = ratios.iter().all(|x| x.is_integer());
            return Some(if is_whole { picked(above) } else { picked(above).binary(Binary::Div, picked(below)) });
        }
        let words: Vec<&str> = values.iter().map(Value::as_str).collect::<Option<_>>()?;
        let alphabet = Vec::from_iter(BTreeSet::from_iter(words.iter().flat_map(|word| word.chars())));
        let (first, width, mut ends) = (bits.0.len() as u128, width_of(alphabet.len() as u128), vec![0]);
        for word in words {
            word.chars().for_each(|c| bits.push(alphabet.partition_point(|&other| other < c) as u128, width));
            ends.push(ends[ends.len() - 1] + word.chars().count() as i64);
        }
        let [from, to] = [code.clone(), code + 1].map(|code| Expr::table(ends.clone()).binary(Binary::Index, code));
        let place = unpack(Expr::Var(letter.clone()) * number(width.into()) + number(first), width);
        let letters = Expr::List(alphabet.into_iter().map(Expr::Char).collect()).binary(Binary::Index, place);
        Some(letters.each(Source::Items(letter, from.binary(Binary::Range, to)), None))
    }
}

/// The column as text, if some number in it is too long for 128-bit integers.
pub fn spelled_if_huge(column: &Column) -> Option<Column> {
    let ColumnData::Values(cells) = &column.data else { return None };
    let is_huge = |cell: &Value| cell.to_ratio().is_some_and(|x| x.numer().bits().max(x.denom().bits()) > MOST_BITS);
    let spelled = || Vec::from_iter(cells.iter().map(|cell| Value::from(&*cell.to_string())));
    cells.iter().any(is_huge).then(|| Column::new(&column.name, column.role, spelled()))
}

/// The column as text, if it has both numbers and text, as the values of a partisan game do.
pub fn spelled_if_mixed(column: &Column) -> Option<Column> {
    let ColumnData::Values(cells) = &column.data else { return None };
    let is_mixed =
        cells.iter().any(|cell| cell.as_str().is_some()) && cells.iter().any(|cell| cell.to_ratio().is_some());
    let spelled = || Vec::from_iter(cells.iter().map(|cell| Value::from(&*cell_text(cell))));
    is_mixed.then(|| Column::new(&column.name, column.role, spelled()))
}

/// The plan of a program that gives the column at each row, and stops at any other position.
pub fn plan(table: &Table, column: &Column, domain: &Domain) -> Result<Plan> {
    let target = &column.name;
    let cells = |column: &Column| (0..table.len()).map(|row| column.data.get(row)).collect::<Vec<_>>();
    let refusal = |why: &str| Error::limit(format!("cannot pack the table of {target}: {why}"));
    let mut main = Function::new(LAW, Vec::new(), Type::of(&cells(column)), 0.into());
    let mut parts = Vec::new();
    for (index, input) in table.inputs().enumerate() {
        let is_plain =
            input.name.starts_with(char::is_alphabetic) && input.name.chars().all(|c| c == '_' || c.is_alphanumeric());
        let name = Name::from(if is_plain { input.name.clone() } else { format!("input_{}", index + 1) });
        let cells = cells(input);
        main.parameters.push((name.clone(), Type::of(&cells)));
        parts.push(Numbering::new(Expr::Var(name), &Type::of(&cells), &cells, 0));
    }
    let parts = parts.into_iter().collect::<Option<Vec<_>>>().ok_or_else(|| refusal("an input mixes types"))?;
    let numbering = parts.into_iter().reduce(Numbering::then).ok_or_else(|| refusal("it has no inputs"))?;
    let too_varied = || refusal("its positions are too long and varied to be numbered in 120 bits");
    if numbering.count.bit_length() > MOST_BITS {
        return Err(too_varied());
    }
    main.body = numbering.number.clone();
    let mut law = Law::new(target, main);
    let mut evaluator = Law { main: Function { returns: Type::Int, ..law.main.clone() }, ..law.clone() }.evaluator();
    let keys = (0..table.len()).map(|row| evaluator.eval(&table.position(row))?.to_int()?.to_big().try_into().ok());
    let keys: Vec<u128> = keys.collect::<Option<_>>().ok_or_else(too_varied)?;

    let [key, code, letter] = ["key", "code", "letter"].map(|stem| fresh_name(&law, stem));
    let (coding, codes) = Coding::of(&cells(column));
    let mut rows: Vec<(u128, u128)> = keys.into_iter().zip(codes).collect();
    rows.sort_by_key(|row| row.0);
    rows.dedup_by_key(|row| row.0);
    let feature = |name: &Name, value| Feature { name: name.clone(), meaning: String::new(), value };
    law.main.features = vec![requirement(numbering.covers, OUTSIDE.into()), feature(&key, numbering.number)];
    let count = numbering.count.to_big().try_into().map_err(|_| too_varied())?;
    let (mut bits, found, is_row) = pack(&mut law, &rows, count, Expr::Var(key));
    let body = coding.decode(Expr::Var(code.clone()), letter, &mut bits);
    law.main.body = body.ok_or_else(|| refusal("its results are tuples, or of several types"))?;
    law.main.features.push(feature(&code, found));
    law.main.features.extend(is_row.map(|none| requirement(Expr::Var(code).binary(Binary::Ne, none), OUTSIDE.into())));
    Ok(Plan { packed: bits.lines(), ..Plan::new(&law, domain) })
}

/// Packs sorted keys and their codes in the smaller of two layouts. Gives the bits, the expression for the code of
/// `key`, and the code that stands for no row if some key has none.
fn pack(law: &mut Law, rows: &[(u128, u128)], keys: u128, key: Expr) -> (Bits, Expr, Option<Expr>) {
    let largest = rows.iter().map(|row| row.1).max().unwrap_or(0);
    let none = (keys > rows.len() as u128).then_some(largest + 1);
    let (key_width, mut bits) = (width_of(keys), Bits::default());
    let (full, entry) = (width_of(none.unwrap_or(largest)), key_width + width_of(largest));
    if keys.saturating_mul(full.into()) <= rows.len() as u128 * u128::from(entry) {
        let mut rows = rows.iter().peekable();
        (0..keys).for_each(|key| bits.push(rows.next_if(|row| row.0 == key).map_or(largest + 1, |row| row.1), full));
        return (bits, unpack(key * number(full.into()), full), none.map(number));
    }
    for &(key, code) in rows {
        bits.push(key, key_width);
        bits.push(code, width_of(largest));
    }
    let (low, high, wanted) = (|| Expr::var("low"), || Expr::var("high"), || Expr::var("key"));
    let (middle, start) = (|| (low() + high()) / 2, |row: Expr| row * number(entry.into()));
    let is_later = || unpack(start(middle()), key_width).binary(Binary::Lt, wanted());
    let code = unpack(start(low()) + number(key_width.into()), width_of(largest));
    let body = unpack(start(low()), key_width).binary(Binary::Eq, wanted()).choose(code, number(largest + 1));
    let mut search = Function::new(fresh_name(law, "code_of"), vec![("key".into(), Type::Int)], Type::Int, body);
    search.meaning = "A binary search among the packed keys.".into();
    search.repeat = Some(Loop {
        state: vec![("low".into(), 0.into()), ("high".into(), number(rows.len().saturating_sub(1) as u128))],
        driver: Driver::While(low().binary(Binary::Lt, high())),
        step: vec![is_later().choose(middle() + 1, low()), is_later().choose(high(), middle())],
    });
    let found = Expr::call(search.name.clone(), [key]);
    law.helpers.push(search);
    (bits, found, Some(number(largest + 1)))
}
