import type { Extension } from "@codemirror/state";
import { EditorView } from "@codemirror/view";

/** Left to type over coloured text, Chrome copies its colour into an inline style, which the Content-Security-Policy refuses. */
export const overtyping: Extension = EditorView.domEventHandlers({
  beforeinput({ inputType, data }, view) {
    const { state } = view;
    const { from, to, empty } = state.selection.main;
    if (inputType !== "insertText" || data === null || empty || state.readOnly) return false;
    const typing = () => state.update(state.replaceSelection(data), { userEvent: "input.type", scrollIntoView: true });
    if (!state.facet(EditorView.inputHandler).some((handle) => handle(view, from, to, data, typing)))
      view.dispatch(typing());
    return true;
  },
});
