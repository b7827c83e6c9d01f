//! The top-level values are copied twice: into a frozen heap that all threads share, and out of it again for a row of
//! a brute force that changes them.

use rustc_hash::FxHashMap;

use super::{Heap, Kind, Run, V, call, list};

/// The values of the top-level variables once the top level has run, by their ids. Nothing can change them.
pub struct Frozen {
    values: V,
    _heap: Heap,
}

impl Frozen {
    /// A copy of the tuple `values`, and of all that it reaches.
    pub fn new(limit: usize, values: V) -> Run<Frozen> {
        let mut heap = Heap::new(limit);
        let values = heap.tuple(values.values())?;
        copy_below(&mut heap, values, |_| true, true)?;
        Ok(Frozen { values, _heap: heap })
    }

    pub fn values(&self) -> &[V] {
        self.values.values()
    }

    /// Gives `heap` top-level variables of its own, with a copy of each value whose index `may_change`.
    pub fn thaw(&self, heap: &mut Heap, may_change: impl Fn(usize) -> bool) -> Run<()> {
        let values = heap.tuple(self.values())?;
        heap.globals = values;
        copy_below(heap, values, may_change, false)
    }
}

/// Whether nothing can change `value` or what it holds. Past `depth` levels the answer is no.
pub fn is_immutable(value: V, depth: u32) -> bool {
    match value.kind() {
        Kind::Tuple | Kind::Fraction | Kind::Range => {
            depth > 0 && value.values().iter().all(|&item| is_immutable(item, depth - 1))
        }
        Kind::Closure => {
            let is_bare = value.size() == call::CAPTURES && value.get(call::CACHE).is(Kind::None);
            is_bare && is_immutable(value.get(call::DEFAULTS), depth)
        }
        kind => kind < Kind::Tuple,
    }
}

/// Replaces the `wanted` items of `root` by deep copies. What was shared stays shared.
fn copy_below(heap: &mut Heap, root: V, wanted: impl Fn(usize) -> bool, freeze: bool) -> Run<()> {
    let (mut copies, mut unscanned) = (FxHashMap::<(u64, i64), V>::default(), Vec::new());
    let mut copy_item = |array: V, index: usize, unscanned: &mut Vec<V>| -> Run<()> {
        let value = array.get(index);
        let copy = match value.kind() {
            kind if kind < Kind::FIRST_POINTER => return Ok(()),
            Kind::Iterator | Kind::Generator => V::SPENT,
            Kind::Tuple if value.size() == 0 => V::EMPTY,
            _ if let Some(known) = copies.get(&(value.tag(), value.bits())) => *known,
            kind => {
                let copy = match value.text() {
                    Some(text) => heap.text(text)?,
                    None if value.has_values() => heap.record(kind, value.values())?,
                    None => heap.words(kind, value.words().len(), |i| value.words()[i])?,
                };
                unscanned.extend(copy.has_values().then_some(copy));
                copies.insert((value.tag(), value.bits()), copy);
                copy
            }
        };
        array.set(index, copy);
        Ok(())
    };
    (0..root.size()).filter(|&index| wanted(index)).try_for_each(|index| copy_item(root, index, &mut unscanned))?;
    while let Some(array) = unscanned.pop() {
        (0..array.size()).try_for_each(|index| copy_item(array, index, &mut unscanned))?;
        match array.kind() {
            Kind::List if freeze => array.set(list::CAPACITY, V::int(list::FROZEN)),
            Kind::List | Kind::Buffer => array.set(list::CAPACITY, V::count(array.get(list::ITEMS).size())),
            // The last field of each of these says whether it is frozen.
            Kind::Set | Kind::Dict | Kind::Cell => array.set(array.size() - 1, V::int(freeze.into())),
            _ => {}
        }
    }
    Ok(())
}
