//! Finds what the story says of the input. Most of a story is about something else.

use super::document::Document;
use super::formula::has;
use super::formula::token::Token;
use super::reading::{Sentence, clauses_of};
use super::sentence::{self, Claim, Fact};
use super::sheet::Sheet;

pub(super) struct Story {
    pub sentences: Vec<Told>,
    pub is_directed: bool,
    /// Whether it speaks of what n-1 edges would make a tree.
    pub has_tree: bool,
    /// Whether a section of constraints follows, which is meant to be complete.
    has_constraints: bool,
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
    defined|consider|considered|let|how|help|recall|become|obtain|would|build|restore|check|when|hidden|\
    can|may|iff|reminder|remind|decide|decided|asked|ask";

const INTRODUCTIONS: &str =
    "given|you_have|we_have|there_is|there_are|has|had|have|got|found|received";

/// A word that gives the input a structure, and the clauses of which any one says it.
const STRUCTURES: [(&str, &[&str]); 11] = [
    ("permutation", &["permutation(", "distinct("]),
    (
        "distinct|pairwise_different|are_different|no_two",
        &["distinct(", "permutation(", "creasing(", "!=", " < ", "simple", "tree("],
    ),
    (
        "non_decreasing|non_increasing|increasing|decreasing|sorted",
        &["sorted(", "creasing(", "prev(", "[i"],
    ),
    ("convex", &["convex("]),
    ("no_three|collinear|degenerate", &["convex("]),
    ("connected ~? ~? graph|network", &["connected", "tree("]),
    ("graph is connected", &["connected", "tree("]),
    ("simple ~? ~? graph", &["simple", "tree(", "distinct(("]),
    ("acyclic|dag|forest_of|forest_with|cactus_with|cactus_graph", &["acyclic", "tree(", " < "]),
    ("tree with|of|consisting|on|rooted|#", &["tree(", " < i", "<= i", " < j"]),
    ("regular|balanced|correct bracket|parentheses", &["balanced("]),
];

/// The same for the ways in which a story speaks of its roads.
const GRAPHS: [(&str, &[&str]); 7] = [
    (
        "get|reach|reached|reachable|travel|go|path ~* any|every|each other|two|pair|another",
        &["connected", "tree("],
    ),
    ("to|from any|every ~|#* from|to any|every", &["connected", "tree("]),
    ("is|are connected network|graph|,|and", &["connected", "tree("]),
    ("any|every|each other|two|pair ~* reached|reachable|path", &["connected", "tree("]),
    (
        "at_most_one|no_more_than_one|no_two|no_multiple|no_parallel ~? road|edge|route|flight|street|bridge",
        &["simple", "tree(", "distinct(("],
    ),
    ("no ~* itself", &["simple", "tree(", "!=", " < "]),
    ("no|not ~? ~? cycle", &["acyclic", "tree(", " < "]),
];

const AIMS: &str =
    "want|need|should|must|so_that|such_that|find|whether|if|task|call|called|determine";

pub(super) fn read(document: &Document, sheet: &Sheet) -> Story {
    let mut sentences = Vec::new();
    for line in document.legend.lines() {
        for text in sentence::split(line) {
            let tokens = sentence::tokens(&text, sheet);
            let is_promise = is_promise(&tokens);
            let is_given =
                !line.starts_with("- ") && !has(&tokens, NOT_GIVEN) && !has(&tokens, "guaranteed");
            if is_promise
                || is_given
                || has(&tokens, "you are given")
                || GRAPHS.iter().any(|(words, _)| has(&tokens, words))
            {
                sentences.push(Told { text, is_tentative: !is_promise, tokens });
            }
        }
    }
    for text in sentence::split(&document.output) {
        let tokens = sentence::tokens(&text, sheet);
        if is_promise(&tokens) {
            sentences.push(Told { text, is_tentative: false, tokens });
        }
    }
    let whole = [&document.legend, &document.constraints].into_iter().chain(document.input_texts());
    let whole = String::from_iter(whole.map(|it| it.to_lowercase() + " "));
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
        has_constraints: !document.constraints.trim().is_empty(),
    }
}

