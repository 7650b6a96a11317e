import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { analyze, decodeLink, encodeLink } from "rehearse-playground";
import { fromLink } from "../dist/link/codec.js";
import { dictionary } from "../dist/link/dictionary.js";
import { randomFrom } from "./agreement/random.mjs";
import { linkOf, linkOfGigabytes } from "./links/making.mjs";
import { contents } from "./links/v1.mjs";

const fixtures = JSON.parse(readFileSync(new URL("links/v1.json", import.meta.url), "utf8"));
const errorCodeOf = (link) => {
  try {
    decodeLink(link);
  } catch (error) {
    return error.code;
  }
};

test("the first links still open", () => {
  assert.deepEqual(Object.keys(fixtures), Object.keys(contents));
  for (const [name, link] of Object.entries(fixtures)) assert.deepEqual(fromLink(link), contents[name]);
  assert.equal(
    createHash("sha256").update(dictionary).digest("hex"),
    "8e70a734e495cc5399f1b81b6fd7f55c1f364f8ee07ed829ad916124d7a53f3e",
  );
});

test("a link that follows the specification opens", () => {
  assert.deepEqual(
    decodeLink(linkOf('{"files":[["a",13,2,1]],"options":{"parameters":{"n":"~7n"}}}', "{\na\n  b\n}")),
    {
      files: [{ name: "a", text: "{\r\n  a\r\n b\r\n}" }],
      options: { parameters: { n: 7n } },
    },
  );
});

const pieces = ["{", "}", "[", "]", "\n", "\r\n", "\r", "\t", " ", "  ", "    ", '"', "\\", "~", "~1n", "a", "é", "😀"];
const rarePieces = ["\0", "\ufeff", "\ud800", "\udfff", "\xff", "__proto__", "toJSON"];

