//! Interactive tasks.

use super::*;
use crate::program::interact::Interaction;

/// Asks for the double of the number in its input file.
const INTERACTOR: &str = "import sys
number = int(open(sys.argv[1]).read())
print(number, flush=True)
answer = sys.stdin.readline().strip()
open(sys.argv[2], 'w').write(answer)
if answer != str(2 * number):
    print('no', flush=True)
    sys.exit(1)";

fn play(solution: &str, limits: &Limits) -> Interaction {
    let task = Task::with(&[("interactor.py", INTERACTOR), ("sol.py", solution)]);
    let call =
        Call { args: &["in", "out"], files: &[("in", b"21")], collect: Some("out"), ..feed("") };
    let (solution, interactor) = (task.build("sol.py"), task.build("interactor.py"));
    interact(&solution, &interactor, &call, limits, &Cancel::default()).unwrap()
}

fn ends(interaction: &Interaction) -> (End, End, bool) {
    (interaction.solution.end, interaction.interactor.end, interaction.interactor_ended_first)
}

#[test]
fn a_dialogue_is_recorded_turn_by_turn() {
    requires!("python3");
    let interaction = play("print(2 * int(input()))", &patient());
    assert_eq!([interaction.solution.end, interaction.interactor.end], [End::Exited(0); 2]);
    let expected = [(Speaker::Interactor, b"21\n".to_vec()), (Speaker::Solution, b"42\n".to_vec())];
    assert_eq!(interaction.dialogue, expected);
    assert_eq!(interaction.interactor.collected.unwrap()["out"], b"42");
}

#[test]
fn a_solution_that_dies_after_a_rejection_ends_second() {
    requires!("python3");
    let interaction = play("print(input(), flush=True)\nwhile True: input()", &patient());
    assert_eq!(ends(&interaction), (End::Exited(1), End::Exited(1), true));
}

#[test]
fn a_solution_that_goes_on_after_a_kattis_rejection_is_stopped() {
    requires!("python3");
    let task = Task::with(&[("judge.py", "exit(43)"), ("sol.py", "import time\ntime.sleep(9)")]);
    let (solution, judge) = (task.build("sol.py"), task.build("judge.py"));
    let limits = Limits { time: Duration::from_secs(60), ..patient() };
    let talk = interact(&solution, &judge, &feed(""), &limits, &Cancel::default()).unwrap();
    assert_eq!(ends(&talk), (End::Timeout, End::Exited(43), true));
}

#[test]
fn a_solution_that_crashes_by_itself_ends_first() {
    requires!("python3");
    assert_eq!(
        ends(&play("input(); exit(3)", &patient())),
        (End::Exited(3), End::Exited(1), false)
    );
}

#[test]
fn a_solution_that_never_flushes_times_out() {
    requires!("python3");
    let solution = "import os\nos.read(0, 99); print(42); os.read(0, 99); os.read(0, 99)";
    let interaction = play(solution, &Limits { time: Duration::from_millis(200), ..patient() });
    assert_eq!(ends(&interaction), (End::Timeout, End::Exited(1), false));
}

#[test]
fn a_solution_that_talks_without_end_breaks_the_output_limit() {
    requires!("python3");
    let solution = "print(2 * int(input()))\nwhile True: print('more' * 100)";
    let interaction = play(solution, &Limits { output: 4 << 20, ..patient() });
    assert_eq!(interaction.solution.end, End::OutputLimit);
    assert!(interaction.dialogue.iter().map(|(_, said)| said.len()).sum::<usize>() <= 64 << 10);
}

/// Both sides are shell scripts.
#[cfg(target_os = "linux")]
fn converse(solution: &str, interactor: &str) -> (End, End) {
    let task = Task::with(&[("sol.sh", solution), ("judge.sh", interactor)]);
    let (solution, interactor) = (task.build("sh ./sol.sh"), task.build("sh ./judge.sh"));
    let limits = Limits { time: Duration::from_millis(300), ..patient() };
    let talk = interact(&solution, &interactor, &feed(""), &limits, &Cancel::default()).unwrap();
    (talk.solution.end, talk.interactor.end)
}

