//! A package of Codeforces Polygon: `problem.xml`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use roxmltree::{Document, Node};

use super::files::{existing, inner, parsed, size_limit, time_limit};
use super::{CRASHES, Generator, Package};
use crate::program::Toolchain;
use crate::task::{CompareMode, Expected, Leeway};
use crate::vocabulary::Verdict;

pub(super) const MARKER: &str = "problem.xml";

pub(super) fn load(folder: &Path, _: &Toolchain) -> Result<Package> {
    parsed(&folder.join(MARKER), |text| {
        let (document, mut package) = (Document::parse(text)?, Package::new(folder));
        let problem = document.root_element();
        ensure!(problem.has_tag_name("problem"), "its root must be <problem>");
        package.statement = statement(problem, folder);
        package.provisions.include_folders.push(folder.join("files"));
        // Polygon runs on Windows. Here that format would read half of a number.
        package.provisions.replacements.push(("%I64".into(), "%ll".into()));
        add_judges(&mut package, problem)?;
        add_solutions(&mut package, problem)?;
        add_judging(&mut package, problem)?;
        Ok(package)
    })
}

/// The elements that a path of names such as `assets/checker` leads to.
fn all<'a, 'i>(node: Node<'a, 'i>, path: &str) -> Vec<Node<'a, 'i>> {
    path.split('/').fold(vec![node], |nodes, name| {
        nodes.iter().flat_map(Node::children).filter(|it| it.has_tag_name(name)).collect()
    })
}

fn one<'a, 'i>(node: Node<'a, 'i>, path: &str) -> Result<Node<'a, 'i>> {
    all(node, path).first().copied().with_context(|| format!("{} has no <{path}>", place(node)))
}

fn attribute<'a>(node: Node<'a, '_>, name: &str) -> Result<&'a str> {
    node.attribute(name).with_context(|| format!("{} has no `{name}`", place(node)))
}

fn number(node: Node, name: &str) -> Result<f64> {
    let text = one(node, name)?.text().unwrap_or_default().trim();
    text.parse().ok().with_context(|| format!("<{name}> is `{text}`, which is no number"))
}

fn place(node: Node) -> String {
    let line = node.document().text_pos_at(node.range().start).row;
    format!("the <{}> on line {line}", node.tag_name().name())
}

fn statement(problem: Node, folder: &Path) -> Option<PathBuf> {
    let mut statements = all(problem, "statements/statement");
    statements.retain(|it| it.attribute("type") != Some("application/pdf"));
    statements.sort_by_key(|it| it.attribute("language") != Some("english"));
    let mut paths = statements.iter().filter_map(|it| it.attribute("path"));
    paths.find_map(|path| Some(folder.join(existing(folder, path).ok()?)))
}

/// Gives the name of the program that an element has the <source> of.
fn add_program(package: &mut Package, node: Node) -> Result<String> {
    let source = one(node, "source")?;
    let name = package.add_file(attribute(source, "path")?).with_context(|| place(source))?;
    let kind = source.attribute("type").unwrap_or_default();
    let traits = package.traits.entry(name.clone()).or_default();
    if kind.starts_with("python.") {
        let is_old = matches!(kind, "python.2" | "python.pypy2");
        traits.language = Some(if is_old { "python2" } else { "python" }.into());
    }
    traits.standard = Some(if kind.contains("++23") { "-std=gnu++2b" } else { "-std=gnu++11" });
    Ok(name)
}

fn add_judges(package: &mut Package, problem: Node) -> Result<()> {
    for validator in
        [all(problem, "assets/validators/validator"), all(problem, "assets/validator")].concat()
    {
        let name = add_program(package, validator)?;
        package.settings.validator.push(name);
    }
    if let Some(&interactor) = all(problem, "assets/interactor").first() {
        package.settings.interactor = Some(add_program(package, interactor)?);
    }
    let Some(&checker) = all(problem, "assets/checker").first() else { return Ok(()) };
    let kind = checker.attribute("type").unwrap_or("testlib");
    ensure!(kind == "testlib", "a checker of type `{kind}` is not supported");
    let standard = checker.attribute("name").and_then(|name| name.strip_prefix("std::"));
    let comparison = standard.and_then(|name| comparison(name.trim_end_matches(".cpp")));
    // What an interactor writes is compared only by a program.
    let comparison = comparison.filter(|_| package.settings.interactor.is_none());
    match (comparison, add_program(package, checker)) {
        // Ours of tokens is the same, and quicker. Testlib is stricter about how a real is written.
        (Some((mode @ CompareMode::Tokens, ignore_case)), _)
        | (Some((mode, ignore_case)), Err(_)) => {
            (package.settings.compare, package.settings.ignore_case) = (Some(mode), ignore_case);
        }
        (_, program) => package.settings.checker = Some(program?),
    }
    Ok(())
}

