import type { JSX } from "preact";
import { counted } from "../../../pkg/src/print/text.js";
import type { Finding, Span } from "../core/messages";
import { Prose } from "../ui/Prose";
import type { Draft } from "./draft";
import { Remark } from "./Remark";

const mostListed = 100;

type Show = (span: Span) => void;

function Findings({ label, findings, onShow }: { label: string; findings: Finding[]; onShow: Show }): JSX.Element {
  return (
    <ul class="findings" aria-label={label}>
      {findings.slice(0, mostListed).map(({ what, place, span }, index) => (
        <li key={index}>
          <span>
            <Prose text={what} />
          </span>
          {span ? (
            <button type="button" class="link" onClick={() => onShow(span)}>
              {place}
            </button>
          ) : (
            <span class="hint">{place}</span>
          )}
        </li>
      ))}
      {findings.length > mostListed && <li>and {findings.length - mostListed} more</li>}
    </ul>
  );
}

function LeftOut({ draft, findings, onShow }: { draft: Draft; findings: Finding[]; onShow: Show }): JSX.Element {
  const [keeps, reading] = [draft.keepsSecrets.value, draft.reading.value];
  const values = `${counted(findings.length, "secure value")} ${findings.length === 1 ? "is" : "are"}`;
  const isComparable = reading && !keeps && !draft.contents.value?.shrinking;
  return (
    <>
      <Remark kind={keeps ? "warning" : "pass"}>
        {keeps ? `${values} included, for anyone with the link to read.` : `${values} left out.`}
        {isComparable && !reading.change && " The answer stays the same."}
      </Remark>
      <Findings label="Secure values" findings={findings} onShow={onShow} />
      {isComparable && reading.change && <Remark kind="warning">That changes the answer: {reading.change}.</Remark>}
      <label class="switch">
        <input type="checkbox" checked={keeps} onChange={({ currentTarget }) => draft.restart(currentTarget.checked)} />
        Include secure values
      </label>
    </>
  );
}

export function SecretsSection({ draft, onShow }: { draft: Draft; onShow: Show }): JSX.Element | null {
  const secrets = draft.secrets.value;
  if (!secrets) return null;
  const [{ leftOut }, suspects] = [secrets, draft.suspects.value];
  return (
    <section aria-labelledby="share-secrets">
      <h3 id="share-secrets">Secrets</h3>
      {leftOut.length > 0 && <LeftOut draft={draft} findings={leftOut} onShow={onShow} />}
      {suspects.length > 0 && (
        <>
          <Remark kind="warning">This stays in, and may be secret:</Remark>
          <Findings label="May be secret" findings={suspects} onShow={onShow} />
        </>
      )}
      {leftOut.length + suspects.length === 0 && (
        <Remark kind="pass">No secure value was found, and nothing that looks like a key.</Remark>
      )}
    </section>
  );
}
