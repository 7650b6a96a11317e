import type { JSX } from "preact";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { classes } from "../../classes";
import type { Card, Order } from "../../core/messages";
import { bringIntoSight } from "../../scrolling";
import { chooseCard, chooseNothing, chosenCard, selected } from "../../selection";
import { Arrows } from "./Arrows";
import { found, lightOf } from "./lighting";
import { OrderCard } from "./OrderCard";
import { attach, margin, zoomBy } from "./viewport";

const directions: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};
const zooms: Record<string, number> = { "+": 1.25, "=": 1.25, "-": 0.8 };

/** The nearest card that way; one that is off to the side counts as further. */
function neighbour(cards: Card[], from: Card, [right, down]: [number, number]): Card | undefined {
  const ahead = ({ x, y }: Card): number => (x - from.x) * right + (y - from.y) * down;
  const aside = ({ x, y }: Card): number => Math.abs((x - from.x) * down + (y - from.y) * right);
  const distance = (card: Card): number => (right ? 4 * ahead(card) + aside(card) : ahead(card) + 4 * aside(card));
  return cards.filter((card) => ahead(card) > 0).sort((one, other) => distance(one) - distance(other))[0];
}

export function Graph({ order }: { order: Order }): JSX.Element {
  const pane = useRef<HTMLDivElement>(null);
  const { cards, headings, width, height } = order;
  const faceOf = (card: Card | undefined): HTMLElement | undefined =>
    card && pane.current?.querySelectorAll<HTMLElement>(".face")[cards.indexOf(card)];
  useLayoutEffect(() => (pane.current ? attach(pane.current) : undefined), []);
  // A cycle stands after all the waves, which may be off the screen.
  const [firstFound] = found.value ?? [];
  const subject = chosenCard.value ?? cards.find(({ look }) => look === "cycle");
  useLayoutEffect(() => bringIntoSight(pane.current, faceOf(firstFound), 60), [firstFound?.key]);
  // Once the details below have taken their room.
  useEffect(() => {
    if (chosenCard.value || !selected.value) bringIntoSight(pane.current, faceOf(subject), 60);
  }, [subject?.key]);

  function steer(event: KeyboardEvent): void {
    const [direction, factor, from] = [directions[event.key], zooms[event.key], chosenCard.value ?? cards[0]];
    const next = direction && from && neighbour(cards, from, direction);
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (direction) event.preventDefault();
    if (factor) zoomBy(factor);
    if (event.key === "Escape") chooseNothing();
    if (!next) return;
    chooseCard(next);
    faceOf(next)?.focus({ preventScroll: true });
  }

  const tabStop = chosenCard.value ?? cards[0];
  return (
    <div
      class="graph"
      ref={pane}
      role="toolbar"
      aria-label="Order graph; the arrow keys move between resources"
      onKeyDown={steer}
    >
      {/* biome-ignore lint/a11y: Escape does the same */}
      <div
        class="extent"
        style={{ "--width": `${width}px`, "--height": `${height}px`, "--margin": `${margin}px` }}
        onClick={({ target, currentTarget }) => target === currentTarget && chooseNothing()}
      >
        <div class="canvas">
          {headings.map(({ text, x, y }, index) => (
            <span
              key={index}
              class={classes("heading caption", text === "Cycle" && "cycle")}
              style={{ left: `${x}px`, top: `${y}px` }}
            >
              {text}
            </span>
          ))}
          <Arrows order={order} />
          {cards.map((card) => (
            <OrderCard
              key={card.key}
              card={card}
              light={lightOf(card)}
              isFound={found.value?.has(card) ?? false}
              isTabStop={card === tabStop}
            />
          ))}
        </div>
      </div>
    </div>
  );
}
