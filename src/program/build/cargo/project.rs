//! The Cargo project that a source is a program of.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use serde::Deserialize;

use super::super::run_tool;
use crate::program::toolchain::find_tool;

pub(super) const MANIFEST: &str = "Cargo.toml";

pub(in crate::program::build) struct Project {
    cargo: PathBuf,
    /// The package's.
    pub(super) folder: PathBuf,
    pub(super) workspace: PathBuf,
    pub(super) target: Target,
    /// All that Cargo says of the workspace, which changes with its manifests and its targets.
    pub(super) description: String,
}

#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Package>,
    workspace_root: PathBuf,
}

#[derive(Deserialize)]
struct Package {
    manifest_path: PathBuf,
    targets: Vec<Target>,
}

#[derive(Deserialize)]
pub(super) struct Target {
    pub name: String,
    pub kind: Vec<String>,
    pub src_path: PathBuf,
    #[serde(default, rename = "required-features")]
    pub required_features: Vec<String>,
}

/// The nearest one above a source.
pub(in crate::program::build) fn manifest_above(source: &Path) -> Option<PathBuf> {
    let source = source.parent()?.canonicalize().ok()?;
    source.ancestors().map(|folder| folder.join(MANIFEST)).find(|it| it.is_file())
}

impl Project {
    /// An error says why Cargo cannot build the source. This writes nothing, and needs no network.
    pub fn find(manifest: &Path, source: &Path) -> Result<Self> {
        let folder = manifest.parent().unwrap_or(manifest);
        let cargo = find_tool("cargo", folder).context("`cargo` was not found")?;
        let mut command = Command::new(&cargo);
        command.current_dir(folder).args(["metadata", "--no-deps", "--format-version=1"]);
        let description = run_tool(command.arg("--color=never"))?;
        let Metadata { packages, workspace_root: workspace } =
            serde_json::from_str(&description).context("cannot read what `cargo metadata` says")?;
        let source = source.canonicalize()?;
        let is_ours = |it: &Target| {
            it.is_program() && it.src_path.canonicalize().is_ok_and(|path| path == source)
        };
        let found = packages.into_iter().find_map(|Package { manifest_path, targets }| {
            Some((manifest_path.parent()?.to_owned(), targets.into_iter().find(is_ours)?))
        });
        let (folder, target) = found.with_context(|| {
            format!(
                "it is no program of {}: to use crates, move it to src/bin or give it a [[bin]] \
                 table there",
                manifest.display()
            )
        })?;
        Ok(Self { cargo, folder, workspace, target, description })
    }

    /// It runs in the package's folder, where the project's settings and toolchain apply.
    pub(super) fn cargo(&self) -> Command {
        let mut command = Command::new(&self.cargo);
        command.current_dir(&self.folder);
        command
    }

    /// What else Cargo reads, whether or not it is there.
    pub(super) fn settings(&self) -> impl Iterator<Item = PathBuf> {
        let home = std::env::var_os("CARGO_HOME").map(PathBuf::from);
        let home = home.or_else(|| Some(std::env::home_dir()?.join(".cargo")));
        let folders = self.folder.ancestors().map(|it| it.join(".cargo")).chain(home);
        let configs = folders.flat_map(|it| [it.join("config"), it.join("config.toml")]);
        configs.chain([self.lock_file(), self.workspace.join(MANIFEST)])
    }

    pub(super) fn lock_file(&self) -> PathBuf {
        self.workspace.join("Cargo.lock")
    }
}

impl Target {
    pub fn is_program(&self) -> bool {
        self.is("bin") || self.is("example")
    }

    pub fn is(&self, kind: &str) -> bool {
        self.kind.iter().any(|it| it == kind)
    }
}
