// A paste goes where the cursor is. If the core then says that it was a file of its own, the page offers to treat it so.
import type { Extension } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { signal } from "@preact/signals";
import type { WorkspaceFile } from "../core/messages";
import { query } from "../core/query";
import { isShared, openLink } from "../links";
import { blank, freeName, renamed, type Session, sessionOf, withFile, withoutFile, withText } from "../session";
import { change, files, isReadOnly, newWorkId, open, session, showsPlaceholder } from "../state";
import { changeUndoably } from "../undo/steps";
import { takeLineEnds } from "./lineEnds";

interface Offer {
  /** It stands until these change. */
  files: WorkspaceFile[];
  text: string;
  label: string;
  isUrged: boolean;
  take(): void;
}

export const offer = signal<Offer | undefined>(undefined);

interface Paste {
  text: string;
  before: Session;
  wasExample: boolean;
  replacesAll: boolean;
}

async function review({ text, before, wasExample, replacesAll }: Paste): Promise<void> {
  const [after, name] = [files.value, before.activeFile];
  const earlier = before.files.find((file) => file.name === name)?.text ?? "";
  const pasted = await query("fileKind", text);
  const held = pasted && (await query("fileKind", earlier));
  if (!pasted || files.value !== after) return;
  const isOtherKind = pasted.noun !== held?.noun;
  const rename = (): void =>
    change(renamed(session.value, name, freeName(withoutFile(before, name), pasted.usualName)));

  if (!earlier.trim()) {
    const isUnnamed = name.startsWith("untitled") || name === blank.activeFile;
    if (isUnnamed) rename();
  } else if (held && isOtherKind) {
    const take = (): void =>
      changeUndoably(
        `Move ${pasted.noun} to a new tab`,
        withFile({ ...session.value, files: before.files }, { name: pasted.usualName, text }),
      );
    // What was pasted over an example has most likely been meant to take its place.
    const isMeant = replacesAll && wasExample && before.files.length === 1;
    if (isMeant) rename();
    const said = isMeant
      ? `This is ${pasted.noun}, in place of ${held.noun}.`
      : `You pasted ${pasted.noun} into ${held.noun}.`;
    offer.value = { files: files.value, text: said, label: "Move it to a new tab", take, isUrged: !isMeant };
  } else if (pasted.isWhole && !replacesAll && wasExample) {
    const take = (): void => change(withText(session.value, name, text));
    offer.value = {
      files: after,
      text: `You pasted ${pasted.noun} inside the example.`,
      label: "Replace the example",
      isUrged: true,
      take,
    };
  }
}

export const pasting: Extension = EditorView.domEventHandlers({
  paste(event, view) {
    const { state } = view;
    if (state.readOnly) return true;
    const text = event.clipboardData?.getData("text") ?? "";
    if (isShared(text)) {
      openLink(text);
      return true;
    }
    const { from, to } = state.selection.main;
    const paste = {
      text,
      before: session.value,
      wasExample: showsPlaceholder(),
      replacesAll: to - from === state.doc.length,
    };
    setTimeout(() => review(paste));
    if (!text || !paste.replacesAll) return false;
    // It is a file of its own, with line ends of its own.
    view.dispatch(state.replaceSelection(text), {
      effects: takeLineEnds(text),
      userEvent: "input.paste",
      scrollIntoView: true,
    });
    return true;
  },
});

/** With the focus in no field, what is pasted joins the files, or takes the place of an example. */
export async function pasteOnPage(event: ClipboardEvent): Promise<void> {
  const text = event.clipboardData?.getData("text") ?? "";
  const isInField = event
    .composedPath()
    .some((target) => target instanceof Element && target.matches("input, textarea, dialog, .cm-editor"));
  if (isInField || event.defaultPrevented || isReadOnly.value || !text.trim()) return;
  if (isShared(text)) return void openLink(text);
  const file = { name: (await query("fileKind", text))?.usualName ?? "untitled", text };
  if (showsPlaceholder()) open(sessionOf([file]), newWorkId());
  else changeUndoably(`Add \`${file.name}\``, withFile(session.value, file));
}
