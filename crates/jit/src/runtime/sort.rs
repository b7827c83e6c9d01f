//! Sorting. The standard sort can neither stop at a fault nor bear an order that is not total, as that of sets is.

use super::{Context, Kind, Run, V, call, compare, fail, iterate};

/// CPython sorts fewer items than this by binary insertion. Doing the same gives its result for any order.
const SHORT: usize = 64;

/// A key and its item.
type Ranked = (V, V);

/// As a fresh tuple. Equal items keep their order.
#[inline]
pub fn sorted(cx: &mut Context, iterable: V, key: Option<V>, reverse: bool) -> Run<V> {
    let items = iterate::collect_fresh(cx, iterable)?;
    cx.spend(2 * items.size() * (items.size() | 1).ilog2() as usize)?;
    if key.is_none() && items.values().iter().all(|item| item.is(Kind::Int)) {
        let rank = |item: &V| if reverse { !item.bits() } else { item.bits() };
        // SAFETY: the items are fresh.
        unsafe { items.rearrange(|all| all.sort_unstable_by_key(rank)) };
        return Ok(items);
    }
    sort(cx, items, key, reverse).map(|()| items)
}

fn sort(cx: &mut Context, items: V, key: Option<V>, reverse: bool) -> Run<()> {
    let mut keys = items;
    if let Some(key) = key {
        keys = cx.heap.tuple(items.values())?;
        (0..keys.size()).try_for_each(|i| call::call(cx, key, &[items.get(i)]).map(|rank| keys.set(i, rank)))?;
    }
    if keys.size() >= SHORT && keys.values().iter().any(|key| key.is_set()) {
        fail!("so many sets cannot be sorted, for `<` on sets means a subset; sort with key=sorted");
    }
    let mut pairs: Vec<Ranked> = (0..items.size()).map(|i| (keys.get(i), items.get(i))).collect();
    if reverse {
        pairs.reverse();
    }
    merge_sort(cx, &mut pairs, &mut Vec::new())?;
    if reverse {
        pairs.reverse();
    }
    pairs.iter().enumerate().for_each(|(i, pair)| items.set(i, pair.1));
    // The collector cannot see into `pairs`.
    std::hint::black_box(keys);
    Ok(())
}

fn insertion_sort(cx: &mut Context, pairs: &mut [Ranked]) -> Run<()> {
    let falling = pairs.len() > 1 && compare::less(cx, pairs[1].0, pairs[0].0)?;
    let mut run = pairs.len().min(2);
    while run < pairs.len() && compare::less(cx, pairs[run].0, pairs[run - 1].0)? == falling {
        run += 1;
    }
    if falling {
        pairs[..run].reverse();
    }
    for next in run..pairs.len() {
        let (mut low, mut high) = (0, next);
        while low < high {
            let middle = low.midpoint(high);
            if compare::less(cx, pairs[next].0, pairs[middle].0)? { high = middle } else { low = middle + 1 }
        }
        pairs[low..=next].rotate_right(1);
    }
    Ok(())
}

fn merge_sort(cx: &mut Context, pairs: &mut [Ranked], left: &mut Vec<Ranked>) -> Run<()> {
    if pairs.len() < SHORT {
        return insertion_sort(cx, pairs);
    }
    let middle = pairs.len() / 2;
    merge_sort(cx, &mut pairs[..middle], left)?;
    merge_sort(cx, &mut pairs[middle..], left)?;
    left.clear();
    left.extend_from_slice(&pairs[..middle]);
    let (mut i, mut j) = (0, middle);
    while i < middle {
        let place = i + j - middle;
        if j < pairs.len() && compare::less(cx, pairs[j].0, left[i].0)? {
            pairs[place] = pairs[j];
            j += 1;
        } else {
            pairs[place] = left[i];
            i += 1;
        }
    }
    Ok(())
}
