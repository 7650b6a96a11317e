import { defaultKeymap, history, historyKeymap, isolateHistory } from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import { setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { Compartment, EditorState } from "@codemirror/state";
import { drawSelection, EditorView, highlightSpecialChars, keymap, lineNumbers, placeholder } from "@codemirror/view";
import { computed, effect } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { isClaimed } from "../claims";
import type { WorkspaceFile } from "../core/messages";
import { cursor } from "../selection";
import { withText } from "../session";
import { answer, applyFix, change, isAnswerCurrent, isReadOnly, revealed, session } from "../state";
import { languageOf } from "./languages";
import { look } from "./look";
import { difference, fileText, lineEndOf, offsetsIn, positionsIn } from "./positions";
import { underlines } from "./underlines";
import { wrapping } from "./wrapping";

const activeFile = computed(() => session.value.files.find((file) => file.name === session.value.activeFile));
const language = new Compartment();

/** Keeps one editor state, and so one undo history, for each file. Gives the function that takes it down. */
function mount(root: ShadowRoot): () => void {
  const states = new Map<string, EditorState>();
  let shown: WorkspaceFile | undefined;
  let isFollowing = false;

  const reportTyping = EditorView.updateListener.of(({ docChanged, state }) => {
    if (!docChanged || isFollowing || !shown) return;
    shown = { name: shown.name, text: fileText(state.doc, lineEndOf(shown.text)) };
    change(withText(session.value, shown.name, shown.text));
  });
  const reportCursor = EditorView.updateListener.of(({ selectionSet, state }) => {
    if (selectionSet && shown)
      cursor.value = { file: shown.name, offset: offsetsIn(shown.text)(state.selection.main.from) };
  });
  const extensions = [
    [lineNumbers(), history(), drawSelection(), highlightSpecialChars(), bracketMatching(), wrapping, look],
    keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap]),
    placeholder("Paste an ARM template, a parameter file, a ClusterConfig.json or a Service Fabric manifest."),
    EditorView.contentAttributes.of({ "aria-label": "File contents" }),
    // A dropped file becomes a tab, not text at the cursor.
    EditorView.domEventHandlers({
      drop: (event) => Boolean(event.dataTransfer?.files.length),
      paste: (event) => isClaimed(event.clipboardData?.getData("text") ?? ""),
    }),
    EditorState.readOnly.of(isReadOnly.peek()),
    language.of([]),
    reportTyping,
    reportCursor,
  ];
  const view = new EditorView({ parent: root, root });

  function follow(file: WorkspaceFile): void {
    const isOther = file.name !== shown?.name;
    if (isOther) {
      if (shown) states.set(shown.name, view.state);
      view.setState(states.get(file.name) ?? EditorState.create({ doc: file.text, extensions }));
    }
    isFollowing = true;
    if (isOther || file.text !== shown?.text)
      view.dispatch({ changes: difference(view.state.doc, file.text), annotations: isolateHistory.of("full") });
    isFollowing = false;
    shown = file;
    const wanted = languageOf(file.text);
    if (language.get(view.state) !== wanted) view.dispatch({ effects: language.reconfigure(wanted) });
  }

  let lastRevealed = revealed.peek();
  const stop = effect(() => {
    const [file, problems, place] = [activeFile.value, answer.value?.view.problems, revealed.value];
    if (!file) return;
    follow(file);
    // Until the answer catches up, the editor moves the old underlines along with the text.
    if (problems && isAnswerCurrent.value)
      view.dispatch(setDiagnostics(view.state, underlines(problems, file, applyFix)));
    if (!place || place === lastRevealed) return;
    lastRevealed = place;
    const position = (offset: number): number => Math.min(positionsIn(place.text)(offset), view.state.doc.length);
    const selection = { anchor: position(place.span.start), head: position(place.span.end) };
    view.dispatch({ selection, effects: EditorView.scrollIntoView(selection.anchor, { y: "center" }) });
  });
  return () => {
    stop();
    view.destroy();
  };
}

export function Editor(): JSX.Element {
  const host = useRef<HTMLDivElement>(null);
  // In a shadow root CodeMirror needs no <style> element, which the Content-Security-Policy would refuse.
  useEffect(
    () => (host.current ? mount(host.current.attachShadow({ mode: "open", delegatesFocus: true })) : undefined),
    [],
  );
  return <div class="editor" ref={host} />;
}

export function focusEditor(): void {
  document.querySelector(".editor")?.shadowRoot?.querySelector<HTMLElement>(".cm-content")?.focus();
}
