//! Clauses for comparisons.

use super::site::Site;
use super::{Aspect, Clause, Form, Lowering, all};
use crate::statement::formula::{Condition, Symbol, Term, run_of};
use crate::statement::sheet::{Axis, RowId, VarId};

/// The lists of a chain multiply. No statement has more comparisons in one.
const MOST_CHAINS: usize = 100;

impl Lowering<'_> {
    pub(super) fn condition(&self, condition: &Condition) -> Option<Vec<Clause>> {
        if let Some(clauses) = self.all_pairs_differ(condition).or_else(|| self.mirrored(condition))
        {
            return Some(clauses);
        }
        match condition {
            Condition::All(parts) => all(parts.iter().map(|part| self.condition(part))),
            Condition::Chain(links, relations) => {
                match links.iter().position(|link| *link == [Term::Dots]) {
                    Some(dots) => self.ordered(links, relations, dots),
                    None => self.chains(links, relations),
                }
            }
            Condition::In(subject, members) => {
                self.each(subject, |site, subject| site.one_of(subject, members))
            }
            Condition::Any(parts) if let Some(choice) = as_choice(parts) => self.condition(&choice),
            Condition::Any(_) => {
                self.everywhere(&condition.terms(), |site| site.compound(condition))
            }
        }
    }

    fn chains(&self, links: &[Vec<Term>], relations: &[char]) -> Option<Vec<Clause>> {
        let mut chains = vec![Vec::new()];
        let mut families = 0;
        for link in links {
            let link = self.as_arrays(link);
            let members: Vec<Term> = link.iter().flat_map(|term| self.members(term)).collect();
            families += usize::from(members.len() > link.len());
            let longer = |chain: Vec<Term>| {
                members.iter().map(move |it| [&chain[..], std::slice::from_ref(it)].concat())
            };
            chains = chains.into_iter().flat_map(longer).collect();
            (chains.len() <= MOST_CHAINS && families < 2).then_some(())?;
        }
        all(chains.iter().map(|chain| {
            self.everywhere(&Vec::from_iter(chain), |site| site.chain(chain, relations))
        }))
    }

    /// One term for `a_1, a_2, a_3`, if that is all of an array.
    pub(super) fn as_arrays(&self, terms: &[Term]) -> Vec<Term> {
        let is_whole = |run: &Term| {
            self.members(run) == [run.clone()]
                && self.everywhere(&[run], |_| Some(Vec::new())).is_some()
        };
        let runs = terms.chunk_by(|one, other| one.running_to(other).is_some());
        runs.flat_map(|terms| {
            run_of(terms).filter(is_whole).map_or(terms.to_vec(), |run| vec![run])
        })
        .collect()
    }

    /// `0 < a_1 < a_2 < … < a_n < L`
    fn ordered(&self, links: &[Vec<Term>], relations: &[char], dots: usize) -> Option<Vec<Clause>> {
        let terms: Vec<Term> = links.iter().map(|link| link[0].clone()).collect();
        let mut spans = (dots.saturating_sub(4)..dots).flat_map(|start| {
            (dots + 1..terms.len().min(dots + 4)).rev().map(move |end| (start, end))
        });
        let (start, end, run) =
            spans.find_map(|(start, end)| Some((start, end, run_of(&terms[start..=end])?)))?;
        let inner = &relations[start..end];
        let name = match inner.iter().all(|it| *it == inner[0]).then_some(inner[0])? {
            '<' => "increasing",
            '≤' => "sorted",
            '>' => "decreasing",
            '≥' => "non_increasing",
            _ => return None,
        };
        let mut clauses = self.each(&run, |site, run| site.property(name, run))?;
        let mut outer = [&relations[..start], &relations[end..]].concat();
        // `0 = a_1` limits them all, and fixes the first.
        for (at, side, other) in
            [(start.checked_sub(1), start, start.wrapping_sub(1)), (Some(start), end, end + 1)]
        {
            if let Some(relation) = at.and_then(|at| outer.get_mut(at)).filter(|it| **it == '=') {
                *relation = if "<≤".contains(inner[0]) { '≤' } else { '≥' };
                clauses.extend(self.chains(&[links[side].clone(), links[other].clone()], &['='])?);
            }
        }
        if !outer.is_empty() {
            let links = [&links[..start], &[vec![run]], &links[end + 1..]].concat();
            clauses.splice(0..0, self.chains(&links, &outer)?);
        }
        Some(clauses)
    }
}

