//! Positions at the edges of a law's domain, outside it, and far beyond its table.

use fastrand::Rng;
use mexlab_model::Value;
use mexlab_model::law::{Function, Law, Type};
use mexlab_report::{Domain, Remedy};

use super::programs::spelled;

const LARGEST: i64 = 1_000_000_000_000_000_000;
/// A law that takes the evaluator more steps than this is tried at no larger numbers.
const MOST_STEPS: u64 = 20_000;
/// Each position outside the domain costs a start of the program.
const MOST_OUTSIDE: usize = 6;

/// The position as the law sees it, which may be sorted. `None` if it is outside the domain.
pub fn admitted(domain: &Domain, position: &[Value]) -> Option<Vec<Value>> {
    let mut position = position.to_vec();
    for condition in &domain.conditions {
        if let Remedy::Order { parameter, arranged, test, is_ignored: true } = &condition.remedy {
            let returns = test.main.parameters[*parameter].1.clone();
            let main = Function { body: arranged.clone(), returns, ..test.main.clone() };
            position[*parameter] = Law::new("", main).evaluator().eval(&position)?;
        }
    }
    let holds = |remedy: &Remedy| match remedy {
        Remedy::Stop(test) | Remedy::Order { test, .. } => {
            test.evaluator().eval(&position).is_some_and(|truth| truth.is_true())
        }
        Remedy::Unchecked => true,
    };
    domain.conditions.iter().all(|condition| holds(&condition.remedy)).then_some(position)
}

/// A value like this one. `change` gives each number's replacement.
fn varied(value: &Value, rng: &mut Rng, change: &dyn Fn(i64, &mut Rng) -> i64) -> Value {
    match value {
        Value::Str(text) => {
            let letters: Vec<char> = text.chars().chain((rng.u8(..8) == 0).then_some('?')).collect();
            (0..rng.usize(..3 * letters.len() + 2))
                .filter_map(|_| rng.choice(&letters))
                .collect::<String>()
                .as_str()
                .into()
        }
        Value::Tuple(items) => {
            let mut items: Vec<Value> = items.iter().map(|item| varied(item, rng, change)).collect();
            match rng.u8(..8) {
                0 => items.reverse(),
                1 => items.truncate(rng.usize(..2)),
                2 => items.extend(items.clone()),
                3..6 => items.sort(),
                _ => {}
            }
            items.into_iter().collect()
        }
        Value::Int(n) => change(n.to_i64().unwrap_or(0), rng).into(),
        _ => value.clone(),
    }
}

/// Inputs for a program, each with the line that it must print, or with none if it must stop.
pub fn trial_positions(law: &Law, domain: &Domain, rows: &[Vec<Value>]) -> Vec<(String, Option<String>)> {
    let (mut rng, mut evaluator) = (Rng::with_seed(1), law.evaluator());
    let (mut inside, mut outside) = (Vec::new(), Vec::new());
    // Gives whether the law is cheap enough there to go on.
    let mut add = |position: Vec<Value>| {
        let Some(seen) = admitted(domain, &position) else {
            outside.push((spelled(&position), None));
            return true;
        };
        let before = evaluator.steps();
        let Some(value) = evaluator.eval(&seen) else { return evaluator.steps() - before < MOST_STEPS };
        let is_short = value.to_ratio().is_none_or(|x| x.numer().bits() < 2000);
        let text = value.to_int().map(|n| n.to_string()).or(value.as_str().map(Into::into));
        inside.push((spelled(&position), Some(text.unwrap_or_else(|| value.to_string()))));
        is_short && evaluator.steps() - before < MOST_STEPS
    };
    let mut around = |rows: &[Vec<Value>], change: &dyn Fn(i64, &mut Rng) -> i64| {
        rows.iter().all(|row| add(row.iter().map(|part| varied(part, &mut rng, change)).collect()))
    };
    around(rows, &|n, _| n);
    around(rows, &|n, rng| [n, n, n - 1, n + 1, 0, -1, -LARGEST][rng.usize(..7)]);
    for top in [100, 10_000, 1_000_000, 1_000_000_000, LARGEST] {
        let large = |n: i64, rng: &mut Rng| match rng.u8(..6) {
            0 => n,
            1 => top - rng.i64(0..2),
            2 => (1 << rng.u32(1..=top.ilog2())) - rng.i64(0..2),
            _ => rng.i64(0..top),
        };
        if !around(rows, &large) {
            break;
        }
    }
    rows.iter().for_each(|row| _ = add(row.clone()));
    let step = outside.len().div_ceil(MOST_OUTSIDE).max(1);
    inside.into_iter().chain(outside.into_iter().step_by(step)).collect()
}

