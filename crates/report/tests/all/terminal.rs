use mexlab_model::Table;
use mexlab_report::{Style, pretty};

use crate::tables::{impartial, table, two_piles};

fn printed(table: &Table, colour: bool, width: usize) -> String {
    let mut out = Vec::new();
    pretty(table, Style { colour, width }, &mut out).unwrap();
    String::from_utf8(out).unwrap()
}

#[test]
fn columns_line_up_by_their_width_on_screen() {
    let rows = [(vec!["石子".into()], 0), (vec!["a\x1b".into()], 120)];
    let expected = "堆        sg  win\n'石子'     0  False\n'a\\x1b'  120  True\n";
    assert_eq!(printed(&impartial(&["堆"], rows), false, 80), expected);
}

#[test]
fn two_integers_make_a_grid_whose_losses_show_without_colour() {
    let expected = "sg by a (down) and b (across); * the mover loses

a\\b   0  1  2
  0   0* 1  2
  1   1  0* 3
  2   2  3  0*
";
    assert_eq!(printed(&two_piles(3), false, 80), expected);
    assert_eq!(printed(&two_piles(3), true, 80).matches("\x1b[1;31m0*").count(), 3);
}

#[test]
fn a_wide_grid_comes_in_bands() {
    let text = printed(&two_piles(40), false, 60);
    assert!(text.lines().all(|line| line.len() <= 60), "{text}");
    assert_eq!(text.matches("0*").count(), 40);
}

#[test]
fn outcomes_alone_are_letters_and_missing_positions_are_blank() {
    let row = |a: i64, b: i64, win: bool, draw: bool| vec![a.into(), b.into(), win.into(), draw.into()];
    let rows = [row(-1, 0, false, false), row(-1, 1, true, false), row(0, 1, false, true)];
    let text = printed(&table(&["a", "b"], &["win", "draw"], rows), false, 80);
    assert!(text.ends_with("a\\b  0 1\n -1  L .\n  0    D\n"), "{text}");
}

#[test]
fn scattered_or_repeated_positions_stay_rows() {
    let diagonal = impartial(&["a", "b"], (0..9).map(|n| (vec![n.into(), n.into()], n)));
    assert_eq!(printed(&diagonal, false, 80).lines().count(), 10);
    assert_eq!(printed(&two_piles(2).select(&[0, 1, 2, 3, 3]), false, 80).lines().count(), 6);
}
