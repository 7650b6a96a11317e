// The buttons that take a node or a domain down, and bring it back.
import type { JSX } from "preact";
import type { GridNode } from "../../core/messages";
import { type Switchable, switchOver } from "./actions";

const actionOn = (name: string, isUp: boolean): string => (isUp ? `Take ${name} down` : `Bring ${name} back`);

function PowerIcon(): JSX.Element {
  return (
    <svg class="power-icon" viewBox="0 0 16 16" aria-hidden="true">
      <path d="M8 1.8v6M4.7 4a5.2 5.2 0 1 0 6.6 0" />
    </svg>
  );
}

export function NodeSwitch({ node: { name, isUp } }: { node: GridNode }): JSX.Element {
  const action = actionOn(name, isUp);
  return (
    <button
      type="button"
      class="power"
      aria-label={action}
      title={action}
      onClick={() => switchOver("node", name, isUp)}
    >
      <PowerIcon />
    </button>
  );
}

interface DomainProps {
  what: Switchable;
  /** Without it there is only the label. */
  domain?: string | undefined;
  label?: string;
  isDown: boolean;
}

export function DomainSwitch({ what, domain, label = domain, isDown }: DomainProps): JSX.Element {
  if (domain === undefined) return <>{label}</>;
  const action = actionOn(`${what.replace("-", " ")} ${domain}`, !isDown);
  return (
    <button
      type="button"
      class={isDown ? "domain down" : "domain"}
      aria-label={action}
      title={action}
      onClick={() => switchOver(what, domain, !isDown)}
    >
      <span>{label}</span>
      <PowerIcon />
    </button>
  );
}
