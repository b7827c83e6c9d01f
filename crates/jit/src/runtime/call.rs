//! Calls of function values, and generators.
//!
//! A closure is the record `[routine, cache, defaults, captured variables...]`. A generator is
//! `[closure, code, state, variables...]`, and starts with its arguments as its variables.

use mexlab_lang::{Builtin, Function, Method, Signature};
use mexlab_model::counted;
use smallvec::SmallVec;

use super::{Context, Fault, Kind, Run, V, builtin, dict, fail, method, operator};
use crate::codegen::Code;

pub const ROUTINE: usize = 0;
pub const CACHE: usize = 1;
/// A tuple with a value or nothing for each parameter.
pub const DEFAULTS: usize = 2;
pub const CAPTURES: usize = 3;

pub const CLOSURE: usize = 0;
const CODE: usize = 1;
/// 0 at the start, then the number of the `yield` to go on from.
pub const STATE: usize = 2;
pub const VARIABLES: usize = 3;
const FINISHED: i64 = -1;
const RUNNING: i64 = -2;

/// The arguments of a built-in or a method.
pub struct Arguments<'a> {
    pub positional: &'a [V],
    /// Names and values in turn.
    keywords: &'a [V],
    signature: Signature,
}

impl<'a> Arguments<'a> {
    /// For a call that has been checked against `signature`.
    pub fn new(signature: Signature, positional: &'a [V], keywords: &'a [V]) -> Self {
        Arguments { positional, keywords, signature }
    }

    fn checked(name: &str, signature: Signature, positional: &'a [V], keywords: &'a [V]) -> Run<Self> {
        if !keywords.is_empty() || !(signature.least..=signature.most).contains(&positional.len()) {
            let names: SmallVec<[&str; 4]> = keywords.iter().step_by(2).filter_map(|name| name.text()).collect();
            signature.check(name, positional.len(), &names).map_err(Fault::mistake)?;
        }
        Ok(Arguments::new(signature, positional, keywords))
    }

    pub fn keyword(&self, name: &str) -> Option<V> {
        self.keywords.chunks_exact(2).find(|pair| pair[0].text() == Some(name)).map(|pair| pair[1])
    }

    /// A parameter's argument, given by position or by name.
    #[inline]
    pub fn get(&self, index: usize) -> Option<V> {
        let named = || self.keyword(self.signature.names.get(index).filter(|_| !self.keywords.is_empty())?);
        self.positional.get(index).copied().or_else(named)
    }

    /// `None` stands for an argument that is not given.
    #[inline]
    pub fn at(&self, index: usize) -> V {
        self.get(index).unwrap_or(V::NONE)
    }

    /// For a parameter whose default is `None`.
    #[inline]
    pub fn given(&self, index: usize) -> Option<V> {
        self.get(index).filter(|value| !value.is(Kind::None))
    }
}

#[inline]
pub fn call(cx: &mut Context, callee: V, positional: &[V]) -> Run<V> {
    call_with(cx, callee, positional, &[])
}

pub fn call_with(cx: &mut Context, callee: V, positional: &[V], keywords: &[V]) -> Run<V> {
    cx.deeper(|cx| match callee.kind() {
        Kind::Closure => call_closure(cx, callee, positional, keywords),
        Kind::Builtin => {
            let which = Builtin::ALL[callee.bits() as usize];
            builtin::call(cx, which, &Arguments::checked(which.path(), which.signature(), positional, keywords)?)
        }
        // The record `[method, receiver or nothing]`.
        Kind::Method => {
            let which = Method::ALL[callee.number(0)];
            let (receiver, positional) = match (callee.get(1), positional) {
                (receiver, _) if !receiver.is(Kind::Unbound) => (receiver, positional),
                (_, [receiver, rest @ ..]) => (*receiver, rest),
                (_, []) => fail!("`{}` needs an argument", which.name()),
            };
            method::call(
                cx,
                which,
                receiver,
                &Arguments::checked(which.path(), which.signature(), positional, keywords)?,
            )
        }
        // The record of the indices given to `itemgetter`.
        Kind::Getter if positional.len() == 1 => {
            let items = cx.heap.tuple(callee.values())?;
            for i in 0..items.size() {
                items.set(i, operator::index(cx, positional[0], items.get(i))?);
            }
            Ok(if items.size() == 1 { items.get(0) } else { items })
        }
        // The record of a function and its first arguments.
        Kind::Partial => {
            let all = cx.heap.joined([&callee.values()[1..], positional].into_iter())?;
            call_with(cx, callee.get(0), all.values(), keywords)
        }
        _ => fail!("{} cannot be called", callee.described()),
    })
}

/// A closure like `function` that remembers its results.
pub fn cached(cx: &mut Context, function: V) -> Run<V> {
    if !function.is(Kind::Closure) {
        return Ok(function);
    }
    let copy = cx.heap.record(Kind::Closure, function.values())?;
    copy.set(CACHE, dict::new(cx, dict::PLAIN)?);
    Ok(copy)
}

