//! Which columns are the position and which are its results, decided from the whole table for every format.

use mexlab_model::column::WIN;
use mexlab_model::{ColumnData, RESULT_COLUMNS, Role};

use super::{Draft, keys, names, outcomes};
use crate::read::document::Document;
use crate::read::frame::Evidence;

/// If more than one row in this many clashes with another, the position lacks a column. Fewer are mistakes.
const CLASHING: usize = 8;

/// With fewer rows, a column can count up by chance.
const FEWEST_LOOPED: usize = 8;

/// Gives every column a role. Returns false if nothing shows that any column is a result.
pub fn guess(doc: &mut Document, drafts: &mut Vec<Draft>, evidence: Evidence) -> bool {
    let is_stated = drafts.iter().all(|draft| draft.role.is_some());
    // An index that only numbers the rows is no sign of where the position starts.
    drop_index(doc, drafts);
    let marked = marked_results(doc, drafts, evidence);
    let shown = match marked.iter().position(|&marked| marked) {
        Some(first) => {
            around_marked(doc, drafts, &marked, first);
            true
        }
        None => by_key(doc, drafts, evidence),
    };
    // mexlab's own files are told by their results, and every column of them is meant.
    if !is_stated && !has_named(drafts, WIN) {
        set_aside_spellings(drafts);
    }
    drop_counter(doc, drafts, is_stated);
    if !is_stated {
        complete_position(drafts);
    }
    shown
}

fn with_role(drafts: &[Draft], role: Role) -> Vec<&ColumnData> {
    drafts.iter().filter(|draft| draft.role == Some(role)).map(|draft| &draft.data).collect()
}

fn all(drafts: &[Draft]) -> Vec<&ColumnData> {
    drafts.iter().map(|draft| &draft.data).collect()
}

/// Whether a column that was taken for a result could be an input after all.
fn may_be_input(draft: &Draft) -> bool {
    draft.role != Some(Role::Input) && !draft.is_target && !draft.name.as_deref().is_some_and(names::is_plain_result)
}

/// Takes further columns for inputs if those so far leave many rows with one position, as in `n, f, b, answer`.
fn complete_position(drafts: &mut [Draft]) {
    let mut position = with_role(drafts, Role::Input);
    let spare: Vec<usize> = (0..drafts.len()).filter(|&i| may_be_input(&drafts[i])).collect();
    let is_alone = position.len() + 1 == drafts.len();
    if is_alone || spare.is_empty() || CLASHING * keys::clashes(&position, &all(drafts)) <= drafts[0].data.len() {
        return;
    }
    let is_result_left =
        |taken: &[usize]| (0..drafts.len()).any(|i| drafts[i].role == Some(Role::Result) && !taken.contains(&i));
    let inputs = position.len();
    position.extend(spare.iter().map(|&i| &drafts[i].data));
    let taken = &spare[..keys::shortest(&position).saturating_sub(inputs)];
    if keys::clashes(&position, &all(drafts)) == 0 && is_result_left(taken) {
        taken.iter().for_each(|&i| drafts[i].role = Some(Role::Input));
    }
}

