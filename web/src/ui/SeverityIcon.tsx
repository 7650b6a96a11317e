import type { JSX } from "preact";
import type { Severity, Tone } from "../core/messages";

const circle = "M8 0a8 8 0 1 0 0 16A8 8 0 0 0 8 0";
// Each kind has a shape of its own, so that colour is never the only sign.
const drawings: Record<Severity | Tone, { outline: string; sign: string }> = {
  error: { outline: circle, sign: "M5.3 5.3l5.4 5.4m0-5.4l-5.4 5.4" },
  warning: {
    outline: "M7 1.2a1.2 1.2 0 0 1 2 0l6.8 12.3a1.1 1.1 0 0 1-1 1.7H1.2a1.1 1.1 0 0 1-1-1.7z",
    sign: "M8 5.5v4m0 2.7v.1",
  },
  note: { outline: circle, sign: "M8 4.5v.1M8 7.4v4.2" },
  pass: { outline: circle, sign: "M4.6 8.3l2.3 2.3 4.5-5" },
  unknown: { outline: circle, sign: "M5.8 6.2a2.2 2.2 0 1 1 2.2 2.4v.6m0 2.6v.1" },
};

export function SeverityIcon({ kind }: { kind: Severity | Tone }): JSX.Element {
  return (
    <svg class={`icon ${kind}`} viewBox="0 0 16 16" role="img" aria-label={kind}>
      <path d={drawings[kind].outline} />
      <path class="sign" d={drawings[kind].sign} />
    </svg>
  );
}
