//! Values as text: `str`, `repr`, `format`, and the two kinds of template.

use mexlab_lang::Builtin;
use mexlab_model::{Int, Value};

use super::range::Range;
use super::{Context, Fault, Kind, Run, V, dict, fail, fraction, iterate, list, method, number, string, unicode};

pub fn str(cx: &mut Context, value: V) -> Run<V> {
    match value.kind() {
        Kind::Str | Kind::Wide => Ok(value),
        Kind::Int => cx.heap.text(itoa::Buffer::new().format(value.bits())),
        Kind::Fraction if fraction::simplified(value).is_number() => str(cx, value.get(0)),
        Kind::Fraction => {
            let text = format!("{}/{}", scalar(cx, value.get(0))?, scalar(cx, value.get(1))?);
            cx.heap.text(&text)
        }
        _ => repr(cx, value).and_then(|text| cx.heap.text(&text)),
    }
}

pub fn repr(cx: &mut Context, value: V) -> Run<String> {
    let mut out = String::new();
    write(cx, value, &mut out, cx.heap.limit / 4)?;
    string::afford(cx, out.len()).map(|()| out)
}

/// For a message: cut short if it is long.
pub fn brief(cx: &mut Context, value: V) -> String {
    const LONGEST: usize = 80;
    let mut out = String::new();
    if write(cx, value, &mut out, LONGEST).is_err() {
        return value.described().to_owned();
    }
    shortened(out, LONGEST)
}

pub fn shortened(mut text: String, longest: usize) -> String {
    if text.len() > longest {
        text.truncate(text.floor_char_boundary(longest));
        text += "...";
    }
    text
}

/// Stops soon after `out` has `most` bytes.
fn write(cx: &mut Context, value: V, out: &mut String, most: usize) -> Run<()> {
    let (open, close) = match value.kind() {
        Kind::Tuple => ("(", if value.size() == 1 { ",)" } else { ")" }),
        Kind::List if list::is_deque(value) => ("deque([", "])"),
        Kind::List => ("[", "]"),
        Kind::Dict if dict::flavour(value) == Builtin::Defaultdict => return scalar(cx, value).map(drop),
        Kind::Dict if dict::is_counter(value) && dict::len(cx, value) == 0 => ("Counter(", ")"),
        Kind::Dict if dict::is_counter(value) => ("Counter({", "})"),
        Kind::Set if super::set::len(value) == 0 => ("set(", ")"),
        Kind::Frozenset if super::set::len(value) == 0 => ("frozenset(", ")"),
        Kind::Frozenset => ("frozenset({", "})"),
        Kind::Set | Kind::Dict => ("{", "}"),
        _ => return scalar(cx, value).map(|text| *out += &text),
    };
    *out += open;
    let counted = dict::is_counter(value);
    let items = if counted { method::most_common(cx, value, None)? } else { value };
    for (i, &item) in iterate::collect(cx, items)?.values().iter().enumerate() {
        let item = if counted { item.get(0) } else { item };
        if out.len() > most {
            break;
        }
        *out += if i > 0 { ", " } else { "" };
        cx.deeper(|cx| write(cx, item, out, most))?;
        if value.is(Kind::Dict) {
            *out += ": ";
            cx.deeper(|cx| dict::index(cx, value, item).and_then(|entry| write(cx, entry, out, most)))?;
        }
    }
    *out += close;
    Ok(())
}

fn scalar(cx: &mut Context, value: V) -> Run<String> {
    cx.spend(16)?;
    Ok(match (value.kind(), value.text()) {
        (_, Some(text)) => unicode::quoted(text),
        (Kind::Game, _) => String::from_utf8_lossy(value.bytes()).into_owned(),
        _ if let Some(x) = value.as_float() => super::float::repr(x),
        (Kind::Fraction, _) => format!("Fraction({}, {})", scalar(cx, value.get(0))?, scalar(cx, value.get(1))?),
        (Kind::Int | Kind::Big, _) => digits(cx, &number::int(value)?, 10)?,
        (Kind::Bool, _) => Value::Bool(value.bits() == 1).to_string(),
        (Kind::None, _) => "None".to_owned(),
        (Kind::Range, _) => match Range::of(value) {
            Range { start, stop, step: 1 } => format!("range({start}, {stop})"),
            Range { start, stop, step } => format!("range({start}, {stop}, {step})"),
        },
        _ => fail!("{} has no text", value.described()),
    })
}

