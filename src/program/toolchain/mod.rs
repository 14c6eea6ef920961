//! The languages that we know, and the tools that build and run each.

mod config;
mod words;

use std::collections::BTreeMap;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

pub(crate) use config::LanguageConfig;
pub(super) use words::Words;

use super::ProgramSource;

/// How a language's sources become programs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Recipe {
    C,
    Cpp,
    Rust,
    Go,
    Python,
    Python2,
    Java,
    Kotlin,
    JavaScript,
    Templates { compile: Option<Words>, run: Words },
}

#[derive(Clone, Debug)]
pub(super) struct Language {
    pub name: String,
    pub recipe: Recipe,
    extensions: Vec<String>,
    /// Names for the compiler or interpreter, of which the first that is installed is used.
    compilers: Words,
    flags: Words,
    /// The flags of this run alone.
    options: Words,
    /// See [`Toolchain::gives_way`].
    gives_way: bool,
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
            let language = config.language(name, known.map(|at| built_in.remove(at)));
            languages.push(language.with_context(|| format!("in [languages.{name}]"))?);
        }
        languages.extend(built_in);
        Ok(Self { languages })
    }

    /// Adds options, as a shell would split them, for the language of the first of these programs
    /// that is compiled. No two compilers take the same ones.
    pub fn with_flags(&self, options: &[String], programs: &[PathBuf]) -> Result<Self> {
        let mut typed = Vec::new();
        for text in options {
            let words = shlex::split(text);
            typed.extend(words.with_context(|| format!("--flags `{text}` has an unclosed quote"))?);
        }
        let mut toolchain = self.clone();
        if typed.is_empty() {
            return Ok(toolchain);
        }
        let mut languages = programs.iter().filter_map(|path| self.language_of(path));
        let chosen = languages.find(|language| language.is_compiled()).context(
            "--flags are for a compiler, and no program here is compiled: an interpreter's go in \
             `flags` under [languages] in gainsay.toml",
        )?;
        if let Some(language) = toolchain.languages.iter_mut().find(|it| it.name == chosen.name) {
            language.options = Words { typed, folder: std::env::current_dir().ok() };
        }
        Ok(toolchain)
    }

    pub fn is_source(&self, path: &Path) -> bool {
        self.language_of(path).is_some()
    }

    /// Whether a file leaves a role to any other that has a name for it. Folders that work may hold
    /// strays in Go, Kotlin or JavaScript, from when those had to be set up.
    pub fn gives_way(&self, path: &Path) -> bool {
        self.language_of(path).is_some_and(|it| it.gives_way) && !self.runs_by_itself(path)
    }

    /// An executable script in those languages names its own interpreter.
    pub(super) fn runs_by_itself(&self, path: &Path) -> bool {
        self.language_of(path).is_some_and(|it| it.gives_way)
            && is_executable(path)
            && names_its_interpreter(path)
    }

    pub fn language_name(&self, path: &Path) -> Option<&str> {
        self.language_of(path).map(|language| &*language.name)
    }

    pub fn has_language(&self, name: &str) -> bool {
        self.languages.iter().any(|language| language.name == name)
    }

    /// `None` for what is no source.
    pub(super) fn language_for(&self, source: &ProgramSource) -> Option<&Language> {
        match &source.extras.language {
            Some(name) => self.languages.iter().find(|language| language.name == *name),
            None => self.language_of(&source.file).filter(|_| source.is_code()),
        }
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
        let names = self.compilers.seen_from(base);
        names.iter().find_map(|name| find_tool(name, base)).with_context(|| {
            format!(
                "`{}` was not found: install it, or set `compiler` under [languages.{}] in \
                 gainsay.toml",
                names.first().map_or("", String::as_str),
                self.name
            )
        })
    }

    /// All of the user's flags, for a tool that runs in `base`.
    pub fn flags(&self, base: &Path) -> Vec<String> {
        [self.flags.seen_from(base), self.options.seen_from(base)].concat()
    }

    pub fn typed_flags(&self) -> impl Iterator<Item = &String> {
        self.flags.typed.iter().chain(&self.options.typed)
    }

    fn is_compiled(&self) -> bool {
        use Recipe::{JavaScript, Python, Python2, Templates};
        !matches!(self.recipe, Python | Python2 | JavaScript | Templates { compile: None, .. })
    }
}

/// Looks a name up on `PATH`, or a path up from `base`.
pub(super) fn find_tool(name: &str, base: &Path) -> Option<PathBuf> {
    which::which_in(name, std::env::var_os("PATH"), base).ok()
}

pub(super) fn is_executable(file: &Path) -> bool {
    file.metadata().is_ok_and(|it| it.permissions().mode() & 0o111 != 0)
}

pub(super) fn names_its_interpreter(file: &Path) -> bool {
    file.is_file() && std::fs::read(file).is_ok_and(|bytes| bytes.starts_with(b"#!"))
}

/// An empty path is the current folder.
pub(super) fn absolute_folder(folder: &Path) -> Result<PathBuf> {
    let folder = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
    std::path::absolute(folder).context("cannot find the current folder")
}

fn built_in_languages() -> Vec<Language> {
    let language = |name: &str, recipe, extensions, compilers| Language {
        name: name.into(),
        gives_way: matches!(
            recipe,
            Recipe::Go | Recipe::Kotlin | Recipe::JavaScript | Recipe::Python2
        ),
        recipe,
        extensions: Words::plain(extensions).typed,
        compilers: Words::plain(compilers),
        flags: Words::default(),
        options: Words::default(),
    };
    vec![
        language("c", Recipe::C, "c", "gcc cc clang"),
        language("cpp", Recipe::Cpp, "cpp cc cxx c++", "g++ c++ clang++"),
        language("rust", Recipe::Rust, "rs", "rustc"),
        language("go", Recipe::Go, "go", "go"),
        language("python", Recipe::Python, "py", "python3 python pypy3"),
        language("python2", Recipe::Python2, "py2", "python2 python2.7 pypy2 pypy"),
        language("java", Recipe::Java, "java", "javac"),
        language("kotlin", Recipe::Kotlin, "kt", "kotlinc kotlinc-jvm"),
        language("javascript", Recipe::JavaScript, "js mjs cjs", "node nodejs"),
    ]
}
