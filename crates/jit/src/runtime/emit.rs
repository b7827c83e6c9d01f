//! Checks what `moves` and `positions` yield, and packs it.

use std::mem::MaybeUninit;

use mexlab_model::{Options, Play, counted, packed};
use smallvec::SmallVec;

use super::{Cause, Context, Fault, Kind, Run, V, convert, fail, format, iterate, operator, set};

/// What a parameter holds. It is the same in every position.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Number,
    Text,
    Tuple,
    Set,
}

impl Shape {
    #[inline]
    pub fn of(value: V) -> Option<Shape> {
        match value.kind() {
            Kind::Int | Kind::Bool => Some(Shape::Number),
            Kind::Str | Kind::Wide => Some(Shape::Text),
            Kind::Tuple => Some(Shape::Tuple),
            Kind::Frozenset => Some(Shape::Set),
            _ => None,
        }
    }

    fn described(self) -> &'static str {
        ["an integer", "a string", "a tuple", "a frozenset"][self as usize]
    }
}

#[derive(Default)]
pub struct Output {
    /// Lent by the caller for the length of a call.
    pub options: Options,
    /// One for each parameter; none before the first row.
    pub shapes: Vec<Shape>,
    /// For each parameter, the kinds of number that the rows have held, as bits.
    pub numbers: Vec<u8>,
}

pub const SAW_INT: u8 = 1 << Kind::Int as u8;
pub const SAW_BOOL: u8 = 1 << Kind::Bool as u8;

/// One move as it was yielded.
pub fn whole_move(cx: &mut Context, value: V) -> Run<()> {
    if cx.engine.info.play != Play::Scoring {
        return option(cx, V::ZERO, value);
    }
    match value.sequence() {
        Some(&[gain, after]) => option(cx, gain, after),
        _ => {
            let message = format!("a scoring move is a gain and a position, but this is {}", format::brief(cx, value));
            let names = cx.engine.info.parameters.join(", ");
            let position = if cx.engine.info.parameters.len() == 1 { names } else { format!("({names})") };
            Err(Fault::mistake(message).help(format!("write `yield gain, {position}`")))
        }
    }
}

/// A move to a position, or to a list of them.
#[inline]
pub fn option(cx: &mut Context, gain: V, after: V) -> Run<()> {
    if !after.is(Kind::List) {
        return position(cx, after).and_then(|()| end_move(cx, gain));
    }
    let (rules, components) = (&cx.engine.info, after.sequence().unwrap_or_default());
    if components.len() != 1 && (rules.play == Play::Scoring || rules.has_ending) {
        let game = if rules.play == Play::Scoring { "a scoring game" } else { "a game with `ending`" };
        let message =
            format!("{game} cannot split, but this move is a list of {}", counted(components.len(), "position"));
        return Err(Fault::mistake(message).help("a list means independent components; one position is a tuple"));
    }
    for &component in components {
        position(cx, component).map_err(|fault| match component.sequence() {
            None if rules.parameters.len() > 1 => {
                fault.help("a list means independent components; one position is a tuple")
            }
            _ => fault,
        })?;
    }
    end_move(cx, gain)
}

#[inline]
pub fn end_move(cx: &mut Context, gain: V) -> Run<()> {
    let Some(gain) = gain.small() else { fail!("the gain of a move must be an integer, not {}", gain.described()) };
    if cx.output.options.moves.len() == cx.output.options.moves.capacity() {
        afford(cx)?;
    }
    cx.output.options.end_move(gain);
    Ok(())
}

/// The buffers double as they grow, and the offsets in them are 32-bit.
#[inline]
fn afford(cx: &Context) -> Run<()> {
    let (options, limit) = (&cx.output.options, (cx.heap.limit / 4).min(1 << 31));
    let size = options.bytes.len() + size_of_val(&options.moves[..]) + size_of_val(&options.component_ends[..]);
    if size > limit { Err(Cause::Memory(limit).into()) } else { Ok(()) }
}