/// Makes inputs of the columns beside the one that `--target` names, unless a loop already is the position.
pub fn inputs_for_target(drafts: &mut [Draft], target: usize, was_input: bool) {
    // Beside a target with a longer name, columns named `a` or `k` are its parameters.
    let is_parameter = |draft: &Draft| draft.name.as_deref().is_some_and(names::is_variable);
    if drafts[target].name.is_some() && !is_parameter(&drafts[target]) {
        let parameters = drafts[..target].iter_mut().filter(|draft| is_parameter(draft));
        parameters.for_each(|draft| draft.role = Some(Role::Input));
    }
    let is_whole = |drafts: &[Draft]| {
        let position = with_role(drafts, Role::Input);
        !position.is_empty() && keys::clashes(&position, &all(drafts)) == 0
    };
    if is_whole(drafts)
        && drafts[0].data.len() >= FEWEST_LOOPED
        && keys::starts_with_loop(&with_role(drafts, Role::Input))
    {
        return;
    }
    let is_other_result = |draft: &Draft| draft.name.as_deref().is_some_and(names::is_plain_result);
    let before =
        drafts[..target].iter_mut().filter(|draft| draft.role == Some(Role::Result) && !is_other_result(draft));
    before.for_each(|draft| draft.role = Some(Role::Input));
    if was_input || !is_whole(drafts) {
        drafts.iter_mut().filter(|draft| may_be_input(draft)).for_each(|draft| draft.role = Some(Role::Input));
    }
    if with_role(drafts, Role::Input).is_empty() {
        drafts.iter_mut().filter(|draft| !draft.is_target).for_each(|draft| draft.role = Some(Role::Input));
    }
}

fn has_named(drafts: &[Draft], name: &str) -> bool {
    drafts.iter().any(|draft| draft.name.as_deref() == Some(name))
}

fn says_who_wins(doc: &Document, data: &ColumnData) -> bool {
    matches!(data, ColumnData::Values(_)) && outcomes::meanings(doc, data).is_some()
}

/// The position is what stands before the first result, or after it if nothing does.
fn around_marked(doc: &Document, drafts: &mut [Draft], marked: &[bool], first: usize) {
    let solved = drafts.iter().any(|draft| draft.name.as_deref().is_some_and(names::is_game_result));
    let has_win = has_named(drafts, WIN);
    for (i, draft) in drafts.iter_mut().enumerate().filter(|(_, draft)| draft.role.is_none()) {
        draft.role = Some(match i {
            _ if marked[i] => Role::Result,
            _ if i < first || first == 0 => Role::Input,
            _ if (!solved && is_numeric(&draft.data)) || (!has_win && says_who_wins(doc, &draft.data)) => Role::Result,
            _ => Role::Derived,
        });
    }
}

/// The position is the fewest leading columns that tell the rows apart, if they run through a
/// loop, and otherwise all columns but the last.
fn by_key(doc: &Document, drafts: &mut [Draft], evidence: Evidence) -> bool {
    let columns: Vec<&ColumnData> = drafts.iter().map(|draft| &draft.data).collect();
    let known = drafts.iter().rposition(|draft| draft.role == Some(Role::Input)).map_or(1, |last| last + 1);
    let counter = usize::from(drafts.len() > 2 && is_counter(&drafts[0]));
    let most = columns.len().saturating_sub(1).max(1);
    let needed = counter + keys::shortest(&columns[counter..]);
    let key = (if needed > most && counter == 1 { 1 } else { needed }).max(known).min(most);
    let looped = keys::is_loop(&columns[counter.min(key - 1)..key]);
    // A parameter may have one value throughout.
    let fixed = columns[key..most].iter().take_while(|data| keys::shortest(&[data]) == 0).count();
    let inputs = match evidence {
        Evidence::Pointer(results) => key.max(columns.len().saturating_sub(results)),
        _ if looped => key + fixed,
        _ => most,
    };
    let shown = evidence != Evidence::None || (needed <= most && (looped || keys::is_loop(&columns[..most])));
    for (i, draft) in drafts.iter_mut().enumerate() {
        let is_result = i == inputs || is_numeric(&draft.data) || says_who_wins(doc, &draft.data);
        let other = if is_result { Role::Result } else { Role::Derived };
        draft.role.get_or_insert(if i < inputs { Role::Input } else { other });
    }
    shown
}

fn is_numeric(data: &ColumnData) -> bool {
    data.is_empty() || data.get(0).to_ratio().is_some()
}

