//! What the user named as a program: a source file, an executable or a command line.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::staged::Staged;
use super::toolchain::{
    Recipe, Toolchain, absolute_folder, find_tool, is_executable, names_its_interpreter,
};

#[derive(Clone, Debug)]
pub(crate) struct ProgramSource {
    pub(super) kind: SourceKind,
    /// The source file or the executable, as an absolute path.
    pub(super) file: PathBuf,
    /// The arguments as they were typed.
    pub(super) words: Vec<String>,
    /// The files and folders that the arguments name.
    named_paths: Vec<Option<PathBuf>>,
    pub(super) base: PathBuf,
    pub extras: Extras,
}

/// What a problem package says of a program, beyond its file. Paths are absolute.
#[derive(Clone, Debug, Default)]
pub(crate) struct Extras {
    /// By its name, in place of what the extension says.
    pub language: Option<String>,
    /// The `-std=` option to try on C++ that the usual ones refuse.
    pub standard: Option<&'static str>,
    pub include_folders: Vec<PathBuf>,
    /// Its other sources.
    pub companions: Vec<PathBuf>,
    /// What it finds in its working folder, by name.
    pub working_files: Vec<(String, Vec<u8>)>,
    /// Where any of these lie in the cache.
    pub staged: Vec<Staged>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum SourceKind {
    /// A source file, with the interpreter that the command line gave it, if any.
    Code { interpreter: Option<String> },
    /// One of the user's own files.
    Executable,
    /// An installed tool, such as `node` in `node sol.js`.
    Tool,
}

impl ProgramSource {
    pub fn parse(text: &str, base: &Path, toolchain: &Toolchain) -> Result<Self> {
        let base = absolute_folder(base)?;
        let mut words = if base.join(text).is_file() {
            vec![text.to_owned()]
        } else {
            shlex::split(text).with_context(|| {
                format!("`{text}` is not a file, and as a command line it has an unclosed quote")
            })?
        };
        if words.is_empty() {
            bail!("a program's name is empty: give a source file, an executable or a command");
        }
        let interpreter = starts_python_script(&words, toolchain).then(|| words.remove(0));
        let name = words.remove(0);
        let (kind, file) = locate(&name, interpreter, &base, toolchain)?;
        let named_paths = words.iter().map(|word| named_path(word, &base)).collect();
        Ok(Self { kind, file, words, named_paths, base, extras: Extras::default() })
    }

    /// A file or a folder that is run as it is, until [`Self::aimed_at`] says more. Its arguments
    /// name no files.
    pub fn verbatim(name: &Path, words: Vec<String>, base: &Path) -> Result<Self> {
        let base = absolute_folder(base)?;
        let (file, named_paths) = (base.join(name).components().collect(), vec![None; words.len()]);
        let kind = SourceKind::Executable;
        Ok(Self { kind, file, words, named_paths, base, extras: Extras::default() })
    }

    /// The same arguments for a file in `base`: a source if the extras name a language.
    pub fn aimed_at(&self, file: PathBuf, base: PathBuf, extras: Extras) -> Self {
        let kind = match (&extras.language, &self.kind) {
            (None, _) => SourceKind::Executable,
            (Some(_), code @ SourceKind::Code { .. }) => code.clone(),
            (Some(_), _) => SourceKind::Code { interpreter: None },
        };
        Self { kind, file, base, extras, ..self.clone() }
    }

    pub fn is_code(&self) -> bool {
        matches!(self.kind, SourceKind::Code { .. })
    }

    pub fn base(&self) -> &Path {
        &self.base
    }

    /// The user's file that is, or holds, the program.
    pub fn path(&self) -> Option<&Path> {
        match self.kind {
            SourceKind::Tool => self.named_files().next(),
            SourceKind::Code { .. } | SourceKind::Executable => Some(&self.file),
        }
    }

