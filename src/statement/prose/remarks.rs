//! Sentences beside those that lay out lines, in turns of phrase that Codeforces has.

use super::sentence::Phrase;
use super::{contents, for_each_line, names, variables};
use crate::statement::layout::{Kind, Line, Node, Variable};

/// The sentences to hand on in its place: none if it is no more than advice or a convention.
pub(super) fn restated(phrase: Phrase) -> Vec<String> {
    let advice = pattern!(r"%lld|%I64d|(?:32|64)\$?-bit");
    let spacing = pattern!(
        "^(?:(?:note that|all|in|on|each|every|a|one|same|lines?|numbers|integers|values|\
         of [a-z]+|written|given|adjacent|are|is|,) )+$"
    );
    let numbering = pattern!(
        "^(?:(?:you (?:can|may) )?(?:assume|consider|suppose) (?:that )?)?(?:[a-z]+ ){1,5}\
         (?:numbered|indexed|enumerated|labell?ed) \
         (?:(?:in some (?:way|manner)|(?:with|by) (?:distinct |consecutive )?\
         (?:integers|numbers)|starting|consecutively|arbitrarily) )*\
         (?:(?:from|with) (?:N|one) (?:(?:to|through) [VE] )?)?(?:in some (?:way|manner) )?(?:\
         (?:, )?inclusive )?$"
    );
    let root = pattern!(
        "^(?:(?:first (?:vertex|node)|(?:vertex|node) (?:number )?N) is root (?:of tree )?|root \
         (?:of tree )?is (?:vertex|node) (?:number )?N )$"
    );
    let source = phrase.source();
    if advice.is_match(source) && !phrase.has(pattern!("guarantee|[BR] "))
        || phrase.has(spacing) && source.contains("separated")
        || phrase.has(numbering)
        || phrase.has(root)
    {
        return Vec::new();
    }
    // "The $i$-th integer is $h_i$ ($0 < h_i$), the height", and "Here $n$ is the number of".
    let named = pattern!(
        "^I (?:integer|number|character|value|element|of them|of these [a-z]+) (?:(?:in|of|on) \
         (?:I|this) line )?(?:is|equals|—) (?:equal to )?V ($|[B,—] )"
    );
    let explained = pattern!(
        "^((?:here (?:, )?)?(?:number |integer |value )?V (?:is|denotes|represents) (?:total )?\
         (?:number|size|length|amount|index) of )[^R]*$"
    );
    if let Some(characters) = alphabet(phrase) {
        return vec![format!("Each character is {characters}")];
    }
    let mut rest = phrase;
    match rest.take(named).or_else(|| rest.take(explained)) {
        Some([start]) if start.is_empty() => Vec::new(),
        Some([start]) => contents::describe(Vec::new(), phrase.from(start)).sentences,
        None => vec![source.to_owned()],
    }
}

/// Of "Each character is either `x`, denoting a wall, or `.`, denoting a door".
fn alphabet(mut phrase: Phrase) -> Option<String> {
    phrase.take::<0>(pattern!(
        "^(?:each|every) (?:character|of these characters) is (?:given as )?either "
    ))?;
    let meanings = pattern!(
        "^C (?:(?:, )?(?:denoting|representing) (?:an? )?(?:[a-z]+ ){1,2})?(?:, )?or C (?:, )?\
         (?:denoting|representing) [a-z, ]*$"
    );
    let is_whole =
        phrase.has(meanings) && !phrase.has(pattern!(" (or [a-z]|only|least|most|no|all|but) "));
    let quoted = phrase.words().filter(|(key, _)| *key == "C").map(|(_, source)| source);
    is_whole.then(|| Vec::from_iter(quoted).join(" or "))
}

/// Ties each string to the number that was glossed as its length.
pub(super) fn add_lengths(nodes: &mut [Node]) {
    let mut strings = 0;
    for_each_line(nodes, &mut |line| {
        strings += variables(line).filter(|it| it.kind == Kind::Text).count()
    });
    let mut lengths = Vec::new();
    for_each_line(nodes, &mut |line| {
        lengths.extend(glossed_lengths(line));
        let texts = variables(line).filter(|it| it.kind == Kind::Text && it.indices.is_none());
        let tie = |name: &String| {
            let is_its = |(_, of): &&(String, Option<String>)| {
                of.as_ref().map_or(strings == 1, |it| it == name)
            };
            let (length, _) = lengths.iter().find(is_its)?;
            let is_told = line.sentences.iter().any(|it| it.contains(&format!("|{name}|")));
            (!is_told).then(|| format!("$|{name}| = {length}$"))
        };
        let ties = Vec::from_iter(texts.filter_map(|it| tie(&it.name)));
        line.sentences.extend(ties);
    });
}

/// The line's numbers that are lengths, each with the name of its string if that is told.
fn glossed_lengths(line: &Line) -> Vec<(String, Option<String>)> {
    let Some(gloss) = line.sentences.iter().find_map(|it| it.strip_prefix("— ")) else {
        return Vec::new();
    };
    let parts = Vec::from_iter(pattern!(",? and |, ").split(gloss));
    let length = pattern!(
        r"^(?:denoting |representing |which is )?(?:the )?(?:(?:length|size) of|number of (?:characters|letters|symbols) in) (?:the |a )?(?:[a-z]+ )?(?:[a-z]*string|word)? ?(\$[^$]+\$)?$"
    );
    let of_part = |(part, variable): (&&str, &Variable)| {
        let of = length.captures(part)?.get(1).and_then(|it| names::mentioned(it.as_str()).pop());
        Some((variable.name.clone(), of.map(|it| it.spelled())))
    };
    let is_matched = parts.len() == line.items.len();
    parts.iter().zip(variables(line)).filter(|_| is_matched).filter_map(of_part).collect()
}
