use std::sync::Arc;

use mexlab_form::Form;
use mexlab_model::{Budget, Evidence, Result, Table, Value};
use mexlab_prove::{Period, find_period};

use crate::{BUDGET, Subject};

fn period(subject: &Subject, target: &str) -> Option<Period> {
    find_period(&Form::of(subject.game.program()).unwrap(), &subject.solver, target, BUDGET)
}

fn octal(code: &str) -> Subject {
    Subject::new(&format!(
        "def moves(n):\n for t, d in enumerate('{code}'.replace('.', '')):\n  d, r = int(d), n - t\n  if d & 1 and r == 0: yield []\n  \
         if d & 2 and r > 0: yield r\n  if d & 4:\n   for p in range(1, r // 2 + 1): yield [p, r - p]"
    ))
}

#[test]
fn octal_periods_are_the_published_ones() {
    for (code, expected) in [
        ("0.77", Some((71, 12))),
        ("0.4", Some((54, 34))),
        ("0.07", Some((53, 34))),
        ("0.156", Some((3479, 349))),
        ("0.6", None),
    ] {
        assert_eq!(period(&octal(code), "sg").map(|found| (found.preperiod, found.period)), expected, "{code}");
    }
    let wins = period(&octal("0.77"), "win").unwrap();
    assert_eq!((wins.preperiod, wins.period, wins.values), (1, 1, vec![0, 1]));
}

/// Says that the solver began to copy at this heap.
struct Copying<'a>(&'a Subject, usize);

impl Evidence for Copying<'_> {
    fn table(&self, budget: Budget) -> Result<Arc<Table>> {
        self.0.solver.table(budget)
    }

    fn first_copied(&self) -> Option<usize> {
        Some(self.1)
    }
}

#[test]
fn copied_values_confirm_no_period() {
    let subject = octal("0.156");
    let form = Form::of(subject.game.program()).unwrap();
    let period = |copied| find_period(&form, &Copying(&subject, copied), "sg", BUDGET).map(|found| found.period);
    assert_eq!((period(7_000), period(8_000)), (None, Some(349)));
    assert!(subject.solver.first_copied().is_none_or(|heap| heap > 2 * (3479 + 349)));
}

#[test]
fn periods_are_true_and_least_on_random_games() {
    let mut rng = fastrand::Rng::with_seed(4);
    for round in 0..60 {
        let takes: Vec<(i64, i64)> = (0..rng.usize(1..4)).map(|_| (rng.i64(1..10), rng.i64(-3..6))).collect();
        let moves = |result: &str| format!("def moves(n):\n return [{result} for k, gain in {takes:?} if k <= n]");
        let subject = match round % 5 {
            0 => Subject::new(&moves("n - k")),
            1 => Subject::new(&format!("PLAY = 'misere'\n{}", moves("n - k"))),
            2 => Subject::new(&format!("PLAY = 'scoring'\n{}\ndef ending(n): return -n", moves("(gain, n - k)"))),
            3 => Subject::new(&format!("{}\ndef ending(n): return n % 3 - 1", moves("n - k"))),
            _ => octal(&format!("{}.{}{}", [0, 4][rng.usize(..2)], rng.choice([1, 2, 3, 5]).unwrap(), rng.u8(..4))),
        };
        let table = subject.solver.solve(700).unwrap().table(0..701);
        for column in table.results() {
            let Some(Period { preperiod, period, values, .. }) = period(&subject, &column.name) else {
                assert_eq!(round % 5, 4, "{takes:?} has no period");
                continue;
            };
            let at =
                |n: usize| Value::from(values[if n < preperiod { n } else { preperiod + (n - preperiod) % period }]);
            assert!((0..=700).all(|n| at(n) == column.data.get(n)), "round {round}");
            assert!(preperiod == 0 || at(preperiod - 1) != at(preperiod - 1 + period), "round {round}");
            assert!(
                (1..period).all(|shorter| (preperiod..preperiod + period).any(|n| at(n) != at(n + shorter))),
                "round {round}"
            );
        }
    }
}

#[test]
fn a_long_period_is_found_on_the_solver_s_table() {
    let (subject, budget) = (octal("0.16"), Budget { rows: 6_000_000, work: 4_000_000_000, deadline: None });
    let found = find_period(&Form::of(subject.game.program()).unwrap(), &subject.solver, "sg", budget);
    assert_eq!(found.map(|found| (found.preperiod, found.period)), Some((105_351, 149_459)));
}
