//! Dialogues of one solution with one interactor, by rewinding both for as long as that works.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::interact::{Interaction, Part, interact};
use super::server::Pair;
use super::{Call, Cancel, End, ExecutionMode, Limits, Program};

/// Only fresh processes can tell whose time a wait is, and beyond this their start costs little.
const PATIENCE: Duration = Duration::from_millis(250);
const LONGEST_PAUSE: u32 = 1024;

#[derive(Default)]
pub(crate) struct Conversation {
    pair: Option<Pair>,
    /// How many dialogues are to go straight to fresh processes, and how many after the next miss.
    pause: u32,
    next_pause: u32,
}

impl Conversation {
    /// The mode in which these two talk now.
    pub fn mode(programs: [&Program; 2]) -> ExecutionMode {
        let rewinds = |it: &&Program| it.mode() == ExecutionMode::Rewind && it.can_converse();
        if programs.iter().all(rewinds) { ExecutionMode::Rewind } else { ExecutionMode::Spawn }
    }

    /// As [`interact`], but the turns may go unrecorded.
    pub fn run(
        &mut self,
        solution: &Program,
        interactor: &Program,
        call: &Call<'_>,
        limits: &Limits,
        cancel: &Cancel,
    ) -> Result<Interaction> {
        let programs = [solution, interactor];
        let mut objections = [None, None];
        if Self::mode(programs) == ExecutionMode::Spawn {
            self.pair = None;
        } else if self.pause > 0 {
            self.pause -= 1;
        } else if let Some(talk) = self.rewind(&Part::both(programs, call, limits), cancel) {
            self.next_pause = 0;
            return Ok(talk);
        } else {
            objections = self.pair.take().map(|it| it.objections()).unwrap_or_default();
            self.pause = self.next_pause;
            self.next_pause = (2 * self.next_pause + 1).min(LONGEST_PAUSE);
        }
        let talk = interact(solution, interactor, call, limits, cancel)?;
        let ends = [talk.solution.end, talk.interactor.end];
        for ((program, end), objection) in programs.into_iter().zip(ends).zip(objections) {
            // Aborting draws an objection too, and that is no reason to slow down.
            if let (End::Exited(_), Some(why)) = (end, objection) {
                program.demote(ExecutionMode::Rewind, &why);
            }
        }
        Ok(talk)
    }

    fn rewind(&mut self, parts: &[Part<'_>; 2], cancel: &Cancel) -> Option<Interaction> {
        self.pair.take_if(|pair| !pair.suits(parts));
        let pair = match &mut self.pair {
            Some(pair) => pair,
            none => {
                parts.iter().for_each(|part| part.program.modes.keep_only(ExecutionMode::Rewind));
                match Pair::start(parts, cancel) {
                    Ok(pair) => none.insert(pair),
                    Err(_) if cancel.is_due() => return None,
                    Err(error) => {
                        parts[0].program.demote(ExecutionMode::Rewind, &format!("{error:#}"));
                        return None;
                    }
                }
            }
        };
        let patience = Instant::now() + PATIENCE;
        let deadline = Some(cancel.deadline.map_or(patience, |it| it.min(patience)));
        pair.run(parts, &Cancel { deadline, ..cancel.clone() })
    }
}
