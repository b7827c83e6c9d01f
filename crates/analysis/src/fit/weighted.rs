//! Weighted automata: a walk along a word that keeps a few numbers, which each letter changes linearly.
//!
//! The numbers that are needed are the values of the word so far with some endings added. So their count is the rank
//! of the Hankel matrix, which has a row for each beginning and a column for each ending (Fliess's theorem).

use std::collections::BTreeSet;

use mexlab_model::law::{Binary, Driver, Expr, Law, Loop, Name, Source, Type};
use mexlab_model::{Int, Value, Work};
use rustc_hash::FxHashMap;

use super::field::Field;
use super::linear::Span;
use super::phrase::{fraction, product, sum};
use crate::draft::Draft;
use crate::problem::Problem;

const FIELD: Field = Field::RATIONALS;
/// A weight counts as a small fraction if it is so many bits shorter than a residue.
const MARGIN: u32 = 16;
/// With more letters, a table holds too few lengths; with more numbers, nobody could read the law.
const MOST_LETTERS: usize = 4;
const MOST_NUMBERS: usize = 6;
/// The rows of the Hankel matrix: at most so many, and at least so many for each column that they confirm.
const MOST_BEGINNINGS: usize = 256;
const BEGINNINGS_PER_NUMBER: usize = 3;
/// The work for each row that is read, and for each weight of an automaton that is priced.
const WORK_PER_ROW: usize = 400;
const WORK_PER_WEIGHT: usize = 25;
/// The price of a term, beside the bits of its weight; and of a weight that is no small fraction.
const TERM_BITS: f64 = 4.0;
const UNREADABLE_BITS: f64 = 100.0;

pub fn applies(problem: &Problem) -> bool {
    let is_word = |kind: &Type| matches!(kind, Type::Seq(item) if matches!(**item, Type::Char | Type::Int));
    matches!(&problem.inputs[..], [only] if is_word(&only.kind))
        && matches!(problem.target.kind, Type::Int | Type::Fraction)
        && problem.modulus.is_none()
}

/// The walk from each end.
pub fn search(problem: &Problem, work: &mut Work) -> Vec<Law> {
    let Some(mut words) = Words::of(problem, work) else { return Vec::new() };
    let mut laws = Vec::new();
    for (backwards, share) in [(false, 0.5), (true, 1.0)] {
        let automaton = words.automaton().filter(|automaton| {
            work.spend(problem.rows() * WORK_PER_ROW);
            words.values.iter().all(|(word, &value)| automaton.value(word) == value)
        });
        let plainest = automaton.map(|automaton| work.share(share, |work| automaton.plainest(work)));
        laws.extend(plainest.and_then(|automaton| automaton.law(problem, &words.letters, backwards)));
        words.values =
            words.values.into_iter().map(|(word, value)| (word.into_iter().rev().collect(), value)).collect();
    }
    laws
}

/// The places of a word's letters in the alphabet.
type Word = Vec<u8>;

struct Words {
    letters: Vec<Expr>,
    /// Residues, as all numbers here are.
    values: FxHashMap<Word, u64>,
    /// Every word that is not empty has a value, up to this length.
    complete: usize,
}

impl Words {
    fn of(problem: &Problem, work: &mut Work) -> Option<Words> {
        let items = |row: usize| match problem.inputs[0].get(row) {
            Value::Str(text) => Some(text.chars().map(|letter| i64::from(u32::from(letter))).collect::<Vec<_>>()),
            tuple => tuple.as_tuple()?.iter().map(Value::to_i64).collect(),
        };
        let mut alphabet = BTreeSet::new();
        for row in 0..problem.rows() {
            alphabet.extend(items(row)?);
            (alphabet.len() <= MOST_LETTERS && work.spend(WORK_PER_ROW)).then_some(())?;
        }
        let entry = |row: usize| {
            let value = FIELD.of_value(&problem.target.get(row))?;
            Some((items(row)?.iter().map(|item| alphabet.range(..item).count() as u8).collect(), value))
        };
        let values: FxHashMap<Word, u64> = (0..problem.rows()).map(entry).collect::<Option<_>>()?;
        let mut counts = FxHashMap::<usize, usize>::default();
        values.keys().for_each(|word| *counts.entry(word.len()).or_default() += 1);
        let has_all = |&length: &usize| {
            counts.get(&length).is_some_and(|&count| Some(count) == alphabet.len().checked_pow(length as u32))
        };
        let letter = |&item: &i64| match problem.inputs[0].kind.item() {
            Type::Char => char::from_u32(item as u32).map(Expr::Char),
            _ => Some(Expr::int(item)),
        };
        let letters: Vec<Expr> = alphabet.iter().map(letter).collect::<Option<_>>()?;
        (letters.len() > 1).then(|| Words { letters, complete: (1..).take_while(has_all).count(), values })
    }

