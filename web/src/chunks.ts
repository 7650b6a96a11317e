// Stands in for `import()` in the built page; `web/chunks.plugin.ts` sends every lazy import here.
import { retry } from "./network";

/** Whichever address a chunk came by, it runs only once. */
const chunks = new Map<string, Promise<unknown>>();
let retries = 0;

async function fetchChunk(path: string): Promise<unknown> {
  const from = (address: string): Promise<unknown> => import(/* @vite-ignore */ address);
  try {
    // Many browsers remember that an address has failed for as long as the page is open.
    const chunk = await from(path).catch(() => from(`${path}?retry=${++retries}`));
    retry();
    return chunk;
  } catch (error) {
    chunks.delete(path);
    throw error;
  }
}

function importChunk(path: string): Promise<unknown> {
  const chunk = chunks.get(path) ?? fetchChunk(path);
  chunks.set(path, chunk);
  return chunk;
}

Object.assign(globalThis, { importChunk });
