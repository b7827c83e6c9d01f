//! What holds of every row, and whether one position is a row.

use std::sync::Arc;

use mexlab_form::open::{
    Concrete, Context, Generator, LAST_SEQUENCE, Part, Promise, RowFamilies, Shape, Symbol, Yield,
};
use mexlab_form::{Binder, Cond, Node, Term, Values};
use mexlab_model::{Int, Value};

use super::board::{Board, MOST_STEPS, QUICK, all_hold, unread};
use super::facts::{self, Fact};
use crate::work::Attempt;

pub(super) struct Rows<'a> {
    /// It assumes no facts.
    board: &'a Board<'a>,
    read: RowFamilies,
}

/// For each generator, facts about a sequence that it yields and the arguments that it was given.
type Contracts = Vec<Vec<Fact>>;

/// From a sequence that was yielded to one that it may have been made from.
type Guess = fn(&[Int]) -> Vec<Int>;

fn with_arguments(items: &Part, arguments: impl IntoIterator<Item = Term>) -> Vec<Part> {
    [items.clone()].into_iter().chain(arguments.into_iter().map(Part::Number)).collect()
}

impl<'a> Rows<'a> {
    pub fn new(board: &'a Board<'a>) -> Attempt<Rows<'a>> {
        let read = board.world.read(&true.into(), |context| context.rows(board.game.rules, &board.game.shapes));
        Ok(Rows { board, read: read.map_err(unread("the rows"))? })
    }

    fn generator(&self, promise: &Promise) -> Option<(usize, &Generator)> {
        self.read.generators.iter().enumerate().find(|(_, generator)| generator.function == promise.generator)
    }

    /// The facts that are shown to hold of these parts wherever the family yields them.
    fn kept(&self, family: &Yield, parts: &[Part], contracts: &Contracts, facts: &[Fact]) -> Attempt<Vec<Fact>> {
        let reached = &family.holds() & &Term::from(self.read.size).at_least(0);
        self.board.world.read(&reached, |context: &Context| {
            let (mut given, mut kept) = (reached.clone(), Vec::<Fact>::new());
            for (promise, (at, _)) in family.promises.iter().filter_map(|own| Some((own, self.generator(own)?))) {
                let parts = with_arguments(&promise.items, promise.arguments.clone());
                given = &given & &all_hold(context, &facts::strongest(&contracts[at]), &parts)?;
            }
            for fact in facts {
                if kept.iter().any(|known| fact.follows_from(known))
                    || self.board.shows(&given, &all_hold(context, std::slice::from_ref(fact), parts)?, QUICK)?
                {
                    kept.push(fact.clone());
                }
            }
            Ok(kept)
        })
    }

    /// By induction on the depth of calls, what each yield keeps if the inner calls do is true of all.
    fn contracts(&self) -> Attempt<Contracts> {
        let shapes =
            |generator: &Generator| [vec![Shape::Numbers], vec![Shape::Number; generator.parameters.len()]].concat();
        let mut contracts: Contracts = self.read.generators.iter().map(|own| facts::promised(&shapes(own))).collect();
        loop {
            let before = contracts.clone();
            for (at, generator) in self.read.generators.iter().enumerate() {
                for family in &generator.families {
                    let parts =
                        with_arguments(&family.components[0][0], generator.parameters.iter().map(|&var| var.into()));
                    contracts[at] = self.kept(family, &parts, &contracts, &contracts[at])?;
                }
            }
            if contracts == before {
                return Ok(contracts);
            }
        }
    }

    /// Those of the facts that hold on every row of every size.
    pub fn proved(&self, facts: Vec<Fact>) -> Attempt<Vec<Fact>> {
        let contracts = self.contracts()?;
        self.read
            .families
            .iter()
            .try_fold(facts, |facts, family| self.kept(family, &family.components[0], &contracts, &facts))
    }

    /// Whether values were found for the size and the loops at which `positions` yields just this.
    pub fn has(&self, position: &[Value]) -> bool {
        let likely = likely_numbers(position);
        let ample = likely.iter().fold(Int::Small(8), |sum, number| &sum + &(&number.abs() * &Int::Small(2)));
        [ample].into_iter().chain(likely).filter(|size| !size.is_negative()).any(|size| {
            let is_yielded = self.board.exactly(MOST_STEPS, |concrete, values| {
                values.set(self.read.size, size.clone());
                Some(self.yields(concrete, values, &self.read.families, position))
            });
            let runs =
                |fails: &Cond| self.board.shows(&Term::from(self.read.size).equals(size), &!fails, QUICK) == Ok(true);
            is_yielded == Some(true) && self.read.fails.as_ref().is_some_and(runs)
        })
    }

    fn yields(&self, concrete: &mut Concrete, values: &Values, families: &[Yield], target: &[Value]) -> bool {
        let likely = likely_numbers(target);
        // A sequence that the family draws on is often a part of the target, or that without an end.
        let ways: [Guess; 4] = [
            |items| items.to_vec(),
            |items| items.iter().skip(1).cloned().collect(),
            |items| items[..items.len().saturating_sub(1)].to_vec(),
            |items| items.iter().rev().cloned().collect(),
        ];
        families.iter().any(|family| {
            ways.iter().take(if target.iter().all(|part| part.to_int().is_some()) { 1 } else { ways.len() }).any(
                |way| {
                    self.tell(concrete, family, target, *way);
                    let Some(promised) =
                        choose(concrete, &mut values.clone(), &family.binders, family, target, &likely)
                    else {
                        return false;
                    };
                    family.promises.iter().zip(promised).all(|(promise, (arguments, items))| {
                        let Some((_, generator)) = self.generator(promise) else { return false };
                        let mut inner = Values::default();
                        generator.parameters.iter().zip(arguments).for_each(|(&var, value)| inner.set(var, value));
                        mexlab_lang::with_stack(|| self.yields(concrete, &inner, &generator.families, &[items]))
                    })
                },
            )
        })
    }

    /// Guesses the sequences that the family's parts are made from.
    fn tell(&self, concrete: &mut Concrete, family: &Yield, target: &[Value], way: Guess) {
        let symbols = &self.board.world.symbols;
        let applied = |part: &Part| {
            let mut names: Vec<(Arc<str>, bool)> = Vec::new();
            part.any(&mut |term| {
                if let Node::Apply(name, _) = term.node() {
                    names
                        .push((name.clone(), symbols.get(name).is_some_and(|own| matches!(*own, Symbol::Item { .. }))));
                }
                false
            });
            names
        };
        for (part, items) in
            family.components[0].iter().zip(target).filter_map(|(own, v)| Some((own, way(&Part::numbers(v)?))))
        {
            for (name, _) in applied(part).into_iter().filter(|(_, is_item)| *is_item) {
                for promise in family.promises.iter().filter(|own| applied(&own.items).contains(&(name.clone(), true)))
                {
                    // This is checked afterwards.
                    concrete.tell(promise.predicate.clone(), vec![Int::ONE]);
                    for (length, _) in applied(&promise.items).into_iter().filter(|(_, is_item)| !is_item) {
                        concrete.tell(length, vec![Int::Small(items.len() as i64)]);
                    }
                }
                concrete.tell(name, items.clone());
            }
        }
    }
}

