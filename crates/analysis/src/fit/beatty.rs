//! Beatty sequences, `floor(alpha * n + beta)` for a quadratic irrational, and the words of their steps.

use mexlab_model::law::{Binary, Expr, Function};
use num_integer::Integer;

use super::evidence::{exceptions, number_bits, slopes};
use super::measure::times_root_expr;
use super::phrase::{N, function, lookup, n, over, plus, sum, times};
use super::search::Search;
use super::sketch::{exception_bits, law};
use super::terms::Terms;

/// The bits by which the narrowness of the room for a line must outweigh the choice of it.
const MARGIN: f64 = 2.5;
/// A different line that fits and is no dearer than this leaves the choice open.
const RIVAL_BITS: f64 = 1.5;

/// `floor(((scale * n + shift) * alpha + offset) / scale)`, where `alpha = (whole + sign * sqrt(radicand)) / below`.
#[derive(Clone, Copy, Debug)]
struct Line {
    whole: i64,
    sign: i64,
    radicand: i64,
    below: i64,
    scale: i64,
    shift: i64,
    offset: i64,
}

pub fn fit(search: &mut Search) {
    let terms = search.terms;
    if let Some((line, bits, wrong)) = cheapest_line(terms, search) {
        search.vouch(bits, &wrong, || {
            law(false, |draft| match line {
                Line { radicand: 5, below: 2, scale: 1, .. } => line.expr(),
                _ => Expr::call(draft.helper(line.function(terms.first())), [n()]),
            })
        });
    }
}

/// Two values that alternate as the long and short steps of a Beatty sequence do.
pub fn fit_word(search: &mut Search) {
    let terms = search.terms;
    let (Some(values), Some(&[low, high])) = (terms.small(), terms.alphabet(2).as_deref()) else { return };
    if !terms.is_dense() || terms.changes().len() < 8 {
        return;
    }
    let counts =
        values.iter().scan(0i64, |count, &value| Some(std::mem::replace(count, *count + i64::from(value == high))));
    let Some((line, bits, _)) = cheapest_line(&terms.with_values(counts, false), search) else { return };
    let steps_up = |row: usize| line.value(terms.keys[row] + 1) > line.value(terms.keys[row]);
    let Some(wrong) = exceptions(terms, |row| steps_up(row) == (values[row] == high)) else { return };
    let line = Line { offset: line.offset.rem_euclid(line.scale), ..line };
    search.vouch(bits + number_bits(low) + number_bits(high - low - 1), &wrong, || {
        law(terms.boolean, |draft| {
            let name = draft.helper(line.function(terms.first()));
            let (here, next) = (Expr::call(name.clone(), [n()]), Expr::call(name, [n() + 1]));
            if terms.boolean {
                next.binary(Binary::Gt, here)
            } else {
                lookup(&[low.into(), high.into()], next - here, false)
            }
        })
    });
}

