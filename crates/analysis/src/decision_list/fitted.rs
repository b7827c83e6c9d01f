//! Formulas whose coefficients are solved for: linear pieces and polynomials, rounded down.

use fastrand::Rng;
use mexlab_model::law::{Binary, Expr};
use num_integer::Integer;
use rustc_hash::FxHashSet;

use super::shortlist::Shortlist;
use crate::cost::expr_bits;
use crate::enumerate::{Data, Grid};
use crate::simplify::{linear, plus};
use mexlab_model::Work;

const STEPS: [i64; 5] = [1, 2, 3, 4, 6];
const SEEDS: usize = 20;
const MOST_PIECES: usize = 10;
const LARGEST_COEFFICIENT: i64 = 60;
/// Planes are enumerated with coefficients from -2 to 2, so in few dimensions only.
const MOST_PLANE_INPUTS: usize = 4;
const MOST_MONOMIALS: usize = 20;
const DENOMINATORS: [i64; 9] = [1, 2, 3, 4, 5, 6, 8, 12, 24];

/// `(c1 * e1 + c2 * e2 + ... + constant) // denominator`
fn floor_of_sum(parts: impl IntoIterator<Item = (i64, Expr)>, constant: i64, denominator: i64) -> Expr {
    let sum = linear(parts, constant);
    if denominator == 1 { sum } else { sum / denominator }
}

/// Linear formulas, rounded down, that give the target around some of the rows. The widest come first.
pub fn linear_pieces(data: &Data, rows: &[usize], sample: &[usize], work: &mut Work) -> Vec<Expr> {
    if data.inputs == 0 {
        return Vec::new();
    }
    let rows = &rows[..rows.len().min(3_000)];
    let grid = Grid::new(data, rows, work);
    let sample = &sample[..sample.len().min(128)];
    let mut random = Rng::with_seed(5);
    let mut seen = FxHashSet::default();
    let mut pieces = Shortlist::new(MOST_PIECES);
    for turn in 0..SEEDS * STEPS.len() {
        let (row, step) = (rows[random.usize(..rows.len())], STEPS[turn % STEPS.len()]);
        let point = data.point(row);
        if point.iter().chain([&data.target[row]]).any(|x| x.unsigned_abs() >> 21 > 0) || !work.spend(150 * data.inputs)
        {
            continue;
        }
        let rise = |input: usize| {
            [1, -1].into_iter().find_map(|sign| {
                let mut moved = point.clone();
                moved[input] += sign * step;
                data.target[grid.find(&moved)?].checked_sub(data.target[row])?.checked_mul(sign)
            })
        };
        let rises: Vec<i64> = (0..data.inputs).map(|input| rise(input).unwrap_or(0)).collect();
        if rises.iter().any(|rise| rise.unsigned_abs() > 12 * step as u64) || rises.iter().all(|rise| *rise == 0) {
            continue;
        }
        let common = rises.iter().fold(step, |common, rise| common.gcd(rise));
        let (slopes, denominator): (Vec<i64>, i64) = (rises.iter().map(|rise| rise / common).collect(), step / common);
        let sum = |row: usize| slopes.iter().zip(&data.columns).map(|(slope, column)| slope * column[row]).sum::<i64>();
        let least = denominator * data.target[row] - sum(row);
        for constant in (least..least + denominator).filter(|constant| constant.abs() <= 4 * denominator + 8) {
            if seen.insert((slopes.clone(), denominator, constant)) {
                work.spend(sample.len() * 6);
                let is_right = |row: &&usize| {
                    (0..denominator).contains(&(sum(**row) + constant - denominator * data.target[**row]))
                };
                let right = sample.iter().filter(is_right).count();
                let piece =
                    floor_of_sum(slopes.iter().enumerate().map(|(i, s)| (*s, data.var(i))), constant, denominator);
                if right * 24 >= sample.len() {
                    pieces.offer(seen.len() as u64, right as f64 - expr_bits(&piece) / 16.0, || piece);
                }
            }
        }
    }
    pieces.finish()
}

