import { computed, signal } from "@preact/signals";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Severity } from "../core/messages";
import { focusEditor } from "../editor/Editor";
import { notify } from "../notices";
import { renamed, withFile } from "../session";
import { answer, change, files, isReadOnly, session } from "../state";
import { lazy } from "../ui/lazy";
import { SeverityIcon } from "../ui/SeverityIcon";
import { bringIntoSight } from "../ui/scrolling";
import { openPicked } from "./openFiles";
import { Popover } from "./Popover";
import { removeFile } from "./RemovedFiles";

const FileMenu = lazy(async () => (await import("./FileMenu")).FileMenu);

/** With more files than this, some tabs are likely out of sight, so the menu lists them. */
export const mostUnlisted = 3;

/** The file whose tab is a field for its name. */
export const renaming = signal<string | undefined>(undefined);

/** The worst problem that points into each file. */
export const severities = computed(() => {
  const problems = answer.value?.view.problems.filter(({ diagnostic }) => diagnostic.severity !== "note") ?? [];
  return new Map(
    problems
      .reverse()
      .flatMap(({ diagnostic }) => diagnostic.labels.map(({ span }) => [span.file, diagnostic.severity])),
  );
});

function NameField({ name }: { name: string }): JSX.Element {
  const field = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => field.current?.select(), []);
  function commit(wanted: string): void {
    if (renaming.value !== name) return;
    renaming.value = undefined;
    if (!wanted || wanted === name) return;
    if (files.value.every((file) => file.name !== wanted)) change(renamed(session.value, name, wanted));
    else
      notify({
        topic: "files",
        severity: "warning",
        text: `There is already a file \`${wanted}\`, so \`${name}\` keeps its name.`,
      });
  }
  return (
    <input
      aria-label="File name"
      defaultValue={name}
      spellcheck={false}
      ref={field}
      onBlur={(event) => commit(event.currentTarget.value.trim())}
      onKeyDown={(event) => {
        if (event.key !== "Escape" && event.key !== "Enter") return;
        event.preventDefault();
        if (event.key === "Escape") event.currentTarget.value = name;
        focusEditor();
      }}
    />
  );
}

interface TabProps {
  name: string;
  isActive: boolean;
  isRemovable: boolean;
  severity: Severity | undefined;
}

function FileTab({ name, isActive, isRemovable, severity }: TabProps): JSX.Element {
  function rename(): void {
    if (!isReadOnly.value) renaming.value = name;
  }
  return (
    <li class={isActive ? "tab active" : "tab"}>
      {renaming.value === name ? (
        <NameField name={name} />
      ) : (
        <button
          type="button"
          aria-current={isActive}
          onClick={() => change({ activeFile: name })}
          onDblClick={rename}
          onKeyDown={({ key }) => key === "F2" && rename()}
        >
          {severity && <SeverityIcon kind={severity} />}
          {name}
        </button>
      )}
      {isRemovable && (
        <button type="button" class="close" aria-label={`Remove ${name}`} onClick={() => removeFile(name)}>
          ×
        </button>
      )}
    </li>
  );
}

function Adders(): JSX.Element {
  function addFile(): void {
    change(withFile(session.value, { name: "untitled", text: "" }));
    focusEditor();
  }
  return (
    <>
      <button type="button" class="quiet add" aria-label="New file" title="New file" onClick={addFile}>
        +
      </button>
      <label class="quiet picker">
        Open…
        <input type="file" class="visually-hidden" multiple onChange={(event) => openPicked(event.currentTarget)} />
      </label>
    </>
  );
}

export function FileTabs(): JSX.Element {
  const list = useRef<HTMLUListElement>(null);
  const { activeFile } = session.value;
  const isRemovable = files.value.length > 1 && !isReadOnly.value;
  useLayoutEffect(() => bringIntoSight(list.current, list.current?.querySelector(".active"), 0), [activeFile]);
  return (
    <nav class="tabs" aria-label="Open files">
      <ul ref={list}>
        {files.value.map(({ name }) => (
          <FileTab
            key={name}
            name={name}
            isActive={name === activeFile}
            isRemovable={isRemovable}
            severity={severities.value.get(name)}
          />
        ))}
      </ul>
      {!isReadOnly.value && <Adders />}
      <Popover id="file-menu" label={files.value.length > mostUnlisted ? `${files.value.length} files` : "File"}>
        <FileMenu />
      </Popover>
    </nav>
  );
}
