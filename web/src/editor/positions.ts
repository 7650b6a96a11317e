// The one place where the core's offsets meet the editor's positions: the editor counts CRLF as one.
import type { Text } from "@codemirror/state";
import { countBefore } from "../../../pkg/src/offsets.js";

const offsetsOf = (text: string, pattern: RegExp): number[] =>
  Array.from(text.matchAll(pattern), (match) => match.index);

/** Turns offsets into `text` into positions in its editor. */
export function positionsIn(text: string): (offset: number) => number {
  const pairs = offsetsOf(text, /\r\n/g);
  return (offset) => offset - countBefore(pairs, offset);
}

/** Turns positions in the editor of `text` into offsets into it. */
export function offsetsIn(text: string): (position: number) => number {
  const pairs = offsetsOf(text, /\r\n/g).map((offset, earlier) => offset - earlier);
  return (position) => position + countBefore(pairs, position);
}

/** Turns offsets into `text` into line numbers. */
export function linesIn(text: string): (offset: number) => number {
  const breaks = offsetsOf(text, /\r\n?|\n/g);
  return (offset) => 1 + countBefore(breaks, offset);
}

/** The one replacement that turns the editor's text into a file's. */
export function difference(doc: Text, text: string): { from: number; to: number; insert: string } {
  const [before, after] = [doc.toString(), text.replaceAll(/\r\n?/g, "\n")];
  const shortest = Math.min(before.length, after.length);
  let [start, end] = [0, 0];
  while (start < shortest && before[start] === after[start]) start++;
  while (end < shortest - start && before.at(-1 - end) === after.at(-1 - end)) end++;
  return { from: start, to: before.length - end, insert: after.slice(start, after.length - end) };
}
