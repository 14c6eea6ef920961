//! What Linux tells of threads, in `/proc`. Another system shows none.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::Duration;

/// Bounds the cost of a look at a program that multiplies.
const MOST_THREADS: usize = 256;
const THIS_THREAD: &str = "/proc/thread-self";

/// A kernel that does not keep the figures has no such file, or gives zeros.
static HAS_FIGURES: LazyLock<bool> = LazyLock::new(|| {
    read(Path::new(THIS_THREAD), "schedstat").is_some_and(|it| it.trim() != "0 0 0")
});

/// Whose time is measured.
#[derive(Clone, Default)]
pub(in crate::program) enum Subject {
    /// A process and its descendants.
    Family(u32),
    /// One of ours, by its folder. While it sleeps, also those that it started, which bear its name.
    Thread(PathBuf),
    #[default]
    Unknown,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Thread {
    pub state: State,
    pub ran: Duration,
    /// For a core, and only the waits that are over.
    pub queued: Duration,
}

/// The state of several threads is the greatest of theirs.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum State {
    #[default]
    Ended,
    Asleep,
    /// Waits for the other side of a dialogue.
    Listening,
    Runnable,
}

impl Subject {
    pub fn this_thread() -> Self {
        fs::canonicalize(THIS_THREAD).map_or(Self::Unknown, Self::Thread)
    }

    /// With their ids. `pipes` are the inodes of a dialogue's.
    pub(super) fn threads(&self, pipes: &[u64]) -> Vec<(u32, Thread)> {
        let folders = match self {
            Self::Family(process) if *HAS_FIGURES => family(*process),
            Self::Thread(folder) if *HAS_FIGURES => match thread(folder, pipes) {
                Some(own) if own.1.state == State::Runnable => return vec![own],
                _ => namesakes(folder),
            },
            _ => Vec::new(),
        };
        folders.iter().filter_map(|folder| thread(folder, pipes)).collect()
    }
}

fn family(process: u32) -> Vec<PathBuf> {
    let (mut folders, mut pending) = (Vec::new(), vec![process]);
    while let Some(process) = pending.pop().filter(|_| folders.len() < MOST_THREADS) {
        let threads = fs::read_dir(format!("/proc/{process}/task")).into_iter().flatten().flatten();
        for folder in threads.take(MOST_THREADS - folders.len()).map(|it| it.path()) {
            let children = read(&folder, "children").unwrap_or_default();
            pending.extend(children.split_whitespace().filter_map(|it| it.parse::<u32>().ok()));
            folders.push(folder);
        }
    }
    folders
}

fn namesakes(thread: &Path) -> Vec<PathBuf> {
    let name = read(thread, "comm");
    let threads = fs::read_dir("/proc/self/task").into_iter().flatten().flatten();
    threads.map(|it| it.path()).filter(|it| read(it, "comm") == name).take(MOST_THREADS).collect()
}

fn thread(folder: &Path, pipes: &[u64]) -> Option<(u32, Thread)> {
    // The state comes first, so that the figures of a sleeping thread hold all of its waits.
    let stat = read(folder, "stat")?;
    let state = match stat.rsplit_once(") ")?.1.chars().next()? {
        'R' => State::Runnable,
        'Z' | 'X' => State::Ended,
        _ if pipes.is_empty() => State::Asleep,
        // A wait that cannot be told apart is most likely for the other side.
        _ => state_in_dialogue(folder, pipes).unwrap_or(State::Listening),
    };
    let figures = read(folder, "schedstat")?;
    let mut times = figures.split(' ').map(|it| it.parse().ok().map(Duration::from_nanos));
    let thread = Thread { state, ran: times.next()??, queued: times.next()?? };
    Some((stat.split(' ').next()?.parse().ok()?, thread))
}

/// By the system call in which a thread is blocked.
#[cfg(target_os = "linux")]
fn state_in_dialogue(folder: &Path, pipes: &[u64]) -> Option<State> {
    use std::os::unix::fs::MetadataExt;

    let call = read(folder, "syscall")?;
    if call.starts_with("running") {
        return Some(State::Runnable);
    }
    let mut words = call.split(' ');
    let number: libc::c_long = words.next()?.parse().ok()?;
    let mut argument = || u64::from_str_radix(words.next()?.strip_prefix("0x")?, 16).ok();
    let (first, second) = (argument()?, argument()?);
    // To poll no descriptor at all is a way to sleep.
    let listens = match number {
        libc::SYS_read
        | libc::SYS_readv
        | libc::SYS_write
        | libc::SYS_writev
        | libc::SYS_splice => {
            pipes.contains(&folder.join(format!("fd/{first}")).metadata().ok()?.ino())
        }
        libc::SYS_pselect6 => first > 0,
        libc::SYS_ppoll => second > 0,
        libc::SYS_epoll_pwait => true,
        #[cfg(target_arch = "x86_64")]
        libc::SYS_select => first > 0,
        #[cfg(target_arch = "x86_64")]
        libc::SYS_poll => second > 0,
        #[cfg(target_arch = "x86_64")]
        libc::SYS_epoll_wait => true,
        _ => false,
    };
    Some(if listens { State::Listening } else { State::Asleep })
}

#[cfg(not(target_os = "linux"))]
fn state_in_dialogue(_folder: &Path, _pipes: &[u64]) -> Option<State> {
    None
}

/// One read gives the whole of such a file. A thread's name in it need not be UTF-8.
fn read(folder: &Path, name: &str) -> Option<String> {
    let mut bytes = [0; 4096];
    let count = File::open(folder.join(name)).ok()?.read(&mut bytes).ok()?;
    Some(String::from_utf8_lossy(&bytes[..count]).into())
}
