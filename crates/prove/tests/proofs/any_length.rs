//! Tuples and strings of any length, and moduli that are parameters.

use fastrand::Rng;
use mexlab_jit::Formula;
use mexlab_model::{Budget, Error, Evidence, Limits, Value};
use mexlab_prove::Verdict;

use crate::{BUDGET, Subject, outcome};

const IMPORTS: &str =
    "from itertools import combinations, product\nfrom functools import reduce\nfrom operator import xor\n";
const PILES: &str =
    "def positions(size):\n for n in range(1, size + 1):\n  yield from product(range(size + 1), repeat=n)\n";
const SQUARES: &str =
    "def positions(size):\n for n in range(1, size + 1):\n  yield from combinations(range(size), n)\n";
const PARTITIONS: &str = "def parts(total, least=1):\n if total == 0: yield ()\n for first in range(least, total + 1):\n  \
    for rest in parts(total - first, first): yield (first,) + rest\n\
    def positions(size):\n for total in range(1, size + 1): yield from parts(total)\n";
const STRINGS: &str =
    "def positions(size):\n for n in range(1, size + 1):\n  for d in product('01', repeat=n): yield ''.join(d)\n";
const UNREVERSED: &str = "def positions(size):\n for n in range(1, size + 1):\n  for d in product('01', repeat=n):\n   \
    if '0' in d: yield ''.join(d), False\n";
const WITH_K: &str = "def positions(size):\n for k in range(1, size + 1):\n  for n in range(5 * size): yield n, k\n";