fn call_closure(cx: &mut Context, closure: V, positional: &[V], keywords: &[V]) -> Run<V> {
    let engine = cx.engine;
    let plain = |function: &Function| {
        let by_position = function.rest.is_none() && function.parameters.last().is_none_or(|last| !last.keyword_only);
        by_position && keywords.is_empty() && function.parameters.len() == positional.len()
    };
    let completed;
    let arguments = match engine.function(closure.number(ROUTINE)).is_none_or(plain) {
        true => positional,
        false => {
            completed = arranged(cx, closure, positional, keywords)?;
            completed.values()
        }
    };
    let code = cx.tier.routine(engine, closure.number(ROUTINE))?;
    if code.frame.is_some() {
        return generator(cx, code, closure, arguments);
    }
    // SAFETY: the code is this closure's, and there is an argument for each of its parameters.
    let run = |cx: &mut Context| unsafe { code.run(cx, closure.pointer(), arguments) };
    let cache = closure.get(CACHE);
    if cache.is(Kind::None) {
        return run(cx);
    }
    let key = if let [only] = arguments { *only } else { cx.heap.tuple(arguments)? };
    if let Some(known) = dict::get(cx, cache, key)? {
        return Ok(known);
    }
    let (fuel, cached_steps) = (cx.fuel, cx.cached_steps);
    let result = run(cx)?;
    if dict::remember(cx, cache, key, result)? {
        cx.cached_steps = cached_steps + (fuel - cx.fuel);
    }
    Ok(result)
}

/// A tuple of one value for each parameter, and then the tuple for `*rest`.
pub fn arranged(cx: &mut Context, closure: V, given: &[V], keywords: &[V]) -> Run<V> {
    let Some((_, function)) = cx.engine.function_of(closure) else { return cx.heap.tuple(given) };
    let defaults = closure.get(DEFAULTS);
    let (program, name) = (cx.engine.program(), &function.name);
    let names = || function.parameters.iter().map(|parameter| program.variable(parameter.variable).name.as_str());
    let by_position = function.parameters.iter().filter(|parameter| !parameter.keyword_only).count();
    let (first, rest) = given.split_at(given.len().min(by_position));
    if !rest.is_empty() && function.rest.is_none() {
        fail!("`{name}` takes {}, but is given {}", counted(by_position, "argument"), given.len());
    }
    let count = function.parameters.len() + usize::from(function.rest.is_some());
    let values = cx.heap.generated(Kind::Tuple, count, |i| *first.get(i).unwrap_or(&V::UNBOUND))?;
    for pair in keywords.chunks_exact(2) {
        let keyword = pair[0].text().unwrap_or_default();
        match names().position(|name| name == keyword) {
            Some(i) if values.get(i).is(Kind::Unbound) => values.set(i, pair[1]),
            Some(_) => fail!("`{name}` is given `{keyword}` twice"),
            None => fail!("`{name}` has no parameter named `{keyword}`"),
        }
    }
    for (i, parameter) in names().enumerate() {
        if values.get(i).is(Kind::Unbound) {
            match defaults.values().get(i).filter(|default| !default.is(Kind::Unbound)) {
                Some(default) => values.set(i, *default),
                None => fail!("`{name}` is called without its argument `{parameter}`"),
            }
        }
    }
    if function.rest.is_some() {
        values.set(count - 1, cx.heap.tuple(rest)?);
    }
    Ok(values)
}

/// `code` is compiled from the closure's function, and `arguments` has a value for each of its parameters.
pub fn generator<'a>(cx: &mut Context<'a>, code: &'a Code, closure: V, arguments: &[V]) -> Run<V> {
    assert_eq!(code.routine, Some((closure.number(ROUTINE), arguments.len())));
    let size = VARIABLES + code.frame.expect("the code is a generator's").max(arguments.len());
    let frame =
        cx.heap.generated(Kind::Generator, size, |i| *arguments.get(i.wrapping_sub(VARIABLES)).unwrap_or(&V::ZERO))?;
    frame.set(CLOSURE, closure);
    // SAFETY: the code outlives the context, and so its values.
    frame.set(CODE, unsafe { V::code(code) });
    Ok(frame)
}

/// Runs a generator on to its next `yield`, which sets the state again.
#[inline]
pub fn resume(cx: &mut Context, generator: V) -> Run<Option<V>> {
    let state = generator.get(STATE).bits();
    match state {
        FINISHED => return Ok(None),
        RUNNING => fail!("a generator asks for its own next item"),
        _ => generator.set(STATE, V::int(RUNNING)),
    }
    // SAFETY: `generator` made the record for this code, which left this state in it.
    let item = cx.deeper(|cx| unsafe { generator.get(CODE).as_code().resume(cx, state, generator) })?;
    if item.is(Kind::Done) {
        generator.set(STATE, V::int(FINISHED));
        return Ok(None);
    }
    Ok(Some(item))
}
