// The core's time and memory, how both grow, and how soon it refuses what is past its limits.
import { runaways } from "../tests/runaways.mjs";
import { kinds, sizes } from "./inputs.mjs";
import { probe } from "./probe.mjs";

const shown = ({ ms, megabytes }) => `${ms.toFixed(1).padStart(8)} ms${megabytes.toFixed(0).padStart(5)} MB`;
const row = (title, ...cells) => console.log(`  ${title.padEnd(56)}${cells.join("  ")}`);

console.log("\nThe page's view of a template: median time, and wasm memory with its 8 MB of stack");
for (const [title, make] of Object.entries(sizes)) {
  const files = make();
  row(
    `${title} (${Math.round(files[0].text.length / 1000)} kB)`,
    shown(await probe(files, title === "4 MB" ? 9 : 101, "view")),
  );
}

const edits = await probe(sizes["50 kB"](), 10_000, "view");
row(
  "Memory after 1,000 and 10,000 edits of 50 kB",
  `${edits.earlyMegabytes.toFixed(1)} MB`,
  `${edits.megabytes.toFixed(1)} MB`,
);

console.log("\n`analyze` at the usual size, and at ten times that");
for (const [title, usual, make] of kinds) {
  const [small, large] = [await probe(make(usual), 201), await probe(make(10 * usual), 21)];
  row(`${usual} ${title}`, shown(small), shown(large), `${(large.ms / small.ms).toFixed(1)} times the time`);
}

console.log("\nRefusals");
for (const [title, make] of Object.entries(runaways)) {
  const result = await probe(make(), 3);
  row(title, shown(result), result.error?.code);
}
