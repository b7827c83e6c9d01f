//! Games whose law is plain only once a move has been made: the positions that a move can reach have a law,
//! and any other is won if some first move leads to a loss.

use mexlab_model::Work;
use mexlab_model::column::WIN;
use mexlab_model::law::{Binary, Expr, Function, LAW, Law, Type, Unary};

use crate::draft::Draft;
use crate::problem::Problem;

/// If more of the rows than this can be reached, narrowing to them gains nothing.
const MOST_REACHED: f64 = 0.6;
const FEWEST_REACHED: usize = 30;

pub fn search(problem: &Problem, work: &mut Work) -> Option<Law> {
    let moves = problem.moves.as_ref().filter(|_| *problem.target.name == *WIN && problem.hints.is_empty())?;
    let mut body = moves.to_a_loss.clone()?;
    let mut reached = Vec::from_iter(moves.pairs.iter().map(|&(_, to)| to as usize));
    reached.sort_unstable();
    reached.dedup();
    let listed = moves.pairs.last()?.0 as f64;
    (reached.len() >= FEWEST_REACHED && (reached.len() as f64) < MOST_REACHED * listed).then_some(())?;
    let mut draft = Draft::new(problem);
    let name = draft.adopt("wins_later", &problem.select(&reached).solve(work)?);
    body.rewrite(&mut |e| match e {
        Expr::Call(callee, _) if **callee == *LAW => *callee = name.clone(),
        Expr::Unary(Unary::Len, of) if let Some([list, ..]) = of.as_replacement() => **of = list.clone(),
        Expr::Binary(Binary::Index, of, index)
            if let Some([_, place, item]) = of.as_replacement()
                && place == &**index =>
        {
            *e = item.clone()
        }
        Expr::Each { item, filter: filter @ None, .. }
            if let Expr::If(is_legal, wins, never) = (**item).clone()
                && *never == Expr::Bool(false) =>
        {
            (*filter, *item) = (Some(is_legal), wins)
        }
        _ => {}
    });
    if problem.inputs.iter().all(|input| matches!(input.kind, Type::Int) || input.kind == Type::integers()) {
        name_replacements(&mut body, &mut draft);
    }
    Some(draft.finish(body))
}

/// Says in words that a move changes one item of a list of integers.
fn name_replacements(body: &mut Expr, draft: &mut Draft) {
    let [items, i, x] = ["items", "i", "x"].map(Expr::var);
    let parameters = vec![("items".into(), Type::integers()), ("i".into(), Type::Int), ("x".into(), Type::Int)];
    let helper = Function::new("replaced", parameters, Type::integers(), items.replaced(i, x));
    let name = draft.helper(Function { meaning: "items with x in place of items[i]".into(), ..helper });
    body.rewrite(&mut |e| {
        if let Some(parts) = e.as_replacement() {
            *e = Expr::call(name.clone(), parts.map(Expr::clone));
        }
    });
}
