//! Loops in closed form: what a counter holds on each turn, and on which turn a test first fails.

use mexlab_model::Int;

use crate::{Binary, Binder, Bounds, Cond, CondNode, Node, Term, Unary, Var};

/// A variable of a loop. `next` is its value after a turn that began with `symbol`.
#[derive(Clone, Debug)]
pub struct Counter {
    pub symbol: Var,
    pub first: Term,
    pub next: Term,
}

/// The value of each counter, if it has a closed form, on the turn when `var` has counted up from `low`.
pub fn closed_forms(counters: &[Counter], var: Var, low: &Term) -> Vec<Option<Term>> {
    let turn = &Term::from(var) - low;
    let mut forms: Vec<Option<Term>> = vec![None; counters.len()];
    // A second round finds the counters whose steps use those of the first.
    for _ in 0..2 {
        let known = counters.iter().zip(&forms).filter_map(|(counter, form)| Some((counter.symbol, form.clone()?)));
        let known: Vec<(Var, Term)> = known.collect();
        for (counter, form) in counters.iter().zip(&mut forms).filter(|(_, form)| form.is_none()) {
            let next = counter.next.substitute(&known);
            if counters.iter().all(|other| other.symbol == counter.symbol || !next.mentions(other.symbol)) {
                *form = closed_form(counter, &next, var, &turn);
            }
        }
    }
    forms
}

fn closed_form(counter: &Counter, next: &Term, var: Var, turn: &Term) -> Option<Term> {
    let (own, first) = (Term::from(counter.symbol), &counter.first);
    let power = |base: &Int| Term::from(base.clone()).binary(Binary::Pow, turn);
    let is_fixed = |term: &Term| !term.mentions(var) && !term.mentions(counter.symbol);
    let step = next - &own;
    let growth = step.linear().coefficient(var);
    let first_step = &step - turn.scaled(&growth);
    if is_fixed(&first_step) {
        let triangle = (turn * (turn - 1)).binary(Binary::FloorDiv, 2);
        return Some(&(first + &first_step * turn) + triangle.scaled(&growth));
    }
    let factor = next.linear().coefficient(counter.symbol);
    let added = next - own.scaled(&factor);
    if factor > Int::ONE && is_fixed(&added) && (factor == Int::Small(2) || added.as_i64() == Some(0)) {
        return Some(&(&(first + &added) * power(&factor)) - &added);
    }
    if let Node::Binary(Binary::FloorDiv, n, by) = next.node()
        && *n == own
    {
        return Some(first.binary(Binary::FloorDiv, power(by.as_const()?)));
    }
    // A running total of the digits that another counter strips.
    let Node::Binary(Binary::Mod, rest, base) = step.node() else { return None };
    let (n, divisor) = stripped(rest, var)?;
    let low_digits = n.binary(Binary::Mod, power(base.as_const()?));
    let total = first + low_digits.binary(Binary::DigitSum, base);
    (is_fixed(n) && *divisor == power(base.as_const()?)).then_some(total)
}

/// The parts of `n // divisor`, where only the divisor changes.
fn stripped(term: &Term, var: Var) -> Option<(&Term, &Term)> {
    match term.node() {
        Node::Binary(Binary::FloorDiv, n, divisor) if !n.mentions(var) => Some((n, divisor)),
        _ => None,
    }
}

/// The base of `base ** turn`.
fn base_of(power: &Term, turn: &Term, var: Var) -> Option<Int> {
    let base = match power.node() {
        Node::Unary(Unary::PowerOfTwo, exponent) => Int::ONE.shift_left(&exponent.linear().coefficient(var))?,
        Node::Binary(Binary::Pow, base, _) => base.as_const()?.clone(),
        _ => return None,
    };
    (base > Int::ONE && *power == Term::from(base.clone()).binary(Binary::Pow, turn)).then_some(base)
}

impl Binder {
    /// Turns what it can of `proceeds` into `high`. The new binder is the same, unless the returned
    /// condition holds, when the old one may never end.
    pub fn closed(&self) -> (Binder, Cond) {
        let (mut binder, mut open, mut endless) = (self.clone(), Vec::new(), Vec::new());
        for test in self.proceeds.conjuncts().iter().flat_map(|test| separated(test, self.var)) {
            match last_turn(&test, self.var, &self.low) {
                Some((last, never)) if never.is_false() || self.high.is_none() => {
                    binder.high = Some(binder.high.map_or(last.clone(), |high| high.binary(Binary::Min, last)));
                    endless.push(never);
                }
                _ => open.push(test),
            }
        }
        // A test that no turn changes lets the loop run either to its other ends or not at all.
        let fixed = Cond::all(open.extract_if(.., |test| binder.high.is_some() && !test.mentions(self.var)));
        binder.high = binder.high.map(|high| fixed.choose(high, &self.low - 1));
        binder.proceeds = Cond::all(open);
        (binder, Cond::any_of(endless))
    }

    /// The value at which the loop stops, if its bounds alone decide it.
    pub fn after(&self) -> Option<Term> {
        self.range().map(|(low, high)| (high + 1).binary(Binary::Max, low))
    }
}

