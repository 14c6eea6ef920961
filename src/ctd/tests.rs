use super::*;

fn check(script: &str, input: &str) -> Result<(), Stop> {
    Script::parse(script.as_bytes()).unwrap().check(input.as_bytes(), 1 << 20, &|| false)
}

#[track_caller]
fn sorts(script: &str, valid: &[&str], invalid: &[&str]) {
    for input in valid {
        assert_eq!(check(script, input), Ok(()), "{script} on {input:?}");
    }
    for input in invalid {
        assert!(matches!(check(script, input), Err(Stop::Refused(_))), "{script} on {input:?}");
    }
}

fn error(script: &str) -> String {
    Script::parse(script.as_bytes()).err().unwrap().to_string()
}

#[test]
fn numbers_have_their_exact_forms_and_ranges() {
    let long = format!("1{}", "0".repeat(30));
    sorts(
        "INT(-5, 10^30)",
        &["-5", "0", &long],
        &["-6", "-0", "07", "+1", "", "1 ", &(long.clone() + "0")],
    );
    sorts(
        "FLOAT(0.1, 1e2)",
        &["0.1", "100", "1E+2", "10e-2"],
        &["0.09999999999999999999", "1.", ".5", "1e02", "1e9999999999"],
    );
    sorts("FLOAT(0, 99, x, FIXED)", &["1.50"], &["1e1"]);
    sorts("FLOAT(0, 99, x, SCIENTIFIC)", &["1e1"], &["10"]);
    sorts("FLOATP(0, 99, 1, 2)", &["1.5", "1.50", "1.5e1"], &["1", "1.500", "0.5e1", "15.0e0"]);
}

#[test]
fn operators_bind_as_in_the_original() {
    for truth in [
        "-2^2 == -4 && 2^3^2 == 64 && 2*-3 == -6 && 7-2-1 == 4",
        "-7/2 == -3 && -7%2 == -1 && 7/2.0 == 3.5 && 0.1+0.2 == 0.3 && 0.5^2 == 0.25",
        "2^63-1 == 9223372036854775807 && (0-2^63)/-1 == 2^63 && 10^40%7 == 4 && 1^(10^18) == 1",
        "(1+2)*3 == 9 && ((1 < 2)) && (STRLEN(\"a\\n\\101\\q\") == 5) && \"ab\" < \"b\"",
        "!(1 == 1 || 1 == 1 && 1 == 0)",
        "!1 == 1 && 1 == 0",
        "1 == 1 || unset == 1",
    ] {
        sorts(&format!("ASSERT({truth})"), &[""], &[]);
        sorts(&format!("ASSERT(!{truth})"), &[], &[""]);
    }
}

#[test]
fn loops_count_and_separate_their_rounds() {
    let row = "INT(0,9,n) NEWLINE REPI(i,n,SPACE) INT(i,9) END NEWLINE ASSERT(i == n)";
    sorts(row, &["0\n\n", "3\n0 1 2\n"], &["3\n0 1 1\n", "2\n0 1 \n", "2\n0 1", "1\n0\n\n"]);
    let list = r#"WHILEI(i, !ISEOF, STRING(",")) IF(MATCH("ab")) REGEX(".") ELSE INT(i,i) END END"#;
    sorts(list, &["", "a,1,b,3"], &["a,2", "c", "a,"]);
}

#[test]
fn arrays_are_searched_as_they_are_now() {
    let pairs = "REPI(i,2) INT(0,9,x[i,0]) SPACE FLOAT(0,9,y[i,0]) NEWLINE END ASSERT(UNIQUE(x,y))";
    sorts(pairs, &["1 1\n1 2\n"], &["1 2\n1 2.0\n"]);
    sorts("SET(x[0]=1, y[1]=1) ASSERT(UNIQUE(x,y))", &[], &[""]);
    let seen = "SET(a[0]=1, a[1]=1, a[2]=2) ASSERT(INARRAY(2,a)) SET(a[0]=3, a[2]=4)
                INT(0,9,x) ASSERT(INARRAY(x,a))";
    sorts(seen, &["1", "3", "4"], &["2"]);
    sorts("SET(a=1) UNSET(a) ASSERT(a == 1)", &[], &[""]);
}

