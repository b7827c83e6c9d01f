//! The classical sequences of `families.py`, with the constants that give the table.

use std::ops::RangeInclusive;
use std::sync::LazyLock;

use mexlab_lang::law::{Definition, read_definitions};
use mexlab_model::law::{Expr, Function, LAW, Law, Name, Type};
use mexlab_model::{Limits, Value};

use super::phrase::{n, plus};
use super::search::Search;
use crate::draft::Draft;
use crate::problem::evaluation_work;

/// The choice of a family, and of the index of the first term.
const BITS: f64 = 5.0;
/// A fit of a plainer kind stays, unless a family is shorter by so many bits.
const MARGIN: f64 = 6.0;
/// A choice of constants is proposed once it gives so many terms.
const TRIAL_TERMS: usize = 10;

struct Family {
    name: Name,
    /// Of `n` and the constants.
    law: Law,
    constants: Vec<RangeInclusive<i64>>,
}

static FAMILIES: LazyLock<Vec<Family>> = LazyLock::new(|| {
    let type_named = |annotation: &str| if annotation == "bool" { Type::Bool } else { Type::Int };
    let definitions = read_definitions("families.py", include_str!("families.py"), &type_named, &Limits::default());
    let definitions = definitions.expect("the tests read families.py");
    let range = |annotation: &String| {
        let (least, most) = annotation.strip_prefix("Annotated[int, ")?.strip_suffix(']')?.split_once(", ")?;
        Some(least.parse().ok()?..=most.parse().ok()?)
    };
    let family = |Definition { function, annotations, .. }: &Definition| {
        let arguments = function.parameters.iter().map(|(name, _)| Expr::Var(name.clone())).collect();
        let call = Expr::Call(function.name.clone(), arguments);
        let body = if function.meaning.is_empty() { function.body.clone() } else { call };
        let main = Function::new(LAW, function.parameters.clone(), function.returns.clone(), body);
        let helpers = definitions.iter().map(|definition| definition.function.clone()).collect();
        let constants = annotations.iter().filter_map(range).collect();
        Family { name: function.name.clone(), law: Law { helpers, ..Law::new("", main) }, constants }
    };
    definitions.iter().map(family).collect()
});

/// The function of this name at `n` and its constants.
pub fn call(draft: &mut Draft, name: &str, n: Expr, constants: &[i64]) -> Expr {
    let family = FAMILIES.iter().find(|family| *family.name == *name).expect("a name of families.py");
    draft.embed(&family.law, &Vec::from_iter([n].into_iter().chain(constants.iter().map(|&x| Expr::int(x)))))
}

pub fn fit(search: &mut Search) {
    let terms = search.terms;
    if search.depth > 0 || !terms.is_dense() || terms.boolean || terms.len() < TRIAL_TERMS {
        return;
    }
    for Family { name, law, constants } in FAMILIES.iter().filter(|family| !family.constants.is_empty()) {
        let choices = constants.iter().fold(vec![vec![]], |choices: Vec<Vec<i64>>, range| {
            choices.iter().flat_map(|choice| range.clone().map(move |next| [&choice[..], &[next]].concat())).collect()
        });
        let bits = BITS + (choices.len() as f64).log2();
        if !search.wants(bits + MARGIN) {
            continue;
        }
        let (mut evaluator, mut runs) = (law.evaluator(), 0);
        for (choice, first) in choices.iter().flat_map(|choice| [(choice, 0), (choice, 1)]) {
            let mut gives = |row: usize| {
                runs += 1;
                let arguments = Vec::from_iter([first + row as i64].iter().chain(choice).map(|&x| Value::from(x)));
                evaluator.eval(&arguments) == Some(terms.value(row))
            };
            if search.wants(bits) && (0..TRIAL_TERMS).all(&mut gives) {
                search.propose(bits, |draft| call(draft, name, plus(n(), first - terms.first()), choice));
            }
        }
        if !search.work.spend(evaluation_work(law, runs, evaluator.steps())) {
            return;
        }
    }
}
