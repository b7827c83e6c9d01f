//! Rising sequences that list the numbers with some property, such as the primes that are 2 below another.
//!
//! The questions to which every term says yes are few. A handful of those must turn away every number in between.

use mexlab_model::law::{Binary, Driver, Expr, Function, Loop, Type, Unary};
use rustc_hash::FxHashMap;

use super::evidence::number_bits;
use super::measure::{Measure, Range};
use super::phrase::{N, function, n};
use super::question::{Quantity, Question, Test};
use super::search::Search;
use super::stepper::Stepper;
use super::terms::spread;
use crate::draft::Draft;

/// The choice of this fitter.
const BITS: f64 = 5.0;
const FEWEST_TERMS: usize = 14;
/// Every number up to the last term is asked, and the fourth power of one twice as large must fit 64 bits.
const LARGEST_TERM: i64 = 27_000;
const MOST_QUESTIONS: usize = 4;
/// More questions about digits or factors than this can mimic another property on numbers of few digits.
const MOST_MEASURED: usize = 2;
/// A question that turns away fewer numbers than this only patches the others up.
const FEWEST_TURNED_AWAY: usize = 5;
/// A question that could stand in for a chosen one, and is no dearer than this, leaves the choice open.
const RIVAL_BITS: f64 = 3.0;
/// Questions are compared on so many of the numbers that are left.
const SAMPLE: usize = 48;
const LARGEST_CONSTANT: i64 = 40;
/// With fewer terms for each remainder that they leave, another remainder may be missing by chance.
const TERMS_PER_CLASS: usize = 6;
/// Counts of at most so many bits are compared with each other.
const COMPARED_BITS: f64 = 8.0;
const WORK_PER_ANSWER: usize = 60;

pub fn fit(search: &mut Search) {
    let terms = search.terms;
    let Some(values) = terms.small().filter(|_| terms.is_dense() && terms.len() >= FEWEST_TERMS) else { return };
    let (first, last) = (values[0], values[terms.len() - 1]);
    if first < 0 || last > LARGEST_TERM || !values.is_sorted_by(|a, b| a < b) {
        return;
    }
    // A list often starts with a 0 or a 1 that belongs to it only by convention.
    let members = &values[1..];
    let others = Vec::from_iter((first + 1..last).filter(|x| members.binary_search(x).is_err()));
    let passed = passed_by_all(search, members);
    // A remainder can turn away by chance what one question more would for a reason.
    let reasons = Vec::from_iter(passed.iter().copied().filter(|question| !is_remainder(question)));
    let Some(chosen) = turning_away(search, &passed, &others).or_else(|| turning_away(search, &reasons, &others))
    else {
        return;
    };
    // Remainders alone make a period. Any list that lacks only some rare primes starts as all of them do.
    let is_bare = matches!(chosen[..], [Question { quantity: Quantity::Itself, .. }]);
    if !is_bare && !chosen.iter().all(is_remainder) && !has_rival(search, &chosen, &passed, first, last) {
        let bits = BITS + number_bits(first) + chosen.iter().map(|question| question.bits).sum::<f64>();
        search.offer(bits, &[], || Stepper::iterating(terms, |draft, before| next_member(draft, &chosen, before)));
    }
}

fn is_remainder(question: &Question) -> bool {
    matches!(question.quantity, Quantity::Remainder(_))
}

fn passed_by_all(search: &mut Search, members: &[i64]) -> Vec<Question> {
    let ask = |quantity: Quantity, test: Test, bits: f64| Question { quantity, test, bits: quantity.bits() + bits };
    let mut questions = vec![ask(Quantity::Itself, Test::Prime, 3.0)];
    let lines = (1..=LARGEST_CONSTANT).map(|slope| (slope, 1, 1)).chain((2..=4).map(|divisor| (1, 1, divisor)));
    for (slope, power, divisor) in lines.chain([(1, 2, 1), (1, 2, 2), (2, 2, 1), (4, 2, 1), (1, 3, 1), (1, 4, 1)]) {
        let form = |offset| ask(Quantity::Form { slope, power, offset, divisor }, Test::Prime, 1.0);
        questions.extend((-LARGEST_CONSTANT..=LARGEST_CONSTANT).map(form));
    }
    let measures = Measure::affordable(search, 4 * WORK_PER_ANSWER * members.len());
    let counts = (2..=16).flat_map(|base| (0..base).map(move |digit| Quantity::DigitCount { base, digit }));
    let remainders = (2..=LARGEST_CONSTANT).map(Quantity::Remainder);
    let (mut by_column, mut counting) = (FxHashMap::<Vec<i64>, Vec<Quantity>>::default(), Vec::new());
    for quantity in remainders.chain(measures.into_iter().map(Quantity::Measure)).chain(counts) {
        search.work.spend(WORK_PER_ANSWER * members.len());
        let column = Vec::from_iter(members.iter().map(|&x| quantity.value(x)));
        let (least, most) = column.iter().fold((i64::MAX, i64::MIN), |(a, b), &value| (a.min(value), b.max(value)));
        if least == most {
            questions.push(ask(quantity, Test::Is(least), number_bits(least)));
            continue;
        }
        if let Quantity::Remainder(modulus) = quantity {
            let classes = column.iter().fold(0u64, |mask, remainder| mask | 1 << remainder);
            if members.len() >= TERMS_PER_CLASS * classes.count_ones() as usize {
                let bits = f64::from(classes.count_ones()) * (modulus as f64).log2();
                questions.push(ask(quantity, Test::Among(classes), bits));
            }
        }
        let equal = by_column.entry(column).or_default();
        questions.extend(equal.iter().map(|&other| ask(quantity, Test::Equals(other), 0.5 * other.bits())));
        equal.push(quantity);
        let bounds = [(Test::AtLeast(least), number_bits(least)), (Test::AtMost(most), 1.0 + number_bits(most))];
        let parity = Test::Leaves { modulus: 2, remainder: least & 1 };
        let others = [(parity, 4.0), (Test::Prime, 4.0), (Test::Divides(true), 4.0), (Test::Divides(false), 5.0)];
        let tests = match quantity {
            _ if quantity.is_flag() => continue,
            Quantity::Remainder(_) => vec![(Test::IsNot(0), 3.0)],
            // A bound on a large quantity can be set to suit almost any list.
            Quantity::Measure(measure) if measure.range() == Range::Size => others.into(),
            _ => [&bounds[..], &others].concat(),
        };
        questions.extend(tests.into_iter().map(|(test, bits)| ask(quantity, test, bits)));
        if matches!(quantity, Quantity::Measure(measure) if measure.range() == Range::Count && measure.is_unshifted()) {
            counting.extend(Some(quantity).filter(|quantity| quantity.bits() <= COMPARED_BITS));
        }
    }
    for (&one, &other) in counting.iter().flat_map(|one| counting.iter().map(move |other| (one, other))) {
        questions.push(ask(one, Test::Reaches(other), 2.0 + other.bits()));
    }
    for (a, b) in (1..=LARGEST_CONSTANT / 4).flat_map(|a| (0..=a).map(move |b| (a, b))) {
        questions.extend((a..=LARGEST_CONSTANT).map(|c| ask(Quantity::Represented([a, b, c]), Test::Is(1), 0.0)));
    }
    search.work.spend(5 * WORK_PER_ANSWER * questions.len());
    questions.retain(|question| members.iter().all(|&x| question.holds(x)));
    questions
}

