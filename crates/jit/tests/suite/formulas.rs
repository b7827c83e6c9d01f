use mexlab_jit::{Formula, evaluate};
use mexlab_model::{Error, Limits, Result, Value};

use crate::compile;

const GAME: &str = "\
from math import isqrt
import itertools
BASE = 3
UNUSED = 5
POWERS = []
for i in range(3):
    POWERS.append(BASE**i)

def power(n):
    return BASE**n

def root(n: int):
    return isqrt(n) + POWERS[1]

def moves(n):
    yield n - 1
";

/// On the row n = 100, root = 13, sg = 7, where `sg(m)` is `m + 1` and fails below 0.
fn on_a_row(text: &str, file: bool) -> Result<String> {
    let game = compile(GAME)?;
    let compile = if file { Formula::compile_file } else { Formula::compile };
    let formula = compile("claim", text, Some(&game), &["n", "root", "sg"], &["sg"], &Limits::default())?;
    let mut lookup = |name: &str, position: &[Value]| match position[0].to_i64() {
        Some(m @ 0..) => Ok((m + 1).into()),
        _ => Err(Error::budget(format!("no {name} at {position:?}"))),
    };
    Ok(formula.evaluator().eval(&[100, 13, 7].map(Value::from), &mut lookup)?.to_string())
}

#[test]
fn integers_are_unbounded_inside_helpers_too() {
    assert_eq!(on_a_row("power(n) // power(n - 2), (2**n).bit_length(), -2**n % 7", false).unwrap(), "(9, 101, 5)");
    assert_eq!(
        on_a_row("isqrt(5 * 10**40), abs(-2**63), sum(2**62 for _ in range(4))", false).unwrap(),
        "(223606797749978969640, 9223372036854775808, 18446744073709551616)"
    );
    assert_eq!(
        on_a_row("comb(n, 50), 2**64 in {2**64}, max(2**n, 1) > 2**99, int(str(7**30)) == 7**30", false).unwrap(),
        "(100891344545564193334812497256, True, True, True)"
    );
}

#[test]
fn a_column_is_a_value_and_may_be_called() {
    assert_eq!(on_a_row("sg + sg(2 * n) + sum(sg(k) for k in range(2))", false).unwrap(), "211");
    assert_eq!(on_a_row("root == root(n)", false).unwrap(), "True");
    assert_eq!(on_a_row("sg(-n)", false), Err(Error::budget("no sg at [-100]")));
}

#[test]
fn a_file_defines_claim() {
    let file = "HALF = 2\ndef other(n):\n    return sg(n // HALF)\ndef claim(sg, n, extra=1):\n    return sg + sg(0) + other(n) + extra";
    assert_eq!(on_a_row(file, true).unwrap(), "60");
}

#[test]
fn it_knows_the_columns_that_it_needs() {
    let formula =
        |text| Formula::compile("claim", text, None, &["n", "win", "sg"], &["sg"], &Limits::default()).unwrap();
    assert_eq!((formula("win or n").columns_used(), formula("win or n").calls_columns()), (&[0, 1][..], false));
    assert_eq!((formula("sg(n)").columns_used(), formula("sg(n)").calls_columns()), (&[0][..], true));
}

#[test]
fn collections_come_back_as_tuples() {
    let value = evaluate("[range(2), {3}, (c for c in combinations('ab', 1))]", None, &Limits::default());
    assert_eq!(value.unwrap().to_string(), "((0, 1), (3,), (('a',), ('b',)))");
}

#[test]
fn helpers_are_quoted_with_what_they_need() {
    let game = compile(GAME).unwrap();
    let expected = "from math import isqrt\nBASE = 3\nPOWERS = []\n\nfor i in range(3):\n    POWERS.append(BASE**i)\n\n\
                    def root(n: int):\n    return isqrt(n) + POWERS[1]\n";
    assert_eq!(game.program().helper_source("root").unwrap(), expected);
    let claim = game.program().claim("claim", "gcd(n, UNUSED)", &["n"], &[], &Limits::default()).unwrap();
    assert_eq!(claim.preamble(), "from math import gcd\nUNUSED = 5\n");
}

#[test]
fn mistakes_in_claims() {
    let claims = ["sg = n", "n && sg", "gs == 1", "n(1)", "sqrt(n)", "n // (sg - 7)", "None", " ", "9**9**9"];
    let files = ["def claim(m): return m", "def check(n): return n"];
    let all = claims.iter().map(|text| (text, false)).chain(files.iter().map(|text| (text, true)));
    let messages: Vec<String> = all.map(|(text, file)| on_a_row(text, file).unwrap_err().to_string()).collect();
    insta::assert_snapshot!(messages.join("\n\n"));
}
