//! `start`, `answer`, partisan moves, and frozensets in positions.

use mexlab_jit::CompiledGame;
use mexlab_model::{Game, Genre, Int, Limits, Options, Side, Value, packed};

use crate::{compile, listed, rows};

fn row(parts: &[i64]) -> Vec<u8> {
    packed::pack(&parts.iter().copied().map(Value::from).collect::<Vec<_>>()).unwrap()
}

fn refusal(text: &str) -> String {
    compile(text).err().expect("it is refused").to_string()
}

#[test]
fn start_turns_a_row_into_a_position() {
    let game = compile("def start(rows, cols): return (1,) * rows * cols\ndef moves(cells): yield cells[1:]").unwrap();
    assert_eq!(game.info().inputs(), ["rows", "cols"]);
    assert_eq!(format!("{:?}", rows(&game, 1, 9).unwrap()), "[[0, 0], [0, 1], [1, 0], [1, 1]]");
    let mut position = vec![7];
    game.worker().start(&row(&[1, 2]), &mut position).unwrap();
    assert_eq!(format!("{:?}", packed::unpack(&position, &[])), "[(1, 1)]");

    let game = compile("def start(n): return n\ndef moves(a, b): pass").unwrap();
    let error = game.worker().start(&row(&[3]), &mut position).unwrap_err().to_string();
    assert!(error.starts_with("`start` returns 3, but moves takes 2 (a, b), at n=3"), "{error}");
    assert_eq!(compile("start = 4\ndef moves(n): pass").unwrap().info().start, None);
}

#[test]
fn equal_frozensets_are_one_position() {
    let text = "def start(n): return frozenset([(300, 1), (0, 8), (0, 0)][::n])
def moves(cells): return [cells - {cell} for cell in sorted(cells)]";
    let game = compile(text).unwrap();
    let (mut worker, mut forwards, mut backwards, mut options) = (game.worker(), vec![], vec![], Options::default());
    worker.start(&row(&[1]), &mut forwards).unwrap();
    worker.start(&row(&[-1]), &mut backwards).unwrap();
    assert_eq!(forwards, backwards);
    worker.options(&forwards, &mut options).unwrap();
    assert_eq!(format!("{:?}", listed(&options)[0]), "[0, ((0, 8), (300, 1))]");
}

#[test]
fn a_brute_force_has_unbounded_integers_and_rows_from_one() {
    let game = compile("MOD = 7\ndef answer(n, k, base=10): return base ** (n * k)").unwrap();
    assert_eq!((game.info().genre, &game.info().modulus), (Genre::Function, &Some(Int::Small(7))));
    assert_eq!(format!("{:?}", rows(&game, 2, 9).unwrap()), "[[1, 1], [1, 2], [2, 1], [2, 2]]");
    assert!(rows(&game, 0, 9).unwrap().is_empty());
    assert_eq!(game.worker().answer(&row(&[5, 5])).unwrap().to_string(), format!("1{}", "0".repeat(25)));

    let text = "def moves(n): yield n - 1\ndef count(n): return 2 * n";
    let game = CompiledGame::compile_function("f.py", text, "count", &[], &Limits::default()).unwrap();
    assert_eq!(game.worker().answer(&row(&[4])).unwrap(), 8.into());
    assert!(refusal("MOD = 0\ndef answer(n): return n").starts_with("MOD must be an integer above 1"));
    assert!(refusal("def answer(n): yield n").starts_with("`answer` must `return` its result"));
    assert_eq!(compile("MOD = 7\ndef moves(n): pass").unwrap().info().modulus, None);
}

#[test]
fn each_side_has_its_own_moves() {
    let sides = "def left_moves(n): yield n - 1\ndef right_moves(n): yield n - 2\n";
    let (game, mut options) = (compile(sides).unwrap(), Options::default());
    let mut worker = game.worker();
    for (side, after) in [(Side::Left, 4), (Side::Right, 3)] {
        worker.options_of(side, &row(&[5]), &mut options).unwrap();
        assert_eq!(listed(&options), [[0.into(), after.into()]]);
    }
    let both = format!("{sides}def moves(n): return [*left_moves(n), *right_moves(n)]");
    assert_eq!(compile(&both).unwrap().info().genre, Genre::Impartial);
    assert!(refusal(&format!("{sides}def moves(n): pass")).starts_with("the file has both `moves` and"));
    assert!(refusal("def left_moves(n): pass").contains("no function named `right_moves`"));
    assert!(refusal(&format!("{sides}PLAY = 'misere'")).contains("under normal play"));
}

#[test]
fn a_title_is_not_cut_inside_brackets() {
    assert_eq!(compile("'(s,t)-Wythoff: take.'\ndef moves(n): pass").unwrap().info().title, "(s,t)-Wythoff");
}

#[test]
fn only_a_claim_divides_integers_exactly() {
    assert_eq!(mexlab_jit::evaluate("6 / 8", None, &Limits::default()).unwrap().to_string(), "3/4");
    let game = "from fractions import Fraction\ndef moves(n): yield Fraction(n)";
    assert!(refusal(game).contains("only a brute force"));
}

#[test]
fn a_claim_hands_partisan_values_to_its_look_up() {
    let claim = "value + 1 <= '*', value == value";
    let formula = mexlab_jit::Formula::compile("claim", claim, None, &["value"], &[], &Limits::default()).unwrap();
    let mut asked = Vec::new();
    let result = formula.with_games(&["value"]).evaluator().eval(&["^".into()], &mut |name, operands| {
        asked.push(format!("{} {name} {}", operands[0], operands[1]));
        Ok(if name == "+" { "1^".into() } else { (operands[0] <= operands[1]).into() })
    });
    assert_eq!(result.unwrap().to_string(), "(False, True)");
    assert_eq!(asked[..2], ["'^' + 1", "'1^' <= '*'"]);
}

#[test]
fn long_tables_of_data_compile() {
    let entries: Vec<String> = (1..12_000).map(|k| format!("{k}: [{}, K]", k - 1)).collect();
    let lines: String = (0..5_000).map(|k| format!("H[{k}] = {{{k}}}\n")).collect();
    let table = entries.join(", ");
    let text = format!("K = 3\nG = {{{table}}}\nH = {{}}\n{lines}def moves(n): return [*G[n], *H[n], *{{{table}}}[n]]");
    let found = crate::moves(&mut *compile(&text).unwrap().worker(), &[9.into()]).unwrap();
    assert_eq!(format!("{found:?}"), "[[0, 8], [0, 3], [0, 9], [0, 8], [0, 3]]");
}
