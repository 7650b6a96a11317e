import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { counted } from "../../../pkg/src/print/text.js";
import type { Finding, Span } from "../core/messages";
import { Prose } from "../ui/Prose";
import type { Draft } from "./draft";
import { Remark } from "./Remark";

const listedAtOnce = 100;

interface Props {
  draft: Draft;
  onShow(span: Span): void;
}

function Row({ draft, onShow, finding, index }: Props & { finding: Finding; index: number }): JSX.Element {
  const [{ what, place, span }, kept] = [finding, draft.kept.value];
  const putBack = (isKept: boolean): void =>
    draft.restart(isKept ? [...kept, index] : kept.filter((other) => other !== index));
  return (
    <li>
      <label>
        <input
          type="checkbox"
          checked={kept.includes(index)}
          onChange={(event) => putBack(event.currentTarget.checked)}
        />
        <span>
          <span class="visually-hidden">Include </span>
          <Prose text={what} />
        </span>
      </label>
      {span ? (
        <button type="button" class="link" onClick={() => onShow(span)}>
          {place}
        </button>
      ) : (
        <span class="hint">{place}</span>
      )}
    </li>
  );
}

const secretsAre = (count: number): string => `${counted(count, "secret")} ${count === 1 ? "is" : "are"}`;

function Findings({ findings, ...props }: Props & { findings: Finding[] }): JSX.Element {
  const [listed, setListed] = useState(listedAtOnce);
  const { kept, reading, contents } = props.draft;
  const [included, leftOut] = [kept.value.length, findings.length - kept.value.length];
  const compared = contents.value && !contents.value.shrinking && leftOut > 0 ? reading.value : undefined;
  return (
    <>
      <Remark kind={included > 0 ? "warning" : "pass"}>
        {included > 0 && `${secretsAre(included)} included, for anyone with the link to read. `}
        {leftOut > 0 && `${secretsAre(leftOut)} left out. `}
        {leftOut > 0 && `Tick ${leftOut === 1 ? "it" : "one"} to put it back.`}
      </Remark>
      <ul class="findings" aria-label="Secrets">
        {findings.slice(0, listed).map((finding, index) => (
          <Row key={index} {...props} finding={finding} index={index} />
        ))}
        {findings.length > listed && (
          <li>
            <button type="button" class="link" onClick={() => setListed(listed + listedAtOnce)}>
              Show more of the other {findings.length - listed}
            </button>
          </li>
        )}
      </ul>
      {compared &&
        (compared.change ? (
          <Remark kind="warning">That changes the answer: {compared.change}.</Remark>
        ) : (
          <p class="hint">The answer stays the same.</p>
        ))}
    </>
  );
}

export function SecretsSection(props: Props): JSX.Element | null {
  const findings = props.draft.findings.value;
  if (!findings) return null;
  return (
    <section aria-labelledby="share-secrets">
      <h3 id="share-secrets">Secrets</h3>
      {findings.length > 0 ? (
        <Findings {...props} findings={findings} />
      ) : (
        <p class="hint">Nothing here is declared secure, or is named or shaped like a secret.</p>
      )}
    </section>
  );
}
