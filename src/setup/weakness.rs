//! Finds the solutions whose passing would show little.

use std::fs;
use std::path::Path;

use crate::program::Program;
use crate::starter::is_untouched;
use crate::task::{Actor, Task};
use crate::text;

/// The index of each such solution, and why it is one.
pub(super) fn weaknesses(task: &Task) -> Vec<(usize, String)> {
    let reason = |solution: &Actor| {
        if is_starter(solution.program()?) {
            Some("it is the starter that `gainsay init` wrote")
        } else if task.oracle.as_ref()?.is(solution) {
            None
        } else {
            is_copy(solution, task.oracle.as_ref()?).then_some("it is the oracle's own file")
        }
    };
    let solutions = task.solutions.iter().enumerate();
    solutions.filter_map(|(index, it)| Some((index, reason(it)?.to_owned()))).collect()
}

fn is_starter(program: &Program) -> bool {
    let source = program.dependencies().first().and_then(|file| fs::read(file).ok());
    source.is_some_and(|bytes| is_untouched(&text::decode(&bytes)))
}

fn is_copy(solution: &Actor, oracle: &Actor) -> bool {
    let (Some(ours), Some(theirs)) = (solution.program(), oracle.program()) else { return false };
    // A fingerprint tells apart `node a.js` and `node b.js`, and files that differ in line ends.
    ours.fingerprint() == theirs.fingerprint()
        || essence(&solution.name, ours).is_some_and(|it| Some(it) == essence(&oracle.name, theirs))
}

/// The words of a command other than its first file, and the contents of all its files.
fn essence(command: &str, program: &Program) -> Option<(Vec<String>, Vec<Vec<u8>>)> {
    let files = program.dependencies();
    let first = files.first()?;
    let is_first = |word: &str| Path::new(word).file_name() == first.file_name();
    let mut words = shlex::split(command)?;
    words.retain(|word| !is_first(word));
    let contents = files.iter().map(|file| {
        let mut bytes = text::without_bom(&fs::read(file).ok()?).trim_ascii_end().to_vec();
        bytes.retain(|&byte| byte != b'\r');
        Some(bytes)
    });
    Some((words, contents.collect::<Option<_>>()?))
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::setup::{Config, Setup};
    use crate::starter::{Language, Starter};
    use crate::vocabulary::Role;

    #[test]
    fn a_starter_and_each_likeness_of_the_oracle_are_weak() {
        requires!("python3");
        let folder = tempfile::tempdir().unwrap();
        let starter = Starter::Solution.source(Language::Python, None);
        for (name, source) in [
            ("brute.py", "n = input()\nprint(n)\n"),
            ("copy.py", "n = input()\r\nprint(n)"),
            ("other.py", "print(input())\n"),
            ("new.py", &starter),
            ("brute.sh", "cat\n"),
            ("copy.sh", "cat\n"),
        ] {
            fs::write(folder.path().join(name), source).unwrap();
        }
        let weak = |oracle: &str, solutions: &[&str]| {
            let toml = format!("oracle = {oracle:?}\nsolutions = {solutions:?}");
            fs::write(folder.path().join("gainsay.toml"), toml).unwrap();
            let flags = Config::parse("").unwrap().settings;
            let setup = Setup::find(Some(folder.path()), &flags).unwrap();
            let roles = [Role::Solution, Role::Oracle];
            setup.assemble(&roles, Arc::new(|_| String::new())).unwrap().weaknesses
        };
        let own = |index| (index, "it is the oracle's own file".to_owned());
        assert_eq!(
            weak("brute.py", &["other.py", "./brute.py", "copy.py", "brute.py 1", "new.py"]),
            [own(1), own(2), (4, "it is the starter that `gainsay init` wrote".into())]
        );
        assert_eq!(weak("sh brute.sh", &["sh copy.sh", "sh -e copy.sh"]), [own(0)]);
        assert_eq!(weak("cat", &["tac", "cat"]), [own(1)]);
    }
}
