//! The example submissions, and what their folders and `submissions.yaml` expect of them.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::Value;

use super::{Kind, SUBMISSIONS, add_programs, yaml};
use crate::program::Toolchain;
use crate::setup::package::files::{below, files_below, parsed};
use crate::setup::package::{CRASHES, Package};
use crate::task::Expected;
use crate::vocabulary::Verdict;

use Mark::{Ac, Rte, Tle, Wa};

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Mark {
    Ac,
    Wa,
    Tle,
    Rte,
}

const MARKS: [Mark; 4] = [Ac, Wa, Tle, Rte];
/// What each folder permits, and what it requires.
const FOLDERS: [(&str, &[Mark], &[Mark]); 7] = [
    ("accepted", &[Ac], &MARKS),
    ("partially_accepted", &MARKS, &MARKS),
    ("rejected", &MARKS, &[Wa, Tle, Rte]),
    ("wrong_answer", &[Ac, Wa], &[Wa]),
    ("time_limit_exceeded", &[Ac, Tle], &[Tle]),
    ("run_time_error", &[Ac, Rte], &[Rte]),
    ("brute_force", &[Ac, Tle, Rte], &[Tle, Rte]),
];
/// As oracles, the quickest first.
const LANGUAGES: [&str; 7] = ["cpp", "c", "rust", "go", "java", "kotlin", "python"];

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
struct Rule {
    language: Option<String>,
    entrypoint: Option<String>,
    model_solution: bool,
    permitted: Option<Vec<Mark>>,
    required: Option<Vec<Mark>>,
    use_for_time_limit: Value,
    /// Authors, scores, messages and the rules for some of the tests.
    #[serde(flatten)]
    others: BTreeMap<String, Value>,
}

/// By the patterns of the submissions that they are for.
type Rules = BTreeMap<String, Rule>;

pub(super) fn add(package: &mut Package, kind: &Kind, toolchain: &Toolchain) -> Result<()> {
    let place = package.folder.join(SUBMISSIONS);
    let rules = rules(package, &place.join("submissions.yaml"))?;
    let mut oracles = Vec::new();
    for folder in below(&place, 1)?.iter().filter(|it| place.join(it).is_dir()) {
        for name in
            add_programs(package, &format!("{SUBMISSIONS}/{}", folder.display()), toolchain)?
        {
            let path = Path::new(&name).strip_prefix(SUBMISSIONS)?;
            let matches = |pattern: &str| {
                let pattern = pattern.trim_end_matches('/');
                [path, folder]
                    .iter()
                    .any(|it| fast_glob::glob_match(pattern, &*it.to_string_lossy()))
            };
            let own = Vec::from_iter(rules.iter().filter(|it| matches(it.0)).map(|it| it.1));
            let conflict = || format!("{}: {name}", place.join("submissions.yaml").display());
            let Some(expected) = expected(&own).with_context(conflict)? else {
                package.warnings.push(format!("{name} has no expected verdict, and is left out"));
                continue;
            };
            if expected == Expected::ACCEPTED {
                let is_model = own.iter().any(|rule| rule.model_solution);
                oracles.push((
                    !is_model,
                    slowness(&package.folder.join(&name), toolchain)?,
                    name.clone(),
                ));
            }
            let is_timed = match kind.is_legacy {
                true => expected == Expected::ACCEPTED,
                false => own.iter().any(|rule| rule.bounds_the_time_limit()),
            };
            if let Some(timing) = package.timing.as_mut().filter(|_| is_timed) {
                timing.solutions.push(name.clone());
            }
            package.add_solution(&name, expected);
            let traits = package.traits.entry(name).or_default();
            traits.language = own.iter().find_map(|rule| rule.language.as_deref()).map(language);
            traits.entry = own.iter().find_map(|rule| rule.entrypoint.clone());
        }
    }
    ensure!(!oracles.is_empty(), "{} holds no solution", place.join("accepted").display());
    oracles.sort();
    package.may_change_oracle = oracles[0].0;
    package.oracles = oracles.into_iter().map(|(.., name)| name).collect();
    Ok(())
}

fn rules(package: &mut Package, file: &Path) -> Result<Rules> {
    let mut rules = Rules::new();
    if file.is_file() {
        let given: BTreeMap<String, Option<Rule>> = parsed(file, yaml::parse)?;
        rules.extend(given.into_iter().map(|(pattern, it)| (pattern, it.unwrap_or_default())));
    }
    for (pattern, rule) in &rules {
        for key in rule.others.keys().filter(|key| *key != "authors") {
            package
                .warnings
                .push(format!("`{key}` of {pattern} in {} is not checked", file.display()));
        }
    }
    for (folder, permitted, required) in FOLDERS {
        let rule = rules.entry(folder.into()).or_default();
        rule.permitted.get_or_insert_with(|| permitted.into());
        rule.required.get_or_insert_with(|| required.into());
    }
    Ok(rules)
}

impl Rule {
    fn bounds_the_time_limit(&self) -> bool {
        let never_slow = self.permitted.as_ref().is_some_and(|it| !it.contains(&Tle));
        self.use_for_time_limit == "lower" || (never_slow && self.use_for_time_limit != false)
    }

    /// What some group of tests requires, the whole does too.
    fn requirements(&self) -> impl Iterator<Item = Vec<Mark>> {
        let of_groups = self.others.values().map(|it| Vec::deserialize(&it["required"]).ok());
        [self.required.clone()].into_iter().chain(of_groups).flatten()
    }
}

/// `None` if no rule speaks of verdicts.
fn expected(rules: &[&Rule]) -> Result<Option<Expected>> {
    let limits = Vec::from_iter(rules.iter().filter_map(|rule| rule.permitted.as_ref()));
    let mut required = Vec::from_iter(rules.iter().flat_map(|rule| rule.requirements()));
    if limits.is_empty() && required.is_empty() {
        return Ok(None);
    }
    let is_permitted = |mark: &Mark| limits.iter().all(|it| it.contains(mark));
    required.iter_mut().for_each(|marks| marks.retain(is_permitted));
    ensure!(required.iter().all(|it| !it.is_empty()), "no verdict that is required is permitted");
    let narrowest = required.iter().filter(|it| !it.contains(&Ac)).min_by_key(|it| it.len());
    Ok(Some(match narrowest {
        Some(marks) => Expected::failing(&verdicts(marks.iter().copied())),
        None => Expected::permitting(&verdicts(MARKS.into_iter().filter(is_permitted))),
    }))
}

fn verdicts(marks: impl Iterator<Item = Mark>) -> Vec<Verdict> {
    let of = |mark| match mark {
        Ac => &[][..],
        Wa => &[Verdict::WrongAnswer],
        Tle => &[Verdict::Timeout],
        Rte => &CRASHES,
    };
    marks.flat_map(of).copied().collect()
}

/// Our name for one of the format's codes.
fn language(code: &str) -> String {
    let name = if code.starts_with("python3") { "python" } else { code };
    name.trim_end_matches("gmp").trim_end_matches("algs4").to_owned()
}

fn slowness(program: &Path, toolchain: &Toolchain) -> Result<usize> {
    let files = [files_below(program)?, vec![program.to_owned()]].concat();
    let is_in = |name: &&str| files.iter().any(|file| toolchain.language_name(file) == Some(name));
    Ok(LANGUAGES.iter().position(is_in).unwrap_or(LANGUAGES.len()))
}
