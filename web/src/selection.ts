// What is chosen is shared: the editor's cursor chooses what it stands in, and choosing a thing moves the cursor.
import { computed, signal } from "@preact/signals";
import type { Arrow, Card, Diagnostic, Order, Span } from "./core/messages";
import type { Session } from "./session";
import { change, isPictureStale, picture, reveal, session, shownOrder, shownTab } from "./state";

/** Counted as spans are. */
export const cursor = signal<{ file: string; offset: number } | undefined>(undefined);
export const selected = computed(() => session.value.selected);
export const chosenCard = computed(() => shownOrder.value?.cards.find(({ key }) => key === selected.value));
export const chosenArrow = computed(() => {
  const order = shownOrder.value;
  return selected.value?.includes(" → ")
    ? order?.arrows.find((arrow) => keyOf(arrow, order) === selected.value)
    : undefined;
});

function keyOf({ from, to, isMissing }: Arrow, { cards }: Order): string {
  return `${isMissing ? "missing " : ""}${cards[from]?.key} → ${cards[to]?.key}`;
}

function holdsCursor({ file, start, end }: Span): boolean {
  const place = cursor.value;
  return place?.file === file && start <= place.offset && place.offset <= end;
}

/** Whether the problem concerns what is chosen in the editor, the graph or the grid. */
export function isChosen({ labels, resource }: Diagnostic): boolean {
  const isOfChosenCard = resource !== undefined && chosenCard.value?.resources.includes(resource);
  return isOfChosenCard || labels.some(({ span }) => holdsCursor(span));
}

export function chooseCard({ key }: Pick<Card, "key">): void {
  change({ selected: key });
  if (chosenCard.value) reveal(chosenCard.value.span);
}

export function chooseArrow(arrow: Arrow): void {
  if (shownOrder.value) change({ selected: keyOf(arrow, shownOrder.value) });
  reveal(arrow.span);
}

export const chooseNothing = (): void => change({ selected: undefined });

interface Choice {
  declaration: Span;
  chosen: Pick<Session, "selected" | "selectedNode" | "template">;
}

function choices(): Choice[] {
  const { orders = [], grid } = picture.value ?? {};
  if (grid && shownTab.value === "placement")
    return [
      ...grid.services.map(({ name, declaration }) => ({ declaration, chosen: { selected: name } })),
      ...grid.nodes.flatMap(({ name, declaration }) =>
        declaration ? { declaration, chosen: { selectedNode: name } } : [],
      ),
    ];
  return orders.flatMap(({ file, cards }) =>
    cards.map(({ key, declaration }) => ({ declaration, chosen: { selected: key, template: file } })),
  );
}

/** Chooses the smallest thing that the cursor stands in, and says whether there is one. */
export function chooseAtCursor(): boolean {
  if (chosenArrow.value && holdsCursor(chosenArrow.value.span)) return true;
  const size = ({ declaration }: Choice): number => declaration.end - declaration.start;
  const around = isPictureStale.value ? [] : choices().filter(({ declaration }) => holdsCursor(declaration));
  const [smallest] = around.sort((left, right) => size(left) - size(right));
  if (!smallest) return false;
  // The members of a loop share one declaration, as may the nodes of a type.
  const isAlreadyChosen = ({ chosen }: Choice): boolean =>
    chosen.selectedNode ? chosen.selectedNode === session.value.selectedNode : chosen.selected === selected.value;
  if (!around.some((choice) => size(choice) === size(smallest) && isAlreadyChosen(choice))) change(smallest.chosen);
  return true;
}
