//! Which members a sweep has, and what makes two sweeps the same one.

use std::collections::HashSet;
use std::str::FromStr;

use mexlab_model::column::{ANSWER, OUTCOME, VALUE};
use mexlab_model::{Error, Genre, Limits, RESULT_COLUMNS, Result, Value, grouped};
use mexlab_store::CellType;
use mexlab_tablegen::Settings;
use serde::{Deserialize, Serialize};

use super::part::MEASURES;
use crate::engine::{Playable, Script};

const MOST_MEMBERS: usize = 10_000_000;

/// Results may share a folder only if all of this is equal.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Identity {
    pub rules: String,
    pub settings: Vec<(String, String)>,
    pub parameters: Vec<String>,
    pub target: Option<String>,
    pub size: Option<u64>,
    #[serde(default)]
    pub function: Option<String>,
    #[serde(default)]
    pub modulus: Option<u64>,
}

impl Identity {
    /// In words, how a folder's sweep differs from this one.
    pub fn difference(&self, stored: &Identity) -> Option<String> {
        fn flag(name: &str, value: &Option<impl std::fmt::Display>) -> String {
            value.as_ref().map_or(format!("no {name}"), |value| format!("{name} {value}"))
        }
        let differences = [
            (self.rules != stored.rules, "other rules".to_owned()),
            (self.settings != stored.settings, "other values for --set".to_owned()),
            (self.parameters != stored.parameters, format!("--over {}", stored.parameters.join(" and "))),
            (self.target != stored.target, flag("--target", &stored.target)),
            (self.size != stored.size, flag("--size", &stored.size)),
            (self.function != stored.function, flag("--function", &stored.function)),
            (self.modulus != stored.modulus, flag("--mod", &stored.modulus)),
        ];
        differences.into_iter().find_map(|(differs, words)| differs.then_some(words))
    }
}

pub struct Plan {
    pub title: String,
    pub script: Script,
    pub identity: Identity,
    /// The values of each parameter. Members are their product, the last changing fastest.
    axes: Vec<Vec<Value>>,
    /// The type of each parameter.
    pub kinds: Vec<CellType>,
    /// For each member.
    pub seconds: f64,
    pub limits: Limits,
}

impl Plan {
    pub fn new(
        script: Script,
        over: &[(String, String)],
        target: Option<String>,
        size: Option<u64>,
        seconds: f64,
        limits: Limits,
    ) -> Result<Plan> {
        let game = Playable::compile(script.clone(), &Settings { limits: limits.clone(), ..Settings::default() })?;
        let (mut parameters, mut axes) = (Vec::new(), Vec::new());
        for (name, text) in over {
            let wrong = |cause: &str| Error::input(format!("--over {name}: {cause}"));
            if parameters.contains(name) || MEASURES.iter().any(|measure| measure.name == name) {
                return Err(wrong("the sweep already has a column of this name"));
            }
            let values = mexlab_jit::evaluate(text, game.code(), &limits)?;
            let values = values
                .as_tuple()
                .ok_or_else(|| wrong(&format!("{values} is one value; give a list or a range of them")))?;
            let first = values.first().ok_or_else(|| wrong(&format!("{text} has no values")))?;
            if game.code().is_some_and(|code| code.program().global(name).is_none()) {
                // The compiler's own message lists the constants.
                Playable::compile(script.clone().with(&[(name.clone(), first.to_string())]), &Settings::default())?;
                return Err(wrong("the game has no such constant"));
            }
            let mut seen = HashSet::new();
            axes.push(values.iter().filter(|value| seen.insert(*value)).cloned().collect::<Vec<_>>());
            parameters.push(name.clone());
        }
        if axes
            .iter()
            .try_fold(1, |count: usize, axis| count.checked_mul(axis.len()))
            .is_none_or(|count| count > MOST_MEMBERS)
        {
            return Err(Error::limit(format!(
                "--over gives more than {} members; split it among folders",
                grouped(MOST_MEMBERS)
            )));
        }
        let results: &[&str] = match game.info().genre {
            Genre::Impartial => &RESULT_COLUMNS,
            Genre::Function => &[ANSWER],
            Genre::Partisan => &[VALUE, OUTCOME],
        };
        if let Some(target) = target.as_ref().filter(|name| !results.contains(&name.as_str())) {
            return Err(Error::input(format!(
                "--target {target} is no result column; choose from {}",
                results.join(", ")
            )));
        }
        let mut settings = script.settings.clone();
        settings.retain(|(name, _)| !parameters.contains(name));
        let title = format!("{} over {}", game.info().title, parameters.join(", "));
        let (rules, function, modulus) = (script.text.replace("\r\n", "\n"), script.function.clone(), script.modulus);
        let identity = Identity { rules, settings, parameters, target, size, function, modulus };
        let kinds = axes.iter().map(|axis| CellType::of(axis)).collect();
        Ok(Plan { title, script, identity, axes, kinds, seconds, limits })
    }

    /// The flag and the value of each limit that a member can meet.
    pub fn flags(&self) -> [(&'static str, f64); 6] {
        [
            ("--time", self.seconds),
            ("--max-steps", self.limits.steps as f64),
            ("--max-depth", self.limits.depth as f64),
            ("--max-memory", self.limits.memory_bytes.unwrap_or(u64::MAX) as f64),
            ("--max-nesting", self.limits.nesting.into()),
            ("--max-source", self.limits.source_bytes as f64),
        ]
    }

    /// The limit on memory is a member's, and does not bind the writing of its result.
    pub fn limits_for_parts(&self) -> Limits {
        Limits { memory_bytes: None, ..self.limits.clone() }
    }

    pub fn len(&self) -> usize {
        self.axes.iter().map(Vec::len).product()
    }

    pub fn member(&self, mut index: usize) -> Vec<Value> {
        let mut values: Vec<Value> = Vec::new();
        for axis in self.axes.iter().rev() {
            values.insert(0, axis[index % axis.len()].clone());
            index /= axis.len();
        }
        values
    }
}

/// `I/N`. Share N and share 0 are the same, so a scheduler may count from 0 or from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    index: usize,
    count: usize,
}

impl Shard {
    pub const WHOLE: Shard = Shard { index: 0, count: 1 };

    /// Members are dealt in turn, since neighbours tend to cost alike.
    pub fn has(&self, member: usize) -> bool {
        (member + 1) % self.count == self.index % self.count
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> std::result::Result<Shard, String> {
        let parse = || {
            let (index, count) = text.split_once('/')?;
            Some(Shard { index: index.trim().parse().ok()?, count: count.trim().parse().ok()? })
        };
        parse()
            .filter(|shard| shard.count > 0 && shard.index <= shard.count)
            .ok_or("write I/N with I from 1 to N, as in 2/8".into())
    }
}
