//! Lists of one or two items are integers. Their law is lifted to any length, by folding what it does to each item.

use mexlab_model::Work;
use mexlab_model::law::{Binary, Expr, Fold, Law, Name, Source, Type, Unary};

use crate::draft::Draft;
use crate::enumerate::Rows;
use crate::problem::{Problem, Variable};

const FEWEST_ROWS: usize = 8;
const FOLDS: [(Binary, Fold); 9] = [
    (Binary::Add, Fold::Sum),
    (Binary::Mul, Fold::Product),
    (Binary::BitXor, Fold::Xor),
    (Binary::BitOr, Fold::BitOr),
    (Binary::Gcd, Fold::Gcd),
    (Binary::Min, Fold::Min),
    (Binary::Max, Fold::Max),
    (Binary::Or, Fold::Any),
    (Binary::And, Fold::All),
];

pub fn search(problem: &Problem, work: &mut Work) -> Option<Law> {
    let index = problem.inputs.iter().position(|input| input.kind == Type::integers())?;
    let (rows, list) = (Rows::of(problem, work)?, problem.inputs[index].expr());
    let parameters = Vec::from_iter(problem.inputs.iter().filter(|input| input.small().is_some()));
    let names = ["x", "y"].map(|wish| Draft::new(problem).fresh(wish));
    let each = |item: Expr| item.each(Source::Items(names[0].clone(), list.clone()), None);
    [1, 2].into_iter().find_map(|length| {
        let items = |row: usize| rows.columns[index].list(row).filter(|items| items.len() == length);
        let short = Vec::from_iter((0..rows.len()).filter(|&row| items(row).is_some()));
        let item = |at: usize| {
            Variable::integers(names[at].clone(), Vec::from_iter(short.iter().filter_map(|&row| Some(items(row)?[at]))))
        };
        let inputs = (0..length).map(item).chain(parameters.iter().map(|parameter| parameter.select(&short))).collect();
        let inner =
            problem.derive(inputs, problem.target.select(&short)).filter(|inner| inner.rows() >= FEWEST_ROWS)?;
        let mut law = work.share(0.3 * length as f64, |work| inner.solve(work))?;
        while let Some(feature) = law.main.features.pop_if(|_| law.main.repeat.is_none()) {
            let binding = [(feature.name, feature.value)];
            law.main.body = law.main.body.substitute(&binding);
        }
        let mut draft = Draft::new(problem);
        let body = super::embed_here(&mut draft, &law);
        let bodies = match length {
            1 if problem.target.kind == Type::Bool => {
                [Fold::Any, Fold::All].map(|fold| each(body.clone()).fold(fold)).to_vec()
            }
            1 => [Fold::Max, Fold::Min].map(|fold| each(body.clone()).fold(fold)).to_vec(),
            _ => Vec::from_iter(lift(&body, &names, &each)),
        };
        bodies.into_iter().map(|body| draft.finish(body)).find(|law| rows.mistakes(law, work).is_empty())
    })
}

/// The formula with a fold in place of each `f(x) op f(y)`. `None` if it reads the two in another way.
fn lift(expr: &Expr, [x, y]: &[Name; 2], each: &impl Fn(Expr) -> Expr) -> Option<Expr> {
    let names = [x.clone(), y.clone()];
    if let Expr::Binary(op, a, b) = expr {
        let (first, second) = if a.mentions(x) { (a, b) } else { (b, a) };
        if first.mentions(x)
            && !first.mentions(y)
            && (**first).clone().substitute(&[(x.clone(), Expr::Var(y.clone()))]) == **second
        {
            let items = each((**first).clone());
            return match op {
                Binary::Eq | Binary::Ne => Some(items.unary(Unary::Distinct).unary(Unary::Len).binary(*op, 1)),
                _ => FOLDS.iter().find(|(own, _)| own == op).map(|(_, fold)| items.fold(*fold)),
            };
        }
    }
    (!matches!(expr, Expr::Var(name) if names.contains(name))).then_some(())?;
    let mut lifted = expr.clone();
    lifted.children_mut().into_iter().try_for_each(|child| lift(child, &names, each).map(|new| *child = new))?;
    Some(lifted)
}
