//! One source as a task, in a folder that may hold a whole contest: which files are its own.

use std::cmp::Reverse;
use std::fs;
use std::path::Path;

use super::config::FILE_NAME;
use super::folder::{Candidate, Files, Listing, or_here, stem};
use super::names::{Marking, Name};
use crate::text;
use crate::vocabulary::Role;

/// A source that has any of these reads its input, and so is hardly a generator.
const READS_INPUT: [&str; 6] = ["cin >>", "cin>>", "scanf(", "input()", "stdin", "System.in"];
/// One that has any of these is a stress script, which people also name `check`.
const RUNS_PROGRAMS: [&str; 6] =
    ["subprocess", "system(", "popen(", "diff ", "cmp -", "ProcessBuilder"];

#[derive(Clone, Debug)]
pub(super) struct Problem {
    /// The source's file name.
    pub source: String,
    keys: Vec<String>,
    /// The keys of all the folder's solutions.
    rival_keys: Vec<String>,
    /// Whether any of those solves another problem.
    pub has_neighbours: bool,
}

/// How well a program's name suits a role in this problem. More is better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    is_own: bool,
    has_no_other_words: bool,
    key_length: usize,
    is_sure: bool,
    is_numbered: Reverse<bool>,
    is_one_word: bool,
}

impl Problem {
    pub fn new(source: &str, files: &Files) -> Self {
        let mut keys = Name::keys(stem(source));
        let (mut rival_keys, mut has_neighbours) = (Vec::new(), false);
        let is_any_solution = Name::new(stem(source)).is_any_solution();
        if is_any_solution && let Ok(folder) = or_here(files.folder).canonicalize() {
            keys.extend(folder.file_name().iter().flat_map(|it| Name::keys(&it.to_string_lossy())));
        }
        for other in files.sources().map(stem) {
            let (name, its_keys) = (Name::new(other), Name::keys(other));
            if name.marking().or(name.loose_marking()).is_none() && !name.is_tool() {
                let is_ours = Name::titles(stem(source)).iter().any(|it| its_keys.contains(it))
                    || Name::titles(other).iter().any(|it| keys.contains(it))
                    || keys.iter().any(|key| name.marking_beside(key).is_some());
                has_neighbours |= !name.is_any_solution() && !is_ours;
                rival_keys.extend(its_keys);
            }
        }
        if is_any_solution && !has_neighbours {
            keys.extend(lone_problem(files).iter().flat_map(|name| Name::keys(name)));
        }
        Self { source: source.to_owned(), keys, rival_keys, has_neighbours }
    }

    pub fn name(&self) -> &str {
        stem(&self.source)
    }

    /// Whether the folder is this problem's alone, as that of a `main.cpp` is.
    pub fn has_the_folder(&self) -> bool {
        !self.has_neighbours && Name::new(self.name()).is_any_solution()
    }

    /// The length of the longest key that `fits`, unless another solution has a longer one.
    pub fn claim(&self, fits: impl Fn(&str) -> bool) -> Option<usize> {
        let own = longest(&self.keys, &fits)?;
        (Some(own) >= longest(&self.rival_keys, &fits)).then_some(own)
    }

    pub fn is_a_rivals(&self, fits: impl Fn(&str) -> bool) -> bool {
        longest(&self.rival_keys, &fits) > longest(&self.keys, &fits)
    }