/// `x = 0 or x = 1`
fn as_choice(parts: &[Condition]) -> Option<Condition> {
    let sides: Vec<(&Term, &Term)> =
        parts.iter().map(|part| part.sides('=')).collect::<Option<_>>()?;
    let is_choice =
        sides.iter().all(|(left, right)| *left == sides[0].0 && right.symbols().is_empty());
    is_choice
        .then(|| Condition::In(sides[0].0.clone(), sides.iter().map(|it| it.1.clone()).collect()))
}

/// Whether rounding its divisions down changes nothing. That is so for an upper limit.
fn is_exact(term: &Term, is_upper_limit: bool) -> bool {
    match term {
        Term::Call("floor", _) => true,
        Term::Binary(top, '/', bottom) => {
            let rest = (**top).clone().with('%', (**bottom).clone());
            (is_upper_limit || rest.excess_over(&Term::number(0)) == Some(0))
                && is_exact(top, false)
        }
        Term::Call("min" | "max", parts) => parts.iter().all(|part| is_exact(part, is_upper_limit)),
        Term::Binary(left, '+' | '-', right) => {
            is_exact(left, is_upper_limit) && is_exact(right, false)
        }
        _ => term.parts().into_iter().all(|part| is_exact(part, false)),
    }
}

impl Site<'_> {
    /// One clause for each row that the chain reaches, so that each row shows its own limits.
    fn chain(&self, terms: &[Term], relations: &[char]) -> Option<Vec<Clause>> {
        if let Some(clauses) = self.digits(terms, relations) {
            return Some(clauses);
        }
        let terms = &self.as_characters(terms)[..];
        if self.is_conditional() {
            let links = terms.iter().map(|term| vec![term.clone()]).collect();
            return self.compound(&Condition::Chain(links, relations.to_vec()));
        }
        let is_upper = |at: usize| {
            (at == 0 || relations[at - 1] == '≤') && relations.get(at).is_none_or(|it| *it == '≥')
        };
        terms.iter().enumerate().all(|(at, term)| is_exact(term, is_upper(at))).then_some(())?;
        let rows: Vec<Option<RowId>> =
            terms.iter().map(|term| self.row(term)).collect::<Option<_>>()?;
        let mut homes: Vec<RowId> = rows.iter().flatten().copied().collect();
        homes.sort_unstable();
        homes.dedup();
        let mut clauses = self.sides_of_area(terms, relations).unwrap_or_default();
        let mut is_told = vec![false; relations.len()];
        for home in homes {
            let is_known = |at: &usize| rows[*at].is_none_or(|row| self.sheet.sees(home, row));
            let known: Vec<usize> = (0..terms.len()).filter(is_known).collect();
            let is_here = |at: &usize| rows[*at] == Some(home);
            let (first, last) = (known.iter().position(is_here)?, known.iter().rposition(is_here)?);
            let part = &known[first.saturating_sub(1)..known.len().min(last + 2)];
            let between: Option<Vec<char>> =
                part.windows(2).map(|it| combined(&relations[it[0]..it[1]])).collect();
            let Some(between) = between.filter(|it| !it.is_empty()) else { continue };
            let pairs = Vec::from_iter(part.windows(2).filter(|it| it[1] == it[0] + 1));
            if pairs.is_empty() {
                continue;
            }
            pairs.iter().for_each(|it| is_told[it[0]] = true);
            let part: Vec<&Term> = part.iter().map(|&at| &terms[at]).collect();
            let links =
                part.iter().map(|term| Some(vec![self.spell(term)?])).collect::<Option<_>>()?;
            let tells = self.limited(&part, &between);
            clauses.push(Clause { row: home, form: Form::Chain(links, between), tells });
        }
        // Two constants, as in `n ≤ 200000 = 2 * 10^5`, need no clause.
        let is_settled = |at: usize| is_told[at] || rows[at].or(rows[at + 1]).is_none();
        ((0..relations.len()).all(is_settled) && !clauses.is_empty()).then_some(clauses)
    }

    /// The variables that a chain limits from below or above.
    fn limited(&self, terms: &[&Term], relations: &[char]) -> Vec<(VarId, Aspect)> {
        let mut tells = Vec::new();
        for (at, &relation) in relations.iter().enumerate() {
            let sides = [(at, "≥>=", "≤<="), (at + 1, "≤<=", "≥>=")];
            for (side, lower, upper) in sides {
                if lower.contains(relation) {
                    let vars =
                        terms[side].symbols().into_iter().filter_map(|it| self.reference(it, true));
                    tells.extend(vars.map(|it| (it.var, Aspect::Floor)));
                }
                let is_size = matches!(terms[side], Term::Call("|" | "abs" | "len", _));
                let inner = if is_size { terms[side].parts()[0] } else { terms[side] };
                let reference = inner.symbol().and_then(|symbol| self.reference(symbol, false));
                let Some(reference) = reference.filter(|it| it.is_every() && !it.is_character())
                else {
                    continue;
                };
                // `a ≤ b` alone gives neither its limit, unless the other one came before.
                let is_earlier =
                    |it: &&Symbol| self.reference(it, true).is_none_or(|it| it.var < reference.var);
                let beyond = if side == at { &terms[at + 1..] } else { &terms[..=at] };
                if !beyond.iter().any(|term| term.symbols().iter().all(is_earlier)) {
                    continue;
                }
                let (is_lower, is_upper) = (lower.contains(relation), upper.contains(relation));
                tells.extend(is_upper.then_some((reference.var, Aspect::Upper)));
                tells.extend(
                    (if is_size { is_upper } else { is_lower })
                        .then_some((reference.var, Aspect::Lower)),
                );
            }
        }
        tells
    }

    /// In `s_1 ≠ 0`, of a string, the digit is a character.
    fn as_characters(&self, terms: &[Term]) -> Vec<Term> {
        let is_character = |term: &Term| {
            matches!(term, Term::Call("at", _))
                || term
                    .symbol()
                    .and_then(|it| self.reference(it, false))
                    .is_some_and(|it| it.is_character())
        };
        let quote = |term: &Term| match term {
            Term::Number(digit) if digit.len() == 1 && terms.iter().any(is_character) => {
                Term::Quoted(digit.clone())
            }
            _ => term.clone(),
        };
        terms.iter().map(quote).collect()
    }

    /// `1 ≤ n·m` of a grid's sides, which cannot both be negative.
    fn sides_of_area(&self, terms: &[Term], relations: &[char]) -> Option<Vec<Clause>> {
        let ([least, Term::Binary(left, '*', right), ..], '≤') = (terms, relations[0]) else {
            return None;
        };
        let side = |term: &Term| {
            let var = self.reference(term.symbol()?, false)?.var;
            let clause =
                Clause::related(self.sheet.vars[var].row, "1".into(), '≤', self.spell(term)?);
            self.sheet.is_count(var).then(|| clause.telling(var, &[Aspect::Lower]))
        };
        [left, right]
            .map(|it| side(it))
            .into_iter()
            .collect::<Option<_>>()
            .filter(|_| least.constant() >= Some(1))
    }

    /// `0 ≤ s_i ≤ 9`, of a string's characters.
    fn digits(&self, terms: &[Term], relations: &[char]) -> Option<Vec<Clause>> {
        let ([low, subject, high], ['≤', '≤']) = (terms, relations) else { return None };
        let is_character = self.reference(subject.symbol()?, false)?.is_character();
        let digits = (low.constant()?..=high.constant()?)
            .map(|it| char::from_digit(it.try_into().ok()?, 10));
        self.alphabet(subject, &digits.collect::<Option<String>>().filter(|_| is_character)?)
    }

    fn one_of(&self, subject: &Term, members: &[Term]) -> Option<Vec<Clause>> {
        let text = |member: &Term| match member {
            Term::Number(text) | Term::Quoted(text) => Some(text.clone()),
            _ => None,
        };
        let texts: Option<Vec<String>> = members.iter().map(text).collect();
        let reference = subject.symbol().and_then(|symbol| self.reference(symbol, false));
        let is_character = matches!(subject, Term::Call("characters" | "at", _))
            || reference.as_ref().is_some_and(|it| it.is_character());
        if is_character {
            return self.alphabet(
                subject,
                &texts.filter(|it| it.iter().all(|it| it.len() == 1))?.concat(),
            );
        }
        let is_string = self.is_string(subject);
        let member = |text: String| {
            if is_string || text.parse::<i64>().is_err() {
                Term::Quoted(text)
            } else {
                Term::Number(text)
            }
        };
        let members =
            texts.map_or(members.to_vec(), |texts| texts.into_iter().map(member).collect());
        self.compound(&Condition::In(subject.clone(), members))
    }

    pub fn is_conditional(&self) -> bool {
        self.scope.premise.is_some() || !self.rounds.is_empty() || self.pair().is_some()
    }

    /// How two indices stand, unless the layout has only such pairs.
    fn pair(&self) -> Option<&Condition> {
        let is_ragged = |symbol: &&Symbol| {
            let indices = self.letter(&symbol.base).and_then(|(axis, _)| self.sheet.indices(axis));
            indices.is_some_and(|it| it.first.starts_with('i') || it.last.starts_with('i'))
        };
        let is_used = |symbol: &&Symbol| self.letter(&symbol.base).is_some();
        self.scope.pair.as_ref().filter(|pair| {
            !pair.symbols().iter().any(is_ragged) && pair.symbols().iter().all(is_used)
        })
    }

    /// One clause for the whole condition, under what its scope demands.
    fn compound(&self, condition: &Condition) -> Option<Vec<Clause>> {
        let premises: Vec<&Condition> = self.scope.premise.iter().chain(self.pair()).collect();
        let terms = premises.iter().copied().chain([condition]).flat_map(Condition::terms);
        let rows: Vec<Option<RowId>> = terms.map(|term| self.row(term)).collect::<Option<_>>()?;
        let row = rows.iter().copied().max().flatten()?;
        rows.iter().flatten().all(|&it| self.sheet.sees(row, it)).then_some(())?;
        let round = |(axis, round): &(Axis, Term)| {
            Some(format!("{} == {}", self.sheet.index(*axis), self.spell(round)?))
        };
        let premises =
            premises.into_iter().map(|it| self.nested(it)).chain(self.rounds.iter().map(round));
        let premises = premises.collect::<Option<Vec<_>>>()?.join(" and ");
        let text = self.text(condition)?;
        let mut clause = Clause::other(
            row,
            if premises.is_empty() { text } else { format!("if {premises} then {text}") },
        );
        if !self.is_conditional() {
            clause.tells = self.told(condition);
        }
        Some(vec![clause])
    }

    fn told(&self, condition: &Condition) -> Vec<(VarId, Aspect)> {
        match condition {
            Condition::Chain(links, relations) => {
                self.limited(&Vec::from_iter(links.iter().map(|link| &link[0])), relations)
            }
            Condition::In(subject, _) => {
                let reference = subject.symbol().and_then(|symbol| self.reference(symbol, false));
                let var = reference.filter(|it| it.is_every()).map(|it| it.var);
                let aspects = [Aspect::Lower, Aspect::Upper, Aspect::Alphabet];
                var.into_iter().flat_map(|var| aspects.map(|aspect| (var, aspect))).collect()
            }
            Condition::Any(parts) => {
                let mut tells = self.told(&parts[0]);
                tells.retain(|it| parts.iter().all(|part| self.told(part).contains(it)));
                tells
            }
            Condition::All(parts) => parts.iter().flat_map(|part| self.told(part)).collect(),
        }
    }

    fn nested(&self, condition: &Condition) -> Option<String> {
        let text = self.text(condition)?;
        Some(if matches!(condition, Condition::Any(_)) { format!("({text})") } else { text })
    }

    pub fn text(&self, condition: &Condition) -> Option<String> {
        let list = |terms: &[Term]| {
            let spell = |term: &Term| self.spell(term).filter(|_| is_exact(term, false));
            terms.iter().map(spell).collect::<Option<Vec<_>>>()
        };
        let joined = |parts: &[Condition], word| {
            Some(parts.iter().map(|part| self.nested(part)).collect::<Option<Vec<_>>>()?.join(word))
        };
        match condition {
            Condition::Chain(links, relations) => {
                let links = links.iter().map(|link| list(link)).collect::<Option<_>>()?;
                Some(Form::Chain(links, relations.clone()).to_string())
            }
            Condition::In(subject, members) => {
                Some(format!("{} in {{{}}}", self.spell(subject)?, list(members)?.join(", ")))
            }
            Condition::All(parts) => joined(parts, " and "),
            Condition::Any(parts) => joined(parts, " or "),
        }
    }
}

/// The relation between the two ends of a chain.
fn combined(relations: &[char]) -> Option<char> {
    let strictest = |order: &str| {
        let fits = relations.iter().all(|it| order.contains(*it));
        order.chars().find(|it| fits && relations.contains(it))
    };
    strictest("<≤=")
        .or(strictest(">≥="))
        .or(relations.first().copied().filter(|_| relations.len() == 1))
}
