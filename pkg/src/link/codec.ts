// Link format 1, as `docs/links.md` specifies it. Links last for years: what is read here may never change.
import { fromBase64url, toBase64url } from "@exodus/bytes/base64.js";
import { deflateSync, Inflate } from "fflate";
import { dictionary } from "./dictionary.js";
import { LinkError, mostBytes } from "./error.js";
import { joined, pack, type Shared, unpack } from "./payload.js";

export type { Shared };

const [lengthDigits, checkDigits] = [7, 8];
/** Deflate expands about a thousand times at most, so a step overshoots the limit by 4 MB at most. */
const inflateStep = 4096;

const hexadecimal = (number: number, digits: number): string => number.toString(16).padStart(digits, "0");

/** FNV-1a, 32 bits. */
function checksum(text: string): string {
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return hexadecimal(hash >>> 0, checkDigits);
}

/** A URL fragment that holds `shared` as it is, secrets included. */
export function toFragment(shared: Shared): string {
  const data = toBase64url(deflateSync(pack(shared), { level: 9, mem: 8, dictionary }));
  return `#v1.${hexadecimal(data.length, lengthDigits)}${data}${checksum(data)}`;
}

/** Takes a fragment, or any text around one. Throws a `LinkError`. */
export function fromLink(link: string): Shared {
  const data = checkedData(link);
  try {
    return unpack(inflate(fromBase64url(data)));
  } catch (error) {
    throw error instanceof LinkError ? error : new LinkError("damaged");
  }
}

function checkedData(link: string): string {
  const start = /#v(\d+)\./.exec(link);
  if (!start) throw new LinkError(/#v\d*$/.test(link) ? "cut-short" : "not-a-link");
  if (start[1] !== "1") throw new LinkError(Number(start[1]) > 1 ? "newer-format" : "damaged");
  // Mail wraps long lines, and Markdown escapes underscores.
  const body = link.slice(start.index + start[0].length).replace(/[\s\\]+|%20|%0[AD]|%5C/gi, "");
  const [length, rest] = [Number(`0x0${body.slice(0, lengthDigits)}`), body.slice(lengthDigits)];
  const data = rest.slice(0, length);
  if (rest.startsWith(checksum(data), length)) return data;
  const isOnlyLengthWrong = rest.endsWith(checksum(rest.slice(0, -checkDigits)));
  throw new LinkError(rest.length < length + checkDigits && !isOnlyLengthWrong ? "cut-short" : "damaged");
}

function inflate(deflated: Uint8Array): Uint8Array {
  const parts: Uint8Array[] = [];
  let size = 0;
  const stream = new Inflate({ dictionary }, (part) => {
    size += part.length;
    if (size > mostBytes.files + mostBytes.header) throw new LinkError("too-large");
    parts.push(part);
  });
  for (let at = 0; at < deflated.length; at += inflateStep)
    stream.push(deflated.subarray(at, at + inflateStep), at + inflateStep >= deflated.length);
  return joined(parts);
}