/// The parts of a position or a row that is given as one value, as a tuple. `taker` has a parameter for each.
#[inline]
fn parts_of(cx: &mut Context, value: V, taker: &str, names: &[String]) -> Run<V> {
    let is_collection = names.len() > 1 && (value.has_values() || value.is_text());
    let parts = if is_collection { iterate::collect(cx, value)? } else { cx.heap.tuple(&[value])? };
    if parts.size() != names.len() {
        fail!(
            "this yields {}, but {taker} takes {} ({})",
            counted(parts.size(), "value"),
            names.len(),
            names.join(", ")
        );
    }
    Ok(parts)
}

#[inline]
fn position(cx: &mut Context, value: V) -> Run<()> {
    if cx.output.shapes.len() == 1 {
        return component(cx, &[value]);
    }
    let parts = parts_of(cx, value, &cx.engine.program().main, &cx.engine.info.parameters)?;
    component(cx, parts.values())
}

/// Leaves the position that `start` returned as the bytes of the options.
pub fn start(cx: &mut Context, value: V) -> Run<()> {
    let (main, names) = (&cx.engine.program().main, &cx.engine.info.parameters);
    if names.len() > 1 && value.sequence().is_none_or(|parts| parts.len() != names.len()) {
        fail!("`start` returns {}, but {main} takes {} ({})", format::brief(cx, value), names.len(), names.join(", "));
    }
    cx.output.options.clear();
    let parts = parts_of(cx, value, main, names)?;
    parts.values().iter().try_for_each(|&part| pack(cx, part, 0))?;
    cx.engine.spellings[0].note(parts.values().chunks(1));
    Ok(())
}

/// `parts` has one value for each parameter.
#[inline]
pub fn component(cx: &mut Context, parts: &[V]) -> Run<()> {
    pack_component(cx, parts).map(|()| cx.engine.spellings[0].note(parts.chunks(1)))
}

#[inline]
fn pack_component(cx: &mut Context, parts: &[V]) -> Run<()> {
    let Output { options, shapes, .. } = &mut cx.output;
    if !pack_small(options, shapes, parts.chunks(1)) {
        pack_parts(cx, parts)?;
    }
    Ok(())
}

/// A move to one position whose parts are sums, which need not be built. Each byte of `counts` says how many
/// of `terms` make up a part.
#[inline]
pub fn sums(cx: &mut Context, gain: V, mut counts: u64, mut terms: &[V]) -> Run<()> {
    let parts = std::iter::from_fn(move || {
        let count = counts as u8 as usize;
        counts >>= 8;
        terms.split_off(..count).filter(|part| !part.is_empty())
    });
    let Output { options, shapes, .. } = &mut cx.output;
    if !pack_small(options, shapes, parts.clone()) {
        return built_sums(cx, gain, parts);
    }
    cx.engine.spellings[0].note(parts);
    end_move(cx, gain)
}

#[inline(never)]
fn built_sums<'a>(cx: &mut Context, gain: V, parts: impl Iterator<Item = &'a [V]>) -> Run<()> {
    let built = parts.map(|terms| if let [only] = terms { Ok(*only) } else { operator::sum(cx, terms) });
    match built.collect::<Run<SmallVec<[V; 8]>>>()?[..] {
        [only] => option(cx, gain, only),
        ref parts => component(cx, parts).and_then(|()| end_move(cx, gain)),
    }
}

