//! What a run should warn of before it starts.

use super::Setup;
use super::roles::Pick;
use crate::spec::{GUESSED, Spec, UNREAD};
use crate::task::Task;
use crate::text::count;
use crate::vocabulary::Role;

impl Setup {
    pub(super) fn doubts(&self, picks: &[Pick], task: &Task) -> Vec<String> {
        let mut doubts = self.warnings.clone();
        doubts.extend(self.listing.warnings.iter().cloned());
        doubts.extend(self.borrowed_files(picks, task));
        let has_checker = picks.iter().any(|pick| pick.role == Role::Checker);
        if let Some(file) = self.sample_file.as_ref().filter(|it| it.has_checker && !has_checker) {
            doubts.push(format!(
                "{} names a checker, which is not run: if there are several right answers, pass \
                 --checker",
                file.path.display()
            ));
        }
        if let Some((spec, path)) = task.spec.as_ref().zip(self.spec_path()) {
            doubts.extend_from_slice(spec.warnings());
            doubts.extend(unfinished(spec, &path.display().to_string()));
        }
        doubts
    }

    /// In a contest's folder, files that are named after no problem may be another's.
    fn borrowed_files(&self, picks: &[Pick], task: &Task) -> Option<String> {
        let problem = self.problem.as_ref().filter(|problem| problem.has_neighbours)?;
        let is_borrowed = |role| {
            role != Role::Solution
                && self.settings.task.programs(role).is_empty()
                && !self.listing.owns(role)
        };
        let programs = picks.iter().filter(|pick| is_borrowed(pick.role));
        let mut files = Vec::from_iter(programs.map(|pick| pick.name.clone()));
        let has_own_spec = self.listing.owns_spec || self.settings.task.spec.is_some();
        let spec = self.listing.spec.iter().filter(|_| !has_own_spec);
        let sample = task.samples.iter().find(|it| it.is_presumed).map(|it| &it.input);
        files.extend(spec.chain(sample).map(|path| path.display().to_string()));
        let escape = if task.samples.is_empty() || self.samples_alone.is_some() {
            ""
        } else {
            ", or pass --samples"
        };
        (!files.is_empty()).then(|| {
            format!(
                "taking {} for {}, though the folder has other problems; if that is wrong, put \
                 {} in the names of its own files{escape}",
                files.join(", "),
                problem.source,
                problem.name()
            )
        })
    }
}

/// What a draft has left for the user to do.
pub(crate) fn unfinished(spec: &Spec, name: &str) -> Vec<String> {
    let lines = |has_mark: fn(&str) -> bool| {
        let marked = spec.text().lines().filter(|line| has_mark(line.trim())).count();
        (marked > 0).then(|| count(marked as u64, "line"))
    };
    let guessed = lines(|line| line.ends_with(GUESSED)).map(|lines| {
        format!(
            "{name} has {lines} marked `{GUESSED}`: correct the limits from the statement, and \
             remove the marks"
        )
    });
    let unread = lines(|line| line.starts_with(UNREAD)).map(|lines| {
        format!(
            "{name} has {lines} marked `{UNREAD}`, so an input may break a rule of the statement: \
             write each as a clause, or delete it"
        )
    });
    guessed.into_iter().chain(unread).collect()
}
