// Makes one workspace of the paths and options on the command line.
import { dirname, isAbsolute, relative, resolve, sep } from "node:path";
import type { Options, Value, Workspace, WorkspaceFile } from "../core.js";
import { evaluate } from "../index.js";
import { fromLink, type Shared } from "../link/codec.js";
import { isLink, isWorkspaceFile } from "../link/find.js";
import { type Flags, WrongCall } from "./call.js";
import { type DiskFile, readFolder, readText, status } from "./files.js";
import { Progress } from "./terminal.js";

export interface Inputs {
  /** Its files are named from the folder that holds them all, as on the page, so a link tells nothing of this computer. */
  workspace: Shared;
  /** The path by which the person knows the file of that name. */
  pathOf(name: string): string;
}

const withSlashes = (path: string): string => path.replaceAll(sep, "/");
const isOutside = (path: string): boolean => path.split(sep)[0] === ".." || isAbsolute(path);

function commonFolder(paths: string[]): string {
  let folder = dirname(resolve(paths[0] ?? "."));
  for (const path of paths)
    while (isOutside(relative(folder, path)) && dirname(folder) !== folder) folder = dirname(folder);
  return folder;
}

/** As the Azure CLI does: text, unless the template declares another type. */
function typedValue(name: string, text: string, workspace: Workspace): Value {
  const literal = (value: string): string => `'${value.replaceAll("'", "''")}'`;
  const declared = evaluate(`[deployment().properties.template.parameters[${literal(name)}].type]`, workspace);
  if ("error" in declared || /string$/i.test(String(declared.value))) return text;
  const parsed = evaluate(`[json(${literal(declared.value === "Bool" ? text.toLowerCase() : text)})]`);
  return "error" in parsed ? text : parsed.value;
}

function optionsOf(flags: Flags, assignments: string[], workspace: Workspace): Options {
  const typed = assignments.map((assignment): [string, Value] => {
    const name = assignment.slice(0, assignment.indexOf("="));
    return [name, typedValue(name, assignment.slice(name.length + 1), workspace)];
  });
  const given: Options = {
    strict: flags.strict,
    apiVersion: flags["api-version"],
    providerVersion: flags["provider-version"],
    parameters: typed.length > 0 ? { ...workspace.options?.parameters, ...Object.fromEntries(typed) } : undefined,
  };
  return {
    ...workspace.options,
    ...Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined)),
  };
}

/** `onDisk` is by absolute path, so that a file that is named twice is there once. */
async function readPaths(paths: string[]): Promise<{ shared: Shared; onDisk: Map<string, DiskFile> }> {
  const progress = new Progress();
  const onDisk = new Map<string, DiskFile>();
  const piped: WorkspaceFile[] = [];
  let linked: Shared | undefined;
  for (const path of new Set(paths)) {
    if (path !== "-" && !isLink(path) && status(path).isDirectory()) {
      const found = await readFolder(path, progress).finally(() => progress.end());
      if (found.length === 0) throw new WrongCall(`${path} holds no ARM template, Terraform or Service Fabric file`);
      for (const file of found) onDisk.set(resolve(file.path), file);
      continue;
    }
    const text = isLink(path)
      ? path
      : await (path === "-" ? readText("standard input", process.stdin) : readText(path));
    if (isLink(text) || isWorkspaceFile(text)) {
      if (linked) throw new WrongCall("only one link or workspace file can be read at a time");
      linked = fromLink(text);
    } else if (path === "-") piped.push({ name: "stdin", text });
    else onDisk.set(resolve(path), { path, text });
  }
  return { shared: { ...linked, files: [...(linked?.files ?? []), ...piped] }, onDisk };
}

export async function readInputs(paths: string[], flags: Flags): Promise<Inputs> {
  const isAssignment = (given: string): boolean => /^[^=/\\@]+=/.test(given);
  const { parameters = [] } = flags;
  // The Azure CLI marks a file with `@`.
  const [parameterFile, ...more] = parameters
    .filter((given) => !isAssignment(given))
    .map((path) => path.replace(/^@/, ""));
  if (more.length > 0) throw new WrongCall("--parameters takes only one file, and any number of NAME=VALUE");

  const { shared, onDisk } = await readPaths(paths);
  if (parameterFile !== undefined && !onDisk.has(resolve(parameterFile)))
    onDisk.set(resolve(parameterFile), { path: parameterFile, text: await readText(parameterFile) });

  const folder = commonFolder([...onDisk.keys()]);
  const nameOf = (path: string): string => withSlashes(relative(folder, path));
  const named = new Map([...onDisk.values()].map((file) => [nameOf(file.path), file]));
  const workspace = {
    ...shared,
    files: [...shared.files, ...[...named].map(([name, { text }]) => ({ name, text }))],
    options: { ...shared.options, ...(parameterFile && { parameterFile: nameOf(parameterFile) }) },
  };
  return {
    workspace: { ...workspace, options: optionsOf(flags, parameters.filter(isAssignment), workspace) },
    pathOf: (name) => withSlashes(named.get(name)?.path ?? name),
  };
}
