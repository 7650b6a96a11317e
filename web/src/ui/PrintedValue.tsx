import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { mask } from "../../../pkg/src/print/text.js";
import type { Printed, Tint } from "../core/messages";

export const showsSecrets = signal(false);

// Not classes, as values are also shown inside the editor's shadow root.
const looks: Record<Tint, Record<string, string>> = {
  plain: {},
  key: { color: "var(--code-name)" },
  text: { color: "var(--code-string)" },
  literal: { color: "var(--code-number)" },
  secret: { color: "var(--code-string)" },
  failed: { color: "var(--error)", fontStyle: "italic" },
  unknown: { color: "var(--text)", fontStyle: "italic", background: "var(--unknown-wash)", borderRadius: "3px" },
};

export function PrintedValue({ value }: { value: Printed }): JSX.Element {
  return (
    <code class="printed">
      {value.runs.map(([tint, text], index) => (
        <span key={index} style={looks[tint]} title={tint === "unknown" ? "Unknown here" : undefined}>
          {tint === "secret" && !showsSecrets.value ? mask : text}
        </span>
      ))}
      {value.isCut && " …"}
    </code>
  );
}

export function SecretsSwitch(): JSX.Element {
  return (
    <label class="switch">
      <input
        type="checkbox"
        checked={showsSecrets.value}
        onChange={(event) => {
          showsSecrets.value = event.currentTarget.checked;
        }}
      />
      Show secrets
    </label>
  );
}