/// Leaves one row of `positions` as the bytes of the options.
pub fn row(cx: &mut Context, value: V) -> Run<()> {
    fn numbers(value: V) -> u8 {
        match value.kind() {
            Kind::Int => SAW_INT,
            Kind::Bool => SAW_BOOL,
            Kind::Tuple => value.values().iter().fold(0, |seen, &item| seen | numbers(item)),
            Kind::Frozenset => set::entries(&value).fold(0, |seen, (item, _)| seen | numbers(item)),
            _ => 0,
        }
    }
    let info = &cx.engine.info;
    let taker = if info.start.is_some() { "start" } else { &cx.engine.program().main };
    let parts = parts_of(cx, value, taker, info.inputs())?;
    let parts = parts.values();
    if cx.output.shapes.is_empty() {
        cx.output.shapes =
            parts.iter().map(|&part| Shape::of(part).ok_or_else(|| not_a_part(part))).collect::<Run<_>>()?;
    }
    if let Some(i) = parts.iter().zip(&cx.output.shapes).position(|(&part, &shape)| Shape::of(part) != Some(shape)) {
        return Err(wrong_shape(cx, info.inputs(), i, parts[i]));
    }
    cx.output.options.clear();
    pack_component(cx, parts)?;
    cx.engine.spellings_of_rows().note(parts.chunks(1));
    for (seen, &part) in cx.output.numbers.iter_mut().zip(parts).filter(|(seen, _)| **seen & SAW_INT == 0) {
        *seen |= numbers(part);
    }
    Ok(())
}

#[cold]
fn wrong_shape(cx: &mut Context, names: &[String], index: usize, part: V) -> Fault {
    let Some(shape) = Shape::of(part) else { return not_a_part(part) };
    let expected = cx.output.shapes[index];
    let (name, shown) = (&names[index], format::brief(cx, part));
    let fault = Fault::mistake(format!(
        "`{name}` is {}, but this gives it {}: {shown}",
        expected.described(),
        shape.described()
    ));
    fault.help(match (expected, shape) {
        _ if !cx.engine.info.has_positions && cx.engine.info.start.is_none() => {
            "without `positions` every parameter is an integer"
        }
        (Shape::Set, _) => "write frozenset(...)",
        (_, Shape::Tuple) if names.len() == 1 => "moves takes one value; to split into components, yield a list",
        _ => "each parameter keeps one type",
    })
}

#[cold]
fn not_a_part(value: V) -> Fault {
    if value.is(Kind::Big) {
        return Fault::too_large("an integer in a row is beyond 64 bits");
    }
    Fault::mistake(format!("a position cannot hold {}", value.described())).help(match value.kind() {
        Kind::Set => "write frozenset(...), or tuple(sorted(...))",
        Kind::Dict => "write tuple(sorted(d.items()))",
        Kind::List | Kind::Range | Kind::Iterator | Kind::Generator => "write tuple(...)",
        _ => "its parts are integers, booleans, strings, and tuples and frozensets of those",
    })
}

#[inline(never)]
fn pack_parts(cx: &mut Context, parts: &[V]) -> Run<()> {
    for (i, &part) in parts.iter().enumerate() {
        if Shape::of(part) != Some(cx.output.shapes[i]) {
            return Err(wrong_shape(cx, &cx.engine.info.parameters, i, part));
        }
        pack(cx, part, 0)?;
    }
    cx.output.options.end_component();
    afford(cx)
}

#[inline]
fn pack(cx: &mut Context, value: V, depth: u32) -> Run<()> {
    let out = &mut cx.output.options.bytes;
    match value.kind() {
        Kind::Int | Kind::Bool => packed::push_int(out, value.bits()),
        Kind::Str | Kind::Wide => packed::push_str(out, value.bytes()),
        Kind::Tuple => return pack_tuple(cx, value.values(), depth),
        Kind::Frozenset => return pack_set(cx, value, depth),
        _ => return Err(not_a_part(value)),
    }
    Ok(())
}

fn pack_tuple(cx: &mut Context, items: &[V], depth: u32) -> Run<()> {
    if depth >= cx.engine.nesting() {
        return Err(convert::too_nested(cx));
    }
    packed::push_tuple_header(&mut cx.output.options.bytes, items.len());
    for &item in items {
        pack(cx, item, depth + 1)?;
        if item.size() > 0 {
            afford(cx)?;
        }
    }
    Ok(())
}