/// Linear conditions on the inputs: the equation of a plane that holds all rows of one outcome,
/// and the bounds, with small coefficients, beyond which there is only one outcome.
pub fn half_spaces(data: &Data, rows: &[usize], sample: &[usize], work: &mut Work) -> Vec<Expr> {
    let sum = |factors: &[i64]| linear(factors.iter().enumerate().map(|(input, times)| (*times, data.var(input))), 0);
    let sides = |factors: &[i64], op: Binary, bound: i64| {
        let side = |sign: i64| sum(&Vec::from_iter(factors.iter().map(|times| (sign * times).max(0))));
        side(1).binary(op, plus(side(-1), bound))
    };
    let mut found = Shortlist::new(MOST_PIECES);
    if !(2..=MOST_PLANE_INPUTS).contains(&data.inputs) {
        return Vec::new();
    }
    let value = |factors: &[i64], row: usize| {
        factors.iter().zip(&data.columns).map(|(times, cells)| times * cells[row]).sum::<i64>()
    };
    let outcomes =
        [0, 1].map(|outcome| Vec::from_iter(sample.iter().copied().filter(|&row| data.target[row] == outcome)));
    for (own, last) in outcomes
        .iter()
        .filter(|own| own.len() > 2 * data.inputs)
        .flat_map(|own| (1..data.inputs).map(move |last| (own, last)))
    {
        let cells = |input: usize| Vec::from_iter(own.iter().map(|&row| data.columns[input][row] as f64));
        let slopes =
            least_squares([vec![1.0; own.len()]].into_iter().chain((0..last).map(cells)).collect(), cells(last));
        let factors = |times: i64| {
            Vec::from_iter(
                slopes[1..].iter().map(|x| (x * times as f64).round().clamp(-1e6, 1e6) as i64).chain([-times]),
            )
        };
        let is_level = |factors: &Vec<i64>| own.iter().all(|&row| value(factors, row) == value(factors, own[0]));
        if let Some(factors) = (1..=LARGEST_COEFFICIENT).map(factors).find(is_level) {
            found.offer(last as u64, f64::INFINITY, || sides(&factors, Binary::Eq, value(&factors, own[0])));
        }
        work.spend(40 * own.len());
    }
    // The first rows lie close together, so a bound is tight there.
    let near = Vec::from_iter(
        rows.iter().copied().take(256).filter(|&row| data.point(row).iter().all(|x| x.abs() >> 21 == 0)),
    );
    let near = [&near[..], sample].concat();
    for code in (1..5usize.pow(data.inputs as u32)).take_while(|_| work.spend(3 * near.len() * data.inputs)) {
        let factors =
            Vec::from_iter((0..data.inputs as u32).map(|input| [0i64, 1, -1, 2, -2][code / 5usize.pow(input) % 5]));
        let length: i64 = factors.iter().map(|times| times.abs()).sum();
        let values = Vec::from_iter(near.iter().map(|&row| (value(&factors, row), data.target[row])));
        for outcome in [0, 1].into_iter().filter(|_| length > 2 && factors.iter().any(|times| times.abs() == 1)) {
            let most = values.iter().filter(|(_, own)| *own == outcome).map(|(value, _)| *value).max();
            let Some(most) = most.filter(|most| most.abs() <= 3) else { continue };
            let beyond = values.iter().filter(|(value, _)| *value > most).count();
            found.offer((8 * code) as u64 + outcome as u64, beyond as f64 / length as f64, || {
                sides(&factors, Binary::Gt, most)
            });
        }
    }
    found.finish()
}

/// A polynomial in the columns with small rational coefficients, rounded down, that is the target on the sample.
pub fn polynomial(data: &Data, sample: &[usize], work: &mut Work) -> Option<Expr> {
    let sample = &sample[..sample.len().min(128)];
    // A monomial is the ascending list of its factors.
    let mut monomials: Vec<Vec<usize>> = vec![Vec::new()];
    for degree in 1..=3 {
        let grown = monomials.iter().filter(|monomial| monomial.len() == degree - 1).flat_map(|monomial| {
            (monomial.last().copied().unwrap_or(0)..data.plain()).map(|column| [&monomial[..], &[column]].concat())
        });
        monomials.extend(grown.collect::<Vec<_>>());
        if monomials.len() > MOST_MONOMIALS || 2 * monomials.len() > sample.len() {
            break;
        }
        work.spend(sample.len() * monomials.len() * monomials.len());
        let value = |monomial: &[usize], row: usize| {
            monomial.iter().map(|&c| i128::from(data.columns[c][row])).product::<i128>()
        };
        let columns = monomials.iter().map(|monomial| sample.iter().map(|&row| value(monomial, row) as f64).collect());
        let solution = least_squares(columns.collect(), sample.iter().map(|&row| data.target[row] as f64).collect());
        for denominator in DENOMINATORS {
            let coefficients: Vec<i64> =
                solution[1..].iter().map(|x| (x * denominator as f64).round() as i64).collect();
            if coefficients.iter().any(|c| c.unsigned_abs() > LARGEST_COEFFICIENT as u64) {
                break;
            }
            let shortfall = |row: usize| {
                let sum: i128 =
                    coefficients.iter().zip(&monomials[1..]).map(|(c, m)| i128::from(*c) * value(m, row)).sum();
                i128::from(denominator * data.target[row]) - sum
            };
            let (mut least, mut most) = (i128::from(i32::MIN), i128::from(i32::MAX));
            let fits = sample.iter().map(|&row| shortfall(row)).all(|gap| {
                (least, most) = (least.max(gap), most.min(gap + i128::from(denominator) - 1));
                least <= most
            });
            if fits {
                let parts = coefficients.into_iter().zip(&monomials[1..]).rev().map(|(c, m)| (c, product(data, m)));
                return Some(floor_of_sum(parts, 0.clamp(least, most) as i64, denominator));
            }
        }
    }
    None
}

fn product(data: &Data, monomial: &[usize]) -> Expr {
    let power = |run: &[usize]| match run.len() {
        1 => data.var(run[0]),
        exponent => data.var(run[0]).binary(Binary::Pow, exponent as i64),
    };
    monomial.chunk_by(|a, b| a == b).map(power).reduce(|a, b| a * b).unwrap_or(Expr::int(1))
}

/// By Gram-Schmidt. A column that the earlier ones span gets the coefficient 0.
fn least_squares(mut columns: Vec<Vec<f64>>, target: Vec<f64>) -> Vec<f64> {
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(x, y)| x * y).sum::<f64>();
    let count = columns.len();
    let lengths: Vec<f64> = columns.iter().map(|column| dot(column, column)).collect();
    columns.push(target);
    let mut along = vec![vec![0.0; count + 1]; count];
    for i in 0..count {
        let (done, later) = columns.split_at_mut(i + 1);
        let length = dot(&done[i], &done[i]);
        for (offset, column) in later.iter_mut().enumerate().filter(|_| length > lengths[i] * 1e-14) {
            let share = dot(&done[i], column) / length;
            column.iter_mut().zip(&done[i]).for_each(|(x, y)| *x -= share * y);
            along[i][i + 1 + offset] = share;
        }
    }
    let mut solution = vec![0.0; count];
    for i in (0..count).rev() {
        solution[i] = along[i][count] - (i + 1..count).map(|j| along[i][j] * solution[j]).sum::<f64>();
    }
    solution
}