test("with its secrets kept, a link gives back any workspace exactly", () => {
  const { below, chance, pick, some } = randomFrom(1);
  const text = (most) => {
    const own = some(1, 8, () => pick(chance(0.1) ? rarePieces : pieces));
    return some(0, most, () => pick(own)).join("");
  };
  const record = (depth) => Object.fromEntries(some(0, 3, () => [text(2), value(depth - 1)]));
  const scalars = [null, true, 0, -0, 0.1, 1e300, Number.NaN, Infinity, 5n, -(2n ** 63n), 10n ** 30n];
  const value = (depth) =>
    [() => pick(scalars), () => text(3), () => some(0, 3, () => value(depth - 1)), () => record(depth)][
      below(depth > 0 ? 4 : 2)
    ]();
  for (let round = 0; round < 3000; round++) {
    const workspace = { files: some(0, 3, () => ({ name: text(3), text: text(60) })) };
    if (chance(0.8)) workspace.options = { ...record(1), parameters: record(3) };
    const link = encodeLink(workspace, { keepSecrets: true });
    assert.match(link, /^#v1\.[\w-]+[0-9a-f]$/);
    assert.deepEqual(decodeLink(link), workspace);
  }
});

test("no secure value survives in a default link, and all others do", () => {
  const { below, chance, pick, some } = randomFrom(2);
  for (let round = 0; round < 500; round++) {
    const [hidden, kept] = [[], []];
    const valueFor = ({ isSecure, isObject }) => {
      const mark = `Q${hidden.length + kept.length}.Z`;
      (isSecure ? hidden : kept).push(mark);
      const text =
        some(0, 3, () => pick(['"', "\\", "'", "}", "]", ",", "é", "😀", "\n", "//", "#", "x"])).join("") + mark;
      return isObject ? { inner: [text] } : text;
    };
    const declare = (prefix) =>
      some(1, 5, (index) => ({ name: prefix + index, isSecure: chance(0.6), isObject: chance(0.3) }));
    const [parameters, variables] = [declare("p"), declare("v")];
    const byName = (declared, make) =>
      Object.fromEntries(declared.filter(() => chance(0.7)).map((one) => [one.name, make(one)]));
    const json = (value) => JSON.stringify(value, null, pick([0, 2, "\t"])).replaceAll("\n", pick(["\n", "\r\n"]));
    const declaration = (one) => {
      const type = (one.isSecure ? pick(["secure", "Secure"]) : "") + (one.isObject ? "Object" : "string");
      return [one.name, chance(0.5) ? { type, defaultValue: valueFor(one) } : { defaultValue: valueFor(one), type }];
    };
    const block = (one) =>
      `variable "${one.name}" {\n  default = ${json(valueFor(one))}\n  sensitive = ${one.isSecure}\n}\n`;
    const header = { $schema: "2019-04-01/deploymentTemplate.json", contentVersion: "1.0.0.0", resources: [] };
    const isBroken = chance(0.2);
    const template = json({ ...header, parameters: Object.fromEntries(parameters.map(declaration)) });
    const texts = [
      ["template.json", isBroken ? template.replace(",", pick(["", ",,oops", "}"])) : template],
      ...some(0, 2, (index) => [
        `p${index}.json`,
        json({ parameters: byName(parameters, (one) => ({ value: valueFor(one) })) }),
      ]),
      ["main.tf", variables.map(block).join("\n")],
      [
        "a.tfvars",
        Object.entries(byName(variables, valueFor))
          .map(([name, value]) => `${name} = ${json(value)}\n`)
          .join(""),
      ],
      ["b.auto.tfvars.json", json(byName(variables, valueFor))],
    ];
    const files = texts.map(([name, text]) => ({ name, text: (below(9) ? "" : "\ufeff") + text }));
    const opened = decodeLink(
      encodeLink({ files, options: { parameters: byName([...parameters, ...variables], valueFor) } }),
    );

    const all = JSON.stringify(opened);
    assert.deepEqual(
      [hidden.filter((mark) => all.includes(mark)), kept.filter((mark) => !all.includes(mark))],
      [[], []],
      all,
    );
    assert.equal(analyze(opened).diagnostics.some(({ code }) => code.endsWith("-syntax")) && !isBroken, false, all);
  }
});

test("a link opens from a whole address, and through what mail and Markdown do to it", () => {
  const link = fixtures.cycle;
  const { view: _, ...workspace } = contents.cycle;
  const forms = [
    `https://a.example/b/?embed${link}`,
    `<${link}>.`,
    link.replace(/.{70}/g, "$&\r\n"),
    link.replaceAll("_", "\\_"),
  ];
  for (const form of forms) assert.deepEqual(decodeLink(form), workspace);
});

test("a link that cannot be opened says why", () => {
  const link = fixtures.cycle;
  for (let length = 2; length < link.length; length++) assert.equal(errorCodeOf(link.slice(0, length)), "cut-short");
  for (let at = "#v1.".length; at < link.length; at++)
    for (const other of ["1", "x", "!"].filter((other) => other !== link[at]))
      assert.equal(errorCodeOf(link.slice(0, at) + other + link.slice(at + 1)), "damaged");
  assert.throws(() => decodeLink(link.replace("#v1.", "#v2.")), /newer format/);
  assert.equal(errorCodeOf("https://a.example/#top"), "not-a-link");
  for (const header of ["", "null", "{}", '{"files":[1]}', '{"files":[],"options":1}', '{"files":[["a",1,2,2]]}'])
    assert.equal(errorCodeOf(linkOf(header, "1")), "damaged");
});

test("a link is refused before it unpacks beyond the limit", () => {
  assert.equal(errorCodeOf(linkOfGigabytes(4)), "too-large");
  assert.equal(errorCodeOf(linkOf(`{"files":[["a",${2 ** 40},2,0]]}`, "a")), "too-large");
  // Each line is indented more than the last, which would come to a terabyte.
  assert.equal(errorCodeOf(linkOf(`{"files":[["a",${1 << 20},2,0]]}`, "{\n".repeat(1 << 20))), "damaged");
  assert.throws(() => encodeLink({ files: [{ name: "a", text: " ".repeat(65 << 20) }] }), /too large/);
});
