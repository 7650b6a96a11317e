import { analyze, type Report, type Workspace, type WorkspaceFile } from "../core.js";
import { helpAddress } from "../help.js";
import { Sources } from "../print/sources.js";
import { baseUrl, type Flags, WrongCall } from "./call.js";
import { json } from "./formats/json.js";
import type { Format } from "./formats/result.js";
import { sarif } from "./formats/sarif.js";
import { text } from "./formats/text.js";
import { readInputs } from "./inputs.js";
import { bundledSite } from "./installation.js";
import { Progress } from "./terminal.js";

const formats = new Map<string, Format>(Object.entries({ text, json, sarif }));
/** More files than this are taken for a collection of projects, and not for one. */
const largestProject = 200;

/** Parts a collection by its subfolders until each part could be one project. */
function projects(files: WorkspaceFile[], depth = 0): WorkspaceFile[][] {
  if (files.length <= largestProject) return [files];
  const bySubfolder = new Map<string | undefined, WorkspaceFile[]>();
  for (const file of files) {
    const subfolder = file.name.split("/").slice(0, -1)[depth];
    const group = bySubfolder.get(subfolder) ?? [];
    group.push(file);
    bySubfolder.set(subfolder, group);
  }
  return [...bySubfolder].flatMap(([subfolder, group]) =>
    subfolder === undefined ? [group] : projects(group, depth + 1),
  );
}

function checkEach({ files, options }: Workspace): Report[] {
  const progress = new Progress();
  let done = 0;
  const reports = projects(files).map((project) => {
    const parameterFile = project.find(({ name }) => name === options?.parameterFile)?.name;
    const report = analyze({ files: project, options: { ...options, parameterFile, values: false } });
    done += project.length;
    if (done < files.length) progress.tell("Checking", done, files.length);
    return report;
  });
  progress.end();
  return reports;
}

export async function check(paths: string[], flags: Flags): Promise<number> {
  const format = formats.get(flags.format ?? "text");
  if (!format) throw new WrongCall(`--format is text, json or sarif, not "${flags.format}"`);
  const site = baseUrl(flags) ?? bundledSite;
  const inputs = await readInputs(paths, flags);

  const reports = checkEach(inputs.workspace);
  const diagnostics = reports.flatMap((report) => report.diagnostics);
  const wrongOption = diagnostics.find(({ code, severity }) => code === "invalid-option" && severity === "error");
  if (wrongOption) throw new WrongCall(wrongOption.message);

  const [only] = reports.length === 1 ? reports : [];
  const output = format({
    report: only ?? { diagnostics, deployments: reports.flatMap((report) => report.deployments) },
    workspace: inputs.workspace,
    isOneProject: only !== undefined,
    sources: new Sources(inputs.workspace.files, inputs.pathOf),
    helpUrl: (code) => new URL(helpAddress(code), site).href,
  });
  process.stdout.write(`${output}\n`);
  return diagnostics.some(({ severity }) => severity === "error") ? 1 : 0;
}
