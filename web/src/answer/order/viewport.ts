// Panning is the browser's own scrolling, so that wheel, touch, keys and scroll bars all work as people expect.
import { computed, effect, type ReadonlySignal, signal } from "@preact/signals";
import { openings, shownOrder } from "../../state";

/** Around the graph, as in order.css. */
const margin = 20;
/** Left to itself, the graph shrinks to fit only while its text stays readable; past that it scrolls. */
const smallestReadable = 0.8;
/** Below this, cards are plain blocks. */
const smallestLegible = 0.35;
const [smallest, largest] = [0.02, 2];
/** A pointer that moves less has clicked. */
const dragStart = 4;

const room = signal({ width: 0, height: 0 });
export const zoom = signal<"readable" | "whole" | number>("readable");
openings.subscribe(() => {
  zoom.value = "readable";
});

const scale: ReadonlySignal<number> = computed(() => {
  const { width = 1, height = 1 } = shownOrder.value ?? {};
  const toWidth = Math.min(1, room.value.width / width);
  if (zoom.value === "readable") return Math.max(smallestReadable, toWidth);
  return zoom.value === "whole" ? Math.max(0.001, Math.min(toWidth, room.value.height / height)) : zoom.value;
});

let pane: HTMLElement | undefined;

/** Keeps what is under `point`, or else in the middle, in its place. */
export function zoomBy(factor: number, point?: { x: number; y: number }): void {
  if (!pane) return;
  const { left, top, width, height } = pane.getBoundingClientRect();
  const [x, y] = point ? [point.x - left, point.y - top] : [width / 2, height / 2];
  const [before, { scrollLeft, scrollTop }] = [scale.value, pane];
  zoom.value = Math.min(largest, Math.max(Math.min(smallest, before), before * factor));
  const moved = (scroll: number, within: number): number =>
    ((scroll + within - margin) * scale.value) / before + margin - within;
  pane.scrollTo(moved(scrollLeft, x), moved(scrollTop, y));
}

function drag(element: HTMLElement, start: PointerEvent): void {
  if (
    start.pointerType !== "mouse" ||
    start.button !== 0 ||
    (start.target === element && (start.offsetX >= element.clientWidth || start.offsetY >= element.clientHeight))
  )
    return;
  const { scrollLeft, scrollTop } = element;
  const dragging = new AbortController();
  function move({ x, y, pointerId }: PointerEvent): void {
    // Once captured, the release is no click on the card that the drag began on.
    if (Math.hypot(x - start.x, y - start.y) > dragStart) element.setPointerCapture(pointerId);
    if (element.hasPointerCapture(pointerId)) element.scrollTo(scrollLeft + start.x - x, scrollTop + start.y - y);
  }
  addEventListener("pointermove", move, { signal: dragging.signal });
  addEventListener("pointerup", () => dragging.abort(), { signal: dragging.signal });
}

function pinching(): (event: TouchEvent) => void {
  let spread: number | undefined;
  return (event) => {
    const [one, other] = event.touches;
    const now = one && other && Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY);
    if (one && other && now && spread)
      zoomBy(now / spread, { x: (one.clientX + other.clientX) / 2, y: (one.clientY + other.clientY) / 2 });
    spread = now;
  };
}

/** A plain wheel scrolls. A touchpad's pinch arrives as a wheel with Ctrl. */
function wheel(event: WheelEvent): void {
  if (!event.ctrlKey && !event.metaKey) return;
  event.preventDefault();
  zoomBy(2 ** (-Math.max(-30, Math.min(30, event.deltaY)) / 100), event);
}

/** Straight to the styles, so that zooming redraws no card. An inherited custom property would restyle them all. */
function place(element: HTMLElement): void {
  const [{ width = 0, height = 0 }, factor] = [shownOrder.value ?? {}, scale.value];
  const styleOf = (part: string): CSSStyleDeclaration | undefined => element.querySelector<HTMLElement>(part)?.style;
  Object.assign(styleOf(".extent") ?? {}, {
    width: `${width * factor + 2 * margin}px`,
    height: `${height * factor + 2 * margin}px`,
  });
  styleOf(".canvas")?.setProperty("scale", String(factor));
  styleOf(".ruler")?.setProperty("--scale", String(factor));
  element.classList.toggle("far", factor < smallestLegible);
}

/** Makes `element` the graph's viewport, until the function that it gives is called. */
export function attach(element: HTMLElement): () => void {
  pane = element;
  const measure = (): void => {
    // Where the panes stack, it grows with the graph.
    const height = Number.parseFloat(getComputedStyle(element).maxHeight) || element.clientHeight;
    room.value = { width: element.clientWidth - 2 * margin, height: height - 2 * margin };
  };
  measure();
  // A frame later, since the new scale may bring a scroll bar, and so another resize.
  const observer = new ResizeObserver(() => requestAnimationFrame(measure));
  observer.observe(element);
  const stop = effect(() => place(element));
  const [listening, pinch] = [new AbortController(), pinching()];
  const { signal } = listening;
  element.addEventListener("pointerdown", (event) => drag(element, event), { signal });
  element.addEventListener("wheel", wheel, { signal, passive: false });
  for (const type of ["touchstart", "touchmove", "touchend"] as const)
    element.addEventListener(type, pinch, { signal, passive: true });
  return () => {
    observer.disconnect();
    listening.abort();
    stop();
  };
}
