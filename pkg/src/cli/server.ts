// Serves a fixed set of pages, on loopback alone.
import { once } from "node:events";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join, sep } from "node:path";
import { isLocal } from "../link/reach.js";

/** By their paths, such as `/index.html`. */
export type Pages = Map<string, Buffer | string>;

const contentTypes: Record<string, string> = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".css": "text/css; charset=utf-8",
  ".wasm": "application/wasm",
  ".svg": "image/svg+xml",
  ".png": "image/png",
};

export function pagesIn(folder: string): Pages {
  const paths = readdirSync(folder, { recursive: true, encoding: "utf8" });
  const files = paths.filter((path) => statSync(join(folder, path)).isFile());
  return new Map(files.map((path) => [`/${path.replaceAll(sep, "/")}`, readFileSync(join(folder, path))]));
}

/** Gives the server's address once it listens. */
export async function serve(pages: Pages, port: number): Promise<URL> {
  const server = createServer(({ url = "/", headers }, response) => {
    const address = URL.parse(url, `http://${headers.host}`);
    const path = address?.pathname.replace(/\/$/, "/index.html") ?? "";
    // A site that has pointed its own name at this computer gets nothing.
    const page = address && isLocal(address) ? pages.get(path) : undefined;
    response.writeHead(page === undefined ? 404 : 200, {
      "Content-Type": (page !== undefined && contentTypes[extname(path)]) || "text/plain; charset=utf-8",
      "Cache-Control": "no-cache",
      "X-Content-Type-Options": "nosniff",
    });
    response.end(page ?? "Not found\n");
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  return new URL(`http://127.0.0.1:${(server.address() as AddressInfo).port}/`);
}
