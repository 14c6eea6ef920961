//! How each language writes the few statements of a starter program.

use clap::ValueEnum;

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub(crate) enum Language {
    C,
    #[value(alias = "c++")]
    Cpp,
    #[value(alias = "rs")]
    Rust,
    #[value(alias = "py")]
    Python,
    Java,
}

/// Templates, in which a word in braces stands for a value.
pub(super) struct Syntax {
    pub extension: &'static str,
    pub program: &'static str,
    /// How many levels `{body}` is indented.
    pub depth: usize,
    pub comment: &'static str,
    /// The keywords, and the names that the programs use, which a spec may well give to a value.
    pub reserved: &'static str,
    /// The `{type}` and `{next}` of an integer, a real and a text.
    pub tokens: [(&'static str, &'static str); 3],
    pub read_one: &'static str,
    pub read_many: &'static str,
    pub repeat: &'static str,
    pub if_kind: &'static str,
    pub close: &'static str,
    pub print_zero: &'static str,
    pub give_up: &'static str,
}

impl Language {
    pub fn of_extension(extension: &str) -> Option<Self> {
        Self::value_variants().iter().copied().find(|it| it.syntax().extension == extension)
    }

    pub(super) fn syntax(self) -> &'static Syntax {
        match self {
            Self::C => &C,
            Self::Cpp => &CPP,
            Self::Rust => &RUST,
            Self::Python => &PYTHON,
            Self::Java => &JAVA,
        }
    }
}

pub(super) const C: Syntax = Syntax {
    extension: "c",
    program: include_str!("programs/c.txt"),
    depth: 1,
    comment: "//",
    reserved: "answer at auto bool break char cin class const continue default delete do double else \
        enum expected export final float for free friend goto if input int long new operator output \
        private public register return short signed static string struct switch text this try turn \
        union unsigned vector verdict void while word xor",
    tokens: [
        ("long long ", "next_integer()"),
        ("double ", "next_real()"),
        ("char *", "next_text()"),
    ],
    read_one: "{type}{name} = {next};",
    read_many: "{type}*{name} = calloc({count}, sizeof *{name});\n\
                for (long long at = 0; at < {count}; at++) {name}[at] = {next};",
    repeat: "for (long long {round} = 0; {round} < {count}; {round}++) {",
    if_kind: "if (strcmp(kind, {key}) == 0) {",
    close: "}",
    print_zero: r#"printf("%d\n", 0);"#,
    give_up: "fputs({message}, stderr);\nreturn 1;",
};

pub(super) const CPP: Syntax = Syntax {
    extension: "cpp",
    program: include_str!("programs/cpp.txt"),
    tokens: [("long long", ""), ("double", ""), ("string", "")],
    read_one: "{type} {name};\ncin >> {name};",
    read_many: "vector<{type}> {name}({count});\nfor (auto &value : {name}) cin >> value;",
    if_kind: "if (kind == {key}) {",
    print_zero: r"cout << 0 << '\n';",
    give_up: "cerr << {message};\nreturn 1;",
    ..C
};

pub(super) const RUST: Syntax = Syntax {
    extension: "rs",
    program: include_str!("programs/rust.txt"),
    reserved: "answer as box break const continue do else enum false final fn for if impl let loop \
        match mod move mut next output paths pub ref return self static struct super trait true try \
        type use where while yield",
    tokens: [
        ("i64", "next().parse().unwrap()"),
        ("f64", "next().parse().unwrap()"),
        ("&str", "next()"),
    ],
    read_one: "let {name}: {type} = {next};",
    read_many: "let {name}: Vec<{type}> = (0..{count}).map(|_| {next}).collect();",
    repeat: "for _ in 0..{count} {",
    if_kind: "if kind == {key} {",
    print_zero: r#"println!("{}", 0);"#,
    give_up: "todo!({message});",
    ..C
};

pub(super) const PYTHON: Syntax = Syntax {
    extension: "py",
    program: include_str!("programs/python.txt"),
    depth: 1,
    comment: "#",
    reserved: "answer as break class continue def del else except float for from global if import int \
        is lambda len next output pass print raise range return sys tokens try while with yield",
    tokens: [("", "int(next(tokens))"), ("", "float(next(tokens))"), ("", "next(tokens)")],
    read_one: "{name} = {next}",
    read_many: "{name} = [{next} for _ in range({count})]",
    repeat: "for _ in range({count}):",
    if_kind: "if kind == {key}:",
    close: "",
    print_zero: "print(0)",
    give_up: "sys.exit({message})",
};

pub(super) const JAVA: Syntax = Syntax {
    extension: "java",
    program: include_str!("programs/java.txt"),
    depth: 2,
    comment: "//",
    reserved: "answer args at boolean break byte char class const continue default do double else enum \
        expected false final float for goto if import int long new null output package private public \
        return short static super switch text this throw tokens true try verdict void while",
    tokens: [
        ("long", "Long.parseLong(tokens.nextToken())"),
        ("double", "Double.parseDouble(tokens.nextToken())"),
        ("String", "tokens.nextToken()"),
    ],
    read_one: "{type} {name} = {next};",
    read_many: "{type}[] {name} = new {type}[Math.toIntExact({count})];\n\
                for (int at = 0; at < {name}.length; at++) {name}[at] = {next};",
    repeat: "for (long {round} = 0; {round} < {count}; {round}++) {",
    if_kind: "if (kind.equals({key})) {",
    close: "}",
    print_zero: "System.out.println(0);",
    give_up: "throw new UnsupportedOperationException({message});",
};
