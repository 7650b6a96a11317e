// Makes one workspace of the paths and options on the command line.
import { relative, resolve } from "node:path";
import type { FileRead, Options, WorkspaceFile } from "../core.js";
import { fromLink, type Shared } from "../link/codec.js";
import { isLink, isWorkspaceFile } from "../link/find.js";
import { type Flags, WrongCall } from "./call.js";
import { type DiskFile, readFolder, readText, status } from "./files.js";
import { optionsOf, parameterFileOf } from "./options.js";
import { commonFolder, withSlashes } from "./paths.js";
import { addTerraformReads } from "./reads.js";
import { Progress } from "./terminal.js";

export interface Inputs {
  /** Its files are named from the folder that holds them all, as on the page, so a link tells nothing of this computer. */
  workspace: Shared;
  /** The path by which the person knows the file of that name. */
  pathOf(name: string): string;
}

interface Read {
  shared: Shared;
  /** By absolute path, so that a file that is named twice is there once. */
  onDisk: Map<string, DiskFile>;
  /** The paths of the files in folders that are of no kind that Rehearse reads. */
  others: string[];
}

async function readPaths(paths: string[]): Promise<Read> {
  const progress = new Progress();
  const onDisk = new Map<string, DiskFile>();
  const piped: WorkspaceFile[] = [];
  const others: string[][] = [];
  let linked: Shared | undefined;
  for (const path of new Set(paths)) {
    if (path !== "-" && !isLink(path) && status(path).isDirectory()) {
      const folder = await readFolder(path, progress).finally(() => progress.end());
      if (folder.found.length === 0)
        throw new WrongCall(`${path} holds no ARM template, Terraform or Service Fabric file`);
      for (const file of folder.found) onDisk.set(resolve(file.path), file);
      others.push(folder.others);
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
  return { shared: { ...linked, files: [...(linked?.files ?? []), ...piped] }, onDisk, others: others.flat() };
}

/** Of the files that Terraform reads in a folder, those are taken that `isWanted`. */
export async function readInputs(
  paths: string[],
  flags: Flags,
  isWanted = (_: FileRead): boolean => true,
): Promise<Inputs> {
  const parameterFile = parameterFileOf(flags);
  const { shared, onDisk, others } = await readPaths(paths);
  if (parameterFile !== undefined && !onDisk.has(resolve(parameterFile)))
    onDisk.set(resolve(parameterFile), { path: parameterFile, text: await readText(parameterFile) });
  const optionsFor = (files: WorkspaceFile[], nameOf: (path: string) => string): Options =>
    optionsOf(flags, {
      files,
      options: { ...shared.options, ...(parameterFile && { parameterFile: nameOf(parameterFile) }) },
    });
  await addTerraformReads(onDisk, others, isWanted, optionsFor);

  const folder = commonFolder([...onDisk.keys()]);
  const nameOf = (path: string): string => withSlashes(relative(folder, path));
  const named = new Map([...onDisk.values()].map((file) => [nameOf(file.path), file]));
  const files = [...shared.files, ...[...named].map(([name, { text }]) => ({ name, text }))];
  return {
    workspace: { ...shared, files, options: optionsFor(files, nameOf) },
    pathOf: (name) => withSlashes(named.get(name)?.path ?? name),
  };
}
