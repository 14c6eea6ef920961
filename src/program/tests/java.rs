//! Java behaves in the warm JVM as in a fresh one.

use super::*;

fn habits() -> (Task, Program) {
    let source = format!("\u{feff}{}", include_str!("programs/Habits.java").replace('\n', "\r\n"));
    let task = Task::with(&[("sol.java", &source)]);
    let program = task.build("sol.java");
    (task, program)
}

/// Each input must give its status and output, in a fresh JVM and in a warm one.
#[track_caller]
fn assert_exits(program: &Program, cases: &[(&str, i32, &str)]) {
    let calls = Vec::from_iter(cases.iter().map(|(input, ..)| feed(input)));
    let expected = cases.iter().map(|(_, status, out)| (End::Exited(*status), out.to_string()));
    assert_eq!(assert_agrees(program, &calls, ExecutionMode::WarmJvm), Vec::from_iter(expected));
}

#[test]
fn the_habits_of_java_programs_survive_the_warm_jvm() {
    requires!("javac");
    let (_task, program) = habits();
    let cases = [
        ("statics", 0, "[1] null\n"),
        ("close 2 3", 0, "5\n"),
        ("exit 0", 0, "before\n"),
        ("exit 3", 3, "before\n"),
        ("thread", 0, "200000\n"),
        ("deep", 0, "200000\n"),
        ("measure", 0, "true\n"),
        ("swallow", 4, ""),
        ("unflushed", 0, ""),
        ("throw", 1, ""),
    ];
    assert_exits(&program, &cases);
}

/// Whether the program, which prints its class's identity, has the same class in each execution.
fn stays_loaded(executor: &mut dyn Executor) -> bool {
    let executions = run_all(executor, &[feed("identity"); 3], &patient());
    executions.iter().all(|it| it.stdout == executions[0].stdout)
}

#[test]
fn java_classes_that_stay_loaded_are_initialised_when_a_fresh_jvm_would() {
    requires!("javac");
    let task = Task::with(&[("sol.java", include_str!("programs/Initialising.java"))]);
    let program = task.build("sol.java");
    let cases = [
        ("counts constant inherited assign", 0, "2,1,1 constant base 1 value derived "),
        ("new method plain", 0, "base derived argument "),
        ("plain hen read first read method", 0, "base 11,10 first first derived "),
        ("egg enum thread", 0, "11,1 red1 other11 base derived 1 "),
        ("leave counts", 7, "leaving "),
        ("broken", 0, "first again "),
    ];
    assert_exits(&program, &cases);

    let mut executor = program.executor();
    for (input, _, output) in cases[..5].repeat(2) {
        assert_eq!(text(&run_all(&mut *executor, &[feed(input)], &patient())[0].stdout), output);
    }
    assert!(stays_loaded(&mut *executor));
    let brief = Limits { time: Duration::from_millis(300), ..patient() };
    assert_eq!(run_all(&mut *executor, &[feed("stuck")], &brief)[0].end, End::Timeout);
}

#[test]
fn java_gets_new_classes_where_a_reset_would_show() {
    requires!("javac");
    let uses = [
        "java.util.EnumSet.allOf(Kind.class).iterator().next().uses",
        "Kind.valueOf(\"A\").uses",
        "Shared.USES[0]",
        "((java.util.function.Supplier<int[]>) Helper::get).get()[0]",
        "((int[]) Helper.class.getDeclaredField(\"USES\").get(null))[0]",
    ];
    for place in uses {
        let shared = if place.starts_with("Shared") { "int[] USES = {0};" } else { "" };
        let source = format!(
            "enum Kind {{ A; int uses; }}
            interface Shared {{ {shared} }}
            class Helper {{ static final int[] USES = {{0}}; static int[] get() {{ return USES; }} }}
            public class Main {{
                public static void main(String[] a) throws Exception {{ System.out.print(++{place}); }}
            }}"
        );
        let program = Task::with(&[("Main.java", &source)]).build("Main.java");
        assert_prints(&program, &[("", "1")], ExecutionMode::WarmJvm);
    }
}

#[test]
fn java_without_files_or_threads_has_the_streams_of_a_fresh_jvm() {
    requires!("javac");
    let source = r#"public class Main {
        public static void main(String[] arguments) throws Exception {
            int habit = System.in.read();
            System.out.print(System.in.available());
            if (habit == 'c') { System.in.close(); System.out.close(); System.err.close(); }
            if (habit == 'b') System.out.write('!');
            else System.out.print(System.err.checkError());
            if (habit == 's') System.setOut(null);
            while (habit == 'f') System.out.print("flood of words");
            while (habit == 'l') continue;
        }
    }"#;
    let task = Task::with(&[("Main.java", source)]);
    let program = task.build("Main.java");
    let cases = [("c23", "2"), ("s", "0false"), ("b", "0"), ("", "0false")];
    assert_prints(&program, &cases, ExecutionMode::WarmJvm);
    let limits = Limits { time: Duration::from_millis(500), output: 1000, ..patient() };
    let ends = run_all(&mut *program.executor(), &[feed("f"), feed("l")], &limits);
    assert_eq!([ends[0].end, ends[1].end], [End::OutputLimit, End::Timeout]);
    assert_eq!(text(&ends[1].stdout), "0false");
}

#[test]
fn java_is_held_to_its_limits_and_carries_on() {
    requires!("javac");
    let (_task, program) = habits();
    let mut executor = program.executor();
    let small = Limits { memory: 32 << 20, ..patient() };
    let brief = Limits { time: Duration::from_millis(50), ..small };
    assert_eq!(run_all(&mut *executor, &[feed("hog")], &small)[0].end, End::MemoryLimit);
    assert_eq!(run_all(&mut *executor, &[feed("loop")], &brief)[0].end, End::Timeout);
    assert_eq!(run_all(&mut *executor, &[feed("statics")], &small)[0].end, End::Exited(0));
    assert_eq!(program.notes(), [""; 0]);

    // The first fits a fresh JVM's stack, and not a warm one's.
    let shallow = Limits { stack: 32 << 20, ..patient() };
    let ends = [shallow, Limits { stack: 1 << 20, ..shallow }]
        .map(|limits| run_all(&mut *executor, &[feed("deep")], &limits)[0].end);
    assert_eq!((ends, program.mode()), ([0, 1].map(End::Exited), ExecutionMode::WarmJvm));
}

#[test]
fn a_java_thread_that_stays_drops_to_fresh_processes() {
    requires!("javac");
    let (_task, program) = habits();
    assert_prints(&program, &[("daemon", "started\n")], ExecutionMode::Spawn);
    assert!(program.notes()[0].contains("thread"));
}

#[test]
fn java_finds_main_in_any_class_and_helpers_beside_the_source() {
    requires!("javac");
    let source = "class Pair {}
        class Answer { public static void main(String[] a) { System.out.println(Helper.get()); } }";
    let helper = "class Helper { static int get() { return 42; } }";
    let task = Task::with(&[("my-sol.java", source), ("Helper.java", helper)]);
    let program = task.build("my-sol.java");
    assert_prints(&program, &[("", "42\n")], ExecutionMode::WarmJvm);
    assert_eq!(program.dependencies(), [task.path("my-sol.java"), task.path("Helper.java")]);
}
