//! What the loaders make of packages, with nothing built.

use std::fs;
use std::time::Duration;

use anyhow::Result;

use super::Package;
use crate::setup::{Settings, Setup};

type Files<'a> = &'a [(&'a str, &'a str)];

const KATTIS: Files =
    &[("problem.yaml", ""), ("submissions/accepted/a.py", ""), ("data/secret/1.in", "")];
const CURRENT: &str = "problem_format_version: 2025-09\n";
const INFO: &str = "timelimit = 2.5\n[[tests]]\nname = 'big.cpp'\nnumber = 2\n";
const LIBRARY_CHECKER: Files = &[
    ("info.toml", INFO),
    ("checker.cpp", ""),
    ("verifier.cpp", ""),
    ("gen/big.cpp", ""),
    ("sol/correct.cpp", ""),
    ("sol/other.cpp", ""),
];
const XML: &str = r#"<problem>
<judging input-file="in.txt" output-file=""><testset name="tests">
  <time-limit>1500</time-limit><memory-limit>67108864</memory-limit>
  <input-path-pattern>tests/%02d</input-path-pattern>
  <answer-path-pattern>tests/%02d.a</answer-path-pattern>
  <tests><test method="generated" cmd="gen 5 'a b'" group="big"/><test sample="true"/></tests>
</testset></judging>
<files><executables><executable><source path="files/gen.cpp"/></executable></executables></files>
<assets>
  <checker name="std::yesno.cpp" type="testlib"><source path="files/check.cpp"/></checker>
  <validators><validator><source path="files/val.cpp"/></validator></validators>
  <solutions>
    <solution tag="time-limit-exceeded-or-accepted"><source path="solutions/b.cpp"/></solution>
    <solution tag="main"><source path="solutions/a.cpp"/></solution>
    <solution tag="do-not-run"><source path="solutions/gone.cpp"/></solution>
  </solutions>
</assets></problem>"#;
const POLYGON: Files = &[
    ("problem.xml", XML),
    ("files/gen.cpp", ""),
    ("files/val.cpp", ""),
    ("solutions/a.cpp", ""),
    ("solutions/b.cpp", ""),
    ("tests/02", ""),
];

fn find(base: Files, more: Files) -> Result<Setup> {
    let folder = tempfile::tempdir()?;
    for (name, text) in base.iter().chain(more) {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap())?;
        fs::write(path, text)?;
    }
    Setup::find(Some(folder.path()), &Settings::default())
}

fn load(base: Files, more: Files) -> Package {
    find(base, more).unwrap().package.unwrap()
}

fn labels(package: &Package) -> Vec<String> {
    let short = |name: &str| name.rsplit('/').next().unwrap().to_owned();
    package.settings.expect.iter().map(|(name, it)| format!("{} {it}", short(name))).collect()
}

#[test]
fn folders_and_rules_give_each_submission_its_verdict() {
    let rules = "accepted/*.java: {model_solution: true}\n\
                 'other/{d,e}.c': {permitted: [AC, TLE]}\n\
                 other/e.*: {secret/big: {required: [TLE]}}\n\
                 wrong_answer: {required: [WA, RTE], permitted: [WA, RTE]}\n";
    let package = load(
        KATTIS,
        &[
            ("problem.yaml", CURRENT),
            ("submissions/submissions.yaml", rules),
            ("submissions/accepted/b.java", ""),
            ("submissions/accepted/c/main.cc", ""),
            ("submissions/accepted/README.md", ""),
            ("submissions/accepted/.swap.cc", ""),
            ("submissions/other/d.c", ""),
            ("submissions/other/e.c", ""),
            ("submissions/other/f.c", ""),
            ("submissions/rejected/g.hs", ""),
            ("submissions/wrong_answer/h.c", ""),
        ],
    );
    assert_eq!(
        labels(&package),
        [
            "a.py accepted",
            "b.java accepted",
            "c accepted",
            "d.c accepted|timeout",
            "e.c timeout",
            "g.hs wrong-answer|crash|timeout|memory-limit|output-limit",
            "h.c wrong-answer|crash|memory-limit|output-limit",
        ]
    );
    let oracles = ["b.java", "c", "a.py"].map(|name| format!("submissions/accepted/{name}"));
    assert_eq!(package.oracles, oracles);
    assert_eq!(package.timing.unwrap().solutions.len(), 4);
    assert!(package.warnings.iter().any(|it| it.contains("other/f.c has no expected verdict")));
}

