//! Reads what a sentence says of a graph.

use super::remark::without;
use super::{Fact, Reader};
use crate::statement::formula::token::Token;
use crate::statement::formula::{Cursor, Term, has};

#[derive(Clone, Debug, PartialEq)]
pub(in crate::statement) enum Trait {
    Tree,
    Connected,
    /// Each vertex from each other, along the directions if there are any.
    Reachable,
    Acyclic,
    Bipartite,
    Path(Term, Term),
    NoLoops,
    NoMultipleEdges,
}

const GRAPH: &str = "graph|edge|road|input|pair|tree|network|they|it|connection|structure|data";

static ADJECTIVES: [(&str, &[Trait]); 8] = [
    ("tree structure?", &[Trait::Tree]),
    ("simple", &[Trait::NoLoops, Trait::NoMultipleEdges]),
    ("strongly connected", &[Trait::Reachable]),
    ("weakly? connected", &[Trait::Connected]),
    ("acyclic|forest|dag", &[Trait::Acyclic]),
    ("bipartite", &[Trait::Bipartite]),
    (
        "undirected|directed|bidirectional|bidirected|weighted|unweighted|valid|correct|unrooted",
        &[],
    ),
    ("graph", &[]),
];

static ABSENCES: [(&str, Trait); 4] = [
    ("self? loop", Trait::NoLoops),
    ("multiple|multi|parallel|duplicate|repeated|double edge|road|arc", Trait::NoMultipleEdges),
    ("multiedge", Trait::NoMultipleEdges),
    ("cycle", Trait::Acyclic),
];

/// Words that would make a loosely matched phrase say something else.
const TWISTS: &str = "exactly|unique|only|without|except|if|unless|least_two|than|but|or|directly|\
                      direct|after|before|when|want|need|should|must|shortest";

impl Reader<'_> {
    pub(super) fn graph_statement(&mut self) -> Option<()> {
        self.maybe(Self::graph_description)
            .or_else(|| {
                self.maybe(|this| {
                    this.expect("there is|are|will_be").and_then(|()| this.absences())
                })
            })
            .or_else(|| self.maybe(Self::path))
            .or_else(|| self.maybe(Self::loose_graph_phrase))
    }

    fn path(&mut self) -> Option<()> {
        self.eat("in given? graph #? ,");
        self.expect("there_is|there_exists|given_graph_has at_least_one? path|route from ~?")?;
        let from = self.term()?;
        let to = self.expect("to ~?").and_then(|()| self.term())?;
        self.facts.push(Fact::Graph(Trait::Path(from, to)));
        Some(())
    }

    fn graph_description(&mut self) -> Option<()> {
        let is_named =
            matches!(self.peek(), Some(Token::Symbol(it)) if !self.sheet.is_name(&it.base));
        if is_named && self.sees("# is|has") {
            self.at += 1;
        } else if !self.eat("you_are_given|given_is") {
            self.expect(&format!(
                "all|given|these|this|those|resulting|described|input|provided* #? {GRAPH} #?"
            ))?;
            self.eat("network");
            self.eat("given|described? in|by input|each_test_case");
        }
        self.repeatedly(Self::graph_predicate).then_some(())
    }

    fn graph_predicate(&mut self) -> Option<()> {
        self.eat(",? and? it|that|which? is|are|will|does|do|be|guaranteed_to|always*");
        self.eat(
            "represented_by|form|represent|describe|denote|define|make|make_up|constitute|specify|correspond_to",
        );
        if let Some((_, traits)) = ADJECTIVES.iter().find(|(phrase, _)| self.eat(phrase)) {
            self.facts.extend(traits.iter().map(|it| Fact::Graph(it.clone())));
            self.definition();
            return Some(());
        }
        let is_sized = self.eat("with|of|on|consisting_of|has|having? # vertices|vertex|node|edge")
            || self.eat("rooted at ~? #") && !has(&self.tokens, "directed")
            || self.eat("of size #")
            || self.eat("numbered from? 1 to #");
        is_sized.then_some(()).or_else(|| self.absences())
    }

    /// Passes over the words in brackets that say what a term means.
    fn definition(&mut self) {
        self.eat("( ~ ~|,* )");
    }

    /// "no loops or multiple edges"
    fn absences(&mut self) -> Option<()> {
        self.expect("has|have|contain|with? no|neither|without|not_contain|not_have any?")?;
        let one = |this: &mut Self| {
            let (_, absent) = ABSENCES.iter().find(|(phrase, _)| this.eat(phrase))?;
            this.facts.push(Fact::Graph(absent.clone()));
            this.definition();
            Some(())
        };
        one(self)?;
        self.repeatedly(|this| this.expect(",? and|or|nor? no|any?").and_then(|()| one(this)));
        self.eat("in given|this? graph|input");
        Some(())
    }

    /// The stories call vertices and edges anything, so these go by a few telling words.
    fn loose_graph_phrase(&mut self) -> Option<()> {
        let rest = &self.tokens[self.at..];
        let is_end =
            |token: &Token| matches!(token, Token::Word(word) if word == "and" || word == ";");
        // "These $n$ cities and $n-1$ roads form a tree."
        let mut whole = Cursor::new(rest.to_vec());
        if whole.eat("~|#|-* form|is|are|define|make valid? tree structure?")
            && whole.is_done()
            && !has(rest, "no|not|both|if|each|subgraph")
        {
            self.cursor.at = self.tokens.len();
            self.facts.push(Fact::Graph(Trait::Tree));
            return Some(());
        }
        let starts_another = |at: usize| {
            has(&rest[at..rest.len().min(at + 3)], ", no|there|it")
                && at > 4
                && rest[at] == Token::Word(",".into())
        };
        let end = (0..rest.len())
            .find(|&at| is_end(&rest[at]) || starts_another(at))
            .unwrap_or(rest.len());
        let found = loose_trait(&rest[..end])?;
        self.cursor.at += end;
        self.facts.push(Fact::Graph(found));
        Some(())
    }
}

