//! Reads all of a statement's sentences against its layout.

use super::clause::{self, Aspect, Clause, Form, Graphs};
use super::document::Document;
use super::formula::Term;
use super::layout::{Kind, Layout};
use super::legend::{self, Story};
use super::sentence::{self, Claim, Fact, Trait};
use super::sheet::{Axis, RowId, Sheet, Var};

/// No statement has more. The rest stay unread.
const MOST_SENTENCES: usize = 200;

pub(super) struct Sentence {
    pub text: String,
    /// None if it was not understood.
    pub clauses: Option<Vec<Clause>>,
    /// Whether it is only likely to be about the input, so that the samples may overrule it.
    pub is_tentative: bool,
}

struct Parsed {
    text: String,
    row: Option<RowId>,
    claims: Option<Vec<Claim>>,
    is_tentative: bool,
}

impl Parsed {
    fn facts(&self) -> impl Iterator<Item = &Fact> {
        self.claims.iter().flatten().map(|claim| &claim.fact)
    }
}

pub(super) fn read(document: &Document, layout: &Layout, sheet: &mut Sheet) -> Vec<Sentence> {
    let mut parsed = parse(document, layout, sheet);
    let story = legend::read(document, sheet);
    for told in story.sentences.iter().take(MOST_SENTENCES) {
        let parsed_as = |claims| Parsed {
            text: told.text.clone(),
            row: None,
            claims,
            is_tentative: told.is_tentative,
        };
        let limits = told.limits(sheet).into_iter().map(|claim| Some(vec![claim]));
        parsed.extend(told.claims(sheet).into_iter().chain(limits).map(parsed_as));
    }
    name_lengths(sheet, &mut parsed);
    let facts = |is_tentative| {
        Vec::from_iter(
            parsed.iter().filter(|it| it.is_tentative == is_tentative).flat_map(Parsed::facts),
        )
    };
    clause::learn_kinds(sheet, &facts(false), &facts(true));
    let lower = |parsed: &Parsed| {
        let each =
            parsed.claims.as_ref()?.iter().map(|claim| clause::clauses(sheet, claim, parsed.row));
        clause::all(each)
    };
    let sentence = |it: &Parsed| Sentence {
        text: it.text.clone(),
        clauses: lower(it),
        is_tentative: it.is_tentative,
    };
    let mut sentences: Vec<Sentence> = parsed.iter().map(sentence).collect();
    let has_edges = add_graphs(sheet, &story, &parsed, &mut sentences);
    settle_orders(&mut sentences);
    drop_repetitions(sheet, &mut sentences);
    let implied = explained_alphabets(sheet, &parsed, &sentences);
    sentences.push(Sentence { text: String::new(), clauses: Some(implied), is_tentative: true });
    let unread = legend::uncovered(&story, sheet, &sentences, has_edges).into_iter();
    let unread: Vec<_> =
        unread.map(|text| Sentence { text, clauses: None, is_tentative: false }).collect();
    sentences.extend(unread);
    sentences
}

fn parse(document: &Document, layout: &Layout, sheet: &Sheet) -> Vec<Parsed> {
    let constraints = under_headings(sentence::split(&document.constraints), sheet);
    let general = constraints.iter().map(|text| (text.clone(), None));
    let of_rows = sheet
        .rows
        .iter()
        .enumerate()
        .flat_map(|(row, it)| it.sentences.iter().map(move |text| (text.clone(), Some(row))));
    let others = layout.sentences.iter().map(|text| (text.clone(), None));
    let mut parsed: Vec<Parsed> = Vec::new();
    for (at, (text, row)) in general.chain(of_rows).chain(others).enumerate() {
        let is_within_limit = at < MOST_SENTENCES;
        let read = if at < constraints.len() { sentence::read_demand } else { sentence::read };
        let mut claims = is_within_limit.then(|| read(&text, sheet, row)).flatten();
        let is_theorem = || legend::follows_from_limits(&sentence::tokens(&text, sheet));
        let follows_demand =
            parsed.last().is_some_and(|it| it.facts().any(|it| !matches!(it, Fact::Legend(_))));
        if claims.is_none() && ((follows_demand && sentence::is_restatement(&text)) || is_theorem())
        {
            claims = Some(Vec::new());
        }
        if claims.is_none() && is_within_limit {
            let limits = sentence::read_limits(&text, sheet, row).into_iter();
            parsed.extend(limits.map(|it| Parsed {
                text: String::new(),
                row,
                claims: Some(vec![it]),
                is_tentative: true,
            }));
        }
        parsed.push(Parsed { text, row, claims, is_tentative: false });
    }
    parsed.extend(layout.unread.iter().enumerate().map(|(at, text)| {
        let claims =
            (at < MOST_SENTENCES).then(|| sentence::read_demand(text, sheet, None)).flatten();
        Parsed { text: text.clone(), row: None, claims, is_tentative: false }
    }));
    parsed
}

