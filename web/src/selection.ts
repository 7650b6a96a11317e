// What is chosen is shared: the editor's cursor lights what it stands in, and choosing a thing moves the cursor.
import { signal } from "@preact/signals";
import type { Diagnostic, Span } from "./core/messages";

/** Counted as spans are. */
export const cursor = signal<{ file: string; offset: number } | undefined>(undefined);

export function holdsCursor({ file, start, end }: Span): boolean {
  const place = cursor.value;
  return place?.file === file && start <= place.offset && place.offset <= end;
}

/** Whether the problem concerns what is chosen in the editor, the graph or the grid. */
export const isChosen = ({ labels }: Diagnostic): boolean => labels.some(({ span }) => holdsCursor(span));
