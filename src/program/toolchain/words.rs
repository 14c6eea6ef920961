//! Flags and commands, whose paths start from the folder that they were written in.

use std::path::{Path, PathBuf};

/// These take a path, joined to them or as the next word.
const PATH_OPTIONS: [&str; 9] =
    ["-I", "-L", "-B", "-isystem", "-iquote", "-idirafter", "-include", "-imacros", "@"];

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(in crate::program) struct Words {
    /// These are the same on every machine.
    pub typed: Vec<String>,
    pub folder: Option<PathBuf>,
}

impl Words {
    pub fn plain(text: &str) -> Self {
        Self { typed: text.split(' ').map(String::from).collect(), folder: None }
    }

    /// The words for a tool that runs in `base`. A path to nothing stays as it is, and so may
    /// still name something there.
    pub fn seen_from(&self, base: &Path) -> Vec<String> {
        let folder = self.folder.as_deref().filter(|folder| *folder != base);
        let mut follows_option = false;
        let place = |word: &String| {
            let (start, path) = split(word);
            let is_path = follows_option || PATH_OPTIONS.contains(&start) || looks_like_path(path);
            follows_option = PATH_OPTIONS.contains(&&**word);
            let full = match path.strip_prefix("~/") {
                Some(rest) => std::env::home_dir().map(|home| home.join(rest)),
                None => folder.filter(|_| is_path && !path.is_empty()).map(|it| it.join(path)),
            };
            match full.filter(|it| it.exists()) {
                Some(full) => format!("{start}{}", full.display()),
                None => word.clone(),
            }
        };
        self.typed.iter().map(place).collect()
    }
}

/// Parts a word before what may be a path, as in `-Ilib` or `--extern=a=lib/a.rlib`.
fn split(word: &str) -> (&str, &str) {
    let option = PATH_OPTIONS.iter().find(|option| word.starts_with(**option)).map(|it| it.len());
    let value = || if word.starts_with("-D") { None } else { word.rfind('=').map(|at| at + 1) };
    word.split_at(option.or_else(value).unwrap_or(0))
}

/// A bare word such as `build` is no path, even if something has that name.
fn looks_like_path(word: &str) -> bool {
    word.contains(['.', '/']) && !word.starts_with('-')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_paths_to_something_start_from_their_folder() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::create_dir(folder.path().join("lib")).unwrap();
        std::fs::write(folder.path().join("lib/a.o"), "").unwrap();
        let typed = "-I^lib -isystem ^lib -I ^. ^lib/a.o --extern=a=^lib/a.o @^lib/a.o \
                     lib -Iabsent -DA=lib/a.o -std=lib -I/usr {source}";
        let words =
            Words { folder: Some(folder.path().into()), ..Words::plain(&typed.replace('^', "")) };
        let start = format!("{}/", folder.path().display());
        assert_eq!(words.seen_from(Path::new("/")).join(" "), typed.replace('^', &start));
        assert_eq!(words.seen_from(folder.path()), words.typed);
    }
}
