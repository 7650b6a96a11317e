import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { encodeLink } from "rehearse-playground";

export const linkTo = (text, options) =>
  encodeLink({ files: [{ name: "main.json", text }], options }, { keepSecrets: true });

export async function share(page) {
  await page.getByRole("button", { name: "Share", exact: true }).click();
  const dialog = page.getByRole("dialog", { name: "Share" });
  const press = (name) => dialog.getByRole("button", { name, exact: true }).click();
  return {
    dialog,
    press,
    async copy(name) {
      await press(name);
      await expect(dialog.getByRole("button", { name: `${name} Copied` })).toBeVisible();
      const text = await page.evaluate(() => navigator.clipboard.readText());
      await expect(dialog.getByRole("button", { name, exact: true })).toBeVisible();
      return text;
    },
    async save(name) {
      const [download] = await Promise.all([page.waitForEvent("download"), press(name)]);
      return readFileSync(await download.path(), "utf8");
    },
  };
}
