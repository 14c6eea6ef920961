//! A batch's files, for a server that takes them through the channel and not through its folder.

use super::channel::{Channel, Field, GIVEN, LOG};
use super::stderr::keep_ends;
use crate::program::{Call, Execution};

const HEAD: usize = 32;
const REPLACES: u64 = 0;

/// Writes the files of as many of the first calls as there is room for, and says how many that is.
pub(super) fn write_given(channel: &mut Channel, calls: &[Call<'_>]) -> usize {
    let (mut offset, mut count) = (GIVEN.start, 0);
    for (number, call) in (1..).zip(calls) {
        let write = |offset, file: &_| write_record(channel, offset, number, file);
        let Some(next) = call.files.iter().try_fold(offset, write) else { break };
        (offset, count) = (next, count + 1);
    }
    channel.write(offset, &[0; HEAD], GIVEN.end).map_or(0, |()| count)
}

fn write_record(
    channel: &mut Channel,
    mut offset: usize,
    call: u64,
    (name, bytes): &(&str, &[u8]),
) -> Option<usize> {
    let head = [call, REPLACES, name.len() as u64 + 1, bytes.len() as u64].map(u64::to_ne_bytes);
    for piece in [head.as_flattened(), name.as_bytes(), b"\0", bytes] {
        channel.write(offset, piece, GIVEN.end - HEAD)?;
        offset += piece.len();
    }
    Some(offset.next_multiple_of(8))
}

/// Gives each execution the files that its call collects, as they were before it ran.
pub(super) fn collect_given(calls: &[Call<'_>], executions: &mut [Execution]) {
    for (call, execution) in calls.iter().zip(executions) {
        let files = call.files.iter().filter(|(name, _)| collects(call, name));
        let files = files.map(|&(name, bytes)| (name.to_owned(), bytes.to_vec()));
        execution.collected = call.collect.map(|_| files.collect());
    }
}

/// Adds what each execution wrote to its files and to standard error. It ends at a record that makes
/// no sense.
pub(super) fn read_log(
    channel: &Channel,
    calls: &[Call<'_>],
    executions: &mut [Execution],
) -> Option<()> {
    let (mut offset, end) = (LOG.start, LOG.end.min(channel.get(Field::LogEnd) as usize));
    while offset < end {
        let [number, kind, name_size, size] = channel.read_words(offset)?;
        let index = (number as usize).checked_sub(1)?;
        let (call, execution) = (calls.get(index)?, executions.get_mut(index)?);
        let name = channel.read_bytes(offset + HEAD, (name_size as usize).checked_sub(1)?)?;
        let start = offset + HEAD + name.len() + 1;
        let bytes = channel.read_bytes(start, size as usize)?;
        offset = (start + bytes.len()).next_multiple_of(8);

        let name = String::from_utf8_lossy(&name);
        if name.is_empty() {
            execution.stderr.extend(bytes);
            keep_ends(&mut execution.stderr);
        } else if let Some(files) = execution.collected.as_mut().filter(|_| collects(call, &name)) {
            let file = files.entry(name.into()).or_default();
            if kind == REPLACES {
                file.clear();
            }
            file.extend(bytes);
        }
    }
    Some(())
}

fn collects(call: &Call<'_>, name: &str) -> bool {
    let covers = |it: &str| if it.ends_with('/') { name.starts_with(it) } else { name == it };
    !name.ends_with('/') && call.collect.is_some_and(covers)
}
