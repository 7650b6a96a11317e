// Turns the report's offsets into paths, lines and columns.
import type { Span, WorkspaceFile } from "../core.js";

/** Lines and columns count from 1, and columns in UTF-16 units. The end is just past the last character. */
export interface Place {
  file: string;
  line: number;
  column: number;
  endLine: number;
  endColumn: number;
}

export class Sources {
  readonly #texts: Map<string, string>;
  readonly #lineStarts = new Map<string, number[]>();

  constructor(
    files: WorkspaceFile[],
    readonly pathOf: (name: string) => string = (name) => name,
  ) {
    this.#texts = new Map(files.map(({ name, text }) => [name, text]));
  }

  place({ file, start, end }: Span): Place {
    const [[line, column], [endLine, endColumn]] = [this.#position(file, start), this.#position(file, end)];
    return { file: this.pathOf(file), line, column, endLine, endColumn };
  }

  /** Without its line end. */
  line(file: string, line: number): string {
    const starts = this.#starts(file);
    return (this.#texts.get(file) ?? "").slice(starts[line - 1], starts[line]).trimEnd();
  }

  #starts(file: string): number[] {
    const lineEnds = (): Iterable<RegExpExecArray> => (this.#texts.get(file) ?? "").matchAll(/\r\n?|\n/g);
    const starts = this.#lineStarts.get(file) ?? [0, ...Array.from(lineEnds(), (end) => end.index + end[0].length)];
    this.#lineStarts.set(file, starts);
    return starts;
  }

  #position(file: string, offset: number): [line: number, column: number] {
    const starts = this.#starts(file);
    let [low, high] = [0, starts.length];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      [low, high] = (starts[middle] ?? 0) <= offset ? [middle, high] : [low, middle];
    }
    return [low + 1, offset - (starts[low] ?? 0) + 1];
  }
}
