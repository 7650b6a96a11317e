// The words by which a workspace is known in the list.
import { counted } from "../../../../pkg/src/print/text.js";
import { linesIn } from "../../editor/positions";
import type { SavedWorkspace } from "../../workspaces";

// With seconds, since two tabs that edit one workspace leave two within a minute.
const when = new Intl.DateTimeFormat(undefined, {
  month: "short",
  day: "numeric",
  hour: "numeric",
  minute: "2-digit",
  second: "2-digit",
});

function filesOf({ session: { files } }: SavedWorkspace): string {
  return files.length > 2 ? `${files[0]?.name} and ${files.length - 1} more` : files.map(({ name }) => name).join(", ");
}

export const titleOf = (saved: SavedWorkspace): string => saved.name ?? filesOf(saved);

/** What sets it apart from another with the same resources and verdict. */
export function particularsOf(saved: SavedWorkspace): string {
  const { files, options } = saved.session;
  const lines = files.reduce((sum, { text }) => sum + linesIn(text)(text.trimEnd().length), 0);
  const settings = [options.context?.resourceGroup, options.parameterFile, options.apiVersion, options.providerVersion];
  const parts = [when.format(saved.editedAt), saved.name && filesOf(saved), counted(lines, "line"), ...settings];
  return parts.filter((part) => part && typeof part === "string").join(" · ");
}
