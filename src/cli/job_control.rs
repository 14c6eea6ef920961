//! Ctrl-Z.

use std::io;
use std::thread;

use signal_hook::consts::SIGTSTP;
use signal_hook::iterator::Signals;

use crate::program::suspend;

/// From now on, SIGTSTP stops the programs too, which would else run on with nobody to limit them.
pub(super) fn stop_programs_with_us() -> io::Result<()> {
    let mut signals = Signals::new([SIGTSTP])?;
    thread::Builder::new().spawn(move || signals.forever().for_each(|_| suspend())).map(drop)
}
