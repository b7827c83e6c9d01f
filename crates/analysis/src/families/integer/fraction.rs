//! Targets that stay the same when a pile loses a fraction of itself, as when a move takes at most `n // k`.

use mexlab_model::law::{Binary, Driver, Expr, Function, Law, Loop, Type};

use super::embed_here;
use crate::draft::Draft;
use crate::families::solve;
use crate::formula::{Data, Grid};
use crate::problem::Problem;
use crate::simplify::plus;
use crate::work::Work;

/// The pile falls by `n // k + 1` until `k` divides it, and a law of any kind takes over.
/// The pile may be counted from 1, and `k` may be one more than the parameter.
pub fn search(problem: &Problem, data: &Data, grid: &Grid, work: &mut Work) -> Option<Law> {
    let pairs = (0..data.inputs).flat_map(|pile| (0..data.inputs).map(move |divisor| (pile, divisor)));
    let pairs = pairs.filter(|&(pile, divisor)| pile != divisor && !data.booleans[pile]);
    let mut choices = pairs.flat_map(|pair| [(0, 0), (0, 1), (-1, 0), (-1, 1)].map(|shifts| (pair, shifts)));
    choices.find_map(|((pile, divisor), (shift, more))| {
        let (mut ends, mut steps) = (Vec::new(), 0);
        for row in 0..problem.rows() {
            let mut point = data.point(row);
            let n = point[pile].checked_add(shift).filter(|n| *n >= 0)?;
            let k = point[divisor].checked_add(more).filter(|k| *k > 0 && work.spend(50))?;
            point[pile] -= n / k + i64::from(n % k != 0);
            match grid.find(&point) {
                _ if n % k == 0 => ends.push(row),
                Some(next) if data.target[next] != data.target[row] => return None,
                next => steps += usize::from(next.is_some()),
            }
        }
        (steps * 3 > problem.rows()).then_some(())?;
        let at_end = work.share(0.5, |work| solve(&problem.select(&ends), work))?;
        let mut draft = Draft::new(problem);
        let name = draft.helper(fall());
        let end = Expr::call(name, [plus(data.var(pile), shift), plus(data.var(divisor), more)]);
        let bindings = [(data.names[pile].clone(), draft.feature("m", "", plus(end, -shift)))];
        let body = embed_here(&mut draft, &at_end).substitute(&bindings);
        Some(draft.finish(body))
    })
}

/// Steps of one length are taken together, so that there are at most about `2 * sqrt(n)` turns.
fn fall() -> Function {
    let [n, k] = ["n", "k"].map(|name| move || Expr::var(name));
    let length = || n() / k() + 1;
    let repeat = Loop {
        state: vec![("n".into(), n())],
        driver: Driver::While((n() % k()).binary(Binary::Ne, 0)),
        step: vec![n() - (n() % k() + n() / k()) / length() * length()],
    };
    Function {
        meaning: "the first multiple of k that n reaches by steps of -(n // k + 1)".into(),
        repeat: Some(repeat),
        ..Function::new("fall", vec![("n".into(), Type::Int), ("k".into(), Type::Int)], Type::Int, n())
    }
}
