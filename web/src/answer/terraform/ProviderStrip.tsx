import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import type { Strip, StripRange } from "../../core/messages";
import { changeOptions, reveal } from "../../state";
import { classes } from "../../ui/classes";
import { Prose, plain } from "../../ui/Prose";
import { SeverityIcon } from "../../ui/SeverityIcon";
import "./strip.css";

const tryRelease = (providerVersion: string | undefined): void => changeOptions({ providerVersion });

interface ReleaseProps {
  range: StripRange;
  /** The pointer or the focus has come to it, or has left. */
  onNotice: (title: string | undefined) => void;
}

function Release({ range, onNotice }: ReleaseProps): JSX.Element {
  const notice = (): void => onNotice(range.title);
  const leave = (): void => onNotice(undefined);
  return (
    <button
      type="button"
      class={classes("release", range.tone, range.isAdmitted && "admitted", range.isOutOfReach && "out-of-reach")}
      aria-pressed={range.isSelected}
      onClick={() => range.isSelected || tryRelease(range.version)}
      onPointerEnter={notice}
      onPointerLeave={leave}
      onFocus={notice}
      onBlur={leave}
    >
      <strong>
        <SeverityIcon kind={range.tone} />
        {range.title}
      </strong>
      <span>{range.sends}</span>
      <span class="visually-hidden">{`${plain(range.outcome)}${range.isAdmitted ? ". The pin admits it" : ""}`}</span>
    </button>
  );
}

/** The provider's releases in a row. Choosing one rehearses the configuration with it. */
export function ProviderStrip({ strip }: { strip: Strip }): JSX.Element {
  const { ranges, pin } = strip;
  const noticed = useSignal<string | undefined>(undefined);
  function notice(title: string | undefined): void {
    noticed.value = title;
  }
  const explained = ranges.find(({ title }) => title === noticed.value) ?? ranges[strip.explained];
  return (
    <section class="strip" aria-label="Provider releases">
      <p class="strip-choice">
        <span class="caption">azurerm</span>
        <span>
          <Prose text={strip.summary} />
        </span>
        {strip.isTriedOut && (
          <button type="button" class="link" onClick={() => tryRelease(undefined)}>
            Go back to what the files say
          </button>
        )}
        {pin && (
          <button type="button" class="pin-key" title="Show the pin" onClick={() => reveal(pin)}>
            admitted by the pin
          </button>
        )}
      </p>
      <div class="releases">
        {ranges.map((range) => (
          <Release key={range.title} range={range} onNotice={notice} />
        ))}
      </div>
      <p class="strip-outcome">{explained && <Prose text={explained.outcome} />}</p>
    </section>
  );
}
