// Adds the files that Terraform reads. The core evaluates the configuration, so a name in a comment counts for nothing.
import { relative, resolve } from "node:path";
import { type FileRead, type Options, terraformReads, type WorkspaceFile } from "../core.js";
import { type DiskFile, readText } from "./files.js";
import { commonFolder, withSlashes } from "./paths.js";
import { projects } from "./projects.js";

/** State holds every secret, and the others are no text. */
const neverRead = /\.(tfstate|zip|pfx)$/i;

/**
 * `onDisk` is by absolute path, and gets those of `others` that are read and wanted.
 * `optionsFor` gives the options, which may decide what is read.
 */
export async function addTerraformReads(
  onDisk: Map<string, DiskFile>,
  others: string[],
  isWanted: (read: FileRead) => boolean,
  optionsFor: (files: WorkspaceFile[], nameOf: (path: string) => string) => Options,
): Promise<void> {
  if (![...onDisk.keys()].some((path) => /\.tf(\.json)?$/i.test(path))) return;
  const folder = commonFolder([...onDisk.keys(), ...others]);
  const nameOf = (path: string): string => withSlashes(relative(folder, path));
  const candidates = others.filter((path) => !neverRead.test(path) && !onDisk.has(resolve(path)));
  const unread = new Map(candidates.map((path) => [nameOf(path).toLowerCase(), path]));
  // What one file holds may name the next.
  for (let before = 0; unread.size > 0 && before < onDisk.size; ) {
    before = onDisk.size;
    const files = [...onDisk.values()].map(({ path, text }) => ({ name: nameOf(path), text }));
    const options = optionsFor(files, nameOf);
    const reads = projects(files).flatMap((project) => terraformReads({ files: project, options }));
    for (const name of reads.filter(isWanted).map(({ path }) => path.toLowerCase())) {
      const path = unread.get(name);
      if (path !== undefined && unread.delete(name)) onDisk.set(resolve(path), { path, text: await readText(path) });
    }
  }
}
