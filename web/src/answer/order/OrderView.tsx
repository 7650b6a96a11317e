import { computed } from "@preact/signals";
import type { JSX } from "preact";
import type { Arrow, Order } from "../../core/messages";
import { chooseCard, chosenCard } from "../../selection";
import { change, session } from "../../state";
import { lazy } from "../../ui/lazy";
import { Details } from "./Details";
import { Graph } from "./Graph";
import { found, sought } from "./lighting";
import { zoom, zoomBy } from "./viewport";

const List = lazy(async () => (await import("./List")).List);
const ProviderStrip = lazy(async () => (await import("../terraform/ProviderStrip")).ProviderStrip);
const isListed = computed(() => session.value.isListed ?? false);

function Find(): JSX.Element {
  const matches = [...(found.value ?? [])];
  const position = chosenCard.value ? matches.indexOf(chosenCard.value) : -1;
  function step({ key, shiftKey }: KeyboardEvent): void {
    const next = matches.at(shiftKey ? Math.max(position, 0) - 1 : (position + 1) % matches.length);
    if (key === "Enter" && next) chooseCard(next);
  }
  function seek(text: string): void {
    sought.value = text;
  }
  return (
    <>
      <span class="matches" aria-live="polite">
        {found.value && (position >= 0 ? `${position + 1} of ${matches.length}` : `${matches.length} found`)}
      </span>
      <input
        type="search"
        class="find"
        aria-label="Find a resource"
        placeholder="Find"
        value={sought.value}
        onInput={(event) => seek(event.currentTarget.value)}
        onKeyDown={step}
      />
    </>
  );
}

/** These stand beside the views' tabs. */
export function OrderTools(): JSX.Element {
  return (
    <div class="tools">
      <Find />
      <span class="segments">
        <button type="button" aria-pressed={!isListed.value} onClick={() => change({ isListed: undefined })}>
          Graph
        </button>
        <button type="button" aria-pressed={isListed.value} onClick={() => change({ isListed: true })}>
          List
        </button>
      </span>
    </div>
  );
}

function Zoom(): JSX.Element {
  const isWhole = zoom.value === "whole";
  function toggleFit(): void {
    zoom.value = isWhole ? "readable" : "whole";
  }
  return (
    <span class="segments zoom">
      <button type="button" aria-label="Zoom out" onClick={() => zoomBy(0.8)}>
        −
      </button>
      <button type="button" aria-pressed={isWhole} onClick={toggleFit}>
        Fit
      </button>
      <button type="button" aria-label="Zoom in" onClick={() => zoomBy(1.25)}>
        +
      </button>
    </span>
  );
}

function Legend({ order }: { order: Order }): JSX.Element {
  const keys: [look: string, meaning: string, (arrow: Arrow) => boolean][] = [
    ["plain", order.terraform ? "depends_on" : "dependsOn", ({ isImplicit, isMissing }) => !isImplicit && !isMissing],
    ["implicit", "implicit, by a reference", ({ isImplicit, isMissing }) => isImplicit && !isMissing],
    ["unsure", "hangs on an unknown", ({ isSure }) => !isSure],
    ["missing", "a missing dependency", ({ isMissing }) => isMissing],
    ["chain", "longest chain", ({ isOnLongestChain }) => isOnLongestChain],
  ];
  return (
    <div class="legend">
      {keys
        .filter(([, , applies]) => order.arrows.some(applies))
        .map(([look, meaning]) => (
          <span key={look} class={`key ${look}`}>
            {meaning}
          </span>
        ))}
      {order.cards.some((card) => card.isNameAssumed) && <span>≈ rests on the assumed Settings</span>}
      {order.arrowsLeftOut > 0 && <span>{order.arrowsLeftOut} more arrows are not drawn</span>}
      <Zoom />
    </div>
  );
}

export function OrderView({ order }: { order: Order }): JSX.Element {
  if (order.cards.length === 0) return <p class="nothing">There are no resources, so there is nothing to order.</p>;
  return (
    <>
      {order.terraform?.strip && <ProviderStrip strip={order.terraform.strip} />}
      {isListed.value ? <List order={order} /> : <Graph order={order} />}
      {!isListed.value && <Legend order={order} />}
      <Details order={order} />
    </>
  );
}