#[test]
fn groups_inherit_their_validators_arguments() {
    let package = load(
        KATTIS,
        &[
            ("problem.yaml", "constants: {most: 9}\nvalidator_flags: case_sensitive"),
            ("input_validators/one.py", ""),
            ("input_validators/two/two.cc", ""),
            ("data/testdata.yaml", "input_validator_flags: -n {{most}}"),
            ("data/secret/testdata.yaml", "output_validator_flags: float_absolute_tolerance 1e-3"),
            ("data/secret/deep/1.in", ""),
            ("data/secret/small/test_group.yaml", "input_validator_args: {one: [n, 5]}"),
            ("data/secret/small/1.in", ""),
        ],
    );
    let groups = package.validator_arguments.iter();
    let groups = groups.map(|it| Vec::from_iter(it.values().map(|words| words.join(" "))));
    assert_eq!(Vec::from_iter(groups), [vec!["-n 9", "-n 9"], vec!["n 5"]]);
    assert_eq!(package.settings.compare.unwrap().to_string(), "kattis, absolute 1e-3");
    assert!(!package.settings.ignore_case && load(KATTIS, &[]).settings.ignore_case);
}

#[test]
fn a_time_limit_is_derived_only_where_none_is_given() {
    for (file, text) in [
        ("problem.yaml", "\u{feff}limits:\r\n  time_limit: 1.5\r\n"),
        (".timelimit", "1.5\n"),
        ("domjudge-problem.ini", "color = red\ntimelimit = '1.5'\n"),
        ("gainsay.toml", "timeout = 1.5"),
    ] {
        let setup = find(KATTIS, &[(file, text)]).unwrap();
        assert_eq!(setup.settings.task.time_limit(), Some(Duration::from_millis(1500)), "{file}");
        assert!(setup.package.unwrap().timing.is_none());
    }
    assert_eq!(load(KATTIS, &[]).timing.unwrap().multiplier, 5.0);
    assert_eq!(load(KATTIS, &[("problem.yaml", CURRENT)]).timing.unwrap().multiplier, 2.0);
}

#[test]
fn a_link_to_nothing_is_an_error_unless_it_is_hidden() {
    let folder = tempfile::tempdir().unwrap();
    let link = |name| std::os::unix::fs::symlink("gone", folder.path().join(name)).unwrap();
    link(".#a.py");
    assert!(super::files::below(folder.path(), 1).unwrap().is_empty());
    link("a.py");
    assert!(super::files::below(folder.path(), 1).unwrap_err().to_string().contains("a.py"));
}

#[test]
fn polygon_gives_its_limits_tags_and_commands() {
    let package = load(POLYGON, &[]);
    let settings = &package.settings;
    assert_eq!(labels(&package), ["a.cpp accepted", "b.cpp accepted|timeout"]);
    assert_eq!(settings.oracle.as_deref(), Some("solutions/a.cpp"));
    assert_eq!(settings.time_limit(), Some(Duration::from_millis(1500)));
    assert_eq!((settings.memory, settings.input_file.as_deref()), (Some(64 << 20), Some("in.txt")));
    assert!(settings.checker.is_none() && settings.ignore_case);
    assert_eq!(package.generators[0].runs, [["5", "a b"]]);
    assert!(!package.generators[0].is_stored);
    assert!(load(POLYGON, &[("tests/01", "")]).generators[0].is_stored);
    assert_eq!(package.validator_arguments[1]["files/val.cpp"][2..], ["--group", "big"]);
    assert!(package.tests[0].input.ends_with("tests/02") && package.tests[0].answer.is_none());
}

