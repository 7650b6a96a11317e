// Files that were removed. Each can come back by itself, whatever has happened since, for as long as the page is open.
import { computed, signal } from "@preact/signals";
import type { WorkspaceFile } from "../core/messages";
import { freeName, type Session } from "../session";
import { openings, session, workspaceId } from "../state";

export interface Removal {
  file: WorkspaceFile;
  /** The names of the files before it, removed ones included. */
  earlier: string[];
  wasParameterFile: boolean;
  workspaceId: string | undefined;
  /** The shown workspace changes its id when another tab edits it too. */
  opening: number;
}

/** Of all workspaces, the latest first. */
export const removals = signal<Removal[]>([]);

export const shownRemovals = computed(() =>
  removals.value.filter((removal) => removal.workspaceId === workspaceId.value || removal.opening === openings.value),
);

export function withReturned(current: Session, { file, earlier, wasParameterFile }: Removal): Session {
  const { files, options } = current;
  const name = freeName(current, file.name);
  const place = files.findLastIndex((other) => earlier.includes(other.name)) + 1;
  return {
    ...current,
    files: files.toSpliced(place, 0, { ...file, name }),
    options: wasParameterFile ? { ...options, parameterFile: options.parameterFile ?? name } : options,
    activeFile: name,
  };
}

export function removalOf(file: WorkspaceFile): Removal {
  const { files, options } = shownRemovals.value.reduce(withReturned, session.value);
  return {
    file,
    earlier: files.slice(0, files.indexOf(file)).map(({ name }) => name),
    wasParameterFile: options.parameterFile === file.name,
    workspaceId: workspaceId.value,
    opening: openings.value,
  };
}