/// The simplest line through the terms, if the terms leave so little room that it is hardly there by chance.
fn cheapest_line(terms: &Terms, search: &mut Search) -> Option<(Line, f64, Vec<usize>)> {
    let (len, values) = (terms.len(), terms.small()?);
    if len < 8 || terms.boolean || terms.first() < 0 || terms.last() >= 1 << 30 || !search.wants(3.0) {
        return None;
    }
    let start = (len / 12).clamp(1, 40);
    let rows = (start..len).filter(|&row| row < start + 48 || row + 48 >= len);
    let points: Vec<(f64, f64)> = rows.map(|row| (terms.keys[row] as f64, values[row] as f64)).collect();
    let (low, high) = slopes(&points)?;
    search.work.spend(200_000);
    let slope_evidence = -(high - low).log2();
    // If some real line through the origin fits, then the intercept is no coincidence, and only the slope can be one.
    let ratios = |extra: f64| points.iter().map(move |(x, y)| (y + extra) / x);
    let room_from_origin = ratios(1.0).fold(f64::MAX, f64::min) - ratios(0.0).fold(f64::MIN, f64::max);
    // Each line that fits, with its bits, those of its exceptions included, and whether the evidence pays for it.
    let mut found: Vec<(f64, Line, Vec<usize>, bool)> = Vec::new();
    for (slope, slope_bits) in irrationals(low, high).filter(|&(_, bits)| bits <= slope_evidence) {
        let alpha = slope.alpha();
        let intercepts = points.iter().map(|(x, y)| y - alpha * x);
        let (least, most) = (intercepts.clone().fold(f64::MIN, f64::max), intercepts.fold(f64::MAX, f64::min) + 1.0);
        let room = if room_from_origin > 0.0 { room_from_origin } else { (high - low) * (most - least).max(1e-6) };
        let evidence = -room.log2();
        for (scale, shift) in (1..=6).flat_map(|scale| (-3..=5).map(move |shift| (scale, shift))) {
            let offset = ((least - 1e-6) * scale as f64 - shift as f64 * alpha).ceil();
            if (shift as f64 * alpha + offset) / scale as f64 > most + 1e-6 {
                continue;
            }
            let line = Line { scale, shift, offset: offset as i64, ..slope };
            let choice_bits = slope_bits + line.intercept_bits();
            let bits = choice_bits + number_bits(alpha as i64) + number_bits(line.offset / scale);
            search.work.spend(500);
            if found.iter().all(|other| bits < other.0 + RIVAL_BITS)
                && let Some(wrong) = exceptions(terms, |row| line.value(terms.keys[row]) == values[row])
            {
                found.push((bits + exception_bits(terms, &wrong), line, wrong, choice_bits + MARGIN <= evidence));
            }
        }
    }
    found.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (bits, line, wrong, is_paid_for) = found.first()?.clone();
    let differs =
        |other: &Line| (1..2000).any(|ahead| other.value(terms.last() + ahead) != line.value(terms.last() + ahead));
    let has_rival = found[1..].iter().any(|other| other.0 < bits + RIVAL_BITS && differs(&other.1));
    let is_on_line = |slope: f64, (shift, offset): (f64, f64)| {
        points.iter().all(|(x, y)| ((x + shift) * slope + offset).floor() == *y)
    };
    let has_real_rival = classical_slopes().filter(|slope| (low..high).contains(slope)).any(|slope| {
        let intercepts = [-1.0, 0.0, 1.0].into_iter().flat_map(|shift| [0.0, 0.5, 1.0].map(|offset| (shift, offset)));
        (slope - line.alpha()).abs() > 1e-12 && intercepts.into_iter().any(|intercept| is_on_line(slope, intercept))
    });
    (is_paid_for && !has_rival && !has_real_rival).then(|| (line, bits - exception_bits(terms, &wrong), wrong))
}

/// The other real numbers that people multiply by: logarithms, roots and the usual constants, and their plain relatives.
fn classical_slopes() -> impl Iterator<Item = f64> {
    use std::f64::consts::{E, EULER_GAMMA, PI};
    let of_integers = (2..=20).map(f64::from).flat_map(|k| [k.ln(), k.log2(), k.log10(), k.cbrt(), k.sqrt().sqrt()]);
    let constants = [E, PI].into_iter().flat_map(|c| [c, c * c, c.sqrt(), c.ln(), c / 2.0, c / 3.0, c / 4.0]);
    let all = of_integers.chain(constants).chain([EULER_GAMMA, 1f64.sin(), 1f64.cos(), 1f64.tan(), PI * PI / 6.0]);
    // The last is the slope of the complementary sequence.
    all.filter(|c| (c * 12.0).fract() > 1e-9)
        .flat_map(|c| [c, 1.0 / c, c + 1.0, c - 1.0, 2.0 * c, 1.0 + 1.0 / c, c / (c - 1.0)])
}

