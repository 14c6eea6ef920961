//! Numbers and arrays of them, and what the words around them say.

use super::contents::{CHOICE, GLOSS, Head, LineReader, Named};
use super::names::{self, Name};
use crate::statement::layout::{Indices, Kind};

enum Values {
    Singles(Vec<Name>),
    Array(Name, Indices),
}

impl LineReader<'_, '_> {
    pub(super) fn numbers(&mut self, mut head: Head) -> Option<()> {
        let kind = match &head.words {
            words if words.contains("real") || words.contains("floating") => Kind::Real,
            words if words.contains("integer") || words.contains("permutation") => Kind::Integer,
            _ => Kind::Unknown,
        };
        if let Some([limit]) = self.rest.take(pattern!("^(B )(?:: )?")) {
            self.brackets(limit);
        }
        let order = pattern!("^(?:, )?(?:given |sorted )?(in (?:strictly )?[a-z-]+ order )");
        let order = self.rest.take(order);
        let start = self.rest.key().len();
        let mut named = self.names();
        // Names that are not understood, such as `x_1, y_1, …, x_n, y_n`, or lengths.
        if named.is_none() && (self.rest.key().len() < start || self.rest.has(pattern!("^E "))) {
            return None;
        }
        let list = pattern!("^(, |: |— )?L ");
        if head.is_sequence || head.count.is_some() && self.rest.has(list) {
            self.elements(&mut head);
            if self.rest.has(list) {
                named = self.names().or(named);
            }
        }
        let values = match named {
            Some(named) => self.named(named, &head)?,
            None => self.unnamed(&head)?,
        };
        let names = match values {
            Values::Array(name, indices) => vec![self.push(&name, kind, Some(indices))],
            Values::Singles(names) => {
                self.missing = head.fixed().unwrap_or(self.missing).saturating_sub(names.len());
                names.iter().map(|name| self.push(name, kind, None)).collect()
            }
        };
        self.qualities(&head.words, &names);
        if let Some([order]) = order {
            self.say(format!("${}$ is {}", names.join(", "), order.source()));
        }
        self.number_tail(&names);
        Some(())
    }

    fn array(&self, name: Name, head: &Head) -> Option<Values> {
        let count = head.count.as_ref().or(self.context.size.as_ref())?;
        Some(Values::Array(name, Indices::up_to(count)))
    }

    fn named(&self, named: Named, head: &Head) -> Option<Values> {
        let names = match named {
            // Where the count and the last index differ, the index is the likelier slip.
            Named::Run(name, indices) if indices.first == "1" && head.count.is_some() => {
                return self.array(name, head);
            }
            Named::Run(name, indices) => return Some(Values::Array(name, indices)),
            Named::Singles(names) => names,
        };
        if self.is_spelled_out(&names) {
            let (name, indices) = names[0].running_to(names.last()?)?;
            return Some(Values::Array(name, indices));
        }
        let (is_lone, is_repeated) = (names.len() == 1, self.context.is_repeated);
        let is_array = match head.fixed() {
            Some(count) => count > 1 && is_lone && names[0].running() > usize::from(is_repeated),
            None => head.is_many() || head.is_plural() && is_lone && !is_repeated,
        };
        match is_array {
            true => self.array(names[0].clone(), head).filter(|_| is_lone),
            false => Some(Values::Singles(names)),
        }
    }

    /// Takes the names from later formulas, or else invents them.
    fn unnamed(&self, head: &Head) -> Option<Values> {
        let is_of_things = head.is_sequence && self.rest.has(pattern!("^of [a-z]"));
        let is_text = head.count.is_none() && self.rest.has(pattern!("^[—,:] a (binary )?string "));
        if head.words.is_empty() || is_of_things || is_text {
            return None;
        } else if head.fixed().is_none() && head.is_many() {
            return self.array(self.array_name(), head);
        }
        let (wanted, later) = (head.fixed().unwrap_or(1), self.later_names(|_| true));
        let is_any_number = head.is_plural() && head.fixed().is_none();
        if later.len() == wanted || is_any_number && later.len() > 1 {
            Some(Values::Singles(later))
        } else if is_any_number || later.len() > 1 {
            None
        } else if wanted == 1 {
            Some(Values::Singles(vec![self.fresh("x y z")]))
        } else {
            self.array(self.array_name(), head)
        }
    }

