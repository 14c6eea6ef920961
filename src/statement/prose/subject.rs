//! Which lines a sentence speaks of.

use super::sentence::Phrase;

const LEAD: &str = "(?:(?:then|next|finally|lastly|afterwards?|after (?:that|this|it|them)|and|\
    there|\
    following (?:that|this)|(?:this|it|which) is followed by|followed by|follows?|goes|go|comes?|\
    is|are|\
    specifically|namely|more precisely|where) (?:, )?)*";
const ORDINAL: &str = "(?:first|second|third|fou?rth|fifth|sixth|seventh|only|single|sole|next|\
    last|following|final|one) ";
const VERB: &str = "(?:, )?(?:each |which |that )?(?:first |then |only )?(?:(?:is|are) )?\
    (?:contains?|containing|\
    consists? of|consisting of|has|have|holds?|includes?|gives?|specif(?:y|ies)|provides?|\
    (?:start|begin)(?:s|n?ing)? with|\
    (?:described|denoted|given|represented|characterized|specified|defined|written) \
    (?:by|as|with|in|on)|\
    you (?:are|be|'re) given|there (?:is|are|be)|is|are|be|:|with) ";
/// "Of each test case", with the noun as a group.
const OWNER: &str = "(?:(?:of|for|in) (?:(?:a |each )?description of )?\
    (?:each |every |a |I |this |one )?((?:[a-z]+ ){1,2}?)(?:description |data )?)?";

pub(super) enum Subject<'a> {
    /// "The second line of each test case".
    Line { is_first: bool, owner: Phrase<'a> },
    /// "The second and third lines".
    Pair,
    /// "Each of the next $n$ lines".
    Lines { count: Phrase<'a>, is_each: bool },
    /// "The $i$-th of them", "each query": one of those that were announced.
    Each { noun: Phrase<'a> },
    /// "Then follow", before values.
    Sequel,
}

pub(super) struct Opening<'a> {
    pub subject: Subject<'a>,
    /// Empty unless the rest may be what the subject contains.
    pub verb: Phrase<'a>,
    pub rest: Phrase<'a>,
}

pub(super) fn read(phrase: Phrase<'_>) -> Option<Opening<'_>> {
    let lines = pattern!(&format!(
        "^{LEAD}(?:(?:for|in) each case (?:, )?)?(?:in |on )?((?:each|every|I) (?:one |line \
         (?:V )?)?(?:B )?(?:of |among )?(?:each )?)?\
         (?:these |those |them |next |following |last |subsequent |remaining |first |other )*\
         (?:input )?([VEN] )(?:B )?(?:next |following |subsequent |more |input )?\
         (?:lines?|rows) (?:B )?(?:(?:of|for|in) (?:each |a )?case )?(?:\
         (?:that )?follows? |following )?({VERB})?"
    ));
    let line = pattern!(&format!(
        "^{LEAD}(?:(?:for|in) each ((?:[a-z]+ ){{1,2}}?)(?:, )?{LEAD})?(in |on )?((?:a |its |\
         {ORDINAL}(?:and |P )?)+)(?:input (?:file )?)?(?:line|row) \
         (?:of )??{OWNER}(?:follows? )?({VERB}|, |describes |denotes |indicates |represents |\
         defines )"
    ));
    let start = pattern!("^(first (?:integer|number) (?:in|of|on) (?:I |each )?line is )");
    let input = pattern!(&format!("^(?:only )?input (?:data |file )?({VERB})"));
    let pair = pattern!(&format!(
        "^{ORDINAL}(?:line )?and (?:second|third|fourth) lines? (?:of each case )?(?:, )*({VERB})"
    ));
    let each = pattern!(&format!(
        "^{LEAD}(?:in |on |for )?(?:(?:a )?description of )?(?:(?:each|every|I|one) \
         (?:such )?((?:[a-z]+ ){{0,2}}?)(?:V )?|(?:a |these )?[a-z]+ (?:V )?)(?:B )?\
         (?:(?:of|among) (?:them|which|these|those|(?:these |those |next |following )?lines|\
         [a-z]+) )?(?:description |data )?(?:B )?({VERB}|describes (?:[a-zI]+ ){{1,4}}?\
         (?:, )?and {VERB})"
    ));
    let sequel = pattern!(&format!(
        "^((?:then|next|after (?:that|this|it)|finally|(?:this|it)\
         (?: number| integer)? is followed by) (?:, )?{LEAD}|you are given )"
    ));

    let mut rest = phrase;
    let (subject, verb) = if let Some([verb]) = rest.take(pair) {
        (Subject::Pair, verb)
    } else if let Some([each, count, verb]) = rest.take(lines) {
        (Subject::Lines { count, is_each: !each.is_empty() }, verb)
    } else if let Some([before, _, ordinal, after, verb]) = rest.take(line) {
        let owner = if before.is_empty() { after } else { before };
        (Subject::Line { is_first: ordinal.has(pattern!("first|only")), owner }, verb)
    } else if let Some([verb]) = rest.take(start) {
        (Subject::Each { noun: verb.after(verb) }, verb)
    } else if let Some([verb]) = rest.take(input) {
        (Subject::Line { is_first: false, owner: verb.after(verb) }, verb)
    } else if let Some([verb]) = rest.take(sequel) {
        (Subject::Sequel, verb)
    } else {
        let [noun, verb] = rest.take(each)?;
        (Subject::Each { noun }, verb)
    };
    if !matches!(subject, Subject::Lines { .. }) {
        rest.skip(pattern!(&format!("^(?:a |one |single |only )*line (?:{VERB}|of |, |— )")));
    }
    Some(Opening { subject, verb, rest })
}

pub(super) fn starts_a_line(phrase: Phrase) -> bool {
    read(phrase).is_some_and(|it| !matches!(it.subject, Subject::Each { .. }))
}

/// Cuts a sentence before each later subject: "Then $n$ lines follow, each containing…".
pub(super) fn clauses(mut phrase: Phrase<'_>) -> Vec<Phrase<'_>> {
    let mut clauses = Vec::new();
    let is_lead = pattern!(&format!(
        "^{LEAD}(?:(?:for|in) each [a-z ]*|(?:in|on) .*lines? (?:of [a-z ]*)?)?(?:, )?$"
    ));
    let starts = |(before, after): &(Phrase, Phrase)| {
        let is_stop = [", ", ": ", "; ", "— ", " B "].iter().any(|it| before.key().ends_with(it))
            || before.key().ends_with(" lines ") && after.key().starts_with("where ");
        is_stop
            && !before.has(is_lead)
            && read(*after).is_some_and(|opening| match opening.subject {
                Subject::Line { .. } | Subject::Lines { .. } => {
                    after.has(pattern!("^([^ ]+ ){0,9}lines? "))
                }
                Subject::Each { noun } => {
                    noun.key() == "line " && !before.key().contains("integer")
                        || after.has(pattern!("^(where )?(each|every|I) "))
                            && read(*before).is_some_and(|it| announces(&it))
                }
                _ => false,
            })
    };
    while let Some((before, after)) = phrase.cuts().find(starts) {
        clauses.push(before);
        phrase = after;
    }
    clauses.push(phrase);
    clauses
}

/// Whether it gives a number of lines, and not yet what they contain.
fn announces(opening: &Opening) -> bool {
    let is_lines = matches!(opening.subject, Subject::Lines { .. } | Subject::Sequel)
        || opening.rest.has(pattern!("^[VEN] lines "));
    is_lines && !opening.rest.has(pattern!("(^| )(integers?|numbers|strings?|characters|B) "))
}
