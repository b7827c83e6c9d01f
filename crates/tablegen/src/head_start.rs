//! Lets the other threads solve the first rows while `positions`, which is one generator, yields the rest.
//!
//! Nothing rests on how far they get. They stop at the first trouble, which the search proper then meets again.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError, mpsc};

use mexlab_model::Genre;

use crate::capacity::Capacity;
use crate::engine::Engine;
use crate::halt::Attempt;
use crate::listing::Listing;
use crate::meter::Meter;
use crate::storage::{Nodes, Shape};

/// The head start ends once it holds more than one part in so many of the memory, since the listing needs room too.
const SHARE_OF_MEMORY: u64 = 4;

/// Packed rows end to end, and where each ends.
type Batch = (Vec<u8>, Vec<usize>);

/// The rows of a size, and the values that were found meanwhile.
pub(crate) fn list(engine: &Engine, capacity: Capacity, size: u64, meter: &Meter) -> Attempt<(Listing, Option<Nodes>)> {
    let info = engine.game.info();
    if info.genre != Genre::Impartial || info.start.is_some() || !info.has_positions {
        return Ok((capacity.list(size, meter, &mut |_| {})?, None));
    }
    let nodes = Nodes::new(engine.valuation(), Shape::default(), &engine.memory)?;
    let (stop, aside) = (AtomicBool::new(false), meter.apart(u64::MAX));
    let (sender, receiver) = mpsc::channel::<Batch>();
    let receiver = Mutex::new(receiver);
    let next_batch = || receiver.lock().unwrap_or_else(PoisonError::into_inner).recv().ok();
    let help = || {
        let (task, mut finder, mut rows) = (engine.task(&nodes, &aside, &[]), nodes.finder(), Vec::new());
        let mut searcher = task.searcher(&stop);
        while let Some((keys, ends)) = next_batch().filter(|_| !stop.load(Relaxed)) {
            let key = |i: usize| &keys[i.checked_sub(1).map_or(0, |before| ends[before])..ends[i]];
            rows.clear();
            nodes.intern_all(&mut finder, 0..ends.len(), key, &mut rows)?;
            rows.iter().for_each(|&row| nodes.mark_row(row));
            rows.iter().try_for_each(|&row| searcher(row))?;
        }
        Attempt::Ok(())
    };
    let mut sent = 0;
    // Unlike a scope of the pool, this starts no thread until one is needed.
    let listing = std::thread::scope(|scope| {
        let listing = capacity.list(size, meter, &mut |listing| {
            // Integer rows are cheap to list, and have no cells until their box is known.
            if listing.key_count() < listing.count
                || stop.load(Relaxed)
                || listing.count == 0
                || !meter.shares(listing.work / 2)
            {
                return;
            }
            if !engine.memory.limit.allows(SHARE_OF_MEMORY * (engine.memory.used() + listing.bytes(0, 1))) {
                return stop.store(true, Relaxed);
            }
            for _ in (1..rayon::current_num_threads()).filter(|_| sent == 0) {
                // A thread that cannot be started is not missed.
                let _ = std::thread::Builder::new().spawn_scoped(scope, || stop.fetch_or(help().is_err(), Relaxed));
            }
            // The receiver outlives the scope, so this cannot fail.
            let _ = sender.send(listing.keys_from(std::mem::replace(&mut sent, listing.key_count())));
        });
        stop.store(true, Relaxed);
        drop(sender);
        listing
    })?;
    Ok((listing, Some(nodes).filter(|_| sent > 0)))
}
