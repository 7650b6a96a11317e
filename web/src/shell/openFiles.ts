import { effect } from "@preact/signals";
import { isSkippedFolder, isWorthReading } from "../../../pkg/src/folders.js";
import { isClaimed } from "../claims";
import type { WorkspaceFile } from "../core/messages";
import { dismiss, notify } from "../notices";
import { sessionOf, withFile } from "../session";
import { answer, change, changeUndoably, isEdited, newWorkId, open, session } from "../state";

// The core's limits. It would refuse more, but only after the page had read it all.
const [mostFiles, mostFileBytes, mostBytes] = [1000, 16 << 20, 64 << 20];

/** A file, and its path from the folder that was chosen. */
type Found = [path: string, file: File];

/** `readAsText` follows a byte order mark, so UTF-16 from PowerShell reads as well as UTF-8. */
export function read(file: File, name = file.name): Promise<WorkspaceFile> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve({ name, text: String(reader.result) });
    reader.onerror = () => reject(new Error(`\`${name}\` could not be read`));
    reader.readAsText(file);
  });
}

function checkSize(found: Found[]): void {
  const [tooLarge] = found.find(([, file]) => file.size > mostFileBytes) ?? [];
  if (found.length === 0) throw new Error("the folder has no template, Terraform or Service Fabric file");
  if (found.length > mostFiles) throw new Error(`there are more than ${mostFiles} files; choose a smaller folder`);
  if (tooLarge) throw new Error(`\`${tooLarge}\` is larger than ${mostFileBytes >> 20} MB`);
  if (found.reduce((sum, [, file]) => sum + file.size, 0) > mostBytes)
    throw new Error(`the files are larger than ${mostBytes >> 20} MB together`);
}

/** It shows the file of the first fault, unless the person gets to another first. */
function openAsWork(files: WorkspaceFile[]): void {
  const opened = sessionOf(files.reduce(withFile, sessionOf([])).files);
  open(opened, newWorkId());
  const stop = effect(() => {
    if (!answer.value) return;
    stop();
    const fault = answer.value.view.problems[0]?.diagnostic;
    const file = fault?.severity === "error" ? fault.labels[0]?.span.file : undefined;
    if (file && session.value === opened) change({ activeFile: file });
  });
}

/** A folder is a work of its own. Loose files join the person's own work, or take the place of an untouched example. */
async function take(finding: Found[] | Promise<Found[]>, isFolder: boolean): Promise<void> {
  try {
    const found = await finding;
    checkSize(found);
    const depth = ([path]: Found): number => path.split("/").length;
    const isMain = ([path]: Found): number => Number(/^(?:main|azuredeploy|template)\.\w+$/.test(path));
    if (isFolder)
      found.sort(
        (left, right) => isMain(right) - isMain(left) || depth(left) - depth(right) || left[0].localeCompare(right[0]),
      );
    const files = (await Promise.all(found.map(([path, file]) => read(file, path)))).filter(
      ({ text }) => !isClaimed(text),
    );
    dismiss("files");
    if (files.length === 0) return;
    if (isFolder || !isEdited.value) openAsWork(files);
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

async function entriesOf(folder: FileSystemDirectoryEntry): Promise<FileSystemEntry[]> {
  const [reader, entries] = [folder.createReader(), [] as FileSystemEntry[]];
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return entries;
    entries.push(...batch);
  }
}

async function walk(roots: FileSystemEntry[]): Promise<Found[]> {
  const [waiting, found] = [[...roots], [] as Found[]];
  const start = roots.length === 1 ? `${roots[0]?.fullPath}/`.length : 1;
  for (const entry of waiting) {
    const path = entry.fullPath.slice(start);
    if (found.length > mostFiles) break;
    if (entry.isDirectory && (!path || !isSkippedFolder(entry.name)))
      waiting.push(...(await entriesOf(entry as FileSystemDirectoryEntry)));
    else if (entry.isFile && isWorthReading(path))
      found.push([path, await new Promise((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject))]);
  }
  return found;
}

export function openDropped({ items, files }: DataTransfer): void {
  const entries = [...items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (entries.some((entry) => entry.isDirectory)) take(walk(entries), true);
  else
    take(
      [...files].map((file) => [file.name, file]),
      false,
    );
}
