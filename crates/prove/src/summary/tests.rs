//! Random Python, as CPython runs it, as the compiled code does, and as it is read for proofs.

use std::io::Write;
use std::process::{Command, Stdio};

use fastrand::Rng;
use mexlab_form::open::Shape;
use mexlab_form::{Form, Values};
use mexlab_jit::Formula;
use mexlab_lang::Program;
use mexlab_model::{Error, Int, Limits, Value};

use super::board::{Board, Game, all_hold};
use super::facts::{self, Position};
use crate::work::Work;

const NAMES: [&str; 3] = ["n", "t", "s"];
const HELPERS: &str = "\
from functools import reduce
from itertools import accumulate, combinations, groupby, pairwise
from math import gcd, isqrt
from operator import add, xor
def put(t, i, x):
 u = list(t)
 if x % 3: u[i] = x
 if x > 1: u[i - 1] += 2
 return u
def drop(t, i):
 u = list(t)
 if i % 2: del u[i]
 else: u.append(u.pop(i) + 1)
 return u
def edit(t, i, x):
 u = list(t)
 u.insert(i, x)
 if x > 0: u.remove(max(u))
 else: u.reverse()
 u[i:x] = [7, i]
 return u
def order(t):
 u = list(t)
 u.sort(reverse=True)
 return u
def middle(t):
 a, *b, c = t
 return b + [a - c]
def gather(t, k):
 total, bits, best = k, 0, k
 for i, x in enumerate(t):
  if x > k: total += x - i
  bits ^= x
  if x > best: best = x
 return total + 3 * bits - best
def runs(t):
 return [list(run) for _, run in groupby(t)]
def halve(n):
 k = 0
 while n > 1: n, k = n // 2, k + 1
 return k
";

/// A capital between braces stands for a number, a truth, a list or a string.
const NUMBERS: &str = "{N} + {N}|{N} - {N}|{N} * {N}|{N} // {N}|{N} % {N}|{N} ^ {N}|{N} & {N}|-{N}|abs({N})|min({N}, {N})\
    |{N} if {B} else {N}|{N} or {N}|{N} and {N}|int({B})|gcd({N}, {N})|isqrt({N})|{N}.bit_length()|{N} >> 1|halve({N})\
    |divmod({N}, 3)[1]|bin({N}).count('1')|{0: 4, 1: 5}.get({N}, 6)|len({}.values()) + len({1: 2}.items())|(3, 1, 4)[{N}]\
    |len({L})|sum({L})|max({L})|min({L}, default={N})|{L}[{N}]|{L}.count({N})|{L}.index({N})|reduce(xor, {L}, {N})\
    |reduce(add, {L})|reduce(lambda a, b: max(a, b), {L})|len(set({L}))|gather({L}, {N})|len(runs({L}))\
    |max(len(run) for run in runs({S}))|sum(a > b for a, b in combinations({L}, 2))|sum(a * i for i, a in enumerate({L}))\
    |sum(a != b for a, b in zip({S}, {S}))|sum(b - a > 0 for a, b in pairwise({L}))|len({S})|{S}.count('0')|{S}.count('01')\
    |{S}.count('00')|{S}.find({S})|{S}.rfind('1')|ord({S}[{N}])|sum(int(c) for c in {S})";
const TRUTHS: &str = "{N} < {N}|{N} == {N}|not {N}|{B} and {B}|{B} or {B}|{N} in {L}|{L} == {L}|{S} == {S}|{S} in {S}|bool({L})\
    |any(x > {N} for x in {L})|all(x % 2 for x in {L})|{S}.startswith({S})|{S}.endswith('0')|{S}[{N}] < {S}[0]\
    |{N} in range({N}, {N}, 2)|bool({}.values())|tuple({L}) == t";
