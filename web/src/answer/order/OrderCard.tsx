import type { JSX } from "preact";
import { classes } from "../../classes";
import type { Card, Toggle } from "../../core/messages";
import { chooseCard, chooseNothing } from "../../selection";
import { withToggle } from "../../session";
import { change, session } from "../../state";
import { SeverityIcon } from "../SeverityIcon";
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

export function OrderCard({ card, light, isFound, isTabStop }: Props): JSX.Element {
  const { x, y, width, height, title, subtitle, severity } = card;
  const tabIndex = isTabStop ? 0 : -1;
  return (
    <div
      class={classes(
        "card",
        card.look,
        severity,
        light,
        isFound && "found",
        card.isOnLongestChain && "chain",
        card.titleLines > 1 && "tall",
      )}
      style={{ left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px` }}
    >
      <button
        type="button"
        class="face"
        tabIndex={tabIndex}
        title={card.description}
        aria-label={`${card.column}: ${title}, ${subtitle}${severity ? `, ${severity}` : ""}`}
        aria-pressed={light === "chosen"}
        onClick={() => (light === "chosen" ? chooseNothing() : chooseCard(card))}
      >
        <strong>
          {severity && <SeverityIcon kind={severity} />}
          {title}
        </strong>
        <span>{subtitle}</span>
      </button>
      {card.toggles.map((toggle) => (
        <ToggleButton key={toggle.key} toggle={toggle} title={title} tabIndex={tabIndex} />
      ))}
    </div>
  );
}
