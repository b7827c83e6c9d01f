//! Names, notes, flags and limits of the reader.

use mexlab_model::{ErrorKind, Limits, Role};
use mexlab_store::ReadOptions;

use crate::{read, rows};

fn heading(text: &str, options: &ReadOptions) -> String {
    let table = mexlab_store::read("sample", text.as_bytes(), options, &Limits::default()).unwrap().table;
    let names = |role| table.with_role(role).map(|column| column.name.as_str()).collect::<Vec<_>>().join(" ");
    [Role::Input, Role::Result, Role::Derived].map(names).join(" / ")
}

#[test]
fn columns_get_names_and_roles() {
    for (text, expected) in [
        ("0 0\n1 1\n2 0\n", "n / value / "),
        ("SG[0][1]=0\nSG[0][2]=1\nSG[1][1]=1\n", "n m / sg / "),
        ("x 0 1 2 3\nsg[x] 0 1 0 2\n", "x / sg / "),
        ("l r : 1 2\n1 1\n2 0\nl r : 1 3\n1 1\n2 2\n", "l r n / value / "),
        ("Pile A;Pile B;First wins\n0;0;FALSE\n0;1;TRUE\n", "pile_a pile_b / win / "),
        ("lambda,2nd,x,x,sg\n0,0,0,0,0\n0,0,0,1,1\n", "lambda_ x2nd x x2 / sg / "),
        ("a\\b 1 2 3\n1 0 1 1\n2 1 0 1\n3 1 1 0\n", "a b / value / "),
        ("n,sg,win,half\n0,0,false,0\n1,1,true,0\n", "n / sg win / half"),
        ("n,ways,paths\n0,1,1\n1,1,2\n2,2,4\n", "n / ways paths / "),
        ("n,prime\n1,no\n2,yes\n3,yes\n", "n / prime / "),
        ("y,x\n0,0\n1,1\n4,2\n9,3\n", "x / y / "),
        ("n,answer\n1,True\n2,False\n", "n / answer / "),
        ("# heap grundy\n0 0\n1 1\n2 0\n", "heap / grundy / "),
        ("# Computed by A. Person, 12 May 2010\n0 0\n1 1\n2 0\n", "n / value / "),
        ("# Generated automatically\n0 0\n1 1\n2 0\n", "n / value / "),
        ("n=4 sg=1 0100\nn=5 sg=0 0101\nn=6 sg=2 0110\n", "n / sg / binary"),
    ] {
        assert_eq!(heading(text, &ReadOptions::default()), expected, "{text}");
    }
}

#[test]
fn flags_name_and_choose_columns() {
    let flags = |inputs: &[&str], target: Option<&str>| ReadOptions {
        inputs: inputs.iter().map(|name| name.to_string()).collect(),
        target: target.map(str::to_owned),
        ..ReadOptions::default()
    };
    let bare = "1 1 0\n1 2 1\n2 1 1\n2 2 0\n";
    assert_eq!(heading(bare, &flags(&["a", "b"], Some("sg"))), "a b / sg / ");
    assert_eq!(heading(bare, &flags(&["2", "3"], None)), "n m / value / ");
    assert_eq!(heading("a,b\n5,1\n7,2\n", &flags(&[], Some("a"))), "b / a / ");
    let error = mexlab_store::read("sample", b"a,b\n5,1\n7,2\n", &flags(&["c"], None), &Limits::default());
    assert_eq!(error.unwrap_err().message(), "sample: --inputs names c, but the columns are a, b");
}

#[test]
fn notes_say_what_was_assumed() {
    assert_eq!(
        read("My run\nPNPNN\n").unwrap().notes,
        [
            "read sample as a sequence: 5 rows of n -> win",
            "took each character for one value",
            "assumed that the index starts at 0 (--first-index overrides that)",
            "skipped line 1 (My run)",
            "took 'P' for a loss, 'N' for a win of the player to move",
        ]
    );
    assert_eq!(read("Pile size,sg\n0,0\n1,1\n").unwrap().notes[1], "named the column 'Pile size' pile_size");
}

#[test]
fn an_encoding_can_be_named() {
    let bytes = encoding_rs::BIG5.encode("0 必敗\n1 必勝\n").0;
    let named = |label: &str| {
        let options = ReadOptions { encoding: Some(label.to_owned()), ..ReadOptions::default() };
        mexlab_store::read("sample", &bytes, &options, &Limits::default())
    };
    assert_eq!(rows(&named("big5").unwrap().table), "(0, False) (1, True)");
    assert!(named("utf-8").unwrap_err().message().starts_with("sample, line 1: these bytes are not UTF-8"));
    assert!(named("klingon").unwrap_err().message().contains("--encoding"));
    assert!(read(b"PK\x03\x04...").unwrap_err().message().contains("save the sheet as CSV"));
    assert_eq!(read(" \n").unwrap_err().message(), "sample is empty");
}

#[test]
fn each_limit_names_its_flag() {
    let refusal = |text: &str, limits: Limits| {
        let error = mexlab_store::read("sample", text.as_bytes(), &ReadOptions::default(), &limits).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Limit, "{error}");
        error.message().to_owned()
    };
    let text = "0 1 0 2 ".repeat(100);
    assert!(refusal(&text, Limits { input_bytes: 799, ..Limits::default() }).contains("--max-input"));
    assert!(refusal(&text, Limits { memory_bytes: Some(4000), ..Limits::default() }).contains("--max-memory"));
    let sparse = format!("n,{0}sg\n{1}", ",".repeat(900), format!("1,{}2\n", ",".repeat(900)).repeat(200));
    assert!(refusal(&sparse, Limits { memory_bytes: Some(1 << 20), ..Limits::default() }).contains("--max-memory"));
    let deep = format!("{}1{}", "[".repeat(300), "]".repeat(300));
    assert!(refusal(&deep, Limits::default()).contains("--max-nesting"));
    assert!(refusal(&format!("p,sg\n{deep},1\n"), Limits::default()).contains("--max-nesting"));
    assert!(refusal("losing n <= 10^15: 1 3 7", Limits::default()).contains("--max-input"));
}

#[test]
fn a_file_over_the_limit_is_not_read() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(1 << 33).unwrap();
    let error = mexlab_store::read_path(file.path(), &ReadOptions::default(), &Limits::default()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Limit);
}

#[test]
fn integers_keep_every_digit() {
    let digits = "1234567890".repeat(2000);
    assert_eq!(rows(&read(format!("1 5\n2 -{digits}\n")).unwrap().table), format!("(1, 5) (2, -{digits})"));
}
