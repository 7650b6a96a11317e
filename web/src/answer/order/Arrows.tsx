import type { JSX } from "preact";
import { classes } from "../../classes";
import type { Arrow, Order } from "../../core/messages";
import { plain } from "../../Prose";
import { chooseArrow } from "../../selection";
import { lightOf } from "./lighting";

const heads = ["plain", "chain", "before", "after", "cycle", "missing"];
/** Past this many, arrows are faint until one is lit. */
const mostClear = 120;

function ArrowPath({
  arrow,
  light,
  isAimable,
}: {
  arrow: Arrow;
  light: string | undefined;
  isAimable: boolean;
}): JSX.Element {
  const { isImplicit, isSure, isOnLongestChain, isInCycle, isMissing } = arrow;
  const look = classes(
    "arrow",
    isImplicit && "implicit",
    !isSure && "unsure",
    isOnLongestChain && "chain",
    isInCycle && "cycle",
    isMissing && "missing",
    light,
  );
  return (
    <>
      {isAimable && (
        // biome-ignore lint/a11y/noStaticElementInteractions: the list and the chosen card's details lead to each arrow by keyboard
        <path d={arrow.path} class="aim" onClick={() => chooseArrow(arrow)}>
          <title>{plain(arrow.reason)}</title>
        </path>
      )}
      <path d={arrow.path} class={look} />
    </>
  );
}

export function Arrows({ order }: { order: Order }): JSX.Element {
  return (
    <svg
      class={classes("arrows", order.arrows.length > mostClear && "tangled")}
      width={order.width}
      height={order.height}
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
      {order.arrows.map((arrow, index) => {
        const light = lightOf(arrow);
        return (
          <ArrowPath
            key={index}
            arrow={arrow}
            light={light}
            isAimable={light !== "dim" || order.arrows.length <= mostClear}
          />
        );
      })}
    </svg>
  );
}
