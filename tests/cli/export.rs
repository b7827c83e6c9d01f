use crate::{Place, run};

/// What the exported C++ prints for this input. A fixed size and a long time keep the clock out of it.
fn answers(place: &Place, arguments: &str, input: &str) -> crate::Run {
    let export = format!("mexlab export {arguments} --time 600 --lang cpp --main > law.cpp");
    place.shell(&format!("{export} && g++ -std=c++11 -Wall -Wextra -Werror law.cpp -o law && echo {input} | law"))
}

#[test]
fn a_claim_becomes_code_that_says_how_far_it_is_known() {
    let place = Place::new();
    let out = answers(&place, "box --size 99 --claim 'win == (n & (n + 1) != 0)'", "12 576460752303423487 0").exits(1);
    assert_eq!((&*out.out, &*out.err), ("1\n0\n", "error: outside the law's domain, which needs: n >= 1\n"));
    assert!(place.read("law.cpp").contains("// Proved"));
    place.write("t.csv", "n,a\n1,2\n2,4\n3,8\n4,16\n");
    assert_eq!(
        answers(&place, "t.csv --claim 'a == 2 ** n' --mod 1000000007", "1000000000000000000").ok(),
        "719476260\n"
    );
    assert!(place.read("law.cpp").contains("// It holds on 4 rows. Not proved."));
}

#[test]
fn a_claim_that_is_false_or_no_formula_gets_no_code() {
    let refuted = run("export box --size 99 --time 600 --claim 'win == (n % 2 == 0)' --lang cpp").exits(1);
    assert!(refuted.out.is_empty() && refuted.err.contains("Refuted at n=5"), "{}", refuted.err);
    run("export box --size 99 --time 600 --claim 'sg <= n' --lang cpp").refuses("as in `sg == FORMULA`");
}

#[test]
fn code_keeps_to_the_rows_of_a_filter() {
    let out = answers(&Place::new(), "box --size 99 --where 'n % 2 == 0' --claim 'sg == n // 2'", "10 7").exits(1);
    assert!(out.out == "5\n" && out.err.contains("n % 2 == 0"), "{}", out.err);
}

#[test]
fn a_table_is_packed_and_stops_outside_its_rows() {
    let place = Place::new();
    let out = answers(&place, "grundy --table --size 20000 --target sg", "3 18 20001").exits(1);
    assert_eq!((&*out.out, &*out.err), ("1\n4\n", "error: the position is not in the table\n"));
    assert!(place.read("law.cpp").len() < 32_000);
    run("export grundy --table --lang cpp").refuses("--table needs --size");
}

#[test]
fn without_a_law_export_names_the_other_ways() {
    let place = Place::new();
    place.write("t.csv", "n,a\n1,31\n2,4\n3,159\n4,26\n5,5358\n6,9\n");
    let run = place.run("export t.csv --lang cpp --time 0.5").exits(1);
    assert!(
        run.out.is_empty() && ["--claim", "--candidate", "--table", "64 KB"].iter().all(|word| run.err.contains(word))
    );
}
