//! The languages that we know, and the tools that build and run each.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};

/// One `[languages.NAME]` table of `gainsay.toml`.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct LanguageConfig {
    pub extensions: Option<Vec<String>>,
    /// The compiler, or the interpreter.
    pub compiler: Option<String>,
    /// Added after our own flags.
    pub flags: Option<Vec<String>>,
    /// A command with `{source}`, `{binary}` and `{dir}`.
    pub compile: Option<String>,
    /// A command with `{source}`, `{binary}` and `{dir}`.
    pub run: Option<String>,
}

/// How a language's sources become programs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Recipe {
    C,
    Cpp,
    Rust,
    Python,
    Java,
    Templates { compile: Option<Vec<String>>, run: Vec<String> },
}

#[derive(Clone, Debug)]
pub(super) struct Language {
    pub name: String,
    pub recipe: Recipe,
    extensions: Vec<String>,
    /// Names for the compiler or interpreter, of which the first that is installed is used.
    pub compilers: Vec<String>,
    pub flags: Vec<String>,
}

#[derive(Clone, Debug)]
pub(crate) struct Toolchain {
    /// Configured languages come first, so that they can claim an extension.
    languages: Vec<Language>,
}

impl Toolchain {
    pub fn new(configs: &BTreeMap<String, LanguageConfig>) -> Result<Self> {
        let mut built_in = built_in_languages();
        let mut languages = Vec::new();
        for (name, config) in configs {
            let known = built_in.iter().position(|language| language.name == *name);
            let language = configure(name, known.map(|at| built_in.remove(at)), config);
            languages.push(language.with_context(|| format!("in [languages.{name}]"))?);
        }
        languages.extend(built_in);
        Ok(Self { languages })
    }

    pub fn is_source(&self, path: &Path) -> bool {
        self.language_of(path).is_some()
    }

    pub(super) fn language_of(&self, path: &Path) -> Option<&Language> {
        let extension = path.extension()?.to_str()?;
        // To compilers, `.C` means C++.
        let extension = if extension == "C" { "cpp" } else { extension };
        self.languages.iter().find(|language| {
            language.extensions.iter().any(|known| known.eq_ignore_ascii_case(extension))
        })
    }
}

impl Language {
    pub fn find_compiler(&self, base: &Path) -> Result<PathBuf> {
        self.compilers.iter().find_map(|name| find_tool(name, base)).with_context(|| {
            format!(
                "`{}` was not found: install it, or set `compiler` under [languages.{}] in \
                 gainsay.toml",
                self.compilers.first().map_or("", String::as_str),
                self.name
            )
        })
    }
}

/// Looks a name up on `PATH`, or a path up from `base`.
pub(super) fn find_tool(name: &str, base: &Path) -> Option<PathBuf> {
    which::which_in(name, std::env::var_os("PATH"), base).ok()
}

fn built_in_languages() -> Vec<Language> {
    let words = |text: &str| text.split(' ').map(String::from).collect();
    let language = |name: &str, recipe, extensions, compilers| Language {
        name: name.into(),
        recipe,
        extensions: words(extensions),
        compilers: words(compilers),
        flags: Vec::new(),
    };
    vec![
        language("c", Recipe::C, "c", "gcc cc clang"),
        language("cpp", Recipe::Cpp, "cpp cc cxx c++", "g++ c++ clang++"),
        language("rust", Recipe::Rust, "rs", "rustc"),
        language("python", Recipe::Python, "py", "python3 python pypy3"),
        language("java", Recipe::Java, "java", "javac"),
    ]
}

fn configure(name: &str, known: Option<Language>, config: &LanguageConfig) -> Result<Language> {
    let compile = config.compile.as_deref().map(split_template).transpose()?;
    let run = match (&config.run, &compile) {
        (Some(run), _) => Some(split_template(run)?),
        (None, Some(_)) => Some(vec!["{binary}".into()]),
        (None, None) => None,
    };
    if run.is_some() && (config.compiler.is_some() || config.flags.is_some()) {
        bail!("`compiler` and `flags` do not apply with `compile` or `run`: put them in there");
    }
    let recipe = match (run, &known) {
        (Some(run), _) => Recipe::Templates { compile, run },
        (None, Some(known)) => known.recipe.clone(),
        (None, None) => bail!(
            "the built-in languages are c, cpp, rust, python and java; any other needs `run` or \
             `compile`, such as run = \"node {{source}}\""
        ),
    };
    let (extensions, compilers) =
        known.map(|known| (known.extensions, known.compilers)).unwrap_or_default();
    let extensions = config.extensions.clone().unwrap_or(extensions);
    if extensions.is_empty() {
        bail!("`extensions` is missing, such as extensions = [\"js\"]");
    }
    Ok(Language {
        name: name.into(),
        recipe,
        extensions: extensions.iter().map(|text| text.trim_start_matches('.').into()).collect(),
        compilers: config.compiler.clone().map_or(compilers, |compiler| vec![compiler]),
        flags: config.flags.clone().unwrap_or_default(),
    })
}

fn split_template(template: &str) -> Result<Vec<String>> {
    match shlex::split(template) {
        Some(words) if !words.is_empty() => Ok(words),
        _ => bail!("the command `{template}` is empty or has an unclosed quote"),
    }
}
