//! Subtasks: named sets of clauses, each with what the solutions should get under it.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};
use toml::Value;

use super::TaskSettings;
use super::config::{expectations, unknown_key};
use crate::task::Expected;

#[derive(Clone, Debug)]
pub(crate) struct Subtask {
    clauses: Vec<String>,
    expect: BTreeMap<String, Expected>,
}

/// The `[subtasks]` of a `gainsay.toml`.
pub(super) fn read(value: Value) -> Result<BTreeMap<String, Subtask>> {
    let Value::Table(table) = value else {
        bail!("`subtasks` is a table of clauses by name, such as small = \"n <= 10\"");
    };
    let named = table.into_iter().map(|(name, value)| {
        let subtask = check_name(&name).and_then(|()| Subtask::read(value));
        Ok((name.clone(), subtask.with_context(|| format!("the subtask `{name}`"))?))
    });
    named.collect()
}

/// It names the folder of the subtask's suite.
fn check_name(name: &str) -> Result<()> {
    let is_plain = name.starts_with(char::is_alphanumeric)
        && name.chars().all(|it| it.is_alphanumeric() || "-_.".contains(it));
    ensure!(
        is_plain,
        "a name starts with a letter or a digit, and has only those, `-`, `_` and `.`"
    );
    Ok(())
}

impl Subtask {
    fn read(value: Value) -> Result<Self> {
        let Value::Table(mut table) = value else {
            return Ok(Self { clauses: clauses(value)?, expect: BTreeMap::new() });
        };
        let clauses = table.remove("where").map(clauses).transpose()?.unwrap_or_default();
        let expect = table.remove("expect").map(expectations).transpose()?.unwrap_or_default();
        match table.keys().next() {
            Some(key) => Err(unknown_key(key, vec!["where", "expect"])),
            None => Ok(Self { clauses, expect }),
        }
    }
}

fn clauses(value: Value) -> Result<Vec<String>> {
    let text = |value: Value| match value {
        Value::String(text) => Ok(text),
        other => {
            bail!("clauses are a string such as \"n <= 10\", or a list of them, not `{other}`")
        }
    };
    match value {
        Value::Array(values) => values.into_iter().map(text).collect(),
        value => Ok(vec![text(value)?]),
    }
}

impl TaskSettings {
    /// Narrows the task to the subtask that `--subtask` names, if it does.
    pub(super) fn enter_subtask(&mut self) -> Result<()> {
        let Some(name) = &self.subtask else { return Ok(()) };
        let Some(subtask) = self.subtasks.get(name).cloned() else {
            let known = Vec::from_iter(self.subtasks.keys().map(String::as_str)).join(", ");
            ensure!(known.is_empty(), "there is no subtask `{name}`: the subtasks are {known}");
            bail!("there is no subtask `{name}`: name some under [subtasks] in gainsay.toml");
        };
        self.clauses.extend(subtask.clauses.into_iter().filter(|it| !it.trim().is_empty()));
        // A solution that is wrong on the whole task may well be right on a part.
        for expected in self.expect.values_mut().filter(|it| !it.may_pass()) {
            *expected = Expected::ANY;
        }
        self.expect.extend(subtask.expect);
        Ok(())
    }

    /// The solutions that only a subtask names, which may get anything on the whole task.
    pub(super) fn expect_those_of_subtasks(&mut self) {
        for name in self.subtasks.values().flat_map(|subtask| subtask.expect.keys()) {
            self.expect.entry(name.clone()).or_insert(Expected::ANY);
        }
    }
}
