//! The starter checker: it reads the input, compares verdicts, and leaves the rest to be written.

use super::Code;
use super::language::{self, Language, Syntax};
use super::outline::{ReadStep, outline};
use crate::spec::Spec;

pub(super) fn source(language: Language, spec: Option<&Spec>, file_name: &str) -> String {
    let (syntax, check) = syntax_and_check(language);
    // Until it is written, it blames the set-up for any output that it would have to check.
    let message = r#""this checker is only a starter: write the check in it""#;
    let check = |tests: &str| check.replace("{tests}", tests).replace("{message}", message);
    let mut code = Code::new(syntax);
    match spec.and_then(outline).as_deref() {
        Some([first @ ReadStep::One { name, .. }, ReadStep::Repeat { count, body }])
            if name == count && (are_a_test(body) || name.eq_ignore_ascii_case("t")) =>
        {
            code.steps(std::slice::from_ref(first));
            code.repeat(count, |code| {
                code.steps(body);
                code.write(&format!("\n{}", check(&code.spelled(count))));
            });
        }
        steps => {
            code.reading(steps);
            code.write(&format!("\n{}", check("1")));
        }
    }
    code.into_program(file_name)
}

/// A round that has sizes and a loop of its own is a test, whatever its count is called.
fn are_a_test(steps: &[ReadStep]) -> bool {
    matches!(steps, [ReadStep::One { .. }, .., ReadStep::Repeat { .. }])
}

fn syntax_and_check(language: Language) -> (&'static Syntax, &'static str) {
    match language {
        Language::C => (&C, include_str!("checkers/c-check.txt")),
        Language::Cpp => (&CPP, include_str!("checkers/cpp-check.txt")),
        Language::Rust => (&RUST, include_str!("checkers/rust-check.txt")),
        Language::Python => (&PYTHON, include_str!("checkers/python-check.txt")),
        Language::Java => (&JAVA, include_str!("checkers/java-check.txt")),
    }
}

const C: Syntax = Syntax {
    program: include_str!("checkers/c.txt"),
    tokens: [
        ("long long ", "atoll(word(input))"),
        ("double ", "atof(word(input))"),
        ("char *", "word(input)"),
    ],
    ..language::C
};

const CPP: Syntax = Syntax {
    program: include_str!("checkers/cpp.txt"),
    read_one: "{type} {name};\ninput >> {name};",
    read_many: "vector<{type}> {name}({count});\nfor (auto &value : {name}) input >> value;",
    ..language::CPP
};

const RUST: Syntax = Syntax { program: include_str!("checkers/rust.txt"), ..language::RUST };
const PYTHON: Syntax = Syntax { program: include_str!("checkers/python.txt"), ..language::PYTHON };
const JAVA: Syntax = Syntax { program: include_str!("checkers/java.txt"), ..language::JAVA };
