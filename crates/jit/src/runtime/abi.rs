//! The functions that compiled code calls. All of them, and all compiled functions, have one signature.

use mexlab_lang::{BinaryOp, Builtin, CompareOp, Expr, Method};

use super::call::Arguments;
use super::fault::Place;
use super::marks::Marks;
use super::{
    Cause, Context, Fault, Kind, Run, V, builtin, call, combinatorics, compare, dict, emit, evaluate, fail, format,
    games, iterate, list, method, number, operator, set, string,
};

/// Takes a word and an array of values with its length. Returns a tag, and leaves the payload in the context.
pub type Entry = unsafe extern "C" fn(&mut Context, i64, *const V, usize) -> u64;

/// A place in compiled code that can fail.
pub struct Site {
    pub place: Place,
    pub trouble: Trouble,
}

pub enum Trouble {
    /// A call has left its fault in the context.
    Reported,
    Steps,
    Message(String),
    Frozen(String),
    /// The guess at the probe with this number has failed.
    Guess(usize),
}

impl Context<'_> {
    /// What a call of an [`Entry`] gave.
    ///
    /// # Safety
    /// `tag` is what that call has just returned.
    #[inline]
    pub unsafe fn outcome(&mut self, tag: u64) -> Run<V> {
        match tag == Kind::Fault as u64 {
            true => Err(self.reported()),
            // SAFETY: the caller's promise.
            false => Ok(unsafe { V::from_words(tag, self.result) }),
        }
    }

    fn reported(&mut self) -> Fault {
        self.fault.take().unwrap_or_else(|| Fault::mistake("the rules failed"))
    }

    #[inline]
    fn deliver(&mut self, result: Run<V>) -> u64 {
        match result {
            Ok(value) => {
                self.result = value.bits();
                value.tag()
            }
            Err(fault) => {
                self.fault = Some(fault);
                Kind::Fault as u64
            }
        }
    }
}

/// A call costs about as much as this many turns of a compiled loop.
pub const CALL_STEPS: i64 = 8;
/// And each level of a recursion this many more.
pub const LEVEL_STEPS: i64 = 4;

