//! Reads what there is, and what there is not.

use super::measure::Limit;
use super::{Fact, Reader};
use crate::statement::formula::{Condition, Symbol, Term, has};

impl Reader<'_> {
    /// "There is no pair $i$, $j$ such that $x_i = x_j$ and $y_i = y_j$."
    pub(super) fn no_such_pair(&mut self) -> Option<()> {
        self.expect(
            "there_is|there_are? no such? pair of? index|indices|integer? (? # ,|and # )?",
        )?;
        self.maybe(Self::qualifier);
        self.expect("exist? ,? such_that|that|with both?")?;
        let mut differences = Vec::new();
        while differences.is_empty() || self.eat("and") {
            let equation = self.relation()?;
            let (left, right) = equation.sides('=')?;
            differences.push(left.clone().related('≠', right.clone()));
        }
        self.holds(Condition::Any(differences));
        Some(())
    }

    /// "Each number from 1 to $n$ occurs exactly once."
    pub(super) fn each_once(&mut self) -> Option<()> {
        self.expect("each|every|all integer|number|value")?;
        let [('≥', first), ('≤', last)] = &self.limits()?[..] else { return None };
        self.expect("occur|appear|is_present|is_used exactly? once")?;
        self.eat("in given|this? permutation|line|array|sequence|list");
        let subject = self.position()?.pop()?;
        self.facts.push(Fact::Permutation(subject, Some((first.clone(), last.clone()))));
        Some(())
    }

    /// "None of them is 0."
    pub(super) fn none_of(&mut self) -> Option<()> {
        if self.eat("no character|letter except|other_than|but") {
            let end = (self.at..self.tokens.len())
                .find(|&at| has(&self.tokens[at..=at], "occur|appear"))?;
            has(self.tokens.get(end + 1..=end + 1)?, "in").then_some(())?;
            return self.with_later_subjects(end, end + 2, Self::letters);
        }
        let subjects = self.expect("none|neither of").and_then(|()| self.subjects())?;
        let value = self.expect("is|are equal_to?").and_then(|()| self.amount())?;
        self.bound(&subjects, &[('≠', value)]);
        Some(())
    }

    /// "Each of `S` and `G` occurs exactly once in the grid."
    pub(super) fn occurs(&mut self) -> Option<()> {
        self.eat("each_of? character|letter?");
        let mut letters = Vec::new();
        while letters.is_empty() || self.eat(",_and|and|,") {
            letters.push(self.power().filter(|it| matches!(it, Term::Quoted(_)))?);
        }
        self.expect("each? occur|appear|exist")?;
        let relation = if self.eat("at least") {
            '≥'
        } else if self.eat("at most") {
            '≤'
        } else {
            self.expect("exactly").map(|()| '=')?
        };
        let [string] = &self.expect("once in|among whole?").and_then(|()| self.subjects())?[..]
        else {
            return None;
        };
        // "In each row" is another rule.
        (!has(&self.tokens, "in each|every") && string.symbol()?.subscripts != ["i"])
            .then_some(())?;
        let counts = Vec::from_iter(
            letters.into_iter().map(|it| Term::Call("total", vec![string.clone(), it])),
        );
        self.bound(&counts, &[(relation, Term::number(1))]);
        Some(())
    }

    /// "…, and so is $B_i$."
    pub(super) fn likewise(&mut self) -> Option<()> {
        let other = self.expect("so is").and_then(|()| self.term())?;
        let [Fact::Holds(condition)] = &self.facts[..] else { return None };
        let mut condition = condition.clone();
        let [subject] = &self.last_subjects[..] else { return None };
        condition.replace(subject, &other);
        self.holds(condition);
        Some(())
    }

    /// "At least one of $a_i$ is 0."
    pub(super) fn at_least_one(&mut self) -> Option<()> {
        let limits = self.counts()?;
        let subjects = self.expect("of").and_then(|()| self.subjects())?;
        self.expect("is|are")?;
        let (relation, value) = if self.eat("not|non") {
            ('≠', self.amount()?)
        } else if self.eat("positive") {
            ('>', Term::number(0))
        } else {
            let [limit] = &self.limits().or_else(|| Some(vec![('=', self.amount()?)]))?[..] else {
                return None;
            };
            limit.clone()
        };
        let is_value = |it: &Term| it.clone().related(relation, value.clone());

        match &subjects[..] {
            [string] if self.sheet.has_text(string.symbol()?) => {
                (relation == '=').then_some(())?;
                self.bound(&[Term::Call("total", vec![string.clone(), value])], &limits);
            }
            [array] => self.facts.push(Fact::Count(is_value(array), limits)),
            _ if limits == [('≥', Term::number(1))] => {
                self.holds(Condition::Any(subjects.iter().map(is_value).collect()))
            }
            _ => return None,
        }
        Some(())
    }

    /// "There is at least one $i$ such that $a_i = 0$", "… one query of the first type"
    pub(super) fn existence(&mut self) -> Option<()> {
        self.expect("there is|are|will_be|exist")?;
        let is_any = self.eat("one or more") || self.sees("query");
        let limits = if is_any { vec![('≥', Term::number(1))] } else { self.counts()? };
        if self.maybe(Self::query_kinds).is_some() {
            let [key] = &std::mem::take(&mut self.scope.queries)[..] else { return None };
            self.facts.push(Fact::Queries(key.clone(), limits));
            return Some(());
        }
        (self.eat("index|integer? #") || self.eat("pair|cell|square? ( # , # )")).then_some(())?;
        self.maybe(Self::qualifier);
        let condition =
            self.expect("such_that|with|satisfying|for_which").and_then(|()| self.condition())?;
        match condition.sides('=') {
            Some((cell @ Term::Symbol(it), letter @ Term::Quoted(_)))
                if it.subscripts.len() == 2 =>
            {
                self.bound(&[Term::Call("total", vec![cell.clone(), letter.clone()])], &limits);
            }
            _ => self.facts.push(Fact::Count(condition, limits)),
        }
        Some(())
    }

    /// The "one" of "one $i$" is no factor.
    fn counts(&mut self) -> Option<Vec<Limit>> {
        self.limits().filter(|limits| {
            limits.iter().all(|(_, it)| it.symbols().iter().all(|it| self.sheet.is_name(&it.base)))
        })
    }

    /// "No two points coincide."
    pub(super) fn no_two_alike(&mut self) -> Option<()> {
        if self.eat("no two neighboring|neighbouring|adjacent|consecutive character|letter in|of") {
            let string = self.subjects()?.pop()?;
            let character = |subscript: &str| {
                string.map(&mut |it| Symbol { subscripts: vec![subscript.into()], ..it.clone() })
            };
            self.expect("are equal|same")?;
            self.holds(character("i").related('≠', character("i+1")));
            return (!self.sheet.is_many(*self.sheet.named(string.symbol()?).first()?))
                .then_some(());
        }
        self.expect("there_are? no two of?")?;
        let subjects = self
            .maybe(Self::subjects)
            .or_else(|| self.eat("given? ~").then(|| self.position())?)?;
        let is_placed = |this: &mut Self| {
            this.eat("is|are|lie|stand|located|placed|situated|share|occupy|have* at|in|on? same|one point|position|cell|place|location|square|coordinate")
        };
        (self.eat("coincide|are_equal|are_same|are_identical") || is_placed(self)).then_some(())?;
        self.facts.push(Fact::Distinct(subjects));
        Some(())
    }
}
