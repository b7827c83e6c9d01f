//! What is done to a law on its way to a program: it is made quick, reduced, and kept within its domain.

use mexlab_model::law::{Binary as B, Driver, Expr, Fold, Function, LAW, Law, Loop, Source, Type, Unary as U};
use mexlab_model::{Limits, Value};
use mexlab_report::{Condition, Domain, ExportOptions, Language, Remedy, export, export_table};

use crate::laws::{self, v};
use crate::programs::{LANGUAGES, Programs, spelled};
use crate::{random, tables};

const PRIME: i64 = 998_244_353;

fn source(law: &Law, language: Language, domain: Domain) -> String {
    export(law, language, ExportOptions { main: true, domain, ..ExportOptions::default() }).unwrap()
}

/// Each function of the text whose name begins with `law_`, under that name.
fn read(text: &str) -> Vec<Law> {
    let kind = |name: &str| match name.trim_matches('"') {
        "list" => Type::integers(),
        "rows" => Type::Seq(Box::new(Type::integers())),
        "str" => Type::string(),
        "bool" => Type::Bool,
        _ => Type::Int,
    };
    let definitions = mexlab_lang::law::read_definitions("laws.py", text, &kind, &Limits::default()).unwrap();
    let (mains, helpers): (Vec<_>, Vec<_>) =
        definitions.into_iter().map(|definition| definition.function).partition(|f| f.name.starts_with("law_"));
    let law = |main: Function| {
        let (mut law, mut open) =
            (Law::new(&*main.name, Function { name: LAW.into(), ..main.clone() }), helpers.clone());
        while let Some(next) = open.iter().position(|helper| law.functions().any(|caller| caller.calls(&helper.name))) {
            law.helpers.insert(0, open.remove(next));
        }
        law
    };
    mains.into_iter().map(law).collect()
}

/// Holds each law's programs against the evaluator at those of its positions where that gives a value.
fn compare(trials: &[(Law, Vec<Vec<Value>>)]) -> [Programs; 3] {
    let cases = |(law, positions): &(Law, Vec<Vec<Value>>)| {
        let mut evaluator = law.evaluator();
        let cases =
            positions.iter().filter_map(|position| Some((spelled(position), evaluator.eval(position)?.to_string())));
        let (inputs, answers): (Vec<_>, Vec<_>) = cases.unzip();
        assert!(2 * answers.len() > positions.len(), "{} is mostly undefined", law.target);
        (inputs, answers)
    };
    let expected: Vec<_> = trials.iter().map(cases).collect();
    LANGUAGES.map(|language| {
        let sources: Vec<_> = trials.iter().map(|(law, _)| source(law, language, Domain::default())).collect();
        let programs = Programs::build(language, &sources);
        for (index, (inputs, answers)) in expected.iter().enumerate() {
            for ((input, answer), got) in inputs.iter().zip(answers).zip(programs.answers(index, inputs)) {
                assert_eq!(
                    got.as_ref(),
                    Ok(answer),
                    "{} in {language:?} at {input}:\n{}",
                    trials[index].0.target,
                    sources[index]
                );
            }
        }
        programs
    })
}

#[test]
fn quicker_forms_keep_their_values_and_reach_long_lists() {
    let mut rng = fastrand::Rng::with_seed(5);
    let mut trial = |law: Law| {
        let mut position = || law.main.parameters.iter().map(|(_, kind)| random::value(&mut rng, kind)).collect();
        let positions = (0..150).map(|_| position()).collect();
        (law, positions)
    };
    let trials: Vec<_> = read(include_str!("idioms.py")).into_iter().map(&mut trial).collect();
    let programs = compare(&trials);

    // The evaluator gives up on lists this long, so their answers come from formulas.
    const N: i128 = 20_000;
    let digest = |value: &dyn Fn(i128) -> i128| (0..N).map(|i| (value(i) % 1009 + 1) * (i + 1)).sum::<i128>();
    let list =
        |item: &dyn Fn(i128) -> i128| format!("{N} {}", (0..N).map(|i| format!("{} ", item(i))).collect::<String>());
    let long = [
        ("law_mex", list(&|i| i), N),
        ("law_longest_rise", list(&|i| i), N),
        ("law_xors_over_pairs", list(&|_| 5), 0),
        ("law_first_moves", list(&|_| 1), digest(&|i| N + if i % 2 == 0 { 25 } else { 4 + 5 + 50 })),
        ("law_depths", list(&|_| 0), digest(&|i| i)),
        ("law_subtrees", list(&|_| 0), digest(&|i| N - i + (N - 1 - i) % 2)),
        ("law_distances", list(&|_| 0), digest(&|i| i)),
        ("law_cancelling", "01".repeat(N as usize), 7 * N),
    ];
    for (name, input, answer) in long {
        let index = trials.iter().position(|(law, _)| law.target == name).unwrap();
        for programs in &programs {
            assert_eq!(programs.answers(index, std::slice::from_ref(&input)), [Ok(answer.to_string())], "{name}");
        }
    }
}

