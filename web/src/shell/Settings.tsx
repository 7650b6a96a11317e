import type { JSX } from "preact";
import type { Context, Options } from "../core/messages";
import { change, session } from "../state";
import { Popover } from "./Popover";

const commonApiVersions = ["2022-09-01", "2020-06-01", "2018-05-01", "2017-05-10", "2016-02-01"];
const contextFields: { key: keyof Context; label: string; assumed: string }[] = [
  { key: "resourceGroup", label: "Resource group", assumed: "stage" },
  { key: "location", label: "Location", assumed: "westus2" },
  { key: "subscriptionId", label: "Subscription id", assumed: "00000000-0000-0000-0000-000000000001" },
];

const set = (changed: Options): void => change({ options: { ...session.value.options, ...changed } });

export function Settings(): JSX.Element {
  const { apiVersion, context } = session.value.options;
  return (
    <Popover id="settings" label={<>Settings{apiVersion && <span class="badge">{apiVersion}</span>}</>}>
      <label class="field">
        Deploy api-version
        <input
          list="api-versions"
          placeholder={commonApiVersions[0]}
          value={apiVersion ?? ""}
          onInput={(event) => set({ apiVersion: event.currentTarget.value || undefined })}
        />
      </label>
      <datalist id="api-versions">
        {commonApiVersions.map((version) => (
          <option key={version} value={version} />
        ))}
      </datalist>
      <p class="hint">The tool that sends a template chooses this; it is not in the template.</p>
      <hr />
      {contextFields.map(({ key, label, assumed }) => (
        <label class="field" key={key}>
          {label}
          <input
            placeholder={assumed}
            spellcheck={false}
            value={context?.[key] ?? ""}
            onInput={(event) => set({ context: { ...context, [key]: event.currentTarget.value || undefined } })}
          />
        </label>
      ))}
      <p class="hint">
        Until you give these, the grey values are assumed, and names made with <code>uniqueString</code> differ from
        yours.
      </p>
    </Popover>
  );
}