#[test]
#[cfg(target_os = "linux")]
fn an_interactors_thinking_is_not_the_solutions_time() {
    let echo = "while read -r word; do echo $word; done";
    for interactor in [
        "sleep 1; echo 1; read -r reply",
        "for turn in $(seq 40); do echo $(sleep 0.02); read -r reply; done",
        "(while :; do :; done) & sleep 1; kill $!; echo 1; read -r reply",
    ] {
        assert_eq!(converse(echo, interactor), (End::Exited(0), End::Exited(0)), "{interactor}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_solution_that_sleeps_or_waits_in_vain_in_a_dialogue_times_out() {
    for (solution, interactor) in [
        ("sleep 5; echo 1", "read -r reply"),
        ("read -r word", "read -r reply"),
        ("read -r word; read -r more", "sleep 0.5; echo 1; head -n 1"),
        ("while read -r word; do echo $word; done", "while echo 1 && read -r reply; do :; done"),
    ] {
        assert_eq!(converse(solution, interactor).0, End::Timeout, "{solution}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn an_interactor_that_hangs_is_the_one_that_times_out() {
    assert_eq!(converse("cat", "sleep 1000"), (End::Exited(0), End::Timeout));
}

/// Has each habit played in fresh processes and by one conversation, which must agree. Says of each
/// whether it was rewound, and gives the solution.
#[cfg(all(target_os = "linux", target_arch = "x86_64", target_env = "gnu"))]
fn rewinds(habits: &[&str]) -> (Vec<bool>, Program) {
    let task = Task::with(&[("talker.c", include_str!("programs/talker.c"))]);
    let (solution, interactor) = (task.build("talker.c"), task.build("talker.c"));
    let (mut conversation, cancel) = (Conversation::default(), Cancel::default());
    let limits = Limits { time: Duration::from_secs(1), output: 4 << 20, ..patient() };
    let result = |Interaction { solution, interactor, .. }: Interaction| {
        let said = (interactor.end == End::Exited(0)).then(|| text(&solution.stdout));
        (solution.end, interactor.end, said, text(&interactor.stderr), interactor.collected)
    };
    let rewound = habits.iter().map(|habit| {
        let files = [("in", habit.as_bytes())];
        let call = Call { args: &["in", "out"], files: &files, collect: Some("out"), ..feed("") };
        let fresh = interact(&solution, &interactor, &call, &limits, &cancel).unwrap();
        let fast = conversation.run(&solution, &interactor, &call, &limits, &cancel).unwrap();
        let is_rewound = fast.dialogue.is_empty();
        assert_eq!(result(fast), result(fresh), "{habit}");
        is_rewound
    });
    (rewound.collect(), solution)
}

#[test]
#[cfg(all(target_os = "linux", target_arch = "x86_64", target_env = "gnu"))]
fn a_rewound_dialogue_ends_as_a_fresh_one_does() {
    let quick = "right pipe wrong early crash babble status silence hang-up judge-crash";
    let quick = Vec::from_iter(quick.split(' ')).repeat(3);
    let (rewound, solution) = rewinds(&quick);
    // A busy machine may outlast the patience now and then.
    assert!(rewound.iter().filter(|it| **it).count() > quick.len() / 2, "{rewound:?}");
    assert_eq!(solution.mode(), ExecutionMode::Rewind);
}

#[test]
#[cfg(all(target_os = "linux", target_arch = "x86_64", target_env = "gnu"))]
fn fresh_processes_settle_what_a_rewound_dialogue_cannot() {
    let habits = ["unflushed", "right", "spin", "right", "flood", "right", "abort", "right"];
    let (rewound, solution) = rewinds(&habits);
    assert!(rewound.iter().step_by(2).all(|it| !it), "{rewound:?}");
    assert_eq!(solution.mode(), ExecutionMode::Rewind);

    let (_, solution) = rewinds(&["thread"; 4]);
    assert_eq!(solution.mode(), ExecutionMode::Spawn);
    assert!(solution.notes()[0].contains("to fresh processes: it starts a thread"));
}
