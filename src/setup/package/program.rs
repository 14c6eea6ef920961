//! From a file or a folder of a package to a source that can be built, with all that the package
//! adds to it. What must differ from the package's files is a copy in the cache.

use std::path::{Path, PathBuf};
use std::{fs, slice};

use anyhow::{Context, Result, bail, ensure};
use regex::bytes::{NoExpand, Regex};

use super::Package;
use super::files::{extension, files_below};
use crate::program::{Extras, FileTree, ProgramSource, Staged, Toolchain};
use crate::store::files::{length, read};
use crate::text;
use crate::vocabulary::Role;

/// These find modules beside the source, where other solutions lie.
const LOOKS_BESIDE: [&str; 3] = ["python", "python2", "java"];
/// In these, all sources go to the compiler, and any may have `main`.
const LINKED: [&str; 4] = ["c", "cpp", "go", "kotlin"];
/// No program reads such files as it runs.
const NO_DATA: [&str; 6] = ["h", "hh", "hpp", "hxx", "inc", "md"];
const LARGEST_PROGRAM: u64 = 64 << 20;

/// What a package says of one program.
#[derive(Clone, Debug, Default)]
pub(super) struct Traits {
    pub language: Option<String>,
    /// The file or the class that starts it.
    pub entry: Option<String>,
    pub standard: Option<&'static str>,
    /// Sources that it is linked with, whose headers lie beside them.
    pub graders: Vec<PathBuf>,
    /// Why it cannot be run.
    pub obstacle: Option<String>,
}

/// What a package gives to all its programs.
#[derive(Clone, Debug, Default)]
pub(super) struct Provisions {
    pub include_folders: Vec<PathBuf>,
    /// The text of a `params.h` that sources take to be in the package's folder.
    pub params: Option<String>,
    /// A program is all of its file or folder, and sees nothing beside that.
    pub isolates: bool,
    /// It has a folder for each language, whose files are laid over each solution's.
    pub overlays: Option<PathBuf>,
    /// Of the first text by the second, in each program's files.
    pub replacements: Vec<(String, String)>,
}

impl Package {
    /// The package's own file or folder that a command line starts with.
    pub fn locate(&self, command: &str) -> Option<Result<ProgramSource>> {
        let inner = Path::new(command).strip_prefix(&self.folder).ok().and_then(Path::to_str);
        let command = inner.filter(|name| self.has(name)).unwrap_or(command);
        let mut words =
            if self.has(command) { vec![command.into()] } else { shlex::split(command)? };
        let name = words.first().is_some_and(|it| self.has(it)).then(|| words.remove(0))?;
        Some(ProgramSource::verbatim(name.as_ref(), words, &self.folder))
    }

    fn has(&self, name: &str) -> bool {
        self.traits.contains_key(name)
    }

