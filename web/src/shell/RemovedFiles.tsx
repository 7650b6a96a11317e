import type { JSX } from "preact";
import { withoutFile } from "../session";
import { adopt, files, session } from "../state";
import { type Removal, removalOf, removals, shownRemovals, withReturned } from "../undo/removals";
import { changeUndoably } from "../undo/steps";

export function removeFile(name: string): void {
  const file = files.value.find((each) => each.name === name);
  if (!file) return;
  // The removal is kept under the workspace's id.
  adopt();
  changeUndoably(undefined, withoutFile(session.value, name), [removalOf(file), ...removals.value]);
}

function Entry({ removal }: { removal: Removal }): JSX.Element {
  const { name } = removal.file;
  const others = (): Removal[] => removals.value.filter((other) => other !== removal);
  return (
    <li class="undo">
      <span>
        Removed <code>{name}</code>
      </span>
      <button
        type="button"
        class="link once"
        aria-label={`Undo: Removed ${name}`}
        onClick={() => changeUndoably(undefined, withReturned(session.value, removal), others())}
      >
        Undo
      </button>
      <button
        type="button"
        class="close"
        aria-label={`Forget ${name}`}
        title="Forget it"
        onClick={() => (removals.value = others())}
      >
        ×
      </button>
    </li>
  );
}

export function RemovedFiles(): JSX.Element {
  return (
    <ul class="removed" aria-label="Removed files" aria-live="polite">
      {shownRemovals.value.map((removal, index) => (
        <Entry key={index} removal={removal} />
      ))}
    </ul>
  );
}
