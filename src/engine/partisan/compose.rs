//! One law for `value` or `outcome`, from the laws of the numbers and truth values that make it up.

use std::fmt;
use std::sync::LazyLock;

use mexlab_analysis::Draft;
use mexlab_model::column::OUTCOME;
use mexlab_model::law::{Binary, Expr, Feature, Function, LAW, Law, Name, Type};
use mexlab_model::{Int, Limits, Value};
use mexlab_partisan::{Game, NumberUpStar, Outcome, Store};

/// Each function after those that it calls.
static NOTATION: LazyLock<Vec<Function>> = LazyLock::new(|| {
    let type_named = |name: &str| match name {
        "str" => Type::string(),
        "Char" => Type::Char,
        "Fraction" => Type::Fraction,
        _ => Type::Int,
    };
    let read =
        mexlab_lang::law::read_definitions("notation.py", include_str!("notation.py"), &type_named, &Limits::default());
    read.expect("the file is tested").into_iter().map(|definition| definition.function).collect()
});

/// A law under construction, which takes in the laws of its parts.
pub struct Composer(Draft);

impl Composer {
    /// `parameters` are the table's inputs, and then the hints that any part reads.
    pub fn new(target: &str, parameters: Vec<(Name, Type)>) -> Composer {
        Composer(Law::new(target, Function::new(LAW, parameters, Type::Int, Expr::int(0))).into())
    }

    /// What stands for the value of a part: its formula, or a call if it has cases or a loop.
    pub fn part(&mut self, part: &Law) -> Expr {
        let (Composer(draft), main) = (self, &part.main);
        if matches!(main.body, Expr::If(..) | Expr::Except { .. }) || main.repeat.is_some() || !draft.can_merge(part) {
            let arguments = Vec::from_iter(main.parameters.iter().map(|(name, _)| Expr::Var(name.clone())));
            return Expr::call(draft.adopt(&part.target, part), arguments);
        }
        part.helpers.iter().for_each(|helper| drop(draft.helper(helper.clone())));
        let mut bindings = Vec::new();
        for Feature { name, meaning, value } in &main.features {
            bindings.push((name.clone(), draft.feature(name, meaning, value.clone().substitute(&bindings))));
        }
        main.body.clone().substitute(&bindings)
    }

    /// Adds a function of `notation.py` with those that it needs, and gives its name.
    fn notation(&mut self, name: &str) -> Name {
        let (main, helpers): (Vec<_>, _) = NOTATION.iter().cloned().partition(|function| *function.name == *name);
        self.0.adopt(name, &Law { helpers, ..Law::new("", main[0].clone()) })
    }

    fn finish(self, returns: Type, body: Expr) -> Law {
        let mut law = self.0.finish(body);
        law.main.returns = returns;
        law
    }

    /// From whether Left, and whether Right, wins by moving first.
    pub fn outcome_from_winners(mut self, laws: &[Law]) -> Law {
        let [left, right] = [0, 1].map(|side| self.part(&laws[side]));
        let both = left.clone().binary(Binary::And, right.clone());
        let [l, r, n, p] = Outcome::ALL.map(letter);
        self.finish(Type::Char, both.choose(n, left.choose(l, right.choose(r, p))))
    }

    /// From a law for the number of the outcome in [`Outcome::ALL`].
    pub fn outcome_from_code(mut self, code: &Law) -> Law {
        if code.functions().any(|function| function.calls(LAW)) {
            let body = lettered(self.part(code));
            return self.finish(Type::Char, body);
        }
        Composer(Law { target: OUTCOME.into(), ..code.clone() }.into())
            .finish(Type::Char, lettered(code.main.body.clone()))
    }

    pub fn outcome_from_simple(mut self, [number, ups, nimber]: [Expr; 3]) -> Law {
        if ups != Expr::int(0) || nimber != Expr::int(0) {
            let winner = self.notation("winner");
            return self.finish(Type::Char, Expr::call(winner, [number, ups, nimber]));
        }
        let is = |op| number.clone().binary(op, 0);
        let [l, r, _, p] = Outcome::ALL.map(letter);
        self.finish(Type::Char, is(Binary::Gt).choose(l, is(Binary::Lt).choose(r, p)))
    }

