//! Puts a crash into words.

use std::path::Path;

/// Such as `SIGSEGV`. The library alone does without the crates that know the names.
pub(crate) fn signal_name(signal: i32) -> String {
    #[cfg(feature = "cli")]
    if let Some(name) = signal_hook::low_level::signal_name(signal) {
        return name.into();
    }
    format!("signal {signal}")
}

/// The first thing that the sanitizers found: what it is, where, and the text of that line.
pub(crate) fn sanitizer_finding(stderr: &[u8]) -> Option<String> {
    let text = String::from_utf8_lossy(stderr);
    let lines: Vec<&str> = text.lines().collect();
    let (at, what) = lines.iter().enumerate().find_map(|(at, line)| Some((at, finding(line)?)))?;
    let reported_place = lines[at].split_once(": runtime error: ").map(|(place, _)| place);
    let frames = lines[at..].iter().copied().filter(|line| line.trim_start().starts_with('#'));
    let mut places = reported_place.into_iter().chain(frames);
    Some(match places.find_map(users_line) {
        Some((file, number, code)) => format!("{what}\nat {file}:{number}\n    {code}"),
        None => what,
    })
}

fn finding(line: &str) -> Option<String> {
    if let Some((_, what)) = line.split_once(": runtime error: ") {
        return Some(what.into());
    }
    if let Some((_, what)) = line.split_once("ERROR: AddressSanitizer: ") {
        let ends = [" on address", " on unknown address", " on 0x", " (pc ", ": 0x", ": memory r"];
        let end = ends.iter().filter_map(|end| what.find(end)).min().unwrap_or(what.len());
        return Some(match &what[..end] {
            "SEGV" => "invalid memory access".into(),
            "ABRT" => "abort".into(),
            "FPE" => "arithmetic fault".into(),
            other => other.into(),
        });
    }
    // A failed `assert`, or one of the C++ library's own checks, such as on a vector's index.
    let assertion = &line[line.find(": Assertion ")? + 2..];
    assertion.ends_with("failed.").then(|| assertion.trim_end_matches('.').into())
}

/// Reads `… /path/to/file:line[:column]`, unless the file is a library's.
fn users_line(place: &str) -> Option<(String, usize, String)> {
    let (rest, last) = place.trim_end().rsplit_once(':')?;
    let (rest, number) = match rest.rsplit_once(':') {
        Some((rest, line)) if line.parse::<usize>().is_ok() => (rest, line),
        _ => (rest, last),
    };
    let number: usize = number.parse().ok()?;
    // Both a function's name and a path may hold spaces, so try each place where it could start.
    let mut paths = rest.match_indices('/').map(|(at, _)| &rest[at..]);
    let path = paths.find(|path| Path::new(path).is_file())?;
    if path.starts_with("/usr/include/") || path.contains("/include/c++/") {
        return None;
    }
    let source = std::fs::read(path).ok()?;
    let source = String::from_utf8_lossy(&source);
    let code = source.lines().nth(number.checked_sub(1)?)?.trim().chars().take(160).collect();
    Some((Path::new(path).file_name()?.to_string_lossy().into(), number, code))
}
