//! Which top-level statements need which, so that a helper can be quoted with all that it uses.

use std::collections::BTreeSet;

/// One top-level statement.
#[derive(Clone, Debug, Default)]
pub(crate) struct Item {
    pub text: String,
    pub binds: Vec<String>,
    /// The top-level names that it mentions, inside function bodies too.
    pub uses: BTreeSet<String>,
    /// A `def` or an import: running it changes nothing but its own names.
    pub declaration: bool,
    /// It may fill a collection that another statement made.
    pub has_effects: bool,
}

/// `names`, and all that the statements that bind them mention, and so on.
pub(crate) fn reach(items: &[Item], mut names: BTreeSet<String>) -> BTreeSet<String> {
    let mut waiting: Vec<String> = names.iter().cloned().collect();
    let mut binders = std::collections::HashMap::<&str, Vec<&Item>>::new();
    for item in items {
        item.binds.iter().for_each(|name| binders.entry(name).or_default().push(item));
    }
    while let Some(name) = waiting.pop() {
        for item in binders.remove(name.as_str()).unwrap_or_default() {
            waiting.extend(item.uses.iter().filter(|used| names.insert((*used).clone())).cloned());
        }
    }
    names
}

/// The text of the statements that give `names` their values, in the file's order.
pub(crate) fn quote(items: &[Item], names: BTreeSet<String>) -> String {
    let mut needed = reach(items, names);
    let is_data = |name: &String| items.iter().any(|item| !item.declaration && item.binds.contains(name));
    let mut effects: Vec<usize> = Vec::new();
    while let Some((index, touched)) = items
        .iter()
        .enumerate()
        .filter(|(index, item)| item.has_effects && !effects.contains(index))
        .map(|(index, item)| (index, reach(items, item.uses.clone())))
        .find(|(_, touched)| touched.intersection(&needed).any(is_data))
    {
        effects.push(index);
        needed.extend(touched);
    }
    let mut out = String::new();
    let mut after_block = false;
    for (index, item) in items.iter().enumerate() {
        if effects.contains(&index) || item.binds.iter().any(|name| needed.contains(name)) {
            let block = item.text.contains('\n');
            if !out.is_empty() && (block || after_block) {
                out.push('\n');
            }
            out += &item.text;
            out.push('\n');
            after_block = block;
        }
    }
    out
}