fn loose_trait(tokens: &[Token]) -> Option<Trait> {
    let words = &without(
        tokens,
        &[
            "one or more",
            "directly or indirectly",
            "only these|given|road|edge|by|via|along",
            "( unordered )",
        ],
    );
    let has = |phrase| has(words, phrase);
    let is_plain = words.iter().all(|token| matches!(token, Token::Word(_)));
    let is_negative = has("no|not|never|none");
    let is_any_pair = has("any|every|each|all two|pair")
        || has("any|every|each|all other|another")
        || (has("from any|every|each") && has("to|reach any|every|each|all"))
        || (has("any|every|each ~ is|can be? reachable|reached|accessible from any|every|each"));
    let is_at_most_one = has("at_most_one|no_more_than_one|not_more_than_one|at_most_once");
    let is_link = has("edge|road|connect|connected|connecting|between|linked");
    let is_once = (is_at_most_one && has("pair|two") && !has("path|way|route|cycle"))
        || (has("no two|pair") && has("same_pair|same_two|more_than_one|two_or_more"));
    Some(if !is_plain {
        return None;
    } else if is_link && is_once {
        Trait::NoMultipleEdges
    } else if is_any_pair
        && has("exactly_one|unique simple? path|way|route")
        && !is_negative
        && !has("if|shortest")
    {
        Trait::Tree
    } else if (has("no edge|road|pair ~* more_than_once|twice") && !has("of"))
        || has("each|every|same unordered? edge|road|pair ~* at_most_once|exactly_once")
            && !has("every|each pair")
    {
        Trait::NoMultipleEdges
    } else if has(TWISTS) || has("most") {
        return None;
    } else if is_negative && has("itself") && has("edge|road|connect|connecting|lead") {
        Trait::NoLoops
    } else if !is_negative
        && is_any_pair
        && has("reach|reached|reachable|get|travel|go|path|move|walk|sequence_of")
    {
        Trait::Reachable
    } else {
        return None;
    })
}
