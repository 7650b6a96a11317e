import type { JSX } from "preact";
import type { Picture, Verdict } from "../core/messages";
import { Prose } from "../Prose";
import type { Tab } from "../session";
import { answer, change, failure, isPictureStale, picture, session } from "../state";
import { OrderGraph } from "./OrderGraph";
import { PlacementGrid } from "./PlacementGrid";
import { Problems } from "./Problems";
import { SeverityIcon } from "./SeverityIcon";

const tabTitles: [Tab, string][] = [
  ["order", "Order"],
  ["placement", "Placement"],
];

function VerdictLine(): JSX.Element {
  const { tone, headline, detail }: Verdict = failure.value
    ? {
        tone: "unknown",
        headline: "The analysis stopped",
        detail: `${failure.value}. It starts again with your next edit`,
      }
    : (answer.value?.view.verdict ?? { tone: "unknown", headline: "Starting", detail: "loading the core" });
  return (
    <p class={`verdict ${tone}`} role="status">
      <SeverityIcon kind={tone} />
      <span>
        <strong>{headline}:</strong> <Prose text={detail} />
      </span>
    </p>
  );
}

/** The chosen tab if it has something to show; else the one that has, or that shows a service in trouble. */
function tabToShow({ orders, grid }: Picture, chosen: Tab | undefined): Tab {
  if (orders.length === 0 || !grid) return grid ? "placement" : "order";
  return chosen ?? (grid.services.some((service) => service.isShort) ? "placement" : "order");
}

function Drawing({ drawn }: { drawn: Picture }): JSX.Element {
  const { orders, grid } = drawn;
  const tab = tabToShow(drawn, session.value.tab);
  const order = orders.find(({ file }) => file === session.value.template) ?? orders[0];
  return (
    <>
      <div class="views">
        {tabTitles.map(([key, title]) => (
          <button
            type="button"
            key={key}
            aria-pressed={key === tab}
            disabled={key === "order" ? !order : !grid}
            onClick={() => change({ tab: key })}
          >
            {title}
          </button>
        ))}
        {tab === "order" && orders.length > 1 && (
          <select
            aria-label="Template"
            value={order?.file}
            onChange={(event) => change({ template: event.currentTarget.value })}
          >
            {orders.map(({ file }) => (
              <option key={file}>{file}</option>
            ))}
          </select>
        )}
        {isPictureStale.value && <span class="stale-mark">Stale: this is the last picture that could be drawn</span>}
      </div>
      <div class={isPictureStale.value ? "picture stale" : "picture"}>
        {tab === "order" && order && <OrderGraph order={order} />}
        {tab === "placement" && grid && <PlacementGrid grid={grid} />}
      </div>
    </>
  );
}

export function Answer(): JSX.Element {
  return (
    <section class="answer" aria-label="Answer">
      <VerdictLine />
      {picture.value ? (
        <Drawing drawn={picture.value} />
      ) : (
        <p class="picture nothing">The deployment order and the placement grid appear here as you type.</p>
      )}
      <Problems />
    </section>
  );
}
