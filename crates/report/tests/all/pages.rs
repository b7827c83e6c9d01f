use std::collections::BTreeMap;

use mexlab_model::law::Law;
use mexlab_model::{Int, Table, Value};
use mexlab_report::{
    ChartChoices, ClaimSection, ColourScale, Files, LawSection, Report, SweepMember, render, render_sweep,
};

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
    Report {
        title: "A game".into(),
        description: "A game: its rules.".into(),
        rules: None,
        table,
        laws,
        claim: None,
        charts: ChartChoices::default(),
    }
}

fn folder(table: &Table, law: Option<&Law>) -> Folder {
    Folder::new(render(&report(table, law)).unwrap())
}

fn sweep(title: &str, members: &[SweepMember]) -> Folder {
    Folder::new(render_sweep(title, members, &ChartChoices::default()).unwrap())
}

fn chosen(table: &Table, axes: &[&str], ranges: &[&str], colour_scale: ColourScale) -> mexlab_model::Result<Folder> {
    let axes = axes.iter().map(|name| (*name).to_owned()).collect();
    let charts =
        ChartChoices { axes, ranges: ranges.iter().map(|range| range.parse().unwrap()).collect(), colour_scale };
    render(&Report { charts, ..report(table, None) }).map(Folder::new)
}

fn grid(side: i64, value: impl Fn(i64, i64) -> Value) -> Table {
    let rows = (1..=side).flat_map(|a| (1..=side).map(move |b| (a, b)));
    table(&["a", "b"], &["v"], rows.map(|(a, b)| vec![a.into(), b.into(), value(a, b)]))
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
fn a_map_has_a_pixel_for_each_cell() {
    let ink = |side: i64| {
        let files = folder(&grid(side, |a, b| ((a + b) % 2).into()), None);
        let mut picture = png::Decoder::new(std::io::Cursor::new(&files.0["v-all.png"])).read_info().unwrap();
        let mut pixels = vec![0; picture.output_buffer_size().unwrap()];
        picture.next_frame(&mut pixels).unwrap();
        // Along a line of a chequerboard, each cell begins a new run of one colour.
        let runs = |line: &[u8]| Vec::from_iter(line.chunks(3)).chunk_by(|a, b| a == b).count();
        (
            pixels.chunks(3 * 1600).filter(|line| runs(line) >= side as usize).count(),
            files.text("v-all.svg").contains("mean"),
        )
    };
    assert!(matches!(ink(997), (997.., false)));
    assert_eq!(ink(1200), (0, true));
}

#[test]
fn colours_turn_logarithmic_when_a_few_values_drown_the_rest() {
    let (even, spiked) =
        (grid(40, |a, b| (a + b).into()), grid(40, |a, b| if a == b { 5000 } else { a % 7 + b % 3 }.into()));
    let is_log =
        |table, ranges, scale| chosen(table, &[], ranges, scale).unwrap().text("v-all.svg").contains("(log scale)");
    assert!(is_log(&spiked, &[], ColourScale::Auto) && !is_log(&even, &[], ColourScale::Auto));
    assert!(is_log(&even, &[], ColourScale::Log) && !is_log(&spiked, &[], ColourScale::Linear));
    let clipped = chosen(&spiked, &[], &["v=..8"], ColourScale::Auto).unwrap();
    assert!(["All 1,600 rows. Values beyond", ">8<"].iter().all(|words| clipped.text("v-all.svg").contains(words)));
}

#[test]
fn axes_and_ranges_can_be_chosen() {
    let piles = (0..16 * 16 * 8).map(|i: i64| [i / 256, i / 16 % 16, i % 16]);
    let piles = impartial(&["k", "a", "b"], piles.map(|[k, a, b]| (vec![k.into(), a.into(), b.into()], k ^ a ^ b)));
    let says = |axes, ranges, chart: &str, words: &str| {
        let files = chosen(&piles, axes, ranges, ColourScale::Auto).unwrap();
        assert!(files.text(chart).contains(words), "{words}");
    };
    says(&["b", "k"], &[], "sg-slices.svg", "sg by b and k");
    says(&["a", "sg"], &[], "sg-all.svg", "sg against a");
    says(&[], &["k=3..3", "a=4.."], "sg-start.svg", "Only where 3 ≤ k ≤ 3 and 4 ≤ a. All 192 rows.");
    let refusal = |axes, ranges| chosen(&piles, axes, ranges, ColourScale::Auto).err().unwrap().to_string();
    assert!(refusal(&["z"], &[]).contains("--axes: there is no column z"));
    assert!(refusal(&["a", "a"], &[]).contains("two different ones"));
    assert!(refusal(&[], &["k=9.."]).contains("no row has 9 ≤ k"));
}

#[test]
fn fractions_are_charted() {
    let ratio = |a: i64, b: i64| Value::ratio(&a.into(), &b.into()).unwrap();
    let chances = folder(&table(&["n"], &["p"], (1..30_i64).map(|n| vec![n.into(), ratio(n, n + 1)])), None);
    assert!(chances.text("p-start.svg").contains(">0.90<") && chances.text("README.md").contains("| 3 | 3/4 |"));
    assert!(folder(&grid(6, |a, b| ratio(a, a + b)), None).text("v-start.svg").contains(">5/11<"));
}

#[test]
fn a_candidate_does_not_pass_for_a_law() {
    let (law, table) = (laws::boxes(), two_piles(3));
    let section =
        LawSection { target: "sg".into(), candidates: vec![(&law, "Too few rows test it.")], ..LawSection::default() };
    let files = Folder::new(render(&Report { laws: vec![section], ..report(&table, None) }).unwrap());
    let words = ["no law found", "it is not a law. Too few rows test it.", "Unconfirmed: "];
    assert!(["README.md", "index.html"].iter().all(|page| words.iter().all(|words| files.text(page).contains(words))));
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
    assert!(sweep("", &[member]).text("members.csv").contains("law\n'=1+1,"));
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
    let files = sweep("Subtraction games", &pairs.collect::<Vec<_>>());
    assert_eq!(
        files.charts(),
        ["largest-map", "losing-counts", "period-by-parameter", "period-counts", "period-map", "preperiod"]
    );
    assert!(files.text("period-map.svg").contains("The 64 of 66 members"));
    assert!(files.text("README.md").contains("| failed | 2 |\n| proved | 64 |"));

    let codes: Vec<_> = (2..40).map(|code| member(format!("0.{code:02o}").as_str().into(), code * code)).collect();
    assert!(sweep("Octal games", &codes).text("period-by-parameter.svg").contains(">0.02<"));
    assert!(sweep("Nothing", &[]).charts().is_empty());
}
