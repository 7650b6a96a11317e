// Deleted workspaces. They have left the browser's storage, and can come back for as long as the page is open.
import { batch, signal } from "@preact/signals";
import { blank } from "../../session";
import { files, open, workspaceId } from "../../state";
import { forget, keep, type SavedWorkspace } from "../../workspaces";

export const deleted = signal<SavedWorkspace[]>([]);

export function deleteWorkspace(saved: SavedWorkspace): void {
  batch(() => {
    if (workspaceId.value === saved.id) open(blank);
    forget(saved.id);
    deleted.value = [...deleted.value.filter(({ id }) => id !== saved.id), saved];
  });
}

/** It is shown only if the page is blank, so as to take nothing from under the person's hands. */
export function bringBack(saved: SavedWorkspace): void {
  batch(() => {
    deleted.value = deleted.value.filter((other) => other !== saved);
    keep(saved);
    if (files.value === blank.files) open(saved.session, saved.id);
  });
}
