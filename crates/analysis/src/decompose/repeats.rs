//! Targets whose values come back: a position has the value of an earlier one, or else a new value.
//!
//! How far back that is, where the new values are, and what they are, are three smaller problems.

use mexlab_model::Work;
use mexlab_model::law::{Binary, Driver, Expr, Function, Law, Loop, Type};
use rustc_hash::FxHashMap;

use super::embed_here;
use crate::columns::fingerprint;
use crate::draft::Draft;
use crate::enumerate::Data;
use crate::problem::{Problem, Variable};
use crate::simplify::negate;

/// With fewer values than this, a value comes back by chance.
const FEWEST_VALUES: usize = 12;

pub fn search(problem: &Problem, data: &Data, work: &mut Work) -> Vec<Law> {
    let piles = (0..data.inputs).filter(|&pile| !data.is_boolean && !data.booleans[pile]);
    Vec::from_iter(piles.into_iter().find_map(|pile| work.share(0.8, |work| along(problem, data, pile, work))))
}

fn along(problem: &Problem, data: &Data, pile: usize, work: &mut Work) -> Option<Law> {
    let line =
        |row: usize| fingerprint((0..data.inputs).filter(|&input| input != pile).map(|input| data.columns[input][row]));
    let mut rows = data.all_rows();
    rows.sort_by_key(|&row| data.columns[pile][row]);
    work.spend(80 * rows.len());
    // For each line its last place, and for each value on it where that was last seen.
    let (mut ends, mut places) = (FxHashMap::default(), FxHashMap::default());
    let mut gaps: Vec<(usize, i64)> = Vec::new();
    for row in rows {
        let n = data.columns[pile][row];
        let end = ends.entry(line(row)).or_insert(n.checked_sub(1)?);
        // A far row has no neighbours to tell its gap.
        if *end == n - 1 {
            *end = n;
            gaps.push((row, places.insert((line(row), data.target[row]), n).map_or(0, |earlier| n - earlier)));
        }
    }
    gaps.sort_unstable();
    let (new, old): (Vec<_>, Vec<_>) = gaps.iter().copied().partition(|(_, gap)| *gap == 0);
    let values = data.target.iter().collect::<rustc_hash::FxHashSet<_>>().len();
    (values >= FEWEST_VALUES && old.len() * 3 > gaps.len() && gaps.len() * 2 > problem.rows()).then_some(())?;
    let pose = |rows: &[(usize, i64)], target: Variable| Problem {
        target,
        ..problem.select(&Vec::from_iter(rows.iter().map(|(row, _)| *row)))
    };
    let back = pose(&old, Variable::integers("gap", Vec::from_iter(old.iter().map(|(_, gap)| *gap))));
    let back = work.share(0.6, |work| back.solve(work)).filter(|law| law.main.body.mentions(&data.names[pile]))?;
    let is_new = work
        .share(0.6, |work| pose(&gaps, Variable::booleans("new", gaps.iter().map(|(_, gap)| *gap == 0))).solve(work))?;
    let value = problem.select(&Vec::from_iter(new.iter().map(|(row, _)| *row))).solve(work)?;

    let mut draft = Draft::new(problem);
    let [back, is_new, value] = [back, is_new, value].map(|law| embed_here(&mut draft, &law));
    let (n, name) = (data.var(pile), data.names[pile].clone());
    let (old, expected): (Vec<usize>, Vec<i64>) = old.into_iter().unzip();
    let next = stride(&n, &is_new, |gap| data.eval(gap, &old, work) == expected).unwrap_or(back);
    let repeat = Loop {
        state: vec![(name.clone(), n.clone())],
        driver: Driver::While(negate(is_new)),
        step: vec![n.clone() - next],
    };
    let parameters = Vec::from_iter(problem.inputs.iter().map(|input| (input.name.clone(), input.kind.clone())));
    let descent = draft.helper(Function { repeat: Some(repeat), ..Function::new("descent", parameters, Type::Int, n) });
    let end = draft.feature("m", "", Expr::call(descent, Vec::from_iter(problem.inputs.iter().map(Variable::expr))));
    Some(draft.finish(value.substitute(&[(name, end)])))
}

/// A gap of `n // k + 1` stays the same until `n` passes a multiple of `k`, so those steps are taken at once.
fn stride(n: &Expr, is_new: &Expr, mut is_gap: impl FnMut(&Expr) -> bool) -> Option<Expr> {
    let Expr::Binary(Binary::Eq, rest, zero) = is_new else { return None };
    let Expr::Binary(Binary::Mod, own, k) = &**rest else { return None };
    let quotient = n.clone() / (**k).clone();
    let gap = quotient.clone() + 1;
    (**own == *n && zero.as_i64() == Some(0) && is_gap(&gap)).then(|| ((**rest).clone() + quotient) / gap.clone() * gap)
}