    /// This may run a program's `build` script. A program of the user's own gets what the
    /// package's do, if it is a source.
    pub fn resolve(
        &self,
        role: Role,
        source: &ProgramSource,
        toolchain: &Toolchain,
    ) -> Result<ProgramSource> {
        let Some(path) = source.path() else { return Ok(source.clone()) };
        let root = std::path::absolute(Path::new(".").join(&self.folder))?;
        let own = path.strip_prefix(&root).ok().and_then(|it| self.traits.get(it.to_str()?));
        if own.is_none() && !source.is_code() {
            return Ok(source.clone());
        }
        let traits = own.cloned().unwrap_or_default();
        if let Some(obstacle) = &traits.obstacle {
            bail!("{obstacle}");
        }
        let solves = matches!(role, Role::Solution | Role::Oracle);
        let mut files = tree(path)?;
        if !solves && path.is_dir() && ["build", "run"].iter().any(|it| path.join(it).is_file()) {
            self.replace_in(&mut files)?;
            return scripted(source, &files);
        }
        let language = language(&files, &traits, toolchain)?;
        let sources = |files: &FileTree| {
            let is_source = |it: &&PathBuf| is_in(&language, it, toolchain);
            Vec::from_iter(files.keys().filter(is_source).cloned())
        };
        let own_sources =
            if path.is_dir() { sources(&files) } else { files.keys().cloned().collect() };
        let overlay = if solves { self.overlay(&language)? } else { FileTree::new() };
        let is_apart = own.is_some() && self.provisions.isolates;
        let is_overlaid = !overlay.is_empty();
        files.extend(overlay);
        let is_copied = self.replace_in(&mut files)?
            || is_overlaid
            || (is_apart && path.is_file() && LOOKS_BESIDE.contains(&&*language));

        let home = if path.is_dir() { path } else { path.parent().unwrap_or(&root) };
        let staged = is_copied.then(|| Staged::new(&files)).transpose()?;
        let folder = staged.as_ref().map_or_else(|| home.to_owned(), Staged::folder);
        let base = if is_copied { folder.clone() } else { source.base().to_owned() };
        let mut others = sources(&files);
        let entry = entry(&traits, &own_sources, &others, &files, &language)?;
        others.retain(|it| *it != entry);
        let is_data = |name: &PathBuf| {
            *name != entry && !toolchain.is_source(name) && !NO_DATA.contains(&extension(name))
        };
        let data = files.into_iter().filter(|(name, _)| is_data(name));

        let mut extras = self.shared_extras(&traits)?;
        extras.include_folders.extend(is_copied.then(|| home.to_owned()));
        extras.companions.extend(others.iter().map(|name| folder.join(name)));
        extras.working_files.extend(data.map(|(name, it)| (name.display().to_string(), it)));
        extras.staged.extend(staged);
        extras.language = Some(language);
        Ok(source.aimed_at(folder.join(entry), base, extras))
    }

    fn shared_extras(&self, traits: &Traits) -> Result<Extras> {
        let absolute = |paths: &[PathBuf]| -> Result<Vec<_>> {
            paths.iter().map(|path| Ok(std::path::absolute(path)?)).collect()
        };
        let companions = absolute(&traits.graders)?;
        let mut include_folders = absolute(&self.provisions.include_folders)?;
        include_folders.extend(companions.iter().filter_map(|it| Some(it.parent()?.to_owned())));
        let mut staged = Vec::new();
        if let Some(text) = &self.provisions.params {
            // From the innermost, it is found as `params.h`, `../params.h` and `../../params.h`.
            let places = ["params.h", "in/params.h", "in/in/params.h"];
            let headers = Staged::new(&places.map(|it| (it.into(), text.clone().into())).into())?;
            include_folders.push(headers.folder().join("in/in"));
            staged.push(headers);
        }
        let standard = traits.standard;
        Ok(Extras { standard, include_folders, companions, staged, ..Extras::default() })
    }

    fn overlay(&self, language: &str) -> Result<FileTree> {
        let Some(overlays) = &self.provisions.overlays else { return Ok(FileTree::new()) };
        let code = if language == "python" { "python3" } else { language };
        let folder =
            [code, "default"].map(|it| overlays.join(it)).into_iter().find(|it| it.is_dir());
        folder.map_or(Ok(FileTree::new()), |folder| tree(&folder))
    }

    /// Says whether anything was replaced.
    fn replace_in(&self, files: &mut FileTree) -> Result<bool> {
        let mut has_changed = false;
        for (old, new) in &self.provisions.replacements {
            let old = Regex::new(&regex::escape(old))?;
            for bytes in files.values_mut().filter(|bytes| old.is_match(bytes)) {
                *bytes = old.replace_all(bytes, NoExpand(new.as_bytes())).into_owned();
                has_changed = true;
            }
        }
        Ok(has_changed)
    }
}

/// A folder's files, or the one file under its own name.
fn tree(path: &Path) -> Result<FileTree> {
    let (folder, names) = match path.parent().zip(path.file_name()).filter(|_| !path.is_dir()) {
        Some((folder, name)) => (folder, vec![name.into()]),
        None => (path, files_below(path)?),
    };
    let size: u64 = names.iter().map(|name| length(&folder.join(name))).sum();
    ensure!(size <= LARGEST_PROGRAM, "{} is over {} MiB", path.display(), LARGEST_PROGRAM >> 20);
    names.into_iter().map(|name| read(&folder.join(&name)).map(|bytes| (name, bytes))).collect()
}

