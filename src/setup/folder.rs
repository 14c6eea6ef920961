//! A folder's files, and the roles that they have where the whole folder is one task.

use std::fs::{self, File};
use std::io::Read;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::Setup;
use super::names::Name;
use crate::program::Toolchain;
use crate::vocabulary::Role;

/// Languages of contests that are not built in.
const OTHER_EXTENSIONS: [&str; 17] = [
    "cr", "cs", "dart", "f90", "fs", "hs", "jl", "lua", "ml", "nim", "pas", "php", "rb", "scala",
    "swift", "ts", "zig",
];

pub(super) struct Files<'a> {
    pub folder: &'a Path,
    /// Sorted.
    pub names: Vec<String>,
    toolchain: &'a Toolchain,
}

impl<'a> Files<'a> {
    pub fn read(folder: &'a Path, toolchain: &'a Toolchain) -> Result<Self> {
        let names = file_names(folder)
            .with_context(|| format!("cannot list {}", or_here(folder).display()))?;
        Ok(Self { folder, names, toolchain })
    }

    /// The names that a program might have. [`Self::can_run`] looks closer.
    pub fn programs(&self) -> impl Iterator<Item = &str> {
        self.names.iter().map(String::as_str).filter(|name| !name.starts_with('.'))
    }

    pub fn sources(&self) -> impl Iterator<Item = &str> {
        self.programs().filter(|name| self.toolchain.is_source(Path::new(name)))
    }

    /// Whether it is a source, or an executable that has none.
    pub fn can_run(&self, name: &str) -> bool {
        let is_its_source =
            |other: &str| stem(other).eq_ignore_ascii_case(stem(name)) && !self.gives_way(other);
        self.toolchain.is_source(Path::new(name))
            || (is_executable(&self.folder.join(name)) && !self.sources().any(is_its_source))
    }

    /// Of one role's candidates, those in a language that gives way only if there are no others.
    pub fn preferred<'n>(&self, names: impl Iterator<Item = &'n str>) -> Vec<&'n str> {
        let (second, first): (Vec<_>, Vec<_>) = names.partition(|name| self.gives_way(name));
        if first.is_empty() { second } else { first }
    }

    fn gives_way(&self, name: &str) -> bool {
        self.toolchain.gives_way(&self.folder.join(name))
    }

    pub fn spec(&self) -> Option<&str> {
        self.names.iter().map(String::as_str).find(|name| name.eq_ignore_ascii_case("input.spec"))
    }
}

/// What was found for a task by the files' names.
#[derive(Clone, Debug, Default)]
pub(super) struct Listing {
    pub programs: Vec<Candidate>,
    pub spec: Option<PathBuf>,
    /// Whether the spec is named after the problem.
    pub owns_spec: bool,
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug)]
pub(super) struct Candidate {
    pub role: Role,
    pub name: String,
    /// Whether it is named after the problem.
    pub is_own: bool,
}

impl Listing {
    pub fn of_folder(files: &Files) -> Self {
        let spec = files.spec().map(|name| files.folder.join(name));
        let mut listing = Self { spec, ..Self::default() };
        Role::ALL.into_iter().for_each(|role| listing.add(files, role, |name| fits(role, name)));
        // Looser names only fill a role that the task cannot do without.
        let judges = [Role::Oracle, Role::Checker, Role::Interactor];
        let lacks_judge = !judges.into_iter().any(|role| listing.has(role));
        let lacks_cases = listing.spec.is_none() && !listing.has(Role::Generator);
        for (role, is_lacking) in [(Role::Oracle, lacks_judge), (Role::Generator, lacks_cases)] {
            listing.add(files, role, |name| is_lacking && loose_role(name) == Some(role));
        }
        listing
    }

    fn add(&mut self, files: &Files, role: Role, fits: impl Fn(&str) -> bool) {
        let names = files.preferred(files.programs().filter(|it| fits(it) && files.can_run(it)));
        let candidate = |name: &str| Candidate { role, name: name.to_owned(), is_own: false };
        self.programs.extend(names.into_iter().map(candidate));
    }

