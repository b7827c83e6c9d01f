//! A law as code or as a formula.

use mexlab_model::Result;
use mexlab_report::{ExportOptions, Language};

use super::discover::Entry;

impl Entry {
    /// Self-contained source that defines `law` of the position.
    pub fn python(&self) -> Option<String> {
        let law = self.law()?;
        Some(self.inlined.as_ref().map_or_else(|| law.python(), |(law, hints)| format!("{hints}{}", law.python())))
    }

    /// The law as code, with its evidence in a comment. Outside Python, a hint stays a parameter.
    pub fn export(&self, title: &str, language: Language, main: bool) -> Option<Result<String>> {
        let mut comment = vec![format!("{title}: the law for {}.", self.target()), self.evidence(0)];
        let (law, hints) = match (&self.inlined, language) {
            (Some((law, hints)), Language::Python) => (self.law().and(Some(law))?, hints.as_str()),
            (Some(_), _) => {
                comment.push("The parameters after the position are the table's derived columns.".into());
                (self.law()?, "")
            }
            (None, _) => (self.law()?, ""),
        };
        Some(mexlab_report::export(law, language, ExportOptions { comment, main }).map(|code| format!("{hints}{code}")))
    }
}
