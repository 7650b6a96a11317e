import type { JSX } from "preact";
import { Answer } from "../answer/Answer";
import { Editor } from "../editor/Editor";
import { Prose } from "../Prose";
import { undo, undoable } from "../state";
import { ExampleMenu } from "./ExampleMenu";
import { FileTabs } from "./FileTabs";
import { openFiles } from "./openFiles";
import { Settings } from "./Settings";

function drop(event: DragEvent): void {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  if (event.type === "drop") openFiles([...event.dataTransfer.files]);
}

export function App(): JSX.Element {
  return (
    <>
      <header class="bar">
        <h1>
          <img src="icon.svg" alt="" width="22" height="22" />
          Rehearse
        </h1>
        <ExampleMenu />
        <p class="tagline">Paste a template and see what Azure would do. Nothing leaves your browser.</p>
        <Settings />
      </header>
      <main onDragOver={drop} onDrop={drop}>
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
        <Answer />
      </main>
    </>
  );
}