/// A value of about `n` items, in one of the forms that contests use. `seen` are those of the table's rows.
fn built(kind: &Type, seen: &[Value], n: i64, style: u8, rng: &mut Rng) -> Value {
    let Type::Seq(item) = kind else {
        let own = rng.choice(seen).cloned().unwrap_or(0.into());
        return if *kind == Type::Int && style % 2 == 1 {
            Value::from(if style % 4 == 1 { n } else { n / 2 })
        } else {
            own
        };
    };
    if **item == Type::Char {
        let letters: Vec<char> = seen.iter().filter_map(Value::as_str).flat_map(str::chars).collect();
        return (0..n).filter_map(|_| rng.choice(&letters)).collect::<String>().as_str().into();
    }
    let items: Vec<Value> = seen.iter().filter_map(Value::as_tuple).flatten().cloned().collect();
    match (&**item, style % 8) {
        (Type::Seq(_), 0..3) => (0..n.isqrt()).map(|_| built(item, &items, n.isqrt(), style % 8 * 7, rng)).collect(),
        (Type::Seq(_), 3..5) => (1..n).map(|i| [i - 1, i].map(Value::from).into_iter().collect::<Value>()).collect(),
        (Type::Seq(_), _) => {
            (1..n).map(|i| [rng.i64(0..i), i].map(Value::from).into_iter().collect::<Value>()).collect()
        }
        (Type::Int, 0) => (0..n).map(|_| Value::from(rng.i64(1..=1_000_000_000))).collect(),
        (Type::Int, 1) => (1..=n).map(Value::from).collect(),
        (Type::Int, 2) => (1..=n).rev().map(Value::from).collect(),
        (Type::Int, 3) => (1..=n).map(|i| Value::from(i % n)).collect(),
        (Type::Int, 4) => (-1..n - 1).map(Value::from).collect(),
        (Type::Int, 5) => (0..n).map(|i| Value::from(if i == 0 { -1 } else { rng.i64(0..i) })).collect(),
        (Type::Int, 6) => (1..=n).map(|i| Value::from(i % n + 1)).collect(),
        _ => (0..n).filter_map(|_| rng.choice(&items).cloned()).collect(),
    }
}

/// A few positions of 200,000 items in the domain. There are none for a law of numbers alone.
pub fn longest(law: &Law, domain: &Domain, rows: &[Vec<Value>], rng: &mut Rng) -> Vec<Vec<Value>> {
    let kinds: Vec<&Type> = law.main.parameters.iter().map(|(_, kind)| kind).collect();
    let position = |styles: &[u8], n: i64| {
        let seen = |place: usize| Vec::from_iter(rows.iter().map(|row| row[place].clone()));
        let part = |(place, kind): (usize, &&Type)| {
            built(kind, &seen(place), n, styles[place], &mut Rng::with_seed(place as u64))
        };
        kinds.iter().enumerate().map(part).collect::<Vec<_>>()
    };
    let mut styles: Vec<Vec<u8>> = (0..100).map(|_| kinds.iter().map(|_| rng.u8(..8)).collect()).collect();
    let mut small = std::collections::HashSet::new();
    styles.retain(|styles| admitted(domain, &position(styles, 36)).is_some_and(|position| small.insert(position)));
    let has_sequence = kinds.iter().any(|kind| matches!(kind, Type::Seq(_)));
    styles.iter().take(if has_sequence { 4 } else { 0 }).map(|styles| position(styles, 200_000)).collect()
}
