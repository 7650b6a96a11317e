import type { JSX } from "preact";
import { Drawer } from "../drawer/Drawer";
import { Editor } from "../editor/Editor";
import { offer } from "../editor/pasting";
import { files } from "../state";
import { Prose } from "../ui/Prose";
import { undo, undoable } from "../undo/steps";
import { FileTabs } from "./FileTabs";
import { RemovedFiles } from "./RemovedFiles";

/** What may be done about the last change: take it back, or put a paste elsewhere. */
function Afterthought(): JSX.Element {
  const step = undoable.value?.label;
  const done = step ? { text: `Done: ${step}`, label: "Undo", take: undo, isUrged: false } : undefined;
  const shown = done ?? (offer.value?.files === files.value ? offer.value : undefined);
  return (
    <div aria-live="polite">
      {shown && (
        <p class={shown.isUrged ? "undo offer" : "undo"}>
          <span>
            <Prose text={shown.text} />
          </span>
          <button type="button" class={shown.isUrged ? "button primary once" : "link once"} onClick={shown.take}>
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
      <RemovedFiles />
      <Drawer />
    </section>
  );
}
