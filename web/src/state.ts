// Holds the session, keeps the core's answer up to date with it, and offers the actions that the page's parts share.
import { batch, computed, effect, signal } from "@preact/signals";
import { examples, opening } from "../examples";
import { core } from "./core/client";
import type { Fix, Picture, Question, Span, View } from "./core/messages";
import { type Session, withFix } from "./session";

export const session = signal<Session>(opening.session);
/** The newest answer, with the question that it is for: its spans count in those texts. */
export const answer = signal<{ question: Question; view: View } | undefined>(undefined);
/** The last picture that could be drawn. */
export const picture = signal<Picture | undefined>(undefined);
/** Why the core gave no answer. */
export const failure = signal<string | undefined>(undefined);
/** The place that the editor was last asked to show. */
export const revealed = signal<{ span: Span; text: string } | undefined>(undefined);
/** Work that an example took the place of, newest first. */
export const setAside = signal<Session[]>([]);
/** The last change that was not typed, until the next one that is. */
export const undoable = signal<{ label: string; before: Session } | undefined>(undefined);

const files = computed(() => session.value.files);
const options = computed(() => session.value.options);
const toggled = computed(() => session.value.toggled);

export const isEdited = computed(
  () =>
    files.value.some((file) => file.text.trim()) && examples.every((example) => example.session.files !== files.value),
);
export const hasOwnWork = computed(() => isEdited.value || setAside.value.length > 0);
export const isAnswerCurrent = computed(() => answer.value?.question.workspace.files === files.value);
export const isPictureStale = computed(() => failure.value !== undefined || !answer.value?.view.picture);

async function ask(question: Question): Promise<void> {
  try {
    const view = await core.call("view", question.workspace, question.toggled);
    if (!view) return;
    batch(() => {
      answer.value = { question, view };
      picture.value = view.picture ?? picture.value;
      failure.value = undefined;
    });
  } catch (error) {
    failure.value = error instanceof Error ? error.message : String(error);
  }
}
effect(() => void ask({ workspace: { files: files.value, options: options.value }, toggled: toggled.value }));

export function change(changed: Partial<Session>): void {
  batch(() => {
    const next = { ...session.value, ...changed };
    // Undoing the earlier change would now take this one with it.
    if (next.files !== files.value || next.options !== options.value) undoable.value = undefined;
    session.value = next;
  });
}

export function changeUndoably(label: string, next: Session): void {
  batch(() => {
    undoable.value = { label, before: session.value };
    session.value = next;
  });
}

export function undo(): void {
  if (undoable.value) change(undoable.value.before);
}

/** Shows other files. The person's own are set aside, not lost. */
export function open(next: Session): void {
  batch(() => {
    setAside.value = [...(isEdited.value ? [session.value] : []), ...setAside.value.filter((other) => other !== next)];
    [session.value, undoable.value, picture.value] = [next, undefined, undefined];
    revealed.value = { span: { file: next.activeFile, start: 0, end: 0 }, text: "" };
  });
}

export function reveal(span: Span): void {
  const text = answer.value?.question.workspace.files.find((file) => file.name === span.file)?.text;
  if (text === undefined || !files.value.some((file) => file.name === span.file)) return;
  batch(() => {
    change({ activeFile: span.file });
    revealed.value = { span, text };
  });
}

export function applyFix(fix: Fix): void {
  // A fix's offsets count in the text that it was made for.
  if (!isAnswerCurrent.value) return;
  const [first] = fix.edits;
  const next = { ...withFix(session.value, fix), activeFile: first?.file ?? session.value.activeFile };
  const text = next.files.find((file) => file.name === first?.file)?.text;
  batch(() => {
    changeUndoably(fix.title, next);
    if (first && text) revealed.value = { span: { ...first, end: first.start + first.text.length }, text };
  });
}
