// What is installed beside the command.
import { readFileSync } from "node:fs";

export const bundledSite: URL = new URL("../site/", import.meta.url);

const manifest = new URL("../../../package.json", import.meta.url);
export const version: string = JSON.parse(readFileSync(manifest, "utf8")).version;
