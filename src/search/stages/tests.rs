//! Expected verdicts, on scripted programs.

use std::fs;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::log::{RunLog, Status};
use crate::program::{End, Execution};
use crate::session::{Event, Job, Plan};
use crate::spec::Spec;
use crate::store::{self, OutFolder};
use crate::task::scripted::{self, Cue, actor, ends, prints};
use crate::task::{Expected, NotRun, Sample, Task};
use crate::vocabulary::Role;
use crate::{replay, search};

/// No case of a short search is this number.
const RARE: u64 = 718_281_828;

struct Package {
    task: Task,
    folder: TempDir,
}

impl Package {
    /// Its oracle `main` is an accepted solution too.
    fn with_main(main: impl Fn(Cue) -> Execution + Send + Sync + 'static) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let mut task = scripted::task(&folder.path().join("corpus"));
        let mut oracle = actor(Role::Oracle, main);
        oracle.name = "main".into();
        (task.solutions, task.oracle) = (vec![oracle.in_role(Role::Solution)], Some(oracle));
        task.expect.insert("main".into(), Expected::ACCEPTED);
        Self { task, folder }
    }

    fn new() -> Self {
        Self::with_main(|cue| prints(cue.number))
    }

    /// It is right wherever `bug` gives nothing.
    fn solution(
        mut self,
        name: &str,
        expected: &str,
        bug: impl Fn(u64) -> Option<Execution> + Send + Sync + 'static,
    ) -> Self {
        let mut solution =
            actor(Role::Solution, move |cue| bug(cue.number).unwrap_or(prints(cue.number)));
        solution.name = name.into();
        self.task.solutions.push(solution);
        self.task.expect.insert(name.into(), expected.parse().unwrap());
        self
    }

    /// Spaces make it as large as is wanted.
    fn test(mut self, number: u64, answer: Option<u64>, bytes: usize) -> Self {
        let input = self.folder.path().join(format!("{number}.in"));
        fs::write(&input, format!("{number:<bytes$}\n")).unwrap();
        let answer = answer.map(|answer| {
            fs::write(input.with_extension("ans"), format!("{answer}\n")).unwrap();
            input.with_extension("ans")
        });
        self.task.samples.push(Sample { input, answer, is_test: true, is_presumed: false });
        self
    }

    fn job<R>(&self, plan: &Plan, out: Option<&OutFolder>, run: impl FnOnce(Job) -> R) -> R {
        run(Job { tasks: std::slice::from_ref(&self.task), plan, out, observer: &mut |_| () })
    }

    fn run(&self) -> RunLog {
        self.job(&plan(), None, search::run)
    }

    fn out(&self, name: &str) -> OutFolder {
        OutFolder::open(&self.folder.path().join(name), |_| Ok(Vec::new())).unwrap()
    }
}

fn plan() -> Plan {
    Plan {
        seed: Some(1),
        jobs: 2,
        cases: Some(200),
        time: None,
        diagnose: false,
        ..Plan::default()
    }
}

fn wrong_if(is_wrong: fn(u64) -> bool) -> impl Fn(u64) -> Option<Execution> {
    move |number| is_wrong(number).then(|| prints(number + 1))
}

fn slow_if(is_slow: fn(u64) -> bool) -> impl Fn(u64) -> Option<Execution> {
    move |number| is_slow(number).then(|| ends(End::Timeout))
}

/// Each row's verdict, whether that is as expected, and its least input.
fn table(log: &RunLog) -> Value {
    let rows = serde_json::to_value(log).unwrap()["tasks"][0]["solutions"].take();
    let row = |row: &Value| {
        let input = row["input_file"].as_str().map(|file| fs::read_to_string(file).unwrap());
        json!([row["verdict"], row["as_expected"], input.as_deref().map(str::trim)])
    };
    rows.as_array().unwrap().iter().map(|it| (it["name"].as_str().unwrap(), row(it))).collect()
}

#[test]
fn a_run_passes_if_each_does_as_expected() {
    let package = Package::new()
        .solution("wrong", "wrong-answer", wrong_if(|it| it >= 7))
        .solution("slow", "timeout", slow_if(|it| it == RARE))
        .solution("either", "accepted|timeout", slow_if(|it| it == RARE))
        .test(RARE, None, 0);
    let log = package.run();
    let slow = json!(["timeout", true, RARE.to_string()]);
    assert_eq!(
        table(&log),
        json!({
            "main": ["accepted", true, null],
            "wrong": ["wrong-answer", true, "7"],
            "slow": slow,
            "either": slow,
        })
    );
    assert_eq!(log.status(), Status::Passed);
    let stored: RunLog = serde_json::from_str(&log.to_json()).unwrap();
    assert_eq!(stored.to_json(), log.to_json());
}