/// Puts "For queries of type 1," before each item of its list. That ends at the first sentence
/// which is about something else.
fn under_headings(sentences: Vec<String>, sheet: &Sheet) -> Vec<String> {
    let mut heading: Option<String> = None;
    let mut all = Vec::new();
    for text in sentences {
        if all.len() < MOST_SENTENCES && sentence::is_query_heading(&text, sheet) {
            // It stays unread unless it gets an item.
            all.push(text.clone());
            heading = Some(text);
            continue;
        }
        let fits = |joined: &String| {
            let claims = sentence::read_demand(joined, sheet, None).unwrap_or_default();
            let is_limit = |it: &Claim| {
                matches!(it.fact, Fact::Holds(_)) && clause::clauses(sheet, it, None).is_some()
            };
            !claims.is_empty() && claims.iter().all(is_limit)
        };
        let joined = heading.as_ref().map(|heading| format!("{heading} {text}")).filter(fits);
        if joined.is_none() {
            heading = None;
        } else if all.last() == heading.as_ref() {
            all.pop();
        }
        all.push(joined.unwrap_or(text));
    }
    all
}

/// In "$S$ has length $N$", an `N` that is not in the input is only a name for the length.
fn name_lengths(sheet: &Sheet, parsed: &mut [Parsed]) {
    let alias = |fact: &Fact| {
        let Fact::Holds(condition) = fact else { return None };
        let (length @ Term::Call("len" | "|", _), size) = condition.sides('=')? else {
            return None;
        };
        let [name] = size.symbols()[..] else { return None };
        let name = (!sheet.is_name(&name.base)).then(|| Term::Symbol(name.clone()))?;
        let value = length.clone().shifted(size.excess_over(&name)?.checked_neg()?);
        Some((fact.clone(), name, value))
    };
    let Some((definition, name, value)) = parsed.iter().flat_map(Parsed::facts).find_map(alias)
    else {
        return;
    };
    for claims in parsed.iter_mut().filter_map(|it| it.claims.as_mut()) {
        claims.retain(|claim| claim.fact != definition);
        for claim in claims {
            if let Fact::Holds(condition) = &mut claim.fact {
                condition.replace(&name, &value);
            }
        }
    }
}

/// Drops what the story says less exactly than the constraints do, such as "a positive integer".
fn drop_repetitions(sheet: &Sheet, sentences: &mut [Sentence]) {
    let mut told = Vec::new();
    for sentence in sentences {
        let is_known = |clause: &Clause| {
            let is_limit = matches!(clause.form, Form::Chain(..))
                || clause.tells.iter().any(|it| it.1 == Aspect::Alphabet);
            let mut tells = clause.tells.iter().filter(|it| it.1 != Aspect::Floor).peekable();
            let is_exact =
                matches!(&clause.form, Form::Chain(_, relations) if relations.contains(&'='));
            let is_array_length = is_exact
                && clause.tells.iter().any(|it| sheet.vars[it.0].is_array())
                && clause.form.to_string().starts_with("len(");
            is_array_length
                || (is_limit
                    && !is_exact
                    && tells.peek().is_some()
                    && tells.all(|it| told.contains(it)))
        };
        if let Some(clauses) = sentence.clauses.as_mut().filter(|_| sentence.is_tentative) {
            clauses.retain(|clause| !is_known(clause));
        }
        told.extend(sentence.clauses.iter().flatten().flat_map(|it| it.tells.clone()));
    }
}

