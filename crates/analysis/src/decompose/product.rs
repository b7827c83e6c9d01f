//! Games that are products, as on a board of coins whose rows and columns each follow a game of their own.

use mexlab_model::law::{Binary, Expr, Feature, Function, Law, Type, Unary};

use super::embed_here;
use crate::draft::Draft;
use crate::enumerate::{Data, Grid};
use crate::problem::Problem;
use mexlab_model::Work;

const NAME: &str = "nim_product";
const SAMPLE: usize = 200;

/// The target as the nim product of one function of each input.
pub fn search(problem: &Problem, data: &Data, work: &mut Work) -> Option<Law> {
    // Through a position of value 1, the target along each input is that input's factor.
    let unit = data.point(data.target.iter().position(|&value| value == 1).filter(|_| !data.is_boolean)?);
    let grid = Grid::new(data, &data.all_rows(), work);
    let on_axis = |row: usize, input: usize| {
        let mut point = unit.clone();
        point[input] = data.columns[input][row];
        grid.find(&point)
    };
    for row in (0..problem.rows()).step_by((problem.rows() / SAMPLE) | 1).filter(|&row| row * 2 < problem.rows()) {
        let factor = |input: usize| u32::try_from(data.target[on_axis(row, input)?]).ok();
        let product = (0..data.inputs).try_fold(1, |product, input| Some(nim_product(product, factor(input)?, 16)))?;
        (work.spend(1_000) && i64::from(product) == data.target[row]).then_some(())?;
    }
    let mut draft = Draft::new(problem);
    let mut factors = Vec::new();
    for input in 0..data.inputs {
        let rows: Vec<usize> = (0..problem.rows()).filter(|&row| on_axis(row, input) == Some(row)).collect();
        let axis = problem.derive(vec![problem.inputs[input].select(&rows)], problem.target.select(&rows))?;
        factors.push(embed_here(&mut draft, &work.share(0.6, |work| axis.solve(work))?));
    }
    let name = draft.helper(definition());
    Some(draft.finish(factors.into_iter().reduce(|a, b| Expr::call(name.clone(), [a, b]))?))
}

/// For operands of at most `2 * half` bits, where `half` is a power of two.
fn nim_product(a: u32, b: u32, half: u32) -> u32 {
    if a < 2 || b < 2 {
        return a * b;
    }
    let times = |a, b| nim_product(a, b, half / 2);
    let [(a_high, a_low), (b_high, b_low)] = [a, b].map(|x| (x >> half, x & ((1 << half) - 1)));
    let low = times(a_low, b_low);
    (times(a_high ^ a_low, b_high ^ b_low) ^ low) << half ^ low ^ times(times(a_high, b_high), 1 << (half - 1))
}

/// The same, as a helper of a law.
fn definition() -> Function {
    let [a, b, half] = ["a", "b", "half"].map(|name| move || Expr::var(name));
    let times = |a: Expr, b: Expr| Expr::call(NAME, [a, b]);
    let high = |x: Expr| x >> half();
    let low = |x: Expr| x % (Expr::int(1) << half());
    let lows = || times(low(a()), low(b()));
    let carry = times(times(high(a()), high(b())), Expr::int(1) << (half() - 1));
    let split = (times(high(a()) ^ low(a()), high(b()) ^ low(b())) ^ lows()) << half() ^ lows() ^ carry;
    let body = a().binary(Binary::Min, b()).binary(Binary::Lt, 2).choose(a() * b(), split);
    let bits = (a() | b() | 2).unary(Unary::BitLength);
    let value = Expr::int(1) << ((bits - 1).unary(Unary::BitLength) - 1);
    Function {
        meaning: "the product of a and b as nimbers".into(),
        features: vec![Feature { name: "half".into(), meaning: String::new(), value }],
        ..Function::new(NAME, vec![("a".into(), Type::Int), ("b".into(), Type::Int)], Type::Int, body)
    }
}
