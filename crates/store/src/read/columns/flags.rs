//! The roles that the user gives with `--inputs` and `--target`.

use mexlab_model::{Result, Role};

use super::{Draft, names, roles};
use crate::read::document::Document;

/// `shown` are the names that the columns would otherwise get.
pub fn obey(doc: &Document, drafts: &mut [Draft], shown: &[String]) -> Result<()> {
    let options = doc.options;
    let find = |drafts: &[Draft], wanted: &str, unnamed_too: bool| {
        let exact = |i: &usize| shown[*i] == wanted && (unnamed_too || drafts[*i].name.is_some());
        (0..drafts.len()).find(exact).or_else(|| drafts.iter().position(|d| names::means(wanted, &d.name, d.place)))
    };
    let target = options.target.as_deref().and_then(|wanted| find(drafts, wanted, true));
    let mut chosen = Vec::new();
    for wanted in &options.inputs {
        let free = |i: &usize| drafts[*i].name.is_none() && !chosen.contains(i) && Some(*i) != target;
        let unnamed = || (0..drafts.len()).find(free).filter(|_| names::is_identifier(wanted));
        let Some(i) = find(drafts, wanted, false).or_else(unnamed) else {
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
        let was_input = drafts[target].role.replace(Role::Result) == Some(Role::Input);
        drafts[target].is_target = true;
        if chosen.is_empty() {
            roles::inputs_for_target(drafts, target, was_input);
        }
    } else if let Some(name) = options.target.as_ref().filter(|name| names::is_identifier(name)) {
        let unnamed = drafts.iter_mut().rfind(|draft| draft.role == Some(Role::Result) && draft.name.is_none());
        unnamed.into_iter().for_each(|draft| draft.name = Some(name.clone()));
    }
    Ok(())
}
