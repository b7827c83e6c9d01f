//! Columns that no table can hold, such as timings or notes with gaps. They are left out if nothing needs them.

use mexlab_model::{ColumnData, Error, Result, Role};

use super::{Draft, keys, names};
use crate::read::document::{Document, excerpt};

pub struct Unreadable {
    pub error: Error,
    /// Many cells are at fault, so this is a column of times or notes rather than a damaged one.
    pub throughout: bool,
}

impl Unreadable {
    /// So many of the column's cells are faulty. One alone is damage, however short the column.
    pub fn of(error: Error, faulty: usize, cells: usize) -> Unreadable {
        Unreadable { error, throughout: faulty > 1 && 4 * faulty > cells }
    }
}

pub struct Spare {
    pub name: Option<String>,
    pub role: Option<Role>,
    /// Its place in the source, from 0.
    pub place: usize,
    pub cause: Unreadable,
}

/// Fails with the fault of the first column that is needed after all.
pub fn leave_out(doc: &mut Document, drafts: &[Draft], spares: Vec<Spare>) -> Result<()> {
    if spares.is_empty() {
        return Ok(());
    }
    let options = doc.options;
    let is_target =
        |name: &Option<String>, place| options.target.as_ref().is_some_and(|t| names::means(t, name, place));
    let is_input = |name: &Option<String>, place| options.inputs.iter().any(|input| names::means(input, name, place));
    let is_result =
        |name: &Option<String>, role| role == Some(Role::Result) || name.as_deref().is_some_and(names::is_result);
    let has_target = drafts.iter().any(|draft| is_target(&draft.name, draft.place));
    let is_shown = |draft: &Draft| is_target(&draft.name, draft.place) || is_result(&draft.name, draft.role);
    let has_result = drafts.iter().any(is_shown);
    // The columns that could be the position must still tell the rows apart.
    let before_last = drafts.iter().take(drafts.len().saturating_sub(usize::from(!has_result)));
    let position: Vec<&ColumnData> = before_last.filter(|draft| !is_shown(draft)).map(|draft| &draft.data).collect();
    let others: Vec<&ColumnData> = drafts.iter().map(|draft| &draft.data).collect();
    let has_position = !position.is_empty()
        && (!options.inputs.is_empty()
            || keys::clashes(&position, &others) == 0 && (has_result || keys::starts_with_loop(&position)));
    for Spare { name, role, place, cause } in spares {
        let is_needed = is_target(&name, place)
            || is_input(&name, place)
            || (role == Some(Role::Input) && options.inputs.is_empty())
            || (!has_target
                && is_result(&name, role)
                && (!has_result || name.as_deref().is_none_or(names::is_game_result)));
        if is_needed || !has_position || !(has_result || cause.throughout || !options.inputs.is_empty()) {
            return Err(cause.error);
        }
        let name = name.unwrap_or_else(|| (place + 1).to_string());
        let cause = cause.error.message().lines().next().unwrap_or_default();
        doc.note(format!("left out column {} ({cause})", excerpt(&name, 40)));
    }
    Ok(())
}
