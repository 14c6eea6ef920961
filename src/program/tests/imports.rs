//! A fork server makes each of a Python script's imports once, and the script cannot tell.

use std::collections::BTreeSet;

use super::*;

/// Runs its argument, with `lib` on its path. Naming `signal` keeps it from being rewound.
const SCRIPT: &str = "import os, random, sys, time
sys.path.append(os.path.join(sys.path[0], 'lib'))
exec(sys.argv[1])
def unused(): import signal";
/// Comes first in each module of `lib`, to count the times that it is run.
const LOG: &str = "import os, sys, time
with open(__file__ + '.log', 'a') as log: log.write('.')\n";

fn with_library(modules: &[(&str, &str)]) -> Task {
    let task = Task::with(&[("sol.py", SCRIPT), ("helper.py", "from big.deep import value")]);
    fs::create_dir_all(task.path("lib/big")).unwrap();
    for (name, source) in modules {
        task.write(&format!("lib/{name}.py"), &format!("{LOG}{source}"));
    }
    task
}

fn snippet<'a>(code: &'a &'a str) -> Call<'a> {
    Call { args: std::slice::from_ref(code), ..feed("2 3\n") }
}

/// Each snippet must end and print in the fork server as in a fresh process, and print its output.
#[track_caller]
fn assert_snippets(task: &Task, cases: &[(&str, &str)]) {
    let calls: Vec<_> = cases.iter().map(|(code, _)| snippet(code)).collect();
    let results = assert_agrees(&task.build("sol.py"), &calls, ExecutionMode::ForkServer);
    let outputs: Vec<_> = results.iter().map(|(_, output)| output.trim_end()).collect();
    assert_eq!(outputs, Vec::from_iter(cases.iter().map(|(_, output)| *output)));
}

fn times_run(task: &Task, module: &str) -> usize {
    fs::read(task.path(&format!("lib/{module}.py.log"))).unwrap().len()
}

#[test]
fn an_import_is_paid_once_wherever_it_is_written() {
    requires!("python3");
    let lazy = "import importlib\ndef __getattr__(name):
        if name != 'lazy': raise AttributeError(name)
        return importlib.import_module('big.lazy')";
    let modules = [
        ("big/__init__", lazy),
        ("big/deep", "value = 1"),
        ("big/lazy", "value = 2"),
        ("late", "import big.deep\nstate = []"),
        ("tuned", "os.environ['SET'] = os.environ['ASKED']"),
    ];
    let task = with_library(&modules);
    let cases = [
        ("import helper; print(helper.value)", "1"),
        ("import big; print(big.lazy.value, hasattr(big, 'deep'))", "2 False"),
        (
            "def f(): import late; late.state += [1]; return late.state\nprint(input(), f())",
            "2 3 [1]",
        ),
        ("print(5, flush=True); print(__import__('late').big.deep.value)", "5\n1"),
        ("os.environ['ASKED'] = 'x'; import tuned; print(os.environ['SET'])", "x"),
        ("print('big' in sys.modules, 'SET' in os.environ)", "False False"),
    ];
    let calls = cases.each_ref().map(|(code, _)| snippet(code)).repeat(4);
    let executions = run_all(&mut *task.build("sol.py").executor(), &calls, &patient());
    for (execution, (code, output)) in executions.iter().zip(cases.iter().cycle()) {
        assert_eq!(text(&execution.stdout).trim_end(), *output, "{code}");
    }
    assert_eq!(modules.map(|(name, _)| times_run(&task, name)), [1; 5]);
    assert_snippets(&task, &cases);
}

#[test]
fn an_import_sees_the_environment_and_the_path_of_its_own_execution() {
    requires!("python3");
    let task = with_library(&[("tuned", "value = os.getenv('ASKED')"), ("big/tuned", "value = 9")]);
    let cases = [
        ("os.environ['ASKED'] = 'a'; import tuned; print(tuned.value)", "a"),
        ("os.environ['ASKED'] = 'b'; import tuned; print(tuned.value)", "b"),
        ("sys.path[-1] += '/big'; import tuned; print(tuned.value)", "9"),
        ("sys.path.pop()\ntry: import tuned\nexcept ImportError: print('missing')", "missing"),
        ("open('mine', 'x').close(); import colorsys; print(os.listdir())", "['mine']"),
    ];
    assert_snippets(&task, &cases);
}

