// The words by which a work is known in the list.
import { counted } from "../../../../pkg/src/print/text.js";
import { linesIn } from "../../editor/positions";
import type { Work } from "../../works";

// With seconds, since two tabs that edit one work leave two within a minute.
const when = new Intl.DateTimeFormat(undefined, {
  month: "short",
  day: "numeric",
  hour: "numeric",
  minute: "2-digit",
  second: "2-digit",
});

function filesOf({ session: { files } }: Work): string {
  return files.length > 2 ? `${files[0]?.name} and ${files.length - 1} more` : files.map(({ name }) => name).join(", ");
}

export const titleOf = (work: Work): string => work.name ?? filesOf(work);

/** What sets it apart from another with the same resources and verdict. */
export function particularsOf(work: Work): string {
  const { files, options } = work.session;
  const lines = files.reduce((sum, { text }) => sum + linesIn(text)(text.trimEnd().length), 0);
  const settings = [options.context?.resourceGroup, options.parameterFile, options.apiVersion, options.providerVersion];
  const parts = [when.format(work.editedAt), work.name && filesOf(work), counted(lines, "line"), ...settings];
  return parts.filter((part) => part && typeof part === "string").join(" · ");
}