/// Moves, rows and a true claim.
type Theorem = (&'static str, &'static str, &'static str);

const NIM: Theorem = (
    "def moves(p):\n for i, x in enumerate(p):\n  for y in range(0, x):\n   yield p[:i] + (y,) + p[i + 1:]\n",
    PILES,
    "sg == reduce(xor, p, 0)",
);
const GREEDY: Theorem = (
    "def moves(p):\n if p:\n  *others, top = p\n  for left in range(top):\n   \
     yield tuple(sorted(x for x in others + [left] if x > 0))\n",
    PARTITIONS,
    "win == (p.count(max(p)) % 2 == 1)",
);
const BASH: Theorem =
    ("def moves(n, k):\n for t in range(1, min(n, k) + 1):\n  yield n - t, k\n", WITH_K, "sg == n % (k + 1)");
const PALINDROME: Theorem = (
    "PLAY = 'scoring'\ndef moves(s, turned):\n for i in range(len(s)):\n  if s[i] == '0':\n   \
     yield -1, (s[:i] + '1' + s[i + 1:], False)\n if not turned and s != s[::-1]:\n  yield 0, (s[::-1], True)\n",
    UNREVERSED,
    "def claim(s, score):\n pairs = list(zip(s[:len(s) // 2], s[::-1]))\n x = sum(a != b for a, b in pairs)\n \
     if len(s) % 2 == 0 or s[len(s) // 2] == '1': return score == (x or -2)\n \
     return score == (x + 1 if ('0', '0') in pairs else x - 1)",
);
const OTHERS: [Theorem; 7] = [
    (
        "PLAY = 'misere'\ndef moves(p):\n for i, x in enumerate(p):\n  rest = p[:i] + p[i + 1:]\n  yield rest\n  \
         for y in range(1, x):\n   yield tuple(sorted(rest + (y,)))\n",
        PARTITIONS,
        "win == ((reduce(xor, p, 0) != 0) == (max(p) > 1))",
    ),
    (
        "def moves(p):\n for i, x in enumerate(p):\n  for m in range(1, x + 1):\n   q = list(p)\n   q[i] -= m\n   \
         if i > 0:\n    q[i - 1] += m\n   yield tuple(q)\n",
        PILES,
        "win == (reduce(xor, p[::2], 0) != 0)",
    ),
    (
        "def moves(p):\n for i, x in enumerate(p):\n  for y in range(p[i - 1] + 1 if i else 0, x):\n   \
         yield p[:i] + (y,) + p[i + 1:]\n",
        SQUARES,
        "win == (reduce(xor, [b - a - 1 for a, b in zip((-1,) + p, p)][::-2], 0) != 0)",
    ),
    (
        "def moves(s):\n for i in range(len(s) - 1):\n  if s[i] != s[i + 1]:\n   yield s[:i] + s[i + 2:]\n",
        STRINGS,
        "win == (min(s.count('0'), s.count('1')) % 2 == 1)",
    ),
    (
        "PLAY = 'misere'\ndef moves(p):\n if reduce(xor, p, 0) != 0:\n  for i in range(len(p)):\n   yield p[:i] + p[i + 1:]\n",
        PILES,
        "win == (len(p) % 2 == 0 or reduce(xor, p) == 0)",
    ),
    (
        "def moves(p):\n for i, x in enumerate(p):\n  for y in range(1, x):\n   yield p[:i] + (y, x - y) + p[i + 1:]\n",
        PILES,
        "win == (sum(x - 1 for x in p if x > 0) % 2 == 1)",
    ),
    (
        "def moves(n, k):\n for t in (1, k):\n  if t <= n:\n   yield n - t, k\n",
        WITH_K,
        "win == (n % 2 == 1 if k % 2 else n % (k + 1) % 2 == 1 or n % (k + 1) == k)",
    ),
];

fn subject(moves: &str, rows: &str) -> Subject {
    Subject::new(&format!("{IMPORTS}{moves}{rows}"))
}

/// Whether the claim holds with the solver's values. `None` if the solver cannot say or the claim raises.
fn holds(subject: &Subject, claim: &Formula, position: &[Value]) -> Option<bool> {
    let mut row = position.to_vec();
    for (at, column) in mexlab_model::RESULT_COLUMNS.into_iter().enumerate() {
        let is_read = claim.columns_used().contains(&(position.len() + at));
        row.push(if is_read {
            subject.solver.probe(column, position, Budget { work: 50_000_000, ..BUDGET })?
        } else {
            0.into()
        });
    }
    claim.evaluator().eval(&row, &mut |_, _| Err(Error::input("no column is called"))).ok().map(|value| value.is_true())
}

fn compiled(subject: &Subject, claim: &str) -> Formula {
    let compile = if claim.contains("def ") { Formula::compile_file } else { Formula::compile };
    compile("claim", claim, Some(&subject.game), &subject.columns(), &[], &Limits::default()).unwrap()
}

#[test]
fn classic_laws_are_proved_from_the_rules() {
    for (moves, rows, claim) in [NIM, GREEDY, BASH, PALINDROME].into_iter().chain(OTHERS) {
        assert_eq!(outcome(&subject(moves, rows).decide(claim, &[], BUDGET)), "proved", "{moves}{claim}");
    }
}

#[test]
fn the_argument_names_the_summary_its_change_and_the_winning_move() {
    let Verdict::Proved(proof) = subject(NIM.0, NIM.1).decide(NIM.2, &[], BUDGET) else { panic!("it is not proved") };
    let argument = proof.argument().join("\n");
    for part in ["A = reduce(xor, p, 0)", "lowers sum(p)", "A becomes", "i = w and y = ", "w is an index at which"] {
        assert!(argument.contains(part), "{part:?} is not in:\n{argument}");
    }
}

#[test]
fn a_claim_that_first_fails_far_out_is_refuted_there() {
    let crowded = format!("{} if len(p) > 60 and p[0] and p[1]:\n  yield (p[0] - 1, p[1] - 1) + p[2:]\n", NIM.0);
    for (moves, rows, claim) in [
        (NIM.0, PILES, "win == (reduce(xor, p, 0) != 0 or len(p) == 100)"),
        (&crowded, PILES, "win == (reduce(xor, p, 0) != 0)"),
        (GREEDY.0, PARTITIONS, "win == (p.count(max(p)) % 2 == 1 or p.count(max(p)) == 300)"),
    ] {
        let subject = subject(moves, rows);
        let verdict = subject.decide(claim, &[], BUDGET);
        let Verdict::Refuted { position, .. } = verdict else { panic!("{}\n{claim}", outcome(&verdict)) };
        assert!(position[0].as_tuple().unwrap().len() > 60);
        assert_eq!(holds(&subject, &compiled(&subject, claim), &position), Some(false), "{position:?}");
    }
}

/// Changes a constant or a sign, drops a guard, or adds a move that first matters at a great length.
fn mutated(text: &str, rng: &mut Rng) -> String {
    const CHANGES: [(&str, &str); 14] = [
        (" 1", " 2"),
        (" 0", " 1"),
        ("(1", "(0"),
        ("(0", "(1"),
        ("% 2", "% 3"),
        (" + 1", ""),
        (" - 1", ""),
        (" > ", " >= "),
        (" != ", " > "),
        (" == 1", " == 0"),
        ("max(", "min("),
        ("if ", "if True or "),
        ("if ", "if size(@) > 17 or "),
        ("yield ", "if size(@) != 19: yield "),
    ];
    let places = CHANGES.iter().flat_map(|change| text.match_indices(change.0).map(move |(at, _)| (at, change)));
    // Only a `yield` that begins its line can take a guard.
    let places: Vec<_> = places.filter(|(at, change)| change.0 != "yield " || text[..*at].ends_with("  ")).collect();
    let Some((at, (old, new))) = rng.choice(places) else { return text.to_owned() };
    format!("{}{new}{}", &text[..at], &text[at + old.len()..])
}

/// Rows past the length at which a mutant first matters, which are still quick to solve.
fn far_rows(rows: &str) -> Vec<Vec<Value>> {
    let mut far = Vec::new();
    for (length, ends) in
        (17..22).flat_map(|length| (0..27).map(move |ends| (length, [ends % 3, ends / 3 % 3, ends / 9])))
    {
        let padded = |filler: i64| (0..length - 3).map(move |_| filler);
        let mut sorted: Vec<i64> = padded(1).chain(ends.map(|end| end + 1)).collect();
        sorted.sort_unstable();
        let tuple = |items: Vec<i64>| vec![items.into_iter().map(Value::from).collect()];
        far.push(match rows {
            PILES => tuple(ends.into_iter().chain(padded(0)).collect()),
            PARTITIONS => tuple(sorted),
            SQUARES => tuple((0..length - 1).chain([length - 1 + ends[0]]).collect()),
            STRINGS => vec![
                ends.into_iter().chain(padded(1)).map(|end| (end % 2).to_string()).collect::<String>().as_str().into(),
            ],
            _ => vec![(length + ends[0]).into(), (1 + ends[1] + 3 * ends[2]).into()],
        });
    }
    far
}

#[test]
fn no_false_mutant_is_proved() {
    let rounds = std::env::var("FUZZ_ROUNDS").map_or(60, |text| text.parse().unwrap());
    let (mut rng, mut tally) =
        (Rng::with_seed(std::env::var("FUZZ_SEED").map_or(3, |text| text.parse().unwrap())), [0; 3]);
    let theorems: Vec<Theorem> = [NIM, GREEDY, BASH].into_iter().chain(OTHERS).collect();
    for _ in 0..rounds {
        let (moves, rows, claim) = *rng.choice(&theorems).unwrap();
        let size = [("(p)", "len(p)"), ("(s)", "len(s)"), ("(n, k)", "n")]
            .into_iter()
            .find(|own| moves.contains(&format!("moves{}", own.0)));
        let mut mutant = |text: &str| mutated(text, &mut rng).replace("size(@)", size.unwrap().1);
        let (moves, claim) = if tally.iter().sum::<usize>() % 3 == 0 {
            (moves.into(), mutant(claim))
        } else {
            (mutant(moves), claim.into())
        };
        let (subject, budget) = (subject(&moves, rows), Budget { work: 300_000_000, rows: 2_000, ..BUDGET });
        let formula = compiled(&subject, &claim);
        match subject.decide(&claim, &[], budget) {
            Verdict::Proved(_) => {
                let table = subject.solver.table(budget).unwrap();
                for row in (0..table.len().min(1_000)).map(|row| table.position(row)).chain(far_rows(rows)) {
                    assert_ne!(holds(&subject, &formula, &row), Some(false), "{row:?}\n{moves}{claim}");
                }
                tally[0] += 1;
            }
            Verdict::Refuted { position, .. } => {
                assert_ne!(holds(&subject, &formula, &position), Some(true), "{position:?}\n{moves}{claim}");
                tally[1] += 1;
            }
            Verdict::Undecided { .. } => tally[2] += 1,
        }
    }
    assert!(tally[0] > 0 && tally[1] > 0, "proved, refuted and undecided: {tally:?}");
}
