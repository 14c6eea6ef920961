//! Tells a sentence that only explains from one that may restrict the input.

use super::predicate::ORDERS;
use super::{Claim, Fact, Reader};
use crate::statement::formula::token::Token;
use crate::statement::formula::{Cursor, has};
use crate::statement::sheet::Var;

/// Words that restrict even where they only describe a value.
pub(super) const STRUCTURES: &str = "guaranteed|guarantee|distinct|unique|pairwise|sorted|increasing|decreasing|\
    ascending|descending|permutation|even|odd|prime|convex|clockwise|counterclockwise|regular|\
    balanced|exactly|exceed|exceeding|divisible|once|picture|binary|positive|negative|palindrome|\
    empty_line|blank_line|chronological|lowercase|uppercase|alphabetical|lexicographical|non|degenerate";

/// Words that restrict in a sentence of their own.
const DEMANDS: &str = "different|no|not|never|none|nor|neither|only|least|most|less|greater|more|\
    larger|smaller|fewer|valid|correct|must|always|same|exist|unless|except|all|every|any|between_#|\
    tree|connected|multiple_of|equal|sum|total|will|order|zero|possible|assume|within|can|either";

const EXPLANATIONS: &str = "denote|denoting|mean|meaning|represent|representing|describe|described|\
    describing|description|indicate|indicating|stand_for|correspond|corresponding|numbered|indexed|\
    enumerated|follow|following|format|th|separated|respectively|—|is_number_of|define|show";

/// These widen what may come, which a spec allows unless it is told otherwise.
const PERMISSIONS: [&str; 7] = [
    "not necessarily|guaranteed",
    "there may|might|can|could be|exist",
    "may|might|can|could be equal|same|arbitrary|negative|zero|disconnected|repeated|duplicate",
    "may|might|can|could coincide|repeat|share|overlap|intersect|appear|occur|touch|encounter",
    "may|might|can|could contain|have|lie ~? multiple|self|loop|cycle|duplicate|same|equal|several",
    "in arbitrary|any|no_particular order",
    "possible that ~* multiple|loop|same|equal|coincide",
];

/// These say nothing of the values, whatever else they have.
const HARMLESS: [&str; 13] = [
    "input|test|file consist|contain of? multiple|several|one_or_more|many independent? test_case|test|sets|queries",
    "input is given|read from|in|on",
    "cin|cout|scanf|printf|specifier|specificator|fast_input|faster_input",
    "see|refer|look at|to? sample|example|note|illustration|picture",
    "first line of input is",
    "road|edge|street|railway|flight|them is|are bidirectional|undirected|two_way|bidirected",
    "is|are separated|space_separated",
    "following ~? format|form",
    "input consist|contain of? only? one|single line",
    "pretest",
    "given|written|listed|printed in order in_which|they|he|she|that",
    "no bound|limit|constraint|restriction on sum",
    "where # is value of # in # th",
];

/// Turns of phrase in which a demanding word demands nothing.
const IDIOMS: [&str; 6] = [
    "connected by|with|to",
    "between # and # ~",
    "will be? given|follow|contain",
    "of|in tree",
    "in same way|format|manner",
    "numbered|indexed|enumerated ~? from # to #",
];

pub(super) fn is_harmless(tokens: &[Token]) -> bool {
    !has(tokens, STRUCTURES) && !has(tokens, DEMANDS) && !has_relation(tokens)
}

fn has_relation(tokens: &[Token]) -> bool {
    tokens.iter().any(|token| matches!(token, Token::Sign(sign) if "≤<≥>≠∈∉≡¿".contains(*sign)))
}

/// "$a_1 = 0$" restricts, unless it stands after an "if" or before a "means".
fn fixes_value(tokens: &[Token]) -> bool {
    has(tokens, "# =") && !has(tokens, "if|mean|denote|indicate|correspond|—")
}

