//! Strings and characters, with their lengths and alphabets.

use super::contents::{CHOICE, GLOSS, Head, LineReader, Named};
use super::names::Name;
use super::sentence::Phrase;
use crate::statement::layout::{Indices, Kind};

impl LineReader<'_, '_> {
    pub(super) fn text(&mut self, head: &Head) -> bool {
        let is_string = pattern!("string|word|sequence").is_match(&head.words);
        let is_spaced = !is_string && self.rest.whole_source().contains("separated");
        let quoted = pattern!("^((?:C (?:P )?(?:(?:, )?(?:and |or |and / or )?C (?:P )?)*)?)");
        let [alphabet] = self.rest.take(quoted).expect("the pattern matches nothing too");
        let is_gloss = !is_string && self.rest.has(pattern!("^(, |— )V "));
        let mut count = head.count.clone().map(Indices::up_to);
        let (names, is_run) = match if is_gloss { None } else { self.names() } {
            Some(Named::Run(name, indices)) => {
                count = count.filter(|_| indices.first == "1").or(Some(indices));
                (vec![name], true)
            }
            Some(Named::Singles(names)) => (names, false),
            None => (vec![self.text_name()], false),
        };
        if head.fixed() == Some(names.len()) || names.len() > 1 {
            count = None;
        }
        let is_indexed = is_run || names[0].running() > usize::from(self.context.is_repeated);
        let one_if = |is_character: bool| is_character.then(|| "1".to_owned());
        let (kind, indices, length) = match count {
            _ if is_spaced || is_string && head.is_plural() => {
                (Kind::Text, count, one_if(is_spaced))
            }
            Some(count) if is_indexed && self.is_seen(&count.last) => {
                (Kind::Joined, Some(count), None)
            }
            Some(count) => (Kind::Text, None, Some(count.last)),
            None => (Kind::Text, None, one_if(!is_string && !head.is_plural())),
        };
        let names = Vec::from_iter(names.iter().map(|name| self.push(name, kind, indices.clone())));
        if let Some(length) = length {
            self.length(&names, "=", &length);
        }
        self.text_qualities(&head.words, alphabet, &names);
        self.text_tail(&names);
        true
    }

    /// The name that later words use for a string, or else a new one.
    fn text_name(&self) -> Name {
        let source = [self.rest.source(), &self.context.sequel].concat();
        let is_text = |name: &Name| {
            name.running() > 0
                || source.contains(&format!("|{}|", name.base))
                || source.contains(&format!("tring ${}$", name.base))
        };
        self.later_names(is_text).into_iter().next().unwrap_or_else(|| self.fresh("s t u w"))
    }

    /// Of "a binary string", or "lowercase letters", or "characters" and those that are `quoted`.
    fn text_qualities(&mut self, words: &str, quoted: Phrase, names: &[String]) {
        let filler = pattern!(
            "(?: (?:non[- ]?empty|more|given|corresponding|single|only|initial|original|,))+ "
        );
        let words = filler.replace_all(words, " ");
        let all = names.join(", ");
        let distinct = pattern!("(pairwise )?(distinct|different|unique) ");
        if distinct.is_match(&words) {
            let whose =
                if pattern!("string|word").is_match(&words) { "" } else { "the characters of " };
            self.say(format!("{whose}${all}$ are distinct"));
        }
        let words = distinct.replace(&words, "").replace("bitstring", "binary string");
        for name in names {
            match words.trim() {
                "letters"
                    if quoted.is_empty() && self.rest.has(pattern!("^, each [^C]{0,30} C ")) => {}
                "string" | "strings" | "word" | "words" | "characters" | "character"
                | "symbols" | "symbol"
                    if quoted.is_empty() => {}
                words if pattern!("string|word|sequence").is_match(words) => {
                    let words = words.trim_end_matches('s');
                    self.say(
                        format!("${name}$ is a {words} {}", quoted.source()).trim_end().to_owned(),
                    );
                }
                words => self.say(
                    format!("${name}$ consists of {words} {}", quoted.source())
                        .trim_end()
                        .to_owned(),
                ),
            }
        }
    }

    fn length(&mut self, names: &[String], relation: &str, length: &str) {
        for name in names {
            let own = format!("|{name}|");
            if relation == "=" && !self.is_seen(length) && self.contents.lengths.is_empty() {
                self.contents.lengths.push((length.to_owned(), own));
            } else {
                self.say(format!("${own} {relation} {length}$"));
            }
        }
    }

    /// Reads "of length $n$, consisting of lowercase letters" and its like.
    fn text_tail(&mut self, names: &[String]) {
        const AT_MOST: &str = "((?:of )?(?:at most|not? (?:more|greater|longer) than|up to|\
            not exceeding|does not exceed|doesn't exceed) )";
        const LINK: &str =
            "(?:, |— )?(?:and )?(?:each (?:of (?:them|which) )?)?(?:which |that |it |V )?";
        let length = pattern!(&format!(
            "^{LINK}(?:of|with|having|has|whose|its) (?:a |same |equal )?(?:length|size) \
             (?:is |equals? (?:to )?|of )?\
             (?:{AT_MOST}|(?:from|between) ([VEN] )(?:to|and) )?([VEN] )(?:characters |symbols )?\
             (?:each |(?:, )?inclusive )?"
        ));
        let made = pattern!(&format!(
            "^{LINK}(?:only )?(?:(?:is )?(?:consist(?:s|ing)?|composed|made(?: up)?|comprised) \
             (?:only |solely |entirely )?(?:of|from)|contain(?:s|ing)|of|with) \
             (?:only )?(?:(?:{AT_MOST}|(?:from|between) ([VEN] )(?:to|and) )?([VEN] )(B )?(?:\
             (?:characters|symbols) (?:each )?(?:$|(?:, )?(?:which|that) are ))?)?"
        ));
        let each = pattern!(
            "^(?:, |; |— )?(?:and |where )?(?:each|every|all) (?:of (?:them|which|\
             these characters) |one |characters? |symbols? )?(?:of (?:which|V) )?\
             (?:is|are|being|be|can be|equals?) (?:equal )?(?:to )?"
        );
        let end = pattern!(&format!(
            "^(?:{GLOSS}|(?:, )?(?:and )?(?:(?:of|with|having|whose|its) \
             (?:a )?length|each|consisting|containing|followed|then) |, [^Coad]|, one |\
             , and [^Cdclus]|: [^C])"
        ));
        loop {
            let is_length = self.rest.has(length);
            let alphabet = if self.rest.skip(each) {
                self.rest.until(end)
            } else if let Some([choice]) = self.rest.take(pattern!(CHOICE)) {
                choice
            } else if let Some([most, least, size, limit]) =
                self.rest.take(if is_length { length } else { made })
            {
                // The `0` of "consisting of $0$ and $1$" is no length.
                if size.key() == "N "
                    && self.rest.has(pattern!("^(and|or|,) N |^-?s "))
                    && !is_length
                {
                    self.rest = self.rest.from(size);
                } else if !size.is_empty() {
                    self.length(
                        names,
                        if most.is_empty() && least.is_empty() { "=" } else { "\\le" },
                        &size.formula(),
                    );
                }
                if !least.is_empty() {
                    self.length(names, "\\ge", &least.formula());
                }
                self.brackets(limit);
                if is_length { continue } else { self.rest.until(end) }
            } else if self.limits() {
                continue;
            } else {
                return;
            };
            if !alphabet.has(pattern!("^((characters|symbols) )?$")) {
                names.iter().for_each(|name| {
                    self.say(format!("${name}$ consists of {}", alphabet.source()))
                });
            }
        }
    }
}
