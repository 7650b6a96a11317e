// Turns the report's offsets into paths, lines, columns and excerpts.
import type { Span, WorkspaceFile } from "../core.js";
import { countBefore } from "../offsets.js";
import { MaskedFiles } from "./masked.js";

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
  readonly #masked: MaskedFiles;
  readonly #lineStarts = new Map<string, number[]>();

  constructor(
    files: WorkspaceFile[],
    secrets: Span[],
    readonly pathOf: (name: string) => string = (name) => name,
  ) {
    this.#texts = new Map(files.map(({ name, text }) => [name, text]));
    this.#masked = new MaskedFiles(files, secrets);
  }

  place({ file, start, end }: Span): Place {
    const [[line, column], [endLine, endColumn]] = [this.#position(file, start), this.#position(file, end)];
    return { file: this.pathOf(file), line, column, endLine, endColumn };
  }

  /** The span's first line in three parts, with its secrets masked. A span that touches a secret takes in all of it. */
  excerpt(span: Span): [before: string, within: string, after: string] {
    const [{ file, start, end }, starts] = [this.#masked.widened(span), this.#starts(span.file)];
    const line = countBefore(starts, span.start + 1);
    const [lineStart, lineEnd] = [starts[line - 1] ?? 0, starts[line] ?? this.#texts.get(file)?.length ?? 0];
    const [from, to] = [Math.max(lineStart, start), Math.min(lineEnd, end)];
    const part = (start: number, end: number): string => this.#masked.slice({ file, start, end });
    const [within, after] = [part(from, to), part(to, lineEnd).trimEnd()];
    return [part(lineStart, from), after ? within : within.trimEnd(), after];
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