    /// Another source of the same program.
    pub(super) fn with_file(&self, file: PathBuf) -> Self {
        Self { file, ..self.clone() }
    }

    pub(super) fn named_files(&self) -> impl Iterator<Item = &Path> {
        self.named_paths.iter().flatten().map(PathBuf::as_path).filter(|path| path.is_file())
    }

    /// The arguments with absolute paths, as a program runs in a working folder of its own.
    pub(super) fn arguments(&self) -> Vec<OsString> {
        let pairs = self.words.iter().zip(&self.named_paths);
        pairs.map(|(word, path)| path.clone().map_or_else(|| word.into(), Into::into)).collect()
    }

    /// How many of the words still say which program to run, as `check.js` does after `node`.
    pub(super) fn words_that_start_it(&self) -> usize {
        let name = self.file.file_name().unwrap_or_default();
        let is_installed = || which::which(name).is_ok() && !self.file.starts_with(&self.base);
        match self.kind {
            SourceKind::Tool => {}
            SourceKind::Executable if is_installed() => {}
            SourceKind::Executable | SourceKind::Code { .. } => return 0,
        }
        let is_class_path =
            |word: &String| matches!(&**word, "-cp" | "-classpath" | "--class-path");
        let last = match self.words.iter().position(is_class_path) {
            Some(option) => {
                (option + 2..self.words.len()).find(|&at| !self.words[at].starts_with('-'))
            }
            None => self.named_paths.iter().position(|it| it.as_deref().is_some_and(Path::is_file)),
        };
        last.map_or(self.words.len(), |at| at + 1)
    }

    /// The file as the user would name it, from `base`.
    pub(super) fn short_path(&self) -> &Path {
        let short = self.file.strip_prefix(&self.base).ok();
        let looks_like_flag = |path: &Path| path.to_string_lossy().starts_with(['-', '@']);
        short.filter(|path| !looks_like_flag(path)).unwrap_or(&self.file)
    }

    pub(super) fn folder(&self) -> &Path {
        self.file.parent().unwrap_or(&self.base)
    }

    pub(super) fn read(&self) -> Result<Vec<u8>> {
        std::fs::read(&self.file).with_context(|| format!("cannot read {}", self.file.display()))
    }
}

/// `python3 sol.py` is the source `sol.py`, so that it gets the fast paths.
fn starts_python_script(words: &[String], toolchain: &Toolchain) -> bool {
    let [tool, script, ..] = words else { return false };
    let tool = tool.rsplit('/').next().unwrap_or(tool);
    (tool == "python" || tool.starts_with("python3") || tool.starts_with("pypy3"))
        && toolchain.language_of(Path::new(script)).is_some_and(|it| it.recipe == Recipe::Python)
}

fn locate(
    name: &str,
    interpreter: Option<String>,
    base: &Path,
    toolchain: &Toolchain,
) -> Result<(SourceKind, PathBuf)> {
    let file: PathBuf = base.join(name).components().collect();
    if file.is_file() {
        if toolchain.is_source(&file) && !toolchain.runs_by_itself(&file) {
            return Ok((SourceKind::Code { interpreter }, file));
        }
        if !is_executable(&file) {
            bail!(
                "{name} is neither executable nor in a known language: run `chmod +x` on it, or \
                 add its language under [languages] in gainsay.toml"
            );
        }
        return Ok((SourceKind::Executable, file));
    }
    match find_tool(name, base) {
        Some(tool) => Ok((SourceKind::Tool, tool)),
        None if file.is_dir() => bail!("{name} is a folder: name the program's file"),
        None => bail!("there is no file `{name}` in {}, and no such command", base.display()),
    }
}

/// A bare word such as `tree` or `10` stays as it is, even if something has that name.
fn named_path(word: &str, base: &Path) -> Option<PathBuf> {
    let path = base.join(word);
    (if word.contains(['.', '/']) { path.exists() } else { names_its_interpreter(&path) })
        .then(|| path.components().collect())
}