#[test]
fn a_survivor_fails_the_run_and_so_does_a_forbidden_verdict() {
    for (expected, bug, row) in [
        ("rejected", (|_| false) as fn(u64) -> bool, json!(["accepted", false, null])),
        ("accepted", |it| it >= 7, json!(["wrong-answer", false, "7"])),
        ("accepted|timeout", |it| it >= 7, json!(["wrong-answer", false, "7"])),
        ("crash", |it| it >= 7, json!(["wrong-answer", false, "7"])),
    ] {
        let package = Package::new().solution("it", expected, wrong_if(bug));
        let log = package.run();
        assert_eq!((log.status(), &table(&log)["it"]), (Status::Failed, &row), "{expected}");
    }
}

#[test]
fn the_hunt_for_the_expected_verdict_goes_on_past_another() {
    let bug =
        |number| Some(if number > 1_000_000 { ends(End::Exited(1)) } else { prints(number + 1) });
    let package = Package::new().solution("it", "crash", bug).test(3, Some(3), 0);
    let log = package.run();
    assert_eq!(table(&log)["it"], json!(["crash", true, "1000001"]));
    assert_eq!((log.status(), log.groups().count()), (Status::Passed, 2));
}

#[test]
fn a_failure_on_a_large_test_ends_small_and_leaves_no_large_file() {
    let package = Package::new()
        .solution("common", "wrong-answer", wrong_if(|it| it >= 7))
        .solution("rare", "wrong-answer", wrong_if(|it| it == RARE))
        .test(RARE, Some(RARE), 9000);
    let log = package.run();
    assert_eq!(table(&log)["common"], json!(["wrong-answer", true, "7"]));
    assert_eq!(table(&log)["rare"], json!(["wrong-answer", true, RARE.to_string()]));
    assert!(log.failures().all(|failure| !failure.shrinking));
    assert_eq!(store::Corpus(&package.task.corpus).list().unwrap().len(), 2);
}

#[test]
fn the_corpus_kills_at_once_in_a_second_run_and_in_a_replay() {
    let runs = Arc::new(AtomicU64::new(0));
    let counter = Arc::clone(&runs);
    let slow = move |number| {
        counter.fetch_add(1, Ordering::Relaxed);
        slow_if(|it| it == RARE)(number)
    };
    let mut package = Package::new().solution("slow", "timeout", slow).test(RARE, None, 5000);
    for number in 1..9 {
        package = package.test(number, None, 6000);
    }
    let once = |run: fn(Job) -> RunLog| {
        let log = package.job(&Plan { jobs: 1, ..plan() }, None, run);
        (log.status(), runs.swap(0, Ordering::Relaxed))
    };
    assert_eq!(once(search::run), (Status::Passed, 9));
    assert_eq!([once(search::run), once(replay::corpus)], [(Status::Passed, 1); 2]);

    let package = package.solution("new", "crash", |_| None);
    assert_eq!(package.job(&plan(), None, replay::corpus).status(), Status::Failed);
}

#[test]
fn an_oracle_that_is_wrong_on_a_test_is_blamed_and_nobody_by_it() {
    let package = Package::with_main(|cue| prints(cue.number + u64::from(cue.number >= 7)))
        .solution("right", "accepted", |_| None)
        .test(9, Some(9), 0);
    for log in [package.run(), package.run()] {
        assert_eq!(
            (log.status(), table(&log)),
            (
                Status::Failed,
                json!({"main": ["wrong-answer", false, "9"], "right": [null, false, null]})
            )
        );
    }
}

#[test]
fn an_oracle_that_is_a_solution_fails_by_a_crash_or_a_timeout_on_a_new_case() {
    for (end, verdict) in [(End::Exited(1), "crash"), (End::Timeout, "timeout")] {
        let main = move |cue: Cue| if cue.number >= 700 { ends(end) } else { prints(cue.number) };
        let package =
            Package::with_main(main).solution("wrong", "rejected", wrong_if(|it| it == 1));
        let log = package.run();
        assert_eq!((log.status(), &log.error), (Status::Failed, &None));
        assert_eq!(table(&log)["main"], json!([verdict, false, "700"]));
        assert_eq!(table(&log)["wrong"][1], true);
    }
}

#[test]
fn nobody_is_blamed_on_a_large_test_that_is_invalid() {
    let mut package = Package::new().solution("right", "accepted", wrong_if(|it| it == RARE)).test(
        RARE,
        Some(RARE),
        9000,
    );
    let validator = |cue: Cue| ends(End::Exited((cue.number == RARE).into()));
    package.task.validators = vec![actor(Role::Validator, validator)];
    let log = package.run();
    assert_eq!((log.status(), log.groups().count()), (Status::Error, 0));
    assert!(log.error.unwrap().contains("a test must be valid"));
}

