//! The search that looks only at what the answer needs, against the one that looks at everything.

use mexlab_model::{Budget, Evidence};
use mexlab_tablegen::Method;

use crate::rules::solver;
use crate::toy::{AMPLE, on_threads};

/// Cram on three rows. `leave` is what a move yields for the cells that are `left`.
fn cram(top: &str, leave: &str) -> String {
    format!(
        "{top}
def start(n):
    return sum(7 << 4 * i for i in range(n))
def regions(board):
    while board:
        region, grown = 0, board & -board
        while grown != region:
            region = grown
            grown = board & (region | region << 1 | region >> 1 | region << 4 | region >> 4)
        board ^= region
        yield region >> ((region & -region).bit_length() - 1) // 4 * 4
def moves(board):
    for cell in range(board.bit_length()):
        for domino in (3 << cell, 17 << cell):
            if board & domino == domino:
                left = board ^ domino
                yield {leave}
"
    )
}

/// Gives whether the selective search was used.
fn compare(rules: &str, size: u64) -> bool {
    let expected = solver(rules, Method::General).solve(size).map(|solved| solved.table(0..usize::MAX));
    let is_selective = [1, 3].map(|threads| {
        let solved = on_threads(threads, || solver(rules, Method::Auto).solve(size));
        let is_selective = solved.as_ref().is_ok_and(|solved| solved.method().starts_with("selective"));
        assert_eq!(solved.map(|solved| solved.table(0..usize::MAX)), expected, "{rules}");
        is_selective
    });
    assert_eq!(is_selective[0], is_selective[1], "{rules}");
    is_selective[0]
}

#[test]
fn boards_agree_under_every_convention() {
    assert!(compare(&cram("", "list(regions(left))"), 8));
    assert!(compare(&cram("", "left"), 6));
    assert!(compare(&cram("PLAY = 'misere'", "left"), 6));
    assert!(compare(&cram("PLAY = 'misere'", "list(regions(left))"), 7));
    assert!(compare(&cram("def ending(board):\n    return board % 3 - 1", "left"), 6));
}

#[test]
fn large_nimbers_agree() {
    // The board wins the race, and the heap beside it then asks for nimbers that have no bit in a cell.
    let rules = cram("", "list(regions(left))").replace("def start(n):", "def rectangle(n):").replace(
        "def moves(board):",
        "def start(n):
    return -100 - n if n < 7 else rectangle(n)
def moves(board):
    if board < -100:
        yield from ([rectangle(-100 - board), -heap] for heap in range(70))
    elif board < 0:
        yield from range(board + 1, 1)
    else:
        yield from cover(board)
def cover(board):",
    );
    assert!(compare(&(rules + "def positions(size):\n    return [6, 5, 4, size]\n"), 7));
}

#[test]
fn cycles_and_mistakes_are_left_to_the_full_search() {
    assert!(!compare(&cram("", "left if left != 0x777774 else board"), 6));
    assert!(!compare(&cram("", "left // (left != 0x777774)"), 6));
}

#[test]
fn who_wins_is_found_without_the_nimber() {
    let rules = cram("", "list(regions(left))");
    let expected = solver(&rules, Method::General).solve(7).unwrap().table(0..8);
    let wins = solver(&rules, Method::Auto).solve_for_wins(7).unwrap().table(0..8);
    assert_eq!(wins.names(), ["n", "win"]);
    assert_eq!(wins.column("win").unwrap(), expected.column("win").unwrap());
    for column in ["win", "sg"] {
        let probed = solver(&rules, Method::Auto).probe(column, &[7.into()], AMPLE);
        assert_eq!(probed, Some(expected.column(column).unwrap().data.get(7)));
    }
}

#[test]
fn a_board_grows_further_and_alike_on_any_number_of_threads() {
    let (rules, budget) = (cram("", "list(regions(left))"), Budget { work: 400_000_000, ..AMPLE });
    let [one, three] = [1, 3].map(|threads| on_threads(threads, || solver(&rules, Method::Auto).grow(budget).unwrap()));
    assert_eq!(one, three);
    let general = solver(&rules, Method::General).grow(budget).unwrap();
    assert!(one.0 > general.0, "sizes {} and {}", one.0, general.0);
}
