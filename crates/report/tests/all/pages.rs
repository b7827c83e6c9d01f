use std::collections::BTreeMap;

use mexlab_model::law::Law;
use mexlab_model::{Int, Table, Value};
use mexlab_report::{ClaimSection, Files, LawSection, Report, SweepMember, render, render_sweep};

use crate::laws;
use crate::tables::{impartial, one_pile, palindromes, table, two_piles};

struct Folder(BTreeMap<String, Vec<u8>>);

impl Folder {
    fn new(files: Files) -> Folder {
        let count = files.len();
        let folder = Folder(files.into_iter().collect());
        assert_eq!(folder.0.len(), count, "two files share a name");
        for chart in folder.charts() {
            let picture =
                png::Decoder::new(std::io::Cursor::new(&folder.0[&format!("{chart}.png")])).read_info().unwrap();
            assert!(picture.info().width == 1600 && (300..1600).contains(&picture.info().height), "{chart}");
            let svg = folder.text(&format!("{chart}.svg"));
            assert!(svg.len() < 250_000 && !svg.contains("2147483"), "{chart}");
        }
        folder
    }

    fn charts(&self) -> Vec<&str> {
        self.0.keys().filter_map(|name| name.strip_suffix(".png")).collect()
    }

    fn text(&self, name: &str) -> &str {
        std::str::from_utf8(&self.0[name]).unwrap()
    }
}

fn report<'a>(table: &'a Table, law: Option<&'a Law>) -> Report<'a> {
    let section = |law: &'a Law| LawSection {
        target: law.target.clone(),
        law: Some(law),
        status: "checked".into(),
        evidence: "Holds on every row.".into(),
        ..LawSection::default()
    };
    let laws = Vec::from_iter(law.map(section));
    Report { title: "A game".into(), description: "A game: its rules.".into(), rules: None, table, laws, claim: None }
}

fn folder(table: &Table, law: Option<&Law>) -> Folder {
    Folder::new(render(&report(table, law)).unwrap())
}

fn sequence(terms: impl IntoIterator<Item = (Int, Int)>) -> Table {
    table(&["n"], &["a"], terms.into_iter().map(|(n, a)| vec![n.into(), a.into()]))
}

fn power(base: i64, exponent: i64) -> Int {
    Int::Small(base).pow(&exponent.into()).unwrap()
}

#[test]
fn a_period_is_folded_with_its_exceptions_counted() {
    let law = laws::kayles();
    let files = folder(&one_pile(&law, 0..2000), Some(&law));
    assert_eq!(files.charts(), ["sg-folded", "sg-start"]);
    assert!(files.text("README.md").starts_with("# A game\n\nIts rules.\n\n## Laws\n\n### sg: checked\n"));
    for words in ["A game: sg folded at period 12", "From n = 71 ", "off the period (14 values)"] {
        assert!(files.text("sg-folded.svg").contains(words), "{words}");
    }
}

#[test]
fn powers_get_a_logarithmic_axis() {
    let law = laws::boxes();
    let files = folder(&one_pile(&law, 1..5000), Some(&law));
    assert_eq!(files.charts(), ["losing-in-order", "sg-log", "sg-start"]);
    assert!([">4,095<", "n (log scale)", "2¹⁰"].iter().all(|words| files.text("losing-in-order.svg").contains(words)));
}

#[test]
fn many_rows_are_binned() {
    let mut rng = fastrand::Rng::with_seed(1);
    let files =
        folder(&impartial(&["n"], (0..200_000_i64).map(|n| (vec![n.into()], rng.i64(0..=n.isqrt() / 2)))), None);
    assert_eq!(files.charts(), ["losing-in-order", "sg-all", "sg-counts", "sg-start"]);
    let counts =
        files.text("sg-counts.csv").lines().skip(1).map(|line| line.split_once(',').unwrap().1.parse::<i64>().unwrap());
    assert_eq!(counts.sum::<i64>(), 200_000);
}