const LISTS: &str = "{L}[{N}:]|{L}[:{N}]|{L}[{N}:{N}]|{L}[::2]|{L}[{N}::-1]|{L}[::-2]|{L}[1:{N}:3]|{L} + {L}|{L} + [{N}] + {L}\
    |[{N}] * {N}|sorted({L})|order({L})|list(reversed({L}))|[x for x in {L} if x > {N}]|[x - 1 for x in {L}]\
    |[a + b for a, b in zip({L}, {L})]|list(range({N}, {N}))|list(accumulate({L}))|put({L}, {N}, {N})|drop({L}, {N})\
    |edit({L}, {N}, {N})|middle({L})|{L} if {B} else {L}|list(t[:n] + (5,) + t[n + 1:])|list(t[:n] + t[n + 1:])";
const STRINGS: &str = "{S}[{N}:]|{S}[:{N}]|{S}[::-1]|{S}[1::2]|{S} + {S}|{S}[{N}]|'1' * {N}|{S}.replace('0', '1')\
    |{S}.replace('01', '', 1)|{S}.strip('0')|{S}.lstrip('1')|{S}.rstrip('0')|''.join(sorted({S}))|{S} if {B} else {S}\
    |''.join('1' if c == '0' else '0' for c in {S})|''.join(c for c in {S} if c != '1')|s[:n] + '1' + s[n + 1:]";

fn python(rng: &mut Rng, sort: char, depth: usize) -> String {
    let (leaves, forms) = match sort {
        'N' => ("n|n|0|1|2|-1|len(t)", NUMBERS),
        'B' => ("n > 1|n % 2 == 0", TRUTHS),
        'L' => ("list(t)|list(t)|list(t)|[n, 2]", LISTS),
        _ => ("s|s|s|'01'", STRINGS),
    };
    let choices: Vec<&str> = if depth == 0 || rng.u8(..8) == 0 { leaves } else { forms }.split('|').collect();
    let mut text = rng.choice(choices).unwrap().to_owned();
    while let Some((at, sort)) = "NBLS".chars().find_map(|sort| Some((text.find(&format!("{{{sort}}}"))?, sort))) {
        let inner = depth - rng.usize(1..=depth.min(2));
        text.replace_range(at..at + 3, &python(rng, sort, inner));
    }
    format!("({text})")
}

fn positions(rng: &mut Rng, count: usize) -> Vec<Position> {
    let mut position = |_| {
        let items: Value = (0..rng.usize(..7)).map(|_| Value::from(rng.i64(-1..5))).collect();
        let text: String = (0..rng.usize(..7)).map(|_| rng.choice(['0', '1']).unwrap()).collect();
        vec![rng.i64(-2..6).into(), items, text.as_str().into()]
    };
    (0..count).map(&mut position).collect()
}

/// For each expression and position, its value unless it raises.
fn by_cpython(expressions: &[String], positions: &[Position]) -> Vec<Vec<Option<Int>>> {
    let rows: Value = positions.iter().map(|position| position.iter().cloned().collect::<Value>()).collect();
    let script = format!(
        "{HELPERS}def value(f, row):\n try: return int(f(*row))\n except Exception: return '?'\n\
         for text in {expressions:?}:\n f = eval('lambda n, t, s: ' + text)\n print(*(value(f, row) for row in {rows}))\n"
    );
    let mut python = Command::new("python3").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    python.stdin.take().unwrap().write_all(script.as_bytes()).unwrap();
    let output = String::from_utf8(python.wait_with_output().unwrap().stdout).unwrap();
    output.lines().map(|line| line.split(' ').map(|word| word.parse().ok()).collect()).collect()
}

fn parsed(text: &str) -> Program {
    Program::parse("game.py", text, &[], &Limits::default()).unwrap_or_else(|error| panic!("{error}"))
}

fn game<'a>(rules: &'a Program, work: &'a Work) -> Game<'a> {
    let (names, shapes) = (NAMES.map(String::from).into(), vec![Shape::Number, Shape::Numbers, Shape::Text]);
    Game { rules, names, shapes, work, suspects: Default::default() }
}

