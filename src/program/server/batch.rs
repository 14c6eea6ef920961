//! Writes calls into the channel, and reads executions out of it.

use std::time::Duration;

use super::channel::{Channel, REPLIES, REQUESTS};
use crate::program::folder::kept_output;
use crate::program::launch::Launch;
use crate::program::{Call, End, Execution};

const HEAD: usize = 32;
const REPLY_HEAD: usize = 40;

pub(super) fn argument_count(launch: &Launch, call: &Call<'_>) -> usize {
    let mut count = 0;
    launch.for_each_argument(call, |_| count += 1);
    count
}

/// Writes as many of the first calls as can go in one batch, and says how many that is.
pub(super) fn write_requests(
    channel: &mut Channel,
    launch: &Launch,
    calls: &[Call<'_>],
    expected_arguments: usize,
) -> usize {
    let mut offset = REQUESTS;
    let mut arguments = Vec::new();
    for (index, call) in calls.iter().enumerate() {
        let mut count = 0;
        arguments.clear();
        launch.for_each_argument(call, |bytes| {
            count += 1;
            arguments.extend_from_slice(bytes);
            arguments.push(0);
        });
        if count != expected_arguments {
            return index;
        }
        let seed = call.seed.filter(|_| launch.generator);
        match write_request(channel, offset, seed, &arguments, call.stdin) {
            None => return index,
            Some(next) => offset = next,
        }
    }
    calls.len()
}

fn write_request(
    channel: &mut Channel,
    offset: usize,
    seed: Option<u64>,
    arguments: &[u8],
    stdin: &[u8],
) -> Option<usize> {
    let head =
        [seed.is_some().into(), seed.unwrap_or(0), arguments.len() as u64, stdin.len() as u64];
    channel.write(offset, head.map(u64::to_ne_bytes).as_flattened(), REPLIES)?;
    channel.write(offset + HEAD, arguments, REPLIES)?;
    channel.write(offset + HEAD + arguments.len(), stdin, REPLIES)?;
    Some((offset + HEAD + arguments.len() + stdin.len()).next_multiple_of(8))
}

pub(super) enum Reply {
    /// With wall time in place of its own.
    Finished { execution: Execution, processor_time: Duration },
    /// The server cannot tell how a fresh process would have ended.
    Undecided,
}

/// Reads replies in order. It ends at one that makes no sense.
pub(super) fn read_replies(channel: &Channel) -> impl Iterator<Item = Reply> {
    let mut offset = REPLIES;
    std::iter::from_fn(move || {
        let [kind, code, nanoseconds, size, processor_nanoseconds] = channel.read_words(offset)?;
        let (code, size) = (u8::try_from(code).ok()?.into(), u32::try_from(size).ok()? as usize);
        let end = match kind {
            1 => End::Exited(code),
            // Only its standard error tells a refused allocation from a failed assertion.
            2 if code == libc::SIGABRT => return Some(Reply::Undecided),
            2 if code == libc::SIGXFSZ => End::OutputLimit,
            2 => End::Signalled(code),
            3 => End::OutputLimit,
            4 => End::MemoryLimit,
            5 => return Some(Reply::Undecided),
            _ => return None,
        };
        let stdout = channel.read_bytes(offset + REPLY_HEAD, kept_output(end, size))?;
        offset = (offset + REPLY_HEAD + size).next_multiple_of(8);
        let time = Duration::from_nanos(nanoseconds);
        let (stderr, collected, memory) = (Vec::new(), None, None);
        Some(Reply::Finished {
            execution: Execution { end, stdout, stderr, collected, time, memory },
            processor_time: Duration::from_nanos(processor_nanoseconds),
        })
    })
}

/// What the execution whose reply is at `offset` had printed when it was ended.
pub(super) fn read_unfinished_output(channel: &Channel, offset: usize, end: End) -> Vec<u8> {
    let output = |[_, _, _, size]: [u64; 4]| {
        channel.read_bytes(offset + REPLY_HEAD, kept_output(end, size as usize))
    };
    channel.read_words(offset).and_then(output).unwrap_or_default()
}