#[test]
fn a_regular_expression_is_posix_and_takes_the_longest_match() {
    sorts(r#"REGEX("a|ab|abc", s) ASSERT(s != "ab")"#, &["a", "abc"], &["ab", "xa"]);
    sorts(r#"REGEX("[]\&&[-]+[[:digit:]]")"#, &["]\\&[-7"], &["a7"]);
    sorts(r#"REGEX("\(.[^a-c]b+?")"#, &["(\nd", "(xdbb"], &["(xa"]);
    sorts(r#"SET(p="[0-2]{1,5000}") REGEX(p)"#, &[&"1".repeat(5000)], &[&"1".repeat(5001)]);
}

#[test]
fn a_refusal_names_both_places_and_the_cause() {
    let refusal = |words: &str| Err(Stop::Refused(words.into()));
    let script = "# a comment\nINT(1,5,n) NEWLINE\nINT(0,9) SPACE INT(1,10/(n-1)) NEWLINE";
    assert_eq!(
        check(script, "3\n0 6\n"),
        refusal("line 2, column 3: 6 is not between 1 and 5 (line 3 of the script)")
    );
    assert_eq!(
        check(script, "1\n0 6\n"),
        refusal("line 2, column 3: 10 is divided by zero (line 3 of the script)")
    );
    assert_eq!(
        check(script, "3\r\n"),
        refusal(
            "line 1, column 2: expected a line break, found a carriage return (line 2 of the script)"
        )
    );
}

#[test]
fn a_broken_script_is_refused_with_its_line() {
    assert_eq!(error("SPACE\nINT(1 2)"), "line 2: expected `,`, found 2");
    assert_eq!(error("\nREP(3)\nSPACE"), "line 2: this `REP` has no `END`");
    assert_eq!(error("END"), "line 1: `END` has no block that it belongs to");
    assert_eq!(error("STRING(\"a)"), "line 1: this string has no closing quote");
    assert_eq!(
        error("INT(1,N)"),
        "line 1: `N` is no command, and a variable's name has no capitals"
    );
    assert!(error("REGEX(\"(a\")").ends_with("\"(a\" cannot be used: unclosed group"));
    for opener in ["REP(1)", "ASSERT((", "SET(a=-", "SET(a[", "IF(!"] {
        let (start, last) = opener.split_at(if opener == "REP(1)" { 0 } else { opener.len() - 1 });
        let last = if last == "[" { "[a" } else { last };
        assert!(
            error(&(start.to_owned() + &last.repeat(9999))).contains("nest at most"),
            "{opener}"
        );
    }
}

#[test]
fn a_script_is_read_however_it_was_saved() {
    let text = "\u{feff}# é\r\nSTRING(\"a\r\nb\\\r\n\")\r\n";
    let wide = Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
    for bytes in [text.as_bytes(), &wide] {
        assert_eq!(Script::parse(bytes).unwrap().check(b"a\nb", 1 << 20, &|| false), Ok(()));
    }
}

#[test]
fn no_script_runs_or_grows_without_end() {
    let endless = Script::parse(b"WHILE(ISEOF) END").unwrap();
    assert_eq!(endless.check(b"", 1 << 20, &|| true), Err(Stop::Halted));
    assert_eq!(check("WHILEI(i, ISEOF) SET(a[i]=0) END", ""), Err(Stop::OutOfMemory));
    sorts("SET(a=9^9^99^99999)", &[], &[""]);
    sorts(&format!("ASSERT(0{} == 50000)", "+1".repeat(50_000)), &[""], &[]);
}

#[test]
fn one_command_can_be_halted() {
    let sum = format!("SET(a=0{})", "+1".repeat(100));
    for script in [&sum, "SET(a=10^9999+1)", r#"REGEX("(.?){999}")"#] {
        let script = Script::parse(script.as_bytes()).unwrap();
        assert_eq!(script.check(&[b'a'; 999], 1 << 20, &|| true), Err(Stop::Halted));
    }
}

#[test]
fn indices_take_memory_too() {
    let filled = "SET(x=10^9999) REPI(i,999) SET(a[x+i]=0) END";
    assert_eq!(check(filled, ""), Err(Stop::OutOfMemory));
    sorts("SET(x=10^9999) REPI(i,999) SET(a[x+i]=0, a[x+i]=1) UNSET(a) END", &[""], &[]);
}

#[test]
fn a_short_script_cannot_ask_for_much_at_once() {
    let limited = |script: String, words| assert!(error(&script).contains(words), "{script:.40}");
    limited("SET(a=1e9999)".repeat(600), "constants of a script may take at most");
    limited(format!("SET(a[0{}]=0)", ",0".repeat(64)), "at most 64 indices");
    limited(format!("REGEX(\"{}\")", "[:".repeat(20_000)), "unclosed character class");
    sorts("SET(a=1e9000/3.0, b=10^20000/3)", &[""], &[]);
    sorts("SET(a=1e20000/3.0)", &[], &[""]);
}

#[test]
fn no_mangled_script_or_input_causes_a_panic() {
    let script = br#"INT(1,9,n) REPI(i,n,SPACE) FLOATP(-1e2,2^7,0,2,x[i%2,n/1]) END
        IF(!ISEOF && (MATCH("\12") || (n+1)*2 > 3)) REGEX("[^a-c[:alpha:]]{1,3}|\.",s) ELSE EOF END
        ASSERT(UNIQUE(x) && !INARRAY(STRLEN(s),x)) UNSET(x)"#;
    let mut random = fastrand::Rng::with_seed(1);
    let mut mangled = |bytes: &[u8]| {
        let mut bytes = bytes.to_vec();
        let (at, other) = (random.usize(..bytes.len()), random.usize(..bytes.len()));
        bytes[at] = bytes[other];
        bytes.truncate(if random.u8(..8) == 0 { at } else { usize::MAX });
        bytes
    };
    let mut accepted = 0;
    for _ in 0..1500 {
        if let Ok(script) = Script::parse(&mangled(script)) {
            let input = mangled(b"2-1.5e+1 20.25\n");
            accepted += usize::from(script.check(&input, 1 << 20, &|| false).is_ok());
        }
    }
    assert!(accepted > 0);
}
