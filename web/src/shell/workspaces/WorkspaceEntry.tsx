import type { JSX } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { open, workspaceId } from "../../state";
import { findSaved, keep, type SavedWorkspace } from "../../workspaces";
import { closePopover } from "../Popover";
import { bringBack, deleteWorkspace } from "./deleted";
import { particularsOf, titleOf } from "./describing";

const longestName = 80;

function Choice({ saved, detailsId }: { saved: SavedWorkspace; detailsId: string }): JSX.Element {
  const isShown = saved.id === workspaceId.value;
  function choose(): void {
    closePopover();
    if (!isShown) open(saved.session, saved.id);
  }
  return (
    <button type="button" class="choice" aria-current={isShown} onClick={choose}>
      <strong>{titleOf(saved)}</strong>
      <span class="summary">{saved.summary}</span>
      <span id={detailsId}>{particularsOf(saved)}</span>
    </button>
  );
}

/** Whatever takes the focus from it ends the naming; `leave` does so for the keyboard. */
function NameField({ saved, leave, onEnd }: { saved: SavedWorkspace; leave(): void; onEnd(): void }): JSX.Element {
  const field = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => field.current?.select(), []);
  function commit(text: string): void {
    const [latest, name] = [findSaved(saved.id), text.trim() || undefined];
    if (latest && text !== field.current?.defaultValue) keep({ ...latest, name });
    onEnd();
  }
  return (
    <input
      aria-label="Name of this workspace"
      placeholder="Type a name"
      defaultValue={useRef(saved.name ?? "").current}
      maxLength={longestName}
      ref={field}
      onBlur={(event) => commit(event.currentTarget.value)}
      onKeyDown={(event) => {
        if (event.isComposing || (event.key !== "Escape" && event.key !== "Enter")) return;
        // Escape would close the list too.
        event.preventDefault();
        if (event.key === "Escape") event.currentTarget.value = event.currentTarget.defaultValue;
        leave();
      }}
    />
  );
}

/** A deleted workspace keeps its row, and its last button keeps the focus. */
export function WorkspaceEntry({ saved, isDeleted }: { saved: SavedWorkspace; isDeleted: boolean }): JSX.Element {
  const [isNaming, setNaming] = useState(false);
  const renamer = useRef<HTMLButtonElement>(null);
  const [title, detailsId] = [titleOf(saved), useId()];
  return (
    <li>
      {isDeleted ? (
        <p class="deleted">
          <span>
            Deleted <strong>{title}</strong>
          </span>
          <span id={detailsId}>{particularsOf(saved)}</span>
        </p>
      ) : (
        <Choice saved={saved} detailsId={detailsId} />
      )}
      {isNaming && <NameField saved={saved} leave={() => renamer.current?.focus()} onEnd={() => setNaming(false)} />}
      <button
        type="button"
        class="link"
        hidden={isDeleted}
        aria-label={`Rename ${title}`}
        aria-describedby={detailsId}
        ref={renamer}
        onClick={() => setNaming(true)}
      >
        Rename
      </button>
      <button
        type="button"
        class={isDeleted ? "link once" : "close"}
        aria-label={isDeleted ? `Bring it back: ${title}` : `Delete ${title}`}
        aria-describedby={detailsId}
        onClick={() => (isDeleted ? bringBack(saved) : deleteWorkspace(saved))}
      >
        {isDeleted ? "Bring it back" : "×"}
      </button>
    </li>
  );
}
