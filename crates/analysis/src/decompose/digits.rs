//! Laws that read a list's items digit by digit: the target follows from the list of last digits, and from the
//! target at the list without them.

use mexlab_model::law::{Binary, Driver, Expr, Fold, Law, Loop, Source, Type, Unary};
use mexlab_model::{ColumnData, Value, Work};
use rustc_hash::FxHashMap;

use crate::columns::fingerprint;
use crate::draft::Draft;
use crate::enumerate::Rows;
use crate::problem::{Problem, Variable};

const BASES: [i64; 3] = [2, 3, 4];
const MOST_ROWS: usize = 8_000;
/// The step must be met on so many rows for each of its different cases.
const ROWS_FOR_CASE: usize = 2;

pub fn search(problem: &Problem, work: &mut Work) -> Option<Law> {
    let [list] = &problem.inputs[..] else { return None };
    let rows = Rows::of(problem, work).filter(|_| list.kind == Type::integers())?;
    let lists: Vec<&[i64]> =
        (0..rows.len().min(MOST_ROWS)).map(|row| rows.columns[0].list(row)).collect::<Option<_>>()?;
    // A table that has no empty piles leaves them out.
    let has_zeros = lists.iter().any(|items| items.contains(&0));
    let key =
        |items: &[i64], divisor: i64| fingerprint(items.iter().map(|x| x / divisor).filter(|x| has_zeros || *x != 0));
    let targets: FxHashMap<u64, i64> =
        lists.iter().zip(&*rows.target).map(|(items, value)| (key(items, 1), *value)).collect();
    let zeros = (0..lists.len()).find(|&row| lists[row].iter().all(|x| *x == 0));
    let at_zero = zeros.map_or(0, |row| rows.target[row]);
    BASES.into_iter().find_map(|base| {
        let rest = |items: &[i64]| {
            targets.get(&key(items, base)).copied().or(items.iter().all(|x| *x < base).then_some(at_zero))
        };
        let (known, rests): (Vec<usize>, Vec<i64>) =
            lists.iter().enumerate().filter_map(|(row, items)| Some((row, rest(items)?))).unzip();
        let last = known.iter().map(|&row| lists[row].iter().map(|x| Value::from(x % base)).collect()).collect();
        work.spend(500 * known.len()).then_some(())?;
        let mut draft = Draft::new(problem);
        let [so_far, place, x] = ["so_far", "i", "x"].map(|wish| draft.fresh(wish));
        let rests = Variable { kind: problem.target.kind.clone(), ..Variable::integers(so_far.clone(), rests) };
        let step = problem.derive(
            vec![rests, Variable::from_column("column", ColumnData::Values(last))],
            problem.target.select(&known),
        )?;
        let step = (step.rows() * ROWS_FOR_CASE <= known.len()).then(|| work.share(0.7, |work| step.solve(work)))??;

        let digit = Expr::Var(x.clone()) / Expr::int(base).binary(Binary::Pow, Expr::Var(place.clone())) % base;
        let column = digit.each(Source::Items(x, list.expr()), None);
        let next = Expr::call(draft.adopt("step", &step), [Expr::Var(so_far.clone()), column]);
        let width = list.expr().fold(Fold::Max).binary(Binary::Digits, base).unary(Unary::Len);
        let places = Source::Items(place, Expr::int(0).binary(Binary::Range, width).slice(None, None, -1));
        let first = if problem.target.kind == Type::Bool { Expr::Bool(at_zero != 0) } else { at_zero.into() };
        draft.repeat(Loop { state: vec![(so_far.clone(), first)], driver: Driver::For(places), step: vec![next] });
        Some(draft.finish(Expr::Var(so_far)))
    })
}
