//! Reads limits that are put in words.

use super::{Fact, Reader};
use crate::statement::formula::token::Token;
use crate::statement::formula::{Condition, Term, counting};

const RELATIONS: [(&str, char); 10] = [
    ("at_most|up_to|not_exceed|not_exceeding|≤|bounded_by", '≤'),
    ("no|not be? more|greater|larger|longer|bigger|higher than|that", '≤'),
    ("less|smaller than? or equal to?", '≤'),
    ("at_least|≥", '≥'),
    ("no|not be? less|smaller|shorter|fewer than", '≥'),
    ("greater|larger|more than? or equal to?", '≥'),
    ("strictly? less|smaller|shorter than", '<'),
    ("strictly? greater|larger|more|longer than", '>'),
    ("not_equal_to|different_from|other_than", '≠'),
    ("exactly|equal_to|equal", '='),
];

const COUNTS: [&str; 11] =
    ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];

/// A relation, and the term on its right.
pub(in crate::statement) type Limit = (char, Term);

impl Reader<'_> {
    /// A term, or a number in words.
    pub(super) fn amount(&mut self) -> Option<Term> {
        if let Some(count) =
            COUNTS.iter().position(|word| self.peek() == Some(&Token::Word((*word).into())))
        {
            self.at += 1;
            return Some(Term::number(count));
        }
        self.attempt(|it| it.term().filter(|term| *term != Term::Dots))
    }

    /// "between 1 and 9", "at least 1 and at most 9"
    pub(super) fn limits(&mut self) -> Option<Vec<Limit>> {
        let mut limits = self.maybe(Self::limit)?;
        while let Some(more) =
            self.maybe(|this| this.expect(",? and|but is|are|does|do?").and_then(|()| this.limit()))
        {
            limits.extend(more);
        }
        Some(limits)
    }

    /// The same, or a bare number.
    pub(super) fn size(&mut self) -> Option<Vec<Limit>> {
        self.limits().or_else(|| {
            self.maybe(|this| {
                let amount = this.amount().filter(|term| !matches!(term, Term::Quoted(_)))?;
                let last = this.maybe(|this| this.expect("to").and_then(|()| this.amount()));
                let _ = this.eat(",? inclusive") || this.eat("( inclusive )");
                Some(
                    last.map_or(vec![('=', amount.clone())], |last| {
                        vec![('≥', amount), ('≤', last)]
                    }),
                )
            })
        })
    }

    fn limit(&mut self) -> Option<Vec<Limit>> {
        self.eat("lie|lying|belong|range|ranging? in|within|to_range|to_segment|to_interval? range|interval|segment?");
        let ends = if let Some(ends) = self.interval() {
            ends
        } else if self.eat("between|from|of_between") {
            let first = self.amount()?;
            (first, self.expect("and|to|through").and_then(|()| self.amount())?)
        } else {
            let (_, relation) = RELATIONS.iter().find(|(phrase, _)| self.eat(phrase))?;
            return Some(vec![(*relation, self.amount()?)]);
        };
        let _ = self.eat("( both? inclusive|inclusively )")
            || self.eat(",? both? inclusive|inclusively");
        Some(vec![('≥', ends.0), ('≤', ends.1)])
    }

    pub(super) fn bound(&mut self, subjects: &[Term], limits: &[Limit]) {
        let subjects = subjects.to_vec();
        let flipped = |relation| if relation == '≥' { '≤' } else { '<' };
        if let [(low @ ('≥' | '>'), first), (high @ ('≤' | '<'), last)] = limits {
            let links = vec![vec![first.clone()], subjects, vec![last.clone()]];
            return self.holds(Condition::Chain(links, vec![flipped(*low), *high]));
        }
        for (relation, term) in limits {
            let mut links = vec![subjects.clone(), vec![term.clone()]];
            let is_lower = "≥>".contains(*relation)
                && !matches!(subjects[..], [Term::Call("count" | "total", _), ..]);
            if is_lower {
                links.reverse();
            }
            self.holds(Condition::Chain(
                links,
                vec![if is_lower { flipped(*relation) } else { *relation }],
            ));
        }
    }

    pub(super) fn bound_length(&mut self, subjects: &[Term], limits: &[Limit]) {
        self.bound(&lengths(subjects), limits);
    }

    /// "either `L` or `R`", "one of 1, 2, or 3"
    pub(super) fn choice(&mut self, subjects: &[Term]) -> Option<()> {
        let is_listed = self.eat(
            "one of following? two|three|four? character|letter|value|integer|string|word? :?",
        );
        self.eat("equal_to|equal? either? equal_to|to? character|letter|string|word?");
        let mut members = Vec::new();
        loop {
            members.push(self.amount().or_else(|| self.eat("…").then_some(Term::Dots))?);
            self.maybe(Self::gloss);
            let start = self.at;
            self.eat(if is_listed { ",? or|and?" } else { ",? or? to|character|letter?" });
            let is_by_dots = members.last() == Some(&Term::Dots);
            let is_member = matches!(
                self.peek(),
                Some(Token::Number(_) | Token::Quoted(_) | Token::Sign('…' | '-'))
            );
            if !is_member || self.sees("# ≤|<") || (self.at == start && !is_by_dots) {
                self.at = start;
                break;
            }
        }
        let members = spelled_out(members);
        if let Some((first, last)) = counting(&members) {
            self.bound(subjects, &[('≥', first), ('≤', last)]);
            return Some(());
        }
        for subject in subjects {
            let fact = match &members[..] {
                [Term::Set(members)] => {
                    Fact::Holds(Condition::In(subject.clone(), members.clone()))
                }
                [only] => Fact::Holds(subject.clone().related('=', only.clone())),
                _ if members.contains(&Term::Dots) => return None,
                _ => Fact::Holds(Condition::In(subject.clone(), members.clone())),
            };
            self.facts.push(fact);
        }
        Some(())
    }

    /// A few words in brackets that say what a value means.
    pub(super) fn gloss(&mut self) -> Option<()> {
        let start = self.at;
        self.expect("( ~ ~* )")?;
        super::remark::is_harmless(&self.tokens[start..self.at]).then_some(())
    }
}

pub(super) fn lengths(subjects: &[Term]) -> Vec<Term> {
    subjects.iter().map(|subject| subject.clone().inside("len")).collect()
}

/// With the characters that dots leave out.
fn spelled_out(mut members: Vec<Term>) -> Vec<Term> {
    let letter =
        |term: &Term| if let Term::Quoted(text) = term { text.parse::<char>().ok() } else { None };
    if let Some(at) = members.iter().position(|it| *it == Term::Dots).filter(|&at| at > 0)
        && let Some((first, last)) =
            letter(&members[at - 1]).zip(members.get(at + 1).and_then(letter))
    {
        members.splice(at..=at, (first..last).skip(1).take(128).map(|it| Term::Quoted(it.into())));
    }
    members
}