fn hold_but_for(chosen: &[Question], skipped: usize, x: i64) -> bool {
    chosen.iter().enumerate().all(|(at, question)| at == skipped || question.holds(x))
}

/// A few of the questions, of which each of the other numbers fails one.
fn turning_away(search: &mut Search, questions: &[Question], others: &[i64]) -> Option<Vec<Question>> {
    let (mut chosen, mut left): (Vec<Question>, _) = (Vec::new(), others.to_vec());
    while !left.is_empty() {
        let work = WORK_PER_ANSWER * (SAMPLE.min(left.len()) * questions.len() + left.len());
        (chosen.len() < 2 * MOST_QUESTIONS && search.work.spend(work)).then_some(())?;
        let sample = Vec::from_iter(spread(left.len(), SAMPLE).into_iter().map(|at| left[at]));
        let worth = |question: &Question| {
            let passing = sample.iter().filter(|&&x| question.holds(x)).count();
            ((sample.len() as f64 + 0.1) / (passing as f64 + 0.1)).log2() / question.bits
        };
        let scored = questions.iter().map(|question| (worth(question), *question)).filter(|(worth, _)| *worth > 0.0);
        let (_, best) = scored.max_by(|a, b| a.0.total_cmp(&b.0))?;
        left.retain(|&x| best.holds(x));
        chosen.push(best);
    }
    let turned_away = |chosen: &[Question], at: usize| {
        others.iter().filter(|&&x| hold_but_for(chosen, at, x)).take(FEWEST_TURNED_AWAY).count()
    };
    // A question that was chosen early may have been made idle by the later ones.
    while let Some(idle) = (0..chosen.len()).find(|&at| turned_away(&chosen, at) == 0) {
        chosen.remove(idle);
    }
    let is_measured = |question: &&Question| {
        !matches!(question.quantity, Quantity::Itself | Quantity::Form { .. } | Quantity::Remainder(_))
    };
    let are_few = chosen.len() <= MOST_QUESTIONS && chosen.iter().filter(is_measured).count() <= MOST_MEASURED;
    (are_few && (0..chosen.len()).all(|at| turned_away(&chosen, at) == FEWEST_TURNED_AWAY)).then_some(chosen)
}

/// Whether another question could take the place of a chosen one, and would then list other numbers up to `2 * last`.
fn has_rival(search: &mut Search, chosen: &[Question], questions: &[Question], first: i64, last: i64) -> bool {
    search.work.spend(2 * WORK_PER_ANSWER * chosen.len() * last as usize);
    chosen.iter().enumerate().any(|(at, own)| {
        let open = Vec::from_iter((first + 1..2 * last).filter(|&x| hold_but_for(chosen, at, x)));
        let mut rivals = questions.iter().filter(|rival| rival.bits < own.bits + RIVAL_BITS);
        rivals.any(|rival| open.iter().find(|&&x| rival.holds(x) != own.holds(x)).is_some_and(|&x| x > last))
    })
}

fn next_member(draft: &mut Draft, questions: &[Question], before: Expr) -> Expr {
    let each = Vec::from_iter(questions.iter().map(|question| question.expr(draft)));
    let all = each.into_iter().reduce(|a, b| a.binary(Binary::And, b)).unwrap_or(Expr::Bool(true));
    let listed = draft.helper(Function { returns: Type::Bool, ..function("listed", &[N], "", all) });
    let x = Expr::var("x");
    let repeat = Loop {
        state: vec![("x".into(), n() + 1)],
        driver: Driver::While(Expr::call(listed.clone(), [x.clone()]).unary(Unary::Not)),
        step: vec![x.clone() + 1],
    };
    let meaning = format!("the least x above n with {listed}(x)");
    Expr::call(draft.helper(Function { repeat: Some(repeat), ..function("following", &[N], meaning, x) }), [before])
}
