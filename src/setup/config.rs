//! Reads `gainsay.toml`. Its keys are the flags, and go through the same parser.

use std::collections::BTreeMap;
use std::error::Error;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};
use clap::error::{ContextKind, ErrorKind};
use clap::{Arg, ArgAction, Args, Command, FromArgMatches};
use toml::{Table, Value};

use super::{Settings, subtasks};
use crate::program::{LanguageConfig, Toolchain};
use crate::store::files;
use crate::task::Expected;
use crate::text;

pub(super) const FILE_NAME: &str = "gainsay.toml";
const LANGUAGE_KEYS: [&str; 5] = ["extensions", "compiler", "flags", "compile", "run"];

pub(crate) struct Config {
    pub settings: Settings,
    pub toolchain: Toolchain,
    languages: BTreeMap<String, LanguageConfig>,
    pub warnings: Vec<String>,
}

impl Config {
    /// The wanted keys of a file, with its paths made to open from the current folder. With no such
    /// file, the defaults.
    pub(super) fn read(path: &Path, mut is_wanted: impl FnMut(&str) -> bool) -> Result<Self> {
        let bytes = files::read_if_there(path)?.unwrap_or_default();
        let mut parse = || {
            let mut table: Table = text::unix_lines(&text::decode(&bytes)).parse()?;
            table.retain(|key, _| is_wanted(key));
            Self::of_table(table, path.parent().unwrap_or(Path::new("")))
        };
        parse().with_context(|| path.display().to_string())
    }

    pub fn parse(text: &str) -> Result<Self> {
        Self::of_table(text.parse()?, Path::new(""))
    }

    /// This one, with `farther`'s settings wherever it says nothing.
    pub(super) fn over(mut self, farther: Self) -> Result<Self> {
        for (name, language) in farther.languages {
            let merged = match self.languages.remove(&name) {
                Some(nearer) => nearer.over(language),
                None => language,
            };
            self.languages.insert(name, merged);
        }
        Ok(Self {
            settings: self.settings.over(farther.settings),
            toolchain: Toolchain::new(&self.languages)?,
            languages: self.languages,
            warnings: [self.warnings, farther.warnings].concat(),
        })
    }

    fn of_table(mut table: Table, folder: &Path) -> Result<Self> {
        let languages = table.remove("languages").map(languages).transpose()?;
        let expect = table.remove("expect").map(expectations).transpose()?.unwrap_or_default();
        let subtasks = table.remove("subtasks").map(subtasks::read).transpose()?;
        let command = Settings::augment_args(Command::new("gainsay")).no_binary_name(true);
        let mut words = Vec::new();
        for (key, value) in &table {
            let own = flag_words(find_flag(&command, key)?, key, value)?;
            command.clone().try_get_matches_from(&own).map_err(|error| {
                anyhow!("`{key} = {value}` cannot be used: {}", complaint(&error))
            })?;
            words.extend(own);
        }
        let matches =
            command.try_get_matches_from(words).map_err(|error| anyhow!(complaint(&error)))?;
        let mut settings = Settings::from_arg_matches(&matches)?;
        let Settings { task, search, .. } = &mut settings;
        (task.expect, task.subtasks) = (expect, subtasks.unwrap_or_default());
        task.expect_those_of_subtasks();
        task.add_to_solutions(task.expect.clone().into_keys());
        for path in [&mut task.spec, &mut task.corpus, &mut search.out].into_iter().flatten() {
            *path = folder.join(&path);
        }
        let languages = languages.into_iter().flatten();
        let languages = languages.map(|(name, it)| (name, it.read_in(folder))).collect();
        let toolchain = Toolchain::new(&languages)?;
        Ok(Self { settings, toolchain, languages, warnings: Vec::new() })
    }
}

