//! Every word means the same on columns as in the law that is written for it.

use fastrand::Rng;
use mexlab_model::law::{Expr, Type};
use mexlab_model::{ColumnData, Value, Work};
use rustc_hash::FxHashSet;

use super::features::Origin;
use super::{Features, Rows, reference};
use crate::columns::Column;
use crate::draft::Draft;
use crate::problem::{Problem, Variable};
use crate::vocabulary::VOCABULARY;

const ROWS: usize = 24;

fn tuple(items: impl IntoIterator<Item = i64>) -> Value {
    items.into_iter().map(Value::from).collect()
}

fn text(random: &mut Rng, length: usize, letters: &[u8]) -> Value {
    String::from_iter((0..length).map(|_| letters[random.usize(..letters.len())] as char)).as_str().into()
}

/// Positions of each shape that the vocabulary knows, from a length.
const POSITIONS: [fn(&mut Rng, i64) -> Vec<Value>; 9] = [
    |random, n| vec![tuple((0..n).map(|_| random.i64(0..9))), random.i64(1..n).into(), random.i64(1..4).into()],
    |random, n| vec![tuple((2..n).map(|_| random.i64(-3..9))), tuple((2..n).map(|_| random.i64(0..4)))],
    |random, n| vec![text(random, n as usize, b"012")],
    |random, n| vec![tuple((0..n).map(|v| if v == 0 { -1 } else { random.i64(0..v) })), random.i64(0..n).into()],
    |random, n| vec![n.into(), (0..n).map(|_| tuple([random.i64(0..n / 2), random.i64(n / 2..n)])).collect()],
    |random, n| vec![(0..random.usize(1..4)).map(|_| text(random, n as usize, b".#")).collect()],
    |random, n| vec![(0..random.usize(2..4)).map(|_| tuple((0..n).map(|_| random.i64(0..9)))).collect()],
    |random, n| {
        let mut items = Vec::from_iter(1..=n);
        random.shuffle(&mut items);
        vec![tuple(items)]
    },
    |random, _| vec![random.i64(1..900).into(), random.i64(1..900).into(), random.i64(1..6).into()],
];

fn problem(position: fn(&mut Rng, i64) -> Vec<Value>) -> Problem {
    let mut random = Rng::with_seed(3);
    let rows = Vec::from_iter((0..ROWS as i64).map(|row| position(&mut random, 2 + row % 6)));
    let input = |part: usize| {
        let cells = ColumnData::from(Vec::from_iter(rows.iter().map(|row| row[part].clone())));
        // These are also the names that definitions use.
        Variable::from_column(["x", "xs", "i"][part], cells)
    };
    Problem::new((0..rows[0].len()).map(input).collect(), Variable::integers("value", vec![0; ROWS]))
}

#[test]
fn every_word_is_used_and_its_law_gives_its_column() {
    let mut used = FxHashSet::default();
    for problem in POSITIONS.map(problem) {
        let mut work = Work::unlimited();
        let mut features = Features::new(&problem, Rows::of(&problem, &mut work).unwrap());
        features.grow_to(4, &mut work);
        // The dearest words need deeper levels, which are large for all but the plainest positions.
        features.grow_to(if problem.inputs.len() == 1 { 6 } else { 4 }, &mut work);
        for (index, term) in features.terms.iter().enumerate() {
            let Origin::Applied(word, _) = &term.origin else { continue };
            if !used.insert(word.function.name.clone()) && index % 23 != 0 {
                continue;
            }
            let mut law = features.law(&problem, Draft::new(&problem), Expr::Var(reference(index)));
            law.main.returns = term.kind.clone();
            let mut evaluator = law.evaluator();
            let values: Option<Vec<Value>> = (0..ROWS).map(|row| evaluator.eval(&problem.arguments(row))).collect();
            let values = values.unwrap_or_else(|| panic!("undefined: {}", law.python()));
            let kind = if term.kind == Type::Char { &Type::Int } else { &term.kind };
            assert_eq!(Column::of(&values, kind).fingerprint(), term.column.fingerprint(), "{}", law.python());
            assert!(!law.text().contains(['{', '$']), "{}", law.text());
        }
    }
    let unused = VOCABULARY.words.iter().map(|word| &word.function.name).filter(|name| !used.contains(*name));
    assert_eq!(Vec::from_iter(unused), Vec::<&mexlab_model::law::Name>::new());
}