/// The roots between `low` and `high` of quadratics with a small discriminant and leading coefficient.
fn irrationals(low: f64, high: f64) -> impl Iterator<Item = (Line, f64)> {
    let discriminants = (5..=420i64).filter(|d| d % 4 < 2 && d.isqrt().pow(2) != *d);
    let shapes = discriminants.flat_map(|d| (1..=12).flat_map(move |leading| [(d, leading, 1), (d, leading, -1)]));
    shapes.filter_map(move |(radicand, leading, sign)| {
        let whole = ((low + high) * leading as f64 - sign as f64 * (radicand as f64).sqrt()).round() as i64;
        let line = Line { whole, sign, radicand, below: 2 * leading, scale: 1, shift: 0, offset: 0 };
        let is_root = (whole * whole - radicand) % (4 * leading) == 0;
        // The numbers [a; a, a, ...] are the ones that games of Wythoff's kind lead to.
        let weight = if (radicand - 4).isqrt().pow(2) == radicand - 4 { 1.0 } else { 2.0 };
        let bits = 2.0 + weight * (radicand as f64 / 5.0).log2() + 2.0 * (leading as f64).log2();
        (is_root && (low..high).contains(&line.alpha())).then(|| (line.reduced(), bits))
    })
}

impl Line {
    fn alpha(&self) -> f64 {
        (self.whole as f64 + self.sign as f64 * (self.radicand as f64).sqrt()) / self.below as f64
    }

    /// A fraction is likely in the shift, less so in the offset, and hardly in both.
    fn intercept_bits(&self) -> f64 {
        let place_bits = match (self.shift, self.offset % self.scale) {
            (_, 0) => 0.0,
            (0, _) => 1.0,
            _ => 5.0,
        };
        number_bits(self.shift.div_euclid(self.scale)) + 2.0 * (self.scale as f64).log2() + place_bits
    }

    fn reduced(self) -> Line {
        let common = self.whole.gcd(&self.below);
        let by = (1..=common).rfind(|by| common % by == 0 && self.radicand % (by * by) == 0).unwrap_or(1);
        Line { whole: self.whole / by, radicand: self.radicand / (by * by), below: self.below / by, ..self }
    }

    /// What is added to `whole * x + sign * isqrt(radicand * x * x)`. A root that is subtracted rounds up.
    fn constant(&self) -> i64 {
        self.offset * self.below - i64::from(self.sign < 0)
    }

    fn value(&self, key: i64) -> i64 {
        let x = i128::from(self.scale * key + self.shift);
        let root = (i128::from(self.radicand) * x * x).isqrt();
        let above = i128::from(self.whole) * x + i128::from(self.sign) * root + i128::from(self.constant());
        above.div_euclid((self.below * self.scale).into()) as i64
    }

    /// The exact formula. The real one is its meaning, unless it starts below 0, where a root of a square loses the sign.
    fn function(&self, first: i64) -> Function {
        if self.scale * first + self.shift < 0 {
            return function("beatty", &[N], "", self.expr());
        }
        let fraction = |above: i64| {
            let common = above.gcd(&self.scale);
            let below = if common == self.scale { String::new() } else { format!("/{}", self.scale / common) };
            if above == 0 {
                String::new()
            } else {
                format!(" {} {}{below}", if above < 0 { '-' } else { '+' }, above.abs() / common)
            }
        };
        let x = if self.shift == 0 { N.to_string() } else { format!("(n{})", fraction(self.shift)) };
        let root = Expr::call("sqrt", [self.radicand.into()]);
        let above = sum([(self.sign.into(), root), (self.whole.into(), Expr::int(1))]);
        let above = if self.whole == 0 { above.to_string() } else { format!("({above})") };
        let below = if self.below == 1 { String::new() } else { format!(" / {}", self.below) };
        function("beatty", &[N], format!("floor({x} * {above}{below}{})", fraction(self.offset)), self.expr())
    }

    fn expr(&self) -> Expr {
        let x = plus(times(self.scale, n()), self.shift);
        let root = times_root_expr(x.clone(), self.radicand);
        let linear = |parts: [(i64, Expr); 3]| sum(parts.map(|(weight, expr)| (weight.into(), expr)));
        if (self.radicand, self.below) == (5, 2) {
            // In terms of floor(x * phi), the form that readers and the prover know.
            let golden = (x.clone() + root) / 2;
            let constant = self.offset - i64::from(self.sign < 0);
            let parts = [(self.sign, golden), ((self.whole - self.sign) / 2, x), (constant, Expr::int(1))];
            return over(linear(parts), self.scale);
        }
        over(linear([(self.whole, x), (self.sign, root), (self.constant(), Expr::int(1))]), self.below * self.scale)
    }
}