/// Looks for values of the binders at which the family gives the target. Gives the arguments and items of its promises.
fn choose(
    concrete: &mut Concrete,
    values: &mut Values,
    binders: &[Binder],
    family: &Yield,
    target: &[Value],
    likely: &[Int],
) -> Option<Vec<(Vec<Int>, Value)>> {
    let parts = || family.components[0].iter().zip(target);
    let Some((binder, inner)) = binders.split_first() else {
        parts().all(|(part, value)| concrete.part(values, part).as_ref() == Some(value)).then_some(())?;
        concrete.cond(values, &family.guard)?.then_some(())?;
        let promised = family.promises.iter().map(|promise| {
            let arguments =
                promise.arguments.iter().map(|argument| concrete.term(values, argument)).collect::<Option<_>>()?;
            Some((arguments, concrete.part(values, &promise.items)?))
        });
        return promised.collect();
    };
    let (low, high) = binder.range()?;
    let candidates = if matches!(high.node(), Node::Apply(name, _) if **name == *LAST_SEQUENCE) {
        vec![Int::ZERO]
    } else {
        let (low, high) = (concrete.term(values, low)?, concrete.term(values, high)?);
        let own = parts().find(|(part, _)| matches!(part, Part::Number(term) if term.as_var() == Some(binder.var)));
        let mut candidates = match own {
            Some((_, value)) => vec![value.to_int()?],
            None => likely.iter().flat_map(|n| [n.clone(), &(&high + &Int::ONE) - n]).chain([low.clone()]).collect(),
        };
        candidates.retain(|value| low <= *value && *value <= high);
        candidates
    };
    candidates.into_iter().find_map(|value| {
        values.set(binder.var, value);
        choose(concrete, values, inner, family, target, likely)
    })
}

/// The numbers that a loop which yields this position is likely to stand at.
fn likely_numbers(position: &[Value]) -> Vec<Int> {
    let mut numbers = Vec::new();
    for part in position {
        numbers.extend(part.to_int());
        if let Some(items) = Part::numbers(part) {
            numbers.push(Int::Small(items.len() as i64));
            if part.as_tuple().is_some() {
                numbers.push(items.iter().fold(Int::ZERO, |sum, item| &sum + item));
                numbers.extend([items.first(), items.last(), items.iter().max()].into_iter().flatten().cloned());
            }
        }
    }
    let near = |n: &Int| [n - &Int::ONE, n + &Int::ONE, n.floor_div(&Int::Small(2)).unwrap_or(Int::ZERO)];
    let mut likely: Vec<Int> = Vec::new();
    for number in numbers.iter().cloned().chain(numbers.iter().flat_map(near)) {
        likely.extend(Some(number).filter(|number| !likely.contains(number)));
    }
    likely
}
