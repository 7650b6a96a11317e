// How often leaving secrets out of a link changes the answer. Each subfolder of the given folder is one workspace.
//   node pkg/bench/stripping.mjs FOLDER [--list]
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { analyze, findSecrets } from "../dist/core.js";
import { answerChange, withoutSecrets } from "../dist/link/secrets.js";

const [root, flag] = process.argv.slice(2);
const isInput = (name) =>
  /\.(json|tf|tfvars|xml)$/.test(name) && !/(^|\/)(expected|case|options)[^/]*\.json$/.test(name);
const counts = { workspaces: 0, "with a secret": 0, secrets: 0, "with another answer": 0 };

for (const { name } of readdirSync(root, { withFileTypes: true }).filter((entry) => entry.isDirectory())) {
  const paths = readdirSync(join(root, name), { recursive: true }).filter(isInput);
  const workspace = {
    files: paths.map((path) => ({ name: path, text: readFileSync(join(root, name, path), "utf8") })),
  };
  const secrets = findSecrets(workspace, []);
  const change = answerChange(analyze(workspace), analyze(withoutSecrets(workspace, secrets)));
  counts.workspaces++;
  counts["with a secret"] += Math.min(1, secrets.findings.length);
  counts.secrets += secrets.findings.length;
  counts["with another answer"] += Number(change !== undefined);
  if (change) console.log(`${name}: ${change}`);
  for (const { what, span } of flag === "--list" ? secrets.findings : []) {
    const { text } = workspace.files.find((file) => file.name === span.file);
    console.log(`  ${what}\t${JSON.stringify(text.slice(span.start, span.end).slice(0, 70))}\t${name}`);
  }
}
console.log(counts);