fn is_promise(tokens: &[Token]) -> bool {
    let is_assured =
        has(tokens, "is|are|be guaranteed that|to|,|:") || has(tokens, "guarantee that");
    is_assured && !has(tokens, "if|whether it is guaranteed") && !follows_from_limits(tokens)
}

/// Whether a guarantee is a theorem, which holds for every input within the limits.
pub(super) fn follows_from_limits(tokens: &[Token]) -> bool {
    has(tokens, "under|within given|these|above? constraint|restriction")
        || has(tokens, "constraint of_this_problem|of_problem? guarantee")
        || has(tokens, "not divisible by 998244353|1000000007|10")
        || has(tokens, "proved|proven|shown|irreducible|which_guarantees")
        || has(tokens, "guaranteed that if there is|exist ~* , then|there|you")
}

impl Told {
    /// Groups of claims, each of which may fail alone.
    pub fn claims(&self, sheet: &Sheet) -> Vec<Option<Vec<Claim>>> {
        if !self.is_tentative {
            return vec![sentence::read_demand(&self.text, sheet, None)];
        }
        // A formula on a line of its own belongs to some definition.
        let is_whole =
            has(&self.tokens, "~ ~") && !has(&self.tokens, AIMS) && !has(&self.tokens, "after|way");
        match is_whole.then(|| sentence::read_demand(&self.text, sheet, None)).flatten() {
            Some(claims) => vec![Some(claims)],
            None if has(&self.tokens, INTRODUCTIONS) => {
                let claims = sentence::read_introductions(self.introduction(), sheet);
                claims.into_iter().map(|claim| Some(vec![claim])).collect()
            }
            None => Vec::new(),
        }
    }

    /// Some stories have the limits, in brackets. Only those up to a number are trusted.
    pub fn limits(&self, sheet: &Sheet) -> Vec<Claim> {
        let is_constant = |claim: &Claim| matches!(&claim.fact, Fact::Holds(it) if it.terms().last().is_some_and(|it| it.constant().is_some()));
        let is_bracketed =
            self.is_tentative && has(&self.tokens, "( -? # ×|^|#* ≤|<") && !has(&self.tokens, AIMS);
        let claims = is_bracketed.then(|| sentence::read_limits(&self.text, sheet, None));
        claims.into_iter().flatten().filter(is_constant).collect()
    }

    /// "You are given a string $s$, and must find a string $t$ that…" brings in `s` alone.
    fn introduction(&self) -> &str {
        let aims = [
            " find",
            " want",
            " need",
            " must",
            " should",
            " such that",
            " so that",
            " task",
            " if ",
        ];
        &self.text
            [..aims.iter().filter_map(|aim| self.text.find(aim)).min().unwrap_or(self.text.len())]
    }
}

/// The sentences that seem to give the input a structure which no clause has.
pub(super) fn uncovered(
    story: &Story,
    sheet: &Sheet,
    sentences: &[Sentence],
    has_edges: bool,
) -> Vec<String> {
    let clauses = clauses_of(sentences).into_iter();
    let spec = String::from_iter(clauses.map(|clause| format!("{}; ", clause.form)));
    let has_sequence =
        (0..sheet.vars.len()).any(|var| sheet.is_many(var) || sheet.vars[var].is_text());
    let is_uncovered = |told: &&Told| {
        let tokens = &sentence::tokens(told.introduction(), sheet);
        let is_about_input = has(tokens, "you are given")
            || (!story.has_constraints
                && !has(tokens, NOT_GIVEN)
                && (has(tokens, INTRODUCTIONS) || has(tokens, "all|no_two|no_three")));
        let is_missing = |(words, clauses): &(&str, &[&str])| {
            has(tokens, words) && !clauses.iter().any(|clause| spec.contains(clause))
        };
        let is_about_graph = has_edges
            && !story.has_constraints
            && !has(tokens, AIMS)
            && GRAPHS.iter().any(is_missing);
        told.is_tentative
            && has_sequence
            && (is_about_graph || (is_about_input && STRUCTURES.iter().any(is_missing)))
    };
    story.sentences.iter().filter(is_uncovered).map(|told| told.text.clone()).collect()
}