    /// Tries longer endings, and so fewer beginnings, until the columns close.
    fn automaton(&self) -> Option<Automaton> {
        let letters = 0..self.letters.len() as u8;
        let mut beginnings: Vec<Word> = letters.clone().map(|letter| vec![letter]).collect();
        for next in 0..MOST_BEGINNINGS / self.letters.len() {
            beginnings
                .extend(Vec::from_iter(letters.clone().map(|letter| [&beginnings[next][..], &[letter]].concat())));
        }
        (1..self.complete).rev().find_map(|longest| {
            self.with_beginnings(&beginnings[..beginnings.partition_point(|word| word.len() <= longest)])
        })
    }

    /// The beginnings start with the single letters.
    fn with_beginnings(&self, beginnings: &[Word]) -> Option<Automaton> {
        let column = |ending: &[u8]| -> Option<Vec<u64>> {
            beginnings.iter().map(|beginning| self.values.get(&[beginning, ending].concat()).copied()).collect()
        };
        let (letters, most) = (self.letters.len(), (beginnings.len() / BEGINNINGS_PER_NUMBER).min(MOST_NUMBERS + 1));
        let mut span = Span::of(FIELD, beginnings.len(), &[vec![1; beginnings.len()]]);
        let (mut endings, mut after_one_letter) = (Vec::<Word>::new(), vec![vec![1; letters]]);
        let mut weights_of = |ending: Word, endings: &mut Vec<Word>| {
            let column = column(&ending)?;
            if span.insert(endings.len() + 1, &column) {
                endings.push(ending);
                after_one_letter.push(column[..letters].to_vec());
            }
            (span.rank() <= most).then(|| span.solve(&column))?
        };
        let result = weights_of(Word::new(), &mut endings)?;
        endings.first()?;
        let mut steps = vec![vec![vec![(0, 1)]]; letters];
        while let Some(ending) = endings.get(steps[0].len() - 1).cloned() {
            for (letter, step) in (0..).zip(&mut steps) {
                step.push(weights_of([&[letter], &ending[..]].concat(), &mut endings)?);
            }
        }
        let dense = |weights: &Vec<(usize, u64)>| dense(weights, endings.len() + 1);
        let steps = steps.iter().map(|step| step.iter().map(dense).collect()).collect();
        let automaton = Automaton { start: Vec::new(), steps, result: dense(&result) };
        Some(automaton.started(&after_one_letter, self.values.get(&Word::new()).copied()))
    }
}

fn dense(weights: &[(usize, u64)], length: usize) -> Vec<u64> {
    let mut row = vec![0; length];
    weights.iter().for_each(|&(place, weight)| row[place] = weight);
    row
}

/// Number 0 of the state is always 1.
#[derive(Clone)]
struct Automaton {
    start: Vec<u64>,
    /// For each letter and each number, the weights of the numbers before.
    steps: Vec<Vec<Vec<u64>>>,
    result: Vec<u64>,
}

impl Automaton {
    fn value(&self, word: &[u8]) -> u64 {
        let step = |state: Vec<u64>, &letter: &u8| {
            self.steps[usize::from(letter)].iter().map(|row| FIELD.dot(row, &state)).collect()
        };
        FIELD.dot(&self.result, &word.iter().fold(self.start.clone(), step))
    }