#[test]
fn more_integers_get_maps_and_slices() {
    assert_eq!(folder(&two_piles(300), None).charts(), ["losing-map", "sg-all", "sg-start"]);
    let piles = (0..16 * 16 * 8).map(|i: i64| [i / 256, i / 16 % 16, i % 16]);
    let files = folder(
        &impartial(&["k", "a", "b"], piles.map(|[k, a, b]| (vec![k.into(), a.into(), b.into()], k ^ a ^ b))),
        None,
    );
    assert_eq!(files.charts(), ["losing-slices", "sg-slices"]);
    assert!(
        files.text("sg-slices.svg").contains("6 of the 8 slices") && files.text("sg-slices.svg").contains(">k = 5<")
    );
}

#[test]
fn every_choice_of_the_other_inputs_is_a_slice_of_its_own() {
    let position = |i: i64| [i / 64 % 8, i / 8 % 8, i % 8, i / 512 % 7, i / 3584 % 7].map(Value::from).to_vec();
    let files = folder(&impartial(&["a", "b", "c", "d", "e"], (0..512 * 49).map(|i| (position(i), i % 3))), None);
    assert!(files.text("sg-slices.svg").contains("6 of the 392 slices"));
}

#[test]
fn strings_are_charted_case_by_case_and_counted_by_feature() {
    let law = laws::palindrome();
    let table = palindromes(&law);
    let files = folder(&table, Some(&law));
    assert!(
        ["score against x, case by case", "x + 1 if m and z &gt; 0"]
            .iter()
            .all(|w| files.text("score-by-feature.svg").contains(w))
    );
    let counts = files.text("score-by-feature.csv");
    // The strings 0, 101, 11011, 1110111 and 111101111.
    assert!(counts.starts_with("x,z,m,score,rows\n0,0,true,-1,5\n"), "{counts}");
    assert_eq!(render(&report(&table, Some(&law))).unwrap(), render(&report(&table, Some(&law))).unwrap());
    assert!(
        folder(&table, None)
            .text("score-by-feature.csv")
            .starts_with("length of s,count of '0' in s,runs in s,score,rows\n")
    );
}

#[test]
fn a_refuted_claim_shows_where_it_fails() {
    let (law, strings) = (laws::kayles(), laws::palindrome());
    let tables = [
        (one_pile(&law, 0..2000), "claim-map"),
        (two_piles(100), "claim-map"),
        (palindromes(&strings), "claim-by-feature"),
    ];
    for (table, chart) in tables {
        let claim =
            ClaimSection { text: "sg < 9".into(), verdict: "Refuted.".into(), failing_rows: vec![1500, 1507, 1900] };
        let files = Folder::new(render(&Report { claim: Some(claim), ..report(&table, None) }).unwrap());
        assert!(files.text(&format!("{chart}.svg")).contains("the claim fails"));
        assert!(files.text("README.md").contains("Where it fails. All 3 rows."));
    }
}

#[test]
fn odd_tables_are_drawn() {
    let extremes = [i64::MIN, 0, i64::MAX].map(Int::from);
    let far_pairs = (0..30).map(|i: i64| (vec![(i * i * i * 1000).into(), (-i * 7).into()], i));
    let tables = [
        sequence([(Int::Small(5), Int::Small(7))]),
        sequence((-40..40_i64).map(|n| (n.into(), Int::Small(-3)))),
        sequence((0..900).map(|n| (n.into(), power(-7, n)))),
        sequence((0..40).map(|n| (power(10, n), n.into()))),
        sequence((0..50_i64).map(|n| (&power(10, 30) + &Int::from(n), (n % 7).into()))),
        sequence((0..50_i64).map(|n| (n.into(), extremes[n as usize % 3].clone()))),
        sequence((0..50_i64).map(|n| (n.into(), (n % 2 * 9_000_000_000_000).into()))),
        impartial(&["a", "b"], far_pairs),
        impartial(&["t"], (0..3).map(|n| (vec![(0..n).map(Value::from).collect()], n))),
        table(&["n"], &["win"], (0..90_i64).map(|n| vec![n.into(), (n % 4 != 1).into()])),
    ];
    for table in &tables {
        assert!(!folder(table, None).charts().is_empty(), "{table:?}");
    }
    let words = table(&["n"], &["word"], [vec![1.into(), "one".into()]]);
    for table in [Table::default(), two_piles(0), words] {
        assert_eq!(Vec::from_iter(folder(&table, None).0.keys()), ["README.md", "index.html"]);
    }
}

