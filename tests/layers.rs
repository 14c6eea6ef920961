//! Each module of the crate may use only those before it in the table of `docs/architecture.md`.

use std::fs;
use std::path::{Path, PathBuf};

fn root() -> &'static Path {
    env!("CARGO_MANIFEST_DIR").as_ref()
}

fn layers() -> Vec<String> {
    let page = fs::read_to_string(root().join("docs/architecture.md")).unwrap();
    let section = page.split("\n## ").find(|section| section.starts_with("Layers")).unwrap();
    let name = |row: &str| Some(row.strip_prefix("| `")?.split('`').next()?.to_owned());
    section.lines().filter_map(name).collect()
}

fn sources(path: PathBuf) -> Vec<PathBuf> {
    match fs::read_dir(&path) {
        Ok(entries) => entries.flat_map(|entry| sources(entry.unwrap().path())).collect(),
        Err(_) => Vec::from_iter(path.extension().is_some_and(|it| it == "rs").then_some(path)),
    }
}

/// The first name of each path from the crate's root. `depth` is how many `super`s lead there.
fn names_from_root(source: &str, depth: usize) -> Vec<String> {
    let mut names = Vec::new();
    let mut is_in_module = false;
    let mut code = String::new();
    for line in source.lines().filter(|line| !line.trim_start().starts_with("//")) {
        let opens = !line.starts_with(' ') && line.contains("mod ") && line.ends_with('{');
        is_in_module = (is_in_module || opens) && line != "}";
        code += &line.replace(&"super::".repeat(depth + usize::from(is_in_module)), "crate::");
        code.push(' ');
    }
    for path in code.split("crate::").skip(1) {
        let mut nesting = 0;
        let mut starts_a_path = true;
        for piece in path.split_inclusive(|it: char| !it.is_alphanumeric() && it != '_') {
            let name = piece.trim_end_matches(|it: char| !it.is_alphanumeric() && it != '_');
            if starts_a_path && !name.is_empty() {
                names.push(name.to_owned());
                starts_a_path = false;
            }
            nesting += i32::from(piece.ends_with('{')) - i32::from(piece.ends_with('}'));
            starts_a_path |= nesting == 1 && piece.ends_with(',');
            if nesting <= 0 || !path.starts_with('{') {
                break;
            }
        }
    }
    names
}

#[test]
fn no_module_uses_one_that_comes_after_it() {
    let (layers, src) = (layers(), root().join("src"));
    let mut offences = Vec::new();
    for path in sources(src.clone()) {
        let module = path.strip_prefix(&src).unwrap().with_extension("");
        let parts: Vec<_> =
            module.iter().map(|it| it.to_str().unwrap()).filter(|&it| it != "mod").collect();
        if matches!(parts[0], "lib" | "main") {
            continue;
        }
        let place = layers.iter().position(|layer| layer == parts[0]);
        let allowed = &layers[..=place.unwrap_or_else(|| panic!("`{}` is in no layer", parts[0]))];
        for name in names_from_root(&fs::read_to_string(&path).unwrap(), parts.len()) {
            if !allowed.contains(&name) {
                offences.push(format!("{} uses crate::{name}", module.display()));
            }
        }
    }
    assert!(offences.is_empty(), "{offences:#?}");
}

#[test]
fn every_way_to_write_a_path_is_seen() {
    let source = "use crate::a::{X, Y};
use crate::{b::{Z, W},
    c, Root};
// crate::comment
fn f() { crate::d::g(super::super::e::H, super::own) }";
    assert_eq!(names_from_root(source, 2), ["a", "b", "c", "Root", "d", "e"]);
}
