import type { JSX } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { open, workId } from "../../state";
import { findWork, keep, type Work } from "../../works";
import { closePopover } from "../Popover";
import { bringBack, deleteWork } from "./deleted";
import { particularsOf, titleOf } from "./describing";

const longestName = 80;

function Choice({ work, detailsId }: { work: Work; detailsId: string }): JSX.Element {
  const isShown = work.id === workId.value;
  function choose(): void {
    closePopover();
    if (!isShown) open(work.session, work.id);
  }
  return (
    <button type="button" class="choice" aria-current={isShown} onClick={choose}>
      <strong>{titleOf(work)}</strong>
      <span class="summary">{work.summary}</span>
      <span id={detailsId}>{particularsOf(work)}</span>
    </button>
  );
}

/** Whatever takes the focus from it ends the naming; `leave` does so for the keyboard. */
function NameField({ work, leave, onEnd }: { work: Work; leave(): void; onEnd(): void }): JSX.Element {
  const field = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => field.current?.select(), []);
  function commit(text: string): void {
    const [latest, name] = [findWork(work.id), text.trim() || undefined];
    if (latest && text !== field.current?.defaultValue) keep({ ...latest, name });
    onEnd();
  }
  return (
    <input
      aria-label="Name of this work"
      placeholder="Type a name"
      defaultValue={useRef(work.name ?? "").current}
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

/** A deleted work keeps its row, and its last button keeps the focus. */
export function WorkEntry({ work, isDeleted }: { work: Work; isDeleted: boolean }): JSX.Element {
  const [isNaming, setNaming] = useState(false);
  const renamer = useRef<HTMLButtonElement>(null);
  const [title, detailsId] = [titleOf(work), useId()];
  return (
    <li>
      {isDeleted ? (
        <p class="deleted">
          <span>
            Deleted <strong>{title}</strong>
          </span>
          <span id={detailsId}>{particularsOf(work)}</span>
        </p>
      ) : (
        <Choice work={work} detailsId={detailsId} />
      )}
      {isNaming && <NameField work={work} leave={() => renamer.current?.focus()} onEnd={() => setNaming(false)} />}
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
        onClick={() => (isDeleted ? bringBack(work) : deleteWork(work))}
      >
        {isDeleted ? "Bring it back" : "×"}
      </button>
    </li>
  );
}
