// What crosses between JavaScript and the core.
import assert from "node:assert/strict";
import { test } from "node:test";
import { analyze, evaluate } from "rehearse-playground";

test("only integers that a number cannot hold become bigint", () => {
  const { value } = evaluate(String.raw`[createArray(9007199254740991, -9007199254740992, '\ud8001')]`);
  assert.deepEqual(value, [9007199254740991, -9007199254740992n, String.raw`\ud8001`]);
});

test("a bigint goes in as a parameter", () => {
  const files = [{ name: "a", text: '"parameters": { "p": { "type": "int" } }' }];
  const { value } = evaluate("[add(parameters('p'), 1)]", { files, options: { parameters: { p: 2n ** 60n } } });
  assert.equal(value, 2n ** 60n + 1n);
});

test("a bigint comes out under the key __proto__", () => {
  const { value } = evaluate("[createObject('__proto__', createObject('big', 9007199254740993))]");
  assert.deepEqual(value, { ["__proto__"]: { big: 9007199254740993n } });
});

test("offsets count as JavaScript does", () => {
  const { diagnostics } = analyze({ files: [{ name: "a", text: '{"😀\ud800": oops}' }] });
  assert.equal(diagnostics[0].labels[0].span.start, 8);
});

test("a wrong call is a TypeError", () => {
  assert.throws(() => analyze({ file: [] }), { name: "TypeError", message: /files/ });
});
