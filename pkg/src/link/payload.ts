// A shared workspace as bytes: a line of JSON, and then the files' texts.
import type { Workspace, WorkspaceFile } from "../core.js";
import { LinkError, mostBytes } from "./error.js";
import { fold, layoutOf, unfold } from "./indentation.js";

/** What a link holds. Options and view are carried as they are, so new ones need no new format. */
export interface Shared extends Workspace {
  /** What the page shows: the open file, the tab, the selection. */
  view?: Record<string, unknown>;
}

type FileEntry = [name: string, size: number, step: number, flags: number];

const [crlfFlag, quotedFlag] = [1, 2];
/** No UTF-8 has this byte. */
const separator = 0xff;

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

/** JSON lacks some numbers, so they go as strings marked with `~`; a string that starts with `~` gets another. */
function mark(_key: string, value: unknown): unknown {
  if (typeof value === "bigint") return `~${value}n`;
  if (Object.is(value, -0)) return "~-0";
  if (typeof value === "number" && !Number.isFinite(value)) return `~${value}`;
  return typeof value === "string" && value.startsWith("~") ? `~${value}` : value;
}

function unmark(_key: string, value: unknown): unknown {
  if (typeof value !== "string" || !value.startsWith("~")) return value;
  const marked = value.slice(1);
  if (marked.startsWith("~")) return marked;
  return marked.endsWith("n") ? BigInt(marked.slice(0, -1)) : Number(marked);
}

function packFile({ name, text }: WorkspaceFile): { entry: FileEntry; body: Uint8Array } {
  // UTF-8 cannot hold half a surrogate pair, but JSON's escapes can.
  const isQuoted = /\p{Surrogate}/u.test(text);
  const written = isQuoted ? JSON.stringify(text) : text;
  const [bytes, layout] = [encoder.encode(written), layoutOf(written)];
  const flags = (layout.isCrlf ? crlfFlag : 0) | (isQuoted ? quotedFlag : 0);
  return { entry: [name, bytes.length, layout.step, flags], body: fold(bytes, layout) };
}

function unpackFile([name, size, step, flags]: FileEntry, body: Uint8Array): WorkspaceFile {
  const written = decoder.decode(unfold(body, size, { step, isCrlf: (flags & crlfFlag) !== 0 }));
  const text: unknown = flags & quotedFlag ? JSON.parse(written) : written;
  if (typeof text !== "string") throw new LinkError("damaged");
  return { name, text };
}

function checkSize(headerSize: number, entries: FileEntry[]): void {
  const filesSize = entries.reduce((sum, [, size]) => sum + size, 0);
  if (headerSize > mostBytes.header || filesSize > mostBytes.files) throw new LinkError("too-large");
}

/** Refuses at once what is sure to be too large: no character takes less than a byte. */
export function checkLength(files: WorkspaceFile[]): void {
  if (files.reduce((sum, { text }) => sum + text.length, 0) > mostBytes.files) throw new LinkError("too-large");
}

export function joined(parts: Uint8Array[]): Uint8Array {
  const whole = new Uint8Array(parts.reduce((sum, part) => sum + part.length, 0));
  parts.reduce((at, part) => {
    whole.set(part, at);
    return at + part.length;
  }, 0);
  return whole;
}

export function pack({ files, options, view }: Shared): Uint8Array {
  checkLength(files);
  const packed = files.map(packFile);
  const entries = packed.map(({ entry }) => entry);
  const header = encoder.encode(JSON.stringify({ files: entries, options, view }, mark));
  checkSize(header.length, entries);
  const payload = joined([header, ...packed.flatMap(({ body }) => [Uint8Array.of(separator), body])]);
  if (payload.length > mostBytes.files + mostBytes.header) throw new LinkError("too-large");
  return payload;
}

const isRecord = (value: unknown): boolean => typeof value === "object" && value !== null && !Array.isArray(value);
const isCount = (value: unknown): boolean => Number.isSafeInteger(value) && (value as number) >= 0;
const isEntry = (entry: unknown): entry is FileEntry =>
  Array.isArray(entry) && entry.length === 4 && typeof entry[0] === "string" && entry.slice(1).every(isCount);

export function unpack(payload: Uint8Array): Shared {
  let at = 0;
  const nextPart = (): Uint8Array => {
    const [start, end] = [at, payload.indexOf(separator, at)];
    at = (end < 0 ? payload.length : end) + 1;
    return payload.subarray(start, at - 1);
  };
  const header = nextPart();
  checkSize(header.length, []);
  const { files, options, view } = JSON.parse(decoder.decode(header), unmark);
  if (!Array.isArray(files) || !files.every(isEntry) || ![options, view].every((part) => !part || isRecord(part)))
    throw new LinkError("damaged");
  checkSize(header.length, files);
  return {
    files: files.map((entry) => unpackFile(entry, nextPart())),
    ...(options && { options }),
    ...(view && { view }),
  };
}
