//! Several generators, which take turns. A seed such as `2:815` names the generator too.

use std::collections::VecDeque;
use std::ops::Range;

use anyhow::{Context, Result, bail};

use super::{Case, CaseSource, Cursor, Drawn, IsWanted, Stream, Traits, generated};
use crate::program::Cancel;
use crate::shrink::{Reduction, Step};
use crate::task::{Pace, Task};
use crate::vocabulary::{Origin, Seed};

struct Several<'t>(Vec<Box<dyn CaseSource + 't>>);

struct Turns<'a>(Vec<(Box<dyn Cursor + 'a>, Ahead)>);

/// The cases that a generator has made before their turns, with their steps.
type Ahead = VecDeque<(u64, Drawn)>;

pub(super) fn source(task: &Task, stream: Stream) -> Box<dyn CaseSource + '_> {
    let each = task.generators.iter().map(|actor| generated::source(task, actor, stream));
    Box::new(Several(each.collect()))
}

/// Who printed a case of a source that has this `author`.
pub(crate) fn author_of(task: &Task, case: &Case, author: &str) -> String {
    match case.origin {
        Origin::Seed(Seed::OneOf(nth, _)) => task.generators[nth].to_string(),
        _ => author.to_owned(),
    }
}

fn of_generator(nth: usize, mut case: Case) -> Case {
    if let Origin::Seed(Seed::Generator(seed)) = case.origin {
        case.origin = Origin::Seed(Seed::OneOf(nth, seed));
    }
    case
}

impl CaseSource for Several<'_> {
    fn traits(&self) -> Traits {
        Traits { author: Some("one of the generators".into()), ..self.0[0].traits() }
    }

    fn cursor(&self, pace: Pace) -> Box<dyn Cursor + '_> {
        Box::new(Turns(self.0.iter().map(|it| (it.cursor(pace), VecDeque::new())).collect()))
    }

    fn parse_seed(&self, text: &str) -> Result<Seed> {
        let count = self.0.len();
        let seed = text.split_once(':').and_then(|(number, seed)| {
            let nth = number.parse::<usize>().ok()?.checked_sub(1).filter(|&it| it < count)?;
            Some(Seed::OneOf(nth, seed.parse().ok()?))
        });
        seed.with_context(|| {
            format!(
                "cases come from {count} generators, so a seed is a generator's number, a colon \
                 and its seed, such as `{count}:815`, and `{text}` is not"
            )
        })
    }

    fn case_of(&self, seed: Seed, cancel: &Cancel) -> Result<Option<Case>> {
        let Seed::OneOf(nth, own) = seed else { bail!("`{seed}` names no generator") };
        Ok(self.0[nth].case_of(Seed::Generator(own), cancel)?.map(|it| of_generator(nth, it)))
    }

    fn shrink(&self, origin: &Origin, reduction: &mut Reduction) -> Step {
        let Origin::Seed(Seed::OneOf(nth, seed)) = *origin else {
            return self
                .0
                .iter()
                .try_fold(false, |any, it| Ok(it.shrink(origin, reduction)? || any));
        };
        self.0[nth].shrink(&Origin::Seed(Seed::Generator(seed)), reduction)
    }
}

impl Cursor for Turns<'_> {
    fn draw(
        &mut self,
        indices: Range<u64>,
        is_wanted: IsWanted,
        cancel: &Cancel,
    ) -> Result<Vec<Drawn>> {
        let (count, mut drawn) = (self.0.len() as u64, Vec::new());
        for index in indices.clone() {
            let (nth, step) = ((index % count) as usize, index / count);
            let (cursor, ahead) = &mut self.0[nth];
            if ahead.front().is_none_or(|(first, _)| *first != step) {
                // Each generator runs one batch at most, so that the caller can react.
                if drawn.len() as u64 >= count {
                    break;
                }
                let steps = step..step + (indices.end - index).div_ceil(count);
                match cursor.draw(steps.clone(), is_wanted, cancel) {
                    Ok(batch) => *ahead = steps.zip(batch).collect(),
                    Err(error) if drawn.is_empty() => return Err(error),
                    Err(_) => break,
                }
            }
            drawn.push(match ahead.pop_front() {
                Some((_, Drawn::Case(case))) => Drawn::Case(of_generator(nth, case)),
                Some((_, other)) => other,
                None => break,
            });
        }
        Ok(drawn)
    }
}