macro_rules! entries {
    ($($(#[$doc:meta])* fn $name:ident($cx:ident, $word:pat, $values:pat) $body:block)*) => {$(
        $(#[$doc])*
        ///
        /// # Safety
        /// `values` points at `count` values, and `word` is what the code generator passes for this entry.
        pub unsafe extern "C" fn $name(cx: &mut Context, word: i64, values: *const V, count: usize) -> u64 {
            #[inline(always)]
            fn run($cx: &mut Context, $word: i64, $values: &[V]) -> Run<V> $body
            cx.fuel -= CALL_STEPS;
            // SAFETY: the caller's promise.
            let result = run(cx, word, unsafe { std::slice::from_raw_parts(values, count) });
            cx.deliver(result)
        }
    )*};
}

/// [`next_permutation`] for a loop that keeps no tuple. Most steps are so short that saving registers would double them.
///
/// # Safety
/// As for [`next_permutation`].
pub unsafe extern "C" fn next_permutation_in_place(cx: &mut Context, word: i64, values: *const V, count: usize) -> u64 {
    // SAFETY: the caller's promise.
    let Some(items) = combinatorics::reorder(unsafe { *values }) else {
        // SAFETY: the same.
        return unsafe { std::hint::black_box(next_permutation as Entry)(cx, word, values, count) };
    };
    cx.fuel -= CALL_STEPS;
    cx.deliver(Ok(items))
}

fn binary_op(word: i64) -> BinaryOp {
    use BinaryOp::*;
    [Add, Sub, Mul, FloorDiv, Mod, Pow, ShiftLeft, ShiftRight, BitAnd, BitOr, BitXor][word as usize]
}

fn compare_op(word: i64) -> CompareOp {
    use CompareOp::*;
    [Equal, NotEqual, Less, LessOrEqual, Greater, GreaterOrEqual, Is, IsNot, In, NotIn][word as usize]
}

/// Gives back the cost of a call that may or may not be made, depending on what the table and the heap hold
/// at the time. A position must always take the same steps.
fn free<'a, 'b>(cx: &'a mut Context<'b>) -> &'a mut Context<'b> {
    cx.fuel += CALL_STEPS;
    cx
}

/// Charges for the length of a sequence that has just been built.
fn built(cx: &mut Context, value: V) -> Run<V> {
    cx.spend(value.sequence().map_or(value.size() / 8, <[V]>::len)).map(|()| value)
}

#[inline(always)]
fn selection(cx: &mut Context, items: Option<V>, request: &[V]) -> Run<V> {
    Ok(if request.len() > 1 { items } else { combinatorics::copied(cx, items)? }.unwrap_or(V::DONE))
}

fn done(result: Run<()>) -> Run<V> {
    result.map(|()| V::NONE)
}

/// The word of a call: which built-in or method, and how many of the last values are keywords and their values.
pub fn call_word(which: u8, keywords: usize) -> i64 {
    i64::from(which) | (2 * keywords as i64) << 8
}

fn split_keywords(word: i64, values: &[V]) -> (&[V], &[V]) {
    values.split_at(values.len() - (word >> 8) as usize)
}

entries! {
    /// Raises, or passes on, the fault of the site at `word`.
    fn fault(cx, word, _) {
        // SAFETY: the code that passes this address owns the site.
        let site = unsafe { &*std::ptr::with_exposed_provenance::<Site>(word as usize) };
        let fault = match &site.trouble {
            Trouble::Reported => cx.reported(),
            Trouble::Steps => cx.out_of_steps(),
            Trouble::Message(message) => Fault::mistake(message),
            Trouble::Frozen(message) => Fault::frozen(message),
            Trouble::Guess(probe) => {
                cx.profile.0[*probe] = u64::MAX;
                Cause::Guess.into()
            }
        };
        Err(fault.at(site.place))
    }

    fn assertion(cx, _, v) {
        let message = v.first().map(|&message| format::str(cx, message)).transpose()?;
        let message = message.as_ref().and_then(V::text).map(|message| format!(": {}", format::shortened(message.to_owned(), 300)));
        fail!("an assertion fails{}", message.unwrap_or_default())
    }

    fn not_small(_cx, _, v) { number::small(v[0]).map(V::int) }
    fn mismatch(_cx, word, v) { Err(operator::mismatch(binary_op(word), v[0], v[1])) }
    fn binary(cx, word, v) { operator::binary(cx, binary_op(word), v[0], v[1]).and_then(|it| built(cx, it)) }
    fn update(cx, word, v) { operator::update(cx, binary_op(word), v[0], v[1]) }
    /// Each bit of `word` says that a term is to be reversed first.
    fn sum(cx, word, v) { operator::sum_reversing(cx, v, word as u64).and_then(|it| built(cx, it)) }
    fn percent(cx, _, v) { format::percent(cx, string::text(&v[0])?, v[1]) }
    fn comparison(cx, word, v) { compare::compare(cx, compare_op(word), v[0], v[1]).map(V::bool) }
    /// Takes no steps of its own, because some comparisons need no call once the kinds are known.
    fn equal(cx, _, v) { compare::equal(free(cx), v[0], v[1]).map(V::bool) }
    fn contains(cx, _, v) { compare::contains(cx, v[1], v[0]).map(V::bool) }
    fn truth(cx, _, v) { Ok(V::bool(compare::truth(cx, v[0]))) }
    fn len(cx, _, v) { operator::len_value(cx, v[0]) }
    fn index(cx, _, v) { operator::index(cx, v[0], v[1]) }
    fn slice(cx, _, v) { operator::slice(cx, v[0], [v[1], v[2], v[3]]).and_then(|it| built(cx, it)) }
    fn reversed(cx, _, v) { operator::reversed(cx, v[0]).and_then(|it| built(cx, it)) }
    /// Without a last value, deletes.
    fn store(cx, _, v) { done(operator::store(cx, v[0], v[1], v.get(2).copied())) }
    /// Without a last value, deletes.
    fn store_slice(cx, _, v) { done(operator::store_slice(cx, v[0], [v[1], v[2], v[3]], v.get(4).copied())) }

    /// A tuple or a record of the kind `word`.
    fn record(cx, word, v) { free(cx).heap.record(Kind::ALL[word as usize], v) }
    /// Takes a value that nothing points at any more.
    fn release(cx, _, v) {
        // SAFETY: the code generator passes only a spare, which it never reads again.
        unsafe { free(cx).heap.release(v[0]) };
        Ok(V::NONE)
    }
    fn new_list(cx, _, v) { if v.is_empty() { list::with_capacity(cx, 8) } else { list::copied(cx, v) } }
    /// An empty tuple with room behind it for `word` items.
    fn room(cx, word, _) { list::with_room(free(cx), &[], word as usize) }
    fn double_room(cx, _, v) { list::with_room(cx, v[0].values(), 2 * v[0].size()) }
    fn extend(cx, _, v) { done(list::extend(cx, v[0], v[1])) }
    /// The value of the expression at `word`, which is data.
    fn data(cx, word, _) {
        // SAFETY: the expression is part of the program, which outlives its code.
        evaluate::expression(cx, unsafe { &*std::ptr::with_exposed_provenance::<Expr>(word as usize) })
    }

    fn constant_set(cx, _, v) { set::constant(cx, v[0]) }
    fn set_of_constants(cx, _, v) { set::of_constants(cx, v[0]) }
    /// Of the kind `word`.
    fn new_set(cx, word, _) { set::new(cx, Kind::ALL[word as usize]) }
    /// Adds to a set that is being built.
    fn add(cx, _, v) { done(set::insert(cx, v[0], v[1])) }
    fn update_set(cx, _, v) { done(set::update(cx, v[0], v[1])) }
    fn new_dict(cx, _, _) { dict::new(cx, dict::PLAIN) }
    fn new_counter(cx, _, _) { dict::new(cx, dict::COUNTER) }
    fn update_dict(cx, _, v) { done(dict::update(cx, v[0], v[1])) }
    fn iter(cx, _, v) { iterate::iter(cx, v[0]) }
    /// What a loop reads itself: the items of a frozenset as a tuple, or else an iterator.
    fn loop_source(cx, _, v) { if v[0].is(Kind::Frozenset) { set::keys(cx, v[0]) } else { iterate::iter(cx, v[0]) } }
    fn next(cx, _, v) { Ok(iterate::next(cx, v[0])?.unwrap_or(V::DONE)) }
    /// Of an iterator that the built-in `word` of `combinatorics` made, and that only one loop reads. With a second
    /// value, that loop keeps no tuple beyond its turn, so each may take the place of the last.
    fn next_selection(cx, word, v) {
        selection(cx, combinatorics::step(v[0], Builtin::ALL[word as usize]), v)
    }
    /// Like `next_selection`.
    fn next_product(cx, _, v) { selection(cx, combinatorics::step(v[0], Builtin::Product), v) }
    /// Like `next_selection`.
    fn next_permutation(cx, _, v) { selection(cx, combinatorics::step(v[0], Builtin::Permutations), v) }
    /// Takes the value, the number of targets, and the index of the starred one or `None`.
    fn unpack(cx, _, v) { iterate::unpack(cx, v[0], v[1].bits() as usize, v[2].small().map(|star| star as usize)) }

    fn call_builtin(cx, word, v) {
        let (which, (positional, keywords)) = (Builtin::ALL[word as u8 as usize], split_keywords(word, v));
        builtin::call(cx, which, &Arguments::new(which.signature(), positional, keywords))
    }

    fn gcd(cx, _, v) { number::small_gcd(cx, v).map_or_else(|| builtin::call_known(cx, Builtin::Gcd, v), Ok) }
    fn tuple_of(cx, _, v) { builtin::call_known(cx, Builtin::Tuple, v) }
    fn list_of(cx, _, v) { builtin::call_known(cx, Builtin::List, v) }
    fn sorted(cx, _, v) { builtin::call_known(cx, Builtin::Sorted, v) }

    fn call_method(cx, word, v) {
        let (which, (positional, keywords)) = (Method::ALL[word as u8 as usize], split_keywords(word, &v[1..]));
        method::call(cx, which, v[0], &Arguments::new(which.signature(), positional, keywords))
    }

    /// Like `call_method`, for the commonest methods of a search, without keywords.
    fn common_method(cx, word, v) { method::common(cx, Method::ALL[word as usize], v[0], &v[1..]) }

    /// Stands in for a function's own entry, until that is compiled or when it needs a new stack. The closure is the
    /// last value, and the caller has paid for the call and counted its level.
    fn call_last(cx, _, v) {
        let (closure, arguments) = v.split_last().expect("the closure is there");
        (cx.fuel, cx.depth) = (cx.fuel + CALL_STEPS + LEVEL_STEPS, cx.depth - 1);
        let result = call::call(cx, *closure, arguments);
        cx.depth += 1;
        result
    }

    fn call_value(cx, word, v) {
        let (positional, keywords) = split_keywords(word, &v[1..]);
        call::call_with(cx, v[0], positional, keywords)
    }

    /// Takes the callee, a tuple of arguments, and the keywords.
    fn apply(cx, _, v) { call::call_with(cx, v[0], v[1].values(), &v[2..]) }

    /// Takes the name of a column and a tuple that is a position.
    fn column(cx, _, v) {
        let name = string::text(&v[0])?;
        games::look_up(cx, name, v[1].values()).map(|value| games::cell(cx, name, value))
    }

    fn emit_move(cx, _, v) { done(emit::whole_move(free(cx), v[0])) }
    /// Takes the gain, and a position or a list of them.
    fn emit_option(cx, _, v) { done(emit::option(free(cx), v[0], v[1])) }

    /// Takes the gain, and then the parts of each component in turn.
    fn emit_parts(cx, _, v) {
        v[1..].chunks_exact(cx.output.shapes.len()).try_for_each(|parts| emit::component(cx, parts))?;
        done(emit::end_move(free(cx), v[0]))
    }

    /// Takes the gain, and then the terms of each part of a position. Each byte of `word` counts a part's terms.
    fn emit_sums(cx, word, v) {
        cx.spend(v.iter().map(|term| term.size()).sum::<usize>() / 4)?;
        done(emit::sums(free(cx), v[0], word as u64, &v[1..]))
    }

    /// Empties the full buffer of the [`Marks`] whose address it is given.
    fn mark(cx, _, v) {
        free(cx);
        // SAFETY: the worker lent the marks for this run, and the code has filled them.
        unsafe { (*v[0].pointer::<Marks>()).flush(Marks::WAITING) };
        Ok(V::NONE)
    }

    fn emit_row(cx, _, v) { done(emit::row(cx, v[0])) }

    /// What `moves` returned, if it is worth iterating over, and otherwise an empty tuple.
    fn returned_moves(cx, _, v) {
        match v[0] {
            moves if !compare::truth(cx, moves) => Ok(V::EMPTY),
            moves if moves.is_number() => {
                let fault = Fault::mistake("`moves` returns one number, not a collection of moves");
                Err(fault.help("write `yield` in place of `return`, or return a list"))
            }
            moves => Ok(moves),
        }
    }
}
