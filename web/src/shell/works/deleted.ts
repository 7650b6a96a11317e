// Works that were deleted. They have left the browser's storage, and can come back for as long as the page is open.
import { batch, signal } from "@preact/signals";
import { blank } from "../../session";
import { files, open, workId } from "../../state";
import { forget, keep, type Work } from "../../works";

export const deleted = signal<Work[]>([]);

export function deleteWork(work: Work): void {
  batch(() => {
    if (workId.value === work.id) open(blank);
    forget(work.id);
    deleted.value = [...deleted.value.filter(({ id }) => id !== work.id), work];
  });
}

/** It is shown only if the page is blank, so as to take nothing from under the person's hands. */
export function bringBack(work: Work): void {
  batch(() => {
    deleted.value = deleted.value.filter((other) => other !== work);
    keep(work);
    if (files.value === blank.files) open(work.session, work.id);
  });
}
