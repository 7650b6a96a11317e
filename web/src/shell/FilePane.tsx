import type { JSX } from "preact";
import { Editor } from "../editor/Editor";
import { Prose } from "../Prose";
import { undo, undoable } from "../state";
import { FileTabs } from "./FileTabs";

export function FilePane(): JSX.Element {
  return (
    <section class="files" aria-label="Files">
      <FileTabs />
      <Editor />
      {undoable.value && (
        <p class="undo" role="status">
          <span>
            Done: <Prose text={undoable.value.label} />
          </span>
          <button type="button" onClick={undo}>
            Undo
          </button>
        </p>
      )}
    </section>
  );
}
