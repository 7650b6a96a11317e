import { isolateHistory, redo, undo } from "@codemirror/commands";
import { type EditorState, Transaction } from "@codemirror/state";
import { isJustUndone } from "../undo/steps";
import { fileText, takeLineEnds } from "./lineEnds";
import { difference } from "./positions";

/** Brings the editor to `text`. What takes a change back must not become one more change to undo. */
export function following(state: EditorState, text: string): Transaction {
  const steps: Transaction[] = [];
  for (const move of [undo, redo]) move({ state, dispatch: (step) => steps.push(step) });
  return (
    steps.find((step) => fileText(step.state) === text) ??
    state.update({
      changes: difference(state.doc, text),
      effects: takeLineEnds(text),
      annotations: [isolateHistory.of("full"), Transaction.addToHistory.of(!isJustUndone())],
    })
  );
}
