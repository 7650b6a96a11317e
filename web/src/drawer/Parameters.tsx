import type { JSX } from "preact";
import "../styles/drawer.css";
import type { Form } from "../core/messages";
import { SecretsSwitch } from "../PrintedValue";
import { ParameterField, setParameter } from "./ParameterField";

export function Parameters({ form: { fields, strays } }: { form: Form }): JSX.Element {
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
      {fields.map((field) => (
        <ParameterField key={field.name} field={field} />
      ))}
      {fields.length === 0 ? (
        <p class="nothing">When a template declares parameters, you can try values for them here.</p>
      ) : (
        <p class="hint foot">
          <span>What you type here wins over files and defaults.</span>
          {fields.some(({ isSecure }) => isSecure) && <SecretsSwitch />}
        </p>
      )}
    </section>
  );
}