#[test]
fn an_import_that_does_more_than_define_things_does_it_in_each_execution() {
    requires!("python3");
    let worker = "import queue, threading; jobs = queue.Queue()
threading.Thread(target=lambda: (jobs.get(), jobs.task_done()), daemon=True).start()";
    let modules = [
        ("prints", "import quiet; print('hello')"),
        ("quiet", ""),
        ("reads", "value = sys.stdin.read()"),
        ("captures", "read = sys.stdin.readline; write = sys.stdout.write"),
        ("argues", "value = sys.argv[-1][:6]"),
        ("raises", "raise KeyError"),
        ("leaves", "os._exit(3)"),
        ("seeds", "import random; random.seed(1)"),
        ("deepens", "sys.setrecursionlimit(5000)"),
        ("patches", "import builtins; builtins.extra = 1"),
        ("writes", "open('made', 'w').close()"),
        ("opens", "file = open(__file__)"),
        ("works", worker),
    ];
    let task = with_library(&modules);
    let cases = [
        ("print(1); import prints", "1\nhello"),
        ("import reads; print(reads.value)", "2 3"),
        ("import captures as c; print(1); c.write(c.read())", "1\n2 3"),
        ("import argues; print(argues.value)", "import"),
        ("try: import raises\nexcept KeyError: print('raised')", "raised"),
        ("print(1, flush=True); import leaves; print(2)", "1"),
        ("import seeds; print(random.random() == random.Random(1).random())", "True"),
        ("import deepens; print(sys.getrecursionlimit())", "5000"),
        ("import patches; print(extra)", "1"),
        ("import writes; print(os.listdir())", "['made']"),
        ("import opens; print(opens.file.read(6))", "import"),
        ("import works; works.jobs.put(1); works.jobs.join(); print('done')", "done"),
        ("print(hasattr(__builtins__, 'extra'), sys.getrecursionlimit())", "False 1000"),
    ];
    assert_snippets(&task, &cases);
}

#[test]
fn a_solution_is_charged_for_its_imports_as_in_a_fresh_process() {
    requires!("python3");
    let task = with_library(&[("slow", "time.sleep(1.5)")]);
    let limits = Limits { time: Duration::from_millis(300), ..patient() };
    let calls = [snippet(&"import slow")];
    for (lenient, end) in [(false, End::Timeout), (true, End::Exited(0))] {
        let options = BuildOptions { lenient, ..Default::default() };
        let mut executor = task.try_build("sol.py", &options).unwrap().executor();
        assert_eq!(run_all(&mut *executor, &calls, &limits)[0].end, end);
    }
}

#[test]
fn what_an_import_saw_of_entropy_does_not_last_for_ever() {
    requires!("python3");
    let task = with_library(&[("salted", "salt = os.urandom(8).hex()")]);
    let mut executor = task.build("sol.py").executor();
    let calls = [snippet(&"import salted; print(salted.salt, random.random())")];
    let (mut salts, mut draws) = (BTreeSet::new(), BTreeSet::new());
    for _ in 0..100_000 {
        let output = text(&run_all(&mut *executor, &calls, &patient())[0].stdout);
        let (salt, draw) = output.split_once(' ').unwrap();
        assert!(draws.insert(draw.to_string()));
        if salts.insert(salt.to_string()) && salts.len() == 2 {
            return;
        }
    }
    panic!("one salt in every execution");
}

#[test]
fn a_generator_follows_its_seed_through_its_imports() {
    requires!("python3");
    let modules = [("logs", "import logging"), ("owns", "import random; own = random.Random()")];
    let task = with_library(&modules);
    let codes = [
        "import logs; print(time.time(), os.urandom(4))",
        "import logging; print(time.time())",
        "import owns; print(owns.own.random(), random.Random().random())",
    ];
    let seeded = |seed| codes.each_ref().map(|code| Call { seed: Some(seed), ..snippet(code) });
    let calls = [seeded(1), seeded(2)].concat();
    let results = assert_agrees(&task.build_generator("sol.py"), &calls, ExecutionMode::ForkServer);
    assert_eq!(BTreeSet::from_iter(results.iter().map(|(_, output)| output)).len(), calls.len());
}
