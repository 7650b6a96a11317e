import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { SeverityIcon } from "../answer/SeverityIcon";
import { focusEditor } from "../editor/Editor";
import { renamed, withFile, withoutFile } from "../session";
import { answer, change, changeUndoably, isReadOnly, session } from "../state";
import { openFiles } from "./openFiles";

function NameField({ name, onDone }: { name: string; onDone: () => void }): JSX.Element {
  function commit(field: HTMLInputElement): void {
    const wanted = field.value.trim();
    const isFree = session.value.files.every((file) => file.name !== wanted);
    if (wanted && isFree) change(renamed(session.value, name, wanted));
    onDone();
  }
  return (
    <input
      aria-label="File name"
      defaultValue={name}
      ref={(field) => {
        if (field && document.activeElement !== field) field.select();
      }}
      onBlur={(event) => commit(event.currentTarget)}
      onKeyDown={({ key, currentTarget }) => {
        if (key === "Escape") currentTarget.value = name;
        if (key === "Escape" || key === "Enter") currentTarget.blur();
      }}
    />
  );
}

function FileTab({ name }: { name: string }): JSX.Element {
  const isRenaming = useSignal(false);
  const { files, activeFile } = session.value;
  const isActive = name === activeFile;
  const worst = answer.value?.view.problems.find(({ diagnostic }) =>
    diagnostic.labels.some(({ span }) => span.file === name),
  );
  const severity = worst?.diagnostic.severity;
  const setRenaming = (value: boolean) => (): void => {
    isRenaming.value = value && !isReadOnly.value;
  };
  return (
    <li class={isActive ? "tab active" : "tab"}>
      {isRenaming.value ? (
        <NameField name={name} onDone={setRenaming(false)} />
      ) : (
        <button
          type="button"
          aria-current={isActive}
          title="Double-click or press F2 to rename"
          onClick={() => change({ activeFile: name })}
          onDblClick={setRenaming(true)}
          onKeyDown={({ key }) => key === "F2" && setRenaming(true)()}
        >
          {severity && severity !== "note" && <SeverityIcon kind={severity} />}
          {name}
        </button>
      )}
      {files.length > 1 && !isReadOnly.value && (
        <button
          type="button"
          class="close"
          aria-label={`Remove ${name}`}
          onClick={() => changeUndoably(`Remove ${name}`, withoutFile(session.value, name))}
        >
          ×
        </button>
      )}
    </li>
  );
}

export function FileTabs(): JSX.Element {
  function addFile(): void {
    change(withFile(session.value, { name: "untitled", text: "" }));
    focusEditor();
  }
  function pick(input: HTMLInputElement): void {
    openFiles([...(input.files ?? [])]);
    input.value = "";
  }
  return (
    <nav class="tabs" aria-label="Open files">
      <ul>
        {session.value.files.map(({ name }) => (
          <FileTab key={name} name={name} />
        ))}
      </ul>
      {!isReadOnly.value && (
        <>
          <button type="button" class="quiet" onClick={addFile}>
            + New file
          </button>
          <label class="quiet picker">
            Open…
            <input type="file" multiple onChange={(event) => pick(event.currentTarget)} />
          </label>
        </>
      )}
    </nav>
  );
}
