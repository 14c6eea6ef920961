//! Java behaves in the warm JVM as in a fresh one.

use super::*;

fn habits() -> (Task, Program) {
    let source = format!("\u{feff}{}", include_str!("programs/Habits.java").replace('\n', "\r\n"));
    let task = Task::with(&[("sol.java", &source)]);
    let program = task.build("sol.java");
    (task, program)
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
        ("unflushed", 0, ""),
        ("throw", 1, ""),
    ];
    let results =
        assert_agrees(&program, &cases.map(|(input, ..)| feed(input)), ExecutionMode::WarmJvm);
    assert_eq!(results, cases.map(|(_, status, output)| (End::Exited(status), output.to_string())));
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