    /// The problem's own file with this ending, such as `E.spec`.
    pub fn file<'a>(&self, files: &'a Files, ending: &str) -> Option<&'a str> {
        let claimed = files.names.iter().filter_map(|file| {
            let name = Name::new(file.to_lowercase().strip_suffix(ending)?);
            Some((self.claim(|key| name.is(key))?, stem(file) == self.name(), file.as_str()))
        });
        claimed.max().map(|(.., file)| file)
    }

    pub fn listing(&self, files: &Files) -> Listing {
        let mut listing = Listing::default();
        let others = files.programs().filter(|&file| file != self.source);
        let mut ranked = Vec::from_iter(others.filter_map(|file| Some((self.rank(file)?, file))));
        ranked.retain(|&((role, rank), file)| {
            files.can_run(file)
                && suits(&files.folder.join(file), role, rank, &mut listing.warnings)
        });
        for role in Role::ALL {
            let rivals = ranked.iter().filter(|((its, _), _)| *its == role);
            let best = rivals.clone().map(|((_, rank), _)| *rank).max();
            let best_files = rivals.filter(|((_, rank), _)| Some(*rank) == best).map(|it| it.1);
            let is_own = best.is_some_and(|rank| rank.is_own);
            let candidate = |name: &str| Candidate { role, name: name.to_owned(), is_own };
            listing.programs.extend(files.preferred(best_files).into_iter().map(candidate));
        }
        let own = self.file(files, ".spec");
        let shared =
            files.spec().filter(|_| !(self.has_neighbours && listing.owns(Role::Generator)));
        listing.spec = own.or(shared).map(|name| files.folder.join(name));
        listing.owns_spec = own.is_some();
        listing
    }

    fn rank(&self, file: &str) -> Option<(Role, Rank)> {
        let name = Name::new(stem(file));
        let ranked = |marking: Marking, key_length: usize, has_no_other_words| {
            let Marking { role, is_sure, is_one_word, is_numbered } = marking;
            let (is_own, is_numbered) = (key_length > 0, Reverse(is_numbered));
            (
                role,
                Rank { is_own, has_no_other_words, key_length, is_sure, is_numbered, is_one_word },
            )
        };
        let is_beside = |key: &str| name.marking_beside(key).is_some();
        let own = self.claim(is_beside).and_then(|length| {
            let mut keys = self.keys.iter().filter(|key| key.len() == length);
            Some(ranked(keys.find_map(|key| name.marking_beside(key))?, length, true))
        });
        match name.marking() {
            // `gen2` may be problem 2's, but `brute` is not `brut` of E.
            Some(marking) if marking.is_numbered && self.is_a_rivals(is_beside) => None,
            Some(marking) => own.filter(|_| marking.is_numbered).or(Some(ranked(marking, 0, true))),
            None if own.is_some() || self.is_a_rivals(is_beside) => own,
            None => match self.claim(|key| name.is_framed_by(key)) {
                None if self.has_neighbours || name.has_label() => None,
                length => Some(ranked(name.loose_marking()?, length.unwrap_or(0), false)),
            },
        }
    }
}

fn longest(keys: &[String], fits: &impl Fn(&str) -> bool) -> Option<usize> {
    keys.iter().filter(|key| fits(key)).map(String::len).max()
}

/// The one problem that has settings of its own in the folder, as after `gainsay listen`.
pub(super) fn lone_problem<'a>(files: &'a Files) -> Option<&'a str> {
    let mut names =
        files.names.iter().filter_map(|it| it.strip_suffix(FILE_NAME)?.strip_suffix('.'));
    names.next().filter(|_| names.next().is_none())
}

/// Whether a program's text lets it have the role that its name gives it.
fn suits(path: &Path, role: Role, rank: Rank, warnings: &mut Vec<String>) -> bool {
    let bytes = fs::read(path).unwrap_or_default();
    let source = text::decode(&bytes);
    let has = |signs: &[&str]| signs.iter().any(|sign| source.contains(sign));
    // The first mention may only declare them.
    let mentions = ["argv", "args"].iter().flat_map(|it| source.matches(it)).count();
    let reads_arguments = mentions > 1 || has(&[".argv", ".args", "Args", "$1", "$2"]);
    let objection = match role {
        _ if source.contains('\0') => return true,
        Role::Solution | Role::Oracle => return true,
        Role::Generator => return (rank.is_sure && rank.has_no_other_words) || !has(&READS_INPUT),
        _ if has(&RUNS_PROGRAMS) => "runs other programs",
        // It could never reject an answer.
        Role::Checker if !reads_arguments => "does not read the files that its arguments name",
        _ => return true,
    };
    let file = path.display();
    warnings
        .push(format!("{file} is not taken for the {role}, as it {objection}; --{role} takes it"));
    false
}
