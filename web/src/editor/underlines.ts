import type { Diagnostic as Underline } from "@codemirror/lint";
import type { Fix, Problem, WorkspaceFile } from "../core/messages";
import { plain } from "../ui/Prose";
import { positionsIn } from "./positions";

/** One underline for each label that points into the file. */
export function underlines(problems: Problem[], file: WorkspaceFile, applyFix?: (fix: Fix) => void): Underline[] {
  const position = positionsIn(file.text);
  return problems.flatMap(({ diagnostic: { severity, message, labels, fixes } }) =>
    labels
      .filter(({ span }) => span.file === file.name)
      .map((label) => ({
        from: position(label.span.start),
        to: position(label.span.end),
        severity: severity === "note" ? ("info" as const) : severity,
        message: plain(`${message}\n${label.message}`),
        actions: applyFix && fixes.map((fix) => ({ name: plain(fix.title), apply: () => applyFix(fix) })),
      })),
  );
}
