// Turns the report's offsets into paths, lines and columns.
import type { Span, WorkspaceFile } from "../core.js";
import { countBefore } from "../offsets.js";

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
    const line = countBefore(starts, offset + 1);
    return [line, offset - (starts[line - 1] ?? 0) + 1];
  }
}