#[test]
fn library_checker_gives_what_is_expected_or_allowed() {
    for (keys, label) in [
        ("expect = 'TLE'\nallow_re = true", "timeout"),
        ("allow_tle = true", "accepted|timeout"),
        ("wrong = false", "accepted"),
    ] {
        let info = format!("{INFO}[[solutions]]\nname = 'other.cpp'\n{keys}");
        let package = load(LIBRARY_CHECKER, &[("info.toml", &info)]);
        assert_eq!(labels(&package), ["correct.cpp accepted".into(), format!("other.cpp {label}")]);
        assert_eq!(package.generators[0].runs, [["0"], ["1"]]);
    }
}

#[test]
fn a_malformed_or_unsupported_package_names_the_file_and_the_cause() {
    let xml = |old, new| XML.replace(old, new);
    let cases: [(Files, &str, &str, &str); 20] = [
        (KATTIS, "problem.yaml", "limits: [", "line 1"),
        (KATTIS, "problem.yaml", "validaton: custom", "did you mean `validation`?"),
        (KATTIS, "problem.yaml", "validation: custom", "needs an output validator"),
        (KATTIS, "problem.yaml", "type: submit-answer", "`type: submit-answer` is not supported"),
        (KATTIS, "problem.yaml", "problem_format_version: 2031-01", "`2031-01` is not supported"),
        (KATTIS, "problem.yaml", "limits: {memory: -1}", "`memory` gives -1 MiB"),
        (KATTIS, "problem.yaml", "limits: {time_limit: 1e300}", "to a day"),
        (KATTIS, "problem.yaml", "validator_flags: float_tolerance", "needs a number"),
        (KATTIS, "output_validators/judge.py", "", "no `validation: custom`"),
        (KATTIS, "data/secret/1.yaml", "args: [x]", "`args` for the submissions"),
        (KATTIS, "data/testdata.yaml", "input_validator_flags: {x: y}", "is named `x`"),
        (KATTIS, "submissions/submissions.yaml", "'*': {required: [WA]}", "is permitted"),
        (POLYGON, "problem.xml", "<problem><a></problem>", "1:13"),
        (POLYGON, "problem.xml", &xml("\"main\"", "\"best\""), "line 14: the tag `best`"),
        (POLYGON, "problem.xml", &xml("solutions/b", "../b"), "leads out of the package"),
        (POLYGON, "problem.xml", &xml("1500", "soon"), "<time-limit> is `soon`"),
        (POLYGON, "problem.xml", &xml("<judging", "<judging run-count='2'"), "not supported"),
        (POLYGON, "problem.xml", &xml("%02d<", "%03d<"), "tests/002"),
        (LIBRARY_CHECKER, "info.toml", "title = 'A'", "missing field `timelimit`"),
        (LIBRARY_CHECKER, "info.toml", &INFO.replace("big", "bog"), "no file `gen/bog.cpp`"),
    ];
    for (base, file, text, cause) in cases {
        let error = format!("{:#}", find(base, &[(file, text)]).err().expect(text));
        assert!(error.contains(file) && error.contains(cause), "{text}: {error}");
    }
}

#[test]
fn a_folder_that_is_a_task_by_itself_stays_one() {
    let sample: Files = &[("data/sample/1.in", "1"), ("data/sample/1.ans", "1")];
    for own in [("sol.py", ""), ("gainsay.toml", "solution = 'submissions/accepted/a.py'")] {
        let setup = find(KATTIS, &[sample, &[own]].concat()).unwrap();
        assert!(setup.package.is_none() && setup.warnings[0].contains("problem.yaml is not read"));
    }
    assert!(find(&[("info.toml", "?"), ("input.spec", "")], &[]).unwrap().package.is_none());
    assert!(find(KATTIS, &[sample, &[("input.spec", "")]].concat()).unwrap().package.is_some());
}