impl Reader<'_> {
    /// A sentence that explains, and has at most some limits in brackets.
    pub(super) fn explanation(&mut self) -> Option<Vec<Claim>> {
        let mut claims = Vec::new();
        if has(&self.tokens, "following ~? format") {
            self.tokens = without(&self.tokens, &["( 1 ≤ # ≤ # )"]);
        }
        // After an "if", limits may hold for one case alone.
        let is_plain = !has(&self.tokens, "if|otherwise|when|not|example|type");
        while let Some(open) =
            self.tokens.iter().rposition(|it| *it == Token::Sign('(')).filter(|_| is_plain)
            && let Some(length) = self.tokens[open..].iter().position(|it| *it == Token::Sign(')'))
            && has_relation(&self.tokens[open..open + length])
        {
            let mut inner: Vec<Token> = self.tokens.drain(open..=open + length).skip(1).collect();
            inner.pop();
            let outer = std::mem::replace(&mut self.cursor, Cursor::new(inner));
            claims.extend(self.sentence()?);
            self.cursor = outer;
        }
        claims.extend(self.remark(0)?.into_iter().map(Claim::everywhere));
        Some(claims)
    }

    /// The little that the tokens from `start` say, if they do not restrict the input.
    pub(super) fn remark(&self, start: usize) -> Option<Vec<Fact>> {
        let tokens = &self.tokens[start..];
        if tokens.first() == Some(&Token::Word("—".into())) {
            return self.after_dash(tokens);
        }
        if has(tokens, "in|for hacks") {
            return Some(Vec::new());
        }
        let says = |phrases: &[&str]| phrases.iter().any(|phrase| has(tokens, phrase));
        let is_promised = has(&without(&self.tokens, &["not guaranteed"]), "guaranteed");
        let is_narrowed =
            has(&without(tokens, &PERMISSIONS), "not|no|only|most|least|exactly|but|always|never");
        let is_permission = says(&PERMISSIONS) && !is_narrowed;
        let is_known = says(&HARMLESS)
            && !has(&without(tokens, &["exactly one space", "picture"]), STRUCTURES);
        let is_case = has(tokens, "if") && has(tokens, "then|otherwise");
        let plain =
            without(&without(tokens, &IDIOMS), if is_case { &["equal|not|no|zero"] } else { &[] });
        // "If the character is `1`, you can not go there."
        let is_key = is_case
            && has(tokens, "if ~|#* character|symbol|letter")
            && !legend(tokens).is_empty()
            && !has(tokens, STRUCTURES)
            && !has(tokens, "will|must|always");
        let is_explanation = is_key
            || (has(tokens, EXPLANATIONS) || is_case)
                && is_harmless(&plain)
                && !fixes_value(tokens);
        let is_idle =
            !is_promised && !has_relation(tokens) && (is_permission || is_known || is_explanation);
        is_idle.then(|| legend(tokens))
    }

    /// A demand, as in "— $n$ is even", and then a gloss. The tokens start with the dash.
    fn after_dash(&self, tokens: &[Token]) -> Option<Vec<Fact>> {
        let mut demand = Reader::of_tokens(tokens[1..].to_vec(), self.sheet, self.row);
        let is_demand = demand.sees("# is|are")
            && demand.description().is_some()
            && (demand.is_done() || demand.sees(","));
        if !is_demand {
            return self.gloss_facts(tokens);
        }
        let gloss = self.gloss_facts(&[&tokens[..1], &demand.tokens[demand.at..]].concat())?;
        Some([demand.facts, gloss].concat())
    }

    /// What follows a dash says what the values of a line mean.
    fn gloss_facts(&self, tokens: &[Token]) -> Option<Vec<Fact>> {
        let mut facts = legend(tokens);
        let vars = self.line_vars();
        let is_single =
            |var: &&Var| var.indices.is_none() && !var.is_text() && !self.sheet.is_repeated(var);
        // "The length of the permutation" says nothing of the length.
        let is_size = vars.iter().all(is_single) && has(tokens, "length|size|number|amount of");
        let mut rest = tokens.to_vec();
        if let [var] = vars[..]
            && var.is_array()
        {
            if has(tokens, "permutation") && !has(tokens, "of|in|for|after ~? permutation ~ ~") {
                facts.push(Fact::Permutation(var.term(), None));
                rest = without(&rest, &["permutation"]);
            }
            let mut orders = ORDERS.iter().map(|(how, name)| (format!("in {how} order"), name));
            if let Some((phrase, name)) = orders.find(|(phrase, _)| has(tokens, phrase)) {
                facts.push(Fact::Property(name, var.term()));
                rest = without(&rest, &["sorted", &phrase]);
            }
        }
        let has_structure = has(&rest, STRUCTURES)
            || has(&rest, "is|are multiple|power of")
            || has(&rest, "no two")
            || has(&rest, "different ~? integer|number|value");
        let is_size = is_size
            && !has(
                tokens,
                "is|are|be ~? even|odd|prime|divisible|guaranteed|distinct|multiple|power",
            );
        (!has_relation(tokens) && (is_size || !has_structure)).then_some(facts)
    }
}

pub(super) fn without(tokens: &[Token], phrases: &[&str]) -> Vec<Token> {
    let mut cursor = Cursor::new(tokens.to_vec());
    let mut kept = Vec::new();
    while let Some(token) = cursor.peek().cloned() {
        if !phrases.iter().any(|phrase| cursor.eat(phrase)) {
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
