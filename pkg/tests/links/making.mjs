// Links made from the specification alone, with Node's own deflate.
import { constants, deflateRawSync } from "node:zlib";
import { dictionary } from "../../dist/link/dictionary.js";

function framed(deflated) {
  const data = deflated.toString("base64url");
  const check = Buffer.from(data).reduce((hash, letter) => Math.imul(hash ^ letter, 16777619) >>> 0, 2166136261);
  return `#v1.${data.length.toString(16).padStart(7, "0")}${data}${check.toString(16).padStart(8, "0")}`;
}

export function linkOf(...parts) {
  const payload = Buffer.concat(parts.flatMap((part) => [Buffer.of(0xff), Buffer.from(part)]).slice(1));
  return framed(deflateRawSync(payload, { dictionary }));
}

/** A flushed block can be repeated, so the gigabytes are never held in memory. */
export function linkOfGigabytes(count) {
  const megabyte = deflateRawSync(Buffer.alloc(1 << 20), { finishFlush: constants.Z_FULL_FLUSH });
  return framed(Buffer.concat([...Array(count * 1024).fill(megabyte), deflateRawSync("")]));
}
