//! Numbers and arrays of them, and what the words around them say.

use super::contents::{CHOICE, GLOSS, Head, Named, Reader};
use super::names::{self, Name};
use crate::statement::layout::{Indices, Kind};

impl Reader<'_, '_> {
    pub(super) fn numbers(&mut self, mut head: Head) -> bool {
        let kind = match &head.words {
            words if words.contains("real") || words.contains("floating") => Kind::Real,
            words if words.contains("integer") || words.contains("permutation") => Kind::Integer,
            _ => Kind::Unknown,
        };
        let early = self.rest.take(pattern!("^(B )(?:: )?")).map(|[it]| it);
        early.into_iter().for_each(|it| self.brackets(it));
        let order = self
            .rest
            .take(pattern!("^(?:, )?(?:given |sorted )?(in (?:strictly )?[a-z-]+ order )"));
        let start = self.rest.key().len();
        let mut named = self.names();
        if named.is_none() && self.rest.key().len() < start {
            return false;
        }
        if head.is_sequence || head.count.is_some() && self.rest.has(pattern!("^(, |: |— )?L ")) {
            self.elements(&mut head);
            if self.rest.has(pattern!("^(, |: |— )?L ")) {
                named = self.names().or(named);
            }
        }
        let fixed = head.count.as_ref().and_then(|count| count.parse::<usize>().ok());
        let is_plural = head.words.ends_with("s ") || head.is_sequence;
        let is_array = |names: &[Name]| match fixed {
            Some(count) => {
                count > 1
                    && names.len() == 1
                    && names[0].running() > usize::from(self.context.is_repeated)
            }
            None => {
                head.count.is_some()
                    || head.is_sequence
                    || is_plural && !self.context.is_repeated && names.len() == 1
            }
        };
        let count = head.count.clone().or(self.context.size.clone()).map(Indices::up_to);
        let (singles, array) = match named {
            Some(Named::Run(name, indices)) => {
                let is_counted = indices.first == "1" && head.count.is_some();
                (Vec::new(), Some((name, count.filter(|_| is_counted).or(Some(indices)))))
            }
            Some(Named::Singles(names)) if self.is_spelled_out(&names) => {
                let (name, indices) = names[0].running_to(&names[names.len() - 1]).unwrap();
                (Vec::new(), Some((name, Some(indices))))
            }
            Some(Named::Singles(names)) if !is_array(&names) => (names, None),
            Some(Named::Singles(names)) if names.len() == 1 => {
                (Vec::new(), Some((names[0].clone(), count)))
            }
            Some(Named::Singles(_)) => return false,
            None if head.words.is_empty()
                || self.rest.has(pattern!("^of [a-z]")) && head.is_sequence =>
            {
                return false;
            }
            None if head.count.is_none()
                && self.rest.has(pattern!("^[—,:] a (binary )?string ")) =>
            {
                return false;
            }
            None if fixed.is_none() && (head.count.is_some() || head.is_sequence) => {
                (Vec::new(), Some((self.array_name(), count)))
            }
            None => {
                let wanted = fixed.unwrap_or(1);
                let later = self.later_names(|_| true);
                if later.len() == wanted || is_plural && fixed.is_none() && later.len() > 1 {
                    (later, None)
                } else if is_plural && fixed.is_none() || later.len() > 1 {
                    return false;
                } else if wanted == 1 {
                    (vec![self.fresh("x y z")], None)
                } else {
                    (Vec::new(), Some((self.array_name(), count)))
                }
            }
        };
        let mut names = Vec::from_iter(singles.iter().map(|name| self.push(name, kind, None)));
        match array {
            Some((_, None)) => return false,
            Some((name, indices)) => names.push(self.push(&name, kind, indices)),
            None => self.missing = fixed.unwrap_or(self.missing).saturating_sub(names.len()),
        }
        self.qualities(&head.words, &names);
        if let Some([order]) = order {
            self.say(format!("${}$ is {}", names.join(", "), order.source()));
        }
        self.number_tail(&names);
        true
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
            "^(|,|and|or|integers?|numbers?|values?|elements?|reals?|floatingpoint|floating|point|array|sequence|list|pairwise|\
             positive|natural|nonnegative|nonempty|more|given|corresponding|single|only|space|initial|original)$"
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
        const EACH: &str = "(?:, )?(?:and )?(?:(?:each|all) (?:of (?:them|which) |number |integer )?)?\
                            (?:which |that )?(?:is |are |being )?";
        let range = pattern!(&format!(
            "^{EACH}(?:ranging |lying |in range )?(?:from|between) ([VEN] )(?:to|and) ([VEN] )(?:(?:, )?inclusive(?:ly)? )?"
        ));
        let most = pattern!(&format!(
            "^{EACH}(?:not exceeding|(?:do|does) not exceed|at most|not? (?:greater|more|larger) than) ([VEN] )"
        ));
        let other = pattern!(
            "^(?:, )?(?:each (?:of (?:them|which) )?(?:is |are |being |equals? )+|(?:given |written |listed |provided )?(?:in|without|with|sorted|such|not|having) )"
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
                    "^(?:, )?(?:each (?:of (?:them|which) )?(?:is |are |being )?|given |written |listed |provided )?"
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
