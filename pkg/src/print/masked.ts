// The files' texts with the secrets that the core has found in them masked. Every excerpt is cut from this.
import type { Span, WorkspaceFile } from "../core.js";
import { countBefore } from "../offsets.js";
import { mask } from "./text.js";

export class MaskedFiles {
  /** With the start and end of one secret after another, so that an odd count of bounds before an offset puts it inside one. */
  readonly #files: Map<string, { text: string; bounds: number[] }>;

  constructor(files: WorkspaceFile[], secrets: Span[]) {
    this.#files = new Map(files.map(({ name, text }) => [name, { text, bounds: [] }]));
    for (const { file, start, end } of secrets) this.#files.get(file)?.bounds.push(start, end);
  }

  slice({ file, start, end }: Span): string {
    const { text = "", bounds = [] } = this.#files.get(file) ?? {};
    let shown = "";
    for (let at = start, next = countBefore(bounds, start + 1); at < end; next++) {
      const stop = Math.min(end, bounds[next] ?? end);
      shown += next % 2 ? mask : text.slice(at, stop);
      at = stop;
    }
    return shown;
  }

  /** With all of each secret that it touches. */
  widened({ file, start, end }: Span): Span {
    const { bounds = [] } = this.#files.get(file) ?? {};
    const [first, last] = [countBefore(bounds, start + 1), countBefore(bounds, end)];
    const from = first % 2 ? (bounds[first - 1] ?? start) : start;
    return { file, start: from, end: last % 2 ? (bounds[last] ?? end) : Math.max(from, end) };
  }
}
