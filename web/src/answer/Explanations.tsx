// What the files say about each error from Azure that was pasted beside them.
import { effect, untracked } from "@preact/signals";
import type { JSX } from "preact";
import type { Explanation, View } from "../core/messages";
import { goTo } from "../editor/Editor";
import { answer, isAnswerCurrent, reveal } from "../state";
import { lazy } from "../ui/lazy";
import { Prose } from "../ui/Prose";
import { Fixes } from "./Fixes";

const HelpPage = lazy(async () => (await import("./HelpPage")).HelpPage);

// A new error takes the editor to its cause, once. One that is being typed or trimmed is not new.
const followed = new Set<string>();
effect(() => {
  if (!isAnswerCurrent.value) return;
  const explanations = answer.value?.view.explanations ?? [];
  const keyOf = ({ file, cause }: Explanation): string => `${cause !== undefined} ${file}`;
  const place = explanations.find((each) => each.place && !followed.has(keyOf(each)))?.place;
  for (const key of followed) if (!explanations.some(({ file }) => key.endsWith(` ${file}`))) followed.delete(key);
  for (const each of explanations) if (each.place) followed.add(keyOf(each));
  if (place) untracked(() => reveal(place));
});

function Entry({ explanation, view }: { explanation: Explanation; view: View }): JSX.Element | null {
  const { place, help, cause } = explanation;
  const note = view.problems[explanation.note]?.diagnostic;
  if (!note) return null;
  return (
    <section class="explanation" aria-label="Azure's error">
      <p class="finding">
        <Prose text={note.message} />{" "}
        {place && (
          <button type="button" class="link" onClick={() => goTo(place)}>
            Show
          </button>
        )}
      </p>
      {note.notes.map((text) => (
        <p key={text} class="note-text">
          <Prose text={text} />
        </p>
      ))}
      <Fixes fixes={note.fixes} />
      {help && cause === undefined && <HelpPage code={help} />}
    </section>
  );
}

export function Explanations({ view }: { view: View }): JSX.Element {
  return (
    <>
      {view.explanations.map((explanation) => (
        <Entry key={explanation.file} explanation={explanation} view={view} />
      ))}
    </>
  );
}
