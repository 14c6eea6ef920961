//! The shapes that the format's YAML files share.

use anyhow::{Result, bail, ensure};
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::setup::config::unknown_key;

/// An empty file gives the default.
pub(super) fn parse<T: Default + DeserializeOwned>(text: &str) -> Result<T> {
    // Otherwise an argument `n` would be false.
    let options = serde_saphyr::options! { strict_booleans: true, with_snippet: false };
    Ok(serde_saphyr::from_str_with_options::<Option<T>>(text, options)?.unwrap_or_default())
}

pub(super) fn known_keys(map: &Value, known: &str) -> Result<()> {
    ensure!(map.is_object() || map.is_null(), "it must hold keys with values, not {map}");
    let known = Vec::from_iter(known.split(' '));
    let mut keys = map.as_object().into_iter().flat_map(|map| map.keys());
    keys.find(|key| !known.contains(&key.as_str()))
        .map_or(Ok(()), |key| Err(unknown_key(key, known)))
}

pub(super) fn scalar(value: &Value) -> Result<String> {
    match value {
        Value::String(text) => Ok(text.clone()),
        Value::Number(_) | Value::Bool(_) => Ok(value.to_string()),
        _ => bail!("{value} is neither a word nor a number"),
    }
}

/// A list's items, or a string's words.
pub(super) fn words(value: &Value) -> Result<Vec<String>> {
    match value {
        Value::Null => Ok(Vec::new()),
        Value::Array(items) => items.iter().map(scalar).collect(),
        _ => Ok(scalar(value)?.split_whitespace().map(str::to_owned).collect()),
    }
}