pub(super) fn clauses_of(sentences: &[Sentence]) -> Vec<&Clause> {
    sentences.iter().flat_map(|it| it.clauses.iter().flatten()).collect()
}

/// "In ascending order" is clear only where another sentence says whether values may be equal.
fn settle_orders(sentences: &mut [Sentence]) {
    let forms = Vec::from_iter(clauses_of(sentences).iter().map(|it| it.form.to_string()));
    for clauses in sentences.iter_mut().filter_map(|it| it.clauses.as_mut()) {
        for clause in clauses {
            let text = clause.form.to_string();
            let Some(argument) =
                text.strip_prefix(sentence::ASCENDING).filter(|it| it.starts_with('('))
            else {
                continue;
            };
            let is_said = |name: &str| forms.contains(&format!("{name}{argument}"));
            if is_said("increasing") || is_said("distinct") {
                clause.form = Form::Other(format!("increasing{argument}"));
            } else if is_said("sorted") {
                clause.form = Form::Other(format!("sorted{argument}"));
            }
        }
    }
}

/// Graphs come last, since the limits of their ends tell which lines are edges. Gives whether
/// there are any.
fn add_graphs(
    sheet: &Sheet,
    story: &Story,
    parsed: &[Parsed],
    sentences: &mut Vec<Sentence>,
) -> bool {
    let has_no_loops =
        parsed.iter().flat_map(Parsed::facts).any(|it| *it == Fact::Graph(Trait::NoLoops));
    let graphs = Graphs::new(sheet, &clauses_of(sentences), story.is_directed, has_no_loops);
    for (parsed, sentence) in parsed.iter().zip(sentences.iter_mut()) {
        for fact in parsed.facts() {
            if let Fact::Graph(said) = fact {
                let both = sentence.clauses.take().zip(graphs.lower(said, parsed.row));
                sentence.clauses = both.map(|(old, new)| [old, new].concat());
            }
        }
    }
    let tentative =
        |tree| Sentence { text: String::new(), clauses: Some(vec![tree]), is_tentative: true };
    sentences.extend(graphs.trees().filter(|_| story.has_tree).map(tentative));
    graphs.has_edges()
}

/// "`.` is an empty cell and `#` is a wall" gives an alphabet, if the samples have nothing else.
fn explained_alphabets(sheet: &Sheet, parsed: &[Parsed], sentences: &[Sentence]) -> Vec<Clause> {
    let clauses = clauses_of(sentences);
    let alphabet = |(id, var): (usize, &Var)| {
        let facts = parsed.iter().filter(|it| it.row == Some(var.row)).flat_map(Parsed::facts);
        let letters = String::from_iter(
            facts.filter_map(|it| if let Fact::Legend(it) = it { Some(&**it) } else { None }),
        );
        let is_told = clauses.iter().any(|it| it.tells.contains(&(id, Aspect::Alphabet)));
        let is_whole =
            letters.len() > 1 && var.seen.concat().chars().all(|it| letters.contains(it));
        let text = format!("{} in {}", var.name, clause::alphabet(&letters));
        (var.is_text() && !is_told && is_whole)
            .then(|| Clause::other(var.row, text).telling(id, &[Aspect::Alphabet]))
    };
    sheet.vars.iter().enumerate().filter_map(alphabet).collect()
}

/// The lengths of the strings that the layout gives character by character.
pub(super) fn joined_lengths(sheet: &Sheet) -> Vec<Clause> {
    let length = |(id, var): (usize, &Var)| {
        let count =
            clause::count(sheet, Axis::Characters(id)).filter(|_| var.kind == Kind::Joined)?;
        Some(
            Clause::related(var.row, format!("len({})", var.name), '=', count)
                .telling(id, &[Aspect::Upper]),
        )
    };
    sheet.vars.iter().enumerate().filter_map(length).collect()
}
