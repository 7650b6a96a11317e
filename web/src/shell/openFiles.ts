import { isClaimed } from "../claims";
import type { WorkspaceFile } from "../core/messages";
import { sessionOf, withFile } from "../session";
import { change, failure, isEdited, open, session } from "../state";

/** `readAsText` follows a byte order mark, so UTF-16 from PowerShell reads as well as UTF-8. */
function read(file: File): Promise<WorkspaceFile> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve({ name: file.name, text: String(reader.result) });
    reader.onerror = () =>
      reject(new Error(`${file.name} could not be opened; if it is a folder, drop the files in it`));
    reader.readAsText(file);
  });
}

/** The files join the person's own work, or take the place of an untouched example. */
export async function openFiles(chosen: File[]): Promise<void> {
  if (chosen.length === 0) return;
  try {
    const files = (await Promise.all(chosen.map(read))).filter(({ text }) => !isClaimed(text));
    if (files.length === 0) return;
    if (isEdited.value) change(files.reduce(withFile, session.value));
    else open(files.reduce(withFile, sessionOf([])), { isOwn: true });
  } catch (error) {
    failure.value = error instanceof Error ? error.message : String(error);
  }
}
