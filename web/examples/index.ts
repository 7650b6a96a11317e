import type { Options } from "../src/core/messages";
import { type Session, sessionOf } from "../src/session";

export interface Example {
  title: string;
  hint: string;
  session: Session;
}

const texts = import.meta.glob<string>("./*/*", { query: "?raw", import: "default", eager: true });

function example(folder: string, title: string, hint: string, options?: Options): Example {
  const prefix = `./${folder}/`;
  const own = Object.entries(texts).filter(([path]) => path.startsWith(prefix));
  return {
    title,
    hint,
    session: sessionOf(
      own.map(([path, text]) => ({ name: path.slice(prefix.length), text })),
      options,
    ),
  };
}

/** One file and no settings, so that pasting over it leaves nothing of it behind. */
export const opening: Example = example(
  "shop",
  "A shop in four waves",
  "A loop, a condition and a nested deployment. Open them in the graph.",
);

export const examples: Example[] = [
  example("circular", "A cycle that nobody wrote", "One bare name matches two resources. Find out which, and mend it."),
  example("gateway", "A service that runs nowhere", "The constraint looks right, and no node matches it."),
  example(
    "nested-api-version",
    "It broke overnight",
    "The template is unchanged; the tool now sends an older api-version.",
    { apiVersion: "2016-02-01" },
  ),
  opening,
  example("ledger", "Replicas across domains", "Three services on seven nodes. Choose one to see where it may run."),
];
