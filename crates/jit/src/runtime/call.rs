//! Calls of function values, and generators.
//!
//! A closure is the record `[routine, cache, defaults, captured variables...]`. A generator is
//! `[closure, state, variables...]`, and starts with its arguments as its variables.

use mexlab_lang::{Builtin, Function, Method, Signature};
use mexlab_model::{Genre, counted};
use smallvec::SmallVec;

use super::{Context, Fault, Kind, Run, V, builtin, dict, fail, method, operator};
use crate::engine::Code;

pub const ROUTINE: usize = 0;
pub const CACHE: usize = 1;
/// A tuple with a value or nothing for each parameter.
pub const DEFAULTS: usize = 2;
pub const CAPTURES: usize = 3;

pub const CLOSURE: usize = 0;
/// 0 at the start, then the number of the `yield` to go on from.
pub const STATE: usize = 1;
pub const VARIABLES: usize = 2;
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
        self.positional.get(index).copied().or_else(|| self.keyword(self.signature.names.get(index)?))
    }

    /// `None` stands for an argument that is not given.
    #[inline]
    pub fn at(&self, index: usize) -> V {
        self.get(index).unwrap_or(V::NONE)
    }

    /// For a parameter whose default is `None`.
    pub fn given(&self, index: usize) -> Option<V> {
        self.get(index).filter(|value| !value.is(Kind::None))
    }
}

pub fn call(cx: &mut Context, callee: V, positional: &[V]) -> Run<V> {
    call_with(cx, callee, positional, &[])
}

pub fn call_with(cx: &mut Context, callee: V, positional: &[V], keywords: &[V]) -> Run<V> {
    cx.deeper(|cx| match callee.kind() {
        Kind::Closure => call_closure(cx, callee, positional, keywords),
        Kind::Builtin => {
            let which = Builtin::ALL[callee.bits as usize];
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
            let all = cx.heap.joined(Kind::Tuple, [&callee.values()[1..], positional].into_iter())?;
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
    let arguments = match engine.function(closure.number(ROUTINE)).is_none_or(plain) {
        true => positional,
        false => &arranged(cx, closure, positional, keywords)?,
    };
    let code = engine.routine(closure.number(ROUTINE))?;
    if code.frame.is_some() {
        return generator(cx, code, closure, arguments);
    }
    let cache = closure.get(CACHE);
    if cache.is(Kind::None) {
        return code.run(cx, closure.bits, arguments);
    }
    let (fuel, unrepeatable) = (cx.fuel, cx.unrepeatable);
    let key = cx.heap.tuple(arguments)?;
    let result = match dict::get(cx, cache, key)? {
        Some(known) => known,
        None => {
            let result = code.run(cx, closure.bits, arguments)?;
            dict::store(cx, cache, key, result)?;
            result
        }
    };
    // All the work of a brute force may be under its cache, and its table grows by that work.
    if engine.info.genre != Genre::Function {
        cx.unrepeatable = unrepeatable + (fuel - cx.fuel);
    }
    Ok(result)
}

/// One value for each parameter, and then the tuple for `*rest`.
pub fn arranged(cx: &mut Context, closure: V, given: &[V], keywords: &[V]) -> Run<SmallVec<[V; 8]>> {
    let Some((_, function)) = cx.engine.function_of(closure) else { return Ok(given.into()) };
    let defaults = closure.get(DEFAULTS);
    let (program, name) = (cx.engine.program(), &function.name);
    let names = || function.parameters.iter().map(|parameter| program.variable(parameter.variable).name.as_str());
    let by_position = function.parameters.iter().filter(|parameter| !parameter.keyword_only).count();
    let (first, rest) = given.split_at(given.len().min(by_position));
    if !rest.is_empty() && function.rest.is_none() {
        fail!("`{name}` takes {}, but is given {}", counted(by_position, "argument"), given.len());
    }
    let mut values = SmallVec::<[V; 8]>::from_slice(first);
    values.resize(function.parameters.len(), V::UNBOUND);
    for pair in keywords.chunks_exact(2) {
        let keyword = pair[0].text().unwrap_or_default();
        match names().position(|name| name == keyword) {
            Some(i) if values[i].is(Kind::Unbound) => values[i] = pair[1],
            Some(_) => fail!("`{name}` is given `{keyword}` twice"),
            None => fail!("`{name}` has no parameter named `{keyword}`"),
        }
    }
    for (i, (value, parameter)) in values.iter_mut().zip(names()).enumerate() {
        if value.is(Kind::Unbound) {
            match defaults.values().get(i).filter(|default| !default.is(Kind::Unbound)) {
                Some(default) => *value = *default,
                None => fail!("`{name}` is called without its argument `{parameter}`"),
            }
        }
    }
    if function.rest.is_some() {
        values.push(cx.heap.tuple(rest)?);
    }
    Ok(values)
}

pub fn generator(cx: &mut Context, code: &Code, closure: V, arguments: &[V]) -> Run<V> {
    let size = VARIABLES + code.frame.unwrap_or(0).max(arguments.len());
    let frame = cx.heap.generated(Kind::Generator, size, |_| V::ZERO)?;
    frame.set(CLOSURE, closure);
    frame.set(STATE, V::ZERO);
    frame.values_mut()[VARIABLES..][..arguments.len()].copy_from_slice(arguments);
    Ok(frame)
}

pub fn resume(cx: &mut Context, generator: V) -> Run<Option<V>> {
    let engine = cx.engine;
    resume_in(cx, engine.routine(generator.get(CLOSURE).number(ROUTINE))?, generator)
}

/// Runs `code` on to its next `yield`, which sets the state again.
#[inline]
pub fn resume_in(cx: &mut Context, code: &Code, generator: V) -> Run<Option<V>> {
    let state = generator.get(STATE).bits;
    match state {
        FINISHED => return Ok(None),
        RUNNING => fail!("a generator asks for its own next item"),
        _ => generator.set(STATE, V::int(RUNNING)),
    }
    let item = cx.deeper(|cx| code.resume(cx, state, generator))?;
    if item.is(Kind::Done) {
        generator.set(STATE, V::int(FINISHED));
        return Ok(None);
    }
    Ok(Some(item))
}
