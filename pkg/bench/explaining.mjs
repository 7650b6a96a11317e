// How well pasted errors are explained. Each folder under the given one that has a template.json, and an expected.json
// with the engine's `ok: false`, `code` and `message`, is one case; so is each rejected nested deployment in it.
//   node pkg/bench/explaining.mjs FOLDER [--list]
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { analyze } from "../dist/index.js";

const [root, flag] = process.argv.slice(2);
const wrapped = (text, width, margin) =>
  text.replace(new RegExp(`.{1,${width}}`, "gs"), (line) => `${margin}${line}\r\n`);
const inside = (code, message) => ({
  code: "DeploymentFailed",
  message: "See the details.",
  details: [{ code, message }],
});

const forms = {
  bare: ({ message }) => message,
  innermost: ({ message }) => message.replace(/^Deployment template validation failed: '(.*)'\.$/s, "$1"),
  "az, plain": ({ code, message }) => `ERROR: (${code}) ${message}\nCode: ${code}\nMessage: ${message}`,
  "az, JSON": ({ code, message }) => `ERROR: ${JSON.stringify({ status: "Failed", error: inside(code, message) })}`,
  "PowerShell 5": ({ code, message }) =>
    wrapped(`New-AzResourceGroupDeployment : 09:14:02 - Error: Code=${code}; Message=${message}`, 79, ""),
  "PowerShell 7": ({ code, message }) => `Line |\n${wrapped(`Error: Code=${code}; Message=${message}`, 70, "     | ")}`,
  "portal, summary": ({ code, message }) => `${message} (Code: ${code})`,
  "portal, raw": ({ code, message }) => JSON.stringify({ code, message }, null, 2),
  "JSON without a code": ({ message }) => JSON.stringify({ message }),
};

/** Each finds a name that tells one error from another of its kind. */
const names = [
  /(?<=template (?:reference|parameter|variable|output) '|member '|expression property '|Required property ')[^']+/,
  /(?<=(?:The resource|detected on resource:|resource identifier|reference to) '[^']*)[^'/]+(?=')/,
  /(?<=template resource '(?!\[)[^']*)[^'/]+(?=')/,
  /(?<=The ')[^']+(?=' symbol)/,
  /(?<=function ')[^']+/,
];

const rejections = (result) =>
  result.ok === false ? [result] : (result.resources ?? []).flatMap(({ nested }) => (nested ? rejections(nested) : []));

function caseIn(folder) {
  const read = (name) => readFileSync(join(folder, name), "utf8");
  const has = (name) => existsSync(join(folder, name));
  const errors = rejections(JSON.parse(read("expected.json")));
  if (errors.length === 0 || !has("template.json")) return [];
  const files = ["template.json", "parameters.json"].filter(has).map((name) => ({ name, text: read(name) }));
  return [{ folder, error: errors[0], files, options: has("options.json") ? JSON.parse(read("options.json")) : {} }];
}

function noteOn({ files, options }, text) {
  const { diagnostics } = analyze({ files: [...files, { name: "error.txt", text }], options });
  return diagnostics.find(({ code }) => code === "pasted-error") ?? { message: "It is not recognised", fixes: [] };
}

const counts = {};
function count(what, detail) {
  counts[what] = (counts[what] ?? 0) + 1;
  if (detail) console.log(`${what}: ${detail}`);
  if (/^[A-Z]+\b/.test(what)) process.exitCode = 1;
}
const isBlamed = ({ message }) => message.includes("caused by this");
const wording = ({ message }) => message.replace(/'[^' ]*'|\d+/g, "");

const results = readdirSync(root, { recursive: true }).filter((path) => path.endsWith("expected.json"));
const cases = results.sort().flatMap((path) => caseIn(join(root, dirname(path))));
for (const each of cases) {
  const { folder, error, files, options } = each;
  // Where Rehearse finds no error there is nothing to blame, and a test of the engine tells of that.
  if (!analyze({ files, options }).diagnostics.some(({ severity }) => severity !== "note")) {
    count("cases without a diagnostic", folder);
    continue;
  }
  count("cases");
  const notes = Object.entries(forms).map(([form, write]) => [form, noteOn(each, write(error))]);
  const missed = notes.filter(([, note]) => !isBlamed(note));
  for (const [, note] of notes.filter(([, note]) => isBlamed(note)))
    count(note.message.includes("probably") ? "probably explained" : "explained");
  if (missed.length > 0)
    count("NOT explained", `${folder} (${missed.length} forms, ${missed[0][0]})\n  ${error.message}`);
  if (notes.some(([, note]) => note.fixes.length > 0)) count("NEEDLESS settings", folder);
  if (flag === "--list") console.log(`${folder}\n  ${error.message}\n  ${notes[0][1].message}`);

  for (const name of names.filter((name) => name.test(error.message))) {
    const message = error.message.replace(name, "elsewhere");
    const note = noteOn(each, forms["az, plain"]({ ...error, message }));
    if (!isBlamed(note)) count("other names refused");
    // A name that Rehearse cannot work out may be any.
    else if (note.message.includes("probably")) count("other names in doubt", flag && `${folder}\n  ${message}`);
    else count("BLAMED with another name", `${folder}\n  ${message}\n  ${note.message}`);
  }
  for (const other of cases.filter(
    (other) => wording(other.error) !== wording(error) && files[0].text.length < 20_000,
  )) {
    const note = noteOn(each, forms["az, plain"](other.error));
    const detail = `${folder}\n  ${other.error.message}\n  ${note.message}`;
    // Two cases may hold the same error, so a person must read these.
    count(isBlamed(note) ? "other cases' errors blamed" : "other cases' errors refused", isBlamed(note) && detail);
  }
}
console.log(counts);