/// What one of testlib's own checkers does, and whether it ignores case.
fn comparison(name: &str) -> Option<(CompareMode, bool)> {
    let within = |error, is_relative: bool| {
        let (absolute, relative) = (Some(error), is_relative.then_some(error));
        (CompareMode::Kattis(Leeway { absolute, relative, minds_spacing: false }), false)
    };
    Some(match name {
        "wcmp" | "ncmp" | "hcmp" | "icmp" => (CompareMode::Tokens, false),
        "yesno" | "nyesno" => (CompareMode::Tokens, true),
        "rcmp4" => within(1e-4, true),
        "rcmp6" | "dcmp" => within(1e-6, true),
        "rcmp9" => within(1e-9, true),
        "rcmp" | "acmp" => within(1.5e-6, false),
        "rncmp" => within(1.5e-5, false),
        _ => return None,
    })
}

fn add_solutions(package: &mut Package, problem: Node) -> Result<()> {
    for solution in all(problem, "assets/solutions/solution") {
        let tag = attribute(solution, "tag")?;
        let Some(expected) = expected(tag).with_context(|| place(solution))? else { continue };
        let name = add_program(package, solution)?;
        package.add_solution(&name, expected);
        let kind = one(solution, "source")?.attribute("type").unwrap_or_default();
        add_graders(package, problem, &name, kind)?;
        match tag {
            "main" => package.oracles.insert(0, name),
            "accepted" => package.oracles.push(name),
            _ => {}
        }
    }
    ensure!(!package.oracles.is_empty(), "no solution has the tag `main` or `accepted`");
    Ok(())
}

/// `None` for a solution that is not to be run.
fn expected(tag: &str) -> Result<Option<Expected>> {
    use Verdict::{MemoryLimit, Timeout, WrongAnswer};
    Ok(Some(match tag {
        "main" | "accepted" => Expected::ACCEPTED,
        "rejected" | "failed" => Expected::REJECTED,
        "wrong-answer" | "presentation-error" => Expected::failing(&[WrongAnswer]),
        "runtime-error" => Expected::failing(&CRASHES),
        "time-limit-exceeded" => Expected::failing(&[Timeout]),
        "memory-limit-exceeded" => Expected::failing(&[MemoryLimit]),
        "time-limit-exceeded-or-accepted" => Expected::permitting(&[Timeout]),
        "time-limit-exceeded-or-memory-limit-exceeded" => {
            Expected::failing(&[Timeout, MemoryLimit])
        }
        "do-not-run" => return Ok(None),
        _ => bail!("the tag `{tag}` is not known"),
    }))
}

/// Resources may be marked to go with the solutions of some types, as in `cpp.*`.
fn add_graders(package: &mut Package, problem: Node, solution: &str, kind: &str) -> Result<()> {
    for file in all(problem, "files/resources/file") {
        let mut assets = all(file, "assets/asset").into_iter();
        let mut types = file.attribute("for-types").unwrap_or_default().split(';');
        if !assets.any(|it| it.attribute("name") == Some("solution"))
            || !types.any(|pattern| fast_glob::glob_match(pattern, kind))
        {
            continue;
        }
        let path = existing(&package.folder, attribute(file, "path")?)?;
        let traits = package.traits.entry(solution.to_owned()).or_default();
        match file.attribute("type").unwrap_or_default().split('.').next() {
            Some("h") => {}
            Some("c" | "cpp") => traits.graders.push(package.folder.join(path)),
            _ => traits.obstacle = Some(format!("it needs {path}, and graders must be C or C++")),
        }
    }
    Ok(())
}