/// The results by the strongest sign that any column shows: a role, a name, or words for who wins.
fn marked_results(doc: &Document, drafts: &[Draft], evidence: Evidence) -> Vec<bool> {
    let named = |draft: &Draft, test: fn(&str) -> bool| draft.role.is_none() && draft.name.as_deref().is_some_and(test);
    let by = |test: &dyn Fn(usize, &Draft) -> bool| -> Option<Vec<bool>> {
        let marked: Vec<bool> = drafts.iter().enumerate().map(|(i, draft)| test(i, draft)).collect();
        (marked.contains(&true) && (marked.contains(&false) || drafts.len() == 1)).then_some(marked)
    };
    // Whose turn it is belongs to the position: it comes before the result, and is not decided by the rest.
    let is_outcome = |i: usize, draft: &Draft| {
        let last = i + 1 == drafts.len();
        let decided = || keys::shortest(&drafts[..=i].iter().map(|draft| &draft.data).collect::<Vec<_>>()) <= i;
        let leads = || i == 0 && drafts[1..].iter().all(|later| !says_who_wins(doc, &later.data));
        match draft.data {
            _ if draft.role.is_some() => false,
            ColumnData::Bool(_) => last,
            _ => says_who_wins(doc, &draft.data) && (last || leads() || decided()),
        }
    };
    // A first column called `value` that counts up is the input.
    let weakly_named = |i: usize, draft: &Draft| {
        let comes_first = || named(draft, names::is_plain_result) || !is_counting(&draft.data) || result_leads(drafts);
        named(draft, names::is_result) && (i > 0 || comes_first())
    };
    by(&|_, draft| draft.role == Some(Role::Result))
        .or_else(|| {
            by(&|_, draft| named(draft, |name| RESULT_COLUMNS.contains(&name))).filter(|_| has_named(drafts, WIN))
        })
        .or_else(|| by(&|_, draft| named(draft, names::is_game_result)))
        .or_else(|| by(&|i, draft| weakly_named(i, draft) || (is_outcome(i, draft) && !follows_key(drafts, i))))
        .or_else(|| by(&|i, _| i == 0 && evidence == Evidence::Shown && result_leads(drafts)))
        .unwrap_or_default()
}

/// Whether the first column is the result, as in `ways, n`: the others are parameters that run through a loop.
fn result_leads(drafts: &[Draft]) -> bool {
    let [first, rest @ ..] = drafts else { return false };
    let is_parameter = |draft: &Draft| draft.name.as_deref().is_some_and(names::is_variable);
    let counts =
        matches!(&first.data, ColumnData::Int(n) if n.windows(2).all(|pair| pair[1].checked_sub(pair[0]) == Some(1)));
    let is_y_of_x = rest.len() == 1 && has_named(drafts, "y") && has_named(rest, "x");
    let is_input = is_parameter(first) && !is_y_of_x;
    if first.role.is_some() || first.name.is_none() || is_input || is_counter(first) || counts {
        return false;
    }
    let is_integer = |draft: &Draft| matches!(draft.data, ColumnData::Int(_));
    let is_position =
        |columns: &[Draft]| keys::clashes(&all(columns), &all(drafts)) == 0 && keys::is_loop(&all(columns));
    !rest.is_empty()
        && is_numeric(&first.data)
        && rest.iter().all(is_integer)
        && is_position(rest)
        && (rest.iter().all(is_parameter) || !keys::starts_with_loop(&all(&drafts[..rest.len()])))
        && (rest.len() == 1 || !is_position(&drafts[..rest.len()]))
}

/// Whether a shorter loop than all the columns before this one already tells the rows apart,
/// as in `n sg outcome`, so that the results start earlier.
fn follows_key(drafts: &[Draft], at: usize) -> bool {
    let before: Vec<&ColumnData> = drafts[..at].iter().map(|draft| &draft.data).collect();
    let key = keys::shortest(&before).max(1);
    let counted = drafts.first().is_some_and(is_counter);
    key < at
        && !counted
        && before[0].len() > 4
        && keys::is_loop(&before[..key])
        && before[key..].iter().all(|data| is_numeric(data) && keys::shortest(&[data]) > 0)
}