fn digits(cx: &mut Context, n: &Int, radix: u32) -> Run<String> {
    cx.spend(16 + (n.bit_length() as usize / 64).pow(2))?;
    Ok(match (n, radix) {
        (Int::Small(n @ 0..), 2) => format!("{n:b}"),
        (Int::Small(n), 10) => n.to_string(),
        _ => n.to_big().to_str_radix(radix),
    })
}

/// Two texts with runs of `fill` before, between and after them.
pub fn padded(cx: &mut Context, [first, second]: [&str; 2], fill: char, runs: [usize; 3]) -> Run<V> {
    string::afford(cx, runs.iter().sum::<usize>().saturating_add(first.len() + second.len()))?;
    let mut out = String::new();
    for (run, text) in runs.into_iter().zip([first, second, ""]) {
        out.extend(std::iter::repeat_n(fill, run));
        out += text;
    }
    cx.heap.text(&out)
}

/// `[[fill]align][sign][#][0][width][, or _][type]`
struct Spec {
    fill: Option<char>,
    align: Option<char>,
    sign: Option<char>,
    prefixed: bool,
    zeros: bool,
    width: usize,
    grouping: Option<char>,
    kind: Option<char>,
}

impl Spec {
    fn parse(mut text: &str) -> Option<Spec> {
        fn take(text: &mut &str, choices: &str) -> Option<char> {
            let c = text.chars().next().filter(|&c| choices.is_empty() || choices.contains(c))?;
            *text = &text[c.len_utf8()..];
            Some(c)
        }
        let has_fill = text.chars().nth(1).is_some_and(|c| "<>=^".contains(c));
        let fill = if has_fill { take(&mut text, "") } else { None };
        let [align, sign, prefixed, zeros] = ["<>=^", "+- ", "#", "0"].map(|choices| take(&mut text, choices));
        let width;
        (width, text) = text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()));
        let width = if width.is_empty() { 0 } else { width.parse().ok()? };
        let (grouping, kind) = (take(&mut text, ",_"), take(&mut text, "bcdosxX"));
        let (prefixed, zeros) = (prefixed.is_some(), zeros.is_some());
        text.is_empty().then_some(Spec { fill, align, sign, prefixed, zeros, width, grouping, kind })
    }

    /// The sign and prefix, and the digits.
    fn number(&self, cx: &mut Context, n: &Int) -> Run<(String, String)> {
        let (radix, prefix) = match self.kind {
            Some('c') => match n.to_i64().and_then(|n| char::from_u32(n.try_into().ok()?)) {
                Some(c) => return Ok((String::new(), c.to_string())),
                None => fail!("no character has the code {n}"),
            },
            Some('b') => (2, "0b"),
            Some('o') => (8, "0o"),
            Some('x' | 'X') => (16, "0x"),
            _ => (10, ""),
        };
        let mut head: String =
            if n.is_negative() { Some('-') } else { self.sign.filter(|&sign| sign != '-') }.into_iter().collect();
        head += if self.prefixed { prefix } else { "" };
        let mut body = digits(cx, &n.abs(), radix)?;
        if let Some(mark) = self.grouping {
            let group = if radix == 10 { 3 } else { 4 };
            // Leading zeros are grouped too.
            let room = if self.zeros && self.align.is_none() { self.width.saturating_sub(head.len()) } else { 0 };
            string::afford(cx, room)?;
            let count = body.len().max(room - room.saturating_sub(1) / (group + 1));
            let all = std::iter::repeat_n('0', count - body.len()).chain(body.chars()).enumerate();
            body = all
                .flat_map(|(i, c)| (i > 0 && (count - i) % group == 0).then_some(mark).into_iter().chain([c]))
                .collect();
        }
        Ok(if self.kind == Some('X') { (head.to_uppercase(), body.to_uppercase()) } else { (head, body) })
    }
}

