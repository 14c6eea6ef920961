//! Text that is safe to show anywhere, and to paste.

/// The text, with escapes for bytes that are not UTF-8 and characters that cannot be seen.
pub(crate) fn printable(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        for character in chunk.valid().chars() {
            match character {
                ' '..='~' | '\n' | '\t' => text.push(character),
                '\0'..='\x7f' => text.extend((character as u8).escape_ascii().map(char::from)),
                _ => text.extend(character.escape_debug()),
            }
        }
        text.extend(chunk.invalid().escape_ascii().map(char::from));
    }
    text
}

/// The same for names, paths and commands, in which the marks and joiners of any script stay.
pub(crate) fn legible(text: &str) -> String {
    let piece = |it: char| {
        if is_legible(it) { it.to_string() } else { printable(it.to_string().as_bytes()) }
    };
    text.chars().map(piece).collect()
}

fn is_legible(character: char) -> bool {
    // A string's escapes, unlike a character's, leave a mark alone once it has something to sit on.
    let is_visible = || format!("a{character}").escape_debug().count() == 2;
    matches!(character, ' '..='~' | '\u{200c}' | '\u{200d}' | '\u{3000}') || is_visible()
}

/// A word that any POSIX shell reads back as it is, and that [`legible`] leaves alone.
pub(crate) fn shell_word(word: &str) -> String {
    let characters: Vec<_> = word.chars().collect();
    let piece = |run: &[char]| {
        let text = String::from_iter(run);
        // A substitution would lose a line break at its end.
        if is_legible(run[0]) || run[0] == '\n' {
            return shlex::try_quote(&text).unwrap_or_default().into_owned();
        }
        format!(
            "\"$(printf '{}')\"",
            String::from_iter(text.bytes().map(|it| format!("\\{it:03o}")))
        )
    };
    let kind = |it: &char| (is_legible(*it), *it == '\n');
    let pieces = characters.chunk_by(|a, b| kind(a) == kind(b)).map(piece);
    pieces.reduce(|word, piece| word + &piece).unwrap_or("''".into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_cannot_be_seen_is_escaped() {
        let bytes = b"a\x1b[0m\xff\r\xc2\xa0\xe2\x80\x8b\xc3\xa9\n";
        assert_eq!(printable(bytes), "a\\x1b[0m\\xff\\r\\u{a0}\\u{200b}é\n");
    }

    #[test]
    fn a_shown_word_of_any_script_is_read_back_by_a_shell() {
        for word in
            ["", "cafe\u{301}", "हिन्दी", "می\u{200c}شود", "a b'$(x)", "a\u{a0}\u{202e}\x1b\t\nb\n"]
        {
            let command = legible(&format!("printf %s {}", shell_word(word)));
            assert!(!command.contains(['\x1b', '\u{202e}']), "{command}");
            let output = std::process::Command::new("sh").args(["-c", &command]).output().unwrap();
            assert_eq!(String::from_utf8(output.stdout).unwrap(), word);
        }
    }
}
