import { strToU8, zipSync } from "fflate";
import type { JSX } from "preact";
import { download } from "../download";
import { openSearchPanel } from "../editor/assistance";
import { editorView } from "../editor/Editor";
import { shownText } from "../editor/place";
import { change, files, isReadOnly, session } from "../state";
import { SeverityIcon } from "../ui/SeverityIcon";
import { mostUnlisted, renaming, severities } from "./FileTabs";
import { openPicked } from "./openFiles";
import { closePopover } from "./Popover";

function Item({ label, keys, run }: { label: JSX.Element | string; keys?: string; run: () => void }): JSX.Element {
  function choose(): void {
    closePopover();
    run();
  }
  return (
    <button type="button" class="item" onClick={choose}>
      {label}
      {keys && <kbd>{keys}</kbd>}
    </button>
  );
}

function downloadAll(): void {
  // A name from a link could otherwise lead out of the folder that the archive is unpacked in.
  const inside = (name: string): string => name.replaceAll(/(?<=^|[\\/])\.\.(?=[\\/])|^[\\/]|:/g, "_");
  const archive = zipSync(Object.fromEntries(files.value.map(({ name, text }) => [inside(name), strToU8(text)])));
  download("rehearse.zip", new Blob([archive]));
}

function find(): void {
  const view = editorView();
  if (view) openSearchPanel(view);
}

function FolderPicker(): JSX.Element {
  function pick(input: HTMLInputElement): void {
    openPicked(input);
    closePopover();
  }
  return (
    <label class="item picker">
      Open a folder…
      <input
        type="file"
        class="visually-hidden"
        ref={(input) => input?.setAttribute("webkitdirectory", "")}
        onChange={(event) => pick(event.currentTarget)}
      />
    </label>
  );
}

function FileName({ name }: { name: string }): JSX.Element {
  const severity = severities.value.get(name);
  return (
    <>
      <code>{name}</code>
      {severity && <SeverityIcon kind={severity} />}
    </>
  );
}

export function FileMenu(): JSX.Element {
  const { activeFile } = session.value;
  const modifier = navigator.userAgent.includes("Mac") ? "⌘" : "Ctrl+";
  function rename(): void {
    renaming.value = activeFile;
  }
  return (
    <>
      {!isReadOnly.value && <FolderPicker />}
      {!isReadOnly.value && <Item label="Rename" run={rename} />}
      <Item label="Find and replace" keys={`${modifier}F`} run={find} />
      <Item
        label="Download this file"
        run={() =>
          download(activeFile.replace(/.*[\\/]/, ""), new Blob([shownText()], { type: "application/octet-stream" }))
        }
      />
      {files.value.length > 1 && <Item label="Download all as a zip" run={downloadAll} />}
      {files.value.length > mostUnlisted && (
        <>
          <hr />
          {files.value.map(({ name }) => (
            <Item key={name} label={<FileName name={name} />} run={() => change({ activeFile: name })} />
          ))}
        </>
      )}
      <p class="hint foot">
        In an expression, <kbd>{modifier}I</kbd> shows the value, <kbd>F12</kbd> goes to the definition and{" "}
        <kbd>Ctrl+Space</kbd> completes. <kbd>F8</kbd> goes to the next problem.
      </p>
    </>
  );
}
