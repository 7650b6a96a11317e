import type { JSX } from "preact";
import "../styles/base.css";
import "../styles/shell.css";
import "../styles/problems.css";
import "../styles/order.css";
import "../styles/grid.css";
import { Answer } from "../answer/Answer";
import { isReadOnly } from "../state";
import { FilePane } from "./FilePane";
import { Notices } from "./Notices";
import { openFiles } from "./openFiles";

function drop(event: DragEvent): void {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  if (event.type === "drop" && !isReadOnly.value) openFiles([...event.dataTransfer.files]);
}

/** The files and the answer: the page without its bar. */
export function Workbench(): JSX.Element {
  return (
    <>
      <Notices />
      <main onDragOver={drop} onDrop={drop}>
        <FilePane />
        <Answer />
      </main>
    </>
  );
}
