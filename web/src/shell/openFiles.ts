// Brings picked and dropped files into the session.
import { isWorthReading } from "../../../pkg/src/folders.js";
import type { WorkspaceFile } from "../core/messages";
import { isShared, openLink } from "../links";
import { dismiss, notify } from "../notices";
import { type Found, filesUnder, readAll } from "../reading";
import { sessionOf, withFile } from "../session";
import { adopt, change, newWorkId, onFirstAnswer, open, session, showsPlaceholder } from "../state";
import { changeUndoably } from "../undo/steps";

const depth = ([path]: Found): number => path.split("/").length;
const isMain = ([path]: Found): number => Number(/^(?:main|azuredeploy|template)\.\w+$/i.test(path));
const byImportance = (left: Found, right: Found): number =>
  isMain(right) - isMain(left) || depth(left) - depth(right) || left[0].localeCompare(right[0]);

/** It shows the file of the first fault, unless the person gets to another first. */
function openAsWork(files: WorkspaceFile[]): void {
  const opened = sessionOf(files.reduce(withFile, sessionOf([])).files);
  // An untouched link is kept nowhere else.
  if (!showsPlaceholder()) adopt();
  open(opened, newWorkId());
  onFirstAnswer((fault) => {
    const file = fault?.severity === "error" ? fault.labels[0]?.span.file : undefined;
    if (file && session.value === opened) change({ activeFile: file });
  });
}

/** A folder is a work of its own. Loose files join those that are shown, or take the place of an untouched example. */
async function take(finding: Found[] | Promise<Found[]>, isFolder: boolean): Promise<void> {
  try {
    const found = await finding;
    if (isFolder) found.sort(byImportance);
    const read = await readAll(found);
    dismiss("files");
    const files = read.filter(({ text }) => !isShared(text));
    // Links come first, so that the files join them.
    for (const { text } of read.filter(({ text }) => isShared(text))) await openLink(text);
    if (files.length === 0) return;
    if (isFolder || showsPlaceholder()) openAsWork(files);
    else
      changeUndoably(
        `Add ${files.length > 1 ? `${files.length} files` : `\`${files[0]?.name}\``}`,
        files.reduce(withFile, session.value),
      );
  } catch (error) {
    notify({
      topic: "files",
      severity: "error",
      text: `Nothing was opened: ${error instanceof Error ? error.message : error}.`,
    });
  }
}

export function openPicked(input: HTMLInputElement): void {
  const picked = [...(input.files ?? [])];
  const found = picked.map((file): Found => [file.webkitRelativePath.replace(/^[^/]*\//, "") || file.name, file]);
  if (picked.length > 0)
    take(input.webkitdirectory ? found.filter(([path]) => isWorthReading(path)) : found, input.webkitdirectory);
  input.value = "";
}

export function openDropped({ items, files }: DataTransfer): void {
  const entries = [...items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  const isFolder = entries.some((entry) => entry.isDirectory);
  take(isFolder ? filesUnder(entries) : [...files].map((file): Found => [file.name, file]), isFolder);
}
