import type { JSX } from "preact";
import { Drawer } from "../drawer/Drawer";
import { Editor } from "../editor/Editor";
import { offer } from "../editor/pasting";
import { files, undo, undoable } from "../state";
import { Prose } from "../ui/Prose";
import { FileTabs } from "./FileTabs";

/** What may be done about the last change: take it back, or put a paste elsewhere. */
function Afterthought(): JSX.Element {
  const done = undoable.value && { text: `Done: ${undoable.value.label}`, label: "Undo", take: undo, isUrged: false };
  const shown = done ?? (offer.value?.files === files.value ? offer.value : undefined);
  return (
    <div aria-live="polite">
      {shown && (
        <p class={shown.isUrged ? "undo offer" : "undo"}>
          <span>
            <Prose text={shown.text} />
          </span>
          <button type="button" class={shown.isUrged ? "button primary" : "link"} onClick={shown.take}>
            {shown.label}
          </button>
        </p>
      )}
    </div>
  );
}

export function FilePane(): JSX.Element {
  return (
    <section class="files" aria-label="Files">
      <FileTabs />
      <Editor />
      <Afterthought />
      <Drawer />
    </section>
  );
}