#[test]
fn users_text_stays_text() {
    const NASTY: &str = "=<script>&|*[x](y)`\u{0}";
    let table = table(&[NASTY], &["../<b>"], (0..9_i64).map(|n| vec![n.into(), (n * n).into()]));
    let mut report = report(&table, None);
    (report.title, report.description, report.rules) =
        (NASTY.into(), "# <script>".into(), Some("```\n</pre><script>".into()));
    let files = Folder::new(render(&report).unwrap());
    assert_eq!(files.charts(), ["result-1-start"]);
    for name in ["index.html", "result-1-start.svg"] {
        assert!(["<script", "<b>", "\0"].iter().all(|markup| !files.text(name).contains(markup)), "{name}");
    }
    let markdown = files.text("README.md");
    assert!(markdown.starts_with("# \\=&lt;script&gt;&amp;\\|\\*\\[x\\](y)\\`\n\n\\# &lt;script&gt;\n"), "{markdown}");
    assert!(markdown.contains("````python\n```\n</pre><script>\n````"));
    let member = SweepMember { parameters: vec![("@A".into(), "=1+1".into())], ..SweepMember::default() };
    assert!(Folder::new(render_sweep("", &[member]).unwrap()).text("members.csv").contains("law\n'=1+1,"));
}

#[test]
fn what_the_font_lacks_is_kept_in_svg_and_replaced_in_png() {
    let drawn = |title: &str, name: &str| {
        let table = impartial(&[name], (0..3).map(|n| (vec![n.into()], n)));
        Folder::new(render(&Report { title: title.into(), ..report(&table, None) }).unwrap())
    };
    let (chinese, plain) = (drawn("HDU 2897 邂逅明下", "石子"), drawn("HDU 2897", "column 1"));
    assert!(chinese.text("sg-start.svg").contains("HDU 2897 邂逅明下: sg against 石子"));
    assert!(chinese.0["sg-start.png"] == plain.0["sg-start.png"]);
}

#[test]
fn a_sweep_charts_its_periods() {
    let member = |parameter: Value, period: i64| SweepMember {
        parameters: vec![("TAKE".into(), parameter)],
        status: if period == 5 { "failed" } else { "proved" }.into(),
        period: (period != 5).then_some(period as u64),
        preperiod: (period != 5).then_some(period as u64 % 4),
        largest: Some(period % 3),
        losing_share: Some(1.0 / period as f64),
        ..SweepMember::default()
    };
    let pairs = (1..13).flat_map(|b| (1..b).map(move |a| member([a, b].map(Value::from).into_iter().collect(), a + b)));
    let files = Folder::new(render_sweep("Subtraction games", &pairs.collect::<Vec<_>>()).unwrap());
    assert_eq!(
        files.charts(),
        ["largest-map", "losing-counts", "period-by-parameter", "period-counts", "period-map", "preperiod"]
    );
    assert!(files.text("period-map.svg").contains("The 64 of 66 members"));
    assert!(files.text("README.md").contains("| failed | 2 |\n| proved | 64 |"));

    let codes: Vec<_> = (2..40).map(|code| member(format!("0.{code:02o}").as_str().into(), code * code)).collect();
    assert!(
        Folder::new(render_sweep("Octal games", &codes).unwrap()).text("period-by-parameter.svg").contains(">0.02<")
    );
    assert!(Folder::new(render_sweep("Nothing", &[]).unwrap()).charts().is_empty());
}
