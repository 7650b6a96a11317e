import * as core from "../../../pkg/dist/wasm/core.js";
import type { Call, Reply } from "./messages";

/** The first message is the compiled core. */
async function answer(message: WebAssembly.Module | Call): Promise<Reply> {
  try {
    if ("name" in message)
      return { kind: "result", result: Reflect.apply(Reflect.get(core, message.name), undefined, message.args) };
    await core.default({ module_or_path: message });
    return { kind: "ready" };
  } catch (error) {
    return { kind: "crash", reason: String(error) };
  }
}

addEventListener("message", async ({ data }) => postMessage(await answer(data)));