/// As the reading for integers has it, with the sequences as constants. `None` if it gives up or may raise.
fn by_form(expression: &str, position: &[Value]) -> Option<Int> {
    let text = format!("{HELPERS}def moves(n):\n t, s = {}, {}\n yield {expression}\n", position[1], position[2]);
    let (form, mut values, mut found) = (Form::of(&parsed(&text)).ok()?, Values::of(position[0].to_int()), None);
    for fault in &form.faults {
        values.each(&fault.binders, &fault.guard, &mut 10_000, &mut |_| None)?;
    }
    for family in &form.moves {
        values.each(&family.binders, &family.guard, &mut 10_000, &mut |values| {
            found = values.term(&family.components[0][0]);
            Some(())
        })?;
    }
    found
}

#[test]
fn every_reading_of_python_agrees_with_cpython() {
    let setting = |name: &str, default: u64| std::env::var(name).map_or(default, |text| text.parse().unwrap());
    let mut rng = Rng::with_seed(setting("FUZZ_SEED", 1));
    let expressions: Vec<String> = (0..setting("FUZZ_ROUNDS", 300)).map(|_| python(&mut rng, 'N', 3)).collect();
    let (positions, rules) = (positions(&mut rng, 12), parsed("def moves(n, t, s): return []"));
    let (expected, work, mut agreed) = (by_cpython(&expressions, &positions), Work::unlimited(), [0; 3]);
    assert_eq!(expected.len(), expressions.len());
    let game = game(&rules, &work);
    for (expression, expected) in expressions.iter().zip(expected) {
        let text = format!("{HELPERS}def claim(n, t, s):\n return {expression}\n");
        let compiled = Formula::compile_file("claim.py", &text, None, &NAMES, &[], &Limits::default()).unwrap();
        let board = Board::new(&game, &[]).unwrap();
        let cell = |name: &str| Some(board.position[NAMES.iter().position(|own| *own == name)?].clone());
        let read = board.world.read(&true.into(), |context| context.expression(compiled.claim(), &[], &cell));
        for (at, (position, expected)) in positions.iter().zip(expected).enumerate() {
            let run = compiled.evaluator().eval(position, &mut |_, _| Err(Error::input("there is no column")));
            assert_eq!(run.ok().and_then(|value| value.to_int()), expected, "{expression} at {position:?}");
            let open = read.as_ref().ok().and_then(|read| {
                board.at(position, |exact, values| {
                    (!exact.cond(values, &read.fails)?).then(|| exact.term(values, &read.value))?
                })
            });
            let closed = (at < 2).then(|| by_form(expression, position)).flatten();
            for (count, value) in
                agreed.iter_mut().zip([&expected, &open, &closed]).filter(|(_, value)| value.is_some())
            {
                assert_eq!(*value, expected, "{expression} at {position:?}");
                *count += 1;
            }
        }
    }
    assert!(agreed[1] * 10 > agreed[0] * 7 && agreed[2] * 20 > agreed[0], "values by each reading: {agreed:?}");
}

#[test]
fn a_fact_means_the_same_as_its_python() {
    let (mut rng, rules, work) = (Rng::with_seed(2), parsed("def moves(n, t, s): return []"), Work::unlimited());
    let (game, positions) = (game(&rules, &work), positions(&mut rng, 40));
    let board = Board::new(&game, &[]).unwrap();
    let mut all = Vec::new();
    for rows in positions.chunks(1).take(10) {
        all.extend(facts::suggested(&game.shapes, rows, &positions));
    }
    assert!(all.len() > 50);
    for fact in all {
        let read =
            board.world.read(&true.into(), |context| all_hold(context, std::slice::from_ref(&fact), &board.position));
        for position in &positions {
            let truth = board.at(position, |exact, values| exact.cond(values, read.as_ref().ok()?));
            assert_eq!(truth, Some(fact.holds(position)), "{} at {position:?}", fact.python(&game.names));
        }
    }
}
