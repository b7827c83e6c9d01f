//! The methods of strings. Indices count characters, as in Python.

use mexlab_lang::Method;

use super::call::Arguments;
use super::range::Range;
use super::unicode::{self, is_space};
use super::{Cause, Context, Kind, Run, V, dict, fail, format, iterate, list, number, operator};

pub fn text(value: &V) -> Run<&str> {
    value.text().map_or_else(|| fail!("a string is needed, not {}", value.described()), Ok)
}

pub fn character(value: V) -> Run<char> {
    let mut characters = text(&value)?.chars();
    match (characters.next(), characters.next()) {
        (Some(only), None) => Ok(only),
        _ => fail!("a string of one character is needed"),
    }
}

/// Refuses, before it is built outside the heap, a string that the heap would refuse.
pub fn afford(cx: &mut Context, bytes: usize) -> Run<()> {
    if bytes > cx.heap.limit / 4 { Err(Cause::Memory(cx.heap.limit / 4).into()) } else { cx.spend(bytes) }
}

pub fn method(cx: &mut Context, method: Method, this: V, arguments: &Arguments) -> Run<V> {
    let (whole, first) = (text(&this)?, arguments.at(0));
    cx.spend(whole.len() / 2)?;
    let only =
        |case: fn(char) -> bool, other: fn(char) -> bool| V::bool(whole.contains(case) && !whole.contains(other));
    Ok(match method {
        Method::Join => join(cx, this, first)?,
        Method::Count
        | Method::Find
        | Method::Rfind
        | Method::Index
        | Method::Rindex
        | Method::Startswith
        | Method::Endswith => search(cx, method, this, arguments)?,
        Method::Split | Method::Rsplit => split(cx, this, arguments, method == Method::Rsplit)?,
        Method::Splitlines => pieces(cx, this, unicode::lines(whole), false)?,
        Method::Strip | Method::Lstrip | Method::Rstrip => {
            let given = arguments.given(0);
            let set = given.as_ref().map(text).transpose()?;
            let stripped = |c: char| set.map_or_else(|| is_space(c), |set| set.contains(c));
            let rest = if method == Method::Rstrip { whole } else { whole.trim_start_matches(stripped) };
            this.within(if method == Method::Lstrip { rest } else { rest.trim_end_matches(stripped) })
        }
        Method::Removeprefix => whole.strip_prefix(text(&first)?).map_or(this, |rest| this.within(rest)),
        Method::Removesuffix => whole.strip_suffix(text(&first)?).map_or(this, |rest| this.within(rest)),
        Method::Partition | Method::Rpartition => {
            let (mark, forwards) = (separator(&first)?, method == Method::Partition);
            let parts = match if forwards { whole.split_once(mark) } else { whole.rsplit_once(mark) } {
                Some((before, after)) => [this.within(before), first, this.within(after)],
                None if forwards => [this, V::NO_TEXT, V::NO_TEXT],
                None => [V::NO_TEXT, V::NO_TEXT, this],
            };
            cx.heap.tuple(&parts)?
        }
        Method::Replace => {
            let second = arguments.at(1);
            let (old, new) = (text(&first)?, text(&second)?);
            let most = arguments.get(2).map_or(Ok(-1), number::small)?;
            let count = whole.matches(old).take(usize::try_from(most).unwrap_or(usize::MAX)).count();
            afford(cx, whole.len() + count * new.len())?;
            cx.heap.text(&whole.replacen(old, new, count))?
        }
        Method::Upper => cx.heap.text(&whole.to_uppercase())?,
        Method::Lower => cx.heap.text(&whole.to_lowercase())?,
        Method::Swapcase | Method::Capitalize => cx.heap.text(&unicode::recased(method, whole)?)?,
        Method::Isdigit
        | Method::Isdecimal
        | Method::Isnumeric
        | Method::Isalpha
        | Method::Isalnum
        | Method::Isspace => V::bool(unicode::is_all(method, whole)?),
        Method::Isupper => only(char::is_uppercase, char::is_lowercase),
        Method::Islower => only(char::is_lowercase, char::is_uppercase),
        Method::Zfill | Method::Ljust | Method::Rjust | Method::Center => {
            let width = number::small(first)?.max(0) as usize;
            let fill = arguments.get(1).map_or(Ok(if method == Method::Zfill { '0' } else { ' ' }), character)?;
            let (sign, rest) = whole.split_at(usize::from(method == Method::Zfill && whole.starts_with(['+', '-'])));
            let gap = width.saturating_sub(whole.chars().count());
            let before = match method {
                Method::Ljust => 0,
                Method::Center => gap / 2 + (gap & width & 1),
                _ => gap,
            };
            format::padded(cx, [sign, rest], fill, [0, before, gap - before])?
        }
        Method::Translate => translate(cx, this, first)?,
        Method::Format => format::template(cx, whole, arguments.positional)?,
        _ => return Err(super::method::unknown(method, this)),
    })
}

fn join(cx: &mut Context, glue: V, items: V) -> Run<V> {
    let items = if items.sequence().is_some() { items } else { iterate::collect(cx, items)? };
    let items = items.sequence().unwrap_or_default();
    cx.spend(items.len())?;
    if glue.size() == 0 && items.iter().all(|item| item.tag() == super::tag(Kind::Str, 1)) {
        return cx.heap.ascii(items.len(), |i| items[i].bytes()[0]);
    }
    if let Some(other) = items.iter().find(|item| !item.is_text()) {
        let fault = super::Fault::mistake(format!("`join` needs strings, not {}", other.described()));
        return Err(fault.help("convert them with map(str, ...)"));
    }
    let parts = items.iter().flat_map(|item| [&glue, item]).skip(1);
    cx.heap.joined_text(parts.map(|part| part.text().unwrap_or_default()))
}

