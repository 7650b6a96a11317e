// Random templates reach orders of loops, conditions and twins that damaged files seldom do.
import assert from "node:assert/strict";
import { test } from "node:test";
import { view } from "../dist/core.js";
import { randomFrom } from "./agreement/random.mjs";
import { randomTemplate } from "./agreement/templates.mjs";

test("every random template is drawn, with arrows between its own cards", () => {
  const random = randomFrom(1);
  for (let count = 0; count < 3000; count++) {
    const text = randomTemplate(random);
    const [{ cards, arrows }] = JSON.parse(view({ files: [{ name: "template.json", text }] }, [])).picture.orders;
    assert.ok(cards.length > 0 && arrows.every(({ from, to }) => cards[from] && cards[to]), text);
  }
});
