import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { classes } from "../classes";
import type { Arrow, Order } from "../core/messages";
import { Prose, plain } from "../Prose";
import { change, reveal, session } from "../state";
import { OrderCard } from "./OrderCard";

const margin = 20;
/** Left to itself, the graph shrinks to fit only while its text stays readable; past that it scrolls. */
const smallestReadable = 0.78;

function Arrows({ order, selected }: { order: Order; selected: number }): JSX.Element {
  const isLit = ({ from, to }: Arrow): boolean => from === selected || to === selected;
  return (
    <svg class="arrows" width={order.width} height={order.height} aria-hidden="true">
      {["plain", "lit", "cycle"].map((kind) => (
        <marker
          key={kind}
          id={`head-${kind}`}
          class={kind}
          viewBox="0 0 8 8"
          refX="7.5"
          refY="4"
          markerWidth="8"
          markerHeight="8"
          markerUnits="userSpaceOnUse"
          orient="auto"
        >
          <path d="M0 .5L8 4L0 7.5z" />
        </marker>
      ))}
      {order.arrows.map((arrow) => (
        <path
          key={`${arrow.from} ${arrow.to}`}
          d={arrow.path}
          class={classes(
            "arrow",
            arrow.isImplicit && "implicit",
            !arrow.isSure && "unsure",
            arrow.isInCycle && "cycle",
            selected >= 0 && (isLit(arrow) ? "lit" : "dim"),
          )}
        >
          <title>{plain(arrow.reason)}</title>
        </path>
      ))}
    </svg>
  );
}

function Waits({ order, selected }: { order: Order; selected: number }): JSX.Element {
  const incoming = order.arrows.filter(({ to }) => to === selected);
  return (
    <aside class="waits" aria-label="Chosen resource">
      <code>{order.cards[selected]?.description}</code>
      <ul>
        {incoming.length === 0 && <li>It waits for nothing.</li>}
        {incoming.map((arrow) => (
          <li key={arrow.from}>
            Waits for{" "}
            <button type="button" class="link" onClick={() => reveal(arrow.span)}>
              {order.cards[arrow.from]?.title}
            </button>
            : <Prose text={arrow.reason} />
          </li>
        ))}
      </ul>
    </aside>
  );
}

export function OrderGraph({ order }: { order: Order }): JSX.Element {
  const viewport = useRef<HTMLDivElement>(null);
  const room = useSignal({ width: 0, height: 0 });
  const zoom = useSignal<"readable" | "whole" | number>("readable");
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => {
      if (entry)
        room.value = { width: entry.contentRect.width - 2 * margin, height: entry.contentRect.height - 2 * margin };
    });
    if (viewport.current) observer.observe(viewport.current);
    return () => observer.disconnect();
  }, []);
  // A cycle stands after all the waves, which may be off the screen.
  const cycleKey = order.cards.find((card) => card.look === "cycle")?.key;
  useLayoutEffect(() => {
    const card = cycleKey && viewport.current?.querySelector<HTMLElement>(".card.cycle");
    if (card)
      viewport.current?.scrollTo({
        left: card.offsetLeft - 2 * card.offsetWidth,
        top: card.offsetTop - 2 * card.offsetHeight,
      });
  }, [cycleKey]);

  const toWidth = Math.min(1, room.value.width / order.width);
  const scales = {
    readable: Math.max(smallestReadable, toWidth),
    whole: Math.min(toWidth, room.value.height / order.height),
  };
  const scale = typeof zoom.value === "number" ? zoom.value : scales[zoom.value];
  const zoomTo = (wanted: typeof zoom.value) => (): void => {
    zoom.value = wanted;
  };
  const selected = order.cards.findIndex(({ key }) => key === session.value.selected);

  return (
    <>
      <div class="graph" ref={viewport}>
        {order.cards.length === 0 && <p class="nothing">This template has no resources.</p>}
        <div
          class="extent"
          style={{ width: `${order.width * scale}px`, height: `${order.height * scale}px`, margin: `${margin}px` }}
        >
          <div class="canvas" style={{ transform: `scale(${scale})` }}>
            {order.headings.map(({ text, x, y }) => (
              <span
                key={`${x} ${y}`}
                class={text === "Cycle" ? "heading cycle" : "heading"}
                style={{ left: `${x}px`, top: `${y}px` }}
              >
                {text}
              </span>
            ))}
            <Arrows order={order} selected={selected} />
            {order.cards.map((card, index) => (
              <OrderCard
                key={card.key}
                card={card}
                isSelected={index === selected}
                onSelect={() => {
                  change({ selected: index === selected ? undefined : card.key });
                  reveal(card.span);
                }}
              />
            ))}
          </div>
        </div>
      </div>
      {selected >= 0 && <Waits order={order} selected={selected} />}
      <div class="legend">
        <span class="key">dependsOn</span>
        <span class="key implicit">reference or list</span>
        {order.arrows.some((arrow) => !arrow.isSure) && <span class="key unsure">hangs on an unknown</span>}
        {order.cards.some((card) => card.isNameAssumed) && <span>≈ may rest on the assumed group; see Settings</span>}
        {order.arrowsLeftOut > 0 && <span>{order.arrowsLeftOut} more arrows are not drawn</span>}
        <span class="zoom">
          <button type="button" aria-label="Zoom out" onClick={zoomTo(Math.max(0.05, scale / 1.25))}>
            −
          </button>
          <button
            type="button"
            aria-pressed={zoom.value === "whole"}
            onClick={zoomTo(zoom.value === "whole" ? "readable" : "whole")}
          >
            Fit
          </button>
          <button type="button" aria-label="Zoom in" onClick={zoomTo(Math.min(2, scale * 1.25))}>
            +
          </button>
        </span>
      </div>
    </>
  );
}
