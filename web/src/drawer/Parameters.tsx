import type { JSX } from "preact";
import "../styles/drawer.css";
import type { Form } from "../core/messages";
import { SecretsSwitch } from "../ui/PrintedValue";
import { ParameterField, setParameter } from "./ParameterField";

export function Parameters({ form: { fields, strays } }: { form: Form }): JSX.Element {
  const hasSecrets = fields.some(({ isSecure }) => isSecure);
  return (
    <section class="panel form" aria-label="Parameter values">
      {strays.map((name) => (
        <p key={name} class="stray">
          You gave <code>{name}</code> a value, but nothing declares it.{" "}
          <button type="button" class="link" onClick={() => setParameter(name, undefined)}>
            Remove the value
          </button>
        </p>
      ))}
      {/* Those that need a value come first. */}
      {fields
        .toSorted((one, other) => Number(Boolean(one.fallback)) - Number(Boolean(other.fallback)))
        .map((field) => (
          <ParameterField key={field.name} field={field} />
        ))}
      {fields.length === 0 ? (
        <p class="nothing">When the files declare parameters or variables, you can try values for them here.</p>
      ) : (
        <p class="hint foot">
          <span>
            What you type here wins over files and defaults.{hasSecrets && " Secrets are kept in this tab alone."}
          </span>
          {hasSecrets && <SecretsSwitch />}
        </p>
      )}
    </section>
  );
}