    pub fn value_from_number(self, number: Expr) -> Law {
        self.finish(Type::Fraction, number)
    }

    /// From the number, the ups and the nimber.
    pub fn value_from_simple(mut self, parts: [Expr; 3]) -> Law {
        let game = self.notation("game");
        self.finish(Type::string(), Expr::call(game, parts))
    }

    /// From the mean, and the place among `shapes` of what is left without it.
    pub fn value_from_shape(mut self, [mean, shape]: [Expr; 2], store: &Store, shapes: &[Game]) -> Law {
        let (game, [x, k]) = (self.notation("game"), ["x", "k"].map(Expr::var));
        let leaf = |leaf: &NumberUpStar, out: &mut Text| {
            let number = x.clone() + Expr::number(&Value::from(&leaf.number)).expect("it is a number");
            out.0.push(Expr::call(game.clone(), [number, Expr::int(leaf.ups.into()), Expr::int(leaf.nimber.into())]));
            Ok(())
        };
        let mut cases = shapes.iter().enumerate().rev().map(|(place, &shape)| {
            let mut text = Text(Vec::new());
            store.write(shape, &mut text, &leaf).expect("nothing here fails");
            (place as i64, text.0.into_iter().reduce(|a, b| a.binary(Binary::Concat, b)).expect("a text is not empty"))
        });
        let last = cases.next().expect("a table has a row").1;
        let body = cases.fold(last, |rest, (place, text)| k.clone().binary(Binary::Eq, place).choose(text, rest));
        let listed: Vec<_> = shapes.iter().map(|&shape| store.text(shape)).collect();
        let shifted = Function {
            meaning: format!("the number x plus item k, counted from 0, of [{}]", listed.join(", ")),
            ..Function::new(
                "shifted",
                vec![("x".into(), Type::Fraction), ("k".into(), Type::Int)],
                Type::string(),
                body,
            )
        };
        let shifted = self.0.helper(shifted);
        self.finish(Type::string(), Expr::call(shifted, [mean, shape]))
    }
}

/// The pieces of a string, some of which are computed.
struct Text(Vec<Expr>);

impl fmt::Write for Text {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        match self.0.last_mut() {
            Some(Expr::List(letters)) => letters.extend(text.chars().map(Expr::Char)),
            _ => self.0.push(Expr::List(text.chars().map(Expr::Char).collect())),
        }
        Ok(())
    }
}

fn letter(outcome: Outcome) -> Expr {
    Expr::Char(outcome.letter().chars().next().expect("it has a letter"))
}

/// The letter for the number of an outcome. Constants become letters where they stand, so that cases stay cases.
fn lettered(code: Expr) -> Expr {
    let of = |code: &Int| Outcome::ALL.get(usize::try_from(code.to_i64()?).ok()?).copied().map(letter);
    match code {
        Expr::Int(code) if let Some(letter) = of(&code) => letter,
        Expr::If(condition, then, otherwise) => condition.choose(lettered(*then), lettered(*otherwise)),
        Expr::Except { key, entries, otherwise } if entries.iter().all(|(_, code)| of(code).is_some()) => {
            (0..Outcome::ALL.len() as i64).rev().fold(lettered(*otherwise), |rest, code| {
                let keys: Vec<_> =
                    entries.iter().filter(|entry| entry.1 == code.into()).map(|entry| entry.0.clone()).collect();
                match &keys[..] {
                    [] => rest,
                    [only] => key.clone().binary(Binary::Eq, only.clone()).choose(lettered(code.into()), rest),
                    _ => key.clone().binary(Binary::In, Expr::table(keys)).choose(lettered(code.into()), rest),
                }
            })
        }
        Expr::Binary(Binary::Index, table, index)
            if let Expr::Table(codes) = &*table
                && let Some(letters) = codes.iter().map(of).collect() =>
        {
            Expr::List(letters).binary(Binary::Index, *index)
        }
        code => Expr::List(Outcome::ALL.map(letter).into()).binary(Binary::Index, code),
    }
}
