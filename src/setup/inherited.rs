//! Settings that a task takes from the folders above it, and from the user's own file.

use std::env;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::config::{Config, FILE_NAME};
use super::folder::or_here;

/// The others belong to one task.
const KEYS: [&str; 6] =
    ["languages", "timeout", "memory", "stack", "output_limit", "oracle_timeout"];

/// What is inherited in a folder, or with `None` by a bundled task. The nearest file wins.
pub(super) fn inherited(folder: Option<&Path>) -> Result<Config> {
    let mut config = Config::parse("")?;
    for file in files(folder).iter().filter(|file| file.is_file()) {
        // Its `compiler` would be run, and anybody can write to a folder such as /tmp.
        if is_the_users(file) {
            config = config.over(read(file)?)?;
        } else {
            config
                .warnings
                .push(format!("{} is not read, as another user owns it", file.display()));
        }
    }
    Ok(config)
}

fn read(file: &Path) -> Result<Config> {
    let mut others = Vec::new();
    let mut config = Config::read(file, |key| {
        let is_inherited = KEYS.contains(&key.replace('-', "_").as_str());
        others.extend((!is_inherited).then(|| format!("`{key}`")));
        is_inherited
    })?;
    // A folder above may be a task itself, but the user's own file has no other use.
    if !others.is_empty() && personal_file().is_some_and(|personal| personal == file) {
        let (file, others, keys) = (file.display(), others.join(", "), KEYS.join(", "));
        config.warnings.push(format!("{others} in {file} has no effect: it can set only {keys}"));
    }
    Ok(config)
}

/// Where such files may be, nearest first.
pub(super) fn files(folder: Option<&Path>) -> Vec<PathBuf> {
    let folder = folder.and_then(|folder| or_here(folder).canonicalize().ok());
    let parents = folder.iter().flat_map(|folder| folder.ancestors().skip(1));
    parents.map(|parent| parent.join(FILE_NAME)).chain(personal_file()).collect()
}

fn personal_file() -> Option<PathBuf> {
    let set = env::var_os("XDG_CONFIG_HOME").map(PathBuf::from).filter(|it| it.is_absolute());
    Some(set.or_else(|| Some(env::home_dir()?.join(".config")))?.join("gainsay").join(FILE_NAME))
}

/// For a link, both it and its target.
fn is_the_users(file: &Path) -> bool {
    let user = rustix::process::geteuid().as_raw();
    [file.symlink_metadata(), file.metadata()]
        .iter()
        .all(|it| it.as_ref().is_ok_and(|it| it.uid() == user))
}
