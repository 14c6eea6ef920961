//! Tells a sentence that only explains from one that may restrict the input.

use super::{Fact, Reader};
use crate::statement::formula::has;
use crate::statement::formula::token::Token;

/// Words that restrict even where they only describe a value.
const STRUCTURES: &str = "guaranteed|guarantee|distinct|unique|pairwise|sorted|increasing|decreasing|\
    ascending|descending|permutation|even|odd|prime|convex|clockwise|counterclockwise|regular|\
    balanced|exactly|exceed|exceeding|divisible|once|picture|binary|positive|negative|palindrome|\
    chronological|lowercase|uppercase|alphabetical|lexicographical|non|degenerate|sorting";

/// Words that restrict in a sentence of their own.
const DEMANDS: &str = "different|no|not|never|none|nor|neither|only|least|most|less|greater|more|\
    larger|smaller|fewer|valid|correct|must|always|same|exist|unless|except|all|every|any|between_#|\
    tree|connected|multiple_of|equal|sum|total|will|order|zero|possible|assume|cannot|within";

const EXPLANATIONS: &str = "denote|denoting|mean|meaning|represent|representing|describe|described|\
    describing|description|indicate|indicating|stand_for|correspond|corresponding|numbered|indexed|\
    enumerated|follow|following|format|th|separated|respectively|—";

const PERMISSIONS: &str = "not_necessarily|not_guaranteed|may|might|can|could|allowed|arbitrary|\
    any_order|possible_that|no_particular_order";

const HARMLESS: [&str; 9] = [
    "input|test|file consist|contain of? multiple|several|one_or_more|many independent? test_case|test|sets|queries",
    "input is given|read from|in|on",
    "lld|cin|cout|scanf|printf|fast_input|faster_input",
    "see|refer|look at|to? sample|example|note|notes",
    "hack",
    "first line of? input? is|as",
    "all|each? road|edge|street|railway|flight is|are bidirectional|undirected|two_way|bidirected",
    "all|each|every? number|integer|value in|on? ~? ~? is|are separated|space_separated",
    "in? following ~? format|form",
];

pub(super) fn is_harmless(tokens: &[Token]) -> bool {
    !has(tokens, STRUCTURES) && !has(tokens, DEMANDS) && !has_relation(tokens)
}

fn has_relation(tokens: &[Token]) -> bool {
    tokens.iter().any(|token| matches!(token, Token::Sign(sign) if "≤<≥>≠∈∉≡¿".contains(*sign)))
}

impl Reader<'_> {
    /// The little that the tokens from `start` say, if they do not restrict the input.
    pub(super) fn remark(&self, start: usize) -> Option<Vec<Fact>> {
        let tokens = &self.tokens[start..];
        let is_gloss = tokens.first() == Some(&Token::Word("—".into()));
        if is_gloss {
            return self.gloss_facts(tokens);
        }
        let is_permission = has(tokens, PERMISSIONS)
            && !has(tokens, "can|could|may not|only")
            && !has(
                tokens,
                "guaranteed_that|only|most|least|exactly|but|reach|reached|get|travel|assume|no_two|always",
            ) | has(tokens, "not guaranteed");
        let is_known =
            HARMLESS.iter().any(|phrase| has(tokens, phrase)) && !has(tokens, "guaranteed");
        let is_about_hacks = has(tokens, "hack");
        if is_about_hacks || (!has_relation(tokens) && is_permission) {
            return Some(Vec::new());
        }
        let is_explanation =
            has(tokens, EXPLANATIONS) || has(tokens, "if") && has(tokens, "then|otherwise");
        let has_limit = has_relation(tokens) || has(tokens, STRUCTURES);
        let is_idle =
            (is_known && !has_limit) || (is_explanation && is_harmless(&without_idioms(tokens)));
        is_idle.then(|| legend(tokens))
    }

    /// What follows a dash says what the values of a line mean.
    fn gloss_facts(&self, tokens: &[Token]) -> Option<Vec<Fact>> {
        let mut facts = legend(tokens);
        let vars = self.line_vars();
        let is_single = |var: &&crate::statement::sheet::Var| {
            var.indices.is_none()
                && !var.is_text()
                && self.sheet.repeats(var.row).all(|it| self.sheet.is_tests(it))
        };
        // "The length of the permutation" says nothing of the length.
        let is_size = vars.iter().all(is_single) && has(tokens, "length|size|number|amount of");
        let mut rest = tokens.to_vec();
        if let ([var], true) = (&vars[..], has(tokens, "permutation"))
            && var.is_array()
            && !has(tokens, "of|in|for|after ~? permutation ~ ~")
        {
            facts.push(Fact::Permutation(var.term(), None));
            rest.retain(|token| *token != Token::Word("permutation".into()));
        }
        let has_structure =
            has(&rest, STRUCTURES) || has(&rest, "different ~? integer|number|value");
        (!has_relation(tokens) && (is_size || !has_structure)).then_some(facts)
    }
}

/// Without the turns of phrase in which a demanding word demands nothing.
fn without_idioms(tokens: &[Token]) -> Vec<Token> {
    const IDIOMS: [&str; 4] = [
        "connected by|with|to",
        "between # and # ~",
        "will be? given|follow|contain",
        "of|in tree",
    ];
    let mut cursor = crate::statement::formula::Cursor::new(tokens.to_vec());
    let mut kept = Vec::new();
    while let Some(token) = cursor.peek().cloned() {
        let is_case = has(tokens, "if") && cursor.eat("equal|not|no");
        if !is_case && !IDIOMS.iter().any(|idiom| cursor.eat(idiom)) {
            kept.push(token);
            cursor.at += 1;
        }
    }
    kept
}

/// The characters whose meaning is explained.
fn legend(tokens: &[Token]) -> Vec<Fact> {
    let letter = |token: &Token| match token {
        Token::Quoted(text) => text.parse::<char>().ok().filter(char::is_ascii_graphic),
        _ => None,
    };
    let letters: String = tokens.iter().filter_map(letter).collect();
    (!letters.is_empty()).then_some(Fact::Legend(letters)).into_iter().collect()
}