fn scripted(source: &ProgramSource, files: &FileTree) -> Result<ProgramSource> {
    let staged = Staged::for_now(files)?;
    if files.contains_key(Path::new("build")) {
        staged.run("build")?;
    }
    let (folder, mut extras) = (staged.folder(), Extras::default());
    let run = fs::read(folder.join("run")).context("its `build` script makes no `run`")?;
    if !run.starts_with(b"#!") && !run.contains(&0) {
        fs::write(folder.join("run"), [b"#!/bin/sh\n", &run[..]].concat())?;
    }
    extras.companions.extend(files.keys().map(|name| folder.join(name)));
    extras
        .working_files
        .extend(files.iter().map(|(at, it)| (at.display().to_string(), it.clone())));
    extras.staged.push(staged);
    Ok(source.aimed_at(folder.join("run"), folder, extras))
}

/// The one that the package names, or else the one that most of the files are in.
fn language(files: &FileTree, traits: &Traits, toolchain: &Toolchain) -> Result<String> {
    let of_file = |(name, bytes): (&PathBuf, &Vec<u8>)| {
        let first_line = text::decode(bytes).lines().next().unwrap_or_default().to_owned();
        match (toolchain.language_name(name), extension(name)) {
            (Some("python"), _)
                if first_line.starts_with("#!") && first_line.contains("python2") =>
            {
                Some("python2")
            }
            (None, "py3") => Some("python"),
            (language, _) => language,
        }
    };
    let found = Vec::from_iter(files.iter().filter_map(of_file));
    // One file's `#!` line speaks for the modules beside it.
    let rank = |name: &&str| (*name == "python2", found.iter().filter(|it| *it == name).count());
    let named = traits.language.as_deref().filter(|name| toolchain.has_language(name));
    let language = named.or(found.iter().copied().max_by_key(rank));
    language.map(str::to_owned).with_context(|| {
        let extension = files.keys().map(|it| extension(it)).find(|it| !it.is_empty());
        let what = extension.map_or("its files".into(), |it| format!("`.{it}` files"));
        format!("no language is set up for {what}: add one under [languages] in gainsay.toml")
    })
}

fn is_in(language: &str, file: &Path, toolchain: &Toolchain) -> bool {
    let is_python = language.starts_with("python") && extension(file).starts_with("py");
    is_python || toolchain.language_name(file) == Some(language)
}

/// The source that starts a program. An overlay's `main` is a driver, and comes before its own.
fn entry(
    traits: &Traits,
    own: &[PathBuf],
    all: &[PathBuf],
    files: &FileTree,
    language: &str,
) -> Result<PathBuf> {
    let has_stem = |file: &Path, stem: &str| {
        file.with_extension("").as_os_str().eq_ignore_ascii_case(stem.replace('.', "/"))
    };
    if let Some(entry) = &traits.entry {
        let class = entry.strip_suffix("Kt").unwrap_or(entry);
        let file = files.keys().find(|it| *it == Path::new(entry));
        let file = file.or(all.iter().find(|it| has_stem(it, class)));
        return file.cloned().with_context(|| format!("it has no entry point `{entry}`"));
    }
    let named =
        ["__main__", "main"].iter().find_map(|it| all.iter().find(|file| has_stem(file, it)));
    let has_main = |file: &&PathBuf| {
        let source = text::decode(&files[*file]);
        source.contains("main(") || source.contains("main (")
    };
    let mains = Vec::from_iter(all.iter().filter(has_main).cloned());
    let choice = match (named.map_or(own, slice::from_ref), &mains[..]) {
        ([only], _) | (_, [only]) => Some(only),
        (several, _) => several.first().filter(|_| LINKED.contains(&language)),
    };
    choice.cloned().context("no one file starts it: name that `main`, or give its `entrypoint`")
}
