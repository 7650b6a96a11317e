use super::*;
use crate::source::Source;

fn read(text: &str) -> String {
    let parsed = parse(&Source::open("a", text));
    assert!(parsed.error.is_none(), "{:?}", parsed.error);
    serde_json::to_string(&parsed.root.to_value()).unwrap()
}

#[track_caller]
fn fails(text: &str, message: &str, place: &str) {
    let error = parse(&Source::open("a", text)).error.unwrap();
    assert!(error.message.contains(message), "{}", error.message);
    assert_eq!(error.labels[0].span.text(), place);
}

#[test]
fn reads_what_azure_reads() {
    assert_eq!(read("{ // c\n 'a': /* c */ [1, 2,],\u{202f}b_$: \"x\ny\", }"), r#"{"a":[1,2],"b_$":"x\ny"}"#);
    assert_eq!(read("[0x1F, 010, -010, 1., .5, 1e2, undefined, , 2]"), "[31,8,-10,1.0,0.5,100.0,null,null,2]");
    assert_eq!(read(r#""\ud83d\ude00 \ud800 \' \/""#), "\"😀 \u{fffd} ' /\"");
}

#[test]
fn the_last_of_two_equal_keys_wins() {
    assert_eq!(read(r#"{"a": 1, "b": 2, "a": 3}"#), r#"{"b":2,"a":3}"#);
}

#[test]
fn errors_have_a_place_and_a_cause() {
    fails(r#"{"a": 1 "b": 2}"#, "comma is missing", "1");
    fails(r#"{"a": [1, 2}"#, "does not match", "}");
    fails(r#"{"a": {"b": 1"#, "ends before `{` is closed", "{");
    fails("{\"a\": \"open,\n  \"b\": 1}", "closing quote", "\"open,");
    fails(r#"{"a": True}"#, "not a JSON value", "True");
    fails(r#"{"a": "C:\dir"}"#, "escape", "\\d");
    fails("{“a”: 1}", "curly quote", "“");
    fails("{\u{200b}}", "U+200B", "\u{200b}");
    fails(r#"{"a":"#, "value is missing", ":");
    fails("{} x", "more text follows", "x");
    fails(&"[".repeat(100_000), "nested more than 512", "[");
}

#[test]
fn quotes_are_offered_only_for_a_whole_value() {
    let fixes = |text| parse(&Source::open("a", text)).error.unwrap().fixes.len();
    assert_eq!([r#"{"a": west }"#, r#"{"a": West US}"#, r#"{"a": concat ('b')}"#].map(fixes), [1, 0, 0]);
}

#[test]
fn a_part_of_a_string_is_found_through_its_escapes() {
    let node = parse(&Source::open("a", r#" "\"é\u00e9\ud83d\ude00\n" "#)).root;
    assert_eq!(StringMap::new(&node.span).locate(3..9).text(), r"\u00e9\ud83d\ude00");
}

#[test]
fn fragments_get_their_brackets_back() {
    let read = |text| serde_json::to_string(&parse_fragment(&Source::open("a", text)).root.to_value()).unwrap();
    assert_eq!(read(r#""a": [1], "b": 2,"#), r#"{"a":[1],"b":2}"#);
    assert_eq!(read("{}, {},"), "[{},{}]");
}