/// Tests that together say the same, where this one bounds a `min` from below or a `max` from above.
fn separated(test: &Cond, var: Var) -> Vec<Cond> {
    const LARGEST: u32 = 64;
    let both = |sum: &Term| {
        sum.linear().terms().iter().find_map(|(atom, factor)| match (atom.node(), factor.is_negative()) {
            (Node::Binary(Binary::Min, a, b), false) | (Node::Binary(Binary::Max, a, b), true)
                if atom.mentions(var) =>
            {
                Some([a, b].map(|one| (sum + (one - atom).scaled(factor)).at_least(0)))
            }
            _ => None,
        })
    };
    match test.node() {
        CondNode::NotNegative(sum)
            if sum.size() < LARGEST
                && let Some(tests) = both(sum) =>
        {
            tests.iter().flat_map(|test| separated(test, var)).collect()
        }
        _ => vec![test.clone()],
    }
}

/// The last value from `low` on before `test` first fails, or anything below `low` if it fails at
/// once; and when it never fails.
fn last_turn(test: &Cond, var: Var, low: &Term) -> Option<(Term, Cond)> {
    let (own, turn) = (Term::from(var), &Term::from(var) - low);
    let (CondNode::NotNegative(sum) | CondNode::Zero(sum) | CondNode::NonZero(sum)) = test.node() else {
        // A test at the end of the body does not stop the first turn.
        let [first, later] = test.disjuncts() else { return None };
        let (last, never) = last_turn(later, var, &(low + 1)).filter(|_| *first == own.equals(low))?;
        return Some((last.binary(Binary::Max, low), never));
    };
    let linear = sum.linear();
    let changing: Vec<&(Term, Int)> = linear.terms().iter().filter(|(atom, _)| atom.mentions(var)).collect();
    let [(atom, factor)] = changing[..] else { return None };
    let rest = sum - atom.scaled(factor);
    let after_turns = |turns: Term| &(low + turns) - 1;
    let digits = |n: Term, base: Int| n.binary(Binary::Max, 0).binary(Binary::DigitCount, base);
    match test.node() {
        CondNode::NotNegative(_) if factor.is_negative() => {
            let most = rest.binary(Binary::FloorDiv, -factor);
            Some((last_at_most(atom, most, var, low)?, false.into()))
        }
        CondNode::NotNegative(_) => {
            let ((n, divisor), least) = (stripped(atom, var)?, -&rest.binary(Binary::FloorDiv, factor.clone()));
            let base = base_of(divisor, &turn, var).filter(|_| least.as_const() >= Some(&Int::ONE))?;
            Some((after_turns(digits(n.binary(Binary::FloorDiv, least), base)), false.into()))
        }
        CondNode::NonZero(_) if *atom == own && factor.abs() == Int::ONE => {
            let end = rest.scaled(&-factor);
            Some((&end - 1, end.below(low)))
        }
        CondNode::NonZero(_) if rest.as_i64() == Some(0) && stripped(atom, var).is_some() => {
            let (n, divisor) = stripped(atom, var)?;
            Some((after_turns(digits(n.clone(), base_of(divisor, &turn, var)?)), n.below(0)))
        }
        _ => {
            // A run of lowest digits that are all 0, or all the largest digit.
            let Node::Binary(Binary::Mod, kept, modulus) = atom.node() else { return None };
            let (n, divisor) = stripped(kept, var)?;
            let base = base_of(divisor, &turn, var).filter(|base| Some(base) == modulus.as_const())?;
            let passes = |digit: i64| test.replace(&mut |term| (term == atom).then(|| digit.into())).is_true();
            let largest = base.to_i64().filter(|&base| base <= 256)? - 1;
            let n = match (0..=largest).filter(|&digit| passes(digit)).collect::<Vec<_>>()[..] {
                _ if rest.as_const().is_none() => return None,
                [0] => n.clone(),
                [digit] if digit == largest => n + 1,
                _ => return None,
            };
            Some((after_turns(n.binary(Binary::Valuation, base)), n.equals(0)))
        }
    }
}

/// The last value of `var` at which a rising `atom` is at most `most`.
fn last_at_most(atom: &Term, most: Term, var: Var, low: &Term) -> Option<Term> {
    let own = Term::from(var);
    match atom.node() {
        Node::Var(_) => Some(most),
        Node::Binary(Binary::Mul, a, b) if a == b => {
            let offset = a - &own;
            let first = (low + &offset).bounds(&|_| Bounds::default());
            let root = most.unary(Unary::Isqrt);
            let root = if first.at_least(1) { root } else { most.at_least(0).choose(root, -1) };
            (first.at_least(0) && !offset.mentions(var)).then(|| &root - offset)
        }
        _ => {
            let start = [low.clone(), low - 1, 0.into()].into_iter().find_map(|start| {
                let is_natural = (low - &start).as_const().is_some_and(|first| !first.is_negative());
                Some((base_of(atom, &(&own - &start), var).filter(|_| is_natural)?, start))
            });
            let (base, start) = start?;
            Some(&(&most.binary(Binary::Max, 0).binary(Binary::DigitCount, base) + start) - 1)
        }
    }
}
