import type { JSX } from "preact";
import { classes } from "../classes";
import type { Card, Toggle } from "../core/messages";
import { withToggle } from "../session";
import { change, session } from "../state";
import { SeverityIcon } from "./SeverityIcon";

interface Props {
  card: Card;
  isSelected: boolean;
  onSelect: () => void;
}

function ToggleButton({ toggle, title }: { toggle: Toggle; title: string }): JSX.Element {
  const label = `${toggle.isOpen ? "Fold" : "Open"} the ${toggle.isLoop ? "loop" : "deployment"} ${title}`;
  return (
    <button
      type="button"
      class="toggle"
      aria-label={label}
      title={label}
      aria-expanded={toggle.isOpen}
      onClick={() => change(withToggle(session.value, toggle.key))}
    >
      {toggle.isOpen ? (toggle.isLoop ? "≡" : "−") : "+"}
    </button>
  );
}

export function OrderCard({ card, isSelected, onSelect }: Props): JSX.Element {
  const { x, y, width, height, title, subtitle, severity } = card;
  return (
    <div
      class={classes("card", card.look, severity, card.titleLines > 1 && "tall", isSelected && "selected")}
      style={{ left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px` }}
    >
      <button
        type="button"
        class="face"
        title={card.description}
        aria-label={`${card.column}: ${title}, ${subtitle}`}
        aria-pressed={isSelected}
        onClick={onSelect}
      >
        <strong>
          {severity && <SeverityIcon kind={severity} />}
          {title}
        </strong>
        <span>{subtitle}</span>
      </button>
      {card.toggles.map((toggle) => (
        <ToggleButton key={toggle.key} toggle={toggle} title={title} />
      ))}
    </div>
  );
}
