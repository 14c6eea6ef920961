//! Takes up the unfinished run in the output folder, if it is the same run.

use anyhow::{Result, bail};

use super::{Purpose, Session};
use crate::log::TaskLog;
use crate::store::{OutFolder, RunState};

impl Session<'_> {
    pub(super) fn resume(&mut self) -> Result<()> {
        let Some(out) = self.out else { return Ok(()) };
        let folder = out.path().display();
        match OutFolder::read_state(out.path())? {
            None => {}
            Some(Ok(old)) if old.finished => {}
            Some(Ok(_)) if self.purpose != Purpose::Search => {
                bail!("{folder} holds a run that can still be resumed: choose another --out")
            }
            Some(Ok(old)) => match self.obstacle_to_resuming(&old) {
                Some(why) => self.warn(format!(
                    "the run in {folder} is not resumed, as {why}: counting starts anew"
                )),
                None => {
                    self.state = old;
                    (self.state.log.is_over, self.state.log.error) = (false, None);
                }
            },
            Some(Err(damage)) => {
                self.warn(format!(
                    "the state in {folder} is damaged ({damage}): counting starts anew"
                ));
            }
        }
        Ok(())
    }

    fn obstacle_to_resuming(
        &self,
        RunState { log: old, positions, .. }: &RunState,
    ) -> Option<&'static str> {
        let new = &self.state.log;
        let identity =
            |task: &TaskLog| (task.summary.name.clone(), task.summary.fingerprint.clone());
        let is_sound = old.seed.is_some()
            && positions.len() == old.tasks.len()
            && old.tasks.iter().all(|task| (0.0..1e12).contains(&task.summary.seconds));
        if self.plan.seed.zip(old.seed).is_some_and(|(given, stored)| given != stored) {
            Some("it has another seed")
        } else if old.shard != new.shard {
            Some("it is another shard")
        } else if !old.tasks.iter().map(identity).eq(new.tasks.iter().map(identity)) {
            Some("the programs, the spec or the limits have changed")
        } else {
            (!is_sound).then_some("its state is damaged")
        }
    }
}
