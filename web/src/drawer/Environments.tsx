import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import "../styles/drawer.css";
import { CoreClient } from "../core/client";
import type { Form, Verdict } from "../core/messages";
import { changeOptions, options, workspace } from "../state";
import { Prose } from "../ui/Prose";
import { SeverityIcon } from "../ui/SeverityIcon";

/** A worker of its own, so that the page's keeps the analysis of the shown workspace. */
const core = new CoreClient(() => true);

const stopped = ({ message }: Error): Verdict => ({
  tone: "unknown",
  headline: "The analysis stopped",
  detail: message,
});

function useVerdicts(form: Form): Map<string, Verdict> {
  const [verdicts, setVerdicts] = useState(new Map<string, Verdict>());
  useEffect(() => {
    let isWanted = true;
    async function judge(): Promise<void> {
      for (const parameterFile of form.parameterFiles) {
        const environment = { ...workspace.value, options: { ...options.value, parameterFile } };
        const verdict = await core.call("verdict", environment).catch(stopped);
        if (!isWanted || !verdict) return;
        setVerdicts((earlier) => new Map(earlier).set(parameterFile, verdict));
      }
    }
    judge();
    return () => {
      isWanted = false;
    };
  }, [form]);
  return verdicts;
}

function EnvironmentVerdict({ verdict: { tone, headline, detail } }: { verdict: Verdict }): JSX.Element {
  return (
    <p class="environment-verdict">
      <SeverityIcon kind={tone} />
      <span>
        <strong>{headline}:</strong> <Prose text={detail} />
      </span>
    </p>
  );
}

export function Environments({ form }: { form: Form }): JSX.Element {
  const verdicts = useVerdicts(form);
  const chosen = options.value.parameterFile;
  return (
    <div class="panel">
      <table aria-label="The verdict with each parameter file">
        <thead>
          <tr>
            <th class="caption" scope="col">
              Parameter file
            </th>
            <th class="caption" scope="col">
              Verdict
            </th>
          </tr>
        </thead>
        <tbody>
          {form.parameterFiles.map((name) => {
            const verdict = verdicts.get(name);
            return (
              <tr key={name}>
                <th scope="row">
                  <label class="switch">
                    <input
                      type="radio"
                      name="environment"
                      checked={name === chosen}
                      onChange={() => changeOptions({ parameterFile: name })}
                    />
                    <code>{name}</code>
                  </label>
                </th>
                <td>{verdict ? <EnvironmentVerdict verdict={verdict} /> : "…"}</td>
              </tr>
            );
          })}
        </tbody>
        <tfoot>
          <tr>
            <th scope="row">
              <label class="switch">
                <input
                  type="radio"
                  name="environment"
                  checked={chosen === undefined}
                  onChange={() => changeOptions({ parameterFile: undefined })}
                />
                Check all of them
              </label>
            </th>
            <td class="hint">
              {chosen === undefined && form.fileInUse && (
                <Prose text={`The order and the values are those of \`${form.fileInUse}\`.`} />
              )}
            </td>
          </tr>
        </tfoot>
      </table>
      {options.value.parameters && <p class="hint foot">The values typed under Parameters apply to them all.</p>}
    </div>
  );
}
