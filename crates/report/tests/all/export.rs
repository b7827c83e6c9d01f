//! Every back end against the evaluator. Needs g++, rustc, python3 and pdflatex.

use fastrand::Rng;
use mexlab_model::law::{Binary, Expr, LAW, Law, Type};
use mexlab_model::{Int, Value};
use mexlab_report::{ExportOptions, Language, export};

use crate::programs::{LANGUAGES, Programs, spelled, typeset};
use crate::{laws, random};

/// A title that would break out of a careless comment in each language.
const TITLE: &str = "coding: 石子 \\\nint x = ;\r\u{202e}*/ ??/";

/// When a program may stop at a position instead of answering.
#[derive(Clone, Copy, PartialEq)]
enum Stops {
    Never,
    IfTheAnswerIsHuge,
    IfItMust,
}

struct Trial {
    law: Law,
    cases: Vec<Expr>,
    stops: Stops,
    positions: Vec<Vec<Value>>,
    expected: Vec<Int>,
}

impl Trial {
    fn new(law: Law, cases: Vec<Expr>, count: usize, stops: Stops) -> Trial {
        let (mut rng, mut evaluator) = (Rng::with_seed(7), law.evaluator());
        let (mut positions, mut expected) = (Vec::new(), Vec::new());
        for turn in 0..count * cases.len().max(1) {
            let mut position: Vec<_> =
                law.main.parameters.iter().map(|(_, kind)| random::value(&mut rng, kind)).collect();
            if !cases.is_empty() {
                position[0] = ((turn / count) as i64).into();
            }
            // Powers and shifts by a huge count are the evaluator's to refuse, slowly.
            let is_power =
                |e: &Expr| matches!(e, Expr::Binary(Binary::Pow | Binary::Shl, _, by) if **by == laws::v("b"));
            if cases.get(turn / count).is_some_and(is_power) && position[2] > 130.into() {
                continue;
            }
            if let Some(answer) = evaluator.eval(&position) {
                positions.push(position);
                expected.push(answer.to_int().unwrap());
            }
        }
        assert!(positions.len() > count / 2, "{} is mostly undefined", law.text());
        Trial { law, cases, stops, positions, expected }
    }

    fn check(&self, language: Language, answers: &[Option<String>]) {
        for ((position, expected), answer) in self.positions.iter().zip(&self.expected).zip(answers) {
            let may_stop = self.stops == Stops::IfItMust
                || (self.stops == Stops::IfTheAnswerIsHuge && expected.bit_length() > 126);
            if *answer != Some(expected.to_string()) && !(answer.is_none() && may_stop) {
                let case = position[0].to_i64().and_then(|which| self.cases.get(which as usize));
                let what = case.map_or_else(|| self.law.text(), Expr::to_string);
                panic!("{language:?} gives {answer:?} for {expected} at {position:?} in {what}");
            }
        }
        let stopped = answers.iter().filter(|answer| answer.is_none()).count();
        assert!(self.stops != Stops::IfItMust || stopped * 20 < answers.len(), "{language:?} stops too often");
    }
}

/// The answer at each position, or `None` where the program stopped because a value outgrew 128 bits.
fn answers(programs: &Programs, index: usize, positions: &[Vec<Value>]) -> Vec<Option<String>> {
    let inputs: Vec<String> = positions.iter().map(|position| spelled(position)).collect();
    let stopped = |complaint: String| assert!(complaint.contains("outgrows 128 bits"), "law {index}: {complaint}");
    programs.answers(index, &inputs).into_iter().map(|answer| answer.map_err(stopped).ok()).collect()
}

fn source(law: &Law, language: Language, comment: &str, main: bool) -> String {
    export(law, language, ExportOptions { comment: vec![comment.into()], main, ..ExportOptions::default() }).unwrap()
}

#[test]
fn every_back_end_agrees_with_the_evaluator() {
    let chosen = |cases: Vec<Expr>, count, stops| Trial::new(laws::chosen(&cases), cases, count, stops);
    let mut trials = vec![Trial::new(laws::fibonacci(), Vec::new(), 100, Stops::IfTheAnswerIsHuge)];
    trials.extend(laws::whole().into_iter().map(|law| Trial::new(law, Vec::new(), 200, Stops::Never)));
    trials.push(chosen(laws::operators(), 60, Stops::IfTheAnswerIsHuge));
    let mut generator = random::Generator::new(std::env::var("SEED").map_or(0, |seed| seed.parse().unwrap()));
    for _ in 0..2 {
        trials.push(chosen((0..150).map(|i| generator.number(2 + i % 3)).collect(), 12, Stops::IfItMust));
    }
    for language in LANGUAGES {
        let sources: Vec<_> = trials.iter().map(|trial| source(&trial.law, language, TITLE, true)).collect();
        let programs = Programs::build(language, &sources);
        for (index, trial) in trials.iter().enumerate() {
            trial.check(language, &answers(&programs, index, &trial.positions));
        }
        let printed = |index, input| String::from_utf8(programs.run(index, input).stdout).unwrap();
        assert_eq!(printed(trials.len() - 4, "2 ●○● \"\"\r\n"), "5\n", "{language:?}");
        assert_eq!(printed(0, ""), "");
        let outgrown = answers(&programs, 0, &[vec![199.into()]]).remove(0);
        assert_eq!(
            outgrown.as_deref(),
            (language == Language::Python).then_some("173402521172797813159685037284371942044301")
        );
        for bad in ["1 x", "1"] {
            let output = programs.run(3, bad);
            assert!(!output.status.success() && output.stdout.is_empty() && !output.stderr.is_empty(), "{language:?}");
        }
    }
}

#[test]
fn well_known_laws_read_as_a_person_would_write_them() {
    let laws = [laws::boxes(), laws::kayles(), laws::wythoff(), laws::palindrome(), laws::fibonacci()];
    for (name, language) in [("cpp", Language::Cpp), ("rust", Language::Rust), ("latex", Language::Latex)] {
        insta::assert_snapshot!(name, laws.each_ref().map(|law| source(law, language, "A title", false)).join("\n\n"));
    }
}

#[test]
fn formulas_compile_whatever_the_names() {
    let names = ["α", "x_1", "石子", "a b", "%#$&{}~^\\", "x2", "é", "[1]", "≤"];
    let named = names.map(|name| {
        let main =
            laws::function(LAW, &[(name, Type::Int)], Type::Int, laws::v(name).binary(Binary::Pow, laws::v(name)));
        Law::new(name, main)
    });
    let mut generator = random::Generator::new(1);
    let cases = laws::operators().into_iter().chain((0..200).map(|i| generator.number(2 + i % 3)));
    let mut laws: Vec<Law> = cases.map(|case| laws::chosen(&[case])).chain(named).collect();
    laws.extend(laws::whole());
    let formulas: Vec<String> = laws.iter().map(|law| source(law, Language::Latex, TITLE, false)).collect();
    typeset(&formulas).unwrap_or_else(|log| panic!("{log}"));
}

#[test]
fn what_cannot_be_written_is_refused() {
    let huge = laws::of_n(laws::v("n") + Int::Small(10).pow(&Int::Small(40)).unwrap());
    let error = export(&huge, Language::Cpp, ExportOptions::default()).unwrap_err();
    assert_eq!(
        error.message(),
        "cannot write the law for sg in C++: it holds a number of more than 127 bits; export it as Python"
    );
    assert!(export(&huge, Language::Latex, ExportOptions { main: true, ..ExportOptions::default() }).is_err());
}
