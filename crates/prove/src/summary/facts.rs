//! Simple facts about a position, and simple reasons why play ends. Samples suggest them, and each is then proved.

use std::cmp::Ordering;
use std::collections::BTreeSet;

use mexlab_form::Bounds;
use mexlab_form::open::{Part, Shape};
use mexlab_model::{Int, Value};

/// An upper bound is suggested only up to this, since a larger one is more likely the size of the sample.
const SMALL: i64 = 9;
/// Strings with more different characters get no alphabet.
const MOST_LETTERS: usize = 30;

pub(crate) type Position = Vec<Value>;

/// A number that one part of a position gives.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Quantity {
    Number(usize),
    Length(usize),
    Sum(usize),
    Count(usize, Value),
}

/// Quantities with their signs, and a constant.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Measure(Vec<(Quantity, i64)>, Int);

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Fact {
    NotNegative(Measure),
    Even(Measure),
    /// Every item, times the sign, is at least the measure.
    Items(usize, i64, Measure),
    Letters(usize, BTreeSet<char>),
    Contains(usize, char),
    /// Each item stands to every later one in one of these ways.
    Pairs(usize, &'static [Ordering]),
    /// The sequence is empty only if the number is 0.
    EmptyAtZero(usize, usize),
}

fn numbers(value: &Value) -> Vec<Int> {
    Part::numbers(value).unwrap_or_default()
}

impl Quantity {
    fn of(&self, position: &[Value]) -> Int {
        match self {
            Quantity::Number(at) => position[*at].to_int().unwrap_or(Int::ZERO),
            Quantity::Length(at) => Int::Small(numbers(&position[*at]).len() as i64),
            Quantity::Sum(at) => numbers(&position[*at]).iter().fold(Int::ZERO, |sum, item| &sum + item),
            Quantity::Count(at, item) => {
                let wanted = item.to_int().or_else(|| numbers(item).pop());
                Int::Small(numbers(&position[*at]).into_iter().filter(|own| Some(own) == wanted.as_ref()).count() as i64)
            }
        }
    }

    fn python(&self, names: &[String]) -> String {
        match self {
            Quantity::Number(at) => names[*at].clone(),
            Quantity::Length(at) => format!("len({})", names[*at]),
            Quantity::Sum(at) => format!("sum({})", names[*at]),
            Quantity::Count(at, item) => format!("{}.count({item})", names[*at]),
        }
    }

    fn plus(&self, sign: i64, constant: impl Into<Int>) -> Measure {
        Measure(vec![(self.clone(), sign)], constant.into())
    }

    fn minus(&self, other: &Quantity, constant: i64) -> Measure {
        Measure(vec![(self.clone(), 1), (other.clone(), -1)], constant.into())
    }
}

impl Measure {
    fn of(&self, position: &[Value]) -> Int {
        self.0.iter().fold(self.1.clone(), |sum, (quantity, sign)| &sum + &(&quantity.of(position) * &(*sign).into()))
    }

    /// What is added and what is taken away.
    fn sides(&self, names: &[String]) -> [Vec<String>; 2] {
        [1, -1].map(|sign| {
            let quantities = self.0.iter().filter(|(_, own)| *own == sign).map(|(quantity, _)| quantity.python(names));
            quantities.chain((&self.1 * &sign.into() > Int::ZERO).then(|| self.1.abs().to_string())).collect()
        })
    }

    fn python(&self, names: &[String]) -> String {
        let [added, taken] = self.sides(names);
        [sum_of(&added)].into_iter().chain(taken).collect::<Vec<_>>().join(" - ")
    }
}

fn sum_of(terms: &[String]) -> String {
    if terms.is_empty() { "0".into() } else { terms.join(" + ") }
}

const PAIRS: [(&[Ordering], &str); 5] = [
    (&[Ordering::Less], "<"),
    (&[Ordering::Greater], ">"),
    (&[Ordering::Less, Ordering::Equal], "<="),
    (&[Ordering::Greater, Ordering::Equal], ">="),
    (&[Ordering::Less, Ordering::Greater], "!="),
];

impl Fact {
    pub fn holds(&self, position: &[Value]) -> bool {
        match self {
            Fact::NotNegative(measure) => !measure.of(position).is_negative(),
            Fact::Even(measure) => (&measure.of(position) & &Int::ONE).is_zero(),
            Fact::Items(at, sign, least) => {
                let least = least.of(position);
                numbers(&position[*at]).iter().all(|item| item * &(*sign).into() >= least)
            }
            Fact::Letters(at, letters) => {
                position[*at].as_str().is_some_and(|s| s.chars().all(|c| letters.contains(&c)))
            }
            Fact::Contains(at, letter) => position[*at].as_str().is_some_and(|text| text.contains(*letter)),
            Fact::Pairs(at, allowed) => {
                let mut items = numbers(&position[*at]);
                if allowed.contains(&Ordering::Less) && allowed.contains(&Ordering::Greater) {
                    items.sort();
                }
                items.windows(2).all(|pair| allowed.contains(&pair[0].cmp(&pair[1])))
            }
            Fact::EmptyAtZero(at, number) => position[*at].is_true() || !position[*number].is_true(),
        }
    }

    pub fn python(&self, names: &[String]) -> String {
        let text = |text: String| Value::from(text.as_str());
        match self {
            Fact::NotNegative(measure) => match measure.sides(names).map(|side| sum_of(&side)) {
                [more, less] if measure.0.iter().all(|(_, sign)| *sign < 0) => format!("{less} <= {more}"),
                [more, less] => format!("{more} >= {less}"),
            },
            Fact::Even(measure) => format!("({}) % 2 == 0", measure.python(names)),
            Fact::Items(at, sign, Measure(quantities, constant)) => {
                let quantities = quantities.iter().map(|(quantity, own)| (quantity.clone(), own * sign)).collect();
                let bound = Measure(quantities, constant * &(*sign).into()).python(names);
                format!("all(x {} {bound} for x in {})", if *sign > 0 { ">=" } else { "<=" }, names[*at])
            }
            Fact::Letters(at, letters) => {
                format!("all(c in {} for c in {})", text(letters.iter().collect()), names[*at])
            }
            Fact::Contains(at, letter) => format!("{} in {}", text(letter.to_string()), names[*at]),
            Fact::Pairs(at, allowed) => {
                let (name, sign) =
                    (&names[*at], PAIRS.iter().find(|(own, _)| own == allowed).map_or("", |pair| pair.1));
                format!("all({name}[i] {sign} {name}[j] for j in range(len({name})) for i in range(j))")
            }
            Fact::EmptyAtZero(at, number) => format!("len({}) > 0 or {} == 0", names[*at], names[*number]),
        }
    }

    /// The part, and intervals that hold each of its items, if the fact says just that.
    pub fn item_values(&self) -> Option<(usize, Vec<Bounds>)> {
        match self {
            Fact::Items(at, 1, Measure(none, low)) if none.is_empty() => {
                Some((*at, vec![Bounds { low: Some(low.clone()), high: None }]))
            }
            Fact::Items(at, _, Measure(none, low)) if none.is_empty() => {
                Some((*at, vec![Bounds { low: None, high: Some(-low) }]))
            }
            Fact::Letters(at, letters) => {
                Some((*at, letters.iter().map(|&c| Bounds::between((c as i64).into(), (c as i64).into())).collect()))
            }
            _ => None,
        }
    }

    /// Whether it plainly follows from the other.
    pub fn follows_from(&self, other: &Fact) -> bool {
        match (self, other) {
            (Fact::NotNegative(a), Fact::NotNegative(b)) => a.0 == b.0 && a.1 >= b.1,
            (Fact::Items(at, sign, a), Fact::Items(own, same, b)) => {
                (at, sign, &a.0) == (own, same, &b.0) && a.1 <= b.1
            }
            (Fact::Letters(at, a), Fact::Letters(own, b)) => at == own && a.is_superset(b),
            (Fact::Pairs(at, a), Fact::Pairs(own, b)) => at == own && b.iter().all(|way| a.contains(way)),
            _ => self == other,
        }
    }
}

/// Without those that plainly follow from another.
pub(super) fn strongest(facts: &[Fact]) -> Vec<Fact> {
    facts.iter().filter(|fact| facts.iter().all(|other| other == *fact || !fact.follows_from(other))).cloned().collect()
}

/// Each number, and the length of each sequence.
fn sizes(shapes: &[Shape]) -> Vec<Quantity> {
    let size = |(at, shape): (usize, &Shape)| {
        if *shape == Shape::Number { Quantity::Number(at) } else { Quantity::Length(at) }
    };
    shapes.iter().enumerate().map(size).collect()
}

fn parts_of(shapes: &[Shape], shape: Shape) -> impl Iterator<Item = usize> {
    (0..shapes.len()).filter(move |&at| shapes[at] == shape)
}

fn letters(samples: &[Position], at: usize) -> BTreeSet<char> {
    samples.iter().filter_map(|position| position[at].as_str()).flat_map(str::chars).collect()
}

/// The facts that need no sample to suggest them.
fn relations(shapes: &[Shape]) -> Vec<Fact> {
    let (sizes, mut facts) = (sizes(shapes), Vec::new());
    for a in &sizes {
        for b in sizes.iter().filter(|b| *b != a) {
            facts.extend([0, -1].map(|constant| Fact::NotNegative(a.minus(b, constant))));
        }
    }
    for at in parts_of(shapes, Shape::Numbers) {
        facts.extend(PAIRS.map(|(allowed, _)| Fact::Pairs(at, allowed)));
        facts.extend([0_i64, 1].map(|least| Fact::Items(at, 1, Measure(Vec::new(), least.into()))));
        for number in parts_of(shapes, Shape::Number) {
            facts.extend([1, -1].map(|sign| Fact::Items(at, sign, Quantity::Number(number).plus(sign, 0_i64))));
        }
    }
    facts
}

/// What may hold of a sequence that a generator yields, which is part 0, and of the generator's arguments.
pub(super) fn promised(shapes: &[Shape]) -> Vec<Fact> {
    let mut facts = relations(shapes);
    facts.extend(parts_of(shapes, Shape::Number).map(|number| Fact::EmptyAtZero(0, number)));
    facts
}

/// Facts that hold on all the rows. Their constants come from the rows, and from all that play reached.
pub(super) fn suggested(shapes: &[Shape], rows: &[Position], reached: &[Position]) -> Vec<Fact> {
    let mut facts = relations(shapes);
    for samples in [rows, reached] {
        let is_small = |most: &Int| *most <= SMALL.into();
        for size in sizes(shapes) {
            let values = || samples.iter().map(|position| size.of(position));
            let lows = values().min().into_iter().chain([Int::ZERO, Int::ONE]);
            facts.extend(lows.map(|least| Fact::NotNegative(size.plus(1, -&least))));
            facts.extend(values().max().filter(is_small).map(|most| Fact::NotNegative(size.plus(-1, most))));
            facts.extend([0_i64, 1].map(|odd| Fact::Even(size.plus(1, odd))));
        }
        for at in parts_of(shapes, Shape::Numbers) {
            let items = || samples.iter().flat_map(|position| numbers(&position[at]));
            facts.extend(items().min().map(|least| Fact::Items(at, 1, Measure(Vec::new(), least))));
            facts.extend(items().max().filter(is_small).map(|most| Fact::Items(at, -1, Measure(Vec::new(), -&most))));
        }
        for (at, letters) in parts_of(shapes, Shape::Text).map(|at| (at, letters(samples, at))) {
            facts.extend(letters.iter().map(|&letter| Fact::Contains(at, letter)));
            facts.extend((1..=MOST_LETTERS).contains(&letters.len()).then_some(Fact::Letters(at, letters)));
        }
    }
    let mut kept = Vec::new();
    for fact in facts {
        let is_plain = matches!(&fact, Fact::NotNegative(Measure(q, n)) if matches!(q[..], [(Quantity::Length(_), 1)]) && n.is_zero());
        if !is_plain && !kept.contains(&fact) && rows.iter().all(|row| fact.holds(row)) {
            kept.push(fact);
        }
    }
    kept
}

/// Something that cannot fall for ever.
#[derive(Clone, Debug)]
pub(super) enum Descent {
    /// It counts as falling only where it is not negative.
    Measure(Measure),
    /// A sequence of one length, in dictionary order from one end. Letters may count the other way round.
    Dictionary { part: usize, from_end: bool, is_text: bool, rises: bool },
}

impl Descent {
    pub fn candidates(shapes: &[Shape], samples: &[Position]) -> Vec<Descent> {
        let sums: Vec<Quantity> = parts_of(shapes, Shape::Numbers).map(Quantity::Sum).collect();
        let (sizes, mut singles) = (sizes(shapes), sums.clone());
        singles.extend(sizes.clone());
        for at in parts_of(shapes, Shape::Text) {
            singles
                .extend(letters(samples, at).into_iter().map(|c| Quantity::Count(at, c.to_string().as_str().into())));
        }
        let total = |quantities: &[Quantity]| Measure(quantities.iter().map(|q| (q.clone(), 1)).collect(), Int::ZERO);
        let mut measures: Vec<Measure> = singles.iter().map(|quantity| quantity.plus(1, 0_i64)).collect();
        measures.extend([total(&sizes), total(&[sums, sizes.clone()].concat())]);
        measures.extend(parts_of(shapes, Shape::Number).map(|at| Quantity::Number(at).plus(-1, 1_i64)));
        measures.extend(sizes.iter().flat_map(|a| sizes.iter().filter(move |b| *b != a).map(move |b| a.minus(b, 0))));
        // Splitting a pile lowers the stones beyond the first of each pile. Counted twice, so does taking a pile's last.
        for (at, times) in parts_of(shapes, Shape::Numbers).flat_map(|at| [(at, 1), (at, 2)]) {
            let piles = [(Quantity::Length(at), -1), (Quantity::Count(at, 0.into()), 1)];
            measures.push(Measure([&vec![(Quantity::Sum(at), 1); times][..], &piles].concat(), Int::ZERO));
        }
        let mut descents: Vec<Descent> = measures.into_iter().map(Descent::Measure).collect();
        for (part, is_text) in
            (0..shapes.len()).filter(|&at| shapes[at] != Shape::Number).map(|at| (at, shapes[at] == Shape::Text))
        {
            let ways = [(true, false), (false, false), (true, true), (false, true)]
                .into_iter()
                .filter(|way| is_text || !way.1);
            descents.extend(ways.map(|(from_end, rises)| Descent::Dictionary { part, from_end, is_text, rises }));
        }
        descents
    }

    /// `Less` if the move lowers it, and `Greater` if it does neither that nor keep it.
    pub fn change(&self, before: &[Value], after: &[Value]) -> Ordering {
        match self {
            Descent::Measure(measure) if measure.of(before).is_negative() => {
                measure.of(after).cmp(&measure.of(before)).max(Ordering::Equal)
            }
            Descent::Measure(measure) => measure.of(after).cmp(&measure.of(before)),
            &Descent::Dictionary { part, from_end, rises, .. } => {
                let [mut old, mut new] = [before, after].map(|position| numbers(&position[part]));
                if from_end {
                    old.reverse();
                    new.reverse();
                }
                if old.len() != new.len() {
                    Ordering::Greater
                } else if rises {
                    old.cmp(&new)
                } else {
                    new.cmp(&old)
                }
            }
        }
    }

    /// That a move lowers it, and that it does not raise it.
    pub fn python(&self, before: &[String], after: &[String]) -> [String; 2] {
        match self {
            Descent::Measure(measure) => {
                let (old, new) = (measure.python(before), measure.python(after));
                [format!("{new} < {old} >= 0"), format!("{new} <= {old}")]
            }
            &Descent::Dictionary { part, from_end, is_text, rises } => {
                let (old, new) = (&before[part], &after[part]);
                let falls = format!(
                    "{new}[j] {} {old}[j]{}",
                    if rises { ">" } else { "<" },
                    if is_text { "" } else { " >= 0" }
                );
                let ahead = if from_end { format!("j + 1, len({old})") } else { "j".into() };
                let stays = format!("all({new}[k] == {old}[k] for k in range({ahead}))");
                let somewhere = format!("any({falls} and {stays} for j in range(len({old})))");
                [format!("len({new}) == len({old}) and {somewhere}"), format!("{new} == {old}")]
            }
        }
    }

    pub fn words(&self, names: &[String]) -> String {
        match self {
            Descent::Measure(measure) => measure.python(names),
            &Descent::Dictionary { part, from_end, rises, .. } => {
                let order = if rises { "reverse dictionary order" } else { "dictionary order" };
                format!("{} in {order}, read from its {}", names[part], if from_end { "end" } else { "start" })
            }
        }
    }
}
