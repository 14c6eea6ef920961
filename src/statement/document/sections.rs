//! Sorts blocks into the parts of a statement, by their headings.

use std::collections::{HashSet, VecDeque};
use std::time::Duration;

use anyhow::{Result, ensure};

use super::{Block, Document, Example, Passage, copied, squeezed};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Half {
    Input,
    Answer,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Section {
    #[default]
    Legend,
    Constraints,
    Input,
    Output,
    Interaction,
    Examples,
    Sample(Half),
    /// Explanations of the samples, scoring, and the rest of the page.
    Notes,
}

/// Without numbers, punctuation and capitals.
const TITLES: [(Section, &str); 9] = [
    (Section::Legend, "description|problem statement|problem description|statement|legend|問題文"),
    (Section::Constraints, "constraints|constrains|limits|restrictions|制約|ограничения"),
    (
        Section::Input,
        "input|input format|input specification|input data|the input|入力|входные данные|\
         формат входных данных",
    ),
    (
        Section::Output,
        "output|output format|output specification|output data|the output|出力|выходные данные|\
         формат выходных данных",
    ),
    (
        Section::Interaction,
        "interaction|interaction protocol|input and output|input output|sample interaction|\
         протокол взаимодействия",
    ),
    (Section::Examples, "example|examples|sample|samples|sample tests|пример|примеры"),
    (Section::Sample(Half::Input), "sample input|example input|input example|入力例"),
    (
        Section::Sample(Half::Answer),
        "sample output|example output|output example|output for sample input|出力例",
    ),
    (
        Section::Notes,
        "note|notes|explanation|hint|hints|scoring|subtasks|partial score|tutorial|примечание",
    ),
];

impl Section {
    pub fn titled(title: &str) -> Option<Self> {
        if title.len() > 80 || title.starts_with(|it: char| it.is_ascii_digit() || it == '-') {
            return None;
        }
        let title = squeezed(&title.to_lowercase().replace(|it: char| !it.is_alphabetic(), " "));
        // The buttons beside a sample's title.
        let title = title.trim_end_matches("copy").trim_end().trim_end_matches("copy").trim_end();
        let is_named = |(_, titles): &&(Self, &str)| titles.split('|').any(|it| it == title);
        Some(TITLES.iter().find(is_named)?.0)
    }
}

#[derive(Default)]
struct Sorter {
    document: Document,
    section: Section,
    /// Of the heading that began the section.
    level: u8,
    has_output: bool,
    has_examples: bool,
    /// Whether the last title was "Sample Output", which has no title of notes after it.
    may_be_explained: bool,
    /// The samples whose titles have come. A table has a row of titles, and then a row of texts.
    announced: VecDeque<Half>,
    inputs: Vec<String>,
    answers: Vec<String>,
    /// Every text that is no sample.
    all: String,
}

pub(super) fn sort(blocks: Vec<Block>) -> Result<Document> {
    let mut sorter = Sorter::default();
    let mut blocks = blocks.into_iter().peekable();
    while let Some(block) = blocks.next() {
        // Codeforces' header has "input" above "standard input".
        let next = match blocks.peek() {
            Some(Block::Paragraph(text) | Block::Copied(text)) => text.trim_start(),
            _ => "",
        };
        let stream = pattern!(r"^(standard (in|out)put|std(in|out)|[a-z]+\.(txt|in|out)) *(\n|$)");
        match block {
            Block::Heading(..) | Block::Paragraph(_) if stream.is_match(next) => {}
            block => sorter.take(block),
        }
    }
    let Sorter { mut document, inputs, answers, all, .. } = sorter;
    let limits = Vec::from_iter(time_limits(&all));
    ensure!(
        limits.len() < 2 || all.matches("ime limit per test").count() < 2,
        "this page has several problems: save the page of one"
    );
    document.time_limit = limits.first().copied();
    document.memory_limit = memory_limit(&all);
    document.is_interactive |=
        pattern!(r"(?i-u)is an interactive (problem|task)|(problem|task) is interactive")
            .is_match(&all);
    // Some archives have the whole statement in the description, and then its sections again.
    let repeated: HashSet<&str> =
        document.input_texts().chain([&document.output]).flat_map(|it| it.lines()).collect();
    let own = document.legend.lines().filter(|line| !repeated.contains(line));
    document.legend = Vec::from_iter(own).join("\n");
    // Otherwise nothing says which belong together.
    if inputs.len() == answers.len() && !document.is_interactive {
        let pairs = inputs.into_iter().zip(answers);
        document.samples = pairs.map(|(input, answer)| Example { input, answer }).collect();
    }
    Ok(document)
}

impl Sorter {
    fn take(&mut self, block: Block) {
        match block {
            Block::Heading(level, title) => match Section::titled(&title) {
                Some(section) => self.begin(section, level),
                None => {
                    if level <= self.level {
                        let is_early = !self.has_examples;
                        self.section = if is_early { Section::Legend } else { Section::Notes };
                    }
                    self.add(&title);
                }
            },
            Block::Paragraph(text) => match Section::titled(&text) {
                Some(section) if !text.ends_with(['.', '`', '$']) => self.begin(section, 6),
                _ => self.add(&text),
            },
            Block::Sample(half, text) => {
                self.announced.clear();
                self.add_sample(half, &text);
            }
            Block::Preformatted(text) if !self.announced.is_empty() => {
                let half = self.announced.pop_front().unwrap();
                self.add_sample(half, &text);
            }
            Block::Preformatted(text) | Block::Quotation(text) => {
                let lines = text.lines().map(squeezed).filter(|line| !line.is_empty());
                let text = Vec::from_iter(lines).join("\n");
                match self.section {
                    Section::Input => self.document.input.push(Passage::Format(text)),
                    _ => self.add(&text),
                }
            }
            Block::Copied(text) => match self.announced.pop_front() {
                Some(half) => {
                    let (sample, rest) = copied::sample(&text, self.may_be_explained);
                    self.add_sample(half, sample);
                    self.all += rest;
                }
                None => {
                    copied::paragraphs(&text, self.section).into_iter().for_each(|it| match it {
                        Block::Paragraph(text) => self.add(&text),
                        block => self.take(block),
                    })
                }
            },
        }
    }

    fn begin(&mut self, section: Section, level: u8) {
        let is_late = self.has_output || self.has_examples && !self.document.input.is_empty();
        self.section = match section {
            Section::Input if is_late => Section::Sample(Half::Input),
            Section::Output if is_late && self.has_examples => Section::Sample(Half::Answer),
            // AtCoder's notes come before the input, and belong to the story.
            Section::Notes if !is_late => Section::Legend,
            section => section,
        };
        self.level = level;
        self.may_be_explained = section == Section::Sample(Half::Answer);
        match self.section {
            Section::Output => self.has_output = true,
            Section::Interaction => self.document.is_interactive = true,
            Section::Examples => self.has_examples = true,
            Section::Sample(half) => {
                self.has_examples = true;
                if half == Half::Input {
                    self.announced.clear();
                }
                self.announced.push_back(half);
            }
            _ => self.announced.clear(),
        }
    }

    fn add(&mut self, text: &str) {
        self.all.extend([text, "\n"]);
        let document = &mut self.document;
        let part = match self.section {
            Section::Legend => &mut document.legend,
            Section::Constraints => &mut document.constraints,
            Section::Output | Section::Interaction => &mut document.output,
            Section::Input => match document.input.last_mut() {
                Some(Passage::Prose(prose)) => prose,
                _ => return document.input.push(Passage::Prose(text.to_owned())),
            },
            Section::Examples | Section::Sample(_) | Section::Notes => return,
        };
        part.extend([if part.is_empty() { "" } else { "\n" }, text]);
    }

    fn add_sample(&mut self, half: Half, text: &str) {
        self.has_examples = true;
        self.section = Section::Sample(half);
        let text = text.replace('\u{a0}', " ");
        let lines = text.trim_end().lines().map(str::trim_end).skip_while(|it| it.is_empty());
        let text = lines.flat_map(|line| [line, "\n"]).collect();
        match half {
            Half::Input => self.inputs.push(text),
            Half::Answer if self.answers.len() < self.inputs.len() => self.answers.push(text),
            // An explanation can have a block that is marked like one.
            Half::Answer => {}
        }
    }
}

fn time_limits(text: &str) -> impl Iterator<Item = Duration> {
    let limit = pattern!(
        r"(?:(?i-u:time limit(?: per test)?)|実行時間制限|ограничение по времени на тест)[:\s$]*([0-9]+(?:[.,][0-9]+)?)[\s$]*(ms|milli|s|сек)"
    );
    limit.captures_iter(text).filter_map(|found| {
        let number: f64 = found[1].replace(',', ".").parse().ok()?;
        let seconds = if found[2].starts_with('m') { number / 1000.0 } else { number };
        (0.001..=3600.0).contains(&seconds).then(|| Duration::from_secs_f64(seconds))
    })
}

fn memory_limit(text: &str) -> Option<u64> {
    let limit = pattern!(
        r"(?:(?i-u:memory limit(?: per test)?)|メモリ制限|ограничение по памяти на тест)[:\s$]*([0-9]{1,7})[\s$]*((?i-u:[kmg](?:i?b|[a-z]+byte))|мега)"
    );
    let found = limit.captures(text)?;
    let shift = match found[2].chars().next()?.to_ascii_lowercase() {
        'k' => 10,
        'g' => 30,
        _ => 20,
    };
    Some(found[1].parse::<u64>().ok()? << shift).filter(|&bytes| bytes >= 1 << 20)
}
