//! What `gainsay.toml` says of one language.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use serde::Deserialize;

use super::words::Words;
use super::{Language, Recipe, absolute_folder};

/// One `[languages.NAME]` table.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct LanguageConfig {
    extensions: Option<Vec<String>>,
    /// The compiler, or the interpreter.
    compiler: Option<Setting<String>>,
    /// Added after our own flags.
    flags: Option<Setting<Vec<String>>>,
    /// A command with `{source}`, `{binary}` and `{dir}`.
    compile: Option<Setting<String>>,
    /// A command with `{source}`, `{binary}` and `{dir}`.
    run: Option<Setting<String>>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(transparent)]
struct Setting<T> {
    value: T,
    /// That of its file.
    #[serde(skip)]
    folder: Option<PathBuf>,
}

impl LanguageConfig {
    /// Has its relative paths start from the folder of the file that it was read in.
    pub fn read_in(mut self, folder: &Path) -> Self {
        let folder = absolute_folder(folder).ok();
        let texts = [&mut self.compiler, &mut self.compile, &mut self.run].into_iter().flatten();
        let folders = texts.map(|it| &mut it.folder);
        for own in folders.chain(self.flags.as_mut().map(|it| &mut it.folder)) {
            own.clone_from(&folder);
        }
        self
    }

    /// These settings, with those of a farther file wherever they say nothing.
    pub fn over(self, farther: Self) -> Self {
        let extensions = self.extensions.clone().or(farther.extensions);
        if self.has_commands() {
            // A `run` line is written for the `compile` line beside it, so neither is taken alone.
            Self { extensions, ..self }
        } else if self.has_tool() {
            let (compiler, flags) =
                (self.compiler.or(farther.compiler), self.flags.or(farther.flags));
            Self { extensions, compiler, flags, ..self }
        } else {
            Self { extensions, ..farther }
        }
    }

    fn has_commands(&self) -> bool {
        self.compile.is_some() || self.run.is_some()
    }

    fn has_tool(&self) -> bool {
        self.compiler.is_some() || self.flags.is_some()
    }

    /// `known` is the built-in language of this name.
    pub(super) fn language(&self, name: &str, known: Option<Language>) -> Result<Language> {
        if self.has_commands() && self.has_tool() {
            bail!("`compiler` and `flags` do not apply with `compile` or `run`: put them in there");
        }
        let recipe = match &known {
            _ if self.has_commands() => Recipe::Templates {
                compile: self.compile.as_ref().map(command).transpose()?,
                run: self.run.as_ref().map_or(Ok(Words::plain("{binary}")), command)?,
            },
            Some(known) => known.recipe.clone(),
            None => bail!(
                "the built-in languages are c, cpp, rust, go, python, python2, java, kotlin and \
                 javascript; any other needs `run` or `compile`, such as run = \"ruby {{source}}\""
            ),
        };
        let (extensions, compilers) =
            known.map(|known| (known.extensions, known.compilers)).unwrap_or_default();
        let extensions = self.extensions.clone().unwrap_or(extensions);
        if extensions.is_empty() {
            bail!("`extensions` is missing, such as extensions = [\"rb\"]");
        }
        let compiler =
            self.compiler.clone().map(|it| Words { typed: vec![it.value], folder: it.folder });
        let flags = self.flags.clone().map(|it| Words { typed: it.value, folder: it.folder });
        Ok(Language {
            name: name.into(),
            recipe,
            extensions: extensions.iter().map(|it| it.trim_start_matches('.').into()).collect(),
            compilers: compiler.unwrap_or(compilers),
            flags: flags.unwrap_or_default(),
            options: Words::default(),
            gives_way: false,
        })
    }
}

fn command(Setting { value, folder }: &Setting<String>) -> Result<Words> {
    match shlex::split(value) {
        Some(typed) if !typed.is_empty() => Ok(Words { typed, folder: folder.clone() }),
        _ => bail!("the command `{value}` is empty or has an unclosed quote"),
    }
}
