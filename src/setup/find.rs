//! From what the user typed for TASK to a [`Setup`]: a bundled task, a folder or a source.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::config::{Config, FILE_NAME};
use super::folder::{Files, Listing, or_here, stem};
use super::inherited::inherited;
use super::problem::{Problem, lone_problem};
use super::sample_file::SampleFile;
use super::{Places, Settings, Setup, bundled, package, samples};
use crate::program::Toolchain;
use crate::text;
use crate::vocabulary::Role;

/// A source lies at most this far below its Cargo project, as `src/bin/a/main.rs` does.
const DEPTH_IN_A_PROJECT: usize = 3;

impl Setup {
    /// `None` is the current folder.
    pub fn find(task: Option<&Path>, flags: &Settings) -> Result<Self> {
        let path = task.unwrap_or(Path::new(""));
        let name = path.to_string_lossy();
        let mut setup = if bundled::names().any(|known| known == name) {
            Self::new(name.into(), None, flags, inherited(None)?)
        } else if or_here(path).is_dir() {
            Self::of_folder(path, flags)?
        } else {
            Self::of_source(path, flags)?
        };
        setup.settings.task.enter_subtask()?;
        setup.list_expected()?;
        if setup.package.is_none() && !setup.settings.task.skip.is_empty() {
            bail!("--skip is for the solutions of a problem package, and {} is none", setup.name);
        }
        setup.toolchain = setup.toolchain.with_flags(&setup.settings.task.flags, &setup.files())?;
        Ok(setup)
    }

    fn new(name: String, folder: Option<&Path>, flags: &Settings, config: Config) -> Self {
        Self {
            settings: flags.clone().over(config.settings),
            flags: flags.task.clone(),
            name,
            folder: folder.map(Path::to_owned),
            problem: None,
            package: None,
            listing: Listing::default(),
            samples: Vec::new(),
            sample_file: None,
            samples_alone: None,
            toolchain: config.toolchain,
            warnings: config.warnings,
        }
    }

    fn of_folder(folder: &Path, flags: &Settings) -> Result<Self> {
        let toolchain = toolchain_in(folder)?;
        let files = Files::read(folder, &toolchain)?;
        let mut config = read(&folder.join(FILE_NAME))?;
        if let Some(problem) = lone_problem(&files) {
            config = config.over(read(&Places::named(folder, Some(problem)).settings())?)?;
        }
        let full_path = or_here(folder).canonicalize()?;
        let name = full_path.file_name().map_or("task".into(), |it| it.to_string_lossy().into());
        let mut setup = Self {
            listing: Listing::of_folder(&files),
            samples: samples::of_folder(folder),
            ..Self::new(name, Some(folder), flags, config.over(inherited(Some(folder))?)?)
        };
        if let Some(package) = setup.find_package()? {
            let configs = [read(&folder.join(FILE_NAME))?, inherited(Some(folder))?];
            return setup.with_package(package, flags, configs);
        }
        if setup.samples.is_empty() && !setup.has_cases() {
            let solution = setup.first_program(Role::Solution).unwrap_or_default();
            setup.sample_file = SampleFile::find(solution, &[folder.to_owned()])?;
        }
        Ok(setup)
    }

    fn of_source(path: &Path, flags: &Settings) -> Result<Self> {
        let folder = path.parent().filter(|it| or_here(it).is_dir());
        let folder = folder.with_context(|| no_such_task(path))?;
        let toolchain = toolchain_in(folder)?;
        let files = Files::read(folder, &toolchain)?;
        let problem = Problem::new(source_named(path, &files)?, &files);
        let (listing, roots) = (problem.listing(&files), sample_roots(folder, &problem.source));
        let sample_file = SampleFile::find(&problem.source, &roots)?;
        let mut samples = samples::own(&problem, &roots);
        if samples.is_empty() && sample_file.as_ref().is_none_or(|file| file.cases.is_empty()) {
            samples = samples::unmarked(&problem, &roots);
        }

        let own = problem.file(&files, &format!(".{FILE_NAME}"));
        let own = own.map_or_else(|| Config::parse(""), |name| read(&folder.join(name)))?;
        let mut shared = read(&folder.join(FILE_NAME))?;
        shared.settings.task.make_way_for(&listing, problem.name());
        let mut from_afar = inherited(Some(folder))?;
        if let Some(file) = &sample_file {
            from_afar.settings = Settings::from(file.limits.clone()).over(from_afar.settings);
        }
        let config = own.over(shared)?.over(from_afar)?;
        let setup = Self::new(problem.name().to_owned(), Some(folder), flags, config);
        Ok(Self { problem: Some(problem), listing, samples, sample_file, ..setup })
    }
}

fn read(file: &Path) -> Result<Config> {
    Config::read(file, |_| true)
}

pub(super) fn toolchain_in(folder: &Path) -> Result<Toolchain> {
    Ok(read(&folder.join(FILE_NAME))?.over(inherited(Some(folder))?)?.toolchain)
}

/// The file that `path` names. `E` is `E.cpp`, and not a binary that may be stale.
fn source_named<'a>(path: &Path, files: &'a Files) -> Result<&'a str> {
    let typed = path.file_name().and_then(|name| name.to_str()).unwrap_or_default();
    let sources = Vec::from_iter(files.sources().filter(|&it| stem(it) == typed));
    let file = files.names.iter().find(|&name| name == typed);
    match (file, &sources[..]) {
        (Some(file), _) if files.can_run(file) => Ok(file),
        (_, [source]) => Ok(source),
        (Some(_), []) if typed.ends_with(".zip") || typed.ends_with(".kpp") => {
            bail!("{} is an archive: unpack it, and name the package's folder", path.display())
        }
        (Some(_), []) if package::descriptions(files.folder).any(|it| it == path) => {
            bail!("{} is a part of a package: name its folder", path.display())
        }
        (Some(_), []) => bail!(
            "{} is neither a source in a known language nor an executable without one: name the \
             solution's source, or add its language under [languages] in {FILE_NAME}",
            path.display()
        ),
        (None, []) => bail!(no_such_task(path)),
        _ => bail!("`{typed}` could be {}: give the whole name", sources.join(" or ")),
    }
}

/// The source's folder, and that of its Cargo project if it has one.
fn sample_roots(folder: &Path, source: &str) -> Vec<PathBuf> {
    let above = std::iter::successors(Some(folder.to_owned()), |below| {
        Some(if below.file_name().is_some() { below.parent()?.into() } else { below.join("..") })
    });
    let project = above.take(1 + DEPTH_IN_A_PROJECT).find(|it| it.join("Cargo.toml").is_file());
    let project = project.filter(|project| source.ends_with(".rs") && project != folder);
    [folder.to_owned()].into_iter().chain(project).collect()
}

fn no_such_task(path: &Path) -> String {
    let name = path.to_string_lossy();
    let advice = match text::nearest(&name, bundled::names()) {
        Some(nearest) => format!("did you mean {nearest}?"),
        None => "`gainsay list` names the bundled tasks".into(),
    };
    format!("`{name}` is neither a file, a folder nor a bundled task: {advice}")
}
