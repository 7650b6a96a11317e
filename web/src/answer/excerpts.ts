import { computed } from "@preact/signals";
import { MaskedFiles } from "../../../pkg/src/print/masked.js";
import type { Span } from "../core/messages";
import { answer } from "../state";

const masked = computed(
  () => new MaskedFiles(answer.value?.question.workspace.files ?? [], answer.value?.view.secrets ?? []),
);

/** At most so many characters at a span of the newest answer, with secrets masked. */
export function excerptAt(span: Span, longest: number): string {
  const end = Math.min(span.end, span.start + longest);
  return masked.value.slice({ ...span, end }) + (end < span.end ? "…" : "");
}
