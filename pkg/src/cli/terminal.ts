// Colour, progress, and keeping users' text from acting on the terminal.

const colours = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33, blue: 34, cyan: 36 };

export type Colour = keyof typeof colours;
export type Paint = (text: string, ...styles: Colour[]) => string;

/** Colours only on a terminal, and not if NO_COLOR is set. */
export function painter(stream: NodeJS.WriteStream): Paint {
  if (!stream.isTTY || !stream.hasColors()) return (text) => text;
  return (text, ...styles) => `\x1b[${styles.map((style) => colours[style]).join(";")}m${text}\x1b[0m`;
}

/** Spells out the characters that could move the cursor, start an escape sequence or reorder a line. */
export function inert(text: string): string {
  return text.replace(/[\p{Cc}\p{Bidi_Control}\u2028\u2029\ufeff]/gu, (character) =>
    character === "\t" ? "    " : `\\u{${character.charCodeAt(0).toString(16)}}`,
  );
}

/** Says on standard error how far a long job is: in one line on a terminal, and now and then in a log. */
export class Progress {
  #dueAt = performance.now() + 1000;
  #isShown = false;

  tell(doing: string, done: number, total: number): void {
    if (performance.now() < this.#dueAt) return;
    const { isTTY } = process.stderr;
    const line = `${doing}: ${done} of ${total} files`;
    process.stderr.write(isTTY ? `\r${line}\x1b[K` : `${line}\n`);
    [this.#isShown, this.#dueAt] = [isTTY, performance.now() + (isTTY ? 100 : 5000)];
  }

  end(): void {
    if (this.#isShown) process.stderr.write("\r\x1b[K");
    this.#isShown = false;
  }
}

/** About how many columns the text takes. */
export function width(text: string): number {
  const count = (pattern: RegExp): number => text.match(pattern)?.length ?? 0;
  const wide = /[\p{Emoji_Presentation}\p{Script=Han}\p{Script=Hangul}\u3000-\u30ff\uff01-\uff60]/gu;
  return count(/[^\p{Mn}\p{Cf}]/gu) + count(wide);
}
