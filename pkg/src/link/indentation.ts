// Takes out of a text the indentation that its brackets imply, and puts it back. Without it a link is shorter, and one
// dictionary serves every style of indenting. Both ways work on bytes, so no text can make them use much memory.
import { LinkError } from "./error.js";

/** How a text is laid out. */
export interface Layout {
  /** One level of indentation, in spaces; 0 stands for one tab. */
  step: number;
  /** Whether every line feed follows a carriage return. */
  isCrlf: boolean;
}

const [tab, lineFeed, carriageReturn, space] = [9, 10, 13, 32];
const isOpener = (byte: number | undefined): boolean => byte === 0x7b || byte === 0x5b;
const isCloser = (byte: number | undefined): boolean => byte === 0x7d || byte === 0x5d;

export function layoutOf(text: string): Layout {
  const first = /[{[]\r?\n(\t| {1,8})/.exec(text)?.[1] ?? "  ";
  return { step: first === "\t" ? 0 : first.length, isCrlf: text.includes("\n") && !/(?<!\r)\n/.test(text) };
}

/**
 * Copies `input` line by line, with the indentation that `convert` gives for each.
 * `convert` gets the line's indentation in `input` and the expected one, and gives the true one and the one to write.
 */
function reindent(
  input: Uint8Array,
  output: Uint8Array,
  step: number,
  lineEnds: { read: number; written: number[] },
  convert: (found: number, expected: number) => { actual: number; written: number },
): Uint8Array {
  const [filler, width] = step === 0 ? [tab, 1] : [space, step];
  let [at, size, level] = [0, 0, 0];
  for (;;) {
    const feed = input.indexOf(lineFeed, at);
    const end = feed < 0 ? input.length : feed + 1 - lineEnds.read;
    let start = at;
    while (start < end && input[start] === filler) start++;
    const isBlank = start === end;
    const expected = isBlank ? 0 : Math.max(0, level - (isCloser(input[start]) ? width : 0));
    const { actual, written } = convert(start - at, expected);
    if (!isBlank) level = actual + (isOpener(input[end - 1]) ? width : 0);

    if (size + written + end - start + (feed < 0 ? 0 : lineEnds.written.length) > output.length)
      throw new LinkError("damaged");
    for (let count = 0; count < written; count++) output[size++] = filler;
    for (let index = start; index < end; index++) output[size++] = input[index] as number;
    if (feed < 0) return output.subarray(0, size);
    for (const byte of lineEnds.written) output[size++] = byte;
    at = feed + 1;
  }
}

/** A line that is indented as expected loses its indentation; any other gains one character of it. */
export function fold(text: Uint8Array, { step, isCrlf }: Layout): Uint8Array {
  const lineEnds = { read: isCrlf ? 2 : 1, written: [lineFeed] };
  return reindent(text, new Uint8Array(2 * text.length), step, lineEnds, (found, expected) => ({
    actual: found,
    written: found === expected ? 0 : found + 1,
  }));
}

/** `size` is that of the text before it was folded. */
export function unfold(folded: Uint8Array, size: number, { step, isCrlf }: Layout): Uint8Array {
  const lineEnds = { read: 1, written: isCrlf ? [carriageReturn, lineFeed] : [lineFeed] };
  const text = reindent(folded, new Uint8Array(size), step, lineEnds, (found, expected) => {
    const actual = found === 0 ? expected : found - 1;
    return { actual, written: actual };
  });
  if (text.length !== size) throw new LinkError("damaged");
  return text;
}
