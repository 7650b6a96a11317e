// The page fetches and compiles the core once, and hands it to each worker that it starts.
import { signal } from "@preact/signals";
import url from "../../../pkg/dist/wasm/core_bg.wasm?url";

export const isCoreLoaded = signal(false);

let compiling: Promise<WebAssembly.Module> | undefined;

async function compile(): Promise<WebAssembly.Module> {
  // Asked for as the preload in `index.html` asks, so that the browser hands over that download.
  const response = await fetch(url, { mode: "no-cors", credentials: "include" });
  if (!response.ok) throw new TypeError(`status ${response.status}`);
  // Not every static host knows the type that streaming requires.
  const canStream = response.headers.get("Content-Type") === "application/wasm";
  const module = await (canStream
    ? WebAssembly.compileStreaming(response)
    : WebAssembly.compile(await response.arrayBuffer()));
  isCoreLoaded.value = true;
  return module;
}

/** Rejects with a TypeError if the download fails; the next call tries again. */
export function compiledCore(): Promise<WebAssembly.Module> {
  compiling ??= compile().catch((error: unknown) => {
    compiling = undefined;
    throw error;
  });
  return compiling;
}
