//! Targets that a small automaton reads off a string, or off the classes of a tuple's items.

use mexlab_model::law::{Binary, Driver, Expr, Function, Law, Loop, Source, Type};

use crate::draft::Draft;
use crate::enumerate::Rows;
use crate::problem::Problem;
use mexlab_model::Work;

const MOST_STATES: usize = 12;
const MOST_LETTERS: usize = 4;

/// The rows' words, sharing their prefixes. Node 0 is the empty word, and is no node's child.
struct Trie {
    children: Vec<[u32; MOST_LETTERS]>,
    values: Vec<Option<i64>>,
    depth: usize,
}

impl Trie {
    /// `None` if a word has two values.
    fn new<'a>(words: impl Iterator<Item = (Vec<i64>, &'a i64)>) -> Option<Trie> {
        let mut trie = Trie { children: vec![[0; MOST_LETTERS]], values: vec![None], depth: 0 };
        let mut lengths = Vec::new();
        for (word, &value) in words {
            let mut node = 0;
            for &letter in &word {
                let letter = usize::try_from(letter).ok().filter(|&letter| letter < MOST_LETTERS)?;
                if trie.children[node][letter] == 0 {
                    trie.children[node][letter] = trie.values.len() as u32;
                    trie.children.push([0; MOST_LETTERS]);
                    trie.values.push(None);
                }
                node = trie.children[node][letter] as usize;
            }
            (*trie.values[node].get_or_insert(value) == value).then_some(())?;
            lengths.push(word.len());
        }
        // A few long counterexamples do not make the table deep.
        lengths.sort_unstable();
        trie.depth = *lengths.get(lengths.len() * 9 / 10)?;
        Some(trie)
    }

    /// Whether no ending tells the two prefixes apart.
    fn agree(&self, first: usize, second: usize, work: &mut Work) -> bool {
        let mut open = vec![(first, second)];
        while let Some((x, y)) = open.pop() {
            if self.values[x].zip(self.values[y]).is_some_and(|(x, y)| x != y) || !work.spend(15) {
                return false;
            }
            let both = self.children[x].into_iter().zip(self.children[y]).filter(|&(x, y)| x != 0 && y != 0);
            open.extend(both.map(|(x, y)| (x as usize, y as usize)));
        }
        true
    }

    /// The next state for each state and letter, and each state's value.
    fn automaton(&self, letters: usize, work: &mut Work) -> Option<(Vec<i64>, Vec<i64>)> {
        // Each state is the shortest prefix that reaches it, with that prefix's length.
        let mut states = vec![(0, 0)];
        let mut next = Vec::new();
        while let Some(&(node, length)) = states.get(next.len() / letters) {
            let child = self.children[node][next.len() % letters] as usize;
            let known = states.iter().position(|&(state, _)| child == 0 || self.agree(state, child, work));
            next.push(known.unwrap_or(states.len()) as i64);
            if known.is_none() {
                states.push((child, length + 1));
                (states.len() <= MOST_STATES && 2 * (length + 1) <= self.depth).then_some(())?;
            }
        }
        let mut values = vec![None; states.len()];
        let mut open = vec![(0, 0)];
        while let Some((node, state)) = open.pop() {
            if let Some(value) = self.values[node] {
                (*values[state].get_or_insert(value) == value).then_some(())?;
            }
            let children = self.children[node].into_iter().enumerate().filter(|&(_, child)| child != 0);
            open.extend(children.map(|(letter, child)| (child as usize, next[state * letters + letter] as usize)));
        }
        Some((next, values.into_iter().map(Option::unwrap_or_default).collect()))
    }
}

/// Formulas that turn an item into a letter from 0 up, each with the number of letters.
fn spellings(kind: &Type, lists: &[&[i64]]) -> Vec<(Expr, usize)> {
    let a = || Expr::var("x");
    if *kind != Type::string() {
        let capped = |most: i64| (a().binary(Binary::Min, most), most as usize + 1);
        return vec![(a() % 2, 2), capped(1), capped(2), (a() % 3, 3), capped(3), (a() % 4, 4)];
    }
    let symbols: std::collections::BTreeSet<char> =
        lists.iter().copied().flatten().filter_map(|&code| char::from_u32(code as u32)).collect();
    let terms = symbols.iter().enumerate().skip(1).map(|(letter, &symbol)| {
        let matches = a().binary(Binary::Eq, Expr::Char(symbol));
        if letter == 1 { matches } else { Expr::int(letter as i64) * matches }
    });
    Vec::from_iter(terms.reduce(|sum, term| sum + term).map(|spelling| (spelling, symbols.len())))
}

pub fn search(problem: &Problem, work: &mut Work) -> Vec<Law> {
    let ([list], Some(rows)) = (&problem.inputs[..], Rows::of(problem, work)) else { return Vec::new() };
    let lists: Option<Vec<&[i64]>> = (0..rows.len()).map(|row| rows.columns[0].list(row)).collect();
    let mut laws = Vec::new();
    let spellings = lists.map(|lists| spellings(&list.kind, &lists)).unwrap_or_default();
    for (spelling, letters) in spellings.into_iter().filter(|(_, letters)| *letters <= MOST_LETTERS) {
        let words = problem.law(spelling.clone().each(Source::Items("x".into(), list.expr()), None));
        let Some(words) = (!work.is_out()).then(|| rows.run(&words, work)).flatten() else { break };
        for backwards in [false, true] {
            let spell = |row: usize| {
                work.spend(100);
                let word = words.list(row).unwrap_or_default().iter().copied();
                if backwards { word.rev().collect() } else { word.collect() }
            };
            let trie = Trie::new((0..rows.len()).map(spell).zip(rows.target.iter()));
            if let Some((next, values)) = trie.and_then(|trie| trie.automaton(letters, work)) {
                let place = Expr::int(letters as i64) * Expr::var("state") + spelling.clone();
                laws.push(law(problem, Expr::table(next).binary(Binary::Index, place), values, backwards));
            }
        }
    }
    laws
}

fn law(problem: &Problem, step: Expr, values: Vec<i64>, backwards: bool) -> Law {
    let list = &problem.inputs[0];
    let driver = Driver::For(Source::Items("x".into(), Expr::var("items")));
    let repeat = Some(Loop { state: vec![("state".into(), Expr::int(0))], driver, step: vec![step] });
    let read = Function::new("read", vec![("items".into(), list.kind.clone())], Type::Int, Expr::var("state"));
    let mut draft = Draft::new(problem);
    let name = draft.helper(Function { repeat, ..read });
    let state = Expr::call(name, [if backwards { list.expr().slice(None, None, -1) } else { list.expr() }]);
    draft.finish(match problem.target.kind {
        Type::Bool => {
            state.binary(Binary::In, Expr::table((0i64..).zip(values).filter(|(_, v)| *v != 0).map(|(s, _)| s)))
        }
        _ => Expr::table(values).binary(Binary::Index, state),
    })
}