fn add_judging(package: &mut Package, problem: Node) -> Result<()> {
    let judging = one(problem, "judging")?;
    let runs = judging.attribute("run-count").unwrap_or("1");
    ensure!(runs == "1", "a `run-count` of {runs} is not supported");
    // An interactor has the files to itself.
    let file = |name| {
        let file = judging.attribute(name).filter(|it| !matches!(*it, "" | "stdin" | "stdout"));
        file.filter(|_| package.settings.interactor.is_none()).map(str::to_owned)
    };
    let files = (file("input-file"), file("output-file"));
    (package.settings.input_file, package.settings.output_file) = files;
    let named =
        all(judging, "testset").into_iter().find(|it| it.attribute("name") == Some("tests"));
    let set = named.map_or_else(|| one(judging, "testset"), Ok)?;
    package.settings.timeout =
        Some(time_limit(number(set, "time-limit")? / 1e3, "time-limit")?.into());
    let mebibytes = number(set, "memory-limit")? / f64::from(1 << 20);
    package.set_memory(size_limit(mebibytes, "memory-limit")?);

    let mut tests = Vec::from_iter((1..).zip(all(set, "tests/test")));
    tests.sort_by_key(|(_, test)| !is_shown(*test));
    for (index, test) in tests {
        add_test(package, problem, set, (index, test)).with_context(|| format!("test {index}"))?;
    }
    Ok(())
}

fn is_shown(test: Node) -> bool {
    test.attribute("sample") == Some("true")
}

fn add_test(package: &mut Package, problem: Node, set: Node, test: (usize, Node)) -> Result<()> {
    let (index, test) = test;
    let mut words = vec!["--testset", set.attribute("name").unwrap_or("tests")];
    words.extend(test.attribute("group").into_iter().flat_map(|group| ["--group", group]));
    let words = Vec::from_iter(words.into_iter().map(str::to_owned));
    let validators = package.settings.validator.iter();
    package.add_validator_arguments(validators.map(|it| (it.clone(), words.clone())).collect());

    let path = |pattern| {
        let name = numbered(one(set, pattern)?.text().unwrap_or_default().trim(), index)?;
        anyhow::Ok(package.folder.join(inner(&name)?))
    };
    let (input, answer) = (path("input-path-pattern")?, path("answer-path-pattern").ok());
    let is_stored = input.is_file();
    match test.attribute("cmd") {
        None => ensure!(is_stored, "there is no file {}", input.display()),
        // Such a generator writes many tests at once, as files.
        Some(_) if test.has_attribute("from-file") && is_stored => {}
        Some(command) if test.has_attribute("from-file") => {
            bail!(
                "`{command}` writes its tests as files, which is not supported: use a full package"
            )
        }
        Some(command) => add_run(package, problem, command, is_stored)?,
    }
    if is_stored {
        package.add_test(input, answer, is_shown(test));
    }
    Ok(())
}

/// Fills in a pattern such as `tests/%02d`.
fn numbered(pattern: &str, index: usize) -> Result<String> {
    let fill = || {
        let (start, rest) = pattern.split_once('%')?;
        let (width, end) = rest.split_once('d')?;
        let width = usize::from(format!("0{width}").parse::<u8>().ok()?);
        Some(format!("{start}{index:0width$}{end}"))
    };
    fill().with_context(|| format!("the pattern `{pattern}` has no `%d`"))
}

fn add_run(package: &mut Package, problem: Node, command: &str, is_stored: bool) -> Result<()> {
    let mut words = shlex::split(command).filter(|words| !words.is_empty());
    let words = words.as_mut().with_context(|| format!("`{command}` is no command"))?;
    let name = words.remove(0);
    let is_it = |executable: &Node| {
        let path = one(*executable, "source").ok().and_then(|it| it.attribute("path"));
        let stem = path.and_then(|path| Path::new(path).file_stem());
        stem.is_some_and(|stem| Some(stem) == Path::new(&name).file_stem() || *stem == *name)
    };
    let executable = all(problem, "files/executables/executable").into_iter().find(is_it);
    let executable = executable.with_context(|| format!("no <executable> is named `{name}`"))?;
    let program = add_program(package, executable)?;
    match package.generators.iter_mut().find(|it| it.program == program) {
        Some(generator) => {
            generator.runs.push(words.clone());
            generator.is_stored &= is_stored;
        }
        None => {
            let runs = vec![words.clone()];
            package.generators.push(Generator { program, runs, takes_seed: false, is_stored });
        }
    }
    Ok(())
}