#[test]
fn an_input_that_breaks_all_of_a_packages_accepted_solutions_is_taken_as_invalid() {
    let crash = || ends(End::Exited(1));
    let run = |other_breaks_on: u64| {
        let mut package =
            Package::with_main(
                move |cue| if cue.number == 0 { crash() } else { prints(cue.number) },
            )
            .solution("other", "accepted", move |it| (it == other_breaks_on).then(crash));
        (package.task.is_package, package.task.is_drafted) = (true, true);
        package.task.validators = vec![actor(Role::Validator, |_| ends(End::Exited(0)))];
        package.run()
    };
    let log = run(0);
    assert_eq!(log.status(), Status::Passed);
    assert!(log.tasks[0].summary.weaknesses[0].reason.contains("taken as invalid"));
    assert_eq!(run(RARE).status(), Status::Failed);
}

#[test]
fn a_case_that_the_search_has_no_time_for_gets_the_whole_limit_later() {
    let mut package = Package::new().solution("slow", "timeout", slow_if(|it| it == 5));
    // The search ends when it has run these few inputs, long before its time.
    package.task.spec = Some(Spec::new("n | 0 <= n <= 9").unwrap());
    package.task.limits.time = Duration::from_secs(500);
    let plan = Plan { cases: None, time: Some(Duration::from_secs(500)), ..plan() };
    let log = package.job(&plan, None, search::run);
    assert_eq!(table(&log)["slow"], json!(["timeout", true, "5"]));
    let slow = &log.tasks[0].summary.entrants[1];
    assert_eq!((slow.cases, log.cases(), log.complete), (9, 10, None));
}

#[test]
fn a_solution_that_cannot_run_is_no_pass() {
    let mut package = Package::new();
    let (name, why) = ("a.kt".into(), "there is no kotlinc".into());
    package.task.not_run.push(NotRun { name, expected: Expected::ACCEPTED, why });
    let log = package.run();
    assert_eq!(table(&log), json!({"main": ["accepted", true, null], "a.kt": [null, false, null]}));
    assert!(log.error_message().unwrap().starts_with("1 solution could not be run"));
}

#[test]
fn going_on_is_for_the_failures_that_should_not_be() {
    let package = Package::new()
        .solution("wrong", "wrong-answer", wrong_if(|it| it % 2 == 1))
        .solution("right", "accepted", wrong_if(|it| it % 2 == 1));
    let log = package.job(&Plan { keep_going: true, ..plan() }, None, search::run);
    let hits =
        Vec::from_iter(log.rows(&log.tasks[0]).iter().map(|it| it.found().map(|it| it.hits())));
    assert!(matches!(hits[..], [None, Some(1), Some(10..)]), "{hits:?}");
}

#[test]
fn an_interrupted_run_has_no_survivors_and_resumes_with_what_it_had() {
    let package = Package::new()
        .solution("early", "wrong-answer", wrong_if(|it| it == 3))
        .solution("held", "wrong-answer", wrong_if(|it| it == RARE))
        .solution("late", "wrong-answer", wrong_if(|it| it > 1000 && it != RARE))
        .test(3, Some(3), 0)
        .test(RARE, Some(RARE), 9000);
    let (out, first) = (package.out("out"), Plan { jobs: 1, ..plan() });
    // The search is the first to count cases, and the large test is run before it.
    let observer = &mut |event: Event| {
        if matches!(event, Event::Progress { task, .. } if task.entrants[2].tests == 2) {
            first.interrupt.store(true, Ordering::Relaxed);
        }
    };
    let tasks = std::slice::from_ref(&package.task);
    let log = search::run(Job { tasks, plan: &first, out: Some(&out), observer });
    assert_eq!(
        (log.status(), &table(&log)["late"]),
        (Status::Interrupted, &json!([null, false, null]))
    );
    assert!(log.failures().any(|failure| failure.shrinking));

    let log = package.job(&plan(), Some(&out), search::run);
    assert_eq!((log.status(), log.failures().count()), (Status::Passed, 3));
    assert!(log.failures().all(|failure| !failure.shrinking));
}

#[test]
fn a_wrong_solution_that_one_shard_kills_is_killed() {
    let mut package =
        Package::new().solution("it", "crash", |it| (it == RARE).then(|| ends(End::Exited(1))));
    let shard = |package: &Package, shard: u64| {
        let plan = Plan { shard: Some(shard), ..plan() };
        package.job(&plan, Some(&package.out(&shard.to_string())), search::run).status()
    };
    assert_eq!(shard(&package, 0), Status::Failed);
    package = package.test(RARE, None, 0);
    assert_eq!(shard(&package, 1), Status::Passed);
    let path = |name: &str| package.folder.path().join(name);
    let merge = |shards: &[_]| store::merge(shards, &path("all"), |_| Ok(Vec::new())).unwrap();
    assert_eq!(merge(&[path("0")]).status(), Status::Failed);
    let log = merge(&[path("0"), path("1")]);
    assert_eq!((log.status(), log.tasks[0].summary.entrants[0].cases), (Status::Passed, 400));
}
