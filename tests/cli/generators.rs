//! Users' generators, and shrinking without a spec.

use crate::folder::{BUG, Folder, GENERATOR, LEAST, SPEC, c_sum, found, number, text};

fn generated_by(name: &str, source: &str) -> Folder {
    Folder::solving("").without("input.spec").with(name, source)
}

fn c_generator(seeding: &str) -> String {
    format!(
        "#include <cstdio>\n#include <cstdlib>\n#include <ctime>\n#include <random>
std::mt19937 engine({seeding});
int main() {{
    int n = engine() % 9 + 1;
    printf(\"%d\\n\", n);
    while (n--) printf(\"%d%c\", int(engine() % 100 + 1), n ? ' ' : '\\n');
}}\n"
    )
}

#[test]
fn a_generator_that_ignores_its_seed_still_varies_and_repeats() {
    requires!("g++", "python3");
    let unseeded = GENERATOR.replace("random.seed(int(sys.argv[1]))", "");
    let generators = [
        ("gen.cpp", c_generator("time(0)")),
        ("gen.cpp", c_generator("std::random_device{}()")),
        ("gen.py", unseeded),
    ];
    for (name, source) in generators {
        let folder = generated_by(name, &source);
        assert!(number(&folder.run("--cases 100").passes()["distinct"]) > 90, "{source}");
        let case = |seed: u32| folder.gainsay(&format!("gen --seed {seed}")).exits(0).stdout;
        assert!(case(7) == case(7) && case(7) != case(8), "{source}");

        folder.write("sol.c", c_sum(BUG));
        let failure = folder.run("").failure();
        assert!(text(&failure["seed"]).parse::<i32>().is_ok());
        assert!(text(&failure["replay"]).contains("--seed"));
        folder.shell(&format!("{} --no-diagnosis --no-shrink", text(&failure["replay"]))).exits(1);
    }
}

#[test]
fn a_generator_that_never_repeats_is_replayed_from_the_saved_bytes() {
    let generator = "echo 4; od -An -N4 -tu1 /dev/urandom";
    let folder = generated_by("random.sh", generator).with("sol.c", c_sum(BUG));
    let failure = folder.run("--gen 'sh random.sh' --no-shrink").failure();
    assert!(text(&failure["replay"]).contains("--input"), "{failure}");
    folder.shell(&format!("{} --no-diagnosis", text(&failure["replay"]))).exits(1);
}

#[test]
fn a_generator_that_prints_the_same_few_cases_gets_a_warning() {
    requires!("python3");
    let folder = generated_by("gen.py", "import sys\nprint(1, 1 + int(sys.argv[1]) % 3)\n");
    for cases in [30, 1_000_000] {
        let report = folder.run(&format!("--cases {cases}")).passes();
        assert!(text(&report["warnings"][0]).contains("only 3 distinct inputs"), "{report}");
        assert!(report["distinct"] == 3 && number(&report["cases"]) < 2000);
    }
}

#[test]
fn seeds_are_scrambled_unless_they_are_asked_to_be_sequential() {
    requires!("python3");
    let generator = "import sys\nprint(1, sys.argv[2])\n";
    let folder = generated_by("echo.py", generator).with("sol.c", c_sum("s += s == 2;"));
    let flags = "--gen 'echo.py first {seed} last' --cases 50 --no-shrink";
    folder.run(flags).passes();
    let report = folder.run(&format!("{flags} --sequential-seeds")).exits(1).report();
    assert!(report["cases"] == 3 && report["failures"][0]["seed"] == "2", "{report}");
}

#[test]
fn a_python_generators_choices_are_shrunk() {
    requires!("python3");
    let bug = "for (int i = 1; i < n; i++) s += a[i - 1] > 60 && a[i] > 90;";
    let folder = generated_by("gen.py", GENERATOR).with("sol.c", c_sum(bug));
    assert_eq!(folder.finds(""), found("wrong-answer", "2\n61 91\n"));
}

#[test]
fn any_other_generator_is_searched_for_a_smaller_failure() {
    requires!("g++");
    let folder = generated_by("gen.cpp", &c_generator("time(0)")).with("sol.c", c_sum(BUG));
    let failure = folder.run("").says("an input.spec would shrink it further").failure();
    assert!(folder.read(text(&failure["input_file"])).starts_with("3\n"));
}

#[test]
fn beside_a_spec_a_generator_is_used_only_if_it_is_named() {
    requires!("python3");
    let folder =
        generated_by("gen.py", GENERATOR).with("input.spec", SPEC).with("sol.c", c_sum(BUG));
    assert!(text(&folder.run("--corpus a").failure()["seed"]).starts_with("g2-"));
    let failure = folder.run("--gen gen.py --corpus b").failure();
    assert!(text(&failure["seed"]).parse::<u32>().is_ok());
    assert_eq!(folder.read(text(&failure["input_file"])), LEAST);

    let narrowed = folder.run("--gen gen.py --corpus c --where 'n <= 2'").passes();
    assert!(narrowed["cases"] == 200 && number(&narrowed["skipped"]) > 200);
}

#[test]
fn a_generator_is_blamed_for_crashing_and_for_invalid_cases() {
    requires!("python3");
    let folder = generated_by("gen.py", "raise ValueError('no luck')\n");
    folder.run("").blames("the generator gen.py exited with status 1 (seed ").says("no luck");

    let folder = folder
        .with("gen.py", GENERATOR)
        .with("valid.py", "assert int(input()) != 7, 'unlucky n'\n");
    folder
        .run("")
        .blames("gen.py printed an invalid input: the validator")
        .says("unlucky n")
        .says("    7\n");

    let folder = folder.without("valid.py").with("input.spec", SPEC.replace("30", "8"));
    folder
        .run("--gen gen.py")
        .blames("gen.py printed an invalid input: the spec refuses it: line 1");
}
