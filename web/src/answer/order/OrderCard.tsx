import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import type { Card, Toggle } from "../../core/messages";
import { chooseCard, chooseNothing } from "../../selection";
import { withToggle } from "../../session";
import { change, session } from "../../state";
import { classes } from "../../ui/classes";
import { SeverityIcon } from "../../ui/SeverityIcon";
import { fittedSubtitle, fittedTitle, wideCharacter } from "./fitting";
import type { Light } from "./lighting";

export function ToggleButton({
  toggle,
  title,
  tabIndex,
}: {
  toggle: Toggle;
  title: string;
  tabIndex?: number;
}): JSX.Element {
  const label = `${toggle.isOpen ? "Fold" : "Open"} the ${toggle.isLoop ? "loop" : "deployment"} ${title}`;
  return (
    <button
      type="button"
      class="toggle"
      tabIndex={tabIndex}
      aria-label={label}
      title={label}
      aria-expanded={toggle.isOpen}
      onClick={() => change(withToggle(session.value, toggle.key))}
    >
      {toggle.isOpen ? (toggle.isLoop ? "≡" : "−") : "+"}
    </button>
  );
}

interface Props {
  card: Card;
  light: Light | undefined;
  isFound: boolean;
  /** Only one card is a stop for the Tab key; the arrow keys lead to the others. */
  isTabStop: boolean;
}

/** An edit moves the spans of all the cards after it, but changes the look of few. Only those are drawn again. */
export function OrderCard(props: Props): JSX.Element {
  const { span, declaration, resources, ...look } = props.card;
  return useMemo(() => <Drawn {...props} />, [JSON.stringify(look), props.light, props.isFound, props.isTabStop]);
}

function Drawn({ card, light, isFound, isTabStop }: Props): JSX.Element {
  const { x, y, width, height, severity } = card;
  const [title, subtitle] = [fittedTitle(card), fittedSubtitle(card)];
  const tabIndex = isTabStop ? 0 : -1;
  return (
    <div
      class={classes("card", card.look, severity, light, isFound && "found", card.isOnLongestChain && "chain")}
      style={{ left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px` }}
    >
      <button
        type="button"
        class={classes("face", wideCharacter.test(title + subtitle) && "clipped")}
        tabIndex={tabIndex}
        title={card.description}
        aria-label={`${card.column}: ${title}, ${subtitle}${severity ? `, ${severity}` : ""}`}
        aria-pressed={light === "chosen"}
        onClick={() => (light === "chosen" ? chooseNothing() : chooseCard(card))}
      >
        <strong>
          {severity && <SeverityIcon kind={severity} />}
          {title}
        </strong>{" "}
        <span>{subtitle}</span>
      </button>
      {card.toggles.map((toggle) => (
        <ToggleButton key={toggle.key} toggle={toggle} title={card.title} tabIndex={tabIndex} />
      ))}
    </div>
  );
}
