// The compiled core, ready once imported. The path reads the same from `pkg/src` and from `pkg/dist`.
import initialise from "../dist/wasm/core.js";

const url = new URL("../dist/wasm/core_bg.wasm", import.meta.url);
// Node cannot fetch a file; asking for its module this way keeps bundlers from looking for it.
const files = url.protocol === "file:" ? globalThis.process?.getBuiltinModule?.("node:fs") : undefined;
await initialise({ module_or_path: files ? files.readFileSync(url) : url });

export * from "../dist/wasm/core.js";
