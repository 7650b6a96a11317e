// Keeps the works and the browser's storage alike. Each work has a record of its own, and a tab writes only over a
// record that it has seen, so tabs do not overwrite each other.
import { batch, signal } from "@preact/signals";
import { opening } from "../../examples/opening";
import { dismiss, notify } from "../notices";
import { newWorkId, open, openExample, paneSizes, workId } from "../state";
import { findWork, forget, keep, type Work, works } from "../works";
import { decode, encode, keyPrefix } from "./format";
import { forgetSecrets, watchTypedValues, withholdSecrets, withTabsSecrets } from "./typedSecrets";

const delayMs = 250;
/** In the tab's own storage: which work it shows. */
const shownKey = "rehearse.shown";
const sizesKey = "rehearse.panes";

export const isSaving = signal(true);

/** What this tab last read or wrote, by the work's id. */
const seen = new Map<string, { record: string; work: Work | undefined }>();
const editedHere = new Set<string>();

const named = (work: Work, name: string | undefined): Work => (work.name === name ? work : { ...work, name });

/** Takes in what another tab has done to a work. If this tab has changed it too, its version goes on as a new one. */
function pull(id: string): void {
  const [record, last, mine] = [localStorage.getItem(keyPrefix + id), seen.get(id), findWork(id)];
  if (record === (last?.record ?? null)) return;
  const stored = record === null ? undefined : decode(id, record);
  const theirs = stored && withTabsSecrets(stored);
  // Naming is no edit and makes no copy: the name is that of whichever tab has changed it.
  const name = mine && mine.name !== last?.work?.name ? mine.name : theirs?.name;
  const isOnlyLookedAt = record && theirs && last?.work?.editedAt === theirs.editedAt;
  if (isOnlyLookedAt && last.work) {
    const known = named(last.work, theirs.name);
    seen.set(id, { record, work: known });
    if (mine) keep(mine === last.work ? known : named(mine, name));
    return;
  }
  if (record === null) seen.delete(id);
  else seen.set(id, { record, work: theirs });
  batch(() => {
    const isDiscarded = record === null && workId.value !== id;
    const isMine = mine && ((editedHere.delete(id) && !isDiscarded) || mine.editedAt !== last?.work?.editedAt);
    const copy = isMine ? { ...mine, id: newWorkId(), name: theirs && name ? `${name} (copy)` : mine.name } : undefined;
    if (copy) keep(copy);
    if (workId.value === id) workId.value = copy?.id;
    if (theirs) keep(named(theirs, name));
    else forget(id);
  });
}

function pullAll(): void {
  const stored = Object.keys(localStorage).filter((key) => key.startsWith(keyPrefix));
  for (const id of new Set([...stored.map((key) => key.slice(keyPrefix.length)), ...seen.keys()])) pull(id);
}

function push(): void {
  const isUnsaved = (work: Work): boolean => seen.get(work.id)?.work !== work;
  for (const { id } of works.value.filter(isUnsaved)) pull(id);
  for (const [id, { work }] of seen) {
    if (!work || findWork(id)) continue;
    localStorage.removeItem(keyPrefix + id);
    forgetSecrets(id);
    seen.delete(id);
  }
  // One that does not fit must keep no other from being saved.
  const refusals = works.value.filter(isUnsaved).flatMap((work) => {
    try {
      write(work);
      return [];
    } catch (error) {
      return [error];
    }
  });
  sessionStorage.setItem(shownKey, workId.value ?? "");
  if (refusals.length > 0) throw refusals[0];
}

function write(work: Work): void {
  const record = encode(withholdSecrets(work, () => decode(work.id, seen.get(work.id)?.record ?? "")));
  localStorage.setItem(keyPrefix + work.id, record);
  if (work.editedAt !== seen.get(work.id)?.work?.editedAt) editedHere.add(work.id);
  seen.set(work.id, { record, work });
}

function refused(error: unknown): void {
  if (!isSaving.value) return;
  isSaving.value = false;
  const why =
    error instanceof DOMException && error.name === "QuotaExceededError"
      ? "This browser's storage is full, so not all of your work is saved. Delete some under Your work, or download the files"
      : "This browser does not let the page store anything, so your work is not saved. Download the files";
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

function restore(): Work | undefined {
  try {
    pullAll();
    if ([...seen.values()].some(({ work }) => !work)) {
      const text = "Some saved work is from a newer release of Rehearse, or damaged. It is left as it is.";
      notify({ topic: "unreadable work", severity: "note", text });
    }
    paneSizes.value = Object.fromEntries(new URLSearchParams(localStorage.getItem(sizesKey) ?? ""));
    const own = findWork(sessionStorage.getItem(shownKey));
    if (own) editedHere.add(own.id);
    return own ?? works.value[0];
  } catch (error) {
    refused(error);
    return undefined;
  }
}

/** Opens this tab's work, or else the latest, or else the opening example; and saves from then on. */
export function startStorage(): void {
  const work = restore();
  if (work) open(work.session, work.id);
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
  for (const part of [works, workId, paneSizes]) part.subscribe(saveSoon);
  addEventListener("storage", ({ key }) =>
    key?.startsWith(keyPrefix) ? pull(key.slice(keyPrefix.length)) : pullAll(),
  );
  document.addEventListener("visibilitychange", save);
  addEventListener("beforeunload", (event) => {
    save();
    if (!isSaving.value && works.value.length > 0) event.preventDefault();
  });
}
