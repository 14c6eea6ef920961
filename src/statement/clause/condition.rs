//! Clauses for conditions: comparisons, choices, and what holds only under a premise.

use super::chain::is_exact;
use super::site::Site;
use super::{Aspect, Clause, Form, Lowering, all};
use crate::statement::formula::{Condition, Symbol, Term, run_around, run_of};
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
            _ if self.only_renames(condition) => Some(Vec::new()),
            // `t = 1, 2`
            Condition::Chain(links, relations)
                if relations[..] == ['=']
                    && links[1].len() > 1
                    && links[1].iter().all(|it| it.constant().is_some()) =>
            {
                all(links[0]
                    .iter()
                    .map(|it| self.condition(&Condition::In(it.clone(), links[1].clone()))))
            }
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

    /// "In the i-th query, $A = A_i$."
    fn only_renames(&self, condition: &Condition) -> bool {
        let Some((Term::Symbol(left), Term::Symbol(right))) = condition.sides('=') else {
            return false;
        };
        left.base == right.base
            && left.subscripts.is_empty()
            && right.subscripts == ["i"]
            && self.sheet.named(left) == self.sheet.named(right)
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
        let (span, run) = run_around(&terms, dots)?;
        let (start, end) = span.into_inner();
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

impl Site<'_> {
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
    pub fn compound(&self, condition: &Condition) -> Option<Vec<Clause>> {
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
