//! What stands around a recursive function, so that it neither repeats work nor overflows the stack.

use super::bounds::Shape;
use super::code::Code;
use super::writer::Writer;
use crate::export::plan::{DEEPEST_ON_STACK, Recursion};
use crate::text::joined;

/// The variable that holds a function's results. No other identifier is in capitals and ends so.
fn memo(function: &str) -> String {
    format!("{}_MEMO", function.trim_end_matches('_').to_uppercase())
}

impl Writer<'_> {
    /// The statement that counts the depth of a function whose results are not kept.
    pub fn descent(&self) -> String {
        self.dialect.pick(
            format!("Descent descent({DEEPEST_ON_STACK});"),
            format!("let _descent = descent({DEEPEST_ON_STACK});"),
        )
    }

    /// The statement that drops what was remembered at the last position.
    pub fn forgetting(&self, function: &str) -> String {
        let memo = memo(function);
        self.dialect
            .pick(format!("{memo}.known.clear();"), format!("{memo}.with(|memo| memo.known.borrow_mut().clear());"))
    }

    /// The declaration of the memory of the function `name`, and its body, which asks `afresh` for what is new.
    pub fn remembering(
        &self,
        recursion: &Recursion,
        [name, afresh]: [&str; 2],
        parameters: &[Code],
        returns: &Shape,
    ) -> (String, String) {
        let (memo, result) = (memo(name), self.type_name(returns));
        let Recursion::Remembered { keys, .. } = recursion else {
            let n = &parameters[0].text;
            return self.dialect.pick(
                (format!("std::vector<{result}> {memo};"), format!("return tabulate({memo}, {n}, {afresh});")),
                (
                    format!("thread_local!(static {memo}: Table<{result}> = Table::default());"),
                    format!("{memo}.with(|memo| tabulate(memo, {n}, {afresh}))"),
                ),
            );
        };
        let kinds = keys.iter().map(|&place| self.type_name(&parameters[place].shape));
        let parts = keys.iter().map(|&place| self.owned(parameters[place].clone()).text);
        let argument = |(place, code): (usize, &Code)| match keys.iter().position(|&key| key == place) {
            Some(part) => Code::variable(
                self.dialect.pick(format!("std::get<{part}>(known)"), format!("known.{part}")),
                code.shape.clone(),
            ),
            None => code.clone(),
        };
        let answer =
            self.call(afresh, &Vec::from_iter(parameters.iter().enumerate().map(argument)), returns.clone()).text;
        let known = if keys.is_empty() { self.dialect.pick("", "_") } else { "known" };
        if self.is_rust() {
            let comma = if keys.len() == 1 { "," } else { "" };
            let kind = format!("Memo<({}{comma}), {result}>", joined(kinds));
            return (
                format!("thread_local!(static {memo}: {kind} = Memo::new());"),
                format!("{memo}.with(|memo| recall(memo, ({}{comma}), |{known}| {answer}))", joined(parts)),
            );
        }
        let kind = format!("std::tuple<{}>", joined(kinds));
        (
            format!("Memo<{kind}, {result}> {memo};"),
            format!(
                "return recall({memo}, std::make_tuple({}), [&](const {kind}& {known}) {{\n    return {answer};\n}});",
                joined(parts)
            ),
        )
    }
}
