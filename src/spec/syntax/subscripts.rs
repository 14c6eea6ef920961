//! Says a statement's `a_i` in the spec's own terms: as `a`, `a[i]` or `prev(a)`.
//!
//! A name that the spec declares stays that name, whatever it looks like.

use super::names::{Declared, Names};
use super::{Extent, Item, Operator, Statement, StatementKind, Term, TermKind};
use crate::spec::error::{Span, SpecFault};

pub(super) fn resolve(statements: &mut [Statement], extra: &mut [Term]) -> Result<(), SpecFault> {
    let mut names = Names::default();
    names.survey(statements, false);
    statements.iter_mut().try_for_each(|statement| names.statement(statement))?;
    extra.iter_mut().try_for_each(|clause| names.clause(clause))
}

/// A name with subscripts.
struct Use<'a> {
    item: &'a Declared,
    subscripts: Vec<Term>,
    span: Span,
}

impl Use<'_> {
    /// Each subscript that is a name alone.
    fn letters(&self) -> Vec<Option<&str>> {
        self.subscripts.iter().map(Term::name).collect()
    }
}

/// What surrounds a term.
#[derive(Clone, Copy, PartialEq)]
enum Setting {
    Compared,
    Spelled,
    Other,
}

impl Names {
    fn statement(&self, statement: &mut Statement) -> Result<(), SpecFault> {
        match &mut statement.kind {
            StatementKind::Repeat(extent) => self.extent(extent)?,
            StatementKind::Line(items) | StatementKind::Hidden(items) => {
                for item in items {
                    if let Item::Value(_, Some(extent)) = item {
                        self.extent(extent)?;
                    }
                }
            }
            _ => {}
        }
        statement.clauses.iter_mut().try_for_each(|clause| self.clause(clause))?;
        statement.body.iter_mut().try_for_each(|inner| self.statement(inner))
    }

    fn extent(&self, extent: &mut Extent) -> Result<(), SpecFault> {
        match extent {
            Extent::Count(count) => self.clause(count),
            Extent::Hidden(_) => Ok(()),
            Extent::Indexed { first, last, .. } => {
                self.clause(first).and_then(|()| self.clause(last))
            }
        }
    }

    fn clause(&self, clause: &mut Term) -> Result<(), SpecFault> {
        let whole = clause.clone();
        let uses = Vec::from_iter(whole.descendants().into_iter().filter_map(|it| self.as_use(it)));
        let plain = whole.names(&|term| matches!(term.kind, TermKind::Below(..)));
        self.rewrite(clause, Setting::Other, &uses, &plain)
    }

