//! What crosses between JavaScript and the core. These run as WebAssembly, in Node.
#![cfg(target_arch = "wasm32")]

use rehearse::wasm::api::{analyze, evaluate};
use wasm_bindgen::JsValue;
use wasm_bindgen_test::wasm_bindgen_test;

fn js(source: &str) -> JsValue {
    js_sys::eval(&format!("({source})")).unwrap()
}

/// Whether the JavaScript `test` holds of `it`.
fn holds(it: &JsValue, test: &str) -> bool {
    js_sys::Function::new_with_args("it", &format!("return {test}")).call1(&JsValue::NULL, it).unwrap() == true
}

#[wasm_bindgen_test]
fn only_integers_that_a_number_cannot_hold_become_bigint() {
    let result =
        evaluate("[createArray(9007199254740991, -9007199254740992, '\\ud8001')]", js("{ files: [] }")).unwrap();
    assert!(holds(
        &result,
        r"it.value[0] === 9007199254740991 && it.value[1] === -9007199254740992n && it.value[2] === '\\ud8001'"
    ));
}

#[wasm_bindgen_test]
fn a_bigint_goes_in_as_a_parameter() {
    let workspace = js(
        r#"{ files: [{ name: "a", text: '"parameters": { "p": { "type": "int" } }' }], options: { parameters: { p: 2n ** 60n } } }"#,
    );
    assert!(holds(&evaluate("[add(parameters('p'), 1)]", workspace).unwrap(), "it.value === 2n ** 60n + 1n"));
}

#[wasm_bindgen_test]
fn proto_is_an_ordinary_key() {
    let result =
        evaluate("[createObject('__proto__', createObject('big', 9007199254740993))]", js("{ files: [] }")).unwrap();
    assert!(holds(
        &result,
        "Object.hasOwn(it.value, '__proto__') && it.value.big === undefined && it.value.__proto__.big === 9007199254740993n"
    ));
}

#[wasm_bindgen_test]
fn offsets_count_as_javascript_does() {
    let report = analyze(js(r#"{ files: [{ name: "a", text: '{"😀\ud800": oops}' }] }"#)).unwrap();
    assert!(holds(&report, "it.diagnostics[0].labels[0].span.start === 8"));
}

#[wasm_bindgen_test]
fn a_wrong_call_is_a_type_error() {
    assert!(holds(
        &analyze(js("{ file: [] }")).unwrap_err(),
        "it instanceof TypeError && it.message.includes('files')"
    ));
}
