//! What is said about a law: its status, its evidence and the remarks on it.

use mexlab_model::{counted, grouped};

use super::discover::Entry;

impl Entry {
    pub fn status(&self) -> &'static str {
        match (&self.finding.law, &self.proof) {
            (_, Some(_)) => "proved",
            (Some(_), None) => "checked",
            (None, None) => "none",
        }
    }

    /// How far the law can be trusted, or how hard one was looked for.
    pub fn evidence(&self, rows: usize) -> String {
        if let Some(proof) = &self.proof {
            return proof.headline();
        }
        let Some(found) = &self.finding.law else {
            return format!("No law for {} was found on {}.", self.target(), counted(rows, "row"));
        };
        let probes =
            if found.probes > 0 { format!(" and at {}", counted(found.probes, "far position")) } else { String::new() };
        let reach = if found.reach.is_empty() { String::new() } else { format!(", up to {}", found.reach) };
        let rules = found.one_move_deep.as_ref().map_or_else(String::new, |(count, reach)| {
            format!(" It obeys the rules one move deep at {}, up to {reach}.", counted(*count, "position"))
        });
        let (fitted, unseen) = (counted(found.fitted_rows, "row"), grouped(found.unseen_rows));
        format!("Fitted on {fitted}; holds on all {unseen} unseen ones{probes}{reach}.{rules} Not proved.")
    }

    /// What else a reader should know.
    pub fn remarks(&self) -> Vec<String> {
        let mut remarks = self.finding.notes.clone();
        if self.law().is_none() && !self.finding.tried.is_empty() {
            remarks.push(format!("Tried: {}.", self.finding.tried.join("; ")));
        }
        if self.finding.hit_deadline {
            remarks
                .push("The time ran out before the search did, so another run may differ. Try a larger --time.".into());
        }
        remarks
    }
}