    fn as_use(&self, term: &Term) -> Option<Use<'_>> {
        let span = term.span;
        let named = |name: &str| Term { kind: TermKind::Name(name.to_owned()), span };
        let (base, mut subscripts) = match &term.kind {
            TermKind::Below(base, subscripts) => (&**base, subscripts.clone()),
            TermKind::Name(name) => {
                let (base, rest) = self.split(name)?;
                let number = |units: u32| Term {
                    kind: TermKind::Number { units: units.into(), decimals: 0 },
                    span,
                };
                (base, vec![rest.parse().map_or_else(|_| named(rest), number)])
            }
            _ => return None,
        };
        if subscripts.len() == 1 && subscripts[0].name() == Some("ij") && !self.is_declared("ij") {
            subscripts = vec![named("i"), named("j")];
        }
        Some(Use { item: self.item(base, span)?, subscripts, span })
    }

    /// `uses` and `plain` are all that the clause names, with subscripts and without.
    fn rewrite(
        &self,
        term: &mut Term,
        setting: Setting,
        uses: &[Use],
        plain: &[&str],
    ) -> Result<(), SpecFault> {
        if let TermKind::Below(base, subscripts) = &term.kind {
            // `x_{1}` is another way to write a declared `x_1`.
            let joined = match &subscripts[..] {
                [Term { kind: TermKind::Name(rest), .. }] => format!("{base}_{rest}"),
                [Term { kind: TermKind::Number { units, .. }, .. }] => format!("{base}_{units}"),
                _ => base.clone(),
            };
            if !self.is_item(base) || (joined != *base && self.is_item(&joined)) {
                term.kind = TermKind::Name(joined);
            }
        }
        if let Some(used) = self.as_use(term) {
            term.kind = self.restated(&used, setting, uses, plain)?;
        }
        let inner = match term.kind {
            TermKind::Chain(..) | TermKind::InSet(..) => Setting::Compared,
            TermKind::InAlphabet(..) => Setting::Spelled,
            TermKind::List(_) | TermKind::Tuple(_) => setting,
            _ => Setting::Other,
        };
        term.children_mut().into_iter().try_for_each(|it| self.rewrite(it, inner, uses, plain))
    }

    /// Whether a subscript only says "each".
    fn is_free(&self, letter: &str, item: &Declared) -> bool {
        match &item.index {
            Some(own) if own == letter => true,
            _ if item.is_array => letter.len() == 1 && !self.is_declared(letter),
            _ => ["i", "j"].contains(&letter) || (letter.len() == 1 && !self.is_item(letter)),
        }
    }

    fn restated(
        &self,
        used: &Use,
        setting: Setting,
        uses: &[Use],
        plain: &[&str],
    ) -> Result<TermKind, SpecFault> {
        let (item, span, letters) = (used.item, used.span, used.letters());
        let (name, is_string) = (&item.name.text, self.is_string(item));
        let bare = Term { kind: TermKind::Name(name.clone()), span };
        let is_free = |letter: &Option<&str>| letter.is_some_and(|it| self.is_free(it, item));
        let is_each = letters.iter().all(is_free) && letters.windows(2).all(|two| two[0] != two[1]);
        let mut others = uses.iter().filter(|other| other.item.name.text == *name);
        let is_another = |other: &Use| matches!(other.letters()[..], [Some(it)] if Some(it) != letters[0] && !self.is_declared(it));
        if is_each && letters.len() == 1 && others.clone().any(is_another) {
            return Err(span.fault(format!("two subscripts cannot run over every pair; write `distinct({name})` or `sorted({name})`")));
        }
        let is_round = !item.is_array && item.in_repeat && letters.len() == 1;
        if is_each && setting == Setting::Spelled {
            return Ok(bare.kind);
        }
        if is_round && is_string && (setting == Setting::Compared || !is_each) {
            return Err(span.fault(format!("this may be a round's string or a character of it; write `{name}`, `prev({name})` or `{name}[i]`")));
        }
        if !item.is_array && item.in_repeat && (is_round || !is_string) {
            return self.of_a_round(used, is_each, uses, bare);
        }
        // A letter that means more than "each" must stay, to be the index.
        let counts = |letter: &&str| {
            let mut computed =
                uses.iter().flat_map(|it| &it.subscripts).filter(|it| it.name().is_none());
            item.index.as_deref() != Some(letter)
                && (plain.contains(letter)
                    || computed.any(|it| it.names(&|_| false).contains(letter)))
        };
        let picks_a_letter = is_string
            && (setting == Setting::Compared && letters.len() > usize::from(item.is_array));
        if is_each
            && !picks_a_letter
            && (item.is_array || is_string)
            && !letters.iter().flatten().any(counts)
            && others.all(|other| other.letters() == letters)
        {
            return Ok(bare.kind);
        }
        let subscripted = |item, index: &Term| Term {
            kind: TermKind::Subscript(Box::new(item), Box::new(index.clone())),
            span,
        };
        Ok(used.subscripts.iter().fold(bare, subscripted).kind)
    }

    /// For a value that each round of a `repeat` has once.
    fn of_a_round(
        &self,
        used: &Use,
        is_each: bool,
        uses: &[Use],
        bare: Term,
    ) -> Result<TermKind, SpecFault> {
        let name = &used.item.name.text;
        let shares_its_letter = |other: &Use| {
            other.item.is_array
                && !other.item.in_repeat
                && other.letters() == used.letters()
                && used.letters().iter().flatten().all(|letter| !self.is_declared(letter))
        };
        match &used.subscripts[..] {
            _ if is_each && uses.iter().any(shares_its_letter) => Err(used.span.fault(
                "to pick an array's element by the round, name the index: `repeat i in 1..n`",
            )),
            _ if is_each => Ok(bare.kind),
            [Term { kind: TermKind::Arithmetic(index, Operator::Subtract, back), .. }]
                if index.name().is_some_and(|letter| self.is_free(letter, used.item))
                    && matches!(back.kind, TermKind::Number { units: 1, decimals: 0 }) =>
            {
                Ok(TermKind::Call("prev".to_owned(), vec![bare]))
            }
            _ => Err(used.span.fault(format!(
                "a clause sees this round and the one before: write `{name}` and `prev({name})`"
            ))),
        }
    }
}
