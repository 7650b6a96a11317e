// CodeMirror's own scrolling moves the page too, and an embed's host with it.
import type { Extension, StateEffect } from "@codemirror/state";
import { EditorView } from "@codemirror/view";

const margin = 40;

/** Scrolls the editor alone, unless the position is well in sight. */
export const centre = (position: number): StateEffect<unknown> => EditorView.scrollIntoView(position, { y: "center" });

export const centring: Extension = EditorView.scrollHandler.of((view, { head }, { y }) => {
  if (y !== "center") return false;
  const [line, pane] = [view.lineBlockAt(head), view.scrollDOM];
  // A wrapped line may be taller than the editor.
  const top = line.top + (line.height * (head - line.from)) / (line.length || 1);
  const isInSight = top > pane.scrollTop + margin && top < pane.scrollTop + pane.clientHeight - 2 * margin;
  if (!isInSight) pane.scrollTop = top - pane.clientHeight / 3;
  return true;
});
