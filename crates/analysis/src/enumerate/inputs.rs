//! The sorts of a problem's variables, from the shape that they have on every sampled row.

use std::collections::BTreeSet;

use mexlab_model::law::Type;

use crate::columns::Column;
use crate::vocabulary::Sort;

/// A larger alphabet has no letter of special meaning.
const MOST_LETTERS: usize = 6;

/// `beside` are the integers of the position, one of which may count a graph's vertices.
pub fn sorts_of_list(column: &Column, kind: &Type, beside: &[&[i64]]) -> Vec<Sort> {
    let rows = 0..column.rows();
    let when = |(sort, holds): (Sort, bool)| holds.then_some(sort);
    if !matches!(kind.item(), Type::Seq(_)) {
        let every = |test: fn(&[i64]) -> bool| rows.clone().all(|row| column.list(row).is_some_and(test));
        let is_text = kind.item() == Type::Char;
        let is_number =
            is_text && every(|list| list.iter().all(|c| (48..58).contains(c))) && letters([column]).len() > 2;
        let shapes =
            [(Sort::Tree, every(is_forest)), (Sort::Permutation, every(is_permutation)), (Sort::Text, is_number)];
        return [Sort::Items, Sort::Input].into_iter().chain(shapes.into_iter().filter_map(when)).collect();
    }
    let Some(tables) = rows.map(|row| column.nested(row)).collect::<Option<Vec<_>>>() else { return Vec::new() };
    let is_pairs = tables.iter().flatten().all(|part| part.len() == 2);
    let counts_vertices = |count: &&[i64]| {
        let are_vertices =
            |(table, count): (&Vec<&[i64]>, &i64)| table.iter().copied().flatten().all(|v| (0..*count).contains(v));
        tables.iter().zip(*count).all(are_vertices)
    };
    let is_grid = |table: &Vec<&[i64]>| !table.is_empty() && table.iter().all(|part| part.len() == table[0].len());
    let is_graph = |table: &Vec<&[i64]>| {
        let is_mutual = |v: usize, w: &i64| table.get(*w as usize).is_some_and(|near| near.contains(&(v as i64)));
        table.iter().enumerate().all(|(v, near)| near.iter().all(|w| is_mutual(v, w)))
    };
    let shapes = [
        (Sort::Pairs, is_pairs),
        (Sort::Edges, is_pairs && beside.iter().any(counts_vertices)),
        (Sort::Rows, !is_pairs),
        (Sort::Grid, !is_pairs && tables.iter().all(is_grid)),
        (Sort::Graph, !is_pairs && tables.iter().all(is_graph)),
    ];
    shapes.into_iter().filter_map(when).collect()
}

/// The characters of these columns of text, if they are few.
pub fn alphabet<'a>(columns: impl IntoIterator<Item = &'a Column>) -> Vec<char> {
    Some(letters(columns)).filter(|letters| letters.len() <= MOST_LETTERS).unwrap_or_default()
}

fn letters<'a>(columns: impl IntoIterator<Item = &'a Column>) -> Vec<char> {
    let mut codes: BTreeSet<i64> = BTreeSet::new();
    for (column, row) in columns.into_iter().flat_map(|column| (0..column.rows()).map(move |row| (column, row))) {
        codes.extend(column.list(row).into_iter().chain(column.nested(row).into_iter().flatten()).flatten());
    }
    codes.into_iter().filter_map(|code| char::from_u32(code as u32)).collect()
}

/// Whether the items are parents, so that from every vertex they lead to -1.
pub fn is_forest(parents: &[i64]) -> bool {
    let up = |v: i64| if v == -1 { Some(v) } else { parents.get(usize::try_from(v).ok()?).copied() };
    !parents.is_empty() && (0..parents.len() as i64).all(|v| parents.iter().try_fold(v, |v, _| up(v)) == Some(-1))
}

fn is_permutation(items: &[i64]) -> bool {
    let mut sorted = items.to_vec();
    sorted.sort_unstable();
    [0, 1].into_iter().any(|first| sorted.iter().copied().eq((first..).take(items.len())))
}
