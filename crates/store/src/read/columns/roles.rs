//! Which columns are the position and which are its results.

use mexlab_model::{ColumnData, RESULT_COLUMNS, Result, Role};

use super::{Draft, keys, names, outcomes};
use crate::read::document::Document;
use crate::read::frame::Evidence;

/// Gives every column a role. Returns false if nothing shows that any column is a result.
pub fn guess(doc: &mut Document, drafts: &mut Vec<Draft>, evidence: Evidence) -> bool {
    let is_stated = drafts.iter().all(|draft| draft.role.is_some());
    let marked = marked_results(doc, drafts);
    let shown = match marked.iter().position(|&marked| marked) {
        Some(first) => {
            around_marked(doc, drafts, &marked, first);
            true
        }
        None => by_key(doc, drafts, evidence),
    };
    // mexlab's own files are told by their results, and every column of them is meant.
    if !is_stated && !has_named(drafts, "win") {
        set_aside_spellings(drafts);
    }
    drop_counter(doc, drafts, is_stated);
    shown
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
    let has_win = has_named(drafts, "win");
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
    data.is_empty() || data.get(0).to_int().is_some()
}

/// The results by the strongest sign that any column shows: a role, a name, or words for who wins.
fn marked_results(doc: &Document, drafts: &[Draft]) -> Vec<bool> {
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
        named(draft, names::is_result) && (i > 0 || keys::shortest(&[&draft.data]) == 0 || !is_counting(&draft.data))
    };
    by(&|_, draft| draft.role == Some(Role::Result))
        .or_else(|| {
            by(&|_, draft| named(draft, |name| RESULT_COLUMNS.contains(&name))).filter(|_| has_named(drafts, "win"))
        })
        .or_else(|| by(&|_, draft| named(draft, names::is_game_result)))
        .or_else(|| by(&|i, draft| weakly_named(i, draft) || (is_outcome(i, draft) && !follows_key(drafts, i))))
        .unwrap_or_default()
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

/// Drops a first column that only numbers the rows, if other inputs tell them apart.
fn drop_counter(doc: &mut Document, drafts: &mut Vec<Draft>, is_stated: bool) {
    let Some((first, rest)) = drafts.split_first().filter(|(first, _)| is_counter(first)) else { return };
    let inputs: Vec<&ColumnData> = rest.iter().filter(|d| d.role == Some(Role::Input)).map(|d| &d.data).collect();
    let printed = first.name.as_deref() == Some(names::ROW_NUMBER);
    let counts = matches!(&first.data, ColumnData::Int(cells) if cells.windows(2).all(|pair| pair[1].checked_sub(pair[0]) == Some(1)));
    let meant = is_stated || (has_named(rest, "win") && first.name.as_deref().is_some_and(names::is_identifier));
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

/// Applies `--inputs` and `--target`. `shown` are the names that the columns would otherwise get.
pub fn obey(doc: &Document, drafts: &mut [Draft], shown: &[String]) -> Result<()> {
    let options = doc.options;
    let find = |drafts: &[Draft], wanted: &str, unnamed_too: bool| {
        let numbered = wanted.parse::<usize>().ok().filter(|number| (1..=drafts.len()).contains(number));
        let exact = |i: &usize| shown[*i] == wanted && (unnamed_too || drafts[*i].name.is_some());
        let loose = |i: &usize| drafts[*i].name.as_ref().is_some_and(|name| name.eq_ignore_ascii_case(wanted));
        (0..drafts.len()).find(exact).or((0..drafts.len()).find(loose)).or(numbered.map(|number| number - 1))
    };
    let target = options.target.as_deref().and_then(|wanted| find(drafts, wanted, true));
    let mut chosen = Vec::new();
    for wanted in &options.inputs {
        let free = |i: &usize| drafts[*i].name.is_none() && !chosen.contains(i) && Some(*i) != target;
        let unnamed = (0..drafts.len()).find(free).filter(|_| names::is_identifier(wanted));
        let Some(i) = find(drafts, wanted, false).or(unnamed) else {
            return Err(doc.error(format!("--inputs names {wanted}, but the columns are {}", shown.join(", "))));
        };
        if drafts[i].name.is_none() && names::is_identifier(wanted) {
            drafts[i].name = Some(wanted.clone());
        }
        chosen.push(i);
    }
    if target.is_some_and(|target| chosen.contains(&target)) {
        return Err(doc.error("--inputs and --target name the same column"));
    }
    let has_result = drafts.iter().enumerate().any(|(i, d)| d.role == Some(Role::Result) && !chosen.contains(&i));
    for (i, draft) in drafts.iter_mut().enumerate().filter(|_| !chosen.is_empty()) {
        draft.order = chosen.iter().position(|&input| input == i).unwrap_or(i);
        draft.role = match draft.role {
            _ if chosen.contains(&i) => Some(Role::Input),
            Some(Role::Input) if has_result && draft.name.is_some() => Some(Role::Derived),
            Some(Role::Derived) if has_result => Some(Role::Derived),
            _ => Some(Role::Result),
        };
    }
    if let Some(target) = target {
        drafts[target].role = Some(Role::Result);
        if drafts.iter().all(|draft| draft.role != Some(Role::Input)) {
            drafts
                .iter_mut()
                .enumerate()
                .filter(|(i, _)| *i != target)
                .for_each(|(_, draft)| draft.role = Some(Role::Input));
        }
    } else if let Some(name) = options.target.as_ref().filter(|name| names::is_identifier(name)) {
        let unnamed = drafts.iter_mut().rfind(|draft| draft.role == Some(Role::Result) && draft.name.is_none());
        unnamed.into_iter().for_each(|draft| draft.name = Some(name.clone()));
    }
    Ok(())
}
