import type { JSX, TargetedPointerEvent } from "preact";
import { paneSizes } from "../state";

const [least, most, step] = [12, 85, 3];

interface Props {
  label: string;
  /** The custom property that sizes the pane. */
  property: string;
  /** On which side of the splitter the pane lies. */
  side: "left" | "below";
  /** In percent, until it is moved. */
  usual: number;
}

export function Splitter({ label, property, side, usual }: Props): JSX.Element {
  const share = Number.parseFloat(paneSizes.value[property] ?? "") || usual;
  function resize(wanted: number | undefined): void {
    const { [property]: _, ...others } = paneSizes.value;
    paneSizes.value =
      wanted === undefined
        ? others
        : { ...others, [property]: `${Math.min(most, Math.max(least, wanted)).toFixed(1)}%` };
  }
  function drag({ currentTarget, pointerId, clientX, clientY }: TargetedPointerEvent<HTMLElement>): void {
    const whole = currentTarget.parentElement?.getBoundingClientRect();
    if (!whole || !currentTarget.hasPointerCapture(pointerId)) return;
    resize(100 * (side === "left" ? (clientX - whole.left) / whole.width : (whole.bottom - clientY) / whole.height));
  }
  const steps: Record<string, number> =
    side === "left" ? { ArrowLeft: -step, ArrowRight: step } : { ArrowUp: step, ArrowDown: -step };
  return (
    <hr
      class={`splitter ${side}`}
      tabIndex={0}
      aria-label={label}
      aria-orientation={side === "left" ? "vertical" : "horizontal"}
      aria-valuenow={Math.round(share)}
      aria-valuemin={least}
      aria-valuemax={most}
      onPointerDown={(event) => {
        event.preventDefault();
        event.currentTarget.setPointerCapture(event.pointerId);
      }}
      onPointerMove={drag}
      onDblClick={() => resize(undefined)}
      onKeyDown={({ key }) => steps[key] && resize(share + steps[key])}
    />
  );
}