fn search(cx: &mut Context, method: Method, this: V, arguments: &Arguments) -> Run<V> {
    let (first, mut part, mut start) = (arguments.at(0), Some(text(&this)?), 0);
    let sliced;
    if arguments.positional.len() > 1 {
        let (length, bounds) = (operator::len(cx, this)?, [arguments.at(1), arguments.at(2), V::NONE]);
        let within = Range::sliced(length, bounds)?;
        // Not even the empty string is found past the end.
        let inside = within.start <= within.stop && bounds[0].small().is_none_or(|start| start <= length as i64);
        sliced = operator::slice(cx, this, bounds)?;
        (part, start) = (sliced.text().filter(|_| inside), within.start);
    }
    if matches!(method, Method::Startswith | Method::Endswith) {
        for &end in if first.is(Kind::Tuple) { first.values() } else { std::slice::from_ref(&first) } {
            let end = text(&end)?;
            if part.is_some_and(
                |part| if method == Method::Startswith { part.starts_with(end) } else { part.ends_with(end) },
            ) {
                return Ok(V::bool(true));
            }
        }
        return Ok(V::bool(false));
    }
    let wanted = text(&first)?;
    if method == Method::Count {
        return Ok(V::count(part.map_or(0, |part| match wanted.as_bytes() {
            [byte] => part.bytes().filter(|other| other == byte).count(),
            _ => part.matches(wanted).count(),
        })));
    }
    let found = part.and_then(|part| {
        let offset = match (method, wanted.as_bytes()) {
            (Method::Find | Method::Index, [byte]) => part.bytes().position(|other| other == *byte),
            (Method::Find | Method::Index, _) => part.find(wanted),
            _ => part.rfind(wanted),
        }?;
        Some(start + if this.is(Kind::Str) { offset } else { part[..offset].chars().count() } as i64)
    });
    if found.is_none() && matches!(method, Method::Index | Method::Rindex) {
        fail!("{} is not in {}", format::brief(cx, first), format::brief(cx, this));
    }
    Ok(V::int(found.unwrap_or(-1)))
}

fn separator(value: &V) -> Run<&str> {
    if text(value)?.is_empty() {
        return Err(super::Fault::mistake("the separator is empty").help("for the characters, write list(s)"));
    }
    text(value)
}

fn pieces<'a>(cx: &mut Context, this: V, parts: impl Iterator<Item = &'a str>, reverse: bool) -> Run<V> {
    let result = list::with_capacity(cx, 8)?;
    parts.into_iter().try_for_each(|part| list::push(cx, result, this.within(part)))?;
    if reverse {
        list::writable(result)?.reverse();
    }
    Ok(result)
}

fn split(cx: &mut Context, this: V, arguments: &Arguments, backwards: bool) -> Run<V> {
    let whole = text(&this)?;
    let most = usize::try_from(arguments.get(1).map_or(Ok(-1), number::small)?).unwrap_or(usize::MAX - 1) + 1;
    match arguments.given(0).as_ref().map(separator).transpose()? {
        Some(mark) if backwards => pieces(cx, this, whole.rsplitn(most, mark), true),
        Some(mark) => pieces(cx, this, whole.splitn(most, mark), false),
        None => {
            let mut rest = whole;
            let words = (1..=most).map_while(|count| {
                rest = if backwards { rest.trim_end_matches(is_space) } else { rest.trim_start_matches(is_space) };
                let cut =
                    if backwards { rest.rsplit_once(is_space).map(|(a, b)| (b, a)) } else { rest.split_once(is_space) };
                let word;
                (word, rest) = cut.filter(|_| count < most).unwrap_or((rest, ""));
                (!word.is_empty()).then_some(word)
            });
            pieces(cx, this, words, backwards)
        }
    }
}

fn code(c: char) -> V {
    V::int(u32::from(c).into())
}

/// `str.maketrans`
pub fn translation(cx: &mut Context, arguments: &[V]) -> Run<V> {
    let table = dict::new(cx, dict::PLAIN)?;
    match *arguments {
        [source] if source.is(Kind::Dict) => {
            for (key, value) in dict::entries(cx, source)? {
                dict::store(cx, table, if key.is_text() { code(character(key)?) } else { key }, value)?;
            }
        }
        [from, to, ref removed @ ..] if text(&from)?.chars().count() == text(&to)?.chars().count() => {
            let removed = removed.first().map_or(Ok(""), text)?.chars().map(|c| (c, V::NONE));
            for (from, to) in text(&from)?.chars().zip(text(&to)?.chars().map(code)).chain(removed) {
                dict::store(cx, table, code(from), to)?;
            }
        }
        _ => fail!("`maketrans` needs a dict, or two strings of one length"),
    }
    Ok(table)
}

fn translate(cx: &mut Context, this: V, table: V) -> Run<V> {
    let whole = text(&this)?;
    if !table.is(Kind::Dict) {
        fail!("`translate` needs a table from str.maketrans");
    }
    let parts = list::with_capacity(cx, whole.len())?;
    for (c, original) in whole.chars().zip(whole.split_inclusive(|_| true)) {
        let part = match dict::get(cx, table, code(c))?.unwrap_or(this.within(original)) {
            part if part.is_number() => format::formatted(cx, part, "c")?,
            part if part.is(Kind::None) => continue,
            part => part,
        };
        list::push(cx, parts, part)?;
    }
    join(cx, V::NO_TEXT, parts)
}
