// Keeps the workspaces and the browser's storage alike. Each has a record of its own, and a tab writes only over a
// record that it has seen, so tabs do not overwrite each other.
import { batch, signal } from "@preact/signals";
import { opening } from "../../examples/opening";
import { dismiss, notify } from "../notices";
import { newWorkspaceId, open, openExample, paneSizes, workspaceId } from "../state";
import { findSaved, forget, keep, type SavedWorkspace, savedWorkspaces } from "../workspaces";
import { decode, encode, keyPrefix } from "./format";
import { forgetSecrets, watchTypedValues, withholdSecrets, withTabsSecrets } from "./typedSecrets";

const delayMs = 250;
/** In the tab's own storage: which workspace it shows. */
const shownKey = "rehearse.shown";
const sizesKey = "rehearse.panes";

export const isSaving = signal(true);

/** What this tab last read or wrote, by the workspace's id. */
const seen = new Map<string, { record: string; saved: SavedWorkspace | undefined }>();
const editedHere = new Set<string>();

const named = (saved: SavedWorkspace, name: string | undefined): SavedWorkspace =>
  saved.name === name ? saved : { ...saved, name };

/** Takes in what another tab has done to a workspace. If this tab has changed it too, its version goes on as a new one. */
function pull(id: string): void {
  const [record, last, mine] = [localStorage.getItem(keyPrefix + id), seen.get(id), findSaved(id)];
  if (record === (last?.record ?? null)) return;
  const stored = record === null ? undefined : decode(id, record);
  const theirs = stored && withTabsSecrets(stored);
  // Naming is no edit and makes no copy: the name is that of whichever tab has changed it.
  const name = mine && mine.name !== last?.saved?.name ? mine.name : theirs?.name;
  const isOnlyLookedAt = record && theirs && last?.saved?.editedAt === theirs.editedAt;
  if (isOnlyLookedAt && last.saved) {
    const known = named(last.saved, theirs.name);
    seen.set(id, { record, saved: known });
    if (mine) keep(mine === last.saved ? known : named(mine, name));
    return;
  }
  if (record === null) seen.delete(id);
  else seen.set(id, { record, saved: theirs });
  batch(() => {
    const isDiscarded = record === null && workspaceId.value !== id;
    const isMine = mine && ((editedHere.delete(id) && !isDiscarded) || mine.editedAt !== last?.saved?.editedAt);
    const copy = isMine
      ? { ...mine, id: newWorkspaceId(), name: theirs && name ? `${name} (copy)` : mine.name }
      : undefined;
    if (copy) keep(copy);
    if (workspaceId.value === id) workspaceId.value = copy?.id;
    if (theirs) keep(named(theirs, name));
    else forget(id);
  });
}

function pullAll(): void {
  const stored = Object.keys(localStorage).filter((key) => key.startsWith(keyPrefix));
  for (const id of new Set([...stored.map((key) => key.slice(keyPrefix.length)), ...seen.keys()])) pull(id);
}

function push(): void {
  const isUnsaved = (saved: SavedWorkspace): boolean => seen.get(saved.id)?.saved !== saved;
  for (const { id } of savedWorkspaces.value.filter(isUnsaved)) pull(id);
  for (const [id, { saved }] of seen) {
    if (!saved || findSaved(id)) continue;
    localStorage.removeItem(keyPrefix + id);
    forgetSecrets(id);
    seen.delete(id);
  }
  // One that does not fit must keep no other from being saved.
  const refusals = savedWorkspaces.value.filter(isUnsaved).flatMap((saved) => {
    try {
      write(saved);
      return [];
    } catch (error) {
      return [error];
    }
  });
  sessionStorage.setItem(shownKey, workspaceId.value ?? "");
  if (refusals.length > 0) throw refusals[0];
}

function write(saved: SavedWorkspace): void {
  const record = encode(withholdSecrets(saved, () => decode(saved.id, seen.get(saved.id)?.record ?? "")));
  localStorage.setItem(keyPrefix + saved.id, record);
  if (saved.editedAt !== seen.get(saved.id)?.saved?.editedAt) editedHere.add(saved.id);
  seen.set(saved.id, { record, saved });
}

function refused(error: unknown): void {
  if (!isSaving.value) return;
  isSaving.value = false;
  const why =
    error instanceof DOMException && error.name === "QuotaExceededError"
      ? "This browser's storage is full, so not all of your workspaces are saved. Delete some under Workspaces, or download the files"
      : "This browser does not let the page store anything, so your workspace is not saved. Download the files";
  notify({ topic: "storage", severity: "warning", text: `${why} before you leave.` });
}

function save(): void {
  try {
    push();
    localStorage.setItem(sizesKey, String(new URLSearchParams(paneSizes.value)));
    isSaving.value = true;
    dismiss("storage");
  } catch (error) {
    refused(error);
  }
}

function restore(): SavedWorkspace | undefined {
  try {
    pullAll();
    if ([...seen.values()].some(({ saved }) => !saved)) {
      const text = "A saved workspace is from a newer release of Rehearse, or damaged. It is left as it is.";
      notify({ topic: "unreadable workspace", severity: "note", text });
    }
    paneSizes.value = Object.fromEntries(new URLSearchParams(localStorage.getItem(sizesKey) ?? ""));
    const own = findSaved(sessionStorage.getItem(shownKey));
    if (own) editedHere.add(own.id);
    return own ?? savedWorkspaces.value[0];
  } catch (error) {
    refused(error);
    return undefined;
  }
}

/** Opens this tab's workspace, or else the latest, or else the opening example; and saves from then on. */
export function startStorage(): void {
  const saved = restore();
  if (saved) open(saved.session, saved.id);
  else openExample(opening);

  watchTypedValues();

  let isDue = false;
  function saveSoon(): void {
    if (isDue) return;
    isDue = true;
    setTimeout(() => {
      isDue = false;
      save();
    }, delayMs);
  }
  for (const part of [savedWorkspaces, workspaceId, paneSizes]) part.subscribe(saveSoon);
  addEventListener("storage", ({ key }) =>
    key?.startsWith(keyPrefix) ? pull(key.slice(keyPrefix.length)) : pullAll(),
  );
  document.addEventListener("visibilitychange", save);
  addEventListener("beforeunload", (event) => {
    save();
    if (!isSaving.value && savedWorkspaces.value.length > 0) event.preventDefault();
  });
}
