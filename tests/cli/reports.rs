//! `junit.xml` and `report.html`

use crate::folder::{BUG, Folder, c_sum};

/// Holds an element to what Jenkins' junit-10.xsd allows of it, and a test to having a class.
fn assert_fits_jenkins(node: roxmltree::Node) {
    let (required, optional, children) = match node.tag_name().name() {
        "testsuites" => ("", "name time tests failures errors", "testsuite"),
        "testsuite" => (
            "name tests failures errors",
            "time skipped",
            "properties testcase system-out system-err",
        ),
        "testcase" => ("name classname", "time", "failure error skipped system-out system-err"),
        "properties" => ("", "", "property"),
        "property" => ("name value", "", ""),
        "failure" | "error" | "skipped" => ("", "type message", ""),
        _ => ("", "", ""),
    };
    let lists = |list: &str, name: &str| list.split(' ').any(|it| it == name);
    assert!(required.split_whitespace().all(|name| node.has_attribute(name)), "{node:?}");
    let is_allowed = |name| lists(required, name) || lists(optional, name);
    assert!(node.attributes().all(|it| is_allowed(it.name())), "{node:?}");
    let decimals = node.attribute("time").and_then(|time| time.split_once('.'));
    assert!(decimals.is_none_or(|(_, decimals)| decimals.len() <= 3), "{node:?}");
    for child in node.children().filter(|child| child.is_element()) {
        assert!(lists(children, child.tag_name().name()), "{child:?} in {node:?}");
        assert_fits_jenkins(child);
    }
}

/// Each test's name, and its first child: `failure`, `error`, `skipped` or none.
fn tests(xml: &str) -> Vec<(String, String)> {
    let document = roxmltree::Document::parse(xml).unwrap();
    assert_fits_jenkins(document.root_element());
    let cases = document.descendants().filter(|node| node.has_tag_name("testcase"));
    let describe = |case: roxmltree::Node| {
        let child = case.first_element_child().map_or("", |child| child.tag_name().name());
        (case.attribute("name").unwrap().to_owned(), child.to_owned())
    };
    cases.map(describe).collect()
}

fn test(name: &str, result: &str) -> (String, String) {
    (name.into(), result.into())
}

#[test]
fn the_reports_have_each_solution_and_all_that_a_failure_needs() {
    let folder = Folder::solving("").with("wrong.c", c_sum(BUG));
    let failure = folder.run("--out night").failure();
    let expected = [test("wrong.c: wrong answer", "failure"), test("sol.c", "")];
    assert_eq!(tests(&folder.read("night/junit.xml")), expected);

    let page = folder.read("night/report.html");
    let replay = failure["replay"].as_str().unwrap();
    for part in [
        "3\n1 1 1",
        r#"<mark class="good">3</mark>"#,
        r#"<mark class="bad">4</mark>"#,
        replay,
        "<polyline",
        "<rect",
    ] {
        assert!(page.contains(part), "no `{part}` in:\n{page}");
    }
    assert!(!page.contains("src=") && !page.contains("<link") && !page.contains("NaN"));
}

#[test]
fn what_a_program_prints_stays_text() {
    let prints = r#"const char *t = "</pre><script>]]>&\033[31m\1\377\357\277\276"; puts(t); fputs(t, stderr);"#;
    let folder = Folder::sum().with("sol<b>&.c", c_sum(prints));
    folder.run("--out night").failure();
    let (xml, page) = (folder.read("night/junit.xml"), folder.read("night/report.html"));
    assert_eq!(tests(&xml), [test("sol<b>&.c: wrong answer", "failure")]);
    for report in [xml, page] {
        assert!(
            report.contains(r"&lt;/pre&gt;&lt;script&gt;]]&gt;&amp;\x1b[31m\x01\xff\u{fffe}"),
            "{report}"
        );
        assert!(!report.contains("<script") && !report.contains("<b>") && !report.contains('\x1b'));
    }
}

#[test]
fn a_broken_oracle_is_an_error_and_passes_no_solution() {
    let folder = Folder::solving("").with("brute.c", c_sum("abort();"));
    folder.run("--out night").blames("brute.c");
    assert_eq!(
        tests(&folder.read("night/junit.xml")),
        [test("sol.c", "skipped"), test("set-up", "error")]
    );
    assert!(!folder.read("night/report.html").contains("passed"));
}
