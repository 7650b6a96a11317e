// Turns the report's offsets into paths, lines, columns and excerpts.
import type { Span, WorkspaceFile } from "../core.js";
import { countBefore } from "../offsets.js";
import { mask } from "./text.js";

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
  /** For each file, the start and end of one secret after another. */
  readonly #secrets = new Map<string, number[]>();
  readonly #lineStarts = new Map<string, number[]>();

  constructor(
    files: WorkspaceFile[],
    secrets: Span[],
    readonly pathOf: (name: string) => string = (name) => name,
  ) {
    this.#texts = new Map(files.map(({ name, text }) => [name, text]));
    for (const { name } of files) this.#secrets.set(name, []);
    for (const { file, start, end } of secrets) this.#secrets.get(file)?.push(start, end);
  }

  place({ file, start, end }: Span): Place {
    const [[line, column], [endLine, endColumn]] = [this.#position(file, start), this.#position(file, end)];
    return { file: this.pathOf(file), line, column, endLine, endColumn };
  }

  /** The span's first line in three parts, with its secrets masked. A span that touches a secret takes in all of it. */
  excerpt({ file, start, end }: Span): [before: string, within: string, after: string] {
    const [text, starts, secrets] = [this.#texts.get(file) ?? "", this.#starts(file), this.#secrets.get(file) ?? []];
    const line = countBefore(starts, start + 1);
    const [lineStart, lineEnd] = [starts[line - 1] ?? 0, starts[line] ?? text.length];
    // An odd count of bounds before an offset puts it inside a secret.
    const [first, last] = [countBefore(secrets, start + 1), countBefore(secrets, end)];
    const from = Math.max(lineStart, first % 2 ? (secrets[first - 1] ?? start) : start);
    const to = Math.min(lineEnd, last % 2 ? (secrets[last] ?? end) : Math.max(from, end));
    const part = (partStart: number, partEnd: number): string => {
      let shown = "";
      for (let at = partStart, next = countBefore(secrets, at + 1); at < partEnd; next++) {
        const stop = Math.min(partEnd, secrets[next] ?? partEnd);
        shown += next % 2 ? mask : text.slice(at, stop);
        at = stop;
      }
      return shown;
    };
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