#[test]
fn residues_and_fractions_agree_with_the_evaluator() {
    let (n, k) = (|| v("n"), || v("k"));
    let of = |returns: Type, modulus: Option<i64>, body: Expr| Law {
        modulus: modulus.map(Into::into),
        ..Law::new(body.to_string(), laws::function(LAW, &[("n", Type::Int), ("k", Type::Int)], returns, body))
    };
    let over = |item: Expr, fold| {
        item.each(Source::Items("i".into(), Expr::int(1).binary(B::Range, n() + 1)), None).fold(fold)
    };
    let fibonacci = || Expr::recurrence(Expr::table([1_i64, 1]), Expr::table([0_i64, 1]), n());
    let half = || Expr::int(1).binary(B::Div, 2);
    let averages = || Expr::recurrence(Expr::List(vec![half(), half()]), Expr::table([0_i64, 1]), n());
    let mut derangements = of(Type::Int, Some(PRIME), v("b"));
    derangements.main.repeat = Some(Loop {
        state: vec![("a".into(), 1.into()), ("b".into(), 0.into()), ("i".into(), 1.into())],
        driver: Driver::While(v("i").binary(B::Lt, n())),
        step: vec![v("b"), v("i") * (v("a") + v("b")), v("i") + 1],
    });
    let pairs =
        |ns: &[i64]| ns.iter().flat_map(|&n| [0, 3, n / 2].map(|k| vec![n.into(), k.into()])).collect::<Vec<_>>();
    let (small, large) = (pairs(&[9, 0, 1, 2, 20, 7]), pairs(&[300, 0, 1, 17, 16, 5000, 33]));
    let huge = [large.clone(), pairs(&[random::LARGEST, (1 << 20) - 1 + (1 << 21)])].concat();
    let catalan = (n() * 2).binary(B::Binomial, n()).binary(B::ExactDiv, n() + 1);
    compare(&[
        (of(Type::Int, Some(PRIME), fibonacci()), huge.clone()),
        (of(Type::Int, Some(1_000_000_000), fibonacci() + Expr::int(3).binary(B::Pow, n()) / 2), huge.clone()),
        (of(Type::Int, Some((1 << 61) - 1), fibonacci() * fibonacci()), huge.clone()),
        (of(Type::Fraction, Some(PRIME), averages()), huge.clone()),
        (of(Type::Int, Some(13), n().binary(B::Binomial, k())), huge),
        (of(Type::Int, Some(PRIME), catalan.clone() * n().unary(U::Factorial)), large.clone()),
        (of(Type::Fraction, Some(PRIME), over(n().binary(B::Div, v("i")), Fold::Sum)), large.clone()),
        (of(Type::Int, Some(PRIME), over(v("i") * 2 - 1, Fold::Product)), large.clone()),
        (derangements, large),
        (of(Type::Int, None, catalan + fibonacci() + n().unary(U::Factorial)), small.clone()),
        (of(Type::Fraction, None, over(n().binary(B::Div, v("i")), Fold::Sum) - averages()), small.clone()),
        (of(Type::Fraction, None, over((v("i") - k()).binary(B::Div, v("i") + 1).unary(U::Abs), Fold::Max)), small),
    ]);
}

#[test]
fn code_sorts_or_stops_outside_its_domain_and_tables_stop_outside_their_rows() {
    let of = |returns, body| {
        Law::new("first", laws::function(LAW, &[("t", Type::integers()), ("n", Type::Int)], returns, body))
    };
    let sorted = || v("t").unary(U::Sorted);
    let order = |is_ignored| {
        let test = of(Type::Bool, v("t").binary(B::Eq, sorted()));
        Condition {
            text: "t is sorted".into(),
            remedy: Remedy::Order { parameter: 0, arranged: sorted(), test, is_ignored },
        }
    };
    let even = Condition { text: "n is \"even\"??/".into(), remedy: Remedy::Stop(of(Type::Bool, !(v("n") % 2))) };
    let law = of(Type::Int, v("t").binary(B::Index, 0) + v("n"));
    let down = v("n").binary(B::Eq, 0).choose(0, Expr::call(LAW, [v("n") - 1]) + 2);
    let strings = tables::palindromes(&laws::palindrome());
    let factorial = |n: i64| laws::of_n(v("n").unary(U::Factorial)).evaluator().eval(&[n.into()]).unwrap();
    let factorials = tables::table(&["n"], &["a"], (3..50).map(|n: i64| vec![n.into(), factorial(n)]));
    let packed = [(&tables::two_piles(40), "sg"), (&strings, "score"), (&factorials, "a")];
    for language in LANGUAGES {
        let mut sources = Vec::from(
            [true, false].map(|sorts| source(&law, language, Domain { conditions: vec![order(sorts), even.clone()] })),
        );
        sources.push(source(&laws::of_n(down.clone()), language, Domain::default()));
        let options = ExportOptions { main: true, ..ExportOptions::default() };
        sources.extend(packed.map(|(table, target)| export_table(table, target, language, options.clone()).unwrap()));
        let programs = Programs::build(language, &sources);
        let answer = |index, input: &str| programs.answers(index, &[input.to_owned()]).remove(0);
        assert_eq!([answer(0, "2 5 3 10"), answer(1, "2 3 5 10")], [Ok("13".into()), Ok("13".into())]);
        assert!(answer(0, "1 5 3").unwrap_err().contains("which needs: n is \"even\""), "{language:?}");
        assert!(answer(1, "2 5 3 10").unwrap_err().contains("t is sorted"), "{language:?}");
        assert_eq!(answer(2, "30000"), Ok("60000".into()), "{language:?}");
        for ((table, target), (index, outside)) in packed.iter().zip([(3, "40 1"), (4, "0120 0"), (5, "2")]) {
            let inputs: Vec<String> = (0..table.len()).map(|row| spelled(&table.position(row))).collect();
            let results = (0..table.len()).map(|row| Ok(table.column(target).unwrap().data.get(row).to_string()));
            assert!(programs.answers(index, &inputs).into_iter().eq(results), "{target} in {language:?}");
            assert!(answer(index, outside).unwrap_err().contains("not in the table"), "{target} in {language:?}");
        }
    }
}
