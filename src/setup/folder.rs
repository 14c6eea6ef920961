//! Finds a task's files by their names.

use std::fs::{self, File};
use std::io::Read;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::Setup;
use crate::program::Toolchain;
use crate::store::answers::answer_beside;
use crate::task::Sample;
use crate::vocabulary::Role;

const SAMPLE_FOLDERS: [&str; 3] = ["", "test", "data/sample"];
/// Languages of contests that are not built in.
const OTHER_EXTENSIONS: [&str; 20] = [
    "cr", "cs", "dart", "f90", "fs", "go", "hs", "jl", "js", "kt", "lua", "ml", "nim", "pas",
    "php", "rb", "scala", "swift", "ts", "zig",
];

/// The files of a task's folder.
#[derive(Clone, Debug, Default)]
pub(super) struct Listing {
    /// File names of sources and executables, sorted.
    programs: Vec<String>,
    pub spec: Option<PathBuf>,
}

impl Listing {
    pub fn read(folder: &Path, toolchain: &Toolchain) -> Result<Self> {
        let names = file_names(folder)
            .with_context(|| format!("cannot list {}", or_here(folder).display()))?;
        let is_source = |name: &String| toolchain.is_source(Path::new(name));
        let has_source =
            |name: &str| names.iter().any(|other| is_source(other) && stem(other) == stem(name));
        let is_program = |name: &&String| {
            Role::ALL.iter().any(|&role| fits(role, &stem(name)))
                && (is_source(name) || (!has_source(name) && is_executable(&folder.join(name))))
        };
        let spec = names.iter().find(|name| name.eq_ignore_ascii_case("input.spec"));
        Ok(Self {
            programs: names.iter().filter(is_program).cloned().collect(),
            spec: spec.map(|name| folder.join(name)),
        })
    }

    pub fn candidates(&self, role: Role) -> impl Iterator<Item = &str> {
        self.programs.iter().map(String::as_str).filter(move |name| fits(role, &stem(name)))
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
            let may_solve = |role| role == Role::Solution || !fits(role, &stem(&name));
            let is_free = !name.starts_with('.')
                && Role::ALL.into_iter().all(may_solve)
                && !taken.contains(&path.canonicalize().ok()?);
            (is_source && is_free).then_some(Unmarked { name, can_run })
        };
        file_names(folder).unwrap_or_default().into_iter().filter_map(unmarked).collect()
    }
}

fn fits(role: Role, stem: &str) -> bool {
    match role {
        Role::Solution => stem.starts_with("sol") || stem.starts_with("wrong") || stem == "main",
        Role::Oracle => matches!(stem, "brute" | "naive" | "slow" | "oracle"),
        Role::Generator => matches!(stem, "gen" | "generator"),
        Role::Validator => matches!(stem, "valid" | "validator" | "verifier"),
        Role::Checker => matches!(stem, "check" | "checker"),
        Role::Interactor => stem == "interactor",
    }
}

fn stem(name: &str) -> String {
    Path::new(name).file_stem().unwrap_or_default().to_string_lossy().to_lowercase()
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

/// Each `NAME.in` that has a `NAME.ans` or a `NAME.out`.
pub(super) fn samples(task_folder: &Path) -> Vec<Sample> {
    let mut samples = Vec::new();
    for folder in SAMPLE_FOLDERS.map(|name| task_folder.join(name)) {
        let names = file_names(&folder).unwrap_or_default();
        for name in names.iter().filter(|name| name.ends_with(".in")) {
            let input = folder.join(name);
            samples.extend(answer_beside(&input).map(|answer| Sample {
                input,
                answer,
                is_presumed: false,
            }));
        }
    }
    samples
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
