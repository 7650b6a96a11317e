// Makes one workspace of the paths and options on the command line.
import { dirname, isAbsolute, relative, resolve, sep } from "node:path";
import type { WorkspaceFile } from "../core.js";
import { fromLink, type Shared } from "../link/codec.js";
import { isLink, isWorkspaceFile } from "../link/find.js";
import { type Flags, WrongCall } from "./call.js";
import { type DiskFile, readFolder, readText, status } from "./files.js";
import { optionsOf, parameterFileOf } from "./options.js";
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
  const parameterFile = parameterFileOf(flags);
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
    workspace: { ...workspace, options: optionsOf(flags, workspace) },
    pathOf: (name) => withSlashes(named.get(name)?.path ?? name),
  };
}
