//! Finds the file that holds an input's answer, by the two names.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::text::{self, name_pieces};

pub(crate) const INPUT_WORDS: [&str; 2] = ["in", "input"];
const ANSWER_WORDS: [&str; 5] = ["ans", "answer", "expected", "expected_output", "exp"];
/// These may as well name what a solution last printed.
const OUTPUT_WORDS: [&str; 2] = ["out", "output"];

/// The answer of any file that is run as an input.
pub(crate) fn answer_beside(input: &Path) -> Option<PathBuf> {
    answer_by_extension(input).or_else(|| answer_by_word(input))
}

/// `NAME.ans`, or else `NAME.out`. One that cannot be read counts, and is an error later.
pub(crate) fn answer_by_extension(input: &Path) -> Option<PathBuf> {
    let [ans, out] = ["ans", "out"].map(|extension| input.with_extension(extension));
    let out = || Some(out).filter(|out| out != input && is_text(out));
    Some(ans).filter(|ans| ans.is_file()).or_else(out)
}

/// The file that has an answer's word where this one has an input's: `ans1.txt` for `in1.txt`, and
/// `out/1.txt` for `in/1.txt`. A bare `output.txt` is where `freopen` writes, and so is no answer.
pub(crate) fn answer_by_word(input: &Path) -> Option<PathBuf> {
    let (folder, name) = (input.parent()?, input.file_name()?.to_str()?);
    let folder_name = folder.file_name().and_then(|it| it.to_str()).filter(|it| is_input_word(it));
    let is_numbered = name.contains(|it: char| it.is_ascii_digit());
    let outputs = OUTPUT_WORDS.iter().filter(|_| is_numbered || folder_name.is_some());
    ANSWER_WORDS.iter().chain(outputs).find_map(|word| {
        let beside = folder.join(reworded(name, word));
        let across = folder_name
            .map(|own| folder.with_file_name(reworded(own, word)).join(reworded(name, word)));
        across.into_iter().chain([beside]).find(|path| path != input && is_text(path))
    })
}

fn is_input_word(piece: &str) -> bool {
    INPUT_WORDS.iter().any(|word| piece.eq_ignore_ascii_case(word))
}

/// The name with `word` for each of its input words, in the same letter case.
fn reworded(name: &str, word: &str) -> String {
    let reword = |piece: &str| match piece {
        _ if !is_input_word(piece) => piece.to_owned(),
        "IN" | "INPUT" => word.to_uppercase(),
        "In" | "Input" => word[..1].to_uppercase() + &word[1..],
        _ => word.to_owned(),
    };
    name_pieces(name).map(reword).collect()
}

/// A file that is no program, as a compiler's `a.out` is.
fn is_text(path: &Path) -> bool {
    if !path.is_file() {
        return false;
    }
    let mut start = Vec::new();
    _ = File::open(path).and_then(|file| file.take(1024).read_to_end(&mut start));
    // A grid can start with `#!`, but hardly with `#!/`.
    !start.starts_with(b"#!/") && !text::without_bom(&start).contains(&0)
}
