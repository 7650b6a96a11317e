// Which cards and arrows stand out: those that the search finds, and those that the chosen one is tied to.
import { computed, signal } from "@preact/signals";
import type { Arrow, Card, Order } from "../../core/messages";
import { chosenArrow, chosenCard } from "../../selection";
import { openings, shownOrder } from "../../state";

/** Before: the chosen resource depends on it, at any remove. After: it depends on the chosen one. */
export type Light = "chosen" | "before" | "after" | "dim";

export const sought = signal("");
openings.subscribe(() => {
  sought.value = "";
});

export const found = computed(() => {
  const text = sought.value.trim().toLowerCase();
  const isFound = ({ title, subtitle, description }: Card): boolean =>
    `${title} ${subtitle} ${description}`.toLowerCase().includes(text);
  return text ? new Set(shownOrder.value?.cards.filter(isFound)) : undefined;
});

/** For each card, the arrows that have it at that end. */
export function arrowsAt({ cards, arrows }: Order, end: "from" | "to"): Arrow[][] {
  const byCard = cards.map((): Arrow[] => []);
  for (const arrow of arrows) byCard[arrow[end]]?.push(arrow);
  return byCard;
}

/** The cards that lie before or after `start`. What holds for a nested deployment holds for all that is inside it. */
function reach(
  order: Order,
  start: number,
  near: "from" | "to",
  far: "from" | "to",
): { cards: Set<number>; arrows: Arrow[] } {
  const leaving = arrowsAt(order, near).map((arrows) => arrows.filter(({ isMissing }) => !isMissing));
  const [cards, origins] = [new Set<number>(), new Set([start])];
  for (const origin of origins) {
    const parent = order.cards[origin]?.parent;
    if (typeof parent === "number") origins.add(parent);
    for (const arrow of leaving[origin] ?? []) {
      cards.add(arrow[far]);
      origins.add(arrow[far]);
    }
  }
  order.cards.forEach(({ parent }, index) => {
    if (parent !== null && cards.has(parent)) cards.add(index);
  });
  return { cards, arrows: [...origins].flatMap((origin) => leaving[origin] ?? []) };
}

/** What is not listed is dim. */
export const lights = computed(() => {
  const [order, card, arrow] = [shownOrder.value, chosenCard.value, chosenArrow.value];
  if (!order || !(card || arrow)) return undefined;
  const lit = new Map<Card | Arrow | undefined, Light>();
  const counts = { before: 0, after: 0 };
  if (arrow) lit.set(arrow, "chosen").set(order.cards[arrow.from], "before").set(order.cards[arrow.to], "after");
  if (card) {
    const start = order.cards.indexOf(card);
    for (const [light, near, far] of [
      ["after", "from", "to"],
      ["before", "to", "from"],
    ] as const) {
      const { cards, arrows } = reach(order, start, near, far);
      cards.delete(start);
      for (const part of [...arrows, ...[...cards].map((index) => order.cards[index])]) lit.set(part, light);
      counts[light] = cards.size;
    }
    lit.set(card, "chosen");
  }
  return { lit, counts };
});

export function lightOf(part: Card | Arrow): Light | undefined {
  return lights.value && (lights.value.lit.get(part) ?? "dim");
}
