import type { JSX } from "preact";
import type { Survival as Summary } from "../../core/messages";
import { Prose } from "../../ui/Prose";
import { SeverityIcon } from "../../ui/SeverityIcon";
import { addEvent } from "./actions";

export function Survival({ survival: { tone, answer, risks } }: { survival: Summary }): JSX.Element {
  const line = (
    <>
      <SeverityIcon kind={tone} />
      <span>
        <Prose text={answer} />
      </span>
    </>
  );
  if (risks.length === 0) return <p class="strip survival headline">{line}</p>;
  return (
    <details class="strip survival">
      <summary class="headline">{line}</summary>
      <ul class="lines">
        {risks.map(({ text, event }) => (
          <li key={text}>
            <Prose text={text} />.{" "}
            <button type="button" class="act" onClick={() => addEvent(event)}>
              Try it
            </button>
          </li>
        ))}
      </ul>
    </details>
  );
}