    /// Finds a start from which each letter leads to the state that is given, by number and letter. If there is none,
    /// a further number says whether the walk has only just begun.
    fn started(mut self, after_one_letter: &[Vec<u64>], of_empty: Option<u64>) -> Automaton {
        let count = self.result.len();
        let rows = || self.steps.iter().flatten().chain(of_empty.map(|_| &self.result));
        let columns: Vec<Vec<u64>> = (0..count).map(|number| rows().map(|row| row[number]).collect()).collect();
        let states = (0..self.steps.len()).flat_map(|letter| after_one_letter.iter().map(move |number| number[letter]));
        let wanted: Vec<u64> = states.chain(of_empty).collect();
        if let Some(start) = Span::of(FIELD, wanted.len(), &columns).solve(&wanted) {
            return Automaton { start: dense(&start, count), ..self };
        }
        for (row, &wanted) in self.steps.iter_mut().flatten().chain([&mut self.result]).zip(wanted.iter().chain([&0])) {
            row.push(FIELD.sub(wanted, row[0]));
        }
        self.steps.iter_mut().for_each(|step| step.push(vec![0; count + 1]));
        Automaton { start: dense(&[(0, 1), (count, 1)], count + 1), ..self }
    }

    /// The same function, with `scale * number + shift * other` kept in place of `number`.
    fn rebased(&self, number: usize, scale: u64, other: usize, shift: u64) -> Automaton {
        let (mut new, back) = (self.clone(), FIELD.inverse(scale));
        let combine = |own: u64, others: u64| FIELD.add(FIELD.mul(scale, own), FIELD.mul(shift, others));
        new.start[number] = combine(self.start[number], self.start[other]);
        for step in &mut new.steps {
            step[number] = step[number].iter().zip(&step[other]).map(|(&own, &others)| combine(own, others)).collect();
        }
        for row in new.steps.iter_mut().flatten().chain([&mut new.result]) {
            row[number] = FIELD.mul(row[number], back);
            row[other] = FIELD.sub(row[other], FIELD.mul(shift, row[number]));
        }
        new
    }

    /// The changes of one number that make some weight 0 or 1.
    fn neighbours(&self) -> Vec<Automaton> {
        let (count, mut neighbours) = (self.result.len(), Vec::new());
        let ratios = |pairs: Vec<(u64, u64)>| -> BTreeSet<u64> {
            let ratios =
                pairs.into_iter().filter(|&(a, b)| a != 0 && b != 0).map(|(a, b)| FIELD.mul(a, FIELD.inverse(b)));
            ratios.flat_map(|ratio| [ratio, FIELD.sub(0, ratio)]).collect()
        };
        for (number, other) in (1..count).flat_map(|number| (0..count).map(move |other| (number, other))) {
            let partner = |row: &[u64]| if number == other { 1 } else { row[other] };
            let mut pairs = vec![(1, 1), (1, 2), (2, 1)];
            pairs.extend(
                self.steps
                    .iter()
                    .flatten()
                    .chain([&self.result])
                    .map(|row| (row[number], partner(row)))
                    .map(|(own, others)| if number == other { (own, others) } else { (others, own) }),
            );
            if number == other {
                neighbours.extend(ratios(pairs).into_iter().map(|scale| self.rebased(number, scale, 0, 0)));
            } else {
                pairs.extend(self.steps.iter().flat_map(|step| step[number].iter().copied().zip(step[other].clone())));
                pairs.push((self.start[number], self.start[other]));
                neighbours.extend(ratios(pairs).into_iter().map(|shift| self.rebased(number, 1, other, shift)));
            }
        }
        neighbours
    }

    /// About the length of its text. A number that all letters change alike is written once.
    fn bits(&self) -> f64 {
        let weight = |&weight: &u64| match FIELD.fraction(weight, MARGIN) {
            Some((0, _)) => 0.0,
            Some((above, below)) => TERM_BITS + ((above.abs() * below) as f64).log2() + f64::from(above < 0) / 2.0,
            None => UNREADABLE_BITS,
        };
        let row = |row: &Vec<u64>| row.iter().map(weight).sum::<f64>();
        let number = |number: usize| {
            let rows: BTreeSet<_> = self.steps.iter().map(|step| &step[number]).collect();
            rows.into_iter().map(|own| TERM_BITS + row(own)).sum::<f64>()
        };
        row(&self.start) / 2.0 + row(&self.result) + (1..self.result.len()).map(number).sum::<f64>()
    }

