import axe from "axe-core";

/** Each as its rule and the first element that breaks it. `runOnly` names the rules, if not all are wanted. */
export async function seriousViolations(page, runOnly) {
  if (await page.evaluate(() => !globalThis.axe)) await page.evaluate(`${axe.source};0`);
  return page.evaluate(async (runOnly) => {
    const { violations } = await globalThis.axe.run({ iframes: false, resultTypes: ["violations"], runOnly });
    const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
    return serious.map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
  }, runOnly);
}

/** The dark theme changes only colours, so only their rules run twice. */
export async function violationsInBothThemes(page) {
  const light = await seriousViolations(page);
  await page.emulateMedia({ colorScheme: "dark" });
  const dark = await seriousViolations(page, ["color-contrast", "link-in-text-block"]);
  await page.emulateMedia({ colorScheme: "light" });
  return [...light, ...dark.map((violation) => `dark, ${violation}`)];
}
