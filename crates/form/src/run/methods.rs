//! Methods of integers, strings and collections.

use mexlab_lang::Method;

use super::calls::Arguments;
use super::{Kind, Machine, Order, Run, Sym};
use crate::{Binary, Unary};

impl Machine<'_> {
    pub(super) fn method(&mut self, receiver: &Sym, method: Method, mut arguments: Arguments) -> Run<Sym> {
        if let (Sym::Mutable(list), Method::Sort) = (receiver, method) {
            arguments.positional.insert(0, receiver.clone());
            let sorted = self.sorted(arguments).and_then(|sorted| self.items(&sorted))?;
            if self.varies(&sorted) && sorted.order == Order::Exact {
                return self.rewrite(*list, sorted.pieces.to_vec()).map(|()| Sym::None);
            }
            let sorted = self.fixed(&sorted)?;
            return self
                .rearrange(*list, |_, items| {
                    *items = sorted;
                    Ok(())
                })
                .map(|()| Sym::None);
        }
        if !arguments.keywords.is_empty() {
            return self.beyond();
        }
        if let Some(result) = self.open_method(receiver, method, &arguments.positional)? {
            return Ok(result);
        }
        let kind = self.kind_of(receiver);
        Ok(match (receiver, method, &arguments.positional[..]) {
            (_, Method::BitLength, []) => Sym::Int(self.term(receiver)?.unary(Unary::BitLength)),
            (_, Method::BitCount, []) => Sym::Int(self.term(receiver)?.unary(Unary::BitCount)),
            (Sym::Numeral(numeral), Method::Count, [Sym::Str(digit)]) if numeral.base == 2 => {
                let ones = numeral.value.binary(Binary::DigitSum, 2);
                match &**digit {
                    "1" => Sym::Int(ones),
                    "0" => Sym::Int(&(&numeral.length() - ones) + i64::from(numeral.prefixed)),
                    _ => return self.beyond(),
                }
            }
            (Sym::Str(glue), Method::Join, [parts]) => {
                self.fixed_items(parts).and_then(|parts| self.joined(glue, &parts))?
            }
            (Sym::Str(text), _, given) => self.string_method(text, method, given)?,
            (Sym::Mutable(list), Method::Append | Method::Add, [item])
                if (kind == Some(Kind::Set)) == (method == Method::Add) =>
            {
                self.append(*list, item).map(|()| Sym::None)?
            }
            (Sym::Mutable(list), Method::Extend | Method::Update, [items])
                if (kind == Some(Kind::Set)) == (method == Method::Update) =>
            {
                self.extend_whole(*list, items).map(|()| Sym::None)?
            }
            (Sym::Mutable(list), Method::Reverse, []) => self
                .rearrange(*list, |_, items| {
                    items.reverse();
                    Ok(())
                })
                .map(|()| Sym::None)?,
            (_, Method::Copy, []) if matches!(kind, Some(Kind::List | Kind::Set)) && self.can_change(receiver) => {
                self.items(receiver).map(|seq| self.made(seq))?
            }
            (_, Method::Count, [wanted]) if kind.is_some_and(Kind::is_indexed) => {
                Sym::Int(self.total(receiver, &mut |machine, item| Ok(machine.equal(item, wanted)?.indicator()))?)
            }
            (_, Method::Index, [wanted]) if kind.is_some_and(Kind::is_indexed) => {
                let places = self.fixed_items(receiver)?.into_iter().zip(0..).map(|(item, at)| (item, Sym::int(at)));
                self.look_up(&places.collect::<Vec<_>>(), wanted, None)?
            }
            (Sym::Dict(entries), Method::Get, [key, default @ ..]) => {
                self.look_up(entries, key, Some(default.first().cloned().unwrap_or(Sym::None)))?
            }
            (Sym::Dict(entries), Method::Keys | Method::Values | Method::Items, []) => {
                let view = entries.iter().map(|(key, value)| match method {
                    Method::Keys => Ok(key.clone()),
                    Method::Values => Ok(value.clone()),
                    _ => self.tuple(vec![key.clone(), value.clone()]),
                });
                let view = view.collect::<Run<_>>()?;
                Sym::Seq(self.sequence(Kind::View, view)?)
            }
            _ => return self.beyond(),
        })
    }

    fn strings<'a>(&self, values: &'a [Sym]) -> Run<Vec<&'a str>> {
        values.iter().map(|value| if let Sym::Str(text) = value { Ok(&**text) } else { self.beyond() }).collect()
    }

    pub(super) fn joined(&mut self, glue: &str, parts: &[Sym]) -> Run<Sym> {
        if let [numeral @ Sym::Numeral(_)] = parts {
            return Ok(numeral.clone());
        }
        let parts = self.strings(parts)?;
        self.spend(parts.iter().map(|part| part.len() + glue.len()).sum())?;
        Ok(Sym::text(parts.join(glue)))
    }

    /// Only for printable ASCII, on which Rust's notions agree with Python's.
    fn string_method(&mut self, text: &str, method: Method, given: &[Sym]) -> Run<Sym> {
        self.spend(text.len() / 8)?;
        if !text.bytes().all(|byte| byte.is_ascii_graphic() || byte == b' ') {
            return self.beyond();
        }
        let truth = |holds: bool| Sym::Bool(holds.into());
        let list = |machine: &mut Self, parts: Vec<&str>| {
            machine.sequence(Kind::List, parts.into_iter().map(Sym::text).collect()).map(|seq| machine.made(seq))
        };
        let given = self.strings(given)?;
        let stripped = |c: char| given.first().map_or(c == ' ', |set| set.contains(c));
        Ok(match (method, &given[..]) {
            (Method::Split, []) => list(self, text.split_whitespace().collect())?,
            (Method::Split, [mark]) if !mark.is_empty() => list(self, text.split(mark).collect())?,
            (Method::Partition | Method::Rpartition, [mark]) if !mark.is_empty() => {
                let parts = match method {
                    Method::Partition => text.split_once(mark).map_or([text, "", ""], |(a, b)| [a, mark, b]),
                    _ => text.rsplit_once(mark).map_or(["", "", text], |(a, b)| [a, mark, b]),
                };
                self.tuple(parts.map(Sym::text).into())?
            }
            (Method::Strip, [] | [_]) => Sym::text(text.trim_matches(stripped)),
            (Method::Lstrip, [] | [_]) => Sym::text(text.trim_start_matches(stripped)),
            (Method::Rstrip, [] | [_]) => Sym::text(text.trim_end_matches(stripped)),
            (Method::Removeprefix, [part]) => Sym::text(text.strip_prefix(part).unwrap_or(text)),
            (Method::Removesuffix, [part]) => Sym::text(text.strip_suffix(part).unwrap_or(text)),
            (Method::Replace, [old, new]) => {
                self.spend(text.len() * new.len())?;
                Sym::text(text.replace(old, new))
            }
            (Method::Lower, []) => Sym::text(text.to_lowercase()),
            (Method::Upper, []) => Sym::text(text.to_uppercase()),
            (Method::Startswith, [part]) => truth(text.starts_with(part)),
            (Method::Endswith, [part]) => truth(text.ends_with(part)),
            (Method::Isdigit | Method::Isdecimal, []) => {
                truth(!text.is_empty() && text.bytes().all(|c| c.is_ascii_digit()))
            }
            (Method::Count, [part]) => Sym::int(text.matches(part).count() as i64),
            (Method::Find, [part]) => Sym::int(text.find(part).map_or(-1, |at| at as i64)),
            (Method::Index, [part]) if let Some(at) = text.find(part) => Sym::int(at as i64),
            _ => return self.beyond(),
        })
    }
}
