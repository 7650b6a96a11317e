// Cargo keeps the crates apart. These tests do the same for the folders inside each.
import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import { test } from "node:test";

const crates = new URL("../../crate/", import.meta.url);
const read = (path) => readFileSync(new URL(path, crates), "utf8");
const moduleOf = (file) => file.replace(/(\/?(?<!\w)(mod|lib))?\.rs$/, "");

/** `a::{b, c::{d}}` gives `a::b` and `a::c::d`. */
function flatten(code) {
  const innermost = /((?:\w+::)+)\{([^{}]*)\}/g;
  const flat = code.replace(innermost, (_, head, items) => items.replace(/(^|,)\s*(?=\w)/g, `$1 ${head}`));
  return flat === code ? code : flatten(flat);
}

/** For each source file of the crate, the files that it names. */
function importsIn(crate) {
  const files = readdirSync(new URL(`${crate}/src`, crates), { recursive: true })
    .map((file) => file.replaceAll("\\", "/"))
    .filter((file) => file.endsWith(".rs"));
  const byModule = new Map(files.map((file) => [moduleOf(file), file]));
  const imports = (file) => {
    const code = flatten(
      read(`${crate}/src/${file}`)
        .split("#[cfg(test)]\nmod tests {")[0]
        .replace(/\/\/.*|"(?:\\.|[^"\\\n])*"/g, ""),
    );
    const named = (code.match(/(?<![\w:])\w+(?:::\w+)+/g) ?? []).flatMap((path) => {
      const [first] = path.split("::");
      const isRelative = ["self", "super"].includes(first) || new RegExp(`mod ${first};`).test(code);
      if (!isRelative && first !== "crate") return [];
      const steps = path.split("::").map((step) => ({ crate: ".", self: ".", super: ".." })[step] ?? step);
      let module = posix.join("/", isRelative ? moduleOf(file) : "", ...steps);
      while (!byModule.has(module.slice(1))) module = posix.dirname(module);
      return [byModule.get(module.slice(1))];
    });
    return [file, new Set(named)];
  };
  return new Map(files.map(imports));
}

/** The shortest chain of imports from one file to another, if there is any. */
function chain(imports, from, to) {
  const chains = new Map([[from, [from]]]);
  for (const [file, steps] of chains)
    for (const next of imports.get(file)) if (!chains.has(next)) chains.set(next, [...steps, next]);
  return chains.get(to);
}

for (const crate of readdirSync(crates).filter((name) => existsSync(new URL(`${name}/src/lib.rs`, crates))))
  test(`no import circle spans the folders of ${crate}`, () => {
    const imports = importsIn(crate);
    const circles = [...imports].flatMap(([file, named]) =>
      [...named]
        .filter((other) => posix.dirname(other) !== posix.dirname(file))
        .flatMap((other) => chain(imports, other, file)?.join(" → ") ?? [])
        .map((back) => `${file} → ${back}`),
    );
    assert.deepEqual(circles, []);
  });

test("no crate but the languages themselves and ide depends on a language", () => {
  const users = readdirSync(crates).filter(
    (name) => existsSync(new URL(`${name}/Cargo.toml`, crates)) && /^lang-/m.test(read(`${name}/Cargo.toml`)),
  );
  assert.deepEqual(
    users.filter((name) => !name.startsWith("lang-")),
    ["ide"],
  );
});
