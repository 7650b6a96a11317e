import { batch } from "@preact/signals";
import type { JSX } from "preact";
import { focusEditor } from "../editor/Editor";
import { dismiss, notify } from "../notices";
import { blank } from "../session";
import { open, workId } from "../state";
import { isSaving } from "../storage/autosave";
import { forget, keep, type Work, works } from "../works";
import { closePopover } from "./Popover";

const when = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric", hour: "numeric", minute: "2-digit" });

function titleOf({ session: { files } }: Work): string {
  return files.length > 2 ? `${files[0]?.name} and ${files.length - 1} more` : files.map(({ name }) => name).join(", ");
}

function remove(work: Work): void {
  batch(() => {
    if (workId.value === work.id) open(blank);
    forget(work.id);
  });
  function run(): void {
    keep(work);
    open(work.session, work.id);
    dismiss("deleted");
  }
  closePopover();
  notify({
    topic: "deleted",
    severity: "note",
    text: `Deleted \`${titleOf(work)}\`.`,
    action: { label: "Bring it back", run },
  });
}

function Entry({ work }: { work: Work }): JSX.Element {
  const isShown = work.id === workId.value;
  function choose(): void {
    closePopover();
    if (!isShown) open(work.session, work.id);
  }
  return (
    <li>
      <button type="button" class="choice" aria-current={isShown} onClick={choose}>
        <strong>{titleOf(work)}</strong>
        <span>
          {when.format(work.editedAt)} · {work.summary}
        </span>
      </button>
      <button type="button" class="close" aria-label={`Delete ${titleOf(work)}`} onClick={() => remove(work)}>
        ×
      </button>
    </li>
  );
}

export function WorkList(): JSX.Element {
  function startEmpty(): void {
    closePopover();
    open(blank);
    focusEditor();
  }
  return (
    <>
      <button type="button" class="choice" onClick={startEmpty}>
        <strong>Start empty</strong>
        <span>One blank file, with the default settings.</span>
      </button>
      {works.value.length > 0 && (
        <ul class="works" aria-label="Saved work">
          {works.value.map((work) => (
            <Entry key={work.id} work={work} />
          ))}
        </ul>
      )}
      <p class="hint foot">
        {isSaving.value
          ? "Whatever you change is saved in this browser as you type, and listed here."
          : "Not all of this is saved. It lasts until you close this tab."}
      </p>
    </>
  );
}
