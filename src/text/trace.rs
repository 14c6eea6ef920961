//! Stack traces that have their cause first, cut down so that their last lines explain the crash.

type Lines<'a> = Vec<&'a [u8]>;

pub(super) fn shortened(stderr: &[u8]) -> Vec<u8> {
    let mut lines: Lines = stderr.split(|&byte| byte == b'\n').collect();
    shorten_java(&mut lines);
    shorten_go(&mut lines);
    shorten_node(&mut lines);
    lines.join(&b'\n')
}

fn starts(line: &[u8], starts: &[&str]) -> bool {
    starts.iter().any(|start| line.starts_with(start.as_bytes()))
}

fn has(line: &[u8], words: &str) -> bool {
    String::from_utf8_lossy(line).contains(words)
}

/// Of each run of frames, only the innermost of the user's own is kept.
fn shorten_java(lines: &mut Lines) {
    let is_frame = |line: &&[u8]| starts(line, &["\tat ", "\t... "]);
    let is_own =
        |line: &&&[u8]| starts(line, &["\tat "]) && !starts(line, &["\tat java.", "\tat kotlin."]);
    // A long trace has lost its middle, and what marks the cut belongs to the frames.
    let Some(start) = lines.iter().position(is_frame) else { return };
    let end = lines.iter().rposition(is_frame).unwrap_or(start);
    let is_kept = |line: &&[u8]| is_frame(line) || starts(line, &["Caused by: ", "Exception in "]);
    let trace: Vec<_> = lines[start..=end].iter().copied().filter(is_kept).collect();
    let runs = trace.chunk_by(|a, b| is_frame(a) && is_frame(b));
    lines.splice(start..=end, runs.map(|run| *run.iter().find(is_own).unwrap_or(&run[0])));
}

/// A frame is a function's line, and below it that of its place.
fn shorten_go(lines: &mut Lines) {
    let cause = lines.iter().position(|line| starts(line, &["panic: ", "fatal error: "]));
    let Some(cause) = cause else { return };
    if lines[cause..].iter().any(|line| starts(line, &["goroutine "])) {
        let trace = lines.split_off(cause + 1);
        lines.extend(trace.iter().skip_while(|line| !starts(line, &["main."])).nth(1));
    }
}

fn shorten_node(lines: &mut Lines) {
    let is_frame = |line: &&[u8]| starts(line, &["    at "]);
    let Some(start) = lines.iter().position(is_frame) else { return };
    let is_fatal = lines[start..].iter().any(|line| starts(line, &["Node.js v"]));
    if is_fatal {
        let trace = lines.split_off(start).into_iter().filter(is_frame);
        lines.extend(trace.filter(|line| has(line, "/") && !has(line, "node:")).take(1));
    }
}