/// `format(value, spec)`
pub fn formatted(cx: &mut Context, value: V, spec: &str) -> Run<V> {
    if spec.is_empty() {
        return str(cx, value);
    }
    cx.spend(64)?;
    let unfit = || Fault::mistake(format!("the format `{spec}` is not available for {}", value.described()));
    let spec = Spec::parse(spec).ok_or_else(unfit)?;
    let (head, body) = match (value.text(), spec.kind) {
        (Some(text), None | Some('s')) => (String::new(), text.to_owned()),
        (None, kind) if value.is_number() && kind != Some('s') => spec.number(cx, &number::int(value)?)?,
        _ => return Err(unfit()),
    };
    let gap = spec.width.saturating_sub(head.len() + body.chars().count());
    let runs = match spec.align.unwrap_or(if value.is_text() {
        '<'
    } else if spec.zeros {
        '='
    } else {
        '>'
    }) {
        '<' => [0, 0, gap],
        '=' => [0, gap, 0],
        '^' => [gap / 2, 0, gap - gap / 2],
        _ => [gap, 0, 0],
    };
    padded(cx, [&head, &body], spec.fill.unwrap_or(if spec.zeros { '0' } else { ' ' }), runs)
}

fn append(cx: &mut Context, out: &mut String, value: V, spec: &str) -> Run<()> {
    *out += string::text(&formatted(cx, value, spec)?)?;
    Ok(())
}

/// `"{} {0:03b}".format(...)`
pub fn template(cx: &mut Context, text: &str, values: &[V]) -> Run<V> {
    fn fill(cx: &mut Context, mut text: &str, values: &[V], next: &mut usize) -> Run<String> {
        let mut out = String::new();
        while let Some(brace) = text.find(['{', '}']) {
            out += &text[..brace];
            text = &text[brace..];
            if text.starts_with("{{") || text.starts_with("}}") {
                out += &text[..1];
                text = &text[2..];
                continue;
            }
            let mut depth = 0;
            let end = text.find(|c| {
                depth += i32::from(c == '{') - i32::from(c == '}');
                depth <= 0
            });
            let Some(end @ 1..) = end else { fail!("a brace in the template has no partner") };
            let (name, spec) = text[1..end].split_once(':').unwrap_or((&text[1..end], ""));
            let index = if name.is_empty() { Some(std::mem::replace(next, *next + 1)) } else { name.parse().ok() };
            let Some(&value) = index.and_then(|index| values.get(index)) else {
                fail!("no argument fills the field {}", &text[..=end]);
            };
            let spec = cx.deeper(|cx| fill(cx, spec, values, next))?;
            append(cx, &mut out, value, &spec)?;
            text = &text[end + 1..];
        }
        Ok(out + text)
    }
    fill(cx, text, values, &mut 0).and_then(|out| cx.heap.text(&out))
}

/// `"%d %5s" % values`
pub fn percent(cx: &mut Context, mut text: &str, values: V) -> Run<V> {
    let mut values = if values.is(Kind::Tuple) { values.values() } else { std::slice::from_ref(&values) }.iter();
    let mut out = String::new();
    while let Some((before, rest)) = text.split_once('%') {
        out += before;
        let (flags, rest) = rest.split_at(rest.find(|c: char| !"+-0123456789".contains(c)).unwrap_or(rest.len()));
        let (align, flags) = flags.strip_prefix('-').map_or(("", flags), |flags| ("<", flags.trim_start_matches('0')));
        let kind = rest.chars().next().unwrap_or(' ');
        text = rest.get(1..).unwrap_or_default();
        if kind == '%' {
            out.push('%');
            continue;
        }
        let Some(&value) = values.next() else { fail!("the template has more fields than there are values") };
        let (value, spec) = match kind {
            'd' | 'i' => (value, format!("{align}{flags}d")),
            'o' | 'x' | 'X' => (value, format!("{align}{flags}{kind}")),
            's' => (str(cx, value)?, format!(" {}{flags}", if align.is_empty() { ">" } else { align })),
            _ => return Err(Fault::mistake(format!("the field `%{kind}` is not available")).help("write an f-string")),
        };
        append(cx, &mut out, value, &spec)?;
    }
    if values.next().is_some() {
        fail!("the template has fewer fields than there are values");
    }
    cx.heap.text(&(out + text))
}