    pub fn candidates(&self, role: Role) -> impl Iterator<Item = &str> {
        self.programs.iter().filter(move |it| it.role == role).map(|it| it.name.as_str())
    }

    fn has(&self, role: Role) -> bool {
        self.candidates(role).next().is_some()
    }

    pub fn owns(&self, role: Role) -> bool {
        self.programs.iter().any(|it| it.role == role && it.is_own)
    }
}

/// A source whose name gives it no role, such as `A.py`.
pub(crate) struct Unmarked {
    pub name: String,
    /// Whether its language is built in, or set up in `gainsay.toml`.
    pub can_run: bool,
}

impl Setup {
    /// The folder's sources that have a role neither by their names nor by the settings.
    pub fn unmarked_sources(&self) -> Vec<Unmarked> {
        let Some(folder) = &self.folder else { return Vec::new() };
        let taken = Vec::from_iter(self.files().iter().filter_map(|it| it.canonicalize().ok()));
        let unmarked = |name: String| {
            let path = folder.join(&name);
            let can_run = self.toolchain.is_source(&path);
            let is_source = can_run || OTHER_EXTENSIONS.contains(&path.extension()?.to_str()?);
            let may_solve = |role| role == Role::Solution || !fits(role, &name);
            let is_free = !name.starts_with('.')
                && !stem(&name).eq_ignore_ascii_case("grader")
                && Role::ALL.into_iter().all(may_solve)
                && loose_role(&name).is_none()
                && !taken.contains(&path.canonicalize().ok()?);
            (is_source && is_free).then_some(Unmarked { name, can_run })
        };
        file_names(folder).unwrap_or_default().into_iter().filter_map(unmarked).collect()
    }
}

fn fits(role: Role, name: &str) -> bool {
    let stem = &*stem(name).to_lowercase();
    match role {
        Role::Solution => stem.starts_with("sol") || stem.starts_with("wrong") || stem == "main",
        Role::Oracle => matches!(stem, "brute" | "naive" | "slow" | "oracle"),
        Role::Generator => matches!(stem, "gen" | "generator"),
        Role::Validator => matches!(stem, "valid" | "validator" | "verifier"),
        Role::Checker => matches!(stem, "check" | "checker"),
        Role::Interactor => stem == "interactor",
    }
}

/// The role of a name such as `stupid.cpp` or `test_gen.py`.
fn loose_role(name: &str) -> Option<Role> {
    let marking = Name::new(stem(name)).marking()?;
    (marking.is_sure && !fits(Role::Solution, name)).then_some(marking.role)
}

pub(super) fn stem(name: &str) -> &str {
    Path::new(name).file_stem().and_then(|stem| stem.to_str()).unwrap_or_default()
}

/// The mode alone is not enough: on a Windows drive, `solution.txt` has it too.
fn is_executable(path: &Path) -> bool {
    const STARTS: [&[u8]; 4] = [b"#!", b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe"];
    let mut start = [0; 4];
    let is_leftover = path.extension().is_some_and(|it| it == "class" || it == "o");
    !is_leftover
        && path.metadata().is_ok_and(|metadata| metadata.permissions().mode() & 0o111 != 0)
        && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && STARTS.iter().any(|known| start.starts_with(known))
}

pub(super) fn file_names(folder: &Path) -> std::io::Result<Vec<String>> {
    let files = fs::read_dir(or_here(folder))?.flatten().filter(|entry| entry.path().is_file());
    let mut names: Vec<_> =
        files.filter_map(|entry| entry.file_name().into_string().ok()).collect();
    names.sort();
    Ok(names)
}

/// The current folder is kept as an empty path, so that printed paths have no `./`.
pub(super) fn or_here(folder: &Path) -> &Path {
    if folder.as_os_str().is_empty() { Path::new(".") } else { folder }
}
