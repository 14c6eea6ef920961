//! What comes after a line's first names: limits, a gloss, and perhaps more items.

use super::contents::{ADJECTIVE, COUNT, LineReader, NOUN};
use super::names::{self, Name};
use super::sentence::Phrase;
use crate::statement::layout::Kind;

impl LineReader<'_, '_> {
    /// Hands on each bracket in the phrase, but for an index's range.
    pub fn brackets(&mut self, phrase: Phrase) {
        for (key, source) in phrase.words().filter(|(key, _)| matches!(*key, "B" | "P" | "R")) {
            let inside =
                source.strip_prefix('(').filter(|_| key != "R").and_then(|it| it.strip_suffix(')'));
            let inside = inside.unwrap_or(source);
            self.say(if key == "P" && !pattern!("[$`]|[0-9] (or|and|to) [0-9]").is_match(inside) {
                format!("— {inside}")
            } else {
                inside.to_owned()
            });
        }
    }

    /// Reads the brackets and relations that come at once.
    pub fn limits(&mut self) -> bool {
        let limits = pattern!(
            "^((?:each |, |; |: |and |where |such that |with )*[BPR] )(?:[,;—BPR]|and |each |$)"
        );
        let start = self.rest.key().len();
        while let Some([limit]) = self
            .rest
            .clone()
            .take(limits)
            .or_else(|| self.rest.clone().take(pattern!("^((?:each |, )*[BPR] )")))
        {
            self.brackets(limit);
            self.rest = self.rest.after(limit);
        }
        self.rest.key().len() < start
    }

    /// Reads the gloss, and any more items in it.
    pub fn tail(&mut self) -> Option<()> {
        let more = pattern!(
            "^(?:, |; )?(?:and )?(?:then |followed by |after (?:that|which) |next )(?:, )?\
             (?:follows? |by )?|^(?:, |; )?and |^, "
        );
        while !self.rest.is_empty() {
            let start = self.rest;
            let is_first = self.contents.line.items.is_empty();
            if self.rest.skip(more) && self.promises_items(start) && self.group() {
                continue;
            }
            self.rest = start;
            let is_wanted = is_first || self.missing > 0;
            let is_late = is_first && self.has_late_head();
            if !((is_late || self.declares(is_wanted)) && self.group()
                || is_first && self.pictured())
            {
                self.step();
            }
        }
        self.end_gloss();
        (self.missing == 0).then_some(())
    }

    /// Whether the items come after a gloss: "an edge: two integers".
    fn has_late_head(&self) -> bool {
        let typed = pattern!(&format!(
            "^(?:a |an |one |single |{COUNT})+(?:{ADJECTIVE})*{NOUN}|^integers? [VL] "
        ));
        let is_link =
            |word: &&str| pattern!("^([:,—–-]|as|by|contains?|of|with)$").is_match(word.trim());
        self.gloss.last().is_some_and(is_link)
            && self.rest.has(typed)
            && !self.rest.has(pattern!("^an? (number|sequence|list|array) of [a-z]"))
    }

    /// Reads a line that is shown in quotes: "`x y`".
    fn pictured(&mut self) -> bool {
        let Some(("C", source)) = self.rest.words().next() else { return false };
        let names = names::list(&source.replace(['"', '`', '$', '«', '»'], " "));
        let names: Option<Vec<Name>> = names.and_then(|names| names.into_iter().collect());
        let Some(names) = names.filter(|it| it.len() > 1 && it.iter().all(|it| it.base.len() == 1))
        else {
            return false;
        };
        names.iter().for_each(|name| drop(self.push(name, Kind::Unknown, None)));
        self.rest.skip(pattern!("^C "))
    }

    /// Whether what follows an "and" is more of the line, and not more of the gloss.
    fn promises_items(&self, link: Phrase) -> bool {
        let typed = pattern!(&format!("^(?:a |an |one |single |{COUNT})*(?:{ADJECTIVE})*{NOUN}"));
        let mut rest = self.rest;
        let is_typed = rest.skip(typed);
        let is_sequel = link.has(pattern!("^(, |; )?(and )?(then|followed|after) "));
        if is_typed
            && self.rest.is_counted_by(&self.contents.line)
            && !self.rest.has(pattern!("^V [a-z ]*(is|are) "))
        {
            return rest.has(pattern!("^(: )?[VL] "));
        }
        let name = rest
            .take(pattern!("^(?:: )?([VL] )"))
            .and_then(|[it]| names::list(&it.formula())?.remove(0));
        let is_new = name.is_some_and(|name| self.is_unused(&name));
        is_typed
            && (is_sequel
                || is_new && (self.gloss.is_empty() || rest.has(pattern!("^((, |and |[VL] )*)B "))))
    }

    /// Whether new names come, and then their limits or, if names are `wanted`, their gloss.
    pub fn declares(&self, is_wanted: bool) -> bool {
        let mut rest = self.rest;
        let Some([list]) = rest.take(pattern!("^([VL] (?:(?:, )?(?:and )?[VL] )*)")) else {
            return false;
        };
        let names = names::mentioned(list.source());
        let is_bare = is_wanted && self.gloss.is_empty() && rest.has(pattern!("^($|[—,:P] )"));
        if is_wanted || !self.is_counted {
            rest.until(pattern!("^[B—] "));
        }
        let limited = rest.take(pattern!("^(B )")).map(|[it]| names::mentioned(it.source()));

        !names.is_empty()
            && names.iter().all(|name| self.is_unused(name))
            && (is_bare
                || self.missing > 0
                || limited.is_some_and(|all| all.iter().any(|it| it.base == names[0].base)))
    }

    /// Takes one word into the gloss, or a bracket out of it.
    pub fn step(&mut self) {
        let [word] = self.rest.take(pattern!("^([^ ]+ )")).unwrap();
        let range =
            pattern!(r"^\(\$[01] *(?:≤|\\leq?) *([ij])(?:, *j)? *(?:≤|<|\\leq?)[^,;$]*\$\)$");
        let is_range =
            range.captures(word.source()).is_some_and(|it| self.is_new(&Name::plain(&it[1])));
        match word.key() {
            "B " if is_range => {}
            "B " => self.brackets(word),
            _ => self.gloss.push(word.spaced_source()),
        }
    }

    pub fn end_gloss(&mut self) {
        let gloss = self.gloss.concat();
        let gloss = gloss.trim_matches([' ', ',', ':', ';', '—', '–', '-']);
        if !gloss.is_empty() && !matches!(gloss, "and" | "each" | "follow" | "follows") {
            self.say(format!("— {gloss}"));
        }
    }
}