    /// Whether names such as `a_1, a_2, a_3` are limited as `a_i`.
    fn is_spelled_out(&self, names: &[Name]) -> bool {
        let Some((array, indices)) = names[0].running_to(&names[names.len() - 1]) else {
            return false;
        };
        let span = indices.last.parse::<usize>().ok().zip(indices.first.parse::<usize>().ok());
        let is_element = |name: &Name| name.base == array.base && name.running() > array.running();
        span.is_some_and(|(last, first)| last.checked_sub(first) == Some(names.len() - 1))
            && names.iter().all(|name| name.base == array.base)
            && names::mentioned(self.rest.source()).iter().any(is_element)
    }

    fn array_name(&self) -> Name {
        let indexed = self.later_names(|name| name.running() > 0);
        let named = self.rest.cuts().find_map(|(_, mut rest)| {
            let [name] = rest.take(pattern!("^(?:array|sequence|permutation|matrix) (V )"))?;
            names::list(&name.formula())?.pop()?.filter(|name| self.is_new(name))
        });
        let limit = self.rest.words().find(|(key, _)| *key == "B").map_or("", |(_, source)| source);
        let limited = self.later_names(|name| names::mentioned(limit).contains(name));
        indexed
            .into_iter()
            .chain(named)
            .chain(limited)
            .next()
            .unwrap_or_else(|| self.fresh("a b c d e"))
    }

    /// Of the adjectives before "integers".
    fn qualities(&mut self, words: &str, names: &[String]) {
        let all = names.join(", ");
        let has_least = pattern!(r"[0-9] *(≤|<|\\l[et])").is_match(self.rest.source());
        let is_plain = pattern!(
            "^(|,|and|or|integers?|numbers?|values?|elements?|reals?|floatingpoint|floating|\
             point|array|sequence|list|pairwise|\
             positive|natural|nonnegative|nonempty|more|given|corresponding|single|only|space|\
             initial|original)$"
        );
        for word in words.replace("non ", "non").replace('-', "").split(' ') {
            self.say(match word {
                "positive" | "natural" if !has_least => format!("${all} \\ge 1$"),
                "nonnegative" if !has_least => format!("${all} \\ge 0$"),
                "nonzero" => format!("${all} \\ne 0$"),
                "distinct" | "different" | "unique" => format!("${all}$ are distinct"),
                "permutation" => format!("${all}$ is a permutation"),
                _ if is_plain.is_match(word) => continue,
                _ => format!("${all}$ is {word}"),
            });
        }
    }

    /// Reads "from 1 to $n$" and its like.
    fn number_tail(&mut self, names: &[String]) {
        const EACH: &str = "(?:, )?(?:and )?(?:(?:each|all) (?:of (?:them|which) |number |\
            integer )?)?\
                            (?:which |that )?(?:is |are |being )?";
        let range = pattern!(&format!(
            "^{EACH}(?:ranging |lying |in range )?(?:from|between) ([VEN] )(?:to|and) ([VEN] )(?:\
             (?:, )?inclusive(?:ly)? )?"
        ));
        let most = pattern!(&format!(
            "^{EACH}(?:not exceeding|(?:do|does) not exceed|at most|not? \
             (?:greater|more|larger) than) ([VEN] )"
        ));
        let other = pattern!(
            "^(?:, )?(?:each (?:of (?:them|which) )?(?:is |are |being |equals? )+|\
             (?:given |written |listed |provided )?(?:in|without|with|sorted|such|not|having) )"
        );
        let all = names.join(", ");
        loop {
            if let Some([least, most]) = self.rest.take(range) {
                self.say(format!("${} \\le {all} \\le {}$", least.formula(), most.formula()));
            } else if let Some([choice]) = self.rest.take(pattern!(CHOICE)) {
                self.say(format!("${all}$ is {}", choice.source()));
            } else if let Some([most]) = self.rest.take(most) {
                self.say(format!("${all} \\le {}$", most.formula()));
            } else if self.limits() || self.rest.skip(pattern!("^(?:, )?(satisfying|such that) ")) {
            } else if self.rest.has(other)
                && !self.rest.has(pattern!("^(, )?in (each|a single|one) "))
            {
                self.rest.skip(pattern!(
                    "^(?:, )?(?:each (?:of (?:them|which) )?(?:is |are |being )?|given |written |\
                     listed |provided )?"
                ));
                let claim = self.rest.until(pattern!(&format!(
                    "^(?:{GLOSS}|and (?:an?|N) (?:integer|real|string))"
                )));
                self.say(format!("${all}$ is {}", claim.source()));
            } else {
                return;
            }
        }
    }
}
