// How a workspace is written to the browser's storage. Whatever a release has written must open in every later one:
// docs/playground.md gives the format, and web/tests/fixtures holds a record of each version.
import { restored } from "../session";
import type { SavedWorkspace } from "../workspaces";

const version = 1;

/** Part of the format, so it keeps its first spelling. */
export const keyPrefix = "rehearse.work.";

// JSON has no bigint, so one is written as "~123", and a text that starts with "~" gets a second.
function escaped(_: string, value: unknown): unknown {
  return typeof value === "bigint" || (typeof value === "string" && value.startsWith("~")) ? `~${value}` : value;
}

function unescaped(_: string, value: unknown): unknown {
  if (typeof value !== "string" || !value.startsWith("~")) return value;
  return value.startsWith("~~") ? value.slice(1) : BigInt(value.slice(1));
}

export const toJson = (value: unknown): string => JSON.stringify(value, escaped);
export const fromJson = (json: string): unknown => JSON.parse(json, unescaped);

export function encode({ name, editedAt, summary, session }: SavedWorkspace): string {
  return toJson({ version, name, editedAt, summary, session });
}

/** Undefined for a record that is damaged, or of a later version. */
export function decode(id: string, record: string): SavedWorkspace | undefined {
  try {
    const { version: written, name, editedAt, summary, session } = JSON.parse(record, unescaped);
    if (written !== version || !Array.isArray(session.files)) return undefined;
    return {
      id,
      name: typeof name === "string" ? name : undefined,
      editedAt: Number(editedAt) || 0,
      summary: String(summary ?? ""),
      session: restored(session),
    };
  } catch {
    return undefined;
  }
}