fn is_counting(data: &ColumnData) -> bool {
    matches!(data, ColumnData::Int(cells) if cells.len() > 2 && cells.is_sorted_by(|a, b| a < b))
}

fn is_counter(draft: &Draft) -> bool {
    draft.name.as_deref().is_some_and(names::is_row_number)
}

/// Drops the index of a data frame if the columns before the last are the position without it.
fn drop_index(doc: &mut Document, drafts: &mut Vec<Draft>) {
    let [first, position @ .., _] = &drafts[..] else { return };
    let is_result = |draft: &Draft| draft.name.as_deref().is_some_and(names::is_plain_result);
    let rest: Vec<&ColumnData> = match drafts.iter().any(is_result) {
        true => drafts[1..].iter().filter(|draft| !is_result(draft)).map(|draft| &draft.data).collect(),
        false if result_leads(&drafts[1..]) => all(&drafts[2..]),
        false => all(position),
    };
    let is_index = first.name.as_deref() == Some(names::ROW_NUMBER);
    if is_index && !rest.is_empty() && keys::clashes(&rest, &all(&drafts[1..])) == 0 && keys::starts_with_loop(&rest) {
        drafts.remove(0);
        doc.note("left out the first column, which numbers the rows");
    }
}

/// Drops a first column that only numbers the rows, if other inputs tell them apart.
fn drop_counter(doc: &mut Document, drafts: &mut Vec<Draft>, is_stated: bool) {
    let Some((first, rest)) = drafts.split_first().filter(|(first, _)| is_counter(first)) else { return };
    let inputs: Vec<&ColumnData> = rest.iter().filter(|d| d.role == Some(Role::Input)).map(|d| &d.data).collect();
    let printed = first.name.as_deref() == Some(names::ROW_NUMBER);
    let counts = matches!(&first.data, ColumnData::Int(cells) if cells.windows(2).all(|pair| pair[1].checked_sub(pair[0]) == Some(1)));
    let meant = is_stated || (has_named(rest, WIN) && first.name.as_deref().is_some_and(names::is_identifier));
    if !printed && (meant || !counts) {
        return;
    }
    let rows = keys::sorted(&inputs);
    let distinct = rows.windows(2).all(|pair| keys::difference(&inputs, pair[0], pair[1]).is_some());
    if !inputs.is_empty() && distinct {
        drafts.remove(0);
        doc.note("left out the first column, which numbers the rows");
    } else if printed {
        drafts[0].name = None;
    }
}

/// A column that spells an integer input in binary is there for the eye, and is no input itself.
fn set_aside_spellings(drafts: &mut [Draft]) {
    let Some(ColumnData::Int(numbers)) = drafts.iter().find(|d| d.role == Some(Role::Input)).map(|d| &d.data) else {
        return;
    };
    let spells = |data: &ColumnData| {
        let same = |(row, &n): (usize, &i64)| {
            let cell = data.get(row);
            let text = cell.as_str().map_or_else(|| cell.to_string(), str::to_owned);
            i64::from_str_radix(&text, 2) == Ok(n)
        };
        numbers.iter().any(|&n| n > 3) && numbers.iter().enumerate().all(same)
    };
    let spellings: Vec<usize> = (0..drafts.len()).filter(|&i| spells(&drafts[i].data)).collect();
    let is_other_result = |(i, draft): (usize, &Draft)| !spellings.contains(&i) && draft.role != Some(Role::Input);
    let Some(other) = drafts.iter().enumerate().position(is_other_result) else { return };
    if !spellings.is_empty() {
        drafts[other].role = Some(Role::Result);
    }
    for i in spellings {
        drafts[i].role = Some(Role::Derived);
        drafts[i].name.get_or_insert_with(|| "binary".to_owned());
    }
}
