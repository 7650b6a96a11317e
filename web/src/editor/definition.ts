import type { Extension } from "@codemirror/state";
import { EditorView, keymap } from "@codemirror/view";
import { query } from "../core/query";
import { reveal, workspace } from "../state";
import { placeOf } from "./place";

export function goToDefinition(view: EditorView, position = view.state.selection.main.head): true {
  query("definition", workspace.value, ...placeOf(position)).then((span) => {
    if (span) reveal(span);
    else view.dispatch({ effects: EditorView.announce.of("Nothing here has a definition") });
    view.focus();
  });
  return true;
}

export const definitions: Extension = [
  keymap.of([{ key: "F12", run: (view) => goToDefinition(view) }]),
  EditorView.domEventHandlers({
    mousedown(event, view) {
      const position = (event.ctrlKey || event.metaKey) && event.button === 0 ? view.posAtCoords(event) : null;
      return position !== null && goToDefinition(view, position);
    },
  }),
];
