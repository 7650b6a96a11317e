import type { JSX } from "preact";
import { dismiss, notices } from "../notices";
import { Prose } from "../ui/Prose";
import { SeverityIcon } from "../ui/SeverityIcon";

export function Notices(): JSX.Element {
  return (
    <div class="notices" aria-live="polite">
      {notices.value.map(({ topic, severity, text, details, action }) => (
        <div key={topic} class={`notice ${severity}`}>
          <SeverityIcon kind={severity} />
          <span>
            <Prose text={text} />
          </span>
          {action && (
            <button type="button" class="link once" onClick={action.run}>
              {action.label}
            </button>
          )}
          <button type="button" class="close" aria-label="Dismiss" onClick={() => dismiss(topic)}>
            ×
          </button>
          {details}
        </div>
      ))}
    </div>
  );
}
