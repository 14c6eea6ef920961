//! Python behaves on the fast paths as in a fresh interpreter.

use super::*;

/// A script that runs its argument as code.
fn evaluator(imports: &str) -> (Task, Program) {
    let source = format!("import {imports}\nexec(sys.argv[1])");
    let task = Task::with(&[("sol.py", &source), ("helper.py", "calls = []\n")]);
    let program = task.build("sol.py");
    (task, program)
}

/// Each snippet, given `2 3` as input, must print its output and exit 0.
#[track_caller]
fn assert_snippets(imports: &str, cases: &[(&str, &str)], mode: ExecutionMode) -> Vec<String> {
    let (_task, program) = evaluator(imports);
    let call = |snippet| Call { args: std::slice::from_ref(snippet), ..feed("2 3\n") };
    let calls: Vec<_> = cases.iter().map(|(snippet, _)| call(snippet)).collect();
    let expected: Vec<_> = cases.iter().map(|(_, out)| (End::Exited(0), out.to_string())).collect();
    assert_eq!(assert_agrees(&program, &calls, mode), expected);
    let notes = program.notes();
    if mode == ExecutionMode::Rewind {
        program.demote(mode, "to test the next mode");
        assert_agrees(&program, &calls, ExecutionMode::ForkServer);
    }
    notes
}

#[test]
fn the_habits_of_python_programs_survive_rewinding() {
    requires!("python3");
    let deferred = "sys.stdout = text = io.StringIO(); print(5)
atexit.register(lambda: sys.__stdout__.write(text.getvalue()))";
    let destructor = "class Out:\n def __del__(self): print('bye')\nout = Out()";
    let thread = "threading.stack_size(64 << 20); sys.setrecursionlimit(10**6)
def deep(n): return n and deep(n - 1) + 1
threading.Thread(target=lambda: (time.sleep(0.01), print(deep(50000)))).start()";
    let cases = [
        ("print(sum(map(int, input().split())))", "5\n"),
        ("print(sys.stdin.buffer.read())", "b'2 3\\n'\n"),
        ("print(open(0).read(), end='')", "2 3\n"),
        ("os.write(1, os.read(0, os.fstat(0).st_size))", "2 3\n"),
        ("out = open(1, 'w'); out.write('unflushed')", "unflushed"),
        ("print(1); sys.stdout.close()", "1\n"),
        ("print('!' * 9000); print(1); os._exit(0)", &"!".repeat(9000)),
        ("print(1); exit(); print(2)", "1\n"),
        ("print(1, flush=True); print(2); os._exit(0)", "1\n"),
        ("print('!' * 3000000, file=sys.stderr)", ""),
        (
            "print(__name__, hash('pinned') == hash('pin' + 'ned'), sys.flags.hash_randomization)",
            "__main__ True 0\n",
        ),
        (deferred, "5\n"),
        (destructor, "bye\n"),
        (thread, "50000\n"),
    ];
    assert_snippets("sys, os, io, atexit, threading, time", &cases, ExecutionMode::Rewind);
}

#[test]
fn nothing_of_one_python_execution_reaches_the_next() {
    requires!("python3");
    let depth = "def deep(n):\n try: return deep(n + 1)\n except RecursionError: return n
print(990 < deep(0) < 1000, sys.getrecursionlimit()); sys.setrecursionlimit(5000)";
    let cached = "@functools.lru_cache(None)\ndef f(n): print('computed')\nf(1); f(1)";
    let cases = [
        ("print('x' in globals()); x = 1", "False\n"),
        ("print(helper.calls); helper.calls.append(1)", "[]\n"),
        ("print(hasattr(builtins, 'x'), len('ab')); builtins.x = builtins.len = 1", "False 2\n"),
        ("print(math.pi > 3); math.pi = 3", "True\n"),
        ("print(len(collections.Counter('ab'))); collections.Counter.__len__ = lambda _: 9", "2\n"),
        ("print(decimal.getcontext().prec); decimal.getcontext().prec = 5", "28\n"),
        ("print(decimal.DefaultContext.prec); decimal.DefaultContext.prec = 5", "28\n"),
        ("print(random.random() == random.Random(1).random()); random.seed(1)", "False\n"),
        (
            "print('x' in sys.path, gc.isenabled()); sys.path.append('x'); gc.disable()",
            "False True\n",
        ),
        ("print(os.listdir()); open('scratch', 'w').close()", "[]\n"),
        ("print(os.path.exists('/dev/fd/50')); os.dup2(0, 50)", "False\n"),
        ("print(sys.stderr.closed); sys.stderr.close()", "False\n"),
        ("print(sys.stderr.errors); sys.stderr.reconfigure(errors='strict')", "backslashreplace\n"),
        ("print(sys.stderr.write('ab')); sys.stderr.write = print", "2\n"),
        ("print('X' in os.environ); os.environ['X'] = '1'", "False\n"),
        (depth, "True 1000\n"),
        (cached, "computed\n"),
    ];
    let imports = "sys, os, gc, builtins, math, collections, decimal, random, functools, helper";
    assert_snippets(imports, &cases, ExecutionMode::Rewind);
}

#[test]
fn a_python_failure_has_the_status_of_a_fresh_interpreter() {
    requires!("python3");
    let (_task, program) = evaluator("sys");
    let snippets = ["print(1); 1 / 0", "sys.exit(259)", "sys.exit('why')", "def f(): f()\nf()"];
    let calls = snippets.each_ref().map(|it| Call { args: std::slice::from_ref(it), ..feed("") });
    let ends: Vec<_> =
        assert_agrees(&program, &calls, ExecutionMode::Rewind).iter().map(|it| it.0).collect();
    assert_eq!(ends, [1, 3, 1, 1].map(End::Exited));
}

#[test]
fn python_that_cannot_be_undone_drops_to_the_fork_server_with_a_note() {
    requires!("python3");
    let handler = "print(signal.signal(signal.SIGUSR1, signal.SIG_IGN) == signal.SIG_DFL)";
    let daemon = "print(threading.active_count() == 1)
threading.Thread(target=time.sleep, args=[60], daemon=True).start()";
    let cases = [
        ("sys, signal", handler, "imports signal"),
        ("sys, threading, time", daemon, "thread"),
        ("sys, os", "print(os.umask(0o777) != 0o777)", "os.umask"),
        ("sys, os", "os.fork() or os._exit(0); print(os.wait()[1] == 0)", "os.fork"),
    ];
    for (imports, snippet, why) in cases {
        let notes = assert_snippets(imports, &[(snippet, "True\n")], ExecutionMode::ForkServer);
        assert!(notes[0].contains(why), "{notes:?}");
    }
}

#[test]
fn a_module_beside_the_script_is_a_dependency_and_leaves_no_bytecode() {
    requires!("python3");
    let files = [("sol.py", "import helper\nprint(helper.mine)"), ("helper.py", "mine = 1")];
    let task = Task::with(&files);
    let program = task.build("python3 sol.py");
    assert_prints(&program, &[("", "1\n")], ExecutionMode::Rewind);
    assert_eq!(program.dependencies(), [task.path("sol.py"), task.path("helper.py")]);
    assert!(!task.path("__pycache__").exists());
}