    /// A tabu search among equal automata: it steps to the shortest neighbour that it has not stood on.
    fn plainest(self, work: &mut Work) -> Automaton {
        /// It ends after so many steps without a gain.
        const PATIENCE: usize = 24;
        let weights = self.steps.len() * self.result.len().pow(2);
        let (mut best, mut here, mut met) = ((self.bits(), self.clone()), self, BTreeSet::new());
        let mut patience = PATIENCE;
        while patience > 0 && !work.is_out() {
            let neighbours = here.neighbours();
            work.spend(neighbours.len() * weights * WORK_PER_WEIGHT);
            // Automata of one length mostly differ in signs alone, so they count as one.
            let priced = neighbours.into_iter().map(|neighbour| (neighbour.bits(), neighbour));
            let fresh = priced.filter(|(bits, _)| !met.contains(&(bits.round() as u64)));
            let Some((bits, next)) = fresh.min_by(|a, b| a.0.total_cmp(&b.0)) else { break };
            met.insert(bits.round() as u64);
            patience -= 1;
            if bits < best.0 {
                (best, patience) = ((bits, next.clone()), PATIENCE);
            }
            here = next;
        }
        best.1
    }

    /// Where the letters are three or more integers, and a number's weights are linear in them: those at 0, and their slopes.
    fn line(&self, number: usize, letters: &[Expr]) -> Option<[Vec<u64>; 2]> {
        let items: Vec<u64> = letters.iter().map(|letter| Some(FIELD.of(letter.as_i64()?))).collect::<Option<_>>()?;
        let [first, second, _, ..] = items[..] else { return None };
        let (weights, scale) = (|letter: usize| &self.steps[letter][number], FIELD.inverse(FIELD.sub(second, first)));
        let slope = Vec::from_iter(weights(1).iter().zip(weights(0)).map(|(&b, &a)| FIELD.mul(FIELD.sub(b, a), scale)));
        let base = |letter: usize| {
            let at_zero = |(&weight, &slope)| FIELD.sub(weight, FIELD.mul(slope, items[letter]));
            Vec::from_iter(weights(letter).iter().zip(&slope).map(at_zero))
        };
        (2..items.len()).all(|letter| base(letter) == base(0)).then(|| [base(0), slope.clone()])
    }

    /// `None` if a weight is no small fraction.
    fn law(&self, problem: &Problem, letters: &[Expr], backwards: bool) -> Option<Law> {
        let draft = Draft::new(problem);
        let (item, names) = (
            draft.fresh("x"),
            Vec::from_iter(('a'..).take(self.result.len() - 1).map(|name| draft.fresh(&name.to_string()))),
        );
        let linear = |row: &[u64]| weighted_sum(row, &names);
        let step = |number: usize| {
            if let Some([base, slope]) = self.line(number, letters) {
                let scaled = product(Expr::Var(item.clone()), linear(&slope)?);
                return Some(sum([(Int::ONE, linear(&base)?), (Int::ONE, scaled)]));
            }
            let (last, earlier) = self.steps.split_last()?;
            let mut cases = earlier.iter().zip(letters).rev().filter(|(step, _)| step[number] != last[number]);
            cases.try_fold(linear(&last[number])?, |rest, (step, letter)| {
                Some(Expr::Var(item.clone()).binary(Binary::Eq, letter.clone()).choose(linear(&step[number])?, rest))
            })
        };
        let first = |(name, &first): (&Name, &u64)| Some((name.clone(), linear(&[first])?));
        let word = problem.inputs[0].expr();
        let repeat = Loop {
            state: names.iter().zip(&self.start[1..]).map(first).collect::<Option<_>>()?,
            driver: Driver::For(Source::Items(item.clone(), if backwards { word.slice(None, None, -1) } else { word })),
            step: (1..=names.len()).map(step).collect::<Option<_>>()?,
        };
        let mut law = draft.finish(linear(&self.result)?);
        law.main.repeat = Some(repeat);
        let divides = |e: &Expr| e.any(&mut |e| matches!(e, Expr::Binary(Binary::Div, ..)));
        if law.main.returns == Type::Int && law.main.expressions().into_iter().any(divides) {
            law.main.body = law.main.body / 1;
        }
        Some(law)
    }
}

/// The first weight is a constant, and the others are those of the names.
fn weighted_sum(weights: &[u64], names: &[Name]) -> Option<Expr> {
    let (weights, divisor) = FIELD.lift(weights)?;
    let parts = [Expr::int(1)].into_iter().chain(names.iter().cloned().map(Expr::Var));
    Some(fraction(sum(weights.into_iter().map(Into::into).zip(parts)), divisor.into()))
}
