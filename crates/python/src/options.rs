//! The keyword arguments of a call, each checked so that a mistake is named.

use std::time::Duration;

use mexlab::{Language, Options, Query};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::Error;

const COUNT: &str = "a whole number from 0 to 2**63 - 1";
pub const TEXT: &str = "a string";
pub const PATH: &str = "a string or a path";

pub struct Keywords<'a, 'py>(pub &'a Bound<'py, PyDict>);

/// `expected` completes "`name` must be ...".
fn mistake(name: &str, expected: &str, value: &Bound<'_, PyAny>) -> PyErr {
    let shown = value.py().import("reprlib").and_then(|module| module.call_method1("repr", (value,)));
    Error::new_err(format!(
        "{name} must be {expected}{}",
        shown.map(|text| format!(", and not {text}")).unwrap_or_default()
    ))
}

impl<'py> Keywords<'_, 'py> {
    /// `None` if it is absent or `None`.
    pub fn get<T: FromPyObjectOwned<'py>>(&self, name: &str, expected: &str) -> PyResult<Option<T>> {
        self.converted(name, expected, Some)
    }

    pub fn needed<T: FromPyObjectOwned<'py>>(&self, name: &str, expected: &str) -> PyResult<T> {
        self.get(name, expected)?.ok_or_else(|| Error::new_err(format!("{name} must be {expected}")))
    }

    pub fn is_true(&self, name: &str) -> PyResult<bool> {
        self.0.get_item(name)?.map_or(Ok(false), |value| value.is_truthy())
    }

    fn converted<T: FromPyObjectOwned<'py>, U>(
        &self,
        name: &str,
        expected: &str,
        convert: impl FnOnce(T) -> Option<U>,
    ) -> PyResult<Option<U>> {
        let value = self.0.get_item(name)?.filter(|value| !value.is_none());
        value
            .map(|value| value.extract().ok().and_then(convert).ok_or_else(|| mistake(name, expected, &value)))
            .transpose()
    }

    fn count(&self, name: &str) -> PyResult<Option<u64>> {
        self.converted(name, COUNT, |count: i64| count.try_into().ok())
    }

    pub fn language(&self) -> PyResult<Language> {
        const NAMES: &str = "'cpp', 'python', 'rust' or 'latex'";
        let language = self.converted("language", NAMES, |name: String| match name.to_lowercase().as_str() {
            "cpp" | "c++" => Some(Language::Cpp),
            "python" => Some(Language::Python),
            "rust" => Some(Language::Rust),
            "latex" => Some(Language::Latex),
            _ => None,
        });
        language?.ok_or_else(|| Error::new_err(format!("language must be {NAMES}")))
    }

    /// How to open a game or a table.
    pub fn options(&self) -> PyResult<Options> {
        let mut options = Options::default();
        options.title = self.get("title", TEXT)?;
        options.modulus = self.get("mod", "a whole number from 2 to 2**63 - 1")?;
        options.constants = self.get("constants", "values by their names")?.unwrap_or_default();
        options.function = self.get("name", TEXT)?;
        options.inputs = self.get("inputs", "a list of names")?.unwrap_or_default();
        options.target = self.get("target", "a column's name")?;
        options.first_index = self.get("first_index", "a whole number of 64 bits")?;
        options.layout = self.get("layout", TEXT)?;
        options.encoding = self.get("encoding", TEXT)?;
        let Some(limits) = self.get::<Bound<PyDict>>("limits", "a dict")? else { return Ok(options) };
        for name in limits.keys() {
            let name = name.to_string();
            let limit = Keywords(&limits).count(&name)?;
            match name.as_str() {
                "source" => options.max_source = limit.unwrap_or(options.max_source),
                "input" => options.max_input = limit.unwrap_or(options.max_input),
                "nesting" => {
                    options.max_nesting = limit.map_or(options.max_nesting, |n| n.try_into().unwrap_or(u32::MAX))
                }
                "steps" => options.max_steps = limit.unwrap_or(options.max_steps),
                "depth" => options.max_depth = limit.unwrap_or(options.max_depth),
                "memory" => options.max_memory = limit,
                _ => {
                    let known = "source, input, nesting, steps, depth and memory";
                    return Err(Error::new_err(format!("there is no limit {name}; the limits are {known}")));
                }
            }
        }
        Ok(options)
    }

    /// What narrows a question.
    pub fn narrowing(&self) -> PyResult<impl FnOnce(Query) -> Query + Send + use<>> {
        let size = self.count("size")?;
        let target: Option<String> = self.get("target", "a column's name")?;
        let time = self.converted("time", "a positive number of seconds", |seconds: f64| {
            Duration::try_from_secs_f64(seconds).ok().filter(|_| seconds > 0.0)
        })?;
        let filters: Vec<String> = self.needed("where", "a Python expression in a string")?;
        let columns: Vec<(String, String)> = self.needed("columns", "Python expressions in strings")?;
        let temperature = self.is_true("temperature")?;
        Ok(move |query: Query| {
            let query = size.into_iter().fold(query, Query::size);
            let query = time.into_iter().fold(query, Query::time);
            let query = target.as_deref().into_iter().fold(query, Query::target);
            let query = filters.iter().fold(query, |query, condition| query.filter(condition));
            let query = columns.iter().fold(query, |query, (name, expression)| query.column(name, expression));
            if temperature { query.with("temperature") } else { query }
        })
    }
}
