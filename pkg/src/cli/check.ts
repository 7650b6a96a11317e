import { type Printable, printable, type Workspace } from "../core.js";
import { helpAddress } from "../help.js";
import { Sources } from "../print/sources.js";
import { baseUrl, type Flags, WrongCall } from "./call.js";
import { json } from "./formats/json.js";
import type { Format } from "./formats/result.js";
import { sarif } from "./formats/sarif.js";
import { text } from "./formats/text.js";
import { readInputs } from "./inputs.js";
import { bundledSite } from "./installation.js";
import { projects } from "./projects.js";
import { Progress } from "./terminal.js";

const formats = new Map<string, Format>(Object.entries({ text, json, sarif }));

function checkEach({ files, options }: Workspace): Printable[] {
  const progress = new Progress();
  let done = 0;
  const results = projects(files).map((project) => {
    const parameterFile = project.find(({ name }) => name === options?.parameterFile)?.name;
    const result = printable({ files: project, options: { ...options, parameterFile } });
    done += project.length;
    if (done < files.length) progress.tell("Checking", done, files.length);
    return result;
  });
  progress.end();
  return results;
}

export async function check(paths: string[], flags: Flags): Promise<number> {
  const format = formats.get(flags.format ?? "text");
  if (!format) throw new WrongCall(`--format is text, json or sarif, not "${flags.format}"`);
  const site = baseUrl(flags) ?? bundledSite;
  const inputs = await readInputs(paths, flags);

  const results = checkEach(inputs.workspace);
  const reports = results.map(({ report }) => report);
  const diagnostics = reports.flatMap((report) => report.diagnostics);
  const wrongOption = diagnostics.find(({ code, severity }) => code === "invalid-option" && severity === "error");
  if (wrongOption) throw new WrongCall(wrongOption.message);

  const [only] = results.length === 1 ? results : [];
  const output = format({
    report: only?.report ?? { diagnostics, deployments: reports.flatMap((report) => report.deployments) },
    workspace: inputs.workspace,
    verdict: only?.verdict,
    sources: new Sources(
      inputs.workspace.files,
      results.flatMap(({ secrets }) => secrets),
      inputs.pathOf,
    ),
    helpUrl: (code) => new URL(helpAddress(code), site).href,
  });
  process.stdout.write(`${output}\n`);
  return diagnostics.some(({ severity }) => severity === "error") ? 1 : 0;
}
