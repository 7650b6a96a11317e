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
      // An earlier copy may still be confirmed, so the clipboard tells when this one is made.
      const clipboard = () => page.evaluate(() => navigator.clipboard.readText());
      await page.evaluate(() => navigator.clipboard.writeText(""));
      await dialog.getByRole("button", { name }).click();
      await expect(dialog.getByRole("button", { name: `${name} Copied` })).toBeVisible();
      await expect.poll(clipboard).not.toBe("");
      return clipboard();
    },
    async save(name) {
      const [download] = await Promise.all([page.waitForEvent("download"), press(name)]);
      return readFileSync(await download.path(), "utf8");
    },
  };
}
