//! Values as text: `[number][^ or v[count]][*[n]]`, such as `-3/4`, `^*` or `1v2*3`, and any other in braces.

use std::fmt::{self, Write};

use mexlab_model::{Error, Result, Side, grouped};

use crate::{Calculator, Dyadic, Game, NumberUpStar, Store, deeper};

/// A nimber has as many options as its number says, and comparing it with a tree lists them.
const LARGEST_NIMBER_READ: u32 = 1 << 20;

impl fmt::Display for NumberUpStar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_number() || self.number != Dyadic::ZERO {
            write!(f, "{}", self.number)?;
        }
        let mut part = |symbol: char, count: u32| match count {
            0 => Ok(()),
            1 => f.write_char(symbol),
            _ => write!(f, "{symbol}{count}"),
        };
        part(if self.ups > 0 { '^' } else { 'v' }, self.ups.unsigned_abs())?;
        part('*', self.nimber)
    }
}

impl Store {
    /// Equal games have equal texts. A text can be far larger than the form: see [`Store::size`] first.
    pub fn text(&self, game: Game) -> String {
        let mut text = String::new();
        self.write(game, &mut text, &|simple, text| write!(text, "{simple}")).expect("a string takes any text");
        text
    }

    /// Writes the braces, bars and commas of a game, and leaves each value between them to `leaf`.
    pub fn write<W: Write>(
        &self,
        game: Game,
        out: &mut W,
        leaf: &impl Fn(&NumberUpStar, &mut W) -> fmt::Result,
    ) -> fmt::Result {
        if let Some(simple) = self.as_simple(game) {
            return leaf(simple, out);
        }
        for (side, opener) in Side::BOTH.into_iter().zip(['{', '|']) {
            for (index, &option) in self.options(game, side).iter().enumerate() {
                out.write_char(if index == 0 { opener } else { ',' })?;
                deeper(|| self.write(option, out, leaf))?;
            }
        }
        out.write_char('}')
    }
}

impl Calculator<'_> {
    /// Reads a value. It need not be canonical, and may have spaces and the signs `↑`, `↓` and `±`.
    pub fn parse(&mut self, text: &str) -> Result<Game> {
        let mut rest = text;
        let game = self.read(&mut rest)?.filter(|_| rest.trim().is_empty());
        game.ok_or_else(|| {
            const MOST_SHOWN: usize = 60;
            let shown: String = text.chars().take(MOST_SHOWN).collect();
            let place = text[..text.len() - rest.len()].chars().count() + 1;
            Error::input(format!("'{shown}' is no value of a game: it goes wrong at character {place}"))
                .with_note("Write a value as in -3/4, ^*, 1v2*3 or {1,{2|0}|-1}. A denominator is a power of two.")
        })
    }

    /// Moves past one value. `None` leaves `rest` at the mistake.
    fn read(&mut self, rest: &mut &str) -> Result<Option<Game>> {
        if skip(rest, &['±']) {
            let Some(left) = deeper(|| self.read(rest))? else { return Ok(None) };
            let right = self.negative(left)?;
            return self.game(&[left], &[right]).map(Some);
        }
        if !skip(rest, &['{']) {
            return match read_simple(rest) {
                Some(simple) if simple.nimber > LARGEST_NIMBER_READ => Err(Error::limit(format!(
                    "the nimber in {simple} is too large: the limit is {}",
                    grouped(LARGEST_NIMBER_READ)
                ))),
                simple => Ok(simple.map(|simple| self.store.simple(simple))),
            };
        }
        let mut options = [Vec::new(), Vec::new()];
        for (options, closer) in options.iter_mut().zip(['|', '}']) {
            while !skip(rest, &[closer]) {
                if !options.is_empty() && !skip(rest, &[',']) {
                    return Ok(None);
                }
                let Some(option) = deeper(|| self.read(rest))? else { return Ok(None) };
                options.push(option);
            }
        }
        self.game(&options[0], &options[1]).map(Some)
    }
}

/// Moves past spaces, and past one of these signs if it comes next.
fn skip(rest: &mut &str, signs: &[char]) -> bool {
    *rest = rest.trim_start();
    rest.strip_prefix(signs).inspect(|after| *rest = after).is_some()
}

fn read_simple(rest: &mut &str) -> Option<NumberUpStar> {
    fn take<'a>(rest: &mut &'a str, also: &[char]) -> &'a str {
        let taken;
        (taken, *rest) =
            rest.split_at(rest.find(|c: char| !c.is_ascii_digit() && !also.contains(&c)).unwrap_or(rest.len()));
        taken
    }
    let count = |rest: &mut &str, signs: &[char]| match skip(rest, signs).then(|| take(rest, &[])) {
        None => Some(0),
        Some("") => Some(1),
        Some(digits) => digits.parse::<i32>().ok(),
    };
    let mut after = rest.trim_start();
    let number = match take(&mut after, &['-', '/']) {
        "" => Dyadic::ZERO,
        written => written.parse().ok()?,
    };
    let ups = count(&mut after, &['^', '↑'])? - count(&mut after, &['v', '↓'])?;
    let nimber = count(&mut after, &['*'])?.unsigned_abs();
    (after.len() < rest.trim_start().len()).then_some(())?;
    *rest = after;
    Some(NumberUpStar { number, ups, nimber })
}
