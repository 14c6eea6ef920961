//! Reads what a sentence says of its subject.

use super::measure::lengths;
use super::{ASCENDING, Fact, Reader};
use crate::statement::formula::token::Token;
use crate::statement::formula::{Condition, Term, counting, has};

const VERB: &str = "is|are|will|does|do|be|guaranteed_to|always|all|each|both|given_as|written_as|follow|go|can_be|can_only_be|given*";
const DISTINCT: &str = "pairwise|pairwisely|mutually? distinct|different|unique from_each_other?";

/// Each with its clause.
pub(super) const ORDERS: [(&str, &str); 5] = [
    ("strictly increasing|ascending", "increasing"),
    ("non decreasing|descending", "sorted"),
    ("strictly decreasing|descending", "decreasing"),
    ("non increasing|ascending", "non_increasing"),
    ("increasing|ascending", ASCENDING),
];
const PROPERTIES: [(&str, &str); 4] = [
    ("prime number|integer?", "prime"),
    ("power of two|2", "power_of_two"),
    ("regular|balanced|correct|valid bracket|parenthesis|parentheses sequence|string", "balanced"),
    ("symmetric", "symmetric"),
];

impl Reader<'_> {
    /// A subject, and one thing or more that is said of it.
    pub(super) fn description(&mut self) -> Option<()> {
        let is_given = self.eat("you_are_given|given_is|given_are");
        let subjects = self.subjects()?;
        self.last_subjects.clone_from(&subjects);
        // "The length of S, |S|, is…", "the sum of |s| (length of s)"
        let _ = self.eat(", ‖ # ‖ ,") || self.eat("( length of # )");
        if subjects.iter().any(|subject| matches!(subject, Term::Call("sum", _))) {
            self.eat("(");
            let _ = self.over_tests() || self.over_queries();
            self.eat(")");
        }
        let mut is_said = is_given;
        while self.maybe(|this| this.linked_predicate(&subjects, !is_said)).is_some() {
            is_said = true;
        }
        is_said.then_some(())
    }

    pub(super) fn linked_predicate(&mut self, subjects: &[Term], is_first: bool) -> Option<()> {
        (!self.sees(", that is")).then_some(())?;
        if !is_first {
            self.eat(",? and|but? that|which|each_of_which?");
        }
        let start = self.at;
        // "It can be a string" only allows it, but "it can be `L` or `R`" lists all.
        let is_choice = self.sees("can");
        self.eat(VERB);
        let has_verb = self.at > start;
        if is_choice {
            let start = self.at;
            return self.choice(subjects).filter(|()| has(&self.tokens[start..self.at], "or"));
        }
        self.maybe(|this| this.kind(subjects))
            .or_else(|| self.maybe(|this| this.arithmetic(subjects)))
            .or_else(|| self.maybe(|this| this.structure(subjects)))
            .or_else(|| self.maybe(|this| this.length(subjects)))
            .or_else(|| self.maybe(|this| this.contents(subjects)))
            .or_else(|| self.maybe(|this| this.mixed_choice(subjects).filter(|()| has_verb)))
            .or_else(|| {
                self.maybe(|this| {
                    this.choice(subjects)
                        .filter(|()| has_verb || this.tokens[start] == Token::Word("equals".into()))
                })
            })
            .or_else(|| self.maybe(|this| this.value(subjects)))
    }

    pub(super) fn each(&mut self, subjects: &[Term], fact: impl Fn(Term) -> Fact) {
        self.facts.extend(subjects.iter().cloned().map(fact));
    }

    fn kind(&mut self, subjects: &[Term]) -> Option<()> {
        if self.eat("real|decimal|floating_point number|value") {
            self.each(subjects, |it| Fact::Real(it, None));
        } else if self.eat("binary string?") {
            self.each(subjects, |it| Fact::Alphabet(it, "01".into()));
        } else if self.eat("array|sequence|list of?") {
            self.maybe(|this| this.sees("# ~").then(|| this.term())?);
        } else if self.eat("string|word") {
            self.each(subjects, Fact::Text);
            self.maybe(|this| this.expect("of").and_then(|()| this.makeup(subjects)));
        } else if self.eat("given|written? with|has|have") {
            let [('≤' | '=', digits)] = &self.size()?[..] else { return None };
            self.expect("digit_after_decimal_point|decimal_place|decimal_digit|digit_after_point")?;
            self.each(subjects, |it| Fact::Real(it, Some(digits.clone())));
        } else if !self.eat("integer|whole_number|number|integral number|value?") {
            // "c is a lowercase letter"
            self.eat("single");
            (self.sees("~") && !self.sees("either|one|zero|from|between|character|letter|only"))
                .then_some(())?;
            let characters: Vec<Term> =
                subjects.iter().map(|it| it.clone().inside("single")).collect();
            self.letters(&characters)?;
        }
        Some(())
    }

    fn arithmetic(&mut self, subjects: &[Term]) -> Option<()> {
        const SIGNS: [(&str, char, i32); 5] = [
            ("strictly? positive", '>', 0),
            ("non negative", '≥', 0),
            ("negative", '<', 0),
            ("non_zero|nonzero|not_zero", '≠', 0),
            ("non positive", '≤', 0),
        ];
        if let Some((_, relation, limit)) = SIGNS.iter().find(|(phrase, ..)| self.eat(phrase)) {
            self.bound(subjects, &[(*relation, Term::number(limit))]);
            return Some(());
        }
        let (modulus, relation) = if self.eat("even") {
            (Term::number(2), '=')
        } else if self.eat("odd") {
            (Term::number(2), '≠')
        } else if self.eat("divide|divisor_of") {
            let multiple = self.term()?;
            self.each(subjects, |it| {
                Fact::Holds(multiple.clone().with('%', it).related('=', Term::number(0)))
            });
            return Some(());
        } else if self.eat("coprime|relatively_prime") {
            let gcd = Term::Call("gcd", subjects.to_vec());
            return (subjects.len() == 2).then(|| self.holds(gcd.related('=', Term::number(1))));
        } else {
            let relation = if self.eat("not|neither|nor") { '≠' } else { '=' };
            (self.expect("multiple_of|divisible_by").and_then(|()| self.amount())?, relation)
        };
        let is_odd = relation == '≠' && modulus == Term::number(2);
        let (relation, rest) = if is_odd { ('=', 1) } else { (relation, 0) };
        self.each(subjects, |it| {
            Fact::Holds(it.with('%', modulus.clone()).related(relation, Term::number(rest)))
        });
        Some(())
    }

    fn structure(&mut self, subjects: &[Term]) -> Option<()> {
        const APART: &str =
            "at|in|on|have|has distinct|different point|position|cell|square|coordinate|location";
        if self.eat(APART) || (!self.sees("different from #") && self.eat(DISTINCT)) {
            self.facts.push(Fact::Distinct(subjects.to_vec()));
        } else if self.eat("form? valid? permutation") {
            let ends = self.maybe(Self::permuted);
            if ends.is_none() && self.eat("of array|string|sequence?") {
                let model = self.term()?;
                self.each(subjects, |it| Fact::Rearranged(it, model.clone()));
                return Some(());
            }
            self.each(subjects, |it| Fact::Permutation(it, ends.clone()));
        } else {
            let property = PROPERTIES.iter().find(|(phrase, _)| self.eat(phrase));
            let (_, name) = property.or_else(|| {
                ORDERS
                    .iter()
                    .find(|(how, _)| self.eat(&format!("sorted|given|listed? in? {how} order?")))
            })?;
            self.each(subjects, |it| Fact::Property(name, it));
        }
        Some(())
    }

    /// The first and the last of the numbers in a permutation.
    fn permuted(&mut self) -> Option<(Term, Term)> {
        self.expect("of integer|number|sequence?")?;
        if self.sees("# integer|number|element from|#") {
            self.at += 2;
        }
        if let Some([('≥', first), ('≤', last)]) =
            self.maybe(|this| this.size().filter(|it| it.len() == 2)).as_deref()
        {
            return Some((first.clone(), last.clone()));
        }
        let is_length = self.eat("length|size");
        match &self.list()?[..] {
            [Term::Tuple(terms) | Term::Set(terms)] => counting(terms),
            [last] if is_length || self.eat("element|integer|number") => {
                Some((Term::number(1), last.clone()))
            }
            terms => counting(terms),
        }
    }

    fn length(&mut self, subjects: &[Term]) -> Option<()> {
        if self.eat("non|not empty") {
            self.each(subjects, Fact::Text);
        } else if self.eat("of|has|have|with? even length") {
            self.each(subjects, |it| {
                Fact::Holds(
                    it.inside("len").with('%', Term::number(2)).related('=', Term::number(0)),
                )
            });
        } else if self.eat("of|has|have|with same|equal length") {
            let links = lengths(subjects).into_iter().map(|length| vec![length]).collect();
            let relations = vec!['='; subjects.len().checked_sub(1).filter(|&it| it > 0)?];
            self.holds(Condition::Chain(links, relations));
        } else if self
            .eat("of|has|have|having|with|whose|its|their? length of? is|are|does|do|will? be?")
        {
            let limits = self.size()?;
            self.bound_length(subjects, &limits);
            self.eat("character|letter|symbol? each?");
        } else {
            let limits = self.size()?;
            self.expect("character|letter|symbol long")?;
            self.bound_length(subjects, &limits);
        }
        Some(())
    }

    fn contents(&mut self, subjects: &[Term]) -> Option<()> {
        const CONSISTS: &str = "only? consist|consisting|composed|made|made_up|formed|comprised \
                                only|solely|entirely? of|from";
        if self.eat(CONSISTS)
            || self.eat("only contain|containing")
            || self.eat("contain|containing only")
        {
            return self.makeup(subjects);
        }
        if self.maybe(|this| this.no_leading_zeros(subjects)).is_some()
            || self.maybe(|this| this.end_character(subjects)).is_some()
        {
            return Some(());
        }
        self.expect("contain|containing|has|have")?;
        if self.eat("each of") {
            let start = self.facts.len();
            self.letters(subjects)?;
            let Some(Fact::Alphabet(_, letters)) = self.facts.drain(start..).next() else {
                return None;
            };
            self.expect("exactly once")?;
            for (subject, letter) in
                subjects.iter().flat_map(|it| letters.chars().map(move |letter| (it, letter)))
            {
                let count = Term::Call("count", vec![subject.clone(), Term::Quoted(letter.into())]);
                self.holds(count.related('=', Term::number(1)));
            }
            return Some(());
        }
        self.maybe(|this| this.counted_characters(subjects, false)).or_else(|| {
            // Without "only", it takes a length to say that there is nothing else.
            let start = self.at;
            self.size().filter(|_| self.sees("~"))?;
            self.at = start;
            self.makeup(subjects)
        })
    }

    /// "`S`, `G`, or a lowercase letter", "between 1 and N or -1", "equal", "not 0"
    fn mixed_choice(&mut self, subjects: &[Term]) -> Option<()> {
        let start = self.at;
        if matches!(self.peek()?, Token::Quoted(_)) {
            self.letters(&Vec::from_iter(subjects.iter().map(|it| it.clone().inside("single"))))?;
            return has(&self.tokens[start..self.at], "or ~").then_some(());
        }
        if self.eat("equal|same") && subjects.len() > 1 && (self.is_done() || self.sees(",|and")) {
            let links = subjects.iter().map(|it| vec![it.clone()]).collect();
            self.holds(Condition::Chain(links, vec!['='; subjects.len() - 1]));
            return Some(());
        }
        self.at = start;
        if self.eat("not") {
            let value = self.amount()?;
            self.bound(subjects, &[('≠', value)]);
            return Some(());
        }
        let [('≥', first), ('≤', last)] = &self.limits()?[..] else { return None };
        let other = self.expect(",? or").and_then(|()| self.term())?;
        self.each(subjects, |it| {
            let links = [first, &it, last].map(|term| vec![term.clone()]).into();
            Fact::Holds(Condition::Any(vec![
                it.related('=', other.clone()),
                Condition::Chain(links, vec!['≤'; 2]),
            ]))
        });
        Some(())
    }

    fn value(&mut self, subjects: &[Term]) -> Option<()> {
        if self.eat("satisfying|satisfy|satisfies|such_that|with|where") {
            let condition = self.condition()?;
            self.holds(condition);
            return Some(());
        }
        let is_absolute = self.eat("with|whose|has|have? absolute value that? is|does?");
        let limits = self.limits()?;
        if is_absolute || self.eat("by|in their|its? absolute value") {
            let sizes: Vec<Term> = subjects.iter().map(|it| it.clone().inside("abs")).collect();
            self.bound(&sizes, &limits);
        } else {
            self.bound(subjects, &limits);
            if subjects.iter().all(|subject| matches!(subject, Term::Call("len" | "sum", _))) {
                self.eat("character|letter|symbol");
            }
        }
        Some(())
    }
}
