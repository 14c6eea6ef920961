//! Cuts a text into sentences.

/// The sentences of a text, without the marks of lists.
pub(in crate::statement) fn split(text: &str) -> Vec<String> {
    let mut sentences = Vec::new();
    // Some copies run a nested list into the item above it.
    for line in text.lines().flat_map(|line| line.split("- - ")) {
        let line = line.trim_start();
        let line = line.trim_start_matches("- ").trim_start_matches("* ");
        let (mut start, mut quote, mut depth) = (0, None, 0);
        for (at, character) in line.char_indices() {
            match (quote, character) {
                (None, '$' | '`') => quote = Some(character),
                (Some(open), _) => quote = Some(open).filter(|&open| open != character),
                (None, '(') => depth += 1,
                (None, ')') => depth -= 1,
                (None, '.' | '?' | '!')
                    if depth <= 0 && ends_sentence(&line[..at], &line[at + 1..]) =>
                {
                    sentences.push(line[start..=at].trim().to_owned());
                    start = at + 1;
                }
                _ => {}
            }
        }
        sentences.push(line[start..].trim().to_owned());
    }
    sentences.retain(|sentence| !sentence.is_empty());
    sentences
}

fn ends_sentence(before: &str, after: &str) -> bool {
    let next = after.trim_start();
    let is_start =
        next.starts_with(|c: char| c.is_uppercase() || c == '$') && !next.starts_with("$(");
    let is_short_form = ["i.e", "i. e", "e.g", "."].iter().any(|it| before.ends_with(it));
    after.starts_with(char::is_whitespace) && is_start && !is_short_form
}
