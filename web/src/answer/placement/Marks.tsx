// How a service, its replicas and a node's loads look, wherever they appear.
import type { JSX } from "preact";
import type { GridService, LoadBar, Mark } from "../../core/messages";
import { classes } from "../../ui/classes";

const colours = 8;
export const colourOf = (service: number): string => `service-${service % colours}`;

/** Each service's initial, with a number from the second that has it on. */
export function badgesOf(services: GridService[]): string[] {
  const seen = new Map<string, number>();
  return services.map(({ name }) => {
    const initial = ([...name][0] ?? "?").toUpperCase();
    const times = (seen.get(initial) ?? 0) + 1;
    seen.set(initial, times);
    return times > 1 ? `${initial}${times}` : initial;
  });
}

export function describeMark({ replicas, primaries, arrived, left, troubled }: Mark, name: string): string {
  const facts = [
    replicas > 0 && `${replicas} here`,
    primaries > 0 && `${primaries} primary`,
    arrived > 0 && `${arrived} just arrived`,
    left > 0 && `${left} just left`,
    troubled && "in trouble",
  ];
  return `${name}: ${facts.filter(Boolean).join(", ")}`;
}

interface MarkProps {
  mark: Mark;
  service: GridService | undefined;
  /** Stands in for the name where room is short. */
  badge?: string | undefined;
  isMuted?: boolean;
}

export function ReplicaMark({ mark, service, badge, isMuted }: MarkProps): JSX.Element {
  const { replicas, primaries, arrived, troubled } = mark;
  const name = service?.name ?? "";
  const traits = classes(
    primaries > 0 && "primary",
    replicas === 0 && "left",
    arrived > 0 && "arrived",
    service?.isCountUnknown && "guess",
    isMuted && "muted",
  );
  return (
    <li class={classes("mark", colourOf(mark.service), traits)} title={describeMark(mark, name)}>
      {arrived > 0 && "→"}
      <span class="clipped">{badge ?? name}</span>
      {replicas > 1 && `\u2009×${replicas}`}
      {primaries > 0 && `\u2009★${primaries > 1 ? primaries : ""}`}
      {service?.isCountUnknown && " ?"}
      {troubled && <b>!</b>}
    </li>
  );
}

export function LoadBars({ bars, isLabelled }: { bars: LoadBar[]; isLabelled: boolean }): JSX.Element {
  return (
    <>
      {bars.map(({ metric, load, capacity, clear }) => (
        <div key={metric} class="load" title={`${metric}: ${load} of ${capacity}`}>
          {isLabelled && (
            <span class="reading" aria-hidden="true">
              <span class="clipped">{metric}</span>
              {load}/{capacity}
            </span>
          )}
          <progress
            class={classes(load > clear && "strained", load > capacity && "over")}
            aria-label={`${metric}: ${load} of ${capacity}`}
            value={load}
            max={Math.max(capacity, 1)}
          />
        </div>
      ))}
    </>
  );
}
