//! The rewinding servers of a solution and an interactor, which read each other's output directly.

use anyhow::Result;

use super::channel::{Channel, Field};
use super::{Seat, Server};
use crate::program::interact::{Interaction, Part, Speaker};
use crate::program::{Cancel, ExecutionMode};

/// The solution's server, and then the interactor's.
pub(in crate::program) struct Pair([Server; 2]);

impl Pair {
    pub fn start([solution, interactor]: &[Part<'_>; 2], cancel: &Cancel) -> Result<Self> {
        let (ours, theirs) = (Channel::new()?, Channel::new()?);
        let start = |part: &Part, channel, speaker, peer| {
            let (launch, seat) = (part.program.launch(), Some(Seat { speaker, peer }));
            let mode = ExecutionMode::Rewind;
            Server::start_on(channel, seat, mode, launch, &part.call, &part.limits, cancel)
        };
        let first = start(solution, ours, Speaker::Solution, theirs.descriptor())?;
        let second = start(interactor, theirs, Speaker::Interactor, first.channel.descriptor())?;
        Ok(Self([first, second]))
    }

    pub fn suits(&self, parts: &[Part<'_>; 2]) -> bool {
        self.0.iter().zip(parts).all(|(server, Part { program, call, limits })| {
            server.suits(ExecutionMode::Rewind, program.launch(), call, limits)
        })
    }

    /// What each side does that a dialogue here cannot follow.
    pub fn objections(&self) -> [Option<String>; 2] {
        self.0.each_ref().map(Server::objection)
    }

    /// `None` unless both sides ended by themselves. The pair is then of no further use.
    pub fn run(&mut self, parts: &[Part<'_>; 2], cancel: &Cancel) -> Option<Interaction> {
        // Neither may wake to what the other said last time.
        for server in &self.0 {
            server.channel.set(Field::Said, 0);
            server.channel.set(Field::HasHeardTheEnd, 0);
        }
        let mut batches = Vec::with_capacity(2);
        for (server, part) in self.0.iter_mut().zip(parts) {
            let calls = std::slice::from_ref(&part.call);
            batches.push(server.send(part.program.launch(), calls, &part.limits)?);
        }
        let mut executions = Vec::with_capacity(2);
        for (index, (server, batch)) in self.0.iter_mut().zip(batches).enumerate() {
            server.finish(&batch, cancel, &mut executions);
            executions
                .get(index)
                .filter(|it| it.end.is_by_itself() && server.objection().is_none())?;
        }
        let [solution, interactor] = executions.try_into().ok()?;
        let interactor_ended_first = self.0[1].channel.get(Field::HasHeardTheEnd) == 0;
        Some(Interaction { solution, interactor, interactor_ended_first, dialogue: Vec::new() })
    }
}
