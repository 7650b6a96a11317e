import { closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { history, historyKeymap, standardKeymap } from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import { drawSelection, EditorView, keymap, placeholder } from "@codemirror/view";
import { signal } from "@preact/signals";
import type { JSX } from "preact";
import "../styles/drawer.css";
import type { Evaluation } from "../core/messages";
import { query, useQuery } from "../core/query";
import { completion } from "../editor/completion";
import { expressionLanguage } from "../editor/languages";
import { look } from "../editor/look";
import { overtyping } from "../editor/overtyping";
import { useShadowRoot } from "../editor/shadow";
import { shownOrder, workspace } from "../state";
import { PrintedValue } from "../ui/PrintedValue";
import { Prose } from "../ui/Prose";

const mostKept = 20;
const starters = ["resourceGroup().id", "uniqueString(resourceGroup().id)", "deployment().name"];

// Not in the session, since a link would carry whatever secret was tried here.
const draft = signal("");
/** Newest first. They are evaluated again as the files change. */
const kept = signal<string[]>([]);

function keep(text: string): void {
  if (text.trim()) kept.value = [text, ...kept.value.filter((other) => other !== text)].slice(0, mostKept);
}

function mountPrompt(root: ShadowRoot): () => void {
  const show = (insert: string): true => {
    view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert }, selection: { anchor: insert.length } });
    return true;
  };
  const submit = (): true => {
    keep(draft.value);
    return show("");
  };
  const recall = (step: number) => (): true => show(kept.value[kept.value.indexOf(draft.value) + step] ?? "");
  const view = new EditorView({
    parent: root,
    root,
    doc: draft.peek(),
    extensions: [
      [
        expressionLanguage,
        look,
        overtyping,
        history(),
        drawSelection(),
        bracketMatching(),
        closeBrackets(),
        EditorView.lineWrapping,
      ],
      completion(({ state, pos }) =>
        query("complete", workspace.value, shownOrder.value?.file ?? "", 0, state.sliceDoc(0, pos)),
      ),
      keymap.of([
        { key: "Enter", run: submit },
        { key: "ArrowUp", run: recall(1) },
        { key: "ArrowDown", run: recall(-1) },
      ]),
      keymap.of([...closeBracketsKeymap, ...standardKeymap, ...historyKeymap]),
      placeholder("Type an expression; Enter keeps it"),
      EditorView.contentAttributes.of({ "aria-label": "Expression" }),
      EditorView.updateListener.of(({ state }) => {
        draft.value = state.doc.toString();
      }),
    ],
  });
  view.focus();
  return () => view.destroy();
}

function Result({ evaluation }: { evaluation: Evaluation | undefined }): JSX.Element | null {
  if (!evaluation) return null;
  if ("value" in evaluation) return <PrintedValue value={evaluation.value} />;
  return (
    <span class="complaint">
      <Prose text={evaluation.error} />
    </span>
  );
}

export function Console({ file }: { file: string }): JSX.Element {
  const texts = [draft.value, ...kept.value].filter((text) => text.trim());
  const results = useQuery(
    async (asked) => {
      const evaluations = texts.length > 0 ? await query("evaluateInConsole", asked, file, texts) : [];
      return evaluations && { texts, evaluations };
    },
    [file, draft.value, kept.value],
  );
  return (
    <section class="panel" aria-label="Expression console">
      <div class="prompt" ref={useShadowRoot(mountPrompt)} />
      <p class="result" role="status">
        {draft.value.trim() && <Result evaluation={results?.evaluations[0]} />}
      </p>
      <ul class="kept">
        {kept.value.map((text) => (
          <li key={text}>
            <code>{text}</code>
            <p class="result">
              <Result evaluation={results?.evaluations[results.texts.indexOf(text)]} />
            </p>
          </li>
        ))}
      </ul>
      {texts.length === 0 && (
        <p class="hint starters">
          It is evaluated as an output of the template would be. Try{" "}
          {starters.map((text) => (
            <button type="button" key={text} class="link" onClick={() => keep(text)}>
              <code>{text}</code>
            </button>
          ))}
        </p>
      )}
    </section>
  );
}
