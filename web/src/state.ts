// Holds the session, keeps the core's answer up to date with it, and offers the actions that the page's parts share.
import { batch, computed, effect, signal } from "@preact/signals";
import { core } from "./core/client";
import type { Fix, Picture, Question, Span, View } from "./core/messages";
import { blank, type Session, withFix } from "./session";

export const session = signal<Session>(blank);
/** Whether the session holds anything that the person made, as against an untouched example or link. */
export const isEdited = signal(false);
/** Files cannot be edited, added, renamed or removed. Settings and views can still be changed. */
export const isReadOnly = signal(false);
/** Counts the sessions that were opened, so that nothing of one lingers in the next. */
export const openings = signal(0);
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

export const isAnswerCurrent = computed(() => answer.value?.question.workspace.files === files.value);
export const isPictureStale = computed(() => failure.value !== undefined || !answer.value?.view.picture);

async function ask(question: Question): Promise<void> {
  const opening = openings.value;
  try {
    const view = await core.call("view", question.workspace, question.toggled);
    if (!view || opening !== openings.value) return;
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
    if (next.files !== files.value || next.options !== options.value)
      [undoable.value, isEdited.value] = [undefined, true];
    session.value = next;
  });
}

export function changeUndoably(label: string, next: Session): void {
  batch(() => {
    undoable.value = { label, before: session.value };
    isEdited.value = true;
    session.value = next;
  });
}

export function undo(): void {
  if (undoable.value) change(undoable.value.before);
}

/** Shows other files. The person's own are set aside, not lost. */
export function open(next: Session, { isOwn = false } = {}): void {
  batch(() => {
    setAside.value = [...(isEdited.value ? [session.value] : []), ...setAside.value.filter((other) => other !== next)];
    [session.value, isEdited.value] = [next.files.length > 0 ? next : { ...blank, options: next.options }, isOwn];
    answer.value = picture.value = undoable.value = undefined;
    revealed.value = { span: { file: next.activeFile, start: 0, end: 0 }, text: "" };
    openings.value++;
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
  if (!isAnswerCurrent.value || (isReadOnly.value && fix.edits.length > 0)) return;
  const [first] = fix.edits;
  const next = { ...withFix(session.value, fix), activeFile: first?.file ?? session.value.activeFile };
  const text = next.files.find((file) => file.name === first?.file)?.text;
  batch(() => {
    changeUndoably(fix.title, next);
    if (first && text) revealed.value = { span: { ...first, end: first.start + first.text.length }, text };
  });
}
