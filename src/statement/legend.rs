//! Finds what the story says of the input. Most of a story is about something else.

use super::document::{Document, Passage};
use super::formula::has;
use super::formula::token::Token;
use super::reading::Sentence;
use super::sentence::{self, Claim, Fact};
use super::sheet::Sheet;

pub(super) struct Story {
    pub sentences: Vec<Told>,
    pub is_directed: bool,
    /// Whether it speaks of what n-1 edges would make a tree.
    pub has_tree: bool,
}

pub(super) struct Told {
    pub text: String,
    /// If not, it is a guarantee.
    pub is_tentative: bool,
    tokens: Vec<Token>,
}

/// Words of a sentence that is about an aim, a step or an example, and not about what is given.
const NOT_GIVEN: &str = "if|want|need|should|must|so_that|such_that|after|call|called|example|find|\
    determine|count|calculate|compute|print|output|whether|task|make|construct|choose|operation|define|\
    defined|consider|suppose|let|how|help|recall|become|obtain|each_move|would|build|restore|check";

/// A word that gives the input a structure, and the clauses of which any one says it.
const STRUCTURES: [(&str, &[&str]); 9] = [
    ("permutation", &["permutation("]),
    (
        "distinct|pairwise_different",
        &[
            "distinct(",
            "permutation(",
            "increasing(",
            "decreasing(",
            "!=",
            " < ",
            "simple",
            "tree(",
        ],
    ),
    (
        "non_decreasing|non_increasing|increasing|decreasing|sorted",
        &["sorted(", "increasing(", "decreasing(", "prev(", "[i"],
    ),
    ("convex", &["convex("]),
    ("connected ~? ~? graph", &["connected", "tree("]),
    ("simple ~? ~? graph", &["simple", "tree("]),
    ("acyclic|dag|forest|cactus", &["acyclic", "tree(", " < "]),
    ("tree", &["tree(", " < i", "<= i", " < j"]),
    ("regular|balanced|correct bracket|parentheses", &["balanced("]),
];

pub(super) fn read(document: &Document, sheet: &Sheet) -> Story {
    let mut sentences = Vec::new();
    for line in document.legend.lines() {
        for text in sentence::split(line) {
            let tokens = sentence::tokens(&text, sheet);
            let is_promise = has(&tokens, "guaranteed|guarantee_that|may_assume|can_assume")
                && !has(&tokens, "not guaranteed")
                && !follows_from_limits(&tokens);
            let is_given = !line.starts_with("- ") && !has(&tokens, NOT_GIVEN);
            if is_promise || is_given {
                sentences.push(Told { text, is_tentative: !is_promise, tokens });
            }
        }
    }
    let input = document.input.iter().map(|(Passage::Prose(it) | Passage::Format(it))| it);
    let whole = String::from_iter(
        [&document.legend, &document.constraints]
            .into_iter()
            .chain(input)
            .map(|it| it.to_lowercase() + " "),
    );
    let says = |words: &[&str]| words.iter().any(|word| whole.contains(word));
    Story {
        sentences,
        is_directed: says(&[
            " directed",
            "one-way",
            "one way road",
            "unidirectional",
            " oriented",
            "one-directional",
        ]) && !says(&[
            "undirected",
            "bidirectional",
            "two-way",
            "non-directed",
            "not directed",
        ]),
        has_tree: says(&["tree", "reach", "connected", " path", "travel"]),
    }
}

/// Whether a guarantee is a theorem, which holds for every input within the limits.
fn follows_from_limits(tokens: &[Token]) -> bool {
    has(tokens, "under given|these|above? constraint")
        || has(tokens, "constraint of_this_problem|of_problem? guarantee")
        || has(tokens, "proved|proven|shown|irreducible")
}

/// A sentence that is no guarantee is trusted only about graphs and strings, and what is "given".
pub(super) fn claims(text: &str, is_tentative: bool, sheet: &Sheet) -> Option<Vec<Claim>> {
    let claims = sentence::read_demand(text, sheet)?;
    let is_given = has(&sentence::tokens(text, sheet), "you_are_given|given_is|given_are|you_have");
    let is_trusted =
        |claim: &Claim| is_given || !matches!(claim.fact, Fact::Holds(_) | Fact::Real(..));
    (!is_tentative || claims.iter().all(is_trusted)).then_some(claims)
}

/// The sentences that seem to give the input a structure which no clause has.
pub(super) fn uncovered(story: &Story, sheet: &Sheet, sentences: &[Sentence]) -> Vec<String> {
    let clauses = sentences.iter().flat_map(|it| it.clauses.iter().flatten());
    let spec = String::from_iter(clauses.map(|clause| format!("{}; ", clause.form)));
    let has_sequence =
        (0..sheet.vars.len()).any(|var| sheet.is_many(var) || sheet.vars[var].is_text());
    let is_uncovered = |told: &&Told| {
        let is_introduction = has(
            &told.tokens,
            "given|you_have|we_have|there_is|there_are|has|had|got|found|received",
        );
        let is_missing = |(words, clauses): &(&str, &[&str])| {
            has(&told.tokens, words) && !clauses.iter().any(|clause| spec.contains(clause))
        };
        told.is_tentative && has_sequence && is_introduction && STRUCTURES.iter().any(is_missing)
    };
    story.sentences.iter().filter(is_uncovered).map(|told| told.text.clone()).collect()
}
