// Changes that were not typed, such as fixes. Each is taken back whole, whichever files and settings it touched, once
// the typing after it has been. The editor keeps the history of the typing.
import { batch, computed, signal } from "@preact/signals";
import type { WorkspaceFile } from "../core/messages";
import type { Session } from "../session";
import { change, files, openings, options, session } from "../state";
import { type Removal, removals } from "./removals";

interface Moment extends Session {
  removed: Removal[];
}

interface Step {
  /** Left out if the page tells of it in another way. */
  label: string | undefined;
  before: Moment;
  after: Moment;
}

const done = signal<Step[]>([]);
let undone: Step[] = [];
openings.subscribe(() => {
  [done.value, undone] = [[], []];
});

/** The field that was typed in since the last step. Ctrl+Z there is its own. */
let busyField: EventTarget | undefined;

const isNow = (moment: Moment | undefined): boolean =>
  moment?.files === files.value && moment.options === options.value;

/** The last step, unless something has changed since. */
export const undoable = computed(() => (isNow(done.value.at(-1)?.after) ? done.value.at(-1) : undefined));

export const isJustUndone = (): boolean => isNow(undone.at(-1)?.before);

function goTo({ files, options, activeFile, removed }: Moment, steps: Step[]): void {
  busyField = undefined;
  batch(() => {
    [done.value, removals.value] = [steps, removed];
    change({ files, options, activeFile });
  });
}

export function changeUndoably(label: string | undefined, next: Session, removed = removals.value): void {
  const step = { label, before: { ...session.value, removed: removals.value }, after: { ...next, removed } };
  undone = [];
  goTo(step.after, [...done.value, step]);
}

export function undo(): boolean {
  const step = undoable.value;
  if (!step) return false;
  undone.push(step);
  goTo(step.before, done.value.slice(0, -1));
  return true;
}

function redo(): boolean {
  const step = isJustUndone() && undone.pop();
  if (step) goTo(step.after, [...done.value, step]);
  return Boolean(step);
}

/** For an edit in the editor. If its undo or redo has led back to a step, that step is next in turn. */
export function changeByTyping(typed: WorkspaceFile[], isRetracing: boolean): void {
  const isAlike = (moment: Moment | undefined): boolean =>
    moment?.files.length === typed.length &&
    moment.files.every(({ name, text }, index) => name === typed[index]?.name && text === typed[index].text);
  const reached = isRetracing ? [done.value.at(-1)?.after, undone.at(-1)?.before].find(isAlike) : undefined;
  if (!isRetracing) undone = [];
  busyField = undefined;
  change({ files: reached?.files ?? typed });
}

/** Ctrl+Z and its opposites, wherever the focus is. With no step in turn they are left to what has the focus. */
export function listenForUndo(): void {
  addEventListener("input", (event) => (busyField = event.composedPath()[0]), true);
  function press(event: KeyboardEvent): void {
    if (!(event.ctrlKey || event.metaKey) || event.altKey) return;
    if (event.composedPath()[0] === busyField || document.querySelector(":modal")) return;
    // Unlike `key`, this names the Latin letter on a Cyrillic or Greek keyboard too.
    const letter = String.fromCharCode(event.keyCode);
    const move = letter === "Z" ? (event.shiftKey ? redo : undo) : letter === "Y" ? redo : undefined;
    if (!move?.()) return;
    event.preventDefault();
    event.stopPropagation();
  }
  addEventListener("keydown", press, true);
}
