import { batch } from "@preact/signals";
import type { Fix } from "./core/messages";
import { withFix } from "./session";
import { isAnswerCurrent, isReadOnly, revealed, session } from "./state";
import { changeUndoably } from "./undo/steps";

export function applyFix(fix: Fix): void {
  // A fix's offsets count in the text that it was made for.
  if (!isAnswerCurrent.value || (isReadOnly.value && fix.edits.length > 0)) return;
  const [first] = fix.edits;
  const next = { ...withFix(session.value, fix), activeFile: first?.file ?? session.value.activeFile };
  const text = next.files.find((file) => file.name === first?.file)?.text;
  batch(() => {
    changeUndoably(fix.title, next);
    if (first && text) revealed.value = { span: { ...first, end: first.start + first.text.length }, text };
  });
}
