import type { WorkspaceFile } from "../core.js";

/** More files than this are taken for a collection of projects, and not for one. */
const largestProject = 200;

/** Parts a collection by its subfolders until each part could be one project. */
export function projects(files: WorkspaceFile[], depth = 0): WorkspaceFile[][] {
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
