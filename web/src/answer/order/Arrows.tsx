import type { JSX } from "preact";
import type { Arrow, Order } from "../../core/messages";
import { chooseArrow } from "../../selection";
import { classes } from "../../ui/classes";
import { plain } from "../../ui/Prose";
import { lightOf } from "./lighting";

const heads = ["plain", "chain", "before", "after", "cycle", "missing"];
/** Past this many, ordinary arrows are faint. */
const mostClear = 120;
/** Past this many, they are a backdrop, without heads, that cannot be chosen until a card lights them. */
const mostSingle = 400;
/** The backdrop is drawn in bands of this height, so that the browser can pass over those out of sight. */
const bandHeight = 600;

function lookOf(arrow: Arrow): string {
  const { isImplicit, isSure, isOnLongestChain, isInCycle, isMissing } = arrow;
  return classes(
    "arrow",
    isImplicit && "implicit",
    !isSure && "unsure",
    isOnLongestChain && "chain",
    isInCycle && "cycle",
    isMissing && "missing",
    lightOf(arrow),
  );
}

function isOrdinary(arrow: Arrow): boolean {
  return (lightOf(arrow) ?? "dim") === "dim" && !arrow.isOnLongestChain && !arrow.isInCycle && !arrow.isMissing;
}

function Backdrop({ order, arrows }: { order: Order; arrows: Arrow[] }): JSX.Element {
  const bands = new Map<string, { look: string; path: string }>();
  for (const arrow of arrows) {
    const [look, { x = 0, y = 0 }] = [lookOf(arrow), order.cards[arrow.to] ?? {}];
    const key = `${look} ${x} ${Math.floor(y / bandHeight)}`;
    bands.set(key, { look, path: (bands.get(key)?.path ?? "") + arrow.path });
  }
  return (
    <>
      {[...bands].map(([key, { look, path }]) => (
        <path key={key} d={path} class={`${look} backdrop`} />
      ))}
    </>
  );
}

function Single({ arrow }: { arrow: Arrow }): JSX.Element {
  return (
    <>
      {/* biome-ignore lint/a11y/noStaticElementInteractions: the list and a card's details lead to each arrow by keyboard */}
      <path d={arrow.path} class="aim" onClick={() => chooseArrow(arrow)}>
        <title>{plain(arrow.reason)}</title>
      </path>
      <path d={arrow.path} class={lookOf(arrow)} />
    </>
  );
}

export function Arrows({ order }: { order: Order }): JSX.Element {
  const { arrows, width, height } = order;
  const isBackdrop = (arrow: Arrow): boolean => arrows.length > mostSingle && isOrdinary(arrow);
  return (
    <svg
      class={classes("arrows", arrows.length > mostClear && "tangled")}
      width={width}
      height={height}
      aria-hidden="true"
    >
      {heads.map((kind) => (
        <marker
          key={kind}
          id={`head-${kind}`}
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
      <Backdrop order={order} arrows={arrows.filter(isBackdrop)} />
      {arrows
        .filter((arrow) => !isBackdrop(arrow))
        .map((arrow) => (
          <Single key={`${arrow.from} ${arrow.to} ${arrow.isMissing}`} arrow={arrow} />
        ))}
    </svg>
  );
}