fn find_flag<'a>(command: &'a Command, key: &str) -> Result<&'a Arg> {
    let long = match key {
        "generator" | "generators" => "gen".to_owned(),
        "validators" => "validator".to_owned(),
        "solutions" => "solution".to_owned(),
        _ => key.replace('_', "-"),
    };
    command.get_arguments().find(|flag| flag.get_long() == Some(&long)).ok_or_else(|| {
        let longs = command.get_arguments().filter_map(Arg::get_long);
        let keys: Vec<_> = longs
            .chain(["expect", "languages", "subtasks"])
            .map(|long| long.replace('-', "_"))
            .collect();
        unknown_key(key, keys.iter().map(String::as_str).collect())
    })
}

pub(super) fn unknown_key(key: &str, known: Vec<&str>) -> anyhow::Error {
    match text::nearest(key, known.iter().copied()) {
        Some(nearest) => anyhow!("unknown key `{key}`: did you mean `{nearest}`?"),
        None => anyhow!("unknown key `{key}`: the keys are {}", known.join(", ")),
    }
}

fn flag_words(flag: &Arg, key: &str, value: &Value) -> Result<Vec<String>> {
    let long = flag.get_long().unwrap_or(key);
    let with_value = |value: &Value| match value {
        Value::String(text) => Ok(format!("--{long}={text}")),
        Value::Integer(_) | Value::Float(_) => Ok(format!("--{long}={value}")),
        _ => bail!("`{key}` takes a string or a number, not `{value}`"),
    };
    match (flag.get_action(), value) {
        (ArgAction::SetTrue, &Value::Boolean(on)) => {
            Ok(on.then(|| format!("--{long}")).into_iter().collect())
        }
        (ArgAction::SetTrue, _) => bail!("`{key}` takes true or false, not `{value}`"),
        (ArgAction::Append, Value::Array(values)) => values.iter().map(with_value).collect(),
        _ => Ok(vec![with_value(value)?]),
    }
}

/// The parser's reason, without its advice on the command line.
fn complaint(error: &clap::Error) -> String {
    match (error.source(), error.kind(), error.get(ContextKind::ValidValue)) {
        (Some(cause), ..) => cause.to_string(),
        (_, ErrorKind::InvalidValue, Some(valid)) if !valid.to_string().is_empty() => {
            format!("write one of {valid}")
        }
        _ => error.to_string().lines().next().unwrap_or_default().replacen("error: ", "", 1),
    }
}

pub(super) fn expectations(value: Value) -> Result<BTreeMap<String, Expected>> {
    const EXAMPLE: &str = r#"expect = { "greedy.cpp" = "wrong-answer" }"#;
    let Value::Table(table) = value else {
        bail!("`expect` holds a verdict for each file, as in {EXAMPLE}");
    };
    let named = table.into_iter().map(|(name, value)| match value {
        Value::String(text) => match text.parse() {
            Ok(expected) => Ok((name, expected)),
            Err(cause) => bail!("`expect` of {name}: {cause}"),
        },
        // TOML takes the dot of a bare name for a step into a table.
        Value::Table(_) => {
            bail!("`expect` of {name}: put the file's name in quotes, as in {EXAMPLE}")
        }
        _ => bail!("`expect` of {name} is a string, as in {EXAMPLE}, and not `{value}`"),
    });
    named.collect()
}

fn languages(value: Value) -> Result<BTreeMap<String, LanguageConfig>> {
    let Value::Table(tables) = value else {
        bail!("`languages` holds one table for each language, such as [languages.cpp]");
    };
    let language = |table: Value| {
        let mut keys = table.as_table().into_iter().flat_map(Table::keys);
        match keys.find(|key| !LANGUAGE_KEYS.contains(&key.as_str())) {
            Some(key) => Err(unknown_key(key, LANGUAGE_KEYS.to_vec())),
            None => Ok(table.try_into()?),
        }
    };
    let named = tables.into_iter().map(|(name, table)| {
        let config = language(table).with_context(|| format!("in [languages.{name}]"))?;
        Ok((name, config))
    });
    named.collect()
}