/// Equal sets get equal bytes, because the items are sorted by theirs.
fn pack_set(cx: &mut Context, value: V, depth: u32) -> Run<()> {
    if depth >= cx.engine.nesting() {
        return Err(convert::too_nested(cx));
    }
    cx.spend(4 * set::len(value))?;
    cx.output.options.bytes.push(packed::SET);
    packed::push_int(&mut cx.output.options.bytes, set::len(value) as i64);
    let first = cx.output.options.bytes.len();
    let mut items = SmallVec::<[std::ops::Range<usize>; 32]>::new();
    for (item, _) in set::entries(&value) {
        let start = cx.output.options.bytes.len();
        pack(cx, item, depth + 1)?;
        afford(cx)?;
        items.push(start..cx.output.options.bytes.len());
    }
    let bytes = &mut cx.output.options.bytes;
    let end = bytes.len();
    items.sort_unstable_by(|a, b| bytes[a.clone()].iter().cmp(&bytes[b.clone()]));
    items.into_iter().for_each(|item| bytes.extend_from_within(item));
    bytes.drain(first..end);
    Ok(())
}

/// Packs a component, each of whose parts is a sum of terms, if all are small and flat and there is room.
/// Nearly every move comes this way, so it writes through one cursor and sets the buffer's length once.
#[inline(always)]
fn pack_small<'a>(options: &mut Options, shapes: &[Shape], parts: impl Iterator<Item = &'a [V]>) -> bool {
    let is_byte = |item: &V| item.tag() <= Kind::Bool as u64 && (item.bits() as u64) < u64::from(packed::I16);
    let (start, room) = (options.bytes.len(), options.bytes.spare_capacity_mut());
    let mut at = 0;
    for (&shape, terms) in shapes.iter().zip(parts) {
        let Some([first, second, third]) = room.get_mut(at..at + 3) else { return false };
        let length: usize = terms.iter().map(|term| term.size()).sum();
        let (mark, kind) = match (shape, terms) {
            (Shape::Number, [n]) if is_byte(n) => {
                first.write(n.bits() as u8);
                at += 1;
                continue;
            }
            (Shape::Number, [n]) if n.is(Kind::Int) && i16::try_from(n.bits()).is_ok() => {
                (*first, *second, *third) =
                    [packed::I16, n.bits() as u8, (n.bits() >> 8) as u8].map(MaybeUninit::new).into();
                at += 3;
                continue;
            }
            (Shape::Number, [n]) if n.is(Kind::Int) && i32::try_from(n.bits()).is_ok() => {
                first.write(packed::I32);
                let Some(places) = room.get_mut(at + 1..at + 5) else { return false };
                places.write_copy_of_slice(&(n.bits() as i32).to_le_bytes());
                at += 5;
                continue;
            }
            (Shape::Text, _) if length < packed::I16.into() => (packed::STR, Kind::Str),
            (Shape::Tuple, _) if length < packed::I16.into() => (packed::TUPLE, Kind::Tuple),
            _ => return false,
        };
        first.write(mark);
        second.write(length as u8);
        at += 2;
        for term in terms {
            let Some(places) = room.get_mut(at..at + term.size()).filter(|_| term.is(kind)) else { return false };
            at += places.len();
            match (kind, places) {
                (Kind::Str, [place]) => _ = place.write(term.bytes()[0]),
                (Kind::Str, places) => _ = places.write_copy_of_slice(term.bytes()),
                (_, places) => {
                    for (place, item) in places.iter_mut().zip(term.values()) {
                        if !is_byte(item) {
                            return false;
                        }
                        place.write(item.bits() as u8);
                    }
                }
            }
        }
    }
    // SAFETY: the first `at` bytes of the spare room have been written.
    unsafe { options.bytes.set_len(start + at) };
    options.component_ends.push((start + at) as u32);
    true
}
